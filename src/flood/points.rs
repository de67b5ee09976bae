//! Thresholds for points and keys: what has to have been bought before each purchase.
//!
//! A price is paid once, and may be paid on the way to anything, so adding up prices along a path would count some
//! twice. Prices are added only for purchases that a flood proves unavoidable, which are distinct by construction.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::derivation::purchases_used;
use super::{Bit, FEW_LANES, Flood, LANES, LaneSet, Lanes, Scenario};
use crate::compile::{Compiled, CounterId, Leaf, Purchase, PurchaseId};
use crate::model::ItemId;

/// For each purchase, the least that any play has spent in the same currency before making it. This holds under
/// every what-if, since those only take away, and with any further starting items up to `have`.
pub fn spent_first(compiled: &Compiled, lanes: &Lanes, have: &[(ItemId, u32)]) -> Vec<u32> {
    let network = &compiled.network;
    let have = have.iter().map(|&(item, copies)| (item, copies, true)).collect();
    // What is yet to be placed may have its effect anywhere.
    let lying = compiled
        .effect_placements(compiled.graph.pool.iter().map(|&(item, _)| item))
        .map(|lies| (lies, true))
        .collect();
    let base = Scenario { have, lying, may_lack_all: true, ..Scenario::fresh(true) };
    // What one way to a purchase does without is not unavoidable, and needs no lane. Leaving out one that is
    // unavoidable would only lower a threshold, so the flood stays an over-approximation.
    let suspects = if network.purchases.len() > FEW_LANES {
        purchases_used(compiled, &base)
    } else {
        network.purchases.indices().collect()
    };
    let bought = |flood: &Flood<'_, Lanes>| -> Vec<LaneSet> {
        network.purchases.indices().map(|purchase| *flood.signal(network.signal(Leaf::Bought(purchase)))).collect()
    };
    let unavoidable = Unavoidable::among(&suspects, compiled, lanes, &base.in_each(LaneSet::ALL), bought);
    let others = |(id, purchase): (PurchaseId, &Purchase)| {
        // No purchase can be made without itself.
        let own = if suspects.binary_search(&id).is_ok() { purchase.least } else { 0 };
        clamped(unavoidable.cost(id.index(), purchase.currency) - u64::from(own))
    };
    network.purchases.iter_enumerated().map(others).collect()
}

/// Whether the purchases that every win makes cost more, in some currency, than can ever be earned.
pub fn is_win_too_dear(compiled: &Compiled, lanes: &Lanes, scenario: &Scenario<'_, bool>) -> bool {
    let (network, base) = (&compiled.network, Scenario { until_won: true, ..scenario.in_each(LaneSet::ALL) });
    let owed = Unavoidable::new(compiled, lanes, &base, |flood| vec![*flood.won()]).costs(0);
    let flood = LazyCell::new(|| Flood::run(compiled, &Bit, &Scenario { until_won: false, ..scenario.clone() }));
    let is_short = |(&counter, owed): (&CounterId, u32)| {
        (1..=network.counters[counter].most).contains(&owed) && !flood.tallies[counter].at_least(&Bit, owed)
    };
    network.funds.iter().zip(owed).any(is_short)
}

/// For each of some outcomes, the purchases without which it cannot come about.
pub(super) struct Unavoidable {
    currencies: usize,
    batches: Vec<FloodWithoutEach>,
}

/// One flood, in which each lane goes without one purchase.
struct FloodWithoutEach {
    /// The lanes of each currency and price, in order.
    prices: BTreeMap<(usize, u32), LaneSet>,
    /// For each outcome, the lanes in which it comes about.
    outcomes: Vec<LaneSet>,
}

