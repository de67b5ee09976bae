//! Fills the gaps that people leave in routes: the walk from one thing worth writing down to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use crate::model::{SpotId, StepId, StepKind};
use crate::play::{Play, State};

/// The most states that one gap may look at.
const MAX_STATES: usize = 200_000;
/// How many different contexts are tried at each spot.
const VISITS: usize = 4;

/// The quickest way from `start` to a state at `spot` that `suits`, or failing that to `spot` in any state. It uses
/// local edges, exits and warps, and neither collects anything nor opens a lock unless there is no other way.
pub fn fill_gap(play: &Play<'_>, start: &State, spot: SpotId, suits: impl Fn(&State) -> bool) -> Option<Vec<StepId>> {
    let attempts: [(usize, bool, &dyn Fn(&State) -> bool); 4] =
        [(1, false, &suits), (VISITS, false, &suits), (VISITS, true, &suits), (1, true, &|_| true)];
    attempts
        .into_iter()
        .find_map(|(visits, may_collect, suits)| quickest(play, start, spot, visits, may_collect, suits))
}

fn quickest(
    play: &Play<'_>,
    start: &State,
    spot: SpotId,
    visits: usize,
    may_collect: bool,
    suits: &dyn Fn(&State) -> bool,
) -> Option<Vec<StepId>> {
    let graph = play.graph;
    let mut settled: Vec<(State, Option<(usize, StepId)>)> = Vec::new();
    let mut at_spot: HashMap<SpotId, Vec<usize>> = HashMap::new();
    // Ties in time go to the way with fewer steps, which is all there is to go by in a graph without durations.
    let mut queue: BinaryHeap<Reverse<((i64, u32), Option<(usize, StepId)>)>> =
        BinaryHeap::from([Reverse(((0, 0), None))]);
    let is_full = |at_spot: &HashMap<SpotId, Vec<usize>>, spot: SpotId| {
        at_spot.get(&spot).is_some_and(|seen| seen.len() >= visits)
    };
    let fixed = |step: StepId| SpotId::from_value(graph.exprs.as_constant(graph.steps[step].to?)?);
    while let Some(Reverse(((millis, steps), came_by))) = queue.pop().filter(|_| settled.len() < MAX_STATES) {
        if came_by.and_then(|(_, step)| fixed(step)).is_some_and(|to| is_full(&at_spot, to)) {
            continue;
        }
        let mut state = came_by.map_or(start, |(parent, _)| &settled[parent].0).clone();
        if came_by
            .is_some_and(|(_, step)| !play.take(&mut state, step).is_ok_and(|collected| may_collect || !collected))
        {
            continue;
        }
        let seen = at_spot.entry(state.position).or_default();
        if seen.len() >= visits || seen.iter().any(|&other| settled[other].0 == state) {
            continue;
        }
        if state.position == spot && suits(&state) {
            let back = std::iter::successors(came_by, |&(parent, _)| settled[parent].1);
            let mut way: Vec<StepId> = back.map(|(_, step)| step).collect();
            way.reverse();
            return Some(way);
        }
        seen.push(settled.len());
        for step in play.candidates(state.position) {
            let travels = matches!(graph.steps[step].kind, StepKind::Local | StepKind::Exit | StepKind::Warp);
            if travels && !fixed(step).is_some_and(|to| is_full(&at_spot, to)) && play.check(&state, step).is_ok() {
                let time = (millis + play.millis(&state, step).max(0), steps + 1);
                queue.push(Reverse((time, Some((settled.len(), step)))));
            }
        }
        settled.push((state, came_by));
    }
    None
}
