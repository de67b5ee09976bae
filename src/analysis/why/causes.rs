//! The kinds of cause for which a target cannot be reached.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::rule_text::RuleText;
use crate::model::{Graph, Rule, RuleId, Span, StepId};

/// A step that stands in the way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockedStep {
    /// Its full name, or "The goal".
    pub step: String,
    /// The clause that fails, as in "needs 350 energy; at most 200 here".
    pub reason: String,
    /// Its rule as the author wrote it, if it has one that is written as text.
    pub rule: Option<String>,
    /// Where it is written.
    pub file: Option<String>,
    /// The line in `file`, from 1.
    pub line: Option<usize>,
}

/// Spots that no step leads into from any other spot, whatever the player holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NoWayIn {
    /// The spot that is wanted.
    pub spot: String,
    /// That spot and all that lead to it, sorted.
    pub spots: Vec<String>,
    /// The location or action there that is wanted. `None` if the spot itself is.
    pub holds: Option<String>,
    /// The exits that lead out of them, and have no way back.
    pub one_way: Vec<BlockedStep>,
}

/// A step after which no play gets to the target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FatalStep {
    /// Its full name.
    pub step: String,
    /// What stops the player after it, the nearest to the target first.
    pub blocked_steps: Vec<BlockedStep>,
    /// Set if that is a refillable which does not last there and back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round_trip: Option<RoundTrip>,
}

/// The cheapest way from a refill to a [`FatalStep`] and on to a refill, with all that can be collected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoundTrip {
    /// What is spent.
    pub variable: String,
    /// The last refill before the step, or the start.
    pub from: String,
    /// The first refill after it.
    pub to: String,
    /// What the whole way costs.
    pub costs: u64,
    /// The most that can be held.
    pub most: u64,
}

/// Terms that keep the target out of reach even with all others waived.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// Each with its step. The reason is what the step asks.
    pub terms: Vec<BlockedStep>,
    /// Whether only doors and purchases were waived, and the rules left as they are.
    pub only_spending: bool,
    /// Whether each of `terms` was shown to be needed for that.
    pub minimal: bool,
    /// The most that can be had of each key and kind of points that they spend.
    pub supply: BTreeMap<String, u32>,
}

impl BlockedStep {
    pub(super) fn new(graph: &Graph, step: StepId, reason: String) -> Self {
        Self::at(graph, graph.step_name(step), graph.steps[step].span, reason)
    }

    pub(super) fn goal(graph: &Graph, reason: String) -> Self {
        let is_goal = |rule: RuleId| {
            rule == graph.goal || matches!(&graph.exprs[graph.goal], Rule::All(parts) if parts.contains(&rule))
        };
        // A step may have the same rule, at another place.
        let is_of_step = |span: Span| graph.steps.iter().any(|step| step.span == Some(span));
        let written = graph.written.conditions.iter().find(|&&(rule, span)| is_goal(rule) && !is_of_step(span));
        Self::at(graph, "The goal".to_owned(), written.map(|&(_, span)| span), reason)
    }

    fn at(graph: &Graph, step: String, span: Option<Span>, reason: String) -> Self {
        let (file, line) = graph.sources.file_and_line(span);
        Self { step, reason, rule: span.and_then(|span| RuleText::new(graph).as_written(span)), file, line }
    }
}
