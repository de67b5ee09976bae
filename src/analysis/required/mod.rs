//! Which items, and which locations, every winning play needs.
//!
//! The flood refutes what it can, all at once. Unless it is exact, routes and search then settle the rest one by one.

mod importance;
mod insight;
mod prove;
mod refute;
mod status;
mod work;

use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Serialize;
use tracing::{debug_span, info_span};

pub use self::importance::Importance;
use self::prove::{Certificate, Prover};
use self::refute::{Implied, Refuter};
use self::status::QuestionStatus;
pub(super) use self::work::Work;
use super::withholding::Question;
use super::{Analyzer, Answer, Counts, Error, Mark};
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole};
use crate::play::{Route, WhatIf};
use crate::solve::{Blame, Share, Strategy};

/// What to work out besides the required items.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RequiredOptions {
    /// The locations that must not be empty.
    pub locations: bool,
    /// What each item implies.
    pub implications: bool,
    /// The winning routes behind the answer, even where the flood is exact and needs none.
    pub routes: bool,
    /// Whether each location is always, sometimes or never of use. This includes `locations`.
    pub importance: bool,
    /// The choices that no single item shows.
    pub choices: bool,
    /// Whether a trick would skip each required item.
    pub marks: bool,
}

/// Every list is sorted by name, and is empty if the game cannot be won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Required {
    /// Whether any play wins.
    pub winnable: Answer,
    /// No play wins with fewer copies than this, starting ones counted. Events are included.
    pub required: BTreeMap<String, u32>,
    /// The game can be won without any one of these.
    pub optional: Vec<String>,
    /// Neither was proved within the budget.
    pub undecided: Vec<String>,
    /// The required items whose count was not shown to be enough, each with the least count that was, if any.
    pub undecided_counts: BTreeMap<String, Option<u32>>,
    /// Which of the names above are events rather than pickups.
    pub events: Vec<String>,
    /// No play wins if one of these gives nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required_locations: Option<Vec<String>>,
    /// The locations that were proved neither required nor optional within the budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undecided_locations: Option<Vec<String>>,
    /// For each item that play can give, what every play holds on first gaining it. It may leave out what only a search
    /// would show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub implies: Option<BTreeMap<String, BTreeMap<String, u32>>>,
    /// Whether each location is in all, some or none of the minimal sets of locations that win.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub importance: Option<BTreeMap<String, Importance>>,
    /// Every winning play holds one entry of each of these. There may be more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<Counts>>,
    /// For each required item, whether tricks let the game be won with a copy fewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub marks: Option<BTreeMap<String, Mark>>,
    /// Why anything is undecided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// The winning routes behind `optional`, if the options ask for them.
    #[serde(skip)]
    pub routes: Vec<WinningRoute>,
    /// The item at each of the locations listed.
    #[serde(skip)]
    pub(crate) contents: HashMap<String, String>,
    /// What a route had collected before the question was asked.
    #[serde(skip)]
    pub(crate) held: Vec<String>,
}

/// A route that wins, and what that proves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningRoute {
    /// Its steps.
    pub route: Route,
    /// This many copies of each item are enough.
    pub enough: BTreeMap<String, u32>,
    /// Each of these locations may be empty.
    pub optional_locations: Vec<String>,
}

impl Analyzer {
    /// The items that every winning play needs.
    pub fn required(&self, options: &RequiredOptions) -> Result<Required, Error> {
        self.check_placed()?;
        let options = RequiredOptions { locations: options.locations || options.importance, ..options.clone() };
        Ok(self.on_threads(|| {
            let mut work = Work::default();
            let required = self.settle_required(&options, &mut work);
            self.with_insight(required, &work.route, &options)
        }))
    }

