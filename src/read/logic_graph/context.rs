//! Variables, map tiles and per-spot data.

use hashbrown::HashSet;
use index_vec::index_vec;

use super::Game;
use super::literal::Declaration;
use crate::model::{AreaId, Datum, DatumId, Span, SpotId, VarId, VarKind, Variable};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{Entry, Map, Node};

impl<'a> Game<'a> {
    pub(super) fn declare_variables(&mut self) {
        let start = self.section("start");
        let owner = self.top().entry("start").map_or(self.root.head(), |entry| entry.key.span);
        let position = start.require("position", "`start`", owner, self.reading);
        if let Some(spot) = position.and_then(|position| self.spot_named(position, None)) {
            self.graph.start.spot = spot;
        }
        for entry in self.section("context").iter().filter(|entry| entry.name() != "position") {
            let declared = self.declaration(entry, &format!("^{}", entry.name()), start.get(entry.name()));
            if let Some((declared, first)) = declared.as_ref().zip(start.get(entry.name())) {
                self.warn_if_start_is_overridden(entry, declared, first);
            }
            self.add_variable(
                entry.name().into(),
                declared.map(|declared| (declared.kind, declared.default)),
                entry.key.span,
            );
        }
        start.iter().for_each(|entry| self.introduce(entry, None));
        let is_integer = |&var: &VarId| matches!(self.graph.variables[var].kind, VarKind::Integer { .. });
        self.currencies = self.graph.variables.indices().filter(is_integer).collect();

        // Regions go first, so that an area finds the local variables of its region.
        let (regions, areas): (Vec<AreaId>, _) = self.areas.indices().partition(|&area| self.is_region(area));
        for owners in [regions, areas] {
            for key in ["start", "enter", "load", "reset"] {
                for &owner in &owners {
                    for entry in self.map_at(self.areas[owner].map, key) {
                        if key == "start" && self.region_has(owner, entry.name()) {
                            let message = format!("`{}` is already a variable of this area's region", entry.name());
                            self.report(Problem::error("duplicate-name", entry.key.span, message));
                        }
                        self.introduce(entry, Some(owner));
                    }
                }
            }
        }
        self.section("load").iter().for_each(|entry| self.introduce(entry, None));
    }

    /// logic-graph's README lets `start` give a declared variable its first value. Its compiler puts the declaration's
    /// `default` in its place, or else 0 or false.
    fn warn_if_start_is_overridden(&mut self, entry: &Entry, declared: &Declaration, first: &Node) {
        let fields = entry.value.as_map().unwrap_or_default();
        let is_number = matches!(declared.kind, Type::Flag | Type::Integer);
        let default =
            fields.get("default").and_then(|node| Some((self.literal(node, declared.kind, None)?, node.as_str()?)));
        // A type that is named as in Rust, such as `i8`, is not given a value.
        let is_zeroed = fields.get("max").is_some()
            || fields.get("opts").is_some()
            || matches!(fields.get("type").and_then(Node::as_str), Some("int" | "bool"));
        let (value, text) = match default {
            Some((value, text)) if value != 0 || !is_number => (value, text),
            _ if is_number && is_zeroed => (0, if declared.kind == Type::Flag { "false" } else { "0" }),
            _ => return,
        };
        if value != declared.default {
            let name = entry.name();
            let message = format!("logic-graph's compiler ignores this value, and starts `^{name}` at {text}");
            let help =
                "it is read here as logic-graph's README says; give it as `default` under `context`, and both agree";
            self.report(Problem::warning("miscompiled", first.span, message).help(help));
        }
    }

    pub(super) fn is_region(&self, area: AreaId) -> bool {
        self.graph.areas[area].parent.is_none()
    }

    fn region_has(&self, area: AreaId, name: &str) -> bool {
        let region = self.graph.areas[area].parent.filter(|_| name.starts_with('_'));
        region.is_some_and(|region| self.table.references.contains_key(&self.table.owners[region].flat_name(name)))
    }

    /// Makes a variable of `entry`, with that first value, unless there is one already.
    fn introduce(&mut self, entry: &Entry, owner: Option<AreaId>) {
        let name = entry.name();
        let flat = match owner {
            Some(owner) if self.region_has(owner, name) => return,
            Some(owner) if name.starts_with('_') => self.table.owners[owner].flat_name(name),
            None if name.starts_with('_') => {
                let message = format!("`{name}` starts with `_`, so it must belong to a region or an area");
                return self.report(Problem::error("bad-name", entry.key.span, message));
            }
            _ => name.into(),
        };
        if name != "position" && !self.table.references.contains_key(&flat) && !self.is_tile(name) {
            let kind = self.type_of(&entry.value, &format!("^{name}"));
            let typed = kind.and_then(|kind| Some((kind, self.initial(&entry.value, kind)?)));
            self.add_variable(flat, typed, entry.key.span);
        }
    }

