//! What happens on entering a place, on resetting one, and on loading the game.

use super::Game;
use super::places::Tile;
use super::scope::Scope;
use crate::model::{AreaId, Effect, EffectId, VarId};
use crate::read::Problem;
use crate::read::rule::{Names, Namespace, Symbol};
use crate::read::yaml::{Entry, Map};

impl<'a> Game<'a> {
    /// Gives every place its entry hook, and returns what loading the game does.
    pub(super) fn lower_hooks(&mut self) -> EffectId {
        for area in self.areas.indices() {
            self.table.owners[area].reset = self.assignments(self.areas[area].map, "reset", Some(area));
        }
        for area in self.areas.indices() {
            let (map, region) = (self.areas[area].map, self.graph.areas[area].parent);
            let mut effects = vec![self.assignments(map, "enter", Some(area))];
            for name in map.get("resets").map(|names| names.one_or_many()).unwrap_or_default() {
                effects.extend(self.area_named(name, region).map(|other| self.table.owners[other].reset));
            }
            effects.push(self.effect(Some(area), map.get("on_entry")));
            effects.extend(self.find_tiles(area, |tile| tile.bounds.is_none()));
            self.graph.areas[area].on_entry = self.graph.exprs.sequence(effects);
        }
        for spot in self.spots.indices() {
            let (map, area, coord) = (self.spots[spot].map, self.spots[spot].area, self.spots[spot].coord);
            let mut effects = self.find_tiles(area, |tile| tile.bounds.is_some() && tile.covers(coord));
            effects.push(self.assignments(map, "enter", Some(area)));
            effects.push(self.effect(Some(area), map.get("on_entry")));
            self.graph.spots[spot].on_entry = self.graph.exprs.sequence(effects);
        }
        self.load()
    }

    fn load(&mut self) -> EffectId {
        let mut owners: Vec<AreaId> = self.areas.indices().collect();
        owners.sort_by_key(|&area| !self.is_region(area));
        let mut effects: Vec<EffectId> = owners.iter().map(|&owner| self.table.owners[owner].reset).collect();
        effects.push(self.assignments(self.top(), "load", None));
        for owner in owners {
            effects.push(self.assignments(self.areas[owner].map, "load", Some(owner)));
        }
        self.graph.exprs.sequence(effects)
    }

    /// Sets those tiles of `area` that are `chosen` and that some rule reads.
    fn find_tiles(&mut self, area: AreaId, chosen: impl Fn(&Tile) -> bool) -> Vec<EffectId> {
        let variables: Vec<VarId> = (self.areas[area].tiles.iter().filter(|tile| chosen(tile)))
            .filter_map(|tile| match self.table.references.get(&tile.variable) {
                Some(&Symbol::Variable(var, _)) => Some(var),
                _ => None,
            })
            .collect();
        variables.into_iter().map(|var| self.assign(var, 1)).collect()
    }

    /// The mapping of variables to values under `key`, as an effect.
    fn assignments(&mut self, owner: Map, key: &str, area: Option<AreaId>) -> EffectId {
        let map = match owner.get(key) {
            // A spot's mappings are read only here. Those of other places were checked with their variables.
            Some(node) if node.as_map().is_none() => {
                self.report(node.wrong_type(&format!("`{key}`"), "a mapping"));
                return EffectId::NOTHING;
            }
            node => node.and_then(|node| node.as_map()).unwrap_or_default(),
        };
        let effects: Vec<EffectId> = map.iter().filter_map(|entry| self.assignment(entry, area)).collect();
        self.graph.exprs.sequence(effects)
    }

    fn assignment(&mut self, entry: &Entry, area: Option<AreaId>) -> Option<EffectId> {
        let (scope, name) = (Scope { table: &self.table, area }, entry.name());
        match scope.find(Namespace::Reference, name, false) {
            Some(Symbol::Variable(var, kind)) => {
                let value = self.literal(&entry.value, kind, area)?;
                return Some(self.assign(var, value));
            }
            Some(Symbol::Broken) => {}
            None if self.is_tile(name) => {}
            _ => {
                let known = scope.all(Namespace::Reference, &self.graph);
                let problem = Problem::error("unknown-variable", entry.key.span, format!("no variable `{name}`"));
                self.report(problem.suggesting(name, known.iter().map(String::as_str).filter(|&other| other != name)));
            }
        }
        None
    }

    fn assign(&mut self, var: VarId, value: i32) -> EffectId {
        let value = self.graph.exprs.constant(value);
        self.graph.exprs.effect(Effect::Assign(var, value))
    }
}
