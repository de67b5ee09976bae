//! The whole of `check` after reading, and replaying a route with gaps.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use spotflood::{CheckOptions, Game, Options};

use crate::games;

pub fn bench(criterion: &mut Criterion) {
    for game in games::all() {
        let read = LazyCell::new(|| game.read());
        let check = |game: Game| game.check(&Options::default(), &CheckOptions::default()).unwrap();
        let mut group = criterion.benchmark_group(&game.name);
        group.bench_function("check", |b| b.iter_batched(|| read.clone(), check, BatchSize::PerIteration));
        if game.name == "tidewrack" {
            let (loaded, route) = (game.loaded(&Options::default()), include_str!("../../graphs/tidewrack.route.txt"));
            group.bench_function("replay", |b| b.iter(|| loaded.replay_text("route", route).unwrap()));
        }
    }
}
