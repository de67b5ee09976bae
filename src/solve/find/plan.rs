//! Asks the flood what it used in order to win, as a guide to what a route should collect.
//!
//! This is the relaxed plan of Hoffmann and Nebel's FF planner. It knows nothing of the way back from a place, nor of
//! what an item spoils, so the search asks again whenever the plan runs dry.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;

use super::walk::Subgoal;
use super::{Budget, Task};
use crate::compile::{EdgeId, Signal};
use crate::flood::{self, Bit, Derivation, Flood, Lanes, Probe, Record, Scenario};
use crate::model::{StepId, VarId};
use crate::play::State;

pub type Plan = HashSet<Subgoal>;

/// The highest of [`Task::reluctance`].
const MOST_RELUCTANT: u8 = 3;

/// How many plain floods take about as long as a probe.
pub const PROBE_FLOODS: usize = 12;

pub struct Planner<'a> {
    pub task: &'a Task<'a>,
    pub banned: Vec<StepId>,
    /// Edges that plans do without: see [`Planner::spurious`].
    pub spurious: FixedBitSet,
    /// Facts that the flood is to do without, though they may be possible.
    pub doubted: Vec<Signal>,
    /// Whether to leave refillables out.
    pub coarse: bool,
}

impl<'a> Planner<'a> {
    pub fn new(task: &'a Task<'a>, banned: &[StepId]) -> Self {
        Self { task, banned: banned.to_vec(), spurious: FixedBitSet::new(), doubted: Vec::new(), coarse: false }
    }

    /// The places that the flood has variables hold in order to win, the last that it needs first. `None` if it loses.
    pub fn places_used(&self, state: &State, budget: &Budget) -> Option<Vec<(VarId, i32)>> {
        let flood = self.flood(&self.scenario(state, budget));
        flood.won().then(|| Derivation::of_win(&flood).places)
    }

    /// False if the flood proves that the game is lost in `state`.
    pub fn may_win(&self, state: &State, budget: &Budget) -> bool {
        *Flood::run(self.task.compiled, &Bit, &self.scenario(state, budget)).won()
    }

    /// The steps, besides those banned, that no win from `state` takes. `None` if that leaves no way to win.
    pub fn fatal_steps(&self, state: &State, lanes: &Lanes, budget: &Budget) -> Option<Vec<StepId>> {
        _ = budget.spend(PROBE_FLOODS * self.task.compiled.flood_cost());
        let mut scenario = Scenario { coarse: true, ..self.task.scenario(state) };
        scenario.closed.extend(self.banned.iter().map(|&step| (step, true)));
        flood::close_fatal_steps(self.task.compiled, lanes, &mut scenario, flood::Suspects::UntilNone)
    }

    /// `None` if the flood proves the game lost. A step is used only if the flood stalls with those that the task is
    /// less reluctant to take.
    pub fn plan(&self, state: &State, budget: &Budget) -> Option<Plan> {
        let (mut scenario, held_back) = (self.scenario(state, budget), self.held_back(state, 0));
        scenario.closed.extend(held_back.iter().map(|&(step, _)| (step, true)));
        finish(self.flood(&scenario), &held_back)
    }

    /// A plan that can still win from where each of `steps` in turn leaves the player, collecting beforehand all it can.
    pub fn plan_past(&self, state: &State, steps: &[StepId], budget: &Budget) -> Option<Plan> {
        let location = |step: StepId| self.task.compiled.graph.steps[step].location();
        let is_alike =
            |step: StepId, other: StepId| step == other || location(step).is_some_and(|at| location(other) == Some(at));
        let steps =
            || steps.iter().copied().filter(|&step| !self.task.is_spent(state, step) && !self.banned.contains(&step));
        let attempt = |allowed: u8, budget: &Budget| {
            let (mut scenario, mut held_back) = (self.scenario(state, budget), self.held_back(state, allowed));
            held_back.retain(|&(other, _)| !steps().any(|step| is_alike(step, other)));
            scenario.closed.extend(held_back.iter().map(|&(step, _)| (step, true)));
            let probes: Vec<Probe<bool>> =
                steps().map(|step| Probe::new(self.task.compiled, &Bit, vec![(step, true)], &mut scenario)).collect();
            let mut flood = self.flood(&scenario);
            for probe in probes {
                if !*flood.won() {
                    probe.leap(&mut flood);
                }
            }
            finish(flood, &held_back)
        };
        // If it cannot be done with nothing held back, there is no use in trying the degrees in between.
        attempt(0, budget).or_else(|| {
            let freely = attempt(MOST_RELUCTANT, budget)?;
            (1..MOST_RELUCTANT).find_map(|allowed| attempt(allowed, budget)).or(Some(freely))
        })
    }

