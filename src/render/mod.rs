//! Turns answers and problems into text. Every answer displays as plain text with `{}`, and in colour with `{:#}`.

mod check;
mod design;
pub(crate) mod diff;
mod fill;
mod formula;
mod graph_file;
mod implies;
mod insight;
mod logic_tests;
mod markup;
mod needs;
mod page;
mod picture;
mod plando;
mod playthrough;
mod problem;
mod profile;
mod reach;
mod replay;
mod required;
mod shape;
mod snapshot;
mod softlock;
mod text;
mod why;

pub use graph_file::Syntax;
pub use plando::Plando;
#[cfg(test)]
pub use problem::tests::plain_problems;
