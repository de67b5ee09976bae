//! Finds a winning route a leg at a time: walk to the nearest thing that the plan wants, collect it, and repeat.
//!
//! Risky things come last. At a dead end it goes back to the leg that lost the game, rather than to the last one, and
//! asks the flood what should have been collected first. Given a route that wins a similar game, it follows that
//! wherever it can. It proves nothing by failing.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use tracing::{debug, trace};

use super::plan::{Plan, Planner};
use super::walk::{Chance, Prize, Walker};
use super::{Budget, Quest};
use crate::flood::Lanes;
use crate::model::{RuleId, StepId};
use crate::play::State;

/// How many ways to one prize are tried from one leg.
const WAYS: usize = 2;
/// How many prizes outside the plan are risked from one leg.
const GAMBLES: usize = 2;

/// How long to go on before the question is looked at from the other side, since it may well have no route.
#[derive(Clone, Copy)]
pub struct Patience {
    dead_ends: usize,
    /// How often the plan may fall short.
    stalls: usize,
}

impl Patience {
    pub const NONE: Self = Self { dead_ends: 0, stalls: 0 };
    pub const HASTY: Self = Self { dead_ends: 12, stalls: 0 };
    pub const STEADY: Self = Self { dead_ends: 12, stalls: 4 };
    pub const DOGGED: Self = Self { dead_ends: 256, stalls: usize::MAX };
}

/// A point between two collections.
struct Leg {
    state: State,
    /// How long the route is here.
    steps: usize,
    /// Where the guide goes on from here.
    guide: Option<usize>,
    /// What was collected next.
    chosen: Option<Prize>,
    /// How it was got, unless by following the guide.
    way: Option<Chance>,
    failed: Vec<(Prize, Option<Chance>)>,
}

#[derive(Clone, Copy, Debug)]
enum DeadEnd {
    /// The flood proves it.
    Lost,
    /// Probing proves it.
    Doomed,
    /// Nothing is left to try, though the flood still has hope.
    Stuck,
}

pub struct Greedy<'a> {
    quest: &'a Quest<'a>,
    lanes: &'a Lanes,
    walker: Walker<'a>,
    pub budget: Budget,
    /// Made only once the guide fails.
    plan: Option<Plan>,
    legs: Vec<Leg>,
    route: Vec<StepId>,
    /// How often each prize has lost the game.
    suspects: HashMap<Prize, u32>,
    /// The step at which the game was last lost, and after how many legs.
    last_loss: Option<(StepId, usize)>,
    /// For a suspect, the later one whose failure led back to it.
    sequels: HashMap<StepId, StepId>,
    /// Steps that no win follows, each with the number of legs for which that was shown.
    banned: Vec<(StepId, usize)>,
    mirages: FixedBitSet,
    /// How many more pickups to take that the plan has no use for, and how many were taken last time.
    spree: (usize, usize),
    /// Whether fatal steps have been looked for since anything wanted was last collected.
    is_probed: bool,
    /// Where the game went nowhere. Another order of the same legs would not either.
    stuck: HashSet<State>,
}

impl<'a> Greedy<'a> {
    pub fn new(quest: &'a Quest<'a>, lanes: &'a Lanes, budget: Budget) -> Self {
        let (suspects, stuck, route, banned, mirages, last_loss, sequels) = Default::default();
        let legs =
            vec![Leg { state: quest.start(), steps: 0, guide: Some(0), chosen: None, way: None, failed: Vec::new() }];
        let walker = Walker::new(quest.compiled, quest.atlas, &quest.play);
        Self {
            quest,
            walker,
            budget,
            plan: None,
            legs,
            route,
            suspects,
            banned,
            mirages,
            last_loss,
            sequels,
            spree: (0, 0),
            is_probed: false,
            lanes,
            stuck,
        }
    }

