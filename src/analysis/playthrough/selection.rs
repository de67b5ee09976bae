//! A set of locations that is known to win, and the deletions that keep it so.
//!
//! The upper bound is monotone in the locations that give their items. So a location without which it loses stays needed
//! however the set shrinks, even in a game where an item can do harm.

use hashbrown::HashSet;

use crate::flood::{self, Bit, Condition, Flood, LANES, LaneSet, Scenario};
use crate::model::{LocationId, StepId};
use crate::play::{Route, WhatIf};
use crate::solve::{Budget, Hints, Query, Share, Solver, Witness, minimise};

pub type Locations = HashSet<LocationId>;

pub struct Selection<'a> {
    pub solver: Solver<'a>,
    pub candidates: Vec<LocationId>,
    /// The game is won when, of the candidates, only these give their items.
    pub kept: Locations,
    /// The last route that won, perhaps with more than is kept now.
    steps: Vec<StepId>,
    budget: Budget,
}

impl<'a> Selection<'a> {
    pub fn new(solver: Solver<'a>, candidates: Vec<LocationId>, witness: Option<Witness>) -> Self {
        let steps = witness.map_or_else(Vec::new, |witness| witness.steps().to_vec());
        Self {
            kept: candidates.iter().copied().collect(),
            candidates,
            steps,
            budget: solver.budget(Share::QUESTION),
            solver,
        }
    }

    /// Drops each location that `may_go` and can be spared. Returns those for which that was not settled.
    pub fn shrink(&mut self, may_go: &dyn Fn(LocationId) -> bool) -> Vec<LocationId> {
        self.keep_to_route(may_go);
        // A route's last pickups come first, so that of two that would do the earlier stays.
        let mut open: Vec<LocationId> = self.in_order_of_route().into_iter().rev().filter(|&at| may_go(at)).collect();
        loop {
            let needed = self.needed(&self.kept, &open);
            open.retain(|location| !needed.contains(location));
            if open.is_empty() {
                return open;
            }
            if self.solver.compiled.exact {
                let spared = self.losing_from(&self.kept, &open);
                open.drain(..spared).for_each(|location| _ = self.kept.remove(&location));
                continue;
            }
            // To do without one item can make another needless, so the last pass must drop nothing.
            let (before, mut undecided) = (open.len(), Vec::new());
            let fixed: Locations = self.kept.iter().copied().filter(|location| !open.contains(location)).collect();
            let mut tried = open.clone().into_iter();
            open.reverse();
            minimise(&mut open, |rest| {
                let wins = self.try_keeping(fixed.iter().chain(rest).copied().collect());
                undecided.extend(tried.next().filter(|_| wins.is_none()));
                wins == Some(true)
            });
            if open.len() == before {
                return undecided;
            }
            open.reverse();
        }
    }

    /// Asks the solver whether `kept` wins, and takes it in place of the present set if it does.
    pub fn try_keeping(&mut self, kept: Locations) -> Option<bool> {
        let similar = self.steps_within(&kept);
        let hints = Hints { similar: &similar, ..Hints::default() };
        let query = Query { hints, ..Query::supposing(self.what_if(&kept)) };
        let verdict = self.solver.solve(&query, Share::QUERY, &self.budget).verdict;
        let wins = verdict.wins();
        if wins == Some(true) {
            self.kept = kept;
            self.steps = verdict.into_witness().map_or(similar, |witness| witness.steps().to_vec());
        }
        wins
    }

    /// Those of `locations` without which the upper bound of `kept` loses.
    pub fn needed(&self, kept: &Locations, locations: &[LocationId]) -> Locations {
        let (compiled, lanes) = (self.solver.compiled, self.solver.lanes);
        let may_win = flood::each(
            locations,
            &self.scenario(kept, LaneSet::ALL),
            |&location, lane, scenario| scenario.empty.push((location, lane)),
            |scenario| *Flood::run(compiled, lanes, scenario).won(),
        );
        locations.iter().zip(may_win).filter(|(_, may_win)| !may_win).map(|(&location, _)| location).collect()
    }

