//! Turns nodes into locations and steps.

use hashbrown::{HashMap, HashSet};
use index_vec::{IndexVec, index_vec};

use super::damage::Damage;
use super::database::{Header, NodeType, Region, ResourceKind, Written};
use super::docks::Dock;
use super::energy::{Energy, Limit};
use super::inventory::Inventory;
use super::nodes::{NodeId, Nodes, Site};
use super::options::Options;
use super::pickups::Pickups;
use super::recipes::{self, Recipe};
use super::resources::Catalogue;
use super::rules::Templates;
use super::seed::Seed;
use super::settings::Settings;
use super::unread::{self, Unread};
use super::{collect, games, versions};
use crate::model::{
    Effect, EffectId, FlagId, Graph, ItemId, LocationId, LocationRole, Rule, RuleId, Span, SpotId, Step, StepKind,
    Withholding,
};
use crate::read::{LoadOptions, Problem, Reading, json};

/// The most nodes of one teleporter network, each of which has an exit to every other.
const MAX_TELEPORTERS: usize = 500;

/// A graph under construction, and everything that its rules can name.
pub struct World<'a> {
    pub graph: Graph,
    pub reading: &'a mut Reading,
    pub header: &'a Header<'a>,
    pub seed: Option<&'a Seed<'a>>,
    pub catalogue: &'a Catalogue<'a>,
    pub nodes: &'a Nodes<'a>,
    pub settings: Settings,
    pub inventory: Inventory,
    pub damage: Damage,
    pub templates: Templates<'a>,
    /// What the seed puts in the place of a template.
    pub recipes: HashMap<&'a str, Recipe<'a>>,
    pub docks: IndexVec<NodeId, Option<Dock<'a>>>,
    pub locations: IndexVec<NodeId, Option<LocationId>>,
    /// What a `node` requirement tests. Event nodes have none.
    pub flags: IndexVec<NodeId, Option<FlagId>>,
    /// How many exits lead from one spot to another.
    exits: HashMap<(SpotId, SpotId), u32>,
    reported: HashSet<(Option<Span>, String)>,
}

/// Builds the graph. Mistakes that leave the rest worth checking go to `reading`.
pub fn lower(
    header: &Header,
    regions: &[Region],
    catalogue: &Catalogue,
    randomized: Option<(&Seed, &Pickups)>,
    unread: Vec<Unread>,
    options: &LoadOptions,
    reading: &mut Reading,
) -> Result<Graph, Problem> {
    let (seed, pickups) = randomized.unzip();
    let mut graph = Graph::new(header.game.to_string(), Withholding::GivesNothing);
    let settings = Settings::read(header, catalogue, seed, options, &mut graph, reading)?;
    unread::settle(unread, &settings.ignored, &mut graph, reading);
    let mut inventory = Inventory::new(catalogue, pickups, settings.minimal_logic, &mut graph, reading);
    let starter = Options::starter(games::for_database(&header.game, catalogue), reading)?;
    let (limit, suits) = match (settings.max_energy, seed) {
        (Some(fixed), _) => (Limit::Fixed(fixed), seed.map(|seed| &seed.options)),
        (None, Some(seed)) => (Limit::Seed(&seed.options), Some(&seed.options)),
        (None, None) => (Limit::Starter(&starter), Some(&starter)),
    };
    let energy = Energy::new(limit, catalogue, &inventory, &mut graph, reading)?;
    collect::add_effects(&mut inventory, energy.as_ref(), &mut graph);
    let damage = Damage::new(suits, &settings, catalogue, &mut inventory, &mut graph, reading)?;
    let recipes = seed.map_or(Ok(Vec::new()), |seed| recipes::read(seed, catalogue, reading))?;
    let nodes = Nodes::new(header, regions, &settings.layers, &mut graph, reading);
    let mut world = World {
        graph,
        reading,
        header,
        seed,
        catalogue,
        nodes: &nodes,
        settings,
        inventory,
        damage,
        templates: Templates::new(),
        recipes: recipes.into_iter().collect(),
        docks: index_vec![None; nodes.all.len()],
        locations: index_vec![None; nodes.all.len()],
        flags: index_vec![None; nodes.all.len()],
        exits: HashMap::new(),
        reported: HashSet::new(),
    };
    world.add_nodes(energy.map_or(EffectId::NOTHING, |energy| energy.heal));
    match randomized {
        Some((seed, pickups)) => world.start_seed(seed, pickups)?,
        None => world.start_empty()?,
    }
    world.note_other_entries();
    Ok(world.graph)
}

