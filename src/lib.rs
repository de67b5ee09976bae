//! Analyses game logic graphs.
#![allow(dead_code, unused_imports)]

mod compile;
mod flood;
mod model;
mod play;
mod read;
mod render;
mod search;
