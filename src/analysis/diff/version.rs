//! One side of a diff.

use std::path::Path;

use crate::analysis::{Error, Game, Snapshot};
use crate::read::LoadOptions;

/// A version of a game, or a snapshot of one.
///
/// A diff reads a game's files again under other settings, so they must stay as they are until it is done.
#[derive(Clone, Debug)]
pub struct Version {
    pub(super) content: Content,
    path: String,
    /// What its paths are shown after, such as `HEAD:`.
    prefix: String,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Game(Box<Game>),
    Snapshot(Box<Snapshot>),
}

impl Version {
    /// Reads a snapshot, or a game in any format.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        if Snapshot::is_at(path, options) {
            return Ok(Self { path: path.display().to_string(), ..Snapshot::read(path, options)?.into() });
        }
        let memo = Some(options.memo.clone().unwrap_or_default());
        Ok(Game::load(path, &LoadOptions { keep_switches: true, memo, ..options.clone() })?.into())
    }

    /// As [`Version::load`], for files that are shown after `prefix`.
    #[cfg(feature = "cli")]
    pub(crate) fn load_as(prefix: String, path: &Path, options: &LoadOptions) -> Result<Self, Error> {
        match Self::load(path, options) {
            Ok(version) => Ok(Self { prefix, ..version }),
            Err(mut error) => {
                error.sources.files.iter_mut().for_each(|file| file.path.insert_str(0, &prefix));
                Err(error)
            }
        }
    }

    /// `None` for a snapshot.
    pub fn game(&self) -> Option<&Game> {
        match &self.content {
            Content::Game(game) => Some(game),
            Content::Snapshot(_) => None,
        }
    }

    pub(super) fn name(&self) -> String {
        self.shown(&self.path)
    }

    pub(super) fn shown(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }
}

impl From<Game> for Version {
    fn from(game: Game) -> Self {
        Self { path: game.path.clone(), content: Content::Game(Box::new(game)), prefix: String::new() }
    }
}

impl From<Snapshot> for Version {
    fn from(snapshot: Snapshot) -> Self {
        Self { path: "a snapshot".to_owned(), content: Content::Snapshot(Box::new(snapshot)), prefix: String::new() }
    }
}
