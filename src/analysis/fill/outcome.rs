//! What fill answers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Obstacle, Placement, Safety, WinProof};
use crate::play::Route;

/// What came of one seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Fill {
    /// A placement was found.
    Placed(Filled),
    /// None was found.
    Failed(Unfilled),
}

/// A placement that was proved winnable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Filled {
    /// The seed that gives this placement.
    pub seed: u64,
    /// Where the items go.
    #[serde(flatten)]
    pub placement: Placement,
    /// What it took.
    #[serde(flatten)]
    pub attempts: Attempts,
    /// Whether some items lie elsewhere than assumed fill would have put them, so that a play gets through or a trap is gone.
    pub mended: bool,
    /// What shows that it can be won.
    pub proof: WinProof,
    /// Whether a player can lose it for good.
    pub safety: Safety,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// The winning route. Only [`Analyzer::fill`](crate::Analyzer::fill) writes it out.
    #[serde(skip)]
    pub route: Option<Route>,
}

/// A seed for which no placement was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unfilled {
    /// The seed that was given up.
    pub seed: u64,
    /// Whether it was proved that no placement works.
    pub impossible: bool,
    /// Whether the attempts were uniform draws.
    pub uniform: bool,
    /// What was tried.
    #[serde(flatten)]
    pub attempts: Attempts,
    /// What stood in the way.
    pub obstacles: Vec<Obstacle>,
}

/// How often a placement was drawn, and how often in vain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attempts {
    /// All of them.
    #[serde(rename = "attempts")]
    pub made: u64,
    /// Those that were thrown away.
    #[serde(rename = "failures")]
    pub failed: u64,
    /// Why they were.
    pub causes: Failures,
}

/// How many attempts failed in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failures {
    /// An item had nowhere to go.
    pub no_room: u64,
    /// The placement could not be won.
    pub unwinnable: u64,
    /// A play could lose it for good, or one in logic could end where only a trick wins.
    pub softlock: u64,
    /// Every location was to be in reach, and one was not.
    pub out_of_reach: u64,
    /// It was not proved safe within the budget, and no softlock was found.
    pub unproved: u64,
    /// No route was found within the budget, and none was ruled out.
    pub undecided: u64,
}

/// What came of many seeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FillTally {
    /// Where the run of seeds began.
    pub first_seed: u64,
    /// How many seeds were filled.
    pub count: u64,
    /// Whether the attempts were uniform draws.
    pub uniform: bool,
    /// Summed over the seeds.
    #[serde(flatten)]
    pub attempts: Attempts,
    /// The share of the attempts that failed.
    pub failure_rate: f64,
    /// How many placements were mended.
    pub mended: u64,
    /// How many placements are of each kind.
    pub safety: BTreeMap<Safety, u64>,
    /// How often a copy of each item landed at each location.
    pub frequency: BTreeMap<String, BTreeMap<String, u64>>,
    /// The seed that ended the run, if one could not be filled.
    pub stopped: Option<Unfilled>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

impl Failures {
    pub(super) fn total(&self) -> u64 {
        self.no_room + self.unwinnable + self.softlock + self.out_of_reach + self.unproved + self.undecided
    }
}

impl Attempts {
    pub(super) fn new(causes: Failures, placed: bool) -> Self {
        let mut attempts = Self::default();
        attempts.add(causes, placed);
        attempts
    }

    /// Counts one more seed.
    pub(super) fn add(&mut self, causes: Failures, placed: bool) {
        self.made += causes.total() + u64::from(placed);
        self.failed += causes.total();
        self.causes.no_room += causes.no_room;
        self.causes.unwinnable += causes.unwinnable;
        self.causes.softlock += causes.softlock;
        self.causes.unproved += causes.unproved;
        self.causes.out_of_reach += causes.out_of_reach;
        self.causes.undecided += causes.undecided;
    }
}
