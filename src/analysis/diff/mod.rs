//! How two versions of a game differ in meaning.
//!
//! `pieces` and `edits` compare the graphs step by step, which finds the edits and proves most refactorings. `changes`
//! compares what each place needs, or `sample` does where that is over budget, and `blame` traces the one to the
//! other. `outcomes` and `plays` compare what play makes of it, and `variations` does it all again under other settings.

mod answer;
mod blame;
mod changes;
mod edits;
mod meaning;
mod naming;
mod order;
mod outcomes;
mod pieces;
mod planner;
mod plays;
mod sample;
mod stored;
mod terms;
#[cfg(test)]
mod tests;
mod variations;
mod version;

pub(crate) use answer::ChangeGroup;
pub use answer::{Change, Diff, Direction, Divergence, EditKind, Proof, RuleEdit, Shift, Variation};
pub(crate) use changes::always_needed;
pub use version::Version;

use hashbrown::HashSet;

use self::changes::Need;
use self::edits::{Edits, NEW, OLD};
use self::plays::Agreement;
use self::variations::Varier;
use self::version::Content;
use super::{Analyzer, Error, Options};
use crate::flood::Diagrams;
use crate::model::{Graph, ItemKind};

impl Diff {
    /// Compares two versions. `options` apply to each that is a game.
    pub fn between(old: &Version, new: &Version, options: &Options) -> Result<Self, Error> {
        let side = |version| -> Result<stored::Side<'_>, Error> {
            let Version { content, .. }: &Version = version;
            Ok(match content {
                Content::Game(game) => stored::Side::Game(Box::new(Analyzer::new((**game).clone(), options)?)),
                Content::Snapshot(snapshot) => stored::Side::Snapshot(snapshot),
            })
        };
        let (mut sides, inputs) = ([side(old)?, side(new)?], [old.name.clone(), new.name.clone()]);
        match &mut sides {
            [stored::Side::Game(old), stored::Side::Game(new)] => share_pickups([&mut old.graph, &mut new.graph]),
            [stored::Side::Game(game), stored::Side::Snapshot(snapshot)]
            | [stored::Side::Snapshot(snapshot), stored::Side::Game(game)] => {
                let placed: HashSet<&String> = snapshot.layout.placement.values().flatten().collect();
                let unplaced = game.graph.items.iter_mut().filter(|item| item.kind == ItemKind::Resource);
                unplaced.filter(|item| placed.contains(&item.name)).for_each(|item| item.kind = ItemKind::Pickup);
            }
            _ => {}
        }
        let [stored::Side::Game(before), stored::Side::Game(after)] = &sides else {
            return Ok(Self { inputs, ..stored::compare(&sides) });
        };
        let origins = old.origin.as_ref().zip(new.origin.as_ref()).map(<[_; 2]>::from);
        let varier = Varier { analyzers: [before, after], origins, options };
        let main = || compare_games([before, after], Edits::new([&before.graph, &after.graph]), Depth::Everything);
        let (mut diff, (variations, unexercised, is_exhaustive)) =
            after.on_threads(|| rayon::join(main, || varier.run()));
        if diff.proof == Some(Proof::SameSteps) && !variations.is_empty() {
            // The verdict is on a player who may use every trick.
            diff.compare_softlocks([before, after].map(|analyzer| analyzer.quick_softlock_verdict()));
        }
        diff.add_variations(variations);
        (diff.inputs, diff.unexercised) = (inputs, unexercised);
        diff.assumptions.clone_from(&after.graph.assumptions);
        diff.conclude();
        if diff.proved && !diff.differs && !is_exhaustive {
            diff.proved = false;
            diff.limits.push("An edited rule reads too many settings to try them all together.".to_owned());
        }
        Ok(diff)
    }

    fn conclude(&mut self) {
        self.differs = self.has_differences();
        let is_thorough = self.unexercised.is_empty() && self.variations.iter().all(|variation| variation.diff.proved);
        self.proved = self.proof.is_some() && (self.differs || is_thorough);
    }
}

