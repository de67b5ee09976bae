//! What a diff finds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::{Answer, Counts, Formula, Verdict};
use crate::play::Route;

/// How two versions of a game differ in meaning. Every list is sorted, and holds only what differs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether any difference was found, here or in one of `variations`.
    pub differs: bool,
    /// Whether nothing else differs. If no difference was found, it also vouches for every edit and variation.
    pub proved: bool,
    /// Why nothing else differs under the settings given.
    pub proof: Option<Proof>,
    /// The locations whose needs differ.
    pub changes: Vec<Change>,
    /// The spots whose needs differ.
    pub spots: Vec<Change>,
    /// How the goal's needs differ, if they do.
    pub goal: Option<Change>,
    /// The edits that make some step, or other part of the game, mean something else. A snapshot has none.
    pub edits: Vec<RuleEdit>,
    /// The item at each location that both versions have.
    pub placement: BTreeMap<String, Shift<Option<String>>>,
    /// The copies of each item that the player starts with.
    pub start: BTreeMap<String, Shift<u32>>,
    /// The copies of each item that are yet to be placed.
    pub pool: BTreeMap<String, Shift<u32>>,
    /// Whether the game can be won.
    pub winnable: Option<Shift<Answer>>,
    /// Whether a player can get stuck.
    pub softlock: Option<Shift<Verdict>>,
    /// The copies of each item that are proved to be required.
    pub required: BTreeMap<String, Shift<u32>>,
    /// Whether play may give each item.
    pub obtainable: BTreeMap<String, Shift<bool>>,
    /// For each item, the copies of others that are held on first gaining it.
    pub implies: BTreeMap<String, BTreeMap<String, Shift<u32>>>,
    /// Each spot's access state, as a snapshot with states writes it.
    pub states: BTreeMap<String, Shift<String>>,
    /// Looked for only when nothing else differs and the flood is not exact.
    pub play: Option<Divergence>,
    /// The comparisons under other settings, which leave out the changes listed above.
    pub variations: Vec<Variation>,
    /// The edits that, wholly or in part, count only under settings that were not compared.
    pub unexercised: Vec<RuleEdit>,
    /// Sentences on what was not compared, or not settled.
    pub limits: Vec<String>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// Whether a side is a snapshot, and the game may have other settings than those that it was made with.
    #[serde(skip)]
    pub(crate) has_unseen_settings: bool,
    /// What the old and the new version are called.
    #[serde(skip)]
    pub(crate) inputs: [String; 2],
}

/// What shows that a [`Diff`] lists every difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proof {
    /// The steps mean the same one by one.
    SameSteps,
    /// The flood is exact for both versions.
    ExactFlood,
    /// Every state of both versions was listed. If nothing differs, they have the same states and the same ones can be
    /// reached from each. Otherwise, play visits all that the flood does, and nothing is undecided.
    Search,
}

/// A difference in the inventories that reach a place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The name of the location or spot.
    pub location: String,
    /// Whether more inventories reach it, or fewer.
    pub change: Direction,
    /// The fewest pickups, besides the starting ones, that reach it in one version and not the other. For `Both`, they
    /// reach it in the new one. If the formulas were over budget, fewer may do. Absent if no inventory reaches an added
    /// or removed place, or if a snapshot holds only a part of the formula.
    pub witness: Option<Counts>,
    /// For `Both`, the fewest that reach it in the old version alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost_witness: Option<Counts>,
    /// The old formula, less what the new one shares with it. A long one is first cut down to the items that the
    /// witness holds or lacks.
    pub old: Option<Formula>,
    /// The new formula, likewise.
    pub new: Option<Formula>,
    /// Which of [`Diff::edits`] may be the cause.
    pub causes: Vec<usize>,
}

/// How the inventories that reach a place differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Direction {
    /// More of them reach it.
    Looser,
    /// Fewer of them reach it.
    Stricter,
    /// Looser for some inventories, and stricter for others.
    Both,
    /// Only the new version has the place.
    Added,
    /// Only the old version has the place.
    Removed,
}

