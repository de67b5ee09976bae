//! The game with its slots empty, compiled once, on which any placement can be flooded.
//!
//! A placed item is handed to the flood when its slot is reached. That would skip a `collect` effect, so for each item
//! that has one, every slot gets a second set of steps that gives that item, open only in the cases where it lies there.

use index_vec::{IndexVec, index_vec};

use super::pool::{Pool, Turn, lift_items};
use crate::analysis::Analyzer;
use crate::compile::{Compiled, Leaf, Signal};
use crate::flood::{
    self, Alignment, Condition, FEW_LANES, Flood, LANES, LaneSet, LaneSetOf, Lanes, LanesOf, NARROW, Scenario,
};
use crate::model::{EffectId, Graph, ItemId, Step, StepId, StepKind};
use crate::solve::find::StepFacts;
use crate::solve::{Meter, Share};

pub struct Template {
    pub pool: Pool,
    /// The game as written, less the items that are in the pool.
    pub blank: Graph,
    /// Of `blank` with the further steps.
    analyzer: Analyzer,
    /// For each item with an effect, the steps that give it at each slot.
    givers: IndexVec<ItemId, Vec<Vec<StepId>>>,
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
        let (mut graph, mut givers) = (blank.clone(), index_vec![Vec::new(); blank.items.len()]);
        for &(item, _) in blank.pool.iter().filter(|&&(item, _)| blank.items[item].collect != EffectId::NOTHING) {
            for &location in &slots {
                let kind = StepKind::Location { location, instead: Some(item) };
                let ways = blank.locations[location].steps.iter();
                givers[item].push(ways.map(|&way| graph.add_step(Step { kind, ..blank.steps[way].clone() })).collect());
            }
        }
        let analyzer = analyzer.with_graph(graph);
        let compiled = analyzer.compiled();
        let taken = |&way: &StepId| compiled.network.signal(Leaf::Taken(way));
        let visits = slots.iter().map(|&slot| blank.locations[slot].steps.iter().map(taken).collect()).collect();
        let spent_first = flood::spent_first(compiled, &analyzer.lanes, &blank.pool);
        let mut template = Self { pool: Pool::new(compiled, slots), blank, analyzer, givers, visits, spent_first };
        let (pool, ever) = (&template.pool, template.flood_any_placement(&template.pool.copies).slots);
        let never: Vec<usize> = (0..ever.len()).filter(|&slot| !ever[slot].contains(0)).collect();
        if pool.copies.iter().filter(|&&item| pool.turns[item] != Turn::Filler).count() + never.len() > ever.len() {
            template.pool.overflow = never;
        }
        template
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
        let is_unwanted = |leaf: &Leaf| matches!(leaf, Leaf::Fewer(item, _) if self.pool.copies.contains(item));
        self.compiled().exact && !self.compiled().network.leaves.keys().any(is_unwanted)
    }

    /// How many cases one flood may take. With several refillables a crowded flood merges its combinations, and so what
    /// one case reaches would depend on the others.
    pub fn lanes(&self) -> usize {
        if self.compiled().context.levels.len() > 1 { 1 } else { LANES }
    }

    /// An analyzer of the game with these items in its slots.
    pub fn placed(&self, cells: &[Option<ItemId>]) -> Analyzer {
        self.analyzer.with_graph(self.placed_graph(cells))
    }

    pub fn placed_graph(&self, cells: &[Option<ItemId>]) -> Graph {
        let mut graph = self.blank.clone();
        self.lay_out(cells, &mut graph);
        graph
    }

    /// Puts `cells` in the slots of a copy of the game.
    pub fn lay_out(&self, cells: &[Option<ItemId>], graph: &mut Graph) {
        graph.pool.clear();
        self.pool.slots.iter().zip(cells).for_each(|(&location, &item)| graph.locations[location].item = item);
    }

    pub fn flood(&self, cases: &[Case<'_>]) -> Reached {
        if cases.len() <= FEW_LANES {
            self.flood_in(&NARROW, cases)
        } else {
            self.flood_in(&self.analyzer.lanes, cases)
        }
    }

    fn flood_in<const WORDS: usize, A: Alignment>(&self, lanes: &LanesOf<WORDS, A>, cases: &[Case<'_>]) -> Reached {
        let mut open = vec![LaneSetOf::NONE; self.compiled().graph.steps.len() - self.blank.steps.len()];
        for (lane, case) in
            cases.iter().enumerate().filter(|_| self.compiled().graph.steps.len() > self.blank.steps.len())
        {
            let givers = case.cells.iter().enumerate().filter_map(|(slot, &item)| self.givers[item?].get(slot));
            givers.flatten().for_each(|step| open[step.index() - self.blank.steps.len()].insert(lane));
        }
        let closed = open.iter().map(|open| lanes.and_not(&LaneSetOf::ALL, open));
        self.flood_closing(lanes, cases, (self.blank.steps.len()..).map(StepId::new).zip(closed).collect()).0
    }

    /// An upper bound on what any placement lets a player reach who finds no more than `found`. An assumed item's
    /// effect runs only at the start, so here every slot offers it as well.
    pub fn flood_any_placement(&self, found: &[ItemId]) -> Reached {
        let unfound = self.givers.iter_enumerated().filter(|(item, _)| !found.contains(item));
        let closed = unfound.flat_map(|(_, slots)| slots.iter().flatten()).map(|&step| (step, LaneSetOf::ALL));
        self.flood_closing(&NARROW, &[Case { cells: &[], assumed: found }], closed.collect()).0
    }

    /// The flood of a player who holds the whole pool, in the first lane.
    pub fn flood_with_all(&self) -> Flood<'_, Lanes> {
        self.flood_closing(&self.analyzer.lanes, &[Case { cells: &[], assumed: &self.pool.copies }], Vec::new()).1
    }

    fn flood_closing<'a, const WORDS: usize, A: Alignment>(
        &'a self,
        lanes: &'a LanesOf<WORDS, A>,
        cases: &[Case<'_>],
        closed: Vec<(StepId, LaneSetOf<WORDS, A>)>,
    ) -> (Reached, Flood<'a, LanesOf<WORDS, A>>) {
        let compiled = self.compiled();
        let matters = |&item: &ItemId| self.pool.opens[item] && !self.blank.without.contains(&item);
        let mut to_give = LaneCounts(index_vec![Vec::new(); self.blank.items.len()]);
        let mut uncollected = vec![LaneSetOf::NONE; self.pool.slots.len()];
        for (lane, case) in cases.iter().enumerate() {
            case.assumed.iter().copied().filter(matters).for_each(|item| to_give.add(item, lane));
            for (cell, uncollected) in case.cells.iter().zip(&mut uncollected) {
                if cell.is_some_and(|item| matters(&item) && self.givers[item].is_empty()) {
                    uncollected.insert(lane);
                }
            }
        }
        let (have, mut gifts): (Vec<_>, Vec<_>) =
            to_give.drain().partition(|&(item, ..)| !self.givers[item].is_empty());
        // An assumed item may yet lie far off, so it must not shut the player out of what needs its absence.
        let (may_lack_all, spent_first) = (!have.is_empty(), &self.spent_first[..]);
        let scenario =
            Scenario { have, closed, may_lack_all, spent_first, ..Scenario::fresh(LaneSetOf::first(cases.len())) };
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
