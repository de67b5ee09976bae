//! A game as it was read, before any question is asked of it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use tracing::info_span;

use super::Error;
use super::origin::Origin;
use crate::model::Graph;
use crate::read::{self, LoadOptions, Problem, Reading};

/// A game's logic, read from any of the formats.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) graph: Graph,
    pub(crate) warnings: Vec<Problem>,
    /// Its file or folder, as messages spell it.
    pub(crate) path: String,
    /// The seed, settings and placement files that it was read with, as messages spell them.
    pub(crate) companions: Vec<String>,
    /// How long it took to read.
    pub(crate) reading: Duration,
    pub(crate) origin: Arc<Origin>,
}

impl Game {
    /// Reads a graph file, a logic-graph game folder, a Randovania `logic_database` folder or an OoT Randomizer `data`
    /// folder.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, Error> {
        let origin = Origin { path: path.as_ref().to_owned(), text: None, options: options.clone() };
        Self::read(origin, |reading| read::load(path.as_ref(), options, reading))
    }

    /// Reads the text of a graph file. Messages call it `file_name`.
    pub fn parse(file_name: &str, text: &str, options: &LoadOptions) -> Result<Self, Error> {
        let origin = Origin { path: file_name.into(), text: Some(text.into()), options: options.clone() };
        Self::read(origin, |reading| read::load_text(file_name, text, options, reading))
    }

    /// Builds a game from any value that serialises in the shape of a graph file, such as a generator's own types.
    ///
    /// ```
    /// use serde_json::json;
    /// use spotflood::{Analyzer, Game, LoadOptions, Options};
    ///
    /// let mut graph = json!({"start": "Room 0", "goal": {"at": "Room 3"}, "spots": {"Room 3": {}}});
    /// graph["context"] = json!({"air": {"max": 100, "start": 100}});
    /// for room in 0..3 {
    ///     let exit = json!({"to": format!("Room {}", room + 1), "price": {"air": 30}});
    ///     graph["spots"][format!("Room {room}")] = json!({"exits": [exit]});
    /// }
    /// let analyzer = Analyzer::new(Game::build(&graph, &LoadOptions::default())?, &Options::default())?;
    /// assert_eq!(analyzer.access_state("Room 3")?.refillables["air"], 10);
    /// # Ok::<(), spotflood::Error>(())
    /// ```
    pub fn build(graph: &impl Serialize, options: &LoadOptions) -> Result<Self, Error> {
        let text =
            serde_json::to_string_pretty(graph).map_err(|error| Problem::error("syntax", None, error.to_string()))?;
        Self::parse("graph.json", &text, options)
    }

    fn read(origin: Origin, read: impl FnOnce(&mut Reading) -> Option<Graph>) -> Result<Self, Error> {
        let (path, options) = (origin.path.display().to_string(), &origin.options);
        let (began, mut reading) = (Instant::now(), Reading::default());
        let companions = [&options.spoiler, &options.settings, &options.placement].into_iter().flatten();
        let companions = companions.map(|path| path.display().to_string()).collect();
        match info_span!("read").in_scope(|| read(&mut reading)) {
            Some(graph) => Ok(Self {
                graph,
                warnings: reading.problems,
                path,
                companions,
                reading: began.elapsed(),
                origin: origin.into(),
            }),
            None => Err(Error { problems: reading.problems, sources: reading.sources.into() }),
        }
    }

    /// Its title, or else the name of its file or folder.
    pub fn name(&self) -> &str {
        &self.graph.name
    }
}
