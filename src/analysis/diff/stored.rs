//! Compares a snapshot with a game, or with another snapshot.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::answer::{Diff, EditKind, Proof, RuleEdit};
use super::changes::{self, Need};
use super::digest::Digests;
use super::edits::{NEW, OLD};
use super::games::INEXACT;
use super::logic::Logic;
use super::outcomes::shared;
use super::snapshot::{Inputs, Stored, close_implications};
use super::version::{Content, Version};
use crate::analysis::flatten::Flat;
use crate::analysis::{Analyzer, Error, Options, Snapshot};
use crate::flood::{Diagram, Diagrams};
use crate::model::ItemKind;

/// The most steps that turning one stored formula back into a diagram may take.
const MAX_STEPS: u64 = 20_000_000;

const NO_STEPS: &str =
    "A version 1 snapshot holds no steps, and one choice of settings. `spotflood snapshot` rewrites it as version 2.";
const ABRIDGED: &str =
    "Of a long formula, a snapshot holds only what is always needed. `diff --git` compares the rest.";

pub fn compare(versions: [&Version; 2], options: &Options) -> Result<Diff, Error> {
    let stored =
        versions.iter().filter_map(|one| if let Content::Snapshot(own) = &one.content { Some(own) } else { None });
    let stored: Vec<&Snapshot> = stored.map(|snapshot| &**snapshot).collect();
    let has_states = stored.iter().any(|snapshot| snapshot.states.is_some());
    let has_steps = stored.iter().all(|snapshot| snapshot.inputs.is_some());
    let has_spots = stored.iter().all(|snapshot| snapshot.inputs.is_none());
    let placed: HashSet<&String> = stored.iter().flat_map(|one| one.layout.placement.values().flatten()).collect();

    // A game is flattened before any formula is read, since it puts the variables in an order that keeps diagrams small.
    let diagrams = Diagrams::default();
    let side = |version| -> Result<(Cow<'_, Snapshot>, Option<Flat>), Error> {
        let Version { content, .. }: &Version = version;
        let game = match content {
            Content::Snapshot(snapshot) => return Ok((Cow::Borrowed(snapshot), None)),
            Content::Game(game) => game,
        };
        let mut analyzer = Analyzer::new((**game).clone(), options)?;
        let unplaced = analyzer.graph.items.iter_mut().filter(|item| item.kind == ItemKind::Resource);
        unplaced.filter(|item| placed.contains(&item.name)).for_each(|item| item.kind = ItemKind::Pickup);
        let inputs = analyzer.on_threads(|| has_steps.then(|| Inputs::of(&Logic::of(game)?, &analyzer)).transpose())?;
        let snapshot = Snapshot { inputs, ..analyzer.on_threads(|| analyzer.snapshot_without_needs(has_states)) };
        Ok((Cow::Owned(snapshot), Some(analyzer.flatten(&diagrams, &[]))))
    };
    let sides = [side(versions[OLD])?, side(versions[NEW])?];
    let mut known: HashMap<&Stored, Need> = HashMap::new();
    let mut needs = sides.each_ref().map(|(snapshot, flat)| match flat {
        Some(flat) => flat.map(|&diagram| Need { diagram, is_whole: !flat.over_budget }),
        None => snapshot.needs.map(|stored| *known.entry(stored).or_insert_with(|| need(stored, &diagrams))),
    });
    needs.iter_mut().filter(|_| !has_spots).for_each(|flat| flat.spots.clear());

    let (mut diff, [old, new]) = (Diff::default(), sides.each_ref().map(|(snapshot, _)| &**snapshot));
    let is_complete = changes::compare(&diagrams, needs.each_ref(), &mut diff);
    diff.compare_layouts([&old.layout, &new.layout]);
    let mut outcomes = [old, new].map(|snapshot| snapshot.outcome.clone());
    outcomes.iter_mut().flatten().for_each(|outcome| close_implications(&mut outcome.implies));
    diff.compare_outcomes(outcomes.each_ref().map(Option::as_ref));
    if let (Some(old), Some(new)) = (&old.states, &new.states) {
        diff.states = shared([old, new]);
    }
    if !is_complete {
        diff.limits.push(ABRIDGED.to_owned());
    }
    let is_exact = [old, new].iter().all(|snapshot| snapshot.is_exact && snapshot.outcome.is_some());
    if !is_exact {
        diff.limits.push(INEXACT.to_owned());
    }
    match (&old.inputs, &new.inputs) {
        (Some(old), Some(new)) => diff.compare_inputs([old, new]),
        _ => diff.limits.push(NO_STEPS.to_owned()),
    }
    if has_spots && is_exact && is_complete && diff.shows_effect() {
        diff.proof = Some(Proof::ExactFlood);
    }
    diff.conclude();
    Ok(diff)
}

impl Diff {
    fn compare_inputs(&mut self, [old, new]: [&Inputs; 2]) {
        self.edits = Digests::edits([&old.digests, &new.digests]);
        if old.digests.spots.is_empty() && new.digests.spots.is_empty() {
            self.edits.push(RuleEdit::new("the steps, which neither snapshot lists".to_owned(), EditKind::Changed));
        }
        let [old, new] = [old, new].map(|inputs| inputs.options.suppositions());
        if old != new {
            self.edits.push(RuleEdit {
                old: Some(old),
                new: Some(new),
                ..RuleEdit::new("the options".to_owned(), EditKind::Changed)
            });
        }
        if self.edits.is_empty() && !self.shows_effect() {
            self.proof = Some(Proof::SameSteps);
            self.limits.clear();
        }
    }
}

fn need(stored: &Stored, diagrams: &Diagrams) -> Need {
    let diagram = diagrams.within(MAX_STEPS, || stored.formula.diagram(diagrams));
    Need { diagram: diagram.unwrap_or(Diagram::ALWAYS), is_whole: stored.is_whole && diagram.is_some() }
}
