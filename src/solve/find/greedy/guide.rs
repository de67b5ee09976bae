//! Keeps to a route that won a similar game, for as long as that works.

use super::Greedy;
use crate::model::StepId;
use crate::solve::find::walk::Prize;

/// How many collecting steps on either side of a point count as near it.
const NEAR: usize = 3;

impl Greedy<'_> {
    /// What was collected last, what the guide collects next, and its winning step.
    pub fn steps_nearby(&self) -> Vec<StepId> {
        let (quest, state) = (self.quest, self.legs.last().map(|leg| &leg.state));
        let taken = self.legs.iter().rev().filter_map(|leg| match leg.chosen? {
            Prize::Step(step) => Some(step),
            _ => None,
        });
        let is_open = |&step: &StepId| {
            !quest.compiled.network.collecting[step].is_empty()
                && state.is_some_and(|state| !quest.is_spent(state, step))
        };
        let next = quest.guide.iter().copied().filter(is_open).take(NEAR);
        let mut steps: Vec<StepId> = taken.take(NEAR).chain(next).chain(quest.guide.last().copied()).collect();
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    /// Repeats the guide up to the next thing that it collects, if that can be done.
    pub(super) fn follow_guide(&mut self) -> bool {
        let (quest, leg) = (self.quest, self.here());
        let Some(from) = leg.guide.filter(|_| leg.failed.is_empty()) else { return false };
        let (mut state, mut way) = (leg.state.clone(), Vec::new());
        for (index, &step) in quest.guide.iter().enumerate().skip(from) {
            if quest.play.passes_over(&state, step) {
                continue;
            }
            let Ok(collected) = quest.play.take(&mut state, step) else { break };
            way.push(step);
            if collected || index + 1 == quest.guide.len() {
                let prize = Prize::Step(step);
                let is_pickup = |step: StepId| quest.compiled.graph.steps[step].location().is_some();
                let is_early = || {
                    quest.guide[..index].iter().any(|&earlier| is_pickup(earlier) && self.wants(Prize::Step(earlier)))
                };
                if self.is_banned(prize) || self.suspects.contains_key(&prize) || (self.is_risky(prize) && is_early()) {
                    break;
                }
                _ = self.budget.spend(way.len());
                self.add_leg(prize, way, state, Some(index + 1));
                return true;
            }
        }
        false
    }

    /// Looks nearby for another way to the next thing that the guide collects, which saves making a plan.
    pub(super) fn rejoin_guide(&mut self) -> bool {
        let (quest, leg) = (self.quest, &self.legs[self.legs.len() - 1]);
        let Some(from) = leg.guide.filter(|_| leg.failed.is_empty() && self.plan.is_none()) else { return false };
        let is_next = |&&step: &&StepId| {
            quest.compiled.graph.steps[step].location().is_some()
                && !quest.is_spent(&leg.state, step)
                && !quest.is_refused(&leg.state, step)
        };
        let Some(prize) = quest.guide[from..].iter().find(is_next).map(|&step| Prize::Step(step)) else { return false };
        if self.is_banned(prize) || self.suspects.contains_key(&prize) {
            return false;
        }
        self.walker.far_tests = &[];
        let found = self.walker.walk(&leg.state, quest.compiled.flood_cost() / 4, |chance| chance.prize == prize);
        _ = self.budget.spend(self.walker.stops());
        found.is_some_and(|chance| self.go(chance))
    }
}
