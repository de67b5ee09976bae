//! Where `required --locations` spends its work, in the terms of the game's author.

mod advice;
mod tally;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use tracing::info_span;

use super::required::Work;
use super::withholding::Question;
use super::{Analyzer, Answer, Error, RequiredOptions};
use crate::compile::Size;
use crate::model::Graph;
use crate::solve::Strategy;

/// How many entries each list of the worst has.
const WORST: usize = 10;

/// Where an analysis spends its work. It speaks of the engine's insides, so it can only be displayed or serialised.
///
/// Times differ from run to run. Everything else is the same on every machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    /// Seconds, which add up to a `required --locations`. `load` is reading and compiling.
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
    /// Runs `required` with locations and times it, then floods once more to count. Ask a fresh analyzer, or `load` will
    /// leave compiling out.
    pub fn profile(&self) -> Result<Profile, Error> {
        self.check_placed()?;
        let mut work = Work::default();
        work.phases.push(("load", self.reading));
        work.phase("load", info_span!("prepare"), |_| self.prepare());
        let options = RequiredOptions { locations: true, ..RequiredOptions::default() };
        self.on_threads(|| self.settle_required(&options, &mut work));
        let mut phases: IndexMap<String, f64> = IndexMap::new();
        for (name, time) in work.phases {
            *phases.entry(name.to_owned()).or_default() += time.as_secs_f64();
        }
        work.searches.sort_by_key(|search| std::cmp::Reverse(search.states));
        let searches = work.searches.iter().map(|search| SearchCost {
            what_if: what_if(&self.graph, search.question),
            wins: search.wins,
            strategy: search.strategy,
            states: search.states,
        });
        let (compiled, tally) = (self.compiled(), tally::Tally::of(self));
        let mut profile = Profile {
            phases,
            reading: self.reading.as_secs_f64(),
            simd: format!("{:?}", self.lanes.simd()).to_lowercase(),
            exact: compiled.exact,
            written: Size { spots: self.graph.spots.len(), edges: self.graph.steps.len() },
            before_merging: compiled.unmerged,
            after_merging: Size { spots: compiled.network.node_count(), edges: compiled.network.edges.len() },
            pops: tally.pops(),
            tests: tally.tests(),
            steps: tally.steps(),
            rules: tally.rules(),
            states: tally.states(),
            searches: searches.collect(),
            settled_by: work.settled,
            advice: Vec::new(),
        };
        profile.advice = advice::advise(self, &profile);
        Ok(profile)
    }
}

fn what_if(graph: &Graph, question: Option<Question>) -> String {
    match question {
        None => "as it is".to_owned(),
        Some(Question::AtMost(item, 0)) => format!("without {}", graph.items[item].name),
        Some(Question::AtMost(item, copies)) => format!("with {copies} of {}", graph.items[item].name),
        Some(Question::Empty(location)) => format!("with nothing at {}", graph.locations[location].name),
    }
}
