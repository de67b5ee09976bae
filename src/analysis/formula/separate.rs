//! Finds a short formula that accepts every winning set and rejects every losing one.
//!
//! This is Karchmer and Wigderson's game. Each winning set and each losing set disagree on some literal. Splitting the
//! winning sets is an `or`, splitting the losing ones an `and`, and a part on which one literal settles every pair is
//! that literal. What lies outside a part no longer matters to it, which is why the result is shorter than factoring
//! the minimal sets alone would be.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Formula;
use crate::flood::{Diagrams, Range, Variable};

/// A bit for each literal.
type Bits = u128;

/// The literals that hold throughout each winning set, and those that fail throughout each losing set.
type Sides = [Vec<Bits>; 2];

/// `None` if there are more literals than bits, or the ration runs out.
pub fn separate(
    diagrams: &Diagrams,
    thresholds: &BTreeMap<Variable, Vec<u32>>,
    winning: &[Vec<Range>],
    losing: &[Vec<Range>],
) -> Option<Formula> {
    let mut literals: Vec<(Arc<str>, u32, bool, Variable)> = Vec::new();
    let mut limits: Vec<Range> = winning.concat();
    limits.sort_unstable();
    limits.dedup();
    for (&variable, counts) in thresholds {
        let own = || limits.iter().filter(|range| range.variable == variable);
        for &count in counts {
            let used = [own().any(|range| range.most == count - 1), own().any(|range| range.least == count)];
            let signs = [false, true].into_iter().filter(|&holds| used[usize::from(holds)]);
            literals.extend(signs.map(|holds| (diagrams.name(variable), count, holds, variable)));
        }
    }
    if literals.len() > Bits::BITS as usize {
        return None;
    }
    literals.sort_unstable();
    let mut known: HashMap<(Range, bool), Bits> = HashMap::new();
    let mut decided = |range: Range, wanted: bool| {
        *known.entry((range, wanted)).or_insert_with(|| {
            let own = literals.iter().enumerate().filter(|(_, literal)| literal.3 == range.variable);
            own.filter(
                |&(_, &(_, count, holds, _))| if holds == wanted { range.least >= count } else { range.most < count },
            )
            .fold(0, |bits, (index, _)| bits | 1 << index)
        })
    };
    let sides = [(winning, true), (losing, false)].map(|(sets, wanted)| {
        sets.iter().map(|set| set.iter().fold(0, |bits, &range| bits | decided(range, wanted))).collect()
    });
    let literal = |(name, count, holds, _): (Arc<str>, u32, bool, Variable)| {
        if holds { Formula::Has(name, count) } else { Formula::Has(name, count).negated() }
    };
    Game { diagrams, literals: literals.into_iter().map(literal).collect() }.solve(sides)
}

struct Game<'a> {
    diagrams: &'a Diagrams,
    literals: Vec<Formula>,
}

impl Game<'_> {
    fn solve(&self, mut sides: Sides) -> Option<Formula> {
        if let Some(side) = sides.iter().position(Vec::is_empty) {
            return Some(Formula::junction(side == 1, Vec::new()));
        }
        let essential = self.reduce(&mut sides)?;
        for side in 0..2 {
            let common = sides[side].iter().fold(Bits::MAX, |common, set| common & set);
            if common != 0 {
                sides[1 - side].retain(|set| set & common == 0);
                let mut operands: Vec<Formula> = members(common).map(|index| self.literals[index].clone()).collect();
                operands.push(self.solve(sides)?);
                return Some(Formula::junction(side == 0, operands));
            }
        }
        let (side, parts) = best_split(&sides, &essential)?;
        let operands = parts.into_iter().map(|part| {
            let mut smaller = [part, sides[1 - side].clone()];
            smaller.rotate_left(side);
            self.solve(smaller)
        });
        Some(Formula::junction(side == 1, operands.collect::<Option<_>>()?))
    }

    /// Drops the literals that no pair needs, and the sets that others then cover. Returns for each set the literals
    /// that are all it has against some set of the other side.
    fn reduce(&self, sides: &mut Sides) -> Option<Sides> {
        loop {
            let shared = union(&sides[0]) & union(&sides[1]);
            sides.iter_mut().for_each(|sets| keep_minimal(sets, shared));
            let [winning, losing] = sides.each_ref().map(Vec::len);
            self.diagrams.spend(1 + (winning + losing).pow(2) / 64).then_some(())?;
            let mut essential = [vec![0; winning], vec![0; losing]];
            let [of_winning, of_losing] = &mut essential;
            for (win, own) in sides[0].iter().zip(of_winning) {
                for (loss, other) in sides[1].iter().zip(of_losing.iter_mut()) {
                    let both = win & loss;
                    let alone = if both & both.wrapping_sub(1) == 0 { both } else { 0 };
                    (*own, *other) = (*own | alone, *other | alone);
                }
            }
            let mut kept = union(&essential[0]);
            if kept == union(&sides[0]) | union(&sides[1]) {
                return Some(essential);
            }
            let pairs = sides[0].iter().flat_map(|win| sides[1].iter().map(move |loss| win & loss));
            let mut open: Vec<Bits> = pairs.filter(|both| both & kept == 0).collect();
            let before = union(&sides[0]) | union(&sides[1]);
            while !open.is_empty() {
                kept |= commonest(&open, Bits::MAX)?;
                open.retain(|both| both & kept == 0);
            }
            if kept == before {
                return Some(essential);
            }
            sides.iter_mut().flatten().for_each(|set| *set &= kept);
        }
    }
}

