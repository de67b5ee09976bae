//! The reductions that keep wins but not dead ends. Only the search for a win has them.
//!
//! Walking past a harmless pickup can itself be the mistake (`graphs/puzzles/pit.yaml`), so a search for traps that took
//! it at once would miss one.

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::system::System;
use crate::compile::Slot;
use crate::model::{EffectId, FlagId, ItemId, Price, RuleId, SpotId, StepId};
use crate::play::State;

/// What a search for a win does with a step that changes the inventory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Partial-order reduction: if the player can walk back afterwards with no lower levels, it is a stubborn set by
    /// itself. A play that wins without it can be copied, leaving out the step if it comes up again.
    Safe,
    /// Another choice wins whenever this one does.
    Redundant,
    Open,
}

pub struct WinPruning {
    /// Steps that, apart from paying, only add to slots of which more never hurts.
    only_helps: IndexVec<StepId, bool>,
    /// One-time steps that pay, and give nothing that is relevant.
    is_useless: IndexVec<StepId, bool>,
    /// For a location that is interchangeable with others, the flag of the one before it.
    predecessors: IndexVec<StepId, Option<FlagId>>,
    /// For a key or purse that can be seen to be abundant, each mark that is paid for from it, and its price.
    bills: HashMap<Slot, Vec<(Slot, u32)>>,
}

impl WinPruning {
    pub fn new(system: &System<'_>) -> Self {
        let steps = system.graph.steps.len();
        let mut pruning = Self {
            only_helps: index_vec![false; steps],
            is_useless: index_vec![false; steps],
            predecessors: index_vec![None; steps],
            bills: HashMap::new(),
        };
        if system.reduces {
            pruning.bills = bills(system);
            let conditions = Conditions::new(system, &pruning.bills);
            for (step, _) in system.slice.relevant() {
                pruning.only_helps[step] = conditions.only_helps(step);
                pruning.is_useless[step] = conditions.is_useless(step);
            }
            pruning.predecessors = conditions.predecessors();
        }
        pruning
    }

    /// For a step that is legal in `state`.
    pub fn choice(&self, system: &System<'_>, state: &State, step: StepId) -> Choice {
        let slice = &system.slice;
        if self.is_useless[step] {
            system.tally(|taken| taken.useless_purchases += 1);
            return Choice::Redundant;
        }
        if self.predecessors[step].is_some_and(|flag| !state.flag(flag)) {
            system.tally(|taken| taken.symmetric_pickups += 1);
            return Choice::Redundant;
        }
        let mut currencies = slice.prints[step].spends.iter().filter(|&&slot| !slice.is_context(slot)).peekable();
        let pays = currencies.peek().is_some();
        if self.only_helps[step] && currencies.all(|&currency| self.is_abundant(system, state, currency)) {
            system.tally(|taken| taken.abundant_purchases += u64::from(pays));
            return Choice::Safe;
        }
        Choice::Open
    }

    /// Whether there is enough of a key or purse for all that it can still buy.
    fn is_abundant(&self, system: &System<'_>, state: &State, currency: Slot) -> bool {
        let slice = &system.slice;
        // A key's count takes in those that were spent.
        let is_owed = |mark: Slot| slice.slots.is_item(currency) || slice.amount(state, mark) == 0;
        self.bills.get(&currency).is_some_and(|bills| {
            let owed = bills.iter().filter(|&&(mark, _)| is_owed(mark)).map(|&(_, price)| i64::from(price));
            i64::from(slice.amount(state, currency)) >= owed.sum()
        })
    }

    /// Whether a state is no harder to win after `step` than before it.
    pub fn never_hurts(&self, system: &System<'_>, step: StepId) -> bool {
        let print = &system.slice.prints[step];
        self.only_helps[step] && print.guard.is_some() && print.spends.is_empty()
    }
}

/// Every key, and each purse that no rule reads and that has constant prices and a constant maximum.
fn bills(system: &System<'_>) -> HashMap<Slot, Vec<(Slot, u32)>> {
    let (graph, slice) = (system.graph, &system.slice);
    let keys = slice.locks_by_key.iter_enumerated().map(|(key, locks)| (slice.slots.item(key), locks.clone()));
    let mut bills: HashMap<Slot, Vec<(Slot, u32)>> = keys.filter(|(_, locks)| !locks.is_empty()).collect();
    for slot in graph.variables.indices().map(|var| slice.slots.var(var)) {
        if slice.is_purse(slot) && !slice.is_read[slot] && room(system, slot).is_some() {
            bills.insert(slot, Vec::new());
        }
    }
    let guarded = slice.relevant().filter_map(|(step, print)| Some((print.guard?, &graph.steps[step].prices)));
    let locks = graph.locks.iter().map(|lock| (slice.slots.flag(lock.flag), &lock.prices));
    for (mark, prices) in guarded.chain(locks) {
        for &Price { currency, amount, .. } in prices {
            let currency = slice.slots.var(currency);
            match (graph.exprs.as_constant(amount), bills.get_mut(&currency)) {
                (Some(amount), Some(bills)) => bills.push((mark, amount.max(0) as u32)),
                _ => _ = bills.remove(&currency),
            }
        }
    }
    bills
}

