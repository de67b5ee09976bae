//! Thresholds for points and keys: what has to have been bought before each purchase.
//!
//! A price is paid once, and may be paid on the way to anything, so adding up prices along a path would count some
//! twice. Prices are added only for purchases that a flood proves unavoidable, which are distinct by construction.

use rayon::prelude::*;

use super::{Flood, LANES, LaneSet, Lanes, Scenario};
use crate::compile::{Compiled, Leaf, PurchaseId};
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
