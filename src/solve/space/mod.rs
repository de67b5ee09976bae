//! The exact state space of a game, and the questions that are put to it.
//!
//! | Question | Answered by | Its reductions |
//! |---|---|---|
//! | Can this state be won? | [`WinSearch`], and [`decide`] for a start | `slice`, and `pruning`, which keeps only wins |
//! | Which step loses the game soonest? | [`TrapSearch`] | `slice`, which keeps dead ends too |
//! | Can every state be won? | [`prove_safe`] | it lists no states, but bounds them |

mod hunt;
mod losses;
mod pruning;
mod safety;
mod shorten;
mod slice;
mod store;
mod system;
mod walk;
mod win;

pub use hunt::hunt;
pub use losses::TrapSearch;
pub use safety::{Gap, prove_safe};
pub use shorten::{cut, drop_detours, trail};
pub use system::{Compiles, Reductions, Rules, Setup, Stance, System, TrickGraphs, Way, can_flood};
pub use win::{Growth, WinSearch};

use super::Budget;
use crate::compile::Compiled;
use crate::model::StepId;
use crate::play::{State, WhatIf};

type Set<T> = indexmap::IndexSet<T, hashbrown::DefaultHashBuilder>;

/// What a search of every state that matters shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// A route, which has been played only on the folded graph.
    Wins(Vec<StepId>),
    /// It ran out of states.
    Loses,
    /// It ran out of budget.
    Unknown(Growth),
}

/// Slicing a game takes about as long as this many states for each of its steps.
const STATES_TO_SLICE_A_STEP: usize = 2;

/// Whether a game can be won under `what_if` without the `closed` steps, from a state or else from its start.
pub fn decide(
    compiled: &Compiled,
    what_if: &WhatIf,
    closed: &[StepId],
    from: Option<&State>,
    budget: &Budget,
) -> Decision {
    let graph = &compiled.graph;

    if budget.spend(STATES_TO_SLICE_A_STEP * graph.steps.len()).is_err() {
        return Decision::Unknown(Growth::default());
    }
    let system = System::new(Setup { graph, tricks: None, compiled, what_if, closed, from, reduces: true });
    match WinSearch::route(&system, budget) {
        Ok(Some(ways)) => Decision::Wins(ways.into_iter().map(|way| way.step).collect()),
        Ok(None) => Decision::Loses,
        Err(growth) => Decision::Unknown(growth),
    }
}
