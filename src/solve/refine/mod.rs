//! Counterexample-guided refinement of the variables that hold places.
//!
//! The flood pools the places of such a variable over the whole game, so it may use a portal in a room that none can be
//! brought into. Refinement looks for a minimal set of such facts without which the flood loses. For each, a search of a
//! projection of the game looks for a play that brings it about. The projection allows every real play, so where it finds
//! none the flood can do without that fact.

mod partition;
mod projection;

use hashbrown::HashSet;

use self::partition::{Partition, Rooms};
use self::projection::Projection;
use super::find::{Focus, Planner, Task};
use super::{Budget, minimise};
use crate::compile::{Compiled, Leaf, Signal, Store};
use crate::model::{Effect, EffectId, Graph, Part, SpotId, StepId, VarId, VarKind};
use crate::play::State;

/// A projection that proves anything tries each step, so a smaller budget would only be wasted on it.
const LEAST_STATES_A_STEP: u64 = 2;

/// That a variable holds a spot of a room.
type Fact = (VarId, u32);

struct Refiner<'a> {
    task: &'a Task<'a>,
    closed: &'a [StepId],
    start: State,
    rooms: Rooms,
    /// The facts that a real play or a projection brings about.
    possible: HashSet<Fact>,
}

/// The variables that hold places. Without any, there is nothing to refine.
pub fn place_variables(compiled: &Compiled) -> Vec<VarId> {
    compiled.graph.variables.indices().filter(|&var| matches!(compiled.context.stores[var], Store::Places(_))).collect()
}

/// Adds to the task's impossible facts, and says whether it found any.
pub fn refine(task: &Task<'_>, closed: &[StepId], budget: &Budget) -> bool {
    let (compiled, graph) = (task.compiled, &task.compiled.graph);
    let variables = place_variables(compiled);
    if variables.is_empty() || budget.left() < LEAST_STATES_A_STEP * graph.steps.len() as u64 {
        return false;
    }
    let _span = tracing::debug_span!("refine").entered();
    let rooms = Rooms::new(compiled, &variables);
    let mut refiner = Refiner { task, closed, start: task.start(), rooms, possible: HashSet::new() };
    refiner.follow_similar(&variables);
    let aimed_at = graph.exprs.variables(graph.steps.iter().filter_map(|step| step.to).map(Part::Value));
    let destinations = cone_of_influence(graph, &variables, aimed_at, false);
    let before = task.impossible.borrow().len();
    while let Some(cut) = refiner.cut(budget) {
        for (var, room) in cut {
            let partition = Partition::new(graph, &refiner.rooms, room);
            let cone = cone_of_influence(graph, &variables, vec![var], true);
            let projection = Projection::new(compiled, &cone, &destinations, &partition);
            let never = projection.never_holding(var, &refiner.start, budget);
            let near = &graph.spots[refiner.rooms.spots[room as usize][0]].name;
            tracing::debug!(var = graph.variables[var].name, near, ?never, left = budget.left());
            let Some(never) = never else {
                refiner.possible.insert((var, room));
                let room = graph.room_of(refiner.rooms.spots[room as usize][0]);
                task.foci.borrow_mut().push(Focus { room, variables: cone });
                break;
            };
            task.impossible.borrow_mut().extend(never.into_iter().flat_map(|var| refiner.signals((var, room))));
        }
    }
    task.impossible.borrow().len() > before
}

impl Refiner<'_> {
    /// What a real play holds needs no search.
    fn follow_similar(&mut self, variables: &[VarId]) {
        let (task, mut state) = (self.task, self.start.clone());
        for &step in task.similar {
            let held: Vec<Fact> = variables.iter().filter_map(|&var| self.fact(var, state.values[var])).collect();
            self.possible.extend(held);
            if task.play.take(&mut state, step).is_err() && !task.play.passes_over(&state, step) {
                break;
            }
        }
    }

    /// A minimal set of facts, none known to be possible, without which the flood loses. `None` if there is none, or if it
    /// loses already.
    fn cut(&self, budget: &Budget) -> Option<Vec<Fact>> {
        let without = |facts: &[Fact]| Planner {
            doubted: facts.iter().flat_map(|&fact| self.signals(fact)).collect(),
            ..Planner::new(self.task, self.closed)
        };
        let mut cut: Vec<Fact> = Vec::new();
        while let Some(used) = without(&cut).places_used(&self.start, budget) {
            let before = cut.len();
            for fact in used.into_iter().filter_map(|(var, place)| self.fact(var, place)) {
                if !self.possible.contains(&fact) && !cut.contains(&fact) {
                    cut.push(fact);
                }
            }
            if cut.len() == before || budget.left() == 0 {
                return None;
            }
        }
        // The later facts are those that the flood fell back on, so the earlier are dropped first.
        cut.reverse();
        minimise(&mut cut, |rest| budget.left() > 0 && !without(rest).may_win(&self.start, budget));
        (!cut.is_empty()).then_some(cut)
    }

    fn fact(&self, var: VarId, place: i32) -> Option<Fact> {
        let holds_spots = self.task.compiled.graph.variables[var].kind == VarKind::Spot;
        SpotId::from_value(place).filter(|_| holds_spots).map(|spot| (var, self.rooms.of[spot]))
    }

    fn signals(&self, (var, room): Fact) -> impl Iterator<Item = Signal> {
        let leaves = &self.task.compiled.network.leaves;
        let spots = self.rooms.spots[room as usize].iter();
        spots.filter_map(move |spot| leaves.get(&Leaf::Holds(var, spot.to_value())).copied())
    }
}

/// `cone`, and those of `variables` whose places it is assigned, directly or not. With `with_conditions`, also those that
/// decide whether it is.
fn cone_of_influence(graph: &Graph, variables: &[VarId], mut cone: Vec<VarId>, with_conditions: bool) -> Vec<VarId> {
    let mut effects: Vec<EffectId> = graph.effects().collect();
    effects.sort_unstable();
    effects.dedup();
    loop {
        let (mut read, mut swapped) = (Vec::new(), Vec::new());
        effects.iter().for_each(|&effect| _ = inputs(graph, effect, &cone, &mut read, &mut swapped));
        read.retain(|part| with_conditions || matches!(part, Part::Value(_)));
        let before = cone.len();
        for var in graph.exprs.variables(read).into_iter().chain(swapped) {
            if variables.contains(&var) && !cone.contains(&var) {
                cone.push(var);
            }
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
