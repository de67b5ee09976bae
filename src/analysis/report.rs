//! The answers that make up a report.

use std::path::PathBuf;

use super::picture::Trail;
use super::tracker::Tracker;
use super::{
    Analyzer, Answer, ChartOptions, Check, CheckOptions, Error, Game, MapOptions, Options, Picture, Required,
    RequiredOptions, Softlock, SoftlockOptions, Why, WhyOptions,
};
use crate::model::shareable;
use crate::read::LoadOptions;

/// What to leave out of a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportOptions {
    /// In a large game, the hunt for a softlock takes longer than all the rest.
    pub no_softlock: bool,
    /// Leaves out the lint.
    pub no_check: bool,
}

/// All that is known of a game. [`Report::html`] writes it as one page.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) name: String,
    /// The game's file or folder.
    pub(crate) path: String,
    pub(crate) supposed: Vec<String>,
    pub(crate) tracker: Tracker,
    pub(crate) map: Picture,
    /// `None` while some items are yet to be placed.
    pub(crate) placed: Option<Placed>,
    pub(crate) check: Option<Check>,
    pub(crate) assumptions: Vec<String>,
}

/// The answers that depend on where items lie.
#[derive(Clone, Debug)]
pub struct Placed {
    pub required: Required,
    /// Set if the game cannot be won.
    pub why_not: Option<Why>,
    pub chart: Picture,
    pub spheres: Vec<Vec<String>>,
    pub softlock: Option<Softlock>,
    /// The map, with the way into the first trap.
    pub trap: Option<Picture>,
}

impl Game {
    /// Asks every question that a report answers. With items yet to be placed, it leaves out those that depend on them.
    pub fn report(mut self, options: &Options, report: &ReportOptions) -> Result<Report, Error> {
        self.graph.sources.files.iter_mut().for_each(|file| file.path = shareable(&file.path).to_owned());
        let check = (!report.no_check).then(|| self.clone().check(options, &CheckOptions::default())).transpose()?;
        let (path, supposed) = (shareable(&self.path).to_owned(), supposed(&self.origin.options, options));
        let analyzer = Analyzer::new(self, options)?;
        let placed = analyzer.check_placed().is_ok().then(|| Placed::new(&analyzer, report)).transpose()?;
        let required = placed.as_ref().map(|placed| &placed.required.required);
        Ok(Report {
            map: analyzer.marked_map(&MapOptions::default(), None, required)?,
            tracker: analyzer.tracker(),
            placed,
            check,
            path,
            supposed,
            name: analyzer.graph.name,
            assumptions: analyzer.graph.assumptions,
        })
    }
}

impl Placed {
    fn new(analyzer: &Analyzer, options: &ReportOptions) -> Result<Self, Error> {
        let required =
            analyzer.required(&RequiredOptions { choices: true, marks: true, ..RequiredOptions::default() })?;
        let why_not = (required.winnable == Answer::No).then(|| analyzer.why(None, &WhyOptions::default()));
        let repairing = SoftlockOptions { fix: required.winnable != Answer::No, ..SoftlockOptions::default() };
        let mut softlock = (!options.no_softlock).then(|| analyzer.softlock(&repairing)).transpose()?;
        if let Some(without_trap) = softlock.as_mut().filter(|softlock| softlock.traps.is_empty()) {
            without_trap.fixes = None;
        }
        let trap = softlock.iter().flat_map(|softlock| &softlock.traps).next();
        let trail = trap.map(|trap| Trail::of_trap(&analyzer.graph, trap)).transpose()?;
        let marked = |trail: Trail| analyzer.marked_map(&MapOptions::default(), Some(&trail), Some(&required.required));
        Ok(Self {
            chart: analyzer.chart_of(&ChartOptions::default(), &required)?,
            spheres: analyzer.spheres()?,
            trap: trail.map(marked).transpose()?,
            why_not: why_not.transpose()?,
            required,
            softlock,
        })
    }
}

/// Each way in which the options make the game that is asked about differ from its own files, in a few words.
pub fn supposed(load: &LoadOptions, options: &Options) -> Vec<String> {
    // Every field is named, so that a new option cannot be left out unnoticed.
    let LoadOptions { spoiler, placement, settings, set, tricks, tables: _, files: _, keep_switches: _, memo: _ } =
        load;
    let Options {
        have,
        without,
        start,
        after,
        context,
        avoid,
        goal,
        overdraft,
        budget: _,
        threads: _,
        simd: _,
        merge: _,
        meter: _,
    } = options;
    let file = |what: &str, path: &Option<PathBuf>| {
        path.as_ref().map(|path| format!("{what} {}", shareable(&path.to_string_lossy())))
    };
    let mut said: Vec<String> = Vec::new();
    said.extend(file("the seed in", spoiler));
    said.extend(file("the placement in", placement));
    said.extend(file("the settings in", settings));
    said.extend(tricks.map(|level| format!("tricks at level {level}")));
    said.extend(set.iter().map(|(name, value)| format!("{name} set to {value}")));
    said.extend(have.iter().map(|(item, copies)| format!("starting with {copies} more {item}")));
    said.extend(without.iter().map(|item| format!("{item} ruled out")));
    said.extend(start.iter().map(|spot| format!("starting at {spot}")));
    said.extend(file("starting after the route in", after));
    said.extend(context.iter().map(|(variable, value)| format!("{variable} starting as {value}")));
    said.extend(avoid.iter().map(|step| format!("{step} ruled out")));
    said.extend(goal.iter().map(|goal| match goal.as_str() {
        "all" => "every location and spot added to the goal".to_owned(),
        _ => format!("{goal} as the goal"),
    }));
    if *overdraft {
        said.push("only the flat part of a price needed at hand".to_owned());
    }
    said
}
