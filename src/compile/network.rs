//! What the flood runs on: nodes (a spot or clique in one mode), edges that filter, and the circuit that gates them.

use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::HashMap;
use index_vec::{Idx, IndexVec, index_vec};
use smallvec::SmallVec;

use super::circuit::{CounterId, Gate, Leaf, PurchaseId, Signal};
use super::modes::Mode;
use super::scope::Scopes;
use crate::model::{ItemId, LocationId, RuleId, SpotId, StepId, VarId};

index_vec::define_index_type! { pub struct NodeId = u32; }
index_vec::define_index_type! { pub struct EdgeId = u32; }
index_vec::define_index_type! { pub struct FilterId = u32; }
index_vec::define_index_type! { pub struct LadderId = u32; }

/// How many refillables are held together. Any further ones are taken to be always full.
pub const LEVELS: usize = 4;

/// An upper bound on each refillable.
pub type Levels = [i32; LEVELS];

/// Whether each of `levels` is at least as high as in `other`.
#[inline(always)]
pub fn covers(levels: &Levels, other: &Levels) -> bool {
    (levels[0] >= other[0]) & (levels[1] >= other[1]) & (levels[2] >= other[2]) & (levels[3] >= other[3])
}

#[derive(Debug)]
pub struct Network {
    /// Where a fresh game begins. The edges from here to the starting spot run the starting items' effects.
    pub prelude: NodeId,
    pub nodes: IndexVec<SpotId, SmallVec<[(Mode, NodeId); 2]>>,
    /// Sorted by source.
    pub edges: IndexVec<EdgeId, Edge>,
    pub(super) first_edge: Vec<u32>,
    pub grants: Rows<EdgeId, Signal>,
    /// The edges of each step that collects.
    pub collecting: Rows<StepId, EdgeId>,
    pub filters: IndexVec<FilterId, Filter>,
    pub ladders: IndexVec<LadderId, Ladder>,
    pub gates: IndexVec<Signal, Gate>,
    pub leaves: HashMap<Leaf, Signal>,
    pub counters: IndexVec<CounterId, Counter>,
    /// For each item, the counters that a copy adds to.
    pub feeds: Rows<ItemId, (CounterId, u32)>,
    /// For each item, whether a step has given a copy.
    pub gained: IndexVec<ItemId, Signal>,
    /// The counter of each of the context's currencies.
    pub funds: Vec<CounterId>,
    pub purchases: IndexVec<PurchaseId, Purchase>,
    pub won: Signal,
    /// What each signal sets off. Here no gain has an `only_if`, and no wide OR is listed: a scope adds those.
    pub watchers: Rows<Signal, Watcher>,
    pub(super) scopes: Scopes,
    pub(super) arriving: OnceLock<Rows<NodeId, EdgeId>>,
    /// Nodes inside a round trip, with the variable that holds the way back. The network has no edge for that way, so
    /// a flood that starts at one must start at the far end too.
    pub away: Vec<(NodeId, VarId)>,
    pub guesses: Vec<Guess>,
}

/// A comparison or a price that reads only items, and that passes unseen in some cases: its arithmetic has too many.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    /// The first step that has it.
    pub step: Option<StepId>,
    /// `None` for a price.
    pub rule: Option<RuleId>,
    pub when: Signal,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: NodeId,
    /// `None` if the edge only grants facts.
    pub to: Option<NodeId>,
    pub gate: Signal,
    pub filter: FilterId,
    /// The step that it begins. Edges of steps that collect nothing may be merged, and then name one of them.
    pub step: Option<StepId>,
    /// Where this holds, a crossing can bring only better levels. It is the edge's fact, or the signal of its end, if the
    /// edge has just one of those. Otherwise it is `FALSE`.
    pub redundant_if: Signal,
    /// Whether it is part of the lower bound: see `exactness`.
    pub is_sure: bool,
}

