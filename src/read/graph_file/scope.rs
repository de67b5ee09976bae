//! The names that a graph file declares. All of them are visible everywhere in it.

use hashbrown::HashMap;

use crate::model::{Graph, ItemId, LockId, SpotId};
use crate::read::rule::{Names, Namespace, Symbol};

#[derive(Default)]
pub struct Scope {
    /// Items, settings and tricks.
    pub bare: HashMap<String, Symbol>,
    /// Variables and data.
    pub variables: HashMap<String, Symbol>,
    /// Areas, spots, locations and marks.
    pub places: HashMap<String, Symbol>,
    pub locks: HashMap<String, LockId>,
}

impl Scope {
    pub fn item(&self, name: &str) -> Option<ItemId> {
        match self.bare.get(name.trim())? {
            &Symbol::Item(item) => Some(item),
            _ => None,
        }
    }

    pub fn spot(&self, name: &str) -> Option<SpotId> {
        match self.place(name)? {
            Symbol::Spot(spot) => Some(spot),
            _ => None,
        }
    }

    /// The spaces around a `>` do not matter.
    pub fn place(&self, name: &str) -> Option<Symbol> {
        let respaced = || name.split('>').map(str::trim).collect::<Vec<&str>>().join(" > ");
        self.places.get(name.trim()).or_else(|| self.places.get(&respaced())).copied()
    }
}

impl Names for Scope {
    fn find(&self, namespace: Namespace, name: &str, _in_helper: bool) -> Option<Symbol> {
        match namespace {
            Namespace::Bare => self.bare.get(name).copied(),
            Namespace::Reference => self.variables.get(name).copied(),
            Namespace::Place => self.place(name),
        }
    }

    fn all(&self, namespace: Namespace, _graph: &Graph) -> Vec<String> {
        let names = match namespace {
            Namespace::Bare => &self.bare,
            Namespace::Reference => &self.variables,
            Namespace::Place => &self.places,
        };
        names.keys().cloned().collect()
    }
}
