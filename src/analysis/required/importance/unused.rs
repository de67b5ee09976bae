//! Proves locations useless, where the flood is exact.
//!
//! Take a minimal winning set without one of its locations. A play of it ends with an inventory that reaches that location
//! and does not win, and the location's item then newly reaches the goal or another location of the set. So a location is
//! of use only if some inventory that a play can end with is like that.

use hashbrown::{HashMap, HashSet};

use super::Judge;
use crate::analysis::flatten::Flat;
use crate::flood::{Condition, Diagram, Diagrams, Range, Window};
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole};

/// The most steps for the whole proof, and for each use of one fact about where items lie.
const MAX_STEPS: u64 = 32_000_000;
const STEPS_A_FACT: u64 = 20_000;
/// Facts are not made for an item with more locations than this.
const MAX_HOLDERS: usize = 12;

struct Inventories<'a> {
    graph: &'a Graph,
    diagrams: &'a Diagrams,
    flat: Flat,
}

impl Judge<'_> {
    pub(super) fn rule_out_unused(&mut self) {
        let (graph, diagrams) = (self.solver.graph, Diagrams::default());
        let held_at = |role: LocationRole| {
            graph.locations.iter().filter(move |location| location.role == role).filter_map(|location| location.item)
        };
        let mut also: Vec<ItemId> = held_at(LocationRole::Event).collect();
        also.extend(held_at(LocationRole::Check).filter(|&item| graph.items[item].kind != ItemKind::Pickup));
        if self.undecided().is_empty()
            || !self.solver.compiled.exact
            || held_at(LocationRole::Automatic).any(|item| also.contains(&item))
        {
            return;
        }
        let inventories = Inventories { graph, diagrams: &diagrams, flat: self.analyzer.flatten(&diagrams, &also) };
        if !inventories.flat.over_budget {
            // Facts about where items lie prove more, and may take more steps than there are.
            for uses_facts in [false, true] {
                let unused = diagrams.within(MAX_STEPS, || self.unused(&inventories, uses_facts));
                unused.into_iter().flatten().for_each(|index| self.open[index].in_some = Some(false));
            }
        }
    }

    fn unused(&self, inventories: &Inventories<'_>, uses_facts: bool) -> Vec<usize> {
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
        let facts: Vec<Diagram> = graph
            .items
            .indices()
            .filter(|_| uses_facts)
            .flat_map(|item| inventories.facts(item, &self.required))
            .collect();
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
                    && *known.entry(newly()).or_insert_with_key(|&newly| inventories.may_meet(newly, &facts));
                useful.extend(opens.then(|| inventories.reaching(self.open[index].location)));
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

    /// What holds of every inventory that a play ends with: it has no more copies of `item` than it reaches, and no fewer
    /// than it reaches at `required` locations.
    fn facts(&self, item: ItemId, required: &[LocationId]) -> Vec<Diagram> {
        let (diagrams, holders): (_, Vec<LocationId>) = (self.diagrams, self.holders(item).collect());
        if holders.len() > MAX_HOLDERS {
            return Vec::new();
        }
        // For each number from 1, the inventories that reach that many of `locations`.
        let reaching_many = |locations: Vec<LocationId>| {
            let mut at_least = vec![Diagram::ALWAYS];
            for reaching in locations.into_iter().map(|location| self.reaching(location)) {
                at_least.push(Diagram::NEVER);
                (1..at_least.len()).rev().for_each(|many| {
                    at_least[many] = diagrams.or(&at_least[many], &diagrams.and(&at_least[many - 1], &reaching))
                });
            }
            (1..).zip(at_least.split_off(1))
        };
        let has = |copies: u32| diagrams.at_least(diagrams.variable(&self.graph.items[item].name), copies);
        let implies = |given: Diagram, then: Diagram| diagrams.or(&diagrams.not(given), &then);
        let collected = reaching_many(holders.iter().copied().filter(|at| required.contains(at)).collect())
            .map(|(copies, reaching)| implies(reaching, has(copies)));
        let supported = reaching_many(holders.clone()).map(|(copies, reaching)| implies(has(copies), reaching));
        collected.chain(supported).filter(|&fact| fact != Diagram::ALWAYS).collect()
    }

    /// False if none of `inventories` meets all the `facts`. A fact that takes too many steps is passed over.
    fn may_meet(&self, mut inventories: Diagram, facts: &[Diagram]) -> bool {
        for fact in facts {
            if inventories == Diagram::NEVER {
                break;
            }
            inventories =
                self.diagrams.within(STEPS_A_FACT, || self.diagrams.and(&inventories, fact)).unwrap_or(inventories);
        }
        inventories != Diagram::NEVER
    }
}
