//! The answer to a question of yes or no that a search may fail to settle.

use serde::{Deserialize, Serialize};

/// The answer to a question of yes or no.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// Proved so.
    Yes,
    /// Proved not so.
    No,
    /// Neither was proved within the budget.
    Unknown,
}

impl From<Option<bool>> for Answer {
    fn from(proved: Option<bool>) -> Self {
        match proved {
            Some(true) => Self::Yes,
            Some(false) => Self::No,
            None => Self::Unknown,
        }
    }
}
