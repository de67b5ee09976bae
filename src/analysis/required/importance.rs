//! Whether each location is in all, some or none of the minimal sets of locations that win.
//!
//! A set wins if the game can be won with every other location giving nothing. Where few locations are in question,
//! a diagram over them gives the whole answer. Otherwise minimal sets found in lanes prove "sometimes", and an item
//! that can open nothing useful once it is within reach proves "never".

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

use super::Required;
use super::question::Question;
use crate::analysis::Analyzer;
use crate::analysis::dice::Dice;
use crate::analysis::formula::Factoring;
use crate::flood::{Bit, Condition, Diagram, Diagrams, Flood, LANES, LaneSet, Range, Scenario, Tide, Window};
use crate::model::{ItemId, ItemKind, LocationId, LocationRole};
use crate::play::WhatIf;
use crate::solve::find::Outcome;

/// The most locations in question for which a diagram over them is tried.
const MAX_VARIABLES: usize = 40;
const MAX_STEPS: u64 = 8_000_000;
/// The most searches for the sets of that diagram, and for those found in lanes.
const SEARCHES: [usize; 2] = [2000, 48];
/// What the budget is divided by for each search.
const SHARE: u64 = 10;
/// The most times that minimal sets are drawn, 512 at a time.
const ROUNDS: u64 = 4;

/// Which of the minimal sets of locations that win hold a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Importance {
    /// All of them.
    Required,
    /// Some minimal winning set has it, and some does not.
    Sometimes,
    /// None of them.
    Never,
    /// Nothing was proved within the budget.
    Undecided,
}

struct Judge<'a> {
    analyzer: &'a Analyzer,
    spent_first: &'a [u32],
    required: Vec<LocationId>,
    /// The locations in question, by name. The others that are not required make no difference.
    open: Vec<LocationId>,
    verdicts: Vec<Importance>,
}

impl Analyzer {
    /// `required` must list locations.
    pub(super) fn importance(&self, required: &Required) -> BTreeMap<String, Importance> {
        let _span = info_span!("importance").entered();
        let (locations, compiled) = (&self.graph.locations, self.compiled());
        let is_among = |names: &Option<Vec<String>>, location: LocationId| {
            names.as_ref().is_some_and(|names| names.binary_search(&locations[location].name).is_ok())
        };
        let mut listed: Vec<LocationId> =
            locations.indices().filter(|&location| locations[location].role != LocationRole::Automatic).collect();
        listed.sort_by_key(|&location| &locations[location].name);
        let (supply, spent_first) = (self.supply(), self.spent_first());
        let anything = Flood::run(compiled, &Bit, &Scenario { may_lack_all: true, ..Scenario::fresh(true) });
        let (needed, mut open): (Vec<LocationId>, Vec<LocationId>) =
            listed.iter().partition(|&&location| is_among(&required.required_locations, location));
        open.retain(|&location| anything.visited(location) && !supply.is_harmless(compiled, Question::Empty(location)));
        let verdicts = vec![Importance::Undecided; open.len()];
        let mut judge = Judge { analyzer: self, spent_first, required: needed, open, verdicts };
        if judge.open.len() > MAX_VARIABLES || judge.list_every_set().is_none() {
            judge.draw_sets();
            judge.rule_out_dead_ends();
        }
        let verdict = |location: LocationId| match judge.open.iter().position(|&open| open == location) {
            Some(_) if is_among(&required.undecided_locations, location) => Importance::Undecided,
            Some(index) => judge.verdicts[index],
            None if judge.required.contains(&location) => Importance::Required,
            None => Importance::Never,
        };
        listed.into_iter().map(|location| (locations[location].name.clone(), verdict(location))).collect()
    }
}

