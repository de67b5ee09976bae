//! Where a game was read from, so that it can be read again under other settings.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Error, Game};
use crate::read::LoadOptions;

#[derive(Clone, Debug)]
pub struct Origin {
    pub path: PathBuf,
    /// For a graph file that was handed over as text.
    pub text: Option<Arc<str>>,
    pub options: LoadOptions,
}

impl Origin {
    pub fn read(&self, options: &LoadOptions) -> Result<Game, Error> {
        match &self.text {
            Some(text) => Game::parse(&self.path.to_string_lossy(), text, options),
            None => Game::load(&self.path, options),
        }
    }

    /// Reads the game with these settings on top of the user's.
    pub fn read_with(&self, set: &[(String, String)]) -> Result<Game, Error> {
        let mut options = self.options.clone();
        options.set.extend_from_slice(set);
        self.read(&options)
    }
}
