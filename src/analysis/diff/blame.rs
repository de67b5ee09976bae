//! Traces each change to the edits that cause it.
//!
//! An edit is a suspect if its rule can come out otherwise with the change's witness. Of several suspects, those are
//! kept without whose steps the witness no longer gets there.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::answer::{Change, Diff, Direction};
use super::edits::{Edits, NEW, OLD};
use super::pieces::PieceKind;
use super::sample::Reacher;
use crate::analysis::flatten::Flat;
use crate::analysis::{Analyzer, Counts};
use crate::flood::{Diagram, LANES, LaneSet, Window};
use crate::model::{Graph, ItemKind, Rule};

/// The most floods that are run on each version to tell suspects apart.
const MAX_FLOODS: usize = 64;
const MAX_SUSPECTS: usize = 64;

pub fn assign(analyzers: [&Analyzer; 2], edits: &Edits, diff: &mut Diff) {
    let _span = tracing::info_span!("blame").entered();
    let count = edits.causes.len();
    if count <= 1 {
        return diff.all_changes().for_each(|change| change.causes.extend(0..count));
    }
    // The edits to each location's own step, and to the steps that lead to each spot.
    let mut by_place: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, cause) in edits.causes.iter().enumerate() {
        for (_, subject) in &cause.keys {
            by_place.entry(subject.split_once(" ==> ").map_or(subject, |(_, to)| to)).or_default().push(index);
        }
    }
    for side in [OLD, NEW] {
        let mut known: BTreeMap<Counts, Vec<usize>> = BTreeMap::new();
        let mut suspects_of = |change: &Change, is_goal: bool| {
            let own = by_place.get(&*change.location).cloned().unwrap_or_default();
            if side == main_side(change)
                && matches!(change.change, Direction::Added | Direction::Removed)
                && !own.is_empty()
            {
                return own;
            }
            let Some(witness) = witness(change, side) else { return Vec::new() };
            let graph = &analyzers[side].graph;
            let mut found =
                known.entry(witness.clone()).or_insert_with(|| suspects(graph, edits, side, witness)).clone();
            found.retain(|&cause| is_goal || edits.causes[cause].keys.iter().any(|(kind, _)| *kind != PieceKind::Goal));
            // Where there are too many to try each, an edit at the place itself is taken to be the cause.
            if found.len() > MAX_SUSPECTS && own.iter().any(|cause| found.contains(cause)) {
                found.retain(|cause| own.contains(cause));
            }
            found
        };
        let [locations, spots] =
            [&diff.changes, &diff.spots].map(|changes| changes.iter().map(|change| (change, false)));
        let changes: Vec<(&Change, bool)> =
            locations.chain(spots).chain(diff.goal.iter().map(|goal| (goal, true))).collect();
        let mut causes: Vec<Vec<usize>> =
            changes.iter().map(|&(change, is_goal)| suspects_of(change, is_goal)).collect();
        narrow(analyzers[side], edits, side, diff, &mut causes);
        diff.all_changes().zip(causes).for_each(|(change, causes)| change.causes.extend(causes));
    }
    for change in diff.all_changes() {
        if change.causes.is_empty() {
            change.causes.extend(0..count);
        }
        change.causes.sort_unstable();
        change.causes.dedup();
    }
}

/// The version in which a change's `witness` reaches its place.
fn main_side(change: &Change) -> usize {
    if matches!(change.change, Direction::Stricter | Direction::Removed) { OLD } else { NEW }
}

fn witness(change: &Change, side: usize) -> Option<&Counts> {
    if side == main_side(change) { change.witness.as_ref() } else { change.lost_witness.as_ref() }
}

