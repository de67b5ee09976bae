//! The smallest sets of further starting items with which a game that cannot be won could be.

use crate::analysis::formula::Factoring;
use crate::analysis::{Analyzer, Counts};
use crate::flood::{
    self, Bit, Condition, Diagram, Diagrams, Flood, Inventory, LaneSet, Range, Scenario, SymbolicFlood,
};
use crate::model::{ItemId, ItemKind};
use crate::play::WhatIf;
use crate::solve::{Budget, Query, Share};

/// Past this many steps, only one kind of item is tried at a time, with up to so many copies.
const MAX_STEPS: u64 = 1_000_000;
const MAX_SINGLE: u32 = 100;
/// The most sets that are searched and found not to be enough.
const MAX_REFUTED: usize = 32;

impl Analyzer {
    /// The first `limit` sets, and whether they are proved. `what_if` rules out items, and must make the game unwinnable.
    pub(super) fn missing(&self, what_if: &WhatIf, limit: usize) -> (Vec<Counts>, bool) {
        let budget = &self.solver().budget(Share::ALL_TRIALS);
        let (sets, proved) = self.missing_among(&[ItemKind::Pickup], what_if, limit, budget);
        // An item that nothing gives comes second, since a randomizer's tables list many. It may be all that a new graph lacks.
        if sets.is_empty() && self.graph.items.iter().any(|item| item.kind == ItemKind::Resource) {
            return self.missing_among(&[ItemKind::Pickup, ItemKind::Resource], what_if, limit, budget);
        }
        (sets, proved)
    }

    fn missing_among(
        &self,
        kinds: &[ItemKind],
        what_if: &WhatIf,
        limit: usize,
        budget: &Budget,
    ) -> (Vec<Counts>, bool) {
        let (graph, compiled, diagrams) = (&self.graph, self.compiled(), Diagrams::default());
        let spent_first = self.solver().spent_first_with_any();
        let inventory = Inventory::new(compiled, spent_first);
        let mut plain = Scenario { spent_first, ..Scenario::fresh(true) };
        plain.suppose(what_if, &true);
        let plain = Flood::run(compiled, &Bit, &plain);
        let is_ruled_out = |item: ItemId| what_if.at_most.iter().any(|cap| cap.0 == item);
        // More of an item cannot help the flood once every test of it passes, but it may still help a real play.
        let may_help = |item: ItemId| {
            let mut tests = compiled.network.feeds[item]
                .iter()
                .flat_map(|&(counter, _)| &compiled.network.counters[counter].thresholds);
            let has_effect = graph.items[item].has_effect() && !plain.gained(item);
            *plain.won() || has_effect || tests.any(|&test| !plain.signal(test))
        };
        let mut varied = inventory.order();
        varied.retain(|&item| is_ruled_out(item) || (kinds.contains(&graph.items[item].kind) && may_help(item)));
        let variable = |item: ItemId| diagrams.variable(&graph.items[item].name);
        let flooded = diagrams.within(MAX_STEPS, || {
            let mut scenario = Scenario { spent_first, ..Scenario::fresh(Diagram::ALWAYS) };
            for &item in &varied {
                inventory.vary(&diagrams, item, true, &mut scenario);
                let none = diagrams.not(diagrams.at_least(variable(item), 1));
                if is_ruled_out(item) {
                    scenario.at_most.push((item, 0, none));
                }
            }
            *SymbolicFlood::run(compiled, &diagrams, &scenario).won()
        });
        let mut left = flooded.unwrap_or_else(|| {
            let counts = |item: ItemId| {
                (1..=inventory.thresholds[item].last().map_or(1, |&top| top.min(MAX_SINGLE)))
                    .map(move |count| (item, count))
            };
            let singles = self.winning_singles(what_if, &varied.iter().copied().flat_map(counts).collect::<Vec<_>>());
            diagrams.any(singles.into_iter().map(|(item, count)| diagrams.at_least(variable(item), count)))
        });

        let (mut factoring, mut missing, mut proved, mut refuted) = (Factoring::new(&diagrams), Vec::new(), true, 0);
        varied.retain(|&item| is_ruled_out(item) || !inventory.thresholds[item].is_empty());
        // A flood that wins with no help cannot say what would help, so each item is put to the solver by itself.
        for &item in varied.iter().filter(|_| *plain.won()) {
            if missing.len() == limit || budget.left() == 0 {
                break;
            }
            let mut given = [(item, MAX_SINGLE)];
            let is_enough = self.wins_given(what_if, &given, budget) == Some(true);
            if is_enough && self.lessen(what_if, &mut given, 0, budget).is_some() && given[0].1 > 0 {
                left = diagrams.and_not(&left, &diagrams.at_least(variable(item), given[0].1));
                missing.push(Counts::from([(graph.items[item].name.clone(), given[0].1)]));
            }
        }
        missing.sort_by_key(|set: &Counts| set.first_key_value().map(|(name, &copies)| (copies, name.clone())));
        while missing.len() < limit && left != Diagram::NEVER {
            let Some(set) = factoring.minimal_sets(left, 1).0.pop().filter(|_| refuted < MAX_REFUTED) else { break };
            let count = |item: ItemId| set.get(&graph.items[item].name).copied().unwrap_or(0);
            let given: Vec<(ItemId, u32)> = varied.iter().map(|&item| (item, count(item))).collect();
            let wins = if set.is_empty() { Some(false) } else { self.wins_given(what_if, &given, budget) };
            // A set that does rules out the larger ones. One that does not rules out only itself.
            let most = |least: u32| if wins == Some(false) { least } else { u32::MAX };
            let done = given
                .iter()
                .map(|&(item, least)| diagrams.in_range(Range { variable: variable(item), least, most: most(least) }));
            let Some(rest) = diagrams.within(MAX_STEPS, || diagrams.and_not(&left, &diagrams.all(done))) else { break };
            (left, proved, refuted) = (rest, proved && wins.is_some(), refuted + usize::from(wins == Some(false)));
            if wins != Some(false) {
                missing.push(set);
            }
        }
        let is_whole = !missing.is_empty() || (left == Diagram::NEVER && flooded.is_some());
        if !is_whole && let Some(set) = self.pared(what_if, &varied, &inventory, budget) {
            return (vec![set], true);
        }
        (missing, proved && is_whole)
    }

