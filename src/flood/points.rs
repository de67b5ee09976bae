//! Thresholds for points and keys: what has to have been bought before each purchase.
//!
//! A price is paid once, and may be paid on the way to anything, so adding up prices along a path would count some
//! twice. Prices are added only for purchases that a flood proves unavoidable, which are distinct by construction.

use std::cell::LazyCell;

use rayon::prelude::*;

use super::{Bit, Flood, LANES, LaneSet, Lanes, Scenario};
use crate::compile::{Compiled, CounterId, Leaf, PurchaseId};
use crate::model::ItemId;

/// For each purchase, the least that any play has spent in the same currency before making it. This holds under
/// every what-if, since those only take away, and with any further starting items up to `have`.
pub fn spent_first(compiled: &Compiled, lanes: &Lanes, have: &[(ItemId, u32)]) -> Vec<u32> {
    let network = &compiled.network;
    let mut base = Scenario::fresh(LaneSet::ALL);
    base.may_lack_all = true;
    base.have.extend(have.iter().map(|&(item, copies)| (item, copies, LaneSet::ALL)));
    let bought = |flood: &Flood<'_, Lanes>| -> Vec<LaneSet> {
        network.purchases.indices().map(|purchase| *flood.signal(network.signal(Leaf::Bought(purchase)))).collect()
    };
    (network.purchases.iter_enumerated().zip(unavoidable(compiled, lanes, &base, network.purchases.len(), bought)))
        .map(|((own, purchase), first)| {
            let others = first.into_iter().filter(|&other| other != own).map(|other| network.purchases[other]);
            others
                .filter(|other| other.currency == purchase.currency)
                .fold(0, |sum: u32, other| sum.saturating_add(other.least))
        })
        .collect()
}

/// Whether the purchases that every win makes cost more, in some currency, than can ever be earned.
pub fn is_win_too_dear(compiled: &Compiled, lanes: &Lanes, scenario: &Scenario<'_, bool>) -> bool {
    let (network, base) = (&compiled.network, Scenario { until_won: true, ..scenario.in_each(LaneSet::ALL) });
    let mut owed = vec![0_u32; network.funds.len()];
    for purchase in unavoidable(compiled, lanes, &base, 1, |flood| vec![*flood.won()]).concat() {
        let purchase = network.purchases[purchase];
        owed[purchase.currency] = owed[purchase.currency].saturating_add(purchase.least);
    }
    let flood = LazyCell::new(|| Flood::run(compiled, &Bit, &Scenario { until_won: false, ..scenario.clone() }));
    let is_short = |(&counter, owed): (&CounterId, u32)| {
        (1..=network.counters[counter].most).contains(&owed) && !flood.tallies[counter].at_least(&Bit, owed)
    };
    network.funds.iter().zip(owed).any(is_short)
}

/// For each of `count` outcomes that `read` takes off a flood, the purchases without which it cannot come about.
pub(super) fn unavoidable(
    compiled: &Compiled,
    lanes: &Lanes,
    base: &Scenario<'_, LaneSet>,
    count: usize,
    read: impl Fn(&Flood<'_, Lanes>) -> Vec<LaneSet> + Sync,
) -> Vec<Vec<PurchaseId>> {
    let purchases: Vec<PurchaseId> = compiled.network.purchases.indices().collect();
    let batches: Vec<(&[PurchaseId], Vec<LaneSet>)> = (purchases.par_chunks(LANES))
        .map(|batch| {
            let mut scenario = Scenario { cases: LaneSet::first(batch.len()), ..base.clone() };
            scenario.unbought.extend(batch.iter().enumerate().map(|(lane, &purchase)| (purchase, LaneSet::only(lane))));
            (batch, read(&Flood::run(compiled, lanes, &scenario)))
        })
        .collect();
    let needed = |outcome: usize| {
        batches.iter().flat_map(move |(batch, outcomes)| {
            let blocked = batch.iter().enumerate().filter(move |&(lane, _)| !outcomes[outcome].contains(lane));
            blocked.map(|(_, &purchase)| purchase)
        })
    };
    (0..count).map(|outcome| needed(outcome).collect()).collect()
}
