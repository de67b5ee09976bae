//! The arrows of a map.

use std::collections::{BTreeMap, BTreeSet};

use super::folding::{Centre, Fold, Folding};
use super::map::Nodes;
use super::passage::{self, Passage, Passages};
use super::{Arrow, ArrowKind, NodeKind, Picture, distances};
use crate::model::{Graph, SpotId, StepId};

/// Past this many gated arrows, their labels would hide the map.
const LABELLED: usize = 60;
/// The most characters of a rule beside an arrow.
const LABEL_LENGTH: usize = 44;
/// A folded node with gated ways to this many others is as a rule a warp menu.
const HUB: usize = 10;

type Ways = BTreeMap<(usize, usize), Arrow>;

impl Picture {
    pub(super) fn add_ways(&mut self, graph: &Graph, folding: &Folding, all: &Passages, nodes: &Nodes) {
        let passages = &all.drawn;
        let is_drawn = |passage: &&Passage| match folding.centre {
            Some(Centre::Area(area)) => graph.is_within(passage.from, area) || graph.is_within(passage.to, area),
            _ => true,
        };
        let is_coarse = matches!(folding.fold, Fold::Area | Fold::Region);
        let gates = if is_coarse { gates_of_links(graph, passages, nodes) } else { BTreeMap::new() };
        let mut bundles: BTreeMap<(usize, usize), Vec<Passage>> = BTreeMap::new();
        for &passage in passages.iter().filter(is_drawn) {
            if let Some(ends) = nodes[passage.from].zip(nodes[passage.to]).filter(|(from, to)| from != to) {
                let asked = gates.get(&passage.from).filter(|_| passage.is_free);
                bundles.entry(ends).or_default().extend(asked.map_or(&[passage][..], Vec::as_slice));
            }
        }
        let mut ways: Ways = bundles.into_iter().map(|(ends, bundle)| (ends, way(graph, ends, &bundle))).collect();
        let mut warps: Vec<StepId> = passages.iter().map(|passage| passage.step).collect();
        let start = nodes[graph.start.spot].unwrap_or(0);
        if folding.centre.is_none() {
            let ends = |warp: &Passage| nodes[warp.from].zip(nodes[warp.to]);
            for warp in self.ways_in(&ways, start, &all.spare, ends) {
                ways.extend(ends(warp).map(|ends| (ends, way(graph, ends, &[*warp]))));
                warps.push(warp.step);
            }
        }
        if is_coarse {
            self.notes.push("An arrow shows what the crossing asks, and not the way to it.".to_owned());
            self.detach_hubs(&mut ways, start);
        }
        if gated_pairs(&ways).len() > if is_coarse { LABELLED / 5 } else { LABELLED } {
            ways.values_mut().for_each(|arrow| arrow.label.clear());
            self.notes.push(
                "There are too many rules to write out. `spotflood draw --map --around` shows those of one place."
                    .to_owned(),
            );
        }
        self.add_paired(ways, start);
        match passage::undrawn(graph, warps.into_iter()) {
            0 => {}
            1 => self.notes.push("One warp, or move with no fixed end, is not drawn.".to_owned()),
            count => self.notes.push(format!("{count} warps, or moves with no fixed end, are not drawn.")),
        }
    }

