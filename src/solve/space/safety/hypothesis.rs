//! A supposed dead end, and all that follows from it.
//!
//! A dead end is a bottom strongly connected component of the state graph that holds no win. The inventory cannot go back,
//! so it is the same throughout the component, and all that can be reached from the component lies in it. Hence:
//!
//! - a move that is sure to be legal at one of its places leads to another of its places;
//! - a one-time step that is sure to be legal there, unless it has been taken, has been taken.
//!
//! Propagation applies these two rules until they give nothing new. It is a must-reach closure that needs no step to be
//! harmless, since it takes none.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::facts::Fact;
use super::interpret::{Bounds, Inventory, Payment, Run};
use super::invariants::{Invariants, Refunds};
use super::ledger::total;
use super::map::{EDGES_PER_STATE, Edge, EdgeId, Levels, PlaceId};
use super::range::{Range, Truth};
use super::refunds::{Purchase, greatest_loss};
use crate::compile::Slot;
use crate::model::Rule;
use crate::solve::space::Set;
use crate::solve::{Budget, Exhausted};

type Map<K, V> = IndexMap<K, V, hashbrown::DefaultHashBuilder>;

/// Why there is no more to do with a hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Refuted,
    Exhausted,
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Self {
        Self::Exhausted
    }
}

/// What a hypothesis would have to say, for more to follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// How much of this slot is held.
    Amount(Slot),
    /// Whether enough of a key or purse is left for the purchase that `receipt` marks.
    Funds { currency: Slot, receipt: Slot },
    /// Nothing: too little of this key or purse is left.
    Starved(Slot),
}

#[derive(Clone)]
pub struct Hypothesis<'a> {
    invariants: &'a Invariants<'a>,
    /// The inventory of the component.
    pub bounds: Bounds,
    known: FixedBitSet,
    /// Its places, each with levels that it holds there, or better ones.
    places: Map<PlaceId, SmallVec<[Levels; 1]>>,
    /// If this is set, the component holds neither it nor any place that leads home.
    left_behind: Option<PlaceId>,
    queue: VecDeque<EdgeId>,
    /// The edges from its places of which more may follow.
    doubts: Map<EdgeId, Doubt>,
    goal_doubt: Option<Slot>,
    has_narrowed: bool,
    /// For the currencies whose refunds have been probed.
    pub refunds: HashMap<Slot, Refunds>,
}

impl<'a> Hypothesis<'a> {
    pub fn new(invariants: &'a Invariants<'a>, left_behind: Option<PlaceId>) -> Self {
        let (places, queue, doubts, goal_doubt, has_narrowed, refunds) = Default::default();
        let (bounds, known) =
            (invariants.reach.bounds.clone(), FixedBitSet::with_capacity(invariants.map.facts.count()));
        let mut hypothesis =
            Self { invariants, bounds, known, places, left_behind, queue, doubts, goal_doubt, has_narrowed, refunds };
        let slice = &invariants.map.system.slice;
        for purse in slice.roles.indices().map(|var| slice.slots.var(var)).filter(|&slot| slice.is_purse(slot)) {
            hypothesis.bounds[purse].low = hypothesis.left(purse, &[]).low.max(0);
        }
        hypothesis
    }

    /// A copy, for one case of a split.
    pub fn fork(&self, budget: &Budget) -> Result<Self, Exhausted> {
        budget.spend(self.invariants.map.system.copy_cost() + self.places.len() / (4 * EDGES_PER_STATE))?;
        Ok(self.clone())
    }

