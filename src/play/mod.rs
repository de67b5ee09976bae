//! Exact play: one state, one step at a time. This is the definition of what a graph means, and what every proof of
//! "possible" is checked against.

#[cfg(test)]
mod conformance;
mod eval;
mod route;
mod state;
mod step;
mod what_if;

pub use route::Route;
pub use state::State;
pub use step::{Illegal, Play};
pub use what_if::{MAX_COPIES, WhatIf};