    /// Enough of `spare` to give a way in from `start` to each node that they can, and that `ways` give none.
    fn ways_in<'s, T>(
        &self,
        ways: &Ways,
        start: usize,
        spare: &'s [T],
        ends: impl Fn(&T) -> Option<(usize, usize)>,
    ) -> Vec<&'s T> {
        let mut added: Vec<&T> = Vec::new();
        loop {
            let pairs = ways.keys().copied().chain(added.iter().filter_map(|&way| ends(way)));
            let far = distances(self.nodes.len().max(1), start, pairs);
            let leading_in = spare.iter().filter_map(|way| {
                let (from, to) = ends(way)?;
                Some((far[from].filter(|_| far[to].is_none())?, way))
            });
            match leading_in.min_by_key(|&(distance, _)| distance) {
                Some((_, way)) => added.push(way),
                None => return added,
            }
        }
    }

    /// Leaves out a hub's gated ways, except to nodes that have no others, or no other way in from `start`.
    fn detach_hubs(&mut self, ways: &mut Ways, start: usize) {
        for hub in 0..self.nodes.len() {
            let touches = |&(from, to): &(usize, usize), node: usize| from == node || to == node;
            let is_spare = |pair: &(usize, usize)| {
                touches(pair, hub)
                    && ways.keys().any(|ends| touches(ends, pair.0 + pair.1 - hub) && !touches(ends, hub))
            };
            let spare: BTreeSet<(usize, usize)> = gated_pairs(ways).into_iter().filter(is_spare).collect();
            if spare.len() < HUB {
                continue;
            }
            let is_left_out = |&(from, to): &(usize, usize), way: &mut Arrow| {
                way.kind == ArrowKind::Gated && spare.contains(&(from.min(to), from.max(to)))
            };
            let left_out: Vec<((usize, usize), Arrow)> = ways.extract_if(.., is_left_out).collect();
            let kept = self.ways_in(ways, start, &left_out, |way| Some(way.0));
            let (node, others) = (&mut self.nodes[hub], spare.len().saturating_sub(kept.len()));
            ways.extend(kept.into_iter().cloned());
            if others > 0 {
                node.kind = if node.kind == NodeKind::Place { NodeKind::Beyond } else { node.kind };
                self.notes.push(format!("The ways between {} and {others} other places are not drawn.", node.name));
            }
        }
    }

    /// Makes one arrow of two that oppose each other and look alike. It points away from `start`, for the layout's sake.
    fn add_paired(&mut self, mut ways: Ways, start: usize) {
        let far = distances(self.nodes.len().max(1), start, ways.keys().copied());
        let rank = |node: usize| (far[node].unwrap_or(usize::MAX), node);
        while let Some(((from, to), mut arrow)) = ways.pop_first() {
            arrow.is_homeward = rank(to) < rank(from);
            // A portal that goes both ways is one arrow, even if a further warp goes only one of them.
            let shared_warp = |back: &Arrow| {
                arrow.rules.iter().find(|&warp| arrow.kind == ArrowKind::Warp && back.rules.contains(warp)).cloned()
            };
            let is_alike =
                |back: &&Arrow| back.kind == arrow.kind && (back.label == arrow.label || shared_warp(back).is_some());
            if let Some(back) = ways.get(&(to, from)).filter(is_alike) {
                if back.label != arrow.label {
                    arrow.label = shared_warp(back).unwrap_or_default();
                }
                let more: Vec<String> = back.rules.iter().filter(|rule| !arrow.rules.contains(rule)).cloned().collect();
                arrow.rules.extend(more);
                arrow.two_way = true;
                if std::mem::take(&mut arrow.is_homeward) {
                    (arrow.from, arrow.to) = (to, from);
                }
                ways.remove(&(to, from));
            }
            self.arrows.push(arrow);
        }
    }
}

/// The ways into each spot that only leads on to one other, if they are all gated and come from its own node. A warp
/// song is written so: the rule is on the way in, and the way on, which is what crosses the map, is free.
fn gates_of_links(graph: &Graph, passages: &[Passage], nodes: &Nodes) -> BTreeMap<SpotId, Vec<Passage>> {
    let is_link = |spot: SpotId| spot != graph.start.spot && graph.spots[spot].steps.len() == 1;
    let mut gates: BTreeMap<SpotId, Vec<Passage>> = BTreeMap::new();
    for &passage in passages.iter().filter(|passage| is_link(passage.to)) {
        gates.entry(passage.to).or_default().push(passage);
    }
    for landing in graph.anywhere.iter().filter_map(|&warp| graph.fixed_destination(warp)) {
        gates.remove(&landing);
    }
    gates.retain(|&link, ways| ways.iter().all(|way| !way.is_free && nodes[way.from] == nodes[link]));
    gates
}

fn gated_pairs(ways: &Ways) -> BTreeSet<(usize, usize)> {
    let gated = ways.values().filter(|arrow| arrow.kind == ArrowKind::Gated);
    gated.map(|arrow| (arrow.from.min(arrow.to), arrow.from.max(arrow.to))).collect()
}

/// The one arrow for all the passages from one node to another.
fn way(graph: &Graph, (from, to): (usize, usize), bundle: &[Passage]) -> Arrow {
    let is_warp = |passage: &Passage| graph.steps[passage.step].from.is_none();
    if bundle.iter().any(|passage| passage.is_free && !is_warp(passage)) {
        return Arrow::new(from, to, ArrowKind::Free);
    }
    let kind = if bundle.iter().all(is_warp) { ArrowKind::Warp } else { ArrowKind::Gated };
    let rules: BTreeSet<String> = bundle.iter().map(|passage| passage.terms(graph)).collect();
    let rules: Vec<String> = rules.into_iter().collect();
    let whole = rules.join(" / ");
    let label = match whole.char_indices().nth(LABEL_LENGTH) {
        None => whole,
        Some(_) if rules.len() > 1 => format!("{} ways", rules.len()),
        Some((end, _)) => format!("{}…", &whole[..whole[..end].rfind(' ').unwrap_or(end)]),
    };
    Arrow { label, rules, ..Arrow::new(from, to, kind) }
}
