//! Whether each location is in all, some or none of the minimal sets of locations that win.
//!
//! A set wins if the game can be won with every other location giving nothing. In an exact game a SAT solver settles that.
//! Otherwise `listing` goes through every minimal set. Of what either leaves open, `sampling` proves "sometimes" and
//! `unused` proves "never".

mod listing;
mod plays;
mod sampling;
mod unused;

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

use super::Required;
use crate::analysis::Analyzer;
use crate::analysis::withholding::{Question, can_pass_by};
use crate::compile::Compiled;
use crate::flood::{self, Bit, Condition, Flood, LaneSet, Scenario};
use crate::model::{LocationId, LocationRole, StepId};
use crate::play::WhatIf;
use crate::solve::{Budget, Hints, Query, Share, Solver, Verdict};

/// Which of the minimal sets of locations that win hold a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Importance {
    /// All of them.
    Required,
    /// Some minimal winning set has it, and some does not.
    Sometimes,
    /// None of them.
    Never,
    /// Nothing was proved within the budget.
    Undecided,
}

/// A location in question, and what is known of it.
struct Open {
    location: LocationId,
    /// Whether a set that wins without it also wins with it.
    is_monotone: bool,
    /// Whether some minimal set has it, and whether some lacks it.
    in_some: Option<bool>,
    out_of_some: Option<bool>,
}

struct MinimalSets<'a> {
    analyzer: &'a Analyzer,
    solver: Solver<'a>,
    budget: Budget,
    /// The locations that are in every winning set.
    required: Vec<LocationId>,
    /// By name. The others that are not required make no difference.
    open: Vec<Open>,
    /// The route that won last, which the next search follows as far as it can.
    last_route: Vec<StepId>,
}

impl Analyzer {
    /// `required` must list locations.
    pub(super) fn importance(&self, required: &Required) -> BTreeMap<String, Importance> {
        let _span = info_span!("importance").entered();
        let (locations, compiled, solver) = (&self.graph.locations, self.compiled(), self.solver());
        let is_among = |names: &Option<Vec<String>>, location: LocationId| {
            names.as_ref().is_some_and(|names| names.binary_search(&locations[location].name).is_ok())
        };
        let mut listed: Vec<LocationId> =
            locations.indices().filter(|&location| locations[location].role != LocationRole::Automatic).collect();
        listed.sort_by_key(|&location| &locations[location].name);
        let anything = Flood::run(compiled, &Bit, &Scenario { may_lack_all: true, ..Scenario::fresh(true) });
        let can_matter = |&location: &LocationId| {
            anything.visited(location) && !self.supply().is_harmless(compiled, Question::Empty(location))
        };
        let relevant: Vec<LocationId> = listed.iter().copied().filter(can_matter).collect();

        // That the game is lost with one location empty says nothing of a smaller set, if an item can do harm.
        let mut in_every: Vec<LocationId> =
            relevant.iter().copied().filter(|&at| is_among(&required.required_locations, at)).collect();
        if !relevant.iter().all(|&location| is_monotone(compiled, location)) {
            let base = Scenario { may_lack_all: true, ..solver.scenario(LaneSet::ALL) };
            let empty = |&location: &LocationId, lane: LaneSet, scenario: &mut Scenario<'_, LaneSet>| {
                scenario.empty.push((location, lane))
            };
            let mut wins =
                flood::each(&in_every, &base, empty, |scenario| *Flood::run(compiled, &self.lanes, scenario).won())
                    .into_iter();
            in_every.retain(|_| wins.next() == Some(false));
        }
        let open = |&location: &LocationId| {
            let is_optional =
                !is_among(&required.required_locations, location) && !is_among(&required.undecided_locations, location);
            Open {
                location,
                is_monotone: is_monotone(compiled, location),
                in_some: None,
                out_of_some: is_optional.then_some(true),
            }
        };
        let open = relevant.iter().filter(|location| !in_every.contains(location)).map(open).collect();
        let mut sets = MinimalSets {
            analyzer: self,
            solver,
            budget: solver.budget(Share::ALL_TRIALS),
            required: in_every,
            open,
            last_route: Vec::new(),
        };
        let asked: Vec<LocationId> = sets.open.iter().map(|open| open.location).collect();
        let pivotal = sets.budget.within(solver.states(Share::ALL_SAT_CALLS), |own| solver.pivotal(&asked, own));
        for (open, &is_pivotal) in sets.open.iter_mut().zip(pivotal.iter().flatten()) {
            open.in_some = is_pivotal;
        }
        if pivotal.is_some() || sets.list_every_set().is_none() {
            sets.sample();
            sets.rule_out_unused();
        }

        let verdict = |location: LocationId| match sets.open.iter().find(|open| open.location == location) {
            Some(open) => open.importance(),
            None if sets.required.contains(&location) => Importance::Required,
            None => Importance::Never,
        };
        listed.into_iter().map(|location| (locations[location].name.clone(), verdict(location))).collect()
    }
}

impl Open {
    fn importance(&self) -> Importance {
        match (self.in_some, self.out_of_some) {
            (Some(false), _) => Importance::Never,
            (_, Some(false)) => Importance::Required,
            (Some(true), Some(true)) => Importance::Sometimes,
            _ => Importance::Undecided,
        }
    }
}

impl MinimalSets<'_> {
    /// Whether the game can be won with just these of the open locations, and the required ones.
    fn wins(&mut self, set: &[bool]) -> Option<bool> {
        let empty = self.open.iter().zip(set).filter(|&(_, &gives)| !gives).map(|(open, _)| open.location).collect();
        let hints = Hints { similar: &self.last_route, ..Hints::default() };
        let query = Query { hints, ..Query::supposing(WhatIf { empty, ..WhatIf::default() }) };
        let verdict =
            (self.budget.left() > 0).then(|| self.solver.solve(&query, Share::TRIAL, &self.budget).verdict)?;
        if let Verdict::Wins(Some(witness)) = &verdict {
            self.last_route = witness.steps().to_vec();
        }
        verdict.wins()
    }

    fn take_in_minimal(&mut self, set: &[bool]) {
        for (open, &is_in) in self.open.iter_mut().zip(set) {
            *(if is_in { &mut open.in_some } else { &mut open.out_of_some }) = Some(true);
        }
    }

    /// The open locations that no minimal set is yet known to have or not to have.
    fn undecided(&self) -> Vec<usize> {
        (0..self.open.len()).filter(|&index| self.open[index].in_some.is_none()).collect()
    }

    /// The scenario in which each open location gives its item only in the cases of `gives`.
    fn scenario<C: Condition>(&self, cond: &C, gives: impl Fn(usize) -> C::When) -> Scenario<'_, C::When> {
        let empty = |(index, open): (usize, &Open)| (open.location, cond.and_not(&cond.always(), &gives(index)));
        Scenario { empty: self.open.iter().enumerate().map(empty).collect(), ..self.solver.scenario(cond.always()) }
    }
}

/// Whether whatever wins with `location` empty also wins with it full: its item does no harm, or a play can pass it by.
fn is_monotone(compiled: &Compiled, location: LocationId) -> bool {
    let (graph, usage) = (&compiled.graph, compiled.usage());
    let ways = || graph.locations[location].steps.iter().map(|&step| &graph.steps[step]);
    ways().filter_map(|step| graph.item_of(step)).all(|item| !usage.may_harm(graph, item))
        || can_pass_by(compiled, location)
}
