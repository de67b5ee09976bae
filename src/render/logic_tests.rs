//! The text of `test`.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, name};
use crate::analysis::{TestFailure, TestReport};

impl Display for TestReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let all = count(self.passed + self.failed + self.undecided, "test");
        match (self.failed, self.undecided) {
            (0, 0) => writeln!(f, "{}", paint.good(format_args!("{all} passed.")))?,
            (0, undecided) => {
                writeln!(f, "{} of {all}; the rest passed.", paint.unsure(format_args!("{undecided} undecided")))?
            }
            (failed, 0) => writeln!(f, "{} of {all}.", paint.bad(format_args!("{failed} failed")))?,
            (failed, undecided) => {
                writeln!(f, "{} of {all}; {undecided} undecided.", paint.bad(format_args!("{failed} failed")))?
            }
        }
        text::assumptions(f, &self.assumptions)?;
        self.failures.iter().try_for_each(|test| entry(f, paint.bad("failed"), test))?;
        self.undecided_tests.iter().try_for_each(|test| entry(f, paint.unsure("undecided"), test))
    }
}

fn entry(f: &mut Formatter<'_>, verdict: impl Display, test: &TestFailure) -> fmt::Result {
    let title = test.name.as_ref().map_or_else(|| test.check.clone(), |own| format!("{own} ({})", test.check));
    writeln!(f, "\n{verdict} {}:{}: {}", name(&test.file), test.line, Paint::of(f).heading(name(&title)))?;
    match &test.route {
        None => writeln!(f, "  {}", name(&test.reason)),
        Some(route) if route.steps().is_empty() => writeln!(f, "  {}, without a single step", name(&test.reason)),
        Some(route) => {
            writeln!(f, "  {}:", name(&test.reason))?;
            route.to_string().lines().try_for_each(|line| writeln!(f, "    {}", name(line)))
        }
    }
}
