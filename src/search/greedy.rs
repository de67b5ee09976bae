//! Finds a winning route a leg at a time: walk to the nearest thing that the plan wants, collect it, and repeat.
//!
//! Harmful things come last. On reaching a dead end it goes back to the leg that lost the game, rather than to the
//! last one, and puts that leg off. It proves nothing by failing.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use hashbrown::HashMap;

use super::plan::{self, Plan};
use super::walk::{Sight, Walker};
use super::{Atlas, Budget, Quest};
use crate::compile::Levels;
use crate::model::StepId;
use crate::play::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Gives up after a few dead ends, since the question may well have no route.
    Hasty,
    Patient,
    /// Also tells states apart by what is tested far away.
    Thorough,
}

impl Effort {
    fn dead_ends(self) -> usize {
        match self {
            Self::Hasty => 4,
            Self::Patient | Self::Thorough => 64,
        }
    }
}

/// The most that the number of detours before a step is tried again can double.
const MAX_DOUBLINGS: u32 = 8;

pub fn find_route(quest: &Quest<'_>, effort: Effort, budget: &mut Budget) -> Option<Vec<StepId>> {
    let start = quest.start();
    let mut walker = Walker::new(quest.compiled, quest.atlas, &quest.play);
    if effort == Effort::Thorough {
        walker.far_tests = &quest.atlas.far_tests;
    }
    budget.spend(quest.flood_cost());
    let mut search = Greedy {
        plan: plan::plan(quest, &start)?,
        legs: vec![Leg { state: start, steps: 0, chosen: None, failed: Vec::new() }],
        quest,
        walker,
        budget,
        route: Vec::new(),
        put_off: HashMap::new(),
    };
    let mut dead_ends = 0;
    while search.budget.0 > 0 {
        if quest.play.wins(&search.here().state) {
            return Some(search.route);
        }
        if let Err(dead_end) = search.advance() {
            dead_ends += 1;
            if dead_ends > effort.dead_ends() || !search.back_out(dead_end) {
                break;
            }
        }
    }
    tracing::debug!(?effort, dead_ends, legs = search.legs.len(), left = search.budget.0, "no route");
    None
}

/// A collecting step, as it can be reached from the start of a leg.
#[derive(Clone, Copy, Debug)]
struct Chance {
    step: StepId,
    stop: usize,
    key: u64,
    levels: Levels,
}

/// A point between two collections.
struct Leg {
    state: State,
    /// How long the route is here.
    steps: usize,
    chosen: Option<Chance>,
    failed: Vec<Chance>,
}

enum DeadEnd {
    /// The flood proves it.
    Lost,
    /// Nothing is left to collect, though the flood still has hope.
    Stuck,
}

struct Greedy<'a> {
    quest: &'a Quest<'a>,
    walker: Walker<'a>,
    budget: &'a mut Budget,
    plan: Plan,
    legs: Vec<Leg>,
    route: Vec<StepId>,
    /// Steps that have lost the game: how often, and how many legs the route must have before they are tried again.
    put_off: HashMap<StepId, (u32, usize)>,
}

