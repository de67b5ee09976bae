//! How much of the circuit a flood works with. Most locations hold nothing that any rule reads, so a flood
//! that asks only whether the game is won can leave much of it alone.

use fixedbitset::FixedBitSet;

use super::circuit::{Gate, Leaf, Signal};
use super::network::{EdgeId, Network, NodeId, Rows, Watcher};
use crate::model::{FlagId, Graph};

#[derive(Debug, Default)]
pub struct Scope {
    /// The leaves that hold when a flood starts, unless the scenario withdraws them.
    pub given: Vec<Signal>,
    /// Those that hold unless a flag is set.
    pub unflagged: Vec<(Signal, FlagId)>,
    /// The other leaves that may hold then.
    pub inputs: Vec<(Signal, Leaf)>,
    /// The ANDs and ORs, in order.
    pub junctions: Vec<Signal>,
    /// The signals that add to a counter.
    pub summands: Vec<Signal>,
    pub watchers: Rows<Signal, Watcher>,
    pub leaving: Rows<NodeId, EdgeId>,
}

impl Scope {
    pub fn new(
        graph: &Graph,
        network: &Network,
        signals: impl Iterator<Item = Signal>,
        edges: impl Iterator<Item = EdgeId>,
        watchers: Vec<(Signal, Watcher)>,
    ) -> Self {
        let gates = &network.gates;
        let leaving = Rows::new(network.node_count(), edges.map(|edge| (network.edges[edge].from, edge)).collect());
        let mut scope = Self { watchers: Rows::new(gates.len(), watchers), leaving, ..Self::default() };
        for signal in signals {
            if scope.watchers[signal].iter().any(|watcher| matches!(watcher, Watcher::Add(..))) {
                scope.summands.push(signal);
            }
            match gates[signal] {
                Gate::Leaf(Leaf::Open(step)) if let Some(location) = graph.steps[step].location() => {
                    scope.unflagged.push((signal, graph.locations[location].flag))
                }
                Gate::Leaf(Leaf::Unset(flag)) => scope.unflagged.push((signal, flag)),
                Gate::Leaf(Leaf::Open(_) | Leaf::Gives(_)) => scope.given.push(signal),
                Gate::Leaf(leaf) if leaf.is_input() => scope.inputs.push((signal, leaf)),
                Gate::All(_) | Gate::Any(_) => scope.junctions.push(signal),
                Gate::Leaf(_) | Gate::Const(_) => {}
            }
        }
        scope
    }
}

/// Marks the edges that can bear on winning, and finds the scope that leads to them.
pub fn mark_relevant(graph: &Graph, network: &mut Network) {
    let count = network.gates.len();
    let ids = || network.edges.indices();
    let granters = ids().flat_map(|edge| network.grants[edge].iter().map(move |&fact| (fact, edge)));
    let granters: Rows<Signal, EdgeId> = Rows::new(count, granters.collect());
    let is_counted = |watcher: &Watcher| match *watcher {
        Watcher::Gain { item, .. } => !network.feeds[item].is_empty(),
        Watcher::GainFrom(_) | Watcher::Add(..) | Watcher::Ladder(_) => true,
        Watcher::Gate(_) | Watcher::WideAny(_) | Watcher::Edge { .. } => false,
    };
    let leads_on = |&id: &EdgeId| {
        let edge = &network.edges[id];
        edge.to.is_some_and(|to| to != edge.from || network.filters[edge.filter].may_raise())
    };

    let (mut relevant_signals, mut relevant_edges) =
        (FixedBitSet::with_capacity(count), FixedBitSet::with_capacity(network.edges.len()));
    let mut signals: Vec<Signal> =
        network.gates.indices().filter(|&signal| network.whole.watchers[signal].iter().any(is_counted)).collect();
    signals.push(network.won);
    let mut edges: Vec<EdgeId> = ids().filter(leads_on).collect();
    while !(signals.is_empty() && edges.is_empty()) {
        if let Some(signal) = signals.pop().filter(|signal| !relevant_signals.put(signal.index())) {
            signals.extend(network.gates[signal].operands());
            edges.extend(&granters[signal]);
        }
        if let Some(edge) = edges.pop().filter(|edge| !relevant_edges.put(edge.index())) {
            signals.push(network.edges[edge].gate);
            // A probe has to see every way in which a step can end, or none.
            edges.extend(network.edges[edge].step.iter().flat_map(|&step| &network.collecting[step]));
        }
    }

    let is_relevant = |watcher: &&Watcher| match **watcher {
        Watcher::Gate(gate) | Watcher::WideAny(gate) => relevant_signals.contains(gate.index()),
        Watcher::Edge { edge, .. } => relevant_edges.contains(edge.index()),
        _ => is_counted(watcher),
    };
    let relevant = || relevant_signals.ones().map(Signal::new);
    let watchers = relevant()
        .flat_map(|signal| network.whole.watchers[signal].iter().filter(is_relevant).map(move |&one| (signal, one)));
    network.relevant =
        Scope::new(graph, network, relevant(), relevant_edges.ones().map(EdgeId::new), watchers.collect());
    relevant_edges.ones().for_each(|edge| network.edges[edge].is_relevant = true);
}
