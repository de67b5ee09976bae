//! A positive logic program: threshold gates that may feed back into each other. An atom holds only if it can be derived.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

index_vec::define_index_type! { pub struct Atom = u32; }

/// Holds once the weights of the operands that hold add up to `least`.
#[derive(Clone, Debug)]
pub struct Body {
    pub least: u32,
    pub operands: Vec<(Atom, u32)>,
}

pub struct Program {
    /// The first atoms hold only if they are given.
    pub inputs: usize,
    pub bodies: IndexVec<Atom, Body>,
    pub goal: Atom,
    /// The atoms that each is an operand of, with its weight there.
    pub users: IndexVec<Atom, Vec<(Atom, u32)>>,
}

impl Body {
    pub fn all(operands: impl IntoIterator<Item = Atom>) -> Self {
        let any = Self::any(operands);
        Self { least: any.operands.len() as u32, ..any }
    }

    pub fn any(operands: impl IntoIterator<Item = Atom>) -> Self {
        Self { least: 1, operands: operands.into_iter().map(|operand| (operand, 1)).collect() }
    }

    pub fn is_any(&self) -> bool {
        self.operands.iter().all(|&(_, weight)| weight >= self.least)
    }

    pub fn is_all(&self) -> bool {
        let total: u64 = self.operands.iter().map(|&(_, weight)| u64::from(weight)).sum();
        total >= u64::from(self.least)
            && self.operands.iter().all(|&(_, weight)| total - u64::from(weight) < u64::from(self.least))
    }
}

impl Program {
    pub fn new(inputs: usize, bodies: IndexVec<Atom, Body>, goal: Atom) -> Self {
        let mut users = index_vec![Vec::new(); bodies.len()];
        for (atom, body) in bodies.iter_enumerated() {
            body.operands.iter().for_each(|&(operand, weight)| users[operand].push((atom, weight)));
        }
        Self { inputs, bodies, goal, users }
    }

    /// For each input that is only ever counted, the atom that is added up: itself, or the one AND that it feeds.
    pub fn counted_inputs(&self) -> Vec<Option<Atom>> {
        let is_summand = |&atom: &Atom| {
            let is_sum = |&(user, _): &(Atom, u32)| !self.bodies[user].is_all() && !self.bodies[user].is_any();
            atom != self.goal && !self.users[atom].is_empty() && self.users[atom].iter().all(is_sum)
        };
        (0..self.inputs)
            .map(Atom::new)
            .map(|input| Some(self.sole_gate(input).unwrap_or(input)).filter(is_summand))
            .collect()
    }

    /// The AND that `input` feeds, if that is all that it does.
    pub fn sole_gate(&self, input: Atom) -> Option<Atom> {
        match self.users[input][..] {
            [(gate, _)] if self.bodies[gate].is_all() && input != self.goal => Some(gate),
            _ => None,
        }
    }

    /// The atoms that follow from the `given` inputs.
    pub fn derive(&self, given: impl IntoIterator<Item = usize>) -> FixedBitSet {
        self.derive_without(given, None)
    }

    fn derive_without(&self, given: impl IntoIterator<Item = usize>, blocked: Option<Atom>) -> FixedBitSet {
        let mut run = Propagation::new(self, blocked);
        given.into_iter().for_each(|input| run.give(input));
        let holding = self.bodies.indices().filter(|&atom| run.holds(atom) && Some(atom) != blocked);
        let mut derived = FixedBitSet::with_capacity(self.bodies.len());
        derived.extend(holding.map(Atom::index));
        derived
    }

    /// Gives each input in `order` unless the goal would then hold, and returns the others. Those given are a maximal losing
    /// set, so each of the others is pivotal.
    pub fn cut(&self, order: &[usize]) -> Vec<usize> {
        let (mut run, mut cut) = (Propagation::new(self, None), Vec::new());
        if run.holds(self.goal) {
            return cut;
        }
        for &input in order {
            run.give(input);
            if run.holds(self.goal) {
                run.undo();
                cut.push(input);
            }
        }
        cut
    }

    /// With each threshold of a sum also asking for the one below. A SAT solver would take long to see that for itself.
    pub fn with_ordered_thresholds(&self) -> Self {
        let mut sums: Vec<Atom> = self.bodies.indices().filter(|&atom| self.bodies[atom].operands.len() > 1).collect();
        sums.sort_by_key(|&atom| (&self.bodies[atom].operands, self.bodies[atom].least));
        let mut bodies = self.bodies.clone();
        for pair in sums.windows(2) {
            let (lower, higher) = (&self.bodies[pair[0]], &self.bodies[pair[1]]);
            if lower.operands == higher.operands && lower.least < higher.least {
                let sum = bodies.push(higher.clone());
                bodies[pair[1]] = Body::all([pair[0], sum]);
            }
        }
        Self::new(self.inputs, bodies, self.goal)
    }

