//! The fewest pickups that win, by branch and bound over an implicit hitting set problem.
//!
//! A *landmark* is a set of locations of which every win takes some number, since the upper bound loses otherwise. The
//! copies of each item make one. Others are found as they are needed: a choice that hits all the known ones and still loses is grown until it would win, and what
//! it cannot take in is a new one. A choice that only the solver refutes yields none, and is extended in every way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::selection::{Locations, Selection};
use crate::flood::{self, Bit, Condition, Flood, LANES, LaneSet, Scenario};
use crate::model::{ItemId, LocationId};
use crate::solve::{Budget, Exhausted, Share};

/// The search recurses once for each pickup that it chooses.
const MAX_DEPTH: usize = 1_000;

struct Landmark {
    locations: Vec<LocationId>,
    /// How many of them it takes.
    least: usize,
}

struct Search<'s, 'a> {
    selection: &'s mut Selection<'a>,
    /// The pickups that a win may or may not take.
    optional: Vec<LocationId>,
    /// Every event, every required pickup, and the choices so far.
    chosen: Locations,
    /// Choices that an earlier branch has covered.
    banned: Locations,
    landmarks: Vec<Landmark>,
    /// How many optional pickups the best win takes.
    best: usize,
    is_proved: bool,
    budget: Budget,
}

/// Improves `selection`, and says whether it is proved that no win takes fewer pickups.
pub fn search(selection: &mut Selection<'_>, is_pickup: &dyn Fn(LocationId) -> bool) -> bool {
    let all: Locations = selection.candidates.iter().copied().collect();
    let pickups: Vec<LocationId> = selection.candidates.iter().copied().filter(|&at| is_pickup(at)).collect();
    let required = selection.needed(&all, &pickups);
    let optional: Vec<LocationId> = pickups.into_iter().filter(|location| !required.contains(location)).collect();
    let mut search = Search {
        chosen: all.into_iter().filter(|location| optional.binary_search(location).is_err()).collect(),
        best: optional.iter().filter(|location| selection.kept.contains(*location)).count(),
        budget: selection.solver.budget(Share::ALL_TRIALS),
        banned: Locations::new(),
        landmarks: Vec::new(),
        is_proved: true,
        optional,
        selection,
    };
    search.landmarks = search.copies_needed();
    search.extend(0).is_ok() && search.is_proved
}

impl Search<'_, '_> {
    /// Tries every way to add to `chosen`, which has `depth` optional pickups, that could beat the best.
    fn extend(&mut self, depth: usize) -> Result<(), Exhausted> {
        if depth > MAX_DEPTH {
            return Err(Exhausted);
        }
        let branches = self.branches(depth)?;
        for &location in &branches {
            self.chosen.insert(location);
            self.extend(depth + 1)?;
            self.chosen.remove(&location);
            self.banned.insert(location);
        }
        branches.iter().for_each(|location| _ = self.banned.remove(location));
        Ok(())
    }

    /// Locations of which any better win that extends `chosen` takes one.
    fn branches(&mut self, depth: usize) -> Result<Vec<LocationId>, Exhausted> {
        loop {
            self.budget.spend(1 + self.landmarks.iter().map(|it| it.locations.len()).sum::<usize>() / 32)?;
            let mut missed: Vec<Landmark> =
                self.landmarks.iter().filter_map(|landmark| self.left_of(landmark)).collect();
            missed.sort_by_key(|landmark| Reverse(landmark.least));
            let by_size = disjoint(&missed);
            missed.sort_by_key(|landmark| landmark.locations.len().checked_sub(landmark.least));
            let is_hopeless = missed.first().is_some_and(|landmark| landmark.locations.len() < landmark.least);
            if is_hopeless || depth + by_size.max(disjoint(&missed)) >= self.best {
                return Ok(Vec::new());
            }
            if let Some(narrowest) = missed.into_iter().next() {
                return Ok(narrowest.locations);
            }
            let solver = self.selection.solver;
            self.budget.spend(1 + solver.compiled.flood_cost())?;
            if *Flood::run(solver.compiled, &Bit, &self.selection.scenario(&self.chosen, true)).won() {
                break;
            }
            let locations = self.landmark()?;
            self.landmarks.push(Landmark { locations, least: 1 });
        }
        match self.selection.try_keeping(self.chosen.clone()) {
            Some(true) => self.best = depth,
            Some(false) => {}
            None => self.is_proved = false,
        }
        Ok(if depth + 1 < self.best { self.free(&self.optional) } else { Vec::new() })
    }

