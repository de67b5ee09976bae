//! What the search works out about a game once: which steps are risky, and which context matters where.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use index_vec::{IndexVec, index_vec};

use super::costs::{self, Reads};
use crate::compile::{Class, Compiled, Context, Footprint, Rows, Slot, Store};
use crate::model::{AreaId, Effect, EffectId, Graph, Part, Rule, RuleId, SpotId, Step, StepId, VarId};

pub struct StepFacts {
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

impl StepFacts {
    pub fn new(compiled: &Compiled) -> Self {
        let (graph, context) = (&compiled.graph, &compiled.context);
        let mut collecting: Vec<StepId> =
            compiled.moves.iter().flatten().filter(|one| one.collects).map(|one| one.step).collect();
        collecting.sort_unstable();
        collecting.dedup();
        let (prints, usage) = (compiled.footprints(), compiled.usage());
        let steps_where = |test: &dyn Fn(&Step, &Footprint) -> bool| -> FixedBitSet {
            let mut set = FixedBitSet::with_capacity(graph.steps.len());
            set.extend(
                graph
                    .steps
                    .iter()
                    .zip(&prints.steps)
                    .enumerate()
                    .filter(|(_, (step, print))| test(step, print))
                    .map(|(index, _)| index),
            );
            set
        };
        let is_kept = |slot: &Slot| prints.slots.as_var(*slot).is_none();
        // A step that only guards against giving the same thing twice makes nothing unwanted.
        let negated = |print: &'_ Footprint| -> Vec<Slot> {
            print.negative.iter().copied().filter(|slot| is_kept(slot) && !print.writes.contains(slot)).collect()
        };
        let unwanted: HashSet<Slot> = prints.steps.iter().chain([&prints.goal]).flat_map(negated).collect();
        let is_read = |slot: &Slot| match prints.slots.as_item(*slot) {
            Some(item) => usage.matters(graph, item),
            None => is_kept(slot) && usage.all.depends_on(*slot),
        };
        let jumped_to =
            graph.exprs.variables(graph.anywhere.iter().filter_map(|&step| graph.steps[step].to).map(Part::Value));
        let is_funds = |var: VarId| matches!(context.stores[var], Store::Funds(_));
        let (near_tests, far_tests) = context_tests(compiled);
        Self {
            direct: graph.steps.indices().map(|step| direct(graph, step)).collect(),
            collecting,
            harmful: steps_where(&|_, print| print.writes.iter().any(|slot| unwanted.contains(slot))),
            spending: steps_where(&|step, _| {
                step.lock.is_some() || step.prices.iter().any(|price| is_funds(price.currency))
            }),
            useful: steps_where(&|step, print| {
                print.writes.iter().any(is_read) || step.effect != EffectId::NOTHING || step.location().is_none()
            }),
            reads: costs::reads(compiled),
            charted: charted(compiled),
            near_tests,
            far_tests,
            bookmarks: steps_where(&|step, _| {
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

    /// Whether its price is all that might be regretted.
    pub fn is_purchase(&self, step: StepId) -> bool {
        self.spending.contains(step.index()) && !self.harmful.contains(step.index())
    }

    pub fn is_useful(&self, step: StepId) -> bool {
        self.useful.contains(step.index())
    }

    pub fn charted_by(&self, step: StepId) -> &[VarId] {
        &self.charted[step]
    }

    /// The steps that give an item which some rule in the area of `step` names.
    pub fn wanted_near(&self, compiled: &Compiled, step: StepId) -> Vec<StepId> {
        let (graph, prints) = (&compiled.graph, compiled.footprints());
        let area = |step: StepId| graph.steps[step].from.map(|spot| graph.room_of(spot));
        let near = graph.steps.indices().filter(|&other| area(other) == area(step));
        let named: HashSet<Slot> = near.flat_map(|other| prints.steps[other].reads()).collect();
        let gives_one =
            |&other: &StepId| prints.items_given(other).any(|item| named.contains(&prints.slots.item(item)));
        self.collecting.iter().copied().filter(gives_one).collect()
    }
}

fn charted(compiled: &Compiled) -> Rows<StepId, VarId> {
    let prints = compiled.footprints();
    let written = prints.steps.iter_enumerated().flat_map(|(step, print)| {
        print.writes.iter().filter_map(move |&slot| Some((step, prints.slots.as_var(slot)?)))
    });
    // A jump may run any hook, and the walk would look at every map variable after each.
    let is_charted = |&(step, var): &(StepId, VarId)| {
        compiled.context.classes[var] == Class::Map
            && (compiled.graph.steps[step].to.is_none() || compiled.graph.fixed_destination(step).is_some())
    };
    Rows::new(prints.steps.len(), written.filter(is_charted).collect())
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
