//! Compares where the items are and what play makes of them. What is undecided on either side is no difference.

use std::collections::{BTreeMap, BTreeSet};

use super::answer::{Diff, Shift};
use crate::analysis::summary::{Layout, Outcome};
use crate::analysis::{Answer, Counts, Hardness, Verdict};

/// The entries that `compare` makes of each key of either table.
fn each<V, T>(
    [old, new]: [&BTreeMap<String, V>; 2],
    mut compare: impl FnMut(Option<&V>, Option<&V>) -> Option<T>,
) -> BTreeMap<String, T> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    keys.into_iter().filter_map(|key| Some((key.clone(), compare(old.get(key), new.get(key))?))).collect()
}

fn counts(sides: [&Counts; 2]) -> BTreeMap<String, Shift<u32>> {
    each(sides, |old, new| Shift::of(*old.unwrap_or(&0), *new.unwrap_or(&0)))
}

/// The keys that both tables have, where their values differ.
pub fn shared<V: Clone + PartialEq>(sides: [&BTreeMap<String, V>; 2]) -> BTreeMap<String, Shift<V>> {
    each(sides, |old, new| Shift::of(old?.clone(), new?.clone()))
}

impl Diff {
    pub(super) fn compare_layouts(&mut self, [old, new]: [&Layout; 2]) {
        (self.start, self.pool) = (counts([&old.start, &new.start]), counts([&old.pool, &new.pool]));
        self.placement = shared([&old.placement, &new.placement]);
    }

    pub(super) fn compare_softlocks(&mut self, [old, new]: [Verdict; 2]) {
        if [old, new].contains(&Verdict::Unknown) {
            self.limits.push("Softlocks were not compared; `spotflood softlock` searches further.".to_owned());
        } else {
            self.softlock = Shift::of(old, new);
        }
    }

    pub(super) fn compare_points_of_no_return(&mut self, [old, new]: [&BTreeSet<String>; 2]) {
        let shift = |step: &String| (step.clone(), Shift { old: old.contains(step), new: new.contains(step) });
        self.points_of_no_return = old.symmetric_difference(new).map(shift).collect();
    }

    /// It comes after the layouts.
    pub(super) fn compare_outcomes(&mut self, sides: [Option<&Outcome>; 2]) {
        let [Some(old), Some(new)] = sides else {
            return self.limits.push("Some items are not placed, so what is required was not compared.".to_owned());
        };
        if [old, new].iter().any(|side| side.winnable == Answer::Unknown) {
            self.limits.push("Whether the game can be won was not settled within the budget.".to_owned());
        } else {
            self.winnable = Shift::of(old.winnable, new.winnable);
        }
        self.compare_softlocks([old.softlock, new.softlock]);
        if [old, new].iter().any(|side| side.winnable == Answer::No) {
            return;
        }
        let mut undecided = 0;
        self.required = each([&old.required, &new.required], |old, new| {
            let [old, new] = [old, new].map(|copies| copies.cloned().unwrap_or(0..=0).into_inner());
            let is_apart = old.1 < new.0 || new.1 < old.0;
            undecided += usize::from(!is_apart && (old.0 < old.1 || new.0 < new.1));
            is_apart.then_some(Shift { old: old.0, new: new.0 })
        });
        if undecided > 0 {
            let items = if undecided == 1 { "1 item".to_owned() } else { format!("{undecided} items") };
            self.limits.push(format!("For {items}, the copies required were not settled within the budget."));
        }
        self.marks = shared([&old.marks, &new.marks]);
        self.marks.retain(|item, shift| {
            old.required.get(item) == new.required.get(item) && ![shift.old, shift.new].contains(&Hardness::Undecided)
        });
        let implies = [&old.implies, &new.implies];
        self.obtainable = each(implies, |old, new| Shift::of(old.is_some(), new.is_some()));
        self.obtainable.retain(|item, _| !self.start.contains_key(item));
        self.implies = each(implies, |old, new| Some(counts([old?, new?])).filter(|shifts| !shifts.is_empty()));
    }
}
