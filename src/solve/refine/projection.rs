//! A game projected onto the player's room, and the class of each variable that holds a place.
//!
//! Every test of anything else comes out both ways, and a player who is in a room may be at any of its spots. So each
//! real play is a play of the projection.

use hashbrown::{HashMap, HashSet};
use index_vec::{IndexVec, index_vec};
use smallvec::{SmallVec, smallvec};

use super::partition::{Class, ELSEWHERE, FOCUS, NOWHERE, Partition, Spots, Test};
use crate::compile::{Compiled, Store};
use crate::model::{
    Compare, DatumId, Effect, EffectId, Graph, NONE, Rule, RuleId, SpotId, StepId, Value, ValueId, VarId, VarKind,
};
use crate::play::State;
use crate::solve::Budget;

/// How many steps are tried in the time that it takes to look at one exact state.
const STEPS_A_STATE: usize = 4;

/// The most variables that are followed. Nothing is known of any further one.
const MAX_VARIABLES: usize = 8;

/// The class of each variable.
type Classes = [Class; MAX_VARIABLES];
type Outcomes = SmallVec<[Classes; 4]>;

/// What is known of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Known {
    Nothing,
    Exactly(i32),
    /// One of these spots, or the datum at one.
    At(Spots, Option<DatumId>),
    /// An area other than the one in focus.
    OtherArea,
}

/// Where the player stands, and the spot that is being entered.
#[derive(Clone, Copy)]
struct Scene {
    position: Known,
    destination: Known,
}

pub struct Projection<'a> {
    compiled: &'a Compiled,
    graph: &'a Graph,
    variables: &'a [VarId],
    /// The variables whose places are told apart by group. The others have only `ELSEWHERE`.
    destinations: &'a [VarId],
    partition: &'a Partition<'a>,
    /// For each variable, whether it has been in focus, if only in the middle of a step.
    has_been_in_focus: Vec<bool>,
    seen: HashSet<(u32, Classes)>,
    open: Vec<(u32, Classes)>,
    /// The jumps to another room that have been followed: the effect that comes after, the classes of its two ends, and the variables.
    jumps: HashSet<(EffectId, Class, Class, Classes)>,
    /// What the entry hooks make of the variables, between two places. Many steps join the same two.
    entered: HashMap<(Known, Known, u32, Classes), Outcomes>,
    assigning: IndexVec<EffectId, Option<bool>>,
    steps_tried: usize,
}

impl<'a> Projection<'a> {
    pub fn new(
        compiled: &'a Compiled,
        variables: &'a [VarId],
        destinations: &'a [VarId],
        partition: &'a Partition<'a>,
    ) -> Self {
        let assigning = index_vec![None; compiled.graph.exprs.sizes()[2]];
        let (seen, open, jumps, entered, steps_tried) = Default::default();
        let variables = &variables[..variables.len().min(MAX_VARIABLES)];
        let has_been_in_focus = vec![false; variables.len()];
        Self {
            compiled,
            graph: &compiled.graph,
            variables,
            destinations,
            partition,
            has_been_in_focus,
            seen,
            open,
            jumps,
            entered,
            assigning,
            steps_tried,
        }
    }

    /// The variables that no play from `start` gives a spot in focus. `None` if `wanted` is not one, or the budget runs out.
    pub fn never_holding(mut self, wanted: VarId, start: &State, budget: &Budget) -> Option<Vec<VarId>> {
        let (graph, rooms, wanted) = (self.graph, self.partition.rooms, self.index(wanted)?);
        // The flood may know a starting place only by a variable that it was copied from before the first step.
        for var in graph.variables.indices() {
            if let Store::Places(sources) = &self.compiled.context.stores[var]
                && self.partition.class_of(&graph.variables[var].kind, start.values[var]) == FOCUS
            {
                for &source in sources {
                    self.index(source).into_iter().for_each(|index| self.has_been_in_focus[index] = true);
                }
            }
        }
        let mut classes = [NOWHERE; MAX_VARIABLES];
        for (class, &var) in classes.iter_mut().zip(self.variables) {
            *class = self.kept(var, self.partition.class_of(&graph.variables[var].kind, start.values[var]));
        }
        self.reach(rooms.of[start.position], classes);
        let mut next = 0;
        while let Some((room, classes)) = self.open.get(next).copied() {
            next += 1;
            for &target in &rooms.neighbours[room as usize] {
                let [here, there] = [room, target].map(|room| Known::At(self.partition.only(room), None));
                self.arrive(EffectId::NOTHING, here, there, target, classes);
            }
            rooms.steps[room as usize].iter().for_each(|&step| self.step(room, step, &classes));
            budget.spend(1 + std::mem::take(&mut self.steps_tried) / STEPS_A_STATE).ok()?;
            if self.has_been_in_focus[wanted] {
                return None;
            }
        }
        let is_never = |&(&var, has_been): &(&VarId, bool)| !has_been && graph.variables[var].kind == VarKind::Spot;
        Some(self.variables.iter().zip(self.has_been_in_focus).filter(is_never).map(|(&var, _)| var).collect())
    }

