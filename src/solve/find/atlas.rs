//! What the search works out about a game once: which steps are risky, and which context matters where.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use index_vec::{IndexVec, index_vec};

use super::costs::{self, Reads};
use crate::compile::{Class, Compiled, Context, Rows, Store};
use crate::model::{
    AreaId, Effect, EffectId, FlagId, Graph, ItemId, Part, Rule, RuleId, SpotId, Step, StepId, Value, VarId,
};

pub struct Atlas {
    /// Where a step leads, if moving there is all that it does.
    pub direct: IndexVec<StepId, Option<SpotId>>,
    pub collecting: Vec<StepId>,
    /// Steps that give an item or set a flag which some other step's rule wants absent.
    pub harmful: FixedBitSet,
    /// Steps that use up points or keys.
    spending: FixedBitSet,
    /// All steps but those to locations whose item and flag nothing depends on.
    useful: FixedBitSet,
    /// For each spot, the tests on pooled variables that are made in its area, or on the spot itself by a global step.
    pub near_tests: IndexVec<SpotId, Vec<RuleId>>,
    /// The tests on pooled variables that are made outside the areas that assign them.
    pub far_tests: Vec<RuleId>,
    /// Whether the flood pools a variable that some step can change back.
    pub is_pooled: bool,
    /// Steps at a spot that assign a variable which a global step jumps to.
    pub bookmarks: FixedBitSet,
    pub modal: Vec<VarId>,
    pub reads: IndexVec<RuleId, Reads>,
    /// The map variables that each step may set, entry hooks included.
    charted: Rows<StepId, VarId>,
}

impl Atlas {
    pub fn new(compiled: &Compiled) -> Self {
        let (graph, context) = (&compiled.graph, &compiled.context);
        let mut collecting: Vec<StepId> =
            compiled.moves.iter().flatten().filter(|one| one.collects).map(|one| one.step).collect();
        collecting.sort_unstable();
        collecting.dedup();
        let steps_where = |test: &dyn Fn(&Step) -> bool| -> FixedBitSet {
            let mut set = FixedBitSet::with_capacity(graph.steps.len());
            set.extend(graph.steps.iter().enumerate().filter(|(_, step)| test(step)).map(|(index, _)| index));
            set
        };
        let unwanted = unwanted(graph);
        let jumped_to =
            graph.exprs.variables(graph.anywhere.iter().filter_map(|&step| graph.steps[step].to).map(Part::Value));
        let mut read: HashSet<Gift> =
            graph.exprs.parts(graph.roots()).into_iter().filter_map(|part| gift_read(graph, part)).collect();
        let effective =
            graph.items.iter_enumerated().filter(|(_, item)| item.collect != EffectId::NOTHING).map(|(item, _)| item);
        read.extend(effective.chain(graph.locks.iter().filter_map(|lock| lock.key)).map(Gift::Item));
        let is_funds = |var: VarId| matches!(context.stores[var], Store::Funds(_));
        let (near_tests, far_tests) = context_tests(compiled);
        Self {
            direct: graph.steps.indices().map(|step| direct(graph, step)).collect(),
            collecting,
            harmful: steps_where(&|step| gifts(graph, step).iter().any(|gift| unwanted.contains(gift))),
            spending: steps_where(&|step| {
                step.lock.is_some() || step.prices.iter().any(|price| is_funds(price.currency))
            }),
            useful: steps_where(&|step| {
                gifts(graph, step).iter().any(|gift| read.contains(gift))
                    || step.effect != EffectId::NOTHING
                    || step.location().is_none()
            }),
            reads: costs::reads(compiled),
            charted: charted(compiled),
            near_tests,
            far_tests,
            bookmarks: steps_where(&|step| {
                step.from.is_some()
                    && !jumped_to.is_empty()
                    && assigned(graph, step.effect).any(|var| jumped_to.contains(&var))
            }),
            is_pooled: graph.variables.indices().any(|var| is_pooled(context, var)),
            modal: graph.variables.indices().filter(|&var| matches!(context.stores[var], Store::Mode(_))).collect(),
        }
    }

    /// Whether taking `step` might be regretted, wherever it is taken.
    pub fn is_risky(&self, step: StepId) -> bool {
        self.harmful.contains(step.index()) || self.spending.contains(step.index())
    }

    pub fn is_useful(&self, step: StepId) -> bool {
        self.useful.contains(step.index())
    }

