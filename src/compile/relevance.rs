//! Finds what can bear on winning. Most locations hold nothing that any rule on the way reads, so a flood that asks only
//! whether the game is won can leave much of the network alone.

use fixedbitset::FixedBitSet;

use super::Compiled;
use super::circuit::{CounterId, Gate, Leaf, Signal};
use super::network::{EdgeId, Network, Rows, Watcher};
use super::scope::Scope;
use crate::model::{Graph, ItemId};

/// What can bear on winning, or on a visit to an open location, by way of the edges that are kept.
pub fn relevant(compiled: &Compiled, is_kept: impl Fn(EdgeId) -> bool) -> Scope {
    let Compiled { graph, open_locations, network, .. } = compiled;
    let mut watchers: Vec<(Signal, Watcher)> =
        network.all_watchers().map(|(signal, watcher)| bypass_gives_gate(network, signal, watcher)).collect();
    let ways = open_locations.iter().flat_map(|&location| &graph.locations[location].steps);
    let ends = ways.map(|&way| network.signal(Leaf::Taken(way))).chain([network.won]).collect();
    let cone = Cone::new(graph, network, &watchers, ends, &is_kept);
    watchers.retain(|&(_, watcher)| match watcher {
        Watcher::Edge { edge, .. } => cone.edges.contains(edge.index()),
        Watcher::Gain { item, .. } => cone.items.contains(item.index()),
        Watcher::Add(counter, _) => cone.counters.contains(counter.index()),
        Watcher::GainFrom { .. } | Watcher::Ladder(_) | Watcher::WideAny(_) => true,
    });
    Scope::new(graph, network, cone.signals.ones().map(Signal::new), cone.edges, watchers)
}

/// A location gives its item when its step is taken and it is not empty. The second is fixed from the start, so a gain can
/// watch the step itself, which saves a gate for each location.
fn bypass_gives_gate(network: &Network, signal: Signal, mut watcher: Watcher) -> (Signal, Watcher) {
    if let Watcher::Gain { only_if, .. } | Watcher::GainFrom { only_if, .. } = &mut watcher
        && let Gate::All(operands) = &network.gates[signal]
        && let [first, second] = operands[..]
    {
        for (taken, gives) in [(first, second), (second, first)] {
            if let (Gate::Leaf(Leaf::Taken(_)), Gate::Leaf(Leaf::Gives(_))) =
                (&network.gates[taken], &network.gates[gives])
            {
                *only_if = gives;
                return (taken, watcher);
            }
        }
    }
    (signal, watcher)
}

/// The cone of influence of some signals and of every edge that leads on. It is closed under the operands of a gate, the
/// edges that grant a fact, the gate of an edge, and what adds to a counter, so nothing outside can change anything inside.
struct Cone {
    signals: FixedBitSet,
    edges: FixedBitSet,
    counters: FixedBitSet,
    items: FixedBitSet,
}

impl Cone {
    fn new(
        graph: &Graph,
        network: &Network,
        watchers: &[(Signal, Watcher)],
        mut signals: Vec<Signal>,
        is_kept: &dyn Fn(EdgeId) -> bool,
    ) -> Self {
        let ids = || network.edges.indices();
        let granters = ids().flat_map(|edge| network.grants[edge].iter().map(move |&fact| (fact, edge)));
        let granters: Rows<Signal, EdgeId> = Rows::new(network.gates.len(), granters.collect());
        let terms = graph.items.indices().flat_map(|item| network.feeds[item].iter().map(move |feed| (feed.0, item)));
        let terms: Rows<CounterId, ItemId> = Rows::new(network.counters.len(), terms.collect());
        let (mut sources, mut summands) = (Vec::new(), Vec::new());
        for &(signal, watcher) in watchers {
            match watcher {
                Watcher::Gain { item, only_if, .. } => sources.extend([(item, signal), (item, only_if)]),
                Watcher::GainFrom { only_if, .. } => signals.extend([signal, only_if]),
                Watcher::Add(counter, _) => summands.push((counter, signal)),
                Watcher::Ladder(_) => signals.push(signal),
                Watcher::WideAny(_) | Watcher::Edge { .. } => {}
            }
        }
        let sources: Rows<ItemId, Signal> = Rows::new(graph.items.len(), sources);
        let summands: Rows<CounterId, Signal> = Rows::new(network.counters.len(), summands);
        let mut edges: Vec<EdgeId> = ids().filter(|&id| network.leads_on(id)).collect();
        // What can be earned is read off to see whether a win costs too much.
        let mut counters = network.funds.clone();

        let mut cone = Self {
            signals: FixedBitSet::with_capacity(network.gates.len()),
            edges: FixedBitSet::with_capacity(network.edges.len()),
            counters: FixedBitSet::with_capacity(network.counters.len()),
            items: FixedBitSet::with_capacity(graph.items.len()),
        };
        while !(signals.is_empty() && edges.is_empty() && counters.is_empty()) {
            if let Some(signal) = signals.pop().filter(|signal| !cone.signals.put(signal.index())) {
                signals.extend(
                    network.gates[signal].operands().iter().filter(|operand| !cone.signals.contains(operand.index())),
                );
                edges.extend(&granters[signal]);
                if let Gate::Leaf(leaf) = network.gates[signal] {
                    counters.extend(network.counter_of(leaf));
                }
            }
            if let Some(edge) = edges.pop().filter(|&edge| is_kept(edge) && !cone.edges.put(edge.index())) {
                signals.push(network.edges[edge].gate);
                // A probe has to see every way in which a step can end, or none.
                edges.extend(network.edges[edge].step.iter().flat_map(|&step| &network.collecting[step]));
            }
            if let Some(counter) = counters.pop().filter(|counter| !cone.counters.put(counter.index())) {
                signals.extend(&summands[counter]);
                for &item in terms[counter].iter().filter(|item| !cone.items.put(item.index())) {
                    signals.extend(&sources[item]);
                }
            }
        }
        cone
    }
}
