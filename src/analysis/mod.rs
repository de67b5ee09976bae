//! The questions. Each is a method of [`Analyzer`] that returns plain data.

mod analyzer;
mod answer;
mod error;
mod game;
mod names;
mod options;
mod reach;
mod required;

pub use analyzer::Analyzer;
pub use answer::Answer;
pub use error::Error;
pub use game::Game;
pub use options::Options;
pub use reach::{AccessState, Reach};
pub use required::{Required, RequiredOptions, WinningRoute};
