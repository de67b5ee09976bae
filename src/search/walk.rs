//! Explores where a player can get to without collecting anything.
//!
//! It keeps one state for each spot, mode and outcome of the tests made nearby, and another only if that has better
//! levels. So it can miss a way, but every way that it finds is legal.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::Atlas;
use crate::compile::{Compiled, Levels, Move};
use crate::model::{RuleId, SpotId, StepId};
use crate::play::{Illegal, Play, State};

/// A state that the walk has come to.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub spot: SpotId,
    pub key: u64,
    pub levels: Levels,
    /// Where its variables start in the arena.
    values: u32,
    came_by: Option<(u32, StepId)>,
}

/// What a walk reports as it goes.
pub enum Sight<'a> {
    /// A new stop.
    Stop(usize, &'a State),
    /// A step that is legal at this stop and would collect something. The walk does not take it.
    Chance(usize, StepId),
}

pub struct Walker<'a> {
    compiled: &'a Compiled,
    atlas: &'a Atlas,
    play: &'a Play<'a>,
    /// Tests that tell states apart everywhere.
    pub far_tests: &'a [RuleId],
    pub stops: Vec<Stop>,
    arena: Vec<i32>,
    /// At each spot, the stops that no other beats.
    best: IndexVec<SpotId, SmallVec<[u32; 4]>>,
    new: VecDeque<u32>,
    /// Stops that only improve on the levels of an earlier one. They wait until there is nowhere new to go.
    improved: VecDeque<u32>,
}

impl<'a> Walker<'a> {
    pub fn new(compiled: &'a Compiled, atlas: &'a Atlas, play: &'a Play<'a>) -> Self {
        let (stops, arena, new, improved) = Default::default();
        let best = index_vec![SmallVec::new(); compiled.graph.spots.len()];
        Self { compiled, atlas, play, far_tests: &[], stops, arena, best, new, improved }
    }

