//! Search over exact states. It proves a thing possible by a route, and impossible by running out of states.
//!
//! Budgets count states and never seconds, so an answer is the same on every machine.

mod atlas;
mod costs;
mod exhaustive;
mod gaps;
mod greedy;
mod plan;
mod tour;
mod walk;

pub use atlas::Atlas;
pub use exhaustive::States;
pub use gaps::{fill_gap, fill_gap_by_events, is_hidden, quick_way, travels};
pub use tour::{Halt, Tour, Trail};

use fixedbitset::FixedBitSet;

use self::greedy::{Greedy, Patience};
use super::space::{Decision, decide};
use super::{Budget, Share};
use crate::compile::Compiled;
use crate::flood::{self, Bit, Flood, Lanes, Scenario, Suspects};
use crate::model::{Graph, StepId};
use crate::play::{Play, State, WhatIf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Wins(Vec<StepId>),
    Impossible,
    /// The budget ran out, which shows nothing.
    Unknown,
}

/// What a search for a route through `graph` gets of the user's `budget`.
pub fn route_budget(graph: &Graph, budget: u64) -> u64 {
    budget.saturating_mul(graph.steps.len().div_ceil(STEPS_A_BUDGET).max(1) as u64)
}

/// A larger game gets the budget once for each this many steps, since one walk through it could use up the whole.
const STEPS_A_BUDGET: usize = 25_000;

/// How often the steps around a guide's failure are probed, before all steps are.
const NEAR_PROBES: usize = 4;

/// How many floods of a proof by cases take about as long as a whole one.
const CHAPTER_FLOODS: usize = 6;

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
    /// Collecting steps that are known to be needed, however risky.
    pub needed: Option<&'a FixedBitSet>,
    /// A route that wins a game much like this one, from the same start. May be empty.
    pub guide: &'a [StepId],
}

impl<'a> Quest<'a> {
    pub fn new(compiled: &'a Compiled, atlas: &'a Atlas, what_if: &'a WhatIf) -> Self {
        let play = Play::new(&compiled.graph, what_if);
        Self { compiled, atlas, play, what_if, from: None, spent_first: &[], shunned: None, needed: None, guide: &[] }
    }

    /// Tries the cheap ways to an answer first. Each of the searches gets its share of `budget`.
    pub fn settle(&self, lanes: &Lanes, budget: u64) -> Outcome {
        self.settle_and_count(lanes, budget).0
    }

    /// Also returns how many states were looked at, with each flood counted as the states that take as long.
    pub fn settle_and_count(&self, lanes: &Lanes, budget: u64) -> (Outcome, u64) {
        if budget == 0 {
            return (Outcome::Unknown, 0);
        }
        let budget = route_budget(&self.compiled.graph, budget);
        let mut greedy = Greedy::new(self, lanes, Budget::new(budget));
        let (for_cases, for_all) = (Budget::new(Share::CASES.of(budget)), Budget::new(Share::EXHAUSTIVE.of(budget)));
        let outcome = self.try_each_way(lanes, &mut greedy, &for_cases, &for_all);
        let spent = [greedy.budget.spent(), for_cases.spent(), for_all.spent()];
        (outcome, spent.into_iter().fold(0, u64::saturating_add))
    }

