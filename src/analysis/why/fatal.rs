//! Steps that a win cannot do without and cannot come after: the prize at the bottom of a pit.

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};

use super::frontier::{Frontier, scenario};
use super::{FatalStep, RoundTrip};
use crate::analysis::Analyzer;
use crate::compile::Store;
use crate::flood::{Bit, Flood, Suspects, close_fatal_steps};
use crate::model::{Part, SpotId, StepId, VarId};
use crate::play::{State, WhatIf};
use crate::solve::minimise_by_halves;

/// An edge weighs its cost times this, and one more, so that of two ways that cost the same the shorter is found.
const MOVES: u128 = 1 << 32;

impl Analyzer {
    /// Empty unless the flood cannot win without them.
    pub(super) fn fatal_steps(&self, what_if: &WhatIf, limit: usize) -> Vec<FatalStep> {
        let (graph, compiled, mut probed) = (&self.graph, self.compiled(), scenario(self, what_if, &[]));
        if close_fatal_steps(compiled, &self.lanes, &mut probed, Suspects::UntilNone).is_some() {
            return Vec::new();
        }
        let fatal: Vec<StepId> = probed.closed.iter().map(|&(step, _)| step).collect();
        let needed = minimise_by_halves(fatal.clone(), |closed| {
            !*Flood::run(compiled, &Bit, &scenario(self, what_if, closed)).won()
        });
        let whole = Frontier::new(self, what_if);
        let described = |step: StepId| {
            // Each was found with those before it closed.
            let earlier: Vec<StepId> = fatal.iter().copied().take_while(|&other| other != step).collect();
            let after = Frontier::after(self, what_if, step, &earlier);
            let short = after
                .blocked_ways(limit)
                .0
                .into_iter()
                .find_map(|(blocked, from)| after.shortfall(blocked, &after.states(from?)));
            FatalStep {
                step: graph.step_name(step),
                blocked_steps: after.obstacles(limit).0,
                round_trip: short.and_then(|(var, ..)| after.round_trip(step, var, &whole)),
            }
        };
        needed.into_iter().map(described).collect()
    }
}

impl Frontier<'_> {
    /// `None` unless the trip costs more of `var` than the flood of the `whole` game ever holds.
    fn round_trip(&self, step: StepId, var: VarId, whole: &Frontier<'_>) -> Option<RoundTrip> {
        let (graph, compiled) = (&self.analyzer.graph, self.analyzer.compiled());
        let Store::Level(slot) = compiled.context.stores[var] else { return None };
        let most = u64::try_from(whole.flood.highest(slot).min(compiled.context.tops[var])).ok()?;
        let mut refills: Vec<SpotId> = Vec::new();
        for (id, print) in compiled.footprints().steps.iter_enumerated() {
            if print.sets.contains(&var) || print.deposits.iter().any(|&(own, amount)| own == var && amount > 0) {
                // A refill that can be had anywhere leaves nothing to measure between.
                let from = graph.steps[id].from?;
                refills.push(graph.fixed_destination(id).unwrap_or(from));
            }
        }
        let map = self.costs(var)?;
        let from = graph.steps[step].from?;
        let [here, on] = [from, graph.fixed_destination(step).unwrap_or(from)].map(|spot| NodeIndex::new(spot.index()));
        let there = dijkstra(Reversed(&map), here, None, |edge| *edge.weight());
        let back = dijkstra(&map, on, None, |edge| *edge.weight());
        let node = |spot: SpotId| NodeIndex::new(spot.index());
        let starts = refills.iter().chain([&graph.start.spot]);
        let before = starts.filter_map(|&spot| Some((*there.get(&node(spot))?, spot))).min()?;
        let after = refills.iter().filter_map(|&spot| Some((*back.get(&node(spot))?, spot))).min()?;
        let costs = ((before.0 + after.0) / MOVES) as u64 + self.cost(step, from, var).unwrap_or(0);
        (costs > most).then(|| RoundTrip {
            variable: graph.variables[var].name.clone(),
            from: graph.spots[before.1].name.clone(),
            to: graph.spots[after.1].name.clone(),
            costs,
            most,
        })
    }

    /// The map, with what each move takes from `var`. `None` if a move may lead somewhere that the map does not show.
    fn costs(&self, var: VarId) -> Option<DiGraph<(), u128>> {
        let compiled = self.analyzer.compiled();
        let mut map = DiGraph::new();
        compiled.graph.spots.iter().for_each(|_| _ = map.add_node(()));
        for (from, moves) in compiled.moves.iter_enumerated() {
            for step in moves.iter().map(|one| one.step).filter(|&step| compiled.graph.steps[step].to.is_some()) {
                if let Some(cost) = self.cost(step, from, var) {
                    let to = compiled.graph.destination_from(step, from)?;
                    map.add_edge(
                        NodeIndex::new(from.index()),
                        NodeIndex::new(to.index()),
                        u128::from(cost) * MOVES + 1,
                    );
                }
            }
        }
        Some(map)
    }

    /// What `step` takes from `var`, or 0 where that is not certain. `None` if the step cannot be taken.
    fn cost(&self, step: StepId, from: SpotId, var: VarId) -> Option<u64> {
        let graph = &self.analyzer.graph;
        let mut state = State { position: from, ..self.pooled.clone() };
        state.values[var] = i32::MAX;
        let destination = graph.steps[step].to.map(Part::Value);
        let terms = graph.conditions_of(&graph.steps[step]).filter(|&part| Some(part) != destination);
        let reads_others = graph.exprs.variables(terms).iter().any(|&other| other != var);
        match self.play.check_terms(&state, step) {
            _ if reads_others => Some(0),
            Ok(bill) => Some(bill.iter().filter(|&&(own, _)| own == var).map(|&(_, amount)| amount as u64).sum()),
            Err(_) => self.may_hold(graph.steps[step].req, &state).then_some(0),
        }
    }
}