    /// Walks out from `start`, nearest first, over the steps that `usable` accepts, until `see` breaks off or `limit`
    /// stops have been made.
    pub fn walk<T>(
        &mut self,
        start: &State,
        limit: usize,
        usable: impl Fn(StepId) -> bool,
        mut see: impl FnMut(&Self, Sight<'_>) -> ControlFlow<T>,
    ) -> Option<T> {
        self.stops.drain(..).for_each(|stop| self.best[stop.spot].clear());
        self.arena.clear();
        self.new.clear();
        self.improved.clear();
        let mut state = start.clone();
        self.stop_at(&state, None, None);
        let mut search = || -> ControlFlow<T> {
            see(self, Sight::Stop(0, &state))?;
            let mut loaded = 0;
            while let Some(index) = self.new.pop_front().or_else(|| self.improved.pop_front()) {
                let stop = self.stops[index as usize];
                if self.stops.len() > limit {
                    break;
                }
                if !self.best[stop.spot].contains(&index) {
                    continue;
                }
                if stop.values != std::mem::replace(&mut loaded, stop.values) {
                    self.load(&mut state, &stop);
                }
                state.position = stop.spot;
                for &candidate in self.compiled.moves[stop.spot].iter().filter(|candidate| usable(candidate.step)) {
                    self.try_move(start, &mut state, index, candidate, &mut see)?;
                }
            }
            ControlFlow::Continue(())
        };
        search().break_value()
    }

    /// Leaves `state` as it found it, unless `see` breaks off.
    fn try_move<T>(
        &mut self,
        start: &State,
        state: &mut State,
        index: u32,
        candidate: Move,
        see: &mut impl FnMut(&Self, Sight<'_>) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (play, stop, step) = (self.play, self.stops[index as usize], candidate.step);
        if candidate.collects {
            if play.check(state, step).is_ok() {
                see(self, Sight::Chance(index as usize, step))?;
            }
            // An action may collect only the first time, and be a way to get about after that.
            if self.compiled.graph.steps[step].location().is_some() {
                return ControlFlow::Continue(());
            }
        }
        let cost = if candidate.req == RuleId::TRUE { 0.0 } else { play.cost(state, candidate.req) };
        if cost == f32::INFINITY {
            return ControlFlow::Continue(());
        }
        let (collected, changed) = match self.atlas.direct[step].filter(|_| cost == 0.0) {
            Some(to) => {
                state.position = to;
                (Ok(false), false)
            }
            None => (play.take(state, step), state.values.raw[..] != *self.values(&stop)),
        };
        match collected {
            Ok(false) => {
                if let Some(new) = self.stop_at(state, Some((index, step)), (!changed).then_some(stop.values)) {
                    see(self, Sight::Stop(new, state))?;
                }
            }
            Ok(true) if !candidate.collects => see(self, Sight::Chance(index as usize, step))?,
            _ => {}
        }
        if matches!(collected, Ok(true) | Err(Illegal::Withheld(_))) {
            state.restore(start);
            self.load(state, &stop);
        } else if changed {
            self.load(state, &stop);
        }
        state.position = stop.spot;
        ControlFlow::Continue(())
    }

    fn values(&self, stop: &Stop) -> &[i32] {
        &self.arena[stop.values as usize..][..self.compiled.graph.variables.len()]
    }

    fn load(&self, state: &mut State, stop: &Stop) {
        state.values.raw.copy_from_slice(self.values(stop));
    }

    /// Records `state` unless a stop already does as well. `values` is where its variables are, if they are stored.
    fn stop_at(&mut self, state: &State, came_by: Option<(u32, StepId)>, values: Option<u32>) -> Option<usize> {
        let spot = state.position;
        let modes = self.atlas.modal.iter().map(|&var| state.values[var] as u64);
        let tests = self.atlas.near_tests[spot]
            .iter()
            .chain(self.far_tests)
            .map(|&test| u64::from(self.play.holds(state, test)));
        let key = modes
            .chain(tests)
            .fold(0, |key: u64, part| (key.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mut levels = Levels::default();
        levels.iter_mut().zip(&self.compiled.context.levels).for_each(|(level, &var)| *level = state.values[var]);
        let covers = |upper: &Levels, lower: &Levels| upper.iter().zip(lower).all(|(upper, lower)| upper >= lower);
        let (best, stops) = (&mut self.best[spot], &self.stops);
        let mut rivals = best.iter().map(|&rival| &stops[rival as usize]).filter(|rival| rival.key == key).peekable();
        let is_new = rivals.peek().is_none();
        if rivals.any(|rival| covers(&rival.levels, &levels)) {
            return None;
        }
        // A stop that has not been walked from yet is simply replaced, and its successor takes its turn.
        let waiting = self.new.front().copied().unwrap_or(u32::MAX);
        let mut is_urgent = is_new;
        best.retain(|&mut rival| {
            let beaten = stops[rival as usize].key == key && covers(&levels, &stops[rival as usize].levels);
            is_urgent |= beaten && rival >= waiting && self.new.binary_search(&rival).is_ok();
            !beaten
        });
        let index = stops.len() as u32;
        best.push(index);
        let values = values.unwrap_or_else(|| {
            self.arena.extend_from_slice(&state.values.raw);
            (self.arena.len() - state.values.len()) as u32
        });
        self.stops.push(Stop { spot, key, levels, values, came_by });
        if is_urgent { &mut self.new } else { &mut self.improved }.push_back(index);
        Some(index as usize)
    }

    pub fn has_reached(&self, spot: SpotId) -> bool {
        !self.best[spot].is_empty()
    }

    /// The steps from the start of the last walk to one of its stops.
    pub fn way_to(&self, stop: usize) -> Vec<StepId> {
        let back = std::iter::successors(self.stops[stop].came_by, |&(parent, _)| self.stops[parent as usize].came_by);
        let mut way: Vec<StepId> = back.map(|(_, step)| step).collect();
        way.reverse();
        way
    }
}
