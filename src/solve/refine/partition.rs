//! Sorts spots into the few classes that a projection tells apart, and answers tests on sets of them.

use std::cell::RefCell;

use hashbrown::HashMap;
use index_vec::IndexVec;
use indexmap::IndexSet;

use crate::compile::{Compiled, Move};
use crate::model::{
    AreaId, Compare, Datum, DatumId, EffectId, Graph, NONE, Part, Room, Rule, RuleId, SpotId, StepId, Value, VarId,
    VarKind,
};

/// The most areas whose insides get a class of their own.
const MAX_TESTED_AREAS: usize = 6;

/// Stands for no place, for a place in the room in focus, or for one of the groups that the other places fall into.
pub type Class = u8;

pub const NOWHERE: Class = 0;
pub const FOCUS: Class = 1;
/// Every other place, for a variable that never says where the player goes. The groups that it is made of come after it.
pub const ELSEWHERE: Class = 2;
const FIRST_GROUP: Class = 3;

/// The game as a graph of [`Room`]s, numbered.
pub struct Rooms {
    pub of: IndexVec<SpotId, u32>,
    pub spots: Vec<Vec<SpotId>>,
    /// The rooms that each leads straight into, by steps that neither read nor write a variable that holds a place.
    pub neighbours: Vec<Vec<u32>>,
    /// The other steps that might be legal in each room, and that can leave it or write such a variable.
    pub steps: Vec<Vec<StepId>>,
    /// The areas around each room that have entry hooks, the outermost first, and its spots that have.
    pub hooked_areas: Vec<Vec<AreaId>>,
    pub hooked: Vec<Vec<SpotId>>,
    /// The value of each datum in each room, if that is the same at all of its spots.
    pub uniform: IndexVec<DatumId, Vec<Option<i32>>>,
    /// The areas that entry hooks ask about.
    tested: Vec<AreaId>,
}

/// The spots of one class, or some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spots {
    All(Class),
    Only(Class, u32),
    /// All but those of one room.
    Except(Class, u32),
}

/// What is asked of a spot, or of a datum there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    Compare(Compare, i32),
    Within(AreaId, bool),
    InClass(Class),
}

pub struct Partition<'a> {
    graph: &'a Graph,
    pub rooms: &'a Rooms,
    pub focus_area: Option<AreaId>,
    /// The class of each room, and the rooms of each class.
    pub classes: Vec<Class>,
    pub members: Vec<Vec<u32>>,
    /// The rooms of a class in which some spot passes a test.
    passing: RefCell<HashMap<ClassTest, Vec<u32>>>,
}

/// A test of the spots in a class, or of a datum of theirs.
type ClassTest = (Class, Option<DatumId>, Test);

impl Rooms {
    pub fn new(compiled: &Compiled, variables: &[VarId]) -> Self {
        let (graph, prints) = (&compiled.graph, compiled.footprints());
        let mut keys: IndexSet<Room> = IndexSet::new();
        let of: IndexVec<SpotId, u32> =
            graph.spots.indices().map(|spot| keys.insert_full(graph.room_of(spot)).0 as u32).collect();
        let mut spots = vec![Vec::new(); keys.len()];
        let (mut neighbours, mut steps) = (vec![Vec::new(); keys.len()], vec![Vec::new(); keys.len()]);
        let mut is_plain: HashMap<([EffectId; 3], RuleId), bool> = HashMap::new();
        for (spot, &room) in of.iter_enumerated() {
            spots[room as usize].push(spot);
            for &Move { step: id, .. } in &compiled.moves[spot] {
                let (step, target) = (&graph.steps[id], graph.fixed_destination(id).map(|to| of[to]));
                let writes = |&var: &VarId| prints.steps[id].writes.binary_search(&prints.slots.var(var)).is_ok();
                if (step.to.is_none() || target == Some(room)) && !variables.iter().any(writes) {
                    continue;
                }
                let effects = [step.before, step.effect, step.after];
                let ignores_places = || {
                    let read = graph.exprs.variables([Part::Rule(step.req)]);
                    effects == [EffectId::NOTHING; 3] && !read.iter().any(|var| variables.contains(var))
                };
                match target.filter(|&target| target != room && step.location().is_none()) {
                    Some(target) if *is_plain.entry((effects, step.req)).or_insert_with(ignores_places) => {
                        neighbours[room as usize].push(target)
                    }
                    _ => steps[room as usize].push(id),
                }
            }
        }
        for (neighbours, steps) in neighbours.iter_mut().zip(&mut steps) {
            neighbours.sort_unstable();
            neighbours.dedup();
            steps.sort_unstable();
            steps.dedup();
        }
        let hooks = graph.areas.iter().map(|area| area.on_entry).chain(graph.spots.iter().map(|spot| spot.on_entry));
        let tested = graph.exprs.parts(hooks.map(Part::Effect)).into_iter().filter_map(|part| match part {
            Part::Rule(rule) if let Rule::Within(_, area) = graph.exprs[rule] => Some(area),
            _ => None,
        });
        let tested = tested.collect::<IndexSet<AreaId>>().into_iter().take(MAX_TESTED_AREAS).collect();
        let hooked_areas = |spots: &Vec<SpotId>| {
            let mut areas: Vec<AreaId> = graph.areas_of(spots[0]).collect();
            areas.retain(|&area| graph.areas[area].on_entry != EffectId::NOTHING);
            areas.reverse();
            areas
        };
        let hooked = |spots: &Vec<SpotId>| {
            spots.iter().copied().filter(|&spot| graph.spots[spot].on_entry != EffectId::NOTHING).collect()
        };
        let uniform = |datum: &Datum| {
            let shared = |spots: &Vec<SpotId>| {
                Some(datum.values[spots[0]]).filter(|&first| spots.iter().all(|&spot| datum.values[spot] == first))
            };
            spots.iter().map(shared).collect()
        };
        Self {
            hooked_areas: spots.iter().map(hooked_areas).collect(),
            hooked: spots.iter().map(hooked).collect(),
            uniform: graph.data.iter().map(uniform).collect(),
            of,
            spots,
            neighbours,
            steps,
            tested,
        }
    }