    /// Without the operands that no derivation uses, because they hold only once their user does. That cuts most loops.
    pub fn without_circular_operands(&self) -> Self {
        let mut bodies = self.bodies.clone();
        for (atom, body) in bodies.iter_mut_enumerated().filter(|(_, body)| !body.is_all() && body.operands.len() > 1) {
            let before = self.derive_without(0..self.inputs, Some(atom));
            body.operands.retain(|operand| before.contains(operand.0.index()));
        }
        Self::new(self.inputs, bodies, self.goal)
    }

    /// Without the atoms that the inputs do not decide, that only repeat another, or that the goal does not depend on.
    pub fn simplified(&self) -> Self {
        let (always, ever) = (self.derive([]), self.derive(0..self.inputs));
        let fold = |(atom, body): (Atom, &Body)| {
            let mut folded = Body { least: body.least, operands: Vec::new() };
            for &(operand, weight) in &body.operands {
                if always.contains(operand.index()) {
                    folded.least = folded.least.saturating_sub(weight);
                } else if ever.contains(operand.index()) {
                    folded.operands.push((operand, weight));
                }
            }
            folded.operands.retain(|_| folded.least > 0 && ever.contains(atom.index()));
            folded
        };
        let folded: IndexVec<Atom, Body> = self.bodies.iter_enumerated().map(fold).collect();
        // Such a chain ends, since each of its atoms can be derived.
        let original = |mut atom: Atom| {
            while let [(only, _)] = folded[atom].operands[..] {
                atom = only;
            }
            atom
        };
        let mut kept: indexmap::IndexSet<Atom> = (0..self.inputs).map(Atom::new).collect();
        let goal = Atom::new(kept.insert_full(original(self.goal)).0);
        let mut bodies: IndexVec<Atom, Body> = IndexVec::new();
        while let Some(&atom) = kept.get_index(bodies.len()) {
            let renamed = |&(operand, weight): &(Atom, u32)| (Atom::new(kept.insert_full(original(operand)).0), weight);
            let mut operands: Vec<(Atom, u32)> = folded[atom].operands.iter().map(renamed).collect();
            operands.retain(|&(operand, _)| operand != bodies.next_idx());
            operands.sort_unstable();
            operands.dedup_by(|later, first| {
                let is_same = later.0 == first.0;
                if is_same {
                    first.1 = first.1.saturating_add(later.1);
                }
                is_same
            });
            bodies.push(Body { least: folded[atom].least, operands });
        }
        Self::new(self.inputs, bodies, goal)
    }
}

/// Forward chaining from the inputs that are given so far, with one level of undo.
struct Propagation<'a> {
    program: &'a Program,
    /// An atom that adds to no other.
    blocked: Option<Atom>,
    /// The weight that each atom still lacks.
    lacking: IndexVec<Atom, u32>,
    /// What the last input changed, with the values from before.
    trail: Vec<(Atom, u32)>,
    open: Vec<Atom>,
}

impl<'a> Propagation<'a> {
    fn new(program: &'a Program, blocked: Option<Atom>) -> Self {
        let lacking: IndexVec<Atom, u32> = program.bodies.iter().map(|body| body.least).collect();
        let open = lacking.indices().filter(|&atom| lacking[atom] == 0).collect();
        let mut run = Self { program, blocked, lacking, trail: Vec::new(), open };
        run.propagate();
        run
    }

    fn holds(&self, atom: Atom) -> bool {
        self.lacking[atom] == 0
    }

    fn give(&mut self, input: usize) {
        self.trail.clear();
        self.add(Atom::new(input), u32::MAX);
        self.propagate();
    }

    fn undo(&mut self) {
        self.trail.drain(..).rev().for_each(|(atom, lacked)| self.lacking[atom] = lacked);
    }

    fn add(&mut self, atom: Atom, weight: u32) {
        let lacked = self.lacking[atom];
        if lacked > 0 {
            self.trail.push((atom, lacked));
            self.lacking[atom] = lacked.saturating_sub(weight);
            if lacked <= weight {
                self.open.push(atom);
            }
        }
    }

    fn propagate(&mut self) {
        while let Some(atom) = self.open.pop() {
            if Some(atom) != self.blocked {
                self.program.users[atom].iter().for_each(|&(user, weight)| self.add(user, weight));
            }
        }
    }
}
