//! Finds a winning route a leg at a time: walk to the nearest thing that the plan wants, collect it, and repeat.
//!
//! Risky things come last. At a dead end it goes back to the leg that lost the game, rather than to the last one, and
//! asks the flood what should have been collected first. Given a route that wins a similar game, it follows that
//! wherever it can. It proves nothing by failing.

mod choose;
mod guide;
mod retreat;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use tracing::{debug, trace};

use super::plan::{Plan, Planner};
use super::walk::{Chance, Prize, Walker};
use super::{Budget, Quest};
use crate::flood::Lanes;
use crate::model::StepId;
use crate::play::State;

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
    pub const DOGGED: Self = Self { dead_ends: 256, stalls: usize::MAX };
}

/// A point between two collections.
struct Leg {
    state: State,
    /// How long the route is here.
    steps: usize,
    /// Where the guide goes on from here.
    guide: Option<usize>,
    /// What was collected next.
    chosen: Option<Prize>,
    /// How it was got, unless by following the guide.
    way: Option<Chance>,
    failed: Vec<(Prize, Option<Chance>)>,
}

#[derive(Clone, Copy, Debug)]
enum DeadEnd {
    /// The flood proves it.
    Lost,
    /// Probing proves it.
    Doomed,
    /// Nothing is left to try, though the flood still has hope.
    Stuck,
}

pub struct Greedy<'a> {
    quest: &'a Quest<'a>,
    lanes: &'a Lanes,
    walker: Walker<'a>,
    pub budget: Budget,
    /// Made only once the guide fails.
    plan: Option<Plan>,
    legs: Vec<Leg>,
    route: Vec<StepId>,
    /// How often each prize has lost the game.
    suspects: HashMap<Prize, u32>,
    /// The step at which the game was last lost, and after how many legs.
    last_loss: Option<(StepId, usize)>,
    /// For a suspect, the later one whose failure led back to it.
    sequels: HashMap<StepId, StepId>,
    /// Steps that no win follows, each with the number of legs for which that was shown.
    banned: Vec<(StepId, usize)>,
    /// Edges that the flood crosses and no walk could.
    mirages: FixedBitSet,
    /// How many more pickups to take that the plan has no use for, and how many were taken last time.
    spree: (usize, usize),
    /// Whether fatal steps have been looked for since anything wanted was last collected.
    is_probed: bool,
    /// Where the game went nowhere. Another order of the same legs would not either.
    stuck: HashSet<State>,
}

impl<'a> Greedy<'a> {
    pub fn new(quest: &'a Quest<'a>, lanes: &'a Lanes, budget: Budget) -> Self {
        let (suspects, stuck, route, banned, mirages, last_loss, sequels) = Default::default();
        let legs =
            vec![Leg { state: quest.start(), steps: 0, guide: Some(0), chosen: None, way: None, failed: Vec::new() }];
        let walker = Walker::new(quest.compiled, quest.atlas, &quest.play);
        Self {
            quest,
            walker,
            budget,
            plan: None,
            legs,
            route,
            suspects,
            banned,
            mirages,
            last_loss,
            sequels,
            spree: (0, 0),
            is_probed: false,
            lanes,
            stuck,
        }
    }

    /// Goes on until it wins or its patience runs out. It can then be run again.
    pub fn run(&mut self, mut patience: Patience) -> Option<Vec<StepId>> {
        while self.budget.left() > 0 && !self.legs.is_empty() {
            if self.quest.play.wins(&self.here().state) {
                return Some(std::mem::take(&mut self.route));
            }
            match self.advance(&mut patience.stalls) {
                Ok(true) => {}
                Ok(false) => break,
                Err(_) if patience.dead_ends == 0 => break,
                Err(dead_end) => {
                    patience.dead_ends -= 1;
                    self.back_out(dead_end);
                }
            }
        }
        debug!(legs = self.legs.len(), budget = self.budget.left(), "no route yet");
        None
    }

    /// For when the flood has been sharpened since the plan was made.
    pub fn forget_plan(&mut self) {
        self.plan = None;
    }

    fn here(&self) -> &Leg {
        &self.legs[self.legs.len() - 1]
    }

