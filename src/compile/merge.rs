//! Shrinks a draft into the final network: facts that never arise or that nothing reads go, nodes joined both ways by
//! free edges become one clique, and parallel edges become one.

use std::sync::OnceLock;

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::circuit::{Circuit, CounterId, Gate, Leaf, Signal};
use super::lower::{Draft, DraftEdge, Term};
use super::network::{
    Change, Counter, Edge, EdgeId, FilterId, Guess, Ladder, LadderId, Network, NodeId, Rows, Watcher,
};
use super::scope::Scopes;
use super::{CompileOptions, Context};
use crate::model::{Graph, ItemId, LocationId, StepId, VarKind};

pub fn merge(mut draft: Draft, graph: &Graph, context: &Context, options: CompileOptions) -> Network {
    // Counters read these, so they must exist before the circuit is copied.
    let mut summands: Vec<(Signal, CounterId, u32)> = Vec::new();
    for counter in draft.counters.indices().collect::<Vec<CounterId>>() {
        for (term, weight) in draft.counters[counter].clone() {
            match term {
                Term::Has(item, copies) => summands.push((draft.has(item, copies), counter, weight)),
                Term::When(signal) => summands.push((signal, counter, weight)),
                Term::Count(_) => {}
            }
        }
    }
    let mut copy = LiveCopy::new(&draft, graph, context, options);
    let mut edges = std::mem::take(&mut draft.edges);
    let cliques = cliques(&edges, draft.places.len(), options);
    let collects: IndexVec<StepId, bool> =
        graph.steps.indices().map(|step| draft.circuit.find(Leaf::Taken(step)).is_some()).collect();
    let is_kept = |step: StepId| collects[step] || (options.keep_steps && graph.steps[step].is_conditional());
    for edge in &mut edges {
        edge.from = cliques[edge.from];
        let to = edge.to.map(|to| cliques[to]);
        let keeps_outcome = edge.step.is_some_and(is_kept);
        edge.to = to.filter(|&to| keeps_outcome || to != edge.from || draft.filters.entries[edge.filter].may_raise());
    }
    let won = copy.signal(&draft.circuit, draft.won);
    let guesses =
        draft.guesses.iter().map(|&guess| Guess { when: copy.signal(&draft.circuit, guess.when), ..guess }).collect();
    let rungs: IndexVec<LadderId, Vec<(i32, Signal)>> = (draft.ladders.entries.iter())
        .map(|rungs| rungs.iter().map(|&(level, when)| (level, copy.signal(&draft.circuit, when))).collect())
        .collect();
    let mut watchers: Vec<(Signal, Watcher)> = Vec::new();
    for (signal, counter, weight) in summands {
        watchers.push((copy.signal(&draft.circuit, signal), Watcher::Add(counter, weight)));
    }
    let gained = copy.gains(&draft, graph, &mut watchers);
    let node_count = cliques.iter().max().map_or(0, |last| last.index() + 1);
    let (edges, grants) = copy.edges(&draft, &edges, node_count, |step| !options.merge || is_kept(step));

    let mut ladders: IndexVec<LadderId, Ladder> =
        rungs.into_iter().map(|rungs| Ladder { rungs, edges: Vec::new() }).collect();
    for (id, edge) in edges.iter_enumerated() {
        watchers.push((edge.gate, Watcher::Edge { edge: id, from: edge.from }));
        for change in draft.filters.entries[edge.filter].changes {
            if let Change::Refill(ladder) = change {
                ladders[ladder].edges.push(id);
            }
        }
    }
    for (id, ladder) in ladders.iter_enumerated() {
        watchers.extend(ladder.rungs.iter().map(|&(_, when)| (when, Watcher::Ladder(id))));
    }
    let Circuit { gates, leaves, .. } = copy.circuit;
    watchers.retain(|&(signal, _)| signal > Signal::TRUE);
    let counters = counters(&draft, context, &gates);
    let feeds = (draft.counters.iter_enumerated().filter(|&(counter, _)| counters[counter].most > 0)).flat_map(
        |(counter, terms)| {
            terms.iter().filter_map(move |&(term, weight)| match term {
                Term::Count(item) => Some((item, (counter, weight))),
                Term::Has(..) | Term::When(_) => None,
            })
        },
    );
    let collecting =
        edges.iter_enumerated().filter_map(|(id, edge)| Some((edge.step.filter(|&step| collects[step])?, id)));
    let mut network = Network {
        collecting: Rows::new(graph.steps.len(), collecting.collect()),
        prelude: cliques[NodeId::new(0)],
        nodes: (draft.nodes.iter())
            .map(|nodes| nodes.iter().map(|&(mode, node)| (mode, cliques[node])).collect())
            .collect(),
        first_edge: (0..=node_count)
            .map(|node| edges.raw.partition_point(|edge| edge.from.index() < node) as u32)
            .collect(),
        grants,
        edges,
        ladders,
        watchers: Rows::new(gates.len(), watchers),
        gates,
        leaves,
        feeds: Rows::new(graph.items.len(), feeds.collect()),
        counters,
        gained,
        funds: (0..context.currencies.len()).map(CounterId::new).collect(),
        won,
        scopes: Scopes::default(),
        arriving: OnceLock::new(),
        away: draft.away.iter().map(|&(node, var)| (cliques[node], var)).collect(),
        purchases: draft.purchases,
        guesses,
        filters: draft.filters.entries,
    };
    for id in network.edges.indices() {
        network.edges[id].redundant_if = match (network.edges[id].to, &network.grants[id]) {
            (Some(to), []) => network.reached(to),
            (_, &[fact]) if !network.leads_on(id) => fact,
            _ => Signal::FALSE,
        };
    }

    network
}

