//! Why a place or an item can be reached, by a short route, or why it cannot.

mod blocked;
mod missing;
mod route;

use serde::Serialize;
use tracing::info_span;

pub use self::blocked::BlockedStep;
use super::names::{self, Target};
use super::options::rule_for;
use super::tricks::Tricks;
use super::{Analyzer, Answer, Counts, Error, Hardness, Mark};
use crate::play::{Route, WhatIf};
use crate::solve::{Blame, Query, Share, Verdict};

/// How much to list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WhyOptions {
    /// The most sets of missing items, and the most blocked steps.
    pub limit: usize,
}

impl WhyOptions {
    pub(crate) const LIMIT: usize = 5;
}

impl Default for WhyOptions {
    fn default() -> Self {
        Self { limit: Self::LIMIT }
    }
}

/// Whether a play can get somewhere, with items lying where they do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Why {
    /// `None` for the game's goal.
    pub target: Option<String>,
    /// Whether some play gets there.
    pub reachable: Answer,
    /// Every step of a way there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    /// The lines of `route` that collect or do something, and its last.
    pub milestones: Vec<String>,
    /// The smallest sets of further starting items that would help. Empty if none would.
    pub missing: Vec<Counts>,
    /// Whether each of `missing` was proved to be enough, and the list was not left short for want of budget.
    pub missing_proved: bool,
    /// If it cannot be reached, whether a trick would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<Hardness>,
    /// Sets of tricks, any one of which would do or, if that is undecided, might.
    pub tricks: Vec<Counts>,
    /// Whether the settings other than tricks were left as the seed has them.
    #[serde(skip)]
    pub(crate) seed_fixes_settings: bool,
    /// Steps towards the target that start within reach and can never be taken, the nearest to it first.
    pub blocked_steps: Vec<BlockedStep>,
    /// Why it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

impl Analyzer {
    /// `target` is a location, a spot or an item. Without one, the question is about the goal.
    pub fn why(&self, target: Option<&str>, options: &WhyOptions) -> Result<Why, Error> {
        self.check_placed()?;
        let _span = info_span!("why").entered();
        let mut graph = self.graph.clone();
        let target = target.map(|typed| names::target(&graph, typed)).transpose()?;
        graph.goal = target.map_or(graph.goal, |target| rule_for(&mut graph, target));
        // As a what-if, what is ruled out can be let in again when asking what is missing.
        let what_if = WhatIf { at_most: graph.without.drain(..).map(|item| (item, 0)).collect(), ..WhatIf::default() };
        let mut why = Why {
            target: target.map(|target| match target {
                Target::Item(item) => graph.items[item].name.clone(),
                Target::Location(location) => graph.locations[location].name.clone(),
                Target::Spot(spot) => graph.spots[spot].name.clone(),
            }),
            reachable: Answer::Unknown,
            route: None,
            milestones: Vec::new(),
            missing: Vec::new(),
            missing_proved: false,
            blocked: None,
            blame: None,
            tricks: Vec::new(),
            seed_fixes_settings: graph.seed_fixes_settings,
            blocked_steps: Vec::new(),
            assumptions: graph.assumptions.clone(),
        };
        let asked = self.with_graph(graph);
        self.on_threads(|| match asked.solver().solve_alone(&Query::route(what_if.clone()), Share::FIRST_QUERY) {
            Verdict::Wins(witness) => {
                why.reachable = Answer::Yes;
                let Some(steps) = witness.and_then(|witness| route::shortened(&asked.graph, &what_if, witness.steps()))
                else {
                    return;
                };
                let route = Route::new(&self.graph, &WhatIf::default(), &steps);
                why.milestones = route::milestones(&asked.graph, &steps, route.steps());
                why.route = Some(route);
            }
            Verdict::Loses => {
                let marks = Tricks::new(&asked).map(|tricks| {
                    tricks.proved_marks(std::slice::from_ref(&what_if), Share::FIRST_QUERY, Share::QUESTION)
                });
                let Mark { kind, tricks } = marks.and_then(|mut marks| marks.pop()).unwrap_or(Mark::HARD);
                (why.reachable, why.blocked, why.tricks) = (Answer::No, Some(kind), tricks);
                (why.missing, why.missing_proved) = asked.missing(&what_if, options.limit);
                why.blocked_steps = asked.blocked_steps(&what_if, options.limit);
            }
            // A route may be too long to find where the lower bound needs none.
            Verdict::Unknown(_) if asked.solver().each_must_win(std::slice::from_ref(&what_if))[0] => {
                why.reachable = Answer::Yes
            }
            Verdict::Unknown(blame) => why.blame = Some(blame),
        });
        Ok(why)
    }
}
