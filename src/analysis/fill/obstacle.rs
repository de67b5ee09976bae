//! Why fill found no placement, and whether there is none.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde::Serialize;

use super::batch::SeedResult;

use super::pool::Crowd;
use super::template::Template;
use crate::analysis::dice::Dice;
use crate::model::{Effect, FlagId, ItemId, Part, Rule};

/// How many of the items that had nowhere to go are explained.
const EXPLAINED: usize = 3;

/// Why a fill failed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    /// These items have more copies than there are locations that may hold them.
    #[non_exhaustive]
    Crowded {
        /// The items, by name.
        items: Vec<String>,
        /// How many copies they have in all.
        copies: u64,
        /// How many locations may hold them.
        locations: usize,
    },
    /// The goal is out of reach even for a player who holds the whole pool.
    #[non_exhaustive]
    GoalOutOfReach {
        /// The locations and spots that the goal names, and that no placement puts in reach.
        never_in_reach: Vec<String>,
    },
    /// The goal needs more of the pool than can be found. For each item that runs short: how many copies could be
    /// found, with every item in the best place for it.
    #[non_exhaustive]
    LockedAway {
        /// The copies that could be found.
        items: BTreeMap<String, u32>,
    },
    /// Every placement of the items that open something was tried. Those that can be won can be softlocked, or
    /// leave a location out of reach where `reach_all` forbids that.
    #[non_exhaustive]
    NoneWorks {
        /// How many were tried.
        placements: usize,
        /// How many of those can be won.
        winnable: usize,
        /// As in the options.
        reach_all: bool,
    },
    /// Every location was to be in reach, and no placement puts these there.
    #[non_exhaustive]
    NeverInReach {
        /// Their full names.
        locations: Vec<String>,
    },
    /// A placement that works does exist, but no uniform draw came upon one.
    NotDrawn,
    /// No placement can be proved safe, since the real game can be lost in ways that its files cannot show.
    #[non_exhaustive]
    NotModelled {
        /// Those ways.
        causes: Vec<String>,
    },
    /// The budget went on placements that were not proved safe.
    SafetyOutOfBudget,
    /// The budget went on placements for which no route was found.
    RoutesOutOfBudget,
    /// In so many attempts, this item had nowhere to go.
    #[non_exhaustive]
    NoRoom {
        /// Its name.
        item: String,
        /// The number of attempts.
        times: u64,
        /// The locations that it may go in, by what kept it out of each the first time.
        taken: BTreeMap<String, String>,
        /// These need the item itself, or something that lay behind it.
        behind_itself: Vec<String>,
        /// No placement puts these in reach.
        never_in_reach: Vec<String>,
    },
}

impl Obstacle {
    pub(crate) fn rules_out_all(&self) -> bool {
        !matches!(
            self,
            Self::NotDrawn
                | Self::NotModelled { .. }
                | Self::SafetyOutOfBudget
                | Self::RoutesOutOfBudget
                | Self::NoRoom { .. }
        )
    }
}

/// Why no placement can pass, if that takes no more than a few floods to see.
pub fn at_first_sight(template: &Template, checks_safety: bool) -> Option<Obstacle> {
    let causes = &template.blank().not_modelled;
    let unprovable = || (checks_safety && !causes.is_empty()).then(|| Obstacle::NotModelled { causes: causes.clone() });
    never_winnable(template).or_else(unprovable)
}

pub fn never_in_reach(template: &Template) -> Option<Obstacle> {
    let (graph, flood) = (template.blank(), template.flood_with_all());
    let unreached = graph.locations_to_visit().filter(|&id| !flood.visited(id).contains(0));
    let locations: Vec<String> = unreached.map(|id| graph.locations[id].name.clone()).collect();
    (!locations.is_empty()).then_some(Obstacle::NeverInReach { locations })
}