/// How much more a purse can hold than it does at the start, if its maximum is constant and not passed already.
fn room(system: &System<'_>, purse: Slot) -> Option<i64> {
    let var = system.slice.slots.as_var(purse)?;
    let max =
        system.graph.variables[var].kind.max().map_or(Some(i32::MAX), |max| system.graph.exprs.as_constant(max))?;
    Some(i64::from(max) - i64::from(system.start.values[var])).filter(|&room| room >= 0)
}

/// What the side conditions need to know of the whole game.
struct Conditions<'a> {
    system: &'a System<'a>,
    /// The relevant steps that each mark is the guard of.
    guarded: IndexVec<Slot, Vec<StepId>>,
    /// How many relevant steps write each slot.
    writers: IndexVec<Slot, usize>,
    is_lock: IndexVec<Slot, bool>,
    /// Slots to which it makes no difference when a gain comes.
    is_timeless: IndexVec<Slot, bool>,
}

impl<'a> Conditions<'a> {
    fn new(system: &'a System<'a>, bills: &HashMap<Slot, Vec<(Slot, u32)>>) -> Self {
        let (graph, slice) = (system.graph, &system.slice);
        let count = slice.slots.count();
        let mut conditions = Self {
            system,
            guarded: index_vec![Vec::new(); count],
            writers: index_vec![0; count],
            is_lock: index_vec![false; count],
            is_timeless: slice.is_monotone.clone(),
        };
        graph.locks.iter().for_each(|lock| conditions.is_lock[slice.slots.flag(lock.flag)] = true);
        let mut deposits = index_vec![0; graph.variables.len()];
        for (id, print) in slice.relevant() {
            print.guard.into_iter().for_each(|guard| conditions.guarded[guard].push(id));
            print.writes.iter().for_each(|&slot| conditions.writers[slot] += 1);
            print.deposits.iter().for_each(|&(var, amount)| deposits[var] += i64::from(amount));
        }
        // An early deposit is wasted only if the purse overflows, and then not missed if a full one pays for everything.
        for (var, &deposits) in deposits.iter_enumerated().filter(|&(var, _)| slice.is_purse(slice.slots.var(var))) {
            let purse = slice.slots.var(var);
            let owed = bills.get(&purse).map(|bills| bills.iter().map(|&(_, price)| i64::from(price)).sum::<i64>());
            let start = i64::from(system.start.values[var]);
            let is_roomy = |room: i64| deposits <= room || owed.is_some_and(|owed| owed <= start + room);
            conditions.is_timeless[purse] &= room(system, purse).is_some_and(is_roomy);
        }
        // Under a cap, an early copy shuts out a later one. That loses nothing only if all copies are as good as each other.
        for &item in &system.capped {
            let slot = slice.slots.item(item);
            let mut givers = slice.relevant().filter(|(_, print)| print.writes.contains(&slot));
            conditions.is_timeless[slot] &= givers.all(|(id, print)| {
                let step = &graph.steps[id];
                graph.item_of(step) == Some(item)
                    && !print.grants.contains(&slot)
                    && print.guard.is_some_and(|guard| !slice.is_read[guard])
                    && print.spends.is_empty()
                    && step.lock.is_none()
                    && step.to.is_none()
                    && [step.before, step.effect, step.after] == [EffectId::NOTHING; 3]
            });
        }
        conditions
    }

    fn own_lock(&self, step: StepId) -> Option<Slot> {
        let graph = self.system.graph;
        graph.steps[step].lock.map(|lock| self.system.slice.slots.flag(graph.locks[lock].flag))
    }

