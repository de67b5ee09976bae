//! Walks back from the goal through what is out of reach, to the steps at which the flood stops.

use std::collections::{BTreeSet, VecDeque};

use hashbrown::{HashMap, HashSet};

use super::frontier::Frontier;
use super::{BlockedStep, NoWayIn};
use crate::compile::{Compiled, Slot};
use crate::model::{Effect, Graph, LocationRole, Part, Rule, RuleId, SpotId, StepId, Value};
use crate::play::State;

/// A step, and where it is taken. That is `None` for one that is the same anywhere.
pub type Way = (StepId, Option<SpotId>);

struct Walk<'w, 'a> {
    frontier: &'w Frontier<'a>,
    graph: &'a Graph,
    ways_in: HashMap<SpotId, Vec<Way>>,
    /// The spots that a step with no fixed end might lead to.
    landings: HashSet<SpotId>,
    queue: VecDeque<Way>,
    no_way_in: Vec<NoWayIn>,
}

impl Frontier<'_> {
    /// What keeps a flood that does not win from the goal.
    pub fn obstacles(&self, limit: usize) -> (Vec<BlockedStep>, Vec<NoWayIn>) {
        let graph = &self.analyzer.graph;
        let (ways, no_way_in) = self.blocked_ways(limit);
        let described =
            |(step, from): Way| BlockedStep::new(graph, step, self.reason(step, from.unwrap_or(graph.start.spot)));
        let mut blocked: Vec<BlockedStep> = ways.into_iter().map(described).collect();
        if blocked.is_empty() && no_way_in.is_empty() {
            blocked.extend(self.unmet_goal());
        }
        (blocked, no_way_in)
    }

    /// The goal itself, if the player can get to where it is won, and it fails there.
    fn unmet_goal(&self) -> Option<BlockedStep> {
        let graph = &self.analyzer.graph;
        let fails = |spot: SpotId| self.states(spot).iter().all(|state| !self.may_hold(graph.goal, state));
        let end = graph.goal_spot();
        if end.is_some_and(|end| !self.flood.reached(end)) {
            return None;
        }
        let mut spots =
            graph.spots.indices().filter(|&spot| self.flood.reached(spot) && end.is_none_or(|end| end == spot));
        spots.all(fails).then(|| self.goal_step())
    }

    pub fn goal_step(&self) -> BlockedStep {
        let graph = &self.analyzer.graph;
        let states = self.states(graph.goal_spot().unwrap_or(graph.start.spot));
        BlockedStep::goal(graph, self.failing_clause(graph.goal, &states))
    }

    /// The nearest to the goal first. Those that no item can open come last, and are not followed further.
    pub fn blocked_ways(&self, limit: usize) -> (Vec<Way>, Vec<NoWayIn>) {
        let (graph, compiled) = (&self.analyzer.graph, self.analyzer.compiled());
        let (ways_in, landings) = (ways_in(compiled), landings(&compiled.graph));
        let mut walk = Walk { frontier: self, graph, ways_in, landings, queue: VecDeque::new(), no_way_in: Vec::new() };
        walk.want(graph.goal, &self.states(graph.goal_spot().unwrap_or(graph.start.spot)));
        let (mut seen, mut listed) = (HashSet::new(), HashSet::new());
        let (mut blocked, mut hopeless, mut circular) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(way @ (step, from)) = walk.queue.pop_front().filter(|_| blocked.len() < limit) {
            match from {
                _ if !seen.insert(way) => {}
                Some(from) if !self.flood.reached(from) => {
                    walk.queue.extend(walk.ways_in.get(&from).into_iter().flatten())
                }
                _ if !listed.insert(step) => {}
                _ if compiled.graph.steps[step].req == RuleId::FALSE => hopeless.push(way),
                _ if walk.is_circular(step) => circular.push(way),
                _ => {
                    blocked.push(way);
                    let states = self.states(from.unwrap_or(graph.start.spot));
                    walk.want(graph.steps[step].req, &states);
                    let key = graph.steps[step].lock.and_then(|lock| graph.locks[lock].key);
                    key.into_iter().for_each(|key| walk.want_slot(compiled.usage().slots.item(key)));
                }
            }
        }
        blocked.append(&mut hopeless);
        if blocked.is_empty() {
            blocked = circular;
        }
        blocked.truncate(limit);
        let mut told = HashSet::new();
        walk.no_way_in.retain(|places| told.insert(places.spots.clone()));
        walk.no_way_in.truncate(limit);
        (blocked, walk.no_way_in)
    }
}

