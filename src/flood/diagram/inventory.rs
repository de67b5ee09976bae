//! Makes the starting inventory a variable.

use index_vec::{IndexVec, index_vec};

use super::{Diagram, Diagrams};
use crate::compile::{Compiled, CounterId, Gate, Leaf, Signal, Watcher};
use crate::flood::Scenario;
use crate::model::ItemId;

/// Where every count of an item matters, they are told apart up to this one, and any more are as good as endless.
pub const MAX_COUNT: u32 = 1000;

/// Items that fewer steps than this ask for are not told apart by that. Sorting them would part the two sides of a choice.
const RARELY: u32 = 8;

/// What a network asks about each item.
pub struct Inventory<'a> {
    pub(super) compiled: &'a Compiled,
    /// The counts at which something changes, in rising order. With `summed`, only the last is of use.
    pub thresholds: IndexVec<ItemId, Vec<u32>>,
    /// Whether the item is added to others, so that every count below its last threshold matters.
    pub summed: IndexVec<ItemId, bool>,
    /// When each source gives a copy of the item, and whether it gives again and again.
    pub sources: IndexVec<ItemId, Vec<(Signal, bool)>>,
    /// The items that each counter adds up.
    pub(super) terms: IndexVec<CounterId, Vec<ItemId>>,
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
        let mut sources = index_vec![Vec::new(); graph.items.len()];
        let mut thresholds: IndexVec<ItemId, Vec<u32>> = index_vec![Vec::new(); graph.items.len()];
        for (signal, gate) in network.gates.iter_enumerated() {
            if let Gate::Leaf(Leaf::Fewer(item, copies) | Leaf::StartsWith(item, copies)) = *gate {
                thresholds[item].push(copies);
            }
            for watcher in &network.watchers[signal] {
                match *watcher {
                    Watcher::Add(counter, _) => summands[counter].push(signal),
                    Watcher::Gain { item, repeats, .. } => sources[item].push((signal, repeats)),
                    Watcher::GainFrom { location, .. } if let Some(item) = graph.locations[location].item => {
                        sources[item].push((signal, false))
                    }
                    _ => {}
                }
            }
        }
        let mut summed = index_vec![false; graph.items.len()];
        for (item, own) in thresholds.iter_mut_enumerated() {
            for &(id, weight) in &network.feeds[item] {
                let counter = &network.counters[id];
                own.extend(
                    counter.thresholds.iter().map(|&test| network.least_for(test, spent_first).div_ceil(weight)),
                );
                summed[item] |= counter.is_funds || terms[id].len() + summands[id].len() > 1;
            }
            own.sort_unstable();
            own.dedup();
        }
        Self { compiled, thresholds, summed, sources, terms, summands }
    }

    /// Every item, in the order in which to declare their variables.
    ///
    /// Those that many steps ask for go on top, since they decide the most. Sums go at the bottom, where their wide
    /// diagrams are built once. Among equals, what a walk from the start meets together lies together.
    pub fn order(&self) -> Vec<ItemId> {
        let (graph, network) = (&self.compiled.graph, &self.compiled.network);
        let mut uses: IndexVec<Signal, u32> = index_vec![0; network.gates.len()];
        let mut met: IndexVec<ItemId, usize> = index_vec![usize::MAX; graph.items.len()];
        let mut seen: IndexVec<Signal, bool> = index_vec![false; network.gates.len()];
        let mut order = 0..;
        for edge in &network.edges {
            uses[edge.gate] += 1;
            for (item, place) in self.items_behind(edge.gate, &mut seen).into_iter().zip(&mut order) {
                met[item] = met[item].min(place);
            }
        }
        let mut asked: IndexVec<ItemId, u32> = index_vec![0; graph.items.len()];
        for (signal, gate) in network.gates.iter_enumerated().rev() {
            let own = uses[signal];
            gate.operands().iter().for_each(|&operand| uses[operand] = uses[operand].saturating_add(own));
            if let Gate::Leaf(Leaf::AtLeast(counter, _)) = *gate {
                self.terms[counter].iter().for_each(|&item| asked[item] = asked[item].saturating_add(own));
            }
        }
        let mut items: Vec<ItemId> = graph.items.indices().collect();
        let is_wide = |item: ItemId| self.summed[item] && self.thresholds[item].last().is_some_and(|&top| top > 1);
        let sum = |item: ItemId| {
            network.feeds[item].iter().map(|&(counter, _)| counter).find(|&counter| self.terms[counter].len() > 1)
        };
        items.sort_by_key(|&item| match is_wide(item) {
            true => (false, sum(item).map_or(0, CounterId::raw), met[item]),
            false => (true, (asked[item] / RARELY).checked_ilog2().map_or(0, |log| log + 1), met[item]),
        });
        items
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