    /// How many of the first of `open` can be dropped together before the upper bound loses, up to one for each lane.
    fn losing_from(&self, kept: &Locations, open: &[LocationId]) -> usize {
        let (lanes, open) = (self.solver.lanes, &open[..open.len().min(LANES)]);
        let cases = LaneSet::first(open.len());
        let mut scenario = self.scenario(kept, cases);
        scenario
            .empty
            .extend(open.iter().enumerate().map(|(at, &one)| (one, lanes.and_not(&cases, &LaneSet::first(at)))));
        let won = *Flood::run(self.solver.compiled, lanes, &scenario).won();
        (0..open.len()).take_while(|&lane| won.contains(lane)).count()
    }

    pub fn scenario<W: Clone>(&self, kept: &Locations, cases: W) -> Scenario<'a, W> {
        let mut scenario = self.solver.scenario(cases.clone());
        scenario.suppose(&self.what_if(kept), &cases);
        scenario
    }

    fn what_if(&self, kept: &Locations) -> WhatIf {
        WhatIf { empty: self.candidates.iter().copied().filter(|at| !kept.contains(at)).collect(), ..WhatIf::default() }
    }

    /// What a winning route does not visit cannot be needed.
    fn keep_to_route(&mut self, may_go: &dyn Fn(LocationId) -> bool) {
        if self.find_route() {
            let visited: Locations = self.visits().collect();
            self.kept.retain(|&location| visited.contains(&location) || !may_go(location));
        }
    }

    /// Makes `steps` a route that wins with what is kept, if one can be found.
    fn find_route(&mut self) -> bool {
        let what_if = self.what_if(&self.kept);
        let similar = self.steps_within(&self.kept);
        let query = Query { hints: Hints { similar: &similar, ..Hints::default() }, ..Query::route(what_if.clone()) };
        let witness = (self.solver.solve_alone(&query, Share::FIRST_QUERY).into_witness())
            .or_else(|| Witness::replay(self.solver.graph, &what_if, None, &self.steps));
        witness.map(|witness| self.steps = witness.steps().to_vec()).is_some()
    }

    /// The last route, less its visits to candidates outside `kept` that do not move the player.
    fn steps_within(&self, kept: &Locations) -> Vec<StepId> {
        let is_dropped =
            |location: LocationId| !kept.contains(&location) && self.candidates.binary_search(&location).is_ok();
        let is_idle = |&step: &StepId| {
            let step = &self.solver.graph.steps[step];
            step.to.is_none() && step.location().is_some_and(is_dropped)
        };
        self.steps.iter().copied().filter(|step| !is_idle(step)).collect()
    }

    fn visits(&self) -> impl Iterator<Item = LocationId> {
        self.steps.iter().filter_map(|&step| self.solver.graph.steps[step].location())
    }

    /// What is kept, with the locations that the last route does not visit at the end.
    fn in_order_of_route(&self) -> Vec<LocationId> {
        let mut left = self.kept.clone();
        self.visits().chain(self.candidates.iter().copied()).filter(|location| left.remove(location)).collect()
    }

    /// The route supposes only that the dropped locations which it does visit are empty.
    pub fn route(&mut self) -> Option<Route> {
        self.find_route().then(|| {
            let (visited, mut what_if): (Locations, WhatIf) = (self.visits().collect(), self.what_if(&self.kept));
            what_if.empty.retain(|location| visited.contains(location));
            Route::new(self.solver.graph, &what_if, &self.steps)
        })
    }

    pub fn spheres(&self) -> Vec<Vec<LocationId>> {
        let (mut spheres, mut earlier, mut left) = (Vec::new(), Locations::new(), self.in_order_of_route());
        while !left.is_empty() {
            let scenario = Scenario { until_won: false, relevant_only: false, ..self.scenario(&earlier, true) };
            let flood = Flood::run(self.solver.compiled, &Bit, &scenario);
            let mut sphere: Vec<LocationId> = left.extract_if(.., |location| flood.visited(*location)).collect();
            if sphere.is_empty() {
                // Only a location that was kept undecided can be out of reach.
                sphere = std::mem::take(&mut left);
            }
            earlier.extend(&sphere);
            spheres.push(sphere);
        }
        spheres
    }
}
