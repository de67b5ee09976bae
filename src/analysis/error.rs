//! Why a game could not be read, or a question could not be asked.

use crate::model::Sources;
use crate::read::Problem;

/// Bad input. It displays every mistake that was found, each with its file, its line and the text at fault.
#[derive(Clone)]
pub struct Error {
    pub(crate) problems: Vec<Problem>,
    /// The files that the problems point into.
    pub(crate) sources: Box<Sources>,
}

impl From<Problem> for Error {
    /// For a mistake that is in no file, such as a name on the command line.
    fn from(problem: Problem) -> Self {
        Self::from(vec![problem])
    }
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        debug_assert!(problems.iter().all(|problem| problem.span.is_none()), "a position needs its sources");
        Self { problems, sources: Box::default() }
    }
}
