//! Compares the engine with a brute-force twin on seeded random games.

mod coverage;
mod game;
mod generate;
mod shape;
mod twin;
mod write;
