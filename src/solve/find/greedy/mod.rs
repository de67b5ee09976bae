//! Finds a winning route a segment at a time: walk to the nearest thing that the plan wants, collect it, and repeat.
//!
//! Risky things come last. At a dead end it goes back to the segment that lost the game, rather than to the last one, and
//! asks the flood what should have been collected first. Given a route that wins a similar game, it follows that
//! wherever it can. It proves nothing by failing.

mod choose;
mod repair;
mod retreat;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use tracing::{debug, trace};

use super::plan::{Plan, Planner};
use super::walk::{Achiever, Detail, Subgoal, Walker};
use super::{Budget, Task};
use crate::flood::Lanes;
use crate::model::{SpotId, StepId};
use crate::play::State;

/// The saved states of a route lie this many segments apart, and one more for each so many items in the game.
const LEAST_STRIDE: usize = 4;
const ITEMS_A_STRIDE: usize = 256;

/// How long to go on before the question is looked at from the other side, since it may well have no route.
#[derive(Clone, Copy)]
pub struct Patience {
    dead_ends: usize,
    /// How often the plan may fall short.
    stalls: usize,
}

impl Patience {
    pub const NONE: Self = Self { dead_ends: 0, stalls: 0 };
    pub const BRIEF: Self = Self { dead_ends: 4, stalls: 0 };
    pub const HASTY: Self = Self { dead_ends: 12, stalls: 0 };
    pub const STEADY: Self = Self { dead_ends: 12, stalls: 4 };
    pub const PERSISTENT: Self = Self { dead_ends: 24, stalls: 16 };
    pub const DOGGED: Self = Self { dead_ends: 256, stalls: usize::MAX };
}

/// A point between two collections.
struct Segment {
    position: SpotId,
    /// How long the route is here.
    steps: usize,
    /// Where the similar route goes on from here.
    resume_at: Option<usize>,
    /// What was collected next.
    chosen: Option<Subgoal>,
    /// How it was got, unless by following the similar route.
    way: Option<Achiever>,
    failed: Vec<(Subgoal, Option<Achiever>)>,
}

impl Segment {
    fn new(state: &State, steps: usize, resume_at: Option<usize>) -> Self {
        Self { position: state.position, steps, resume_at, chosen: None, way: None, failed: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug)]
enum DeadEnd {
    /// The flood proves it, and `is_coarse` if it is known to with refillables left out.
    Lost { is_coarse: bool },
    /// Probing proves it.
    Doomed,
    /// Nothing is left to try, though the flood still has hope.
    Stuck,
}

pub struct Greedy<'a> {
    task: &'a Task<'a>,
    lanes: &'a Lanes,
    walker: Walker<'a>,
    pub budget: Budget,
    /// Made only once the similar route fails.
    plan: Option<Plan>,
    segments: Vec<Segment>,
    /// Where the last segment starts.
    state: State,
    /// Where every `stride`th segment starts. A state grows with the game, and so does the route, so keeping all would be quadratic.
    saved: Vec<State>,
    stride: usize,
    route: Vec<StepId>,
    /// No pickup of the similar route before this index is in the plan.
    first_wanted: usize,
    /// How often each subgoal has lost the game.
    suspects: HashMap<Subgoal, u32>,
    /// The step at which the game was last lost, and after how many segments.
    last_loss: Option<(StepId, usize)>,
    /// For a suspect, the later one whose failure led back to it.
    sequels: HashMap<StepId, StepId>,
    /// Steps that no win follows, each with the number of segments for which that was shown.
    banned: Vec<(StepId, usize)>,
    /// Edges that the flood crosses and no walk could.
    spurious: FixedBitSet,
    /// How many more pickups to take that the plan has no use for, and how many were taken last time.
    spree: (usize, usize),
    /// Whether fatal steps have been looked for since anything wanted was last collected.
    is_probed: bool,
    /// Where the game went nowhere. Another order of the same segments would not either.
    stuck: HashSet<State>,
    /// Whether patience ran out in a state that the coarse flood proves lost.
    pub is_trapped: bool,
}