/// The node that stands for each draft node. Ids keep the order of discovery, which is near the order of flooding.
fn cliques(edges: &[DraftEdge], count: usize, options: CompileOptions) -> IndexVec<NodeId, NodeId> {
    let mut free: DiGraph<(), ()> = DiGraph::with_capacity(count, edges.len());
    (0..count).for_each(|_| _ = free.add_node(()));
    // The lower bound must not get through a clique by an edge that is not sure.
    let has_lower_bound = edges.iter().any(|edge| edge.is_sure);
    for edge in edges.iter().filter(|edge| options.merge && edge.target.is_none() && edge.is_sure == has_lower_bound) {
        if let (Some(to), Signal::TRUE, FilterId::FREE) = (edge.to, edge.gate, edge.filter) {
            free.add_edge(NodeIndex::new(edge.from.index()), NodeIndex::new(to.index()), ());
        }
    }
    let mut components = petgraph::algo::kosaraju_scc(&free);
    components.sort_by_cached_key(|members| members.iter().min().copied());
    let mut cliques = index_vec![NodeId::new(0); count];
    for (clique, members) in components.iter().enumerate() {
        members.iter().for_each(|member| cliques[NodeId::new(member.index())] = NodeId::new(clique));
    }
    cliques
}

fn counters(draft: &Draft, context: &Context, gates: &IndexVec<Signal, Gate>) -> IndexVec<CounterId, Counter> {
    let mut counters: IndexVec<CounterId, Counter> = (draft.counters.indices())
        .map(|counter| Counter { is_funds: counter.index() < context.currencies.len(), ..Counter::default() })
        .collect();
    let mut everything = vec![0_u32; context.currencies.len()];
    for purchase in &draft.purchases {
        everything[purchase.currency] = everything[purchase.currency].saturating_add(purchase.least);
    }
    for (signal, gate) in gates.iter_enumerated() {
        let (counter, most) = match *gate {
            Gate::Leaf(Leaf::AtLeast(counter, least)) => (counter, least),
            Gate::Leaf(Leaf::Affords(purchase, price)) => {
                let currency = draft.purchases[purchase].currency;
                (CounterId::new(currency), price.saturating_add(everything[currency]))
            }
            _ => continue,
        };
        counters[counter].most = most.max(counters[counter].most);
        counters[counter].thresholds.push(signal);
    }
    counters
}

/// Edges from one node that agree in their end, gate, filter and collecting step become one.
type Likeness = (Option<NodeId>, Signal, FilterId, Option<StepId>, bool);

/// Copies into a new circuit only the signals that are asked for.
struct LiveCopy {
    circuit: Circuit,
    copies: IndexVec<Signal, Option<Signal>>,
    /// Facts that have come alive, and whose granting edges are yet to be looked at.
    fresh: Vec<Signal>,
    keeps_places: bool,
}

impl LiveCopy {
    fn new(draft: &Draft, graph: &Graph, context: &Context, options: CompileOptions) -> Self {
        let mut copies: IndexVec<Signal, Option<Signal>> = (draft.circuit.gates.iter())
            .map(|gate| matches!(gate, Gate::Leaf(leaf) if leaf.is_fact()).then_some(Signal::FALSE))
            .collect();
        let initial = context
            .facts(|var| graph.variables[var].start)
            .chain(graph.start.flags.iter().map(|&flag| Leaf::Set(flag)));
        let granted = draft.edges.iter().flat_map(|edge| edge.grants.iter().copied());
        initial.filter_map(|leaf| draft.circuit.find(leaf)).chain(granted).for_each(|fact| copies[fact] = None);
        Self {
            circuit: Circuit::new(options.merge, draft.circuit.leaves.len()),
            copies,
            fresh: Vec::new(),
            keeps_places: options.keep_places,
        }
    }

    fn signal(&mut self, old: &Circuit, signal: Signal) -> Signal {
        if let Some(known) = self.copies[signal] {
            return known;
        }
        let copy = match &old.gates[signal] {
            &Gate::Const(holds) => Signal::from_bool(holds),
            &Gate::Leaf(leaf) => {
                self.fresh.push(signal);
                self.circuit.leaf(leaf)
            }
            gate @ (Gate::All(operands) | Gate::Any(operands)) => {
                let operands: SmallVec<[Signal; 8]> =
                    operands.iter().map(|&operand| self.signal(old, operand)).collect();
                if matches!(gate, Gate::All(_)) { self.circuit.all(operands) } else { self.circuit.any(operands) }
            }
        };
        self.copies[signal] = Some(copy);
        copy
    }