    pub(super) fn settle_required(&self, options: &RequiredOptions, work: &mut Work) -> Required {
        let (graph, compiled) = (&self.graph, self.compiled());
        let supply = self.supply();
        let items: Vec<ItemId> = self.listed_items().collect();
        let is_asked =
            |&location: &LocationId| options.locations && graph.locations[location].role != LocationRole::Automatic;
        let (mut locations, mut sole_sources) = (Vec::new(), Vec::new());
        for location in graph.locations.indices().filter(is_asked) {
            match supply.sole_sources[location].filter(|item| items.binary_search(item).is_ok()) {
                Some(item) => sole_sources.push((location, item)),
                None => locations.push(location),
            }
        }
        let solver = self.solver();
        work.phase("flood", debug_span!("thresholds"), |_| solver.spent_first());
        let is_started_with = |item: ItemId| {
            graph.start.have.iter().chain(&graph.start.held).any(|&(own, copies)| own == item && copies > 0)
        };
        let watched: Vec<ItemId> =
            items.iter().copied().filter(|&item| options.implications && !is_started_with(item)).collect();
        let items_first = items.iter().map(|&item| Question::AtMost(item, 0));
        let mut statuses: Vec<QuestionStatus> =
            items_first.chain(locations.into_iter().map(Question::Empty)).map(QuestionStatus::new).collect();
        // Refillables make a flood many times dearer and decide few questions, so they are left to the search.
        let coarse = !compiled.context.levels.is_empty() && !options.implications && !compiled.exact;
        let refuter = Refuter { solver, supply, watched: &watched, coarse };
        let implied = work.phase("flood", info_span!("flood"), |_| refuter.refute(&mut statuses));
        let (budget, certificates, blames) = (solver.budget(Share::QUESTION), Vec::new(), Vec::new());
        let mut prover =
            Prover { solver, supply, budget, statuses, keeps_routes: options.routes, certificates, blames };
        let winnable = if implied.is_some() { prover.settle(&refuter, options.routes, work) } else { Answer::No };
        work.count(
            Strategy::Bounds,
            prover.statuses.iter().filter(|status| status.wins != Answer::Unknown).count()
                - work.settled.values().sum::<usize>(),
        );
        work.route = prover.certificates.first().map(|first| first.steps.clone()).unwrap_or_default();
        work.phase("report", info_span!("report"), |_| {
            let mut required = Required::new(graph, winnable, options);
            if winnable != Answer::No {
                required.take_in(graph, &prover.statuses, &sole_sources);
                required.implies =
                    implied.filter(|_| options.implications).map(|implied| implications(graph, &watched, &implied));

                let certificates = prover.certificates.iter().filter(|_| options.routes);
                let is_open =
                    winnable == Answer::Unknown || prover.statuses.iter().any(|status| status.wins == Answer::Unknown);
                required.blame = Blame::of_all(prover.blames).filter(|_| is_open);
                required.routes =
                    certificates.map(|certificate| WinningRoute::new(graph, certificate, &sole_sources)).collect();
            }
            required
        })
    }
}

impl Prover<'_> {
    /// Settles the questions that the upper bound has left, and returns whether the game can be won.
    fn settle(&mut self, refuter: &Refuter<'_>, needs_routes: bool, work: &mut Work) -> Answer {
        let is_sure =
            !needs_routes && work.phase("flood", info_span!("lower_bound"), |_| self.confirm_by_lower_bound());
        if is_sure && self.statuses.iter().all(|status| status.wins != Answer::Unknown) {
            return Answer::Yes;
        }
        let winnable = work.phase("route", info_span!("route"), |work| self.win(work));
        if winnable == Answer::Yes {
            work.phase("prove", info_span!("prove"), |work| self.settle_the_rest(work));
        } else if winnable == Answer::Unknown && refuter.coarse {
            let precise = Refuter { coarse: false, ..*refuter };
            if work.phase("flood", info_span!("flood"), |_| precise.refute(&mut self.statuses)).is_none() {
                return Answer::No;
            }
        }
        if is_sure || (needs_routes && self.confirm_by_lower_bound()) { Answer::Yes } else { winnable }
    }

    /// Returns whether the lower bound wins the game as it is.
    fn confirm_by_lower_bound(&mut self) -> bool {
        let (solver, supply) = (self.solver, self.supply);
        let open = self.statuses.iter_mut().filter(|status| status.wins == Answer::Unknown);
        let (asked, implied): (Vec<&mut QuestionStatus>, Vec<&mut QuestionStatus>) =
            open.partition(|status| !solver.compiled.exact && !supply.is_harmless(solver.compiled, status.question));
        let what_ifs: Vec<WhatIf> =
            asked.iter().map(|status| status.question.what_if()).chain([WhatIf::default()]).collect();
        // In an exact game the two bounds are one, and the upper has been flooded already.
        let wins = if solver.compiled.exact { vec![true] } else { solver.each_must_win(&what_ifs) };
        let is_won = wins[asked.len()];
        let proved = asked.into_iter().zip(wins).filter(|&(_, wins)| wins).map(|(status, _)| status);
        proved.chain(implied.into_iter().filter(|_| is_won)).for_each(|status| status.confirm(status.question));
        is_won
    }
}