    /// The edges that the flood crosses without collecting anything, from nodes that a whole walk reached to nodes that
    /// it did not. They come of pooling, and a plan that leans on one will not be carried out.
    pub fn spurious(&self, state: &State, walked: &FixedBitSet, budget: &Budget) -> Vec<EdgeId> {
        let mut scenario = self.scenario(state, budget);
        scenario.closed.extend(self.task.step_facts.collecting.iter().map(|&step| (step, true)));
        let is_spurious_edge = |&id: &EdgeId| {
            let edge = &self.task.compiled.network.edges[id];
            walked.contains(edge.from.index()) && edge.to.is_some_and(|to| !walked.contains(to.index()))
        };
        let record = Record::of_every_crossing(self.task.compiled, self.spurious.clone());
        Flood::observed(self.task.compiled, &Bit, &scenario, record)
            .observer
            .crossed()
            .filter(is_spurious_edge)
            .collect()
    }

    fn scenario<'s>(&self, state: &'s State, budget: &Budget) -> Scenario<'s, bool>
    where
        'a: 's,
    {
        _ = budget.spend(self.task.compiled.flood_cost());
        let mut scenario = self.task.scenario(state);
        scenario.closed.extend(self.banned.iter().map(|&step| (step, true)));
        scenario.impossible.extend(&self.doubted);
        Scenario { until_won: true, coarse: self.coarse, ..scenario }
    }

    /// The steps still to be taken that the task is more reluctant to take than `allowed`.
    fn held_back(&self, state: &State, allowed: u8) -> Vec<(StepId, u8)> {
        let task = self.task;
        let ranked = task.step_facts.collecting.iter().map(|&step| (step, task.reluctance(step)));
        ranked
            .filter(|&(step, reluctance)| {
                reluctance > allowed && !self.task.is_spent(state, step) && !self.banned.contains(&step)
            })
            .collect()
    }

    fn flood<'s>(&self, scenario: &Scenario<'s, bool>) -> Flood<'s, Bit, Record>
    where
        'a: 's,
    {
        let compiled = self.task.compiled;
        Flood::observed(compiled, &Bit, scenario, Record::new(compiled, self.spurious.clone()))
    }
}

/// Opens held-back steps until the flood wins, and reads off what it used.
fn finish(mut flood: Flood<'_, Bit, Record>, held_back: &[(StepId, u8)]) -> Option<Plan> {
    let graph = &flood.compiled().graph;
    let mut waiting: Vec<(StepId, u8)> = held_back.to_vec();
    while !*flood.won() {
        // Only what is already in reach is opened, or one stall would free the plan to use anything from then on.
        let is_near = |step: StepId| graph.steps[step].from.is_none_or(|spot| flood.reached(spot));
        let least = waiting.iter().filter(|&&(step, _)| is_near(step)).map(|&(_, reluctance)| reluctance).min()?;
        let opened: Vec<(StepId, u8)> =
            waiting.extract_if(.., |&mut (step, own)| own == least && is_near(step)).collect();
        flood.open(opened.into_iter().map(|(step, _)| (step, true)));
    }
    let Derivation { steps, maps, .. } = Derivation::of_win(&flood);
    let mut plan: Plan = maps.into_iter().map(Subgoal::Map).collect();
    for step in steps {
        // Any way to a location will do.
        let others = graph.steps[step].location().map_or(&[][..], |location| &graph.locations[location].steps);
        let same_item =
            others.iter().filter(|&&other| graph.item_of(&graph.steps[other]) == graph.item_of(&graph.steps[step]));
        plan.extend(same_item.chain([&step]).map(|&step| Subgoal::Step(step)));
    }
    Some(plan)
}
