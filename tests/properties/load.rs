//! Hands a generated [`Game`] to spotflood, by way of its graph file.

use spotflood::{Analyzer, LoadOptions, Options};

use crate::game::Game;
use crate::write;

pub fn read(game: &Game) -> spotflood::Game {
    spotflood::Game::parse("game.yaml", &write::yaml(game), &LoadOptions::default()).unwrap()
}

pub fn analyzer(game: &Game, options: &Options) -> Analyzer {
    Analyzer::new(read(game), options).unwrap()
}
