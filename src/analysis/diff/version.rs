//! One side of a diff.

use std::path::{Path, PathBuf};

use crate::analysis::{Error, Game, Snapshot};
use crate::model::Sources;
use crate::read::LoadOptions;

/// A version of a game, or a snapshot of one.
///
/// One that is [loaded](Version::load) can be read again under other settings, which finds edits to files and rule
/// variants that are not in use. One made from a [`Game`] varies only the settings that its rules still read.
#[derive(Clone, Debug)]
pub struct Version {
    pub(super) content: Content,
    pub(super) origin: Option<Origin>,
    /// What a page calls it.
    pub(super) name: String,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    Game(Box<Game>),
    Snapshot(Box<Snapshot>),
}

#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub path: PathBuf,
    /// What messages call `path`.
    shown: String,
    options: LoadOptions,
}

impl Version {
    /// Reads a snapshot, or a game in any format.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, Error> {
        Self::load_as(path.as_ref(), path.as_ref().display().to_string(), options)
    }

    pub(crate) fn load_as(path: &Path, shown: String, options: &LoadOptions) -> Result<Self, Error> {
        let options = LoadOptions { keep_switches: true, ..options.clone() };
        let origin = Origin { path: path.to_owned(), shown, options };
        if Snapshot::is_at(path) {
            let snapshot = Snapshot::load(path).map_err(|error| origin.renaming(error))?;
            return Ok(Self { name: origin.shown, ..snapshot.into() });
        }
        Ok(Self {
            content: Content::Game(Box::new(origin.read(&[])?)),
            name: origin.shown.clone(),
            origin: Some(origin),
        })
    }

    /// `None` for a snapshot.
    pub fn game(&self) -> Option<&Game> {
        match &self.content {
            Content::Game(game) => Some(game),
            Content::Snapshot(_) => None,
        }
    }
}

impl Origin {
    /// Reads the game with these settings on top of the user's.
    pub fn read(&self, set: &[(String, String)]) -> Result<Game, Error> {
        let mut options = self.options.clone();
        options.set.extend_from_slice(set);
        let mut game = Game::load(&self.path, &options).map_err(|error| self.renaming(error))?;
        self.rename(&mut game.graph.sources);
        Ok(game)
    }

    /// The text of a file in the game's folder.
    pub fn text_of(&self, file: &str) -> Option<String> {
        self.options.files().open(&self.path.join(file)).and_then(std::io::read_to_string).ok()
    }

    fn renaming(&self, mut error: Error) -> Error {
        self.rename(&mut error.sources);
        let path = self.path.display().to_string();
        error.problems.iter_mut().for_each(|problem| problem.message = problem.message.replace(&path, &self.shown));
        error
    }

    fn rename(&self, sources: &mut Sources) {
        let path = self.path.display().to_string();
        for file in &mut sources.files {
            if let Some(rest) = file.path.strip_prefix(&path) {
                file.path = format!("{}{rest}", self.shown);
            }
        }
    }
}

impl From<Game> for Version {
    fn from(game: Game) -> Self {
        Self { name: game.path.clone(), content: Content::Game(Box::new(game)), origin: None }
    }
}

impl From<Snapshot> for Version {
    fn from(snapshot: Snapshot) -> Self {
        Self { name: "a snapshot".to_owned(), content: Content::Snapshot(Box::new(snapshot)), origin: None }
    }
}
