//! Lowers a visit to an open location, in which any item of the pool may come to lie.
//!
//! The flood looks the item up when it gains it. Only an item with an effect needs a branch of its own.

use super::Lowering;
use super::effect::Paths;
use crate::compile::circuit::{Leaf, Signal};
use crate::model::{EffectId, ItemId, LocationId, Step, Withholding};

impl Lowering<'_> {
    pub(super) fn open_location_of(&self, step: &Step) -> Option<LocationId> {
        step.location().filter(|location| self.open_locations.binary_search(location).is_ok())
    }

    /// The items with an effect that `step` may give.
    pub(super) fn items_with_effects(&self, step: &Step) -> Vec<ItemId> {
        let has_effect = |&item: &ItemId| self.graph.items[item].has_effect();
        match self.open_location_of(step) {
            Some(_) => self.pool_with_effects.clone(),
            None => self.graph.item_of(step).filter(has_effect).into_iter().collect(),
        }
    }

    /// When what lies at `location` would not have the step refused.
    pub(super) fn takeable(&mut self, location: LocationId) -> Signal {
        if self.run.withholding == Withholding::GivesNothing {
            return Signal::TRUE;
        }
        let mut effect_runs = vec![self.draft.circuit.leaf(Leaf::Inert(location))];
        for item in self.pool_with_effects.clone() {
            let (unrefused, circuit) = (self.unrefused(self.graph.items[item].collect), &mut self.draft.circuit);
            let lies = circuit.leaf(Leaf::Lies(location, item));
            effect_runs.push(circuit.and(lies, unrefused));
        }
        let circuit = &mut self.draft.circuit;
        let [takeable, empty] = [Leaf::Takeable(location), Leaf::Empty(location)].map(|leaf| circuit.leaf(leaf));
        let effect_runs = circuit.any(effect_runs);
        let gives = circuit.and(takeable, effect_runs);
        circuit.or(gives, empty)
    }

    /// Runs the effect of whatever lies at `location`.
    pub(super) fn collect_from(&mut self, location: LocationId, paths: Paths) -> Paths {
        let (mut effects, mut guards, mut idle) = (Vec::new(), Vec::new(), Vec::new());
        for item in self.pool_with_effects.clone() {
            let (withheld, circuit) = (self.withheld(item), &mut self.draft.circuit);
            let gained =
                [Leaf::Lies(location, item), Leaf::Gives(location), Leaf::Allowed(item)].map(|leaf| circuit.leaf(leaf));
            effects.push(self.graph.items[item].collect);
            guards.push(circuit.all(gained));
            idle.push(circuit.and(gained[0], withheld));
        }
        if effects.is_empty() {
            return paths;
        }
        idle.extend([Leaf::Inert(location), Leaf::Empty(location)].map(|leaf| self.draft.circuit.leaf(leaf)));
        effects.push(EffectId::NOTHING);
        guards.push(self.draft.circuit.any(idle));
        self.branch(paths, effects, |_, _| &guards)
    }
}
