//! Refutes a hypothesis by cases, where propagation alone does not.

use std::ops::ControlFlow;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;

use super::hypothesis::{Doubt, Hypothesis, Stop};
use super::interpret::Bounds;
use super::invariants::Invariants;
use super::map::{EdgeId, PlaceId};
use super::range::Range;
use super::reach::Reach;
use crate::compile::Slot;
use crate::solve::space::Set;
use crate::solve::{Budget, Exhausted};

/// Where a play first comes into a dead end.
#[derive(Clone, Copy)]
pub struct Entry {
    /// `None` for the start.
    pub by: Option<EdgeId>,
    pub place: PlaceId,
}

/// One side of a split.
#[derive(Clone, Copy)]
enum Assumption {
    AtMost(Slot, i32),
    AtLeast(Slot, i32),
}

/// Items and marks, each with the least of it that is held.
type Gains = Vec<(Slot, i32)>;

pub struct Splitter<'a> {
    pub invariants: &'a Invariants<'a>,
    pub budget: &'a Budget,
    /// The slots that it has had to split on.
    pub split: Set<Slot>,
    pub floods: &'a mut Floods,
}

/// What may be reached under each set of limits so far. A step has an entry for each context, and they all split alike.
#[derive(Default)]
pub struct Floods(HashMap<Vec<(Slot, i32)>, Flooded>);

struct Flooded {
    places: FixedBitSet,
    edges: FixedBitSet,
    bounds: Bounds,
}

