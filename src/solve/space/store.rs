//! Numbers for the parts of a state, so that each is stored once.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::Set;
use super::slice::Role;
use super::system::System;
use crate::model::{SpotId, VarId};
use crate::play::State;
use crate::solve::{Budget, Exhausted};

index_vec::define_index_type! {
    pub struct InventoryId = u32;
}

/// A spot, and the number of the values that the store's context has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub spot: SpotId,
    context: u32,
}

/// The values of the variables that a store keeps apart, so that they can be compared.
pub type Levels = SmallVec<[i32; 2]>;

/// Something stored is charged as one state for every so many numbers in it, so that the budget bounds memory too.
const NUMBERS_PER_STATE: usize = 12;

pub struct Store {
    /// The variables of a place, other than the levels.
    pub context: Vec<VarId>,
    pub levels: Vec<VarId>,
    contexts: Set<Box<[i32]>>,
    inventories: Set<State>,
}

impl Store {
    pub fn new(system: &System<'_>, is_level: impl Fn(VarId) -> bool) -> Self {
        let roles: &IndexVec<VarId, Role> = &system.slice.roles;
        let (levels, context) =
            roles.indices().filter(|&var| roles[var] == Role::Context).partition(|&var| is_level(var));
        Self { context, levels, contexts: Set::default(), inventories: Set::default() }
    }

    pub fn place(&mut self, state: &State, budget: &Budget) -> Result<Place, Exhausted> {
        let values: SmallVec<[i32; 8]> = self.context.iter().map(|&var| state.values[var]).collect();
        self.place_at(state.position, &values, budget)
    }

    pub fn place_at(&mut self, spot: SpotId, values: &[i32], budget: &Budget) -> Result<Place, Exhausted> {
        if let Some(known) = self.find_place(spot, values) {
            return Ok(known);
        }
        budget.spend(values.len() / NUMBERS_PER_STATE)?;
        Ok(Place { spot, context: self.contexts.insert_full(values.into()).0 as u32 })
    }

    pub fn find_place(&self, spot: SpotId, values: &[i32]) -> Option<Place> {
        self.contexts.get_index_of(values).map(|context| Place { spot, context: context as u32 })
    }

    pub fn context_at(&self, place: Place) -> &[i32] {
        &self.contexts[place.context as usize]
    }

    pub fn levels_of(&self, state: &State) -> Levels {
        self.levels.iter().map(|&var| state.values[var]).collect()
    }

    /// Puts `state` at a place, and leaves its inventory alone.
    pub fn put(&self, state: &mut State, place: Place, levels: &[i32]) {
        state.position = place.spot;
        let values = self.context.iter().zip(self.context_at(place)).chain(self.levels.iter().zip(levels));
        values.for_each(|(&var, &value)| state.values[var] = value);
    }

    pub fn inventory(&mut self, state: &State, budget: &Budget) -> Result<InventoryId, Exhausted> {
        let (index, is_new) = self.inventories.insert_full(self.placeless(state));
        if is_new {
            budget.spend(4 + (state.counts.len() + state.values.len()) / NUMBERS_PER_STATE)?;
        }
        Ok(InventoryId::new(index))
    }

    pub fn find_inventory(&self, state: &State) -> Option<InventoryId> {
        self.inventories.get_index_of(&self.placeless(state)).map(InventoryId::new)
    }

    /// A state with this inventory, which is yet to be [`put`](Self::put) at a place.
    pub fn holding(&self, inventory: InventoryId) -> &State {
        &self.inventories[inventory.index()]
    }

    fn placeless(&self, state: &State) -> State {
        let mut placeless = State { position: SpotId::new(0), ..state.clone() };
        self.context.iter().chain(&self.levels).for_each(|&var| placeless.values[var] = 0);
        placeless
    }

    /// The variables that have taken more than one value in a place, those with the most first.
    pub fn varied(&self) -> Vec<VarId> {
        let values = |index: usize| self.contexts.iter().map(|context| context[index]).collect::<Set<i32>>().len();
        let mut varied: Vec<(VarId, usize)> =
            (0..).zip(&self.context).map(|(index, &var)| (var, values(index))).collect();
        varied.sort_by_key(|&(_, values)| std::cmp::Reverse(values));
        varied.into_iter().filter(|&(_, values)| values > 1).map(|(var, _)| var).collect()
    }
}

/// Whether each of `high` is at least its counterpart in `low`.
pub fn covers(high: &[i32], low: &[i32]) -> bool {
    high.iter().zip(low).all(|(high, low)| high >= low)
}
