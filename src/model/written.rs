//! Rules as their author wrote them, kept so that they can be criticised and quoted.

use hashbrown::HashMap;

use super::{RuleId, Span};

/// `conditions` and `choices` hold no trace of a seed or of settings, since what follows from those is no mistake.
#[derive(Clone, Debug, Default)]
pub struct WrittenRules {
    /// Whether a program wrote the rules, so that their form says nothing of what an author meant.
    pub is_generated: bool,
    /// Whole conditions, apart from a plain `true` or `false`.
    pub conditions: Vec<(RuleId, Span)>,
    /// The operands of each `or`.
    pub choices: Vec<Vec<(RuleId, Span)>>,
    /// The text of each condition that was fitted to a seed as it was read.
    pub fitted: Vec<Span>,
    /// What the author calls a rule that a reader has spelled out, such as a template or a resource of several pickups.
    pub names: HashMap<RuleId, String>,
}
