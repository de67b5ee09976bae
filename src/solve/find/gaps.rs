//! Fills the gaps that people leave in routes: the walk from one thing worth writing down to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};

use super::states::States;
use crate::model::{EffectId, Graph, ItemKind, SpotId, StepId, StepKind};
use crate::play::{Play, State};

/// The most states that one attempt may look at.
const MAX_STATES: usize = 30_000;

/// How widely a way is looked for.
#[derive(Clone, Copy)]
struct Attempt {
    /// How many different contexts are tried at each spot.
    visits: usize,
    /// Whether a move may open a lock or give an item.
    may_collect: bool,
}

/// The first is logic-graph's own way, so that its routes come out as they do there.
const ATTEMPTS: [Attempt; 4] = [
    Attempt { visits: 1, may_collect: false },
    Attempt { visits: 4, may_collect: false },
    Attempt { visits: 4, may_collect: true },
    Attempt { visits: usize::MAX, may_collect: true },
];

/// Whether `step` is only a way to get about. A global action that does nothing but move is a warp in all but name.
pub fn travels(graph: &Graph, step: StepId) -> bool {
    let step = &graph.steps[step];
    match step.kind {
        StepKind::Local | StepKind::Exit | StepKind::Warp => true,
        StepKind::Action => step.from.is_none() && step.to.is_some() && step.effect == EffectId::NOTHING,
        StepKind::Location { .. } => false,
    }
}

/// Whether `step` gives an event that a reader made up, which no user can be expected to write down.
pub fn is_hidden(graph: &Graph, step: StepId) -> bool {
    graph.item_of(&graph.steps[step]).is_some_and(|item| graph.items[item].kind == ItemKind::Hidden)
}

/// A quick way from `start` to a state that `suits`, by steps that [`travels`] accepts. It opens no lock unless it
/// finds no other way. `None` does not prove that there is none.
pub fn fill_gap(play: &Play<'_>, start: &State, suits: &dyn Fn(&State) -> bool) -> Option<Vec<StepId>> {
    ATTEMPTS.into_iter().find_map(|attempt| quickest(play, start, attempt, suits)).map(|(way, _)| way)
}

/// As [`fill_gap`], but soon gives up.
pub fn quick_way(play: &Play<'_>, start: &State, suits: &dyn Fn(&State) -> bool) -> Option<Vec<StepId>> {
    ATTEMPTS[..2].iter().find_map(|&attempt| quickest(play, start, attempt, suits)).map(|(way, _)| way)
}

/// As [`fill_gap`], after as many hidden events as it takes, nearest first.
pub fn fill_gap_by_events(play: &Play<'_>, start: &State, suits: &dyn Fn(&State) -> bool) -> Option<Vec<StepId>> {
    let graph = play.graph;
    let event_at = |state: &State| {
        play.candidates(state.position).find(|&step| is_hidden(graph, step) && play.check(state, step).is_ok())
    };
    let (mut way, mut state) = (Vec::new(), start.clone());
    while graph.items.iter().any(|item| item.kind == ItemKind::Hidden) {
        let (walk, there) = quickest(play, &state, ATTEMPTS[1], &|state| event_at(state).is_some())?;
        let event = event_at(&there)?;
        state = there;
        play.take(&mut state, event).ok()?;
        way.extend(walk.into_iter().chain([event]));
        if let Some((rest, _)) = quickest(play, &state, ATTEMPTS[1], suits) {
            return Some([way, rest].concat());
        }
    }
    None
}

/// A state's number and a step from it.
type Link = Option<(usize, StepId)>;

fn quickest(
    play: &Play<'_>,
    start: &State,
    attempt: Attempt,
    suits: &dyn Fn(&State) -> bool,
) -> Option<(Vec<StepId>, State)> {
    let graph = play.graph;
    let (mut states, mut came_by) = (States::default(), Vec::<Link>::new());
    let mut visits: IndexVec<SpotId, usize> = index_vec![0; graph.spots.len()];
    // Ties in time go to the way with fewer steps, which is all there is to go by in a graph without durations.
    let mut queue: BinaryHeap<Reverse<(i64, u32, Link)>> = BinaryHeap::from([Reverse((0, 0, None))]);
    let leads_to_room = |visits: &IndexVec<SpotId, usize>, step: StepId| {
        graph.fixed_destination(step).is_none_or(|to| visits[to] < attempt.visits)
    };
    while let Some(Reverse((millis, steps, link))) = queue.pop().filter(|_| came_by.len() < MAX_STATES) {
        let (state, like) = match link {
            None => (start.clone(), None),
            Some((_, step)) if !leads_to_room(&visits, step) => continue,
            Some((parent, step)) => {
                let mut state = states.get(parent);
                match play.take(&mut state, step) {
                    Ok(collected) if attempt.may_collect || !collected => (state, (!collected).then_some(parent)),
                    _ => continue,
                }
            }
        };
        if visits[state.position] >= attempt.visits {
            continue;
        }
        let (index, true) = states.insert(&state, like) else { continue };
        came_by.push(link);
        visits[state.position] += 1;
        if suits(&state) {
            let mut way: Vec<StepId> =
                std::iter::successors(link, |&(parent, _)| came_by[parent]).map(|(_, step)| step).collect();
            way.reverse();
            return Some((way, state));
        }
        for step in play.candidates(state.position) {
            if travels(graph, step) && leads_to_room(&visits, step) && play.check(&state, step).is_ok() {
                queue.push(Reverse((millis + play.millis(&state, step).max(0), steps + 1, Some((index, step)))));
            }
        }
    }
    None
}
