//! Recognises round trips: a visit to a menu, say, that ends at the spot where it began.
//!
//! Left to a hub, the way back would hand every spot the modes and levels of every other. If each way into the trip
//! records the spot it leaves, and nothing on the trip changes that record or the mode or raises a level, then coming
//! back is no better than never having left, and the hub's edges can start from their own destinations.

use hashbrown::HashSet;

use super::circuit::Leaf;
use super::lower::{Draft, Place};
use super::modes::Mode;
use super::network::{NodeId, Rows};
use crate::model::VarId;

pub fn close_round_trips(draft: &mut Draft) {
    let hubs: Vec<(NodeId, VarId, Mode)> = (draft.places.iter_enumerated())
        .filter_map(|(node, &place)| match place {
            Place::Hub { var: Some(var), mode, .. } => Some((node, var, mode)),
            _ => None,
        })
        .collect();
    if hubs.is_empty() {
        return;
    }
    let arrivals = draft.edges.iter().enumerate().filter_map(|(index, edge)| Some((edge.to?, index)));
    let arrivals: Rows<NodeId, usize> = Rows::new(draft.places.len(), arrivals.collect());
    let trips: Vec<(NodeId, VarId, Mode, Vec<NodeId>)> = (hubs.into_iter())
        .filter_map(|(hub, var, mode)| Some((hub, var, mode, trip(draft, &arrivals, hub, var, mode)?)))
        .collect();
    for (hub, var, mode, inside) in trips {
        draft.away.extend(inside.into_iter().map(|node| (node, var)));
        let returned = draft.circuit.leaf(Leaf::Returned(hub.raw()));
        let mut edges = std::mem::take(&mut draft.edges);
        edges.retain_mut(|edge| {
            if edge.to == Some(hub) {
                edge.grants.push(returned);
            }
            let Some((spot, _)) = edge.target.filter(|_| edge.from == hub) else { return true };
            let Some(origin) = draft.find(spot, mode) else { return false };
            (edge.from, edge.gate, edge.target) = (origin, draft.circuit.and(edge.gate, returned), None);
            true
        });
        draft.edges = edges;
    }
}

/// The nodes from which `hub` can be reached without recording a spot in `var` anew, if they make a round trip.
fn trip(draft: &Draft, arrivals: &Rows<NodeId, usize>, hub: NodeId, var: VarId, mode: Mode) -> Option<Vec<NodeId>> {
    let mut inside = vec![hub];
    let mut seen: HashSet<NodeId> = HashSet::new();
    let mut next = 0;
    while let Some(&node) = inside.get(next) {
        next += 1;
        for edge in arrivals[node].iter().map(|&index| &draft.edges[index]) {
            if !matches!(draft.places[edge.from], Place::Spot(_, from) if from == mode)
                || draft.filters.entries[edge.filter].may_raise()
            {
                return None;
            }
            if edge.bookmark != Some(var) {
                if edge.assigns.contains(&var) {
                    return None;
                }
                if seen.insert(edge.from) {
                    inside.push(edge.from);
                }
            }
        }
    }
    Some(inside)
}
