//! Writes the network of an exact game as a logic program, whose inputs say which locations give their items.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::program::{Atom, Body, Program};
use crate::compile::{CounterId, EdgeId, Gate, Leaf, NodeId, Signal};
use crate::flood::{Bit, Contributor, Flood, Observer, Scenario};
use crate::model::{ItemId, LocationId};
use crate::solve::{Budget, Solver};

/// How many atoms are derived in the time that a search looks at one state.
const ATOMS_A_STATE: usize = 256;

/// What a flood with every location giving has derived. What it never derives, no smaller set does.
#[derive(Default)]
struct Derived {
    edges: Vec<EdgeId>,
    signals: FixedBitSet,
    summands: Vec<(CounterId, u32, Contributor)>,
}

impl Observer for Derived {
    type Mark = ();

    fn wants_every_crossing(&self) -> bool {
        true
    }

    fn crossed(&mut self, edge: EdgeId, _: ()) {
        self.edges.push(edge);
    }

    fn raised(&mut self, signal: Signal, _: Option<()>) {
        self.signals.grow_and_insert(signal.index());
    }

    fn added(&mut self, counter: CounterId, amount: u32, source: Contributor) {
        self.summands.push((counter, amount, source));
    }
}

/// `None` if a program cannot say it: the game is not exact, has levels or prices, or tests that a location is empty.
pub fn translate(solver: &Solver<'_>, locations: &[LocationId], budget: &Budget) -> Option<Program> {
    let (compiled, graph, network) = (solver.compiled, &solver.compiled.graph, &solver.compiled.network);
    let is_plain = |item: ItemId| !graph.items[item].has_effect() && !graph.without.contains(&item);
    let ways = locations.iter().flat_map(|&location| &graph.locations[location].steps);
    if !compiled.exact
        || !compiled.context.levels.is_empty()
        || !network.purchases.is_empty()
        || !ways.filter_map(|&step| graph.item_of(&graph.steps[step])).all(is_plain)
    {
        return None;
    }
    let scenario = Scenario { until_won: false, ..solver.scenario(true) };
    let flood = Flood::observed(compiled, &Bit, &scenario, Derived::default());
    let derived = &flood.observer;

    let of_signal = |signal: Signal| Atom::new(locations.len() + signal.index());
    let of_node = |node: NodeId| Atom::new(locations.len() + network.gates.len() + node.index());
    let (always, never) = (Body::all([]), Body::any([]));
    let mut bodies: IndexVec<Atom, Body> =
        index_vec![never; locations.len() + network.gates.len() + network.node_count()];
    let mut summands: IndexVec<CounterId, Vec<(Atom, u32)>> = index_vec![Vec::new(); network.counters.len()];
    for &(counter, amount, source) in &derived.summands {
        let adds = bodies.push(Body::all([source.signal, source.only_if].map(of_signal)));
        summands[counter].push((adds, amount));
    }
    for (signal, gate) in network.gates.iter_enumerated().filter(|&(signal, _)| *flood.signal(signal)) {
        let body = match *gate {
            Gate::All(ref operands) => Body::all(operands.iter().copied().map(of_signal)),
            Gate::Any(ref operands) => Body::any(operands.iter().copied().map(of_signal)),
            Gate::Leaf(Leaf::AtLeast(counter, least)) => Body { least, operands: summands[counter].clone() },
            Gate::Leaf(_) if derived.signals.contains(signal.index()) => continue,
            Gate::Leaf(_) | Gate::Const(_) => always.clone(),
        };
        bodies[of_signal(signal)] = body;
    }
    for (input, &location) in locations.iter().enumerate() {
        if let Some(&gives) = network.leaves.get(&Leaf::Gives(location)) {
            bodies[of_signal(gives)] = Body::any([Atom::new(input)]);
        }
    }
    let mut edges = derived.edges.clone();
    edges.sort_unstable();
    edges.dedup();
    bodies[of_node(network.prelude)] = always;
    for id in edges {
        let edge = &network.edges[id];
        let crossed = bodies.push(Body::all([of_node(edge.from), of_signal(edge.gate)]));
        for head in network.grants[id].iter().copied().map(of_signal).chain(edge.to.map(of_node)) {
            bodies[head].operands.push((crossed, 1));
        }
    }
    let mut program =
        Program::new(locations.len(), bodies, of_signal(network.won)).simplified().with_ordered_thresholds();
    // That takes a derivation for each atom.
    let cost = program.bodies.len().pow(2) / ATOMS_A_STATE;
    if cost as u64 <= budget.left() / 4 {
        _ = budget.spend(cost);
        program = program.without_circular_operands().simplified();
    }

    Some(program)
}
