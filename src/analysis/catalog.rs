//! What a game has, by exact name, for programs that ask many questions.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Analyzer, names};
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole, SpotId};
use crate::read::Problem;

/// In the order of the game's files. Of things that share a name, the first is meant.
type ByName<T> = IndexMap<Box<str>, T, hashbrown::DefaultHashBuilder>;

pub struct Catalog {
    pub items: ByName<ItemId>,
    pub locations: ByName<LocationId>,
    pub spots: ByName<SpotId>,
}

/// An item, as [`Analyzer::items`] lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ItemInfo {
    /// Its exact name.
    pub name: String,
    /// Whether it is fixed in place, as a boss or a switch is.
    pub event: bool,
    /// The copies in locations, in the pool and among the starting items. Those that effects give are not counted.
    pub copies: u32,
}

/// A location, as [`Analyzer::locations`] lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LocationInfo {
    /// Its exact name.
    pub name: String,
    /// Whether it holds an event, and so gives its item even when the question is what an inventory reaches.
    pub event: bool,
    /// What it holds.
    pub item: Option<String>,
    /// Where it is. Of several ways to it, this is the first.
    pub spot: Option<String>,
}

/// A trick, as [`Analyzer::tricks`] lists it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrickInfo {
    /// Its exact name.
    pub name: String,
    /// The level that logic expects, which is 0 for a trick that is off.
    pub level: i32,
    /// Its highest level, which is 1 if it is only on or off.
    pub max: i32,
}

impl Catalog {
    pub fn new(graph: &Graph) -> Self {
        let listed = graph.locations.iter_enumerated().filter(|(_, location)| location.role != LocationRole::Automatic);
        Self {
            items: by_name(names::items(graph)),
            locations: by_name(listed.map(|(id, location)| (id, location.name.as_str()))),
            spots: by_name(names::spots(graph)),
        }
    }

    pub fn item(&self, name: &str) -> Result<ItemId, Problem> {
        Ok(self.items[position(&self.items, name, "item")?])
    }

    pub fn location(&self, name: &str) -> Result<LocationId, Problem> {
        Ok(self.locations[position(&self.locations, name, "location")?])
    }
}

fn by_name<'a, T>(things: impl Iterator<Item = (T, &'a str)>) -> ByName<T> {
    let mut known = ByName::default();
    things.for_each(|(id, name)| _ = known.entry(name.into()).or_insert(id));
    known
}

/// Where the very `name` stands in `known`.
pub fn position<T>(known: &ByName<T>, name: &str, what: &str) -> Result<usize, Problem> {
    known.get_index_of(name).ok_or_else(|| {
        Problem::error("unknown-name", None, format!("no {what} `{name}`"))
            .suggesting(name, known.keys().map(|name| &**name))
    })
}

impl Analyzer {
    /// Every item that an [`Inventory`](super::Inventory) can hold.
    pub fn items(&self) -> Vec<ItemInfo> {
        let graph = &self.graph;
        let mut copies = vec![0_u32; graph.items.len()];
        let placed = graph.locations.iter().filter_map(|location| Some((location.item?, 1)));
        for (item, more) in graph.start.have.iter().chain(&graph.pool).copied().chain(placed) {
            copies[item.index()] = copies[item.index()].saturating_add(more);
        }
        let info = |&item: &ItemId| ItemInfo {
            name: graph.items[item].name.clone(),
            event: graph.items[item].kind == ItemKind::Event,
            copies: copies[item.index()],
        };
        self.catalog().items.values().map(info).collect()
    }

    /// Every location, events included.
    pub fn locations(&self) -> Vec<LocationInfo> {
        let graph = &self.graph;
        let info = |&location: &LocationId| {
            let location = &graph.locations[location];
            let spot = location.steps.first().and_then(|&step| graph.steps[step].from);
            LocationInfo {
                name: location.name.clone(),
                event: location.role == LocationRole::Event,
                item: location.item.map(|item| graph.items[item].name.clone()),
                spot: spot.map(|spot| graph.spots[spot].name.clone()),
            }
        };
        self.catalog().locations.values().map(info).collect()
    }

    /// The name of every spot.
    pub fn spots(&self) -> Vec<String> {
        self.catalog().spots.keys().map(|name| name.to_string()).collect()
    }

    /// Every trick, at the level that the game was read with.
    pub fn tricks(&self) -> Vec<TrickInfo> {
        let settings = self.graph.settings.iter();
        settings.filter_map(|it| Some(TrickInfo { name: it.name.clone(), level: it.value, max: it.trick? })).collect()
    }
}
