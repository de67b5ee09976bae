//! Plays a game as a careful player would who does not know where anything lies, and says what they lack when stuck.
//!
//! The tour gathers all that is harmless and has a way back. Then it ventures on something that is not, if it can on
//! one that turns out to lead back. It makes no plan, so items may be moved between one stretch and the next.

mod gather;
mod lack;

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::walk::{Subgoal, Walker};
use super::{Budget, StepFacts};
use crate::compile::Compiled;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{ItemId, LocationId, StepId};
use crate::play::{Play, State};

/// How many ventures may be taken back before the tour is given up.
const RETREATS: usize = 24;

/// What a tour has done and learned so far.
#[derive(Default)]
pub struct Trail {
    pub steps: Vec<StepId>,
    /// Each venture on the way, with the number of steps before it.
    ventures: Vec<(usize, Subgoal)>,
    /// The same, for those that were taken back.
    regrets: Vec<(usize, Subgoal)>,
    /// How often each venture was tried and did not lead back.
    letdowns: HashMap<Subgoal, u32>,
}

pub enum Halt {
    Won,
    /// With these further copies the tour could go on.
    Lacks(Vec<ItemId>),
    GaveUp,
}

/// A subgoal, and the steps that get it.
struct Opening {
    subgoal: Subgoal,
    way: Vec<StepId>,
}

/// Some steps, where they end, and what is open from there that is not plainly safe.
struct Stretch {
    steps: Vec<StepId>,
    state: State,
    subgoals: usize,
    openings: Vec<Opening>,
}

pub struct Tour<'a> {
    /// Of a game that allows every play of every placement. Only `play` says what the locations hold.
    compiled: &'a Compiled,
    step_facts: &'a StepFacts,
    play: &'a Play<'a>,
    /// Every copy that can be moved, and where it lies. Equal copies are adjacent, and earlier ones are sooner asked for.
    movable: &'a [(ItemId, LocationId)],
    /// One looks for subgoals, while the other looks for the way back from each.
    scout: Walker<'a>,
    rear: Walker<'a>,
    budget: &'a Budget,
}

impl<'a> Tour<'a> {
    pub fn new(
        compiled: &'a Compiled,
        step_facts: &'a StepFacts,
        play: &'a Play<'a>,
        movable: &'a [(ItemId, LocationId)],
        budget: &'a Budget,
    ) -> Self {
        let [scout, rear] = [(); 2].map(|()| Walker::new(compiled, step_facts, play));
        Self { compiled, step_facts, play, movable, scout, rear, budget }
    }

    /// Keeps as much of `trail` as is still legal, and goes on from there.
    pub fn run(&mut self, trail: &mut Trail) -> Halt {
        let mut here = self.resume(trail);
        loop {
            trail.steps.append(&mut here.steps);
            if self.play.wins(&here.state) {
                return Halt::Won;
            }
            if self.budget.left() == 0 {
                return Halt::GaveUp;
            }
            let at = trail.steps.len();
            let is_regretted =
                |opening: &&Opening| trail.regrets.iter().any(|&(_, subgoal)| subgoal == opening.subgoal);
            let (mut doubtful, fresh): (Vec<&Opening>, Vec<&Opening>) = here.openings.iter().partition(is_regretted);
            doubtful.retain(|opening| !trail.regrets.contains(&(at, opening.subgoal)));
            let mut next = self.venture(&here.state, fresh, trail);
            if next.is_none() {
                if let Some(lacking) = self.lacking(&here) {
                    return Halt::Lacks(lacking);
                }
                next = self.venture(&here.state, doubtful, trail);
            }
            here = if let Some((subgoal, stretch)) = next {
                trail.ventures.push((at, subgoal));
                stretch
            } else if let Some(last) = trail.ventures.pop().filter(|_| trail.regrets.len() < RETREATS) {
                trail.regrets.push(last);
                trail.steps.truncate(last.0);
                self.resume(trail)
            } else {
                return Halt::GaveUp;
            };
        }
    }

    fn resume(&mut self, trail: &mut Trail) -> Stretch {
        let (state, legal) = self.play.follow(&trail.steps);
        trail.steps.truncate(legal);
        trail.ventures.retain(|&(at, _)| at < legal);
        self.gather(state, &trail.steps)
    }

    /// The first of `openings` that leads back in the end or, failing that, the one that leads on to the most.
    fn venture(&mut self, from: &State, mut openings: Vec<&Opening>, trail: &mut Trail) -> Option<(Subgoal, Stretch)> {
        openings.sort_by_key(|opening| (trail.letdowns.get(&opening.subgoal).copied(), self.is_risky(opening.subgoal)));
        let mut leaps: Vec<(Subgoal, Stretch)> = Vec::new();
        for &Opening { subgoal, ref way } in openings {
            let is_tried =
                |(_, leap): &(Subgoal, Stretch)| matches!(subgoal, Subgoal::Step(step) if leap.steps.contains(&step));
            let is_risky = self.is_risky(subgoal);
            if !is_risky && leaps.iter().any(is_tried) {
                continue;
            }
            // A risk can lose the game and still lead back. Anything else needs no flood unless it does not.
            if let Some(state) = self.after(from, way).filter(|state| !is_risky || self.may_win(state)) {
                let mut stretch = self.gather(state, &trail.steps);
                stretch.steps.splice(..0, way.iter().copied());
                // The scout has just been everywhere that it can.
                if self.play.wins(&stretch.state) || self.scout.has_reached(from.position) {
                    return Some((subgoal, stretch));
                }
                leaps.push((subgoal, stretch));
            }
            *trail.letdowns.entry(subgoal).or_default() += 1;
        }
        leaps.sort_by_key(|(_, leap)| Reverse(leap.subgoals + leap.openings.len()));
        leaps.into_iter().find(|(_, leap)| self.may_win(&leap.state))
    }

    /// False if the flood finds the game lost in `state`, even for a player who is handed all that can be moved.
    fn may_win(&mut self, state: &State) -> bool {
        let scenario =
            Scenario { coarse: true, until_won: true, relevant_only: true, ..Scenario::from_state(state, true) };
        let mut flood = Flood::run(self.compiled, &Bit, &scenario);
        flood.give(self.uncollected(state).into_iter().map(|item| (item, 1, true)));
        _ = self.budget.spend(self.compiled.network.edges.len() / 4);
        *flood.won()
    }

    fn after(&self, from: &State, way: &[StepId]) -> Option<State> {
        let mut state = from.clone();
        way.iter().all(|&step| self.play.take(&mut state, step).is_ok()).then_some(state)
    }

    fn is_risky(&self, subgoal: Subgoal) -> bool {
        matches!(subgoal, Subgoal::Step(step) if self.step_facts.is_risky(step))
    }
}
