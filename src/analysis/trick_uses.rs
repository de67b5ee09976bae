//! Which tricks help to reach a place, each with an inventory that shows it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::dice::Dice;
use super::reach::{tracker_scenario, tracker_spent_first};
use super::{Analyzer, Answer, Counts};
use crate::flood::{self, Condition, Diagram, Diagrams, Flood, Inventory, LANES, LaneSet, Lanes, Window};
use crate::model::{ItemId, ItemKind};
use crate::play::MAX_COPIES;
use crate::solve::{Budget, Share};

/// How many plain floods take about as long as one of many different inventories.
const FLOODS_OF_A_SAMPLE: usize = 8;

/// Whether a trick ever helps to reach a place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrickUse {
    /// Whether some inventory reaches the place with the trick, and not with a level less of it.
    pub helps: Answer,
    /// Such an inventory, with the level of each trick as its count.
    pub witness: Option<Counts>,
}

impl TrickUse {
    fn shown_by(witness: Option<Counts>, otherwise: Answer) -> Self {
        Self { helps: if witness.is_some() { Answer::Yes } else { otherwise }, witness }
    }
}

impl Analyzer {
    /// Read off the whole formula of the place.
    pub(super) fn trick_uses(
        &self,
        tricks: &[ItemId],
        diagrams: &Diagrams,
        needs: Diagram,
    ) -> BTreeMap<String, TrickUse> {
        let listing = diagrams.list(needs);
        let each = tricks.iter().map(|&trick| {
            let name = &self.graph.items[trick].name;
            let with_less = listing.with(&[(diagrams.variable(name), Window::shifted(-1))]);
            let witness = diagrams.smallest(diagrams.and_not(&needs, &with_less));
            (name.clone(), TrickUse::shown_by(witness.map(|held| diagrams.named(&held)), Answer::No))
        });
        each.collect()
    }

    /// For a formula that is over budget. Each lane starts with everything and gives up what it can, one trick last. The
    /// tricks that it is left with help. `also` are the tricks and events that vary.
    pub(super) fn sampled_trick_uses(
        &self,
        tricks: &[ItemId],
        also: &[ItemId],
        reached: impl Fn(&Flood<'_, Lanes>) -> LaneSet,
    ) -> BTreeMap<String, TrickUse> {
        let _span = tracing::info_span!("sample").entered();
        let (items, compiled) = (&self.graph.items, self.compiled());
        let spent_first = tracker_spent_first(compiled, &self.lanes);
        let thresholds = Inventory::new(compiled, &spent_first).thresholds;
        let is_varied = |item: &ItemId| items[*item].kind == ItemKind::Pickup || also.contains(item);
        let varied: Vec<ItemId> =
            items.indices().filter(is_varied).filter(|&item| !thresholds[item].is_empty()).collect();
        let tops: Vec<u32> =
            varied.iter().filter_map(|&item| Some(MAX_COPIES.min(*thresholds[item].last()?))).collect();
        let budget: Budget = self.solver().budget(Share::ALL_TRIALS);
        let passes = |inventories: &[Vec<u32>]| {
            budget.spend(FLOODS_OF_A_SAMPLE * compiled.flood_cost()).ok()?;
            let mut held: BTreeMap<(ItemId, u32), LaneSet> = BTreeMap::new();
            for (lane, counts) in inventories.iter().enumerate() {
                for (&item, &count) in varied.iter().zip(counts).filter(|&(_, &count)| count > 0) {
                    held.entry((item, count)).or_insert(LaneSet::NONE).insert(lane);
                }
            }
            let mut scenario = tracker_scenario(&self.graph, LaneSet::first(inventories.len()), &spent_first);
            scenario.have.extend(held.into_iter().map(|((item, count), lanes)| (item, count, lanes)));
            scenario.uncounted = also.to_vec();
            Some(reached(&Flood::run(compiled, &self.lanes, &scenario)))
        };

        let mut witnesses: Vec<Option<Vec<u32>>> = vec![None; varied.len()];
        for round in 0.. {
            let is_wanted = |&index: &usize| tricks.contains(&varied[index]) && witnesses[index].is_none();
            let wanted: Vec<usize> = (0..varied.len()).filter(is_wanted).collect();
            let order = |lane: usize| {
                let (mut dice, mut order) = (Dice::new(round, lane as u64), Vec::from_iter(0..varied.len()));
                // Giving up the other tricks first makes for plain witnesses, and the items first finds tricks that come in pairs.
                let tricks_first = lane / wanted.len() % 4 != 3;
                dice.shuffle(&mut order);
                order.sort_by_key(|&index| {
                    (index == wanted[lane % wanted.len()], tricks.contains(&varied[index]) != tricks_first)
                });
                order
            };
            let orders: Vec<Vec<usize>> = (0..LANES).filter(|_| !wanted.is_empty()).map(order).collect();
            let Some(least) = flood::shrink(&tops, &orders, &passes) else { break };
            // A rule may ask for the lack of something, so each inventory is tried as it stands, and with one level less.
            let plainness = |counts: &&Vec<u32>| {
                let levels = varied.iter().zip(*counts).filter(|(item, _)| tricks.contains(item));
                (levels.map(|(_, &level)| level).sum::<u32>(), counts.iter().sum::<u32>())
            };
            let best =
                |&index: &usize| Some((index, least.iter().filter(|counts| counts[index] > 0).min_by_key(plainness)?));
            let found: Vec<(usize, &Vec<u32>)> = wanted.iter().filter_map(best).take(LANES / 2).collect();
            let pairs = found.iter().flat_map(|&(index, counts)| {
                let mut less = counts.clone();
                less[index] -= 1;
                [counts.clone(), less]
            });
            let Some(passed) = passes(&pairs.collect::<Vec<_>>()) else { break };
            let mut has_news = false;
            for (pair, (index, counts)) in found.into_iter().enumerate() {
                if passed.contains(2 * pair) && !passed.contains(2 * pair + 1) {
                    (witnesses[index], has_news) = (Some(counts.clone()), true);
                }
            }
            if !has_news {
                break;
            }
        }
        let named = |counts: &Vec<u32>| -> Counts {
            let held = varied.iter().zip(counts).filter(|&(_, &count)| count > 0);
            held.map(|(&item, &count)| (items[item].name.clone(), count)).collect()
        };
        let of = |trick: ItemId| match varied.binary_search(&trick) {
            Ok(index) => TrickUse::shown_by(witnesses[index].as_ref().map(named), Answer::Unknown),
            Err(_) => TrickUse::shown_by(None, Answer::No),
        };
        tricks.iter().map(|&trick| (items[trick].name.clone(), of(trick))).collect()
    }
}