/// The side to split, and its parts. A part is taken to cost its literals times its sets. Playing the best four splits
/// out instead made formulas 8% shorter, and took half as long again.
fn best_split(sides: &Sides, essential: &Sides) -> Option<(usize, Vec<Vec<Bits>>)> {
    let mut best: Option<(u64, usize, Vec<usize>)> = None;
    for side in 0..2 {
        let (sets, essential) = (&sides[side], &essential[side]);
        let mut consider = |labels: Vec<usize>| {
            let mut parts: Vec<(Bits, u64)> = vec![(0, 0); labels.iter().max().map_or(0, |last| last + 1)];
            for (&label, own) in labels.iter().zip(essential) {
                parts[label] = (parts[label].0 | own, parts[label].1 + 1);
            }
            let cost = parts.iter().map(|&(literals, sets)| u64::from(literals.count_ones()) * sets).sum();
            let splits = parts.iter().filter(|part| part.1 > 0).count() > 1;
            if splits && best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, side, labels));
            }
        };
        let mut ignored: Bits = 0;
        for _ in 0..6 {
            consider(components(essential, !ignored));
            ignored |= commonest(essential, !ignored).unwrap_or(0);
        }
        for literal in members(union(sets)) {
            consider(sets.iter().map(|set| (set >> literal & 1) as usize).collect());
        }
    }
    let (_, side, labels) = best?;
    let mut parts: BTreeMap<usize, Vec<Bits>> = BTreeMap::new();
    labels.into_iter().zip(&sides[side]).for_each(|(label, &set)| parts.entry(label).or_default().push(set));
    Some((side, parts.into_values().collect()))
}

/// A label for each set, the same for those that a chain of shared literals within `seen` joins.
fn components(sets: &[Bits], seen: Bits) -> Vec<usize> {
    let mut joined: Vec<Bits> = Vec::new();
    for set in sets.iter().map(|set| set & seen).filter(|&set| set != 0) {
        let whole = joined.iter().filter(|&other| other & set != 0).fold(set, |whole, other| whole | other);
        joined.retain(|other| other & set == 0);
        joined.push(whole);
    }
    sets.iter().map(|set| joined.iter().position(|whole| whole & set != 0).unwrap_or(joined.len())).collect()
}

/// Cuts each set down to `kept`, and drops those that hold another. The rest are left sorted.
fn keep_minimal(sets: &mut Vec<Bits>, kept: Bits) {
    sets.iter_mut().for_each(|set| *set &= kept);
    // A subset is also the smaller number.
    sets.sort_unstable();
    let mut minimal = 0;
    for index in 0..sets.len() {
        let set = sets[index];
        if !sets[..minimal].iter().rev().any(|smaller| smaller & !set == 0) {
            sets[minimal] = set;
            minimal += 1;
        }
    }
    sets.truncate(minimal);
}

/// The literal among `allowed` that is in the most sets.
fn commonest(sets: &[Bits], allowed: Bits) -> Option<Bits> {
    let mut uses = [0_u32; Bits::BITS as usize];
    sets.iter().flat_map(|set| members(set & allowed)).for_each(|literal| uses[literal] += 1);
    members(union(sets) & allowed).max_by_key(|&literal| uses[literal]).map(|literal| 1 << literal)
}

fn union(sets: &[Bits]) -> Bits {
    sets.iter().fold(0, |union, set| union | set)
}

fn members(set: Bits) -> impl Iterator<Item = usize> {
    let shrinking = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    shrinking.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
