//! Whether any play can end with one of a set of inventories, in a game where the flood is exact.
//!
//! The search keeps a least and a most count for each item. A play that keeps under the most finds no more than a flood
//! under those caps does, and one that has the least has collected every required location that they reach.

use crate::flood::{Diagram, Diagrams, Variable, Window};
use crate::solve::Budget;

/// A location that holds an item.
pub struct Holder {
    pub item: Variable,
    /// The inventories that reach it.
    pub reaching: Diagram,
    pub is_required: bool,
}

pub struct Plays<'a> {
    pub diagrams: &'a Diagrams,
    pub holders: Vec<Holder>,
    pub variables: usize,
}

/// The counts that are still possible, by variable.
#[derive(Clone, PartialEq, Eq)]
struct Counts {
    least: Vec<u32>,
    most: Vec<u32>,
}

impl Plays<'_> {
    /// False only if no play ends with one of `inventories`. Each case that is tried costs 1.
    pub fn may_end_with(&self, inventories: Diagram, budget: &Budget) -> bool {
        let counts = Counts { least: vec![0; self.variables], most: vec![u32::MAX; self.variables] };
        let mut cases = vec![(inventories, counts)];
        while let Some((inventories, mut counts)) = cases.pop() {
            if budget.spend(1).is_err() || self.diagrams.is_spent() {
                return inventories != Diagram::NEVER || !cases.is_empty();
            }
            let left = self.narrow(inventories, &mut counts);
            if left == Diagram::NEVER {
                continue;
            }
            let Some((variable, threshold)) = self.diagrams.first_test(left) else { return true };
            let (mut below, mut above) = (counts.clone(), counts);
            below.most[variable.index()] = threshold - 1;
            above.least[variable.index()] = threshold;
            cases.extend([(left, above), (left, below)]);
        }
        false
    }

    /// Narrows `counts` as far as it can, and returns what `inventories` still asks within them.
    fn narrow(&self, mut inventories: Diagram, counts: &mut Counts) -> Diagram {
        loop {
            counts.most = self.collect(&vec![0; self.variables], &counts.most, |_| true);
            counts.least = self.collect(&counts.least, &vec![u32::MAX; self.variables], |holder| holder.is_required);
            if counts.least.iter().zip(&counts.most).any(|(least, most)| least > most) {
                return Diagram::NEVER;
            }
            let window =
                |of: Variable| Window { add: 0, least: counts.least[of.index()], most: counts.most[of.index()] };
            inventories = self.diagrams.list(inventories).through(window);
            if inventories.is_constant() || self.diagrams.is_spent() {
                return inventories;
            }
            let before = counts.clone();
            for range in self.diagrams.list(inventories).bounds(true) {
                let index = range.variable.index();
                counts.least[index] = counts.least[index].max(range.least);
                counts.most[index] = counts.most[index].min(range.most);
            }
            if *counts == before {
                return inventories;
            }
        }
    }

    /// Raises `start` to the copies at the `chosen` holders that it reaches, but not past `caps`, until no more are reached.
    fn collect(&self, start: &[u32], caps: &[u32], chosen: impl Fn(&Holder) -> bool) -> Vec<u32> {
        let (mut counts, mut found) = (start.to_vec(), vec![0; self.variables]);
        let mut ahead: Vec<&Holder> = self.holders.iter().filter(|holder| chosen(holder)).collect();
        loop {
            let before = ahead.len();
            ahead.retain(|holder| {
                let is_reached = self.diagrams.holds(holder.reaching, &counts);
                let item = holder.item.index();
                found[item] += u32::from(is_reached);
                counts[item] = counts[item].max(found[item].min(caps[item]));
                !is_reached
            });
            if ahead.len() == before {
                return counts;
            }
        }
    }
}
