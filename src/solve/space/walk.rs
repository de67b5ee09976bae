//! Breadth-first search of the states that one leads to without a change of inventory.
//!
//! Dominance: at each place it keeps only the levels that no others there cover. That keeps wins but not dead ends, so
//! a search for dead ends gives it a store with no levels.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::store::{Levels, Place, Store, covers};
use super::system::{Rules, System, Way};
use crate::play::State;
use crate::solve::{Budget, Exhausted};

pub struct Node {
    pub place: Place,
    pub levels: Levels,
    came_by: Option<(usize, Way)>,
    pub is_dominated: bool,
}

pub struct Walk<'a> {
    system: &'a System<'a>,
    rules: Rules,
    /// The first is where the walk began.
    pub nodes: Vec<Node>,
    /// The nodes at each place that are not dominated.
    best: HashMap<Place, SmallVec<[usize; 1]>>,
    expanded: usize,
    /// The state of the node that was expanded last.
    pub state: State,
    /// The ways from it that change the inventory. A what-if may yet refuse them.
    pub exits: Vec<Way>,
    scratch: State,
}

impl<'a> Walk<'a> {
    pub fn new(
        system: &'a System<'a>,
        rules: Rules,
        state: State,
        store: &mut Store,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        budget.spend(system.copy_cost())?;
        let (place, levels) = (store.place(&state, budget)?, store.levels_of(&state));
        let (nodes, best, exits) = Default::default();
        let mut walk = Self { system, rules, nodes, best, expanded: 0, scratch: state.clone(), state, exits };
        walk.add(Node { place, levels, came_by: None, is_dominated: false });
        Ok(walk)
    }

    /// Expands the next node and returns its number, or `None` once all have been.
    pub fn advance(&mut self, store: &mut Store, budget: &Budget) -> Result<Option<usize>, Exhausted> {
        let system = self.system;
        let Some(index) = (self.expanded..self.nodes.len()).find(|&index| !self.nodes[index].is_dominated) else {
            return Ok(None);
        };
        self.expanded = index + 1;
        let Node { place, ref levels, .. } = self.nodes[index];
        store.put(&mut self.state, place, levels);
        store.put(&mut self.scratch, place, levels);
        self.exits.clear();
        if system.has_ended(&self.state) {
            return Ok(Some(index));
        }
        let mut tried = 0;
        for way in system.ways(place.spot, self.rules) {
            tried += 1;
            if system.slice.prints[way.step].guard.is_some() {
                if system.play(way.rules).check(&self.state, way.step).is_ok() {
                    self.exits.push(way);
                }
            } else if system.take(&self.state, &mut self.scratch, way) {
                if system.slice.has_progressed(&self.state, &self.scratch, way.step) {
                    self.exits.push(way);
                } else {
                    let (place, levels) = (store.place(&self.scratch, budget)?, store.levels_of(&self.scratch));
                    self.add(Node { place, levels, came_by: Some((index, way)), is_dominated: false });
                }
                system.undo(&self.state, &mut self.scratch, way);
            }
        }
        budget.spend(1 + tried / 8)?;
        Ok(Some(index))
    }

    fn add(&mut self, node: Node) {
        let best = self.best.entry(node.place).or_default();
        if let Some(&known) = best.iter().find(|&&known| covers(&self.nodes[known].levels, &node.levels)) {
            if self.nodes[known].levels != node.levels {
                self.system.tally(|taken| taken.dominated_states += 1);
            }
            return;
        }
        best.retain(|&mut known| {
            self.nodes[known].is_dominated = covers(&node.levels, &self.nodes[known].levels);
            !self.nodes[known].is_dominated
        });
        best.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// Whether the walk has come to the place of `other` with no lower levels.
    pub fn has_covered(&self, other: &Node) -> bool {
        self.best.get(&other.place).into_iter().flatten().any(|&node| covers(&self.nodes[node].levels, &other.levels))
    }

    pub fn state_at(&self, node: usize, store: &Store) -> State {
        let mut state = self.state.clone();
        store.put(&mut state, self.nodes[node].place, &self.nodes[node].levels);
        state
    }

    pub fn ways_to(&self, node: usize) -> Vec<Way> {
        let back = std::iter::successors(self.nodes[node].came_by, |&(parent, _)| self.nodes[parent].came_by);
        let mut ways: Vec<Way> = back.map(|(_, way)| way).collect();
        ways.reverse();
        ways
    }
}