impl Walk<'_, '_> {
    /// Queues the steps that would give what `rule` lacks in `states`.
    fn want(&mut self, rule: RuleId, states: &[State]) {
        let (graph, frontier) = (self.graph, self.frontier);
        let slots = &frontier.analyzer.compiled().usage().slots;
        let (mut parts, mut seen) = (vec![Part::Rule(rule)], HashSet::new());
        while let Some(part) = parts.pop() {
            match part {
                _ if !seen.insert(part) => {}
                Part::Rule(rule) if let Some(spot) = graph.standing_at(rule) => self.want_spot(spot),
                Part::Rule(rule) if let Rule::All(operands) = &graph.exprs[rule] => {
                    parts.extend(operands.iter().rev().map(|&operand| Part::Rule(operand)))
                }
                Part::Rule(rule) if states.iter().any(|state| frontier.may_hold(rule, state)) => {}
                Part::Rule(rule) if let Some(test) = slots.threshold(graph, rule) => {
                    if test.reached {
                        self.want_slot(test.slot);
                    }
                }
                Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Not(_)) => {}
                Part::Value(value) if let Value::Count(item) = graph.exprs[value] => self.want_slot(slots.item(item)),
                _ => {
                    let first = parts.len();
                    graph.exprs.operands(part, |operand| parts.push(operand));
                    parts[first..].reverse();
                }
            }
        }
    }

    /// Queues the steps that would give an item or set a mark, and that no play takes.
    fn want_slot(&mut self, slot: Slot) {
        let (graph, frontier, compiled) = (self.graph, self.frontier, self.frontier.analyzer.compiled());
        let prints = compiled.footprints().steps.iter_enumerated();
        let mut sealed = Vec::new();
        for (id, _) in prints.filter(|(_, print)| print.writes.binary_search(&slot).is_ok()) {
            let step = &graph.steps[id];
            let is_barred =
                |from: SpotId| frontier.states(from).iter().all(|state| !frontier.may_hold(step.req, state));
            let is_untaken = match (step.location(), step.from) {
                (Some(location), _) => !frontier.flood.visited(location),
                _ if !compiled.network.collecting[id].is_empty() => !*frontier.flood.taken(id),
                (None, Some(from)) => !frontier.flood.reached(from) || is_barred(from),
                (None, None) => false,
            };
            if is_untaken {
                sealed.push(step.from.and_then(|from| self.sealed(from, Some(id))));
                self.queue.push_back((id, step.from));
            }
        }
        // A source with no way in is no cause while another might do.
        let sealed: Option<Vec<NoWayIn>> = sealed.into_iter().collect();
        self.no_way_in.extend(sealed.into_iter().flatten());
    }

    fn want_spot(&mut self, spot: SpotId) {
        if !self.frontier.flood.reached(spot) {
            self.no_way_in.extend(self.sealed(spot, None));
            self.queue.extend(self.ways_in.get(&spot).into_iter().flatten());
        }
    }

    /// `spot` and all that lead to it, if nothing leads into them.
    fn sealed(&self, spot: SpotId, holds: Option<StepId>) -> Option<NoWayIn> {
        let graph = self.graph;
        let (mut inside, mut open) = (BTreeSet::from([spot]), vec![spot]);
        while let Some(spot) = open.pop() {
            if spot == graph.start.spot || self.frontier.flood.reached(spot) || self.landings.contains(&spot) {
                return None;
            }
            for &(_, from) in self.ways_in.get(&spot).into_iter().flatten() {
                let from = from?;
                if inside.insert(from) {
                    open.push(from);
                }
            }
        }
        let mut spots: Vec<String> = inside.iter().map(|&spot| graph.spots[spot].name.clone()).collect();
        spots.sort_unstable();
        let leaves = |&&step: &&StepId| graph.fixed_destination(step).is_some_and(|to| !inside.contains(&to));
        let exits = inside.iter().flat_map(|&spot| &graph.spots[spot].steps).filter(leaves);
        let one_way = exits.map(|&step| BlockedStep::new(graph, step, "is one-way".to_owned())).collect();
        let (spot, holds) = (graph.spots[spot].name.clone(), holds.map(|step| graph.step_name(step)));
        Some(NoWayIn { spot, spots, holds, one_way })
    }

    /// Whether the rule of `step` asks for something that is done only where it leads, as a warp to a marked place does.
    fn is_circular(&self, step: StepId) -> bool {
        let graph = self.graph;
        let Some(to) = graph.fixed_destination(step) else { return false };
        let there = graph.spots[to].steps.iter().filter_map(|&step| graph.steps[step].location());
        let marks = there.map(|at| &graph.locations[at]).filter(|at| at.role == LocationRole::Automatic);
        let marks: Vec<_> = marks.filter_map(|location| location.item).collect();
        graph.exprs.parts([Part::Rule(graph.steps[step].req)]).into_iter().any(
            |part| matches!(part, Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Has(item, _) if marks.contains(&item))),
        )
    }
}

