//! Marks the *sure* edges: those that one play can cross, all of them, so that a flood over them is a lower bound.
//!
//! Nothing that a sure edge does can be regretted: its rule is monotone, it spends nothing for good, and it gives an item
//! only where free steps lead back to the start, with a refill on the way if one is needed. A play can then fetch one
//! item at a time, going home in between. Where every edge is sure and every place leads home, the flood is exact.

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::circuit::{Gate, Leaf, Signal};
use super::classify::{Context, Store};
use super::lower::{Draft, DraftEdge, Place, Term};
use super::network::{Change, Filter, FilterId, NodeId, Rows};
use crate::model::{Effect, EffectId, Exprs, Graph, ItemId, Price, Step, VarId, Withholding};

/// How close a flood over the sure edges comes to the whole flood.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LowerBound {
    /// The network itself is generous, so no edge is sure.
    None,
    Partial,
    Exact,
}

pub fn mark_sure_edges(graph: &Graph, context: &Context, draft: &mut Draft) -> LowerBound {
    let is_pooled = |store: &Store| matches!(store, Store::Pool(_) | Store::Places(_));
    if draft.vague
        || graph.health.is_some()
        || context.stores.iter().any(is_pooled)
        || draft.places.iter().any(|place| matches!(place, Place::Hub { .. }))
    {
        return LowerBound::None;
    }
    let mut effects = Effects { graph, context, known: HashMap::new(), has_plain_hooks: false };
    let mut hooks = graph.areas.iter().map(|area| area.on_entry).chain(graph.spots.iter().map(|spot| spot.on_entry));
    effects.has_plain_hooks = hooks.all(|hook| effects.sets_constants(hook));
    let impure = impure_signals(graph, draft);
    // Any item may be started with, and the start is not in the player's hands.
    if impure[draft.won] || !graph.items.iter().all(|item| effects.only_pays(item.collect)) {
        return LowerBound::None;
    }
    let plain: Vec<bool> = graph.steps.iter().map(|step| effects.is_plain(step)).collect();
    for edge in &mut draft.edges {
        edge.is_sure = !impure[edge.gate] && edge.step.is_none_or(|step| plain[step.index()]);
    }
    let home = leading_home(graph, context, draft);
    for edge in &mut draft.edges {
        edge.is_sure &= edge.grants.is_empty()
            || edge.step.is_none()
            || (home[edge.from.index()] && edge.to.is_none_or(|to| to == edge.from));
    }
    // Other questions take an exact game to give its items only at locations, and to run no effect for them.
    let only_locations_give = !draft.circuit.leaves.keys().any(|leaf| matches!(leaf, Leaf::Gained { .. }))
        && graph.items.iter().all(|item| !item.has_effect());
    let is_exact = only_locations_give && !home.contains(&false) && draft.edges.iter().all(|edge| edge.is_sure);
    if is_exact { LowerBound::Exact } else { LowerBound::Partial }
}

/// The signals that can hold in a flood when no one play makes them hold for good.
fn impure_signals(graph: &Graph, draft: &Draft) -> IndexVec<Signal, bool> {
    let mut is_given: IndexVec<ItemId, bool> = graph.items.iter().map(|_| false).collect();
    for &(_, item, _) in &draft.placed {
        item.into_iter().for_each(|item| is_given[item] = true);
    }
    if draft.placed.iter().any(|&(_, item, _)| item.is_none()) {
        graph.pool.iter().for_each(|&(item, _)| is_given[item] = true);
    }
    for leaf in draft.circuit.leaves.keys() {
        if let &Leaf::Gained { item, .. } = leaf {
            is_given[item] = true;
        }
    }
    let mut impure: IndexVec<Signal, bool> = IndexVec::with_capacity(draft.circuit.gates.len());
    for gate in &draft.circuit.gates {
        impure.push(match *gate {
            Gate::Leaf(Leaf::Fewer(item, _)) => is_given[item],
            Gate::Leaf(Leaf::Unset(_) | Leaf::Affords(..)) => true,
            // Where a withheld copy refuses its step, a flag makes it matter which copies are taken.
            Gate::Leaf(Leaf::Set(_)) => graph.withholding == Withholding::StepRefused,
            Gate::Leaf(Leaf::AtLeast(counter, _)) => {
                draft.counters[counter].iter().any(|(term, _)| matches!(*term, Term::When(signal) if impure[signal]))
            }
            _ => gate.operands().iter().any(|&operand| impure[operand]),
        });
    }
    impure
}

