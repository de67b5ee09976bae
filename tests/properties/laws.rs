//! Runs a law on many seeded games, and shows the smallest game that breaks it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use spotflood::{Analyzer, LoadOptions, Options};

use crate::game::Game;
use crate::generate::{self, MAX_STATES};
use crate::shrink::shrink;
use crate::twin::{StateGraph, Twin};
use crate::write;

/// The most broken games that one run shows.
const SHOWN: usize = 3;

/// One game, as the twin and as the engine see it.
pub struct Case<'a> {
    pub seed: u64,
    pub game: &'a Game,
    pub graph: &'a StateGraph,
    loaded: spotflood::Game,
}

impl Case<'_> {
    pub fn analyzer(&self, adjust: impl FnOnce(&mut Options)) -> Analyzer {
        let mut options = Options::default();
        adjust(&mut options);
        Analyzer::new(self.loaded.clone(), &options).unwrap()
    }

    pub fn loaded(&self) -> spotflood::Game {
        self.loaded.clone()
    }

    /// The twin's number for an item that the engine names.
    pub fn item(&self, name: &str) -> usize {
        (0..self.game.items.len()).find(|&item| self.game.item_name(item) == name).unwrap()
    }
}

/// Checks that `law`, which panics if it is broken, holds for the first `games` seeds. `SPOTFLOOD_SEEDS=FROM..TO` tries
/// those instead.
pub fn holds_for(games: u64, law: impl Fn(&Case<'_>)) {
    let seeds = std::env::var("SPOTFLOOD_SEEDS").map_or(0..games, |range| {
        let (from, to) = range.split_once("..").expect("SPOTFLOOD_SEEDS is written FROM..TO");
        from.parse().unwrap()..to.parse().unwrap()
    });
    let load = |game: &Game| spotflood::Game::parse("game.yaml", &write::yaml(game), &LoadOptions::default());
    let breach = |case: Case<'_>| -> Option<String> {
        let panic = catch_unwind(AssertUnwindSafe(|| law(&case))).err()?;
        Some(panic.downcast_ref::<String>().cloned().unwrap_or_else(|| format!("{:?}", panic.downcast_ref::<&str>())))
    };
    let report = |seed: u64| -> Option<String> {
        let (game, graph) = generate::game(seed);
        breach(Case { seed, game: &game, graph: &graph, loaded: load(&game).unwrap() })?;
        // A cut may leave a game that does not load, or that is too large for the twin.
        let still = |game: &Game| {
            breach(Case { seed, game, graph: &Twin::new(game).explore(MAX_STATES)?, loaded: load(game).ok()? })
        };
        let small = shrink(game, |game| still(game).is_some());
        Some(format!("seed {seed}: {}\n{}", still(&small).unwrap_or_default(), write::yaml(&small)))
    };
    let reports: Vec<String> = seeds.filter_map(report).take(SHOWN).collect();
    assert!(reports.is_empty(), "the law is broken\n\n{}", reports.join("\n"));
}
