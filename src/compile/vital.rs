//! Finds the part of a network that can bear on winning. Most locations hold nothing that any rule reads, so a flood
//! that asks only whether the game is won can leave much of it alone.

use fixedbitset::FixedBitSet;

use super::circuit::{Gate, Leaf, Signal};
use super::network::{EdgeId, Network, Rows, Watcher};
use crate::model::StepId;

#[derive(Debug)]
pub struct Vital {
    /// In order.
    pub gates: Vec<Signal>,
    pub watchers: Rows<Signal, Watcher>,
}

/// Marks the vital edges, and lists the gates and watchers that lead to them.
pub fn mark(network: &mut Network, steps: usize) {
    let count = network.gates.len();
    let ids = || network.edges.indices();
    let granters = ids().flat_map(|edge| network.grants[edge].iter().map(move |&fact| (fact, edge)));
    let granters: Rows<Signal, EdgeId> = Rows::new(count, granters.collect());
    let is_collecting = |step: &StepId| network.leaves.contains_key(&Leaf::Taken(*step));
    let of_step = ids().filter_map(|edge| Some((network.edges[edge].step.filter(is_collecting)?, edge)));
    let of_step: Rows<StepId, EdgeId> = Rows::new(steps, of_step.collect());
    let is_counted = |watcher: &Watcher| match *watcher {
        Watcher::Gain { item, .. } => !network.feeds[item].is_empty(),
        Watcher::Add(..) | Watcher::Ladder(_) => true,
        Watcher::Gate(_) | Watcher::Edge(_) => false,
    };
    let leads_on = |&id: &EdgeId| {
        let edge = &network.edges[id];
        edge.to.is_some_and(|to| to != edge.from || network.filters[edge.filter].may_raise())
    };

    let (mut vital_signals, mut vital_edges) =
        (FixedBitSet::with_capacity(count), FixedBitSet::with_capacity(network.edges.len()));
    let mut signals: Vec<Signal> =
        network.gates.indices().filter(|&signal| network.watchers[signal].iter().any(is_counted)).collect();
    signals.push(network.won);
    let mut edges: Vec<EdgeId> = ids().filter(leads_on).collect();
    while !(signals.is_empty() && edges.is_empty()) {
        if let Some(signal) = signals.pop().filter(|signal| !vital_signals.put(signal.index())) {
            signals.extend(network.gates[signal].operands());
            edges.extend(&granters[signal]);
        }
        if let Some(edge) = edges.pop().filter(|edge| !vital_edges.put(edge.index())) {
            signals.push(network.edges[edge].gate);
            // A probe has to see every way in which a step can end, or none.
            edges.extend(network.edges[edge].step.iter().flat_map(|&step| &of_step[step]));
        }
    }

    let is_vital = |watcher: &&Watcher| match **watcher {
        Watcher::Gate(gate) => vital_signals.contains(gate.index()),
        Watcher::Edge(edge) => vital_edges.contains(edge.index()),
        _ => is_counted(watcher),
    };
    let vital = || vital_signals.ones().map(Signal::new);
    let watchers =
        vital().flat_map(|signal| network.watchers[signal].iter().filter(is_vital).map(move |&one| (signal, one)));
    let gates = vital().filter(|&signal| matches!(network.gates[signal], Gate::All(_) | Gate::Any(_)));
    network.vital = Vital { gates: gates.collect(), watchers: Rows::new(count, watchers.collect()) };
    vital_edges.ones().for_each(|edge| network.edges[edge].is_vital = true);
}
