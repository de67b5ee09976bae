//! Tells the items that open something from filler.

use index_vec::IndexVec;

use crate::compile::Compiled;
use crate::model::{ItemId, Part, Rule, Value};

/// Whether each item can change what a player may do under these settings: a rule, a price or the goal reads it, a
/// door takes it, or gaining it has an effect. Where the others lie makes no difference to any play.
pub fn opening_items(compiled: &Compiled) -> IndexVec<ItemId, bool> {
    let (graph, usage) = (&compiled.graph, compiled.usage());
    let mut opens: IndexVec<ItemId, bool> = graph.items.indices().map(|item| usage.matters(graph, item)).collect();
    // The locks that are yet to be placed belong to no step.
    let locks = &graph.placement.locks;
    let read =
        graph.exprs.parts(locks.iter().map(|lock| Part::Rule(lock.req))).into_iter().filter_map(|part| match part {
            Part::Rule(rule) if let Rule::Has(item, _) = graph.exprs[rule] => Some(item),
            Part::Value(value) if let Value::Count(item) = graph.exprs[value] => Some(item),
            _ => None,
        });
    read.chain(locks.iter().filter_map(|lock| lock.key)).for_each(|item| opens[item] = true);
    opens
}

/// The opening items, and those that the game's format counts as progression whether or not they open anything.
pub fn key_items(compiled: &Compiled) -> IndexVec<ItemId, bool> {
    let mut is_key = opening_items(compiled);
    compiled.graph.placement.key_items.iter().for_each(|&item| is_key[item] = true);
    is_key
}