    fn index(&self, var: VarId) -> Option<usize> {
        self.variables.iter().position(|&other| other == var)
    }

    /// As much of `class` as is kept for `var`.
    fn kept(&self, var: VarId, class: Class) -> Class {
        if self.destinations.contains(&var) { class } else { class.min(ELSEWHERE) }
    }

    fn reach(&mut self, room: u32, classes: Classes) {
        if self.seen.insert((room, classes)) {
            self.open.push((room, classes));
        }
    }

    fn step(&mut self, room: u32, id: StepId, classes: &Classes) {
        let (graph, partition, step) = (self.graph, self.partition, &self.graph.steps[id]);
        let anywhere = Known::At(partition.only(room), None);
        let here = step.from.map_or(anywhere, |from| Known::Exactly(from.to_value()));
        let scene = Scene { position: here, destination: here };
        self.steps_tried += 1;
        if !self.may(step.req, true, scene, classes) {
            return;
        }
        let mut outcomes = self.run(step.before, scene, smallvec![*classes]);
        // A location may be empty, and a copy may be withheld.
        if let Some(item) = graph.item_of(step) {
            outcomes = self.run_or_skip(graph.items[item].collect, scene, outcomes);
        }
        for classes in self.run(step.effect, scene, outcomes) {
            match step.to.map_or(Known::Exactly(NONE), |to| self.value(to, scene, &classes)) {
                Known::Exactly(to) if let Some(spot) = SpotId::from_value(to) => {
                    self.arrive(step.after, here, Known::Exactly(to), partition.rooms.of[spot], classes)
                }
                Known::At(Spots::Only(_, source), Some(datum)) => {
                    let places =
                        partition.rooms.spots[source as usize].iter().map(|&spot| graph.data[datum].values[spot]);
                    let mut targets: SmallVec<[Option<u32>; 8]> = SmallVec::new();
                    for target in places.map(|place| SpotId::from_value(place).map(|spot| partition.rooms.of[spot])) {
                        if !targets.contains(&target) {
                            targets.push(target);
                            let there = target.map_or(here, |target| Known::At(partition.only(target), None));
                            self.arrive(step.after, here, there, target.unwrap_or(room), classes);
                        }
                    }
                }
                to => {
                    for class in self.classes_of(to, &VarKind::Spot) {
                        self.jump(step.after, here, room, class, &classes);
                    }
                }
            }
        }
    }

    /// A jump from every room to every other would be too many. So a jump to another room forgets all about where it
    /// began but the class, and is followed once for all rooms of that class.
    fn jump(&mut self, after: EffectId, here: Known, room: u32, to: Class, classes: &Classes) {
        let (partition, own) = (self.partition, self.partition.classes[room as usize]);
        if to == NOWHERE {
            return self.arrive(after, here, here, room, *classes);
        }
        if to == own {
            self.arrive(after, here, Known::At(Spots::Only(own, room), None), room, *classes);
        }
        if self.jumps.insert((after, own, to, *classes)) {
            for &target in partition.members[usize::from(to)]
                .iter()
                .filter(|&&target| partition.members[usize::from(own)] != [target])
            {
                let [source, spots] =
                    [Spots::Except(own, target), Spots::Only(to, target)].map(|spots| Known::At(spots, None));
                self.arrive(after, source, spots, target, *classes);
            }
        }
    }

    /// Runs the entry hooks on the way to `destination`, which lies in `room`, and then the effect `after`.
    fn arrive(&mut self, after: EffectId, position: Known, destination: Known, room: u32, classes: Classes) {
        self.steps_tried += 1;
        let key = (position, destination, room, classes);
        let outcomes = self.entered.get(&key).cloned().unwrap_or_else(|| {
            let outcomes = self.enter(position, destination, room, classes);
            self.entered.insert(key, outcomes.clone());
            outcomes
        });
        for classes in self.run(after, Scene { position: destination, destination }, outcomes) {
            self.reach(room, classes);
        }
    }

