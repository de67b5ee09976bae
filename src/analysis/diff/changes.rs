//! Compares the needs of each location and spot, as diagrams.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::answer::{Change, Diff, Direction};
use crate::analysis::Formula;
use crate::analysis::flatten::Flat;
use crate::analysis::formula::Factoring;
use crate::flood::{Condition, Diagram, Diagrams, Variable, Window};

/// The most steps that comparing two diagrams may take, and all of them together.
const MAX_STEPS: u64 = 2_000_000;
const MAX_TOTAL_STEPS: u64 = 60_000_000;
/// Formulas are shown whole if, beyond what both always need, they read no more items than this.
const MAX_WHOLE: usize = 8;
/// How many ways to complete a witness are shown otherwise.
const COMPLETIONS: usize = 3;

/// What the goal is called among changes.
pub const GOAL: &str = "the goal";

/// A diagram, which may hold only what is always needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    pub diagram: Diagram,
    pub is_whole: bool,
}

impl<W> Flat<W> {
    pub(crate) fn map<'a, T>(&'a self, mut change: impl FnMut(&'a W) -> T) -> Flat<T> {
        let mut each =
            |table: &'a BTreeMap<String, W>| table.iter().map(|(name, one)| (name.clone(), change(one))).collect();
        let (locations, spots) = (each(&self.locations), each(&self.spots));
        Flat { locations, spots, goal: change(&self.goal), over_budget: self.over_budget }
    }
}

/// Lists in `diff` the change, if any, that `compare` finds for each location, each spot and the goal.
pub fn list<W>(
    [old, new]: [&Flat<W>; 2],
    diff: &mut Diff,
    mut compare: impl FnMut(&str, [Option<&W>; 2]) -> Option<Change>,
) {
    let mut each = |old: &BTreeMap<String, W>, new: &BTreeMap<String, W>| {
        let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
        names.into_iter().filter_map(|name| compare(name, [old.get(name), new.get(name)])).collect()
    };
    (diff.changes, diff.spots) = (each(&old.locations, &new.locations), each(&old.spots, &new.spots));
    diff.goal = compare(GOAL, [Some(&old.goal), Some(&new.goal)]);
}

/// Returns whether every pair was compared in full.
pub fn compare(diagrams: &Diagrams, flats: [&Flat<Need>; 2], diff: &mut Diff) -> bool {
    let _span = tracing::info_span!("changes").entered();
    let mut comparer = Comparer::new(diagrams);
    let mut known: HashMap<[Option<Need>; 2], Option<Change>> = HashMap::new();
    let mut is_complete = true;
    diagrams.within(MAX_TOTAL_STEPS, || {
        list(flats, diff, |name, needs| {
            let needs = needs.map(Option::<&Need>::copied);
            let change = known.entry(needs).or_insert_with(|| {
                is_complete &= needs.iter().flatten().all(|need| need.is_whole);
                if needs[0] == needs[1] {
                    return None;
                }
                let found = diagrams.within(MAX_STEPS, || comparer.change(needs));
                is_complete &= found.is_some();
                // Diagrams that are not the same one differ in meaning, though it is not known which way.
                found.unwrap_or_else(|| Some(Change::new("", presence(needs).unwrap_or(Direction::Both))))
            });
            change.clone().map(|change| Change { location: name.to_owned(), ..change })
        });
    });
    is_complete
}

/// The direction of a change to a place that one version lacks.
pub fn presence<T>(sides: [Option<T>; 2]) -> Option<Direction> {
    match sides {
        [None, _] => Some(Direction::Added),
        [_, None] => Some(Direction::Removed),
        _ => None,
    }
}

pub struct Comparer<'a> {
    diagrams: &'a Diagrams,
    factoring: Factoring<'a>,
}

type Held = BTreeMap<Variable, u32>;

impl<'a> Comparer<'a> {
    pub fn new(diagrams: &'a Diagrams) -> Self {
        Self { diagrams, factoring: Factoring::new(diagrams) }
    }

