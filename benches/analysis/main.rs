//! Benchmarks of each phase and question. Those on real games need the corpus, at `$SPOTFLOOD_CORPUS` or else at
//! `../shared/corpus`, and are left out without it.

mod check;
#[path = "../../src/corpus_folder.rs"]
mod corpus_folder;
mod diff;
mod dungeons;
mod explain;
mod fill;
mod games;
mod required;
mod softlock;
mod world;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    fill::bench(&mut criterion);
    required::bench(&mut criterion);
    diff::bench(&mut criterion);
    world::bench(&mut criterion);
    check::bench(&mut criterion);
    softlock::bench(&mut criterion);
    explain::bench(&mut criterion);
    criterion.final_summary();
}