    /// Whether a step leads straight from `room` into `other`.
    fn borders(&self, graph: &Graph, room: u32, other: u32) -> bool {
        let is_in_other = |place: i32| SpotId::from_value(place).is_some_and(|spot| self.of[spot] == other);
        let mut destinations = self.steps[room as usize].iter().filter_map(|&step| graph.steps[step].to);
        self.neighbours[room as usize].contains(&other)
            || destinations.any(|to| match graph.exprs[to] {
                Value::Const(place) => is_in_other(place),
                Value::Datum(datum, at) if graph.exprs[at] == Value::Position => {
                    self.spots[room as usize].iter().any(|&spot| is_in_other(graph.data[datum].values[spot]))
                }
                _ => false,
            })
    }
}

impl Spots {
    pub fn class(self) -> Class {
        let (Self::All(class) | Self::Only(class, _) | Self::Except(class, _)) = self;
        class
    }
}

impl<'a> Partition<'a> {
    pub fn new(graph: &'a Graph, rooms: &'a Rooms, focus: u32) -> Self {
        let mut signatures: IndexSet<Vec<bool>> = IndexSet::new();
        let class = |(room, spots): (u32, &Vec<SpotId>)| {
            if room == focus {
                return FOCUS;
            }
            // What holds on entering the focus depends on how the player came to stand next to it, which a jump must not blur.
            let within = rooms.tested.iter().map(|&area| graph.is_within(spots[0], area));
            let signature = within.chain([rooms.borders(graph, room, focus)]).collect();
            FIRST_GROUP + signatures.insert_full(signature).0 as Class
        };
        let classes: Vec<Class> = (0..).zip(&rooms.spots).map(class).collect();
        let mut members = vec![Vec::new(); usize::from(FIRST_GROUP) + signatures.len()];
        (0..).zip(&classes).for_each(|(room, &class)| members[usize::from(class)].push(room));
        members[usize::from(ELSEWHERE)] = (0..classes.len() as u32).filter(|&room| room != focus).collect();
        let focus_area = graph.spots[rooms.spots[focus as usize][0]].area;
        Self { graph, rooms, focus_area, classes, members, passing: RefCell::default() }
    }

    /// The classes that a place of this kind can have.
    pub fn all(&self, kind: &VarKind) -> impl Iterator<Item = Class> + use<> {
        let others = if *kind == VarKind::Area { ELSEWHERE..FIRST_GROUP } else { self.groups() };
        [NOWHERE, FOCUS].into_iter().chain(others)
    }

    pub fn groups(&self) -> std::ops::Range<Class> {
        FIRST_GROUP..self.members.len() as Class
    }

    /// The spots of one room.
    pub fn only(&self, room: u32) -> Spots {
        Spots::Only(self.classes[room as usize], room)
    }

    pub fn class_of(&self, kind: &VarKind, place: i32) -> Class {
        match kind {
            _ if place == NONE => NOWHERE,
            VarKind::Area if AreaId::from_value(place) == self.focus_area => FOCUS,
            VarKind::Area => ELSEWHERE,
            _ => SpotId::from_value(place)
                .and_then(|spot| self.rooms.of.get(spot))
                .map_or(NOWHERE, |&room| self.classes[room as usize]),
        }
    }

    /// Whether one of `spots`, or the datum there, passes `test`.
    pub fn may(&self, spots: Spots, datum: Option<DatumId>, test: Test) -> bool {
        if let (Spots::Only(_, room), None, Test::Within(..)) = (spots, datum, test) {
            return self.passes(self.rooms.spots[room as usize][0], None, test);
        }
        let mut passing = self.passing.borrow_mut();
        let rooms = passing.entry((spots.class(), datum, test)).or_insert_with(|| {
            let has_one =
                |&room: &u32| self.rooms.spots[room as usize].iter().any(|&spot| self.passes(spot, datum, test));
            self.members[usize::from(spots.class())].iter().copied().filter(has_one).collect()
        });
        match spots {
            Spots::All(_) => !rooms.is_empty(),
            Spots::Only(_, room) => rooms.binary_search(&room).is_ok(),
            Spots::Except(_, room) => rooms.iter().any(|&other| other != room),
        }
    }

    fn passes(&self, spot: SpotId, datum: Option<DatumId>, test: Test) -> bool {
        let datum = datum.map(|datum| &self.graph.data[datum]);
        let (value, kind) = datum.map_or((spot.to_value(), &VarKind::Spot), |datum| (datum.values[spot], &datum.kind));
        match test {
            Test::Compare(compare, number) => compare.holds(value, number),
            Test::Within(area, wanted) => {
                SpotId::from_value(value).is_some_and(|spot| self.graph.is_within(spot, area)) == wanted
            }
            Test::InClass(class) => self.class_of(kind, value) == class,
        }
    }
}