    fn change(&mut self, needs: [Option<Need>; 2]) -> Option<Change> {
        let diagrams = self.diagrams;
        let is_whole = needs.iter().flatten().all(|need| need.is_whole);
        let [old, new] = needs.map(|need| match need {
            None => Diagram::NEVER,
            Some(need) if is_whole => need.diagram,
            Some(need) => always_needed(diagrams, need.diagram),
        });
        let (gained, lost) = (diagrams.and_not(&new, &old), diagrams.and_not(&old, &new));
        let direction = presence(needs).or(Direction::of(gained != Diagram::NEVER, lost != Diagram::NEVER))?;
        let witnesses: Vec<Held> = [gained, lost].into_iter().filter_map(|gap| diagrams.smallest(gap)).collect();
        let mut named = witnesses.iter().filter(|_| is_whole).map(|held| diagrams.named(held));
        let change = Change { witness: named.next(), lost_witness: named.next(), ..Change::new("", direction) };
        let [old, new] = self.cut_down([old, new], &witnesses);
        Some(Change { old: needs[0].and(old), new: needs[1].and(new), ..change })
    }

    /// The two formulas, less what they share. Long ones keep only the items that bear on `witnesses`.
    pub fn cut_down(&mut self, sides: [Diagram; 2], witnesses: &[Held]) -> [Option<Formula>; 2] {
        let diagrams = self.diagrams;
        let listings = sides.map(|side| diagrams.list(side));
        let mut read: BTreeSet<Variable> = listings.iter().flat_map(|one| one.thresholds().into_keys()).collect();
        let [old, new] = listings.each_ref().map(|listing| listing.bounds(true));
        old.iter().filter(|range| new.contains(range)).for_each(|range| _ = read.remove(&range.variable));
        let mut sides = sides;
        if read.len() > MAX_WHOLE {
            let mut kept: BTreeSet<Variable> = witnesses.iter().flat_map(|held| held.keys().copied()).collect();
            for (held, listing) in witnesses.iter().flat_map(|held| listings.iter().map(move |one| (held, one))) {
                let count = |variable: Variable| held.get(&variable).map_or(0, |&count| i64::from(count));
                let mut rest = listing.through(|variable| Window::shifted(count(variable)));
                for _ in 0..COMPLETIONS {
                    let Some(more) = diagrams.smallest(rest) else { break };
                    kept.extend(more.keys());
                    rest = diagrams.and_not(&rest, &holding(diagrams, more));
                }
            }
            let window = |variable: Variable| if kept.contains(&variable) { Window::OPEN } else { Window::fixed(0) };
            sides = listings.map(|listing| listing.through(window));
        }
        match sides.map(|side| self.factoring.formula(side)) {
            [Some(old), Some(new)] => unshared(old, new).map(Some),
            _ => [None, None],
        }
    }
}

fn holding(diagrams: &Diagrams, held: impl IntoIterator<Item = (Variable, u32)>) -> Diagram {
    diagrams.all(held.into_iter().map(|(variable, least)| diagrams.at_least(variable, least)))
}

pub fn always_needed(diagrams: &Diagrams, diagram: Diagram) -> Diagram {
    if diagram.is_constant() {
        return diagram;
    }
    let bounds = diagrams.list(diagram).bounds(true).into_iter().filter(|range| range.least > 0);
    holding(diagrams, bounds.rev().map(|range| (range.variable, range.least)))
}

/// Sets aside the conditions that both have, then the alternatives that both have, and so on inwards.
fn unshared(old: Formula, new: Formula) -> [Formula; 2] {
    // A place that is added or removed, and that nothing leads to, is `false` in both.
    if old == new {
        return [old, new];
    }
    for all in [true, false] {
        let (before, after) = (old.clone().operands(all), new.clone().operands(all));
        let rest = |own: &[Formula], other: &[Formula]| -> Vec<Formula> {
            own.iter().filter(|operand| !other.contains(operand)).cloned().collect()
        };
        let rests = [rest(&before, &after), rest(&after, &before)];
        if rests[0].len() < before.len() {
            let [old, new] = rests.map(|rest| if all { Formula::All(rest) } else { Formula::Any(rest) }.tidied());
            return unshared(old, new);
        }
    }
    [old, new]
}
