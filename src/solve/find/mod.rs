//! Finds routes. It may use any heuristic that it likes, since a route is replayed before it proves anything.

mod costs;
mod focus;
mod gaps;
mod greedy;
mod plan;
mod states;
mod step_facts;
mod task;
mod tour;
mod walk;

pub(super) use focus::Focus;
pub use gaps::{fill_gap, fill_gap_by_events, is_hidden, quick_way, travels};
pub(super) use greedy::{Greedy, Patience};

pub(super) use plan::{PROBE_FLOODS, Planner};
pub use states::States;
pub use step_facts::StepFacts;
pub(super) use task::Task;
pub use tour::{Halt, Tour, Trail};

use super::Budget;
