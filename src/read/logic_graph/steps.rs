//! Exits, locations, actions and warps.

use hashbrown::{HashMap, HashSet};

use super::timing::Clock;
use super::{Game, keys};
use crate::model::{AreaId, Compare, Effect, EffectId, NONE, Part, SpotId, Step, StepKind, Value, ValueId};
use crate::read::Problem;
use crate::read::rule::{Type, camel_case};
use crate::read::yaml::{Map, Node};

/// A step as its file has it.
pub struct Written<'a> {
    pub kind: WrittenKind,
    /// The full name.
    pub name: String,
    pub from: Option<SpotId>,
    pub node: &'a Node,
    pub map: Map<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WrittenKind {
    Exit,
    Location,
    Action,
    Warp,
}

impl<'a> Game<'a> {
    /// Every step but the local edges: those of each spot in turn, then those that can be taken anywhere.
    pub(super) fn list_steps(&mut self) -> Vec<Written<'a>> {
        let mut steps = Vec::new();
        for spot in self.spots.indices() {
            let owner = self.spots[spot].map;
            let mut exits_to: HashMap<&str, usize> = HashMap::new();
            for (node, map) in self.maps_at(owner, "exits") {
                self.strays.note(map, keys::EXIT);
                let to =
                    map.require("to", "an exit", node.head(), self.reading).and_then(Node::as_str).unwrap_or_default();
                let number = exits_to.entry(to).and_modify(|count| *count += 1).or_insert(1);
                let name = format!("{} ==> {to} ({number})", self.graph.spots[spot].name);
                steps.push(Written { kind: WrittenKind::Exit, name, from: Some(spot), node, map });
            }
            for (key, kind) in [
                ("locations", WrittenKind::Location),
                ("hybrid", WrittenKind::Location),
                ("actions", WrittenKind::Action),
            ] {
                self.list_named(owner, key, kind, Some(spot), &mut steps);
            }
        }
        self.list_named(self.top(), "actions", WrittenKind::Action, None, &mut steps);
        for entry in self.section("warps") {
            let map = entry.value.map("a warp", self.reading);
            self.strays.note(map, keys::WARP);
            ["to", "time"].into_iter().for_each(|key| _ = map.require(key, "a warp", entry.key.span, self.reading));
            steps.push(Written {
                kind: WrittenKind::Warp,
                name: camel_case(entry.name()),
                from: None,
                node: &entry.value,
                map,
            });
        }
        let mut names = HashSet::new();
        for step in steps.iter().filter(|step| matches!(step.kind, WrittenKind::Action | WrittenKind::Warp)) {
            if !names.insert((step.kind, step.name.clone())) {
                self.report(Problem::error(
                    "duplicate-name",
                    step.node.head(),
                    format!("`{}` is defined twice", step.name),
                ));
            }
        }
        steps
    }

    fn list_named(
        &mut self,
        owner: Map<'a>,
        key: &str,
        kind: WrittenKind,
        from: Option<SpotId>,
        steps: &mut Vec<Written<'a>>,
    ) {
        let keys = if kind == WrittenKind::Location { keys::LOCATION } else { keys::ACTION };
        for (node, map) in self.maps_at(owner, key) {
            self.strays.note(map, keys);
            let name = map.require("name", keys.0, node.head(), self.reading);
            let Some(own) = name.and_then(|name| self.own_name(name)) else { continue };
            let name = from.map_or_else(|| own.into(), |spot| format!("{} > {own}", self.graph.spots[spot].name));
            steps.push(Written { kind, name, from, node, map });
        }
    }

    /// `locations` has the kind of each of `steps` that is a location, and `load` is what loading the game does.
    pub(super) fn lower_steps(&mut self, steps: &[Written<'a>], locations: &[Option<StepKind>], load: EffectId) {
        let clock = self.clock();
        let shared: Vec<_> = self.areas.indices().map(|area| self.shared_walks(area, &clock.movements)).collect();
        let mut steps = steps.iter().zip(locations).peekable();
        for from in self.spots.indices().map(Some).chain([None]) {
            if let Some(spot) = from {
                self.lower_local_edges(spot, &shared[self.spots[spot].area.index()], &clock.movements);
            }
            while let Some((written, &location)) = steps.next_if(|(written, _)| written.from == from) {
                self.lower_step(written, location, load, &clock);
            }
        }
    }

    fn lower_step(&mut self, written: &Written<'a>, location: Option<StepKind>, load: EffectId, clock: &Clock<'a>) {
        let (map, area) = (written.map, written.from.map(|spot| self.spots[spot].area));
        let mut step = Step::new(StepKind::Exit, written.name.clone(), written.from);
        step.span = Some(map.get("req").unwrap_or(written.node).span);
        step.req = self.condition(area, map.get("req"));
        step.to = map.get("to").and_then(|to| self.destination(to, written, area));
        match written.kind {
            WrittenKind::Exit => {}
            // A location without its kind has been reported, and is lowered only for its other mistakes.
            WrittenKind::Location => step.kind = location.unwrap_or(StepKind::Action),
            WrittenKind::Action => {
                step.kind = StepKind::Action;
                step.effect = self.effect(area, map.get("do"));
                step.after = self.effect(area, map.get("after"));
            }
            WrittenKind::Warp => {
                step.kind = StepKind::Warp;
                step.before = self.effect(None, map.get("before"));
                let effects = [
                    self.effect(None, map.get("after")),
                    if self.flag_at(map, "loads") { load } else { EffectId::NOTHING },
                ];
                step.after = self.graph.exprs.sequence(effects);
                self.require_destination(&mut step);
            }
        }
        self.time_and_price(&mut step, written, clock);
        step.to = step.to.filter(|&to| self.graph.exprs.as_constant(to) != Some(NONE));
        self.graph.add_step(step);
    }

    fn destination(&mut self, node: &Node, written: &Written, area: Option<AreaId>) -> Option<ValueId> {
        if !node.as_str().is_some_and(|text| text.starts_with('^')) {
            let spot = self.spot_named(node, area)?;
            return Some(self.graph.exprs.constant(spot.to_value()));
        }
        let to = self.in_scope(area, |lowering| lowering.value(node, Type::Spot));
        let (Value::Datum(datum, _), Some(from)) = (self.graph.exprs[to], written.from) else { return Some(to) };
        let spot = self.graph.data[datum].values[from];
        if spot == NONE && written.kind == WrittenKind::Exit {
            let message = format!("this exit leads nowhere, as its spot has no `{}`", self.graph.data[datum].name);
            self.report(Problem::warning("exit-to-nowhere", node.span, message));
        }
        Some(self.graph.exprs.constant(spot))
    }

    /// A warp to no spot aborts logic-graph, so it is no legal step. If `before` picks the spot, the player just stays.
    fn require_destination(&mut self, warp: &mut Step) {
        let (Some(to), exprs) = (warp.to, &mut self.graph.exprs) else { return };
        let read = exprs.parts([Part::Value(to)]);
        let is_read =
            |var| read.iter().any(|&part| matches!(part, Part::Value(value) if exprs[value] == Value::Var(var)));
        let picks_the_spot = exprs.parts([Part::Effect(warp.before)]).into_iter().any(|part| match part {
            Part::Effect(effect) => match exprs[effect] {
                Effect::Assign(var, _) => is_read(var),
                Effect::Swap(left, right) => is_read(left) || is_read(right),
                Effect::Collect(_) => true,
                _ => false,
            },
            _ => false,
        });
        if !picks_the_spot {
            let leads_somewhere = exprs.compare(to, Compare::Ne, NONE);
            warp.req = exprs.all([warp.req, leads_somewhere]);
        }
    }
}