    pub fn charted_by(&self, step: StepId) -> &[VarId] {
        &self.charted[step]
    }

    /// The steps that give an item which some rule in the area of `step` names.
    pub fn wanted_near(&self, graph: &Graph, step: StepId) -> Vec<StepId> {
        let area = |step: &Step| step.from.map(|spot| graph.spots[spot].area.ok_or(spot));
        let near = graph
            .steps
            .iter()
            .filter(|other| area(other) == area(&graph.steps[step]))
            .map(|other| Part::Rule(other.req));
        let named: HashSet<Gift> =
            graph.exprs.parts(near).into_iter().filter_map(|part| gift_read(graph, part)).collect();
        let gives_one = |&other: &StepId| Self::items_given(graph, other).any(|item| named.contains(&Gift::Item(item)));
        self.collecting.iter().copied().filter(gives_one).collect()
    }

    /// The items that `step` may give.
    pub fn items_given(graph: &Graph, step: StepId) -> impl Iterator<Item = ItemId> {
        gifts(graph, &graph.steps[step]).into_iter().filter_map(|gift| match gift {
            Gift::Item(item) => Some(item),
            Gift::Flag(_) => None,
        })
    }
}

fn charted(compiled: &Compiled) -> Rows<StepId, VarId> {
    let graph = &compiled.graph;
    let mut known: HashMap<EffectId, Vec<VarId>> = HashMap::new();
    let mut charted: Vec<(StepId, VarId)> = Vec::new();
    for (id, step) in graph.steps.iter_enumerated() {
        for effect in graph.effects_of(step, step.from, graph.fixed_destination(id)) {
            let maps = || assigned(graph, effect).filter(|&var| compiled.context.classes[var] == Class::Map).collect();
            charted.extend(known.entry(effect).or_insert_with(maps).iter().map(|&var| (id, var)));
        }
    }
    Rows::new(graph.steps.len(), charted)
}

fn assigned(graph: &Graph, effect: EffectId) -> impl Iterator<Item = VarId> {
    graph.exprs.parts([Part::Effect(effect)]).into_iter().filter_map(|part| match part {
        Part::Effect(effect) if let Effect::Assign(var, _) = graph.exprs[effect] => Some(var),
        _ => None,
    })
}

