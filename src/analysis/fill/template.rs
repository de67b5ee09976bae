//! The game with its slots empty, compiled once as open locations, on which any placement can be flooded.
//!
//! To flood many placements at once, the slots stay empty, and each lane is handed its items as it reaches them. To prove
//! one placement, a [`Placer`] puts its items in a copy of the game that shares the network.

use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;

use super::pool::{Pool, Turn, lift_items};
use crate::analysis::Analyzer;
use crate::compile::{Compiled, Leaf, Signal};
use crate::flood::{
    self, Alignment, Condition, FEW_LANES, Flood, LANES, LaneSet, LaneSetOf, Lanes, LanesOf, NARROW, Scenario,
};
use crate::model::{Graph, ItemId, LocationId, StepId};
use crate::solve::find::StepFacts;
use crate::solve::{Meter, Share};

pub struct Template {
    pub pool: Pool,
    /// Of the game as written, less the items that are in the pool.
    analyzer: Analyzer,
    /// The facts that say that a slot has been visited, one for each way.
    visits: Vec<Vec<Signal>>,
    spent_first: Vec<u32>,
}

/// A placement in the making.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Case<'a> {
    pub cells: &'a [Option<ItemId>],
    /// Copies that the player is assumed to hold.
    pub assumed: &'a [ItemId],
}

/// What the flood reaches, with a lane for each case.
pub struct Reached {
    pub slots: Vec<LaneSet>,
    pub won: LaneSet,
}

impl Template {
    pub fn new(analyzer: &Analyzer, mut blank: Graph, shuffle_all: bool) -> Self {
        let slots = lift_items(&mut blank, shuffle_all);
        let analyzer = analyzer.with_open_locations(blank, slots.clone());
        let (blank, compiled) = (&analyzer.graph, analyzer.compiled());
        let taken = |&way: &StepId| compiled.network.signal(Leaf::Taken(way));
        let visits = slots.iter().map(|&slot| blank.locations[slot].steps.iter().map(taken).collect()).collect();
        let spent_first = flood::spent_first(compiled, &analyzer.lanes, &blank.pool);

        let mut template = Self { pool: Pool::new(compiled, slots), analyzer, visits, spent_first };
        let (pool, ever) = (&template.pool, template.flood_any_placement(&template.pool.copies).slots);
        let never: Vec<usize> = (0..ever.len()).filter(|&slot| !ever[slot].contains(0)).collect();
        if pool.copies.iter().filter(|&&item| pool.turns[item] != Turn::Filler).count() + never.len() > ever.len() {
            template.pool.overflow = never;
        }
        template
    }

    /// The game as written, less the items that are in the pool.
    pub fn blank(&self) -> &Graph {
        &self.analyzer.graph
    }

