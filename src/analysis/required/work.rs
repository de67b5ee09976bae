//! A record of where one question spent its time, and of what settled it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tracing::Span;

use crate::model::StepId;
use crate::solve::Strategy;

#[derive(Default)]
pub struct Work {
    /// In order. A phase may come more than once.
    pub phases: Vec<(&'static str, Duration)>,
    /// How many items and locations each strategy had the last word on.
    pub settled: BTreeMap<Strategy, usize>,
    /// The first route that won, if one was looked for.
    pub route: Vec<StepId>,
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
