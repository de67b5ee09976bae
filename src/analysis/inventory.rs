//! What each of many inventories reaches, on a game that is compiled once.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::catalog::{Catalog, position};
use super::without_pickups::WithoutPickups;
use super::{Analyzer, Error};
use crate::flood::{Bit, LANES, LaneSet};
use crate::model::ItemId;
use crate::play::MAX_COPIES;
use crate::read::Problem;

/// Items that the player holds, besides the starting ones. It belongs to the [`Analyzer`] that made it.
#[derive(Clone)]
pub struct Inventory {
    catalog: Arc<Catalog>,
    /// An item may be listed several times.
    copies: Vec<(ItemId, u32)>,
}

/// What one inventory reaches: events happen, and pickups give nothing. Like [`Reach`](super::Reach) it is an upper
/// bound. It shares its memory with the other answers of its batch.
#[derive(Clone)]
pub struct Reached {
    flood: Arc<SharedFlood>,
    lane: usize,
}

struct SharedFlood {
    catalog: Arc<Catalog>,
    /// See [`WithoutPickups::fact_of`].
    fact_of: Arc<[u32]>,
    facts: Facts,
}

/// For each fact, the inventories with which it holds.
enum Facts {
    One(Vec<bool>),
    Many(Vec<LaneSet>),
}

impl Inventory {
    /// Adds copies of the item that has exactly this name.
    pub fn add(&mut self, item: &str, copies: u32) -> Result<(), Error> {
        let id = self.catalog.item(item)?;
        check_copies(item, copies)?;
        if copies > 0 {
            self.copies.push((id, copies));
        }
        Ok(())
    }

    /// Takes away every copy of the item.
    pub fn remove(&mut self, item: &str) -> Result<(), Error> {
        let id = self.catalog.item(item)?;
        self.copies.retain(|&(held, _)| held != id);
        Ok(())
    }
}

pub fn check_copies(item: &str, copies: u32) -> Result<(), Problem> {
    if copies > MAX_COPIES {
        return Err(Problem::error("limit", None, format!("{copies} of `{item}` is over the limit of {MAX_COPIES}")));
    }
    Ok(())
}

