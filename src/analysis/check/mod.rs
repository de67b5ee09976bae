//! Looks a game over for what its author probably did not mean. Every finding is proved: none is a guess.

mod allow;
mod closures;
mod entries;
mod grouping;
mod harm;
mod items;
mod lint;
mod places;
mod returns;
mod rules;
mod solver;
mod steps;
mod survey;
mod variables;

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

use self::grouping::Grouping;
use self::lint::Lint;
use self::survey::Survey;
use super::{Analyzer, Error, Game, Options};
use crate::compile::Class;
use crate::model::{Sources, Span};

use crate::read::{self, Problem};
use crate::solve::{Cache, Query, Share};

/// What [`Game::check`] leaves out.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Findings to leave out: `ID`, or `ID=NAME` for those about something with `NAME` in its name.
    pub allow: Vec<String>,
}

/// What a game's author probably did not mean.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Errors first, and within a level by id and position.
    pub findings: Vec<Finding>,
    /// How many more findings were allowed.
    pub allowed: usize,
    /// What each context variable is used as. Empty if the game does not load.
    pub classes: BTreeMap<String, Class>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    #[serde(skip)]
    pub(crate) sources: Sources,
}

/// One mistake, or several with one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of finding, as in `unreachable-spot`. It never changes.
    pub id: &'static str,
    /// How serious it is.
    pub level: Level,
    /// What is wrong, in one line.
    pub message: String,
    /// `None` for a finding about the game as a whole, as are `line` and `column`, which count from 1.
    pub file: Option<String>,
    /// The line in `file`.
    pub line: Option<usize>,
    /// The column in that line, in characters.
    pub column: Option<usize>,
    /// What to do about it.
    pub help: Option<String>,
    /// Every spot, step, item or variable that it is about. The message may list only the first few.
    pub names: Vec<String>,
    #[serde(skip)]
    pub(crate) span: Option<Span>,
    #[serde(skip)]
    grouping: Option<Grouping>,
    /// See `Problem::usage`.
    #[serde(skip)]
    usage: Option<String>,
}

/// How serious a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// The game does not load, or cannot be played as it was surely meant to be.
    Error,
    /// Something that was written has no effect.
    Warning,
    /// Worth knowing, and often meant.
    Note,
}

impl Game {
    /// Lints the game. Its warnings are among the findings.
    pub fn check(mut self, options: &Options, check: &CheckOptions) -> Result<Check, Error> {
        let mut findings: Vec<Finding> = std::mem::take(&mut self.warnings).into_iter().map(Finding::from).collect();
        let mut analyzer = Analyzer::new(self, options)?;
        let unplaced = items::offer_unplaced(&mut analyzer.graph, &mut findings);

        let classes = analyzer.on_threads(|| analyzer.lint(!unplaced, &mut findings));
        let graph = analyzer.graph;
        Ok(Check { classes, assumptions: graph.assumptions, ..Check::new(findings, graph.sources, check) })
    }
}

impl Analyzer {
    /// Adds to `findings`, and returns each variable's class.
    fn lint(&self, is_placed: bool, findings: &mut Vec<Finding>) -> BTreeMap<String, Class> {
        let (graph, _span) = (&self.graph, info_span!("check").entered());
        let (as_set, loosened) = rayon::join(|| Survey::as_set(self), || Survey::under_any_settings(self));
        // What a trick or a setting would open is no mistake.
        let widest = loosened.as_ref().unwrap_or(&as_set);
        // Without a seed, the settings given are those of no game in particular.
        if !graph.lacks_seed {
            // A game that is large beside the budget is left to `required`.
            let is_searched = is_placed
                && !as_set.compiled.exact
                && Share::TRIAL.of(self.budget) > as_set.compiled.compile_cost() as u64;
            let cache = Cache::default();
            let solver = self.solver_on(&as_set.compiled, &cache);
            let is_lost = || solver.solve_alone(&Query::default(), Share::TRIAL).wins() == Some(false);
            if !as_set.may_win || (is_searched && is_lost()) {
                findings.push(
                    Lint::UNWINNABLE
                        .at(None, "no play wins the game", [])
                        .help("`spotflood why` shows what is missing"),
                );
            }
            returns::lint(graph, &as_set, findings);
        }
        closures::lint(graph, &as_set, findings);
        items::lint(self, &as_set, widest, findings);
        variables::lint(graph, findings);
        places::lint(graph, widest, findings);
        steps::lint(graph, widest, findings);
        if graph.written.is_generated {
            harm::lint(graph, &items::supply(graph), findings);
        } else {
            rules::lint(graph, findings);
        }
        graph
            .variables
            .iter()
            .map(|variable| variable.name.clone())
            .zip(as_set.compiled.context.classes.iter().copied())
            .collect()
    }
}

impl Check {
    /// The mistakes that kept a game from loading, as findings. An error that is not about the text of a file, such as
    /// a path that leads nowhere, is handed back.
    #[cfg(feature = "cli")]
    pub(crate) fn of_unloadable(error: Error, check: &CheckOptions) -> Result<Self, Error> {
        if error.problems.iter().any(|problem| problem.level == read::Level::Error && problem.span.is_none()) {
            return Err(error);
        }
        Ok(Self::new(error.problems.into_iter().map(Finding::from).collect(), *error.sources, check))
    }

    /// With help that names flags, where there is any.
    #[cfg(feature = "cli")]
    pub(crate) fn for_command(mut self) -> Self {
        self.findings.iter_mut().for_each(|finding| finding.help = finding.usage.take().or(finding.help.take()));
        self
    }

    fn new(mut findings: Vec<Finding>, sources: Sources, options: &CheckOptions) -> Self {
        let allowed = allow::apply(&mut findings, &sources, &options.allow);
        findings.sort_by_key(|finding| (finding.level, finding.id, finding.span));
        let mut findings = grouping::fold(findings);
        locate(&mut findings, &sources);
        Self { findings, allowed, classes: BTreeMap::new(), assumptions: Vec::new(), sources }
    }

    /// How many findings have this level.
    pub fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}

impl Error {
    /// Each mistake as data, errors first.
    ///
    /// ```
    /// use spotflood::{Game, LoadOptions};
    ///
    /// let text = "start: Hal\ngoal: {at: Hall}\nspots: {Hall: {}}";
    /// let findings = Game::parse("hall.yaml", text, &LoadOptions::default()).unwrap_err().findings();
    /// assert_eq!((findings[0].id, findings[0].line), ("unknown-spot", Some(1)));
    /// ```
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<Finding> = self.problems.iter().cloned().map(Finding::from).collect();
        findings.sort_by_key(|finding| (finding.level, finding.span));
        locate(&mut findings, &self.sources);
        findings
    }
}

/// Fills in each finding's file, line and column.
fn locate(findings: &mut [Finding], sources: &Sources) {
    let mut lines: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for finding in findings {
        let Some(span) = finding.span else { continue };
        let (text, start) = (&sources.files[span.file].text, span.start as usize);
        let ends = lines.entry(span.file).or_insert_with(|| text.match_indices('\n').map(|(at, _)| at + 1).collect());
        let line = ends.partition_point(|&end| end <= start);
        let before = text.get(line.checked_sub(1).map_or(0, |previous| ends[previous])..start).unwrap_or_default();
        finding.file = Some(sources.path(span).to_owned());
        (finding.line, finding.column) = (Some(line + 1), Some(before.chars().count() + 1));
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let level = if problem.level == read::Level::Error { Level::Error } else { Level::Warning };
        Self {
            help: problem.help,
            usage: problem.usage,
            ..Lint { id: problem.id, level }.at(problem.span, problem.message, [])
        }
    }
}
