//! Finds the items that matter only through a weighted sum, such as small and big flasks, or ammunition.

use std::sync::Arc;

use crate::flood::{Condition, Diagram, Diagrams, Variable, Window};

/// A variable that has come to stand for a sum, and the sum's terms.
pub type Sum = (Arc<str>, Vec<(Arc<str>, u32)>);

/// Rewrites `diagram` so that one variable of each sum stands for the whole of it. Only a sum whose weights are all
/// multiples of the least is found.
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
            if let Some((merged, weight)) = merge(diagrams, diagram, unit, other) {
                diagram = merged;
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
