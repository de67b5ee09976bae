//! Looks for traps in a game that is too large to prove.
//!
//! It follows a winning route. After each pickup it walks wherever it can, keeping one state for each spot and mode, and
//! floods from the states that are new, a lane each. It also spends whatever it can, as a careless player would. A state
//! from which the flood cannot win is a trap. Finding none shows nothing.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::Inquiry;
use super::proof::{Arena, Exhausted, Rules, Stance, Way, can_flood};
use super::shorten;
use super::verdict::{Finding, Loss, Verdict};
use crate::analysis::Answer;
use crate::compile::{Compiled, Mode};
use crate::flood::{Flood, LANES, LaneSet, Lanes, Scenario};
use crate::model::{SpotId, StepId, VarId};
use crate::play::{State, WhatIf};
use crate::solve::find::Outcome;

/// The most traps that a hunt for all of them brings back.
const MOST_TRAPS: usize = 10;
/// How many purchases in a row the careless player makes.
const SPREE: usize = 8;

impl Inquiry<'_> {
    /// Adds what a route search and a hunt can show to a `finding` that has no verdict.
    pub(super) fn hunt(&self, mut finding: Finding, all: bool) -> Finding {
        let (analyzer, what_if) = (self.analyzer, WhatIf::default());
        finding.is_hunted = analyzer.budget > 0;
        let route = match analyzer.find_win(&what_if, analyzer.budget) {
            Outcome::Impossible => {
                return Finding { verdict: Verdict::Unwinnable, winnable: Answer::No, is_hunted: false, ..finding };
            }
            Outcome::Unknown => Vec::new(),
            Outcome::Wins(route) => {
                finding.winnable = Answer::Yes;
                route
            }
        };
        let arena = self.arena();
        let Some(compiled) = arena.compiled() else { return finding };
        if finding.winnable == Answer::Yes && always_leads_home(&arena, analyzer.compiled(), compiled) {
            return Finding { verdict: Verdict::Safe, is_hunted: false, ..finding };
        }
        let most = if all { MOST_TRAPS } else { 1 };
        let mut plays: Vec<Vec<Way>> = Vec::new();
        for rules in [Rules::Logic, Rules::Tricks].into_iter().take(1 + usize::from(arena.tricky.is_some())) {
            let (lanes, cleared) = (&analyzer.lanes, HashSet::new());
            arena.set_budget(analyzer.budget);
            _ = Hunt { arena: &arena, compiled, lanes, rules, cleared, plays: &mut plays, most }.follow(&route);
            finding.states += analyzer.budget - arena.left();
        }
        if let Some(first) = plays.first() {
            finding.verdict = Verdict::Softlock;
            finding.without_tricks =
                if first.iter().all(|way| way.rules == Rules::Logic) { Answer::Yes } else { Answer::Unknown };
        }
        finding.losses = plays.into_iter().map(|ways| Loss { stance: Stance::TRICKS, ways }).collect();
        finding
    }
}

/// Whether every state, tricks and all, can walk back to the start in logic with no less than it began with.
///
/// An exact flood says so of each spot and mode that it knows, and that items only help. So it is enough that tricks lead
/// to no other, and to no item that logic never expected and holds against the player.
fn always_leads_home(arena: &Arena<'_>, logic: &Compiled, tricks: &Compiled) -> bool {
    let (modes, tricky_modes) = (&logic.context.modes, &tricks.context.modes);
    let is_known = |spot: SpotId, mode: Mode| {
        let value_of = |var: VarId| {
            tricky_modes.unpack(mode).find(|&(known, _)| known == var).map_or(i32::MIN, |(_, value)| value)
        };
        modes.of(value_of).and_then(|mode| logic.network.node(spot, mode)).is_some()
    };
    let mut nodes = tricks.network.nodes.iter_enumerated();
    let is_harmless = arena.tricky.is_none() || !arena.graph.steps.indices().any(|step| gives_dreaded(arena, step));
    logic.exact
        && tricks.exact
        && is_harmless
        && nodes.all(|(spot, nodes)| nodes.iter().all(|&(mode, _)| is_known(spot, mode)))
}

fn gives_dreaded(arena: &Arena<'_>, step: StepId) -> bool {
    let roles = &arena.roles;
    roles.prints[step].writes.iter().any(|&slot| roles.dreaded[slot] && !roles.is_context(slot))
}

/// How a state was come to: by a plain move to a spot and mode, or by a step that changes the inventory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Arrival {
    At(SpotId, Option<Mode>),
    By(StepId),
}

struct Stop {
    state: State,
    came_by: Option<(usize, Way)>,
    arrival: Arrival,
}

struct Hunt<'a> {
    arena: &'a Arena<'a>,
    compiled: &'a Compiled,
    lanes: &'a Lanes,
    rules: Rules,
    /// Arrivals that have been flooded since the last step that might have left the player worse off.
    cleared: HashSet<Arrival>,
    plays: &'a mut Vec<Vec<Way>>,
    most: usize,
}

