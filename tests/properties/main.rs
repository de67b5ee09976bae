//! Compares the engine with a brute-force twin on seeded random games.

mod chart;
mod check;
mod coverage;
mod diff;
mod edit;
mod explain;
mod fill;
mod flood;
mod formulas;
mod game;
mod generate;
mod goals;
mod large;
mod laws;
mod library;
mod load;
mod logic_tests;
mod playthrough;
mod replay;
mod required;
mod shape;
mod shrink;
mod softlock;
mod twin;
mod write;
