//! Expressions that two graphs can share: names stand for ids, and the order of operands is forgotten.
//!
//! Equal terms mean the same. Unequal ones may too, which `meaning` settles.

use hashbrown::HashMap;
use index_vec::IndexVec;
use indexmap::IndexSet;
use ordered_float::OrderedFloat;

use crate::flood::Diagram;
use crate::model::{Arith, Compare};

index_vec::define_index_type! { pub struct TermId = u32; }

impl TermId {
    pub const FALSE: Self = Self::from_raw_unchecked(0);
    pub const TRUE: Self = Self::from_raw_unchecked(1);
}

/// What a rule costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cost {
    pub health: OrderedFloat<f32>,
    /// A sum of damage that suits and settings are yet to scale.
    pub unscaled: Option<TermId>,
}

impl Cost {
    /// Whether it is no more than `other`, however damage is scaled.
    pub fn is_at_most(self, other: Self) -> bool {
        self.health <= other.health && (self.unscaled.is_none() || self.unscaled == other.unscaled)
    }
}

/// Longer lists of operands are not merged into their parent's, which would double with each level of helpers.
const MAX_MERGED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Number(i32),
    /// A name, or a constant that goes by one. Two labels are never equal in value.
    Label(String),
    Setting(String),
    Harm(Cost),
    /// A rule, as the conditions under which it holds at each cost.
    Costs(Vec<(Cost, Diagram)>),
    Node(Op, Vec<TermId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    All,
    Any,
    Not,
    Survives,
    Compare(Compare),
    /// Any other rule.
    Test(&'static str),
    Count,
    /// An event that a reader made up, as the spot and the rule that give it.
    Once,
    Arith(Arith),
    /// Of values or of effects.
    If,
    Sequence,
    /// Any other value, effect or list.
    Other(&'static str),
    /// A list whose order means nothing.
    Bag(&'static str),
}

impl Op {
    /// Whether operands that cost nothing can be given in any order.
    pub fn commutes(self) -> bool {
        matches!(
            self,
            Self::All | Self::Any | Self::Bag(_) | Self::Arith(Arith::Add | Arith::Mul | Arith::Min | Arith::Max)
        )
    }
}

/// The value of each setting.
pub type Values = HashMap<TermId, TermId>;

pub struct Terms {
    terms: IndexSet<Term, hashbrown::DefaultHashBuilder>,
    reads_settings: IndexVec<TermId, bool>,
    harms: IndexVec<TermId, bool>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { terms: IndexSet::default(), reads_settings: IndexVec::new(), harms: IndexVec::new() };
        terms.add(Term::Node(Op::Any, Vec::new()));
        terms.add(Term::Node(Op::All, Vec::new()));
        terms
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.terms[id.index()]
    }
}

impl Terms {
    pub fn add(&mut self, term: Term) -> TermId {
        let reads_settings = match &term {
            Term::Node(_, operands) => operands.iter().any(|&operand| self.reads_settings[operand]),
            other => matches!(other, Term::Setting(_)),
        };
        let harms = match &term {
            Term::Node(Op::All | Op::Any, operands) => operands.iter().any(|&operand| self.harms[operand]),
            other => matches!(other, Term::Harm(_)),
        };
        let (index, is_new) = self.terms.insert_full(term);
        if is_new {
            self.reads_settings.push(reads_settings);
            self.harms.push(harms);
        }
        TermId::new(index)
    }

    /// Whether `rule` can cost health.
    pub fn harms(&self, rule: TermId) -> bool {
        self.harms[rule]
    }

    /// Adds as play does, in 32-bit floats. That commutes, but sums of three depend on their order.
    pub fn sum(&mut self, left: Cost, right: Cost) -> Cost {
        let unscaled = match (left.unscaled, right.unscaled) {
            (Some(left), Some(right)) => Some(self.bag("sum", vec![left, right])),
            (left, right) => left.or(right),
        };
        Cost { health: left.health + right.health, unscaled }
    }

    pub fn label(&mut self, text: impl Into<String>) -> TermId {
        self.add(Term::Label(text.into()))
    }

    pub fn number(&mut self, number: i32) -> TermId {
        self.add(Term::Number(number))
    }

    pub fn other(&mut self, what: &'static str, operands: impl Into<Vec<TermId>>) -> TermId {
        self.add(Term::Node(Op::Other(what), operands.into()))
    }

    /// As [`Terms::other`], for operands whose order means nothing.
    pub fn bag(&mut self, what: &'static str, operands: Vec<TermId>) -> TermId {
        self.node(Op::Bag(what), operands)
    }

    /// Folds constants, and puts operands in order where that changes nothing.
    pub fn node(&mut self, op: Op, operands: impl Into<Vec<TermId>>) -> TermId {
        let mut operands: Vec<TermId> = operands.into();
        let truth = |holds: bool| if holds { TermId::TRUE } else { TermId::FALSE };
        if matches!(op, Op::All | Op::Any | Op::Sequence | Op::Arith(Arith::Add)) {
            let inner = |operand: &TermId| match &self[*operand] {
                Term::Node(Op::All, _) if self.harms[*operand] => vec![*operand],
                Term::Node(Op::All | Op::Any, inner) if inner.len() > MAX_MERGED => vec![*operand],
                Term::Node(own, inner) if *own == op => inner.clone(),
                _ => vec![*operand],
            };
            operands = operands.iter().flat_map(inner).collect();
        }
        if op == Op::All {
            // The operands that cost health come last, in the order in which play adds them up.
            operands.sort_by_key(|&operand| if self.harms[operand] { (true, TermId::FALSE) } else { (false, operand) });
        } else if op.commutes() {
            operands.sort_unstable();
        }
        match (op, &operands[..]) {
            (Op::All | Op::Any, _) if operands.contains(&truth(op == Op::Any)) => return truth(op == Op::Any),
            (Op::All | Op::Any | Op::Sequence, &[only]) => return only,
            (Op::Not, &[constant @ (TermId::TRUE | TermId::FALSE)]) => return truth(constant == TermId::FALSE),
            (Op::If, &[TermId::TRUE, chosen, _] | &[TermId::FALSE, _, chosen]) => return chosen,
            (Op::If, &[_, then, otherwise]) if then == otherwise => return then,
            (Op::Once, &[_, TermId::FALSE]) => return TermId::FALSE,
            (Op::Count, &[TermId::FALSE]) => return self.number(0),
            (Op::Arith(arith), &[left, right]) => {
                if let (&Term::Number(left), &Term::Number(right)) = (&self[left], &self[right]) {
                    return self.number(arith.apply(left, right));
                }
            }
            (Op::Compare(compare), &[left, right]) => match (&self[left], &self[right], compare) {
                (&Term::Number(left), &Term::Number(right), _) => return truth(compare.holds(left, right)),
                (Term::Label(_) | Term::Number(_), Term::Label(_) | Term::Number(_), Compare::Eq | Compare::Ne) => {
                    return truth((left == right) == (compare == Compare::Eq));
                }
                (Term::Label(_) | Term::Number(_), Term::Setting(_) | Term::Node(..), _) => {
                    return self.add(Term::Node(Op::Compare(compare.mirrored()), vec![right, left]));
                }
                _ => {}
            },
            _ => {}
        }
        self.add(Term::Node(op, operands))
    }

    /// `term` with its settings replaced by their values. `known` keeps the results for those values.
    pub fn fixed(&mut self, term: TermId, values: &Values, known: &mut Values) -> TermId {
        if !self.reads_settings[term] {
            return term;
        }
        if let Some(&fixed) = values.get(&term).or_else(|| known.get(&term)) {
            return fixed;
        }
        let Term::Node(op, operands) = self[term].clone() else { return term };
        let operands: Vec<TermId> = operands.into_iter().map(|operand| self.fixed(operand, values, known)).collect();
        let fixed = self.node(op, operands);
        known.insert(term, fixed);
        fixed
    }

    /// The names of the settings that `roots` read.
    pub fn settings(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<String> {
        let parts = self.parts(roots, |part| self.reads_settings[part]);
        let name = |part: TermId| if let Term::Setting(name) = &self[part] { Some(name.clone()) } else { None };
        parts.into_iter().filter_map(name).collect()
    }

    /// `roots` and what they are built from, as far as `is_wanted`.
    pub fn parts(
        &self,
        roots: impl IntoIterator<Item = TermId>,
        is_wanted: impl Fn(TermId) -> bool,
    ) -> IndexSet<TermId> {
        let mut parts: IndexSet<TermId> = roots.into_iter().filter(|&root| is_wanted(root)).collect();
        let mut next = 0;
        while let Some(&part) = parts.get_index(next) {
            if let Term::Node(_, operands) = &self[part] {
                parts.extend(operands.iter().filter(|&&operand| is_wanted(operand)));
            }
            next += 1;
        }
        parts
    }
}
