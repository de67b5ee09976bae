//! Finds routes. It may use any heuristic that it likes, since a route is replayed before it proves anything.

mod atlas;
mod costs;
mod gaps;
mod greedy;
mod plan;
mod quest;
mod states;
mod tour;
mod walk;

pub use atlas::Atlas;
pub use gaps::{fill_gap, fill_gap_by_events, is_hidden, quick_way, travels};
pub(super) use greedy::{Greedy, Patience};
pub(super) use plan::Planner;
pub(super) use quest::Quest;
pub use states::States;
pub use tour::{Halt, Tour, Trail};

use super::Budget;