    fn enter(&mut self, position: Known, destination: Known, room: u32, classes: Classes) -> Outcomes {
        let graph = self.graph;
        let (scene, mut outcomes): (Scene, Outcomes) = (Scene { position, destination }, smallvec![classes]);
        for &area in &self.partition.rooms.hooked_areas[room as usize] {
            let hook = graph.areas[area].on_entry;
            outcomes = match [false, true].map(|within| self.passes(position, Test::Within(area, within))) {
                [false, _] => outcomes,
                [true, false] => self.run(hook, scene, outcomes),
                [true, true] => self.run_or_skip(hook, scene, outcomes),
            };
        }
        for &spot in &self.partition.rooms.hooked[room as usize] {
            let hook = graph.spots[spot].on_entry;
            outcomes = match (position, destination) {
                (Known::Exactly(from), Known::Exactly(to)) if to == spot.to_value() && from != to => {
                    self.run(hook, scene, outcomes)
                }
                (Known::Exactly(_), Known::Exactly(_)) => outcomes,
                _ => self.run_or_skip(hook, scene, outcomes),
            };
        }
        outcomes
    }

    fn run_or_skip(&mut self, effect: EffectId, scene: Scene, before: Outcomes) -> Outcomes {
        let after = self.run(effect, scene, before.clone());
        union(before, &after)
    }

    fn run(&mut self, effect: EffectId, scene: Scene, before: Outcomes) -> Outcomes {
        let graph = self.graph;
        if effect == EffectId::NOTHING || before.is_empty() || !self.assigns(effect) {
            return before;
        }
        match graph.exprs[effect] {
            Effect::Sequence(ref effects) => {
                effects.iter().fold(before, |outcomes, &effect| self.run(effect, scene, outcomes))
            }
            Effect::If(rule, then, otherwise) => {
                let (mut taken, mut skipped) = (Outcomes::new(), Outcomes::new());
                for classes in before {
                    let may_hold = self.may(rule, true, scene, &classes);
                    if may_hold {
                        taken.push(classes);
                    }
                    if !may_hold || self.may(rule, false, scene, &classes) {
                        skipped.push(classes);
                    }
                }
                union(self.run(then, scene, taken), &self.run(otherwise, scene, skipped))
            }
            Effect::Assign(var, value) => {
                let mut after = Outcomes::new();
                for classes in before {
                    for class in self.classes_of(self.value(value, scene, &classes), &graph.variables[var].kind) {
                        after = union(after, &[self.with(&classes, var, class)]);
                    }
                }
                after
            }
            Effect::Swap(left, right) => {
                let mut after = Outcomes::new();
                for classes in before {
                    let [old_left, old_right] = [left, right]
                        .map(|var| self.classes_of(self.variable(var, &classes), &graph.variables[var].kind));
                    for (&to_right, &to_left) in
                        old_left.iter().flat_map(|one| old_right.iter().map(move |other| (one, other)))
                    {
                        let halfway = self.with(&classes, left, to_left);
                        after.push(self.with(&halfway, right, to_right));
                    }
                }
                after
            }
            Effect::Collect(item) => self.run_or_skip(graph.items[item].collect, scene, before),
            Effect::Add(_) | Effect::Visit(_) => before,
        }
    }

    fn with(&mut self, classes: &Classes, var: VarId, class: Class) -> Classes {
        let mut classes = *classes;
        if let Some(index) = self.index(var) {
            classes[index] = self.kept(var, class);
            self.has_been_in_focus[index] |= class == FOCUS;
        }
        classes
    }

