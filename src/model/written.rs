//! Rules as their author wrote them, kept so that they can be criticised.

use super::{RuleId, Span};

/// A reader lists only rules that hold no trace of a seed or of settings, since what follows from those is no mistake.
#[derive(Clone, Debug, Default)]
pub struct WrittenRules {
    /// Whole conditions, apart from a plain `true` or `false`.
    pub conditions: Vec<(RuleId, Span)>,
    /// The operands of each `or`.
    pub choices: Vec<Vec<(RuleId, Span)>>,
}
