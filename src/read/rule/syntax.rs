//! A rule as it was written. Conditions, values and effects share one tree; lowering tells them apart.

use std::ops::Range;

use crate::model::{Arith, Compare};

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub form: Form,
    /// Bytes of the rule's text.
    pub at: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Bool(bool),
    Integer(i32),
    Fraction(f32),
    /// An item or a setting.
    Name(String),
    /// `'text'`
    Word(String),
    /// A name in backquotes.
    Place(String),
    /// `^name`
    Reference(String),
    /// `@^spot^datum`
    DatumAt(Box<[Expr; 2]>),
    /// `$name(arguments)`
    Call(String, Vec<Expr>),
    /// `item{count}`
    AtLeast(Box<[Expr; 2]>),
    /// `(a, b)`: an item and a count, or places.
    Tuple(Vec<Expr>),
    Not(Box<Expr>),
    /// `a and b`, or `[a, b]`.
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Compare(Compare, Box<[Expr; 2]>),
    Arith(Arith, Box<[Expr; 2]>),
    In(Box<Expr>, Vec<Expr>),
    /// Without a subject, about the position.
    Within {
        subject: Option<Box<Expr>>,
        place: Box<Expr>,
        negated: bool,
    },
    /// Conditions with their branches, and the last `ELSE`.
    If(Vec<[Expr; 2]>, Option<Box<Expr>>),
    /// The subject, cases with their branches, and the `_` branch.
    Switch(Box<Expr>, Vec<[Expr; 2]>, Option<Box<Expr>>),
    Assign(Option<Arith>, Box<[Expr; 2]>),
    Swap(Box<[Expr; 2]>),
    Sequence(Vec<Expr>),
}

impl Expr {
    /// Calls `visit` on each direct part.
    pub fn parts<'a>(&'a self, visit: impl FnMut(&'a Expr)) {
        let (first, middle, last): (Option<&Expr>, &[Expr], Option<&Expr>) = match &self.form {
            Form::DatumAt(pair)
            | Form::AtLeast(pair)
            | Form::Compare(_, pair)
            | Form::Arith(_, pair)
            | Form::Assign(_, pair)
            | Form::Swap(pair) => (None, &pair[..], None),
            Form::Call(_, list) | Form::Tuple(list) | Form::All(list) | Form::Any(list) | Form::Sequence(list) => {
                (None, list, None)
            }
            Form::Not(operand) => (Some(operand), &[], None),
            Form::In(subject, list) => (Some(subject), list, None),
            Form::Within { subject, place, .. } => (subject.as_deref(), &[], Some(place)),
            Form::If(branches, last) => (None, branches.as_flattened(), last.as_deref()),
            Form::Switch(subject, cases, last) => (Some(subject), cases.as_flattened(), last.as_deref()),
            _ => return,
        };
        first.into_iter().chain(middle).chain(last).for_each(visit);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub id: &'static str,
    pub at: Range<usize>,
    pub message: String,
    pub help: Option<&'static str>,
}

impl SyntaxError {
    pub fn new(at: Range<usize>, message: String) -> Self {
        Self { id: "rule-syntax", at, message, help: None }
    }
}
