//! The one fixed-point loop.
//!
//! It ends because everything only grows: signals and counters gain cases, and a node's levels are replaced only by
//! better ones, which have a top. An edge is looked at again only when its source or its gate has grown.
//!
//! The loop spreads to new places as far as it can before it counts what it has collected. Better levels at places
//! already reached, and fuller tanks, wait until nothing else is left, and then go highest first. Each wave then
//! carries many changes at once, and few are overtaken by a later one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::agenda::Agenda;
use super::arrivals::Arrivals;
use super::counter::{SortedThresholds, Tally};
use super::queue::{Ascending, Queue};
use super::{Condition, Observer, Scenario};
use crate::compile::{
    Change, Compiled, CounterId, EdgeId, FilterId, LEVELS, LadderId, Leaf, Levels, NodeId, OutEdge, PurchaseId, Scope,
    Signal, covers,
};
use crate::model::{ItemId, StepId};

/// Each number of further copies that may be gained, lowest first, with its cases.
type Allowances<W> = SmallVec<[(u32, W); 1]>;

#[derive(Clone)]
pub struct Flood<'a, C: Condition, O: Observer = ()> {
    pub(super) cond: &'a C,
    pub(super) compiled: &'a Compiled,
    pub observer: O,
    pub(super) signals: IndexVec<Signal, C::When>,
    /// Dowling and Gallier's counters: how many more operands a gate needs, less one each time that an operand grows. In a
    /// single case an operand grows once, so at zero the gate holds. With several cases, zero or less means only that it may.
    /// Wide ORs do not use it.
    pub(super) missing: IndexVec<Signal, i32>,
    /// Empty in a coarse flood, which needs only each node's signal and one mark.
    pub(super) arrivals: IndexVec<NodeId, Arrivals<C, O>>,
    pub(super) marks: IndexVec<NodeId, O::Mark>,
    pub(super) tallies: IndexVec<CounterId, Tally<C::When>>,
    pub(super) sorted_thresholds: IndexVec<CounterId, Option<Box<SortedThresholds<C::When>>>>,
    /// Empty for an item with no cap.
    pub(super) allowances: IndexVec<ItemId, Allowances<C::When>>,
    impossible: FixedBitSet,
    pub(super) unbought: IndexVec<PurchaseId, C::When>,
    pub(super) spent_first: &'a [u32],
    /// Each ladder's highest rung, case by case.
    pub(super) rungs: IndexVec<LadderId, Vec<(i32, C::When)>>,
    /// Signals whose watchers are yet to hear of these new cases.
    pub(super) grown: Vec<(Signal, C::When)>,
    /// Gates with an operand that has grown. A gate comes after its operands, so each is worked out once a wave.
    pub(super) gates: Ascending<Signal>,
    pub(super) agenda: Agenda<C::When>,
    /// Nodes that some case has reached for the first time.
    pub(super) nodes: Queue<NodeId>,
    /// Nodes reached again with better levels, by the first of those.
    pub(super) improved: BinaryHeap<(i32, Reverse<NodeId>)>,
    pub(super) coarse: bool,
    pub(super) until_won: bool,
    pub(super) scope: &'a Scope,
    pub(super) edges: Queue<EdgeId>,
    pub(super) counters: Queue<CounterId>,
    pub(super) ladders: Queue<LadderId>,
}

impl<'a, C: Condition> Flood<'a, C> {
    pub fn run(compiled: &'a Compiled, cond: &'a C, scenario: &Scenario<'a, C::When>) -> Self {
        Self::observed(compiled, cond, scenario, ())
    }
}

impl<'a, C: Condition, O: Observer> Flood<'a, C, O> {
    pub fn observed(compiled: &'a Compiled, cond: &'a C, scenario: &Scenario<'a, C::When>, observer: O) -> Self {
        let mut flood = Self::begun(compiled, cond, scenario, observer);
        flood.settle();
        flood
    }

