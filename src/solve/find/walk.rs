//! Explores where a player can get to without collecting anything.
//!
//! It keeps one state for each spot, mode and outcome of the tests made nearby, and another only if that has better
//! levels. So it can miss a way, but every way that it finds is legal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::costs::Costs;
use super::{Focus, StepFacts};
use crate::compile::{Compiled, Levels, Move, covers};
use crate::model::{RuleId, SpotId, StepId, VarId};
use crate::play::{Illegal, Play, State};

/// While a walk has made fewer labels than one in this many spots, better levels get their turn each time that it has doubled.
/// If they waited for it to cover a large game, a route would take time quadratic in its length.
const LOCAL_SHARE: usize = 8;
const FIRST_CATCH_UP: usize = 512;
/// Each new label is compared with the others at its spot, so more would make a walk quadratic.
const MAX_LABELS_A_SPOT: usize = 1024;

/// What a segment of a route is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subgoal {
    Step(StepId),
    /// Setting a map variable.
    Map(VarId),
    Win,
}

/// A subgoal that one more step, from a label of the walk, would get. The walk takes no step that collects.
#[derive(Clone, Copy, Debug)]
pub struct Achiever {
    pub subgoal: Subgoal,
    pub step: StepId,
    label: u32,
    pub key: u64,
    pub levels: Levels,
}

impl Achiever {
    /// Less for an achiever that the walk came to sooner.
    pub fn nearness(&self) -> u32 {
        self.label
    }
}

/// What tells two states at one spot apart, besides their mode and the tests that are made nearby.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    Near,
    /// The tests that are made far from where their variables are assigned.
    Far,
    Around(Focus),
}

/// A state that the walk has come to.
#[derive(Clone, Copy, Debug)]
struct Label {
    spot: SpotId,
    key: u64,
    levels: Levels,
    /// Where its variables start in the arena.
    values: u32,
    came_by: Option<(u32, StepId)>,
    is_walked: bool,
    is_beaten: bool,
}

pub struct Walker<'a> {
    compiled: &'a Compiled,
    step_facts: &'a StepFacts,
    play: &'a Play<'a>,
    costs: Costs<'a>,
    pub detail: Detail,
    labels: Vec<Label>,
    arena: Vec<i32>,
    /// At each spot, the labels that no other beats.
    best: IndexVec<SpotId, SmallVec<[u32; 4]>>,
    /// The levels with which each global step has been taken to each spot in each mode.
    jumps: HashMap<(StepId, SpotId, u64), Levels>,
    new: VecDeque<u32>,
    /// Labels that only improve on the levels of an earlier one. They wait until there is nowhere new to go.
    improved: BinaryHeap<(i32, Reverse<u32>)>,
}

impl<'a> Walker<'a> {
    pub fn new(compiled: &'a Compiled, step_facts: &'a StepFacts, play: &'a Play<'a>) -> Self {
        let (labels, arena, jumps, new, improved) = Default::default();
        let (costs, best) =
            (Costs::new(play, &step_facts.reads), index_vec![SmallVec::new(); compiled.graph.spots.len()]);
        Self { compiled, step_facts, play, costs, detail: Detail::Near, labels, arena, best, jumps, new, improved }
    }

    /// Walks out from `start`, nearest first, until `suits` accepts an achiever or `limit` labels have been made.
    pub fn walk(&mut self, start: &State, limit: usize, suits: impl FnMut(Achiever) -> bool) -> Option<Achiever> {
        self.set_out(start);
        self.walk_on(start, limit, suits)
    }

    /// Whether a walk from `start` comes to a spot that `is_end` accepts. `seen` hears of the achievers on the way.
    pub fn reaches(
        &mut self,
        start: &State,
        limit: usize,
        is_end: impl Fn(SpotId, &Levels) -> bool,
        mut seen: impl FnMut(Achiever),
    ) -> bool {
        self.set_out(start);
        let mut has_ended = false;
        let ends = |label: &Label| {
            has_ended = is_end(label.spot, &label.levels);
            has_ended
        };
        self.explore(start, limit, ends, |achiever| {
            seen(achiever);
            false
        });
        has_ended
    }

    pub fn set_out(&mut self, start: &State) {
        self.labels.drain(..).for_each(|label| self.best[label.spot].clear());
        self.arena.clear();
        self.jumps.clear();
        self.new.clear();
        self.improved.clear();
        self.costs.hold(start);
        self.label_at(start, None, None);
    }

    /// Goes on with the walk from `start`. The achievers at the label where it last ended are offered again.
    pub fn walk_on(&mut self, start: &State, limit: usize, suits: impl FnMut(Achiever) -> bool) -> Option<Achiever> {
        let achiever = self.explore(start, limit, |_| false, suits)?;
        self.new.push_front(achiever.label);
        Some(achiever)
    }

