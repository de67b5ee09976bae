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
    /// win, and the stance must allow the same on the way in and out, so that no link leads back.
    pub fn most_spent(&mut self, key: ItemId, enough: u32) -> Result<u32, Exhausted> {
        let (graph, root) = (self.arena.graph, self.root()?);
        let mut most: HashMap<NodeId, u32> = HashMap::new();
        // A node, its untried links, the keys spent on the last link and on the whole way to it, and the most after it.
        let mut stack: Vec<(NodeId, Vec<usize>, u32, u32, u32)> = vec![(root, self.ways_to_win(root), 0, 0, 0)];
        while let Some(&mut (node, ref mut links, last, before, ref mut after)) = stack.last_mut() {
            if before + *after >= enough {
                return Ok(enough);
            }
            let Some(link) = links.pop() else {
                let after = *after;
                most.insert(node, after);
                stack.pop();
                stack.last_mut().into_iter().for_each(|parent| parent.4 = parent.4.max(last + after));
                continue;
            };
            let Some(target) = self.follow(node, link)?.filter(|&target| target != node) else { continue };
            let lock = graph.steps[self.nodes[node].links[link].way.step].lock.map(|lock| &graph.locks[lock]);
            let spent =
                u32::from(lock.is_some_and(|lock| lock.key == Some(key) && !self.state_of(node).flag(lock.flag)));
            self.arena.spend(1)?;
            match most.get(&target) {
                Some(&known) => *after = (spent + known).max(*after),
                None => stack.push((target, self.ways_to_win(target), spent, before + spent, 0)),
            }
        }
        Ok(most[&root])
    }
}
