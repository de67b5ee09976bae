//! What each slot and step can do to a play, worked out once from the footprints.
//!
//! A state has two parts. Its **inventory** is what only one-time steps change: items, flags, latches and purses. Its
//! **place** is the spot and all other variables.

use index_vec::{IndexVec, index_vec};

use super::twins;
use crate::compile::{Footprint, Footprints};
use crate::compile::{Slot, Slots};
use crate::model::{FlagId, Graph, ItemId, Step, StepId, VarId, VarKind};
use crate::play::State;

/// How much of each slot a state holds. Variables that belong to the place are 0.
pub type Stock = IndexVec<Slot, u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeping {
    /// It belongs to the place.
    Context,
    Latch,
    /// Only one-time steps add to it or spend it, by constant amounts, and no rule reads it.
    Purse,
}

pub struct Roles {
    pub slots: Slots,
    pub prints: IndexVec<StepId, Footprint>,
    pub goal: Footprint,
    pub keeping: IndexVec<VarId, Keeping>,
    /// The amount past which more of a slot changes nothing. It is 0 for a slot that nothing depends on.
    pub caps: IndexVec<Slot, u32>,
    /// Steps that move the player, or touch a slot that something depends on.
    pub matters: IndexVec<StepId, bool>,
    /// Slots of which more can only help: a state with more can copy every play of one with less.
    pub good: IndexVec<Slot, bool>,
    /// Slots of which some rule may want less.
    pub dreaded: IndexVec<Slot, bool>,
    /// One-time steps that, apart from paying, only add the same good things wherever and whenever they are taken.
    pub gentle: IndexVec<StepId, bool>,
    /// For a location that is interchangeable with others, the flag of the one before it.
    pub elder_twins: IndexVec<StepId, Option<FlagId>>,
    /// The flags of the locks that take each key.
    pub locks_by_key: IndexVec<ItemId, Vec<Slot>>,
    /// Whether a good slot can turn a place that a play merely passed into one where it wins, and so ends.
    pub may_hasten_win: bool,
    starts: IndexVec<VarId, i32>,
}

/// Which slots may count as good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    All,
    /// None that [`Roles::may_hasten_win`] is about.
    NotGoalItems,
    /// None, and every step and slot matters.
    Nothing,
}

impl Roles {
    pub fn new(graph: &Graph, start: &State, trust: Trust) -> Self {
        let Footprints { slots, steps: prints, goal, highest } = Footprints::new(graph);
        let mut locks_by_key = index_vec![Vec::new(); graph.items.len()];
        graph
            .locks
            .iter()
            .for_each(|lock| lock.key.into_iter().for_each(|key| locks_by_key[key].push(slots.flag(lock.flag))));
        let mut dreaded = index_vec![false; slots.count()];
        prints.iter().chain([&goal]).flat_map(|print| &print.negative).for_each(|&slot| dreaded[slot] = true);
        let mut roles = Self {
            keeping: slots
                .latches
                .iter()
                .map(|set| if set.is_some() { Keeping::Latch } else { Keeping::Context })
                .collect(),
            caps: index_vec![u32::MAX; slots.count()],
            matters: index_vec![true; graph.steps.len()],
            good: index_vec![false; slots.count()],
            gentle: index_vec![false; graph.steps.len()],
            elder_twins: index_vec![None; graph.steps.len()],
            may_hasten_win: false,
            starts: graph.variables.iter().map(|variable| variable.start).collect(),
            dreaded,
            locks_by_key,
            slots,
            prints,
            goal,
        };
        if trust != Trust::Nothing {
            roles.slice(graph, &highest);
            let roomy = roles.find_purses(graph, start);
            roles.find_good(graph, &roomy, trust);
            roles.gentle = graph.steps.iter_enumerated().map(|(id, step)| roles.is_gentle(id, step)).collect();
            roles.elder_twins = twins::elders(graph, &roles);
        }
        roles
    }

