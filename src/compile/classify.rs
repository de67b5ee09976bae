//! Works out each variable's class from how it is used, and from that how the flood holds it.
//!
//! Only points rest on the classification for soundness. Any variable may be pooled, and any integer may be held as
//! an upper bound, because `lower` then lets every test that wants less succeed.

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use serde::Serialize;

use super::circuit::Leaf;
use super::modes::{ModeSet, Modes};
use super::network::LEVELS;
use crate::model::{Arith, Effect, EffectId, Exprs, Graph, ItemId, NONE, Part, RuleId, Value, ValueId, VarId, VarKind};

/// The most values an integer may take and still be a mode.
const MODAL_VALUES: usize = 16;
/// Every modal variable is tracked while spots times modes stays under this.
const ROOMY_NODES: usize = 100_000;
/// No variable is tracked if that would take the steps at each spot, times the modes, past this.
const MAX_EDGES: usize = 2_000_000;
/// Past [`ROOMY_NODES`], a variable is tracked if at least one conditional step in this many tests it.
const WIDELY_TESTED: usize = 50;

/// What a context variable is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Class {
    /// Takes a few values, which steps set and test.
    Modal,
    /// A modal variable that some rule tests together with another.
    Loadout,
    /// Spent, and restored by something that can be used again.
    Refillable,
    /// Gained only from items.
    Points,
    /// Holds a place.
    Positional,
    /// A flag that only ever becomes true.
    Map,
    /// Decides nothing under these settings.
    Unused,
}

/// How the flood holds a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Store {
    /// Exactly, as this digit of the mode.
    Mode(usize),
    /// As an upper bound, in this slot of each spot's levels.
    Level(usize),
    /// As an upper bound on all that was earned, in this currency.
    Funds(usize),
    /// As the set, for the whole game, of which of these values it has taken.
    Pool(Vec<i32>),
    /// As the set, for the whole game, of places assigned to any of these variables, which are those copied into it.
    Places(Vec<VarId>),
    /// Not at all: it may be anything up to its top.
    Loose,
}

/// Something that only items give and that purchases use up.
#[derive(Clone, Debug)]
pub struct Currency {
    /// `None` for a kind of key, which is then the one item in `worth`.
    pub var: Option<VarId>,
    /// The most that a copy of each item adds.
    pub worth: Vec<(ItemId, u32)>,
}

#[derive(Clone, Debug)]
pub struct Context {
    pub classes: IndexVec<VarId, Class>,
    pub stores: IndexVec<VarId, Store>,
    /// The most that each variable can hold.
    pub tops: IndexVec<VarId, i32>,
    /// Variables that something can put back to their starting value, so that they may always hold it.
    pub resets: IndexVec<VarId, bool>,
    pub modes: Modes,
    /// The variable in each level slot. Health comes first.
    pub levels: Vec<VarId>,
    pub currencies: Vec<Currency>,
    key_currencies: HashMap<ItemId, usize>,
}

impl Context {
    /// The facts that hold when the variables have these values.
    pub fn facts(&self, value_of: impl Fn(VarId) -> i32) -> impl Iterator<Item = Leaf> {
        let mode = self.modes.of(&value_of).unwrap_or_default();
        self.stores.indices().flat_map(move |var| match value_of(var) {
            NONE => [Leaf::Holds(var, NONE), Leaf::NoneIn(var, mode)],
            value => [Leaf::Holds(var, value), Leaf::HoldsSome(var)],
        })
    }

    pub fn currency_of_key(&self, key: ItemId) -> Option<usize> {
        self.key_currencies.get(&key).copied()
    }
}

#[derive(Clone, Default)]
struct VariableUse {
    read: bool,
    assigned: Vec<ValueId>,
    swapped: Vec<VarId>,
    priced: bool,
    priced_repeatedly: bool,
    overdrawn: bool,
}

/// `moves` is how many steps might be legal, summed over the spots.
pub fn classify(graph: &Graph, moves: usize) -> Context {
    let usage = usage(graph);
    let count = graph.variables.len();
    let mut context = Context {
        classes: index_vec![Class::Unused; count],
        stores: index_vec![Store::Loose; count],
        tops: graph
            .variables
            .iter()
            .map(|variable| top(&graph.exprs, variable.kind.max()).max(variable.start))
            .collect(),
        resets: index_vec![false; count],
        modes: Modes::default(),
        levels: Vec::new(),
        currencies: Vec::new(),
        key_currencies: HashMap::new(),
    };
    let mut modal: Vec<(VarId, Vec<i32>)> = Vec::new();
    let health_first =
        graph.health.into_iter().chain(graph.variables.indices().filter(|&var| Some(var) != graph.health));
    for var in health_first.filter(|&var| usage[var].read) {
        let (variable, used) = (&graph.variables[var], &usage[var]);
        let constants: Vec<Option<i32>> = used.assigned.iter().map(|&value| graph.exprs.as_constant(value)).collect();
        context.resets[var] = constants.contains(&Some(variable.start));
        (context.classes[var], context.stores[var]) = match &variable.kind {
            VarKind::Spot | VarKind::Area => (Class::Positional, Store::Places(copied_into(graph, &usage, var))),
            VarKind::Flag if used.swapped.is_empty() && constants.iter().all(|&value| value == Some(1)) => {
                (Class::Map, Store::Pool(vec![0, 1]))
            }
            VarKind::Flag => (Class::Modal, Store::Pool(vec![0, 1])),
            VarKind::Word(words) => (Class::Modal, Store::Pool((0..words.len() as i32).collect())),
            VarKind::Integer { .. } => integer(graph, var, used, &constants, &mut context),
        };
        if let (Class::Modal, Store::Pool(values)) = (context.classes[var], &context.stores[var]) {
            modal.push((var, values.clone()));
        }
    }
    choose_modes(graph, moves, modal, &mut context);
    for key in graph.locks.iter().filter_map(|lock| lock.key) {
        if context.currency_of_key(key).is_none() {
            context.key_currencies.insert(key, context.currencies.len());
            context.currencies.push(Currency { var: None, worth: vec![(key, 1)] });
        }
    }
    context
}

