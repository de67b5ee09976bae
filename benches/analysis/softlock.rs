//! `softlock` from the text of a graph to its answer, and the hunt on real games.

use std::cell::LazyCell;

use criterion::Criterion;
use spotflood::{Analyzer, Game, LoadOptions, Options, SoftlockOptions, Verdict};

use crate::{dungeons, games};

pub fn bench(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("softlock");
    let answer = |text: &str, options: &SoftlockOptions| {
        let game = Game::parse("dungeon.yaml", text, &LoadOptions::default()).unwrap();
        Analyzer::new(game, &Options::default()).unwrap().softlock(options).unwrap()
    };
    for (name, write) in dungeons::ALL {
        for (is_trapped, verdict) in [(false, Verdict::Safe), (true, Verdict::Softlock)] {
            let text = write(is_trapped);
            group.bench_function(format!("{name}/{verdict}"), |b| {
                b.iter(|| assert_eq!(answer(&text, &SoftlockOptions::default()).verdict, verdict));
            });
        }
    }
    let mut with_fixes = SoftlockOptions::default();
    with_fixes.fix = true;
    group.bench_function("bellfoundry/fix", |b| {
        b.iter(|| answer(include_str!("../../graphs/bellfoundry.yaml"), &with_fixes))
    });
    for game in games::all().into_iter().filter(|game| ["axiom_verge_2", "prime1"].contains(&game.name.as_str())) {
        let loaded = LazyCell::new(|| game.loaded(&Options::default()));
        group.bench_function(format!("{}/hunt", game.name), |b| {
            b.iter(|| loaded.softlock(&SoftlockOptions::default()).unwrap())
        });
    }
}
