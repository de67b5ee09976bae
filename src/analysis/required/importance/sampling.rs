//! Draws sets of locations at the border between winning and losing, 512 at a time.

use super::MinimalSets;
use crate::analysis::dice::Dice;
use crate::flood::{self, Flood, LANES, LaneSet, Scenario};

/// How many rounds in a row may prove nothing new.
const IDLE_ROUNDS: u64 = 4;

impl MinimalSets<'_> {
    pub(super) fn sample(&mut self) {
        let mut idle = 0;
        loop {
            let wanted = self.undecided();
            let cost = self.open.len() * self.solver.compiled.flood_cost() / 4;
            if wanted.is_empty() || idle == IDLE_ROUNDS || self.budget.spend(cost).is_err() {
                return;
            }
            let round = self.budget.spent();

            let minimal = self.shrink(&wanted, round);
            self.confirm(&minimal);
            idle = if self.undecided().len() == wanted.len() { idle + 1 } else { 0 };
        }
    }

    /// Each lane empties locations for as long as the flood still wins. It leaves one of `wanted` for last, and may start
    /// with the other copies of its item. Returns the lanes in which each location still gives.
    fn shrink(&self, wanted: &[usize], round: u64) -> Vec<LaneSet> {
        let orders: Vec<Vec<usize>> = (0..LANES).map(|lane| self.order(wanted, round, lane)).collect();
        let giving = |sets: &[Vec<u32>], index: usize| (0..LANES).filter(|&lane| sets[lane][index] > 0).collect();
        // An item may do harm, so a loss must also stand for every smaller set.
        let wins = |sets: &[Vec<u32>]| Some(self.won(!self.solver.compiled.exact, |index| giving(sets, index)));
        let least = flood::shrink(&vec![1; self.open.len()], &orders, wins).unwrap_or_default();
        (0..self.open.len()).map(|index| giving(&least, index)).collect()
    }

    /// The flood loses without any one member of such a set, so if the set really wins, it is minimal.
    fn confirm(&mut self, gives: &[LaneSet]) {
        let mut lanes: Vec<usize> = (0..LANES).collect();
        loop {
            let undecided = self.undecided();
            let news = |lane: usize| undecided.iter().filter(|&&index| gives[index].contains(lane)).count();
            lanes.sort_by_cached_key(|&lane| news(lane));
            let Some(lane) = lanes.pop().filter(|&lane| news(lane) > 0) else { return };
            let set: Vec<bool> = gives.iter().map(|gives| gives.contains(lane)).collect();
            if self.solver.compiled.exact || self.wins(&set) == Some(true) {
                self.take_in_minimal(&set);
            }
        }
    }

    /// The order in which a lane tries the locations.
    fn order(&self, wanted: &[usize], round: u64, lane: usize) -> Vec<usize> {
        let (mut dice, mut order): (Dice, Vec<usize>) =
            (Dice::new(!round, lane as u64), (0..self.open.len()).collect());
        let last = wanted[(lane + round as usize % wanted.len()) % wanted.len()];
        let first = self.item(last).filter(|_| dice.below(2) == 0);
        dice.shuffle(&mut order);
        order.sort_by_key(|&index| if index == last { 2 } else { u8::from(self.item(index) != first) });
        order
    }

    fn item(&self, index: usize) -> Option<usize> {
        self.solver.graph.locations[self.open[index].location].item.map(|item| item.index())
    }

    fn won(&self, may_lack_all: bool, gives: impl Fn(usize) -> LaneSet) -> LaneSet {
        let scenario = Scenario { may_lack_all, ..self.scenario(self.solver.lanes, gives) };
        *Flood::run(self.solver.compiled, self.solver.lanes, &scenario).won()
    }
}
