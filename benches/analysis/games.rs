//! The games that are timed.

use std::path::{Path, PathBuf};

use spotflood::{Analyzer, Game, LoadOptions, Options};

pub struct Subject {
    pub name: String,
    pub path: PathBuf,
    pub load: LoadOptions,
}

impl Subject {
    fn new(name: &str, path: PathBuf, spoiler: Option<PathBuf>) -> Self {
        let mut load = LoadOptions::default();
        load.spoiler = spoiler;
        Self { name: name.to_owned(), path, load }
    }

    pub fn read(&self) -> Game {
        Game::load(&self.path, &self.load).unwrap()
    }

    /// Read and compiled.
    pub fn loaded(&self, options: &Options) -> Analyzer {
        let analyzer = Analyzer::new(self.read(), options).unwrap();
        analyzer.prepare();
        analyzer
    }
}

/// The example game, Axiom Verge 2, and four seeds from each randomizer.
pub fn all() -> Vec<Subject> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = crate::corpus_folder::path();
    let mut games = vec![
        Subject::new("tidewrack", project.join("graphs/tidewrack.yaml"), None),
        Subject::new("axiom_verge_2", corpus.join("logic-graph/AxiomVerge2"), None),
    ];
    for seed in ["default", "tournament", "keysanity", "entrances_indoor"] {
        let spoiler = corpus.join(format!("ootr/seeds/{seed}.json"));
        games.push(Subject::new(&format!("oot_{seed}"), corpus.join("ootr/data"), Some(spoiler)));
    }
    for game in ["prime1", "prime2", "am2r", "dread"] {
        let spoiler = corpus.join(format!("randovania/seeds/{game}/starter.rdvgame"));
        games.push(Subject::new(game, corpus.join(format!("randovania/games/{game}/logic_database")), Some(spoiler)));
    }
    games.retain(|game| game.path.exists());
    games
}