    fn explore(
        &mut self,
        start: &State,
        limit: usize,
        mut ends: impl FnMut(&Label) -> bool,
        mut suits: impl FnMut(Achiever) -> bool,
    ) -> Option<Achiever> {
        let mut state = start.clone();
        let (mut loaded, mut catch_up_at) = (0, FIRST_CATCH_UP);
        while self.labels.len() <= limit {
            if self.labels.len() >= catch_up_at && self.improved.is_empty() {
                catch_up_at = 2 * self.labels.len();
            }
            let is_local = self.labels.len() * LOCAL_SHARE < self.best.len();
            let index = match self.new.is_empty() || (is_local && self.labels.len() >= catch_up_at) {
                true => self.improved.pop()?.1.0,
                false => self.new.pop_front()?,
            };
            let label = &mut self.labels[index as usize];
            if label.is_beaten {
                continue;
            }
            label.is_walked = true;
            let label = *label;
            if ends(&label) {
                break;
            }
            if label.values != std::mem::replace(&mut loaded, label.values) {
                self.load(&mut state, &label);
            }
            state.position = label.spot;
            let mut offer = |subgoal: Subgoal, step: StepId| {
                let achiever = Achiever { subgoal, step, label: index, key: label.key, levels: label.levels };
                if suits(achiever) { ControlFlow::Break(achiever) } else { ControlFlow::Continue(()) }
            };
            for &candidate in &self.compiled.moves[label.spot] {
                if let ControlFlow::Break(achiever) = self.try_move(start, &mut state, index, candidate, &mut offer) {
                    return Some(achiever);
                }
            }
        }
        None
    }

    /// Leaves `state` as it found it, unless an achiever is accepted.
    #[inline]
    fn try_move(
        &mut self,
        start: &State,
        state: &mut State,
        index: u32,
        candidate: Move,
        offer: &mut impl FnMut(Subgoal, StepId) -> ControlFlow<Achiever>,
    ) -> ControlFlow<Achiever> {
        let (play, graph, step) = (self.play, &self.compiled.graph, candidate.step);
        let location = candidate.collects.then(|| graph.steps[step].location()).flatten();
        if location.is_some_and(|location| state.flag(graph.locations[location].flag)) {
            return ControlFlow::Continue(());
        }
        let cost = self.costs.of(state, candidate.req);
        if cost == f32::INFINITY {
            return ControlFlow::Continue(());
        }
        if location.is_some() {
            return if play.check(state, step).is_ok() {
                offer(Subgoal::Step(step), step)
            } else {
                ControlFlow::Continue(())
            };
        }
        let label = self.labels[index as usize];
        let (collected, changed) = match (self.step_facts.direct[step], graph.health.filter(|_| cost > 0.0)) {
            (Some(_), Some(health)) if (state.values[health] as f32) < cost => return ControlFlow::Continue(()),
            (Some(to), health) => {
                state.position = to;
                health.inspect(|&health| state.values[health] -= cost as i32);
                (Ok(false), health.is_some())
            }
            (None, _) if self.is_old_jump(state, &label, step) => return ControlFlow::Continue(()),
            (None, _) => (play.take_at_cost(state, step, cost), state.values.raw[..] != *self.values(&label)),
        };
        match collected {
            Ok(false) => {
                let is_new = self.label_at(state, Some((index, step)), (!changed).then_some(label.values));
                if is_new && self.costs.of(state, graph.goal) < f32::INFINITY {
                    offer(Subgoal::Win, step)?;
                }
                for &var in
                    self.step_facts.charted_by(step).iter().filter(|&&var| state.values[var] > start.values[var])
                {
                    offer(Subgoal::Map(var), step)?;
                }
                if changed && self.step_facts.bookmarks.contains(step.index()) {
                    self.try_bookmark(state, (index, step));
                }
            }
            Ok(true) => offer(Subgoal::Step(step), step)?,
            Err(_) => {}
        }
        if matches!(collected, Ok(true) | Err(Illegal::Withheld(_))) {
            state.restore(start);
            self.load(state, &label);
        } else if changed {
            self.load(state, &label);
        }
        state.position = label.spot;
        ControlFlow::Continue(())
    }

    /// Whether a global step has already been taken to the same spot, in the same mode and with as much in hand.
    #[inline]
    fn is_old_jump(&mut self, state: &State, label: &Label, step: StepId) -> bool {
        let is_global = self.compiled.graph.steps[step].from.is_none() && self.detail == Detail::Near;
        let Some(to) = is_global.then(|| self.play.aim(state, step)).flatten() else { return false };
        match self.jumps.entry((step, to, hash(self.step_facts.modal.iter().map(|&var| state.values[var] as u64)))) {
            Entry::Occupied(best) if covers(best.get(), &label.levels) => true,
            entry => {
                entry.insert(label.levels);
                false
            }
        }
    }

