//! The one fixed-point loop.
//!
//! It ends because everything only grows: signals and counters gain cases, and a node's levels are replaced only by
//! better ones, which have a top. An edge is looked at again only when its source or its gate has grown.
//!
//! The loop spreads as far as it can before it counts what it has collected, and refills to a new full tank only
//! after that. Each wave then carries many changes at once.

use std::collections::VecDeque;

use index_vec::{Idx, IndexVec};
use smallvec::SmallVec;

use super::counter::Tally;
use super::{Condition, Scenario};
use crate::compile::{
    Change, Compiled, CounterId, EdgeId, FilterId, Gate, LadderId, Leaf, Levels, NodeId, PurchaseId, Signal, Watcher,
};
use crate::model::{ItemId, StepId};

/// With several refillables, a node that has this many combinations takes the best of each instead.
const MAX_COMBINATIONS: usize = 512;

/// Watches a flood at work. The unit observer costs nothing.
pub trait Observer {
    /// Whatever the observer wants handed back when an arrival is carried further.
    type Mark: Copy + Default;

    fn crossed(&mut self, edge: EdgeId, from: Self::Mark) -> Self::Mark;
    /// `by` is the crossing that granted it, if one did.
    fn raised(&mut self, signal: Signal, by: Option<Self::Mark>);
    fn added(&mut self, counter: CounterId, amount: u32, source: Signal);
}

impl Observer for () {
    type Mark = ();

    fn crossed(&mut self, _: EdgeId, _: ()) {}
    fn raised(&mut self, _: Signal, _: Option<()>) {}
    fn added(&mut self, _: CounterId, _: u32, _: Signal) {}
}

/// Levels with which a node can be reached. A case is in no arrival that another of its arrivals beats.
pub(super) struct Arrival<W, M> {
    pub when: W,
    pub levels: Levels,
    mark: M,
    /// Whether it has grown since the node's edges last saw it.
    fresh: bool,
}

type Arrivals<C, O> = SmallVec<[Arrival<<C as Condition>::When, <O as Observer>::Mark>; 1]>;

/// A first-in first-out queue that holds each id at most once.
struct Queue<I: Idx> {
    order: VecDeque<I>,
    queued: IndexVec<I, bool>,
}

impl<I: Idx> Queue<I> {
    fn new(ids: usize) -> Self {
        Self { order: VecDeque::new(), queued: vec![false; ids].into() }
    }

    #[inline(always)]
    fn push(&mut self, id: I) {
        if !std::mem::replace(&mut self.queued[id], true) {
            self.order.push_back(id);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<I> {
        let id = self.order.pop_front()?;
        self.queued[id] = false;
        Some(id)
    }
}

pub struct Flood<'a, C: Condition, O: Observer = ()> {
    pub(super) cond: &'a C,
    pub(super) compiled: &'a Compiled,
    pub observer: O,
    pub(super) signals: IndexVec<Signal, C::When>,
    pub(super) arrivals: IndexVec<NodeId, Arrivals<C, O>>,
    tallies: IndexVec<CounterId, Tally<C::When>>,
    /// For an item with a cap, the cases that may gain each number of further copies.
    pub(super) rooms: IndexVec<ItemId, Vec<C::When>>,
    pub(super) unbought: IndexVec<PurchaseId, C::When>,
    spent_first: &'a [u32],
    /// Each ladder's highest rung, case by case.
    rungs: IndexVec<LadderId, Vec<(i32, C::When)>>,
    /// Signals whose watchers are yet to hear of these new cases.
    grown: Vec<(Signal, C::When)>,
    nodes: Queue<NodeId>,
    edges: Queue<EdgeId>,
    counters: Queue<CounterId>,
    ladders: Queue<LadderId>,
}

impl<'a, C: Condition> Flood<'a, C> {
    pub fn run(compiled: &'a Compiled, cond: &'a C, scenario: &Scenario<'a, C::When>) -> Self {
        Self::observed(compiled, cond, scenario, ())
    }
}

impl<'a, C: Condition, O: Observer> Flood<'a, C, O> {
    pub fn observed(compiled: &'a Compiled, cond: &'a C, scenario: &Scenario<'a, C::When>, observer: O) -> Self {
        let network = &compiled.network;
        let mut flood = Self {
            cond,
            compiled,
            observer,
            signals: IndexVec::new(),
            arrivals: (0..network.node_count()).map(|_| SmallVec::new()).collect(),
            tallies: network.counters.iter().map(|counter| Tally::new(cond, counter.most)).collect(),
            rooms: compiled.graph.items.iter().map(|_| Vec::new()).collect(),
            unbought: network.purchases.iter().map(|_| cond.never()).collect(),
            spent_first: scenario.spent_first,
            rungs: network.ladders.iter().map(|_| Vec::new()).collect(),
            grown: Vec::new(),
            nodes: Queue::new(network.node_count()),
            edges: Queue::new(network.edges.len()),
            counters: Queue::new(network.counters.len()),
            ladders: Queue::new(network.ladders.len()),
        };
        flood.begin(scenario);
        network.ladders.indices().for_each(|ladder| flood.ladders.push(ladder));
        flood.settle();
        flood
    }

