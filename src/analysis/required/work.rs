//! A record of where one `required` spent its time and its states.

use std::time::{Duration, Instant};

use tracing::Span;

use super::question::Question;
use crate::analysis::Answer;

#[derive(Default)]
pub struct Work {
    /// In order. A phase may come more than once.
    pub phases: Vec<(&'static str, Duration)>,
    pub searches: Vec<Search>,
}

pub struct Search {
    /// `None` for the game as it is.
    pub question: Option<Question>,
    pub wins: Answer,
    pub states: u64,
}

impl Work {
    /// Runs one phase inside `span`.
    pub fn phase<T>(&mut self, name: &'static str, span: Span, run: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = span.in_scope(run);
        self.phases.push((name, began.elapsed()));
        result
    }
}