impl Unavoidable {
    /// `read` takes the outcomes off a flood.
    pub fn new(
        compiled: &Compiled,
        lanes: &Lanes,
        base: &Scenario<'_, LaneSet>,
        read: impl Fn(&Flood<'_, Lanes>) -> Vec<LaneSet> + Sync,
    ) -> Self {
        Self::among(&compiled.network.purchases.indices().collect::<Vec<PurchaseId>>(), compiled, lanes, base, read)
    }

    fn among(
        purchases: &[PurchaseId],
        compiled: &Compiled,
        lanes: &Lanes,
        base: &Scenario<'_, LaneSet>,
        read: impl Fn(&Flood<'_, Lanes>) -> Vec<LaneSet> + Sync,
    ) -> Self {
        let network = &compiled.network;
        let flood = |batch: &[PurchaseId]| {
            let mut scenario = Scenario { cases: LaneSet::first(batch.len()), ..base.clone() };
            let mut prices = BTreeMap::new();
            for (lane, &id) in batch.iter().enumerate() {
                let Purchase { currency, least } = network.purchases[id];
                scenario.unbought.push((id, LaneSet::only(lane)));
                prices.entry((currency, least)).or_insert(LaneSet::NONE).insert(lane);
            }
            FloodWithoutEach { prices, outcomes: read(&Flood::run(compiled, lanes, &scenario)) }
        };

        Self { currencies: network.funds.len(), batches: purchases.par_chunks(LANES).map(flood).collect() }
    }

    /// What those of one outcome cost in each currency.
    pub fn costs(&self, outcome: usize) -> Vec<u32> {
        (0..self.currencies).map(|currency| clamped(self.cost(outcome, currency))).collect()
    }

    fn cost(&self, outcome: usize, currency: usize) -> u64 {
        let cost = |batch: &FloodWithoutEach| -> u64 {
            let prices = batch.prices.range((currency, 0)..=(currency, u32::MAX));
            prices.map(|(&(_, price), lanes)| u64::from(price) * lanes.count_outside(&batch.outcomes[outcome])).sum()
        };
        self.batches.iter().map(cost).sum()
    }
}

fn clamped(cost: u64) -> u32 {
    u32::try_from(cost).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{CompileOptions, compile};
    use crate::flood::Simd;
    use crate::read::{LoadOptions, Reading, load_text};

    /// Rooms in a tree, behind tolls, doors and passes that are sold nearer the start.
    fn market(seed: usize) -> String {
        let rooms = 2 * FEW_LANES;
        let exit = |to: usize| match (to * to + seed) % 5 {
            0 => format!("{{to: R{to}, key: Key{}, back: true}}", to % 3),
            1 => format!("{{to: R{to}, req: Pass{}, back: true}}", to / 3),
            2 => format!("{{to: R{to}, req: Pass{} or Pass{}}}", to / 3, to / 4),
            _ => format!("{{to: R{to}, both: true}}"),
        };
        let room = |room: usize| {
            let exits: Vec<String> =
                (1..rooms).filter(|to| to.saturating_sub(1 + (to + seed) % 4) == room).map(exit).collect();
            let shelf = format!("{{item: Pass{room}, price: {{coins: {}}}}}", 1 + room % 3);
            format!(
                "  R{room}: {{exits: [{}], locations: {{Till: Purse, Pot: Key0, Urn: Key1, Jar: Key2, Shelf: {shelf}}}}}\n",
                exits.join(", ")
            )
        };
        let spots: String = (0..rooms).map(room).collect();
        format!(
            "start: R0\ngoal: Pass9\ncontext: {{coins: {{max: 9999}}}}\ncollect: {{Purse: ^coins += 9}}\nspots:\n{spots}"
        )
    }

    #[test]
    fn sparing_lanes_changes_no_threshold() {
        for seed in 0..20 {
            let graph =
                load_text("market.yaml", &market(seed), &LoadOptions::default(), &mut Reading::default()).unwrap();
            let compiled = compile(&graph, CompileOptions { merge: true, keep_places: false, keep_steps: false });
            let (network, lanes) = (&compiled.network, Lanes::new(Simd::Auto).unwrap());
            let mut expected = vec![0; network.purchases.len()];
            let flood = |unbought| {
                Flood::run(&compiled, &Bit, &Scenario { unbought, may_lack_all: true, ..Scenario::fresh(true) })
            };
            let is_made = |flood: &Flood<'_, Bit>, id: PurchaseId| *flood.signal(network.signal(Leaf::Bought(id)));
            for (first, purchase) in network.purchases.iter_enumerated() {
                let without = flood(vec![(first, true)]);
                for (id, other) in network.purchases.iter_enumerated() {
                    if id != first && other.currency == purchase.currency && !is_made(&without, id) {
                        expected[id.index()] += purchase.least;
                    }
                }
            }
            let plain = flood(Vec::new());
            assert!(network.purchases.indices().all(|id| is_made(&plain, id)) && expected.iter().any(|&sum| sum > 3));
            assert_eq!(spent_first(&compiled, &lanes, &[]), expected, "seed {seed}");
        }
    }
}
