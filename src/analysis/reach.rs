//! What an inventory reaches, as a tracker would show it: events happen, and pickups give nothing.

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::{debug_span, info_span};

use super::approximation::{Approximation, approximations};
use super::rule_text::value_name;
use super::{Analyzer, Error, names};
use crate::compile::{CompileOptions, Compiled, Mode, compile};
use crate::flood::{self, Access, Bit, Flood, LaneSet, Lanes, Scenario};
use crate::model::{Graph, ItemId, LocationRole, SpotId, VarId};
use crate::play::MAX_COPIES;

/// An upper bound: nothing else can be reached, but not all of this need be within reach of one play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reach {
    /// Sorted, here and below.
    pub locations: Vec<String>,
    /// The locations out of reach.
    pub unreached: Vec<String>,
    /// The spots in reach.
    pub spots: Vec<String>,
    /// The rules that were let through unseen. If there are any, an inventory may be shown to reach more than it does.
    pub approximated: Vec<Approximation>,

    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// What the context can be at a spot. Like [`Reach`] it is an upper bound, and it is empty if the spot is out of reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AccessState {
    /// The spot's full name.
    pub spot: String,
    /// Each combination of the modal variables' values. A game that has none has one mode, which is empty.
    pub modes: Vec<BTreeMap<String, String>>,
    /// The most that can be left of each refillable.
    pub refillables: BTreeMap<String, i32>,
    /// For each of `modes`, the combinations of refillables that no other beats.
    pub refillables_by_mode: Vec<Vec<BTreeMap<String, i32>>>,
    /// The least that must have been earned of each kind of points or key.
    pub points: BTreeMap<String, u32>,
    /// The spots that each positional variable may hold.
    pub positions: BTreeMap<String, Vec<String>>,
}

impl Analyzer {
    /// The locations and spots that the starting items reach.
    pub fn reach(&self) -> Reach {
        let compiled = self.compiled();
        let _span = info_span!("flood").entered();
        let spent_first = self.on_threads(|| tracker_spent_first(compiled, &self.lanes));
        self.reach_in(&tracker_scenario(&self.graph, true, &spent_first))
    }

    /// As [`Analyzer::reach`], but over the whole game: items are collected where they lie.
    pub fn reach_collecting(&self) -> Result<Reach, Error> {
        self.check_placed()?;
        Ok(self.reach_in(&Scenario { spent_first: self.spent_first(), ..Scenario::fresh(true) }))
    }

    fn reach_in(&self, scenario: &Scenario<'_, bool>) -> Reach {
        let (graph, compiled) = (&self.graph, self.compiled());
        let flood = debug_span!("fixed_point").in_scope(|| Flood::run(compiled, &Bit, scenario));
        let mut reached: BTreeMap<&str, bool> = BTreeMap::new();
        for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
            let visited = graph.start.flags.contains(&location.flag);
            for &step in &location.steps {
                *reached.entry(&graph.steps[step].name).or_default() |= visited || *flood.taken(step);
            }
        }
        let named =
            |wanted: bool| reached.iter().filter(|(_, is)| **is == wanted).map(|(&name, _)| name.to_owned()).collect();
        let mut spots: Vec<String> =
            names::spots(graph).filter(|&(spot, _)| flood.reached(spot)).map(|(_, name)| name.to_owned()).collect();
        spots.sort_unstable();
        Reach {
            locations: named(true),
            unreached: named(false),
            spots,
            approximated: approximations(&flood),
            assumptions: graph.assumptions.clone(),
        }
    }

    /// What the context can be at `spot`, with the starting items alone.
    pub fn access_state(&self, spot: &str) -> Result<AccessState, Error> {
        let spot = names::spot(&self.graph, spot)?;
        let compiled = compile(&self.graph, CompileOptions { merge: self.merge, keep_places: true, keep_steps: false });
        let access = self.on_threads(|| {
            let spent_first = tracker_spent_first(&compiled, &self.lanes);
            Access::of(&compiled, &self.lanes, &tracker_scenario(&self.graph, LaneSet::ALL, &spent_first), spot)
        });
        Ok(AccessState::new(&compiled, spot, &access))
    }

    /// As [`Analyzer::access_state`], but over the whole game: items are collected where they lie.
    pub fn access_state_collecting(&self, spot: &str) -> Result<AccessState, Error> {
        self.check_placed()?;
        let spot = names::spot(&self.graph, spot)?;
        let compiled = compile(&self.graph, CompileOptions { merge: self.merge, keep_places: true, keep_steps: false });
        let access = self.on_threads(|| {
            let spent_first = &flood::spent_first(&compiled, &self.lanes, &[]);
            Access::of(&compiled, &self.lanes, &Scenario { spent_first, ..Scenario::fresh(LaneSet::ALL) }, spot)
        });
        Ok(AccessState::new(&compiled, spot, &access))
    }
}

/// The scenario behind [`Analyzer::reach`]. Further starting items may be added to it.
pub fn tracker_scenario<'a, W: Clone>(graph: &Graph, all: W, spent_first: &'a [u32]) -> Scenario<'a, W> {
    let checks = graph.locations.iter_enumerated().filter(|(_, location)| location.role == LocationRole::Check);
    Scenario { empty: checks.map(|(id, _)| (id, all.clone())).collect(), spent_first, ..Scenario::fresh(all) }
}

/// Thresholds that hold whatever the inventory, so that one formula can stand for the reach of every inventory.
pub fn tracker_spent_first(compiled: &Compiled, lanes: &Lanes) -> Vec<u32> {
    let everything: Vec<(ItemId, u32)> = compiled.graph.items.indices().map(|item| (item, MAX_COPIES)).collect();
    flood::spent_first(compiled, lanes, &everything)
}

impl AccessState {
    pub(crate) fn new(compiled: &Compiled, spot: SpotId, access: &Access) -> Self {
        let (graph, context) = (&compiled.graph, &compiled.context);
        let mut state = Self { spot: graph.spots[spot].name.clone(), ..Self::default() };
        let name = |var: VarId| graph.variables[var].name.clone();
        let described = |mode: Mode| {
            let values = context.modes.unpack(mode).map(|(var, value)| (name(var), value_name(graph, var, value)));
            let levels = access.levels.iter().filter(|(own, _)| *own == mode);
            let named = levels.map(|(_, levels)| context.levels.iter().map(|&var| name(var)).zip(*levels).collect());
            (values.collect(), named.filter(|levels: &BTreeMap<String, i32>| !levels.is_empty()).collect())
        };
        let mut modes: Vec<_> = access.modes.modes().map(described).collect();
        modes.sort_unstable();
        (state.modes, state.refillables_by_mode) = modes.into_iter().unzip();
        if state.modes.is_empty() {
            return state;
        }
        for (name, &level) in state.refillables_by_mode.iter().flatten().flatten() {
            state.refillables.entry(name.clone()).and_modify(|most| *most = level.max(*most)).or_insert(level);
        }
        for (currency, &spent) in context.currencies.iter().zip(&access.spent) {
            state
                .points
                .insert(currency.var.map_or_else(|| graph.items[currency.worth[0].0].name.clone(), name), spent);
        }
        for (var, places) in &access.places {
            let mut spots: Vec<String> = places.iter().map(|&place| value_name(graph, *var, place)).collect();
            spots.sort_unstable();
            state.positions.insert(name(*var), spots);
        }
        state
    }
}
