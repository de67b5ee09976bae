//! The phases of `required --locations`, and one plain flood.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use spotflood::{Analyzer, Options, RequiredOptions};

use crate::games;

pub fn bench(criterion: &mut Criterion) {
    let mut with_locations = RequiredOptions::default();
    with_locations.locations = true;
    let mut flood_only = Options::default();
    flood_only.budget = 0;
    for game in games::all() {
        let mut group = criterion.benchmark_group(&game.name);
        group.bench_function("read", |b| b.iter_with_large_drop(|| game.read()));
        let read = LazyCell::new(|| game.read());
        let fresh = || Analyzer::new(read.clone(), &Options::default()).unwrap();
        group
            .bench_function("compile", |b| b.iter_batched_ref(fresh, |fresh| fresh.prepare(), BatchSize::PerIteration));
        let loaded = LazyCell::new(|| game.loaded(&flood_only));
        group.bench_function("what_ifs", |b| b.iter(|| loaded.required(&RequiredOptions::default()).unwrap()));
        let loaded = LazyCell::new(|| game.loaded(&Options::default()));
        group.bench_function("required", |b| b.iter(|| loaded.required(&with_locations).unwrap()));
    }
}
