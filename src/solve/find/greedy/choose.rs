//! Chooses what to collect next.

use std::cmp::Reverse;

use tracing::trace;

use super::Greedy;
use crate::model::RuleId;
use crate::solve::find::walk::{Chance, Prize};

/// How many ways to one prize are tried from one leg.
const WAYS: usize = 2;
/// How many prizes outside the plan are risked from one leg.
const GAMBLES: usize = 2;
/// How many states further than twice its own distance a purchase waits for something safe. A whole walk for each
/// purchase would make a large game quadratic.
const LOOK_AHEAD: u32 = 2_000;

impl<'a> Greedy<'a> {
    /// Goes for the nearest safe thing that is wanted. If there is none, returns all that could be had.
    pub(super) fn look_around(&mut self, far_tests: &'a [RuleId]) -> Result<(), Vec<Chance>> {
        let (quest, leg) = (self.quest, &self.legs[self.legs.len() - 1]);
        let (plan, suspects, banned, on_spree) = (self.plan.as_ref(), &self.suspects, &self.banned, self.spree.0 > 0);
        let mut chances: Vec<Chance> = Vec::new();
        self.walker.far_tests = far_tests;
        // The nearest purchase that the plan wants, which is made if nothing safe turns up soon after.
        let mut purchase: Option<Chance> = None;
        let found = self.walker.walk(&leg.state, self.budget.left() as usize, |chance| {
            if purchase.is_some_and(|purchase| chance.nearness() > 2 * purchase.nearness() + LOOK_AHEAD) {
                return true;
            }
            let is_wanted = plan.is_some_and(|plan| plan.contains(&chance.prize));
            let is_good = match chance.prize {
                Prize::Win => return true,
                Prize::Map(_) => is_wanted || on_spree,
                Prize::Step(step) if banned.iter().any(|ban| ban.0 == step) || quest.is_refused(&leg.state, step) => {
                    return false;
                }
                Prize::Step(step) => !quest.atlas.is_risky(step) && (is_wanted || (on_spree && quest.is_spare(step))),
            };
            chances.push(chance);
            let is_untried = leg.failed.is_empty() && !suspects.contains_key(&chance.prize);
            if is_wanted && is_untried && matches!(chance.prize, Prize::Step(step) if quest.atlas.is_purchase(step)) {
                purchase.get_or_insert(chance);
            }
            is_good && is_untried
        });
        let found = found.map(|chance| {
            purchase.filter(|purchase| chance.nearness() > 2 * purchase.nearness() + LOOK_AHEAD).unwrap_or(chance)
        });
        _ = self.budget.spend(self.walker.stops());
        match found {
            Some(chance) if self.go(chance) => Ok(()),
            _ => Err(chances),
        }
    }

    /// Takes the least risky of the wanted chances, by the way that leaves the most in hand.
    pub(super) fn take_wanted(&mut self, chances: &mut [Chance]) -> bool {
        chances.sort_by_key(|chance| Reverse(chance.levels));
        loop {
            let risk = |chance: &&Chance| {
                let is_harmful =
                    matches!(chance.prize, Prize::Step(step) if self.quest.atlas.harmful.contains(step.index()));
                (self.suspects.get(&chance.prize).copied().unwrap_or(0), is_harmful, self.is_risky(chance.prize))
            };
            let wanted = chances.iter().filter(|chance| self.wants(chance.prize) && self.is_untried(chance));
            let Some(&chance) = wanted.min_by_key(risk) else { return false };
            if self.go(chance) {
                return true;
            }
        }
    }

    /// The plan is not enough, so takes something else: a pickup that can do no harm or, as a last resort, any.
    pub(super) fn take_unwanted(&mut self, chances: &[Chance], is_last_resort: bool) -> bool {
        let quest = self.quest;
        loop {
            let gambles = self.here().failed.iter().filter(|&&(prize, _)| !self.wants(prize)).count();
            let is_again = |prize: Prize| self.legs.iter().any(|leg| leg.chosen == Some(prize));
            let rank = |chance: &Chance| match chance.prize {
                prize if !self.is_untried(chance) || is_again(prize) => None,
                Prize::Step(step) if !quest.atlas.is_useful(step) => None,
                prize if self.is_risky(prize) => (is_last_resort && gambles < GAMBLES).then_some(3),
                Prize::Step(step) if quest.is_spare(step) => Some(0),
                Prize::Step(_) => Some(1),
                Prize::Map(_) | Prize::Win => Some(2),
            };
            let ranked = chances.iter().filter_map(|chance| Some((rank(chance)?, chance)));
            let Some((rank, &chance)) =
                ranked.min_by_key(|&(rank, chance)| (rank, self.suspects.get(&chance.prize), chance.nearness()))
            else {
                return false;
            };
            if self.go(chance) {
                trace!(prize = self.name(chance.prize), rank, "outside the plan");
                // Each time that the plan falls short, twice as much is gathered before it is asked again.
                self.spree = (self.spree.1, (2 * self.spree.1 + 1).min(quest.atlas.collecting.len()));
                return true;
            }
        }
    }

    fn is_untried(&self, chance: &Chance) -> bool {
        let failed = || self.here().failed.iter().filter(|(prize, _)| *prize == chance.prize);
        let is_no_better =
            |tried: &Chance| (chance.step, chance.key) == (tried.step, tried.key) && chance.levels <= tried.levels;
        !self.is_banned(chance.prize)
            && failed().count() < WAYS
            && !failed().filter_map(|(_, tried)| tried.as_ref()).any(is_no_better)
    }

    /// Adds a leg for `chance`, unless it cannot be taken after all or, being suspect, is seen to lose the game again.
    pub(super) fn go(&mut self, chance: Chance) -> bool {
        let (quest, last, way) = (self.quest, self.legs.len() - 1, self.walker.way_to(&chance));
        let mut state = self.here().state.clone();
        // Only the last step can be refused, for a copy that an effect turns out to give.
        let is_legal = way.iter().all(|&step| quest.play.take(&mut state, step).is_ok());
        let is_suspect = self.suspects.contains_key(&chance.prize);
        if !is_legal || self.stuck.contains(&state) || (is_suspect && !self.planner().may_win(&state, &self.budget)) {
            self.legs[last].failed.push((chance.prize, Some(chance)));
            if is_legal && is_suspect && self.wants(chance.prize) {
                self.prepare_for(chance.prize);
            }
            return false;
        }
        if self.wants(chance.prize) && !is_suspect {
            (self.spree.1, self.is_probed) = (self.spree.1 / 2, false);
        } else {
            self.spree.0 = self.spree.0.saturating_sub(1);
        }
        let guide = quest.guide.iter().position(|&step| chance.prize == Prize::Step(step)).map(|index| index + 1);
        self.add_leg(chance.prize, way, state, guide);
        self.legs[last].way = Some(chance);
        true
    }
}