fn ways_in(compiled: &Compiled) -> HashMap<SpotId, Vec<Way>> {
    let graph = &compiled.graph;
    let mut ways_in: HashMap<SpotId, Vec<Way>> = HashMap::new();
    for (id, step) in graph.steps.iter_enumerated() {
        graph.fixed_destination(id).into_iter().for_each(|to| ways_in.entry(to).or_default().push((id, step.from)));
    }
    for (from, moves) in compiled.moves.iter_enumerated() {
        for step in moves.iter().map(|one| one.step).filter(|&step| graph.fixed_destination(step).is_none()) {
            graph
                .destination_from(step, from)
                .into_iter()
                .for_each(|to| ways_in.entry(to).or_default().push((step, Some(from))));
        }
    }
    ways_in
}

/// Every spot that is named in a destination which is not fixed, or in anything assigned to a variable in one.
fn landings(graph: &Graph) -> HashSet<SpotId> {
    let effects = graph.exprs.parts(graph.effects().map(Part::Effect));
    let destinations =
        graph.steps.iter().filter(|step| graph.destination_of(step).is_none()).filter_map(|step| step.to);
    let mut open: Vec<Value> = destinations.map(|value| graph.exprs[value]).collect();
    let (mut seen, mut places): (HashSet<Value>, Vec<i32>) = Default::default();
    while let Some(value) = open.pop() {
        match value {
            _ if !seen.insert(value) => {}
            Value::Const(place) => places.push(place),
            Value::Setting(setting) => places.push(graph.settings[setting].value),
            Value::Datum(datum, _) => {
                places.extend(graph.data[datum].values.iter().chain([&graph.data[datum].default]))
            }
            Value::If(_, then, otherwise) => open.extend([then, otherwise].map(|value| graph.exprs[value])),
            Value::Var(var) => {
                places.push(graph.variables[var].start);
                open.extend(effects.iter().filter_map(|&part| match part {
                    Part::Effect(effect) => match graph.exprs[effect] {
                        Effect::Assign(own, value) if own == var => Some(graph.exprs[value]),
                        Effect::Swap(own, other) | Effect::Swap(other, own) if own == var => Some(Value::Var(other)),
                        _ => None,
                    },
                    _ => None,
                }));
            }
            // The player has been at these, and no arithmetic makes a spot.
            Value::Position | Value::Destination | Value::Count(_) | Value::Arith(..) => {}
        }
    }
    places.into_iter().filter_map(SpotId::from_value).collect()
}
