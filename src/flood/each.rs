//! Puts one question to many cases, a lane each.

use rayon::prelude::*;

use super::{LANES, LaneSet, Scenario};

/// Whether each of `cases` passes. `suppose` adds a case to a copy of `base`, and `passed` floods that.
pub fn each<'a, T: Sync>(
    cases: &[T],
    base: &Scenario<'a, LaneSet>,
    suppose: impl Fn(&T, LaneSet, &mut Scenario<'a, LaneSet>) + Sync,
    passed: impl Fn(&Scenario<'a, LaneSet>) -> LaneSet + Sync,
) -> Vec<bool> {
    let flood = |batch: &[T]| {
        let mut scenario = Scenario { cases: LaneSet::first(batch.len()), ..base.clone() };
        batch.iter().enumerate().for_each(|(lane, case)| suppose(case, LaneSet::only(lane), &mut scenario));
        let passed = passed(&scenario);
        (0..batch.len()).map(move |lane| passed.contains(lane))
    };
    cases.par_chunks(LANES).flat_map_iter(flood).collect()
}
