//! The prime implicants of a diagram: the sets of limits that are enough, and from which none can be left out.
//!
//! There may be astronomically many, so they are held as a zero-suppressed diagram, which can count them and pick the
//! smallest without listing the rest (Coudert and Madre's recursion, with ranges in place of literals).

use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Diagram, Diagrams, Variable};
use crate::flood::Condition;

/// A count lies between these, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range {
    pub variable: Variable,
    pub least: u32,
    pub most: u32,
}

/// A set of sets of ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Family(u32);

impl Family {
    const EMPTY: Self = Self(0);
    /// Holds only the empty set.
    const UNIT: Self = Self(1);
}

/// The sets of `with`, each with `range` added, and those of `without`. Both have only lesser ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Fork {
    range: Range,
    with: Family,
    without: Family,
}

/// Names and counts, sorted.
type Named = Vec<(Arc<str>, u32)>;

pub struct Primes<'a> {
    diagrams: &'a Diagrams,
    /// The families from 2 on, and how many sets each has.
    forks: Vec<(Fork, u64)>,
    unique: HashMap<Fork, Family>,
    of_diagram: HashMap<Diagram, Family>,
    differences: HashMap<(Family, Family), Family>,
}

impl<'a> Primes<'a> {
    pub fn new(diagrams: &'a Diagrams) -> Self {
        let (forks, unique, of_diagram, differences) = Default::default();
        Self { diagrams, forks, unique, of_diagram, differences }
    }

    /// `None` if the ration runs out.
    pub fn of(&mut self, diagram: Diagram) -> Option<Family> {
        if diagram.is_constant() {
            return Some(Family(diagram.0));
        }
        if let Some(&known) = self.of_diagram.get(&diagram) {
            return Some(known);
        }
        let (variable, starts, mut row) = self.branches(diagram);
        let last = starts.len() - 1;
        // `spans[n][first]` is what the other variables must do if this one may be in any of n + 1 branches in a row.
        let mut spans: Vec<Vec<Diagram>> = Vec::new();
        while !row.is_empty() {
            let wider = row.windows(2).map(|pair| self.diagrams.and(&pair[0], &pair[1])).collect();
            spans.push(std::mem::replace(&mut row, wider));
        }
        self.diagrams.spend(STEPS_PER_FORK + last * last / 8).then_some(())?;
        let mut family = self.of(spans[last][0])?;
        for first in 0..=last {
            for width in (0..=last - first).filter(|&width| width < last) {
                let wider = [first.checked_sub(1), Some(first)].map(|at| spans[width + 1].get(at?).copied());
                if wider.contains(&Some(spans[width][first])) {
                    continue;
                }
                let mut with = self.of(spans[width][first])?;
                for wider in wider.into_iter().flatten() {
                    let loose = self.of(wider)?;
                    with = self.difference(with, loose)?;
                }
                let most = starts.get(first + width + 1).map_or(u32::MAX, |next| next - 1);
                family =
                    self.fork(Fork { range: Range { variable, least: starts[first], most }, with, without: family });
            }
        }
        self.of_diagram.insert(diagram, family);
        Some(family)
    }

    /// Saturates.
    pub fn count(&self, family: Family) -> u64 {
        family.0.checked_sub(2).map_or(u64::from(family.0), |index| self.forks[index as usize].1)
    }

    /// Calls `visit` on every set, in an order that depends on that of the variables.
    pub fn each(&self, mut family: Family, chosen: &mut Vec<Range>, visit: &mut impl FnMut(&[Range])) {
        while let Some(fork) = self.get(family) {
            chosen.push(fork.range);
            self.each(fork.with, chosen, visit);
            chosen.pop();
            family = fork.without;
        }
        if family == Family::UNIT {
            visit(chosen);
        }
    }

    /// The `limit` sets that have the fewest ranges, ties going by name, with the count that `count_of` takes from
    /// each range. `None` if the ration runs out.
    pub fn smallest(&self, family: Family, limit: usize, count_of: fn(Range) -> u32) -> Option<Vec<Named>> {
        let mut found: Vec<Named> = Vec::new();
        let mut sizes = Sizes { primes: self, count_of, limit, fewest: HashMap::new(), known: HashMap::new() };
        let mut size = sizes.fewest(family);
        while found.len() < limit && (found.len() as u64) < self.count(family) {
            found.extend(sizes.first(family, size)?.iter().take(limit - found.len()).cloned());
            size += 1;
        }
        Some(found)
    }

