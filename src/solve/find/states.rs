//! A store of exact states.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use indexmap::IndexSet;

use crate::model::{ItemId, SpotId, VarId};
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

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = State> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn get(&self, index: usize) -> State {
        let (position, values, inventory) = self.states[index];
        let (counts, flags) = self.inventories[inventory as usize].clone();
        State { position, values: self.values[values as usize].clone(), counts, flags }
    }
}
