//! Visits every state that can be reached, leaving out those from which the flood proves the game lost.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;

use super::plan::Planner;
use super::{Budget, Outcome, Quest};
use crate::model::{ItemId, SpotId, StepId, VarId};
use crate::play::State;

type Set<T> = IndexSet<T, hashbrown::DefaultHashBuilder>;

/// The states seen, numbered. Many share their inventory or their variables, so each of those is stored once.
#[derive(Default)]
pub struct States {
    states: Set<(SpotId, u32, u32)>,
    values: Set<IndexVec<VarId, i32>>,
    inventories: Set<(IndexVec<ItemId, u32>, FixedBitSet)>,
}

impl States {
    /// The state's number, and whether it is new. `like` is a state known to have the same items and flags.
    pub fn insert(&mut self, state: &State, like: Option<usize>) -> (usize, bool) {
        let values =
            self.values.get_index_of(&state.values).unwrap_or_else(|| self.values.insert_full(state.values.clone()).0);
        let inventory = match like {
            Some(like) => self.states[like].2,
            None => self.inventories.insert_full((state.counts.clone(), state.flags.clone())).0 as u32,
        };
        self.states.insert_full((state.position, values as u32, inventory))
    }

    pub fn get(&self, index: usize) -> State {
        let (position, values, inventory) = self.states[index];
        let (counts, flags) = self.inventories[inventory as usize].clone();
        State { position, values: self.values[values as usize].clone(), counts, flags }
    }
}

pub fn search(quest: &Quest<'_>, fatal: Vec<StepId>, budget: &Budget) -> Outcome {
    let start = quest.start();
    if quest.play.wins(&start) {
        return Outcome::Wins(Vec::new());
    }
    let planner = Planner { quest, banned: fatal, mirages: FixedBitSet::new(), coarse: true };
    let mut states = States::default();
    let mut came_by: Vec<Option<(usize, StepId)>> = vec![None];
    // States that have just collected something go to the front, since wins lie that way.
    let mut queue: VecDeque<(usize, bool)> = VecDeque::from([(states.insert(&start, None).0, false)]);
    let mut next = start;
    while let Some((index, collected)) = queue.pop_front() {
        let state = states.get(index);
        if budget.spend(1).is_err() {
            return Outcome::Unknown;
        }
        if collected && !planner.may_win(&state, &Budget::new(0)) {
            continue;
        }
        _ = budget.spend(if collected { quest.flood_cost() } else { 0 });
        for step in quest.compiled.moves[state.position].iter().map(|candidate| candidate.step) {
            if planner.banned.contains(&step) {
                continue;
            }
            next.restore(&state);
            let Ok(collected) = quest.play.take(&mut next, step) else { continue };
            let (successor, true) = states.insert(&next, (!collected).then_some(index)) else { continue };
            came_by.push(Some((index, step)));
            if quest.play.wins(&next) {
                let back = std::iter::successors(came_by[successor], |&(parent, _)| came_by[parent]);
                let mut route: Vec<StepId> = back.map(|(_, step)| step).collect();
                route.reverse();
                return Outcome::Wins(route);
            }
            if collected { queue.push_front((successor, true)) } else { queue.push_back((successor, false)) }
        }
    }
    Outcome::Impossible
}