    pub fn placer(&self) -> Placer<'_> {
        Placer { template: self, analyzer: None }
    }

    pub fn compiled(&self) -> &Compiled {
        self.analyzer.compiled()
    }

    pub fn step_facts(&self) -> &StepFacts {
        self.analyzer.solver().step_facts()
    }

    pub fn meter(&self) -> &Meter {
        self.analyzer.meter()
    }

    pub fn budget(&self) -> u64 {
        self.analyzer.budget
    }

    pub fn route_budget(&self) -> u64 {
        self.analyzer.solver().states(Share::WHOLE)
    }

    /// Whether the flood is exact for every placement.
    pub fn is_exact(&self) -> bool {
        self.compiled().exact
    }

    /// How many cases one flood may take. With several refillables a crowded flood merges its combinations, and so what
    /// one case reaches would depend on the others.
    pub fn lanes(&self) -> usize {
        if self.compiled().context.levels.len() > 1 { 1 } else { LANES }
    }

    pub fn flood(&self, cases: &[Case<'_>]) -> Reached {
        if cases.len() <= FEW_LANES {
            self.flood_in(&NARROW, cases)
        } else {
            self.flood_in(&self.analyzer.lanes, cases)
        }
    }

    fn flood_in<const WORDS: usize, A: Alignment>(&self, lanes: &LanesOf<WORDS, A>, cases: &[Case<'_>]) -> Reached {
        let mut lying: IndexMap<(LocationId, ItemId), LaneSetOf<WORDS, A>> = IndexMap::new();
        let has_effects = self.blank().pool.iter().any(|&(item, _)| self.has_effect(item));
        for (lane, case) in cases.iter().enumerate().filter(|_| has_effects) {
            for (&location, &cell) in self.pool.slots.iter().zip(case.cells) {
                if let Some(item) = cell.filter(|&item| self.has_effect(item)) {
                    lying.entry((location, item)).or_insert(LaneSetOf::NONE).insert(lane);
                }
            }
        }
        self.flood_with(lanes, cases, lying.into_iter().collect(), true).0
    }

    fn has_effect(&self, item: ItemId) -> bool {
        self.blank().items[item].has_effect()
    }

    /// An upper bound on what any placement lets a player reach who finds no more than `found`.
    pub fn flood_any_placement(&self, found: &[ItemId]) -> Reached {
        self.flood_with(&NARROW, &[Case { cells: &[], assumed: found }], self.lying_everywhere(found), true).0
    }

    /// The flood of a player who holds the whole pool, in the first lane.
    pub fn flood_with_all(&self) -> Flood<'_, Lanes> {
        let all = &self.pool.copies;
        self.flood_with(&self.analyzer.lanes, &[Case { cells: &[], assumed: all }], self.lying_everywhere(all), false).1
    }

    /// An assumed item's effect runs only at the start, so for an upper bound every slot has to offer it as well.
    fn lying_everywhere<const WORDS: usize, A: Alignment>(
        &self,
        items: &[ItemId],
    ) -> Vec<((LocationId, ItemId), LaneSetOf<WORDS, A>)> {
        let offered = self.blank().pool.iter().map(|&(item, _)| item).filter(|item| items.contains(item));
        self.compiled().effect_placements(offered).map(|lies| (lies, LaneSetOf::ALL)).collect()
    }

    fn flood_with<'a, const WORDS: usize, A: Alignment>(
        &'a self,
        lanes: &'a LanesOf<WORDS, A>,
        cases: &[Case<'_>],
        lying: Vec<((LocationId, ItemId), LaneSetOf<WORDS, A>)>,
        relevant_only: bool,
    ) -> (Reached, Flood<'a, LanesOf<WORDS, A>>) {
        let compiled = self.compiled();
        let matters = |&item: &ItemId| self.pool.opens[item] && !self.blank().without.contains(&item);
        let mut to_give = LaneCounts(index_vec![Vec::new(); self.blank().items.len()]);
        let mut uncollected = vec![LaneSetOf::NONE; self.pool.slots.len()];
        for (lane, case) in cases.iter().enumerate() {
            case.assumed.iter().copied().filter(matters).for_each(|item| to_give.add(item, lane));
            for (cell, uncollected) in case.cells.iter().zip(&mut uncollected) {
                if cell.is_some_and(|item| matters(&item)) {
                    uncollected.insert(lane);
                }
            }
        }
        let (have, mut gifts): (Vec<_>, Vec<_>) = to_give.drain().partition(|&(item, ..)| self.has_effect(item));
        // An assumed item may yet lie far off, so it must not shut the player out of what needs its absence.
        let (may_lack_all, spent_first) = (!have.is_empty(), &self.spent_first[..]);
        let scenario = Scenario {
            have,
            lying,
            may_lack_all,
            spent_first,
            relevant_only,
            ..Scenario::fresh(LaneSetOf::first(cases.len()))
        };
        self.meter().add("flood", compiled.flood_cost() as u64);
        let mut flood = Flood::run(compiled, lanes, &scenario);
        let mut slots = vec![LaneSetOf::NONE; self.pool.slots.len()];
        loop {
            flood.give(gifts.drain(..));
            for (slot, ways) in self.visits.iter().enumerate() {
                slots[slot] = ways.iter().fold(LaneSetOf::NONE, |any, &way| lanes.or(&any, flood.signal(way)));
                for lane in lanes.and(&slots[slot], &uncollected[slot]).lanes() {
                    cases[lane].cells[slot].into_iter().for_each(|item| to_give.add(item, lane));
                }
                uncollected[slot] = lanes.and_not(&uncollected[slot], &slots[slot]);
            }
            gifts.extend(to_give.drain());
            if gifts.is_empty() {
                return (
                    Reached { slots: slots.iter().map(LaneSetOf::widened).collect(), won: flood.won().widened() },
                    flood,
                );
            }
        }
    }
}

/// Holds one placement after another. It copies the game once, when it is first asked.
pub struct Placer<'a> {
    template: &'a Template,
    analyzer: Option<Analyzer>,
}

impl Placer<'_> {
    pub fn place(&mut self, cells: &[Option<ItemId>]) -> &Analyzer {
        let analyzer = self.analyzer.get_or_insert_with(|| self.template.analyzer.duplicate());
        analyzer.place(cells);
        analyzer
    }
}

/// How many copies of each item every lane has to be given, a binary digit at a time.
struct LaneCounts<const WORDS: usize, A: Alignment>(IndexVec<ItemId, Vec<LaneSetOf<WORDS, A>>>);

impl<const WORDS: usize, A: Alignment> LaneCounts<WORDS, A> {
    fn add(&mut self, item: ItemId, lane: usize) {
        let digits = &mut self.0[item];
        if !digits.iter_mut().any(|digit| digit.toggle(lane)) {
            digits.push(LaneSetOf::only(lane));
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = (ItemId, u32, LaneSetOf<WORDS, A>)> + '_ {
        (self.0.iter_mut_enumerated())
            .flat_map(|(item, digits)| digits.drain(..).enumerate().map(move |(place, when)| (item, 1 << place, when)))
    }
}