    /// Tries a jump to a spot that has just been recorded, after one other step that can be taken anywhere. That can
    /// bring a new mode to the spot, and the state in between looks no different from others that the walk has seen.
    fn try_bookmark(&mut self, marked: &State, came_by: (u32, StepId)) {
        let (play, compiled) = (self.play, self.compiled);
        let successors = |state: &State, jumps_only: bool| -> Vec<(StepId, State)> {
            let steps = compiled.moves[state.position].iter().map(|candidate| candidate.step).filter(|&step| {
                let (from, to) = (compiled.graph.steps[step].from, compiled.graph.steps[step].to);
                from.is_none() && (!jumps_only || to.is_some()) && play.check(state, step).is_ok()
            });
            let take = |step: StepId| {
                Some(state.clone())
                    .and_then(|mut next| (play.take(&mut next, step) == Ok(false)).then_some((step, next)))
            };
            steps.filter_map(take).collect()
        };
        let is_changed =
            |state: &State| self.step_facts.modal.iter().any(|&var| state.values[var] != marked.values[var]);
        let changed: Vec<(StepId, State)> =
            successors(marked, false).into_iter().filter(|(_, state)| is_changed(state)).collect();
        for (step, between) in changed {
            let first = self.pass_through(marked, came_by);
            let second = self.pass_through(&between, (first, step));
            for (jump, landed) in successors(&between, true) {
                self.label_at(&landed, Some((second, jump)), None);
            }
        }
    }

    /// Records a state that is only on the way to another.
    fn pass_through(&mut self, state: &State, came_by: (u32, StepId)) -> u32 {
        let values = self.store(state);
        self.labels.push(Label {
            spot: state.position,
            values,
            came_by: Some(came_by),
            is_beaten: true,
            ..self.labels[0]
        });
        self.labels.len() as u32 - 1
    }

    fn store(&mut self, state: &State) -> u32 {
        self.arena.extend_from_slice(&state.values.raw);
        (self.arena.len() - state.values.len()) as u32
    }

    fn values(&self, label: &Label) -> &[i32] {
        &self.arena[label.values as usize..][..self.compiled.graph.variables.len()]
    }

    fn load(&self, state: &mut State, label: &Label) {
        state.values.raw.copy_from_slice(self.values(label));
    }

    /// Records `state` unless a label already does as well. `values` is where its variables are, if they are stored.
    #[inline]
    fn label_at(&mut self, state: &State, came_by: Option<(u32, StepId)>, values: Option<u32>) -> bool {
        let spot = state.position;
        let modes = self.step_facts.modal.iter().map(|&var| state.values[var] as u64);
        let outcome = |&test: &RuleId| u64::from(self.play.holds(state, test));
        let near = modes.chain(self.step_facts.near_tests[spot].iter().map(outcome));
        let key = match &self.detail {
            Detail::Near => hash(near),
            Detail::Far => hash(near.chain(self.step_facts.far_tests.iter().map(outcome))),
            Detail::Around(focus) => hash(near.chain(focus.classes(&self.compiled.graph, state))),
        };
        let levels = self.levels_of(state);
        let (best, labels) = (&mut self.best[spot], &mut self.labels);
        let mut rivals = best.iter().map(|&rival| &labels[rival as usize]).filter(|rival| rival.key == key).peekable();
        let mut is_first = rivals.peek().is_none();
        if best.len() >= MAX_LABELS_A_SPOT || rivals.any(|rival| covers(&rival.levels, &levels)) {
            return false;
        }
        // A label that has not been walked from yet is simply replaced, and its successor takes its turn.
        best.retain(|&mut index| {
            let rival = &mut labels[index as usize];
            rival.is_beaten = rival.key == key && covers(&levels, &rival.levels);
            is_first |= rival.is_beaten && !rival.is_walked && self.new.binary_search(&index).is_ok();
            !rival.is_beaten
        });
        let index = labels.len() as u32;
        best.push(index);
        let values = values.unwrap_or_else(|| self.store(state));
        self.labels.push(Label { spot, key, levels, values, came_by, is_walked: false, is_beaten: false });
        if is_first {
            self.new.push_back(index)
        } else {
            self.improved.push((levels[0], Reverse(index)))
        }
        true
    }

    #[inline]
    pub fn levels_of(&self, state: &State) -> Levels {
        let mut levels = Levels::default();
        levels.iter_mut().zip(&self.compiled.context.levels).for_each(|(level, &var)| *level = state.values[var]);
        levels
    }

    pub fn labels(&self) -> usize {
        self.labels.len()
    }

    pub fn has_reached(&self, spot: SpotId) -> bool {
        !self.best[spot].is_empty()
    }

    /// The network's nodes, less those at which the last walk could have stopped and did not.
    pub fn nodes_walked(&self) -> FixedBitSet {
        let (context, network) = (&self.compiled.context, &self.compiled.network);
        let mut walked = FixedBitSet::with_capacity(network.node_count());
        walked.insert_range(..);
        network.nodes.iter().flatten().for_each(|(_, node)| walked.remove(node.index()));
        let node = |label: &Label| network.node(label.spot, context.modes.of(|var| self.values(label)[var.index()])?);
        walked.extend(self.labels.iter().filter_map(node).map(|node| node.index()));
        walked
    }

    /// The steps from the start of the last walk that get one of its achievers.
    pub fn way_to(&self, achiever: &Achiever) -> Vec<StepId> {
        let back = std::iter::successors(Some((achiever.label, achiever.step)), |&(label, _)| {
            self.labels[label as usize].came_by
        });
        let mut way: Vec<StepId> = back.map(|(_, step)| step).collect();
        way.reverse();
        way
    }
}

fn hash(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(0, |key, part| (key.rotate_left(5) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}
