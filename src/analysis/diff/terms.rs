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

/// What a rule costs. Sums of 32-bit costs are exact in 64 bits, so they do not depend on the order of operands.
pub type Cost = OrderedFloat<f64>;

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
}

/// The value of each setting.
pub type Values = HashMap<TermId, TermId>;

pub struct Terms {
    terms: IndexSet<Term, hashbrown::DefaultHashBuilder>,
    reads_settings: IndexVec<TermId, bool>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { terms: IndexSet::default(), reads_settings: IndexVec::new() };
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
        let (index, is_new) = self.terms.insert_full(term);
        self.reads_settings.extend(is_new.then_some(reads_settings));
        TermId::new(index)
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
    pub fn bag(&mut self, what: &'static str, mut operands: Vec<TermId>) -> TermId {
        operands.sort_unstable();
        self.other(what, operands)
    }

    /// Folds constants, and puts operands in order where that changes nothing.
    pub fn node(&mut self, op: Op, operands: impl Into<Vec<TermId>>) -> TermId {
        let mut operands: Vec<TermId> = operands.into();
        let truth = |holds: bool| if holds { TermId::TRUE } else { TermId::FALSE };
        if matches!(op, Op::All | Op::Any | Op::Sequence | Op::Arith(Arith::Add)) {
            let inner = |operand: &TermId| match &self[*operand] {
                Term::Node(own, inner) if *own == op => inner.clone(),
                _ => vec![*operand],
            };
            operands = operands.iter().flat_map(inner).collect();
        }
        if matches!(op, Op::All | Op::Any | Op::Arith(Arith::Add | Arith::Mul | Arith::Min | Arith::Max)) {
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

    /// The parts of `roots` that read a setting, settings included.
    pub fn reading_settings(&self, roots: impl IntoIterator<Item = TermId>) -> IndexSet<TermId> {
        let mut parts: IndexSet<TermId> = roots.into_iter().filter(|&root| self.reads_settings[root]).collect();
        let mut next = 0;
        while let Some(&part) = parts.get_index(next) {
            if let Term::Node(_, operands) = &self[part] {
                parts.extend(operands.iter().filter(|&&operand| self.reads_settings[operand]));
            }
            next += 1;
        }
        parts
    }
}
