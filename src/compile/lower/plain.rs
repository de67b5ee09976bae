//! Lowers the steps that are no more than a gate. Most are, and they need no paths followed.

use smallvec::SmallVec;

use super::draft::{DraftEdge, Place};
use super::effect::Run;
use super::{Lowering, Path, Traits};
use crate::compile::circuit::{Leaf, Signal};
use crate::compile::network::{FilterId, NodeId};
use crate::compile::{Mode, Move};
use crate::model::{Part, SpotId};

/// What a step does, which is the same in every mode.
#[derive(Clone, Copy)]
pub enum Shape {
    Exit(SpotId),
    /// A visit to a location, with what it asks besides its rule and the two facts that it grants.
    Visit {
        gate: Signal,
        facts: [Signal; 2],
    },
    Intricate,
}

impl Lowering<'_> {
    /// Returns whether the step was plain, and so is done with.
    pub(super) fn plain_step(&mut self, node: NodeId, spot: SpotId, mode: Mode, candidate: Move) -> bool {
        if self.traits(Part::Rule(candidate.req)).contains(Traits::LEVEL) {
            return false;
        }
        let shape = self.shapes[candidate.step].unwrap_or_else(|| self.shape(spot, candidate));
        // The areas that a global step enters depend on where it is taken.
        self.shapes[candidate.step] = self.graph.steps[candidate.step].from.map(|_| shape);
        let (to, open, grants) = match shape {
            Shape::Exit(to) => (to, Signal::TRUE, SmallVec::new()),
            Shape::Visit { gate, facts } => (spot, gate, facts.into_iter().collect()),
            Shape::Intricate => return false,
        };
        let rule = self.may(candidate.req, true, &Path::new(Some(spot), mode));
        if rule != Signal::FALSE {
            let (to, gate) = (self.draft.node(Place::Spot(to, mode)), self.draft.circuit.and(open, rule));
            self.draft.edges.push(DraftEdge {
                grants,
                ..DraftEdge::new(node, Some(to), gate, FilterId::FREE, Some(candidate.step))
            });
        }
        true
    }

    fn shape(&mut self, from: SpotId, candidate: Move) -> Shape {
        let (graph, step) = (self.graph, &self.graph.steps[candidate.step]);
        let (to, items) = (graph.fixed_destination(candidate.step), self.items_with_effects(step));
        let mut effects =
            graph.effects_of(step, Some(from), to).chain(items.into_iter().map(|item| graph.items[item].collect));
        let does_more = effects.any(|effect| self.traits(Part::Effect(effect)).contains(Traits::MATTERS));
        if does_more || step.lock.is_some() || !step.prices.is_empty() {
            return Shape::Intricate;
        }
        match (to, step.location()) {
            (Some(to), None) if !candidate.collects => Shape::Exit(to),
            (_, Some(location)) if step.to.is_none() && step.from.is_some() => {
                self.run = Run::new(NodeId::new(0), None, graph.withholding);
                let gate = self.unspent(candidate.step);
                self.place(location, candidate.step);
                let facts = [Leaf::Taken(candidate.step), Leaf::Set(graph.locations[location].flag)];
                Shape::Visit { gate, facts: facts.map(|fact| self.draft.circuit.leaf(fact)) }
            }
            _ => Shape::Intricate,
        }
    }
}
