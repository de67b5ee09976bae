//! The part of the network that a flood works with, in the tables that it reads.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::Compiled;
use super::circuit::{CounterId, Gate, Leaf, Signal};
use super::network::{EdgeId, Network, NodeId, Rows, Watcher};
use super::relevance::relevant;
use crate::model::{FlagId, Graph, ItemId};

/// Working out an OR of more operands than this, each time that one grows, would make a flood quadratic.
const WIDE: usize = 128;

/// Most questions need only one of these, so each is made on first use.
#[derive(Debug, Default)]
pub struct Scopes {
    whole: OnceLock<Scope>,
    relevant: OnceLock<Scope>,
    /// `None` if no edge only refills.
    coarse: OnceLock<Option<Scope>>,
}

impl Compiled {
    pub fn whole_scope(&self) -> &Scope {
        let network = &self.network;
        network.scopes.whole.get_or_init(|| {
            let edges = (0..network.edges.len()).collect();
            Scope::new(&self.graph, network, network.gates.indices(), edges, network.all_watchers().collect())
        })
    }

    /// The part that can bear on winning. With `coarse`, for a flood that leaves refillables out.
    pub fn relevant_scope(&self, coarse: bool) -> &Scope {
        let network = &self.network;
        // A refill up to a maximum has an edge for each size of tank, and those can be most of the circuit.
        let only_refills = |id: EdgeId| {
            let edge = &network.edges[id];
            edge.to == Some(edge.from) && network.leads_on(id) && network.grants[id].is_empty()
        };
        let without_refills =
            || network.edges.indices().any(only_refills).then(|| relevant(self, |id| !only_refills(id)));
        if coarse && let Some(scope) = network.scopes.coarse.get_or_init(without_refills) {
            return scope;
        }
        network.scopes.relevant.get_or_init(|| relevant(self, |_| true))
    }
}

/// Some of the signals and edges of a network. A flood does not work out the rest.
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
    /// The gates that each signal is an operand of, apart from wide ORs.
    pub readers: Rows<Signal, Signal>,
    pub watchers: Rows<Signal, Watcher>,
    pub edges: FixedBitSet,
    pub leaving: Rows<NodeId, OutEdge>,
    /// The locations whose being empty makes some signal false.
    pub locations: FixedBitSet,
    /// The items whose count, or whose cap, some signal depends on.
    pub items: FixedBitSet,
}

/// As much of an edge as it takes to see that crossing it would bring nothing new.
#[derive(Clone, Copy, Debug)]
pub struct OutEdge {
    pub edge: EdgeId,
    pub gate: Signal,
    /// See [`Edge::redundant_if`](super::network::Edge::redundant_if).
    pub redundant_if: Signal,
}

impl OutEdge {
    #[inline(always)]
    pub fn of(network: &Network, id: EdgeId) -> Self {
        Self { edge: id, gate: network.edges[id].gate, redundant_if: network.edges[id].redundant_if }
    }
}

impl Scope {
    /// `signals` has the operands of each of its gates.
    pub fn new(
        graph: &Graph,
        network: &Network,
        signals: impl Iterator<Item = Signal>,
        edges: FixedBitSet,
        mut watchers: Vec<(Signal, Watcher)>,
    ) -> Self {
        let (gates, mut readers) = (&network.gates, Vec::new());
        let mut scope = Self { items: FixedBitSet::with_capacity(graph.items.len()), ..Self::default() };
        let mut counters = FixedBitSet::with_capacity(network.counters.len());
        let mut has_open_location = false;
        for signal in signals {
            match gates[signal] {
                Gate::Leaf(Leaf::Open(step)) if let Some(location) = graph.steps[step].location() => {
                    scope.unflagged.push((signal, graph.locations[location].flag))
                }
                Gate::Leaf(Leaf::Unset(flag)) => scope.unflagged.push((signal, flag)),
                Gate::Leaf(Leaf::Open(_)) => scope.given.push(signal),
                Gate::Leaf(Leaf::Gives(location)) => {
                    scope.given.push(signal);
                    scope.locations.grow_and_insert(location.index());
                }
                Gate::Leaf(leaf) if leaf.is_input() => {
                    scope.inputs.push((signal, leaf));
                    scope.items.extend(leaf.item().map(ItemId::index));
                    has_open_location |= matches!(leaf, Leaf::Takeable(_));
                }
                Gate::Leaf(leaf) => counters.extend(network.counter_of(leaf).map(CounterId::index)),
                Gate::Any(ref operands) if operands.len() > WIDE => {
                    scope.junctions.push(signal);
                    watchers.extend(operands.iter().map(|&operand| (operand, Watcher::WideAny(signal))));
                }
                Gate::All(ref operands) | Gate::Any(ref operands) => {
                    scope.junctions.push(signal);
                    readers.extend(operands.iter().map(|&operand| (operand, signal)));
                }
                Gate::Const(_) => {}
            }
        }
        let is_counted = |item: &ItemId| network.feeds[*item].iter().any(|feed| counters.contains(feed.0.index()));
        // Any item may lie in an open location, where its cap decides whether the location can be visited.
        let counted = graph.items.indices().filter(|item| has_open_location || is_counted(item));
        scope.items.extend(counted.map(ItemId::index));
        scope.summands = watchers.iter().filter(|one| matches!(one.1, Watcher::Add(..))).map(|one| one.0).collect();
        scope.summands.sort_unstable();
        scope.summands.dedup();
        let leaving = edges.ones().map(EdgeId::new).map(|edge| (network.edges[edge].from, OutEdge::of(network, edge)));
        Self {
            readers: Rows::new(gates.len(), readers),
            watchers: Rows::new(gates.len(), watchers),
            leaving: Rows::new(network.node_count(), leaving.collect()),
            edges,
            ..scope
        }
    }
}