/// A part of the game that means something else in the new version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleEdit {
    /// The step, helper or other part that was edited.
    pub subject: String,
    /// Which versions have it.
    pub edit: EditKind,
    /// In the new version, unless it was removed.
    pub file: Option<String>,
    /// The line in `file`, from 1.
    pub line: Option<usize>,
    /// Its rule, on one line. Both are absent if it is something other than the rule that differs.
    pub old: Option<String>,
    /// Its rule in the new version.
    pub new: Option<String>,
}

/// Which versions have the subject of a [`RuleEdit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EditKind {
    /// Both.
    Changed,
    /// Only the new one.
    Added,
    /// Only the old one.
    Removed,
}

/// One thing's value in each version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Shift<T> {
    /// In the old version.
    pub old: T,
    /// In the new version.
    pub new: T,
}

/// A play of one version. No play of the other ends at the same spot, with the same items, visits and outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// Whether it is a play of the new version.
    pub is_new: bool,
    /// Its steps.
    pub route: Route,
}

/// A comparison under settings that some edit depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variation {
    /// As `--set` takes them.
    pub set: BTreeMap<String, String>,
    /// What differs under them.
    #[serde(flatten)]
    pub diff: Diff,
}

/// The changes that share their causes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChangeGroup<'a> {
    pub causes: Vec<&'a RuleEdit>,
    pub locations: Vec<&'a Change>,
    pub spots: Vec<&'a Change>,
    pub goal: Option<&'a Change>,
}

impl Diff {
    /// The changes, grouped so that one edit reads as one finding.
    pub(crate) fn groups(&self) -> Vec<ChangeGroup<'_>> {
        let mut groups: BTreeMap<&[usize], ChangeGroup<'_>> = BTreeMap::new();
        self.changes.iter().for_each(|change| groups.entry(&change.causes).or_default().locations.push(change));
        self.spots.iter().for_each(|change| groups.entry(&change.causes).or_default().spots.push(change));
        self.goal.iter().for_each(|change| groups.entry(&change.causes).or_default().goal = Some(change));
        let with_causes = |(causes, group): (&[usize], _)| ChangeGroup {
            causes: causes.iter().map(|&cause| &self.edits[cause]).collect(),
            ..group
        };
        groups.into_iter().map(with_causes).collect()
    }

    /// The edits that no change was traced to.
    pub(crate) fn idle_edits(&self) -> Vec<&RuleEdit> {
        let mut is_cause = vec![false; self.edits.len()];
        let changes = self.changes.iter().chain(&self.spots).chain(&self.goal);
        changes.flat_map(|change| &change.causes).for_each(|&cause| is_cause[cause] = true);
        self.edits.iter().zip(is_cause).filter(|(_, is_cause)| !is_cause).map(|(edit, _)| edit).collect()
    }

    pub(super) fn all_changes(&mut self) -> impl Iterator<Item = &mut Change> {
        self.changes.iter_mut().chain(&mut self.spots).chain(&mut self.goal)
    }

    pub(super) fn has_differences(&self) -> bool {
        let Self { changes, spots, goal, placement, start, pool, winnable, required, obtainable, .. } = self;
        let lengths = [changes.len(), spots.len(), placement.len(), start.len(), pool.len(), required.len()];
        lengths.into_iter().chain([obtainable.len(), self.implies.len(), self.states.len()]).any(|length| length > 0)
            || goal.is_some()
            || winnable.is_some()
            || self.softlock.is_some()
            || self.play.is_some()
            || self.variations.iter().any(|variation| variation.diff.differs)
    }
}

impl Change {
    pub(super) fn new(location: &str, change: Direction) -> Self {
        let (witness, lost_witness, old, new, causes) = Default::default();
        Self { location: location.to_owned(), change, witness, lost_witness, old, new, causes }
    }
}

impl Direction {
    /// For a place that both versions have.
    pub(super) fn of(gains: bool, loses: bool) -> Option<Self> {
        match (gains, loses) {
            (true, true) => Some(Self::Both),
            (true, false) => Some(Self::Looser),
            (false, true) => Some(Self::Stricter),
            (false, false) => None,
        }
    }
}

impl<T: PartialEq> Shift<T> {
    pub(super) fn of(old: T, new: T) -> Option<Self> {
        (old != new).then_some(Self { old, new })
    }
}
