//! Where a question spends its work, in the terms of the game's author.

mod advice;
mod run;
mod tally;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::run::Profiled;
use self::run::Run;
use super::{Analyzer, Answer, Error};
use crate::compile::Size;
use crate::solve::{Effort, Strategy};

/// How many entries each list of the worst has.
const WORST: usize = 10;

/// Where an analysis spends its work. It speaks of the engine's insides, so it can only be displayed or serialised.
///
/// Times differ from run to run. Everything else is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    /// As the command is typed.
    pub(crate) question: &'static str,
    /// In states, or what takes about as long.
    pub(crate) work: u64,
    /// The part of that which each method did.
    pub(crate) methods: BTreeMap<&'static str, Effort>,
    /// What the question left undecided.
    pub(crate) open: Vec<String>,
    /// The same counts for an older version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) against: Option<Counted>,
    /// Seconds, which add up to the question. `load` is reading and, for `required`, compiling.
    pub(crate) phases: IndexMap<String, f64>,
    /// The part of `load` that went on reading.
    pub(crate) reading: f64,
    /// The vector instructions in use.
    pub(crate) simd: String,
    /// Whether the flood alone settles every question.
    pub(crate) exact: bool,
    /// The game as written.
    pub(crate) written: Size,
    /// A spot for each mode that it can be in, and an edge for each way that a step can turn out.
    pub(crate) before_merging: Size,
    pub(crate) after_merging: Size,
    /// How often a spot was taken off the worklist, in one flood of every item's what-if, refillables included.
    pub(crate) pops: u64,
    /// How often that flood tried an edge.
    pub(crate) tests: u64,
    pub(crate) steps: Vec<HotSpot>,
    pub(crate) rules: Vec<HotSpot>,
    pub(crate) states: Vec<LargeState>,
    /// Dearest first.
    pub(crate) searches: Vec<SearchCost>,
    /// How many items and locations each of the solver's strategies settled.
    pub(crate) settled_by: BTreeMap<Strategy, usize>,
    pub(crate) advice: Vec<String>,
}

/// What a question took.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counted {
    pub(crate) work: u64,
    pub(crate) methods: BTreeMap<&'static str, Effort>,
    pub(crate) open: Vec<String>,
    pub(crate) after_merging: Size,
    pub(crate) tests: u64,
}

/// A step or a rule that the flood came back to often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HotSpot {
    /// The step's name, or the rule's text.
    pub(crate) name: String,
    pub(crate) file: Option<String>,
    pub(crate) line: Option<usize>,
    pub(crate) tests: u64,
    /// Operations on lanes: one for each test and each fact granted, and one for each operand of a gate worked out again.
    pub(crate) cost: u64,
}

/// A spot whose access state grew large.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LargeState {
    pub(crate) spot: String,
    /// Combinations of mode and refillables, over all what-ifs.
    pub(crate) size: usize,
    /// The variable that takes the most values among them.
    pub(crate) variable: String,
    pub(crate) values: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SearchCost {
    pub(crate) what_if: String,
    pub(crate) wins: Answer,
    pub(crate) strategy: Strategy,
    pub(crate) states: u64,
}

impl Analyzer {
    /// The profile of `required` with locations.
    pub fn profile(&self) -> Result<Profile, Error> {
        self.profile_of(Profiled::Required)
    }

    /// Asks `question` and times it, floods once more to count, and asks again for each change that it might advise.
    pub fn profile_of(&self, question: Profiled<'_>) -> Result<Profile, Error> {
        let run = Run::new(self, self.graph.clone(), self.budget, question)?;
        let profile = Profile::new(&run, question);
        Ok(Profile { advice: advice::advise(&run, &profile, question), ..profile })
    }

    /// With the counts of an `old` version beside its own, and no advice.
    pub fn profile_against(&self, old: &Self, question: Profiled<'_>) -> Result<Profile, Error> {
        let [before, after] = [old, self].map(|own| Run::new(own, own.graph.clone(), own.budget, question));
        let Profile { work, methods, open, after_merging, tests, .. } = Profile::new(&before?, question);
        let against = Some(Counted { work, methods, open, after_merging, tests });
        Ok(Profile { against, ..Profile::new(&after?, question) })
    }
}

impl Profile {
    fn new(run: &Run, question: Profiled<'_>) -> Self {
        let mut phases: IndexMap<String, f64> = IndexMap::new();
        for (name, time) in &run.work.phases {
            *phases.entry((*name).to_owned()).or_default() += time.as_secs_f64();
        }
        let mut searches = run.readings.searches.clone();
        searches.sort_by(|one, other| other.states.cmp(&one.states).then_with(|| one.cmp(other)));
        let searches = searches.into_iter().map(|search| SearchCost {
            what_if: search.what_if,
            wins: search.wins.into(),
            strategy: search.strategy,
            states: search.states,
        });
        let analyzer = &run.analyzer;
        let (compiled, tally) = (analyzer.compiled(), tally::Tally::of(analyzer));
        Self {
            question: question.name(),
            work: run.total(),
            methods: run.readings.methods.clone(),
            open: run.answers.open.clone(),
            against: None,
            phases,
            reading: analyzer.reading.as_secs_f64(),
            simd: format!("{:?}", analyzer.lanes.simd()).to_lowercase(),
            exact: compiled.exact,
            written: Size { spots: analyzer.graph.spots.len(), edges: analyzer.graph.steps.len() },
            before_merging: compiled.unmerged,
            after_merging: Size { spots: compiled.network.node_count(), edges: compiled.network.edges.len() },
            pops: tally.pops(),
            tests: tally.tests(),
            steps: tally.steps(),
            rules: tally.rules(),
            states: tally.states(),
            searches: searches.collect(),
            settled_by: run.work.settled.clone(),
            advice: Vec::new(),
        }
    }

    /// Whether it leaves more open than the version that it was taken against, or takes over `percent` more work.
    pub fn has_grown_past(&self, percent: u32) -> bool {
        self.against.as_ref().is_some_and(|old| {
            self.open.len() > old.open.len()
                || 100 * u128::from(self.work) > (100 + u128::from(percent)) * u128::from(old.work)
        })
    }

    pub(crate) fn is_cheap(&self) -> bool {
        self.work < advice::TRIFLING
    }
}
