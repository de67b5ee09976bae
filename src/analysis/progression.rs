//! Tells the items that open something from filler.

use index_vec::{IndexVec, index_vec};

use crate::compile::{Class, Compiled};
use crate::model::{EffectId, ItemId, Part, Rule, RuleId, Value};

/// Whether each item can change what a player may do under these settings: a rule, a price or the goal reads it, a
/// door takes it, or gaining it has an effect. Where the others lie makes no difference to any play.
pub fn opening_items(compiled: &Compiled) -> IndexVec<ItemId, bool> {
    let graph = &compiled.graph;
    let mut opens = index_vec![false; graph.items.len()];
    let usable = || graph.steps.iter().filter(|step| step.req != RuleId::FALSE);
    let used = graph.variables.iter().zip(&compiled.context.classes).filter(|(_, class)| **class != Class::Unused);
    let roots = (usable().flat_map(|step| graph.conditions_of(step)))
        .chain(graph.effects().map(Part::Effect))
        .chain(used.filter_map(|(variable, _)| variable.kind.max()).map(Part::Value))
        .chain(graph.placement.locks.iter().map(|lock| Part::Rule(lock.req)))
        .chain([Part::Rule(graph.goal)]);
    let read = graph.exprs.parts(roots).into_iter().filter_map(|part| match part {
        Part::Rule(rule) => match graph.exprs[rule] {
            Rule::Has(item, _) => Some(item),
            _ => None,
        },
        Part::Value(value) => match graph.exprs[value] {
            Value::Count(item) => Some(item),
            _ => None,
        },
        Part::Effect(_) => None,
    });
    let keys = usable().filter_map(|step| graph.locks[step.lock?].key);
    let keys = keys.chain(graph.placement.locks.iter().filter_map(|lock| lock.key));
    let with_effects = graph.items.indices().filter(|&item| graph.items[item].collect != EffectId::NOTHING);
    read.chain(keys).chain(with_effects).for_each(|item| opens[item] = true);
    opens
}

/// The opening items, and those that the game's format counts as progression whether or not they open anything.
pub fn key_items(compiled: &Compiled) -> IndexVec<ItemId, bool> {
    let mut is_key = opening_items(compiled);
    compiled.graph.placement.key_items.iter().for_each(|&item| is_key[item] = true);
    is_key
}
