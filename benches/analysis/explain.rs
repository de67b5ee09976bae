//! Flattening every location to a formula, and what every item implies.

use std::cell::LazyCell;

use criterion::Criterion;
use spotflood::{ImpliesOptions, NeedsOptions, Options};

use crate::games;

pub fn bench(criterion: &mut Criterion) {
    let (mut needs, mut implies) = (NeedsOptions::default(), ImpliesOptions::default());
    (needs.limit, implies.limit) = (0, 0);
    for game in games::all() {
        let mut group = criterion.benchmark_group(&game.name);
        let loaded = LazyCell::new(|| game.loaded(&Options::default()));
        group.bench_function("flatten", |b| b.iter(|| loaded.all_needs(&needs).unwrap()));
        group.bench_function("implies", |b| b.iter(|| loaded.all_implies(&implies).unwrap()));
    }
}
