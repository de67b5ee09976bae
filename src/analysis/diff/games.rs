//! Compares two games under their own settings.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::answer::{Diff, Proof};
use super::changes::{self, Need};
use super::edits::{Edits, NEW, OLD};
use super::ways_out::{self, Touched};
use super::{blame, plays, sample};
use crate::analysis::flatten::MAX_FLOOD_STEPS;
use crate::analysis::{Analyzer, Counts};
use crate::flood::{Diagrams, Flood};
use crate::model::{Graph, ItemKind, LocationRole};

pub const INEXACT: &str = "The flood is not exact for this game, so play may differ where needs do not.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Needs, on some inventories.
    Samples,
    /// Needs, on all of them.
    Formulas,
    /// Needs and softlocks.
    Softlocks,
    Everything,
}

/// Needs count only pickups, so what is one in either version must be one in both. Otherwise an item that lies nowhere
/// in one version would seem to open nothing there.
pub fn share_pickups(graphs: [&mut Graph; 2]) {
    let items = graphs.iter().flat_map(|graph| &graph.items).filter(|item| item.kind == ItemKind::Pickup);
    let pickups: HashSet<String> = items.map(|item| item.name.clone()).collect();
    let items = graphs.into_iter().flat_map(|graph| &mut graph.items).filter(|item| item.kind != ItemKind::Hidden);
    items.filter(|item| pickups.contains(&item.name)).for_each(|item| item.kind = ItemKind::Pickup);
}

/// A location that moves the player cannot be passed without gaining its item. If one version splits it into a location
/// and an exit that asks for the item, inventories without that would seem to lose all beyond, though no play has them.
/// So its item becomes an event in both. Returns those items.
pub fn fix_story_items(mut graphs: [&mut Graph; 2]) -> Vec<String> {
    let [old, new] = graphs.each_ref().map(|graph| {
        let mut givers: BTreeMap<&String, Vec<(&String, bool)>> = BTreeMap::new();
        for step in graph.steps.iter().filter(|_| graph.pool.is_empty() && graph.placement.shuffled.is_empty()) {
            let Some(item) = graph.item_of(step).filter(|&item| graph.items[item].kind == ItemKind::Pickup) else {
                continue;
            };
            givers.entry(&graph.items[item].name).or_default().push((&step.name, step.to.is_some()));
        }
        givers
    });
    let is_split = |item: &String, before: &[(&String, bool)]| match (before, new.get(item).map(Vec::as_slice)) {
        ([(name, moved)], Some([(same, moves)])) => name == same && moved != moves,
        _ => false,
    };
    let items: Vec<String> =
        old.iter().filter(|(item, before)| is_split(item, before)).map(|(&item, _)| item.clone()).collect();
    for Graph { items: all, locations, .. } in graphs.iter_mut().map(|graph| &mut **graph) {
        for location in locations {
            if let Some(item) = location.item.filter(|&item| items.contains(&all[item].name)) {
                (location.role, all[item].kind) = (LocationRole::Event, ItemKind::Event);
            }
        }
    }
    items
}

/// `witnesses` are inventories that are thought to tell the games apart.
pub fn compare(analyzers: [&Analyzer; 2], edits: Edits, depth: Depth, witnesses: &[Counts]) -> Diff {
    let mut diff = Diff { edits: edits.causes.iter().map(|cause| cause.edit.clone()).collect(), ..Diff::default() };
    let [old, new] = analyzers;
    let has_settings = analyzers.iter().any(|analyzer| !analyzer.graph.settings.is_empty());
    if edits.same && !has_settings {
        return diff;
    }
    let (was_exact, is_exact) = rayon::join(|| old.compiled().exact, || new.compiled().exact);
    // Softlocks and marks are about a player who may use every trick, so they can differ where no step in logic does.
    // Marks take a search for each item, which only a small game or an exact flood makes quick.
    let marks = has_settings && (was_exact && is_exact || old.is_small() && new.is_small());
    let outcomes = || (depth == Depth::Everything).then(|| rayon::join(|| old.outcome(marks), || new.outcome(marks)));
    let is_same = edits.same;
    let needs = || {
        let edits = &{ edits };
        let is_complete = edits.same || compare_needs(analyzers, edits, depth, witnesses, &mut diff);
        blame::assign(analyzers, edits, &mut diff);
        diff.mark_causes();
        is_complete
    };
    let (is_complete, outcomes) = rayon::join(needs, outcomes);
    if let Some((before, after)) = outcomes {
        diff.compare_layouts([&old.layout(), &new.layout()]);
        diff.compare_outcomes([before.as_ref(), after.as_ref()]);
    }
    if !is_same && depth >= Depth::Softlocks {
        diff.compare_points_of_no_return(analyzers.map(Analyzer::points_of_no_return).each_ref());
    }
    if depth == Depth::Softlocks {
        diff.compare_softlocks(rayon::join(|| old.quick_softlock_verdict(), || new.quick_softlock_verdict()).into());
    }
    // What is exact for one placement need not be for another.
    let is_placed = analyzers.iter().all(|analyzer| analyzer.check_placed().is_ok());
    if was_exact && is_exact && is_placed {
        diff.proof = is_complete.then_some(Proof::ExactFlood);
    } else if diff.shows_effect()
        && diff.limits.is_empty()
        && depth == Depth::Everything
        && is_placed
        && plays::bear_out_floods(analyzers)
    {
        diff.proof = Some(Proof::Search);
    } else {
        if !diff.shows_effect() && is_placed && !is_same && depth >= Depth::Softlocks {
            diff.play = plays::divergence([&old.graph, &new.graph], new.budget);
        }
        diff.limits.push(INEXACT.to_owned());
    }
    diff.conclude();
    diff
}

/// Returns whether every inventory was accounted for.
fn compare_needs(
    analyzers: [&Analyzer; 2],
    edits: &Edits,
    depth: Depth,
    witnesses: &[Counts],
    diff: &mut Diff,
) -> bool {
    let diagrams = Diagrams::default();
    let graphs = analyzers.map(|analyzer| &analyzer.graph);
    let touched = Touched::new(graphs, edits);
    let flatten = |side: usize| {
        let ways_out = |flood: &Flood<'_, Diagrams>| touched.ways_out(&diagrams, flood);
        let (flat, ways_out) = analyzers[side].flatten_with(&diagrams, &[], MAX_FLOOD_STEPS, ways_out);
        (!flat.over_budget).then_some((flat.map(|&diagram| Need { diagram, is_whole: true }), ways_out?))
    };
    if depth != Depth::Samples
        && let Some((new, new_ways)) = flatten(NEW)
        && let Some((old, old_ways)) = flatten(OLD)
        && changes::compare(&diagrams, [&old, &new], diff)
    {
        diff.ways_out = ways_out::compare(&diagrams, &[old_ways, new_ways], |spot| !old.spots.contains_key(spot));
        return true;
    }
    sample::compare(analyzers, edits, witnesses, diff);
    diff.limits.push(format!("The formulas are over budget, so {} inventories were sampled.", sample::SAMPLES));
    false
}
