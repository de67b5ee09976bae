//! Compares two small games by listing every state of each.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;

use super::answer::Divergence;
use super::edits::{NEW, OLD};
use super::naming::Names;
use crate::analysis::Analyzer;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{FlagId, Graph, ItemKind, LocationRole, StepId};
use crate::play::{Play, Route, State, WhatIf};

/// States are listed up to this many bytes, which gives up on a large game early.
const MAX_BYTES: usize = 16 << 20;
/// The most moves that are looked at to find one version's moves among the other's routes.
const MAX_DETOURS: usize = 20_000_000;

pub enum Agreement {
    /// Both have the same states, and the same ones can be reached from each.
    Same,
    Differs(Divergence),
    /// The same spots are reached with the same items, but not in the same contexts or orders.
    Unlike,
    TooLarge,
}

pub fn compare(graphs: [&Graph; 2], budget: u64) -> Agreement {
    let _span = tracing::info_span!("plays").entered();
    let explore = |side: usize| Space::explore(graphs[side], budget);
    let (Some(old), Some(new)) = rayon::join(|| explore(OLD), || explore(NEW)) else { return Agreement::TooLarge };
    let (spaces, names) = ([old, new], graphs.map(Names::new));
    let mut words: IndexSet<String> = IndexSet::new();
    let views = [OLD, NEW].map(|side| spaces[side].views(&names[side], &names[1 - side], &mut words));
    for side in [NEW, OLD] {
        let others: HashSet<&Facts> = views[1 - side].iter().map(|view| &view.outward).collect();
        if let Some(state) = views[side].iter().position(|view| !others.contains(&view.outward)) {
            return Agreement::Differs(Divergence { is_new: side == NEW, route: spaces[side].route_to(state) });
        }
    }
    // With as many states on each side, and each of them found on the other, they pair off one to one.
    let covers = |side: usize| {
        let other: HashMap<&View, usize> = views[1 - side].iter().zip(0..).collect();
        let twins: Option<Vec<usize>> = views[side].iter().map(|view| other.get(view).copied()).collect();
        let twins = twins.filter(|twins| twins[0] == 0 && other.len() == views[1 - side].len());
        twins.is_some_and(|twins| spaces[1 - side].can_follow(&spaces[side], &twins))
    };
    if covers(OLD) && covers(NEW) { Agreement::Same } else { Agreement::Unlike }
}

/// Whether plays visit every location that the flood does.
pub fn bear_out_flood(analyzer: &Analyzer) -> bool {
    let (graph, compiled) = (&analyzer.graph, analyzer.compiled());
    let Some(space) = Space::explore(graph, analyzer.budget) else { return false };
    let flood = Flood::run(compiled, &Bit, &Scenario { spent_first: analyzer.spent_first(), ..Scenario::fresh(true) });
    let mut flooded = graph.locations.iter_enumerated().filter(|&(location, _)| flood.visited(location));
    flooded.all(|(_, location)| space.states.iter().any(|state| state.flag(location.flag)))
}

/// Names, as numbers, with their values. Sorted.
type Facts = Vec<(usize, i64)>;

/// A state in terms that both versions share.
#[derive(PartialEq, Eq, Hash)]
struct View {
    /// The spot, the items, the locations visited and whether it wins.
    outward: Facts,
    /// The variables and other flags that both versions have.
    inward: Facts,
}

struct Space<'a> {
    graph: &'a Graph,
    /// Nearest the start first.
    states: IndexSet<State, hashbrown::DefaultHashBuilder>,
    next: Vec<Vec<usize>>,
    /// How each state after the first was found.
    found_by: Vec<(usize, StepId)>,
}

