//! Decides whether a game can be won.

mod budget;
pub mod find;

pub use budget::{Budget, Exhausted, Share};
