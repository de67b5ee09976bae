//! A set of locations that wins, from which none can be spared.
//!
//! A location outside the set gives nothing, as in `required --locations`. The pickups are settled first, with every event
//! still happening, and then the events.

mod selection;
mod smallest;

use serde::Serialize;
use tracing::info_span;

use self::selection::Selection;
use super::{Analyzer, Answer, Error};
use crate::model::{LocationId, LocationRole};
use crate::play::{Route, WhatIf};
use crate::solve::{Blame, Query, Share};

/// What [`Analyzer::playthrough`] looks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlaythroughOptions {
    /// Search for the fewest pickups that win.
    pub smallest: bool,
}

/// Locations that are enough to win, when all the others give nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Playthrough {
    /// Unless this is yes, there are no spheres and no route.
    pub winnable: Answer,
    /// Each sphere holds the locations that the items of the earlier ones bring into reach, sorted by name.
    pub spheres: Vec<Vec<Pickup>>,
    /// The locations that were kept without proof that they are needed. With none, the playthrough is minimal.
    pub undecided: Vec<String>,
    /// If the smallest was asked for: yes if no win takes fewer pickups, and unknown if the budget ran out first.
    pub smallest: Option<Answer>,
    /// A play that wins with these locations. `None` if a win is proved, but the budget ran out before one was found.
    pub route: Option<Route>,
    /// Why it is unknown whether the game can be won.
    pub blame: Option<Blame>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// One location of a [`Playthrough`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Pickup {
    /// Its full name.
    pub location: String,
    /// What it gives.
    pub item: String,
    /// Whether that is an event.
    pub event: bool,
}

impl Analyzer {
    /// A minimal playthrough, as spoiler logs print it.
    pub fn playthrough(&self, options: &PlaythroughOptions) -> Result<Playthrough, Error> {
        self.check_placed()?;
        Ok(self.on_threads(|| info_span!("playthrough").in_scope(|| self.find_playthrough(options))))
    }

    fn find_playthrough(&self, options: &PlaythroughOptions) -> Playthrough {
        let (graph, solver) = (&self.graph, self.solver());
        let mut verdict = solver.solve_alone(&Query::route(WhatIf::default()), Share::FIRST_QUERY);
        if verdict.wins().is_none() {
            // The lower bound can prove a win for which no route was found.
            let bounds = solver.solve(&Query::default(), Share::FIRST_QUERY, &crate::solve::Budget::new(0)).verdict;
            verdict = if bounds.wins().is_some() { bounds } else { verdict };
        }
        let mut answer = Playthrough {
            winnable: verdict.wins().into(),
            spheres: Vec::new(),
            undecided: Vec::new(),
            smallest: None,
            route: None,
            blame: verdict.blame(),
            assumptions: graph.assumptions.clone(),
        };
        if answer.winnable != Answer::Yes {
            return answer;
        }
        let is_pickup = |location: LocationId| graph.locations[location].role == LocationRole::Check;
        let mut selection = Selection::new(solver, self.candidates(), verdict.into_witness());
        selection.shrink(&is_pickup);
        if options.smallest {
            let is_proved = smallest::search(&mut selection, &is_pickup);
            answer.smallest = Some(if is_proved { Answer::Yes } else { Answer::Unknown });
        }
        let undecided = selection.shrink(&|_| true);
        answer.undecided = undecided.iter().map(|&location| graph.locations[location].name.clone()).collect();
        answer.undecided.sort_unstable();
        answer.route = selection.route();
        for sphere in selection.spheres() {
            let mut pickups: Vec<Pickup> = sphere.into_iter().map(|location| self.pickup(location)).collect();
            pickups.sort_unstable();
            answer.spheres.push(pickups);
        }
        answer
    }

    /// The locations that are yet to be visited, and whose item can make a difference.
    fn candidates(&self) -> Vec<LocationId> {
        let (graph, matters) = (&self.graph, &self.supply().matters);
        let is_candidate = |&id: &LocationId| {
            let mut items = graph.locations[id].steps.iter().filter_map(|&step| graph.item_of(&graph.steps[step]));
            items.any(|item| matters[item])
        };
        graph.locations_to_visit().filter(is_candidate).collect()
    }

    fn pickup(&self, location: LocationId) -> Pickup {
        let (graph, location) = (&self.graph, &self.graph.locations[location]);
        let mut items: Vec<&str> = (location.steps.iter())
            .filter_map(|&step| Some(graph.items[graph.item_of(&graph.steps[step])?].name.as_str()))
            .collect();
        items.sort_unstable();
        items.dedup();
        Pickup {
            location: location.name.clone(),
            item: items.join(" or "),
            event: location.role == LocationRole::Event,
        }
    }
}
