//! Compares what it takes to leave the rooms in which a step was edited.
//!
//! The gates of a room's edges are read off a finished flood, so a player there has every event and mode that the inventory
//! can come by. Damage is left out. What this finds no way out of therefore has none, short of what lies in the room.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};

use super::answer::{Change, Direction};
use super::changes::Comparer;
use super::edits::{Edits, NEW, OLD};
use crate::compile::{EdgeId, Leaf, NodeId};
use crate::flood::{Condition, Diagram, Diagrams, Flood};
use crate::model::{Graph, Room, SpotId};

/// The most steps for the ways out of one version, and for comparing those of one room.
const MAX_STEPS: u64 = 2_000_000;

/// For each spot that an edited step starts or ends at, the edits.
pub struct Touched(BTreeMap<String, Vec<usize>>);

/// The inventories of one spot.
pub struct WayOut {
    room: String,
    causes: Vec<usize>,
    reached: Diagram,
    /// With which some mode there can leave the room.
    leaves: Diagram,
    /// With which the spot is reached in a mode that cannot.
    stuck: Diagram,
}

impl Touched {
    pub fn new(graphs: [&Graph; 2], edits: &Edits) -> Self {
        let mut touched: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, cause) in edits.causes.iter().enumerate() {
            for (graph, steps) in graphs.iter().zip(&cause.steps) {
                for spot in
                    steps.iter().flat_map(|&step| [graph.steps[step].from, graph.fixed_destination(step)]).flatten()
                {
                    touched.entry(graph.spots[spot].name.clone()).or_default().push(index);
                }
            }
        }
        Self(touched)
    }

    /// For each spot of the rooms that were touched, as far as the budget goes.
    pub fn ways_out(&self, diagrams: &Diagrams, flood: &Flood<'_, Diagrams>) -> BTreeMap<String, WayOut> {
        let (graph, network) = (&flood.compiled().graph, &flood.compiled().network);
        let mut rooms: BTreeMap<Room, (Vec<SpotId>, BTreeSet<usize>)> = BTreeMap::new();
        // A node may be a clique that spans several rooms, or a hub that lies in none.
        let mut rooms_of: IndexVec<NodeId, BTreeSet<Room>> = index_vec![BTreeSet::new(); network.node_count()];
        for (id, spot) in graph.spots.iter_enumerated() {
            let (spots, causes) = rooms.entry(graph.room_of(id)).or_default();
            spots.push(id);
            causes.extend(self.0.get(&spot.name).into_iter().flatten());
            network.nodes[id].iter().for_each(|&(_, node)| _ = rooms_of[node].insert(graph.room_of(id)));
        }
        // A player who cannot leave the room that they start in has not been trapped.
        rooms.remove(&graph.room_of(graph.start.spot));
        let mut all = BTreeMap::new();
        diagrams.within(MAX_STEPS, || {
            for (room, (spots, causes)) in rooms.into_iter().filter(|(_, (_, causes))| !causes.is_empty()) {
                let nodes = spots.iter().flat_map(|&spot| &network.nodes[spot]).map(|&(_, node)| node);
                let leaving = leaving(diagrams, flood, nodes.filter(|&node| rooms_of[node].len() == 1).collect());
                let name = match room {
                    Room::Area(area) => &graph.areas[area].name,
                    Room::Spot(spot) => &graph.spots[spot].name,
                };
                for spot in spots {
                    let nodes = || network.nodes[spot].iter().map(|&(_, node)| node);
                    let leaves = |node: NodeId| leaving.get(&node).copied().unwrap_or(Diagram::ALWAYS);
                    let way_out = WayOut {
                        room: name.clone(),
                        causes: causes.iter().copied().collect(),
                        reached: flood.reached(spot),
                        leaves: diagrams.any(nodes().map(leaves)),
                        stuck: diagrams.any(nodes().map(|node| diagrams.and_not(&flood.arrived(node), &leaves(node)))),
                    };
                    if diagrams.is_spent() {
                        return;
                    }
                    all.insert(graph.spots[spot].name.clone(), way_out);
                }
            }
        });
        all
    }
}

