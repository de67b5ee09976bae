//! The flood: everything that any play might do, all at once.
//!
//! It is sound, so what it cannot reach is impossible. It is not exact, because it pools what different plays achieve.
//! Every fact carries a [`Condition`] saying when it holds, and one worklist serves every kind of condition.

mod access;
mod agenda;
mod arrivals;
mod condition;
mod counter;
mod derivation;
mod diagram;
mod each;
mod lanes;
mod locations;
mod observer;
mod partition;
mod points;
mod probe;
mod queue;
mod scenario;
mod shrink;
mod signals;
mod start;
#[cfg(test)]
mod tests;
mod worklist;

pub use access::Access;
pub use condition::{Bit, Condition};
pub use derivation::{Derivation, Record, steps_used};
pub use diagram::{Diagram, Diagrams, Family, Inventory, Listing, Primes, Range, SymbolicFlood, Variable, Window};
pub use each::each;
pub use lanes::{Alignment, FEW_LANES, LANES, LaneSet, LaneSetOf, Lanes, LanesOf, NARROW, Simd};
pub use observer::{Contributor, Observer};
pub use partition::is_lost_by_cases;
pub use points::{is_win_too_dear, spent_first};
pub use probe::{Probe, Suspects, close_fatal_steps};
pub use scenario::Scenario;
pub use shrink::shrink;
pub use worklist::Flood;
