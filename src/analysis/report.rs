//! The answers that make up a report.

use super::tracker::Tracker;
use super::{
    Analyzer, ChartOptions, Check, CheckOptions, Error, Game, MapOptions, Options, Picture, Required, RequiredOptions,
    Softlock, SoftlockOptions,
};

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
    /// The game's file or folder, and the others that it was read with.
    pub(crate) inputs: Vec<String>,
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
    pub chart: Picture,
    pub spheres: Vec<Vec<String>>,
    pub softlock: Option<Softlock>,
    /// The map, with the way into the first trap.
    pub trap: Option<Picture>,
}

impl Game {
    /// Asks every question that a report answers. With items yet to be placed, it leaves out those that depend on them.
    pub fn report(self, options: &Options, report: &ReportOptions) -> Result<Report, Error> {
        let check = (!report.no_check).then(|| self.clone().check(options, &CheckOptions::default())).transpose()?;
        let inputs = std::iter::once(&self.path).chain(&self.companions).cloned().collect();
        let analyzer = Analyzer::new(self, options)?;
        Ok(Report {
            placed: analyzer.check_placed().is_ok().then(|| Placed::new(&analyzer, report)).transpose()?,
            tracker: analyzer.tracker(),
            map: analyzer.map(&MapOptions::default())?,
            check,
            inputs,
            name: analyzer.graph.name,
            assumptions: analyzer.graph.assumptions,
        })
    }
}

impl Placed {
    fn new(analyzer: &Analyzer, options: &ReportOptions) -> Result<Self, Error> {
        let required =
            analyzer.required(&RequiredOptions { choices: true, marks: true, ..RequiredOptions::default() })?;
        let softlock = (!options.no_softlock).then(|| analyzer.softlock(&SoftlockOptions::default())).transpose()?;
        let trap = softlock.iter().flat_map(|softlock| &softlock.traps).next();
        Ok(Self {
            chart: analyzer.chart_of(&ChartOptions::default(), &required)?,
            spheres: analyzer.spheres()?,
            trap: trap.map(|trap| analyzer.trap_map(trap, &MapOptions::default())).transpose()?,
            required,
            softlock,
        })
    }
}
