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

use self::clauses::Clauses;
use self::encode::Encoding;
use self::program::{Atom, Program};
use super::{Budget, Exhausted, Share, Solver};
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
    let mut pivotal: Vec<Option<bool>> = vec![None; program.inputs];
    SatSearch::new(program, program.counted_inputs(), budget).ok()?.decide_each(&mut pivotal);
    // A relaxed model may show nothing.
    if pivotal.contains(&None)
        && budget.left() > 0
        && let Ok(exact) = SatSearch::new(program, Vec::new(), budget)
    {
        exact.decide_each(&mut pivotal);
    }
    Some(pivotal)
}

struct SatSearch<'a> {
    program: &'a Program,
    budget: &'a Budget,
    clauses: Clauses<'a>,
    encoding: Encoding,
    /// As in [`Encoding::new`].
    counted: Vec<Option<Atom>>,
}

impl<'a> SatSearch<'a> {
    fn new(program: &'a Program, counted: Vec<Option<Atom>>, budget: &'a Budget) -> Result<Self, Exhausted> {
        let mut clauses = Clauses::new(budget);
        let encoding = Encoding::new(&mut clauses, program, &counted)?;
        Ok(Self { program, budget, clauses, encoding, counted })
    }

    /// Leaves open the inputs that have only a relaxed model, and those that the budget does not reach.
    fn decide_each(mut self, pivotal: &mut [Option<bool>]) {
        let mut open: Vec<usize> = (0..self.program.inputs).collect();
        // Each answer makes the others easier, so every input gets a short try before any gets a long one.
        let mut states = Share::FIRST_SAT_CALL.of(self.budget.left());
        while !open.is_empty() && self.budget.left() > 0 {
            open.retain(|&input| {
                let has_answer = pivotal[input].is_some() || self.ask(input, states, pivotal);
                if has_answer {
                    _ = self.clauses.add([!self.encoding.path[input]]);
                }
                // No minimal set has it, so the others can be asked about without it.
                if pivotal[input] == Some(false) && self.summand(input).is_none() {
                    _ = self.clauses.add([!self.encoding.winning[input]]);
                }
                !has_answer
            });
            states = states.saturating_mul(8);
        }
    }

    fn summand(&self, input: usize) -> Option<Atom> {
        self.counted.get(input).copied().flatten()
    }

    /// Returns whether the SAT solver had an answer.
    fn ask(&mut self, input: usize, states: u64, pivotal: &mut [Option<bool>]) -> bool {
        match self.clauses.solve(&[self.encoding.path[input]], states) {
            Some(true) => self.cut_of_model(input, pivotal).into_iter().for_each(|member| pivotal[member] = Some(true)),
            Some(false) => pivotal[input] = Some(false),
            None => return false,
        }
        true
    }

    /// The model only orders the inputs, and so it need not be a real one.
    fn cut_of_model(&self, asked: usize, pivotal: &[Option<bool>]) -> Vec<usize> {
        let in_losing_run = |atom: Atom| self.clauses.is_true(self.encoding.losing[atom]);
        // Of the counted inputs, those that add to no sum in the losing run are sure to fit.
        let turn = |&input: &usize| match self.summand(input) {
            _ if input == asked => 4,
            _ if !in_losing_run(Atom::new(input)) => 2 + u8::from(pivotal[input].is_none()),
            Some(summand) => u8::from(in_losing_run(summand)),
            None => 0,
        };
        let mut order: Vec<usize> = (0..self.program.inputs).collect();
        order.sort_by_key(turn);
        self.program.cut(&order)
    }
}