/// What an edge asks of the levels, and what it does to them. More is never worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    pub needs: Levels,
    pub changes: [Change; LEVELS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Shift(Shift),
    /// Becomes the highest rung that holds.
    Refill(LadderId),
}

/// Adds a constant, then clamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shift {
    pub add: i64,
    pub least: i32,
    pub most: i32,
}

/// A level that depends on items: a full tank.
#[derive(Clone, Debug)]
pub struct Ladder {
    /// Highest first.
    pub rungs: Vec<(i32, Signal)>,
    pub edges: Vec<EdgeId>,
}

/// A weighted sum of item counts.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    /// It need not count past this.
    pub most: u32,
    /// Whether it is a currency, which items held before the start have no part in.
    pub is_funds: bool,
    /// Its `AtLeast` and `Affords` leaves.
    pub thresholds: SmallVec<[Signal; 2]>,
}

/// One step's or one lock's price in one currency.
#[derive(Clone, Copy, Debug)]
pub struct Purchase {
    pub currency: usize,
    /// The least that it can cost, when it costs anything.
    pub least: u32,
}

/// What has to be looked at again when a signal grows, besides the gates that read it.
#[derive(Clone, Copy, Debug)]
pub enum Watcher {
    /// An OR of so many operands that it takes in what is new, and is not worked out again.
    WideAny(Signal),
    Edge {
        edge: EdgeId,
        from: NodeId,
    },
    Gain {
        item: ItemId,
        repeats: bool,
        /// An input that must hold as well, or `TRUE`.
        only_if: Signal,
    },
    /// Gains whatever lies in an open location.
    GainFrom {
        location: LocationId,
        only_if: Signal,
    },
    Add(CounterId, u32),
    Ladder(LadderId),
}

impl Counter {
    /// Its threshold, if the only one is "at least 1". Any addition then makes that hold, so no tally is kept.
    #[inline(always)]
    pub fn unit_threshold(&self) -> Option<Signal> {
        match self.thresholds[..] {
            [only] if self.most == 1 && !self.is_funds => Some(only),
            _ => None,
        }
    }
}

impl FilterId {
    /// Asks nothing and changes nothing.
    pub const FREE: Self = Self::from_raw_unchecked(0);
}

impl Filter {
    pub const FREE: Self = Self { needs: [i32::MIN; LEVELS], changes: [Change::Shift(Shift::NONE); LEVELS] };

    /// Whether some level could come out higher than it went in.
    pub fn may_raise(&self) -> bool {
        !self.changes.iter().all(|change| matches!(change, Change::Shift(Shift { add: ..=0, least: i32::MIN, .. })))
    }
}

impl Shift {
    pub const NONE: Self = Self { add: 0, least: i32::MIN, most: i32::MAX };

    pub fn constant(level: i32) -> Self {
        Self { add: 0, least: level, most: level }
    }

    #[inline(always)]
    pub fn apply(self, level: i32) -> i32 {
        (i64::from(level) + self.add).max(self.least.into()).min(self.most.into()) as i32
    }

    pub fn plus(self, amount: i32) -> Self {
        let [least, most] = [self.least, self.most].map(|bound| bound.saturating_add(amount));
        Self { add: self.add + i64::from(amount), least, most }
    }

    pub fn at_most(self, bound: i32) -> Self {
        Self { add: self.add, least: self.least.min(bound), most: self.most.min(bound) }
    }

    pub fn at_least(self, bound: i32) -> Self {
        Self { add: self.add, least: self.least.max(bound), most: self.most.max(bound) }
    }

    /// The least level that comes out as `wanted` or more.
    pub fn needed_for(self, wanted: i32) -> Option<i32> {
        let needed = (i64::from(wanted) - self.add).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        (self.most >= wanted).then_some(if self.least >= wanted { i32::MIN } else { needed })
    }
}

impl Network {
    pub fn node_count(&self) -> usize {
        self.first_edge.len() - 1
    }