    fn only_helps(&self, id: StepId) -> bool {
        let (slice, print) = (&self.system.slice, &self.system.slice.prints[id]);
        let is_gain = |&slot: &Slot| {
            // The guard of another step shuts that off, and the flag of another lock uses up a key.
            let is_foreign = (!self.guarded[slot].is_empty() && print.guard != Some(slot))
                || (self.is_lock[slot] && self.own_lock(id) != Some(slot));
            slice.caps[slot] == 0 || (self.is_timeless[slot] && !is_foreign)
        };
        let mut writes = print.writes.iter().filter(|&&slot| !slice.is_context(slot));
        let helps = writes.all(is_gain) && print.spends.iter().all(|&slot| slice.is_monotone[slot]);
        let Some(guard) = print.guard else { return helps };
        // A one-time step that a play takes later must do nothing that taking this one early has not done.
        helps
            && self.system.graph.steps[id].to.is_none()
            && print.data.is_empty()
            && !(print.outcome_reads_position || print.outcome_reads_tricks)
            && !print.writes.iter().any(|&slot| slice.is_context(slot))
            && self.guarded[guard].iter().all(|&other| other == id || self.are_alike(id, other))
    }

    fn is_useless(&self, id: StepId) -> bool {
        let (slice, print) = (&self.system.slice, &self.system.slice.prints[id]);
        let is_receipt = |slot: Slot| {
            let is_own = print.guard == Some(slot) || (self.own_lock(id) == Some(slot) && self.writers[slot] == 1);
            is_own && !slice.is_read[slot]
        };
        print.guard.is_some()
            && self.system.graph.steps[id].to.is_none()
            && print.writes.iter().all(|&slot| slice.caps[slot] == 0 || is_receipt(slot))
            && print.spends.iter().all(|&slot| slice.is_monotone[slot])
    }

    /// Whether two steps are free, stay put and give the same.
    fn are_alike(&self, one: StepId, other: StepId) -> bool {
        let gift = |id: StepId| {
            let step = &self.system.graph.steps[id];
            let is_plain = step.to.is_none() && step.lock.is_none() && self.system.slice.prints[id].spends.is_empty();
            is_plain.then(|| (self.item_given(id), [step.before, step.effect, step.after]))
        };
        gift(one).is_some() && gift(one) == gift(other)
    }

    fn item_given(&self, id: StepId) -> Option<ItemId> {
        let step = &self.system.graph.steps[id];
        let is_empty = step.location().is_some_and(|location| self.system.what_if.empty.contains(&location));
        self.system.graph.item_of(step).filter(|_| !is_empty)
    }

    /// Symmetry reduction. Two locations are interchangeable if they give the same under the same rule, nothing asks which
    /// was visited, and free steps lead from each to the other. It is then enough to take them in one order.
    fn predecessors(&self) -> IndexVec<StepId, Option<FlagId>> {
        let (graph, slice) = (self.system.graph, &self.system.slice);
        let cliques = self.cliques();
        let mut last: HashMap<(usize, Option<ItemId>, RuleId), (StepId, FlagId)> = HashMap::new();
        let predecessor = |id: StepId| {
            let (step, print) = (&graph.steps[id], &slice.prints[id]);
            let flag = graph.locations[step.location().filter(|_| slice.is_relevant[id])?].flag;
            let slot = slice.slots.flag(flag);
            if slice.is_read[slot] || self.writers[slot] > 1 || print.reads_position || !print.visits.is_empty() {
                return None;
            }
            let (before, flag) = last.insert((cliques[step.from?], self.item_given(id), step.req), (id, flag))?;
            self.are_alike(before, id).then_some(flag)
        };
        graph.steps.indices().map(predecessor).collect()
    }

    /// Numbers the spots, with one number for those between which a player can always walk without any consequence.
    fn cliques(&self) -> IndexVec<SpotId, usize> {
        let (graph, slice) = (self.system.graph, &self.system.slice);
        // Passing through a spot where the game may be won has a consequence.
        let goal_spot = graph.goal_spot();
        let is_quiet = |spot: &SpotId| !slice.goal.reads_position || goal_spot.is_some_and(|goal| goal != *spot);
        let free = slice.relevant().filter_map(|(id, print)| {
            let step = &graph.steps[id];
            let is_free = step.req == RuleId::TRUE && print.writes.is_empty() && print.spends.is_empty();
            let to = graph.destination_of(step).filter(|_| is_free)?;
            Some((step.from.filter(is_quiet)?.raw(), to.raw()))
        });
        let mut cliques: IndexVec<SpotId, usize> = (0..graph.spots.len()).collect();
        for clique in kosaraju_scc(&DiGraph::<(), ()>::from_edges(free)) {
            clique.iter().for_each(|spot| cliques[spot.index()] = clique[0].index());
        }
        cliques
    }
}
