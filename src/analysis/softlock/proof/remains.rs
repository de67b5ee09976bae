//! What can still be done from a state.
//!
//! The shortcuts that keep every win also keep these answers: each play can be made into one that the explorer has, which
//! passes the same places with no less in hand.

use hashbrown::HashMap;

use super::Set;
use super::arena::Exhausted;
use super::errands::Errands;
use super::explorer::{Explorer, Kind, NodeId};
use super::places::{InventoryId, PlaceId};
use crate::model::ItemId;
use crate::play::State;

impl Explorer<'_> {
    /// Shows `see` a state at least as good as each that a play from `lost`, which cannot win, comes to. The explorer
    /// must not have merged any nodes.
    pub fn each_state_after(&mut self, lost: &State, mut see: impl FnMut(&State)) -> Result<(), Exhausted> {
        let mut nodes: Set<NodeId> = [self.node_of(lost)?].into_iter().collect();
        let mut next = 0;
        while let Some(&node) = nodes.get_index(next) {
            next += 1;
            for link in self.ways_to_win(node) {
                nodes.extend(self.follow(node, link)?);
            }
        }
        let in_zones =
            self.index.iter().filter(|&(_, node)| self.nodes[*node].kind != Kind::Home && nodes.contains(node));
        let mut states: Vec<(InventoryId, PlaceId)> =
            in_zones.map(|(&(inventory, place, _), _)| (inventory, place)).collect();
        for &node in nodes.iter().filter(|&&node| self.nodes[node].kind == Kind::Home) {
            let mut stock = self.arena.roles.stock(&self.state_of(node));
            let errands = Errands::run(&self.chart, self.nodes[node].place, &mut stock, &[])?;
            self.arena.spend(errands.reached.count_ones(..))?;
            states.extend(errands.reached.ones().map(|place| (self.nodes[node].inventory, PlaceId::new(place))));
        }
        states.sort_unstable();
        states.into_iter().for_each(|(inventory, place)| see(&self.places.state(inventory, place)));
        Ok(())
    }

    /// The most locks that one play can open with `key`, counting no further than `enough`. The game must have no way to
    /// win.
    pub fn most_spent(&mut self, key: ItemId, enough: u32) -> Result<u32, Exhausted> {
        let (graph, root) = (self.arena.graph, self.root()?);
        // The most spent on any way to each node. No lock opens twice, so going round in a circle never raises it.
        let mut most: HashMap<NodeId, u32> = [(root, 0)].into_iter().collect();
        let mut stack: Vec<(NodeId, Vec<usize>)> = vec![(root, self.ways_to_win(root))];
        while let Some(&mut (node, ref mut links)) = stack.last_mut() {
            if most[&node] >= enough {
                return Ok(enough);
            }
            let Some(link) = links.pop() else {
                stack.pop();
                continue;
            };
            let Some(target) = self.follow(node, link)? else { continue };
            let lock = graph.steps[self.nodes[node].links[link].way.step].lock.map(|lock| &graph.locks[lock]);
            let opens = lock.is_some_and(|lock| lock.key == Some(key) && !self.state_of(node).flag(lock.flag));
            let spent = most[&node] + u32::from(opens);
            if most.get(&target).is_none_or(|&known| known < spent) {
                self.arena.spend(1)?;
                most.insert(target, spent);
                stack.push((target, self.ways_to_win(target)));
            }
        }
        Ok(most.into_values().max().unwrap_or(0))
    }
}