impl<'a> Greedy<'a> {
    pub fn new(task: &'a Task<'a>, lanes: &'a Lanes, budget: Budget) -> Self {
        let (suspects, stuck, route, banned, spurious, last_loss, sequels) = Default::default();
        let state = task.start();
        let segments = vec![Segment::new(&state, 0, Some(0))];
        let walker = Walker::new(task.compiled, task.step_facts, &task.play);
        Self {
            task,
            walker,
            budget,
            plan: None,
            segments,
            saved: vec![state.clone()],
            stride: LEAST_STRIDE + state.counts.len() / ITEMS_A_STRIDE,
            state,
            route,
            first_wanted: 0,
            suspects,
            banned,
            spurious,
            last_loss,
            sequels,
            spree: (0, 0),
            is_probed: false,
            is_trapped: false,
            lanes,
            stuck,
        }
    }

    /// Goes on until it wins or its patience runs out. It can then be run again.
    pub fn run(&mut self, mut patience: Patience) -> Option<Vec<StepId>> {
        while self.budget.left() > 0 && !self.segments.is_empty() {
            if self.task.play.wins(&self.state) {
                return Some(std::mem::take(&mut self.route));
            }
            let progress = match std::mem::take(&mut self.is_trapped) {
                true => Err(DeadEnd::Lost { is_coarse: true }),
                false => self.advance(&mut patience.stalls),
            };
            match progress {
                Ok(true) => {}
                Ok(false) => break,
                Err(dead_end) if patience.dead_ends == 0 => {
                    self.is_trapped = matches!(dead_end, DeadEnd::Lost { is_coarse: true });
                    break;
                }
                Err(dead_end) => {
                    patience.dead_ends -= 1;
                    self.back_out(dead_end);
                }
            }
        }
        debug!(segments = self.segments.len(), budget = self.budget.left(), "no route yet");
        None
    }

    /// For when refinement has sharpened the flood, or named rooms to focus on. A search that had ended begins again.
    pub fn take_in_refinement(&mut self) {
        self.plan = None;
        self.stuck.clear();
        if self.segments.is_empty() {
            self.state = self.task.start();
            self.segments.push(Segment::new(&self.state, 0, Some(0)));
            self.saved.push(self.state.clone());
        }
    }

    fn here(&self) -> &Segment {
        &self.segments[self.segments.len() - 1]
    }

    /// Where a segment starts.
    fn state_at(&self, segment: usize) -> State {
        let mut state = self.saved[segment / self.stride].clone();
        for &step in &self.route[self.segments[segment - segment % self.stride].steps..self.segments[segment].steps] {
            self.task.play.take(&mut state, step).expect("it was taken before");
        }
        state
    }

    fn set_plan(&mut self, plan: Option<Plan>) {
        (self.plan, self.first_wanted) = (plan, 0);
    }

