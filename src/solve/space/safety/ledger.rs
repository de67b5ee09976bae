//! What each mark says has been gained and paid. With it, counts and purses follow from the marks that are set.

use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;

use super::interpret::{Amounts, Bounds, Run, join_amounts};
use super::map::Map;
use super::range::Range;
use crate::compile::Slot;
use crate::model::{Arith, StepId};
use crate::solve::space::Set;
use crate::solve::space::system::{Rules, System};

/// What the edges of a map do, gathered as it is explored.
#[derive(Default)]
pub struct Entries {
    gains: IndexMap<Slot, Amounts>,
    payments: IndexMap<Slot, Amounts>,
    /// Marks that an effect can set without their step being taken or their price paid, and items that a step can give
    /// again and again.
    loose: Set<Slot>,
}

#[derive(Default)]
pub struct Ledger {
    /// For each item and purse, the marks that add to it and how much, nearest the start first.
    pub gains: IndexVec<Slot, Vec<(Slot, Range)>>,
    /// For each key and purse, the marks that are paid for from it and their prices.
    pub purchases: IndexVec<Slot, Vec<(Slot, Range)>>,
    /// For each mark, the items, keys and purses in whose lists it stands.
    pub accounts: IndexVec<Slot, Vec<Slot>>,
    /// For each purse, the least that its maximum can be. What is added past that may be lost.
    pub capacity: IndexVec<Slot, i32>,
    starts: IndexVec<Slot, Range>,
}

impl Entries {
    pub fn add(&mut self, system: &System<'_>, step: StepId, run: &Run<'_>) {
        let (graph, slice) = (system.graph, &system.slice);
        let (guard, lock) = (slice.prints[step].guard, graph.steps[step].lock);
        let lock = lock.map(|lock| slice.slots.flag(graph.locks[lock].flag));
        let (marks, counted): (Amounts, Amounts) =
            run.gains.iter().copied().partition(|&(slot, _)| slice.slots.is_mark(slot));
        self.loose.extend(marks.iter().map(|&(mark, _)| mark).filter(|&mark| ![guard, lock].contains(&Some(mark))));
        match guard {
            Some(guard) => merge(&mut self.gains, guard, counted),
            None => self.loose.extend(counted.iter().map(|&(item, _)| item)),
        }
        for receipt in guard.into_iter().chain(lock) {
            let paid = run.payments.iter().filter(|payment| payment.receipt == receipt);
            merge(&mut self.payments, receipt, paid.map(|payment| (payment.currency, payment.amount)).collect());
        }
    }
}

fn merge(entries: &mut IndexMap<Slot, Amounts>, mark: Slot, amounts: Amounts) {
    entries.entry(mark).and_modify(|known| join_amounts(known, &amounts)).or_insert(amounts);
}

impl Ledger {
    pub fn new(map: &Map<'_>, entries: Entries) -> Self {
        let (system, slice, slots) = (map.system, &map.system.slice, &map.system.slice.slots);
        let mut ledger = Self {
            gains: index_vec![Vec::new(); slots.count()],
            purchases: index_vec![Vec::new(); slots.count()],
            accounts: index_vec![Vec::new(); slots.count()],
            capacity: index_vec![i32::MAX; slots.count()],
            starts: slice.caps.indices().map(|slot| Range::exactly(map.facts.start(slot))).collect(),
        };
        entries.loose.iter().for_each(|&slot| ledger.starts[slot].high = i32::MAX);
        let unless_loose =
            |mark: Slot, amount: Range| if entries.loose.contains(&mark) { amount.join(Range::ZERO) } else { amount };
        for (&mark, gains) in &entries.gains {
            for &(slot, amount) in gains {
                ledger.gains[slot].push((mark, unless_loose(mark, amount)));
                ledger.accounts[mark].push(slot);
            }
        }
        for (&mark, payments) in &entries.payments {
            for &(purse, amount) in payments.iter().filter(|&&(currency, _)| slice.is_purse(currency)) {
                ledger.purchases[purse].push((mark, unless_loose(mark, amount)));
                ledger.accounts[mark].push(purse);
            }
        }
        // A lock counts against its key however it came to be open, even where that leaves a debt.
        for (key, locks) in slice.locks_by_key.iter_enumerated().map(|(key, locks)| (slots.item(key), locks)) {
            let spent: i64 = locks.iter().map(|&(lock, keys)| i64::from(map.facts.start(lock)) * i64::from(keys)).sum();
            let is_in_debt = spent > i64::from(map.facts.start(key));
            for &(lock, keys) in locks {
                let keys = Range::exactly(keys as i32);
                ledger.purchases[key]
                    .push((lock, if is_in_debt { keys.join(Range::ZERO) } else { unless_loose(lock, keys) }));
                ledger.accounts[lock].push(key);
            }
        }
        for (var, variable) in system.graph.variables.iter_enumerated() {
            for (max, rules) in variable
                .kind
                .max()
                .into_iter()
                .flat_map(|max| system.within(Rules::AnyTrick).map(move |rules| (max, rules)))
            {
                let anywhere =
                    Run::new(system, system.play(rules).graph, &map.facts, map.anything(), Range::ANY, Amounts::new());
                ledger.capacity[slots.var(var)] = anywhere.value(max).low.min(ledger.capacity[slots.var(var)]);
            }
        }
        ledger
    }

    /// How much of an item or purse has been had in all, going by the marks in `bounds`.
    pub fn earned(&self, slot: Slot, bounds: &Bounds) -> Range {
        self.starts[slot].apply(Arith::Add, total(&self.gains[slot], bounds))
    }
}

/// The sum of the amounts whose marks are set.
pub fn total(entries: &[(Slot, Range)], bounds: &Bounds) -> Range {
    let add = |sum: Range, &(mark, amount): &(Slot, Range)| Range {
        low: sum.low.saturating_add(amount.low * bounds[mark].low),
        high: sum.high.saturating_add(amount.high * bounds[mark].high),
    };
    entries.iter().fold(Range::ZERO, add)
}