    fn try_each_way(&self, lanes: &Lanes, greedy: &mut Greedy<'_>, for_cases: &Budget, for_all: &Budget) -> Outcome {
        // Where a guide fails, the game is as likely as not to be lost.
        if let Some(route) = greedy.run(if self.guide.is_empty() { Patience::HASTY } else { Patience::NONE }) {
            return Outcome::Wins(route);
        }
        let mut scenario = self.scenario(self.from, true);
        if !*Flood::run(self.compiled, &Bit, &Scenario { until_won: true, ..scenario.clone() }).won() {
            return Outcome::Impossible;
        }
        scenario.coarse = true;
        let probe = |scenario: &mut Scenario<'_, bool>, greedy: &mut Greedy<'_>, suspects: Suspects<'_>| {
            let fatal = flood::close_fatal_steps(self.compiled, lanes, scenario, suspects)?;
            greedy.ban(&fatal);
            Some(!fatal.is_empty())
        };
        // The step that undid a guide is most often close to where it failed, and a few lanes flood far faster than all.
        for _ in 0..if self.guide.is_empty() { 0 } else { NEAR_PROBES } {
            let near = greedy.steps_nearby();
            let Some(has_banned) = probe(&mut scenario, greedy, Suspects::These(&near)) else {
                return Outcome::Impossible;
            };
            if let Some(route) = greedy.run(Patience::BRIEF) {
                return Outcome::Wins(route);
            }
            if !has_banned {
                break;
            }
        }
        if probe(&mut scenario, greedy, Suspects::Each).is_none() {
            return Outcome::Impossible;
        }
        if let Some(route) = greedy.run(Patience::STEADY) {
            return Outcome::Wins(route);
        }
        if self.is_lost_by_cases(&scenario, for_cases) {
            return Outcome::Impossible;
        }
        scenario.coarse = false;
        if probe(&mut scenario, greedy, Suspects::UntilNone).is_none() {
            return Outcome::Impossible;
        }
        match greedy.run(Patience::DOGGED) {
            Some(route) => Outcome::Wins(route),
            None => {
                let closed: Vec<StepId> = scenario.closed.into_iter().map(|(step, _)| step).collect();
                match decide(self.compiled, self.what_if, &closed, self.from, for_all) {
                    Decision::Wins(route) => Outcome::Wins(route),
                    Decision::Loses => Outcome::Impossible,
                    Decision::Unknown(growth) => {
                        tracing::debug!(?growth);
                        Outcome::Unknown
                    }
                }
            }
        }
    }

    fn is_lost_by_cases(&self, scenario: &Scenario<'_, bool>, budget: &Budget) -> bool {
        // A chapter's floods each cover a small part of the game.
        let cost = self.flood_cost().div_ceil(CHAPTER_FLOODS) + 1;
        let allowed = budget.left() / cost as u64;
        let mut floods = allowed;
        let is_lost = flood::is_lost_by_cases(self.compiled, scenario, &self.atlas.harmful, &mut floods);
        tracing::debug!(is_lost, floods = allowed - floods, allowed);
        _ = budget.spend((allowed - floods) as usize * cost);
        is_lost
    }

    /// How much a plan would rather do without a collecting step, from 0 to 3.
    fn reluctance(&self, step: StepId) -> u8 {
        let is_in = |steps: Option<&FixedBitSet>| steps.is_some_and(|steps| steps.contains(step.index()));
        match (is_in(self.shunned), self.atlas.is_risky(step)) {
            _ if is_in(self.needed) => 0,
            (false, false) => 0,
            (true, false) => 1,
            (false, true) => 2,
            (true, true) => 3,
        }
    }

    /// Whether a step may be taken on the chance that it helps.
    fn is_spare(&self, step: StepId) -> bool {
        let graph = &self.compiled.graph;
        let is_endless = || graph.steps[step].location().is_none() && Atlas::items_given(graph, step).next().is_some();
        self.atlas.is_useful(step) && !is_endless()
    }

    /// Whether the step's location has been visited.
    fn is_spent(&self, state: &State, step: StepId) -> bool {
        let graph = &self.compiled.graph;
        graph.steps[step].location().is_some_and(|location| state.flag(graph.locations[location].flag))
    }

    /// Whether the what-if is sure to refuse the step.
    fn is_refused(&self, state: &State, step: StepId) -> bool {
        let graph = &self.compiled.graph;
        graph.item_of(&graph.steps[step]).is_some_and(|item| self.play.refuses(state, item))
    }

    fn start(&self) -> State {
        self.from.cloned().unwrap_or_else(|| self.play.start())
    }

    fn scenario<'s, W: Clone>(&'s self, state: Option<&'s State>, all: W) -> Scenario<'s, W> {
        let mut scenario = match state {
            Some(state) => Scenario::from_state(state, all.clone()),
            None => Scenario { spent_first: self.spent_first, ..Scenario::fresh(all.clone()) },
        };
        scenario.vital_only = true;
        scenario.suppose(self.what_if, &all);
        scenario
    }

    /// How many states take about as long as a flood.
    fn flood_cost(&self) -> usize {
        (self.compiled.network.edges.len() + self.compiled.network.gates.len()) / 8
    }
}
