//! Whether one game can be won, for questions that come down to that.

use super::Analyzer;
use crate::flood::{Bit, Flood, Scenario};
use crate::play::WhatIf;
use crate::solve::find::{Outcome, Quest};

const FIRST_SHARE: u64 = 4;

impl Analyzer {
    /// For the one route that a whole answer rests on.
    pub(crate) fn first_budget(&self) -> u64 {
        self.budget.saturating_mul(FIRST_SHARE)
    }

    /// Floods, and unless that rules a win out, searches at most `budget` states.
    pub(crate) fn find_win(&self, what_if: &WhatIf, budget: u64) -> Outcome {
        let compiled = self.compiled();
        let spent_first = self.spent_first();
        let mut scenario = Scenario { spent_first, ..Scenario::fresh(true) };
        scenario.suppose(what_if, &true);
        if !*Flood::run(compiled, &Bit, &scenario).won() {
            return Outcome::Impossible;
        }
        let mut quest = Quest::new(compiled, self.atlas(), what_if);
        quest.spent_first = spent_first;
        quest.settle(&self.lanes, budget)
    }
}