    fn planner(&self) -> Planner<'a> {
        Planner { mirages: self.mirages.clone(), ..planner(self.quest, &self.banned, self.legs.len()) }
    }

    fn replan(&mut self) -> Result<(), DeadEnd> {
        self.plan = self.planner().plan(&self.legs[self.legs.len() - 1].state, &self.budget);
        if self.plan.is_none() && !self.mirages.is_clear() {
            self.mirages.clear();
            return self.replan();
        }
        self.plan.as_ref().map(|_| ()).ok_or(DeadEnd::Lost)
    }

    /// Plans without the edges that the last walk could not follow, and says whether there were any new ones.
    fn dispel_mirages(&mut self) -> Result<bool, DeadEnd> {
        let state = &self.legs[self.legs.len() - 1].state;
        let mirages = self.planner().mirages(state, &self.walker.nodes_walked(), &self.budget);
        mirages.iter().for_each(|edge| self.mirages.grow_and_insert(edge.index()));
        trace!(mirages = mirages.len());
        if !mirages.is_empty() {
            self.replan()?;
        }
        Ok(!mirages.is_empty())
    }

    /// Bans the steps that no win from here takes, and plans without them.
    fn probe(&mut self) -> Result<(), DeadEnd> {
        let legs = self.legs.len();
        self.is_probed = true;
        let fatal = self.planner().fatal_steps(&self.legs[legs - 1].state, self.lanes, &self.budget);
        self.banned.extend(fatal.ok_or(DeadEnd::Doomed)?.into_iter().map(|step| (step, legs)));
        self.replan()?;
        trace!(wanted = ?self.plan.iter().flatten().filter_map(|&one| self.name(one)).collect::<BTreeSet<&str>>());
        Ok(())
    }

    fn name(&self, prize: Prize) -> Option<&str> {
        let graph = &self.quest.compiled.graph;
        match prize {
            Prize::Step(step) => graph.steps[step].location().map(|location| graph.locations[location].name.as_str()),
            Prize::Map(var) => Some(&graph.variables[var].name),
            Prize::Win => None,
        }
    }

    fn wants(&self, prize: Prize) -> bool {
        prize == Prize::Win || self.plan.as_ref().is_some_and(|plan| plan.contains(&prize))
    }

    fn is_banned(&self, prize: Prize) -> bool {
        self.banned.iter().any(|&(step, _)| prize == Prize::Step(step))
    }

    fn is_risky(&self, prize: Prize) -> bool {
        self.suspects.contains_key(&prize) || matches!(prize, Prize::Step(step) if self.quest.atlas.is_risky(step))
    }

    /// Adds a leg, unless the plan falls short and no more `stalls` are allowed.
    fn advance(&mut self, stalls: &mut usize) -> Result<bool, DeadEnd> {
        if self.follow_guide() || self.rejoin_guide() {
            return Ok(true);
        }
        if self.stuck.contains(&self.here().state) {
            return Err(DeadEnd::Stuck);
        }
        let mut is_planned_here = false;
        if self.plan.is_none() {
            // A plan that leaves refillables out is quick to make, and most often enough.
            let planner = Planner { coarse: true, ..self.planner() };
            self.plan = planner.plan(&self.legs[self.legs.len() - 1].state, &self.budget);
            is_planned_here = self.quest.compiled.context.levels.is_empty();
        }
        if self.plan.is_none() {
            self.replan()?;
        }
        let Err(mut chances) = self.look_around(&[]) else { return Ok(true) };
        if self.take_wanted(&mut chances) {
            return Ok(true);
        }
        if !is_planned_here {
            self.replan()?;
        }
        let atlas = self.quest.atlas;
        if self.take_wanted(&mut chances)
            || (atlas.is_pooled && self.dispel_mirages()? && self.take_wanted(&mut chances))
        {
            return Ok(true);
        }
        let Some(fewer) = stalls.checked_sub(1) else { return Ok(false) };
        *stalls = fewer;
        if !self.is_probed {
            self.probe()?;
        }
        if self.take_wanted(&mut chances) || self.take_unwanted(&chances, atlas.far_tests.is_empty()) {
            return Ok(true);
        }
        // Telling states apart by what is tested far away costs many times more, so it waits until all else fails.
        if !atlas.far_tests.is_empty() {
            let Err(mut chances) = self.look_around(&atlas.far_tests) else { return Ok(true) };
            if self.take_wanted(&mut chances) || self.take_unwanted(&chances, true) {
                return Ok(true);
            }
        }
        self.stuck.insert(self.here().state.clone());
        Err(DeadEnd::Stuck)
    }

    fn add_leg(&mut self, prize: Prize, way: Vec<StepId>, state: State, guide: Option<usize>) {
        let last = self.legs.len() - 1;
        (self.legs[last].chosen, self.legs[last].way) = (Some(prize), None);
        self.route.extend(way);
        if let Some(plan) = &mut self.plan {
            plan.remove(&prize);
        }
        self.legs.push(Leg { state, steps: self.route.len(), guide, chosen: None, way: None, failed: Vec::new() });
    }
}

/// A planner that keeps to the bans which hold after this many legs.
fn planner<'a>(quest: &'a Quest<'a>, banned: &[(StepId, usize)], legs: usize) -> Planner<'a> {
    Planner {
        quest,
        banned: banned.iter().filter(|ban| ban.1 <= legs).map(|ban| ban.0).collect(),
        mirages: FixedBitSet::new(),
        coarse: false,
    }
}
