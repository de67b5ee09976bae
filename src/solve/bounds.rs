//! The two floods that bound every play: what may be done, and what certainly can.

use super::Solver;
use crate::compile::{CounterId, EdgeId, Network, Signal};
use crate::flood::{self, Bit, Condition, Contributor, Flood, LANES, LaneSet, Observer, Scenario};
use crate::play::WhatIf;

/// Keeps a flood to the edges that one play can cross, all of them, one after another.
struct SureEdges<'a>(&'a Network);

impl Observer for SureEdges<'_> {
    type Mark = ();

    fn admits(&mut self, edge: EdgeId) -> bool {
        self.0.edges[edge].is_sure
    }

    fn crossed(&mut self, _: EdgeId, _: ()) {}

    fn raised(&mut self, _: Signal, _: Option<()>) {}

    fn added(&mut self, _: CounterId, _: u32, _: Contributor) {}
}

impl Solver<'_> {
    /// The cases of `scenario`, which starts a fresh game, that are sure to be won.
    pub(super) fn must_win<C: Condition>(&self, cond: &C, scenario: &Scenario<'_, C::When>) -> C::When {
        if !self.compiled.has_lower_bound {
            return cond.never();
        }
        let scenario = Scenario { coarse: false, ..scenario.clone() };
        Flood::observed(self.compiled, cond, &scenario, SureEdges(&self.compiled.network)).won().clone()
    }

    /// Whether the lower bound is shown to win under each of `what_ifs`.
    pub fn each_must_win(&self, what_ifs: &[WhatIf]) -> Vec<bool> {
        // Withholding seldom helps, so where the game as it is has no sure win, several batches would be wasted.
        let only_withholds = || what_ifs.iter().all(|what_if| what_if.have.is_empty());
        let is_futile = || what_ifs.len() > LANES && only_withholds() && !self.must_win(&Bit, &self.scenario(true));
        if !self.compiled.has_lower_bound || is_futile() {
            return vec![false; what_ifs.len()];
        }
        let suppose =
            |what_if: &WhatIf, lane: LaneSet, scenario: &mut Scenario<'_, LaneSet>| scenario.suppose(what_if, &lane);
        flood::each(what_ifs, &self.scenario(LaneSet::ALL), suppose, |scenario| self.must_win(self.lanes, scenario))
    }
}
