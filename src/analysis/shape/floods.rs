//! What floods show of a placed game when some of its locations are held back.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use petgraph::graph::UnGraph;

use super::orders::Frontier;
use super::plays::Plays;
use crate::analysis::progression::opening_items;
use crate::compile::Compiled;
use crate::flood::{self, Bit, Condition, Flood, LANES, LaneSet, Lanes, Scenario};
use crate::model::{ItemId, LocationId, LocationRole, StepId};
use crate::solve::Share;

pub struct Floods<'a> {
    pub compiled: &'a Compiled,
    /// The locations whose item opens something.
    pub progression: Vec<LocationId>,
    lanes: &'a Lanes,
    spent_first: Vec<u32>,
    pub(super) budget: u64,
    plays: OnceLock<Option<Plays>>,
}

pub struct Spheres {
    pub layers: Vec<Vec<LocationId>>,
    pub goal_after: Option<usize>,
    pub unreached: Vec<LocationId>,
    /// For each location in a sphere, the ways to it that are open by then.
    pub ways: BTreeMap<LocationId, Vec<StepId>>,
}

/// The locations that are yet to be visited and give one of the `wanted` items. Events are never among them.
pub fn holding(compiled: &Compiled, wanted: &IndexVec<ItemId, bool>) -> Vec<LocationId> {
    let graph = &compiled.graph;
    let counts = |item: ItemId| wanted[item] && !graph.without.contains(&item);
    let is_holder = |&id: &LocationId| {
        let location = &graph.locations[id];
        location.role == LocationRole::Check
            && location.steps.iter().any(|&step| graph.item_of(&graph.steps[step]).is_some_and(counts))
    };
    graph.locations_to_visit().filter(is_holder).collect()
}

impl<'a> Floods<'a> {
    pub fn new(compiled: &'a Compiled, lanes: &'a Lanes, budget: u64) -> Self {
        let progression = holding(compiled, &opening_items(compiled));
        let spent_first = flood::spent_first(compiled, lanes, &[]);
        Self { compiled, progression, lanes, spent_first, budget, plays: OnceLock::new() }
    }

    /// Every play, where the flood is not exact and there are few enough.
    pub(super) fn plays(&self) -> Option<&Plays> {
        let explore = || Plays::explore(self.compiled, &self.progression, Share::LISTING.of(self.budget));
        if self.compiled.exact { None } else { self.plays.get_or_init(explore).as_ref() }
    }

    pub fn spheres(&self, locations: &[LocationId]) -> Spheres {
        let mut spheres =
            Spheres { layers: Vec::new(), goal_after: None, unreached: locations.to_vec(), ways: BTreeMap::new() };
        loop {
            let flood = self.flood(&Bit, true, spheres.unreached.iter().map(|&location| (location, true)));
            spheres.goal_after = spheres.goal_after.or(flood.won().then_some(spheres.layers.len()));
            let layer: Vec<LocationId> =
                spheres.unreached.extract_if(.., |location| flood.visited(*location)).collect();
            if layer.is_empty() {
                return spheres;
            }
            let open = |location: LocationId| {
                self.compiled.graph.locations[location].steps.iter().copied().filter(|&way| *flood.taken(way)).collect()
            };
            spheres.ways.extend(layer.iter().map(|&location| (location, open(location))));
            spheres.layers.push(layer);
        }
    }

    pub(super) fn in_reach(&self, locations: impl Iterator<Item = LocationId>) -> Vec<LocationId> {
        let flood = self.flood(&Bit, true, std::iter::empty());
        locations.filter(|&location| flood.visited(location)).collect()
    }

    /// For each group, the locations of `targets` that cannot be reached when the group's own give nothing.
    pub(super) fn cut_off(&self, groups: &[Vec<LocationId>], targets: &[LocationId]) -> Vec<Vec<LocationId>> {
        let mut lost = Vec::new();
        for batch in groups.chunks(LANES) {
            let empty = batch.iter().enumerate().flat_map(|(lane, group)| {
                let lane = LaneSet::only(lane);
                group.iter().map(move |&location| (location, lane))
            });
            let flood = self.flood(self.lanes, LaneSet::first(batch.len()), empty);
            let visited: Vec<LaneSet> = targets.iter().map(|&target| flood.visited(target)).collect();
            lost.extend((0..batch.len()).map(|lane| {
                targets.iter().zip(&visited).filter(|(_, when)| !when.contains(lane)).map(|(&at, _)| at).collect()
            }));
        }
        lost
    }

    /// The most of `locations` of which none needs another. By Dilworth's theorem that is the fewest chains which cover
    /// them, and each pair in a largest matching joins two chains into one.
    pub(super) fn branches(&self, locations: &[LocationId]) -> usize {
        let singles: Vec<Vec<LocationId>> = locations.iter().map(|&location| vec![location]).collect();
        let needs = singles
            .iter()
            .zip(self.cut_off(&singles, locations))
            .flat_map(|(first, later)| later.into_iter().map(|later| (2 * first[0].raw(), 2 * later.raw() + 1)));
        locations.len() - petgraph::algo::maximum_matching(&UnGraph::<(), ()>::from_edges(needs)).len()
    }

    pub(super) fn through<'s>(&'s self, locations: &'s [LocationId]) -> impl Frontier + 's {
        FloodFrontier { floods: self, locations }
    }

    fn flood<'s, C: Condition>(
        &'s self,
        cond: &'s C,
        cases: C::When,
        empty: impl Iterator<Item = (LocationId, C::When)>,
    ) -> Flood<'s, C> {
        let scenario = Scenario { empty: empty.collect(), spent_first: &self.spent_first, ..Scenario::fresh(cases) };
        Flood::run(self.compiled, cond, &scenario)
    }
}

/// Progress as the flood sees it: only which locations have been collected matters.
struct FloodFrontier<'s> {
    floods: &'s Floods<'s>,
    locations: &'s [LocationId],
}

impl Frontier for FloodFrontier<'_> {
    type Progress = FixedBitSet;

    fn start(&mut self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.locations.len())
    }

    fn choices(&mut self, layer: &[&FixedBitSet]) -> Vec<Vec<usize>> {
        let (floods, mut choices) = (self.floods, vec![Vec::new(); layer.len()]);
        for (batch, choices) in layer.chunks(LANES).zip(choices.chunks_mut(LANES)) {
            let mut left = vec![LaneSet::NONE; self.locations.len()];
            for (lane, collected) in batch.iter().enumerate() {
                collected.zeroes().for_each(|index| left[index].insert(lane));
            }
            let empty = self.locations.iter().copied().zip(left.iter().copied());
            let flood = floods.flood(floods.lanes, LaneSet::first(batch.len()), empty);
            for (index, (&location, left)) in self.locations.iter().zip(&left).enumerate() {
                floods.lanes.and(left, &flood.visited(location)).lanes().for_each(|lane| choices[lane].push(index));
            }
        }
        choices
    }

    fn after(&mut self, collected: &FixedBitSet, choice: usize) -> Option<FixedBitSet> {
        let mut collected = collected.clone();
        collected.insert(choice);
        Some(collected)
    }
}