    pub fn signal(&self, signal: Signal) -> &C::When {
        &self.signals[signal]
    }

    pub fn won(&self) -> &C::When {
        self.signal(self.compiled.network.won)
    }

    /// When a collecting step can be taken.
    pub fn taken(&self, step: StepId) -> &C::When {
        self.signal(self.compiled.network.signal(Leaf::Taken(step)))
    }

    /// When some step gives a copy of `item`.
    pub fn gained(&self, item: ItemId) -> &C::When {
        self.signal(self.compiled.network.gained[item])
    }

    /// Opens steps that the scenario had closed, none of them used up, and floods on.
    pub fn open(&mut self, steps: impl IntoIterator<Item = (StepId, C::When)>) {
        steps.into_iter().for_each(|(step, when)| self.reopen(step, &when));
        self.settle();
    }

    pub(super) fn reopen(&mut self, step: StepId, when: &C::When) {
        if let Some(&signal) = self.compiled.network.leaves.get(&Leaf::Open(step)) {
            self.raise(signal, when, None);
        }
    }

    pub(super) fn settle(&mut self) {
        self.cond.accelerate(
            #[inline(always)]
            || {
                loop {
                    self.count();
                    if self.nodes.order.is_empty() && self.edges.order.is_empty() && self.ladders.order.is_empty() {
                        break;
                    }
                    self.spread();
                }
            },
        );
    }

    /// Carries arrivals along edges until there is nothing new to carry.
    #[inline(always)]
    fn spread(&mut self) {
        let network = &self.compiled.network;
        if self.edges.order.is_empty() || self.rungs.iter().any(Vec::is_empty) {
            self.climb_all();
        }
        let mut carried: Vec<(C::When, Levels, O::Mark)> = Vec::new();
        loop {
            let (node, edges, only_fresh) = match self.edges.pop() {
                Some(edge) => (network.edges[edge].from, edge.raw()..edge.raw() + 1, false),
                None => match self.nodes.pop() {
                    Some(node) => (node, network.edges_from(node), true),
                    None => break,
                },
            };
            for arrival in &mut self.arrivals[node] {
                if !only_fresh || std::mem::take(&mut arrival.fresh) {
                    carried.push((arrival.when.clone(), arrival.levels, arrival.mark));
                }
            }
            while let Some((when, levels, mark)) = carried.pop() {
                for edge in edges.clone().map(EdgeId::from_raw_unchecked) {
                    self.cross(edge, &when, levels, mark, Self::arrive);
                }
            }
        }
    }

