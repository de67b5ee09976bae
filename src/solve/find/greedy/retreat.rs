//! Backs out of a dead end, and learns from it.

use tracing::trace;

use super::{DeadEnd, Greedy, Segment, planner};
use crate::model::StepId;
use crate::solve::find::plan::Planner;
use crate::solve::find::walk::Subgoal;

impl<'a> Greedy<'a> {
    /// Undoes the segment that lost the game, and all after it.
    pub(super) fn back_out(&mut self, dead_end: DeadEnd) {
        let before = &self.segments[..self.segments.len() - 1];
        let keep = match dead_end {
            DeadEnd::Lost { is_coarse } => {
                let may_win = |segment: usize, coarse: bool| {
                    let planner = Planner { coarse, ..planner(self.task, &self.banned, segment + 1) };
                    planner.may_win(&self.state_at(segment), &self.budget)
                };
                let coarse = is_coarse || self.task.compiled.context.levels.is_empty() || !may_win(before.len(), true);
                // If it is refillables that lose the game, it may well have been lost from the start.
                let is_hopeless = !coarse && self.suspects.is_empty() && !may_win(0, false);
                if is_hopeless { 0 } else { recent_partition_point(before.len(), |segment| may_win(segment, coarse)) }
            }
            DeadEnd::Doomed => recent_partition_point(before.len(), |segment| {
                let planner = planner(self.task, &self.banned, segment + 1);
                planner.fatal_steps(&self.state_at(segment), self.lanes, &self.budget).is_some()
            }),
            DeadEnd::Stuck => {
                let cut_off = before.iter().rposition(|segment| !self.walker.has_reached(segment.position));
                let risky =
                    before.iter().rposition(|segment| segment.chosen.is_some_and(|subgoal| self.is_risky(subgoal)));
                cut_off.max(risky).map_or(before.len(), |segment| segment + 1)
            }
        };
        let unfinished = self.plan.take().unwrap_or_default();
        self.go_back_to(keep);
        (self.is_probed, self.spree.0) = (false, 0);
        let Some(subgoal) = self.segments.last_mut().and_then(|segment| segment.chosen.take()) else { return };
        trace!(?dead_end, segment = keep, subgoal = self.name(subgoal));
        let segment = &mut self.segments[keep - 1];
        segment.failed.push((subgoal, segment.way));
        *self.suspects.entry(subgoal).or_default() += 1;
        if let Subgoal::Step(step) = subgoal
            && let Some((sequel, _)) =
                self.last_loss.replace((step, keep)).filter(|&(other, segment)| other != step && segment > keep)
        {
            self.sequels.insert(step, sequel);
        }
        if matches!(dead_end, DeadEnd::Doomed) {
            _ = self.probe();
        }
        self.prepare_for(subgoal);
        // What was still wanted at the dead end may be within reach only from here.
        let state = &self.state;
        let is_open = |subgoal: &Subgoal| matches!(*subgoal, Subgoal::Step(step) if !self.task.is_spent(state, step));
        let mut more: Vec<Subgoal> = unfinished.into_iter().collect();
        // If the flood cannot say what is missing, the rules around the fatal step may.
        if let Subgoal::Step(step) = subgoal
            && self.suspects[&subgoal] > 2
        {
            more.extend(self.task.step_facts.wanted_near(self.task.compiled, step).into_iter().map(Subgoal::Step));
        }
        if let Some(plan) = &mut self.plan {
            plan.extend(more.into_iter().filter(is_open));
            self.first_wanted = 0;
        }
    }

    /// Takes in steps that are proved to be in no winning play.
    pub fn ban(&mut self, steps: &[StepId]) {
        self.banned.extend(steps.iter().map(|&step| (step, 0)));
        let is_fatal = |segment: &Segment| matches!(segment.chosen, Some(Subgoal::Step(step)) if steps.contains(&step));
        self.go_back_to(self.segments.iter().position(is_fatal).map_or(self.segments.len(), |segment| segment + 1));
        self.plan.take_if(|plan| steps.iter().any(|&step| plan.contains(&Subgoal::Step(step))));
    }

    /// Refillables are seldom why a subgoal lost the game, so they are left out until it has done so again.
    pub(super) fn planner_for(&self, subgoal: Subgoal) -> Planner<'a> {
        Planner { coarse: self.suspects.get(&subgoal).is_none_or(|&losses| losses <= 1), ..self.planner() }
    }

    /// Adds to the plan what has to be collected before `subgoal` is, or bans it if nothing would be enough.
    pub(super) fn prepare_for(&mut self, subgoal: Subgoal) {
        let Subgoal::Step(step) = subgoal else { return };
        if !self.task.step_facts.is_useful(step) || self.task.step_facts.collecting.binary_search(&step).is_err() {
            return;
        }
        let (planner, state) = (self.planner_for(subgoal), &self.state);
        let mut steps: Vec<StepId> = vec![step];
        while let Some(&sequel) = self.sequels.get(&steps[steps.len() - 1]).filter(|sequel| !steps.contains(sequel)) {
            steps.push(sequel);
        }
        let past_all = (steps.len() > 1).then(|| planner.plan_past(state, &steps, &self.budget)).flatten();
        match past_all.or_else(|| planner.plan_past(state, &[step], &self.budget)) {
            Some(plan) => self.set_plan(Some(plan)),
            None if !self.spurious.is_clear() => {}
            None => {
                self.banned.push((step, self.segments.len()));
                self.set_plan(self.planner().plan(&self.state, &self.budget));
            }
        }
    }

    fn go_back_to(&mut self, segments: usize) {
        if segments < self.segments.len() {
            (self.plan, self.is_trapped) = (None, false);
            self.state = self.state_at(segments.saturating_sub(1));
        }
        self.saved.truncate(segments.div_ceil(self.stride));
        self.segments.truncate(segments);
        self.banned.retain(|&(_, shown_for)| shown_for <= segments);
        self.route.truncate(self.segments.last().map_or(0, |segment| segment.steps));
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
