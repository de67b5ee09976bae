//! Replays routes, which is the only way to prove that one wins.

use crate::model::{Graph, StepId};
use crate::play::{Play, State, WhatIf};

/// The most states that are kept of one route. A state grows with the game, so one for each step would be quadratic.
const CHECKPOINTS: usize = 64;
/// Making checkpoints costs one whole replay, and saves about half of each later one, so fewer replays than this get none.
const REPLAYS_A_CHECKPOINT: usize = 3;

/// A route that wins. Only a replay on the graph as it was written makes one.
#[derive(Clone, Debug)]
pub struct Witness {
    steps: Vec<StepId>,
    end: State,
}

impl Witness {
    /// Follows `steps` to the first win, passing over any pickup that cannot be taken.
    pub fn replay(graph: &Graph, what_if: &WhatIf, start: Option<&State>, steps: &[StepId]) -> Option<Self> {
        let play = Play::new(graph, what_if);
        Self::resume(&play, start.cloned().unwrap_or_else(|| play.start()), steps, 0)
    }

    /// The first `done` steps lead to `end`, with no win on the way.
    fn resume(play: &Play<'_>, mut end: State, steps: &[StepId], done: usize) -> Option<Self> {
        let mut taken = Vec::with_capacity(steps.len());
        taken.extend_from_slice(&steps[..done]);
        for &step in &steps[done..] {
            if play.wins(&end) {
                break;
            }
            if !play.passes_over(&end, step) {
                play.take(&mut end, step).ok()?;
                taken.push(step);
            }
        }
        play.wins(&end).then_some(Self { steps: taken, end })
    }

    pub fn steps(&self) -> &[StepId] {
        &self.steps
    }

    /// The state in which it wins.
    pub fn end(&self) -> &State {
        &self.end
    }
}

/// States on one route through a fresh game as it is written. A what-if plays the same up to the first thing that it withholds.
pub struct Checkpoints {
    steps: Vec<StepId>,
    /// Each with the number of steps that lead to it, in order.
    states: Vec<(usize, State)>,
}

impl Checkpoints {
    /// For about so many `replays`. They go as far as `steps` are legal and have not won.
    pub fn new(graph: &Graph, steps: &[StepId], replays: usize) -> Self {
        let count = (replays / REPLAYS_A_CHECKPOINT).min(CHECKPOINTS);
        if count == 0 {
            return Self { steps: steps.to_vec(), states: Vec::new() };
        }
        let play = Play::new(graph, &WhatIf::default());
        let (mut state, mut states, stride) = (play.start(), Vec::new(), steps.len().div_ceil(count + 1));
        for (index, &step) in steps.iter().enumerate() {
            if play.wins(&state) || play.passes_over(&state, step) || play.take(&mut state, step).is_err() {
                break;
            }
            if (index + 1).is_multiple_of(stride) {
                states.push((index + 1, state.clone()));
            }
        }
        Self { steps: steps.to_vec(), states }
    }

    pub fn steps(&self) -> &[StepId] {
        &self.steps
    }

    /// The same as [`Witness::replay`] of a fresh game. `graph` must be the one that they were made on.
    pub fn replay(&self, graph: &Graph, what_if: &WhatIf, steps: &[StepId]) -> Option<Witness> {
        let play = Play::new(graph, what_if);
        let shared = self.steps.iter().zip(steps).take_while(|(own, other)| own == other).count();
        // Counts only rise and flags stay set. So if a state is within every cap and has visited no emptied location, no step
        // before it met the what-if, and the same goes for all earlier states.
        let is_unaffected = |(done, state): &(usize, State)| {
            *done <= shared
                && what_if.have.is_empty()
                && what_if.at_most.iter().all(|&(item, _)| state.counts[item] <= play.ceiling(item))
                && what_if.empty.iter().all(|&location| !state.flag(graph.locations[location].flag))
        };
        match &self.states[..self.states.partition_point(is_unaffected)] {
            [.., (done, state)] => Witness::resume(&play, state.clone(), steps, *done),
            [] => Witness::resume(&play, play.start(), steps, 0),
        }
    }
}
