//! Decides whether a game can be won.

mod budget;
pub mod find;
pub mod space;

pub use budget::{Budget, Exhausted, Share};
