//! Docks: the way from one area to the next, and the locks on either side of it.

use super::database::{FromBehind, NodeType, Weakness, Written};
use super::nodes::NodeId;
use super::seed::{Seed, WeaknessName};
use super::versions;
use super::world::World;
use crate::model::{Effect, Rule, RuleId, SpotId, Step, StepKind};
use crate::read::{Problem, json};

/// A dock as it is in this game.
#[derive(Clone, Copy)]
pub struct Dock<'a> {
    pub target: NodeId,
    weakness: &'a Weakness<'a>,
    open: &'a Written<'a>,
    lock: Option<(FromBehind, &'a Written<'a>)>,
}

impl<'a> World<'a> {
    /// Settles each dock's target and weakness, and gives the locked ones their flags.
    pub fn place_docks(&mut self) {
        let nodes = self.nodes;
        for (id, _) in nodes.all.iter_enumerated().filter(|(_, site)| site.node.node_type == NodeType::Dock) {
            let dock = self.default_dock(id);
            self.docks[id] = self.checked(dock);
            if let Some(dock) = self.docks[id] {
                self.check_layers(id, dock.target);
            }
        }
        if let Some(seed) = self.seed {
            for (name, target) in seed.world.dock_connections.iter() {
                let changed = self.redirect(seed, name, target);
                self.checked(changed);
            }
            for (name, weakness) in seed.world.dock_weakness.iter() {
                if nodes.get(name).is_some() || !versions::is_lost_door(seed.options.game.id, seed.schema, name) {
                    let changed = self.change_weakness(seed, name, weakness);
                    self.checked(changed);
                }
            }
        }
        for (id, site) in nodes.all.iter_enumerated() {
            if let Some(dock) = self.docks[id].filter(|dock| site.spot.is_some() && dock.lock.is_some()) {
                self.flags[id] = Some(self.graph.flags.push(site.name.clone()));
                let mut weaknesses = self.header.dock_type_database.types.iter().flat_map(|(_, own)| own.items.iter());
                if let Some((weakness, _)) = weaknesses.find(|(_, own)| std::ptr::eq(own, dock.weakness)) {
                    let (name, is_open) = (format!("opened({weakness} at {})", site.name), self.collected(id));
                    self.name_rule(is_open, || name);
                }
            }
        }
    }

    /// Adds the steps that cross the dock `id` and unlock it.
    pub fn add_dock_steps(&mut self, id: NodeId, spot: SpotId) {
        let Some(front) = self.docks[id] else { return };
        let target = front.target;
        let mut crossing = vec![self.rule(front.open)];
        let mut opens = Vec::new();
        let mut needs: Vec<&Written> = Vec::new();
        if let Some((_, requirement)) = front.lock {
            crossing.push(self.collected(id));
            opens.extend(self.flags[id]);
            needs.push(requirement);
        }
        if let Some(back @ Dock { lock: Some((from_behind, requirement)), .. }) = self.docks[target] {
            crossing.push(self.collected(target));
            let matching = std::ptr::eq(front.weakness, back.weakness);
            if from_behind != FromBehind::Impossible && (matching || from_behind != FromBehind::IfMatching) {
                opens.extend(self.flags[target].filter(|_| target != id));
                if from_behind == FromBehind::Blast && !matching {
                    needs.push(requirement);
                }
            }
        }
        let crossing = self.graph.exprs.all(crossing);
        self.add_exit(spot, target, crossing, front.open);
        if opens.is_empty() {
            return;
        }
        let rules: Vec<RuleId> = needs.iter().map(|requirement| self.rule(requirement)).collect();
        let able = self.graph.exprs.all(rules);
        let able = self.in_place(able);
        let exprs = &mut self.graph.exprs;
        let open: Vec<RuleId> = opens.iter().map(|&flag| exprs.rule(Rule::Flag(flag))).collect();
        let shut: Vec<RuleId> = open.into_iter().map(|open| exprs.rule(Rule::Not(open))).collect();
        let some_shut = exprs.any(shut);
        let visits: Vec<_> = opens.iter().map(|&flag| exprs.effect(Effect::Visit(flag))).collect();
        let site = &self.nodes.all[id];
        let step = Step {
            req: exprs.all([some_shut, able]),
            effect: exprs.sequence(visits),
            span: needs.first().and_then(|requirement| json::span(requirement.text, self.reading)).or(site.span),
            ..Step::new(StepKind::Action, format!("Unlock {}", site.name), Some(spot))
        };
        self.graph.add_step(step);
    }

