//! Numbers for the two halves of a state.

use index_vec::IndexVec;

use super::Set;
use super::arena::{Arena, Exhausted};
use super::roles::Keeping;
use crate::model::{SpotId, VarId};
use crate::play::State;

index_vec::define_index_type! {
    /// A spot, with the values of the variables that come and go.
    pub struct PlaceId = u32;
}

index_vec::define_index_type! {
    /// Items, flags, latches and purses.
    pub struct InventoryId = u32;
}

/// Something stored is charged as one state for every so many numbers in it, so that the budget bounds memory too.
const NUMBERS_PER_STATE: usize = 12;

pub struct Places<'a> {
    arena: &'a Arena<'a>,
    context: Vec<VarId>,
    contexts: Set<Box<[i32]>>,
    places: Set<(SpotId, u32)>,
    /// The places whose context is that of the start, which for many games is all of them.
    plain: IndexVec<SpotId, Option<PlaceId>>,
    inventories: Set<State>,
    scratch: Vec<i32>,
}

impl<'a> Places<'a> {
    pub fn new(arena: &'a Arena<'a>) -> Self {
        let roles = &arena.roles;
        let is_kept = |&var: &VarId| roles.keeping[var] == Keeping::Context && roles.caps[roles.slots.var(var)] > 0;
        let context: Vec<VarId> = roles.keeping.indices().filter(is_kept).collect();
        let contexts = [context.iter().map(|&var| arena.start.values[var]).collect()].into_iter().collect();
        let (places, inventories, scratch) = Default::default();
        let plain = arena.graph.spots.iter().map(|_| None).collect();
        Self { arena, context, contexts, places, plain, inventories, scratch }
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    pub fn place(&mut self, state: &State) -> Result<PlaceId, Exhausted> {
        self.scratch.clear();
        self.scratch.extend(self.context.iter().map(|&var| state.values[var]));
        let mut number = |context: usize| PlaceId::new(self.places.insert_full((state.position, context as u32)).0);
        if *self.contexts[0] == *self.scratch {
            return Ok(*self.plain[state.position].get_or_insert_with(|| number(0)));
        }
        if let Some(known) = self.contexts.get_index_of(&self.scratch[..]) {
            return Ok(number(known));
        }
        self.arena.spend(self.scratch.len() / NUMBERS_PER_STATE)?;
        Ok(number(self.contexts.insert_full(self.scratch[..].into()).0))
    }

    /// The place of `state`, if it has been numbered.
    pub fn find(&self, state: &State) -> Option<PlaceId> {
        let context: Vec<i32> = self.context.iter().map(|&var| state.values[var]).collect();
        let context = self.contexts.get_index_of(&context[..])?;
        self.places.get_index_of(&(state.position, context as u32)).map(PlaceId::new)
    }

    pub fn inventory(&mut self, state: &State) -> Result<InventoryId, Exhausted> {
        let mut bare = State { position: self.arena.start.position, ..state.clone() };
        self.context.iter().for_each(|&var| bare.values[var] = 0);
        let (index, is_new) = self.inventories.insert_full(bare);
        if is_new {
            self.arena.spend(4 + (state.counts.len() + state.values.len()) / NUMBERS_PER_STATE)?;
        }
        Ok(InventoryId::new(index))
    }

    /// Puts `state` at `place`, and leaves its inventory alone.
    pub fn put(&self, state: &mut State, place: PlaceId) {
        let (spot, context) = self.places[place.index()];
        state.position = spot;
        self.context.iter().zip(&self.contexts[context as usize]).for_each(|(&var, &value)| state.values[var] = value);
    }

    pub fn state(&self, inventory: InventoryId, place: PlaceId) -> State {
        let mut state = self.inventories[inventory.index()].clone();
        self.put(&mut state, place);
        state
    }
}
