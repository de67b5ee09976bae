//! Looks for traps in a game whose places are too many for a proof.
//!
//! It follows a winning route. After each pickup it walks wherever it can, keeping one state for each spot and mode, and
//! floods from the states that are new, a lane each. It also spends whatever it can, as a careless player would. A state
//! from which the flood cannot win is a trap. Finding none shows nothing.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::shorten::cut;
use super::system::{Rules, Stance, System, Way, can_flood};
use crate::compile::{Compiled, Mode};
use crate::flood::{Flood, LANES, LaneSet, Lanes, Scenario};
use crate::model::{SpotId, StepId};
use crate::play::State;
use crate::solve::{Budget, Exhausted};

/// How many purchases in a row the careless player makes.
const SPREE: usize = 8;

/// At most `most` plays that lose, no two by the same step. `route` keeps to logic, and may be empty.
pub fn hunt(
    system: &System<'_>,
    stance: Stance,
    route: &[StepId],
    most: usize,
    lanes: &Lanes,
    budget: &Budget,
) -> Vec<Vec<Way>> {
    let Some(compiled) = system.compiled(stance.wins_by) else { return Vec::new() };
    let mut hunt = Hunt { system, compiled, lanes, stance, budget, cleared: HashSet::new(), plays: Vec::new(), most };
    _ = hunt.follow(route);
    hunt.plays
}

/// How a state was come to: by a plain move to a spot and mode, or by a step that changes the inventory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Arrival {
    At(SpotId, Option<Mode>),
    By(StepId),
}

struct Node {
    state: State,
    came_by: Option<(usize, Way)>,
    arrival: Arrival,
}

struct Hunt<'a> {
    system: &'a System<'a>,
    compiled: &'a Compiled,
    lanes: &'a Lanes,
    stance: Stance,
    budget: &'a Budget,
    /// Arrivals that have been flooded since the last step that might have left the player worse off.
    cleared: HashSet<Arrival>,
    plays: Vec<Vec<Way>>,
    most: usize,
}

