//! A placement by name, which is also what a placement file holds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Graph, ItemId, LocationId};
use crate::read::PLACEMENT_VERSION;

/// Where the items lie. Serialised, it is a file for [`LoadOptions::placement`](crate::LoadOptions::placement).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// Of the file format.
    version: u32,
    /// The item at each location that was filled. Fixed placements are not listed.
    #[serde(rename = "placement")]
    pub items: BTreeMap<String, String>,
    /// The locations that could have been filled, but had no item left for them.
    pub empty: Vec<String>,
    /// The lock on each exit that was given one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub locks: BTreeMap<String, String>,
}

impl Placement {
    /// The text of a placement file.
    pub fn to_file(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    pub(crate) fn new(graph: &Graph, slots: &[LocationId], cells: &[Option<ItemId>], locks: &[Option<usize>]) -> Self {
        let (mut items, mut empty) = (Vec::new(), Vec::new());
        for (&location, cell) in slots.iter().zip(cells) {
            let location = graph.locations[location].name.clone();
            match *cell {
                Some(item) => items.push((location, graph.items[item].name.clone())),
                None => empty.push(location),
            }
        }
        empty.sort_unstable();
        let limits = &graph.placement;
        let locks = limits.lockable.iter().zip(locks);
        let locks =
            locks.filter_map(|(&ends, &lock)| Some((graph.passage_name(ends), limits.locks[lock?].name.clone())));
        Self { version: PLACEMENT_VERSION, items: items.into_iter().collect(), empty, locks: locks.collect() }
    }
}