/// The edits that may let `side` do with `witness` what the other version cannot.
fn suspects(graph: &Graph, edits: &Edits, side: usize, witness: &Counts) -> Vec<usize> {
    let pickups = graph.items.iter().filter(|item| item.kind == ItemKind::Pickup);
    let mut held: HashMap<&str, u32> =
        pickups.map(|item| (item.name.as_str(), witness.get(&item.name).copied().unwrap_or(0))).collect();
    for &(item, copies) in graph.start.have.iter().chain(&graph.start.held) {
        held.entry(&graph.items[item].name).and_modify(|count| *count = count.saturating_add(copies));
    }
    let diagrams = &edits.meanings.diagrams;
    let window = |variable| held.get(&*diagrams.name(variable)).map_or(Window::OPEN, |&count| Window::fixed(count));
    let opens = |gap: Diagram| gap != Diagram::NEVER && diagrams.list(gap).through(window) != Diagram::NEVER;
    let is_suspect = |&cause: &usize| edits.causes[cause].gaps.iter().any(|gap| opens([gap.lost, gap.gained][side]));
    (0..edits.causes.len()).filter(is_suspect).collect()
}

/// Floods with each suspect's steps shut in turn. `suspects` has an entry for each change of `diff`.
fn narrow(analyzer: &Analyzer, edits: &Edits, side: usize, diff: &Diff, suspects: &mut [Vec<usize>]) {
    let changes: Vec<&Change> = diff.changes.iter().chain(&diff.spots).chain(&diff.goal).collect();
    let mut trials: BTreeMap<(&Counts, usize), Vec<usize>> = BTreeMap::new();
    for (index, causes) in suspects.iter().enumerate().filter(|(_, causes)| causes.len() > 1) {
        let Some(witness) = witness(changes[index], side) else { continue };
        causes.iter().for_each(|&cause| trials.entry((witness, cause)).or_default().push(index));
    }
    if trials.is_empty() {
        return;
    }
    let mut graph = analyzer.graph.clone();
    let switches: Vec<String> = (0..edits.causes.len()).map(|cause| format!("\0{cause}")).collect();
    for (cause, switch) in edits.causes.iter().zip(&switches) {
        let item = graph.add_item(switch.clone(), ItemKind::Hidden, None);
        let is_open = graph.exprs.rule(Rule::Has(item, 1));
        for &step in &cause.steps[side] {
            graph.steps[step].req = graph.exprs.all([graph.steps[step].req, is_open]);
        }
        if cause.keys.iter().any(|(kind, _)| *kind == PieceKind::Goal) {
            graph.goal = graph.exprs.all([graph.goal, is_open]);
        }
    }
    let gated = analyzer.with_graph(graph);
    let (reacher, trials) = (Reacher::new(&gated), Vec::from_iter(trials));
    let mut needed: Vec<Vec<usize>> = vec![Vec::new(); changes.len()];
    for batch in trials.chunks(LANES).take(MAX_FLOODS) {
        let (mut held, mut open) = (BTreeMap::new(), vec![LaneSet::ALL; switches.len()]);
        for (lane, &((witness, shut), _)) in batch.iter().enumerate() {
            witness.iter().for_each(|(item, &count)| held.entry((item, count)).or_insert(LaneSet::NONE).insert(lane));
            open[shut].toggle(lane);
        }
        let held = held.into_iter().map(|((item, count), lanes)| (&**item, count, lanes));
        let held = held.chain(switches.iter().zip(open).map(|(switch, lanes)| (&**switch, 1, lanes))).collect();
        let reached = reacher.flood(batch.len(), held, |flood| Flat::read(gated.compiled(), &gated.lanes, flood));
        for (lane, ((_, shut), indices)) in batch.iter().enumerate() {
            for &index in indices {
                let lanes = match index.checked_sub(diff.changes.len()) {
                    None => reached.locations.get(&changes[index].location),
                    Some(spot) if spot < diff.spots.len() => reached.spots.get(&changes[index].location),
                    Some(_) => Some(&reached.goal),
                };
                needed[index].extend(lanes.filter(|lanes| !lanes.contains(lane)).map(|_| *shut));
            }
        }
    }
    suspects.iter_mut().zip(needed).filter(|(_, needed)| !needed.is_empty()).for_each(|(all, needed)| *all = needed);
}
