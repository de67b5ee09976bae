//! Finds a few items with which a tour that is stuck could go on.

use super::{Stretch, Tour};
use crate::model::{ItemId, LocationId, LocationRole, StepId};
use crate::play::State;
use crate::solve::find::walk::{Achiever, Subgoal};

impl Tour<'_> {
    /// Copies that open something new, none of them spare, and all of one item if that can be. `None` if all that are
    /// yet to be collected would open nothing.
    pub(super) fn lacking(&mut self, stuck: &Stretch) -> Option<Vec<ItemId>> {
        let all = self.uncollected(&stuck.state);
        let with_all = (self.way_on(stuck, &all)?, all.clone());
        let with_one = |copies: &[ItemId]| Some((self.way_on(stuck, copies)?, copies.to_vec()));
        let (way, mut needed) = all.chunk_by(ItemId::eq).find_map(with_one).unwrap_or(with_all);
        let is_enough = |copies: &[ItemId]| {
            let state = self.after(&self.holding(&stuck.state, copies), &way);
            state.is_some_and(|state| self.play.wins(&state) || self.ends_in_subgoal(&way))
        };
        crate::solve::minimise(&mut needed, is_enough);
        (!needed.is_empty()).then_some(needed)
    }

    /// The way to the nearest subgoal that only `copies` open.
    fn way_on(&mut self, stuck: &Stretch, copies: &[ItemId]) -> Option<Vec<StepId>> {
        let (state, graph, step_facts) = (self.holding(&stuck.state, copies), self.play.graph, self.step_facts);
        if self.play.wins(&state) {
            return Some(Vec::new());
        }
        let is_check = |step: StepId| {
            graph.steps[step].location().is_some_and(|location| graph.locations[location].role == LocationRole::Check)
        };
        let is_new = |achiever: Achiever| {
            let is_worthwhile = match achiever.subgoal {
                Subgoal::Step(step) => is_check(step) || step_facts.is_useful(step),
                Subgoal::Map(_) => false,
                Subgoal::Win => true,
            };
            is_worthwhile && stuck.openings.iter().all(|opening| opening.subgoal != achiever.subgoal)
        };
        let found = self.scout.walk(&state, self.budget.left() as usize, is_new);
        _ = self.budget.spend(self.scout.labels());
        found.map(|achiever| self.scout.way_to(&achiever))
    }

    fn ends_in_subgoal(&self, way: &[StepId]) -> bool {
        way.last().is_some_and(|last| self.step_facts.collecting.binary_search(last).is_ok())
    }

    pub(super) fn uncollected(&self, state: &State) -> Vec<ItemId> {
        let is_there = |&&(_, location): &&(ItemId, LocationId)| !state.flag(self.play.graph.locations[location].flag);
        self.movable.iter().filter(is_there).map(|&(item, _)| item).collect()
    }

    fn holding(&self, state: &State, copies: &[ItemId]) -> State {
        let mut state = state.clone();
        copies.iter().for_each(|&item| self.play.give(&mut state, item));
        state
    }
}
