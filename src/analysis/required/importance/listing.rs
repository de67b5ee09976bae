//! Lists every minimal winning set, as MARCO does: take a least set that is not ruled out, decide it, and rule out more.

use super::{Importance, MinimalSets};
use crate::flood::{Condition, Diagram, Diagrams, Scenario, SymbolicFlood};

/// The most steps for the diagram of the sets that the flood lets win, and for each change to it.
const MAX_STEPS: u64 = 4_000_000;

impl MinimalSets<'_> {
    /// `None` if it does not get to the end.
    pub(super) fn list_every_set(&mut self) -> Option<()> {
        let (compiled, diagrams, count) = (self.solver.compiled, Diagrams::default(), self.open.len());
        let gives: Vec<Diagram> =
            (0..count).map(|index| diagrams.at_least(diagrams.variable(&format!("{index:07}")), 1)).collect();
        let mut left = diagrams.within(MAX_STEPS, || {
            let scenario =
                Scenario { until_won: false, relevant_only: false, ..self.scenario(&diagrams, |index| gives[index]) };
            *SymbolicFlood::run(compiled, &diagrams, &scenario).won()
        })?;
        if compiled.exact {
            diagrams
                .list(left)
                .thresholds()
                .keys()
                .for_each(|variable| self.open[variable.index()].in_some = Some(true));
            left = Diagram::NEVER;
        }
        while left != Diagram::NEVER {
            if self.open.iter().all(|open| open.importance() != Importance::Undecided) {
                return Some(());
            }
            let mut set = diagrams.within(MAX_STEPS, || least(&diagrams, &gives, left))?;
            let wins = self.wins(&set)?;
            if wins {
                self.take_in_minimal(&set);
            } else {
                self.grow_while_losing(&mut set);
            }
            // A win rules out the larger sets, and a loss those that lack only what can do no harm.
            let is_fixed =
                |&index: &usize| if wins { set[index] } else { !set[index] || !self.open[index].is_monotone };
            let literal = |index: usize| if set[index] { gives[index] } else { diagrams.not(gives[index]) };
            left = diagrams.within(MAX_STEPS, || {
                diagrams.and_not(&left, &diagrams.all((0..count).filter(is_fixed).map(literal)))
            })?;
        }
        for open in &mut self.open {
            (open.in_some, open.out_of_some) = (open.in_some.or(Some(false)), open.out_of_some.or(Some(false)));
        }
        Some(())
    }

    /// Adds to a set that loses all that it is shown still to lose with, so that one loss rules out many sets.
    fn grow_while_losing(&mut self, set: &mut [bool]) {
        for index in 0..set.len() {
            if !set[index] && self.open[index].is_monotone {
                set[index] = true;
                set[index] = self.wins(set) == Some(false);
            }
        }
    }
}

/// One of `sets` that has no other among its subsets.
fn least(diagrams: &Diagrams, gives: &[Diagram], mut sets: Diagram) -> Vec<bool> {
    let is_needed = |gives: &Diagram| {
        let without = diagrams.and_not(&sets, gives);
        sets = if without == Diagram::NEVER { sets } else { without };
        without == Diagram::NEVER
    };
    gives.iter().map(is_needed).collect()
}