impl<'a> World<'a> {
    fn add_nodes(&mut self, heal: EffectId) {
        let all = self.nodes.all.iter_enumerated();
        let active = all.filter_map(|(id, site)| Some((id, site, site.spot?)));
        // Every flag must exist before the first rule is lowered.
        for (id, site, spot) in active.clone() {
            if site.node.heal {
                self.graph.spots[spot].on_entry = heal;
            }
            let added = self.add_location(id, site, spot);
            self.checked(added);
        }
        self.place_docks();
        self.check_templates();
        let victory = self.rule(&self.header.victory_condition);
        self.graph.goal = self.in_place(victory);
        for (id, site, spot) in active.clone().filter(|(_, site, _)| !site.is_absorbed()) {
            let added = self.add_exits(id, site, spot);
            self.checked(added);
        }
        for (id, site, spot) in active.filter(|(_, site, _)| site.node.node_type == NodeType::Hint) {
            if let (Some(location), Some(written)) = (self.locations[id], &site.node.requirement_to_collect) {
                let readable = self.rule(written);
                let (req, span) = (self.in_place(readable), json::span(written.text, self.reading));
                self.graph.add_step(Step { req, span, ..visit(location, site, spot) });
            }
        }
    }

    fn add_location(&mut self, id: NodeId, site: &Site, spot: SpotId) -> Result<(), Problem> {
        let (role, item, effect) = match (site.node.node_type, site.fused) {
            (NodeType::Pickup, None) => (LocationRole::Check, None, EffectId::NOTHING),
            (NodeType::Pickup, Some(event)) => {
                let event = self.event_at(&self.nodes.all[event])?;
                (LocationRole::Check, None, self.graph.exprs.effect(Effect::Collect(event)))
            }
            (NodeType::Event, None) => (LocationRole::Automatic, Some(self.event_at(site)?), EffectId::NOTHING),
            _ => return Ok(()),
        };
        let location = self.graph.add_location(site.name.clone(), role, item);
        self.graph.add_step(Step { effect, ..visit(location, site, spot) });
        self.locations[id] = Some(location);
        self.flags[id] = (role == LocationRole::Check).then_some(self.graph.locations[location].flag);
        Ok(())
    }

    fn event_at(&self, site: &Site) -> Result<ItemId, Problem> {
        let name = site.field(&site.node.event_name, "event_name")?;
        Ok(self.inventory.events[self.catalogue.find(ResourceKind::Events, name, self.reading)?])
    }

    fn add_exits(&mut self, id: NodeId, site: &'a Site<'a>, spot: SpotId) -> Result<(), Problem> {
        let may_leave = self.may_leave(id, site);
        let may_leave = self.checked(may_leave).unwrap_or(RuleId::FALSE);
        for ((_, written), &target) in site.node.connections.iter().zip(&site.targets) {
            let rule = self.rule(written);
            let rule = self.graph.exprs.all([may_leave, rule]);
            if let Some(target) = target {
                self.add_exit(spot, target, rule, written);
            }
        }
        match site.node.node_type {
            NodeType::Dock => self.add_dock_steps(id, spot),
            NodeType::TeleporterNetwork => self.add_teleports(id, site, spot)?,
            _ => {}
        }
        Ok(())
    }

    /// What every connection from a node needs besides its own requirement.
    fn may_leave(&mut self, id: NodeId, site: &'a Site<'a>) -> Result<RuleId, Problem> {
        Ok(match (site.node.node_type, self.locations[id]) {
            (NodeType::Pickup, _) => self.collected(id),
            // The node's own flag lets the player through when a what-if withholds the event.
            (NodeType::Event, Some(location)) => {
                let location = &self.graph.locations[location];
                let ways =
                    location.item.map(|event| Rule::Has(event, 1)).into_iter().chain([Rule::Flag(location.flag)]);
                let ways: Vec<RuleId> = ways.map(|way| self.graph.exprs.rule(way)).collect();
                self.graph.exprs.any(ways)
            }
            (NodeType::Hint, _) => self.rule(site.field(&site.node.requirement_to_collect, "requirement_to_collect")?),
            (NodeType::ConfigurableNode, _) => self.gate(site)?,
            _ => RuleId::TRUE,
        })
    }

