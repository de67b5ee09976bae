//! Keeps to a route that won a similar game, for as long as that works.

use super::Greedy;
use crate::model::StepId;
use crate::solve::find::walk::{Detail, Subgoal};

/// How many collecting steps on either side of a point count as near it.
const NEAR: usize = 3;

impl Greedy<'_> {
    /// What was collected last, what the similar route collects next, and its winning step.
    pub fn steps_nearby(&self) -> Vec<StepId> {
        let (task, state) = (self.task, self.segments.last().map(|_| &self.state));
        let taken = self.segments.iter().rev().filter_map(|segment| match segment.chosen? {
            Subgoal::Step(step) => Some(step),
            _ => None,
        });
        let is_open = |&step: &StepId| {
            !task.compiled.network.collecting[step].is_empty() && state.is_some_and(|state| !task.is_spent(state, step))
        };
        let next = task.similar.iter().copied().filter(is_open).take(NEAR);
        let mut steps: Vec<StepId> = taken.take(NEAR).chain(next).chain(task.similar.last().copied()).collect();
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    /// Repeats the similar route up to the next thing that it collects, if that can be done.
    pub(super) fn follow_similar(&mut self) -> bool {
        let (task, segment) = (self.task, self.here());
        let Some(from) = segment.resume_at.filter(|_| segment.failed.is_empty()) else { return false };
        let (mut state, mut way) = (self.state.clone(), Vec::new());
        for (index, &step) in task.similar.iter().enumerate().skip(from) {
            if task.play.passes_over(&state, step) {
                continue;
            }
            let Ok(collected) = task.play.take(&mut state, step) else { break };
            way.push(step);
            if collected || index + 1 == task.similar.len() {
                let subgoal = Subgoal::Step(step);
                if self.is_banned(subgoal)
                    || self.suspects.contains_key(&subgoal)
                    || (self.is_risky(subgoal) && self.wants_pickup_before(index))
                {
                    break;
                }
                _ = self.budget.spend(way.len());
                self.add_segment(subgoal, way, state, Some(index + 1));
                return true;
            }
        }
        false
    }

    /// Whether the plan wants a pickup that the similar route takes before `index`.
    fn wants_pickup_before(&mut self, index: usize) -> bool {
        let (task, Some(plan)) = (self.task, &self.plan) else { return false };
        let is_wanted =
            |step: StepId| task.compiled.graph.steps[step].location().is_some() && plan.contains(&Subgoal::Step(step));
        while self.first_wanted < index && !is_wanted(task.similar[self.first_wanted]) {
            self.first_wanted += 1;
        }
        self.first_wanted < index
    }

    /// Looks nearby for another way to the next thing that the similar route collects, which saves making a plan.
    pub(super) fn rejoin_similar(&mut self) -> bool {
        let (task, segment) = (self.task, &self.segments[self.segments.len() - 1]);
        let Some(from) = segment.resume_at.filter(|_| segment.failed.is_empty() && self.plan.is_none()) else {
            return false;
        };
        let is_next = |&&step: &&StepId| {
            task.compiled.graph.steps[step].location().is_some()
                && !task.is_spent(&self.state, step)
                && !task.is_refused(&self.state, step)
        };
        let Some(subgoal) = task.similar[from..].iter().find(is_next).map(|&step| Subgoal::Step(step)) else {
            return false;
        };
        if self.is_banned(subgoal) || self.suspects.contains_key(&subgoal) {
            return false;
        }
        self.walker.detail = Detail::Near;
        let found =
            self.walker.walk(&self.state, task.compiled.flood_cost() / 4, |achiever| achiever.subgoal == subgoal);
        _ = self.budget.spend(self.walker.labels());
        found.is_some_and(|achiever| self.go(achiever))
    }
}
