//! Proves locations useless, where the flood is exact.
//!
//! Take a minimal winning set without one of its locations. A play of it ends with an inventory that reaches that location
//! and does not win, and the location's item then newly reaches the goal or another location of the set. So a location is
//! of use only if some inventory that a play can end with is like that.

use hashbrown::{HashMap, HashSet};

use super::MinimalSets;
use super::plays::{Holder, Plays};
use crate::analysis::flatten::Flat;
use crate::flood::{Condition, Diagram, Diagrams, Range, Window};
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole};
use crate::solve::Budget;

/// The most steps for the diagrams of the whole proof, and of one question.
const MAX_STEPS: u64 = 32_000_000;
const STEPS_A_QUESTION: u64 = 100_000;
/// The most cases for whether one item opens one location, and for all of those questions.
const CASES_A_QUESTION: u64 = 64;
const MAX_CASES: u64 = 8_000;

struct Inventories<'a> {
    graph: &'a Graph,
    diagrams: &'a Diagrams,
    flat: Flat,
}

impl MinimalSets<'_> {
    pub(super) fn rule_out_unused(&mut self) {
        let (graph, diagrams) = (self.solver.graph, Diagrams::default());
        let held_at = |role: LocationRole| {
            graph.locations.iter().filter(move |location| location.role == role).filter_map(|location| location.item)
        };
        let mut also: Vec<ItemId> = held_at(LocationRole::Event).collect();
        also.extend(held_at(LocationRole::Check).filter(|&item| graph.items[item].kind != ItemKind::Pickup));
        // An inventory says nothing of what collecting its items has done.
        let has_effect = |item: ItemId| graph.items[item].has_effect();
        if self.undecided().is_empty()
            || !self.solver.compiled.exact
            || held_at(LocationRole::Automatic).any(|item| also.contains(&item))
            || held_at(LocationRole::Check).chain(held_at(LocationRole::Event)).any(has_effect)
        {
            return;
        }
        let inventories = Inventories { graph, diagrams: &diagrams, flat: self.analyzer.flatten(&diagrams, &also) };
        if !inventories.flat.over_budget {
            let unused = diagrams.within(MAX_STEPS, || self.unused(&inventories));
            unused.into_iter().flatten().for_each(|index| self.open[index].in_some = Some(false));
        }
    }

    fn unused(&self, inventories: &Inventories<'_>) -> Vec<usize> {
        let Inventories { graph, diagrams, flat } = inventories;
        let exists = diagrams.all(graph.items.indices().map(|item| inventories.at_most(item, 0)));
        let playing = diagrams.and_not(&exists, &flat.goal);
        let mut doubtful: Vec<(usize, ItemId, Diagram)> = Vec::new();
        let mut useful: Vec<Diagram> =
            self.required.iter().map(|&at| inventories.reaching(at)).chain([flat.goal]).collect();
        for (index, open) in self.open.iter().enumerate().filter(|(_, open)| open.in_some != Some(false)) {
            let reaching = inventories.reaching(open.location);
            match graph.locations[open.location].item.filter(|_| open.in_some.is_none()) {
                Some(item) => {
                    doubtful.push((index, item, diagrams.all([playing, reaching, inventories.at_most(item, 1)])))
                }
                None => useful.push(reaching),
            }
        }
        let (plays, budget) = (inventories.plays(&self.required), Budget::new(MAX_CASES));
        let may_end_with = |inventories: Diagram| {
            budget.within(CASES_A_QUESTION, |budget| {
                diagrams.within(STEPS_A_QUESTION, || plays.may_end_with(inventories, budget)).unwrap_or_else(|| {
                    _ = budget.spend(CASES_A_QUESTION as usize);
                    true
                })
            })
        };
        let mut known: HashMap<Diagram, bool> = HashMap::new();
        let mut seen = HashSet::new();
        while let Some(target) = useful.pop().filter(|_| !diagrams.is_spent()) {
            let listing = diagrams.list(if seen.insert(target) { target } else { Diagram::NEVER });
            let asked = listing.thresholds();
            doubtful.retain(|&(index, item, before)| {
                let variable = diagrams.variable(&graph.items[item].name);
                let newly = || {
                    diagrams.and(&diagrams.and_not(&listing.with(&[(variable, Window::shifted(1))]), &target), &before)
                };
                let opens = asked.contains_key(&variable)
                    && *known.entry(newly()).or_insert_with_key(|&newly| may_end_with(newly));
                if opens {
                    useful.push(inventories.reaching(self.open[index].location));
                }
                !opens
            });
        }
        doubtful.into_iter().map(|(index, ..)| index).collect()
    }
}

impl Inventories<'_> {
    fn reaching(&self, location: LocationId) -> Diagram {
        self.diagrams.any(
            self.graph.locations[location].steps.iter().map(|&step| self.flat.locations[&self.graph.steps[step].name]),
        )
    }

    fn holders(&self, item: ItemId) -> impl Iterator<Item = LocationId> + '_ {
        let locations = &self.graph.locations;
        locations
            .indices()
            .filter(move |&at| locations[at].item == Some(item) && locations[at].role != LocationRole::Automatic)
    }

    /// The inventories that lack at least `fewer` of the copies that the game has.
    fn at_most(&self, item: ItemId, fewer: u32) -> Diagram {
        let (variable, most) =
            (self.diagrams.variable(&self.graph.items[item].name), self.holders(item).count() as u32 - fewer);
        self.diagrams.in_range(Range { variable, least: 0, most })
    }

    fn plays(&self, required: &[LocationId]) -> Plays<'_> {
        let variables: Vec<_> = self.graph.items.iter().map(|item| self.diagrams.variable(&item.name)).collect();
        let holders = self.graph.items.indices().flat_map(|item| {
            let variable = variables[item.index()];
            self.holders(item).map(move |at| Holder {
                item: variable,
                reaching: self.reaching(at),
                is_required: required.contains(&at),
            })
        });
        let count = variables.iter().map(|variable| variable.index() + 1).max().unwrap_or(0);
        Plays { diagrams: self.diagrams, holders: holders.collect(), variables: count }
    }
}
