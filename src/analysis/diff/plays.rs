//! Compares two small games by listing every state of each.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use indexmap::IndexSet;

use super::answer::Divergence;
use super::edits::{NEW, OLD};
use super::naming::Names;
use crate::analysis::Analyzer;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{Graph, ItemKind, LocationRole, StepId};
use crate::play::{Play, Route, State, WhatIf};
use crate::solve::{States, Transition, list_states};

/// States are listed up to this many bytes, which gives up on a large game early.
const MAX_BYTES: usize = 16 << 20;

/// A play that only one version has, if both are small enough to list.
pub fn divergence(graphs: [&Graph; 2], budget: u64) -> Option<Divergence> {
    let _span = tracing::info_span!("plays").entered();
    let explore = |side: usize| Space::explore(graphs[side], budget);
    let (old, new) = rayon::join(|| explore(OLD), || explore(NEW));
    let (spaces, mut words) = ([old?, new?], IndexSet::new());
    let views = spaces.each_ref().map(|space| space.views(&mut words));
    [NEW, OLD].into_iter().find_map(|side| {
        let others: HashSet<&View> = views[1 - side].iter().collect();
        let state = views[side].iter().position(|view| !others.contains(view))?;
        Some(Divergence { is_new: side == NEW, route: spaces[side].route_to(state) })
    })
}

/// Whether in both versions plays visit every location that the flood does. That says little unless one can be won:
/// a randomizer's logic without a seed has no items, and its plays end in the first rooms.
pub fn bear_out_floods(analyzers: [&Analyzer; 2]) -> bool {
    let floods = analyzers.map(|analyzer| {
        let scenario = Scenario { spent_first: analyzer.spent_first(), ..Scenario::fresh(true) };
        Flood::run(analyzer.compiled(), &Bit, &scenario)
    });
    floods.iter().any(|flood| *flood.won()) && analyzers.into_iter().zip(&floods).all(bears_out)
}

fn bears_out((analyzer, flood): (&Analyzer, &Flood<'_, Bit>)) -> bool {
    let graph = &analyzer.graph;
    let Some(space) = Space::explore(graph, analyzer.budget) else { return false };

    let mut set = FixedBitSet::with_capacity(graph.flags.len());
    space.states.iter().for_each(|state| set.union_with(&state.flags));
    let mut flooded = graph.locations.iter_enumerated().filter(|&(location, _)| flood.visited(location));
    flooded.all(|(_, location)| set.contains(location.flag.index()))
}

/// A state in terms that both versions share: the spot and whether it wins, the items and the locations visited. Each
/// is a name, as a number, with its value. Sorted.
type View = Vec<(usize, u32)>;

struct Space<'a> {
    graph: &'a Graph,
    /// Nearest the start first.
    states: States,
    /// For each state but the first, the state and the step that it was found by.
    found_by: Vec<(usize, StepId)>,
}

impl<'a> Space<'a> {
    fn explore(graph: &'a Graph, budget: u64) -> Option<Self> {
        let play = Play::new(graph, &WhatIf::default());
        let bytes = size_of::<State>() + 4 * (graph.items.len() + graph.variables.len()) + graph.flags.len() / 8;

        let mut found_by = Vec::new();
        let note = |one: Transition<'_>| {
            if one.is_new {
                found_by.push((one.from, one.step));
            }
        };
        let states = list_states(&play, |spot| play.candidates(spot), budget.min((MAX_BYTES / bytes) as u64), note)?;
        Some(Self { graph, states, found_by })
    }

    fn views(&self, words: &mut IndexSet<String>) -> Vec<View> {
        let (graph, names, play) = (self.graph, Names::new(self.graph), Play::new(self.graph, &WhatIf::default()));
        let mut word = |kind: char, name: &str| words.insert_full(format!("{kind}{name}")).0;
        let items = graph.items.iter_enumerated().filter(|(_, item)| item.kind != ItemKind::Hidden);
        let items: Vec<_> = items.map(|(item, _)| (item, word('i', &names.items[item]))).collect();
        let locations = graph.locations.iter().filter(|location| location.role != LocationRole::Automatic);
        let flags: Vec<_> = locations.map(|location| (location.flag, word('f', &names.flags[location.flag]))).collect();
        let spots: Vec<usize> = names.spots.iter().map(|name| word('s', name)).collect();
        let view = |state: State| {
            let mut view = vec![(spots[state.position.index()], play.wins(&state).into())];
            view.extend(items.iter().map(|&(item, name)| (name, state.counts[item])).filter(|&(_, count)| count > 0));
            view.extend(flags.iter().filter(|&&(flag, _)| state.flag(flag)).map(|&(_, name)| (name, 1)));
            view.sort_unstable();
            view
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
}
