//! The graph of places that some inventory might reach, with levels left out of a place.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::facts::Facts;
use super::interpret::{Amounts, Bounds, Inventory, Run};
use super::ledger::{Entries, Ledger};
use super::range::{Range, Truth};
use crate::compile::Slot;
use crate::model::{Arith, SpotId, VarId};
use crate::solve::space::Set;
use crate::solve::space::store::{Place, Store};
use crate::solve::space::system::{Rules, System, Way};
use crate::solve::{Budget, Exhausted};

index_vec::define_index_type! {
    pub struct PlaceId = u32;
}

index_vec::define_index_type! {
    pub struct EdgeId = u32;
}

/// A range for each level.
pub type Levels = SmallVec<[Range; 2]>;

/// How many edges are followed in the time that it takes to look at one exact state.
pub const EDGES_PER_STATE: usize = 8;

pub struct Edge {
    pub from: PlaceId,
    pub way: Way,
    /// Several, if where it leads depends on the inventory.
    pub targets: SmallVec<[PlaceId; 1]>,
    /// Whether it is always legal, and changes nothing but the spot.
    pub is_plain: bool,
}

pub struct Map<'a> {
    pub system: &'a System<'a>,
    pub facts: Facts,
    pub store: Store,
    /// The indices of the levels of which a place says whether they have run out. That follows its context, as 0 or 1.
    exhaustible: Vec<usize>,
    pub places: Set<Place>,
    pub edges: IndexVec<EdgeId, Edge>,
    /// For each place, the end of its edges.
    ends: IndexVec<PlaceId, usize>,
    pub ledger: Ledger,
    /// What holds of every inventory.
    pub widest: Bounds,
    pub no_facts: FixedBitSet,
}

impl<'a> Map<'a> {
    pub const START: PlaceId = PlaceId::from_raw_unchecked(0);

    /// The `exhaustible` variables are levels, though running out of one can be of use. If the budget runs out, returns the
    /// variables that multiplied the places.
    pub fn new(
        system: &'a System<'a>,
        rules: Rules,
        exhaustible: &[VarId],
        budget: &Budget,
    ) -> Result<Self, Vec<VarId>> {
        let (graph, slice, facts) = (system.graph, &system.slice, Facts::new(system));
        let mut widest: Bounds = slice.caps.indices().map(|slot| Range::exactly(facts.start(slot))).collect();
        for &slot in slice.relevant().flat_map(|(_, print)| print.writes.iter().chain(&print.spends)) {
            widest[slot] = match slot {
                _ if slice.slots.is_mark(slot) => Range { high: 1, ..widest[slot] },
                _ if slice.is_context(slot) => Range::ANY,
                _ if slice.is_purse(slot) => Range { low: 0, high: i32::MAX },
                _ => Range { high: i32::MAX, ..widest[slot] },
            };
        }
        // Ranges are sound for any variable. They are too coarse for one of which less can be better.
        let store = Store::new(system, |var| {
            slice.is_level(graph, var) || graph.health == Some(var) || exhaustible.contains(&var)
        });
        let exhaustible = (0..store.levels.len()).filter(|&level| exhaustible.contains(&store.levels[level])).collect();
        let (places, edges, ends, ledger, no_facts) = Default::default();
        let mut map = Self { system, facts, store, exhaustible, places, edges, ends, ledger, widest, no_facts };
        map.bound_counts(rules);
        match map.explore(rules, budget) {
            Ok(()) => Ok(map),
            Err(Exhausted) => Err(map.store.varied()),
        }
    }

    /// An item that only one-time steps give has no more copies than they give between them.
    fn bound_counts(&mut self, rules: Rules) {
        let (system, slice) = (self.system, &self.system.slice);
        let mut most: IndexVec<Slot, i32> = slice.caps.indices().map(|slot| self.facts.start(slot)).collect();
        for (step, print) in
            slice.relevant().filter(|(_, print)| print.writes.iter().any(|&slot| slice.slots.is_item(slot)))
        {
            for rules in system.within(if print.reads_tricks { rules } else { Rules::Logic }) {
                let anywhere = Run::new(
                    system,
                    system.play(rules).graph,
                    &self.facts,
                    self.anything(),
                    Range::ANY,
                    Amounts::new(),
                );
                for (slot, gain) in anywhere.take(step).gains {
                    most[slot] = if print.guard.is_some() { most[slot].saturating_add(gain.high) } else { i32::MAX };
                }
            }
        }
        for item in system.graph.items.indices().map(|item| slice.slots.item(item)) {
            self.widest[item].high = most[item];
        }
    }

