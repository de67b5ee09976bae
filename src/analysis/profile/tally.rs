//! Counts what a flood does, and traces it back to the steps, rules and spots of the graph.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use super::{HotSpot, LargeState, WORST};
use crate::analysis::Analyzer;
use crate::analysis::rule_text::RuleText;
use crate::compile::{CounterId, EdgeId, NodeId, Signal};
use crate::flood::{Contributor, Flood, LANES, LaneSet, Lanes, Observer, Scenario};
use crate::model::{RuleId, SpotId, StepId, VarId};

pub struct Counts {
    pops: u64,
    tests: IndexVec<EdgeId, u64>,
    evaluations: IndexVec<Signal, u64>,
}

impl Observer for Counts {
    type Mark = ();

    fn tested(&mut self, edge: EdgeId) {
        self.tests[edge] += 1;
    }

    fn evaluated(&mut self, gate: Signal) {
        self.evaluations[gate] += 1;
    }

    fn popped(&mut self, _: NodeId) {
        self.pops += 1;
    }

    fn crossed(&mut self, _: EdgeId, (): ()) {}
    fn raised(&mut self, _: Signal, _: Option<()>) {}
    fn added(&mut self, _: CounterId, _: u32, _: Contributor) {}
}

pub struct Tally<'a> {
    analyzer: &'a Analyzer,
    flood: Flood<'a, Lanes, Counts>,
}

impl<'a> Tally<'a> {
    /// Floods without each item in turn, as many as there are lanes.
    pub fn of(analyzer: &'a Analyzer) -> Self {
        let (compiled, network) = (analyzer.compiled(), &analyzer.compiled().network);
        let items = analyzer.listed_items().filter(|&item| analyzer.supply().matters[item]).take(LANES - 1);
        let at_most = items.enumerate().map(|(lane, item)| (item, 0, LaneSet::only(lane))).collect();
        let scenario = Scenario { at_most, relevant_only: true, ..Scenario::fresh(LaneSet::ALL) };
        let counts = Counts {
            pops: 0,
            tests: index_vec![0; network.edges.len()],
            evaluations: index_vec![0; network.gates.len()],
        };
        Self { analyzer, flood: Flood::observed(compiled, &analyzer.lanes, &scenario, counts) }
    }

    pub fn pops(&self) -> u64 {
        self.flood.observer.pops
    }

    pub fn tests(&self) -> u64 {
        self.flood.observer.tests.iter().sum()
    }

    pub fn steps(&self) -> Vec<HotSpot> {
        self.worst(Some, |step| self.analyzer.graph.step_name(step))
    }

    pub fn rules(&self) -> Vec<HotSpot> {
        let graph = &self.analyzer.graph;
        let rule = |step: StepId| Some(graph.steps[step].req).filter(|&rule| rule != RuleId::TRUE);
        self.worst(rule, |step| RuleText::new(graph).of(graph.steps[step].req))
    }

    /// Groups edges by `key`, and describes the groups that were tested most by their first step.
    fn worst<K: Ord>(&self, key: impl Fn(StepId) -> Option<K>, name: impl Fn(StepId) -> String) -> Vec<HotSpot> {
        let (graph, network, counts) = (&self.analyzer.graph, &self.flood.compiled().network, &self.flood.observer);
        let mut groups: BTreeMap<K, (StepId, Vec<EdgeId>)> = BTreeMap::new();
        for (edge, step) in network.edges.iter_enumerated().filter_map(|(id, edge)| Some((id, edge.step?))) {
            key(step).into_iter().for_each(|key| groups.entry(key).or_insert((step, Vec::new())).1.push(edge));
        }
        let tests = |edges: &[EdgeId]| -> u64 { edges.iter().map(|&edge| counts.tests[edge]).sum() };
        let mut groups: Vec<(StepId, Vec<EdgeId>)> =
            groups.into_values().filter(|(_, edges)| tests(edges) > 0).collect();
        groups.sort_by_cached_key(|(step, edges)| (Reverse(tests(edges)), *step));
        let describe = |(step, edges): &(StepId, Vec<EdgeId>)| {
            let mut cost: u64 =
                edges.iter().map(|&edge| counts.tests[edge] * (1 + network.grants[edge].len() as u64)).sum();
            let (mut gates, mut seen): (Vec<Signal>, _) =
                (edges.iter().map(|&edge| network.edges[edge].gate).collect(), HashSet::new());
            while let Some(gate) = gates.pop() {
                if seen.insert(gate) {
                    cost += counts.evaluations[gate] * network.gates[gate].operands().len() as u64;
                    gates.extend(network.gates[gate].operands());
                }
            }
            let span = graph.steps[*step].span;
            let (file, line) = graph.sources.file_and_line(span);
            HotSpot { name: name(*step), file, line, tests: tests(edges), cost }
        };
        groups.iter().take(WORST).map(describe).collect()
    }

    /// One spot stands for each clique.
    pub fn states(&self) -> Vec<LargeState> {
        let (graph, context, network) =
            (&self.analyzer.graph, &self.flood.compiled().context, &self.flood.compiled().network);
        let mut seen: HashSet<_> = HashSet::new();
        let distinct = graph.spots.indices().filter(|&spot| seen.insert(&network.nodes[spot]));
        let mut sizes: Vec<(Reverse<usize>, SpotId)> =
            distinct.map(|spot| (Reverse(self.flood.levels_at(spot).count()), spot)).collect();
        sizes.sort_unstable();
        let describe = |(Reverse(size), spot): (Reverse<usize>, SpotId)| {
            let mut values: BTreeMap<VarId, BTreeSet<i32>> = BTreeMap::new();
            for (mode, levels) in self.flood.levels_at(spot) {
                let all = context.modes.unpack(mode).chain(context.levels.iter().copied().zip(levels));
                all.for_each(|(var, value)| _ = values.entry(var).or_default().insert(value));
            }
            let (var, values) =
                values.into_iter().map(|(var, values)| (var, values.len())).max_by_key(|&(_, values)| values)?;
            Some(LargeState {
                spot: graph.spots[spot].name.clone(),
                size,
                variable: graph.variables[var].name.clone(),
                values,
            })
        };
        sizes.into_iter().take(WORST).filter(|&(Reverse(size), _)| size > 1).filter_map(describe).collect()
    }
}
