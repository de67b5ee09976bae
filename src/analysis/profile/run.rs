//! Asks a question with the meter on, and keeps what came of it in a form that two runs can be compared by.

use std::collections::BTreeMap;
use std::sync::Arc;

use tracing::info_span;

use crate::analysis::required::Work;
use crate::analysis::{
    Analyzer, Answer, Cause, Diff, Error, Fill, FillOptions, NeedsOptions, Options, RequiredOptions, SoftlockOptions,
    Verdict, Version,
};
use crate::model::Graph;
use crate::solve::{Meter, Readings};

/// The question that a [`Profile`](super::Profile) is of.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Profiled<'a> {
    /// With locations.
    Required,
    /// The verdict and the first trap.
    Softlock,
    /// Of every location.
    Needs,
    /// Of seed 1. A game with nothing to place has all its pickups shuffled.
    Fill,
    /// From the old version to the new, which is the game that is profiled.
    Diff([&'a Version; 2]),
}

pub struct Run {
    pub analyzer: Analyzer,
    pub work: Work,
    pub readings: Readings,
    pub answers: Answers,
}

#[derive(Default)]
pub struct Answers {
    /// Each thing that was asked about, with its answer.
    pub settled: BTreeMap<String, String>,
    pub open: Vec<String>,
    /// What multiplied the states, in the graph's terms.
    pub blamed: Vec<String>,
    /// Whether the game is proved unwinnable, which makes every question cheap.
    pub is_lost: bool,
}

impl Profiled<'_> {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Required => "required --locations",
            Self::Softlock => "softlock",
            Self::Needs => "needs",
            Self::Fill => "fill",
            Self::Diff(_) => "diff",
        }
    }
}

impl Run {
    /// On `graph`, with the options of `like` but for the budget.
    pub fn new(like: &Analyzer, graph: Graph, budget: u64, question: Profiled<'_>) -> Result<Self, Error> {
        let (origin, given) = &*like.inputs;
        let options = Options { meter: Meter::counting(), budget, ..given.clone() };
        let mut analyzer = like.with_graph(graph);
        (analyzer.inputs, analyzer.budget) = (Arc::new((origin.clone(), options.clone())), budget);
        let mut work = Work::default();
        work.phases.push(("load", like.reading));
        let answers = match question {
            Profiled::Required => required(&analyzer, &mut work),
            Profiled::Softlock => work.phase("softlock", info_span!("softlock"), |_| softlock(&analyzer)),
            Profiled::Needs => work.phase("needs", info_span!("needs"), |_| needs(&analyzer)),
            Profiled::Fill => work.phase("fill", info_span!("fill"), |_| fill(&analyzer)),
            Profiled::Diff(versions) => work.phase("diff", info_span!("diff"), |_| diff(versions, &options)),
        }?;
        Ok(Self { analyzer, work, readings: options.meter.take(), answers })
    }

    pub fn total(&self) -> u64 {
        self.readings.methods.values().map(|usage| usage.work).sum()
    }
}

impl Answers {
    fn add(&mut self, subject: &str, answer: Option<String>) {
        match answer {
            Some(answer) => _ = self.settled.insert(subject.to_owned(), answer),
            None => self.open.push(subject.to_owned()),
        }
    }
}

fn required(analyzer: &Analyzer, work: &mut Work) -> Result<Answers, Error> {
    analyzer.check_placed()?;
    work.phase("load", info_span!("prepare"), |_| analyzer.prepare());
    let options = RequiredOptions { locations: true, ..RequiredOptions::default() };
    let found = analyzer.on_threads(|| analyzer.settle_required(&options, work));
    let mut answers =
        Answers { blamed: found.blame.map(|blame| blame.multiplied_by).unwrap_or_default(), ..Answers::default() };
    answers.is_lost = found.winnable == Answer::No;
    answers.add(
        "whether the game can be won",
        (found.winnable != Answer::Unknown).then(|| format!("{:?}", found.winnable)),
    );
    for (item, copies) in found.required.iter().chain(found.optional.iter().map(|item| (item, &0))) {
        answers.add(item, (!found.undecided_counts.contains_key(item)).then(|| copies.to_string()));
    }
    found.undecided.iter().chain(found.undecided_locations.iter().flatten()).for_each(|name| answers.add(name, None));
    for location in analyzer.graph.locations.iter().map(|location| &location.name) {
        let is_among =
            |names: &Option<Vec<String>>| names.as_ref().is_some_and(|names| names.binary_search(location).is_ok());
        if !is_among(&found.undecided_locations) {
            answers.add(location, Some(is_among(&found.required_locations).to_string()));
        }
    }
    Ok(answers)
}

fn softlock(analyzer: &Analyzer) -> Result<Answers, Error> {
    let (found, mut answers) = (analyzer.softlock(&SoftlockOptions::default())?, Answers::default());
    answers.is_lost = found.verdict == Verdict::Unwinnable;
    answers.add("the verdict", (found.verdict != Verdict::Unknown).then(|| format!("{:?}", found.verdict)));
    for cause in found.unsettled.into_iter().flat_map(|unsettled| unsettled.causes) {
        match cause {
            Cause::TooManyPlaces { variables: names } | Cause::Choices { depends_on: names } => {
                answers.blamed.extend(names)
            }
            Cause::Step { step, .. } => answers.blamed.push(step),
            Cause::NotModelled { .. } => {}
        }
    }
    Ok(answers)
}

fn needs(analyzer: &Analyzer) -> Result<Answers, Error> {
    let mut answers = Answers::default();
    for (location, needs) in analyzer.all_needs(&NeedsOptions::default())?.locations {
        answers.add(&location, (!needs.over_budget).then(|| needs.formula.to_string()));
    }
    Ok(answers)
}

fn fill(analyzer: &Analyzer) -> Result<Answers, Error> {
    let graph = &analyzer.graph;
    let options =
        FillOptions { shuffle: graph.pool.is_empty() && graph.placement.shuffled.is_empty(), ..FillOptions::default() };
    let exists = match analyzer.fill(1, &options)? {
        Fill::Placed(_) => Some(true),
        Fill::Failed(unfilled) => unfilled.impossible.then_some(false),
    };
    let mut answers = Answers { is_lost: exists == Some(false), ..Answers::default() };
    answers.add("whether a placement works", exists.map(|exists| exists.to_string()));
    Ok(answers)
}

fn diff([old, new]: [&Version; 2], options: &Options) -> Result<Answers, Error> {
    let (found, mut answers) = (Diff::between(old, new, options)?, Answers::default());
    answers.add(
        "whether the edits have an effect",
        (found.has_effect || found.proved).then(|| found.has_effect.to_string()),
    );
    Ok(answers)
}