struct Effects<'a> {
    graph: &'a Graph,
    context: &'a Context,
    known: HashMap<EffectId, bool>,
    has_plain_hooks: bool,
}

impl Effects<'_> {
    /// Whether the flood follows exactly what `step` costs and does.
    fn is_plain(&mut self, step: &Step) -> bool {
        let (graph, context) = (self.graph, self.context);
        let is_fixed = |price: &Price| {
            context.stores[price.currency] == Store::Level(0)
                && price.upfront.is_none()
                && graph.exprs.as_constant(price.amount).is_some()
        };
        let to = graph.destination_of(step);
        let mut effects = graph.effects_of(step, step.from, to);
        if step.lock.is_some() || !step.prices.iter().all(is_fixed) {
            return false;
        }
        match step.location() {
            Some(location) => {
                step.to.is_none() && graph.item_of(step) == graph.locations[location].item && effects.next().is_none()
            }
            // An action that gives one copy gives as many as are allowed.
            None if gives_one_copy(&graph.exprs, step.effect) => {
                step.to.is_none() && step.prices.is_empty() && effects.count() == 1
            }
            // Where a step leads may depend on the mode, and then any hook may run.
            None if step.to.is_some() && to.is_none() => {
                self.has_plain_hooks && effects.all(|effect| self.sets_constants(effect))
            }
            None => effects.all(|effect| self.sets_constants(effect)),
        }
    }

    fn sets_constants(&mut self, effect: EffectId) -> bool {
        if let Some(&known) = self.known.get(&effect) {
            return known;
        }
        let graph = self.graph;
        let is_constant = |value| graph.exprs.as_constant(value).is_some();
        let plain = match graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().all(|&effect| self.sets_constants(effect)),
            Effect::Assign(var, value) => is_constant(value) && graph.variables[var].kind.max().is_none_or(is_constant),
            _ => false,
        };
        self.known.insert(effect, plain);
        plain
    }

    /// Whether `effect` changes only money, which no sure edge reads.
    fn only_pays(&self, effect: EffectId) -> bool {
        let is_money = |var: VarId| matches!(self.context.stores[var], Store::Funds(_));
        match self.graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().all(|&effect| self.only_pays(effect)),
            Effect::Assign(var, _) => is_money(var),
            _ => false,
        }
    }
}

fn gives_one_copy(exprs: &Exprs, effect: EffectId) -> bool {
    matches!(exprs[effect], Effect::Add(_) | Effect::Collect(_))
}

/// For each node, whether sure edges that ask for nothing lead from it to the start, with as much in hand as at first.
fn leading_home(graph: &Graph, context: &Context, draft: &Draft) -> Vec<bool> {
    let filter = |edge: &DraftEdge| &draft.filters.entries[edge.filter];
    let is_free =
        |edge: &DraftEdge| edge.is_sure && edge.gate == Signal::TRUE && filter(edge).needs == Filter::FREE.needs;
    let mode = context.modes.of(|var| graph.variables[var].start);
    let start = mode.and_then(|mode| draft.find(graph.start.spot, mode));
    let mut home =
        leading_to(draft, start.into_iter().collect(), |edge| is_free(edge) && edge.filter == FilterId::FREE);
    if let Some(&var) = context.levels.first() {
        let fills = |edge: &DraftEdge| matches!(filter(edge).changes[0], Change::Shift(shift) if shift.least >= graph.variables[var].start);
        let refills = draft
            .edges
            .iter()
            .filter(|edge| is_free(edge) && fills(edge) && edge.to.is_some_and(|to| home[to.index()]));
        home = leading_to(draft, refills.map(|edge| edge.from).collect(), is_free);
    }
    home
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