impl<'a> Space<'a> {
    fn explore(graph: &'a Graph, budget: u64) -> Option<Self> {
        let play = Play::new(graph, &WhatIf::default());
        let bytes = size_of::<State>() + 4 * (graph.items.len() + graph.variables.len()) + graph.flags.len() / 8;
        let limit = usize::try_from(budget).unwrap_or(usize::MAX).min(MAX_BYTES / bytes);
        let mut space =
            Self { graph, states: IndexSet::from_iter([play.start()]), next: Vec::new(), found_by: Vec::new() };
        while let Some(state) = space.states.get_index(space.next.len()).cloned() {
            let mut next = Vec::new();
            for step in play.candidates(state.position).filter(|&step| play.check(&state, step).is_ok()) {
                let mut after = state.clone();
                if play.take(&mut after, step).is_ok() {
                    let (index, is_new) = space.states.insert_full(after);
                    space.found_by.extend(is_new.then_some((space.next.len(), step)));
                    next.push(index);
                }
            }
            space.next.push(next);
            if space.states.len() > limit {
                return None;
            }
        }
        Some(space)
    }

    fn views(&self, names: &Names, others: &Names, words: &mut IndexSet<String>) -> Vec<View> {
        let (graph, play) = (self.graph, Play::new(self.graph, &WhatIf::default()));
        let mut word = |kind: char, name: &str| words.insert_full(format!("{kind}{name}")).0;
        let is_listed: HashSet<FlagId> =
            graph.locations.iter().filter(|one| one.role != LocationRole::Automatic).map(|one| one.flag).collect();
        // Each is a word, and whether it is outward. What is inward and in one version alone is left out.
        let items: Vec<Option<(usize, bool)>> = (names.items.iter().zip(&graph.items))
            .map(|(name, item)| (name, item.kind != ItemKind::Hidden))
            .map(|(name, outward)| (outward || others.items.contains(name)).then(|| (word('i', name), outward)))
            .collect();
        let flags: Vec<Option<(usize, bool)>> = (names.flags.iter_enumerated())
            .map(|(flag, name)| (name, is_listed.contains(&flag)))
            .map(|(name, outward)| (outward || others.flags.contains(name)).then(|| (word('f', name), outward)))
            .collect();
        let shared = names.variables.iter_enumerated().filter(|(_, name)| others.variables.contains(name));
        let variables: Vec<_> = shared.map(|(var, name)| (var, word('v', name))).collect();
        let spots: Vec<usize> = names.spots.iter().map(|name| word('s', name)).collect();
        let view = |state: &State| {
            let (mut inward, mut outward) =
                (Facts::new(), vec![(spots[state.position.index()], play.wins(state).into())]);
            let counts = items.iter().zip(&state.counts).filter(|&(_, &count)| count > 0);
            for (fact, count) in counts.chain(state.flags.ones().map(|flag| (&flags[flag], &1))) {
                let Some((name, is_outward)) = *fact else { continue };
                if is_outward { &mut outward } else { &mut inward }.push((name, i64::from(*count)));
            }
            for &(var, name) in &variables {
                let named = names.of(&graph.variables[var].kind, state.values[var]);
                inward
                    .push((name, named.map_or(state.values[var].into(), |value| (1 << 32) + word('w', value) as i64)));
            }
            inward.sort_unstable();
            outward.sort_unstable();
            View { outward, inward }
        };
        self.states.iter().map(view).collect()
    }

    fn route_to(&self, state: usize) -> Route {
        let found_by = |state: usize| state.checked_sub(1).map(|index| self.found_by[index]);
        let mut steps: Vec<StepId> =
            std::iter::successors(found_by(state), |&(from, _)| found_by(from)).map(|(_, step)| step).collect();
        steps.reverse();
        Route::new(self.graph, &WhatIf::default(), &steps)
    }

    /// Whether every move of `other` can be made here, in any number of steps. `twins` has this one's state for each.
    fn can_follow(&self, other: &Self, twins: &[usize]) -> bool {
        let mut fuel = MAX_DETOURS;
        let mut leads = |from: usize, to: usize| {
            let (mut seen, mut queue) = (HashSet::<usize>::from([from]), VecDeque::from([from]));
            while let Some(state) = queue.pop_front().filter(|_| fuel > 0) {
                if state == to {
                    return true;
                }
                fuel = fuel.saturating_sub(self.next[state].len());
                queue.extend(self.next[state].iter().filter(|&&next| seen.insert(next)));
            }
            false
        };
        let mut moves =
            other.next.iter().zip(twins).flat_map(|(next, &from)| next.iter().map(move |&to| (from, twins[to])));
        moves.all(|(from, to)| self.next[from].contains(&to) || leads(from, to))
    }
}
