//! What fill answers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Obstacle, Placement, Safety, WinProof};
use crate::play::Route;

/// What came of one seed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Fill {
    Placed(Filled),
    Failed(Unfilled),
}

/// A placement that was proved winnable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Filled {
    pub seed: u64,
    #[serde(flatten)]
    pub placement: Placement,
    #[serde(flatten)]
    pub attempts: Attempts,
    pub proof: WinProof,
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
    pub seed: u64,
    /// Whether it was proved that no placement works.
    pub impossible: bool,
    /// Whether the attempts were uniform draws.
    pub uniform: bool,
    #[serde(flatten)]
    pub attempts: Attempts,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attempts {
    #[serde(rename = "attempts")]
    pub made: u64,
    #[serde(rename = "failures")]
    pub failed: u64,
    pub causes: Failures,
}

/// How many attempts failed in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failures {
    /// An item had nowhere to go.
    pub no_room: u64,
    pub unwinnable: u64,
    pub softlock: u64,
    /// No route was found within the budget, and none was ruled out.
    pub undecided: u64,
}

/// What came of many seeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FillTally {
    pub first_seed: u64,
    /// How many seeds were filled.
    pub count: u64,
    pub uniform: bool,
    #[serde(flatten)]
    pub attempts: Attempts,
    /// The share of the attempts that failed.
    pub failure_rate: f64,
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
        self.no_room + self.unwinnable + self.softlock + self.undecided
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
        self.causes.undecided += causes.undecided;
    }
}
