//! Turns a graph into what the flood and the search run on. Nothing done here may change an answer.
//!
//! `fold` makes a leaner graph with the same ids, `classify` decides how the flood holds each variable, `lower` runs
//! every step symbolically in every mode to get a network of gated edges, and `merge` shrinks that network.

mod circuit;
mod classify;
mod exactness;
mod excursion;
mod fold;
mod footprint;
mod lower;
mod merge;
mod modes;
mod network;
mod relevance;
mod scope;
mod slots;

pub use circuit::{CounterId, Gate, Leaf, PurchaseId, Signal};
pub use classify::{Class, Context, Store};
pub use fold::{Move, deciding_variables};
pub use footprint::{Footprint, Footprints, Usage};
pub use modes::{Mode, ModeSet};
pub use network::{
    Change, Counter, Edge, EdgeId, Filter, FilterId, LEVELS, LadderId, Levels, Network, NodeId, Purchase, Rows,
    Watcher, covers,
};
pub use scope::{OutEdge, Scope};
pub use slots::{Slot, Slots};

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;
use serde::Serialize;
use tracing::info_span;

use self::exactness::LowerBound;
use crate::model::{Graph, ItemId, LocationId, SpotId};

#[derive(Clone, Copy, Debug)]
pub struct CompileOptions {
    /// Simplify rules and merge cliques.
    pub merge: bool,
    /// Keep track of every spot that a variable can hold, even those that no step asks about.
    pub keep_places: bool,
    /// Give each conditional step edges of its own, so that a flood shows which can be taken.
    pub keep_steps: bool,
}

/// How large a graph is at some stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    pub spots: usize,
    pub edges: usize,
}

#[derive(Debug)]
pub struct Compiled {
    /// Plays as the original does, with the same ids, except that variables which decide nothing are never assigned.
    pub graph: Graph,
    /// The steps that might be legal at each spot.
    pub moves: IndexVec<SpotId, Vec<Move>>,
    pub context: Context,
    pub network: Arc<Network>,
    /// The locations whose item a flood looks up in `graph`, so that it can be changed. Sorted.
    pub open_locations: Vec<LocationId>,
    pub unmerged: Size,
    /// Whether all that the flood reaches can be done in one play, under any what-if.
    pub exact: bool,
    /// Whether that is so of the part of the flood that keeps to sure edges.
    pub has_lower_bound: bool,
    footprints: OnceLock<Footprints>,
    usage: OnceLock<Usage>,
}

impl Compiled {
    /// How many states a search looks at in the time of one flood.
    pub fn flood_cost(&self) -> usize {
        (self.network.edges.len() + self.network.gates.len()) / 8
    }

    /// The same for compiling this game once more, with another goal.
    pub fn compile_cost(&self) -> usize {
        32 * self.flood_cost()
    }

    /// A copy that shares the network.
    pub fn duplicate(&self) -> Self {
        let (graph, moves, context) = (self.graph.clone(), self.moves.clone(), self.context.clone());
        let (network, open_locations, (footprints, usage)) =
            (Arc::clone(&self.network), self.open_locations.clone(), Default::default());
        Self { graph, moves, context, network, open_locations, footprints, usage, ..*self }
    }

    /// Each way for one of `items` that has an effect to lie in an open location.
    pub fn effect_placements(&self, items: impl Iterator<Item = ItemId>) -> impl Iterator<Item = (LocationId, ItemId)> {
        let with_effects = items.filter(|&item| self.graph.items[item].has_effect());
        with_effects.flat_map(|item| self.open_locations.iter().map(move |&location| (location, item)))
    }

    /// Puts items of the pool in the open locations, in place of any that were there.
    pub fn place(&mut self, items: &[Option<ItemId>]) {
        self.graph.lay_out(&self.open_locations, items);
        (self.footprints, self.usage) = Default::default();
    }

    /// What each step of the folded graph reads and writes.
    pub fn footprints(&self) -> &Footprints {
        self.footprints.get_or_init(|| Footprints::new(&self.graph))
    }

    /// What the folded graph reads and writes as a whole.
    pub fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::new(&self.graph))
    }
}

pub fn compile(original: &Graph, options: CompileOptions) -> Compiled {
    compile_open(original, Vec::new(), options)
}

/// For every placement of the graph's pool in `open_locations`, which are empty and sorted. See [`Compiled::place`].
pub fn compile_open(original: &Graph, open_locations: Vec<LocationId>, options: CompileOptions) -> Compiled {
    let (graph, moves) = info_span!("fold").in_scope(|| fold::fold(original));
    let context = info_span!("classify").in_scope(|| classify::classify(&graph, moves.iter().map(Vec::len).sum()));
    let mut draft = info_span!("lower").in_scope(|| lower::lower(&graph, &moves, &context, &open_locations, options));
    let _span = info_span!("merge").entered();
    excursion::close_round_trips(&mut draft);
    let lower_bound = exactness::mark_sure_edges(&graph, &context, &mut draft);
    let (exact, has_lower_bound) = (lower_bound == LowerBound::Exact, lower_bound != LowerBound::None);
    let unmerged = Size { spots: draft.places.len(), edges: draft.edges.len() };
    let network = merge::merge(draft, &graph, &context, options);
    tracing::info!(nodes = network.node_count(), edges = network.edges.len(), signals = network.gates.len(), exact);
    Compiled {
        graph,
        moves,
        context,
        network: Arc::new(network),
        open_locations,
        unmerged,
        exact,
        has_lower_bound,
        footprints: OnceLock::new(),
        usage: OnceLock::new(),
    }
}
