//! Slicing: the part of a game that the goal depends on. It keeps wins and dead ends alike, so every search uses it.
//!
//! A state has two parts. Its **inventory** only ever moves on: items, flags, latches and purses. Its **place** can come
//! and go: the spot and all other variables.

use index_vec::{IndexVec, index_vec};

use crate::compile::{Footprint, Footprints, Slot, Slots};
use crate::model::{Graph, ItemId, SavePoint, StepId, VarId, VarKind};
use crate::play::State;

/// The part of a state that a variable belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing that matters depends on it.
    Irrelevant,
    /// Part of the place.
    Context,
    /// Set once, to one value.
    Latch,
    /// Only one-time steps add to it or pay from it.
    Purse,
}

pub struct Slice {
    pub slots: Slots,
    pub prints: IndexVec<StepId, Footprint>,
    pub goal: Footprint,
    pub roles: IndexVec<VarId, Role>,
    /// The amount past which more of a slot changes nothing. It is 0 outside the goal's cone of influence.
    pub caps: IndexVec<Slot, u32>,
    /// The open steps that move the player, save the game, or touch a slot in the cone.
    pub is_relevant: IndexVec<StepId, bool>,
    /// Slots that the goal and the relevant steps read only positively, if at all.
    pub is_monotone: IndexVec<Slot, bool>,
    /// Slots that the goal or a relevant step reads.
    pub is_read: IndexVec<Slot, bool>,
    /// The flags of the locks that take each key, each with the number that it takes.
    pub locks_by_key: IndexVec<ItemId, Vec<(Slot, u32)>>,
    starts: IndexVec<VarId, i32>,
}

impl Slice {
    /// The count of a `capped` item decides what is legal. Unless `slices`, everything is kept but the `closed` steps.
    pub fn new(graph: &Graph, start: &State, capped: &[ItemId], closed: &[StepId], slices: bool) -> Self {
        let Footprints { slots, steps: prints, goal, highest } = Footprints::new(graph);
        let mut locks_by_key = index_vec![Vec::new(); graph.items.len()];
        for lock in &graph.locks {
            if let Some(key) = lock.key {
                locks_by_key[key].push((slots.flag(lock.flag), lock.keys));
            }
        }
        let mut is_relevant = index_vec![true; graph.steps.len()];
        closed.iter().for_each(|&step| is_relevant[step] = false);
        let mut slice = Self {
            roles: index_vec![Role::Context; graph.variables.len()],
            caps: index_vec![u32::MAX; slots.count()],
            is_monotone: index_vec![true; slots.count()],
            is_read: index_vec![false; slots.count()],
            starts: graph.variables.iter().map(|variable| variable.start).collect(),
            is_relevant,
            locks_by_key,
            slots,
            prints,
            goal,
        };
        if slices {
            slice.keep_cone(graph, capped, &highest);
        }
        let relevant = slice.prints.iter().zip(&slice.is_relevant).filter(|&(_, &is_relevant)| is_relevant);
        for print in relevant.map(|(print, _)| print).chain([&slice.goal]) {
            print.reads().for_each(|slot| slice.is_read[slot] = true);
            print.negative.iter().chain(&print.data).for_each(|&slot| slice.is_monotone[slot] = false);
        }
        slice.roles = slice.find_roles(graph, start);
        slice
    }

    /// A step that stays put and touches nothing in the cone changes nothing that a relevant step can see, so a play is
    /// won or lost alike without it.
    fn keep_cone(&mut self, graph: &Graph, capped: &[ItemId], highest: &IndexVec<Slot, u32>) {
        let slots = &self.slots;
        let mut touching: IndexVec<Slot, Vec<StepId>> = index_vec![Vec::new(); slots.count()];
        let mut steps: Vec<StepId> = Vec::new();
        for (id, print) in self.relevant() {
            print.writes.iter().chain(&print.spends).for_each(|&slot| touching[slot].push(id));
            if graph.steps[id].to.is_some() || graph.saves.contains(&SavePoint::Step(id)) {
                steps.push(id);
            }
        }
        // Every copy of these counts.
        let mut counted: Vec<Slot> = capped.iter().map(|&item| slots.item(item)).collect();
        // Open locks are how spent keys are counted.
        let keyed = self.locks_by_key.iter().flatten().map(|&(lock, _)| lock);
        let mut needed: Vec<Slot> = self.goal.reads().chain(keyed).chain(counted.iter().copied()).collect();
        self.caps.raw.fill(0);
        self.is_relevant.raw.fill(false);
        while !(needed.is_empty() && steps.is_empty()) {
            for slot in needed.drain(..) {
                self.caps[slot] = match (slots.is_item(slot), slots.is_mark(slot)) {
                    (true, _) => highest[slot],
                    (false, true) => 1,
                    (false, false) => u32::MAX,
                };
                steps.append(&mut touching[slot]);
            }
            for id in steps.drain(..).filter(|&id| !std::mem::replace(&mut self.is_relevant[id], true)) {
                let print = &self.prints[id];
                let lock = graph.steps[id].lock.map(|lock| slots.flag(graph.locks[lock].flag));
                needed.extend(print.reads().chain(print.spends.iter().copied()).chain(print.guard).chain(lock));
                counted.extend(&print.spends);
            }
        }
        counted.into_iter().for_each(|slot| self.caps[slot] = u32::MAX);
    }

