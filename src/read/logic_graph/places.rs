//! Regions, areas, spots and map tiles, and the names by which they are found.

use hashbrown::hash_map::Entry as Slot;

use super::scope::Owner;
use super::{Game, keys};
use crate::model::{Area, AreaId, EffectId, SpotId};
use crate::read::rule::Symbol;
use crate::read::yaml::{Map, Node};
use crate::read::{Problem, suggest};

pub type Point = [f64; 2];

pub struct AreaEntry<'a> {
    pub map: Map<'a>,
    /// Its key in [`Table::places`](super::scope::Table::places).
    key: String,
    /// Sorted by name.
    pub tiles: Vec<Tile<'a>>,
}

pub struct SpotEntry<'a> {
    pub map: Map<'a>,
    pub area: AreaId,
    pub coord: Option<Point>,
}

pub struct Tile<'a> {
    pub name: &'a Node,
    pub variable: String,
    /// `[xmin, ymin, xmax, ymax]`, or none if it covers the whole area.
    pub bounds: Option<[f64; 4]>,
}

impl Tile<'_> {
    pub fn covers(&self, coord: Option<Point>) -> bool {
        self.bounds.is_none_or(|[left, top, right, bottom]| {
            coord.is_some_and(|[x, y]| (left..=right).contains(&x) && (top..=bottom).contains(&y))
        })
    }
}

/// One part of a name, reduced to what logic-graph compares. Letters beyond ASCII are kept, where it drops them.
pub fn identifier(part: &str) -> String {
    let mut identifier = String::with_capacity(part.len());
    let mut in_gap = false;
    for character in part.trim().chars() {
        let is_gap = matches!(character, ' ' | ',' | '.' | '/' | '|' | '-');
        match character {
            '(' | '[' | '{' | ':' => identifier.push_str("__"),
            _ if is_gap && !in_gap => identifier.push('_'),
            _ if character == '_' || character.is_alphanumeric() => identifier.push(character),
            _ => {}
        }
        in_gap = is_gap;
    }
    identifier
}

impl<'a> Game<'a> {
    pub(super) fn declare_places(&mut self, regions: &'a [Node]) {
        for node in regions {
            let declared = match node.as_map() {
                Some(map) => self.declare_region(node, map),
                None => {
                    let problem = node.wrong_type("a region", "a mapping");
                    self.report(problem.help("every `.yaml` file beside `Game.yaml` is read as a region"));
                    None
                }
            };
            self.table.complete &= declared.is_some();
        }
    }

    fn declare_region(&mut self, node: &'a Node, map: Map<'a>) -> Option<()> {
        if map.get("name").is_none() && map.get("areas").is_none() {
            let problem = Problem::error("missing-key", node.head(), "a region needs `name` and `areas`");
            self.report(problem.help("every `.yaml` file beside `Game.yaml` is read as a region"));
            return None;
        }
        self.strays.note(map, keys::REGION);
        let name = map.get("short").or_else(|| map.require("name", "a region", node.head(), self.reading))?;
        let region = self.declare_area(name, map, None)?;
        for (node, map) in self.maps_at(map, "areas") {
            self.strays.note(map, keys::AREA);
            let name = map.require("name", "an area", node.head(), self.reading);
            let Some(area) = name.and_then(|name| self.declare_area(name, map, Some(region))) else { continue };
            self.areas[area].tiles = self.tiles(area);
            for (node, map) in self.maps_at(map, "spots") {
                self.strays.note(map, keys::SPOT);
                self.declare_spot(node, map, area);
            }
        }
        Some(())
    }

    fn declare_area(&mut self, name: &Node, map: Map<'a>, region: Option<AreaId>) -> Option<AreaId> {
        let (full_name, key) = self.name_within(region, name)?;
        let area = self.graph.areas.next_idx();
        self.register_place(key.clone(), Symbol::Area(area), name, &full_name);
        self.graph.areas.push(Area { name: full_name, parent: region, on_entry: EffectId::NOTHING });
        let flat = key.replace('>', "__").to_lowercase();
        self.table.owners.push(Owner { flat, region, reset: EffectId::NOTHING });
        Some(self.areas.push(AreaEntry { map, key, tiles: Vec::new() }))
    }

    fn declare_spot(&mut self, node: &Node, map: Map<'a>, area: AreaId) -> Option<SpotId> {
        let name = map.require("name", "a spot", node.head(), self.reading)?;
        let (full_name, key) = self.name_within(Some(area), name)?;
        self.register_place(key, Symbol::Spot(self.graph.spots.next_idx()), name, &full_name);
        let spot = self.graph.add_spot(full_name, Some(area), Some(name.span));
        let coord = map.get("coord").and_then(|coord| self.numbers(coord, "`coord`", "`[x, y]`"));
        self.graph.spots[spot].coord = coord.map(|coord| coord.map(|axis| axis as f32));
        Some(self.spots.push(SpotEntry { map, area, coord }))
    }

    /// The full name and the key of something called `name` in `parent`.
    fn name_within(&mut self, parent: Option<AreaId>, name: &Node) -> Option<(String, String)> {
        let own = self.own_name(name)?;
        Some(match parent {
            Some(parent) => (
                format!("{} > {own}", self.graph.areas[parent].name),
                format!("{}>{}", self.areas[parent].key, identifier(own)),
            ),
            None => (own.into(), identifier(own)),
        })
    }

