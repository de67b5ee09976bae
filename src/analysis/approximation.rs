//! The rules about items whose arithmetic the flood could not follow, and so let through.

use serde::Serialize;

use super::rule_text::RuleText;
use crate::compile::Compiled;
use crate::flood::{Bit, Flood};

/// A rule or a price that was taken to be met without being worked out. What lies behind it may need more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Approximation {
    /// The comparison, with its helpers written out. `None` for a price.
    pub rule: Option<String>,
    /// The full name of the first step that has it. `None` for the goal or a starting item.
    pub step: Option<String>,
    /// Where that step is written.
    pub file: Option<String>,
    /// The line in `file`, from 1.
    pub line: Option<usize>,
}

/// Those that `flood` may have leaned on.
pub fn approximations(flood: &Flood<'_, Bit>) -> Vec<Approximation> {
    let Compiled { graph, network, .. } = flood.compiled();
    let mut found: Vec<Approximation> = Vec::new();
    for guess in network.guesses.iter().filter(|guess| *flood.signal(guess.when)) {
        let (file, line) = graph.sources.file_and_line(guess.step.and_then(|step| graph.steps[step].span));
        let one = Approximation {
            rule: guess.rule.map(|rule| RuleText::new(graph).of(rule)),
            step: guess.step.map(|step| graph.step_name(step)),
            file,
            line,
        };
        if !found.contains(&one) {
            found.push(one);
        }
    }
    found
}