    /// With the player at the start, and nothing spread yet.
    pub(super) fn begun(compiled: &'a Compiled, cond: &'a C, scenario: &Scenario<'a, C::When>, observer: O) -> Self {
        let network = &compiled.network;
        let least = |threshold: Signal| network.least_for(threshold, scenario.spent_first);
        let coarse = scenario.coarse || compiled.context.levels.is_empty();
        let mut flood = Self {
            cond,
            compiled,
            observer,
            missing: index_vec![0; network.gates.len()],
            signals: index_vec![cond.never(); network.gates.len() + network.node_count()],
            arrivals: (0..if coarse { 0 } else { network.node_count() }).map(|_| SmallVec::new()).collect(),
            marks: index_vec![O::Mark::default(); network.node_count()],
            tallies: network.counters.iter().map(|counter| Tally::new(cond, counter.most)).collect(),
            sorted_thresholds: network
                .counters
                .iter()
                .map(|counter| SortedThresholds::new(cond, counter, least))
                .collect(),
            allowances: compiled.graph.items.iter().map(|_| SmallVec::new()).collect(),
            unbought: network.purchases.iter().map(|_| cond.never()).collect(),
            impossible: scenario.impossible.iter().map(|fact| fact.index()).collect(),
            spent_first: scenario.spent_first,
            rungs: network.ladders.iter().map(|_| Vec::new()).collect(),
            grown: Vec::new(),
            gates: Ascending::new(network.gates.len()),
            agenda: Agenda::new(network, C::IS_SINGLE),
            nodes: Queue::new(network.node_count()),
            improved: BinaryHeap::new(),
            coarse,
            until_won: scenario.until_won,
            scope: if scenario.relevant_only { compiled.relevant_scope(coarse) } else { compiled.whole_scope() },
            edges: Queue::new(network.edges.len()),
            counters: Queue::new(network.counters.len()),
            ladders: Queue::new(network.ladders.len()),
        };
        flood.begin(scenario);
        network.ladders.indices().for_each(|ladder| flood.ladders.push(ladder));
        flood
    }

    pub(super) fn is_in_scope(&self, edge: EdgeId) -> bool {
        self.scope.edges.contains(edge.index())
    }

    pub fn compiled(&self) -> &'a Compiled {
        self.compiled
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

    /// When some step gives a copy of `item`. The game must have no open locations.
    pub fn gained(&self, item: ItemId) -> &C::When {
        assert!(self.compiled.open_locations.is_empty());
        self.signal(self.compiled.network.gained[item])
    }

    /// Opens steps that the scenario had closed, none of them used up, and floods on.
    pub fn open(&mut self, steps: impl IntoIterator<Item = (StepId, C::When)>) {
        steps.into_iter().for_each(|(step, when)| self.reopen(step, &when));
        self.settle();
    }

    pub(super) fn reopen(&mut self, step: StepId, when: &C::When) {
        if let Some(&signal) = self.compiled.network.leaves.get(&Leaf::Open(step)) {
            self.raise(signal, when);
        }
    }

    pub(super) fn settle(&mut self) {
        crate::cancel::checkpoint(1 + self.compiled.flood_cost() as u64);
        self.cond.accelerate(
            #[inline(always)]
            || {
                loop {
                    self.count();
                    if !self.edges.is_empty() && self.agenda.is_sweep_due() {
                        self.agenda.defer(self.edges.take_all());
                    }
                    let is_idle = self.nodes.is_empty() && self.edges.is_empty();
                    let is_stalled = is_idle && self.agenda.is_empty();
                    if is_stalled && self.improved.is_empty() && self.ladders.is_empty() {
                        break;
                    }
                    if is_stalled || self.rungs.iter().any(Vec::is_empty) {
                        self.climb_all();
                    }
                    let wave = self.agenda.advance(is_idle);
                    wave.nodes.drain(..).for_each(|node| self.nodes.push(node));
                    wave.edges.drain(..).for_each(|edge| self.edges.push(edge));
                    self.grown.append(&mut wave.facts);
                    self.spread(is_stalled);
                }
            },
        );
    }

