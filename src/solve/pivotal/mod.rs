//! Which locations are pivotal in an exact game: some set of locations loses without them, and wins with them.
//!
//! Those are the members of the minimal winning sets. The game is written as a logic program, and a SAT solver is asked
//! about one location after another.

mod clauses;
mod encode;
mod program;
#[cfg(test)]
mod tests;
mod translate;

use self::clauses::{Clauses, Lit};
use self::encode::Encoding;
use self::program::Program;
use super::{Budget, Share, Solver, minimise};
use crate::model::LocationId;

impl Solver<'_> {
    /// Whether each of `locations` is pivotal among them, where that is settled. All others give their items. `None` if
    /// the game cannot be written as such a program, or the budget does not pay for its clauses.
    pub fn pivotal(&self, locations: &[LocationId], budget: &Budget) -> Option<Vec<Option<bool>>> {
        let _span = tracing::debug_span!("pivotal").entered();
        pivotal_inputs(&translate::translate(self, locations, budget)?, budget)
    }
}

/// `None` if the budget does not pay for the clauses.
fn pivotal_inputs(program: &Program, budget: &Budget) -> Option<Vec<Option<bool>>> {
    let mut clauses = Clauses::new(budget);
    let encoding = Encoding::new(&mut clauses, program).ok()?;
    let mut pivotal: Vec<Option<bool>> = vec![None; program.inputs];
    // Each answer makes the others easier, so every input gets a short try before any gets a long one.
    let mut states = Share::FIRST_SAT_CALL.of(budget.left());
    while pivotal.contains(&None) && budget.left() > 0 {
        for input in 0..program.inputs {
            if pivotal[input].is_some() || budget.left() == 0 {
                continue;
            }
            let only = |other: usize| if other == input { encoding.path[other] } else { !encoding.path[other] };
            let assumed: Vec<Lit> = (0..program.inputs).map(only).collect();
            pivotal[input] = clauses.solve(&assumed, states);
            match pivotal[input] {
                Some(true) => {
                    let mut set: Vec<usize> = (0..program.inputs).collect();
                    set.retain(|&other| clauses.is_true(encoding.winning[other]));
                    // Those still in question are dropped last.
                    set.sort_by_key(|&other| pivotal[other].is_some());
                    minimise(&mut set, |rest| program.derive(rest.iter().copied()).contains(program.goal.index()));
                    set.into_iter().for_each(|member| pivotal[member] = Some(true));
                }
                Some(false) => _ = clauses.add([!encoding.winning[input]]),
                None => {}
            }
        }
        states = states.saturating_mul(8);
    }
    Some(pivotal)
}