    pub fn doubts(&self) -> impl Iterator<Item = Doubt> + '_ {
        self.doubts.values().copied().chain(self.goal_doubt.map(Doubt::Amount))
    }

    pub fn learn_refunds(&mut self, currency: Slot, refunds: Refunds) {
        self.refunds.insert(currency, refunds);
        self.has_narrowed = true;
    }

    /// Supposes that the component holds `place`, with at least these levels if any are given.
    pub fn visit(&mut self, place: PlaceId, levels: &[Range]) -> Result<(), Stop> {
        let invariants = self.invariants;
        if self.left_behind.is_some_and(|left| left == place || invariants.leads_home.contains(place.index())) {
            return Err(Stop::Refuted);
        }
        let mut floor = invariants.reach.levels[place].clone().ok_or(Stop::Refuted)?;
        floor.iter_mut().zip(levels).for_each(|(floor, level)| floor.low = level.low.clamp(floor.low, floor.high));
        let covers = |high: &Levels, low: &Levels| high.iter().zip(low).all(|(high, low)| high.low >= low.low);
        let best = self.places.entry(place).or_default();
        if !best.iter().any(|known| covers(known, &floor)) {
            best.retain(|known| !covers(&floor, known));
            best.push(floor);
            self.queue.extend(invariants.map.edges_from(place));
        }
        Ok(())
    }

    /// Supposes these facts, and their landmarks.
    pub fn assume(&mut self, facts: &FixedBitSet) -> Result<(), Stop> {
        let mut raises = Vec::new();
        self.learn(facts, &mut raises);
        self.raise_all(raises)
    }

    /// Supposes that at least `amount` of an item or mark is held.
    pub fn raise(&mut self, slot: Slot, amount: i32) -> Result<(), Stop> {
        self.raise_all(vec![(slot, amount)])
    }

    fn learn(&mut self, facts: &FixedBitSet, raises: &mut Vec<(Slot, i32)>) {
        let map = self.invariants.map;
        for number in facts.difference(&self.known) {
            match map.facts.get(number) {
                Fact::Gained(slot) => raises.push((slot, map.facts.start(slot).saturating_add(1))),
                Fact::Holds(rule) => {
                    if let Rule::Has(item, copies) = map.system.graph.exprs[rule] {
                        raises.push((map.system.slice.slots.item(item), i32::try_from(copies).unwrap_or(i32::MAX)));
                    }
                }
            }
        }
        self.has_narrowed |= !facts.is_subset(&self.known);
        self.known.union_with(facts);
    }

    fn raise_all(&mut self, mut raises: Vec<(Slot, i32)>) -> Result<(), Stop> {
        let (invariants, mut accounts) = (self.invariants, Set::default());
        loop {
            while let Some((slot, amount)) = raises.pop() {
                let Range { low, high } = self.bounds[slot];
                if amount > high {
                    return Err(Stop::Refuted);
                }
                if amount > low {
                    (self.bounds[slot].low, self.has_narrowed) = (amount, true);
                    self.learn(invariants.landmarks.slots[slot].as_ref().ok_or(Stop::Refuted)?, &mut raises);
                    accounts.extend(&invariants.map.ledger.accounts[slot]);
                }
            }
            let Some(account) = accounts.pop() else { return Ok(()) };
            raises.extend(self.balance(account)?);
        }
    }

    /// Supposes that at most `amount` of an item or mark is held.
    pub fn lower(&mut self, slot: Slot, amount: i32) -> Result<(), Stop> {
        let invariants = self.invariants;
        let mut limits = self.bounds.clone();
        limits[slot].high = amount;
        if amount <= invariants.map.facts.start(slot) {
            for (other, known) in invariants.landmarks.slots.iter_enumerated() {
                if known.as_ref().is_some_and(|known| known.contains(slot.index())) {
                    limits[other].high = invariants.map.facts.start(other);
                }
            }
        }
        self.limit(&limits)
    }

    /// Supposes that no item or mark passes its upper end in `limits`.
    pub fn limit(&mut self, limits: &Bounds) -> Result<(), Stop> {
        let (map, mut accounts) = (self.invariants.map, Set::default());
        let slots = &map.system.slice.slots;
        for (slot, limit) in limits.iter_enumerated().filter(|&(slot, _)| slots.is_item(slot) || slots.is_mark(slot)) {
            if limit.high < self.bounds[slot].low {
                return Err(Stop::Refuted);
            }
            if limit.high < self.bounds[slot].high {
                (self.bounds[slot].high, self.has_narrowed) = (limit.high, true);
                accounts.extend(&map.ledger.accounts[slot]);
            }
        }
        accounts.into_iter().try_for_each(|account| self.balance(account).map(drop))
    }

    /// Brings an item or purse into line with the marks. For an item, returns the count that it must be raised to.
    fn balance(&mut self, account: Slot) -> Result<Option<(Slot, i32)>, Stop> {
        let map = self.invariants.map;
        let (earned, is_item) = (map.ledger.earned(account, &self.bounds), map.system.slice.slots.is_item(account));
        if is_item {
            self.bounds[account].high = earned.high.min(self.bounds[account].high);
        }
        let left = self.left(account, &[]);
        if left.high < 0 || (is_item && self.bounds[account].high < self.bounds[account].low) {
            return Err(Stop::Refuted);
        }
        if !is_item {
            self.bounds[account] = Range { low: left.low.max(0), high: left.high };
        }
        Ok(is_item.then_some((account, earned.low)))
    }

    /// How much of a key or purse is in hand, if the `unpaid` purchases have not been made.
    fn left(&self, currency: Slot, unpaid: &[Slot]) -> Range {
        let map = self.invariants.map;
        let purchases = &map.ledger.purchases[currency];
        let had = match map.system.slice.slots.is_item(currency) {
            true => self.bounds[currency],
            false => map.ledger.earned(currency, &self.bounds),
        };
        let may_be_paid = purchases.iter().filter(|&&(mark, _)| self.bounds[mark].high > 0 && !unpaid.contains(&mark));
        let most_paid = may_be_paid.fold(0, |sum: i32, &(_, price)| sum.saturating_add(price.high));
        Range {
            low: had.low.min(map.ledger.capacity[currency]).saturating_sub(most_paid),
            high: had.high.saturating_sub(total(purchases, &self.bounds).low),
        }
    }

    /// A better lower end for [`Hypothesis::left`], where no overflow can lose a refund.
    fn left_with_refunds(&self, currency: Slot, unpaid: &[Slot]) -> i32 {
        let ledger = &self.invariants.map.ledger;
        let earned = ledger.earned(currency, &self.bounds);
        if earned.high > ledger.capacity[currency] {
            return 0;
        }
        let refunds = self.refunds.get(&currency).unwrap_or(&self.invariants.refunds[currency]);
        let (mut left, mut open) = (earned.low, Vec::new());
        for (&(mark, price), refunds) in ledger.purchases[currency].iter().zip(refunds.iter()) {
            match self.bounds[mark].single() {
                Some(0) => {}
                Some(_) => left = left.saturating_sub(price.high),
                None if unpaid.contains(&mark) => {}
                None => open.push(Purchase { price: price.high, refunds }),
            }
        }
        let lying = |&(mark, gain): &(Slot, Range)| if self.bounds[mark].low > 0 { 0 } else { gain.low };
        left.saturating_sub(greatest_loss(&open, ledger.gains[currency].iter().map(lying).collect()))
    }

    pub fn propagate(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut followed = 0;
        loop {
            if std::mem::take(&mut self.has_narrowed) {
                self.queue.extend(self.doubts.drain(..).map(|(edge, _)| edge));
            }
            if self.queue.is_empty() {
                return self.check_goal(budget);
            }
            while let Some(edge) = self.queue.pop_front() {
                followed += 1;
                budget.spend(usize::from(followed % EDGES_PER_STATE == 1))?;
                self.follow(edge, budget)?;
            }
        }
    }

    fn check_goal(&mut self, budget: &Budget) -> Result<(), Stop> {
        let slice = &self.invariants.map.system.slice;
        let is_local = slice.goal.reads_position || slice.goal.reads().any(|slot| slice.is_context(slot));
        let places = if is_local { self.places.len() } else { 1 };
        budget.spend(places / (2 * EDGES_PER_STATE))?;
        let inventory = Inventory { bounds: &self.bounds, known: &self.known };
        let states =
            self.places.iter().take(places).flat_map(|(&place, best)| best.iter().map(move |levels| (place, levels)));
        let best = states.map(|(place, levels)| self.invariants.goal(inventory, place, levels)).max();
        match best {
            Some((Truth::Always, _)) => return Err(Stop::Refuted),
            Some((Truth::Maybe, doubt)) => self.goal_doubt = doubt,
            Some((Truth::Never, _)) | None => self.goal_doubt = None,
        }
        Ok(())
    }

    fn follow(&mut self, id: EdgeId, budget: &Budget) -> Result<(), Stop> {
        let (map, edge) = (self.invariants.map, &self.invariants.map.edges[id]);
        if edge.way.rules > self.invariants.wins_by {
            return Ok(());
        }
        for levels in self.places[&edge.from].clone() {
            if edge.is_plain {
                self.visit(edge.targets[0], &levels)?;
                continue;
            }
            if map.guard(edge).is_some_and(|guard| self.bounds[guard].low > 0) {
                break;
            }
            let run = map.take(edge, Inventory { bounds: &self.bounds, known: &self.known }, &levels);
            let mut doubt = run.doubt.get().map(Doubt::Amount);
            match (run.legal, map.guard(edge).or(map.lock(edge).filter(|&lock| self.bounds[lock].low == 0))) {
                (Truth::Never, _) => continue,
                (Truth::Maybe, _) => {}
                (Truth::Always, Some(mark)) => {
                    let payments = run.payments.clone();
                    drop(run);
                    doubt = self.take_once(mark, &payments, budget)?;
                    if self.bounds[mark].low > 0 {
                        self.queue.push_back(id);
                    }
                }
                (Truth::Always, None) => {
                    let (arrivals, after) = (map.arrivals(edge, &run), self.accelerated(edge, &run, &levels));
                    let gains = run.gains.iter().filter(|(_, gain)| gain.low > 0);
                    // What can be gained again and again has reached the amount past which nothing can tell.
                    let cap = |slot: Slot| i32::try_from(map.system.slice.caps[slot]).unwrap_or(i32::MAX);
                    let raises = gains.map(|&(slot, _)| (slot, cap(slot))).collect();
                    drop(run);
                    self.raise_all(raises)?;
                    if let [place] = arrivals[..] {
                        self.visit(place, &after)?;
                    }
                }
            }
            self.doubts.extend(doubt.map(|doubt| (id, doubt)));
        }
        Ok(())
    }

    /// For a step that is legal if `mark` is unset and `payments` can be made. Returns why it cannot be said to be taken.
    fn take_once(&mut self, mark: Slot, payments: &[Payment], budget: &Budget) -> Result<Option<Doubt>, Stop> {
        let map = self.invariants.map;
        let unpaid: SmallVec<[Slot; 2]> = payments.iter().map(|payment| payment.receipt).chain([mark]).collect();
        for &Payment { currency, receipt, amount } in payments {
            let alike = payments.iter().filter(|payment| payment.currency == currency);
            let price = alike.fold(0, |sum: i32, payment| sum.saturating_add(payment.amount.high));
            budget.spend(map.ledger.purchases[currency].len() / (4 * EDGES_PER_STATE))?;
            let left = self.left(currency, &unpaid);
            if left.high < amount.low && (receipt == mark || self.bounds[receipt].high == 0) {
                return Ok(Some(Doubt::Starved(currency)));
            }
            if price > 0 && left.low < price {
                if self.left_with_refunds(currency, &unpaid) < price {
                    return Ok(Some(Doubt::Funds { currency, receipt }));
                }
                map.system.tally(|taken| taken.refunded_purchases += 1);
            }
        }
        self.raise(mark, 1).map(|()| None)
    }

    /// The levels after `run`. Loop acceleration: an action that only adds to a level can be repeated until that is full.
    fn accelerated(&self, edge: &Edge, run: &Run<'_>, before: &Levels) -> Levels {
        let map = self.invariants.map;
        let (mut after, print) = (map.levels_after(run), &map.system.slice.prints[edge.way.step]);
        let is_steady = |slot: Slot| !print.writes.contains(&slot);
        if edge.targets[..] == [edge.from]
            && print.sets.is_empty()
            && print.spends.is_empty()
            && print.negative.iter().chain(&print.data).all(|&slot| is_steady(slot))
        {
            for ((after, before), &var) in after.iter_mut().zip(before).zip(&map.store.levels) {
                if before.low >= 0 && after.low > before.low {
                    after.low = map.system.graph.variables[var].kind.max().map_or(i32::MAX, |max| run.value(max).low);
                    map.system.tally(|taken| taken.accelerated_loops += 1);
                }
            }
        }
        after
    }
}
