//! Turns answers and problems into text. Every answer displays as plain text with `{}`, and in colour with `{:#}`.

mod problem;
mod reach;
mod required;
mod text;

#[cfg(test)]
pub use problem::tests::plain_problems;