fn usage(graph: &Graph) -> IndexVec<VarId, VariableUse> {
    let mut usage = index_vec![VariableUse::default(); graph.variables.len()];
    let usable = || graph.steps.iter().filter(|step| step.req != RuleId::FALSE);
    let own = usable().flat_map(|step| step.prices.iter().map(|price| (price, step.location().is_none())));
    for (price, repeats) in own.chain(graph.locks.iter().flat_map(|lock| &lock.prices).map(|price| (price, false))) {
        let used = &mut usage[price.currency];
        (used.read, used.priced) = (true, true);
        used.priced_repeatedly |= repeats;
        used.overdrawn |= price.upfront.is_some();
    }
    if let Some(health) = graph.health {
        (usage[health].read, usage[health].priced) = (true, true);
    }
    for part in graph.exprs.parts(graph.roots()) {
        match part {
            Part::Value(value) => {
                if let Value::Var(var) = graph.exprs[value] {
                    usage[var].read = true;
                }
            }
            Part::Effect(effect) => match graph.exprs[effect] {
                Effect::Assign(var, value) => usage[var].assigned.push(value),
                Effect::Swap(left, right) => {
                    for (var, other) in [(left, right), (right, left)] {
                        usage[var].read = true;
                        usage[var].swapped.push(other);
                    }
                }
                _ => {}
            },
            Part::Rule(_) => {}
        }
    }
    usage
}

fn integer(
    graph: &Graph,
    var: VarId,
    used: &VariableUse,
    constants: &[Option<i32>],
    context: &mut Context,
) -> (Class, Store) {
    let variable = &graph.variables[var];
    let worth = worth(graph, var).filter(|_| graph.health != Some(var) && !used.overdrawn);
    if let Some(worth) = worth.filter(|worth| !worth.is_empty() || (used.priced && !used.priced_repeatedly)) {
        context.currencies.push(Currency { var: Some(var), worth });
        return (Class::Points, Store::Funds(context.currencies.len() - 1));
    }
    let values: Option<Vec<i32>> = match variable.kind.max() {
        Some(_) if context.tops[var] < MODAL_VALUES as i32 => Some((0..=context.tops[var]).collect()),
        Some(max) if graph.exprs.as_constant(max).is_none() => None,
        max if used.swapped.is_empty() => {
            let clamp = |value: i32| max.map_or(value, |max| value.min(top(&graph.exprs, Some(max))).max(0));
            constants.iter().map(|constant| constant.map(clamp)).collect()
        }
        _ => None,
    };
    if let Some(mut values) = values.filter(|values| !used.priced && values.len() <= MODAL_VALUES) {
        values.push(variable.start);
        values.sort_unstable();
        values.dedup();
        return (Class::Modal, Store::Pool(values));
    }
    if context.levels.len() == LEVELS {
        return (Class::Refillable, Store::Loose);
    }
    context.levels.push(var);
    (Class::Refillable, Store::Level(context.levels.len() - 1))
}

/// An upper bound on a `max`, whatever the state.
fn top(exprs: &Exprs, max: Option<ValueId>) -> i32 {
    let of = |value: ValueId| top(exprs, Some(value));
    match max.map(|max| exprs[max]) {
        Some(Value::Const(constant)) => constant.max(0),
        Some(Value::If(_, left, right)) => of(left).max(of(right)),
        Some(Value::Arith(arith @ (Arith::Add | Arith::Min | Arith::Max), left, right)) => {
            arith.apply(of(left), of(right))
        }
        _ => i32::MAX,
    }
}

/// The most that a copy of each item adds to `var`, if nothing else can raise it.
fn worth(graph: &Graph, var: VarId) -> Option<Vec<(ItemId, u32)>> {
    let mut others = (graph.steps.iter().flat_map(|step| [step.before, step.effect, step.after]))
        .chain(graph.areas.iter().map(|area| area.on_entry))
        .chain(graph.spots.iter().map(|spot| spot.on_entry));
    let mut known = HashMap::new();
    if !others.all(|effect| rise(&graph.exprs, effect, var, &mut known) == Some(0)) {
        return None;
    }
    (graph.items.iter_enumerated())
        .map(|(id, item)| Some((id, rise(&graph.exprs, item.collect, var, &mut known)?)))
        .filter(|worth| !matches!(worth, Some((_, 0))))
        .collect()
}