    /// The top variable, the counts at which its branches start, and where they lead.
    fn branches(&self, mut diagram: Diagram) -> (Variable, Vec<u32>, Vec<Diagram>) {
        let store = self.diagrams.store.borrow();
        let top = store.get(diagram);
        let mut branches: Vec<(u32, Diagram)> = Vec::new();
        while let Some(node) = Some(store.get(diagram)).filter(|node| node.rank == top.rank) {
            branches.push((node.least, node.high));
            diagram = node.low;
        }
        let (starts, ends) = std::iter::once((0, diagram)).chain(branches.into_iter().rev()).unzip();
        (top.variable(), starts, ends)
    }

    fn get(&self, family: Family) -> Option<Fork> {
        Some(self.forks[family.0.checked_sub(2)? as usize].0)
    }

    fn fork(&mut self, fork: Fork) -> Family {
        if fork.with == Family::EMPTY {
            return fork.without;
        }
        let count = self.count(fork.with).saturating_add(self.count(fork.without));
        *self.unique.entry(fork).or_insert_with(|| {
            self.forks.push((fork, count));
            Family(self.forks.len() as u32 + 1)
        })
    }

    fn difference(&mut self, left: Family, right: Family) -> Option<Family> {
        if left == right || left == Family::EMPTY || right == Family::EMPTY {
            return Some(if left == right { Family::EMPTY } else { left });
        }
        if let Some(&known) = self.differences.get(&(left, right)) {
            return Some(known);
        }
        self.diagrams.spend(STEPS_PER_FORK).then_some(())?;
        let (own, other) = (self.get(left), self.get(right));
        let range = own.map(|fork| fork.range).max(other.map(|fork| fork.range))?;
        let split = |whole: Family, fork: Option<Fork>| {
            fork.filter(|fork| fork.range == range).map_or((Family::EMPTY, whole), |fork| (fork.with, fork.without))
        };
        let (own, other) = (split(left, own), split(right, other));
        let (with, without) = (self.difference(own.0, other.0)?, self.difference(own.1, other.1)?);
        let result = self.fork(Fork { range, with, without });
        self.differences.insert((left, right), result);
        Some(result)
    }
}

/// A fork takes about twice the memory of a node.
const STEPS_PER_FORK: usize = 2;

/// Picks sets a size at a time. Among sets of one size, adding the same range to each keeps their order by name.
struct Sizes<'a> {
    primes: &'a Primes<'a>,
    count_of: fn(Range) -> u32,
    limit: usize,
    fewest: HashMap<Family, usize>,
    known: HashMap<(Family, usize), Rc<[Named]>>,
}

impl Sizes<'_> {
    fn fewest(&mut self, family: Family) -> usize {
        let Some(fork) = self.primes.get(family) else { return if family == Family::UNIT { 0 } else { usize::MAX } };
        if let Some(&known) = self.fewest.get(&family) {
            return known;
        }
        let fewest = (self.fewest(fork.with) + 1).min(self.fewest(fork.without));
        self.fewest.insert(family, fewest);
        fewest
    }

    fn first(&mut self, family: Family, size: usize) -> Option<Rc<[Named]>> {
        if size == 0 || size < self.fewest(family) || family == Family::UNIT {
            return Some((size == 0 && self.fewest(family) == 0).then(Vec::new).into_iter().collect());
        }
        if let Some(known) = self.known.get(&(family, size)) {
            return Some(known.clone());
        }
        let fork = self.primes.get(family)?;
        let entry = (self.primes.diagrams.name(fork.range.variable), (self.count_of)(fork.range));
        let mut sets: Vec<Named> = self.first(fork.without, size)?.to_vec();
        for rest in self.first(fork.with, size - 1)?.iter() {
            let (before, after) = rest.split_at(rest.partition_point(|other| *other < entry));
            sets.push([before, std::slice::from_ref(&entry), after].concat());
        }
        self.primes.diagrams.spend(1 + sets.len() * size / 4).then_some(())?;
        sets.sort();
        sets.truncate(self.limit);
        Some(self.known.entry((family, size)).or_insert(sets.into()).clone())
    }
}