impl Analyzer {
    /// An inventory of these items, by their exact names.
    pub fn inventory<'a>(&self, items: impl IntoIterator<Item = (&'a str, u32)>) -> Result<Inventory, Error> {
        let mut inventory = Inventory { catalog: Arc::clone(self.catalog()), copies: Vec::with_capacity(64) };
        items.into_iter().try_for_each(|(item, copies)| inventory.add(item, copies))?;
        Ok(inventory)
    }

    /// What the starting items and `inventory` reach.
    ///
    /// ```
    /// # use spotflood::*;
    /// let game = Game::load("graphs/puzzles/either-will-do.yaml", &LoadOptions::default())?;
    /// let analyzer = Analyzer::new(game, &Options::default())?;
    /// let everything = analyzer.items();
    /// let inventory = analyzer.inventory(everything.iter().map(|item| (item.name.as_str(), item.copies)))?;
    /// assert_eq!(analyzer.reach_with(&inventory).locations().count(), analyzer.locations().len());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If another analyzer made the inventory.
    pub fn reach_with(&self, inventory: &Inventory) -> Reached {
        let have = self.own(inventory).iter().map(|&(item, copies)| (item, copies, true)).collect();
        Reached { flood: self.shared(Facts::One(self.without_pickups().facts(&Bit, true, have))), lane: 0 }
    }

    /// As [`Analyzer::reach_with`] for each inventory. One flood answers 512 of them.
    pub fn reach_each(&self, inventories: &[Inventory]) -> Vec<Reached> {
        let game = self.without_pickups();
        let flood = |batch: &[Inventory]| {
            // The lanes are gathered by item and count, since the flood's start takes time for each entry.
            let mut groups: Vec<Vec<(u32, LaneSet)>> = vec![Vec::new(); self.graph.items.len()];
            let mut totals = vec![0_u32; self.graph.items.len()];
            for (lane, inventory) in batch.iter().enumerate() {
                let held = self.own(inventory);
                held.iter().for_each(|&(item, more)| totals[item.index()] = totals[item.index()].saturating_add(more));
                for &(item, _) in held {
                    let (copies, group) = (std::mem::take(&mut totals[item.index()]), &mut groups[item.index()]);
                    match group.iter_mut().find(|(count, _)| *count == copies) {
                        Some((_, lanes)) => lanes.insert(lane),
                        None => group.push((copies, LaneSet::only(lane))),
                    }
                }
            }
            let entries = self.graph.items.indices().zip(groups);
            let have = entries.flat_map(|(item, group)| group.into_iter().map(move |(n, lanes)| (item, n, lanes)));
            let facts = self.shared(Facts::Many(game.facts(&self.lanes, LaneSet::first(batch.len()), have.collect())));
            (0..batch.len()).map(move |lane| Reached { flood: Arc::clone(&facts), lane })
        };
        self.on_threads(|| inventories.par_chunks(LANES).flat_map_iter(flood).collect())
    }

    fn without_pickups(&self) -> &WithoutPickups {
        // It is made before the lock is taken, since a thread that waits for its lanes may take up other work.
        self.without_pickups.get().unwrap_or_else(|| {
            let game = self.on_threads(|| WithoutPickups::new(self));
            self.without_pickups.get_or_init(|| game)
        })
    }

    fn shared(&self, facts: Facts) -> Arc<SharedFlood> {
        let fact_of = Arc::clone(&self.without_pickups().fact_of);
        Arc::new(SharedFlood { catalog: Arc::clone(self.catalog()), fact_of, facts })
    }

    fn own<'a>(&self, inventory: &'a Inventory) -> &'a [(ItemId, u32)] {
        assert!(Arc::ptr_eq(&inventory.catalog, self.catalog()), "the inventory was made by another analyzer");
        &inventory.copies
    }
}

impl Reached {
    /// Whether the location of exactly this name is in reach.
    pub fn has_location(&self, name: &str) -> Result<bool, Error> {
        Ok(self.holds(position(&self.flood.catalog.locations, name, "location")?))
    }

    /// Whether the spot of exactly this name is in reach.
    pub fn has_spot(&self, name: &str) -> Result<bool, Error> {
        Ok(self.holds(self.flood.catalog.locations.len() + position(&self.flood.catalog.spots, name, "spot")?))
    }

    /// Whether the goal is in reach.
    pub fn has_goal(&self) -> bool {
        self.holds(self.flood.catalog.locations.len() + self.flood.catalog.spots.len())
    }

    /// The locations in reach, as places in the list of [`Analyzer::locations`].
    pub fn location_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.flood.catalog.locations.len()).filter(|&index| self.holds(index))
    }

    /// The locations in reach, in the order of [`Analyzer::locations`].
    pub fn locations(&self) -> impl Iterator<Item = &str> {
        self.flood.catalog.locations.keys().enumerate().filter(|&(index, _)| self.holds(index)).map(|(_, name)| &**name)
    }

    /// The spots in reach, in the order of [`Analyzer::spots`].
    pub fn spots(&self) -> impl Iterator<Item = &str> {
        let numbered = (self.flood.catalog.locations.len()..).zip(self.flood.catalog.spots.keys());
        numbered.filter(|&(index, _)| self.holds(index)).map(|(_, name)| &**name)
    }

    fn holds(&self, thing: usize) -> bool {
        let fact = self.flood.fact_of[thing] as usize;
        match &self.flood.facts {
            Facts::One(facts) => facts[fact],
            Facts::Many(facts) => facts[fact].contains(self.lane),
        }
    }
}

impl fmt::Debug for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |item: ItemId| self.catalog.items.iter().find(|(_, id)| **id == item).map_or("", |(name, _)| name);
        f.debug_list().entries(self.copies.iter().map(|&(item, copies)| (name(item), copies))).finish()
    }
}

impl fmt::Debug for Reached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.locations()).finish()
    }
}
