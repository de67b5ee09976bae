//! Flattens a graph to one diagram for each location and spot: the inventories with which `reach` includes it.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};
use tracing::info_span;

use super::Analyzer;
use super::reach::{tracker_scenario, tracker_spent_first};
use crate::compile::Compiled;
use crate::flood::{Condition, Diagram, Diagrams, Flood, Inventory, LANES, LaneSet, Scenario, SymbolicFlood};
use crate::model::{Effect, Graph, ItemId, ItemKind, LocationRole, Part};
use crate::play::MAX_COPIES;

#[cfg(test)]
mod corpus;

/// The most steps that a flood of diagrams may take.
pub const MAX_FLOOD_STEPS: u64 = 40_000_000;

/// How many of those take about as long as a search takes over one state.
const STEPS_A_STATE: u64 = 4;

/// When each location and spot is reached, by the names that `reach` uses.
#[derive(Clone, Debug)]
pub struct Flat<W = Diagram> {
    pub locations: BTreeMap<String, W>,
    pub spots: BTreeMap<String, W>,
    pub goal: W,
    /// If so, each diagram is only an upper bound: as a rule, the items that are always needed.
    pub over_budget: bool,
}

impl Analyzer {
    /// The variables are the pickups, by name, and count the copies held besides the game's own starting ones. The
    /// items in `also` are variables too, and play does not give them.
    pub(crate) fn flatten(&self, diagrams: &Diagrams, also: &[ItemId]) -> Flat {
        self.flatten_with(diagrams, also, MAX_FLOOD_STEPS, |_| ()).0
    }

    /// The same in at most `steps`, with whatever else `read` takes off the flood if that is within them.
    pub(crate) fn flatten_with<T>(
        &self,
        diagrams: &Diagrams,
        also: &[ItemId],
        steps: u64,
        read: impl FnOnce(&Flood<'_, Diagrams>) -> T,
    ) -> (Flat, Option<T>) {
        let (graph, compiled) = (&self.graph, self.compiled());
        let _span = info_span!("flatten").entered();
        let spent_first = self.on_threads(|| tracker_spent_first(compiled, &self.lanes));
        let inventory = Inventory::new(compiled, &spent_first);
        let mut varied = inventory.order();
        varied.retain(|item| graph.items[*item].kind == ItemKind::Pickup || also.contains(item));
        let found = given_outside_checks(graph);
        let before = diagrams.steps_left();
        let flat = diagrams.within(steps, || {
            let mut scenario = tracker_scenario(graph, Diagram::ALWAYS, &spent_first);
            scenario.uncounted = also.to_vec();
            let mut over_budget = false;
            for &item in &varied {
                over_budget |= !inventory.vary(diagrams, item, found[item] && !also.contains(&item), &mut scenario);
            }
            let flood = SymbolicFlood::run(compiled, diagrams, &scenario);
            (Flat { over_budget, ..Flat::read(compiled, diagrams, &flood) }, Some(read(&flood)))
        });
        self.meter().add("diagrams", (before - diagrams.steps_left()) / STEPS_A_STATE);
        flat.unwrap_or_else(|| {
            let mut scenario = tracker_scenario(graph, LaneSet::ALL, &spent_first);
            (scenario.uncounted, scenario.may_lack_all) = (also.to_vec(), true);
            (self.always_needed(diagrams, &inventory, &varied, &scenario), None)
        })
    }

    /// Holds back one item at a time, in lanes, from an inventory of everything.
    fn always_needed(
        &self,
        diagrams: &Diagrams,
        inventory: &Inventory<'_>,
        varied: &[ItemId],
        base: &Scenario<'_, LaneSet>,
    ) -> Flat {
        let (compiled, lanes) = (self.compiled(), &self.lanes);
        let tests: Vec<(ItemId, u32)> = varied
            .iter()
            .flat_map(|&item| inventory.thresholds[item].iter().map(move |&least| (item, least)))
            .collect();
        let flood = |batch: &[(ItemId, u32)]| {
            let mut scenario = base.clone();
            let mut plenty: IndexVec<ItemId, LaneSet> = index_vec![LaneSet::ALL; self.graph.items.len()];
            for (lane, &(item, least)) in batch.iter().enumerate() {
                scenario.have.push((item, least - 1, LaneSet::only(lane)));
                plenty[item] = lanes.and_not(&plenty[item], &LaneSet::only(lane));
            }
            let top = |item: ItemId| inventory.thresholds[item].last().map_or(0, |&top| top.max(MAX_COPIES));
            scenario.have.extend(varied.iter().map(|&item| (item, top(item), plenty[item])));
            Flat::read(compiled, lanes, &Flood::run(compiled, lanes, &scenario))
        };
        let control = flood(&[]);
        let batches: Vec<_> = tests.chunks(LANES).map(|batch| (batch, flood(batch))).collect();
        let needed = |of: &dyn Fn(&Flat<LaneSet>) -> LaneSet, control: &LaneSet| {
            let lacking = batches.iter().flat_map(|(batch, flat)| {
                let reached = of(flat);
                batch.iter().enumerate().filter(move |&(lane, _)| !reached.contains(lane)).map(|(_, &test)| test)
            });
            let each =
                lacking.map(|(item, least)| diagrams.at_least(diagrams.variable(&self.graph.items[item].name), least));
            let all = || diagrams.within(MAX_FLOOD_STEPS, || diagrams.all(each)).unwrap_or(Diagram::ALWAYS);
            if lanes.is_never(control) { Diagram::NEVER } else { all() }
        };
        let each = |table: fn(&Flat<LaneSet>) -> &BTreeMap<String, LaneSet>| {
            let named = table(&control).iter();
            named.map(|(name, reached)| (name.clone(), needed(&|flat| table(flat)[name], reached))).collect()
        };
        let (locations, spots) = (each(|flat| &flat.locations), each(|flat| &flat.spots));
        Flat { locations, spots, goal: needed(&|flat| flat.goal, &control.goal), over_budget: true }
    }
}

impl<W: Clone> Flat<W> {
    pub(crate) fn read<C: Condition<When = W>>(compiled: &Compiled, cond: &C, flood: &Flood<'_, C>) -> Self {
        let graph = &compiled.graph;
        let join = |table: &mut BTreeMap<String, W>, name: &str, when: &W| {
            table.entry(name.to_owned()).and_modify(|known| *known = cond.or(known, when)).or_insert(when.clone());
        };
        let (mut locations, mut spots, always) = (BTreeMap::new(), BTreeMap::new(), cond.always());
        for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
            let visited = graph.start.flags.contains(&location.flag);
            for &step in &location.steps {
                join(&mut locations, &graph.steps[step].name, if visited { &always } else { flood.taken(step) });
            }
        }
        graph.spots.iter_enumerated().for_each(|(id, spot)| join(&mut spots, &spot.name, &flood.reached(id)));
        Self { locations, spots, goal: flood.won().clone(), over_budget: false }
    }
}

/// The items that an effect gives, or a location that `reach` does not leave empty.
fn given_outside_checks(graph: &Graph) -> IndexVec<ItemId, bool> {
    let mut given = index_vec![false; graph.items.len()];
    let fixed = graph.locations.iter().filter(|location| location.role != LocationRole::Check);
    for &step in fixed.flat_map(|location| &location.steps) {
        graph.item_of(&graph.steps[step]).into_iter().for_each(|item| given[item] = true);
    }
    for part in graph.exprs.parts(graph.effects().map(Part::Effect)) {
        if let Part::Effect(effect) = part
            && let Effect::Add(item) | Effect::Collect(item) = graph.exprs[effect]
        {
            given[item] = true;
        }
    }
    given
}