    fn explore(&mut self, rules: Rules, budget: &Budget) -> Result<(), Exhausted> {
        let (system, slice) = (self.system, &self.system.slice);
        let mut entries = Entries::default();
        let start =
            self.store.context.iter().chain(&self.store.levels).map(|&var| Range::exactly(system.start.values[var]));
        self.places_within(start.collect(), Range::exactly(system.start.position.to_value()), budget)?;
        while let Some(&place) = self.places.get_index(self.ends.len()) {
            let from = self.ends.next_idx();
            let mut levels: Levels = smallvec![Range::ANY; self.store.levels.len()];
            self.fit_levels(from, &mut levels);
            let has_ended =
                self.run(Rules::Logic, self.anything(), from, &levels).truth(system.graph.goal) == Truth::Always;
            let mut tried = 0;
            for way in system.ways(place.spot, rules).filter(|_| !has_ended) {
                tried += 1;
                let print = &slice.prints[way.step];
                let run = self.run(way.rules, self.anything(), from, &levels).take(way.step);
                if run.legal == Truth::Never || print.guard.is_some_and(|guard| self.facts.start(guard) > 0) {
                    continue;
                }
                entries.add(system, way.step, &run);
                let is_plain = run.legal == Truth::Always && print.writes.is_empty() && print.spends.is_empty();
                let ranges =
                    run.values[..self.store.context.len() + levels.len()].iter().map(|&(_, range)| range).collect();
                let position = run.position;
                drop(run);
                let targets = self.places_within(ranges, position, budget)?;
                self.edges.push(Edge { from, way, is_plain: is_plain && targets.len() == 1, targets });
            }
            self.ends.push(self.edges.len());
            budget.spend(1 + tried * (1 + self.store.context.len() / 4) / EDGES_PER_STATE)?;
        }
        self.ledger = Ledger::new(self, entries);
        Ok(())
    }

    /// `ranges` are those of the context and then of the levels.
    fn places_within(
        &mut self,
        mut ranges: SmallVec<[Range; 8]>,
        position: Range,
        budget: &Budget,
    ) -> Result<SmallVec<[PlaceId; 1]>, Exhausted> {
        let levels: Levels = ranges.drain(self.store.context.len()..).collect();
        ranges.extend(self.exhaustible.iter().map(|&level| is_left(levels[level])).chain([position]));
        let count = ranges.iter().fold(1, |count: usize, range| count.saturating_mul(range.len()));
        budget.spend(count - 1)?;
        let mut targets = SmallVec::new();
        for mut number in 0..count {
            let mut digit = |range: &Range| {
                let offset = number % range.len();
                number /= range.len();
                range.low.wrapping_add(offset as i32)
            };
            let mut values: SmallVec<[i32; 8]> = ranges.iter().map(&mut digit).collect();
            if let Some(spot) = values.pop().and_then(SpotId::from_value) {
                targets.push(PlaceId::new(self.places.insert_full(self.store.place_at(spot, &values, budget)?).0));
            }
        }
        Ok(targets)
    }

    pub fn edges_from(&self, place: PlaceId) -> impl Iterator<Item = EdgeId> + use<> {
        let first = if place == Self::START { 0 } else { self.ends[place - 1] };
        (first..self.ends[place]).map(EdgeId::new)
    }

    pub fn anything(&self) -> Inventory<'_> {
        Inventory { bounds: &self.widest, known: &self.no_facts }
    }

    /// A player at `place`, who is about to take a step.
    pub fn run<'r>(&'r self, rules: Rules, inventory: Inventory<'r>, place: PlaceId, levels: &[Range]) -> Run<'r> {
        let (system, store, place) = (self.system, &self.store, self.places[place.index()]);
        let context = store.context.iter().zip(store.context_at(place).iter().copied().map(Range::exactly));
        let values = context.chain(store.levels.iter().zip(levels.iter().copied()));
        let values = values.map(|(&var, range)| (system.slice.slots.var(var), range)).collect();
        let position = Range::exactly(place.spot.to_value());
        Run::new(system, system.play(rules).graph, &self.facts, inventory, position, values)
    }

    pub fn take<'r>(&'r self, edge: &Edge, inventory: Inventory<'r>, levels: &[Range]) -> Run<'r> {
        self.run(edge.way.rules, inventory, edge.from, levels).take(edge.way.step)
    }

    /// Those of the edge's targets that `run` may have led to.
    pub fn arrivals(&self, edge: &Edge, run: &Run<'_>) -> SmallVec<[PlaceId; 1]> {
        let fits = |target: &PlaceId| {
            let place = self.places[target.index()];
            let (context, levels) = run.values.split_at(self.store.context.len());
            let ranges = context
                .iter()
                .map(|&(_, range)| range)
                .chain(self.exhaustible.iter().map(|&level| is_left(levels[level].1)));
            let mut values = self.store.context_at(place).iter().zip(ranges);
            run.position.contains(place.spot.to_value()) && values.all(|(&value, range)| range.contains(value))
        };
        edge.targets.iter().copied().filter(fits).collect()
    }

    /// Narrows `levels` to what `place` says of them.
    pub fn fit_levels(&self, place: PlaceId, levels: &mut Levels) {
        let is_left = &self.store.context_at(self.places[place.index()])[self.store.context.len()..];
        for (&level, &is_left) in self.exhaustible.iter().zip(is_left) {
            let (arith, limit) = if is_left == 1 { (Arith::Max, Range::ONE) } else { (Arith::Min, Range::ZERO) };
            levels[level] = levels[level].apply(arith, limit);
        }
    }

    pub fn levels_after(&self, run: &Run<'_>) -> Levels {
        run.values[self.store.context.len()..][..self.store.levels.len()].iter().map(|&(_, range)| range).collect()
    }

    pub fn guard(&self, edge: &Edge) -> Option<Slot> {
        self.system.slice.prints[edge.way.step].guard
    }

    /// The flag of the edge's lock.
    pub fn lock(&self, edge: &Edge) -> Option<Slot> {
        let graph = self.system.graph;
        graph.steps[edge.way.step].lock.map(|lock| self.system.slice.slots.flag(graph.locks[lock].flag))
    }
}

/// 1 where a level is above 0, and otherwise 0.
fn is_left(level: Range) -> Range {
    Range { low: level.low.clamp(0, 1), high: level.high.clamp(0, 1) }
}