fn implications(graph: &Graph, watched: &[ItemId], implied: &Implied) -> BTreeMap<String, BTreeMap<String, u32>> {
    // Caps were tried in rising order, so the last entry for a name is its highest.
    let named = |implied: &[(ItemId, u32)]| {
        implied.iter().map(|&(item, copies)| (graph.items[item].name.clone(), copies)).collect()
    };
    let gained =
        watched.iter().filter_map(|&item| Some((graph.items[item].name.clone(), named(implied[item].as_ref()?))));
    gained.collect()
}

impl Required {
    fn new(graph: &Graph, winnable: Answer, options: &RequiredOptions) -> Self {
        Self {
            winnable,
            required: BTreeMap::new(),
            optional: Vec::new(),
            undecided: Vec::new(),
            undecided_counts: BTreeMap::new(),
            events: Vec::new(),
            required_locations: options.locations.then(Vec::new),
            undecided_locations: options.locations.then(Vec::new),
            implies: options.implications.then(BTreeMap::new),
            importance: None,
            choices: None,
            marks: None,
            blame: None,
            assumptions: graph.assumptions.clone(),
            routes: Vec::new(),
            contents: HashMap::new(),
            held: graph.start.held.iter().map(|&(item, _)| graph.items[item].name.clone()).collect(),
        }
    }

    fn take_in(&mut self, graph: &Graph, statuses: &[QuestionStatus], sole_sources: &[(LocationId, ItemId)]) {
        self.contents.reserve(sole_sources.len());
        let mut wins_without: Vec<Answer> = vec![Answer::Yes; graph.items.len()];
        for status in statuses {
            match status.question {
                Question::AtMost(item, least) => {
                    wins_without[item.index()] = self.take_in_item(graph, item, least, status)
                }
                Question::Empty(location) => self.take_in_location(graph, location, status.wins),
            }
        }
        for &(location, item) in sole_sources {
            self.take_in_location(graph, location, wins_without[item.index()]);
        }
        let locations = [&mut self.required_locations, &mut self.undecided_locations].into_iter().flatten();
        for names in [&mut self.optional, &mut self.undecided, &mut self.events].into_iter().chain(locations) {
            names.sort_unstable();
        }
    }

    /// Returns whether the game can be won with no copy.
    fn take_in_item(&mut self, graph: &Graph, item: ItemId, least: u32, status: &QuestionStatus) -> Answer {
        let name = &graph.items[item].name;
        if graph.items[item].kind == ItemKind::Event {
            self.events.push(name.clone());
        }
        if least == 0 {
            if status.wins == Answer::Yes { &mut self.optional } else { &mut self.undecided }.push(name.clone());
            return status.wins;
        }
        self.required.insert(name.clone(), least);
        if status.wins != Answer::Yes && self.winnable == Answer::Yes {
            self.undecided_counts.insert(name.clone(), (status.enough < u32::MAX).then_some(status.enough));
        }
        Answer::No
    }

    fn take_in_location(&mut self, graph: &Graph, location: LocationId, wins: Answer) {
        let location = &graph.locations[location];
        let names = match wins {
            Answer::Yes => return,
            Answer::No => &mut self.required_locations,
            Answer::Unknown => &mut self.undecided_locations,
        };
        names.get_or_insert_default().push(location.name.clone());
        self.contents.insert(location.name.clone(), graph.items_by(&location.steps));
    }
}

impl WinningRoute {
    fn new(graph: &Graph, certificate: &Certificate, sole_sources: &[(LocationId, ItemId)]) -> Self {
        let (mut enough, mut locations) = (BTreeMap::new(), Vec::new());
        for &question in &certificate.answers {
            match question {
                Question::AtMost(item, copies) => {
                    enough.insert(graph.items[item].name.clone(), copies);
                    locations.extend(
                        sole_sources.iter().filter(|source| (source.1, 0) == (item, copies)).map(|source| source.0),
                    );
                }
                Question::Empty(location) => locations.push(location),
            }
        }
        let mut optional_locations: Vec<String> =
            locations.iter().map(|&location| graph.locations[location].name.clone()).collect();
        optional_locations.sort_unstable();
        Self { route: Route::new(graph, &certificate.what_if, &certificate.steps), enough, optional_locations }
    }
}
