//! Which items, and which locations, every winning play needs.
//!
//! The flood refutes what it can, all at once. Unless it is exact, routes and search then settle the rest one by one.

mod importance;
mod insight;
mod prove;
mod question;
mod refute;
mod work;

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::{debug_span, info_span};

pub use self::importance::Importance;
use self::prove::{Case, Proof, Prover};
pub(super) use self::question::{Question, Supply};
use self::refute::{Implied, Refuter};
pub(super) use self::work::Work;
use super::{Analyzer, Answer, Counts, Error, Mark};
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole};
use crate::play::Route;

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
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// The winning routes behind `optional`, if the options ask for them.
    #[serde(skip)]
    pub routes: Vec<WinningRoute>,
    /// The item at each of the locations listed.
    #[serde(skip)]
    pub(crate) contents: BTreeMap<String, String>,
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
        Ok(self.on_threads(|| self.with_insight(self.settle_required(&options, &mut Work::default()), &options)))
    }

    pub(super) fn settle_required(&self, options: &RequiredOptions, work: &mut Work) -> Required {
        let (graph, compiled) = (&self.graph, self.compiled());
        let supply = self.supply();
        let items: Vec<ItemId> = self.listed_items().collect();
        let is_asked =
            |&location: &LocationId| options.locations && graph.locations[location].role != LocationRole::Automatic;
        let (mut locations, mut sole_sources) = (Vec::new(), Vec::new());
        for location in graph.locations.indices().filter(is_asked) {
            match supply.sole_source(compiled, location).filter(|item| items.binary_search(item).is_ok()) {
                Some(item) => sole_sources.push((location, item)),
                None => locations.push(location),
            }
        }
        let spent_first = work.phase("flood", debug_span!("thresholds"), || self.spent_first());
        let is_started_with = |item: ItemId| {
            graph.start.have.iter().chain(&graph.start.held).any(|&(own, copies)| own == item && copies > 0)
        };
        let watched: Vec<ItemId> =
            items.iter().copied().filter(|&item| options.implications && !is_started_with(item)).collect();
        let items_first = items.iter().map(|&item| Question::AtMost(item, 0));
        let mut cases: Vec<Case> =
            items_first.chain(locations.into_iter().map(Question::Empty)).map(Case::new).collect();
        // Refillables make a flood many times dearer and decide few questions, so they are left to the search.
        let coarse = !compiled.context.levels.is_empty() && !options.implications && !compiled.exact;
        let refuter = Refuter { compiled, lanes: &self.lanes, supply, spent_first, watched: &watched, coarse };
        let implied = work.phase("flood", info_span!("flood"), || refuter.refute(&mut cases));

        let mut prover =
            Prover { analyzer: self, supply, spent_first, cases, proofs: Vec::new(), searches: Vec::new() };
        let mut winnable = if implied.is_some() { Answer::Yes } else { Answer::No };
        if implied.is_some() && (options.routes || !compiled.exact) {
            winnable = work.phase("route", info_span!("route"), || prover.win());
            let precise = Refuter { coarse: false, ..refuter };
            if coarse
                && winnable == Answer::Unknown
                && work.phase("flood", info_span!("flood"), || precise.refute(&mut prover.cases)).is_none()
            {
                winnable = Answer::No;
            }
            if winnable == Answer::Yes {
                work.phase("prove", info_span!("prove"), || prover.settle_the_rest());
            }
        }
        if implied.is_some() && compiled.exact {
            winnable = Answer::Yes;
            prover
                .cases
                .iter_mut()
                .filter(|case| case.wins == Answer::Unknown)
                .for_each(|case| case.wins = Answer::Yes);
        }

        work.searches = std::mem::take(&mut prover.searches);
        work.phase("report", info_span!("report"), || {
            let mut required = Required::new(graph, winnable, options);
            if winnable != Answer::No {
                required.take_in(graph, &prover.cases, &sole_sources);
                required.implies =
                    implied.filter(|_| options.implications).map(|implied| implications(graph, &watched, &implied));
                let proofs = prover.proofs.iter().filter(|_| options.routes);
                required.routes = proofs.map(|proof| WinningRoute::new(graph, proof, &sole_sources)).collect();
            }
            required
        })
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
            assumptions: graph.assumptions.clone(),
            routes: Vec::new(),
            contents: BTreeMap::new(),
            held: graph.start.held.iter().map(|&(item, _)| graph.items[item].name.clone()).collect(),
        }
    }

    fn take_in(&mut self, graph: &Graph, cases: &[Case], sole_sources: &[(LocationId, ItemId)]) {
        let mut wins_without: Vec<Answer> = vec![Answer::Yes; graph.items.len()];
        for case in cases {
            match case.question {
                Question::AtMost(item, least) => {
                    wins_without[item.index()] = self.take_in_item(graph, item, least, case)
                }
                Question::Empty(location) => self.take_in_location(graph, location, case.wins),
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
    fn take_in_item(&mut self, graph: &Graph, item: ItemId, least: u32, case: &Case) -> Answer {
        let name = &graph.items[item].name;
        self.events.extend((graph.items[item].kind == ItemKind::Event).then(|| name.clone()));
        if least == 0 {
            if case.wins == Answer::Yes { &mut self.optional } else { &mut self.undecided }.push(name.clone());
            return case.wins;
        }
        self.required.insert(name.clone(), least);
        if case.wins != Answer::Yes && self.winnable == Answer::Yes {
            self.undecided_counts.insert(name.clone(), (case.enough < u32::MAX).then_some(case.enough));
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
    fn new(graph: &Graph, proof: &Proof, sole_sources: &[(LocationId, ItemId)]) -> Self {
        let (mut enough, mut locations) = (BTreeMap::new(), Vec::new());
        for &question in &proof.answers {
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
        Self { route: Route::new(graph, &proof.what_if, &proof.steps), enough, optional_locations }
    }
}