    fn gate(&mut self, site: &Site) -> Result<RuleId, Problem> {
        let Some(seed) = self.seed else { return Ok(RuleId::TRUE) };
        let Some(word) = seed.world.game_specific.gates.get(&site.name) else {
            let message = format!("the seed does not say what `{}` needs", site.name);
            return Err(Problem::error("missing-key", site.span, message).help(super::SAME_VERSION));
        };
        let Some((_, items)) = seed.options.game.gates.iter().find(|(known, _)| **known == **word) else {
            let known = seed.options.game.gates.iter().map(|&(known, _)| known);
            return Err(json::unknown("unknown-setting", "kind of gate", word, known, self.reading));
        };
        let mut needs = Vec::new();
        for item in *items {
            needs.push(self.inventory.at_least(self.catalogue.item(item, self.reading)?, 1, &mut self.graph.exprs));
        }
        Ok(self.graph.exprs.all(needs))
    }

    fn add_teleports(&mut self, id: NodeId, site: &'a Site<'a>, spot: SpotId) -> Result<(), Problem> {
        let network: &str = site.field(&site.node.network, "network")?;
        let unlocked = self.rule(site.field(&site.node.is_unlocked, "is_unlocked")?);
        if let Some(written) = &site.node.requirement_to_activate
            && self.rule(written) != RuleId::TRUE
        {
            let message = "Randovania gives `requirement_to_activate` no meaning, so it must be empty";
            let problem = Problem::error("unsupported", json::span(written.text, self.reading), message);
            return Err(problem.help("test an event in `is_unlocked` instead"));
        }
        let linked = self.nodes.all.iter_enumerated().filter(|(_, other)| {
            other.node.node_type == NodeType::TeleporterNetwork && other.node.network.as_deref() == Some(network)
        });
        if let Some((_, extra)) = linked.clone().nth(MAX_TELEPORTERS) {
            let message = format!("a teleporter network may have at most {MAX_TELEPORTERS} nodes");
            return Err(Problem::error("limit", extra.span, message));
        }
        for (target, other) in linked {
            if let Some(written) = other.node.is_unlocked.as_ref().filter(|_| target != id) {
                let other_end = self.rule(written);
                let both_ends = self.graph.exprs.all([unlocked, other_end]);
                self.add_exit(spot, target, both_ends, written);
            }
        }
        Ok(())
    }

    /// Adds an exit, unless `target` is in a layer that is not active.
    pub fn add_exit(&mut self, from: SpotId, target: NodeId, req: RuleId, written: &Written) {
        let Some(to) = self.nodes.all[target].spot else { return };
        let number = self.exits.entry((from, to)).and_modify(|count| *count += 1).or_insert(1);
        let name = format!("{} ==> {} ({number})", self.graph.spots[from].name, self.graph.spots[to].name);
        let (to, span) = (Some(self.graph.exprs.constant(to.to_value())), json::span(written.text, self.reading));
        self.graph.add_step(Step { req, to, span, ..Step::new(StepKind::Exit, name, Some(from)) });
    }

    /// The node that the seed calls `name`, in a database of its own version or of a later one.
    pub fn in_seed(&self, seed: &Seed, name: &str, span: Option<Span>) -> Result<NodeId, Problem> {
        let later = || versions::later_name(seed.options.game.id, seed.schema, name);
        match self.nodes.get(name).or_else(|| self.nodes.get(&later()?)) {
            Some(node) => Ok(node),
            None => Err(self.nodes.unknown(name, span, self.reading).help(super::SAME_VERSION)),
        }
    }

    /// Reports `problem` once, though the rule that has it may be shared by many steps.
    pub fn report(&mut self, problem: Problem) {
        if self.reported.insert((problem.span, problem.message.clone())) {
            self.reading.report(problem);
        }
    }

    pub fn checked<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(problem)).ok()
    }
}

fn visit(location: LocationId, site: &Site, spot: SpotId) -> Step {
    Step { span: site.span, ..Step::new(StepKind::Location { location, instead: None }, site.name.clone(), Some(spot)) }
}