    /// Tries an edge with one arrival at its source, grants its facts, and hands what gets through to `land`.
    #[inline(always)]
    pub(super) fn cross(
        &mut self,
        id: EdgeId,
        when: &C::When,
        levels: Levels,
        mark: O::Mark,
        mut land: impl FnMut(&mut Self, NodeId, Levels, C::When, O::Mark),
    ) {
        let (cond, network) = (self.cond, &self.compiled.network);
        let edge = &network.edges[id];
        let filter = &network.filters[edge.filter];
        let when = cond.and(when, &self.signals[edge.gate]);
        if cond.is_never(&when) || !covers(&levels, &filter.needs) {
            return;
        }
        let mark = self.observer.crossed(id, mark);
        for &fact in &network.grants[id] {
            self.raise(fact, &when, Some(mark));
        }
        let Some(to) = edge.to else { return };
        if edge.filter == FilterId::FREE {
            return land(self, to, levels, when, mark);
        }
        let mut outcomes: SmallVec<[(Levels, C::When); 2]> = SmallVec::new();
        outcomes.push((levels, when));
        for (slot, change) in filter.changes.iter().enumerate().take(self.compiled.context.levels.len()) {
            match *change {
                Change::Shift(shift) => {
                    outcomes.iter_mut().for_each(|(levels, _)| levels[slot] = shift.apply(levels[slot]))
                }
                Change::Refill(ladder) => {
                    for (mut levels, when) in std::mem::take(&mut outcomes) {
                        for (level, highest) in &self.rungs[ladder] {
                            levels[slot] = *level;
                            outcomes.push((levels, cond.and(&when, highest)));
                        }
                    }
                }
            }
        }
        for (levels, when) in outcomes {
            land(self, to, levels, when, mark);
        }
    }

    #[inline(always)]
    pub(super) fn arrive(&mut self, node: NodeId, mut levels: Levels, mut when: C::When, mark: O::Mark) {
        let (cond, arrivals) = (self.cond, &mut self.arrivals[node]);
        for known in arrivals.iter() {
            if covers(&known.levels, &levels) {
                when = cond.and_not(&when, &known.when);
            }
        }
        if cond.is_never(&when) {
            return;
        }
        if arrivals.len() >= MAX_COMBINATIONS && self.compiled.context.levels.len() > 1 {
            levels = std::array::from_fn(|slot| {
                arrivals.iter().map(|known| known.levels[slot]).fold(levels[slot], i32::max)
            });
        }
        let mut joined = false;
        let mut index = 0;
        while let Some(known) = arrivals.get_mut(index) {
            if known.levels == levels {
                (known.when, known.fresh, joined) = (cond.or(&known.when, &when), true, true);
            } else if covers(&levels, &known.levels) {
                known.when = cond.and_not(&known.when, &when);
                if cond.is_never(&known.when) {
                    arrivals.swap_remove(index);
                    continue;
                }
            }
            index += 1;
        }
        if !joined {
            arrivals.push(Arrival { when, levels, mark, fresh: true });
        }
        self.nodes.push(node);
    }

    #[inline(always)]
    fn raise(&mut self, signal: Signal, when: &C::When, by: Option<O::Mark>) {
        let new = self.cond.and_not(when, &self.signals[signal]);
        if !self.cond.is_never(&new) {
            self.signals[signal] = self.cond.or(&self.signals[signal], &new);
            self.observer.raised(signal, by);
            self.grown.push((signal, new));
        }
    }