impl Judge<'_> {
    /// Whether the game can be won with just these of the open locations, and the required ones.
    fn search(&self, gives: impl Fn(usize) -> bool) -> Option<bool> {
        let empty = (0..self.open.len()).filter(|&index| !gives(index)).map(|index| self.open[index]).collect();
        match self.analyzer.find_win(&WhatIf { at_most: Vec::new(), empty }, self.analyzer.budget / SHARE) {
            Outcome::Wins(_) => Some(true),
            Outcome::Impossible => Some(false),
            Outcome::Unknown => None,
        }
    }

    fn settle(&mut self, which: impl IntoIterator<Item = usize>, verdict: Importance) {
        for index in which {
            if self.verdicts[index] == Importance::Undecided {
                self.verdicts[index] = verdict;
            }
        }
    }

    /// Goes through the sets that the flood lets win, smallest first. `None` if it does not get to the end.
    fn list_every_set(&mut self) -> Option<()> {
        let (compiled, diagrams, count) = (self.analyzer.compiled(), Diagrams::default(), self.open.len());
        let names: Vec<String> = (0..count).map(|index| format!("{index:02}")).collect();
        let gives: Vec<Diagram> = names.iter().map(|name| diagrams.at_least(diagrams.variable(name), 1)).collect();
        let mut left = diagrams.within(MAX_STEPS, || {
            let mut scenario = Scenario { spent_first: self.spent_first, ..Scenario::fresh(Diagram::ALWAYS) };
            scenario
                .empty
                .extend(self.open.iter().zip(&gives).map(|(&location, &gives)| (location, diagrams.not(gives))));
            *Tide::run(compiled, &diagrams, &scenario).won()
        })?;
        if compiled.exact {
            self.settle(
                diagrams.list(left).thresholds().keys().map(|variable| variable.index()),
                Importance::Sometimes,
            );
            left = Diagram::NEVER;
        }
        let mut factoring = Factoring::new(&diagrams);
        for _ in 0..SEARCHES[0] {
            if left == Diagram::NEVER || !self.verdicts.contains(&Importance::Undecided) {
                self.settle(0..count, Importance::Never);
                return Some(());
            }
            let set = factoring.minimal_sets(left, 1).0.pop()?;
            let has = |index: usize| set.contains_key(&names[index]);
            let wins = self.search(has)?;
            // A win rules out the larger sets. A loss rules out only itself, since an item can do harm.
            let each = (0..count).filter(|&index| has(index) || !wins);
            let each = each.map(|index| if has(index) { gives[index] } else { diagrams.not(gives[index]) });
            left = diagrams.within(MAX_STEPS, || diagrams.and_not(&left, &diagrams.all(each)))?;
            self.settle((0..count).filter(|&index| wins && has(index)), Importance::Sometimes);
        }
        None
    }

    fn undecided(&self) -> Vec<usize> {
        (0..self.open.len()).filter(|&index| self.verdicts[index] == Importance::Undecided).collect()
    }

    /// The flood loses without any one member of such a set, so if the set really wins, it is minimal.
    fn draw_sets(&mut self) {
        let (exact, mut searches) = (self.analyzer.compiled().exact, SEARCHES[1]);
        for round in 0..ROUNDS {
            let wanted = self.undecided();
            if wanted.is_empty() || searches == 0 {
                return;
            }
            let gives = self.shrink(&wanted, round);
            let mut lanes: Vec<usize> = (0..LANES).collect();
            while searches > 0 {
                let undecided = self.undecided();
                let news = |lane: usize| undecided.iter().filter(|&&index| gives[index].contains(lane)).count();
                lanes.sort_by_cached_key(|&lane| news(lane));
                let Some(lane) = lanes.pop().filter(|&lane| news(lane) > 0) else { break };
                searches -= usize::from(!exact);
                if exact || self.search(|index| gives[index].contains(lane)) == Some(true) {
                    self.settle(
                        undecided.into_iter().filter(|&index| gives[index].contains(lane)),
                        Importance::Sometimes,
                    );
                }
            }
            if self.undecided().len() == wanted.len() {
                return;
            }
        }
    }

    /// Each lane empties locations in an order of its own, for as long as the flood still wins. It leaves one of
    /// `wanted` for last, and starts with the other copies of its item. Returns the lanes in which each still gives.
    fn shrink(&self, wanted: &[usize], round: u64) -> Vec<LaneSet> {
        let (compiled, lanes, count) = (self.analyzer.compiled(), &self.analyzer.lanes, self.open.len());
        let item = |index: usize| compiled.graph.locations[self.open[index]].item;
        let order = |lane: usize| {
            let (mut dice, last) =
                (Dice::new(round, lane as u64), wanted[(lane + round as usize * LANES) % wanted.len()]);
            let mut order: Vec<usize> = (0..count).collect();
            let rivals_first = dice.below(2) == 0;
            order.sort_by_cached_key(|&index| {
                (index == last, !(rivals_first && item(index) == item(last)), dice.below(count))
            });
            order
        };
        let orders: Vec<Vec<usize>> = (0..LANES).map(order).collect();
        let mut gives = vec![LaneSet::ALL; count];
        for turn in 0..count {
            let mut tried = vec![LaneSet::NONE; count];
            orders.iter().enumerate().for_each(|(lane, order)| tried[order[turn]].insert(lane));
            let mut scenario =
                Scenario { spent_first: self.spent_first, until_won: true, ..Scenario::fresh(LaneSet::ALL) };
            // An item may do harm, so a loss must also stand for every smaller set.
            scenario.may_lack_all = !compiled.exact;
            let empty = |index: usize| lanes.and_not(&LaneSet::ALL, &lanes.and_not(&gives[index], &tried[index]));
            scenario.empty.extend((0..count).map(|index| (self.open[index], empty(index))));
            let won = *Flood::run(compiled, lanes, &scenario).won();
            gives
                .iter_mut()
                .zip(&tried)
                .for_each(|(gives, tried)| *gives = lanes.and_not(gives, &lanes.and(tried, &won)));
        }
        gives
    }

    /// Where the flood is exact: a location is of use only if some inventory reaches it, does not win, and with its item
    /// newly reaches the goal or a location of use. The last useless one that a play visits can always be left out.
    fn rule_out_dead_ends(&mut self) {
        let (graph, diagrams) = (&self.analyzer.graph, Diagrams::default());
        let held_at = |roles: &[LocationRole]| -> Vec<ItemId> {
            graph
                .locations
                .iter()
                .filter(|location| roles.contains(&location.role))
                .filter_map(|location| location.item)
                .collect()
        };
        let listed = held_at(&[LocationRole::Check, LocationRole::Event]);
        let mut also = held_at(&[LocationRole::Event]);
        also.extend(listed.iter().filter(|&&item| graph.items[item].kind != ItemKind::Pickup));
        if !self.analyzer.compiled().exact || held_at(&[LocationRole::Automatic]).iter().any(|item| also.contains(item))
        {
            return;
        }
        let flat = self.analyzer.flatten(&diagrams, &also);
        let needs = |location: LocationId| {
            diagrams.any(graph.locations[location].steps.iter().map(|&step| flat.locations[&graph.steps[step].name]))
        };
        let variable = |item: ItemId| diagrams.variable(&graph.items[item].name);
        let at_most = |item: ItemId, fewer: u32| {
            let most = listed.iter().filter(|&&other| other == item).count() as u32 - fewer;
            diagrams.in_range(Range { variable: variable(item), least: 0, most })
        };
        let useless = diagrams.within(4 * MAX_STEPS, || {
            let exists = diagrams.all(graph.items.indices().map(|item| at_most(item, 0)));
            let playing = diagrams.and_not(&exists, &flat.goal);
            let mut doubtful: Vec<(usize, ItemId, Diagram)> = Vec::new();
            let mut useful: Vec<Diagram> =
                self.required.iter().map(|&location| needs(location)).chain([flat.goal]).collect();
            for (index, &location) in self.open.iter().enumerate() {
                match graph.locations[location].item.filter(|_| self.verdicts[index] == Importance::Undecided) {
                    Some(item) => {
                        doubtful.push((index, item, diagrams.all([playing, needs(location), at_most(item, 1)])))
                    }
                    None => useful.push(needs(location)),
                }
            }
            let mut seen = hashbrown::HashSet::new();
            while let Some(target) = useful.pop() {
                let listing = diagrams.list(if seen.insert(target) { target } else { Diagram::NEVER });
                let asked = listing.thresholds();
                doubtful.retain(|&(index, item, before)| {
                    let newly = || diagrams.and_not(&listing.with(&[(variable(item), Window::shifted(1))]), &target);
                    let opens =
                        asked.contains_key(&variable(item)) && diagrams.and(&newly(), &before) != Diagram::NEVER;
                    useful.extend(opens.then(|| needs(self.open[index])));
                    !opens
                });
            }
            doubtful
        });
        let useless = useless.filter(|_| !flat.over_budget).unwrap_or_default();
        self.settle(useless.into_iter().map(|(index, ..)| index), Importance::Never);
    }
}