impl<'a> Splitter<'a> {
    /// Shows `see` each case of `root` that cannot be refuted or split further, until it breaks off.
    pub fn each_survivor(
        &mut self,
        root: Hypothesis<'a>,
        entry: Entry,
        mut see: impl FnMut(&Hypothesis<'a>) -> ControlFlow<()>,
    ) -> Result<(), Exhausted> {
        let mut open: Vec<(Hypothesis<'a>, Option<Assumption>)> = vec![(root, None)];
        while let Some((mut hypothesis, case)) = open.pop() {
            let narrowed = case.map_or(Ok(()), |case| self.suppose(&mut hypothesis, case, entry));
            match narrowed.and_then(|()| self.narrow(&mut hypothesis)) {
                Err(Stop::Refuted) => continue,
                Err(Stop::Exhausted) => return Err(Exhausted),
                Ok(()) => {}
            }
            let split = hypothesis.doubts().find_map(|doubt| Some((doubt, self.cases(&hypothesis, doubt)?)));
            if let Some((
                Doubt::Amount(slot) | Doubt::Funds { currency: slot, .. } | Doubt::Starved(slot),
                [first, second],
            )) = split
            {
                self.invariants.map.system.tally(|taken| taken.case_splits += 1);
                self.split.insert(slot);
                open.push((hypothesis.fork(self.budget)?, Some(second)));
                open.push((hypothesis, Some(first)));
            } else if see(&hypothesis).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Adds `case`, and rules out what no play within the new bounds can have done.
    fn suppose(&mut self, hypothesis: &mut Hypothesis<'a>, case: Assumption, entry: Entry) -> Result<(), Stop> {
        case.apply(hypothesis)?;
        hypothesis.propagate(self.budget)?;
        if let Assumption::AtLeast(..) = case {
            return Ok(());
        }
        let (Invariants { map, reach: widest, .. }, bounds) = (self.invariants, &hypothesis.bounds);
        let is_limit = |&slot: &Slot| bounds[slot].high < widest.bounds[slot].high && !map.system.slice.is_purse(slot);
        let limits: Vec<(Slot, i32)> =
            bounds.indices().filter(is_limit).map(|slot| (slot, bounds[slot].high)).collect();
        if !self.floods.0.contains_key(&limits) {
            let Reach { levels, edges, bounds } = Reach::within(map, bounds, false, self.budget)?;
            let places = levels.indices().filter(|&place| levels[place].is_some()).map(PlaceId::index).collect();
            self.floods.0.insert(
                limits.clone(),
                Flooded { places, edges: edges.into_iter().map(EdgeId::index).collect(), bounds },
            );
        }
        let Flooded { places, edges, bounds } = &self.floods.0[&limits];
        if !places.contains(entry.place.index()) || entry.by.is_some_and(|edge| !edges.contains(edge.index())) {
            return Err(Stop::Refuted);
        }
        hypothesis.limit(bounds)
    }

    /// The two sides of a split that bears on `doubt`. The one in which the player is worse off comes first.
    fn cases(&self, hypothesis: &Hypothesis<'a>, doubt: Doubt) -> Option<[Assumption; 2]> {
        let (map, bounds) = (self.invariants.map, &hypothesis.bounds);
        let lacking = |slot: Slot| {
            let cap = i32::try_from(map.system.slice.caps[slot]).unwrap_or(i32::MAX);
            let Range { low, high } = Range { high: bounds[slot].high.min(cap), ..bounds[slot] };
            let middle = (low < high).then(|| low + (high - low - 1) / 2)?;
            Some([Assumption::AtMost(slot, middle), Assumption::AtLeast(slot, middle + 1)])
        };
        let spending = |currency: Slot| {
            let bought = map.ledger.purchases[currency].iter().find_map(|&(mark, _)| lacking(mark));
            let found = || map.ledger.gains[currency].iter().find_map(|&(mark, _)| lacking(mark));
            bought.map(|[unset, set]| [set, unset]).or_else(found)
        };
        match doubt {
            Doubt::Amount(purse) if map.system.slice.is_purse(purse) => spending(purse),
            Doubt::Amount(slot) => lacking(slot),
            Doubt::Funds { currency, receipt } => lacking(receipt).or_else(|| spending(currency)),
            Doubt::Starved(_) => None,
        }
    }

    /// Propagates, and settles what can be settled of each currency by itself. Independent dungeons thus add to the work,
    /// where splits would multiply it.
    fn narrow(&mut self, hypothesis: &mut Hypothesis<'a>) -> Result<(), Stop> {
        let mut has_narrowed = true;
        while std::mem::take(&mut has_narrowed) {
            hypothesis.propagate(self.budget)?;
            let currencies: Set<Slot> = hypothesis.doubts().filter_map(Doubt::currency).collect();
            for currency in currencies {
                if self.open_purchase(hypothesis, currency).is_none() {
                    continue;
                }
                if !hypothesis.refunds.contains_key(&currency) {
                    self.probe_refunds(hypothesis, currency)?;
                }
                let gains = self.common_gains(hypothesis.fork(self.budget)?, currency, hypothesis)?;
                self.invariants.map.system.tally(|taken| taken.dilemmas += u64::from(!gains.is_empty()));
                has_narrowed |= !gains.is_empty();
                gains.into_iter().try_for_each(|(slot, amount)| hypothesis.raise(slot, amount))?;
                hypothesis.propagate(self.budget)?;
            }
        }
        Ok(())
    }

    /// Finds the pickups of `currency` that follow from each purchase.
    fn probe_refunds(&self, hypothesis: &mut Hypothesis<'a>, currency: Slot) -> Result<(), Stop> {
        let ledger = &self.invariants.map.ledger;
        let gains = &ledger.gains[currency];
        let mut refunds = vec![Vec::new(); ledger.purchases[currency].len()];
        for (&(purchase, _), refunds) in ledger.purchases[currency].iter().zip(&mut refunds) {
            if hypothesis.bounds[purchase].single().is_some() {
                continue;
            }
            let mut made = hypothesis.fork(self.budget)?;
            match made.raise(purchase, 1).and_then(|()| made.propagate(self.budget)) {
                Ok(()) => refunds.extend((0..gains.len()).rev().filter(|&index| made.bounds[gains[index].0].low > 0)),
                Err(Stop::Refuted) => hypothesis.lower(purchase, 0)?,
                Err(Stop::Exhausted) => return Err(Stop::Exhausted),
            }
        }
        hypothesis.learn_refunds(currency, Rc::new(refunds));
        hypothesis.propagate(self.budget)
    }

    /// A split on a purchase in `currency`, if some purchase in it is in doubt.
    fn open_purchase(&self, hypothesis: &Hypothesis<'a>, currency: Slot) -> Option<[Assumption; 2]> {
        let is_purchase = |cases: &[Assumption; 2]| {
            let (Assumption::AtMost(slot, _) | Assumption::AtLeast(slot, _)) = cases[0];
            self.invariants.map.ledger.purchases[currency].iter().any(|&(mark, _)| mark == slot)
        };
        let doubts = hypothesis.doubts().filter(|doubt| doubt.currency() == Some(currency));
        doubts.filter_map(|doubt| self.cases(hypothesis, doubt)).find(is_purchase)
    }

    /// Stålmarck's dilemma rule: what is gained over `base` however `currency` has been spent.
    fn common_gains(&self, root: Hypothesis<'a>, currency: Slot, base: &Hypothesis<'a>) -> Result<Gains, Stop> {
        let slice = &self.invariants.map.system.slice;
        let mut common: Option<Gains> = None;
        let mut open = vec![(root, None::<Assumption>)];
        while let Some((mut hypothesis, case)) =
            open.pop().filter(|_| common.as_ref().is_none_or(|common| !common.is_empty()))
        {
            match case
                .map_or(Ok(()), |case| case.apply(&mut hypothesis))
                .and_then(|()| hypothesis.propagate(self.budget))
            {
                Err(Stop::Refuted) => continue,
                Err(Stop::Exhausted) => return Err(Stop::Exhausted),
                Ok(()) => {}
            }
            // Further splits only add to what a case has gained.
            if common
                .as_ref()
                .is_some_and(|common| common.iter().all(|&(slot, amount)| hypothesis.bounds[slot].low >= amount))
            {
                continue;
            }
            if let Some([first, second]) = self.open_purchase(&hypothesis, currency) {
                open.push((hypothesis.fork(self.budget)?, Some(second)));
                open.push((hypothesis, Some(first)));
                continue;
            }
            let all =
                || base.bounds.indices().filter(|&slot| !slice.is_purse(slot)).map(|slot| (slot, i32::MAX)).collect();
            common.get_or_insert_with(all).retain_mut(|(slot, amount)| {
                *amount = hypothesis.bounds[*slot].low.min(*amount);
                *amount > base.bounds[*slot].low
            });
        }
        common.ok_or(Stop::Refuted)
    }
}

impl Assumption {
    fn apply(self, hypothesis: &mut Hypothesis<'_>) -> Result<(), Stop> {
        match self {
            Self::AtMost(slot, amount) => hypothesis.lower(slot, amount),
            Self::AtLeast(slot, amount) => hypothesis.raise(slot, amount),
        }
    }
}

impl Doubt {
    pub fn currency(self) -> Option<Slot> {
        match self {
            Self::Funds { currency, .. } | Self::Starved(currency) => Some(currency),
            Self::Amount(_) => None,
        }
    }
}
