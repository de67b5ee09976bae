//! Refuses `collect` effects that would never finish.

use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Problem, Reading};
use crate::model::{Effect, EffectId, Graph, ItemId, Part};

/// The most effects that gaining one item may run, counting those of the items it collects in turn.
const MAX_EFFECTS: usize = 100_000;
/// The most that all the starting items may run together.
const MAX_AT_START: usize = 10_000_000;
/// How deep those effects may nest. Play recurses over them.
const MAX_DEPTH: usize = 500;

/// Reports items whose `collect` effects collect each other, and chains of them that are past the limits.
///
/// A loop is refused even under an `IF` that would end it, since that cannot be told in general.
pub fn check_collect_loops(graph: &Graph, reading: &mut Reading) {
    let mut gives = DiGraph::<(), ()>::new();
    graph.items.iter().for_each(|_| _ = gives.add_node(()));
    for (id, item) in graph.items.iter_enumerated().filter(|(_, item)| item.has_effect()) {
        for part in graph.exprs.parts([Part::Effect(item.collect)]) {
            if let Part::Effect(effect) = part
                && let Effect::Collect(given) = graph.exprs[effect]
            {
                gives.add_edge(NodeIndex::new(id.index()), NodeIndex::new(given.index()), ());
            }
        }
    }
    // Components come with the items given before those that give them. An item at fault is given no extent, so
    // that those which give it are not reported as well.
    let mut extents: HashMap<ItemId, (usize, usize)> = HashMap::new();
    for mut component in kosaraju_scc(&gives) {
        component.sort();
        let id = ItemId::new(component[0].index());
        let item = &graph.items[id];
        if component.len() > 1 || gives.contains_edge(component[0], component[0]) {
            let names: Vec<&str> = component.iter().map(|node| graph.items[node.index()].name.as_str()).collect();
            let message = match names[..] {
                [only] => format!("collecting `{only}` collects it again, without end"),
                _ => format!("`{}` collect each other without end", names.join("`, `")),
            };
            let help = "`$add_item` gives an item without running its `collect` effect";
            reading.report(Problem::error("collect-loop", item.span, message).help(help));
            continue;
        }
        match extent(graph, item.collect, &extents) {
            (effects, depth) if effects > MAX_EFFECTS || depth > MAX_DEPTH => {
                let limits = format!("{MAX_EFFECTS} effects, nested {MAX_DEPTH} deep");
                let message = format!("collecting `{}` runs more than the limit of {limits}", item.name);
                reading.report(Problem::error("limit", item.span, message));
            }
            extent => _ = extents.insert(id, extent),
        }
    }
    let runs = |&(item, copies): &(ItemId, u32)| {
        extents.get(&item).map_or(0, |extent| extent.0.saturating_mul(copies as usize))
    };
    if let Some(&(item, _)) = graph.start.have.iter().max_by_key(|had| runs(had))
        && graph.start.have.iter().map(runs).fold(0, usize::saturating_add) > MAX_AT_START
    {
        let message = format!("the starting items run more than the limit of {MAX_AT_START} effects");
        reading.report(Problem::error("limit", graph.items[item].span, message));
    }
}

/// How many effects `effect` can run, and how deep they nest.
fn extent(graph: &Graph, effect: EffectId, items: &HashMap<ItemId, (usize, usize)>) -> (usize, usize) {
    let (mut effects, mut depth) = match graph.exprs[effect] {
        Effect::Collect(item) => items.get(&item).copied().unwrap_or_default(),
        _ => (0, 0),
    };
    graph.exprs.operands(Part::Effect(effect), |operand| {
        if let Part::Effect(operand) = operand {
            let inner = extent(graph, operand, items);
            (effects, depth) = (effects.saturating_add(inner.0), depth.max(inner.1));
        }
    });
    (effects.saturating_add(1), depth + 1)
}