/// Needs count only pickups, so what is one in either version must be one in both. Otherwise an item that lies nowhere
/// in one version would seem to open nothing there.
fn share_pickups(graphs: [&mut Graph; 2]) {
    let items = graphs.iter().flat_map(|graph| &graph.items).filter(|item| item.kind == ItemKind::Pickup);
    let pickups: HashSet<String> = items.map(|item| item.name.clone()).collect();
    let items = graphs.into_iter().flat_map(|graph| &mut graph.items).filter(|item| item.kind != ItemKind::Hidden);
    items.filter(|item| pickups.contains(&item.name)).for_each(|item| item.kind = ItemKind::Pickup);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Needs,
    Everything,
}

/// Under the games' own settings.
fn compare_games(analyzers: [&Analyzer; 2], edits: Edits, depth: Depth) -> Diff {
    let mut diff = Diff { edits: edits.causes.iter().map(|cause| cause.edit.clone()).collect(), ..Diff::default() };
    if edits.same {
        diff.proof = Some(Proof::SameSteps);
        diff.conclude();
        return diff;
    }
    let [old, new] = analyzers;
    let (was_exact, is_exact) = rayon::join(|| old.compiled().exact, || new.compiled().exact);
    let needs = |diff: &mut Diff, edits: Edits| {
        let is_complete = compare_needs(analyzers, &edits, diff);
        blame::assign(analyzers, &edits, diff);
        is_complete
    };
    let outcomes = || (depth == Depth::Everything).then(|| rayon::join(|| old.outcome(), || new.outcome()));
    let (is_complete, outcomes) = rayon::join(|| needs(&mut diff, edits), outcomes);
    if let Some((before, after)) = outcomes {
        diff.compare_layouts([&old.layout(), &new.layout()]);
        diff.compare_outcomes([before.as_ref(), after.as_ref()]);
    }
    // What is exact for one placement need not be for another.
    let is_placed = analyzers.iter().all(|analyzer| analyzer.check_placed().is_ok());
    if was_exact && is_exact && is_placed {
        diff.proof = is_complete.then_some(Proof::ExactFlood);
    } else if diff.has_differences() && diff.limits.is_empty() && analyzers.into_iter().all(plays::bear_out_flood) {
        diff.proof = Some(Proof::Search);
    } else if diff.has_differences() || !is_placed {
        diff.limits.push(INEXACT.to_owned());
    } else {
        match plays::compare([&old.graph, &new.graph], new.budget) {
            Agreement::Same => diff.proof = is_complete.then_some(Proof::Search),
            Agreement::Differs(divergence) => diff.play = Some(divergence),
            Agreement::Unlike => diff.limits.push(UNLIKE.to_owned()),
            Agreement::TooLarge => diff.limits.push(format!("{INEXACT} It has too many states to compare them all.")),
        }
    }
    diff.conclude();
    diff
}

const INEXACT: &str = "The flood is not exact for this game, so play may differ where needs do not.";
const UNLIKE: &str = "Both versions reach the same spots with the same items, but not in the same contexts or orders.";

/// Returns whether every inventory was accounted for.
fn compare_needs(analyzers: [&Analyzer; 2], edits: &Edits, diff: &mut Diff) -> bool {
    let diagrams = Diagrams::default();
    let flatten = |side: usize| {
        let flat = Some(analyzers[side].flatten(&diagrams, &[])).filter(|flat| !flat.over_budget)?;
        Some(flat.map(|&diagram| Need { diagram, is_whole: true }))
    };
    let flats = flatten(NEW).and_then(|new| Some([flatten(OLD)?, new]));
    if flats.is_some_and(|flats| changes::compare(&diagrams, flats.each_ref(), diff)) {
        return true;
    }
    sample::compare(analyzers, edits, diff);
    diff.limits.push(format!("The formulas are over budget, so {} inventories were sampled.", sample::SAMPLES));
    false
}
