//! Where the flood is generous, finds out by exact play what is really held.

use index_vec::{IndexVec, index_vec};

use super::{Holdings, Implied};
use crate::analysis::formula::Factoring;
use crate::analysis::{Analyzer, Counts};
use crate::flood::{Condition, Diagram, Flood, LANES, LaneSet, Scenario};
use crate::model::{ItemId, Rule, Withholding};
use crate::play::{Play, WhatIf};
use crate::solve::{Budget, Query, Share, Transition, list_states};

/// The copies held of each of the pickups, in their order.
type Held = Vec<u32>;

impl Holdings<'_> {
    /// For each item, the least inventories from which a step first gives it, if every state can be visited.
    pub(super) fn explore(&self) -> Option<IndexVec<ItemId, Vec<Held>>> {
        let compiled = self.analyzer.compiled();
        let limit = Share::LISTING.of(self.analyzer.budget);
        // Most sets of locations can be had in some play, so with too many of those there is no use in starting.
        (compiled.graph.locations.len() <= limit.checked_ilog2()? as usize + 4).then_some(())?;
        let what_if = WhatIf::default();
        let play = Play::new(&compiled.graph, &what_if);
        let mut least: IndexVec<ItemId, Vec<Held>> = index_vec![Vec::new(); compiled.graph.items.len()];
        let note = |Transition { before, after, .. }: Transition<'_>| {
            let is_first = |&item: &ItemId| before.counts[item] == 0 && after.counts[item] > 0;
            for item in compiled.graph.items.indices().filter(is_first) {
                let held: Held = self.pickups.iter().map(|&pickup| before.counts[pickup]).collect();
                if !least[item].iter().any(|known| covers(&held, known)) {
                    least[item].retain(|known| !covers(known, &held));
                    least[item].push(held);
                }
            }
        };
        list_states(&play, |spot| compiled.moves[spot].iter().map(|one| one.step), limit, note)?;
        Some(least)
    }

    /// The inventories that cover one of `sets`, taking the starting items for granted.
    pub(super) fn any_of(&self, sets: &[Held]) -> Diagram {
        let beyond_start = |(&item, &count): (&ItemId, &u32)| {
            self.diagrams.at_least(self.variable(item), if count > self.start[item] { count } else { 0 })
        };
        self.diagrams.any(sets.iter().map(|held| self.diagrams.all(self.pickups.iter().zip(held).map(beyond_start))))
    }

    /// Tries each minimal set of `diagram`, which is an upper bound, and cuts out those that are not enough.
    pub(super) fn confirm(
        &self,
        item: ItemId,
        companions: &[ItemId],
        mut diagram: Diagram,
        over_budget: bool,
        budget: &Budget,
    ) -> Implied {
        let (analyzer, diagrams) = (self.analyzer, self.diagrams);
        let mut factoring = Factoring::new(diagrams);
        let mut sets = |diagram: Diagram, limit: usize| {
            let (sets, complete) = factoring.minimal_sets(self.real(diagram), limit);
            let held = |set: &Counts, &item: &ItemId| set.get(&analyzer.graph.items[item].name).copied().unwrap_or(0);
            let sets = sets.iter().map(|set| self.pickups.iter().map(|item| held(set, item)).collect());
            (sets.collect::<Vec<Held>>(), complete)
        };

        let mut exact = false;
        if analyzer.compiled().exact {
            let (sets, complete) = sets(diagram, LANES);
            exact = complete && self.all_give(item, &sets);
        } else if diagram != Diagram::NEVER && budget.left() > 2 * analyzer.compiled().compile_cost() as u64 {
            let mut graph = analyzer.graph.clone();
            (graph.goal, graph.withholding) = (graph.exprs.rule(Rule::Has(item, 1)), Withholding::StepRefused);
            _ = budget.spend(analyzer.compiled().compile_cost());
            let mut trial = Trial { holdings: self, analyzer: analyzer.with_graph(graph), item, companions, budget };
            let mut enough: Vec<Held> = Vec::new();
            loop {
                let (sets, complete) = sets(diagram, enough.len() + 1);
                let Some(held) = sets.into_iter().find(|held| !enough.contains(held)) else {
                    exact = complete;
                    break;
                };
                match trial.is_enough(&held) {
                    Some(true) => enough.push(held),
                    Some(false) if let Some(more) = trial.more_than(held) => diagram = diagrams.and(&diagram, &more),
                    _ => break,
                }
            }
        }
        Implied { diagram, exact, over_budget: over_budget && !exact }
    }

    /// Whether the flood gives `item` within each of `sets`.
    fn all_give(&self, item: ItemId, sets: &[Held]) -> bool {
        let mut scenario = Scenario::fresh(LaneSet::first(sets.len()));
        for (index, &other) in self.pickups.iter().enumerate() {
            let mut counts: Vec<u32> = sets.iter().map(|held| held[index]).collect();
            counts.sort_unstable();
            counts.dedup();
            for count in counts.into_iter().filter(|_| other != item) {
                let lanes = (0..sets.len()).filter(|&lane| sets[lane][index] == count).collect();
                scenario.at_most.push((other, self.allowance(other, count), lanes));
            }
        }
        *Flood::run(self.analyzer.compiled(), &self.analyzer.lanes, &scenario).gained(item) == scenario.cases
    }
}

