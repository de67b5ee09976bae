//! Breadth-first search of every state for the steps that lose the game.
//!
//! It is sliced and otherwise unreduced, so it keeps every dead end, and the first that it finds is a nearest. Only its
//! question of whether a state can still be won goes to a [`WinSearch`].

use hashbrown::HashSet;

use super::Set;
use super::store::{InventoryId, Place, Store};
use super::system::{Rules, Way};
use super::win::WinSearch;
use crate::model::StepId;
use crate::solve::{Budget, Exhausted};

/// How far a [`TrapSearch`] goes.
#[derive(Clone, Copy)]
pub struct TrapSearch {
    pub errs_by: Rules,
    /// It stops once it has plays for so many losing steps.
    pub most: usize,
    /// It looks at no play with more steps.
    pub longest: usize,
}

struct Visit {
    depth: usize,
    came_by: Option<(usize, Way)>,
    is_lost: bool,
}

impl TrapSearch {
    pub fn first(errs_by: Rules) -> Self {
        Self { errs_by, most: 1, longest: usize::MAX }
    }

    /// Adds to `found`, shortest first, a shortest play for each step that turns a state that can be won into one that
    /// cannot. The start must be one that can.
    pub fn run(self, wins: &mut WinSearch<'_>, found: &mut Vec<Vec<Way>>, budget: &Budget) -> Result<(), Exhausted> {
        let system = wins.system;
        let mut store = Store::new(system, |_| false);
        let start = (store.inventory(&system.start, budget)?, store.place(&system.start, budget)?);
        let mut states: Set<(InventoryId, Place)> = [start].into_iter().collect();
        let mut visits = vec![Visit { depth: 0, came_by: None, is_lost: false }];
        let mut losing: HashSet<StepId> = HashSet::new();
        let (mut state, mut next) = (system.start.clone(), system.start.clone());
        for index in 0.. {
            let Some(&(inventory, place)) = states.get_index(index) else { break };
            let Visit { depth, is_lost, .. } = visits[index];
            state.restore(store.holding(inventory));
            store.put(&mut state, place, &[]);
            if is_lost || depth >= self.longest || system.has_ended(&state) {
                continue;
            }
            next.restore(&state);
            for way in system.ways(place.spot, self.errs_by) {
                if !system.take(&state, &mut next, way) {
                    continue;
                }
                let has_progressed = system.slice.has_progressed(&state, &next, way.step);
                let inventory = if has_progressed { store.inventory(&next, budget)? } else { inventory };
                let (successor, is_new) = states.insert_full((inventory, store.place(&next, budget)?));
                if is_new {
                    budget.spend(system.copy_cost())?;
                    let can_win = wins.never_hurts(way) || wins.can_win(&next, budget)?;
                    wins.record(&next, can_win, budget)?;
                    visits.push(Visit { depth: depth + 1, came_by: Some((index, way)), is_lost: !can_win });
                }
                if visits[successor].is_lost && losing.insert(way.step) {
                    let back = std::iter::successors(Some((index, way)), |&(parent, _)| visits[parent].came_by);
                    let mut ways: Vec<Way> = back.map(|(_, way)| way).collect();
                    ways.reverse();
                    found.push(ways);
                    if losing.len() == self.most {
                        return Ok(());
                    }
                }
                system.undo(&state, &mut next, way);
            }
        }
        Ok(())
    }
}
