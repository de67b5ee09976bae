//! Compares needs that are over budget as diagrams, by trying inventories in lanes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::answer::{Change, Diff, Direction};
use super::changes::{self, presence};
use super::edits::{Edits, NEW, OLD};
use crate::analysis::dice::Dice;
use crate::analysis::flatten::Flat;
use crate::analysis::reach::{tracker_scenario, tracker_spent_first};
use crate::analysis::{Analyzer, Counts};
use crate::flood::{Diagram, Diagrams, Flood, Inventory, LANES, LaneSet, Lanes};
use crate::model::{ItemId, ItemKind};

const ROUNDS: usize = 4;
pub const SAMPLES: usize = ROUNDS * LANES;
/// How many pairs of floods may go to making witnesses smaller.
const MAX_TRIMS: usize = 24;
/// No inventory holds more copies of an item.
const MAX_COPIES: u32 = 1000;

/// Floods many inventories at once, as `reach` does one.
pub struct Reacher<'a> {
    pub analyzer: &'a Analyzer,
    spent_first: Vec<u32>,
    items: BTreeMap<&'a str, ItemId>,
}

impl<'a> Reacher<'a> {
    pub fn new(analyzer: &'a Analyzer) -> Self {
        let items = analyzer.graph.items.iter_enumerated().map(|(id, item)| (item.name.as_str(), id)).collect();
        Self { analyzer, spent_first: tracker_spent_first(analyzer.compiled(), &analyzer.lanes), items }
    }

    /// One inventory to a lane.
    pub fn reach(&self, inventories: &[Counts]) -> Flat<LaneSet> {
        let mut held: BTreeMap<(&str, u32), LaneSet> = BTreeMap::new();
        for (lane, inventory) in inventories.iter().enumerate() {
            for (item, &count) in inventory {
                held.entry((item, count)).or_insert(LaneSet::NONE).insert(lane);
            }
        }
        let held = held.into_iter().map(|((item, count), lanes)| (item, count, lanes)).collect();
        self.flood(inventories.len(), held, |flood| Flat::read(self.analyzer.compiled(), &self.analyzer.lanes, flood))
    }

    /// `held` has the copies of an item that some of the first `cases` lanes start with.
    pub fn flood<T>(
        &self,
        cases: usize,
        held: Vec<(&str, u32, LaneSet)>,
        read: impl FnOnce(&Flood<'_, Lanes>) -> T,
    ) -> T {
        let mut scenario = tracker_scenario(&self.analyzer.graph, LaneSet::first(cases), &self.spent_first);
        scenario
            .have
            .extend(held.into_iter().filter_map(|(item, count, lanes)| Some((*self.items.get(item)?, count, lanes))));
        self.analyzer.meter().add("flood", self.analyzer.compiled().flood_cost() as u64);
        read(&Flood::run(self.analyzer.compiled(), &self.analyzer.lanes, &scenario))
    }

    /// Each pickup that is read, and the counts at which it makes a difference, in rising order.
    pub fn thresholds(&self) -> Vec<(String, Vec<u32>)> {
        let thresholds = Inventory::new(self.analyzer.compiled(), &self.spent_first).thresholds;
        let items = self.analyzer.graph.items.iter().zip(&thresholds);
        let read = items.filter(|(item, counts)| item.kind == ItemKind::Pickup && !counts.is_empty());
        read.map(|(item, counts)| (item.name.clone(), counts.iter().map(|&count| count.min(MAX_COPIES)).collect()))
            .collect()
    }
}

/// A location, a spot or the goal, and the version that alone must reach it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// Among the places of either version, in the order of a diff.
    place: usize,
    side: usize,
}

struct Sampler<'a> {
    reachers: [Reacher<'a>; 2],
    /// The smallest inventory found so far for each claim.
    witnesses: BTreeMap<Claim, Counts>,
}

