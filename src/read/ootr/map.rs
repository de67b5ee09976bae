//! Regions as spots: their areas, and where each exit leads once entrances are shuffled.

use std::collections::{BTreeSet, VecDeque};

use hashbrown::HashMap;

use super::entrances::{self, ARROW};
use super::files::{Name, Region};
use super::seed::Seed;
use super::tables::Tables;
use crate::model::{Area, AreaId, EffectId, Graph, Span, SpotId};
use crate::read::{Problem, Reading};

/// A region that this many areas lead to is a part of none of them.
const JUNCTION: usize = 6;

/// One world's regions. Their spots have consecutive ids, from `first`.
pub struct Map<'a> {
    first: SpotId,
    regions: &'a [&'a Region<'a>],
    by_name: HashMap<&'a str, SpotId>,
    targets: Vec<Vec<Option<SpotId>>>,
    savewarps: Vec<Option<SpotId>>,
}

impl<'a> Map<'a> {
    pub fn declare(
        graph: &mut Graph,
        regions: &'a [&'a Region<'a>],
        tables: &Tables,
        seed: &Seed,
        reading: &mut Reading,
    ) -> Self {
        let first = graph.spots.next_idx();
        let mut map = Self { first, regions, by_name: HashMap::new(), targets: Vec::new(), savewarps: Vec::new() };
        for region in regions {
            let Name { text, span } = &region.name;
            let spot = graph.add_spot(text.to_string(), None, Some(*span));
            if let Some(first) = map.by_name.insert(text, spot) {
                let (first, sources) = (map.region(first).name.span, &reading.sources);
                let message =
                    format!("region `{text}` is already defined at {}:{}", sources.path(first), sources.line(first));
                reading.report(Problem::error("duplicate-name", *span, message));
            }
        }
        let moved = entrances::moved(&map, tables, seed, reading);
        for region in regions {
            let targets = region.exits.iter().map(|exit| {
                let written = map.require(&exit.name.text, exit.name.span, reading);
                moved.get(&(&*region.name.text, &*exit.name.text)).copied().or(written)
            });
            let targets = targets.collect();
            map.targets.push(targets);
            let savewarp = region.savewarp.as_ref().and_then(|Name { text, span }| {
                let Some((_, target)) = text.split_once(ARROW) else {
                    reading.report(Problem::error("syntax", *span, "a savewarp is written `FROM -> TO`"));
                    return None;
                };
                map.require(target, *span, reading)
            });
            map.savewarps.push(savewarp);
        }
        map.assign_areas(graph);
        map
    }

    pub fn regions(&self) -> impl Iterator<Item = (SpotId, &'a Region<'a>)> + use<'a> {
        (self.first.index()..).map(SpotId::new).zip(self.regions.iter().copied())
    }

    pub fn region(&self, spot: SpotId) -> &'a Region<'a> {
        self.regions[spot.index() - self.first.index()]
    }

    /// Where each exit of a region leads; `None` after a mistake.
    pub fn targets(&self, spot: SpotId) -> &[Option<SpotId>] {
        &self.targets[spot.index() - self.first.index()]
    }

    pub fn savewarp(&self, spot: SpotId) -> Option<SpotId> {
        self.savewarps[spot.index() - self.first.index()]
    }

    pub fn find(&self, name: &str) -> Option<SpotId> {
        self.by_name.get(name).copied()
    }

    pub fn unknown(&self, name: &str, span: impl Into<Option<Span>>, reading: &Reading) -> Problem {
        Problem::error("unknown-spot", span, format!("there is no region `{name}`"))
            .suggesting(name, reading.worth_suggesting(|| self.by_name.keys().copied()))
    }

    fn require(&self, name: &str, span: Span, reading: &mut Reading) -> Option<SpotId> {
        self.find(name).ok_or_else(|| reading.report(self.unknown(name, span, reading))).ok()
    }

    pub fn dungeon(&self, spot: SpotId) -> Option<&'a str> {
        self.region(spot).dungeon.as_ref().map(|dungeon| &*dungeon.text)
    }

    /// A region lies in its dungeon or its hint area. A house, grotto or boss room has neither, and lies in the nearest
    /// area that leads to it. A junction that many areas lead to, as for Farore's Wind, lies in none.
    fn assign_areas(&self, graph: &mut Graph) {
        let mut by_name: HashMap<String, AreaId> = HashMap::new();
        for (spot, region) in self.regions() {
            let name = self
                .dungeon(spot)
                .map(str::to_owned)
                .or_else(|| region.hint_area.as_ref().map(|area| title(&area.text)));
            graph.spots[spot].area = name.map(|name| {
                let area = |name: &String| Area { name: name.clone(), parent: None, on_entry: EffectId::NOTHING };
                *by_name.entry(name).or_insert_with_key(|name| graph.areas.push(area(name)))
            });
        }
        let mut entered_from: HashMap<SpotId, BTreeSet<AreaId>> = HashMap::new();
        for (spot, targets) in graph.spots[self.first..].iter().zip(&self.targets) {
            targets.iter().flatten().for_each(|&target| entered_from.entry(target).or_default().extend(spot.area));
        }
        // Spawns and warp songs lead everywhere from the root, so it takes only what no real place leads to.
        let root = self.find("Root");
        let placed =
            self.regions().map(|(spot, _)| spot).filter(|&spot| graph.spots[spot].area.is_some() && Some(spot) != root);
        for mut queue in [placed.collect::<VecDeque<SpotId>>(), root.into_iter().collect()] {
            while let Some(spot) = queue.pop_front() {
                let Some(area) = graph.spots[spot].area else { continue };
                for &target in self.targets(spot).iter().flatten() {
                    if graph.spots[target].area.is_none() && entered_from[&target].len() < JUNCTION {
                        graph.spots[target].area = Some(area);
                        queue.push_back(target);
                    }
                }
            }
        }
    }
}

/// `TEMPLE_OF_TIME` as `Temple of Time`.
fn title(constant: &str) -> String {
    let words = constant.split('_').map(|word| {
        let capitals = usize::from(word != "OF");
        let letters = word.chars().enumerate();
        letters.map(|(index, letter)| if index < capitals { letter } else { letter.to_ascii_lowercase() }).collect()
    });
    words.collect::<Vec<String>>().join(" ")
}