impl Hunt<'_> {
    fn follow(&mut self, route: &[StepId]) -> Result<(), Exhausted> {
        let (arena, roles) = (self.arena, &self.arena.roles);
        let ways: Vec<Way> = route.iter().map(|&step| Way { step, rules: Rules::Logic }).collect();
        let mut state = arena.start.clone();
        self.stray(&state, &[])?;
        for (index, &way) in ways.iter().enumerate().filter(|(_, way)| roles.matters[way.step]) {
            let Some(next) = arena.after(&state, way).filter(|_| self.plays.len() < self.most) else { break };
            if !roles.has_same_inventory(&state, &next) {
                if self.spends(way.step) || gives_dreaded(arena, way.step) {
                    self.cleared.clear();
                }
                self.stray(&next, &ways[..=index])?;
            }
            state = next;
        }
        Ok(())
    }

    fn spends(&self, step: StepId) -> bool {
        let (step, print) = (&self.arena.graph.steps[step], &self.arena.roles.prints[step]);
        step.lock.is_some() && !print.spends.is_empty() || print.guard.is_some() && !step.prices.is_empty()
    }

    /// Looks for traps around `start`, where `before` lead.
    fn stray(&mut self, start: &State, before: &[Way]) -> Result<(), Exhausted> {
        let (mut state, mut before) = (start.clone(), before.to_vec());
        for spree in 0..=SPREE {
            if self.plays.len() >= self.most {
                break;
            }
            let stops = self.walk(&state)?;
            let is_new = |&index: &usize| {
                let Stop { state, arrival, .. } = &stops[index];
                let is_purchase = matches!(*arrival, Arrival::By(step) if self.spends(step));
                (is_purchase || (spree == 0 && self.cleared.insert(*arrival))) && can_flood(self.compiled, state)
            };
            let suspects: Vec<usize> = (0..stops.len()).filter(is_new).collect();
            let doomed = self.doomed(&stops, &suspects)?;
            let way_to = |stop: usize| {
                let back = std::iter::successors(stops[stop].came_by, |&(parent, _)| stops[parent].came_by);
                let back: Vec<Way> = back.map(|(_, way)| way).collect();
                before.iter().chain(back.iter().rev()).copied().collect::<Vec<Way>>()
            };
            for &stop in doomed
                .iter()
                .filter(|&&stop| stops[stop].came_by.is_none_or(|(parent, _)| doomed.binary_search(&parent).is_err()))
            {
                self.keep(way_to(stop))?;
            }
            let is_affordable = |&stop: &usize| matches!(stops[stop].arrival, Arrival::By(step) if self.spends(step));
            let Some(purchase) = suspects.into_iter().filter(is_affordable).find(|stop| !doomed.contains(stop)) else {
                break;
            };
            (state, before) = (stops[purchase].state.clone(), way_to(purchase));
        }
        Ok(())
    }

    /// Keeps a play that ends in a doomed state, unless one with the same losing step is known.
    fn keep(&mut self, mut ways: Vec<Way>) -> Result<(), Exhausted> {
        if self.plays.len() < self.most {
            shorten::cut(self.arena, &mut ways, &mut |state| self.arena.is_doomed(state))?;
            let last = |ways: &[Way]| ways.last().map(|way| way.step);
            if !ways.is_empty() && self.plays.iter().all(|known| last(known) != last(&ways)) {
                self.plays.push(ways);
            }
        }
        Ok(())
    }

    /// One state for each arrival that `start` leads to without a second change of inventory, nearest first.
    fn walk(&self, start: &State) -> Result<Vec<Stop>, Exhausted> {
        let (arena, compiled) = (self.arena, self.compiled);
        let at = |state: &State| Arrival::At(state.position, compiled.context.modes.of(|var| state.values[var]));
        let mut stops = vec![Stop { state: start.clone(), came_by: None, arrival: at(start) }];
        let mut seen: HashSet<Arrival> = [at(start)].into_iter().collect();
        let mut queue = VecDeque::from([0]);
        let (mut state, mut next) = (start.clone(), start.clone());
        while let Some(index) = queue.pop_front() {
            arena.spend(1)?;
            state.restore(&stops[index].state);
            next.restore(&state);
            let steps = compiled.moves[state.position].iter().map(|candidate| candidate.step);
            for step in steps.filter(|&step| arena.roles.matters[step] && !arena.has_ended(&state)) {
                let way =
                    Way { step, rules: if arena.roles.prints[step].reads_tricks { self.rules } else { Rules::Logic } };
                if !arena.take(&state, &mut next, way) {
                    continue;
                }
                let stays = arena.roles.has_same_inventory(&state, &next);
                let arrival = if stays { at(&next) } else { Arrival::By(step) };
                if seen.insert(arrival) {
                    queue.extend(stays.then_some(stops.len()));
                    stops.push(Stop { state: next.clone(), came_by: Some((index, way)), arrival });
                }
                next.restore(&state);
            }
        }
        Ok(stops)
    }

    /// Those of `suspects` from which the flood cannot win.
    fn doomed(&self, stops: &[Stop], suspects: &[usize]) -> Result<Vec<usize>, Exhausted> {
        let mut doomed = Vec::new();
        for batch in suspects.chunks(LANES) {
            self.arena.spend(batch.len() + self.compiled.network.node_count())?;
            let states = batch.iter().enumerate().map(|(lane, &stop)| (&stops[stop].state, LaneSet::only(lane)));
            let scenario = Scenario { states: states.collect(), ..Scenario::fresh(LaneSet::first(batch.len())) };
            let won = *Flood::run(self.compiled, self.lanes, &scenario).won();
            doomed.extend(batch.iter().enumerate().filter(|&(lane, _)| !won.contains(lane)).map(|(_, &stop)| stop));
        }
        Ok(doomed)
    }
}