/// `hints` are tried besides the random inventories.
pub fn compare(analyzers: [&Analyzer; 2], edits: &Edits, hints: &[Counts], diff: &mut Diff) {
    let _span = tracing::info_span!("sample").entered();
    let mut sampler = Sampler { reachers: analyzers.map(Reacher::new), witnesses: BTreeMap::new() };
    hints.chunks(LANES).for_each(|hints| _ = sampler.try_out(hints));
    let mut tops = Counts::new();
    for (item, thresholds) in sampler.reachers.iter().flat_map(Reacher::thresholds) {
        let Some(&top) = thresholds.last() else { continue };
        tops.entry(item).and_modify(|known| *known = top.max(*known)).or_insert(top);
    }
    let gaps = edits.causes.iter().flat_map(|cause| &cause.gaps).flat_map(|gap| [gap.gained, gap.lost]);
    let gaps: Vec<Diagram> = gaps.filter(|gap| !gap.is_constant()).collect();
    let mut dice = Dice::new(0, 0);
    for _ in 0..ROUNDS {
        let draw = |lane: usize| {
            let mut inventory = random_inventory(&tops, &mut dice);
            if !lane.is_multiple_of(4) && !gaps.is_empty() {
                steer(&edits.meanings.diagrams, gaps[dice.below(gaps.len())], &tops, &mut inventory);
            }
            inventory
        };
        sampler.try_out(&(0..LANES).map(draw).collect::<Vec<_>>());
    }
    sampler.trim();
    let [old, new] = sampler.reachers.each_ref().map(|reacher| reacher.reach(&[]));
    let mut places = 0..;
    changes::list([&old, &new], diff, |name, sides| {
        let place = places.next()?;
        let [gained, lost] = [NEW, OLD].map(|side| sampler.witnesses.remove(&Claim { place, side }));
        let direction = presence(sides).or(Direction::of(gained.is_some(), lost.is_some()))?;
        let mut found = gained.into_iter().chain(lost);
        Some(Change { witness: found.next(), lost_witness: found.next(), ..Change::new(name, direction) })
    });
}

/// Most inventories are rich, since the poor ones all stay near the start.
fn random_inventory(tops: &Counts, dice: &mut Dice) -> Counts {
    let share = 1.0 - dice.fraction().powi(2);
    let draw = |(item, &top): (&String, &u32)| {
        // Few different counts keep the flood quick, and small ones are where most thresholds lie.
        let count = match dice.below(3) {
            0 => top,
            1 => top.min(1 + dice.below(4) as u32),
            _ => 1 + dice.below(top.max(1) as usize) as u32,
        };
        (dice.fraction() < share).then(|| (item.clone(), count))
    };
    tops.iter().filter_map(draw).collect()
}

/// Changes as little of `inventory` as it takes to meet `gap`, where an edited rule comes out otherwise.
fn steer(diagrams: &Diagrams, gap: Diagram, tops: &Counts, inventory: &mut Counts) {
    let has = |inventory: &Counts, item: &str, least: u32| inventory.get(item).is_some_and(|&count| count >= least);
    for (item, least, is_held) in path_through(diagrams, gap, |item, least| has(inventory, item, least)) {
        if tops.contains_key(&*item) && has(inventory, &item, least) != is_held {
            inventory.insert(item.to_string(), least - u32::from(!is_held));
        }
    }
    inventory.retain(|_, count| *count > 0);
}

/// One way to meet `gap`: for each test on it, whether the count must reach that. It follows `has` where either will do.
pub fn path_through(
    diagrams: &Diagrams,
    gap: Diagram,
    mut has: impl FnMut(&str, u32) -> bool,
) -> Vec<(Arc<str>, u32, bool)> {
    let (tests, mut path) = (diagrams.list(gap).tests, Vec::new());
    let mut place = tests.len() + 1;
    while let Some(test) = place.checked_sub(2).map(|index| tests[index]) {
        let item = diagrams.name(test.variable);
        let is_held = test.low == 0 || (test.high != 0 && has(&item, test.least));
        path.push((item, test.least, is_held));
        place = if is_held { test.high } else { test.low };
    }
    path
}

