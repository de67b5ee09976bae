//! Groups exact states into zones. States that can reach each other are won or lost together, so nothing is given up.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Set;
use super::arena::Exhausted;
use super::errands::Errands;
use super::explorer::{Explorer, Kind, Link, Node, NodeId, SurveyId};
use super::places::{InventoryId, PlaceId};
use crate::play::State;

/// The states that can be walked to from one, without a change of inventory.
#[derive(Default)]
struct Walk {
    places: Set<PlaceId>,
    wins: Vec<bool>,
    /// Steps within the walk, with the numbers of the places that they join.
    moves: Vec<(u32, u32, Link)>,
    exits: Vec<(u32, Link)>,
}

impl Explorer<'_> {
    /// Adds the zone of `state`, and those that it can walk to, short of any that errands reach.
    pub fn add_zones(
        &mut self,
        state: &State,
        (inventory, start, kind): (InventoryId, PlaceId, Kind),
        survey: Option<(SurveyId, &Errands)>,
    ) -> Result<NodeId, Exhausted> {
        let walk = self.walk(state, (inventory, start, kind), survey.map(|(_, errands)| errands))?;
        let mut graph = DiGraph::<(), ()>::with_capacity(walk.places.len(), walk.moves.len());
        walk.places.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(walk.moves.iter().map(|&(from, to, _)| (from, to)));
        let mut zones: Vec<NodeId> = vec![NodeId::new(0); walk.places.len()];
        for members in kosaraju_scc(&graph) {
            let zone = self.nodes.push(Node {
                kind,
                inventory,
                place: walk.places[members[0].index()],
                survey: survey.map(|(survey, _)| survey),
                is_unsurveyed: survey.is_none(),
                wins: members.iter().any(|member| walk.wins[member.index()]),
                links: Vec::new(),
                basket: None,
                fate: None,
            });
            for member in members {
                zones[member.index()] = zone;
                self.index.insert((inventory, walk.places[member.index()], kind), zone);
            }
        }
        let mut joined: hashbrown::HashSet<(NodeId, NodeId)> = hashbrown::HashSet::new();
        let onward = walk.moves.iter().filter(|&&(from, to, _)| {
            let ends = (zones[from as usize], zones[to as usize]);
            ends.0 != ends.1 && joined.insert(ends)
        });
        for (from, link) in onward.map(|&(from, _, link)| (from, link)).chain(walk.exits) {
            self.nodes[zones[from as usize]].links.push(link);
        }
        Ok(zones[0])
    }

    fn walk(
        &mut self,
        start: &State,
        (inventory, place, kind): (InventoryId, PlaceId, Kind),
        errands: Option<&Errands>,
    ) -> Result<Walk, Exhausted> {
        let (arena, roles, stance) = (self.arena, &self.arena.roles, self.stance);
        let mut walk = Walk::default();
        walk.places.insert(place);
        let (mut state, mut next) = (start.clone(), start.clone());
        while let Some(&from) = walk.places.get_index(walk.wins.len()) {
            let number = walk.wins.len() as u32;
            self.places.put(&mut state, from);
            self.places.put(&mut next, from);
            walk.wins.push(arena.wins(&state, stance.wins_by));
            // Errands may have been run that the play which this stands for left undone, and that play goes on.
            let may_go_on = kind == Kind::Away && roles.may_hasten_win;
            if arena.has_ended(&state) && !may_go_on {
                continue;
            }
            let known = walk.moves.len() + walk.exits.len();
            for way in arena.ways(state.position, stance.widest()) {
                let link = Link { from, way, receipt: None, target: None };
                if roles.prints[way.step].guard.is_some() {
                    if arena.play(way.rules).check(&state, way.step).is_ok() {
                        match roles.elder_twins[way.step] {
                            Some(elder) if !state.flag(elder) => {
                                arena.tally(|shortcuts| shortcuts.interchangeable += 1)
                            }
                            _ => walk.exits.push((number, link)),
                        }
                    }
                } else if arena.take(&state, &mut next, way) {
                    let stays = roles.has_same_inventory(&state, &next) && way.rules <= stance.narrowest();
                    let to = if stays { Some(self.places.place(&next)?) } else { None };
                    let is_new = |&to: &PlaceId| {
                        !self.index.contains_key(&(inventory, to, kind))
                            && !errands.is_some_and(|errands| errands.reach(to))
                    };
                    match to.filter(|to| walk.places.contains(to) || is_new(to)) {
                        Some(to) => walk.moves.push((number, walk.places.insert_full(to).0 as u32, link)),
                        None => walk.exits.push((number, link)),
                    }
                    next.restore(&state);
                }
            }
            let cost = 1 + (walk.moves.len() + walk.exits.len() - known) / 8;
            self.walked += cost as u64;
            arena.spend(cost)?;
        }
        Ok(walk)
    }
}
