//! Decision diagrams: every inventory in one flood.
//!
//! A variable is a count, and a node asks whether it reaches a threshold. Diagrams are reduced and ordered, so two
//! that mean the same are the same [`Diagram`]. A binary diagram with a variable for each threshold would not know
//! that three of an item are also two, and would need every threshold declared before the first flood.
//!
//! Nodes are never freed. Work is rationed instead: see [`Diagrams::within`].

mod gather;
mod inventory;
mod listing;
mod primes;
mod store;
mod symbolic;

use std::cell::RefCell;
use std::sync::Arc;

use indexmap::IndexSet;

pub use inventory::Inventory;
pub use listing::{Listing, Window};
pub use primes::{Family, Primes, Range};
pub use symbolic::SymbolicFlood;

use self::store::{Operation, Store};
use super::Condition;

index_vec::define_index_type! {
    /// Something counted. A variable declared later is asked about earlier.
    pub struct Variable = u32;
}

/// A set of inventories. It means something only to the [`Diagrams`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

impl Diagram {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1);

    pub fn is_constant(self) -> bool {
        self.0 <= 1
    }
}

/// Makes and owns diagrams. Variables go by name, so diagrams from different graphs can be compared.
#[derive(Default)]
pub struct Diagrams {
    store: RefCell<Store>,
    names: RefCell<IndexSet<Arc<str>>>,
}

impl Diagrams {
    /// Runs `work`, unless that takes more than `steps`, each of which makes at most one node. Once they are used up
    /// every operation gives a meaningless result at once, so a loop in `work` must check [`Diagrams::is_spent`].
    /// Diagrams made before stay valid. Calls may nest.
    pub fn within<T>(&self, steps: u64, work: impl FnOnce() -> T) -> Option<T> {
        let before = self.store.borrow().fuel;
        let given = steps.min(before);
        self.store.borrow_mut().fuel = given;
        let result = work();
        let left = self.store.borrow().fuel;
        self.store.borrow_mut().fuel = before - (given - left);
        tracing::trace!(steps = given - left, nodes = self.store.borrow().nodes.len());
        (left > 0).then_some(result)
    }

    pub fn steps_left(&self) -> u64 {
        self.store.borrow().fuel
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left() == 0
    }

    /// Counts other work against the same ration, and says whether any is left.
    pub fn spend(&self, steps: usize) -> bool {
        self.store.borrow_mut().spend(steps as u64)
    }

    /// The variable of this name, declared if it is new.
    pub fn variable(&self, name: &str) -> Variable {
        let mut names = self.names.borrow_mut();
        Variable::new(names.get_index_of(name).unwrap_or_else(|| names.insert_full(name.into()).0))
    }

    pub fn name(&self, variable: Variable) -> Arc<str> {
        self.names.borrow()[variable.index()].clone()
    }

    pub fn at_least(&self, variable: Variable, least: u32) -> Diagram {
        self.store.borrow_mut().node(variable.raw() + 1, least, Diagram::NEVER, Diagram::ALWAYS)
    }

    pub fn in_range(&self, range: Range) -> Diagram {
        let beyond = range.most.checked_add(1).map_or(Diagram::NEVER, |more| self.at_least(range.variable, more));
        self.and_not(&self.at_least(range.variable, range.least), &beyond)
    }

    /// Whether `diagram` holds with these `counts`, by variable.
    pub fn holds(&self, mut diagram: Diagram, counts: &[u32]) -> bool {
        let store = self.store.borrow();
        while !diagram.is_constant() {
            let node = store.get(diagram);
            diagram = if counts[node.variable().index()] >= node.least { node.high } else { node.low };
        }
        diagram == Diagram::ALWAYS
    }

    /// The variable that `diagram` asks about first, and the count that it asks for.
    pub fn first_test(&self, diagram: Diagram) -> Option<(Variable, u32)> {
        let node = (!diagram.is_constant()).then(|| self.store.borrow().get(diagram))?;
        Some((node.variable(), node.least))
    }

    pub fn not(&self, diagram: Diagram) -> Diagram {
        self.and_not(&Diagram::ALWAYS, &diagram)
    }

    pub fn all(&self, operands: impl IntoIterator<Item = Diagram>) -> Diagram {
        operands.into_iter().fold(Diagram::ALWAYS, |all, operand| self.and(&all, &operand))
    }

    pub fn any(&self, operands: impl IntoIterator<Item = Diagram>) -> Diagram {
        operands.into_iter().fold(Diagram::NEVER, |any, operand| self.or(&any, &operand))
    }

    /// Entry `k` of the result is when more than `k` of `operands` hold. There are `most` entries.
    pub fn tally(&self, operands: impl IntoIterator<Item = Diagram>, most: usize) -> Vec<Diagram> {
        let mut more_than = vec![Diagram::NEVER; most];
        for operand in operands {
            for count in (0..most).rev() {
                let one_short = count.checked_sub(1).map_or(Diagram::ALWAYS, |fewer| more_than[fewer]);
                more_than[count] = self.or(&more_than[count], &self.and(&one_short, &operand));
            }
        }
        more_than
    }

    /// When the counts, each times its weight, add up to `least`.
    pub fn sum_reaches(&self, terms: &[(Variable, u32)], least: u32) -> Diagram {
        let mut terms = terms.to_vec();
        terms.sort_unstable();
        let mut store = self.store.borrow_mut();
        let mut known = store.sums.remove(&terms).unwrap_or_default();
        let diagram = store.sum_reaches(&terms, least, &mut known);
        store.sums.insert(terms, known);
        diagram
    }

    /// Rises with the chance that `diagram` holds, by 2^20 each time that doubles.
    fn likelihood(&self, diagram: Diagram) -> u32 {
        (self.store.borrow().likelihoods[diagram.0 as usize].to_bits() >> 32) as u32
    }

    /// `known`, or else both `when` and `gate`.
    #[inline]
    fn widen(&self, known: Diagram, when: Diagram, gate: Diagram) -> Diagram {
        let mut store = self.store.borrow_mut();
        if store.fuel == 0 { known } else { store.widen(known, when, gate) }
    }

    #[inline]
    fn apply(&self, operation: Operation, left: Diagram, right: Diagram) -> Diagram {
        let mut store = self.store.borrow_mut();
        // With nothing new ever arriving, a flood that has run out drains its queues and stops.
        if store.fuel == 0 { Diagram::NEVER } else { store.apply(operation, left, right) }
    }
}

impl Condition for Diagrams {
    type When = Diagram;

    fn never(&self) -> Diagram {
        Diagram::NEVER
    }

    fn always(&self) -> Diagram {
        Diagram::ALWAYS
    }

    fn is_never(&self, when: &Diagram) -> bool {
        *when == Diagram::NEVER
    }

    fn and(&self, left: &Diagram, right: &Diagram) -> Diagram {
        self.apply(Operation::And, *left, *right)
    }

    fn or(&self, left: &Diagram, right: &Diagram) -> Diagram {
        self.apply(Operation::Or, *left, *right)
    }

    fn and_not(&self, left: &Diagram, right: &Diagram) -> Diagram {
        self.apply(Operation::AndNot, *left, *right)
    }
}
