//! Decides whether a game can be won. Every question that comes down to that is put to a [`Solver`].
//!
//! `strategies` has the order in which the ways to an answer are tried, and `notes/engine.md` says why each is sound.

mod bounds;
mod budget;
pub mod find;
mod listing;
mod meter;
mod minimise;
mod pivotal;
mod query;
mod refine;
pub mod space;
mod strategies;
#[cfg(test)]
mod tests;
mod witness;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use self::budget::{Budget, Exhausted, Share};
pub use self::find::States;
use self::find::StepFacts;
pub use self::listing::{Transition, list_states};
pub use self::meter::{Effort, Meter, Readings};
pub use self::minimise::{minimise, minimise_by_halves};
pub use self::query::{Blame, Hints, Query, Solution, Strategy, Verdict};
pub use self::witness::{Checkpoints, Witness};
use crate::compile::Compiled;
use crate::flood::{self, Lanes, Scenario};
use crate::model::{Graph, ItemId};
use crate::play::MAX_COPIES;

/// A larger game gets the user's budget once for each this many steps, since one walk through it could use up the whole.
const STEPS_A_BUDGET: usize = 25_000;

/// One game, compiled once, that any number of queries can be put to.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    /// The game as written.
    pub graph: &'a Graph,
    pub compiled: &'a Compiled,
    pub lanes: &'a Lanes,
    /// The user's budget.
    pub budget: u64,
    pub cache: &'a Cache,
    pub meter: &'a Meter,
}

/// What a solver works out about its game on first use.
#[derive(Default)]
pub struct Cache {
    step_facts: OnceLock<StepFacts>,
    spent_first: OnceLock<Vec<u32>>,
    spent_first_with_any: OnceLock<Vec<u32>>,
}

impl<'a> Solver<'a> {
    /// The states that `share` comes to in this game.
    pub fn states(&self, share: Share) -> u64 {
        share.of(states_in(self.graph, self.budget))
    }

    pub fn budget(&self, share: Share) -> Budget {
        Budget::new(self.states(share))
    }

    /// Spends at most `share`, and no more than `budget` has left.
    pub fn solve(&self, query: &Query<'_>, share: Share, budget: &Budget) -> Solution {
        budget.within(self.states(share), |own| strategies::run(self, query, own))
    }

    /// For a question that comes down to one query.
    pub fn solve_alone(&self, query: &Query<'_>, share: Share) -> Verdict {
        self.solve(query, share, &self.budget(share)).verdict
    }

    /// Solves `queries` side by side. What is left of `budget` is split beforehand, so no answer depends on the threads.
    pub fn solve_all(&self, queries: &[Query<'_>], share: Share, budget: &Budget) -> Vec<Solution> {
        let each = self.states(share).min(budget.left() / queries.len().max(1) as u64);
        // Searches differ a hundredfold in length, so each is a job of its own.
        let solve = |query: &Query<'_>| strategies::run(self, query, &Budget::new(each));
        let solutions: Vec<Solution> = queries.par_iter().with_max_len(1).map(solve).collect();
        solutions.iter().for_each(|solution| _ = budget.spend(solution.states as usize));
        solutions
    }

    pub fn step_facts(&self) -> &'a StepFacts {
        self.cache
            .step_facts
            .get_or_init(|| tracing::info_span!("step_facts").in_scope(|| StepFacts::new(self.compiled)))
    }

    /// [`flood::spent_first`] for the game's own starting items.
    pub fn spent_first(&self) -> &'a [u32] {
        self.thresholds(&self.cache.spent_first, Vec::new)
    }

    /// The same for any inventory, which may say less.
    pub fn spent_first_with_any(&self) -> &'a [u32] {
        let everything = || self.graph.items.indices().map(|item| (item, MAX_COPIES)).collect();
        self.thresholds(&self.cache.spent_first_with_any, everything)
    }

    fn thresholds(&self, cell: &'a OnceLock<Vec<u32>>, have: impl FnOnce() -> Vec<(ItemId, u32)>) -> &'a [u32] {
        // It is worked out before the lock is taken, since a thread that waits for its lanes may take up other work.
        cell.get().unwrap_or_else(|| {
            let thresholds = flood::spent_first(self.compiled, self.lanes, &have());
            cell.get_or_init(|| thresholds)
        })
    }

    /// A fresh game as it is written, for a flood that asks only whether it is won.
    pub fn scenario<W: Clone>(&self, cases: W) -> Scenario<'a, W> {
        Scenario { spent_first: self.spent_first(), until_won: true, relevant_only: true, ..Scenario::fresh(cases) }
    }
}

/// The states that the user's `budget` comes to in `graph`.
pub fn states_in(graph: &Graph, budget: u64) -> u64 {
    budget.saturating_mul(graph.steps.len().div_ceil(STEPS_A_BUDGET).max(1) as u64)
}
