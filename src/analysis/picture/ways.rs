//! The arrows of a map.

use std::collections::{BTreeMap, BTreeSet};

use super::folding::{Centre, Fold, Folding};
use super::map::Nodes;
use super::passage::Passage;
use super::{Arrow, ArrowKind, NodeKind, Picture, distances};
use crate::model::{Graph, SpotId};

/// Past this many gated arrows, their labels would hide the map.
const LABELLED: usize = 60;
/// The most characters of a rule beside an arrow.
const LABEL_LENGTH: usize = 44;
/// A folded node with gated ways to this many others is as a rule a warp menu.
const HUB: usize = 10;

type Ways = BTreeMap<(usize, usize), Arrow>;

impl Picture {
    pub(super) fn add_ways(&mut self, graph: &Graph, folding: &Folding, passages: &[Passage], nodes: &Nodes) {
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
        if is_coarse {
            self.notes.push("An arrow shows what the crossing asks, and not the way to it.".to_owned());
            self.detach_hubs(&mut ways);
        }
        if gated_pairs(&ways).len() > if is_coarse { LABELLED / 5 } else { LABELLED } {
            ways.values_mut().for_each(|arrow| arrow.label.clear());
            self.notes.push("There are too many rules to write out. --around shows those of one place.".to_owned());
        }
        self.add_paired(ways, nodes[graph.start.spot].unwrap_or(0));
    }

    /// Leaves out a hub's gated ways, except to nodes that have no others.
    fn detach_hubs(&mut self, ways: &mut Ways) {
        for (hub, node) in self.nodes.iter_mut().enumerate() {
            let touches = |&(from, to): &(usize, usize), node: usize| from == node || to == node;
            let is_spare = |pair: &(usize, usize)| {
                touches(pair, hub)
                    && ways.keys().any(|ends| touches(ends, pair.0 + pair.1 - hub) && !touches(ends, hub))
            };
            let spare: BTreeSet<(usize, usize)> = gated_pairs(ways).into_iter().filter(is_spare).collect();
            if spare.len() >= HUB {
                ways.retain(|&(from, to), way| {
                    way.kind == ArrowKind::Free || !spare.contains(&(from.min(to), from.max(to)))
                });
                node.kind = if node.kind == NodeKind::Start { node.kind } else { NodeKind::Beyond };
                self.notes.push(format!(
                    "The ways between {} and {} other places are not drawn.",
                    node.name,
                    spare.len()
                ));
            }
        }
    }

    /// Makes one arrow of two that oppose each other and look alike. It points away from `start`, for the layout's sake.
    fn add_paired(&mut self, mut ways: Ways, start: usize) {
        let far = distances(self.nodes.len().max(1), start, ways.keys().copied());
        let rank = |node: usize| (far[node].unwrap_or(usize::MAX), node);
        while let Some(((from, to), mut arrow)) = ways.pop_first() {
            arrow.is_homeward = rank(to) < rank(from);
            let is_alike = |back: &&Arrow| (back.kind, &back.label) == (arrow.kind, &arrow.label);
            if let Some(back) = ways.get(&(to, from)).filter(is_alike) {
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
    if bundle.iter().any(|passage| passage.is_free) {
        return Arrow::new(from, to, ArrowKind::Free);
    }
    let rules: BTreeSet<String> = bundle.iter().map(|passage| passage.terms(graph)).collect();
    let rules: Vec<String> = rules.into_iter().collect();
    let whole = rules.join(" / ");
    let label = match whole.char_indices().nth(LABEL_LENGTH) {
        None => whole,
        Some(_) if rules.len() > 1 => format!("{} ways", rules.len()),
        Some((end, _)) => format!("{}…", &whole[..whole[..end].rfind(' ').unwrap_or(end)]),
    };
    Arrow { label, rules, ..Arrow::new(from, to, ArrowKind::Gated) }
}
