//! What a snapshot records and a diff compares, besides the needs of each place.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Analyzer, Answer, Counts, Hardness, RequiredOptions, Verdict};
use crate::model::{ItemId, ItemKind, LocationRole};
use crate::solve::Share;

/// A game is small if the budget has this many states for each of its steps.
const STATES_A_STEP: u64 = 1_000;

/// Where the items are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub start: Counts,
    pub pool: Counts,
    pub placement: BTreeMap<String, Option<String>>,
}

/// What play makes of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winnable: Answer,
    pub softlock: Verdict,
    /// Bounds on the copies that are required of each item, unless that is none. With no upper bound it is `u32::MAX`.
    pub required: BTreeMap<String, RangeInclusive<u32>>,
    /// It has every item that play may give and that the player starts without, unless the game cannot be won.
    pub implies: BTreeMap<String, Counts>,
    /// Whether tricks get round each required item, if that was asked.
    pub marks: BTreeMap<String, Hardness>,
}

impl Analyzer {
    pub(crate) fn layout(&self) -> Layout {
        let graph = &self.graph;
        let name = |item: ItemId| (graph.items[item].kind != ItemKind::Hidden).then(|| graph.items[item].name.clone());
        let counts = |list: &[(ItemId, u32)]| {
            let mut counts = Counts::new();
            for (item, copies) in list.iter().filter_map(|&(item, copies)| Some((name(item)?, copies))) {
                counts.entry(item).and_modify(|count| *count = count.saturating_add(copies)).or_insert(copies);
            }
            counts.retain(|_, count| *count > 0);
            counts
        };
        let listed = graph.locations.iter().filter(|location| location.role != LocationRole::Automatic);
        let steps = listed.flat_map(|location| &location.steps).map(|&step| &graph.steps[step]);
        Layout {
            start: counts(&[&graph.start.have[..], &graph.start.held].concat()),
            pool: counts(&graph.pool),
            placement: steps.map(|step| (step.name.clone(), graph.item_of(step).and_then(name))).collect(),
        }
    }

    /// `None` while some items are not placed.
    pub(crate) fn outcome(&self, marks: bool) -> Option<Outcome> {
        let found = self.required(&RequiredOptions { implications: true, marks, ..RequiredOptions::default() }).ok()?;
        let enough = |item: &String, least: u32| match found.undecided_counts.get(item) {
            None if found.winnable == Answer::Yes => least,
            known => known.copied().flatten().unwrap_or(u32::MAX),
        };
        let required = found.required.iter().map(|(item, &least)| (item.clone(), least..=enough(item, least)));
        let undecided = found.undecided.iter().map(|item| (item.clone(), 0..=u32::MAX));
        let required = required.chain(undecided).collect();
        let implies = found.implies.unwrap_or_default();
        let marks = found.marks.into_iter().flatten().map(|(item, mark)| (item, mark.kind)).collect();
        Some(Outcome { winnable: found.winnable, softlock: self.quick_softlock_verdict(), required, implies, marks })
    }

    pub(crate) fn is_small(&self) -> bool {
        self.graph.steps.len() as u64 * STATES_A_STEP <= self.budget
    }

    pub(crate) fn quick_softlock_verdict(&self) -> Verdict {
        let share = if self.is_small() { Share::SMALL_SUMMARY } else { Share::LARGE_SUMMARY };
        self.check_placed().map_or(Verdict::Unknown, |()| self.softlock_verdict(share.of(self.budget)))
    }
}
