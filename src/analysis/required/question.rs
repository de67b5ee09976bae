//! The what-ifs that `required` asks, and what is known of each before anything is run.

use index_vec::{IndexVec, index_vec};

use crate::compile::Compiled;
use crate::model::{Effect, EffectId, ItemId, LocationId, Part, Rule, StepKind, Value, Withholding};
use crate::play::WhatIf;

/// Can the game be won like this?
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    AtMost(ItemId, u32),
    Empty(LocationId),
}

impl Question {
    pub fn what_if(self) -> WhatIf {
        match self {
            Self::AtMost(item, copies) => WhatIf::at_most(item, copies),
            Self::Empty(location) => WhatIf::empty(location),
        }
    }
}

/// Where each item comes from, and whether having it can make a difference.
pub struct Supply {
    /// The most copies that can ever be held, starting ones counted. `u32::MAX` if an effect gives them.
    pub copies: IndexVec<ItemId, u32>,
    /// Whether a rule, a lock or an effect depends on the item.
    pub matters: IndexVec<ItemId, bool>,
}

impl Supply {
    pub fn new(compiled: &Compiled) -> Self {
        let graph = &compiled.graph;
        let mut copies: IndexVec<ItemId, u32> = index_vec![0; graph.items.len()];
        let mut matters: IndexVec<ItemId, bool> =
            graph.items.iter().map(|item| item.collect != EffectId::NOTHING).collect();
        let instead = graph.steps.iter().filter_map(|step| match step.kind {
            StepKind::Location { instead, .. } => instead,
            _ => None,
        });
        let placed = graph.locations.iter().filter_map(|location| location.item).chain(instead).map(|item| (item, 1));
        for (item, more) in placed.chain(graph.start.have.iter().copied()) {
            copies[item] = copies[item].saturating_add(more);
        }
        graph.locks.iter().filter_map(|lock| lock.key).for_each(|key| matters[key] = true);
        for part in graph.exprs.parts(graph.roots()) {
            match part {
                Part::Rule(rule) if let Rule::Has(item, _) = graph.exprs[rule] => matters[item] = true,
                Part::Value(value) if let Value::Count(item) = graph.exprs[value] => matters[item] = true,
                Part::Effect(effect) if let Effect::Add(item) | Effect::Collect(item) = graph.exprs[effect] => {
                    copies[item] = u32::MAX;
                }
                _ => {}
            }
        }
        Self { copies, matters }
    }

    /// Whether every winning play of the game as written also wins under `question`.
    pub fn is_harmless(&self, compiled: &Compiled, question: Question) -> bool {
        let graph = &compiled.graph;
        match question {
            Question::AtMost(item, copies) => {
                copies >= self.copies[item] || (graph.withholding == Withholding::GivesNothing && !self.matters[item])
            }
            Question::Empty(location) => {
                let mut items =
                    graph.locations[location].steps.iter().filter_map(|&step| graph.item_of(&graph.steps[step]));
                items.all(|item| !self.matters[item])
            }
        }
    }

    /// The item, if leaving `location` empty is the very same as doing without that item.
    pub fn sole_source(&self, compiled: &Compiled, location: LocationId) -> Option<ItemId> {
        let (graph, location) = (&compiled.graph, &compiled.graph.locations[location]);
        let gives_only =
            |item: ItemId| location.steps.iter().all(|&step| graph.item_of(&graph.steps[step]) == Some(item));
        location.item.filter(|&item| {
            graph.withholding == Withholding::GivesNothing && self.copies[item] == 1 && gives_only(item)
        })
    }
}
