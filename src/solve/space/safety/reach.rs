//! The may-reach closure: all that any play can do whose inventory never passes some limits.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::interpret::{Bounds, Inventory, Run};
use super::map::{EDGES_PER_STATE, EdgeId, Levels, Map, PlaceId};
use super::range::{Range, Truth};
use crate::compile::Slot;
use crate::solve::space::Set;
use crate::solve::{Budget, Exhausted};

/// Widening: how often the levels at a place may fall, and how often they may rise, before they jump to the limit.
const MOST_CHANGES: [u8; 2] = [3, 8];

pub struct Reach {
    /// For each place that may be reached, the levels that a player can have there.
    pub levels: IndexVec<PlaceId, Option<Levels>>,
    /// The edges that may be taken, each after those that lead to it.
    pub edges: Set<EdgeId>,
    /// The most of each slot that may be had.
    pub bounds: Bounds,
}

struct Search<'a> {
    map: &'a Map<'a>,
    limits: &'a Bounds,
    has_floors: bool,
    reach: Reach,
    changes: IndexVec<PlaceId, [u8; 2]>,
    queue: VecDeque<EdgeId>,
    queued: FixedBitSet,
    /// Edges that may do more once the inventory has grown.
    waiting: Set<EdgeId>,
    has_grown: bool,
}

impl Reach {
    pub fn new(map: &Map<'_>, budget: &Budget) -> Result<Self, Exhausted> {
        Self::within(map, &map.widest, true, budget)
    }

    /// Only the upper ends of `limits` count, and not those of purses. Levels get a lower end only if `has_floors`.
    pub fn within(map: &Map<'_>, limits: &Bounds, has_floors: bool, budget: &Budget) -> Result<Self, Exhausted> {
        let start = |slot: Slot| Range { high: map.facts.start(slot), ..map.widest[slot] };
        let bounds = map.widest.indices().map(start).collect();
        let mut search = Search {
            map,
            limits,
            has_floors,
            reach: Self { levels: index_vec![None; map.places.len()], edges: Set::default(), bounds },
            changes: index_vec![[0; 2]; map.places.len()],
            queue: VecDeque::new(),
            queued: FixedBitSet::with_capacity(map.edges.len()),
            waiting: Set::default(),
            has_grown: false,
        };
        let levels = map.store.levels_of(&map.system.start).into_iter().map(Range::exactly).collect();
        search.arrive(Map::START, levels);
        while !search.queue.is_empty() {
            let mut followed = 0;
            while let Some(edge) = search.queue.pop_front() {
                search.queued.remove(edge.index());
                search.follow(edge);
                followed += 1;
            }
            budget.spend(1 + followed / EDGES_PER_STATE)?;
            if std::mem::take(&mut search.has_grown) {
                std::mem::take(&mut search.waiting).into_iter().for_each(|edge| search.enqueue(edge));
            }
        }
        Ok(search.reach)
    }
}

impl Search<'_> {
    fn enqueue(&mut self, edge: EdgeId) {
        if !self.queued.put(edge.index()) {
            self.queue.push_back(edge);
        }
    }

    fn follow(&mut self, id: EdgeId) {
        let (map, edge) = (self.map, &self.map.edges[id]);
        let Some(levels) = self.reach.levels[edge.from].clone() else { return };
        if edge.is_plain {
            self.reach.edges.insert(id);
            return self.arrive(edge.targets[0], levels);
        }
        let run = map.take(edge, Inventory { bounds: &self.reach.bounds, known: &map.no_facts }, &levels);
        let (slice, is_open) = (&map.system.slice, self.is_open(&run));
        let print = &slice.prints[edge.way.step];
        let has_first_price = map.lock(edge).is_some() && print.spends.iter().any(|&slot| !slice.slots.is_item(slot));
        if !is_open || has_first_price || print.data.iter().any(|&slot| !slice.is_context(slot)) {
            self.waiting.insert(id);
        }
        if !is_open {
            return;
        }
        let (arrivals, levels, gains) = (map.arrivals(edge, &run), map.levels_after(&run), run.gains.clone());
        drop(run);
        self.reach.edges.insert(id);
        arrivals.into_iter().for_each(|place| self.arrive(place, levels.clone()));
        for &(mark, _) in gains.iter().filter(|&&(slot, _)| slice.slots.is_mark(slot)) {
            self.grow(mark, 1);
        }
        for &(slot, _) in gains.iter().filter(|&&(slot, _)| !slice.slots.is_mark(slot)) {
            self.grow(slot, map.ledger.earned(slot, &self.reach.bounds).high);
        }
    }

    fn is_open(&self, run: &Run<'_>) -> bool {
        let (bounds, slice) = (&self.reach.bounds, &self.map.system.slice);
        let is_barred = |&(slot, gain): &(Slot, Range)| {
            gain.low > 0 && !slice.is_purse(slot) && self.limits[slot].high <= self.map.facts.start(slot)
        };
        let mut unpaid = run.payments.iter().filter(|payment| bounds[payment.receipt].high == 0);
        run.legal != Truth::Never
            && !run.gains.iter().any(is_barred)
            && unpaid.all(|payment| bounds[payment.currency].high >= payment.amount.low)
    }

    fn grow(&mut self, slot: Slot, amount: i32) {
        let amount = if self.map.system.slice.is_purse(slot) { amount } else { amount.min(self.limits[slot].high) };
        if amount > self.reach.bounds[slot].high {
            self.reach.bounds[slot].high = amount;
            self.has_grown = true;
        }
    }

    fn arrive(&mut self, place: PlaceId, mut levels: Levels) {
        if !self.has_floors {
            levels.iter_mut().for_each(|level| level.low = i32::MIN);
        }
        self.map.fit_levels(place, &mut levels);
        if let Some(known) = &self.reach.levels[place] {
            let [falls, rises] = &mut self.changes[place];
            for (level, &known) in levels.iter_mut().zip(known) {
                *level = level.join(known);
                if level.low < known.low {
                    *falls = falls.saturating_add(1);
                    if *falls > MOST_CHANGES[0] {
                        level.low = if level.low >= 0 { 0 } else { i32::MIN };
                    }
                }
                if level.high > known.high {
                    *rises = rises.saturating_add(1);
                    if *rises > MOST_CHANGES[1] {
                        level.high = i32::MAX;
                    }
                }
            }
            self.map.fit_levels(place, &mut levels);
            if levels == *known {
                return;
            }
        }
        self.reach.levels[place] = Some(levels);
        self.map.edges_from(place).for_each(|edge| self.enqueue(edge));
    }
}
