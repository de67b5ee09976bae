//! Makes the starting inventory a variable.

use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use super::{Diagram, Diagrams};
use crate::compile::{Compiled, CounterId, EdgeId, Gate, Leaf, NodeId, Signal, Watcher};
use crate::flood::Scenario;
use crate::model::ItemId;

/// Where every count of an item matters, they are told apart up to this one, and any more are as good as endless.
pub const MAX_COUNT: u32 = 1000;

/// What a network asks about each item.
pub struct Inventory<'a> {
    compiled: &'a Compiled,
    /// The counts at which something changes, in rising order. With `summed`, only the last is of use.
    pub thresholds: IndexVec<ItemId, Vec<u32>>,
    /// Whether the item is added to others, so that every count below its last threshold matters.
    pub summed: IndexVec<ItemId, bool>,
    /// The items that each counter adds up.
    terms: IndexVec<CounterId, Vec<ItemId>>,
    /// The signals that each counter adds up.
    summands: IndexVec<CounterId, Vec<Signal>>,
}

impl<'a> Inventory<'a> {
    pub fn new(compiled: &'a Compiled, spent_first: &[u32]) -> Self {
        let (graph, network) = (&compiled.graph, &compiled.network);
        let mut terms = index_vec![Vec::new(); network.counters.len()];
        for item in graph.items.indices() {
            network.feeds[item].iter().for_each(|&(counter, _)| terms[counter].push(item));
        }
        let mut summands = index_vec![Vec::new(); network.counters.len()];
        let mut thresholds: IndexVec<ItemId, Vec<u32>> = index_vec![Vec::new(); graph.items.len()];
        for (signal, gate) in network.gates.iter_enumerated() {
            if let Gate::Leaf(Leaf::Fewer(item, copies) | Leaf::StartsWith(item, copies)) = *gate {
                thresholds[item].push(copies);
            }
            for watcher in &network.watchers[signal] {
                if let Watcher::Add(counter, _) = *watcher {
                    summands[counter].push(signal);
                }
            }
        }
        let least_of = |signal: &Signal| match network.gates[*signal] {
            Gate::Leaf(Leaf::AtLeast(_, least)) => Some(least),
            Gate::Leaf(Leaf::Affords(purchase, price)) => {
                Some(price.saturating_add(spent_first.get(purchase.index()).copied().unwrap_or(0)))
            }
            _ => None,
        };
        let mut summed = index_vec![false; graph.items.len()];
        for (item, own) in thresholds.iter_mut_enumerated() {
            for &(id, weight) in &network.feeds[item] {
                let counter = &network.counters[id];
                own.extend(counter.thresholds.iter().filter_map(least_of).map(|least| least.div_ceil(weight)));
                summed[item] |= counter.is_funds || terms[id].len() + summands[id].len() > 1;
            }
            own.sort_unstable();
            own.dedup();
        }
        Self { compiled, thresholds, summed, terms, summands }
    }

    /// Every item, in the order in which a walk from the start meets them. Items that are asked for together then lie
    /// together, which keeps diagrams small.
    pub fn order(&self) -> Vec<ItemId> {
        let (graph, network) = (&self.compiled.graph, &self.compiled.network);
        let mut order: Vec<ItemId> = Vec::new();
        let mut seen: IndexVec<Signal, bool> = index_vec![false; network.gates.len()];
        let mut visited: IndexVec<NodeId, bool> = index_vec![false; network.node_count()];
        let mut nodes = std::collections::VecDeque::from([network.prelude]);
        while let Some(node) = nodes.pop_front() {
            for edge in network.edges_from(node).map(|edge| &network.edges[EdgeId::from_raw(edge)]) {
                order.extend(self.items_behind(edge.gate, &mut seen));
                nodes.extend(edge.to.filter(|&to| !std::mem::replace(&mut visited[to], true)));
            }
        }
        let mut listed: HashSet<ItemId> = HashSet::new();
        let mut order: Vec<ItemId> =
            order.into_iter().chain(graph.items.indices()).filter(|&item| listed.insert(item)).collect();
        // Arrivals that differ only in the size of the tank then differ only at the top, and share all below.
        seen.raw.fill(false);
        let rungs = network.ladders.iter().flat_map(|ladder| &ladder.rungs);
        let tanks: HashSet<ItemId> = rungs.flat_map(|&(_, when)| self.items_behind(when, &mut seen)).collect();
        order.sort_by_key(|item| tanks.contains(item));
        order
    }

    /// The items that `signal` counts, leaving out what lies behind signals already `seen`.
    fn items_behind(&self, signal: Signal, seen: &mut IndexVec<Signal, bool>) -> Vec<ItemId> {
        let network = &self.compiled.network;
        let (mut items, mut signals) = (Vec::new(), vec![signal]);
        while let Some(signal) = signals.pop() {
            let counter = match network.gates[signal] {
                _ if std::mem::replace(&mut seen[signal], true) => continue,
                Gate::Leaf(Leaf::AtLeast(counter, _)) => counter,
                Gate::Leaf(Leaf::Affords(purchase, _)) => network.funds[network.purchases[purchase].currency],
                ref gate => {
                    signals.extend(gate.operands().iter().rev());
                    continue;
                }
            };
            items.extend(&self.terms[counter]);
            signals.extend(&self.summands[counter]);
        }
        items
    }

    /// Has `scenario` start with as many further copies of `item` as its variable says. `found` is whether play can
    /// add to those. Returns false if it had to take a count above [`MAX_COUNT`] as endless.
    pub fn vary(&self, diagrams: &Diagrams, item: ItemId, found: bool, scenario: &mut Scenario<'_, Diagram>) -> bool {
        let (graph, thresholds) = (&self.compiled.graph, &self.thresholds[item]);
        let Some(&top) = thresholds.last() else { return true };
        let own = graph.start.have.iter().chain(&graph.start.held).any(|&(own, _)| own == item);
        let dense = found || own || self.summed[item];
        let counts: Vec<u32> = if dense { (1..=top.min(MAX_COUNT + 1)).collect() } else { thresholds.clone() };
        let variable = diagrams.variable(&graph.items[item].name);
        let mut below = 0;
        for count in counts {
            let more = if dense && count > MAX_COUNT { top } else { count } - below;
            scenario.have.push((item, more, diagrams.at_least(variable, count)));
            below = count;
        }
        !dense || top <= MAX_COUNT + 1
    }
}
