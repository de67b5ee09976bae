//! Reshuffling each game on one thread, and measuring its shape.

use std::cell::LazyCell;
use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput};
use spotflood::{FillOptions, Options};

use crate::games;

const SEEDS: u64 = 256;

pub fn bench(criterion: &mut Criterion) {
    let mut one_thread = Options::default();
    one_thread.threads = Some(NonZeroUsize::MIN);
    let mut options = FillOptions::default();
    (options.shuffle, options.allow_softlocks) = (true, true);
    for game in games::all().into_iter().filter(|game| game.name != "axiom_verge_2") {
        let mut group = criterion.benchmark_group(&game.name);
        let loaded = LazyCell::new(|| game.loaded(&one_thread));
        group.bench_function("shape", |b| b.iter(|| loaded.shape(1).unwrap()));
        // A Randovania seed takes many attempts, each with a search, so `benches/peers` times those.
        if !game.name.starts_with("oot") && game.name != "tidewrack" {
            continue;
        }
        group.bench_function("fill_one", |b| b.iter(|| loaded.fill(1, &options).unwrap()));
        group.throughput(Throughput::Elements(SEEDS));
        group.bench_function("fill", |b| {
            b.iter(|| assert_eq!(loaded.fill_many(1, SEEDS, &options, &()).unwrap().count, SEEDS));
        });
    }
}
