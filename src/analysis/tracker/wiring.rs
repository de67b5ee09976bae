//! The compiled network as plain numbers, set up as `reach` sets it up, for a page to flood.
//!
//! Formulas would be less to ship, but those of the largest games are over budget, and a tracker must be exact.

use index_vec::{IndexVec, index_vec};
use serde::Serialize;

use crate::analysis::reach::tracker_scenario;
use crate::compile::{Change, Compiled, CounterId, Filter, Gate, Leaf, Signal, Watcher};
use crate::flood::{Bit, Flood};
use crate::model::ItemId;

/// Signals, nodes, counters and filters go by index, and items by their place among those that can be ticked.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Wiring {
    /// The signals that hold from the start, whatever is ticked.
    given: Vec<u32>,
    /// A signal, an item, and the least and the most ticks with which it holds.
    inputs: Vec<(u32, usize, i64, i64)>,
    /// A signal, how many of its operands must hold, and those.
    gates: Vec<(u32, usize, Vec<u32>)>,
    /// What each counter starts at, and the signals that it raises, each with the count for it.
    counters: Vec<(u64, Vec<(u32, u32)>)>,
    /// For each item, the counters that a tick adds to, and how much.
    feeds: Vec<Vec<(u32, u32)>>,
    /// A signal, and a counter that it adds an amount to.
    adds: Vec<(u32, u32, u32)>,
    edges: Vec<Edge>,
    /// For each refillable, the least that is asked of it, and what becomes of it.
    filters: Vec<Vec<(i32, Outcome)>>,
    start: (u32, Vec<i32>),
}

/// From, to, gate, filter, and the signals granted.
type Edge = (u32, Option<u32>, u32, u32, Vec<u32>);

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    /// What is added, and the least and most that can come of it.
    Shift(i64, i32, i32),
    /// The first of these levels whose signal holds.
    Rungs(Vec<(i32, u32)>),
}

impl Wiring {
    pub fn new(compiled: &Compiled, items: &[ItemId], spent_first: &[u32]) -> Self {
        let (graph, network) = (&compiled.graph, &compiled.network);
        let grants = |edge| network.grants[edge].iter().map(|signal: &Signal| signal.raw()).collect();
        let edges = (network.edges.iter_enumerated()).map(|(id, edge)| {
            (edge.from.raw(), edge.to.map(|to| to.raw()), edge.gate.raw(), edge.filter.raw(), grants(id))
        });
        let feeds =
            |&item: &ItemId| network.feeds[item].iter().map(|&(counter, weight)| (counter.raw(), weight)).collect();
        let levels = compiled.context.levels.iter().map(|&var| graph.variables[var].start);
        let mut wiring = Self {
            counters: counters(compiled, spent_first),
            feeds: items.iter().map(feeds).collect(),
            edges: edges.collect(),
            filters: network.filters.iter().map(|own| filter(compiled, own)).collect(),
            start: (network.prelude.raw(), levels.collect()),
            ..Self::default()
        };
        wiring.add_signals(compiled, items, spent_first);
        wiring
    }

