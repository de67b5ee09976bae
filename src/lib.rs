//! Analyses game logic graphs.
#![allow(dead_code, unused_imports)]

mod model;
mod play;
mod read;
mod render;