    fn planner(&self) -> Planner<'a> {
        Planner { spurious: self.spurious.clone(), ..planner(self.task, &self.banned, self.segments.len()) }
    }

    fn replan(&mut self) -> Result<(), DeadEnd> {
        self.set_plan(self.planner().plan(&self.state, &self.budget));
        if self.plan.is_none() && !self.spurious.is_clear() {
            self.spurious.clear();
            return self.replan();
        }
        self.plan.as_ref().map(|_| ()).ok_or(DeadEnd::Lost { is_coarse: false })
    }

    /// Plans without the edges that the last walk could not follow, and says whether there were any new ones.
    fn dispel_spurious(&mut self) -> Result<bool, DeadEnd> {
        let spurious = self.planner().spurious(&self.state, &self.walker.nodes_walked(), &self.budget);
        spurious.iter().for_each(|edge| self.spurious.grow_and_insert(edge.index()));
        trace!(spurious = spurious.len());
        if !spurious.is_empty() {
            self.replan()?;
        }
        Ok(!spurious.is_empty())
    }

    /// Bans the steps that no win from here takes, and plans without them.
    fn probe(&mut self) -> Result<(), DeadEnd> {
        let segments = self.segments.len();
        self.is_probed = true;
        let fatal = self.planner().fatal_steps(&self.state, self.lanes, &self.budget);
        self.banned.extend(fatal.ok_or(DeadEnd::Doomed)?.into_iter().map(|step| (step, segments)));
        self.replan()?;
        trace!(wanted = ?self.plan.iter().flatten().filter_map(|&one| self.name(one)).collect::<BTreeSet<&str>>());
        Ok(())
    }

    fn name(&self, subgoal: Subgoal) -> Option<&str> {
        let graph = &self.task.compiled.graph;
        match subgoal {
            Subgoal::Step(step) => graph.steps[step].location().map(|location| graph.locations[location].name.as_str()),
            Subgoal::Map(var) => Some(&graph.variables[var].name),
            Subgoal::Win => None,
        }
    }

    fn wants(&self, subgoal: Subgoal) -> bool {
        subgoal == Subgoal::Win || self.plan.as_ref().is_some_and(|plan| plan.contains(&subgoal))
    }

    fn is_banned(&self, subgoal: Subgoal) -> bool {
        self.banned.iter().any(|&(step, _)| subgoal == Subgoal::Step(step))
    }

    fn is_risky(&self, subgoal: Subgoal) -> bool {
        self.suspects.contains_key(&subgoal)
            || matches!(subgoal, Subgoal::Step(step) if self.task.step_facts.is_risky(step))
    }

    /// Adds a segment, unless the plan falls short and no more `stalls` are allowed.
    fn advance(&mut self, stalls: &mut usize) -> Result<bool, DeadEnd> {
        if self.follow_similar() || self.rejoin_similar() {
            return Ok(true);
        }
        if self.stuck.contains(&self.state) {
            return Err(DeadEnd::Stuck);
        }
        let mut is_planned_here = false;
        if self.plan.is_none() {
            // A plan that leaves refillables out is quick to make, and most often enough.
            let planner = Planner { coarse: true, ..self.planner() };
            self.set_plan(planner.plan(&self.state, &self.budget));
            if self.plan.is_none() && self.spurious.is_clear() {
                return Err(DeadEnd::Lost { is_coarse: true });
            }
            is_planned_here = self.task.compiled.context.levels.is_empty();
        }
        if self.plan.is_none() {
            self.replan()?;
        }
        let Err(mut achievers) = self.look_around(Detail::Near) else { return Ok(true) };
        if self.take_wanted(&mut achievers) {
            return Ok(true);
        }
        if !is_planned_here {
            self.replan()?;
        }
        let step_facts = self.task.step_facts;
        if self.take_wanted(&mut achievers)
            || (step_facts.is_pooled && self.dispel_spurious()? && self.take_wanted(&mut achievers))
        {
            return Ok(true);
        }
        let Some(fewer) = stalls.checked_sub(1) else { return Ok(false) };
        *stalls = fewer;
        if !self.is_probed {
            self.probe()?;
        }
        if self.take_wanted(&mut achievers) || self.take_unwanted(&achievers, step_facts.far_tests.is_empty()) {
            return Ok(true);
        }
        // The plan may need something brought into a room, by a way on which no test tells the states apart.
        let foci = self.task.foci.borrow().clone();
        for focus in foci {
            let Err(mut achievers) = self.look_around(Detail::Around(focus)) else { return Ok(true) };
            if self.take_wanted(&mut achievers) || self.take_unwanted(&achievers, false) {
                return Ok(true);
            }
        }
        // Telling states apart by what is tested far away costs many times more, so it waits until all else fails.
        if !step_facts.far_tests.is_empty() {
            let Err(mut achievers) = self.look_around(Detail::Far) else { return Ok(true) };
            if self.take_wanted(&mut achievers) || self.take_unwanted(&achievers, true) {
                return Ok(true);
            }
        }
        self.stuck.insert(self.state.clone());
        Err(DeadEnd::Stuck)
    }

    fn add_segment(&mut self, subgoal: Subgoal, way: Vec<StepId>, state: State, resume_at: Option<usize>) {
        let last = self.segments.len() - 1;
        (self.segments[last].chosen, self.segments[last].way) = (Some(subgoal), None);
        self.route.extend(way);
        if let Some(plan) = &mut self.plan {
            plan.remove(&subgoal);
        }
        if self.segments.len().is_multiple_of(self.stride) {
            self.saved.push(state.clone());
        }
        self.state = state;
        self.segments.push(Segment::new(&self.state, self.route.len(), resume_at));
    }
}

/// A planner that keeps to the bans which hold after this many segments.
fn planner<'a>(task: &'a Task<'a>, banned: &[(StepId, usize)], segments: usize) -> Planner<'a> {
    let holding: Vec<StepId> = banned.iter().filter(|ban| ban.1 <= segments).map(|ban| ban.0).collect();
    Planner::new(task, &holding)
}
