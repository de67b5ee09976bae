//! One diagram copied out in order, for the questions that look at all of its nodes.

use std::collections::BTreeMap;

use super::store::{Operation, Store};
use super::{Diagram, Diagrams, Range, Variable};

/// A node, with the places in the listing of those below it.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    pub variable: Variable,
    pub least: u32,
    pub low: usize,
    pub high: usize,
}

pub struct Listing<'a> {
    diagrams: &'a Diagrams,
    /// Places 0 and 1 are the constants, and every node comes after those below it.
    members: Vec<Diagram>,
    /// The nodes from place 2 on.
    pub tests: Vec<Test>,
    root: usize,
}

/// How a count is changed before a diagram reads it: `add` is added, and the sum is clamped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub add: i64,
    pub least: u32,
    pub most: u32,
}

impl Window {
    pub const OPEN: Self = Self { add: 0, least: 0, most: u32::MAX };

    pub fn fixed(count: u32) -> Self {
        Self { add: 0, least: count, most: count }
    }

    pub fn shifted(add: i64) -> Self {
        Self { add, ..Self::OPEN }
    }
}

impl Diagrams {
    pub fn list(&self, diagram: Diagram) -> Listing<'_> {
        let members = vec![Diagram::NEVER, Diagram::ALWAYS];
        let mut listing = Listing { diagrams: self, members, tests: Vec::new(), root: 0 };
        let store = &mut *self.store.borrow_mut();
        store.places.resize(store.nodes.len(), 0);
        listing.root = listing.add(store, diagram);
        store.spend(listing.tests.len() as u64);
        listing
    }

    /// An inventory of `diagram` with the fewest copies in all.
    pub fn smallest(&self, diagram: Diagram) -> Option<BTreeMap<Variable, u32>> {
        if diagram.is_constant() {
            return (diagram == Diagram::ALWAYS).then(BTreeMap::new);
        }
        let tests = self.list(diagram).tests;
        let mut costs: Vec<u64> = vec![u64::MAX, 0];
        for test in &tests {
            costs.push(costs[test.low].min(costs[test.high].saturating_add(test.least.into())));
        }
        let (mut held, mut place) = (BTreeMap::new(), costs.len() - 1);
        while let Some(test) = place.checked_sub(2).map(|index| tests[index]) {
            if costs[test.low] == costs[place] {
                place = test.low;
            } else {
                held.insert(test.variable, test.least);
                place = test.high;
            }
        }
        Some(held)
    }

    pub fn named(&self, held: &BTreeMap<Variable, u32>) -> BTreeMap<String, u32> {
        held.iter().map(|(&variable, &count)| (self.name(variable).to_string(), count)).collect()
    }
}