    fn add_signals(&mut self, compiled: &Compiled, items: &[ItemId], spent_first: &[u32]) {
        let (graph, network) = (&compiled.graph, &compiled.network);
        // No flood changes its inputs, so any one shows those that do not depend on the ticks.
        let empty_handed = Flood::run(compiled, &Bit, &tracker_scenario(graph, true, spent_first));
        let preset = compiled
            .context
            .facts(|var| graph.variables[var].start)
            .chain(graph.start.flags.iter().map(|&flag| Leaf::Set(flag)));
        self.given = preset.filter_map(|fact| Some(network.leaves.get(&fact)?.raw())).collect();
        for (signal, gate) in network.gates.iter_enumerated() {
            let (have, held) =
                (|item| i64::from(copies(&graph.start.have, item)), |item| i64::from(copies(&graph.start.held, item)));
            let ticks = match *gate {
                Gate::Leaf(Leaf::Fewer(item, count)) => Some((item, 0, i64::from(count) - 1 - have(item) - held(item))),
                Gate::Leaf(Leaf::StartsWith(item, count)) => {
                    Some((item, i64::from(count) - have(item), u32::MAX.into()))
                }
                Gate::Leaf(Leaf::StartsWithout(item)) => Some((item, 0, -have(item))),
                _ => None,
            };
            let input = ticks.and_then(|(item, least, most)| {
                Some((signal.raw(), items.iter().position(|&own| own == item)?, least, most))
            });
            let operands = gate.operands().iter().map(|operand| operand.raw()).collect();
            match *gate {
                _ if input.is_some() => self.inputs.extend(input),
                Gate::All(_) => self.gates.push((signal.raw(), gate.operands().len(), operands)),
                Gate::Any(_) => self.gates.push((signal.raw(), 1, operands)),
                Gate::Leaf(leaf) if leaf.is_fact() || matches!(leaf, Leaf::AtLeast(..) | Leaf::Affords(..)) => {}
                Gate::Leaf(_) | Gate::Const(_) => {
                    self.given.extend(empty_handed.signal(signal).then_some(signal.raw()))
                }
            }
            for watcher in &network.watchers[signal] {
                match *watcher {
                    Watcher::Add(counter, amount) => self.adds.push((signal.raw(), counter.raw(), amount)),
                    Watcher::Gain { item, repeats, .. } if !graph.without.contains(&item) => {
                        let add = |&(counter, weight): &(CounterId, u32)| {
                            (signal.raw(), counter.raw(), weight.saturating_mul(if repeats { u32::MAX } else { 1 }))
                        };
                        self.adds.extend(network.feeds[item].iter().map(add));
                    }
                    _ => {}
                }
            }
        }
    }
}

fn counters(compiled: &Compiled, spent_first: &[u32]) -> Vec<(u64, Vec<(u32, u32)>)> {
    let (graph, network, start) = (&compiled.graph, &compiled.network, &compiled.graph.start);
    let mut counts: IndexVec<CounterId, u64> = index_vec![0; network.counters.len()];
    for item in graph.items.indices() {
        let have = if graph.without.contains(&item) { 0 } else { copies(&start.have, item) };
        for &(counter, weight) in &network.feeds[item] {
            let held = if network.counters[counter].is_funds { 0 } else { copies(&start.held, item) };
            counts[counter] += u64::from(have.saturating_add(held).saturating_mul(weight));
        }
    }
    let spent = graph.keys_spent(|flag| start.flags.contains(&flag));
    let unused = |key: ItemId| u64::from(copies(&start.held, key).saturating_sub(spent[key]));
    for (currency, &counter) in compiled.context.currencies.iter().zip(&network.funds) {
        counts[counter] +=
            currency.var.map_or_else(|| unused(currency.worth[0].0), |var| graph.variables[var].start.max(0) as u64);
    }
    let threshold = |&signal: &Signal| (signal.raw(), network.least_for(signal, spent_first));
    counts
        .into_iter()
        .zip(&network.counters)
        .map(|(count, own)| (count, own.thresholds.iter().map(threshold).collect()))
        .collect()
}

fn filter(compiled: &Compiled, filter: &Filter) -> Vec<(i32, Outcome)> {
    let outcome = |change: &Change| match *change {
        Change::Shift(shift) => Outcome::Shift(shift.add, shift.least, shift.most),
        Change::Refill(ladder) => Outcome::Rungs(
            compiled.network.ladders[ladder].rungs.iter().map(|&(level, signal)| (level, signal.raw())).collect(),
        ),
    };
    filter.needs.into_iter().zip(filter.changes.iter().map(outcome)).take(compiled.context.levels.len()).collect()
}

fn copies(items: &[(ItemId, u32)], item: ItemId) -> u32 {
    items.iter().filter(|&&(own, _)| own == item).fold(0, |sum, &(_, copies)| sum.saturating_add(copies))
}
