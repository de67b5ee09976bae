//! A flood in which items lie where they do, and each variable is the most copies that may be held.
//!
//! The flood's own caps keep a case for every number of copies still to go, which is far too many diagrams. Here an
//! item counts `k` times once `k` of its sources are reached and its variable allows that many.

use index_vec::{IndexVec, index_vec};

use super::inventory::MAX_COUNT;
use super::{Diagram, Diagrams, Inventory, SymbolicFlood};
use crate::compile::Signal;
use crate::flood::{Condition, Contributor, Flood, Scenario};
use crate::model::ItemId;

/// "Any 50 of these 100" is a huge diagram. Sources are counted only while their number times the count is below
/// this, and past that are taken to be enough.
const MAX_TALLY: usize = 128;
/// Items that are added together are not told apart by where they lie if they have more sources than this.
const MAX_SUMMED: usize = 12;

struct Gathered {
    item: ItemId,
    /// Each source, and whether it gives again and again.
    sources: Vec<(Signal, bool)>,
    /// The sources as they were last counted.
    seen: Vec<Diagram>,
    /// How many copies are really counted.
    depth: usize,
    /// Entry `k` is when copy `k + 1` has been added, starting ones aside.
    added: Vec<Diagram>,
}

impl<'a> Inventory<'a> {
    /// Floods `scenario` with each of `items` held to its variable. The first `free[item]` copies need no allowance, and
    /// `start[item]` are held already. Also says whether every source was really counted.
    pub fn gather(
        &self,
        diagrams: &'a Diagrams,
        items: &[ItemId],
        [start, free]: [&IndexVec<ItemId, u32>; 2],
        mut scenario: Scenario<'a, Diagram>,
    ) -> (Flood<'a, Diagrams>, bool) {
        let (graph, network) = (&self.compiled.graph, &self.compiled.network);
        let allows = |item: ItemId, copies: u32| match copies <= free[item] {
            true => Diagram::ALWAYS,
            false => diagrams.at_least(diagrams.variable(&graph.items[item].name), copies),
        };
        let mut gathered: Vec<Gathered> = Vec::new();
        let mut precise = true;
        for &item in items {
            scenario.at_most.push((item, 0, diagrams.not(allows(item, 1))));
            // With so many copies to tell apart, the flood counts them itself, whatever the variable allows.
            let Some(&top) = self.thresholds[item].last().filter(|&&top| top <= MAX_COUNT) else {
                precise &= self.thresholds[item].is_empty();
                continue;
            };
            let (own, pooled) = (&self.sources[item], self.summed_with(item));
            let wanted = if own.iter().any(|source| source.1) { top as usize } else { own.len().min(top as usize) };
            let is_bulk = self.summed[item] && pooled.len() > MAX_SUMMED && top > 1;
            let depth = if is_bulk { 1 } else { wanted.min((MAX_TALLY / own.len().max(1)).max(1)) };
            precise &= !is_bulk && depth == wanted;
            // Copies that do not exist keep a sum recognisable as one.
            let (sources, copies) = if is_bulk { (pooled, top as usize) } else { (own.clone(), wanted) };
            if !own.is_empty() {
                gathered.push(Gathered { item, sources, seen: Vec::new(), depth, added: vec![Diagram::NEVER; copies] });
                scenario.uncounted.push(item);
            }
        }
        // Copies that starting items give are among the sources, and are not yet counted.
        let mut counted = index_vec![0_u32; graph.items.len()];
        for &(item, copies) in graph.start.have.iter().chain(&graph.start.held) {
            counted[item] = counted[item].saturating_add(copies).min(start[item]);
        }
        let mut symbolic = SymbolicFlood::new(self.compiled, diagrams, &scenario);
        symbolic.settle();
        let mut grew = true;
        while std::mem::take(&mut grew) && !diagrams.is_spent() {
            for Gathered { item, sources, seen, depth, added } in &mut gathered {
                let now: Vec<Diagram> = sources.iter().map(|&(signal, _)| *symbolic.flood.signal(signal)).collect();
                if now == *seen {
                    continue;
                }
                let endless =
                    diagrams.any(sources.iter().zip(&now).filter(|(source, _)| source.1).map(|(_, &when)| when));
                let more_than = diagrams.tally(now.iter().copied(), *depth);
                for (index, added) in added.iter_mut().enumerate() {
                    let found = diagrams.or(&endless, &more_than[index.min(*depth - 1)]);
                    let held = diagrams.and(&found, &allows(*item, counted[*item].saturating_add(index as u32 + 1)));
                    let new = diagrams.and_not(&held, &std::mem::replace(added, held));
                    network.feeds[*item]
                        .iter()
                        .for_each(|&(counter, weight)| symbolic.flood.add(counter, weight, &new, Contributor::GIVEN));
                    grew |= new != Diagram::NEVER;
                }
                *seen = now;
            }
            symbolic.settle();
        }
        (symbolic.flood, precise)
    }

    /// The sources of `item` and of the items that it is added to.
    fn summed_with(&self, item: ItemId) -> Vec<(Signal, bool)> {
        let counters = self.compiled.network.feeds[item].iter();
        let mut items: Vec<ItemId> = counters.flat_map(|&(counter, _)| self.terms[counter].iter().copied()).collect();
        items.sort_unstable();
        items.dedup();
        items.into_iter().flat_map(|item| self.sources[item].iter().copied()).collect()
    }
}
