//! Chooses what to collect next.

use std::cmp::Reverse;

use tracing::trace;

use super::Greedy;
use crate::solve::find::walk::{Achiever, Detail, Subgoal};

/// How many ways to one subgoal are tried from one segment.
const WAYS: usize = 2;
/// How many subgoals outside the plan are risked from one segment.
const GAMBLES: usize = 2;
/// How many states further than twice its own distance a purchase waits for something safe. A whole walk for each
/// purchase would make a large game quadratic.
const LOOK_AHEAD: u32 = 2_000;

impl Greedy<'_> {
    /// Goes for the nearest safe thing that is wanted. If there is none, returns all that could be had.
    pub(super) fn look_around(&mut self, detail: Detail) -> Result<(), Vec<Achiever>> {
        let (task, segment) = (self.task, &self.segments[self.segments.len() - 1]);
        let (plan, suspects, banned, on_spree) = (self.plan.as_ref(), &self.suspects, &self.banned, self.spree.0 > 0);
        let mut achievers: Vec<Achiever> = Vec::new();
        self.walker.detail = detail;
        // The nearest purchase that the plan wants, which is made if nothing safe turns up soon after.
        let mut purchase: Option<Achiever> = None;
        let found = self.walker.walk(&self.state, self.budget.left() as usize, |achiever| {
            if purchase.is_some_and(|purchase| achiever.nearness() > 2 * purchase.nearness() + LOOK_AHEAD) {
                return true;
            }
            let is_wanted = plan.is_some_and(|plan| plan.contains(&achiever.subgoal));
            let is_good = match achiever.subgoal {
                Subgoal::Win => return true,
                Subgoal::Map(_) => is_wanted || on_spree,
                Subgoal::Step(step) if banned.iter().any(|ban| ban.0 == step) || task.is_refused(&self.state, step) => {
                    return false;
                }
                Subgoal::Step(step) => {
                    !task.step_facts.is_risky(step) && (is_wanted || (on_spree && task.is_spare(step)))
                }
            };
            achievers.push(achiever);
            let is_untried = segment.failed.is_empty() && !suspects.contains_key(&achiever.subgoal);
            if is_wanted
                && is_untried
                && matches!(achiever.subgoal, Subgoal::Step(step) if task.step_facts.is_purchase(step))
            {
                purchase.get_or_insert(achiever);
            }
            is_good && is_untried
        });
        let found = found.map(|achiever| {
            purchase.filter(|purchase| achiever.nearness() > 2 * purchase.nearness() + LOOK_AHEAD).unwrap_or(achiever)
        });
        _ = self.budget.spend(self.walker.labels());
        match found {
            Some(achiever) if self.go(achiever) => Ok(()),
            _ => Err(achievers),
        }
    }

    /// Takes the least risky of the wanted achievers, by the way that leaves the most in hand.
    pub(super) fn take_wanted(&mut self, achievers: &mut [Achiever]) -> bool {
        achievers.sort_by_key(|achiever| Reverse(achiever.levels));
        loop {
            let risk = |achiever: &&Achiever| {
                let is_harmful = matches!(achiever.subgoal, Subgoal::Step(step) if self.task.step_facts.harmful.contains(step.index()));
                (
                    self.suspects.get(&achiever.subgoal).copied().unwrap_or(0),
                    is_harmful,
                    self.is_risky(achiever.subgoal),
                )
            };
            let wanted = achievers.iter().filter(|achiever| self.wants(achiever.subgoal) && self.is_untried(achiever));
            let Some(&achiever) = wanted.min_by_key(risk) else { return false };
            if self.go(achiever) {
                return true;
            }
        }
    }

    /// The plan is not enough, so takes something else: a pickup that can do no harm or, as a last resort, any.
    pub(super) fn take_unwanted(&mut self, achievers: &[Achiever], is_last_resort: bool) -> bool {
        let task = self.task;
        loop {
            let gambles = self.here().failed.iter().filter(|&&(subgoal, _)| !self.wants(subgoal)).count();
            let is_again = |subgoal: Subgoal| self.segments.iter().any(|segment| segment.chosen == Some(subgoal));
            let rank = |achiever: &Achiever| match achiever.subgoal {
                subgoal if !self.is_untried(achiever) || is_again(subgoal) => None,
                Subgoal::Step(step) if !task.step_facts.is_useful(step) => None,
                subgoal if self.is_risky(subgoal) => (is_last_resort && gambles < GAMBLES).then_some(3),
                Subgoal::Step(step) if task.is_spare(step) => Some(0),
                Subgoal::Step(_) => Some(1),
                Subgoal::Map(_) | Subgoal::Win => Some(2),
            };
            let ranked = achievers.iter().filter_map(|achiever| Some((rank(achiever)?, achiever)));
            let Some((rank, &achiever)) = ranked
                .min_by_key(|&(rank, achiever)| (rank, self.suspects.get(&achiever.subgoal), achiever.nearness()))
            else {
                return false;
            };
            if self.go(achiever) {
                trace!(subgoal = self.name(achiever.subgoal), rank, "outside the plan");
                // Each time that the plan falls short, twice as much is gathered before it is asked again.
                self.spree = (self.spree.1, (2 * self.spree.1 + 1).min(task.step_facts.collecting.len()));
                return true;
            }
        }
    }

    fn is_untried(&self, achiever: &Achiever) -> bool {
        let failed = || self.here().failed.iter().filter(|(subgoal, _)| *subgoal == achiever.subgoal);
        let is_no_better = |tried: &Achiever| {
            (achiever.step, achiever.key) == (tried.step, tried.key) && achiever.levels <= tried.levels
        };
        !self.is_banned(achiever.subgoal)
            && failed().count() < WAYS
            && !failed().filter_map(|(_, tried)| tried.as_ref()).any(is_no_better)
    }

    /// Adds a segment for `achiever`, unless it cannot be taken after all or, being suspect, is seen to lose the game again.
    pub(super) fn go(&mut self, achiever: Achiever) -> bool {
        let (task, last, way) = (self.task, self.segments.len() - 1, self.walker.way_to(&achiever));
        let mut state = self.state.clone();
        // Only the last step can be refused, for a copy that an effect turns out to give.
        let is_legal = way.iter().all(|&step| task.play.take(&mut state, step).is_ok());
        let is_suspect = self.suspects.contains_key(&achiever.subgoal);
        if !is_legal
            || self.stuck.contains(&state)
            || (is_suspect && !self.planner_for(achiever.subgoal).may_win(&state, &self.budget))
        {
            self.segments[last].failed.push((achiever.subgoal, Some(achiever)));
            if is_legal && is_suspect && self.wants(achiever.subgoal) {
                self.prepare_for(achiever.subgoal);
            }
            return false;
        }
        if self.wants(achiever.subgoal) && !is_suspect {
            (self.spree.1, self.is_probed) = (self.spree.1 / 2, false);
        } else {
            self.spree.0 = self.spree.0.saturating_sub(1);
        }
        let resume_at =
            task.similar.iter().position(|&step| achiever.subgoal == Subgoal::Step(step)).map(|index| index + 1);
        self.add_segment(achiever.subgoal, way, state, resume_at);
        self.segments[last].way = Some(achiever);
        true
    }
}