fn direct(graph: &Graph, id: StepId) -> Option<SpotId> {
    let (step, to) = (&graph.steps[id], graph.fixed_destination(id)?);
    let is_plain = step.location().is_none() && step.lock.is_none() && step.prices.is_empty();
    (is_plain && graph.effects_of(step, step.from, Some(to)).next().is_none()).then_some(to)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gift {
    Item(ItemId),
    Flag(FlagId),
}

fn gifts(graph: &Graph, step: &Step) -> Vec<Gift> {
    let mut gifts: Vec<Gift> =
        step.location().map(|location| Gift::Flag(graph.locations[location].flag)).into_iter().collect();
    let mut effects: Vec<EffectId> =
        [step.before, step.effect, step.after].into_iter().filter(|&one| one != EffectId::NOTHING).collect();
    if let Some(item) = graph.item_of(step) {
        gifts.push(Gift::Item(item));
        effects.push(graph.items[item].collect);
    }
    while let Some(effect) = effects.pop() {
        match graph.exprs[effect] {
            Effect::Sequence(ref inner) => effects.extend(inner),
            Effect::If(_, then, otherwise) => effects.extend([then, otherwise]),
            Effect::Add(item) => gifts.push(Gift::Item(item)),
            Effect::Collect(item) => {
                gifts.push(Gift::Item(item));
                effects.push(graph.items[item].collect);
            }
            Effect::Visit(flag) => gifts.push(Gift::Flag(flag)),
            Effect::Assign(..) | Effect::Swap(..) => {}
        }
    }
    gifts
}

/// What some rule negates, apart from a step that only guards against giving the same thing twice.
fn unwanted(graph: &Graph) -> HashSet<Gift> {
    let mut negated: HashMap<RuleId, Vec<Gift>> = HashMap::new();
    let mut unwanted: HashSet<Gift> = negations(graph, graph.goal, &mut negated).into_iter().collect();
    for step in graph.steps.iter().filter(|step| step.req != RuleId::TRUE) {
        let negations = negations(graph, step.req, &mut negated);
        if !negations.is_empty() {
            let own = gifts(graph, step);
            unwanted.extend(negations.into_iter().filter(|gift| !own.contains(gift)));
        }
    }
    unwanted
}

fn gift_read(graph: &Graph, part: Part) -> Option<Gift> {
    match part {
        Part::Rule(rule) if let Rule::Has(item, _) = graph.exprs[rule] => Some(Gift::Item(item)),
        Part::Rule(rule) if let Rule::Flag(flag) = graph.exprs[rule] => Some(Gift::Flag(flag)),
        Part::Value(value) if let Value::Count(item) = graph.exprs[value] => Some(Gift::Item(item)),
        _ => None,
    }
}

fn negations(graph: &Graph, rule: RuleId, known: &mut HashMap<RuleId, Vec<Gift>>) -> Vec<Gift> {
    if let Some(found) = known.get(&rule) {
        return found.clone();
    }
    let mut found: Vec<Gift> = Vec::new();
    match &graph.exprs[rule] {
        Rule::Not(operand) => {
            found.extend(
                graph.exprs.parts([Part::Rule(*operand)]).into_iter().filter_map(|part| gift_read(graph, part)),
            );
        }
        Rule::All(operands) | Rule::Any(operands) => {
            for gift in operands.iter().flat_map(|&operand| negations(graph, operand, known)).collect::<Vec<Gift>>() {
                found.extend((!found.contains(&gift)).then_some(gift));
            }
        }
        Rule::Survives(operand) => found = negations(graph, *operand, known),
        _ => {}
    }
    known.insert(rule, found.clone());
    found
}

fn is_pooled(context: &Context, var: VarId) -> bool {
    context.classes[var] != Class::Map && matches!(context.stores[var], Store::Pool(_) | Store::Places(_))
}

fn context_tests(compiled: &Compiled) -> (IndexVec<SpotId, Vec<RuleId>>, Vec<RuleId>) {
    let (graph, context) = (&compiled.graph, &compiled.context);
    let mut near: IndexVec<SpotId, Vec<RuleId>> = index_vec![Vec::new(); graph.spots.len()];
    let pooled = |var: VarId| is_pooled(context, var);
    if !graph.variables.indices().any(pooled) {
        return (near, Vec::new());
    }
    let mut known: HashMap<RuleId, Vec<RuleId>> = HashMap::new();
    let mut tests_in = |rule: RuleId| -> Vec<RuleId> {
        let find = || {
            let test = |part: Part| match part {
                Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Compare(..) | Rule::Within(..)) => {
                    graph.exprs.variables([part]).into_iter().any(pooled).then_some(rule)
                }
                _ => None,
            };
            graph.exprs.parts([Part::Rule(rule)]).into_iter().filter_map(test).collect()
        };
        known.entry(rule).or_insert_with(find).clone()
    };
    let mut by_area: HashMap<Option<AreaId>, Vec<RuleId>> = HashMap::new();
    let mut assigned_in: HashMap<VarId, HashSet<Option<AreaId>>> = HashMap::new();
    for (spot, moves) in compiled.moves.iter_enumerated() {
        let area = graph.spots[spot].area;
        for one in moves {
            let step = &graph.steps[one.step];
            if one.req != RuleId::TRUE {
                let owner = if step.from.is_some() { by_area.entry(area).or_default() } else { &mut near[spot] };
                owner.extend(tests_in(one.req));
            }
            if step.from.is_some() && step.effect != EffectId::NOTHING {
                assigned(graph, step.effect).for_each(|var| _ = assigned_in.entry(var).or_default().insert(area));
            }
        }
    }
    let mut far: Vec<RuleId> = tests_in(graph.goal);
    for (area, tests) in &by_area {
        let elsewhere = |var: VarId| assigned_in.get(&var).is_none_or(|areas| areas.iter().any(|other| other != area));
        far.extend(tests.iter().filter(|&&test| {
            graph.exprs.variables([Part::Rule(test)]).into_iter().any(|var| pooled(var) && elsewhere(var))
        }));
    }
    for (spot, tests) in near.iter_mut_enumerated() {
        tests.extend(by_area.get(&graph.spots[spot].area).into_iter().flatten());
    }
    for tests in near.iter_mut().chain([&mut far]) {
        tests.sort_unstable();
        tests.dedup();
    }
    (near, far)
}
