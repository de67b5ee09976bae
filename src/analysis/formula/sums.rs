//! Finds the items that matter only through a weighted sum, such as small and big flasks, or ammunition.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::flood::{Condition, Diagram, Diagrams, Listing, Variable, Window};

/// A variable that has come to stand for a sum, and the sum's terms.
pub type Sum = (Arc<str>, Vec<(Arc<str>, u32)>);

/// The most parts that a unit is cut into, for an item that is worth no whole number of it.
const MAX_PARTS: u32 = 5;
/// Smaller counts fit an uneven sum by chance.
const ENOUGH_UNITS: u32 = 8;

/// Rewrites `diagram` so that one variable of each sum stands for the whole of it.
pub fn merge_sums(diagrams: &Diagrams, diagram: Diagram) -> (Diagram, Vec<Sum>) {
    let (mut merged, mut listing) = (diagram, diagrams.list(diagram));
    let mut counted: Vec<(u32, Arc<str>, Variable)> = (listing.thresholds().into_iter())
        .filter(|(_, counts)| counts.len() > 1)
        .map(|(variable, counts)| (counts[counts.len() - 1], diagrams.name(variable), variable))
        .collect();
    // The item with the least weight is the one that takes the most copies.
    counted.sort_by(|left, right| right.0.cmp(&left.0).then(left.1.cmp(&right.1)));
    let mut sums: Vec<Sum> = Vec::new();
    while counted.len() > 1 {
        let (_, name, unit) = counted.remove(0);
        let mut terms = vec![(name.clone(), 1)];
        let mut tried = 0;
        while let Some((_, other_name, other)) = counted.get(tried).cloned() {
            tried += 1;
            let pair = Pair { diagrams, listing: &listing, unit, other, thresholds: Default::default() };
            if let Some(Merger { diagram, weight, parts }) = pair.merge().or_else(|| pair.merge_unevenly()) {
                (merged, listing) = (diagram, diagrams.list(diagram));
                terms.iter_mut().for_each(|(_, weight)| *weight *= parts);
                terms.push((other_name, weight));
                counted.remove(tried - 1);
                tried = 0;
            }
        }
        terms.sort_by(|left, right| left.1.cmp(&right.1).then(left.0.cmp(&right.0)));
        if terms.len() > 1 {
            sums.push((name, terms));
        }
    }
    (merged, sums)
}

/// Two variables of a diagram that may be terms of one sum.
struct Pair<'a> {
    diagrams: &'a Diagrams,
    listing: &'a Listing<'a>,
    unit: Variable,
    other: Variable,
    /// The counts of `unit` that matter, for each count of `other`.
    thresholds: [OnceCell<Vec<u32>>; MAX_PARTS as usize + 1],
}

/// A diagram in which `unit` stands for `parts` times itself plus `weight` times `other`.
struct Merger {
    diagram: Diagram,
    weight: u32,
    parts: u32,
}

impl Pair<'_> {
    /// The result may still ask whether there is any of `other`, as it does of a launcher that comes with ammunition.
    fn merge(&self) -> Option<Merger> {
        let weight_from = |copies: u32| {
            let weight = self.top(copies)?.checked_sub(self.top(copies + 1).unwrap_or(0))?;
            (weight > 0 && self.trades(copies, 1, weight)).then_some(weight)
        };
        if let Some(weight) = weight_from(0) {
            return Some(Merger { diagram: self.with(0), weight, parts: 1 });
        }
        let (diagrams, weight) = (self.diagrams, weight_from(1).filter(|_| self.top(2).is_some())?);
        let some = diagrams.list(self.with(1)).with(&[(self.unit, Window::shifted(-i64::from(weight)))]);
        let any = diagrams.at_least(self.other, 1);
        let diagram = diagrams.or(&diagrams.and(&any, &some), &diagrams.and_not(&self.with(0), &any));
        Some(Merger { diagram, weight, parts: 1 })
    }

    /// Where it takes several of `other` to be worth a whole number of `unit`: a pack of 15 beside tanks of 2.
    fn merge_unevenly(&self) -> Option<Merger> {
        let (diagrams, unit) = (self.diagrams, self.unit);
        let most = self.top(0).filter(|&most| most >= ENOUGH_UNITS)?;
        let roughly = most.checked_sub(self.top(1)?).filter(|&less| less > 0)?;
        let near = |parts: u32| ((roughly - 1) * parts + 1..(roughly + 1) * parts).map(move |weight| (weight, parts));
        let (weight, parts) = ((2..=MAX_PARTS).flat_map(near))
            .find(|&(weight, parts)| num_integer::gcd(weight, parts) == 1 && self.trades(0, parts, weight))?;
        // A total is made with fewer than `parts` of `other` in at most one way.
        let diagram = diagrams.any((0..parts).map(|copies| {
            let total = |least: u32| least.saturating_mul(parts).saturating_add(copies * weight);
            diagrams.and(&diagrams.list(self.with(copies)).rescaled(unit, total), &diagrams.at_least(unit, total(0)))
        }));
        let totals = diagrams.list(diagram);
        let gives_back = |copies: u32| {
            totals.rescaled(unit, |total| total.saturating_sub(copies * weight).div_ceil(parts)) == self.with(copies)
        };
        (0..parts).all(gives_back).then_some(Merger { diagram, weight, parts })
    }

    /// Whether, with at least `held` of `other`, a further `copies` of it are always as good as `units` more.
    fn trades(&self, held: u32, copies: u32, units: u32) -> bool {
        let lowered = self.thresholds(held).iter().filter(|&&least| least > units).map(|least| least - units);
        let shifted = |copies: u32, units: u32| {
            let window = Window { add: copies.into(), least: copies, most: u32::MAX };
            self.listing.with(&[(self.other, window), (self.unit, Window::shifted(units.into()))])
        };
        // The first test follows from the second, and rules most pairs out without making a diagram.
        lowered.eq(self.thresholds(held + copies).iter().copied()) && shifted(held + copies, 0) == shifted(held, units)
    }

    fn with(&self, copies: u32) -> Diagram {
        self.listing.with(&[(self.other, Window::fixed(copies))])
    }

    fn thresholds(&self, copies: u32) -> &[u32] {
        let listed = || self.diagrams.list(self.with(copies)).thresholds().remove(&self.unit).unwrap_or_default();
        self.thresholds[copies as usize].get_or_init(listed)
    }

    fn top(&self, copies: u32) -> Option<u32> {
        self.thresholds(copies).last().copied()
    }
}
