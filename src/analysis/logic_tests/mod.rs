//! Runs the assertions that a game's authors wrote about it. Each verdict is proved, or is said to be undecided.

mod judge;
mod lookup;
mod prove;

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use self::judge::Verdict;
use self::lookup::{Lookup, Test};
use super::{Analyzer, Error};
use crate::play::Route;
use crate::read::{Level, Problem, Reading, read_tests};

/// What came of a game's logic tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestReport {
    /// How many were proved to hold.
    pub passed: usize,
    /// How many were proved not to.
    pub failed: usize,
    /// How many were shown neither to pass nor to fail within the budget.
    pub undecided: usize,
    /// In the order written, here and below.
    pub failures: Vec<TestFailure>,
    /// Those that `undecided` counts.
    pub undecided_tests: Vec<TestFailure>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// A test that did not pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestFailure {
    /// The file that it is written in.
    pub file: String,
    /// The line of its check, or of the illegal step of its route.
    pub line: usize,
    /// Its `name`, if it has one.
    pub name: Option<String>,
    /// As in `cannot_reach: Vault`.
    pub check: String,
    /// Why it did not pass.
    pub reason: String,
    /// From the test's setup, a route that does what the test says cannot be done.
    pub route: Option<Route>,
}

impl Analyzer {
    /// Runs the tests in `paths`: test files, folders of them, and routes (`.txt`), which pass if they are legal.
    pub fn test(&self, paths: &[impl AsRef<Path>]) -> Result<TestReport, Error> {
        self.check_placed()?;
        let mut reading = Reading::default();
        let files: Vec<_> = paths.iter().flat_map(|path| read_tests(path.as_ref(), &mut reading)).collect();
        let mut lookup = Lookup::new(&self.graph, &mut reading);
        let tests: Vec<Test> = files.iter().flat_map(|file| lookup.tests(file)).collect();
        if tests.is_empty() && reading.problems.is_empty() {
            let paths: Vec<String> = paths.iter().map(|path| format!("`{}`", path.as_ref().display())).collect();
            reading.report(Problem::error("no-tests", None, format!("there are no tests in {}", paths.join(", "))));
        }
        // A key that is written twice only warns in a game. Here it would drop a check unseen.
        if !reading.problems.is_empty() {
            reading.problems.sort_by_key(|problem| problem.span);
            let problems = reading.problems.into_iter().map(|problem| Problem { level: Level::Error, ..problem });
            return Err(Error { problems: problems.collect(), sources: reading.sources.into() });
        }

        let _span = tracing::info_span!("test").entered();
        let verdicts: Vec<Verdict> = self.on_threads(|| tests.par_iter().map(|test| self.judge(test)).collect());
        let (mut failures, mut undecided_tests) = (Vec::new(), Vec::new());
        for (test, verdict) in tests.iter().zip(verdicts) {
            let (list, span, reason, route) = match verdict {
                Verdict::Passes => continue,
                Verdict::Fails { at, reason, route } => (&mut failures, at.unwrap_or(test.span), reason, route),
                Verdict::Undecided => {
                    let reason = "the search ran out of budget; raise `--budget`".to_owned();
                    (&mut undecided_tests, test.span, reason, None)
                }
            };
            let (file, line) = (reading.sources.path(span).to_owned(), reading.sources.line(span));
            list.push(TestFailure { file, line, name: test.name.clone(), check: test.summary.clone(), reason, route });
        }
        Ok(TestReport {
            passed: tests.len() - failures.len() - undecided_tests.len(),
            failed: failures.len(),
            undecided: undecided_tests.len(),
            failures,
            undecided_tests,
            assumptions: self.graph.assumptions.clone(),
        })
    }
}