impl Greedy<'_> {
    fn here(&self) -> &Leg {
        &self.legs[self.legs.len() - 1]
    }

    fn is_put_off(&self, step: StepId) -> bool {
        self.put_off.get(&step).is_some_and(|&(_, until)| self.legs.len() < until)
    }

    /// Adds a leg.
    fn advance(&mut self) -> Result<(), DeadEnd> {
        let (quest, plan) = (self.quest, &self.plan);
        let leg = &self.legs[self.legs.len() - 1];
        let waiting: Vec<StepId> = self.put_off.keys().copied().filter(|&step| self.is_put_off(step)).collect();
        // While a step waits for detours, any safe pickup will do, so there is no need to look far.
        let takes_any = !waiting.is_empty();
        let mut chances: Vec<Chance> = Vec::new();
        let usable = |step: StepId| quest.fatal.is_empty() || !quest.fatal.contains(&step);
        let found = self.walker.walk(&leg.state, self.budget.0 as usize, usable, |walker, sight| match sight {
            Sight::Stop(stop, state) => {
                let sets_flag =
                    || leg.failed.is_empty() && plan.flags.iter().any(|&var| state.values[var] > leg.state.values[var]);
                if quest.play.wins(state) || sets_flag() {
                    ControlFlow::Break((stop, None))
                } else {
                    ControlFlow::Continue(())
                }
            }
            Sight::Chance(stop, step) => {
                let chance = Chance { step, stop, key: walker.stops[stop].key, levels: walker.stops[stop].levels };
                let is_safe = !quest.atlas.harmful.contains(step.index()) && !self.put_off.contains_key(&step);
                let is_wanted = plan.steps.contains(step.index()) || (takes_any && is_free(quest, step));
                if is_safe && is_wanted && leg.failed.is_empty() && is_allowed(quest, &leg.state, step) {
                    return ControlFlow::Break((stop, Some(chance)));
                }
                chances.push(chance);
                ControlFlow::Continue(())
            }
        });
        self.budget.spend(self.walker.stops.len());
        let (stop, chance) = match found {
            Some(found) => found,
            None => {
                self.budget.spend(quest.flood_cost());
                self.plan = plan::plan(quest, &self.here().state).ok_or(DeadEnd::Lost)?;
                let chance = self.choose(chances).ok_or(DeadEnd::Stuck)?;
                (chance.stop, Some(chance))
            }
        };
        self.go(stop, chance);
        Ok(())
    }

    /// The best of what a whole walk turned up.
    fn choose(&self, mut chances: Vec<Chance>) -> Option<Chance> {
        let (quest, leg) = (self.quest, self.here());
        let beaten_by = |chance: &Chance, failed: &Chance| {
            (chance.step, chance.key) == (failed.step, failed.key) && chance.levels <= failed.levels
        };
        let taken = |step: StepId| self.legs.iter().any(|leg| leg.chosen.is_some_and(|chosen| chosen.step == step));
        chances.retain(|chance| {
            !leg.failed.iter().any(|failed| beaten_by(chance, failed))
                && (self.plan.steps.contains(chance.step.index()) || !taken(chance.step))
                && is_allowed(quest, &leg.state, chance.step)
        });
        let rank = |chance: &Chance| {
            let (step, index) = (chance.step, chance.step.index());
            let is_retry = leg.failed.last().is_some_and(|failed| failed.step == step) && leg.failed.len() < 3;
            let kind = match (self.plan.steps.contains(index), quest.atlas.harmful.contains(index)) {
                (true, _) if self.is_put_off(step) && !is_retry => 4,
                (true, false) => 0,
                (true, true) => 1,
                (false, _) if self.put_off.contains_key(&step) => 6,
                (false, _) if !is_free(quest, step) => 5,
                (false, _) => 2 + usize::from(quest.shunned.is_some_and(|shunned| shunned.contains(index))),
            };
            (kind, self.put_off.get(&step).map_or(0, |&(times, _)| times))
        };
        let step = chances.iter().min_by_key(|chance| rank(chance))?.step;
        chances.into_iter().filter(|chance| chance.step == step).min_by_key(|chance| Reverse(chance.levels))
    }

    fn go(&mut self, stop: usize, chance: Option<Chance>) {
        let mut state = self.here().state.clone();
        let last = self.legs.len() - 1;
        self.legs[last].chosen = chance;
        for step in self.walker.way_to(stop).into_iter().chain(chance.map(|chance| chance.step)) {
            // Only the last step can be refused, for a copy that an effect turns out to give.
            let mut next = state.clone();
            if self.quest.play.take(&mut next, step).is_err() {
                self.legs[last].failed.extend(chance);
                return self.route.truncate(self.legs[last].steps);
            }
            state = next;
            self.route.push(step);
        }
        chance.inspect(|chance| self.plan.steps.remove(chance.step.index()));
        self.legs.push(Leg { state, steps: self.route.len(), chosen: None, failed: Vec::new() });
    }

    /// Undoes the leg that lost the game, and all after it. Returns whether there was one.
    fn back_out(&mut self, dead_end: DeadEnd) -> bool {
        let (quest, before) = (self.quest, &self.legs[..self.legs.len() - 1]);
        let keep = match dead_end {
            DeadEnd::Lost => before.partition_point(|leg| quest.may_win(&leg.state, self.budget)),
            DeadEnd::Stuck => {
                let cut_off = before.iter().rposition(|leg| !self.walker.has_reached(leg.state.position));
                let risky = |leg: &Leg| leg.chosen.is_some_and(|chosen| !is_free(quest, chosen.step));
                cut_off.max(before.iter().rposition(risky)).map_or(before.len(), |leg| leg + 1)
            }
        };
        self.legs.truncate(keep);
        let Some(leg) = self.legs.last_mut() else { return false };
        self.route.truncate(leg.steps);
        match leg.chosen.take() {
            Some(chance) => {
                tracing::trace!(step = quest.compiled.graph.steps[chance.step].name, leg = keep, "lost the game");
                leg.failed.push(chance);
                let (times, until) = self.put_off.entry(chance.step).or_default();
                *times += 1;
                *until = keep + (2 << (*times).min(MAX_DOUBLINGS));
            }
            None => self.plan.flags.clear(),
        }
        true
    }
}

/// Whether a step is one that can hardly be regretted.
fn is_free(quest: &Quest<'_>, step: StepId) -> bool {
    let graph = &quest.compiled.graph;
    let repeats = graph.steps[step].location().is_none() && Atlas::items_given(graph, step).next().is_some();
    !quest.atlas.harmful.contains(step.index()) && !quest.atlas.spending.contains(step.index()) && !repeats
}

/// False if the what-if is sure to refuse the step.
fn is_allowed(quest: &Quest<'_>, state: &State, step: StepId) -> bool {
    let graph = &quest.compiled.graph;
    graph.item_of(&graph.steps[step]).is_none_or(|item| !quest.play.refuses(state, item))
}