    pub(super) fn own_name<'n>(&mut self, name: &'n Node) -> Option<&'n str> {
        let own = name.text("a name", self.reading)?;
        if own.contains('>') {
            self.report(Problem::error("bad-name", name.span, "a name cannot contain `>`, which separates its parts"));
        }
        Some(own)
    }

    pub(super) fn register_place(&mut self, key: String, place: Symbol, name: &Node, full_name: &str) {
        match self.table.places.entry(key) {
            Slot::Vacant(slot) => _ = slot.insert(place),
            Slot::Occupied(_) => {
                let problem = Problem::error("duplicate-name", name.span, format!("`{full_name}` is defined twice"));
                self.report(problem.help("names that differ only in punctuation count as the same"));
            }
        }
    }

    pub(super) fn numbers<const N: usize>(&mut self, node: &Node, what: &str, shape: &str) -> Option<[f64; N]> {
        let numbers: Option<Vec<f64>> = node.as_list().and_then(|list| list.iter().map(Node::as_number).collect());
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        if numbers.is_none() {
            self.report(Problem::error(
                "wrong-type",
                node.head(),
                format!("{what} must be {N} numbers, as in {shape}"),
            ));
        }
        numbers
    }

    fn tiles(&mut self, area: AreaId) -> Vec<Tile<'a>> {
        let Some(node) = self.areas[area].map.get("map") else { return Vec::new() };
        let listed: Vec<(&Node, Option<&Node>)> = match node.as_map() {
            Some(map) => map.iter().map(|entry| (&entry.key, Some(&entry.value))).collect(),
            None => node.one_or_many().iter().map(|name| (name, None)).collect(),
        };
        let mut tiles = Vec::new();
        for (name, written) in listed {
            let Some(text) = name.text("a tile", self.reading) else { continue };
            let bounds = written.and_then(|written| self.numbers(written, "a tile", "`[xmin, ymin, xmax, ymax]`"));
            if bounds.is_some_and(|[left, top, right, bottom]| left > right || top > bottom) {
                let message = format!("the box of tile `{text}` contains nothing, so the tile is never found");
                let problem = Problem::warning("empty-tile", written.map(Node::head), message);
                self.report(problem.help("the order is `[xmin, ymin, xmax, ymax]`"));
            }
            tiles.push(Tile {
                name,
                variable: format!("map__{}__{}", self.table.owners[area].flat, identifier(text)),
                bounds,
            });
        }
        tiles.sort_by_key(|tile| tile.name.as_str());
        tiles
    }

    /// The spot that `node` names: in full, or with the region and area of `from` left out.
    pub(super) fn spot_named(&mut self, node: &Node, from: Option<AreaId>) -> Option<SpotId> {
        let name = node.text("a spot's name", self.reading)?;
        let parts = name.split('>').count();
        let base = match parts {
            1 => from,
            2 => from.map(|area| self.graph.areas[area].parent.unwrap_or(area)),
            _ => None,
        };
        let found = match base {
            Some(base) => {
                let key = name.split('>').fold(self.areas[base].key.clone(), |key, part| key + ">" + &identifier(part));
                self.table.places.get(&key).copied()
            }
            None => self.table.place(name),
        };
        match found {
            Some(Symbol::Spot(spot)) => return Some(spot),
            Some(Symbol::Broken) => {}
            _ => self.report(self.unknown_spot(node, name, base)),
        }
        None
    }

    fn unknown_spot(&self, node: &Node, name: &str, base: Option<AreaId>) -> Problem {
        let base = base.map(|base| self.graph.areas[base].name.as_str());
        let prefix = base.map(|base| format!("{base} > ")).unwrap_or_default();
        let names = || self.reading.worth_suggesting(|| &self.graph.spots).map(|spot| spot.name.as_str());
        let ending = format!(" > {name}");
        // Failing a near miss, the name may be right but need more of its parts.
        let meant = suggest(name, names().filter_map(|full| full.strip_prefix(&prefix))).or_else(|| {
            let mut longer = names().filter(|full| full.ends_with(&ending));
            longer.next().filter(|_| longer.next().is_none())
        });
        let place = base.map(|base| format!(" in `{base}`")).unwrap_or_default();
        let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        Problem::error("unknown-spot", node.span, format!("no spot `{name}`{place}{hint}"))
    }

    /// The area or region that `node` names: in full, or as an area of `region`.
    pub(super) fn area_named(&mut self, node: &Node, region: Option<AreaId>) -> Option<AreaId> {
        let name = node.text("an area's name", self.reading)?;
        let prefix =
            region.filter(|_| !name.contains('>')).map(|region| format!("{} > ", self.graph.areas[region].name));
        let prefix = prefix.unwrap_or_default();
        match self.table.place(&format!("{prefix}{name}")) {
            Some(Symbol::Area(area)) => return Some(area),
            Some(Symbol::Broken) => {}
            _ => {
                let known = self.graph.areas.iter().filter_map(|area| area.name.strip_prefix(&prefix));
                self.report(
                    Problem::error("unknown-place", node.span, format!("no area `{name}`")).suggesting(name, known),
                );
            }
        }
        None
    }
}
