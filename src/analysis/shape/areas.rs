//! The shape of each area, and which areas can be done in any order.

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use serde::Serialize;

use super::{Floods, Measures};
use crate::model::{AreaId, LocationId, LocationRole};

/// The shape of one area, for a player who collects everything outside it as soon as that can be had.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AreaShape {
    /// The area's full name.
    pub name: String,
    /// The area that it lies in.
    pub parent: Option<String>,
    /// The spheres of the whole game, from 1, that hold its first and its last progression location.
    pub first_sphere: usize,
    /// See `first_sphere`.
    pub last_sphere: usize,
    /// The areas beside it without whose items it cannot be finished.
    pub needs: Vec<String>,
    /// Of this area alone.
    #[serde(flatten)]
    pub measures: Measures,
}

#[derive(Clone, Default)]
struct Contents {
    locations: Vec<LocationId>,
    /// What finishes it: those locations, and its events, such as a boss.
    tasks: Vec<LocationId>,
    first_sphere: usize,
    last_sphere: usize,
}

struct Areas<'s> {
    floods: &'s Floods<'s>,
    contents: IndexVec<AreaId, Contents>,
    /// The areas that are listed, by the area that they lie in.
    children: IndexVec<AreaId, Vec<AreaId>>,
}

/// The areas that hold progression, and the groups of them that can be done in any order.
pub fn shapes(floods: &Floods<'_>, spheres: &[Vec<LocationId>], seed: u64) -> (Vec<AreaShape>, Vec<Vec<String>>) {
    let graph = &floods.compiled.graph;
    let mut contents = index_vec![Contents::default(); graph.areas.len()];
    let areas_of = |location: LocationId| {
        let spot = graph.locations[location].steps.first().and_then(|&step| graph.steps[step].from);
        spot.into_iter().flat_map(|spot| graph.areas_of(spot))
    };
    for (sphere, layer) in (1..).zip(spheres) {
        for &location in layer.iter().filter(|location| floods.progression.binary_search(location).is_ok()) {
            for area in areas_of(location) {
                let own = &mut contents[area];
                own.first_sphere = if own.locations.is_empty() { sphere } else { own.first_sphere };
                own.last_sphere = sphere;
                own.locations.push(location);
                own.tasks.push(location);
            }
        }
    }
    let is_event = |&location: &LocationId| graph.locations[location].role == LocationRole::Event;
    for event in floods.in_reach(graph.locations.indices().filter(is_event)) {
        areas_of(event).for_each(|area| contents[area].tasks.push(event));
    }
    // An inner area with one location is a room, which has no shape of its own.
    let is_listed = |&area: &AreaId| contents[area].locations.len() > usize::from(graph.areas[area].parent.is_some());
    let mut listed: Vec<AreaId> = graph.areas.indices().filter(is_listed).collect();
    listed.sort_by_key(|&area| (contents[area].last_sphere, contents[area].first_sphere));
    let (mut outermost, mut children) = (Vec::new(), index_vec![Vec::new(); graph.areas.len()]);
    for area in listed {
        graph.areas[area].parent.map_or(&mut outermost, |parent| &mut children[parent]).push(area);
    }
    let areas = Areas { floods, contents, children };
    let families = std::iter::once(&outermost).chain(&areas.children);
    let groups = families.flat_map(|siblings| areas.any_order(siblings)).map(|group| areas.names(&group)).collect();
    (areas.shapes(&outermost, seed), groups)
}

impl Areas<'_> {
    fn shapes(&self, siblings: &[AreaId], seed: u64) -> Vec<AreaShape> {
        let graph = &self.floods.compiled.graph;
        let each: Vec<Vec<LocationId>> = siblings.iter().map(|&area| self.contents[area].locations.clone()).collect();
        let lost = self.floods.cut_off(&each, &self.tasks(siblings));
        let family = |&area: &AreaId| {
            let Contents { locations, first_sphere, last_sphere, .. } = &self.contents[area];
            let needed = siblings.iter().zip(&lost).filter(|&(&other, lost)| other != area && self.is_cut(area, lost));
            let own = AreaShape {
                name: graph.areas[area].name.clone(),
                parent: graph.areas[area].parent.map(|parent| graph.areas[parent].name.clone()),
                first_sphere: *first_sphere,
                last_sphere: *last_sphere,
                needs: self.names(&needed.map(|(&other, _)| other).collect::<Vec<AreaId>>()),
                measures: self.floods.measure(locations, seed),
            };
            std::iter::once(own).chain(self.shapes(&self.children[area], seed))
        };
        siblings.par_iter().flat_map_iter(family).collect()
    }

    /// Puts each area in the first group that it fits, and returns the groups of two or more.
    fn any_order(&self, siblings: &[AreaId]) -> Vec<Vec<AreaId>> {
        let mut groups: Vec<Vec<AreaId>> = Vec::new();
        for &area in siblings {
            match groups.iter().position(|group| self.each_can_be_first(&[group, &[area][..]].concat())) {
                Some(group) => groups[group].push(area),
                None => groups.push(vec![area]),
            }
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// Testing pairs would not do: an area may need either of two others, and neither in particular.
    fn each_can_be_first(&self, group: &[AreaId]) -> bool {
        let all_but = |&first: &AreaId| -> Vec<LocationId> {
            let others = group.iter().filter(|&&area| area != first);
            others.flat_map(|&area| self.contents[area].locations.iter().copied()).collect()
        };
        let others: Vec<Vec<LocationId>> = group.iter().map(all_but).collect();
        group
            .iter()
            .zip(self.floods.cut_off(&others, &self.tasks(group)))
            .all(|(&first, lost)| !self.is_cut(first, &lost))
    }

    fn tasks(&self, areas: &[AreaId]) -> Vec<LocationId> {
        areas.iter().flat_map(|&area| self.contents[area].tasks.iter().copied()).collect()
    }

    fn is_cut(&self, area: AreaId, lost: &[LocationId]) -> bool {
        self.contents[area].tasks.iter().any(|location| lost.contains(location))
    }

    fn names(&self, areas: &[AreaId]) -> Vec<String> {
        areas.iter().map(|&area| self.floods.compiled.graph.areas[area].name.clone()).collect()
    }
}
