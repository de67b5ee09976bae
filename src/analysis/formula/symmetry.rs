//! Finds groups of items of which only the number held matters: any bottle, both halves, four of six medallions.
//!
//! A diagram is read as a polynomial, which is the chance that it holds when each test holds with its own chance.
//! Two items can be exchanged exactly if that leaves the polynomial as it is, which is tested at one fixed point in a
//! large prime field. A false match is as unlikely as a hash collision, and every finished formula is checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Formula;
use crate::flood::{Condition, Diagram, Diagrams, Listing, Range, Variable, Window};

const PRIME: u64 = (1 << 61) - 1;

/// Tests that can be exchanged, in the order of their names. The first one's variable comes to stand for how many hold.
pub struct Group {
    members: Vec<(Arc<str>, Variable, u32)>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Any,
    All,
    Counted,
}

impl Group {
    /// What it means that there are `least` of `item`, if that stands for this group.
    pub fn meaning(&self, item: &str, least: u32) -> Option<Formula> {
        let tests = || self.members.iter().map(|(name, _, least)| Formula::Has(name.clone(), *least)).collect();
        (*self.members[0].0 == *item).then(|| match self.kind {
            Kind::Any => Formula::Any(tests()),
            Kind::All => Formula::All(tests()),
            Kind::Counted => Formula::AtLeast(least, tests()),
        })
    }
}

/// Rewrites the diagram with one variable for each group, if it has any.
pub fn merge_groups(diagrams: &Diagrams, listing: &Listing<'_>) -> Option<(Diagram, Vec<Group>)> {
    let groups = groups(diagrams, listing);
    let mut windows: BTreeMap<Variable, Window> = BTreeMap::new();
    for group in groups.iter().filter(|group| group.kind != Kind::Counted) {
        let neutral = Window::fixed(if group.kind == Kind::All { u32::MAX } else { 0 });
        windows.extend(group.members[1..].iter().map(|&(_, variable, _)| (variable, neutral)));
    }
    let mut merged = listing.through(|variable| windows.get(&variable).copied().unwrap_or(Window::OPEN));
    for Group { members, .. } in groups.iter().filter(|group| group.kind == Kind::Counted) {
        let (listing, size) = (diagrams.list(merged), members.len() as u32);
        merged = diagrams.any((0..=size).take_while(|_| !diagrams.is_spent()).map(|held| {
            let window = |index: u32| Window::fixed(if index < held { u32::MAX } else { 0 });
            let windows: Vec<_> = members.iter().zip(0..).map(|(member, index)| (member.1, window(index))).collect();
            let count = Range { variable: members[0].1, least: held, most: if held < size { held } else { u32::MAX } };
            diagrams.and(&listing.with(&windows), &diagrams.in_range(count))
        }));
    }
    (!groups.is_empty()).then_some((merged, groups))
}

fn groups(diagrams: &Diagrams, listing: &Listing<'_>) -> Vec<Group> {
    let thresholds = listing.thresholds();
    let mut single = vec![false; thresholds.keys().last().map_or(0, |last| last.index() + 1)];
    thresholds.iter().for_each(|(variable, counts)| single[variable.index()] = counts.len() == 1);
    let slopes_at = |chance: &dyn Fn(Variable) -> u64| {
        diagrams.spend(listing.tests.len() / 4);
        slopes(listing, &single, chance)
    };
    // With all chances equal, items that can be exchanged have equal slopes.
    let level = slopes_at(&|_| scattered(0));
    let mut candidates: Vec<(u64, Arc<str>, Variable, u32)> =
        (thresholds.iter().filter(|(_, counts)| counts.len() == 1))
            .map(|(&variable, counts)| (level[variable.index()], diagrams.name(variable), variable, counts[0]))
            .collect();
    candidates.sort_unstable();
    let chance = |variable: Variable| scattered(u64::from(variable.raw()) + 1);
    let base = std::cell::LazyCell::new(|| slopes_at(&chance));
    let mut groups = Vec::new();
    for alike in candidates.chunk_by(|left, right| left.0 == right.0).filter(|alike| alike.len() > 1) {
        let mut left: Vec<_> =
            alike.iter().map(|(_, name, variable, least)| (name.clone(), *variable, *least)).collect();
        while left.len() > 1 && !diagrams.is_spent() {
            let first = left[0].1;
            let raised = slopes_at(&|variable| add(chance(variable), u64::from(variable == first)));
            let cross = |other: Variable| sub(raised[other.index()], base[other.index()]);
            // The slope in `other` when the chance of `first` is moved to `to`.
            let slope = |other: Variable, to: u64| add(base[other.index()], mul(cross(other), sub(to, chance(first))));
            let exchanges = |other: Variable| other == first || slope(other, chance(other)) == base[first.index()];
            let members;
            (members, left) = left.into_iter().partition::<Vec<_>, _>(|member| exchanges(member.1));
            if let Some(&(_, second, _)) = members.get(1) {
                let kind = match [0, 1].map(|to| slope(second, to)) {
                    [0, _] => Kind::All,
                    [_, 0] => Kind::Any,
                    _ => Kind::Counted,
                };
                groups.push(Group { members, kind });
            }
        }
    }
    groups
}

/// The polynomial's derivative in each variable that has a `single` threshold.
fn slopes(listing: &Listing<'_>, single: &[bool], chance: &dyn Fn(Variable) -> u64) -> Vec<u64> {
    let tests = &listing.tests;
    let chances: Vec<u64> = (tests.iter())
        .map(|test| match single[test.variable.index()] {
            true => chance(test.variable),
            false => scattered(u64::from(test.least) << 32 | u64::from(test.variable.raw())),
        })
        .collect();
    // Below a node, the next threshold of the same variable also holds whenever the node's own does.
    let overlap = |index: usize| {
        let below = tests[index].low.checked_sub(2).map(|below| tests[below]);
        below.filter(|below| below.variable == tests[index].variable).map_or(tests[index].low, |below| below.high)
    };
    let mut values: Vec<u64> = vec![0, 1];
    for (index, test) in tests.iter().enumerate() {
        values.push(add(values[test.low], mul(chances[index], sub(values[test.high], values[overlap(index)]))));
    }
    let mut weights = vec![0; values.len()];
    weights[values.len() - 1] = 1;
    let mut slopes = vec![0; single.len()];
    for (index, test) in tests.iter().enumerate().rev() {
        let (weight, slope) = (weights[index + 2], &mut slopes[test.variable.index()]);
        *slope = add(*slope, mul(weight, sub(values[test.high], values[test.low])));
        let passing = mul(weight, chances[index]);
        weights[test.low] = add(weights[test.low], weight);
        weights[test.high] = add(weights[test.high], passing);
        weights[overlap(index)] = sub(weights[overlap(index)], passing);
    }
    slopes
}

fn scattered(seed: u64) -> u64 {
    let stir = |value: u64| (value ^ value >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    stir(stir(seed.wrapping_add(0x9E37_79B9_7F4A_7C15))) >> 4
}

fn add(left: u64, right: u64) -> u64 {
    (left + right).checked_sub(PRIME).unwrap_or(left + right)
}

fn sub(left: u64, right: u64) -> u64 {
    add(left, PRIME - right)
}

fn mul(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    add(product as u64 & PRIME, (product >> 61) as u64)
}