    /// Goes on until it wins or its patience runs out. It can then be run again.
    pub fn run(&mut self, mut patience: Patience) -> Option<Vec<StepId>> {
        while self.budget.0 > 0 && !self.legs.is_empty() {
            if self.quest.play.wins(&self.here().state) {
                return Some(std::mem::take(&mut self.route));
            }
            match self.advance(&mut patience.stalls) {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) if patience.dead_ends == 0 => break,
                Err(dead_end) => {
                    patience.dead_ends -= 1;
                    self.back_out(dead_end);
                }
            }
        }
        debug!(legs = self.legs.len(), budget = self.budget.0, "no route yet");
        None
    }

    /// Takes in steps that are proved to be in no winning play.
    pub fn ban(&mut self, steps: &[StepId]) {
        self.banned.extend(steps.iter().map(|&step| (step, 0)));
        let is_fatal = |leg: &Leg| matches!(leg.chosen, Some(Prize::Step(step)) if steps.contains(&step));
        self.go_back_to(self.legs.iter().position(is_fatal).map_or(self.legs.len(), |leg| leg + 1));
        self.plan.take_if(|plan| steps.iter().any(|&step| plan.contains(&Prize::Step(step))));
    }

    fn here(&self) -> &Leg {
        &self.legs[self.legs.len() - 1]
    }

    fn planner(&self) -> Planner<'a> {
        Planner { mirages: self.mirages.clone(), ..planner(self.quest, &self.banned, self.legs.len()) }
    }

    fn replan(&mut self) -> Result<(), DeadEnd> {
        self.plan = self.planner().plan(&self.legs[self.legs.len() - 1].state, &mut self.budget);
        if self.plan.is_none() && !self.mirages.is_clear() {
            self.mirages.clear();
            return self.replan();
        }
        self.plan.as_ref().map(|_| ()).ok_or(DeadEnd::Lost)
    }

    /// Plans without the edges that the last walk could not follow, and says whether there were any new ones.
    fn dispel_mirages(&mut self) -> Result<bool, DeadEnd> {
        let state = &self.legs[self.legs.len() - 1].state;
        let mirages = self.planner().mirages(state, &self.walker.nodes_walked(), &mut self.budget);
        mirages.iter().for_each(|edge| self.mirages.grow_and_insert(edge.index()));
        trace!(mirages = mirages.len());
        if !mirages.is_empty() {
            self.replan()?;
        }
        Ok(!mirages.is_empty())
    }

    /// Bans the steps that no win from here takes, and plans without them.
    fn probe(&mut self) -> Result<(), DeadEnd> {
        let legs = self.legs.len();
        self.is_probed = true;
        let fatal = self.planner().fatal_steps(&self.legs[legs - 1].state, self.lanes, &mut self.budget);
        self.banned.extend(fatal.ok_or(DeadEnd::Doomed)?.into_iter().map(|step| (step, legs)));
        self.replan()?;
        trace!(wanted = ?self.plan.iter().flatten().filter_map(|&prize| self.name(prize)).collect::<BTreeSet<&str>>(), at = self.quest.compiled.graph.spots[self.here().state.position].name, "stalled");
        Ok(())
    }

    fn name(&self, prize: Prize) -> Option<&str> {
        let graph = &self.quest.compiled.graph;
        match prize {
            Prize::Step(step) => graph.steps[step].location().map(|location| graph.locations[location].name.as_str()),
            Prize::Map(var) => Some(&graph.variables[var].name),
            Prize::Win => None,
        }
    }

    fn wants(&self, prize: Prize) -> bool {
        prize == Prize::Win || self.plan.as_ref().is_some_and(|plan| plan.contains(&prize))
    }

    fn is_banned(&self, prize: Prize) -> bool {
        self.banned.iter().any(|&(step, _)| prize == Prize::Step(step))
    }

    fn is_risky(&self, prize: Prize) -> bool {
        self.suspects.contains_key(&prize) || matches!(prize, Prize::Step(step) if self.quest.atlas.is_risky(step))
    }

    /// Adds a leg, unless the plan falls short and no more `stalls` are allowed.
    fn advance(&mut self, stalls: &mut usize) -> Result<bool, DeadEnd> {
        if self.follow_guide() || self.rejoin_guide() {
            return Ok(true);
        }
        if self.stuck.contains(&self.here().state) {
            return Err(DeadEnd::Stuck);
        }
        let mut is_planned_here = false;
        if self.plan.is_none() {
            // A plan that leaves refillables out is quick to make, and most often enough.
            let planner = Planner { coarse: true, ..self.planner() };
            self.plan = planner.plan(&self.legs[self.legs.len() - 1].state, &mut self.budget);
            is_planned_here = self.quest.compiled.context.levels.is_empty();
        }
        if self.plan.is_none() {
            self.replan()?;
        }
        let Err(mut chances) = self.look_around(&[]) else { return Ok(true) };
        if self.take_wanted(&mut chances) {
            return Ok(true);
        }
        if !is_planned_here {
            self.replan()?;
        }
        let atlas = self.quest.atlas;
        if self.take_wanted(&mut chances)
            || (atlas.is_pooled && self.dispel_mirages()? && self.take_wanted(&mut chances))
        {
            return Ok(true);
        }
        let Some(fewer) = stalls.checked_sub(1) else { return Ok(false) };
        *stalls = fewer;
        if !self.is_probed {
            self.probe()?;
        }
        if self.take_wanted(&mut chances) || self.take_unwanted(&chances, atlas.far_tests.is_empty()) {
            return Ok(true);
        }
        // Telling states apart by what is tested far away costs many times more, so it waits until all else fails.
        if !atlas.far_tests.is_empty() {
            let Err(mut chances) = self.look_around(&atlas.far_tests) else { return Ok(true) };
            if self.take_wanted(&mut chances) || self.take_unwanted(&chances, true) {
                return Ok(true);
            }
        }
        self.stuck.insert(self.here().state.clone());
        Err(DeadEnd::Stuck)
    }

    /// Repeats the guide up to the next thing that it collects, if that can be done.
    fn follow_guide(&mut self) -> bool {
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
                self.budget.spend(way.len());
                self.add_leg(prize, way, state, Some(index + 1));
                return true;
            }
        }
        false
    }

    /// Looks nearby for another way to the next thing that the guide collects, which saves making a plan.
    fn rejoin_guide(&mut self) -> bool {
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
        let found = self.walker.walk(&leg.state, quest.flood_cost() / 4, |chance| chance.prize == prize);
        self.budget.spend(self.walker.stops());
        found.is_some_and(|chance| self.go(chance))
    }

    /// Goes for the nearest safe thing that is wanted. If there is none, returns all that could be had.
    fn look_around(&mut self, far_tests: &'a [RuleId]) -> Result<(), Vec<Chance>> {
        let (quest, leg) = (self.quest, &self.legs[self.legs.len() - 1]);
        let (plan, suspects, banned, on_spree) = (self.plan.as_ref(), &self.suspects, &self.banned, self.spree.0 > 0);
        let mut chances: Vec<Chance> = Vec::new();
        self.walker.far_tests = far_tests;
        let found = self.walker.walk(&leg.state, self.budget.0 as usize, |chance| {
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
            is_good && leg.failed.is_empty() && !suspects.contains_key(&chance.prize)
        });
        self.budget.spend(self.walker.stops());
        match found {
            Some(chance) if self.go(chance) => Ok(()),
            _ => Err(chances),
        }
    }

    /// Takes the least risky of the wanted chances, by the way that leaves the most in hand.
    fn take_wanted(&mut self, chances: &mut [Chance]) -> bool {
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
    fn take_unwanted(&mut self, chances: &[Chance], is_last_resort: bool) -> bool {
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
    fn go(&mut self, chance: Chance) -> bool {
        let (quest, last, way) = (self.quest, self.legs.len() - 1, self.walker.way_to(&chance));
        let mut state = self.here().state.clone();
        // Only the last step can be refused, for a copy that an effect turns out to give.
        let is_legal = way.iter().all(|&step| quest.play.take(&mut state, step).is_ok());
        let is_suspect = self.suspects.contains_key(&chance.prize);
        if !is_legal || self.stuck.contains(&state) || (is_suspect && !self.planner().may_win(&state, &mut self.budget))
        {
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

    fn add_leg(&mut self, prize: Prize, way: Vec<StepId>, state: State, guide: Option<usize>) {
        let last = self.legs.len() - 1;
        (self.legs[last].chosen, self.legs[last].way) = (Some(prize), None);
        self.route.extend(way);
        self.plan.as_mut().map(|plan| plan.remove(&prize));
        self.legs.push(Leg { state, steps: self.route.len(), guide, chosen: None, way: None, failed: Vec::new() });
    }

    /// Adds to the plan what has to be collected before `prize` is, or bans it if nothing would be enough.
    fn prepare_for(&mut self, prize: Prize) {
        let Prize::Step(step) = prize else { return };
        if !self.quest.atlas.is_useful(step) || self.quest.atlas.collecting.binary_search(&step).is_err() {
            return;
        }
        let (planner, state) = (self.planner(), &self.legs[self.legs.len() - 1].state);
        let mut steps: Vec<StepId> = vec![step];
        while let Some(&sequel) = self.sequels.get(&steps[steps.len() - 1]).filter(|sequel| !steps.contains(sequel)) {
            steps.push(sequel);
        }
        let past_all = (steps.len() > 1).then(|| planner.plan_past(state, &steps, &mut self.budget)).flatten();
        match past_all.or_else(|| planner.plan_past(state, &[step], &mut self.budget)) {
            Some(plan) => self.plan = Some(plan),
            None if !self.mirages.is_clear() => {}
            None => {
                self.banned.push((step, self.legs.len()));
                self.plan = self.planner().plan(&self.legs[self.legs.len() - 1].state, &mut self.budget);
            }
        }
    }

    fn go_back_to(&mut self, legs: usize) {
        self.plan.take_if(|_| legs < self.legs.len());
        self.legs.truncate(legs);
        self.banned.retain(|&(_, shown_for)| shown_for <= legs);
        self.route.truncate(self.legs.last().map_or(0, |leg| leg.steps));
    }

    /// Undoes the leg that lost the game, and all after it.
    fn back_out(&mut self, dead_end: DeadEnd) {
        let before = &self.legs[..self.legs.len() - 1];
        let keep = match dead_end {
            DeadEnd::Lost => {
                let mut may_win = |leg: usize, coarse: bool| {
                    let planner = Planner { coarse, ..planner(self.quest, &self.banned, leg + 1) };
                    planner.may_win(&self.legs[leg].state, &mut self.budget)
                };
                let coarse = self.quest.compiled.context.levels.is_empty() || !may_win(before.len(), true);
                // If it is refillables that lose the game, it may well have been lost from the start.
                let is_hopeless = !coarse && self.suspects.is_empty() && !may_win(0, false);
                if is_hopeless { 0 } else { recent_partition_point(before.len(), |leg| may_win(leg, coarse)) }
            }
            DeadEnd::Doomed => recent_partition_point(before.len(), |leg| {
                let planner = planner(self.quest, &self.banned, leg + 1);
                planner.fatal_steps(&before[leg].state, self.lanes, &mut self.budget).is_some()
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
            more.extend(self.quest.atlas.wanted_near(&self.quest.compiled.graph, step).into_iter().map(Prize::Step));
        }
        if let Some(plan) = &mut self.plan {
            plan.extend(more.into_iter().filter(is_open));
        }
    }
}

/// A planner that keeps to the bans which hold after this many legs.
fn planner<'a>(quest: &'a Quest<'a>, banned: &[(StepId, usize)], legs: usize) -> Planner<'a> {
    Planner {
        quest,
        banned: banned.iter().filter(|ban| ban.1 <= legs).map(|ban| ban.0).collect(),
        mirages: FixedBitSet::new(),
        coarse: false,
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
