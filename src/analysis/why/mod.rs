//! Why a place or an item can be reached, by a short route, or why it cannot.

mod blocked;
mod causes;
mod conflict;
mod cut;
mod fatal;
mod frontier;
mod missing;
mod required;
mod route;

use serde::Serialize;
use tracing::info_span;

pub use self::causes::{BlockedStep, Conflict, FatalStep, NoWayIn, RoundTrip};
use self::frontier::Frontier;
pub use self::required::WhyRequired;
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
    /// The most sets of missing items, and the most causes of one kind.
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
    /// Items that are ruled out. If there are any here, `blocked_steps` are steps that ask for them and that cut the
    /// target off by themselves: it stays out of reach even if all other steps may use the items.
    pub cut_off_without: Vec<String>,
    /// Places on the way that no step leads into.
    pub no_way_in: Vec<NoWayIn>,
    /// A play would have to take one of these, and cannot get there after any of them.
    pub fatal_steps: Vec<FatalStep>,
    /// Terms that no one play can meet together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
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
        let name = target.map(|target| match target {
            Target::Item(item) => graph.items[item].name.clone(),
            Target::Location(location) => graph.locations[location].name.clone(),
            Target::Spot(spot) => graph.spots[spot].name.clone(),
        });
        let asked = self.with_graph(graph);
        Ok(self.on_threads(|| {
            let verdict = asked.solver().solve_alone(&Query::route(what_if.clone()), Share::FIRST_QUERY);
            let mut why = Why { target: name, ..asked.explain(&what_if, verdict, options.limit) };
            if why.reachable == Answer::No {
                (why.missing, why.missing_proved) = asked.missing(&what_if, options.limit);
            }
            // The route is replayed with the options that it was asked with, and these rule the items out already.
            why.route = why.route.map(Route::without_what_if);
            why
        }))
    }

    /// Gives the grounds for `verdict`, which is about the goal under `what_if`. It does not look for missing items.
    fn explain(&self, what_if: &WhatIf, verdict: Verdict, limit: usize) -> Why {
        let graph = &self.graph;
        let mut why = Why {
            target: None,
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
            cut_off_without: Vec::new(),
            no_way_in: Vec::new(),
            fatal_steps: Vec::new(),
            conflict: None,
            assumptions: graph.assumptions.clone(),
        };
        match verdict {
            Verdict::Wins(witness) => {
                why.reachable = Answer::Yes;
                if let Some(steps) = witness.and_then(|witness| route::shortened(graph, what_if, witness.steps())) {
                    let route = Route::new(graph, what_if, &steps);
                    why.milestones = route::milestones(graph, &steps, route.steps());
                    why.route = Some(route);
                }
            }
            Verdict::Loses => {
                let marks = Tricks::new(self).map(|tricks| {
                    tricks.proved_marks(std::slice::from_ref(what_if), &[], Share::FIRST_QUERY, Share::QUESTION)
                });
                let Mark { kind, tricks } = marks.and_then(|mut marks| marks.pop()).unwrap_or(Mark::HARD);
                (why.reachable, why.blocked, why.tricks) = (Answer::No, Some(kind), tricks);
                self.add_causes(&mut why, what_if, limit);
            }
            // A route may be too long to find where the lower bound needs none.
            Verdict::Unknown(_) if self.solver().each_must_win(std::slice::from_ref(what_if))[0] => {
                why.reachable = Answer::Yes
            }
            Verdict::Unknown(blame) => why.blame = Some(blame),
        }
        why
    }

    /// Tries the plainest kinds of cause first. The last kind fits any game that cannot be won.
    fn add_causes(&self, why: &mut Why, what_if: &WhatIf, limit: usize) {
        let frontier = Frontier::new(self, what_if);
        if let Some(steps) = self.cut(what_if, &frontier) {
            why.blocked_steps = steps;
            why.cut_off_without =
                what_if.at_most.iter().map(|&(item, _)| self.graph.items[item].name.clone()).collect();
            return;
        }
        if frontier.wins() {
            why.fatal_steps = self.fatal_steps(what_if, limit);
        } else {
            (why.blocked_steps, why.no_way_in) = frontier.obstacles(limit);
        }
        why.conflict = self.conflict(what_if, &frontier, conflict::spending(self));
        if why.conflict.is_none()
            && why.blocked_steps.is_empty()
            && why.no_way_in.is_empty()
            && why.fatal_steps.is_empty()
        {
            why.conflict = self.conflict(what_if, &frontier, conflict::every_term(self));
        }
    }
}
