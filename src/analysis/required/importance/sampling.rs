//! Draws sets of locations at the border between winning and losing, 512 at a time.

use super::Judge;
use crate::analysis::dice::Dice;
use crate::flood::{Condition, Flood, LANES, LaneSet, Scenario};

/// How many rounds in a row may prove nothing new.
const IDLE_ROUNDS: u64 = 4;

impl Judge<'_> {
    pub(super) fn sample(&mut self, rounds: usize) {
        let mut idle = 0;
        for _ in 0..rounds {
            let wanted = self.undecided();
            let cost = self.open.len() * self.solver.compiled.flood_cost() / 4;
            if wanted.is_empty() || idle == IDLE_ROUNDS || self.budget.spend(cost).is_err() {
                return;
            }
            let round = self.budget.spent();
            if self.solver.compiled.exact {
                self.grow(&wanted, round);
            }
            let minimal = self.shrink(&wanted, round);
            self.confirm(&minimal);
            idle = if self.undecided().len() == wanted.len() { idle + 1 } else { 0 };
        }
    }

    /// For an exact game. Each lane adds locations, `wanted` last, for as long as it still loses. One that would make it
    /// win is in a minimal set, since that set without it loses.
    fn grow(&mut self, wanted: &[usize], round: u64) {
        let (lanes, count) = (self.solver.lanes, self.open.len());
        let orders = self.orders(round, |dice, _| {
            let (held_back, mixing) = (self.item(dice.below(count)), dice.below(4));
            move |index: usize, item: Option<usize>, dice: &mut Dice| {
                let is_wanted = wanted.binary_search(&index).is_ok() && dice.below(8) >= mixing;
                if is_wanted { 2 } else { u8::from(item == held_back) }
            }
        });
        // If the required locations are enough, no other is of use, and `unused` or the listing says so.
        if !lanes.is_never(&self.won(false, |_| LaneSet::NONE)) {
            return;
        }
        let mut gives = vec![LaneSet::NONE; count];
        for tried in turns(orders) {
            let won = self.won(false, |index| lanes.or(&gives[index], &tried[index]));
            for (index, tried) in tried.iter().enumerate() {
                gives[index] = lanes.or(&gives[index], &lanes.and_not(tried, &won));
                if !lanes.is_never(&lanes.and(tried, &won)) {
                    self.open[index].in_some = Some(true);
                }
            }
        }
    }

    /// Each lane empties locations for as long as the flood still wins. It leaves one of `wanted` for last, and may start
    /// with the other copies of its item. Returns the lanes in which each location still gives.
    fn shrink(&self, wanted: &[usize], round: u64) -> Vec<LaneSet> {
        let lanes = self.solver.lanes;
        let orders = self.orders(!round, |dice, lane| {
            let last = wanted[(lane + round as usize % wanted.len()) % wanted.len()];
            let first = self.item(last).filter(|_| dice.below(2) == 0);
            move |index: usize, item: Option<usize>, _: &mut Dice| {
                if index == last { 2 } else { u8::from(item != first) }
            }
        });
        let mut gives = vec![LaneSet::ALL; self.open.len()];
        for tried in turns(orders) {
            // An item may do harm, so a loss must also stand for every smaller set.
            let won = self.won(!self.solver.compiled.exact, |index| lanes.and_not(&gives[index], &tried[index]));
            gives
                .iter_mut()
                .zip(&tried)
                .for_each(|(gives, tried)| *gives = lanes.and_not(gives, &lanes.and(tried, &won)));
        }
        gives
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

    /// The order in which each lane tries the locations. A lane's `ranking` ranks the locations, and ties are shuffled.
    fn orders<R: Fn(usize, Option<usize>, &mut Dice) -> u8, F: Fn(&mut Dice, usize) -> R>(
        &self,
        seed: u64,
        ranking: F,
    ) -> Vec<Vec<usize>> {
        let count = self.open.len();
        let order = |lane: usize| {
            let (mut dice, mut order): (Dice, Vec<usize>) = (Dice::new(seed, lane as u64), (0..count).collect());
            let rank = ranking(&mut dice, lane);
            dice.shuffle(&mut order);
            order.sort_by_cached_key(|&index| rank(index, self.item(index), &mut dice));
            order
        };
        (0..LANES).map(order).collect()
    }

    fn item(&self, index: usize) -> Option<usize> {
        self.solver.graph.locations[self.open[index].location].item.map(|item| item.index())
    }

    fn won(&self, may_lack_all: bool, gives: impl Fn(usize) -> LaneSet) -> LaneSet {
        let scenario = Scenario { may_lack_all, ..self.scenario(self.solver.lanes, gives) };
        *Flood::run(self.solver.compiled, self.solver.lanes, &scenario).won()
    }
}

/// For each turn, the lanes that try each location then.
fn turns(orders: Vec<Vec<usize>>) -> impl Iterator<Item = Vec<LaneSet>> {
    let count = orders[0].len();
    (0..count).map(move |turn| {
        let mut tried = vec![LaneSet::NONE; count];
        orders.iter().enumerate().for_each(|(lane, order)| tried[order[turn]].insert(lane));
        tried
    })
}