    /// What is yet to be taken of `landmark`, unless that is nothing.
    fn left_of(&self, landmark: &Landmark) -> Option<Landmark> {
        let taken = landmark.locations.iter().filter(|location| self.chosen.contains(*location)).count();
        (taken < landmark.least)
            .then(|| Landmark { locations: self.free(&landmark.locations), least: landmark.least - taken })
    }

    /// To start with `n` copies, or with fewer, covers every play that takes `n` of them, if gaining one has no effect.
    fn copies_needed(&self) -> Vec<Landmark> {
        let solver = self.selection.solver;
        let mut holding: BTreeMap<ItemId, Vec<LocationId>> = BTreeMap::new();
        for &id in &self.optional {
            let location = &solver.graph.locations[id];
            let is_plain = |&item: &ItemId| {
                let mut ways = location.steps.iter().map(|&way| solver.graph.item_of(&solver.graph.steps[way]));
                !solver.graph.items[item].has_effect() && ways.all(|given| given == Some(item))
            };
            if let Some(item) = location.item.filter(is_plain) {
                holding.entry(item).or_default().push(id);
            }
        }
        let cases: Vec<(ItemId, usize)> =
            holding.iter().flat_map(|(&item, all)| (0..all.len()).map(move |n| (item, n))).collect();
        let base = Scenario { spent_first: &[], may_lack_all: true, ..solver.scenario(LaneSet::ALL) };
        let suppose = |&(item, copies): &(ItemId, usize), lane: LaneSet, scenario: &mut Scenario<'_, LaneSet>| {
            scenario.have.push((item, copies as u32, lane));
            scenario.empty.extend(holding[&item].iter().map(|&location| (location, lane)));
        };
        let may_win =
            flood::each(&cases, &base, suppose, |scenario| *Flood::run(solver.compiled, solver.lanes, scenario).won());
        let too_few = cases.iter().zip(may_win).filter(|(_, may_win)| !may_win);
        let least: BTreeMap<ItemId, usize> = too_few.map(|(&(item, copies), _)| (item, copies + 1)).collect();
        least.into_iter().map(|(item, least)| Landmark { locations: holding[&item].clone(), least }).collect()
    }

    fn free(&self, locations: &[LocationId]) -> Vec<LocationId> {
        locations.iter().copied().filter(|at| !self.chosen.contains(at) && !self.banned.contains(at)).collect()
    }

    /// Grows `chosen`, whose upper bound loses, for as long as it still does. Lane `n` tries the next `n + 1` pickups.
    fn landmark(&self) -> Result<Vec<LocationId>, Exhausted> {
        let (solver, mut losing, mut landmark) = (self.selection.solver, self.chosen.clone(), Vec::new());
        let untried: Vec<LocationId> = self.optional.iter().copied().filter(|at| !losing.contains(at)).collect();
        let mut rest = &untried[..];
        while !rest.is_empty() {
            self.budget.spend(1 + solver.compiled.flood_cost())?;
            let batch = &rest[..rest.len().min(LANES)];
            let cases = LaneSet::first(batch.len());
            let mut scenario = self.selection.scenario(&losing.iter().chain(batch).copied().collect(), cases);
            let lacking = |lane: usize| solver.lanes.and(&cases, &LaneSet::first(lane));
            scenario.empty.extend(batch.iter().enumerate().map(|(lane, &location)| (location, lacking(lane))));
            let won = *Flood::run(solver.compiled, solver.lanes, &scenario).won();
            let harmless = (0..batch.len()).take_while(|&lane| !won.contains(lane)).count();
            losing.extend(&batch[..harmless]);
            landmark.extend(batch.get(harmless));
            rest = &rest[batch.len().min(harmless + 1)..];
        }
        Ok(landmark)
    }
}

/// A lower bound on the locations that it takes to hit all of `landmarks`.
fn disjoint(landmarks: &[Landmark]) -> usize {
    let (mut used, mut count) = (Locations::new(), 0);
    for landmark in landmarks {
        if !landmark.locations.iter().any(|location| used.contains(location)) {
            used.extend(&landmark.locations);
            count += landmark.least;
        }
    }
    count
}