    /// Brings the circuit and the counters up to date with the facts granted, and queues the edges that this opens.
    #[inline(always)]
    pub(super) fn count(&mut self) {
        let (cond, network) = (self.cond, &self.compiled.network);
        loop {
            while let Some((signal, new)) = self.grown.pop() {
                for &watcher in &network.watchers[signal] {
                    match watcher {
                        Watcher::Any(gate) => self.raise(gate, &new, None),
                        Watcher::All(gate) => {
                            let mut all = new.clone();
                            for &operand in network.gates[gate].operands() {
                                all = cond.and(&all, &self.signals[operand]);
                            }
                            self.raise(gate, &all, None);
                        }
                        Watcher::Edge(edge) if self.arrivals[network.edges[edge].from].is_empty() => {}
                        Watcher::Edge(edge) => self.edges.push(edge),
                        Watcher::Gain { item, repeats } => self.gain(item, repeats, &new, signal),
                        Watcher::Add(counter, amount) => self.add(counter, amount, &new, signal),
                        Watcher::Ladder(ladder) => self.ladders.push(ladder),
                    }
                }
            }
            if self.counters.order.is_empty() {
                return;
            }
            while let Some(counter) = self.counters.pop() {
                self.read_off(counter);
            }
        }
    }

    #[inline(always)]
    fn read_off(&mut self, counter: CounterId) {
        let (cond, network) = (self.cond, &self.compiled.network);
        for &signal in &network.counters[counter].thresholds {
            let reached = match network.gates[signal] {
                Gate::Leaf(Leaf::AtLeast(_, least)) => self.tallies[counter].at_least(cond, least),
                Gate::Leaf(Leaf::Affords(purchase, price)) => {
                    let least = price.saturating_add(self.spent_first.get(purchase.index()).copied().unwrap_or(0));
                    cond.and_not(&self.tallies[counter].at_least(cond, least), &self.unbought[purchase])
                }
                _ => continue,
            };
            self.raise(signal, &reached, None);
        }
    }

    /// Gains one copy, or as many as are allowed if the source can be used again.
    #[inline(always)]
    fn gain(&mut self, item: ItemId, repeats: bool, when: &C::When, source: Signal) {
        let cond = self.cond;
        let mut uncapped = when.clone();
        for room in 0..self.rooms[item].len() {
            let capped = cond.and(&self.rooms[item][room], when);
            uncapped = cond.and_not(&uncapped, &capped);
            if room > 0 && !cond.is_never(&capped) {
                let (rooms, copies) = (&mut self.rooms[item], if repeats { room } else { 1 });
                rooms[room] = cond.and_not(&rooms[room], &capped);
                rooms[room - copies] = cond.or(&rooms[room - copies], &capped);
                self.hold(item, copies as u32, &capped, source);
            }
        }
        self.hold(item, if repeats { u32::MAX } else { 1 }, &uncapped, source);
    }

    #[inline(always)]
    fn hold(&mut self, item: ItemId, copies: u32, when: &C::When, source: Signal) {
        for &(counter, weight) in &self.compiled.network.feeds[item] {
            self.add(counter, copies.saturating_mul(weight), when, source);
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, counter: CounterId, amount: u32, when: &C::When, source: Signal) {
        if amount > 0 && !self.cond.is_never(when) {
            self.tallies[counter].add(self.cond, amount, when);
            self.observer.added(counter, amount, source);
            self.counters.push(counter);
        }
    }

    pub(super) fn climb_all(&mut self) {
        while let Some(ladder) = self.ladders.pop() {
            self.climb(ladder);
        }
    }

    /// Works out a ladder's highest rung in each case, and queues the edges that refill to it.
    fn climb(&mut self, id: LadderId) {
        let (cond, network) = (self.cond, &self.compiled.network);
        let mut lower = cond.always();
        self.rungs[id].clear();
        for &(level, signal) in &network.ladders[id].rungs {
            let highest = cond.and(&lower, &self.signals[signal]);
            if !cond.is_never(&highest) {
                lower = cond.and_not(&lower, &highest);
                self.rungs[id].push((level, highest));
            }
        }
        network.ladders[id].edges.iter().for_each(|&edge| self.edges.push(edge));
    }
}

#[inline(always)]
fn covers(levels: &Levels, other: &Levels) -> bool {
    (levels[0] >= other[0]) & (levels[1] >= other[1]) & (levels[2] >= other[2]) & (levels[3] >= other[3])
}