    /// Has every source of a copy watched, and returns for each item whether any source has given one.
    fn gains(
        &mut self,
        draft: &Draft,
        graph: &Graph,
        watchers: &mut Vec<(Signal, Watcher)>,
    ) -> IndexVec<ItemId, Signal> {
        let only_if = Signal::TRUE;
        let mut placed: Vec<(LocationId, Option<ItemId>, Signal)> = draft.placed.clone();
        placed.sort_unstable();
        let mut sources: Vec<(ItemId, Signal, bool)> = Vec::new();
        for ways in placed.chunk_by(|left, right| (left.0, left.1) == (right.0, right.1)) {
            let signals: Vec<Signal> = ways.iter().map(|&(_, _, signal)| self.signal(&draft.circuit, signal)).collect();
            let ((location, item, _), gives) = (ways[0], self.circuit.any(signals));
            match item {
                Some(item) => sources.push((item, gives, false)),
                None => watchers.push((gives, Watcher::GainFrom { location, only_if })),
            }
        }
        for (signal, gate) in draft.circuit.gates.iter_enumerated() {
            match *gate {
                Gate::Leaf(Leaf::Gained { item, once }) => {
                    sources.push((item, self.signal(&draft.circuit, signal), once.is_none()));
                }
                // Answers are read off these.
                Gate::Leaf(Leaf::Taken(_) | Leaf::Bought(_)) => _ = self.signal(&draft.circuit, signal),
                Gate::Leaf(Leaf::Holds(var, _) | Leaf::HoldsAny(var))
                    if self.keeps_places && graph.variables[var].kind == VarKind::Spot =>
                {
                    self.signal(&draft.circuit, signal);
                }
                _ => {}
            }
        }
        watchers
            .extend(sources.iter().map(|&(item, signal, repeats)| (signal, Watcher::Gain { item, repeats, only_if })));
        let by_item =
            Rows::new(graph.items.len(), sources.into_iter().map(|(item, signal, _)| (item, signal)).collect());
        graph.items.indices().map(|item| self.circuit.any(by_item[item].iter().copied())).collect()
    }

    /// The edges that move the player or grant a live fact, with what each grants. Parallel ones are joined, unless
    /// their steps are `kept_apart`.
    fn edges(
        &mut self,
        draft: &Draft,
        edges: &[DraftEdge],
        node_count: usize,
        kept_apart: impl Fn(StepId) -> bool,
    ) -> (IndexVec<EdgeId, Edge>, Rows<EdgeId, Signal>) {
        let old = &draft.circuit;
        let granters =
            edges.iter().enumerate().flat_map(|(index, edge)| edge.grants.iter().map(move |&fact| (fact, index)));
        let granters: Rows<Signal, usize> = Rows::new(old.gates.len(), granters.collect());
        let mut gates: Vec<Option<Signal>> = vec![None; edges.len()];
        let mut needed: Vec<usize> = (0..edges.len()).filter(|&index| edges[index].to.is_some()).collect();
        loop {
            needed.extend(self.fresh.drain(..).flat_map(|fact| &granters[fact]));
            let Some(index) = needed.pop() else { break };
            if gates[index].is_none() {
                let own = self.signal(old, edges[index].gate);
                let target = edges[index].target.map_or(Signal::TRUE, |(_, holds)| self.signal(old, holds));
                gates[index] = Some(self.circuit.and(own, target));
            }
        }

        let live = gates.iter().enumerate().filter_map(|(index, gate)| {
            Some((edges[index].from, (index, gate.filter(|&gate| gate != Signal::FALSE)?)))
        });
        let leaving: Rows<NodeId, (usize, Signal)> = Rows::new(node_count, live.collect());
        let (mut kept, mut grants) = (IndexVec::<EdgeId, Edge>::with_capacity(edges.len()), Vec::new());
        let mut ids: HashMap<Likeness, EdgeId> = HashMap::new();
        for from in (0..node_count).map(NodeId::new) {
            let first = grants.len();
            for &(index, gate) in &leaving[from] {
                let DraftEdge { to, filter, step, is_sure, grants: ref facts, .. } = edges[index];
                let entry = ids.entry((to, gate, filter, step.filter(|&step| kept_apart(step)), is_sure));
                let id = *entry.or_insert_with(|| {
                    kept.push(Edge { from, to, gate, filter, step, redundant_if: Signal::FALSE, is_sure })
                });
                grants.extend(facts.iter().filter_map(|&fact| Some((id, self.copies[fact]?))));
            }
            grants[first..].sort_unstable();
            ids.clear();
        }
        grants.dedup();
        let grants = Rows::new(kept.len(), grants);
        (kept, grants)
    }
}