    /// Whether `effect` can change one of the variables.
    fn assigns(&mut self, effect: EffectId) -> bool {
        if let Some(known) = self.assigning[effect] {
            return known;
        }
        let graph = &self.compiled.graph;
        let assigns = match graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().any(|&effect| self.assigns(effect)),
            Effect::If(_, then, otherwise) => self.assigns(then) || self.assigns(otherwise),
            Effect::Assign(var, _) => self.index(var).is_some(),
            Effect::Swap(left, right) => self.index(left).or(self.index(right)).is_some(),
            Effect::Collect(item) => self.assigns(graph.items[item].collect),
            Effect::Add(_) | Effect::Visit(_) => false,
        };
        self.assigning[effect] = Some(assigns);
        assigns
    }

    /// Whether `rule` may come out as `wanted`.
    fn may(&self, rule: RuleId, wanted: bool, scene: Scene, classes: &Classes) -> bool {
        let may = |&operand: &RuleId| self.may(operand, wanted, scene, classes);
        match self.graph.exprs[rule] {
            Rule::Const(holds) => holds == wanted,
            Rule::Has(..) | Rule::Flag(_) | Rule::Harm(_) | Rule::Survives(_) => true,
            _ if self.graph.exprs.is_huge(rule) => true,
            Rule::Not(operand) => self.may(operand, !wanted, scene, classes),
            Rule::All(ref operands) if wanted => operands.iter().all(may),
            Rule::Any(ref operands) if !wanted => operands.iter().all(may),
            Rule::All(ref operands) | Rule::Any(ref operands) => operands.iter().any(may),
            Rule::Within(spot, area) => self.passes(self.value(spot, scene, classes), Test::Within(area, wanted)),
            Rule::Compare(compare, left, right) => {
                let compare = if wanted { compare } else { compare.negated() };
                match [left, right].map(|side| self.value(side, scene, classes)) {
                    [other, Known::Exactly(number)] => self.passes(other, Test::Compare(compare, number)),
                    [Known::Exactly(number), other] => self.passes(other, Test::Compare(compare.mirrored(), number)),
                    [one, other] => match self.graph.kind_of(left).filter(|_| compare == Compare::Eq) {
                        Some(kind @ (VarKind::Spot | VarKind::Area)) => {
                            let others = self.classes_of(other, kind);
                            self.classes_of(one, kind).iter().any(|class| others.contains(class))
                        }
                        _ => true,
                    },
                }
            }
        }
    }

    fn passes(&self, value: Known, test: Test) -> bool {
        match (value, test) {
            (Known::At(spots, datum), _) => self.partition.may(spots, datum, test),
            (Known::Exactly(value), Test::Compare(compare, number)) => compare.holds(value, number),
            (Known::Exactly(value), Test::Within(area, wanted)) => {
                SpotId::from_value(value).is_some_and(|spot| self.graph.is_within(spot, area)) == wanted
            }
            (Known::OtherArea, Test::Compare(Compare::Eq, area)) => {
                self.partition.class_of(&VarKind::Area, area) == ELSEWHERE
            }
            _ => true,
        }
    }

    fn classes_of(&self, value: Known, kind: &VarKind) -> SmallVec<[Class; 4]> {
        match value {
            Known::Exactly(place) => smallvec![self.partition.class_of(kind, place)],
            Known::At(Spots::All(ELSEWHERE), None) if *kind == VarKind::Spot => self.partition.groups().collect(),
            Known::At(spots, None) if *kind == VarKind::Spot => smallvec![spots.class()],
            Known::At(spots, Some(datum)) if *kind == self.graph.data[datum].kind => self
                .partition
                .all(kind)
                .filter(|&class| self.partition.may(spots, Some(datum), Test::InClass(class)))
                .collect(),
            Known::OtherArea if *kind == VarKind::Area => smallvec![ELSEWHERE],
            _ => self.partition.all(kind).collect(),
        }
    }

    fn variable(&self, var: VarId, classes: &Classes) -> Known {
        match (self.index(var).map(|index| classes[index]), &self.graph.variables[var].kind) {
            (None, _) => Known::Nothing,
            (Some(NOWHERE), _) => Known::Exactly(NONE),
            (Some(FOCUS), VarKind::Area) => {
                self.partition.focus_area.map_or(Known::Nothing, |area| Known::Exactly(area.to_value()))
            }
            (Some(_), VarKind::Area) => Known::OtherArea,
            (Some(class), _) => Known::At(Spots::All(class), None),
        }
    }

    fn value(&self, value: ValueId, scene: Scene, classes: &Classes) -> Known {
        match self.graph.exprs[value] {
            Value::Const(number) => Known::Exactly(number),
            Value::Var(var) => self.variable(var, classes),
            Value::Position => scene.position,
            Value::Destination => scene.destination,
            Value::Datum(datum, spot) => match self.value(spot, scene, classes) {
                Known::Exactly(spot) => Known::Exactly(self.graph.data[datum].at(spot)),
                Known::At(Spots::Only(_, room), None)
                    if let Some(value) = self.partition.rooms.uniform[datum][room as usize] =>
                {
                    Known::Exactly(value)
                }
                Known::At(spots, None) => Known::At(spots, Some(datum)),
                _ => Known::Nothing,
            },
            Value::If(rule, then, otherwise) => {
                match [true, false].map(|wanted| self.may(rule, wanted, scene, classes)) {
                    [true, false] => self.value(then, scene, classes),
                    [false, true] => self.value(otherwise, scene, classes),
                    _ => Known::Nothing,
                }
            }
            Value::Setting(_) | Value::Count(_) | Value::Arith(..) => Known::Nothing,
        }
    }
}

fn union(mut outcomes: Outcomes, more: &[Classes]) -> Outcomes {
    for classes in more {
        if !outcomes.contains(classes) {
            outcomes.push(*classes);
        }
    }
    outcomes
}
