//! Compares a snapshot with a game, or with another snapshot.

use std::borrow::Cow;

use super::answer::{Diff, Proof};
use super::changes::{self, Need};
use super::edits::{NEW, OLD};
use super::outcomes::shared;
use crate::analysis::flatten::Flat;
use crate::analysis::snapshot::Stored;
use crate::analysis::{Analyzer, Snapshot};
use crate::flood::{Diagram, Diagrams};

/// The most steps that turning one stored formula back into a diagram may take.
const MAX_STEPS: u64 = 20_000_000;

const OTHER_SETTINGS: &str =
    "A snapshot holds one choice of settings and tricks. `diff --git` also finds edits that count only under others.";

pub enum Side<'a> {
    Game(Box<Analyzer>),
    Snapshot(&'a Snapshot),
}

pub fn compare(sides: &[Side<'_>; 2]) -> Diff {
    let has_states = sides.iter().any(|side| matches!(side, Side::Snapshot(snapshot) if snapshot.states.is_some()));
    let diagrams = Diagrams::default();
    // A game goes first, since it puts the variables in an order that keeps diagrams small.
    let flats = sides.each_ref().map(|side| match side {
        Side::Game(analyzer) => Some(analyzer.flatten(&diagrams, &[])),
        Side::Snapshot(_) => None,
    });
    let [old, new] = sides.each_ref().map(|side| match side {
        Side::Game(analyzer) => Cow::Owned(analyzer.snapshot_without_needs(has_states)),
        Side::Snapshot(snapshot) => Cow::Borrowed(*snapshot),
    });
    let mut known: hashbrown::HashMap<&Stored, Need> = hashbrown::HashMap::new();
    let needs: [Flat<Need>; 2] = [(OLD, &old), (NEW, &new)].map(|(side, snapshot)| match &flats[side] {
        Some(flat) => flat.map(|&diagram| Need { diagram, is_whole: !flat.over_budget }),
        None => snapshot.needs.map(|stored| *known.entry(stored).or_insert_with(|| need(stored, &diagrams))),
    });
    let mut diff = Diff::default();
    let is_complete = changes::compare(&diagrams, needs.each_ref(), &mut diff);
    diff.compare_layouts([&old.layout, &new.layout]);
    diff.compare_outcomes([old.outcome.as_ref(), new.outcome.as_ref()]);
    if let (Some(old), Some(new)) = (&old.states, &new.states) {
        diff.states = shared([old, new]);
    }
    if !is_complete {
        diff.limits.push("Where a formula is over budget, only what it always needs was compared.".to_owned());
    }
    let is_exact = [&old, &new].iter().all(|snapshot| snapshot.is_exact && snapshot.outcome.is_some());
    diff.limits.extend((!is_exact).then(|| super::INEXACT.to_owned()));
    let has_no_settings = |side: &Side<'_>| matches!(side, Side::Game(game) if game.graph.settings.is_empty());
    diff.has_unseen_settings = !sides.iter().any(has_no_settings);
    diff.limits.extend(diff.has_unseen_settings.then(|| OTHER_SETTINGS.to_owned()));
    diff.proof = (is_exact && is_complete).then_some(Proof::ExactFlood);
    diff.conclude();
    diff
}

fn need(stored: &Stored, diagrams: &Diagrams) -> Need {
    let diagram = diagrams.within(MAX_STEPS, || stored.formula.diagram(diagrams));
    Need { diagram: diagram.unwrap_or(Diagram::ALWAYS), is_whole: stored.is_whole && diagram.is_some() }
}
