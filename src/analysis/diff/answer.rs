//! What a diff finds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::{Answer, Counts, Formula, Hardness, Verdict};
use crate::play::Route;

/// How two versions of a game differ in meaning. Every list is sorted, and holds only what differs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether an effect was shown, or there is an edit that is not proved harmless.
    pub differs: bool,
    /// Whether some answer was shown to differ, here or in one of `variations`.
    pub has_effect: bool,
    /// If nothing differs, whether that is proved for all settings. Otherwise, whether the lists of what differs are
    /// complete for the settings given.
    pub proved: bool,
    /// What `proved` rests on.
    pub proof: Option<Proof>,
    /// If only one version has the game, whether it was added or removed. Nothing is then compared.
    pub presence: Option<EditKind>,
    /// The locations whose needs differ.
    pub changes: Vec<Change>,
    /// The spots whose needs differ.
    pub spots: Vec<Change>,
    /// How the goal's needs differ, if they do.
    pub goal: Option<Change>,
    /// In rooms where a step was edited: a spot that some inventory now reaches and cannot leave the room from (`Stricter`), or
    /// can leave it from at last (`Looser`). The formulas say what leaving takes.
    pub ways_out: Vec<Change>,
    /// For each step, whether no step leads back from it to all that was in reach before.
    pub points_of_no_return: BTreeMap<String, Shift<bool>>,
    /// The edits that make some step, helper or declaration mean something else under some settings.
    pub edits: Vec<RuleEdit>,
    /// The new name of each spot, location or item that was renamed. All else goes by the new names.
    pub renamed: BTreeMap<String, String>,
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
    /// For each item that both versions require, whether tricks get round it.
    pub marks: BTreeMap<String, Shift<Hardness>>,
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
    /// Those of `edits` that count only under settings that were not compared.
    pub unexercised: Vec<RuleEdit>,
    /// Sentences on what was not compared, or not settled.
    pub limits: Vec<String>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// What the old and the new version are called.
    #[serde(skip)]
    pub(crate) inputs: [String; 2],
    /// How the options changed both.
    #[serde(skip)]
    pub(crate) supposed: Vec<String>,
}

/// What shows that a [`Diff`] lists every difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proof {
    /// The steps mean the same one by one.
    SameSteps,
    /// Each edited step differs only in states that no play comes to, or where other steps lead to the same state.
    HarmlessEdits,
    /// The flood is exact for both versions.
    ExactFlood,
    /// Every state of both versions was listed, play visits all that the flood does, and nothing is undecided.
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
    /// Its rule or value, on one line. Both are absent if it is something else about it that differs.
    pub old: Option<String>,
    /// Its rule in the new version.
    pub new: Option<String>,
    /// What differs about a step besides its rule: `price`, `effect`, `lock` and the like.
    pub also: Vec<String>,
    /// Whether a changed rule is `Looser` or `Stricter` in itself, if it is only one of them.
    pub change: Option<Direction>,
    /// What is known of its effect.
    pub impact: Impact,
    /// Other settings under which a player can come to it and find it changed, if it was seen to need any.
    pub set: BTreeMap<String, String>,
}

/// What is known of the effect of a [`RuleEdit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Impact {
    /// It is among the causes of a [`Change`].
    Traced,
    /// It is proved to change no answer under any settings.
    Harmless,
    /// Neither.
    Unknown,
}

impl RuleEdit {
    pub(super) fn new(subject: String, edit: EditKind) -> Self {
        let (file, line, old, new, also, change, set) = Default::default();
        Self { subject, edit, file, line, old, new, also, change, impact: Impact::Unknown, set }
    }

    /// Whatever each comparison made of it.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        (&self.subject, self.line, &self.old, &self.new) == (&other.subject, other.line, &other.old, &other.new)
    }
}

impl EditKind {
    pub(super) fn of<T>(sides: &[Option<T>; 2]) -> Self {
        match sides {
            [None, _] => Self::Added,
            [_, None] => Self::Removed,
            _ => Self::Changed,
        }
    }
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
    pub ways_out: Vec<&'a Change>,
}

impl Diff {
    /// The changes, grouped so that one edit reads as one finding.
    pub(crate) fn groups(&self) -> Vec<ChangeGroup<'_>> {
        let mut groups: BTreeMap<&[usize], ChangeGroup<'_>> = BTreeMap::new();
        self.changes.iter().for_each(|change| groups.entry(&change.causes).or_default().locations.push(change));
        self.spots.iter().for_each(|change| groups.entry(&change.causes).or_default().spots.push(change));
        self.goal.iter().for_each(|change| groups.entry(&change.causes).or_default().goal = Some(change));
        self.ways_out.iter().for_each(|change| groups.entry(&change.causes).or_default().ways_out.push(change));
        let with_causes = |(causes, group): (&[usize], _)| ChangeGroup {
            causes: causes.iter().map(|&cause| &self.edits[cause]).collect(),
            ..group
        };
        groups.into_iter().map(with_causes).collect()
    }

    /// Marks the edits that a change was traced to.
    pub(super) fn mark_causes(&mut self) {
        for change in self.changes.iter().chain(&self.spots).chain(&self.goal).chain(&self.ways_out) {
            change.causes.iter().for_each(|&cause| self.edits[cause].impact = Impact::Traced);
        }
    }

    pub(super) fn all_changes(&mut self) -> impl Iterator<Item = &mut Change> {
        self.changes.iter_mut().chain(&mut self.spots).chain(&mut self.goal)
    }

    pub(super) fn shows_effect(&self) -> bool {
        self.changes_answers() || !self.renamed.is_empty() || self.presence.is_some()
    }

    /// Whether anything differs besides names.
    pub(crate) fn changes_answers(&self) -> bool {
        let Self { changes, spots, goal, placement, start, pool, winnable, required, obtainable, .. } = self;
        let lengths = [changes.len(), spots.len(), placement.len(), start.len(), pool.len(), required.len()];
        lengths.into_iter().chain([obtainable.len(), self.implies.len(), self.states.len()]).any(|length| length > 0)
            || goal.is_some()
            || winnable.is_some()
            || self.softlock.is_some()
            || self.play.is_some()
            || !self.marks.is_empty()
            || !self.ways_out.is_empty()
            || !self.points_of_no_return.is_empty()
            || self.variations.iter().any(|variation| variation.diff.has_effect)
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
