//! A record of where one `required` spent its time and its states.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tracing::Span;

use crate::analysis::Answer;
use crate::analysis::withholding::Question;
use crate::solve::{Solution, Strategy};

#[derive(Default)]
pub struct Work {
    /// In order. A phase may come more than once.
    pub phases: Vec<(&'static str, Duration)>,
    pub searches: Vec<Search>,
    /// How many items and locations each strategy had the last word on.
    pub settled: BTreeMap<Strategy, usize>,
}

pub struct Search {
    /// `None` for the game as it is.
    pub question: Option<Question>,
    pub wins: Answer,
    pub strategy: Strategy,
    pub states: u64,
}

impl Search {
    pub fn new(question: Option<Question>, solution: &Solution) -> Self {
        Self { question, wins: solution.verdict.wins().into(), strategy: solution.strategy, states: solution.states }
    }
}

impl Work {
    /// Runs one phase inside `span`.
    pub fn phase<T>(&mut self, name: &'static str, span: Span, run: impl FnOnce(&mut Self) -> T) -> T {
        let began = Instant::now();
        let result = span.in_scope(|| run(self));
        self.phases.push((name, began.elapsed()));
        result
    }

    pub fn count(&mut self, strategy: Strategy, settled: usize) {
        if settled > 0 {
            *self.settled.entry(strategy).or_default() += settled;
        }
    }
}
