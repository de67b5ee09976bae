//! Finds the resources that no sum over pickups can stand for, since they depend on the order of collection.
//!
//! That takes a progressive pickup in play with one of its own stages, a negative amount, or a launcher that unlocks
//! nothing. Starting pickups are then applied kind by kind, in the order in which each first appears.

use index_vec::{IndexVec, index_vec};

use super::pickups::{Launcher, Pickup, PickupId, Pickups};
use super::resources::{Catalogue, ResourceId};

/// Whether each resource must be a variable. `topped_up` says that single resources follow the starting pickups.
pub fn needs_variable(pickups: &Pickups, catalogue: &Catalogue, topped_up: bool) -> IndexVec<ResourceId, bool> {
    let resources = catalogue.resources;
    let health = resources.items.keys().position(|name| *name == *resources.energy_tank_item_index);
    let order = Order { pickups, topped_up };
    let mut needs = index_vec![false; resources.items.len()];
    // Resources that are worked out from one another, so that all are variables if one is.
    let mut groups: Vec<Vec<ResourceId>> = Vec::new();
    for (id, pickup) in pickups.kinds.iter_enumerated() {
        for &(resource, amount) in &pickup.gives {
            // A total stops at zero, so a loss takes less if it comes early.
            needs[resource] |= amount < 0;
        }
        for (place, &stage) in pickup.stages.iter().enumerate() {
            let has_side_effect = health == Some(stage.index()) || order.launchers().any(|it| it.involves(stage));
            needs[stage] |= has_side_effect || order.is_contested(id, place);
        }
        groups.push(pickup.stages.clone());
        if let Some(launcher) = pickup.launcher {
            needs[launcher.ammunition] |= !order.is_plain(launcher) || !order.releases_cleanly(id, launcher);
            groups.push(launcher.resources().to_vec());
        }
    }
    while let Some(group) = groups.iter().find(|group| group.windows(2).any(|pair| needs[pair[0]] != needs[pair[1]])) {
        group.iter().for_each(|&resource| needs[resource] = true);
    }
    needs
}

struct Order<'a> {
    pickups: &'a Pickups,
    topped_up: bool,
}

impl Order<'_> {
    /// Whether something else can give a stage of `id` after a copy of `id` has chosen between it and a later one.
    fn is_contested(&self, id: PickupId, place: usize) -> bool {
        let stages = &self.pickups.kinds[id].stages;
        let (stage, later) = (stages[place], &stages[place + 1..]);
        let is_rival = |(other, kind): (PickupId, &Pickup)| other != id && kind.stages.contains(&stage);
        !later.is_empty()
            && (later.contains(&stage)
                || self.pickups.kinds.iter_enumerated().any(is_rival)
                || self.can_follow(id, |kind| kind.amount(stage) != 0))
    }

    /// Whether `launcher` alone decides what its resources hold.
    fn is_plain(&self, launcher: Launcher) -> bool {
        launcher.by != launcher.reserve
            && self.pickups.kinds.iter().all(|kind| !kind.can_give(launcher.reserve))
            && self
                .launchers()
                .all(|other| other == launcher || !other.resources().iter().any(|&it| launcher.involves(it)))
    }

    /// Whether, as far as `id` goes, to hold the launcher is to have had the reserve emptied.
    fn releases_cleanly(&self, id: PickupId, launcher: Launcher) -> bool {
        let opens = |kind: &Pickup| kind.can_give(launcher.by) && kind.held_back(launcher.by).is_none();
        let empties = |kind: &Pickup| kind.unlocks && kind.launcher == Some(launcher);
        let pickup = &self.pickups.kinds[id];
        if pickup.unlocks { opens(pickup) } else { !self.can_follow(id, |kind| opens(kind) && !empties(kind)) }
    }

    /// Whether a pickup that is `wanted` can be gained with or after the first copy of `id`.
    fn can_follow(&self, id: PickupId, wanted: impl Fn(&Pickup) -> bool) -> bool {
        let Pickups { kinds, starting, placed, .. } = self.pickups;
        let from = starting.iter().position(|&first| first == id);
        let mut later = starting[from.unwrap_or(starting.len())..].iter().chain(placed.iter().flatten()).chain([&id]);
        self.topped_up && from.is_some() || later.any(|&other| wanted(&kinds[other]))
    }

    fn launchers(&self) -> impl Iterator<Item = Launcher> {
        self.pickups.kinds.iter().filter_map(|pickup| pickup.launcher)
    }
}