/// When each of the nodes `inside` a room leads to one that is not, or to a win.
fn leaving(diagrams: &Diagrams, flood: &Flood<'_, Diagrams>, inside: BTreeSet<NodeId>) -> HashMap<NodeId, Diagram> {
    let network = &flood.compiled().network;
    // The network has no edge for the way back from a round trip.
    let is_away = |node: NodeId| network.away.iter().any(|&(away, _)| away == node);
    let at_first = |node: NodeId| if is_away(node) { Diagram::ALWAYS } else { Diagram::NEVER };
    let mut leaving: HashMap<NodeId, Diagram> = inside.iter().map(|&node| (node, at_first(node))).collect();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) && !diagrams.is_spent() {
        for &node in &inside {
            let by_edge = network.edges_from(node).map(EdgeId::from_raw).map(|id| {
                let edge = &network.edges[id];
                let beyond = match edge.to {
                    _ if network.grants[id].contains(&network.signal(Leaf::Won)) => Diagram::ALWAYS,
                    Some(to) => leaving.get(&to).copied().unwrap_or(Diagram::ALWAYS),
                    None => Diagram::NEVER,
                };
                diagrams.and(flood.signal(edge.gate), &beyond)
            });
            let grown = diagrams.any(by_edge.chain([leaving[&node]]));
            has_grown |= leaving.insert(node, grown) != Some(grown);
        }
    }
    leaving
}

/// The size of the smallest witness, the spot, and the inventories for which its way out changed.
type Gap<'a> = (u32, &'a String, Diagram);

/// For each room and direction, the spot with the smallest witness. `is_new` says whether the old version lacks a spot.
pub fn compare(
    diagrams: &Diagrams,
    sides: &[BTreeMap<String, WayOut>; 2],
    is_new: impl Fn(&str) -> bool,
) -> Vec<Change> {
    let mut found: BTreeMap<(&str, Direction), Vec<Gap<'_>>> = BTreeMap::new();
    for (spot, new) in &sides[NEW] {
        let Some(was_stuck) = sides[OLD].get(spot).map(|old| old.stuck).or(is_new(spot).then_some(Diagram::NEVER))
        else {
            continue;
        };
        let gaps = || {
            let freed = diagrams.and(&diagrams.and_not(&was_stuck, &new.stuck), &new.reached);
            [(Direction::Looser, freed), (Direction::Stricter, diagrams.and_not(&new.stuck, &was_stuck))]
        };
        for (direction, gap) in diagrams.within(MAX_STEPS, gaps).into_iter().flatten() {
            if let Some(witness) = diagrams.smallest(gap) {
                found.entry((&new.room, direction)).or_default().push((witness.values().sum(), spot, gap));
            }
        }
    }
    let mut comparer = Comparer::new(diagrams);
    let change = |((_, direction), spots): ((&str, Direction), Vec<Gap<'_>>)| {
        let (_, spot, gap) = spots.into_iter().min_by_key(|&(size, ..)| size)?;
        let (witness, new) = (diagrams.smallest(gap)?, &sides[NEW][spot]);
        let leaves = [sides[OLD].get(spot).map_or(new.leaves, |old| old.leaves), new.leaves];
        let formulas = diagrams.within(MAX_STEPS, || comparer.cut_down(leaves, std::slice::from_ref(&witness)));
        // They are for any mode at all, and so say nothing where only one mode is stuck.
        let [old, now] = formulas.filter(|_| leaves != [Diagram::ALWAYS; 2]).unwrap_or_default();
        Some(Change {
            witness: Some(diagrams.named(&witness)),
            old: old.filter(|_| leaves[OLD] != leaves[NEW]),
            new: now,
            causes: new.causes.clone(),
            ..Change::new(spot, direction)
        })
    };
    let mut changes: Vec<Change> = found.into_iter().filter_map(change).collect();
    changes.sort_by(|one, other| one.location.cmp(&other.location));
    changes
}