fn never_winnable(template: &Template) -> Option<Obstacle> {
    let pool = &template.pool;
    if let Some(crowded) = crowded(template) {
        return Some(crowded);
    }

    // Let every item lie in all its slots at once. If that cannot win, no one placement can.
    let mut found: Vec<ItemId> = Vec::new();
    loop {
        let reached = template.flood_any_placement(&found);
        if reached.won.contains(0) {
            return None;
        }
        let within_reach =
            |item: ItemId| pool.zone(item).iter().filter(|&&slot| reached.slots[slot].contains(0)).count();
        let kinds = || pool.copies.chunk_by(ItemId::eq).filter(|copies| pool.opens[copies[0]]);
        let more: Vec<ItemId> =
            kinds().flat_map(|copies| copies.iter().take(within_reach(copies[0]))).copied().collect();
        if more.len() <= found.len() {
            if let Some(out_of_reach) = goal_out_of_reach(template) {
                return Some(out_of_reach);
            }
            let short =
                kinds().map(|copies| (copies, within_reach(copies[0]))).filter(|(copies, most)| *most < copies.len());
            let items = short.map(|(copies, most)| (template.blank().items[copies[0]].name.clone(), most as u32));
            return Some(Obstacle::LockedAway { items: items.collect() });
        }
        found = more;
    }
}

fn goal_out_of_reach(template: &Template) -> Option<Obstacle> {
    let (graph, flood) = (template.blank(), template.flood_with_all());
    if flood.won().contains(0) {
        return None;
    }
    let flag_in = |part: Part| match part {
        Part::Rule(rule) if let Rule::Flag(flag) = graph.exprs[rule] => Some(flag),
        Part::Effect(effect) if let Effect::Visit(flag) = graph.exprs[effect] => Some(flag),
        _ => None,
    };
    let flags_in = |root: Part| graph.exprs.parts([root]).into_iter().filter_map(flag_in);
    let wanted: HashSet<FlagId> = flags_in(Part::Rule(graph.goal)).collect();
    let locations = (graph.locations.iter_enumerated())
        .filter(|&(id, location)| wanted.contains(&location.flag) && !flood.visited(id).contains(0))
        .filter(|(_, location)| !graph.start.flags.contains(&location.flag))
        .map(|(_, location)| location.name.clone());
    let spots = (graph.spots.iter_enumerated())
        .filter(|&(id, _)| !flood.reached(id).contains(0))
        .filter(|(_, spot)| flags_in(Part::Effect(spot.on_entry)).any(|flag| wanted.contains(&flag)))
        .map(|(_, spot)| spot.name.clone());
    Some(Obstacle::GoalOutOfReach { never_in_reach: locations.chain(spots).collect() })
}

/// Whether the pool fails to fit its slots, whatever is within reach.
fn crowded(template: &Template) -> Option<Obstacle> {
    let (pool, graph) = (&template.pool, template.blank());
    let Crowd { items, slots } =
        pool.scatter(&mut vec![None; pool.slots.len()], |_| true, &mut Dice::new(0, 0)).err()?;
    let copies = graph.pool.iter().filter(|(item, _)| items.contains(item)).map(|&(_, copies)| u64::from(copies)).sum();
    let items = items.iter().map(|&item| graph.items[item].name.clone()).collect();
    Some(Obstacle::Crowded { items, copies, locations: slots })
}

/// The items that a seed which gave up had nowhere to put.
pub fn in_hindsight<P>(template: &Template, outcome: &SeedResult<P>, uniform: bool) -> Vec<Obstacle> {
    let (graph, pool) = (template.blank(), &template.pool);
    let ever = template.flood_any_placement(&pool.copies);
    let name = |slot: usize| graph.locations[pool.slots[slot]].name.clone();
    // A uniform draw that meets another item says nothing about what is in reach.
    let mut stuck: Vec<_> = outcome.stuck.iter().filter(|_| !uniform).collect();
    stuck.sort_by_key(|(_, (times, _))| std::cmp::Reverse(*times));
    let no_room = stuck.into_iter().take(EXPLAINED).map(|(&item, (times, taken))| {
        let others = pool.zone(item).iter().copied().filter(|slot| taken.iter().all(|(own, _)| own != slot));
        let (behind_itself, never): (Vec<usize>, Vec<usize>) = others.partition(|&slot| ever.slots[slot].contains(0));
        Obstacle::NoRoom {
            item: graph.items[item].name.clone(),
            times: *times,
            taken: taken.iter().map(|&(slot, other)| (name(slot), graph.items[other].name.clone())).collect(),
            behind_itself: behind_itself.into_iter().map(name).collect(),
            never_in_reach: never.into_iter().map(name).collect(),
        }
    });
    no_room.collect()
}
