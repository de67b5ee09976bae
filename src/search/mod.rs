//! Search over exact states. It proves a thing possible by a route, and impossible by running out of states.
//!
//! Budgets count states and never seconds, so an answer is the same on every machine.

mod atlas;
mod exhaustive;
mod gaps;
mod greedy;
mod plan;
mod walk;

pub use atlas::Atlas;
pub use exhaustive::States;
pub use gaps::{fill_gap, fill_gap_by_events, is_hidden, quick_way, travels};

use fixedbitset::FixedBitSet;

use crate::compile::Compiled;
use crate::flood::{self, Bit, Flood, LaneSet, Lanes, Scenario};
use crate::model::StepId;
use crate::play::{Play, State, WhatIf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Wins(Vec<StepId>),
    Impossible,
    /// The budget ran out, which shows nothing.
    Unknown,
}

/// The states that a search may still look at.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u64);

impl Budget {
    /// Returns whether there was enough.
    pub fn spend(&mut self, states: usize) -> bool {
        let enough = self.0 >= states as u64;
        self.0 = self.0.saturating_sub(states as u64);
        enough
    }
}

/// One question for the search: can this game be won, from this state, under this what-if?
pub struct Quest<'a> {
    pub compiled: &'a Compiled,
    pub atlas: &'a Atlas,
    pub play: Play<'a>,
    pub what_if: &'a WhatIf,
    /// `None` for a fresh game.
    pub from: Option<&'a State>,
    pub spent_first: &'a [u32],
    /// Collecting steps that the route should leave alone if it can.
    pub shunned: Option<&'a FixedBitSet>,
    /// Steps proved to be in no winning play.
    fatal: Vec<StepId>,
}

impl<'a> Quest<'a> {
    pub fn new(compiled: &'a Compiled, atlas: &'a Atlas, what_if: &'a WhatIf) -> Self {
        let play = Play::new(&compiled.graph, what_if);
        Self { compiled, atlas, play, what_if, from: None, spent_first: &[], shunned: None, fatal: Vec::new() }
    }

    /// Tries the cheap ways to an answer first. Each of the searches gets its share of `budget`.
    pub fn settle(&mut self, lanes: &Lanes, budget: u64) -> Outcome {
        if budget == 0 {
            return Outcome::Unknown;
        }
        let mut left = Budget(budget);
        if let Some(route) = greedy::find_route(self, greedy::Effort::Hasty, &mut left) {
            return Outcome::Wins(route);
        }
        if self.refute(lanes) {
            return Outcome::Impossible;
        }
        for effort in [greedy::Effort::Patient, greedy::Effort::Thorough] {
            if let Some(route) = greedy::find_route(self, effort, &mut left) {
                return Outcome::Wins(route);
            }
        }
        exhaustive::search(self, &mut Budget(budget.div_ceil(exhaustive::DEARER)))
    }

    /// Rules out fatal steps until none is left, and says whether that left no way to win.
    pub fn refute(&mut self, lanes: &Lanes) -> bool {
        loop {
            if !*Flood::run(self.compiled, &Bit, &self.scenario(self.from, true)).won() {
                return true;
            }
            let fatal = flood::fatal_steps(self.compiled, lanes, &self.scenario(self.from, LaneSet::ALL));
            tracing::debug!(fatal = fatal.len(), "probed");
            if fatal.is_empty() {
                return false;
            }
            self.fatal.extend(fatal);
        }
    }

    fn start(&self) -> State {
        self.from.cloned().unwrap_or_else(|| self.play.start())
    }

    fn scenario<'s, W: Clone>(&'s self, state: Option<&'s State>, all: W) -> Scenario<'s, W> {
        let mut scenario = match state {
            Some(state) => Scenario::from_state(state, all.clone()),
            None => Scenario { spent_first: self.spent_first, ..Scenario::fresh(all.clone()) },
        };
        scenario.suppose(self.what_if, &all);
        scenario.closed.extend(self.fatal.iter().map(|&step| (step, all.clone())));
        scenario
    }

    /// False if the flood proves that the game is lost in `state`.
    fn may_win(&self, state: &State, budget: &mut Budget) -> bool {
        budget.spend(self.flood_cost());
        *Flood::run(self.compiled, &Bit, &self.scenario(Some(state), true)).won()
    }

    /// How many states take about as long as a flood.
    fn flood_cost(&self) -> usize {
        self.compiled.network.node_count()
    }
}
