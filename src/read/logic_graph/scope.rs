//! The names of a game, as rules see them.

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::places::identifier;
use crate::model::{AreaId, EffectId, Graph, ItemId, SettingId};
use crate::read::rule::{Names, Namespace, Symbol};

#[derive(Default)]
pub struct Table {
    /// Items and settings.
    pub bare: HashMap<String, Symbol>,
    /// Data, and variables by their flat names.
    pub references: HashMap<String, Symbol>,
    /// By the identifiers of a name's parts, joined with `>`.
    pub places: HashMap<String, Symbol>,
    pub owners: IndexVec<AreaId, Owner>,
    /// The largest count that a rule mentions for each item: 0 if no rule tests it.
    pub limits: IndexVec<ItemId, u32>,
    /// The declared `max` of each setting.
    pub maxima: IndexVec<SettingId, Option<i32>>,
    /// False if a region could not be read. Names that it might have declared are then not reported as unknown.
    pub complete: bool,
}

/// A region or area, as the owner of variables.
pub struct Owner {
    /// Its identifier in lower case, which the flat names of its variables and tiles contain.
    pub flat: String,
    pub region: Option<AreaId>,
    pub reset: EffectId,
}

impl Owner {
    pub fn flat_name(&self, local: &str) -> String {
        format!("{}__ctx_{local}", self.flat)
    }
}

impl Table {
    /// The place with the full name `name`.
    pub fn place(&self, name: &str) -> Option<Symbol> {
        let parts: Vec<String> = name.split('>').map(identifier).collect();
        let unread = || !self.complete && !self.places.contains_key(&parts[0]);
        self.places.get(&parts.join(">")).copied().or_else(|| unread().then_some(Symbol::Broken))
    }
}

pub struct Scope<'a> {
    pub table: &'a Table,
    pub area: Option<AreaId>,
}

impl Scope<'_> {
    fn owners(&self) -> impl Iterator<Item = &Owner> {
        std::iter::successors(self.area, |&area| self.table.owners[area].region).map(|area| &self.table.owners[area])
    }
}

impl Names for Scope<'_> {
    fn find(&self, namespace: Namespace, name: &str, in_helper: bool) -> Option<Symbol> {
        let table = self.table;
        match namespace {
            Namespace::Bare => table.bare.get(name).copied(),
            Namespace::Place => table.place(name),
            Namespace::Reference if name.starts_with('_') => self
                .owners()
                .filter(|_| !in_helper)
                .find_map(|owner| table.references.get(&owner.flat_name(name)))
                .copied(),
            Namespace::Reference => {
                let unread = || !table.complete && name.contains("__");
                table.references.get(name).copied().or_else(|| unread().then_some(Symbol::Broken))
            }
        }
    }

    fn all(&self, namespace: Namespace, graph: &Graph) -> Vec<String> {
        match namespace {
            Namespace::Bare => self.table.bare.keys().cloned().collect(),
            Namespace::Reference => {
                let prefixes: Vec<String> = self.owners().map(|owner| owner.flat_name("")).collect();
                let as_written = |flat: &String| {
                    prefixes.iter().find_map(|prefix| flat.strip_prefix(prefix)).unwrap_or(flat).to_string()
                };
                self.table.references.keys().map(as_written).collect()
            }
            Namespace::Place => (graph.areas.iter().map(|area| &area.name))
                .chain(graph.spots.iter().map(|spot| &spot.name))
                .chain(graph.locations.iter().map(|location| &location.name))
                .cloned()
                .collect(),
        }
    }

    /// logic-graph stores nothing for an item that no rule tests, and a flag for one that none counts.
    fn visible_copies(&self, item: ItemId) -> Option<u32> {
        Some(self.table.limits[item]).filter(|&limit| limit <= 1)
    }

    fn reset(&self, area: AreaId) -> EffectId {
        self.table.owners[area].reset
    }
}