impl Hunt<'_> {
    fn follow(&mut self, route: &[StepId]) -> Result<(), Exhausted> {
        let (system, slice) = (self.system, &self.system.slice);
        let ways: Vec<Way> = route.iter().map(|&step| Way { step, rules: Rules::Logic }).collect();
        let mut state = system.start.clone();
        self.stray(&state, &[])?;
        for (index, &way) in ways.iter().enumerate().filter(|(_, way)| slice.is_relevant[way.step]) {
            let Some(next) = system.after(&state, way).filter(|_| self.plays.len() < self.most) else { break };
            if slice.has_progressed(&state, &next, way.step) {
                let mut writes = slice.prints[way.step].writes.iter();
                if self.spends(way.step) || writes.any(|&slot| !slice.is_monotone[slot] && !slice.is_context(slot)) {
                    self.cleared.clear();
                }
                self.stray(&next, &ways[..=index])?;
            }
            state = next;
        }
        Ok(())
    }

    fn spends(&self, step: StepId) -> bool {
        let (step, print) = (&self.system.graph.steps[step], &self.system.slice.prints[step]);
        step.lock.is_some() && !print.spends.is_empty() || print.guard.is_some() && !step.prices.is_empty()
    }

    /// Looks for traps around `start`, where `before` lead.
    fn stray(&mut self, start: &State, before: &[Way]) -> Result<(), Exhausted> {
        let (mut state, mut before) = (start.clone(), before.to_vec());
        for spree in 0..=SPREE {
            if self.plays.len() >= self.most {
                break;
            }
            let nodes = self.walk(&state)?;
            let is_new = |&index: &usize| {
                let Node { state, arrival, .. } = &nodes[index];
                let is_purchase = matches!(*arrival, Arrival::By(step) if self.spends(step));
                (is_purchase || (spree == 0 && self.cleared.insert(*arrival))) && can_flood(self.compiled, state)
            };
            let suspects: Vec<usize> = (0..nodes.len()).filter(is_new).collect();
            let doomed = self.doomed(&nodes, &suspects)?;
            let way_to = |node: usize| {
                let back = std::iter::successors(nodes[node].came_by, |&(parent, _)| nodes[parent].came_by);
                let back: Vec<Way> = back.map(|(_, way)| way).collect();
                before.iter().chain(back.iter().rev()).copied().collect::<Vec<Way>>()
            };
            for &node in &doomed {
                if nodes[node].came_by.is_none_or(|(parent, _)| doomed.binary_search(&parent).is_err()) {
                    self.keep(way_to(node))?;
                }
            }
            let is_affordable = |&node: &usize| matches!(nodes[node].arrival, Arrival::By(step) if self.spends(step));
            let Some(purchase) = suspects.into_iter().filter(is_affordable).find(|node| !doomed.contains(node)) else {
                break;
            };
            (state, before) = (nodes[purchase].state.clone(), way_to(purchase));
        }
        Ok(())
    }

    /// Keeps a play that ends in a doomed state, unless one with the same losing step is known.
    fn keep(&mut self, mut ways: Vec<Way>) -> Result<(), Exhausted> {
        if self.plays.len() < self.most {
            let is_lost =
                &mut |state: &State, budget: &Budget| self.system.flood_loses(state, self.stance.wins_by, budget);
            cut(self.system, &mut ways, is_lost, self.budget)?;
            let last = |ways: &[Way]| ways.last().map(|way| way.step);
            if !ways.is_empty() && self.plays.iter().all(|known| last(known) != last(&ways)) {
                self.plays.push(ways);
            }
        }
        Ok(())
    }

    /// One state for each arrival that `start` leads to without a second change of inventory, nearest first.
    fn walk(&self, start: &State) -> Result<Vec<Node>, Exhausted> {
        let (system, compiled) = (self.system, self.compiled);
        let at = |state: &State| Arrival::At(state.position, compiled.context.modes.of(|var| state.values[var]));
        let mut nodes = vec![Node { state: start.clone(), came_by: None, arrival: at(start) }];
        let mut seen: HashSet<Arrival> = [at(start)].into_iter().collect();
        let mut queue = VecDeque::from([0]);
        let (mut state, mut next) = (start.clone(), start.clone());
        while let Some(index) = queue.pop_front() {
            self.budget.spend(1)?;
            state.restore(&nodes[index].state);
            next.restore(&state);
            if system.has_ended(&state) {
                continue;
            }
            let steps = compiled.moves[state.position].iter().map(|candidate| candidate.step);
            for step in steps.filter(|&step| system.slice.is_relevant[step]) {
                let reads_tricks = system.slice.prints[step].reads_tricks;
                let way = Way { step, rules: if reads_tricks { self.stance.errs_by } else { Rules::Logic } };
                if !system.take(&state, &mut next, way) {
                    continue;
                }
                let has_progressed = system.slice.has_progressed(&state, &next, step);
                let arrival = if has_progressed { Arrival::By(step) } else { at(&next) };
                if seen.insert(arrival) {
                    if !has_progressed {
                        queue.push_back(nodes.len());
                    }
                    nodes.push(Node { state: next.clone(), came_by: Some((index, way)), arrival });
                }
                system.undo(&state, &mut next, way);
            }
        }
        Ok(nodes)
    }

    /// Those of `suspects` from which the flood cannot win.
    fn doomed(&self, nodes: &[Node], suspects: &[usize]) -> Result<Vec<usize>, Exhausted> {
        let mut doomed = Vec::new();
        for batch in suspects.chunks(LANES) {
            self.budget.spend(batch.len() + self.compiled.network.node_count())?;
            let states = batch.iter().enumerate().map(|(lane, &node)| (&nodes[node].state, LaneSet::only(lane)));
            let scenario = Scenario { states: states.collect(), ..Scenario::fresh(LaneSet::first(batch.len())) };
            let won = *Flood::run(self.compiled, self.lanes, &scenario).won();
            doomed.extend(batch.iter().enumerate().filter(|&(lane, _)| !won.contains(lane)).map(|(_, &node)| node));
        }
        Ok(doomed)
    }
}