fn size(inventory: &Counts) -> u64 {
    inventory.values().map(|&count| u64::from(count)).sum()
}

impl Sampler<'_> {
    /// Keeps the inventories that are smaller witnesses than were known, and returns the lanes that bear out each claim.
    fn try_out(&mut self, inventories: &[Counts]) -> BTreeMap<Claim, Vec<usize>> {
        let [old, new] = &self.reachers;
        let (old, new) = rayon::join(|| old.reach(inventories), || new.reach(inventories));
        let sizes: Vec<u64> = inventories.iter().map(size).collect();
        let (mut shown, mut places) = (BTreeMap::new(), 0..);
        changes::list([&old, &new], &mut Diff::default(), |_, sides| {
            let place = places.next()?;
            for side in [OLD, NEW].into_iter().filter(|_| sides[OLD] != sides[NEW]) {
                let own = sides[side].into_iter().flat_map(|own| own.lanes()).filter(|&lane| lane < sizes.len());
                let alone = own.filter(|&lane| !sides[1 - side].is_some_and(|other| other.contains(lane)));
                shown.insert(Claim { place, side }, alone.collect::<Vec<usize>>());
            }
            None
        });
        for (claim, lanes) in &shown {
            let Some(&lane) = lanes.iter().min_by_key(|&&lane| sizes[lane]) else { continue };
            if self.witnesses.get(claim).is_none_or(|known| size(known) > sizes[lane]) {
                self.witnesses.insert(*claim, inventories[lane].clone());
            }
        }
        shown
    }

    /// Takes from the largest witnesses first, several at a time. Each round tries every single cut and every run of
    /// cuts that did no harm alone in the round before.
    fn trim(&mut self) {
        let mut harmless: BTreeMap<Claim, Vec<(String, u32)>> = BTreeMap::new();
        let mut settled: BTreeMap<Claim, Counts> = BTreeMap::new();
        for _ in 0..MAX_TRIMS {
            let mut open: Vec<(&Claim, &Counts)> =
                self.witnesses.iter().filter(|(claim, witness)| settled.get(claim) != Some(witness)).collect();
            open.sort_by_key(|(_, witness)| std::cmp::Reverse(size(witness)));
            open.dedup_by_key(|(_, witness)| *witness);
            let (mut tries, mut singles): (Vec<Counts>, Vec<_>) = Default::default();
            for (&claim, witness) in open {
                let cuts: Vec<(String, u32)> = cuts(witness).take(LANES / 2).collect();
                let runs = harmless.get(&claim).map_or(&[][..], Vec::as_slice);
                if tries.len() + cuts.len() + runs.len() > LANES {
                    break;
                }
                tries.extend((2..=runs.len()).map(|length| cut(witness, &runs[..length])));
                singles.push((claim, witness.clone(), tries.len(), cuts.clone()));
                tries.extend(cuts.chunks(1).map(|one| cut(witness, one)));
            }
            if singles.is_empty() {
                return;
            }
            let shown = self.try_out(&tries);
            for (claim, witness, first, cuts) in singles {
                let holds = |lane: usize| shown.get(&claim).is_some_and(|lanes| lanes.contains(&lane));
                harmless
                    .insert(claim, (first..).zip(cuts).filter(|(lane, _)| holds(*lane)).map(|(_, cut)| cut).collect());
                settled.insert(claim, witness);
            }
        }
    }
}

/// Each item, with a smaller count to try.
fn cuts(inventory: &Counts) -> impl Iterator<Item = (String, u32)> {
    inventory.iter().flat_map(|(item, &count)| {
        let mut fewer = vec![0, count.min(2) - 1, count / 2, count - 1];
        fewer.dedup();
        fewer.into_iter().map(|fewer| (item.clone(), fewer))
    })
}

fn cut(inventory: &Counts, cuts: &[(String, u32)]) -> Counts {
    let mut left = inventory.clone();
    cuts.iter().for_each(|(item, most)| _ = left.get_mut(item).map(|count| *count = (*count).min(*most)));
    left.retain(|_, count| *count > 0);
    left
}
