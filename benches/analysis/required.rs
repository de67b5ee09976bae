//! The phases of `required --locations`, and its flood at each level of vector instructions.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use spotflood::{Analyzer, Game, LoadOptions, Options, RequiredOptions, Simd};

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
        for simd in [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable].into_iter().filter(|&simd| is_offered(simd))
        {
            flood_only.simd = simd;
            let loaded = LazyCell::new(|| game.loaded(&flood_only));
            let name = format!("what_ifs_{simd:?}").to_lowercase();
            group.bench_function(name, |b| b.iter(|| loaded.required(&RequiredOptions::default()).unwrap()));
        }
        let loaded = LazyCell::new(|| game.loaded(&Options::default()));
        group.bench_function("required", |b| b.iter(|| loaded.required(&with_locations).unwrap()));
    }
}

fn is_offered(simd: Simd) -> bool {
    let mut options = Options::default();
    options.simd = simd;
    let game = Game::parse("probe.yaml", "{start: A, goal: {at: A}, spots: {A: }}", &LoadOptions::default()).unwrap();
    Analyzer::new(game, &options).is_ok()
}