impl Listing<'_> {
    fn add(&mut self, store: &mut Store, diagram: Diagram) -> usize {
        let place = if diagram.is_constant() { diagram.0 } else { store.places[diagram.0 as usize] } as usize;
        if self.members.get(place) == Some(&diagram) {
            return place;
        }
        let node = store.get(diagram);
        let (low, high) = (self.add(store, node.low), self.add(store, node.high));
        self.tests.push(Test { variable: node.variable(), least: node.least, low, high });
        store.places[diagram.0 as usize] = self.members.len() as u32;
        self.members.push(diagram);
        self.members.len() - 1
    }

    /// The variables that matter, each with the counts at which it does, in rising order.
    pub fn thresholds(&self) -> BTreeMap<Variable, Vec<u32>> {
        let mut thresholds: BTreeMap<Variable, Vec<u32>> = BTreeMap::new();
        for test in &self.tests {
            let known = thresholds.entry(test.variable).or_default();
            if let Err(index) = known.binary_search(&test.least) {
                known.insert(index, test.least);
            }
        }
        thresholds
    }

    /// The limits that every inventory keeps to for which the diagram comes out as `outcome`.
    pub fn bounds(&self, outcome: bool) -> Vec<Range> {
        let (dead, ranks) = (usize::from(!outcome), self.rank(self.root));
        let mut hulls: Vec<Option<(u32, u32)>> = vec![None; ranks + 1];
        // For each rank, the lowest that a live branch from it leads to. The ranks between are free on that branch.
        let mut jumps: Vec<usize> = (0..=ranks).collect();
        let mut entered = vec![false; self.members.len()];
        entered[self.root] = true;
        for place in (2..self.members.len()).rev() {
            if !entered[place] {
                continue;
            }
            let rank = self.rank(place);
            for (least, most, next) in self.branches(place).filter(|&(.., next)| next != dead) {
                hulls[rank] = Some(hulls[rank].map_or((least, most), |hull| (hull.0.min(least), hull.1.max(most))));
                jumps[rank] = jumps[rank].min(self.rank(next));
                entered[next] = true;
            }
        }
        let mut bounds = Vec::new();
        let mut skipped_to = ranks;
        for rank in (1..=ranks).rev() {
            if let Some((least, most)) = hulls[rank].filter(|&hull| skipped_to >= rank && hull != (0, u32::MAX)) {
                bounds.push(Range { variable: Variable::new(rank - 1), least, most });
            }
            skipped_to = skipped_to.min(jumps[rank]);
        }
        bounds
    }

    /// The least weighted sum of counts with which the diagram holds.
    pub fn cheapest(&self, weight: impl Fn(Variable) -> u32) -> Option<u64> {
        let mut costs: Vec<Option<u64>> = vec![None, Some(0)];
        for (place, test) in (2..).zip(&self.tests) {
            let each = u64::from(weight(test.variable));
            let cost = |(least, _, next): (u32, u32, usize)| Some(costs[next]?.saturating_add(each * u64::from(least)));
            costs.push(self.branches(place).filter_map(cost).min());
        }
        costs[self.root]
    }

    /// The diagram as it comes out when each count is first passed through its window.
    pub fn through(&self, window: impl Fn(Variable) -> Window) -> Diagram {
        let mut results: Vec<Option<Diagram>> = vec![None; self.members.len()];
        self.rebuild(self.root, &window, &mut results)
    }

    /// As [`Listing::through`], for a few variables.
    pub fn with(&self, windows: &[(Variable, Window)]) -> Diagram {
        self.through(|variable| windows.iter().find(|(own, _)| *own == variable).map_or(Window::OPEN, |entry| entry.1))
    }

    fn rebuild(&self, place: usize, window: &impl Fn(Variable) -> Window, results: &mut [Option<Diagram>]) -> Diagram {
        if let Some(known) = if place < 2 { Some(self.members[place]) } else { results[place] } {
            return known;
        }
        let test = self.tests[place - 2];
        let Window { add, least, most } = window(test.variable);
        let threshold = u32::try_from((i64::from(test.least) - add).max(0)).unwrap_or(u32::MAX);
        let result = if most < test.least {
            self.rebuild(test.low, window, results)
        } else if least >= test.least || threshold == 0 {
            self.rebuild(test.high, window, results)
        } else {
            let (low, high) = (self.rebuild(test.low, window, results), self.rebuild(test.high, window, results));
            let mut store = self.diagrams.store.borrow_mut();
            if (threshold, low, high) == (test.least, self.members[test.low], self.members[test.high]) {
                self.members[place]
            } else {
                store.spend(1);
                store.node(test.variable.raw() + 1, threshold, low, high)
            }
        };
        *results[place].insert(result)
    }

    /// The diagram with each threshold of `variable` moved. `moved` must never put two in the opposite order.
    pub fn rescaled(&self, variable: Variable, moved: impl Fn(u32) -> u32) -> Diagram {
        let store = &mut *self.diagrams.store.borrow_mut();
        let mut results = vec![Diagram::NEVER, Diagram::ALWAYS];
        for test in &self.tests {
            let (rank, low) = (test.variable.raw() + 1, results[test.low]);
            let least = if test.variable == variable { moved(test.least) } else { test.least };
            let hidden = Some(store.get(low)).filter(|below| (below.rank, below.least) == (rank, least));
            results.push(store.node(rank, least, hidden.map_or(low, |below| below.low), results[test.high]));
        }
        store.spend(self.tests.len() as u64);
        results[self.root]
    }

    /// The inventories that hold at least as much of everything as some inventory of the diagram.
    pub fn upward(&self) -> Diagram {
        let store = &mut *self.diagrams.store.borrow_mut();
        let mut results = vec![Diagram::NEVER, Diagram::ALWAYS];
        for test in &self.tests {
            let (rank, low) = (test.variable.raw() + 1, results[test.low]);
            let with_fewer = Some(store.get(low)).filter(|below| below.rank == rank).map_or(low, |below| below.high);
            let high = store.apply(Operation::Or, with_fewer, results[test.high]);
            results.push(store.node(rank, test.least, low, high));
        }
        results[self.root]
    }

    fn rank(&self, place: usize) -> usize {
        place.checked_sub(2).map_or(0, |index| self.tests[index].variable.index() + 1)
    }

    /// The ranges of its variable that a node tells apart, highest first, and the place that each leads to.
    fn branches(&self, place: usize) -> impl Iterator<Item = (u32, u32, usize)> + '_ {
        let (rank, mut next) = (self.rank(place), Some((place, u32::MAX)));
        std::iter::from_fn(move || {
            let (place, most) = next.take()?;
            if self.rank(place) != rank {
                return Some((0, most, place));
            }
            let test = self.tests[place - 2];
            next = Some((test.low, test.least - 1));
            Some((test.least, most, test.high))
        })
    }
}
