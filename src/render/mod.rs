//! Turns answers and problems into text.

mod problem;

pub use problem::problems;