    /// Finds what the goal depends on. A step that stays put and touches none of that changes nothing that any other
    /// step that matters can see, so a play is won or lost alike without it.
    fn slice(&mut self, graph: &Graph, highest: &IndexVec<Slot, u32>) {
        let slots = &self.slots;
        let mut needed: IndexVec<Slot, bool> = index_vec![false; slots.count()];
        // Open locks are how spent keys are counted, and a ceiling makes its item's count decide what is legal.
        let mut counted: Vec<Slot> = graph.without.iter().map(|&item| slots.item(item)).collect();
        let keyed = self.locks_by_key.iter().flatten().copied();
        self.goal.reads().chain(keyed).chain(counted.iter().copied()).for_each(|slot| needed[slot] = true);
        self.matters.iter_mut().for_each(|matters| *matters = false);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (id, print) in self.prints.iter_enumerated() {
                let touches = || print.writes.iter().chain(&print.spends).any(|&slot| needed[slot]);
                if !self.matters[id] && (graph.steps[id].to.is_some() || touches()) {
                    (self.matters[id], has_grown) = (true, true);
                    let lock = graph.steps[id].lock.map(|lock| slots.flag(graph.locks[lock].flag));
                    let own = print.spends.iter().copied().chain(print.guard).chain(lock);
                    print.reads().chain(own).for_each(|slot| needed[slot] = true);
                    counted.extend(&print.spends);
                }
            }
        }
        for (slot, cap) in self.caps.iter_mut_enumerated() {
            *cap = match needed[slot] {
                false => 0,
                true if slots.is_item(slot) => highest[slot],
                true if slots.is_mark(slot) => 1,
                true => u32::MAX,
            };
        }
        counted.into_iter().for_each(|slot| self.caps[slot] = u32::MAX);
    }

    /// Returns the purses that cannot overflow, to which it makes no difference when a deposit comes.
    fn find_purses(&mut self, graph: &Graph, start: &State) -> Vec<VarId> {
        let constant = |value| graph.exprs.as_constant(value);
        let limit = |var: VarId| match graph.variables[var].kind {
            VarKind::Integer { max } if start.values[var] >= 0 && graph.health != Some(var) => {
                max.map_or(Some(i32::MAX), constant)
            }
            _ => None,
        };
        // What each purse has room for, once everything has been put into it.
        let mut rooms: IndexVec<VarId, Option<i64>> =
            graph.variables.indices().map(|var| Some(i64::from(limit(var)?) - i64::from(start.values[var]))).collect();
        let as_var = |slot: Slot| self.slots.as_var(slot);
        self.goal.reads().filter_map(as_var).for_each(|var| rooms[var] = None);
        for (step, print) in graph.steps.iter().zip(&self.prints) {
            let set = print.sets.iter().copied();
            print.reads().filter_map(as_var).chain(set).for_each(|var| rooms[var] = None);
            for &(var, amount) in &print.deposits {
                rooms[var] = rooms[var].filter(|_| print.guard.is_some()).map(|room| room - i64::from(amount));
            }
            let first = step.lock.into_iter().flat_map(|lock| &graph.locks[lock].prices).map(|price| (price, true));
            for (price, is_once) in step.prices.iter().map(|price| (price, print.guard.is_some())).chain(first) {
                if !is_once || constant(price.amount).is_none() || price.upfront.is_some() {
                    rooms[price.currency] = None;
                }
            }
        }
        rooms
            .iter_enumerated()
            .filter(|(_, room)| room.is_some())
            .for_each(|(var, _)| self.keeping[var] = Keeping::Purse);
        rooms.indices().filter(|&var| rooms[var].is_some_and(|room| room >= 0)).collect()
    }

    fn find_good(&mut self, graph: &Graph, roomy: &[VarId], trust: Trust) {
        let slots = &self.slots;
        let mut good: IndexVec<Slot, bool> =
            self.caps.indices().map(|slot| slots.is_item(slot) || slots.is_mark(slot)).collect();
        roomy.iter().for_each(|&var| good[slots.var(var)] = true);
        let prints = || self.prints.iter_enumerated().filter(|&(id, _)| self.matters[id]);
        for print in prints().map(|(_, print)| print).chain([&self.goal]) {
            print.negative.iter().chain(&print.data).for_each(|&slot| good[slot] = false);
        }
        graph.without.iter().for_each(|&item| good[slots.item(item)] = false);
        // Setting a guard shuts its steps off, which is harmless only if whatever sets it gives just what they do.
        let mut guarded: IndexVec<Slot, Option<StepId>> = index_vec![None; slots.count()];
        prints().for_each(|(id, print)| print.guard.into_iter().for_each(|guard| _ = guarded[guard].get_or_insert(id)));
        for (id, print) in prints() {
            for &slot in &print.writes {
                let is_alike = |first: StepId| print.guard == Some(slot) && are_alike(graph, first, id);
                good[slot] &= guarded[slot].is_none_or(|first| first == id || is_alike(first));
            }
            print.visits.iter().filter(|&&slot| self.is_lock(graph, slot)).for_each(|&slot| good[slot] = false);
        }
        let is_local = self.goal.reads_position || self.goal.reads().any(|slot| self.is_context(slot));
        if is_local && trust == Trust::NotGoalItems {
            self.goal.positive.iter().for_each(|&slot| good[slot] = false);
        }
        self.may_hasten_win = is_local && self.goal.positive.iter().any(|&slot| good[slot]);
        self.good = good;
    }

    fn is_gentle(&self, id: StepId, step: &Step) -> bool {
        let print = &self.prints[id];
        print.guard.is_some()
            && step.to.is_none()
            && print.data.is_empty()
            && !(print.outcome_reads_position || print.outcome_reads_tricks)
            && print.writes.iter().all(|&slot| self.good[slot] || self.caps[slot] == 0)
            && !print.spends.iter().any(|&slot| self.is_context(slot))
    }

    /// Whether a step is gentle and free, so that taking it never makes the game harder to win.
    pub fn is_boon(&self, step: StepId) -> bool {
        self.gentle[step] && self.prints[step].spends.is_empty()
    }

    pub fn is_lock(&self, graph: &Graph, slot: Slot) -> bool {
        graph.locks.iter().any(|lock| self.slots.flag(lock.flag) == slot)
    }

    pub fn is_context(&self, slot: Slot) -> bool {
        self.slots.as_var(slot).is_some_and(|var| self.keeping[var] == Keeping::Context)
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

    pub fn stock(&self, state: &State) -> Stock {
        let mut stock: Stock = IndexVec::with_capacity(self.caps.len());
        stock.extend(&state.counts);
        stock.extend((0..state.flags.len()).map(|flag| u32::from(state.flags.contains(flag))));
        stock.extend(state.values.iter_enumerated().map(|(var, &value)| match self.keeping[var] {
            Keeping::Context => 0,
            Keeping::Latch => u32::from(value != self.starts[var]),
            Keeping::Purse => value.max(0) as u32,
        }));
        stock
    }

    /// Gives `state` the inventory that `stock` describes.
    pub fn restock(&self, state: &mut State, stock: &Stock) {
        let (counts, rest) = stock.raw.split_at(state.counts.len());
        let (flags, values) = rest.split_at(state.flags.len());
        state.counts.raw.copy_from_slice(counts);
        flags.iter().enumerate().for_each(|(flag, &set)| state.flags.set(flag, set > 0));
        for (var, &amount) in self.keeping.indices().zip(values) {
            match self.keeping[var] {
                Keeping::Context => {}
                Keeping::Latch => {
                    state.values[var] = self.slots.latches[var].filter(|_| amount > 0).unwrap_or(self.starts[var])
                }
                Keeping::Purse => state.values[var] = amount as i32,
            }
        }
    }

    /// How much of a key or purse can be spent.
    pub fn in_hand(&self, stock: &Stock, currency: Slot) -> u32 {
        let locks = self.locks_by_key.raw.get(currency.index()).into_iter().flatten();
        stock[currency].saturating_sub(locks.map(|&lock| stock[lock]).sum())
    }

    pub fn has_same_inventory(&self, one: &State, other: &State) -> bool {
        let is_same = |var: VarId| self.keeping[var] == Keeping::Context || one.values[var] == other.values[var];
        one.counts == other.counts && one.flags == other.flags && self.keeping.indices().all(is_same)
    }
}

/// Whether two steps are free, stay put and give the same.
pub fn are_alike(graph: &Graph, one: StepId, other: StepId) -> bool {
    let gift = |step: StepId| {
        let step = &graph.steps[step];
        let is_plain = step.to.is_none() && step.lock.is_none() && step.prices.is_empty();
        is_plain.then(|| (graph.item_of(step), [step.before, step.effect, step.after]))
    };
    gift(one).is_some() && gift(one) == gift(other)
}
