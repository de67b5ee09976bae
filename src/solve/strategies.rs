//! The order in which the ways to an answer are tried.
//!
//! A route can only be found, and a loss only be refuted, and nothing says beforehand which it will be. So the search for
//! a route is resumed with more patience after each refutation that fails, and takes in the steps that those have closed.

use std::ops::ControlFlow;

use super::find::{Greedy, Halt, PROBE_FLOODS, Patience, Task, Tour, Trail};
use super::meter::Search;
use super::space::{self, Decision};
use super::{Blame, Budget, Query, Share, Solution, Solver, Strategy, Verdict, refine};
use crate::flood::{self, Bit, Flood, Scenario, Suspects};
use crate::model::StepId;

/// How often the steps around a similar route's failure are probed, before all steps are.
const NEAR_PROBES: usize = 4;
/// How many floods of a proof by cases take about as long as a whole one.
const FLOODS_OF_A_CASE: usize = 6;

/// A verdict ends the run.
type Turn<T = ()> = ControlFlow<(Strategy, Verdict), T>;

struct Run<'a> {
    solver: &'a Solver<'a>,
    query: &'a Query<'a>,
    task: &'a Task<'a>,
    greedy: Greedy<'a>,
    /// With every step closed that no winning play takes.
    scenario: Scenario<'a, bool>,
    /// What the refutations share.
    budget: &'a Budget,
    total: u64,
}

pub fn run(solver: &Solver<'_>, query: &Query<'_>, budget: &Budget) -> Solution {
    let (strategy, verdict) = match without_search(solver, query) {
        ControlFlow::Break(settled) => settled,
        ControlFlow::Continue(()) if budget.left() == 0 => {
            (Strategy::Bounds, Verdict::Unknown(Blame { multiplied_by: Vec::new(), budget_may_help: true }))
        }
        ControlFlow::Continue(()) => search(solver, query, budget),
    };
    // The bounds are always tried, and are paid for so that a run of queries comes to an end.
    let cost = 1 + solver.compiled.flood_cost() / FLOODS_OF_A_CASE;
    _ = budget.spend(cost);
    solver.meter.add("bounds", cost as u64);
    if strategy > Strategy::Reuse || verdict.wins().is_none() {
        let search =
            || Search { states: budget.spent(), what_if: query.describe(solver.graph), wins: verdict.wins(), strategy };
        solver.meter.add_search(search);
    }
    Solution { verdict, strategy, states: budget.spent() }
}

fn without_search(solver: &Solver<'_>, query: &Query<'_>) -> Turn {
    let (compiled, similar) = (solver.compiled, query.hints.similar);
    let scenario = || Scenario { until_won: true, ..solver.scenario_of(query, query.start, true) };
    let is_fresh = query.start.is_none() && !query.needs_route;
    if is_fresh && solver.must_win(&Bit, &scenario()) {
        return ControlFlow::Break((Strategy::Bounds, Verdict::Wins(None)));
    }
    if similar.is_empty() {
        let is_lost = (is_fresh && compiled.exact) || !*Flood::run(compiled, &Bit, &scenario()).won();
        return if is_lost {
            ControlFlow::Break((Strategy::Bounds, Verdict::Loses))
        } else {
            ControlFlow::Continue(())
        };
    }
    // Following a similar route is quicker than a flood, and most often enough, so the upper bound waits for that.
    match query.replay(solver.graph, similar) {
        Some(witness) => ControlFlow::Break((Strategy::Reuse, Verdict::Wins(Some(witness)))),
        None => ControlFlow::Continue(()),
    }
}

fn search(solver: &Solver<'_>, query: &Query<'_>, budget: &Budget) -> (Strategy, Verdict) {
    let _span =
        tracing::debug_span!("search", at_most = ?query.what_if.at_most, empty = query.what_if.empty.len()).entered();
    let (task, total) = (Task::new(solver, query), budget.left());
    let greedy = Greedy::new(&task, solver.lanes, Budget::new(Share::FIND.of(total)));
    let scenario = solver.scenario_of(query, query.start, true);
    let mut run = Run {
        solver,
        query,
        task: &task,
        greedy,
        scenario,
        budget: &Budget::new(total - Share::FIND.of(total)),
        total,
    };
    let (ControlFlow::Break(outcome) | ControlFlow::Continue(outcome)) = run.in_turn();
    _ = budget.spend((run.greedy.budget.spent() + run.budget.spent()) as usize);
    outcome
}

