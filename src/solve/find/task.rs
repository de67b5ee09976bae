//! One query, as the search for a route sees it.

use std::cell::RefCell;

use fixedbitset::FixedBitSet;

use super::{Focus, StepFacts};
use crate::compile::{Compiled, Signal};
use crate::flood::Scenario;
use crate::model::StepId;
use crate::play::{Play, State};
use crate::solve::{Query, Solver};

pub struct Task<'a> {
    solver: &'a Solver<'a>,
    query: &'a Query<'a>,
    pub compiled: &'a Compiled,
    pub step_facts: &'a StepFacts,
    /// Of the folded graph.
    pub play: Play<'a>,
    /// A route that wins a similar game. May be empty.
    pub similar: &'a [StepId],
    /// The facts that refinement has ruled out so far.
    pub impossible: RefCell<Vec<Signal>>,
    /// The rooms that the flood's win has a variable point into, and that refinement could not rule out.
    pub foci: RefCell<Vec<Focus>>,
}

impl<'a> Task<'a> {
    pub fn new(solver: &'a Solver<'a>, query: &'a Query<'a>) -> Self {
        let (compiled, similar) = (solver.compiled, query.hints.similar);
        let play = Play::new(&compiled.graph, &query.what_if);
        Self {
            solver,
            query,
            compiled,
            step_facts: solver.step_facts(),
            play,
            similar,
            impossible: RefCell::default(),
            foci: RefCell::default(),
        }
    }

    /// How much a plan would rather do without a collecting step, from 0 to 3.
    pub(super) fn reluctance(&self, step: StepId) -> u8 {
        let is_in = |steps: Option<&FixedBitSet>| steps.is_some_and(|steps| steps.contains(step.index()));
        match (is_in(self.query.hints.avoid), self.step_facts.is_risky(step)) {
            _ if is_in(self.query.hints.needed) => 0,
            (false, false) => 0,
            (true, false) => 1,
            (false, true) => 2,
            (true, true) => 3,
        }
    }

    /// Whether a step may be taken on the chance that it helps.
    pub(super) fn is_spare(&self, step: StepId) -> bool {
        let is_endless = || {
            self.compiled.graph.steps[step].location().is_none()
                && self.compiled.footprints().items_given(step).next().is_some()
        };
        self.step_facts.is_useful(step) && !is_endless()
    }

    /// Whether the step's location has been visited.
    pub(super) fn is_spent(&self, state: &State, step: StepId) -> bool {
        let graph = &self.compiled.graph;
        graph.steps[step].location().is_some_and(|location| state.flag(graph.locations[location].flag))
    }

    /// Whether the what-if is sure to refuse the step.
    pub(super) fn is_refused(&self, state: &State, step: StepId) -> bool {
        let graph = &self.compiled.graph;
        graph.item_of(&graph.steps[step]).is_some_and(|item| self.play.refuses(state, item))
    }

    pub fn start(&self) -> State {
        self.query.start.cloned().unwrap_or_else(|| self.play.start())
    }

    pub(super) fn scenario<'s>(&'s self, state: &'s State) -> Scenario<'s, bool> {
        Scenario {
            impossible: self.impossible.borrow().clone(),
            ..self.solver.scenario_of(self.query, Some(state), true)
        }
    }
}
