//! Finds steps after which the game cannot be won: the Gem at the bottom of a pit, the lever that floods the way back.
//!
//! A plain flood keeps every spot it has reached, so it never notices that a player is stranded. A probe floods up to
//! the first time that a step is taken, forgets where the player has been, and floods on from where the step leaves
//! them with everything that could have been collected before. If that cannot win, no winning play takes the step.

use index_vec::IndexVec;

use super::{Condition, Flood, LANES, LaneSet, Lanes, Scenario};
use crate::compile::{Compiled, Leaf, Levels, NodeId};
use crate::model::{Effect, EffectId, Graph, ItemId, Rule, StepId};

/// The collecting steps that no winning play takes, under a scenario whose cases are all alike.
pub fn fatal_steps(compiled: &Compiled, lanes: &Lanes, scenario: &Scenario<'_, LaneSet>) -> Vec<StepId> {
    let (graph, network) = (&compiled.graph, &compiled.network);
    let plain = Flood::run(compiled, lanes, scenario);
    let away = |node: NodeId| network.away.iter().any(|&(inside, _)| inside == node);
    let ends_away: Vec<StepId> =
        network.edges.iter().filter(|edge| edge.to.is_some_and(away)).filter_map(|edge| edge.step).collect();
    let steps: Vec<StepId> =
        graph.steps.indices().filter(|step| !lanes.is_never(plain.taken(*step)) && !ends_away.contains(step)).collect();
    let fatal = |batch: &[StepId]| -> Vec<StepId> {
        let won = probe(compiled, lanes, scenario, batch);
        batch.iter().enumerate().filter(|&(lane, _)| !won.contains(lane)).map(|(_, &step)| step).collect()
    };
    steps.chunks(LANES).flat_map(fatal).collect()
}

/// Whether the game might be won after each step, a lane each.
fn probe(compiled: &Compiled, lanes: &Lanes, base: &Scenario<'_, LaneSet>, steps: &[StepId]) -> LaneSet {
    let (graph, network) = (&compiled.graph, &compiled.network);
    let mut scenario = Scenario { cases: LaneSet::first(steps.len()), ..base.clone() };
    let mut later: Vec<(StepId, LaneSet)> = Vec::new();
    let mut lane_of = vec![None; graph.steps.len()];
    for (lane, &step) in steps.iter().enumerate() {
        lane_of[step.index()] = Some(LaneSet::only(lane));
        scenario.closed.push((step, LaneSet::only(lane)));
        // The other ways to the same location come neither before this one nor after it.
        let location = graph.steps[step].location().map(|location| &graph.locations[location]);
        scenario
            .closed
            .extend(location.iter().flat_map(|location| &location.steps).map(|&way| (way, LaneSet::only(lane))));
    }
    // Play ends at a win, so nothing that wins on the spot comes before the step.
    if let Rule::Has(prize, 1) = graph.exprs[graph.goal] {
        let gives = |step: &&StepId| certain_gains(graph, base, **step).contains(&prize);
        for &winning in steps.iter().filter(gives) {
            let siblings = |step: &StepId| {
                graph.steps[*step].location().is_some_and(|at| graph.locations[at].steps.contains(&winning))
            };
            let others: LaneSet =
                (0..steps.len()).filter(|&lane| steps[lane] != winning && !siblings(&steps[lane])).collect();
            later.push((winning, others));
        }
        scenario.closed.extend(later.iter().copied());
    }
    let mut flood = Flood::run(compiled, lanes, &scenario);

    steps.iter().enumerate().for_each(|(lane, &step)| flood.reopen(step, &LaneSet::only(lane)));
    let mut landings: Vec<(NodeId, Levels, LaneSet)> = Vec::new();
    let mut known = IndexVec::new();
    // A step's later edges may be gated on facts that its earlier ones grant.
    while known != flood.signals {
        known = flood.signals.clone();
        flood.count();
        flood.climb_all();
        landings.clear();
        for (id, edge) in network.edges.iter_enumerated() {
            let Some(lane) = edge.step.and_then(|step| lane_of[step.index()]) else { continue };
            let before: Vec<(LaneSet, Levels)> = flood.arrivals[edge.from]
                .iter()
                .map(|arrival| (lanes.and(&arrival.when, &lane), arrival.levels))
                .collect();
            for (when, levels) in before {
                flood.cross(id, &when, levels, (), |_, node, levels, when, ()| landings.push((node, levels, when)));
            }
        }
    }

    for (lane, &step) in steps.iter().enumerate() {
        let lane = LaneSet::only(lane);
        certain_gains(graph, base, step).into_iter().for_each(|item| flood.withdraw(Leaf::Fewer(item, 1), &lane));
        if let Some(location) = graph.steps[step].location() {
            flood.withdraw(Leaf::Unset(graph.locations[location].flag), &lane);
            flood.withdraw(Leaf::Open(step), &lane);
        }
    }
    flood.withdraw(Leaf::Won, &LaneSet::ALL);
    flood.evaluate_gates();
    flood.arrivals.iter_mut().for_each(|arrivals| arrivals.clear());
    landings.into_iter().for_each(|(node, levels, when)| flood.arrive(node, levels, when, ()));
    flood.open(later);
    *flood.won()
}

/// Items that `step` gives whenever it is taken, in every case of `scenario`.
fn certain_gains(graph: &Graph, scenario: &Scenario<'_, LaneSet>, step: StepId) -> Vec<ItemId> {
    let step = &graph.steps[step];
    let is_empty = scenario.empty.iter().any(|&(location, _)| step.location() == Some(location));
    let mut gains: Vec<ItemId> = graph.item_of(step).filter(|_| !is_empty).into_iter().collect();
    let mut effects: Vec<EffectId> = vec![step.before, step.effect];
    while let Some(effect) = effects.pop() {
        match &graph.exprs[effect] {
            Effect::Sequence(inner) => effects.extend(inner),
            Effect::Add(item) | Effect::Collect(item) => gains.push(*item),
            _ => {}
        }
    }
    gains.retain(|item| !graph.without.contains(item) && scenario.at_most.iter().all(|(capped, ..)| capped != item));
    gains
}
