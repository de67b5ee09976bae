//! Formulas: what a diagram says, in the rule language and as briefly as can be found.
//!
//! The text depends on the meaning alone. Every choice made on the way to it goes by counts and names, and never by
//! the order of a diagram's variables.

mod factor;
mod gather;
mod separate;
mod sums;
mod symmetry;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use factor::Factoring;

use crate::flood::{Diagram, Diagrams, Range};

/// Items, and how many of each.
pub type Counts = BTreeMap<String, u32>;

/// A rule over item counts. It displays in the rule language of graph files, and parses back from that.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Formula {
    /// At least this many of the item.
    Has(Arc<str>, u32),
    /// The operand does not hold.
    Not(Box<Formula>),
    /// The counts of the items, each times its weight, add up to at least this.
    Sum(Vec<(Arc<str>, u32)>, u32),
    /// At least this many of the operands hold.
    AtLeast(u32, Vec<Formula>),
    /// With no operands, this always holds.
    All(Vec<Formula>),
    /// With no operands, this never holds.
    Any(Vec<Formula>),
}

impl Formula {
    /// Whether it holds for an inventory, given as the count of each item.
    pub fn holds(&self, count: &impl Fn(&str) -> u32) -> bool {
        match self {
            Self::Has(item, least) => count(item) >= *least,
            Self::Not(operand) => !operand.holds(count),
            Self::Sum(terms, least) => {
                let worth = terms.iter().map(|(item, weight)| count(item).saturating_mul(*weight));
                worth.fold(0, u32::saturating_add) >= *least
            }
            Self::AtLeast(least, operands) => operands.iter().filter(|one| one.holds(count)).count() >= *least as usize,
            Self::All(operands) => operands.iter().all(|operand| operand.holds(count)),
            Self::Any(operands) => operands.iter().any(|operand| operand.holds(count)),
        }
    }

    /// How many times it names an item.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Has(..) => 1,
            Self::Not(operand) => operand.size(),
            Self::Sum(terms, _) => terms.len(),
            Self::AtLeast(_, operands) | Self::All(operands) | Self::Any(operands) => {
                operands.iter().map(Self::size).sum()
            }
        }
    }

    pub(crate) fn diagram(&self, diagrams: &Diagrams) -> Diagram {
        let each = |operands: &[Self]| -> Vec<Diagram> { operands.iter().map(|one| one.diagram(diagrams)).collect() };
        match self {
            Self::Has(item, least) => diagrams.at_least(diagrams.variable(item), *least),
            Self::Not(operand) => diagrams.not(operand.diagram(diagrams)),
            Self::Sum(terms, least) => {
                let terms: Vec<_> = terms.iter().map(|(item, weight)| (diagrams.variable(item), *weight)).collect();
                diagrams.sum_reaches(&terms, *least)
            }
            Self::AtLeast(least, operands) => {
                let most = (operands.len() + 1).min(*least as usize);
                diagrams.tally(each(operands), most).last().copied().unwrap_or(Diagram::ALWAYS)
            }
            Self::All(operands) => diagrams.all(each(operands)),
            Self::Any(operands) => diagrams.any(each(operands)),
        }
    }

    /// That every count lies in its range.
    pub(crate) fn in_ranges(diagrams: &Diagrams, ranges: &[Range]) -> Self {
        let limits = ranges.iter().flat_map(|range| {
            let has = |least: u32| Self::Has(diagrams.name(range.variable), least);
            [(range.least > 0).then(|| has(range.least)), range.most.checked_add(1).map(|more| has(more).negated())]
        });
        Self::All(limits.flatten().collect())
    }

    fn junction(all: bool, operands: Vec<Self>) -> Self {
        if all { Self::All(operands) } else { Self::Any(operands) }
    }

    fn negated(self) -> Self {
        match self {
            Self::Not(operand) => *operand,
            Self::All(operands) => Self::Any(operands.into_iter().map(Self::negated).collect()),
            Self::Any(operands) => Self::All(operands.into_iter().map(Self::negated).collect()),
            _ => Self::Not(Box::new(self)),
        }
    }

    /// Replaces each test of an item for which `meaning` has something.
    fn substituted(self, meaning: &impl Fn(&str, u32) -> Option<Self>) -> Self {
        let each = |operands: Vec<Self>| operands.into_iter().map(|operand| operand.substituted(meaning)).collect();
        match self {
            Self::Has(ref item, least) => meaning(item, least).unwrap_or(self),
            Self::Not(operand) => operand.substituted(meaning).negated(),
            Self::Sum(..) => self,
            Self::AtLeast(least, operands) => Self::AtLeast(least, each(operands)),
            Self::All(operands) => Self::All(each(operands)),
            Self::Any(operands) => Self::Any(each(operands)),
        }
    }

    /// Without needless brackets, and with short operands before long ones.
    pub(crate) fn tidied(self) -> Self {
        let all = matches!(self, Self::All(_));
        let sorted = |mut operands: Vec<Self>| {
            operands.sort_unstable();
            operands.sort_by_cached_key(Self::size);
            operands
        };
        match self {
            Self::Has(..) | Self::Sum(..) => self,
            Self::Not(operand) => operand.tidied().negated(),
            Self::AtLeast(least, operands) if least == 1 || least as usize == operands.len() => {
                Self::junction(least > 1, operands).tidied()
            }
            Self::AtLeast(least, operands) => {
                Self::AtLeast(least, sorted(operands.into_iter().map(Self::tidied).collect()))
            }
            Self::All(operands) | Self::Any(operands) => {
                let mut flat: Vec<Self> = Vec::with_capacity(operands.len());
                for operand in operands {
                    match (operand.tidied(), all) {
                        (Self::All(inner), true) | (Self::Any(inner), false) => flat.extend(inner),
                        (other, _) => flat.push(other),
                    }
                }
                flat = sorted(flat);
                flat.dedup_by(|later, earlier| match (later, earlier) {
                    (Self::Has(item, more), Self::Has(same, least)) if item == same => {
                        *least = if all { *more } else { *least };
                        true
                    }
                    (later, earlier) => later == earlier,
                });
                <[Self; 1]>::try_from(flat).map_or_else(|flat| Self::junction(all, flat), |[only]| only)
            }
        }
    }
}
