//! Decides whether the flood is exact, so that whatever it reaches needs no route to prove it.
//!
//! That is so when nothing a player does can be regretted: rules are monotone, nothing is spent for good, a location
//! only adds its item, and free steps lead from everywhere back to the start, with a refill on the way if one is needed.
//! A play can then do one thing at a time, going home in between.

use super::circuit::{Gate, Leaf, Signal};
use super::classify::{Context, Store};
use super::lower::{Draft, DraftEdge, Place};
use super::network::{Change, Filter, FilterId, NodeId, Rows};
use crate::model::{Effect, EffectId, Graph, Part, Price, Rule, RuleId, Value, Withholding};

pub fn is_exact(graph: &Graph, context: &Context, draft: &Draft) -> bool {
    let is_fixed = |price: &Price| price.upfront.is_none() && graph.exprs.as_constant(price.amount).is_some();
    context.stores.iter().all(|store| matches!(store, Store::Mode(_) | Store::Level(0) | Store::Loose))
        && !draft.vague
        && graph.health.is_none()
        && graph.locks.is_empty()
        && graph.steps.iter().flat_map(|step| &step.prices).all(is_fixed)
        && locations_only_add(graph)
        && effects_only_set_constants(graph)
        && is_monotone(graph, draft)
        && all_lead_home(graph, context, draft)
}

fn locations_only_add(graph: &Graph) -> bool {
    let plain = graph.steps.iter().filter(|step| step.location().is_some()).all(|step| {
        let same_item = step.location().is_some_and(|location| graph.item_of(step) == graph.locations[location].item);
        same_item && step.to.is_none() && [step.before, step.effect, step.after] == [EffectId::NOTHING; 3]
    });
    // Where a withheld copy refuses its step, a flag that the step sets makes it matter which copies are taken.
    let reads_flags = || {
        let roots = graph.steps.iter().flat_map(|step| graph.conditions_of(step)).chain([Part::Rule(graph.goal)]);
        let flag = |part: &Part| matches!(*part, Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Flag(_)));
        graph.exprs.parts(roots).iter().any(flag)
    };
    plain
        && graph.items.iter().all(|item| item.collect == EffectId::NOTHING)
        && (graph.withholding == Withholding::GivesNothing || !reads_flags())
}

fn effects_only_set_constants(graph: &Graph) -> bool {
    graph.exprs.parts(graph.effects().map(Part::Effect)).into_iter().all(|part| match part {
        Part::Effect(effect) => match graph.exprs[effect] {
            Effect::Assign(var, _) => {
                graph.variables[var].kind.max().is_none_or(|max| graph.exprs.as_constant(max).is_some())
            }
            ref other => matches!(other, Effect::Sequence(_)),
        },
        Part::Value(value) => matches!(graph.exprs[value], Value::Const(_)),
        Part::Rule(rule) => rule == RuleId::TRUE,
    })
}

/// Whether nothing asks for the lack of something that play can give.
fn is_monotone(graph: &Graph, draft: &Draft) -> bool {
    let mut placed = vec![false; graph.items.len()];
    draft.placed.iter().for_each(|(_, item, _)| placed[item.index()] = true);
    draft.circuit.gates.iter().all(|gate| match *gate {
        Gate::Leaf(Leaf::Fewer(item, _)) => !placed[item.index()],
        Gate::Leaf(Leaf::Unset(_)) => false,
        _ => true,
    })
}

fn all_lead_home(graph: &Graph, context: &Context, draft: &Draft) -> bool {
    let filter = |edge: &DraftEdge| &draft.filters.entries[edge.filter];
    let is_free = |edge: &DraftEdge| edge.gate == Signal::TRUE && filter(edge).needs == Filter::FREE.needs;
    // With no `collect` effects the prelude is one node, and the next is the start.
    let start: Vec<NodeId> = draft.places.indices().skip(1).take(1).collect();
    let mut home = leading_to(draft, start, |edge| is_free(edge) && edge.filter == FilterId::FREE);
    if let Some(&var) = context.levels.first() {
        let fills = |edge: &DraftEdge| matches!(filter(edge).changes[0], Change::Shift(shift) if shift.least >= graph.variables[var].start);
        let refills = draft
            .edges
            .iter()
            .filter(|edge| is_free(edge) && fills(edge) && edge.to.is_some_and(|to| home[to.index()]));
        home = leading_to(draft, refills.map(|edge| edge.from).collect(), is_free);
    }
    draft.places.iter().zip(home).all(|(place, home)| home && !matches!(place, Place::Hub { .. }))
}

/// For each node, whether `usable` edges lead from it to one of `ends`.
fn leading_to(draft: &Draft, mut ends: Vec<NodeId>, usable: impl Fn(&DraftEdge) -> bool) -> Vec<bool> {
    let edges = draft.edges.iter().filter(|edge| usable(edge)).filter_map(|edge| Some((edge.to?, edge.from)));
    let sources: Rows<NodeId, NodeId> = Rows::new(draft.places.len(), edges.collect());
    let mut leads = vec![false; draft.places.len()];
    while let Some(node) = ends.pop() {
        if !std::mem::replace(&mut leads[node.index()], true) {
            ends.extend(&sources[node]);
        }
    }
    leads
}
