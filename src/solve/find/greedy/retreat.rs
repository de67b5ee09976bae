//! Backs out of a dead end, and learns from it.

use tracing::trace;

use super::{DeadEnd, Greedy, Leg, planner};
use crate::model::StepId;
use crate::solve::find::plan::Planner;
use crate::solve::find::walk::Prize;

impl Greedy<'_> {
    /// Undoes the leg that lost the game, and all after it.
    pub(super) fn back_out(&mut self, dead_end: DeadEnd) {
        let before = &self.legs[..self.legs.len() - 1];
        let keep = match dead_end {
            DeadEnd::Lost => {
                let may_win = |leg: usize, coarse: bool| {
                    let planner = Planner { coarse, ..planner(self.quest, &self.banned, leg + 1) };
                    planner.may_win(&self.legs[leg].state, &self.budget)
                };
                let coarse = self.quest.compiled.context.levels.is_empty() || !may_win(before.len(), true);
                // If it is refillables that lose the game, it may well have been lost from the start.
                let is_hopeless = !coarse && self.suspects.is_empty() && !may_win(0, false);
                if is_hopeless { 0 } else { recent_partition_point(before.len(), |leg| may_win(leg, coarse)) }
            }
            DeadEnd::Doomed => recent_partition_point(before.len(), |leg| {
                let planner = planner(self.quest, &self.banned, leg + 1);
                planner.fatal_steps(&before[leg].state, self.lanes, &self.budget).is_some()
            }),
            DeadEnd::Stuck => {
                let cut_off = before.iter().rposition(|leg| !self.walker.has_reached(leg.state.position));
                let risky = before.iter().rposition(|leg| leg.chosen.is_some_and(|prize| self.is_risky(prize)));
                cut_off.max(risky).map_or(before.len(), |leg| leg + 1)
            }
        };
        let unfinished = self.plan.take().unwrap_or_default();
        self.go_back_to(keep);
        (self.is_probed, self.spree.0) = (false, 0);
        let Some(prize) = self.legs.last_mut().and_then(|leg| leg.chosen.take()) else { return };
        trace!(?dead_end, leg = keep, prize = self.name(prize));
        let leg = &mut self.legs[keep - 1];
        leg.failed.push((prize, leg.way));
        *self.suspects.entry(prize).or_default() += 1;
        if let Prize::Step(step) = prize
            && let Some((sequel, _)) =
                self.last_loss.replace((step, keep)).filter(|&(other, leg)| other != step && leg > keep)
        {
            self.sequels.insert(step, sequel);
        }
        if matches!(dead_end, DeadEnd::Doomed) {
            _ = self.probe();
        }
        self.prepare_for(prize);
        // What was still wanted at the dead end may be within reach only from here.
        let state = &self.legs[keep - 1].state;
        let is_open = |prize: &Prize| matches!(*prize, Prize::Step(step) if !self.quest.is_spent(state, step));
        let mut more: Vec<Prize> = unfinished.into_iter().collect();
        // If the flood cannot say what is missing, the rules around the fatal step may.
        if let Prize::Step(step) = prize
            && self.suspects[&prize] > 2
        {
            more.extend(self.quest.atlas.wanted_near(self.quest.compiled, step).into_iter().map(Prize::Step));
        }
        if let Some(plan) = &mut self.plan {
            plan.extend(more.into_iter().filter(is_open));
        }
    }

    /// Takes in steps that are proved to be in no winning play.
    pub fn ban(&mut self, steps: &[StepId]) {
        self.banned.extend(steps.iter().map(|&step| (step, 0)));
        let is_fatal = |leg: &Leg| matches!(leg.chosen, Some(Prize::Step(step)) if steps.contains(&step));
        self.go_back_to(self.legs.iter().position(is_fatal).map_or(self.legs.len(), |leg| leg + 1));
        self.plan.take_if(|plan| steps.iter().any(|&step| plan.contains(&Prize::Step(step))));
    }

    /// Adds to the plan what has to be collected before `prize` is, or bans it if nothing would be enough.
    pub(super) fn prepare_for(&mut self, prize: Prize) {
        let Prize::Step(step) = prize else { return };
        if !self.quest.atlas.is_useful(step) || self.quest.atlas.collecting.binary_search(&step).is_err() {
            return;
        }
        let (planner, state) = (self.planner(), &self.legs[self.legs.len() - 1].state);
        let mut steps: Vec<StepId> = vec![step];
        while let Some(&sequel) = self.sequels.get(&steps[steps.len() - 1]).filter(|sequel| !steps.contains(sequel)) {
            steps.push(sequel);
        }
        let past_all = (steps.len() > 1).then(|| planner.plan_past(state, &steps, &self.budget)).flatten();
        match past_all.or_else(|| planner.plan_past(state, &[step], &self.budget)) {
            Some(plan) => self.plan = Some(plan),
            None if !self.mirages.is_clear() => {}
            None => {
                self.banned.push((step, self.legs.len()));
                self.plan = self.planner().plan(&self.legs[self.legs.len() - 1].state, &self.budget);
            }
        }
    }

    fn go_back_to(&mut self, legs: usize) {
        self.plan.take_if(|_| legs < self.legs.len());
        self.legs.truncate(legs);
        self.banned.retain(|&(_, shown_for)| shown_for <= legs);
        self.route.truncate(self.legs.last().map_or(0, |leg| leg.steps));
    }
}

/// The first index below `end` that fails `holds`. That is most often near the end, so this looks back twice as far
/// each time before it bisects.
fn recent_partition_point(mut end: usize, mut holds: impl FnMut(usize) -> bool) -> usize {
    let mut back = 1;
    while back <= end && !holds(end - back) {
        (end, back) = (end - back, 2 * back);
    }
    let unsure: Vec<usize> = ((end + 1).saturating_sub(back)..end).collect();
    end - unsure.len() + unsure.partition_point(|&index| holds(index))
}
