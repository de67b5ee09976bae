//! Every exact state of a small game, so that orders respect spent keys, one-way drops and all else that the flood pools.

use fixedbitset::FixedBitSet;

use super::orders::Frontier;
use crate::compile::Compiled;
use crate::model::{EffectId, LocationId, LocationRole, SpotId, Step, StepId};
use crate::play::{Play, WhatIf};
use crate::solve::{Transition, list_states};

/// How many times one count may look at each state, on average, before it leaves the job to the flood.
const LOOKS: usize = 200;

pub struct Plays {
    /// For each state, where each move leads and the location that it visits. State 0 is the start.
    moves: Vec<Vec<(u32, Option<LocationId>)>>,
    location_count: usize,
}

impl Plays {
    /// `None` if there are more than `limit` states. Play goes on past a win.
    pub fn explore(compiled: &Compiled, progression: &[LocationId], limit: u64) -> Option<Self> {
        let graph = &compiled.graph;
        let (play, idle) = (Play::new(graph, &WhatIf::default()), idle_locations(compiled, progression));
        let is_tried = |&step: &StepId| graph.steps[step].location().is_none_or(|at| !idle.contains(at.index()));
        let steps_at = |spot: SpotId| compiled.moves[spot].iter().map(|one| one.step).filter(is_tried);
        let mut moves = vec![Vec::new()];
        let note = |one: Transition<'_>| {
            moves.resize_with(moves.len().max(one.to + 1), Vec::new);
            moves[one.from].push((one.to as u32, graph.steps[one.step].location()));
        };
        list_states(&play, steps_at, limit, note)?;
        Some(Self { moves, location_count: graph.locations.len() })
    }

    pub fn through(&self, locations: &[LocationId]) -> impl Frontier + '_ {
        let mut choice_of = vec![None; self.location_count];
        locations.iter().enumerate().for_each(|(choice, location)| choice_of[location.index()] = Some(choice));
        let seen = FixedBitSet::with_capacity(self.moves.len());
        Played { plays: self, choice_of, seen, looks_left: LOOKS * self.moves.len().max(10_000) }
    }
}

/// The checks whose visit changes nothing that matters. Each would double the states.
fn idle_locations(compiled: &Compiled, progression: &[LocationId]) -> FixedBitSet {
    let (graph, usage) = (&compiled.graph, compiled.usage());
    let is_plain = |step: &Step| {
        let effects = [step.before, step.effect, step.after];
        step.to.is_none() && step.lock.is_none() && step.prices.is_empty() && effects == [EffectId::NOTHING; 3]
    };
    let mut idle = FixedBitSet::with_capacity(graph.locations.len());
    for (id, location) in graph.locations.iter_enumerated() {
        let is_inert = !usage.all.depends_on(usage.slots.flag(location.flag))
            && location.steps.iter().all(|&way| is_plain(&graph.steps[way]));
        idle.set(id.index(), is_inert && location.role == LocationRole::Check);
    }
    progression.iter().for_each(|location| idle.remove(location.index()));
    idle
}

/// Progress as play has it: all the states that a player may be in who has collected given locations in a given order.
struct Played<'p> {
    plays: &'p Plays,
    choice_of: Vec<Option<usize>>,
    seen: FixedBitSet,
    looks_left: usize,
}

impl Played<'_> {
    /// Where each move leads, and which of the counted locations it visits.
    fn moves(&self, state: u32) -> impl Iterator<Item = (u32, Option<usize>)> + '_ {
        let moves = self.plays.moves[state as usize].iter();
        moves.map(|&(to, location)| (to, location.and_then(|location| self.choice_of[location.index()])))
    }

    /// `stack`, and every state that it leads to without visiting a counted location, sorted.
    fn wander(&mut self, mut stack: Vec<u32>) -> Vec<u32> {
        let mut states = Vec::new();
        while let Some(state) = stack.pop() {
            if !self.seen.put(state as usize) {
                states.push(state);
                stack.extend(self.moves(state).filter(|(_, choice)| choice.is_none()).map(|(to, _)| to));
            }
        }
        states.iter().for_each(|&state| self.seen.remove(state as usize));
        states.sort_unstable();
        states
    }
}

impl Frontier for Played<'_> {
    type Progress = Vec<u32>;

    fn start(&mut self) -> Vec<u32> {
        self.wander(vec![0])
    }

    fn choices(&mut self, layer: &[&Vec<u32>]) -> Vec<Vec<usize>> {
        let of = |states: &&Vec<u32>| {
            let mut choices = FixedBitSet::new();
            choices.extend(states.iter().flat_map(|&state| self.moves(state)).filter_map(|(_, choice)| choice));
            choices.ones().collect()
        };
        layer.iter().map(of).collect()
    }

    fn after(&mut self, states: &Vec<u32>, choice: usize) -> Option<Vec<u32>> {
        let moves = states.iter().flat_map(|&state| self.moves(state));
        let after = self.wander(moves.filter(|&(_, taken)| taken == Some(choice)).map(|(to, _)| to).collect());
        self.looks_left = self.looks_left.checked_sub(states.len() + after.len())?;
        Some(after)
    }
}