    fn find_roles(&self, graph: &Graph, start: &State) -> IndexVec<VarId, Role> {
        let first_guess = |var: VarId| match graph.variables[var].kind {
            _ if self.caps[self.slots.var(var)] == 0 => Role::Irrelevant,
            _ if self.slots.latches[var].is_some() => Role::Latch,
            VarKind::Integer { .. } if start.values[var] >= 0 && graph.health != Some(var) => Role::Purse,
            _ => Role::Context,
        };
        let mut roles: IndexVec<VarId, Role> = graph.variables.indices().map(first_guess).collect();
        let mut rule_out = |var: VarId| {
            if roles[var] == Role::Purse {
                roles[var] = Role::Context;
            }
        };
        for (id, print) in self.relevant() {
            let step = &graph.steps[id];
            print.sets.iter().copied().for_each(&mut rule_out);
            if print.guard.is_none() {
                print.deposits.iter().for_each(|&(var, _)| rule_out(var));
                step.prices.iter().for_each(|price| rule_out(price.currency));
            }
            let prices = step.prices.iter().chain(step.lock.into_iter().flat_map(|lock| &graph.locks[lock].prices));
            prices.filter(|price| price.upfront.is_some()).for_each(|price| rule_out(price.currency));
        }
        roles
    }

    pub fn relevant(&self) -> impl Iterator<Item = (StepId, &Footprint)> {
        self.prints.iter_enumerated().filter(|&(id, _)| self.is_relevant[id])
    }

    pub fn is_context(&self, slot: Slot) -> bool {
        self.slots.as_var(slot).is_some_and(|var| self.roles[var] == Role::Context)
    }

    pub fn is_purse(&self, slot: Slot) -> bool {
        self.slots.as_var(slot).is_some_and(|var| self.roles[var] == Role::Purse)
    }

    /// Whether `var` is a refillable: an integer of the place, of which more never hurts.
    pub fn is_level(&self, graph: &Graph, var: VarId) -> bool {
        self.roles[var] == Role::Context
            && matches!(graph.variables[var].kind, VarKind::Integer { .. })
            && self.is_monotone[self.slots.var(var)]
    }

    /// How much of `slot` a state holds. A flag or latch that is set counts as 1.
    pub fn amount(&self, state: &State, slot: Slot) -> i32 {
        match self.slots.as_var(slot) {
            Some(var) if self.slots.latches[var].is_some() => i32::from(state.values[var] != self.starts[var]),
            Some(var) => state.values[var],
            None if self.slots.is_item(slot) => i32::try_from(state.counts[slot.index()]).unwrap_or(i32::MAX),
            None => i32::from(state.flags.contains(slot.index() - state.counts.len())),
        }
    }

    pub fn copy(&self, from: &State, to: &mut State, slot: Slot) {
        match self.slots.as_var(slot) {
            Some(var) => to.values[var] = from.values[var],
            None if self.slots.is_item(slot) => to.counts[slot.index()] = from.counts[slot.index()],
            None => {
                let flag = slot.index() - from.counts.len();
                to.flags.set(flag, from.flags.contains(flag));
            }
        }
    }

    /// Drops from `state` whatever nothing depends on, so that states which play alike are equal.
    pub fn forget(&self, state: &mut State) {
        self.caps.indices().for_each(|slot| self.forget_slot(state, slot));
    }

    pub fn forget_slot(&self, state: &mut State, slot: Slot) {
        let cap = self.caps[slot];
        match self.slots.as_var(slot) {
            _ if self.slots.is_item(slot) => state.counts[slot.index()] = cap.min(state.counts[slot.index()]),
            _ if cap > 0 => {}
            Some(var) => state.values[var] = self.starts[var],
            None => state.flags.remove(slot.index() - state.counts.len()),
        }
    }

    /// Whether `step`, which led from one state to the other, changed the inventory. Paying from a purse sets a flag.
    pub fn has_progressed(&self, before: &State, after: &State, step: StepId) -> bool {
        let differs = |&slot: &Slot| !self.is_context(slot) && self.amount(before, slot) != self.amount(after, slot);
        self.prints[step].writes.iter().any(differs)
    }
}
