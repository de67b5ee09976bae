//! Finds steps after which the game cannot be won: the Gem at the bottom of a pit, the lever that floods the way back.
//!
//! A plain flood keeps every spot it has reached, so it never notices that a player is stranded. A probe floods up to
//! the first time that a step is taken, forgets where the player has been, and floods on from where the step leaves
//! them with everything that could have been collected before. If that cannot win, no winning play takes the step.

use hashbrown::HashMap;

use super::{Condition, Flood, LANES, LaneSet, Lanes, Observer, Scenario};
use crate::compile::{Compiled, EdgeId, Leaf, Levels, NodeId};
use crate::model::{Effect, EffectId, Graph, ItemId, Rule, StepId};

/// Closes the collecting steps that no winning play takes, under a scenario whose cases are all alike, until none is
/// left. Returns them, or `None` if that leaves no way to win.
pub fn close_fatal_steps(
    compiled: &Compiled,
    lanes: &Lanes,
    scenario: &mut Scenario<'_, LaneSet>,
) -> Option<Vec<StepId>> {
    let _span = tracing::debug_span!("probe").entered();
    let mut closed: Vec<StepId> = Vec::new();
    while let fatal @ [_, ..] = &fatal_steps(compiled, lanes, scenario)?[..] {
        scenario.closed.extend(fatal.iter().map(|&step| (step, LaneSet::ALL)));
        closed.extend(fatal);
    }
    Some(closed)
}

fn fatal_steps(compiled: &Compiled, lanes: &Lanes, scenario: &Scenario<'_, LaneSet>) -> Option<Vec<StepId>> {
    let plain = Flood::run(compiled, lanes, scenario);
    if lanes.is_never(plain.won()) {
        return None;
    }
    let taken = compiled.graph.steps.indices().filter(|&step| !lanes.is_never(plain.taken(step)));
    let steps: Vec<StepId> = taken.collect();
    let fatal = |batch: &[StepId]| -> Vec<StepId> {
        let each: Vec<(StepId, LaneSet)> = batch.iter().copied().zip((0..).map(LaneSet::only)).collect();
        let mut scenario = Scenario { cases: LaneSet::first(batch.len()), ..scenario.clone() };
        let probe = Probe::new(compiled, lanes, each, &mut scenario);
        let mut flood = Flood::run(compiled, lanes, &scenario);
        probe.leap(&mut flood);
        batch.iter().enumerate().filter(|&(lane, _)| !flood.won().contains(lane)).map(|(_, &step)| step).collect()
    };
    Some(steps.chunks(LANES).flat_map(fatal).collect())
}

/// Steps to look past, each in cases of its own.
pub struct Probe<W> {
    steps: Vec<(StepId, W)>,
    /// The items that each step is sure to give.
    gains: Vec<Vec<ItemId>>,
    /// Steps that can come only afterwards.
    later: Vec<(StepId, W)>,
}

impl<W: Clone> Probe<W> {
    /// Changes `scenario` so that its flood stops short of each step.
    pub fn new(
        compiled: &Compiled,
        cond: &impl Condition<When = W>,
        steps: Vec<(StepId, W)>,
        scenario: &mut Scenario<'_, W>,
    ) -> Self {
        let graph = &compiled.graph;
        let gains: Vec<Vec<ItemId>> = steps.iter().map(|(step, _)| certain_gains(graph, scenario, *step)).collect();
        // The other ways to the same location come neither before a step nor after it.
        let ways = |step: StepId| {
            let others = graph.steps[step].location().map_or(&[][..], |location| &graph.locations[location].steps);
            others.iter().copied().chain([step])
        };
        // Play ends at a win, so nothing that wins on the spot comes before the step.
        let mut later: Vec<(StepId, W)> = Vec::new();
        if let Rule::Has(prize, 1) = graph.exprs[graph.goal] {
            for ((winning, _), _) in steps.iter().zip(&gains).filter(|(_, gains)| gains.contains(&prize)) {
                let others = steps.iter().filter(|(step, _)| !ways(*step).any(|way| way == *winning));
                later.push((*winning, others.fold(cond.never(), |union, (_, when)| cond.or(&union, when))));
            }
        }
        later.retain(|(step, _)| scenario.closed.iter().all(|(closed, _)| closed != step));
        scenario.closed.extend(steps.iter().flat_map(|(step, when)| ways(*step).map(|way| (way, when.clone()))));
        scenario.closed.extend(later.iter().cloned());
        scenario.until_won = false;
        Self { steps, gains, later }
    }

    /// Takes each step, forgets every other place, and floods on until the game is won.
    pub fn leap<C: Condition<When = W>, O: Observer>(self, flood: &mut Flood<'_, C, O>) {
        let (cond, graph, network) = (flood.cond, &flood.compiled.graph, &flood.compiled.network);
        self.steps.iter().for_each(|(step, when)| flood.reopen(*step, when));
        let cases: HashMap<StepId, &W> = self.steps.iter().map(|(step, when)| (*step, when)).collect();
        let edges: Vec<(EdgeId, &W)> =
            network.edges.iter_enumerated().filter_map(|(id, edge)| Some((id, *cases.get(&edge.step?)?))).collect();
        let mut landings: Vec<(NodeId, Levels, W, O::Mark)> = Vec::new();
        // A step's later edges may be gated on facts that its earlier ones grant.
        loop {
            flood.count();
            flood.climb_all();
            landings.clear();
            for &(edge, cases) in &edges {
                let arrivals = flood.arrivals[network.edges[edge].from].iter();
                let before: Vec<_> = arrivals.map(|one| (cond.and(&one.when, cases), one.levels, one.mark)).collect();
                for (when, levels, mark) in before {
                    flood.cross(edge, &when, levels, mark, |_, to, levels, when, mark| {
                        landings.push((to, levels, when, mark))
                    });
                }
            }
            flood.grown.extend(flood.agenda.take_facts());
            if flood.grown.is_empty() {
                break;
            }
        }

        for ((step, when), gains) in self.steps.iter().zip(self.gains) {
            gains.into_iter().for_each(|item| flood.withdraw(Leaf::Fewer(item, 1), when));
            if let Some(location) = graph.steps[*step].location() {
                flood.withdraw(Leaf::Unset(graph.locations[location].flag), when);
                flood.withdraw(Leaf::Open(*step), when);
            }
        }
        // The network has no edge back from a round trip, so a step that ends inside one forgets nothing.
        let away = landings.iter().filter(|landing| network.away.iter().any(|&(inside, _)| inside == landing.0));
        let away = away.fold(cond.never(), |union, landing| cond.or(&union, &landing.2));
        for (node, arrivals) in flood.arrivals.iter_mut_enumerated() {
            let kept = arrivals.drain(..).map(|one| (node, one.levels, cond.and(&one.when, &away), one.mark));
            landings.extend(kept.filter(|landing| !cond.is_never(&landing.2)));
        }
        flood.withdraw(Leaf::Won, &cond.always());
        flood.evaluate_gates();
        flood.until_won = true;
        landings.into_iter().for_each(|(node, levels, when, mark)| flood.arrive(node, levels, when, mark));
        flood.open(self.later);
    }
}

/// Items that `step` gives whenever it is taken, in every case of `scenario`.
fn certain_gains<W>(graph: &Graph, scenario: &Scenario<'_, W>, step: StepId) -> Vec<ItemId> {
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
