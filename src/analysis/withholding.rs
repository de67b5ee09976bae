//! The what-ifs that `required` asks, and what is known of each before anything is run.

use index_vec::{IndexVec, index_vec};

use crate::compile::Compiled;
use crate::flood::Inventory;
use crate::model::{EffectId, Graph, ItemId, LocationId, Step, StepKind, Withholding};
use crate::play::WhatIf;

/// Can the game be won like this?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    AtMost(ItemId, u32),
    Empty(LocationId),
}

impl Question {
    pub fn what_if(self) -> WhatIf {
        let mut what_if = WhatIf::default();
        self.add_to(&mut what_if);
        what_if
    }

    pub fn add_to(self, what_if: &mut WhatIf) {
        match self {
            Self::AtMost(item, copies) => what_if.at_most.push((item, copies)),
            Self::Empty(location) => what_if.empty.push(location),
        }
    }

    /// The item that is withheld, in whole or in part.
    pub fn item(self, graph: &Graph) -> Option<ItemId> {
        match self {
            Self::AtMost(item, _) => Some(item),
            Self::Empty(location) => graph.locations[location].item,
        }
    }

    /// The copies that may be had. An empty location gives none.
    pub fn cap(self) -> u32 {
        match self {
            Self::AtMost(_, copies) => copies,
            Self::Empty(_) => 0,
        }
    }
}

/// Where each item comes from, and whether having it can make a difference.
pub struct Supply {
    /// The most copies that can ever be held, starting ones counted. `u32::MAX` if an effect gives them.
    pub copies: IndexVec<ItemId, u32>,
    /// Whether a rule, a lock or an effect depends on the item.
    pub matters: IndexVec<ItemId, bool>,
    /// In an exact game, the counts at which some rule changes, in rising order. `None` where any count may make a difference.
    thresholds: IndexVec<ItemId, Option<Vec<u32>>>,
    /// For each location, whether it gives an item that matters.
    gives_what_matters: IndexVec<LocationId, bool>,
    /// The item, if leaving a location empty comes to the same as doing without that item.
    pub sole_sources: IndexVec<LocationId, Option<ItemId>>,
}

impl Supply {
    pub fn new(compiled: &Compiled) -> Self {
        let graph = &compiled.graph;
        let mut copies: IndexVec<ItemId, u32> = index_vec![0; graph.items.len()];
        let instead = graph.steps.iter().filter_map(|step| match step.kind {
            StepKind::Location { instead, .. } => instead,
            _ => None,
        });
        let placed = graph.locations.iter().filter_map(|location| location.item).chain(instead).map(|item| (item, 1));
        for (item, more) in placed.chain(graph.start.have.iter().copied()) {
            copies[item] = copies[item].saturating_add(more);
        }
        let usage = compiled.usage();
        graph.items.indices().filter(|&item| usage.is_granted(item)).for_each(|item| copies[item] = u32::MAX);
        let mut thresholds = index_vec![None; graph.items.len()];
        if compiled.exact && graph.start.held.is_empty() {
            let Inventory { thresholds: each, summed, .. } = Inventory::new(compiled, &[]);
            thresholds = each.into_iter().zip(summed).map(|(own, is_summed)| (!is_summed).then_some(own)).collect();
        }
        let matters: IndexVec<ItemId, bool> = graph.items.indices().map(|item| usage.matters(graph, item)).collect();
        let gives_what_matters = (graph.locations.iter())
            .map(|location| {
                location.steps.iter().filter_map(|&step| graph.item_of(&graph.steps[step])).any(|item| matters[item])
            })
            .collect();
        let sole_sources = graph.locations.indices().map(|location| sole_source(compiled, &copies, location)).collect();
        let mut supply = Self { copies, matters, thresholds, gives_what_matters, sole_sources };
        for item in graph.items.indices() {
            // One cap answers for another only if more copies never do harm.
            if supply.thresholds[item].is_some() && !supply.is_monotone(compiled, Question::AtMost(item, 0)) {
                supply.thresholds[item] = None;
            }
        }
        supply
    }

    /// Whether, of all the caps below `end`, another answers for this one. No rule tells apart the counts between two
    /// thresholds, so the highest of those will do, and past the last threshold the lowest.
    pub fn is_redundant(&self, item: ItemId, cap: u32, end: u32) -> bool {
        let Some(thresholds) = &self.thresholds[item] else { return false };
        let last = thresholds.last().copied().unwrap_or(0);
        let is_between = cap < last && cap + 1 < end && thresholds.binary_search(&(cap + 1)).is_err();
        is_between || cap > last
    }

    /// Whether a game that wins under `question`, or under a higher cap, wins under every cap above that.
    pub fn is_monotone(&self, compiled: &Compiled, question: Question) -> bool {
        let (graph, Question::AtMost(item, cap)) = (&compiled.graph, question) else { return true };
        let started_with: u64 =
            graph.start.have.iter().filter(|have| have.0 == item).map(|have| u64::from(have.1)).sum();
        let may_be_forced = graph.withholding == Withholding::GivesNothing
            || u64::from(cap) < started_with
            || (compiled.usage().is_granted(item) && !graph.start.have.is_empty());
        !may_be_forced || !compiled.usage().may_harm(graph, item)
    }

    /// Whether every winning play of the game as written also wins under `question`.
    pub fn is_harmless(&self, compiled: &Compiled, question: Question) -> bool {
        let graph = &compiled.graph;
        match question {
            Question::AtMost(item, copies) => {
                copies >= self.copies[item] || (graph.withholding == Withholding::GivesNothing && !self.matters[item])
            }
            Question::Empty(location) => !self.gives_what_matters[location],
        }
    }
}

fn sole_source(compiled: &Compiled, copies: &IndexVec<ItemId, u32>, id: LocationId) -> Option<ItemId> {
    let (graph, location) = (&compiled.graph, &compiled.graph.locations[id]);
    let gives_only = |item: ItemId| location.steps.iter().all(|&step| graph.item_of(&graph.steps[step]) == Some(item));
    location.item.filter(|&item| {
        copies[item] == 1
            && gives_only(item)
            && (graph.withholding == Withholding::GivesNothing || can_pass_by(compiled, id))
    })
}

/// Whether a visit to `location` does nothing that could help, apart from giving its item.
pub fn can_pass_by(compiled: &Compiled, location: LocationId) -> bool {
    let (graph, usage, location) = (&compiled.graph, compiled.usage(), &compiled.graph.locations[location]);
    let does_nothing_else = |step: &Step| {
        step.to.is_none()
            && step.lock.is_none()
            && [step.before, step.effect, step.after] == [EffectId::NOTHING; 3]
            && step.prices.iter().all(|price| !usage.all.may_mind(usage.slots.var(price.currency)))
    };
    let harm_may_help = graph.health.is_some_and(|health| usage.all.negative.contains(&usage.slots.var(health)));
    location.steps.iter().all(|&step| does_nothing_else(&graph.steps[step]))
        && !harm_may_help
        && !usage.all.depends_on(usage.slots.flag(location.flag))
}
