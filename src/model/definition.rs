//! What a randomizer's files say, before a seed or a setting is applied.
//!
//! A randomizer's reader builds the graph of one choice of settings, layers and entrances. Definitions hold for all of
//! them: two versions whose definitions mean the same give graphs that play alike, whatever is chosen.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use super::Span;

/// One rule or property, as written.
#[derive(Clone, Debug)]
pub struct Definition {
    /// What a diff calls it.
    pub subject: String,
    pub scope: Scope,
    pub span: Option<Span>,
    pub rule: Option<Arc<Clause>>,
    /// All else about it, which is compared as text.
    pub value: String,
}

/// What a definition is a part of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Game,
    /// A spot, and the spot that it leads to. Both names are also in the subject.
    Spot(String, Option<String>),
    /// A helper counts only through the rules that use it.
    Helper,
}

/// A rule over names whose meaning is left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    All(Vec<Arc<Clause>>),
    Any(Vec<Arc<Clause>>),
    Not(Arc<Clause>),
    /// A count, a level or a truth value reaches this number.
    AtLeast(String, u32),
    /// A kind of damage and its amount, which suits and settings scale.
    Damage(String, i64),
    /// The use of a helper, and what it stands for.
    Helper(String, Arc<Clause>),
    /// Holds or not by some function of the rule, such as whether it was ever met at another spot.
    Function(String, Arc<Clause>),
}

impl Definition {
    pub fn rule(subject: String, scope: Scope, span: Option<Span>, rule: Arc<Clause>) -> Self {
        Self { subject, scope, span, rule: Some(rule), value: String::new() }
    }

    pub fn value(subject: String, scope: Scope, span: Option<Span>, value: String) -> Self {
        Self { subject, scope, span, rule: None, value }
    }
}

impl Display for Clause {
    /// Helpers go by their names.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(operands) | Self::Any(operands) => {
                let (joint, empty) = if matches!(self, Self::All(_)) { (" and ", "true") } else { (" or ", "false") };
                let Some((first, rest)) = operands.split_first() else { return f.write_str(empty) };
                if rest.is_empty() {
                    return first.fmt(f);
                }
                first.as_operand(f)?;
                rest.iter().try_for_each(|operand| f.write_str(joint).and_then(|()| operand.as_operand(f)))
            }
            Self::Not(operand) => f.write_str("not ").and_then(|()| operand.as_operand(f)),
            Self::AtLeast(name, 1) | Self::Helper(name, _) => f.write_str(name),
            Self::AtLeast(name, least) => write!(f, "{name}{{{least}}}"),
            Self::Damage(kind, amount) => write!(f, "{kind}({amount})"),
            Self::Function(name, operand) => write!(f, "{name}({operand})"),
        }
    }
}

impl Clause {
    fn as_operand(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(operands) | Self::Any(operands) => match &operands[..] {
                [] => self.fmt(f),
                [only] => only.as_operand(f),
                _ => write!(f, "({self})"),
            },
            _ => self.fmt(f),
        }
    }
}