    pub fn node(&self, spot: SpotId, mode: Mode) -> Option<NodeId> {
        self.nodes[spot].iter().find(|&&(known, _)| known == mode).map(|&(_, node)| node)
    }

    #[inline(always)]
    pub fn edges_from(&self, node: NodeId) -> Range<u32> {
        self.first_edge[node.index()]..self.first_edge[node.index() + 1]
    }

    pub(super) fn all_watchers(&self) -> impl Iterator<Item = (Signal, Watcher)> {
        self.gates.indices().flat_map(|signal| self.watchers[signal].iter().map(move |&watcher| (signal, watcher)))
    }

    /// The edges that lead into `node` from another.
    pub fn edges_into(&self, node: NodeId) -> &[EdgeId] {
        let ends =
            self.edges.iter_enumerated().filter_map(|(id, edge)| Some((edge.to.filter(|&to| to != edge.from)?, id)));
        &self.arriving.get_or_init(|| Rows::new(self.node_count(), ends.collect()))[node]
    }

    /// Whether an edge leads to another node, or to better levels.
    pub fn leads_on(&self, id: EdgeId) -> bool {
        let edge = &self.edges[id];
        edge.to.is_some_and(|to| to != edge.from || self.filters[edge.filter].may_raise())
    }

    /// After those of the circuit, a flood has a signal for each node. It holds where the node is reached.
    #[inline(always)]
    pub fn reached(&self, node: NodeId) -> Signal {
        Signal::new(self.gates.len() + node.index())
    }

    /// The counter that `leaf` is a threshold of.
    pub fn counter_of(&self, leaf: Leaf) -> Option<CounterId> {
        match leaf {
            Leaf::AtLeast(counter, _) => Some(counter),
            Leaf::Affords(purchase, _) => Some(self.funds[self.purchases[purchase].currency]),
            _ => None,
        }
    }

    /// What a counter has to reach for one of its thresholds. `spent_first` is as in a flood's scenario.
    #[inline(always)]
    pub fn least_for(&self, threshold: Signal, spent_first: &[u32]) -> u32 {
        match self.gates[threshold] {
            Gate::Leaf(Leaf::AtLeast(_, least)) => least,
            Gate::Leaf(Leaf::Affords(purchase, price)) => {
                price.saturating_add(spent_first.get(purchase.index()).copied().unwrap_or(0))
            }
            _ => unreachable!("a counter has no other thresholds"),
        }
    }

    /// The leaf's signal, or `FALSE` if nothing reads it or nothing can make it true.
    pub fn signal(&self, leaf: Leaf) -> Signal {
        self.leaves.get(&leaf).copied().unwrap_or(Signal::FALSE)
    }
}

/// A list for each id, all in one allocation.
#[derive(Debug)]
pub struct Rows<I: Idx, T> {
    rows: IndexVec<I, Range<u32>>,
    cells: Vec<T>,
}

impl<I: Idx, T: Copy> Rows<I, T> {
    /// Each row keeps its cells in the order given.
    pub fn new(count: usize, unsorted: Vec<(I, T)>) -> Self {
        let mut rows: IndexVec<I, Range<u32>> = index_vec![0..0; count];
        unsorted.iter().for_each(|&(row, _)| rows[row].end += 1);
        rows.iter_mut().fold(0, |start, row| start + std::mem::replace(row, start..start).end);
        let mut cells: Vec<T> = unsorted.iter().map(|&(_, cell)| cell).collect();
        for (row, cell) in unsorted {
            cells[rows[row].end as usize] = cell;
            rows[row].end += 1;
        }
        Self { rows, cells }
    }
}

impl<I: Idx, T> Default for Rows<I, T> {
    fn default() -> Self {
        Self { rows: IndexVec::new(), cells: Vec::new() }
    }
}

impl<I: Idx, T> std::ops::Index<I> for Rows<I, T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: I) -> &[T] {
        let Range { start, end } = self.rows[row];
        &self.cells[start as usize..end as usize]
    }
}
