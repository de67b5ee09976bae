//! Finds the items that matter only through a weighted sum, such as small and big flasks, or ammunition.

use std::sync::Arc;

use crate::flood::{Condition, Diagram, Diagrams, Variable, Window};

/// A variable that has come to stand for a sum, and the sum's terms.
pub type Sum = (Arc<str>, Vec<(Arc<str>, u32)>);

/// The most parts that a unit is cut into, for an item that is worth no whole number of it.
const MAX_PARTS: u32 = 5;
/// With fewer thresholds than this, a unit fits an uneven sum by chance.
const ENOUGH_THRESHOLDS: usize = 4;

/// Rewrites `diagram` so that one variable of each sum stands for the whole of it.
pub fn merge_sums(diagrams: &Diagrams, mut diagram: Diagram) -> (Diagram, Vec<Sum>) {
    let thresholds = diagrams.list(diagram).thresholds();
    let mut counted: Vec<(u32, Arc<str>, Variable)> = (thresholds.iter().filter(|(_, counts)| counts.len() > 1))
        .map(|(&variable, counts)| (counts[counts.len() - 1], diagrams.name(variable), variable))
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
            let whole = merge(diagrams, diagram, unit, other).map(|(merged, weight)| (merged, weight, 1));
            if let Some((merged, weight, finer)) = whole.or_else(|| merge_unevenly(diagrams, diagram, unit, other)) {
                diagram = merged;
                terms.iter_mut().for_each(|(_, weight)| *weight *= finer);
                terms.push((other_name, weight));
                counted.remove(tried - 1);
                tried = 0;
            }
        }
        terms.sort_by(|left, right| left.1.cmp(&right.1).then(left.0.cmp(&right.0)));
        sums.extend((terms.len() > 1).then_some((name, terms)));
    }
    (diagram, sums)
}

/// The diagram with `unit` standing for itself plus a multiple of `other`, and that multiple. It may still ask whether
/// there is any of `other`, as it does of a launcher that comes with ammunition.
fn merge(diagrams: &Diagrams, diagram: Diagram, unit: Variable, other: Variable) -> Option<(Diagram, u32)> {
    let listing = diagrams.list(diagram);
    let with = |copies: u32| diagrams.list(listing.with(&[(other, Window::fixed(copies))]));
    let top = |copies: u32| with(copies).thresholds().get(&unit).and_then(|counts| counts.last().copied());
    let shifted = |copies: u32, more: u32| {
        let window = Window { add: copies.into(), least: copies, most: u32::MAX };
        listing.with(&[(other, window), (unit, Window::shifted(more.into()))])
    };
    let weight_from = |copies: u32| {
        let weight = top(copies)?.checked_sub(top(copies + 1).unwrap_or(0)).filter(|&weight| weight > 0)?;
        (shifted(copies + 1, 0) == shifted(copies, weight)).then_some(weight)
    };
    let none = listing.with(&[(other, Window::fixed(0))]);
    if let Some(weight) = weight_from(0) {
        return Some((none, weight));
    }
    let weight = weight_from(1).filter(|_| top(2).is_some())?;
    let some = with(1).with(&[(unit, Window::shifted(-i64::from(weight)))]);
    let any = diagrams.at_least(other, 1);
    Some((diagrams.or(&diagrams.and(&any, &some), &diagrams.and_not(&none, &any)), weight))
}

/// As [`merge`], where it takes several of `other` to be worth a whole number of `unit`: a pack of 15 beside tanks of 2.
/// Returns the diagram, the weight of `other`, and the weight that `unit` now has.
fn merge_unevenly(
    diagrams: &Diagrams,
    diagram: Diagram,
    unit: Variable,
    other: Variable,
) -> Option<(Diagram, u32, u32)> {
    let listing = diagrams.list(diagram);
    let with = |copies: u32| diagrams.list(listing.with(&[(other, Window::fixed(copies))]));
    let thresholds = with(0).thresholds().remove(&unit).filter(|counts| counts.len() >= ENOUGH_THRESHOLDS)?;
    let roughly = thresholds.last()?.checked_sub(*with(1).thresholds().get(&unit)?.last()?).filter(|&less| less > 0)?;
    let near = |parts: u32| ((roughly - 1) * parts + 1..(roughly + 1) * parts).map(move |weight| (weight, parts));
    let shifted = |variable: Variable, more: u32| listing.with(&[(variable, Window::shifted(more.into()))]);
    let (weight, parts) = (2..=MAX_PARTS).flat_map(near).find(|&(weight, parts)| {
        num_integer::gcd(weight, parts) == 1 && shifted(other, parts) == shifted(unit, weight)
    })?;
    // Every total is made with fewer than `parts` of `other`, in one way.
    let merged = diagrams.any((0..parts).map(|copies| {
        let total = with(copies).rescaled(unit, |least| least.saturating_mul(parts).saturating_add(copies * weight));
        diagrams.and(&total, &diagrams.at_least(unit, copies * weight))
    }));
    let totals = diagrams.list(merged);
    let gives_back = |copies: u32| {
        let rest = totals.rescaled(unit, |least| least.saturating_sub(copies * weight).div_ceil(parts));
        rest == listing.with(&[(other, Window::fixed(copies))])
    };
    (0..parts).all(gives_back).then_some((merged, weight, parts))
}
