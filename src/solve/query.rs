//! What the solver is asked, and what it answers.

use fixedbitset::FixedBitSet;
use serde::Serialize;

use super::space::Growth;
use super::{Checkpoints, Witness};
use crate::model::{Graph, StepId};
use crate::play::{State, WhatIf};

/// Each choice doubles the states at worst, so no budget that fits in memory gets through more choices than this.
const MOST_CHOICES: usize = 26;

/// Can the game be won, supposing this?
#[derive(Clone, Default)]
pub struct Query<'a> {
    pub what_if: WhatIf,
    /// A state that the game can reach, or `None` for a fresh game.
    pub start: Option<&'a State>,
    /// Whether a win must come with its route. Otherwise the lower bound is proof enough.
    pub needs_route: bool,
    pub hints: Hints<'a>,
    /// For a fresh game, they save replaying the start of a route that begins as theirs does.
    pub checkpoints: Option<&'a Checkpoints>,
}

/// Advice for the search. It changes which route is found, and how soon.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// A route that wins a game much like this one, from the same start. May be empty.
    pub similar: &'a [StepId],
    /// Collecting steps that the route should leave alone if it can.
    pub avoid: Option<&'a FixedBitSet>,
    /// Collecting steps that are known to be needed, however risky.
    pub needed: Option<&'a FixedBitSet>,
}

/// The solver's ways to an answer, in the order in which it first tries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    Bounds,
    Reuse,
    Find,
    Probe,
    Refine,
    Refute,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// With no witness if the lower bound shows it and no route was asked for.
    Wins(Option<Witness>),
    Loses,
    /// The budget ran out, which shows nothing.
    Unknown(Blame),
}

/// What kept a search from ending.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blame {
    /// The doors, items and variables in which its states differed.
    pub multiplied_by: Vec<String>,
    /// False if the states are far too many for any budget, and the search for a route had ended without one.
    pub budget_may_help: bool,
}

/// A verdict, and what it took.
#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    /// The last that was tried.
    pub strategy: Strategy,
    pub states: u64,
}

impl Query<'_> {
    pub fn supposing(what_if: WhatIf) -> Self {
        Self { what_if, ..Self::default() }
    }

    pub(super) fn replay(&self, graph: &Graph, steps: &[StepId]) -> Option<Witness> {
        match self.checkpoints.filter(|_| self.start.is_none()) {
            Some(checkpoints) => checkpoints.replay(graph, &self.what_if, steps),
            None => Witness::replay(graph, &self.what_if, self.start, steps),
        }
    }

    /// In the graph's terms.
    pub(super) fn describe(&self, graph: &Graph) -> String {
        let WhatIf { at_most, empty, have } = &self.what_if;
        let supposed = match (&at_most[..], &empty[..], &have[..]) {
            ([], [], []) => "as it is".to_owned(),
            (&[(item, 0)], [], []) => format!("without {}", graph.items[item].name),
            (&[(item, copies)], [], []) => format!("with {copies} of {}", graph.items[item].name),
            ([], &[location], []) => format!("with nothing at {}", graph.locations[location].name),
            _ => format!("with {} things supposed", at_most.len() + empty.len() + have.len()),
        };
        match self.start {
            Some(state) => format!("{supposed}, from {}", graph.spots[state.position].name),
            None => supposed,
        }
    }

    pub fn route(what_if: WhatIf) -> Self {
        Self { what_if, needs_route: true, ..Self::default() }
    }
}

impl Blame {
    pub(super) fn new(graph: &Graph, growth: &Growth) -> Self {
        let locks = growth.locks.iter().map(|&lock| &graph.locks[lock].name);
        let items = growth.items.iter().map(|&item| &graph.items[item].name);
        let variables = growth.variables.iter().map(|&variable| &graph.variables[variable].name);
        let multiplied_by: Vec<String> = locks.chain(items).chain(variables).cloned().collect();
        Self { budget_may_help: multiplied_by.len() <= MOST_CHOICES, multiplied_by }
    }

    /// One account of several searches.
    pub(crate) fn of_all(blames: Vec<Self>) -> Option<Self> {
        let mut all = blames.into_iter().reduce(|mut all, one| {
            all.budget_may_help |= one.budget_may_help;
            all.multiplied_by.extend(one.multiplied_by);
            all
        })?;
        let mut seen = hashbrown::HashSet::new();
        all.multiplied_by.retain(|name| seen.insert(name.clone()));
        Some(all)
    }
}

impl Verdict {
    /// `None` if it is unknown.
    pub fn wins(&self) -> Option<bool> {
        match self {
            Self::Wins(_) => Some(true),
            Self::Loses => Some(false),
            Self::Unknown(_) => None,
        }
    }

    pub fn blame(&self) -> Option<Blame> {
        if let Self::Unknown(blame) = self { Some(blame.clone()) } else { None }
    }

    pub fn into_witness(self) -> Option<Witness> {
        match self {
            Self::Wins(witness) => witness,
            Self::Loses | Self::Unknown(_) => None,
        }
    }
}