/// Searches for plays that gain an item while holding little else.
struct Trial<'a> {
    holdings: &'a Holdings<'a>,
    /// Its goal is the item, and a step that would pass a cap is refused.
    analyzer: Analyzer,
    item: ItemId,
    companions: &'a [ItemId],
    budget: &'a Budget,
}

impl Trial<'_> {
    fn is_enough(&mut self, held: &[u32]) -> Option<bool> {
        (self.budget.left() > 0).then_some(())?;
        let (holdings, analyzer) = (self.holdings, &self.analyzer);
        let capped = holdings.pickups.iter().zip(held).filter(|(item, _)| !self.companions.contains(item));
        let at_most = capped
            .filter(|(_, count)| **count < u32::MAX)
            .map(|(&item, &count)| (item, holdings.allowance(item, count)));
        let what_if = WhatIf { at_most: at_most.collect(), ..WhatIf::default() };
        let verdict = analyzer.solver().solve(&Query::route(what_if), Share::TRIAL, self.budget).verdict;
        if !verdict.wins()? {
            return Some(false);
        }
        let witness = verdict.into_witness()?;
        let play = Play::new(&holdings.analyzer.graph, &WhatIf::default());
        let mut state = play.start();
        for &step in witness.steps() {
            let before: Held = holdings.pickups.iter().map(|&pickup| state.counts[pickup]).collect();
            play.take(&mut state, step).ok()?;
            if state.counts[self.item] > 0 {
                return covers(held, &before).then_some(true);
            }
        }
        None
    }

    /// `held` is not enough. Lifts every cap that makes no difference to that, and returns what lies beyond the rest.
    /// `None` if that cannot be told of some cap, since "or anything else" would only clutter the formula.
    fn more_than(&mut self, mut held: Held) -> Option<Diagram> {
        let Holdings { pickups, diagrams, .. } = self.holdings;
        let mut by_name: Vec<usize> = (0..pickups.len()).collect();
        by_name.sort_by_key(|&index| &self.holdings.analyzer.graph.items[pickups[index]].name);
        for index in by_name {
            let (item, cap) = (pickups[index], std::mem::replace(&mut held[index], u32::MAX));
            if cap < self.holdings.copies(item) && !self.companions.contains(&item) && self.is_enough(&held)? {
                held[index] = cap;
            }
        }
        let beyond =
            |(&item, cap): (&ItemId, u32)| Some(diagrams.at_least(self.holdings.variable(item), cap.checked_add(1)?));
        Some(diagrams.any(pickups.iter().zip(held).filter_map(beyond)))
    }
}

fn covers(more: &[u32], less: &[u32]) -> bool {
    more.iter().zip(less).all(|(more, less)| more >= less)
}