    /// Starts with plenty of each of `varied`, and takes away all that a route can be found without.
    fn pared(&self, what_if: &WhatIf, varied: &[ItemId], inventory: &Inventory<'_>, budget: &Budget) -> Option<Counts> {
        let plenty = |&item: &ItemId| (item, inventory.thresholds[item].last().map_or(1, |&top| top.min(MAX_SINGLE)));
        let mut given: Vec<(ItemId, u32)> = varied.iter().map(plenty).collect();
        self.wins_given(what_if, &given, budget)?.then_some(())?;
        (0..given.len()).try_for_each(|index| self.lessen(what_if, &mut given, index, budget))?;
        given.retain(|&(_, copies)| copies > 0);
        Some(given.into_iter().map(|(item, copies)| (self.graph.items[item].name.clone(), copies)).collect())
    }

    /// Lowers one count of `given`, which is enough, to the least that is shown to be. `None` if the budget runs out.
    fn lessen(&self, what_if: &WhatIf, given: &mut [(ItemId, u32)], index: usize, budget: &Budget) -> Option<()> {
        let (mut too_few, mut enough, mut next) = (0, given[index].1, 0);
        while too_few < enough {
            given[index].1 = next;
            match self.wins_given(what_if, given, budget) {
                Some(true) => enough = next,
                None if budget.left() == 0 => return None,
                _ => too_few = next + 1,
            }
            // Small counts are the likeliest, so the steps double until one is enough.
            next = too_few.midpoint(enough).min(2 * next + 1);
        }
        given[index].1 = enough;
        Some(())
    }

    /// Those of `singles` with which the flood wins.
    fn winning_singles(&self, what_if: &WhatIf, singles: &[(ItemId, u32)]) -> Vec<(ItemId, u32)> {
        let base = Scenario { spent_first: self.solver().spent_first_with_any(), ..Scenario::fresh(LaneSet::ALL) };
        let suppose = |&single: &(ItemId, u32), lane: LaneSet, scenario: &mut Scenario<'_, LaneSet>| {
            scenario.suppose(&given(what_if, &[single]), &lane)
        };
        let wins =
            flood::each(singles, &base, suppose, |scenario| *Flood::run(self.compiled(), &self.lanes, scenario).won());
        singles.iter().zip(wins).filter(|&(_, wins)| wins).map(|(&single, _)| single).collect()
    }

    fn wins_given(&self, what_if: &WhatIf, items: &[(ItemId, u32)], budget: &Budget) -> Option<bool> {
        self.solver().solve(&Query::supposing(given(what_if, items)), Share::ONE_MISSING_SET, budget).verdict.wins()
    }
}

/// `what_if` with further starting items, which are then no longer ruled out.
fn given(what_if: &WhatIf, items: &[(ItemId, u32)]) -> WhatIf {
    let have: Vec<(ItemId, u32)> = items.iter().copied().filter(|&(_, copies)| copies > 0).collect();
    let at_most = what_if.at_most.iter().copied().filter(|cap| have.iter().all(|&(item, _)| item != cap.0)).collect();
    WhatIf { at_most, have, empty: Vec::new() }
}
