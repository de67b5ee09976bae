//! Counterexample-guided refinement of the variables that hold places.
//!
//! The flood pools the places of such a variable over the whole game, so it may use a portal in a room that none can be
//! brought into. For each place that its win relies on, a search of a projection of the game looks for a play that puts
//! the variable there. The projection allows every real play, so where it finds none the flood can do without that fact.

mod partition;
mod projection;

use hashbrown::HashSet;

use self::partition::{Partition, Regions};
use self::projection::Projection;
use super::Budget;
use super::find::{Planner, Task};
use crate::compile::{Leaf, Store};
use crate::model::{Effect, EffectId, Graph, Part, SpotId, StepId, VarId, VarKind};

/// A projection that proves anything tries each step many times, so a smaller budget would only be wasted on it.
const LEAST_STATES_A_STEP: u64 = 16;

/// Adds to the task's impossible facts, and says whether it found any.
pub fn refine(task: &Task<'_>, closed: &[StepId], budget: &Budget) -> bool {
    let compiled = task.compiled;
    let is_place = |&var: &VarId| matches!(compiled.context.stores[var], Store::Places(_));
    let variables: Vec<VarId> = compiled.graph.variables.indices().filter(is_place).collect();
    if variables.is_empty() || budget.left() < LEAST_STATES_A_STEP * compiled.graph.steps.len() as u64 {
        return false;
    }
    let _span = tracing::debug_span!("refine").entered();
    let (regions, start) = (Regions::new(compiled, &variables), task.start());
    let holds_spots = |&(var, _): &(VarId, i32)| compiled.graph.variables[var].kind == VarKind::Spot;
    let region_of = |(var, place): (VarId, i32)| Some((var, regions.of[SpotId::from_value(place)?]));

    // What a real play holds needs no search.
    let (mut tried, mut state) = (HashSet::new(), start.clone());
    for &step in task.similar {
        tried.extend(variables.iter().map(|&var| (var, state.values[var])).filter(holds_spots).filter_map(region_of));
        if task.play.take(&mut state, step).is_err() && !task.play.passes_over(&state, step) {
            break;
        }
    }
    let before = task.impossible.borrow().len();
    while budget.left() > 0 {
        let used = Planner::new(task, closed).places_used(&start, budget);
        let mut untried = used.into_iter().filter(holds_spots).filter_map(region_of).filter(|&fact| tried.insert(fact));
        let refute = |(var, region): (VarId, u32)| {
            let partition = Partition::new(&compiled.graph, &regions, region);
            let cone = cone_of_influence(&compiled.graph, &variables, var);
            let never = Projection::new(compiled, &cone, &partition).never_holding(var, &start, budget);
            tracing::debug!(
                var = compiled.graph.variables[var].name,
                near = compiled.graph.spots[regions.spots[region as usize][0]].name,
                ?never,
                left = budget.left()
            );
            Some((never?, region))
        };
        let Some((never, region)) = untried.find_map(refute) else { break };
        let facts = never
            .iter()
            .flat_map(|&var| regions.spots[region as usize].iter().map(move |spot| Leaf::Holds(var, spot.to_value())));
        task.impossible.borrow_mut().extend(facts.filter_map(|fact| compiled.network.leaves.get(&fact)));
    }
    task.impossible.borrow().len() > before
}

/// `var`, and those of `variables` that decide what it is assigned, directly or not.
fn cone_of_influence(graph: &Graph, variables: &[VarId], var: VarId) -> Vec<VarId> {
    let mut effects: Vec<EffectId> = graph.effects().collect();
    effects.sort_unstable();
    effects.dedup();
    let mut cone = vec![var];
    loop {
        let (mut read, mut swapped) = (Vec::new(), Vec::new());
        effects.iter().for_each(|&effect| _ = inputs(graph, effect, &cone, &mut read, &mut swapped));
        let before = cone.len();
        for var in graph.exprs.variables(read).into_iter().chain(swapped) {
            cone.extend((variables.contains(&var) && !cone.contains(&var)).then_some(var));
        }
        if cone.len() == before {
            return cone;
        }
    }
}

/// Whether `effect` assigns one of `cone`. It adds the values and the conditions of those assignments to `read`.
fn inputs(graph: &Graph, effect: EffectId, cone: &[VarId], read: &mut Vec<Part>, swapped: &mut Vec<VarId>) -> bool {
    let mut of = |effect: EffectId| inputs(graph, effect, cone, read, swapped);
    let (assigns, input) = match graph.exprs[effect] {
        Effect::Sequence(ref effects) => (effects.iter().fold(false, |any, &effect| of(effect) | any), None),
        Effect::If(rule, then, otherwise) => (of(then) | of(otherwise), Some(Part::Rule(rule))),
        Effect::Assign(var, value) => (cone.contains(&var), Some(Part::Value(value))),
        Effect::Swap(left, right) if cone.contains(&left) || cone.contains(&right) => {
            swapped.extend([left, right]);
            (true, None)
        }
        Effect::Swap(..) | Effect::Add(_) | Effect::Collect(_) | Effect::Visit(_) => (false, None),
    };
    read.extend(input.filter(|_| assigns));
    assigns
}
