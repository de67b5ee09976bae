//! Each spot's access state over the whole game, on a line.

use std::collections::BTreeMap;

use crate::analysis::{AccessState, Analyzer};
use crate::compile::{CompileOptions, compile};
use crate::flood::{self, Access, LaneSet, Scenario};
use crate::model::SpotId;

impl Analyzer {
    /// The flood pools where a positional variable may point over the whole game, so each has one line, as `^name`.
    pub(super) fn state_lines(&self) -> BTreeMap<String, String> {
        let compiled = compile(&self.graph, CompileOptions { merge: self.merge, keep_places: true, keep_steps: false });
        let spots: Vec<SpotId> = self.graph.spots.indices().collect();
        let all = self.on_threads(|| {
            let spent_first = flood::spent_first(&compiled, &self.lanes, &[]);
            let scenario = Scenario { spent_first: &spent_first, ..Scenario::fresh(LaneSet::ALL) };
            Access::of_each(&compiled, &self.lanes, &scenario, &spots)
        });
        let mut lines = BTreeMap::new();
        for (spot, mut access) in spots.into_iter().zip(all) {
            access.places.retain(|_| spot == self.graph.start.spot);
            let state = AccessState::new(&compiled, spot, &access);
            lines.extend(state.positions.iter().map(|(var, spots)| (format!("^{var}"), spots.join("; "))));
            lines.insert(state.spot.clone(), line(&state));
        }
        // A line must read back as it was written, whatever the names hold.
        lines.values_mut().for_each(|line| *line = line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines
    }
}

fn line(state: &AccessState) -> String {
    let mut ways: Vec<String> = Vec::new();
    for (mode, levels) in state.modes.iter().zip(&state.refillables_by_mode) {
        let mode: Vec<String> = mode.iter().map(|(var, value)| format!("{var} = {value}")).collect();
        let with_mode = |levels: &BTreeMap<String, i32>| {
            let levels = levels.iter().map(|(var, level)| format!("{var} <= {level}"));
            mode.iter().cloned().chain(levels).collect::<Vec<_>>().join(", ")
        };
        ways.extend(levels.iter().map(with_mode).chain(levels.is_empty().then(|| mode.join(", "))));
    }
    ways.sort_unstable();
    let points = state.points.iter().filter(|&(_, &least)| least > 0);
    let first = if state.modes.is_empty() { "unreached" } else { "reached" };
    let parts = ways.into_iter().chain(points.map(|(var, least)| format!("{least} {var} earned")));
    let parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { first.to_owned() } else { parts.join("; ") }
}