    /// Carries arrivals along edges until there is nothing new to carry.
    #[inline(always)]
    fn spread(&mut self, with_improved: bool) {
        let (cond, network) = (self.cond, &self.compiled.network);
        let over = self.until_won.then(|| self.won().clone());
        // Most nodes have one arrival, which is kept out of the list.
        let mut carried = Vec::new();
        let mut single;
        // Where levels count, a node that is reached may yet be reached better. Its signal comes after those of the circuit.
        let skips_below = match (self.observer.wants_every_crossing(), self.coarse) {
            (true, _) => 0,
            (false, false) => network.gates.len(),
            (false, true) => usize::MAX,
        };
        loop {
            // With a level, only the fresh arrivals that have at least that much are carried.
            let (node, out_edges, least): (_, &[OutEdge], _) = if let Some(edge) = self.edges.pop() {
                single = [OutEdge::of(network, edge)];
                (network.edges[edge].from, &single, None)
            } else if let Some(node) = self.nodes.pop() {
                (node, &self.scope.leaving[node], Some(i32::MIN))
            } else if with_improved && let Some((level, Reverse(node))) = self.improved.pop() {
                (node, &self.scope.leaving[node], Some(level))
            } else {
                break;
            };
            least.inspect(|_| self.observer.popped(node));
            let mut last = None;
            if self.coarse {
                last = without(cond, &self.signals[network.reached(node)], over.as_ref())
                    .map(|when| (when, Levels::default(), self.marks[node]));
            } else {
                for arrival in &mut self.arrivals[node] {
                    if least.is_none_or(|least| arrival.levels[0] >= least && std::mem::take(&mut arrival.fresh))
                        && let Some(when) = without(cond, &arrival.when, over.as_ref())
                    {
                        carried.extend(last.replace((when, arrival.levels, arrival.mark)));
                    }
                }
            }
            while let Some((when, levels, mark)) = last.take().or_else(|| carried.pop()) {
                for out in out_edges {
                    self.observer.tested(out.edge);
                    let open = cond.and(&when, &self.signals[out.gate]);
                    let redundant_if =
                        if out.redundant_if.index() < skips_below { out.redundant_if } else { Signal::FALSE };
                    if cond.is_never(&cond.and_not(&open, &self.signals[redundant_if])) {
                        continue;
                    }
                    self.cross(
                        out.edge,
                        open,
                        levels,
                        mark,
                        #[inline(always)]
                        |this, to, levels, when, mark| this.arrive(to, levels, when, mark),
                    );
                }
            }
        }
    }

    /// Tries an edge with the cases of one arrival that pass its gate, grants its facts, and hands what gets through to `land`.
    #[inline(always)]
    pub(super) fn cross(
        &mut self,
        id: EdgeId,
        when: C::When,
        levels: Levels,
        mark: O::Mark,
        mut land: impl FnMut(&mut Self, NodeId, Levels, C::When, O::Mark),
    ) {
        let (cond, network) = (self.cond, &self.compiled.network);
        let edge = &network.edges[id];
        let filter = (!self.coarse && edge.filter != FilterId::FREE).then(|| &network.filters[edge.filter]);
        if filter.is_some_and(|filter| !covers(&levels, &filter.needs)) || !self.observer.admits(id) {
            return;
        }
        let mark = self.observer.crossed(id, mark);
        for &fact in &network.grants[id] {
            if !self.impossible.contains(fact.index())
                && let Some(new) = self.grow(fact, &when, Some(mark))
            {
                self.agenda.wave_of_fact(fact).map_or(&mut self.grown, |wave| &mut wave.facts).push((fact, new));
            }
        }
        let Some(to) = edge.to else { return };
        let Some(filter) = filter else { return land(self, to, levels, when, mark) };
        let changes = &filter.changes[..self.compiled.context.levels.len()];
        // A refill turns out one way for each rung of its ladder, so this counts through every choice of rungs.
        let mut rungs = [0; LEVELS];
        loop {
            let (mut levels, mut when, mut carries) = (levels, when.clone(), true);
            for (slot, change) in changes.iter().enumerate() {
                let (level, rung) = (&mut levels[slot], &mut rungs[slot]);
                match *change {
                    Change::Shift(shift) => *level = shift.apply(*level),
                    Change::Refill(ladder) => {
                        let Some((full, highest)) = self.rungs[ladder].get(*rung) else { return };
                        (*level, when) = (*full, cond.and(&when, highest));
                        *rung += usize::from(carries);
                        carries = *rung == self.rungs[ladder].len();
                        *rung = if carries { 0 } else { *rung };
                    }
                }
            }
            land(self, to, levels, when, mark);
            if carries {
                return;
            }
        }
    }

    pub(super) fn climb_all(&mut self) {
        while let Some(ladder) = self.ladders.pop() {
            if !self.coarse {
                self.climb(ladder);
            }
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
        for &edge in &network.ladders[id].edges {
            if self.is_in_scope(edge) {
                self.edges.push(edge);
            }
        }
    }
}

/// The cases of `when` that are not `over`, if there are any.
#[inline(always)]
fn without<C: Condition>(cond: &C, when: &C::When, over: Option<&C::When>) -> Option<C::When> {
    let left = match over {
        Some(over) => cond.and_not(when, over),
        None => when.clone(),
    };
    if cond.is_never(&left) { None } else { Some(left) }
}