    /// `typed` is the type and the starting value, or none after a mistake.
    fn add_variable(&mut self, name: String, typed: Option<(Type, i32)>, span: Span) {
        let symbol = typed.map_or(Symbol::Broken, |(kind, start)| {
            // A declared `max` only picks logic-graph's storage width, and clamps nothing.
            let variable = Variable { name: name.clone(), kind: kind.stored(), start, span: Some(span) };
            Symbol::Variable(self.graph.variables.push(variable), kind)
        });
        self.table.references.insert(name, symbol);
    }

    pub(super) fn is_tile(&self, name: &str) -> bool {
        name.starts_with("map__") && self.areas.iter().flat_map(|area| &area.tiles).any(|tile| tile.variable == name)
    }

    /// Only the tiles that rules mention become variables.
    pub(super) fn declare_tiles(&mut self, mentioned: &HashSet<String>) {
        let tiles = self.areas.iter().flat_map(|area| &area.tiles).filter(|tile| mentioned.contains(&tile.variable));
        for (name, span) in tiles.map(|tile| (tile.variable.clone(), tile.name.span)).collect::<Vec<_>>() {
            if !self.table.references.contains_key(&name) {
                self.add_variable(name, Some((Type::Flag, 0)), span);
            }
        }
    }

    pub(super) fn declare_data(&mut self) {
        for entry in self.section("data") {
            let kind = self.type_of(&entry.value, &format!("^{}", entry.name()));
            let symbol = kind.and_then(|kind| {
                let default = self.initial(&entry.value, kind)?;
                let values = index_vec![default; self.spots.len()];
                let datum = Datum { name: entry.name().into(), kind: kind.stored(), values, default };
                Some(Symbol::Datum(self.graph.data.push(datum), kind))
            });
            if self.table.references.insert(entry.name().into(), symbol.unwrap_or(Symbol::Broken)).is_some() {
                let message = format!("`{}` is both a datum and a variable", entry.name());
                self.report(Problem::error("duplicate-name", entry.key.span, message));
            }
        }
        let mut members: Vec<Vec<SpotId>> = vec![Vec::new(); self.areas.len()];
        for spot in self.spots.indices() {
            self.graph.areas_of(spot).for_each(|area| members[area.index()].push(spot));
        }
        // A region comes before its areas, so weaker values are written first.
        for (area, spots) in self.areas.indices().zip(members) {
            self.write_data(self.areas[area].map, area, &spots);
            self.write_datamap(area, &spots);
        }
        for spot in self.spots.indices() {
            self.write_data(self.spots[spot].map, self.spots[spot].area, &[spot]);
        }
    }

    fn write_data(&mut self, owner: Map<'a>, area: AreaId, spots: &[SpotId]) {
        for entry in self.map_at(owner, "data") {
            let Some((datum, kind)) = self.datum_named(entry) else { continue };
            let Some(value) = self.literal(&entry.value, kind, Some(area)) else { continue };
            spots.iter().for_each(|&spot| self.graph.data[datum].values[spot] = value);
        }
    }

    fn write_datamap(&mut self, area: AreaId, spots: &[SpotId]) {
        for entry in self.map_at(self.areas[area].map, "datamap") {
            // logic-graph's drawing tools read other keys from here.
            let Some(&Symbol::Datum(datum, kind)) = self.table.references.get(entry.name()) else { continue };
            let by_tile = entry.value.map("an entry of `datamap`", self.reading);
            // The tile that sorts first wins, so it is written last.
            for tile in (0..self.areas[area].tiles.len()).rev() {
                let node = self.areas[area].tiles[tile].name.as_str().and_then(|name| by_tile.get(name));
                let covered = |spot: &&SpotId| self.areas[area].tiles[tile].covers(self.spots[**spot].coord);
                let covered: Vec<SpotId> = spots.iter().filter(covered).copied().collect();
                let Some(value) = node.and_then(|node| self.literal(node, kind, Some(area))) else { continue };
                covered.into_iter().for_each(|spot| self.graph.data[datum].values[spot] = value);
            }
        }
    }

    pub(super) fn datum_named(&mut self, entry: &Entry) -> Option<(DatumId, Type)> {
        let name = entry.name();
        match self.table.references.get(name) {
            Some(&Symbol::Datum(datum, kind)) => return Some((datum, kind)),
            Some(Symbol::Broken) => {}
            _ => {
                let message = format!("`{name}` is ignored, as `data` in `Game.yaml` does not declare it");
                let known = self.graph.data.iter().map(|datum| datum.name.as_str());
                self.report(Problem::warning("unknown-datum", entry.key.span, message).suggesting(name, known));
            }
        }
        None
    }
}