impl Run<'_> {
    fn in_turn(&mut self) -> Turn<(Strategy, Verdict)> {
        if self.query.hints.similar.is_empty() {
            self.find(Patience::HASTY)?;
        } else {
            // Where a similar route fails, the game is as likely as not to be lost.
            self.find(Patience::NONE)?;
            // The upper bound with refillables is a dear flood. If the route lost even without them, a repair comes first.
            if self.greedy.is_trapped {
                self.probe_nearby()?;
                self.upper_bound(self.bounds_or_probe())?;
            } else {
                self.upper_bound(Strategy::Bounds)?;
                self.probe_nearby()?;
            }
        }
        self.probe(Suspects::Each, true)?;
        self.add_up_prices()?;
        if !refine::place_variables(self.solver.compiled).is_empty() {
            self.find(Patience::STEADY)?;
            self.refine()?;
            self.refute_by_cases()?;
        } else {
            // The proof by cases waits for a search only so that refinement can sharpen it, and here none could.
            self.refute_by_cases()?;
            self.find(Patience::STEADY)?;
        }
        self.refute(Share::FIRST_REFUTATION)?;
        // A probe that follows refillables takes as long as dozens of dead ends.
        self.find(Patience::PERSISTENT)?;
        self.probe(Suspects::UntilNone, false)?;

        self.find(Patience::DOGGED)?;
        let mut blame = self.refute(Share::LAST_REFUTATION)?;
        self.tour()?;
        blame.budget_may_help |= self.greedy.budget.left() == 0;
        ControlFlow::Continue((Strategy::Refute, Verdict::Unknown(blame)))
    }

    fn closed(&self) -> Vec<StepId> {
        self.scenario.closed.iter().map(|&(step, _)| step).collect()
    }

    /// Which strategy has shown it, if the flood now loses.
    fn bounds_or_probe(&self) -> Strategy {
        if self.scenario.closed.is_empty() { Strategy::Bounds } else { Strategy::Probe }
    }

    fn metered<T>(&self, method: &'static str, share: Share, work: impl FnOnce(&Budget) -> T) -> T {
        let before = self.budget.spent();
        let result = self.budget.within(share.of(self.total), work);
        self.solver.meter.add(method, self.budget.spent() - before);
        result
    }

    /// The searches run on the folded graph, and a proof has to hold in the one that was written.
    fn replay(&self, strategy: Strategy, steps: &[StepId]) -> Turn {
        match self.query.replay(self.solver.graph, steps) {
            Some(witness) => ControlFlow::Break((strategy, Verdict::Wins(Some(witness)))),
            None => ControlFlow::Break((strategy, Verdict::Unknown(Blame::default()))),
        }
    }

    fn find(&mut self, patience: Patience) -> Turn {
        let before = self.greedy.budget.spent();
        let route = self.greedy.run(patience);
        self.solver.meter.add("find", self.greedy.budget.spent() - before);
        route.map_or(ControlFlow::Continue(()), |route| self.replay(Strategy::Find, &route))
    }

    /// Plays without a plan, on what the refutations have left. In a game full of one-way steps, that may win where plans fail.
    fn tour(&self) -> Turn {
        if self.query.start.is_some() {
            return ControlFlow::Continue(());
        }
        let (Task { compiled, step_facts, play, .. }, mut trail) = (self.task, Trail::default());
        match self
            .metered("find", Share::TOUR, |budget| Tour::new(compiled, step_facts, play, &[], budget).run(&mut trail))
        {
            Halt::Won => self.replay(Strategy::Find, &trail.steps),
            Halt::Lacks(_) | Halt::GaveUp => ControlFlow::Continue(()),
        }
    }

    fn upper_bound(&self, strategy: Strategy) -> Turn {
        let scenario = Scenario { until_won: true, coarse: false, ..self.scenario.clone() };
        lost_if(strategy, !*Flood::run(self.solver.compiled, &Bit, &scenario).won())
    }

    fn add_up_prices(&self) -> Turn {
        lost_if(Strategy::Probe, flood::is_win_too_dear(self.solver.compiled, self.solver.lanes, &self.scenario))
    }

    /// The step that undid a similar route is most often close to where it failed, and a few lanes flood far faster than all.
    fn probe_nearby(&mut self) -> Turn {
        for _ in 0..NEAR_PROBES {
            let has_closed = self.probe(Suspects::These(&self.greedy.steps_nearby()), true)?;
            self.find(Patience::BRIEF)?;
            if !has_closed {
                break;
            }
        }
        ControlFlow::Continue(())
    }

    /// Goes on with whether it closed any step.
    fn probe(&mut self, suspects: Suspects<'_>, coarse: bool) -> Turn<bool> {
        self.scenario.coarse = coarse;
        let cost = (PROBE_FLOODS * self.solver.compiled.flood_cost()) as u64;
        if cost > self.budget.left() {
            return ControlFlow::Continue(false);
        }
        self.solver.meter.add("probe", cost);
        let Some(fatal) =
            flood::close_fatal_steps(self.solver.compiled, self.solver.lanes, &mut self.scenario, suspects)
        else {
            return ControlFlow::Break((self.bounds_or_probe(), Verdict::Loses));
        };
        self.greedy.ban(&fatal);
        ControlFlow::Continue(!fatal.is_empty())
    }

    /// Searches the states of the flood.
    fn refute_by_cases(&self) -> Turn {
        let cost = self.task.compiled.flood_cost().div_ceil(FLOODS_OF_A_CASE) + 1;
        let is_lost = self.metered("refute", Share::CASES, |budget| {
            let may_flood = || budget.spend(cost).is_ok();
            flood::is_lost_by_cases(self.solver.compiled, &self.scenario, &self.task.step_facts.harmful, &may_flood)
        });
        lost_if(Strategy::Refute, is_lost)
    }

    /// Searches exact states.
    fn refute(&self, share: Share) -> Turn<Blame> {
        let closed = self.closed();
        let (compiled, query) = (self.solver.compiled, self.query);
        let search = |budget: &Budget| space::decide(compiled, &query.what_if, &closed, query.start, budget);
        match self.metered("refute", share, search) {
            Decision::Wins(route) => self.replay(Strategy::Refute, &route).map_continue(|()| Blame::default()),
            Decision::Loses => ControlFlow::Break((Strategy::Refute, Verdict::Loses)),
            Decision::Unknown(growth) => ControlFlow::Continue(Blame::new(self.solver.graph, &growth)),
        }
    }

    /// Rules out places that the flood's win has a variable hold, for as long as it finds any that no play does.
    fn refine(&mut self) -> Turn {
        let closed = self.closed();
        let has_refined = self.metered("refine", Share::REFINE, |budget| refine::refine(self.task, &closed, budget));
        if has_refined {
            self.scenario.impossible = self.task.impossible.borrow().clone();
            self.upper_bound(Strategy::Refine)?;
        }
        if has_refined || !self.task.foci.borrow().is_empty() {
            self.greedy.take_in_refinement();
        }
        ControlFlow::Continue(())
    }
}

fn lost_if(strategy: Strategy, is_lost: bool) -> Turn {
    if is_lost { ControlFlow::Break((strategy, Verdict::Loses)) } else { ControlFlow::Continue(()) }
}

impl<'a> Solver<'a> {
    /// `query` from `state`, or from a fresh game, for a flood that leaves out whatever cannot bear on winning.
    pub(super) fn scenario_of<'s, W: Clone>(
        &self,
        query: &Query<'_>,
        state: Option<&'s crate::play::State>,
        all: W,
    ) -> Scenario<'s, W>
    where
        'a: 's,
    {
        let mut scenario = match state {
            Some(state) => Scenario::from_state(state, all.clone()),
            None if query.what_if.have.is_empty() => {
                Scenario { spent_first: self.spent_first(), ..Scenario::fresh(all.clone()) }
            }
            None => Scenario { spent_first: self.spent_first_with_any(), ..Scenario::fresh(all.clone()) },
        };
        scenario.relevant_only = true;
        scenario.suppose(&query.what_if, &all);
        scenario
    }
}