    fn default_dock(&self, id: NodeId) -> Result<Dock<'a>, Problem> {
        let site = &self.nodes.all[id];
        let node = site.node;
        let target = self.nodes.named(site.field(&node.default_connection, "default_connection")?, self.reading)?;
        let dock_type = site.field(&node.dock_type, "dock_type")?;
        let weakness = self.weakness(dock_type, site.field(&node.default_dock_weakness, "default_dock_weakness")?)?;
        let plain = Dock::plain(target, weakness);
        let lock_override = node.override_default_lock_requirement.as_ref();
        Ok(Dock {
            open: node.override_default_open_requirement.as_ref().unwrap_or(plain.open),
            lock: plain.lock.map(|(from_behind, requirement)| (from_behind, lock_override.unwrap_or(requirement))),
            ..plain
        })
    }

    /// Warns of a dock that some choice of layers leaves without its target.
    fn check_layers(&mut self, id: NodeId, target: NodeId) {
        let (dock, target) = (&self.nodes.all[id], &self.nodes.all[target]);
        let has_target = |layer: &&str| target.layers().any(|own| own == "default" || own == *layer);
        if let Some(layer) = dock.layers().find(|layer| !has_target(layer)) {
            let message =
                format!("`{}` is in the layer `{layer}`, but leads to `{}`, which is not", dock.name, target.name);
            let help = "it leads nowhere unless a layer of that node is on too; put both in the same layers";
            self.report(Problem::warning("dock-across-layers", dock.span, message).help(help));
        }
    }

    fn redirect(&mut self, seed: &Seed, name: &str, target: &str) -> Result<(), Problem> {
        let (id, dock) = self.dock_in_seed(seed, name)?;
        let target = self.in_seed(seed, target, json::span(target, self.reading))?;
        self.docks[id] = Some(Dock { target, ..dock });
        Ok(())
    }

    fn change_weakness(&mut self, seed: &Seed, name: &str, weakness: &WeaknessName) -> Result<(), Problem> {
        let (id, dock) = self.dock_in_seed(seed, name)?;
        let weakness = self.weakness(&weakness.dock_type, &weakness.name)?;
        if !std::ptr::eq(weakness, dock.weakness) {
            self.docks[id] = Some(Dock::plain(dock.target, weakness));
        }
        Ok(())
    }

    fn dock_in_seed(&self, seed: &Seed, name: &str) -> Result<(NodeId, Dock<'a>), Problem> {
        let id = self.in_seed(seed, name, json::span(name, self.reading))?;
        self.docks[id].map(|dock| (id, dock)).ok_or_else(|| {
            let problem =
                Problem::error("wrong-type", json::span(name, self.reading), format!("`{name}` is not a dock"));
            problem.help(super::SAME_VERSION)
        })
    }

    fn weakness(&self, dock_type: &str, name: &str) -> Result<&'a Weakness<'a>, Problem> {
        let types = &self.header.dock_type_database.types;
        let unknown_type = || json::unknown("unknown-dock", "dock type", dock_type, types.keys(), self.reading);
        let weaknesses = &types.get(dock_type).ok_or_else(unknown_type)?.items;
        weaknesses.get(name).ok_or_else(|| {
            json::unknown("unknown-dock", &format!("{dock_type} weakness"), name, weaknesses.keys(), self.reading)
        })
    }
}

impl<'a> Dock<'a> {
    fn plain(target: NodeId, weakness: &'a Weakness<'a>) -> Self {
        let lock = weakness.lock.as_ref().map(|lock| (lock.lock_type, &lock.requirement));
        Self { target, weakness, open: &weakness.requirement, lock }
    }
}