/// The most that `effect` adds to `var`, leaving aside the items it collects. `None` if there is no such bound.
fn rise(exprs: &Exprs, effect: EffectId, var: VarId, known: &mut HashMap<EffectId, Option<u32>>) -> Option<u32> {
    if let Some(&rise) = known.get(&effect) {
        return rise;
    }
    let mut of = |effect: EffectId| rise(exprs, effect, var, known);
    let result = match &exprs[effect] {
        Effect::Sequence(effects) => effects.iter().try_fold(0, |sum: u32, &effect| sum.checked_add(of(effect)?)),
        &Effect::If(_, then, otherwise) => of(then).zip(of(otherwise)).map(|(then, otherwise)| then.max(otherwise)),
        &Effect::Assign(target, value) if target == var => {
            excess(exprs, value, var).and_then(|excess| u32::try_from(excess.max(0)).ok())
        }
        &Effect::Swap(left, right) if left == var || right == var => None,
        _ => Some(0),
    };
    known.insert(effect, result);
    result
}

/// A constant c such that `value` is at most `var + c`.
fn excess(exprs: &Exprs, value: ValueId, var: VarId) -> Option<i64> {
    let of = |value: ValueId| excess(exprs, value, var);
    let most = |value: ValueId| Some(top(exprs, Some(value))).filter(|&top| top < i32::MAX).map(i64::from);
    match exprs[value] {
        Value::Var(read) if read == var => Some(0),
        Value::Arith(Arith::Add, left, right) => {
            of(left).zip(most(right)).or_else(|| of(right).zip(most(left))).map(|(excess, more)| excess + more)
        }
        Value::Arith(Arith::Sub, left, right) => Some(of(left)? - i64::from(exprs.as_constant(right)?)),
        Value::Arith(Arith::Min, left, right) => of(left).into_iter().chain(of(right)).min(),
        Value::If(_, then, otherwise) => Some(of(then)?.max(of(otherwise)?)),
        _ => None,
    }
}

/// `var` and every variable whose value can end up in it.
fn copied_into(graph: &Graph, usage: &IndexVec<VarId, VariableUse>, var: VarId) -> Vec<VarId> {
    let mut sources = vec![var];
    let mut next = 0;
    while let Some(&target) = sources.get(next) {
        let mut values = usage[target].assigned.clone();
        let mut found = usage[target].swapped.clone();
        while let Some(value) = values.pop() {
            match graph.exprs[value] {
                Value::Var(source) => found.push(source),
                Value::If(_, then, otherwise) => values.extend([then, otherwise]),
                _ => {}
            }
        }
        for source in found {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        next += 1;
    }
    sources
}

/// Tracks as many modal variables as pay their way, most tested first. The rest stay pooled.
fn choose_modes(graph: &Graph, moves: usize, mut modal: Vec<(VarId, Vec<i32>)>, context: &mut Context) {
    if modal.is_empty() {
        return;
    }
    let mut steps_by_rule: HashMap<RuleId, usize> = HashMap::new();
    for step in graph.steps.iter().filter(|step| !matches!(step.req, RuleId::TRUE | RuleId::FALSE)) {
        *steps_by_rule.entry(step.req).or_default() += step.from.map_or(graph.spots.len(), |_| 1);
    }
    let mut tests: IndexVec<VarId, usize> = index_vec![0; graph.variables.len()];
    let mut together: Vec<Vec<VarId>> = Vec::new();
    for (&rule, &steps) in &steps_by_rule {
        let tested: Vec<VarId> = (graph.exprs.variables([Part::Rule(rule)]).into_iter())
            .filter(|&var| context.classes[var] == Class::Modal)
            .collect();
        tested.iter().for_each(|&var| tests[var] += steps);
        if tested.len() > 1 {
            together.push(tested);
        }
    }
    modal.sort_by_key(|&(var, _)| (std::cmp::Reverse(tests[var]), &graph.variables[var].name));
    let all = modal.iter().fold(1, |product: usize, (_, values)| product.saturating_mul(values.len()));
    let roomy = all.min(ModeSet::WIDTH).saturating_mul(graph.spots.len()) <= ROOMY_NODES && modal.len() <= 12;
    let conditional: usize = steps_by_rule.values().sum();
    for (var, values) in modal {
        let worthwhile = roomy || tests[var] * WIDELY_TESTED >= conditional;
        let modes = context.modes.count() * values.len();
        if worthwhile && modes <= ModeSet::WIDTH && modes * moves <= MAX_EDGES {
            context.stores[var] = Store::Mode(context.modes.track(var, values));
        }
    }
    for mut tested in together {
        tested.retain(|&var| matches!(context.stores[var], Store::Mode(_)));
        tested.iter().filter(|_| tested.len() > 1).for_each(|&var| context.classes[var] = Class::Loadout);
    }
}
