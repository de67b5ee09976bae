//! Turns answers and problems into text.

mod problem;

pub use problem::problems;
#[cfg(test)]
pub use problem::tests::plain_problems;
