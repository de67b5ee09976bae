//! Where play starts, with what, and what lies where.

use index_vec::index_vec;

use super::database::{NodeType, ResourceKind};
use super::nodes::NodeId;
use super::pickups::Pickups;
use super::seed::{MustCollect, Seed};
use super::world::World;
use crate::model::{ItemId, LocationId, Span};
use crate::read::{Problem, json};

impl World<'_> {
    /// The game as the logic database alone has it.
    pub fn start_empty(&mut self) -> Result<(), Problem> {
        let start = &self.header.starting_location;
        self.start_at(self.nodes.named(start, self.reading)?, json::span(&start.node, self.reading))?;
        let mut assumption = "without a seed, pickup nodes hold nothing".to_owned();
        if self.nodes.all.iter().any(|site| site.spot.is_some() && site.node.node_type == NodeType::ConfigurableNode) {
            assumption.push_str(" and configurable nodes are open");
        }
        self.graph.assumptions.push(assumption);
        Ok(())
    }

    pub fn start_seed(&mut self, seed: &Seed, pickups: &Pickups) -> Result<(), Problem> {
        let start = &seed.world.starting_location;
        let span = json::span(start, self.reading);
        self.start_at(self.in_seed(seed, start, span)?, span)?;
        self.equip(seed, pickups)?;
        if self.settings.minimal_logic {
            self.equip_for_minimal_logic(seed)?;
            self.graph.assumptions.push("the player starts with what minimal logic supposes".to_owned());
        } else if seed.preset.trick_level.minimal_logic {
            let assumption = "the seed was made with minimal logic, which does not promise a win: the player starts with none of what that supposes, unless `minimal_logic` is set";
            self.graph.assumptions.push(assumption.to_owned());
        }
        self.place(seed, pickups);
        self.limit_placement(seed, pickups);
        self.require_pickups(seed.preset.logical_pickup_placement, pickups);
        Ok(())
    }

    /// Notes each spawn point, and each node that a node of an inactive layer leads to.
    pub fn note_other_entries(&mut self) {
        let mut entries = Vec::new();
        for (id, site) in self.nodes.all.iter_enumerated() {
            if site.spot.is_none() {
                entries.extend(site.targets.iter().flatten().copied().chain(self.docks[id].map(|dock| dock.target)));
            } else if site.is_spawn_point {
                entries.push(id);
            }
        }
        self.graph.other_entries = entries.into_iter().filter_map(|id| self.nodes.all[id].spot).collect();
    }

    fn start_at(&mut self, node: NodeId, span: Option<Span>) -> Result<(), Problem> {
        let site = &self.nodes.all[node];
        self.graph.start.spot = site.spot.ok_or_else(|| {
            Problem::error("unknown-spot", span, format!("the start, `{}`, is in no active layer", site.name))
        })?;
        Ok(())
    }

    fn start_with(&mut self, item: ItemId, copies: u32) {
        match self.graph.start.have.iter_mut().find(|(had, _)| *had == item) {
            Some((_, total)) => *total += copies,
            None if copies == 0 => {}
            None => self.graph.start.have.push((item, copies)),
        }
    }

    fn equip(&mut self, seed: &Seed, pickups: &Pickups) -> Result<(), Problem> {
        for &pickup in &pickups.starting {
            self.start_with(self.inventory.pickups[pickup], 1);
        }
        let long_names = self.catalogue.resources.items.iter().map(|(_, item)| &*item.long_name);
        for (name, copies) in seed.world.starting_equipment.items.iter() {
            let unknown = || json::unknown("unknown-item", "item", name, long_names.clone(), self.reading);
            let place = long_names.clone().position(|known| *known == **name).ok_or_else(unknown)?;
            self.start_with(self.inventory.singles[place], u32::from(*copies));
        }
        let (options, game) = (&seed.options, seed.options.game);
        let mut former = options.chosen(game.former_events, self.reading)?;
        former.retain(|event| self.catalogue.has(ResourceKind::Events, event));
        for event in options.chosen(game.events, self.reading)?.into_iter().chain(former) {
            self.start_with(self.inventory.events[self.catalogue.find(ResourceKind::Events, event, self.reading)?], 1);
        }
        Ok(())
    }

    /// Minimal logic supposes that the player has all but a few things from the start. The game gives none of them.
    fn equip_for_minimal_logic(&mut self, seed: &Seed) -> Result<(), Problem> {
        let Some(minimal) = &self.header.minimal_logic else {
            let message = "the seed uses minimal logic, which this logic database does not define";
            return Err(Problem::error("missing-key", None, message).help(super::SAME_VERSION));
        };
        let states = &seed.preset.standard_pickup_configuration.pickups_state;
        let shuffled = |pickup: &str| states.get(pickup).is_some_and(|state| state.num_shuffled_pickups > 0);
        for (place, name) in self.catalogue.resources.items.keys().enumerate() {
            let mut exclusions = minimal.items_to_exclude.iter().filter(|excluded| *excluded.name == *name);
            if !exclusions.any(|excluded| excluded.when_shuffled.as_deref().is_none_or(shuffled)) {
                let custom = minimal.custom_item_amount.iter().find(|custom| *custom.name == *name);
                self.start_with(self.inventory.singles[place], custom.map_or(1, |custom| custom.value.into()));
            }
        }
        for (place, name) in self.catalogue.resources.events.keys().enumerate() {
            let event = self.inventory.events[place];
            let given = self.graph.start.have.iter().any(|&(had, _)| had == event);
            if !given && !minimal.events_to_exclude.iter().any(|excluded| *excluded.name == *name) {
                self.start_with(event, 1);
            }
        }
        Ok(())
    }

    fn place(&mut self, seed: &Seed, pickups: &Pickups) {
        let mut listed = index_vec![false; self.nodes.all.len()];
        for (placed, pickup) in seed.world.locations.iter().zip(&pickups.placed) {
            let span = json::span(&placed.node_identifier.node, self.reading);
            let found = self.in_seed(seed, &placed.node_identifier.full(), span).and_then(|id| {
                let site = &self.nodes.all[id];
                let location = self.locations[id].filter(|_| site.node.node_type == NodeType::Pickup);
                let fault = match (location, std::mem::replace(&mut listed[id], true)) {
                    (Some(location), false) => return Ok(location),
                    (Some(_), true) => "is listed twice",
                    (None, _) => "is not a pickup node of an active layer",
                };
                Err(Problem::error("unknown-location", span, format!("`{}` {fault}", site.name)))
            });
            if let Some(location) = self.checked(found.map_err(|problem| problem.help(super::SAME_VERSION))) {
                self.graph.locations[location].item = pickup.map(|pickup| self.inventory.pickups[pickup]);
            }
        }
        for (id, _) in self.checks().into_iter().filter(|&(id, _)| !listed[id]) {
            let site = &self.nodes.all[id];
            let message = format!("the seed does not list `{}`, so it holds nothing", site.name);
            self.report(Problem::warning("unlisted-location", site.span, message).help(super::SAME_VERSION));
        }
    }

    /// The pickup nodes that exist, in the order of their locations.
    pub fn checks(&self) -> Vec<(NodeId, LocationId)> {
        let pickups = self.nodes.all.iter_enumerated().filter(|(_, site)| site.node.node_type == NodeType::Pickup);
        pickups.filter_map(|(id, _)| Some((id, self.locations[id]?))).collect()
    }

    /// Adds to the goal whatever the chosen part of the pool gives.
    fn require_pickups(&mut self, which: MustCollect, pickups: &Pickups) {
        if which == MustCollect::Minimal {
            return;
        }
        let items = &self.catalogue.resources.items;
        let mut totals = index_vec![0; items.len()];
        let pool = pickups.placed.iter().flatten().chain(&pickups.starting).map(|&id| &pickups.kinds[id]);
        pool.filter(|pickup| pickup.major || which == MustCollect::Pickups).for_each(|it| it.add_to(&mut totals));
        let mut needs = vec![self.graph.goal];
        for ((resource, &total), (_, item)) in totals.iter_enumerated().zip(items.iter()) {
            if item.extra["exclude_from_logical_pickup_placement"] != true {
                needs.push(self.inventory.at_least(resource, total, &mut self.graph.exprs));
            }
        }
        self.graph.goal = self.graph.exprs.all(needs);
    }
}
