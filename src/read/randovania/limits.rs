//! Where the preset lets fill put each pickup.

use serde_json::Value as Json;

use super::database::{Category, Node};
use super::pickups::Pickups;
use super::seed::{Randomization, Seed};
use super::world::World;
use crate::model::LocationId;
use crate::read::{Reading, json};

/// The objects of the pickups that AM2R's bosses guard.
const AM2R_BOSSES: [&str; 6] =
    ["oItemM_111", "oItemJumpBall", "oItemSpaceJump", "oItemPBeam", "oItemIBeam", "oItemETank_50"];

/// The `pickup_index` of the stronger Metroids of Samus Returns.
const STRONGER_METROIDS: [u32; 15] = [177, 178, 181, 185, 186, 187, 188, 192, 193, 198, 199, 200, 202, 205, 209];

/// The same for its bosses, with the names of those that can be the final one.
const SAMUS_RETURNS_BOSSES: [(u32, &str); 5] =
    [(37, "Arachnus"), (99, ""), (139, "Diggernaut"), (171, "Queen"), (211, "Ridley")];

impl World<'_> {
    pub fn limit_placement(&mut self, seed: &Seed, pickups: &Pickups) {
        let (available, checks) = (&seed.preset.available_locations, self.checks());
        let among = |test: &dyn Fn(&Node) -> bool| -> Vec<LocationId> {
            checks.iter().filter(|&&(id, _)| test(self.nodes.all[id].node)).map(|&(_, location)| location).collect()
        };
        let major = among(&|node| node.location_category == Some(Category::Major));
        let keys = kept_keys(seed, self.reading);
        let for_keys = among(&|node| keys.is_some() && may_hold_key(seed, node, self.reading));
        let mut original = pickups.original.clone();
        let unshuffled = seed.world.locations.iter().filter(|it| is_unshuffled(seed, &it.pickup, self.reading));
        original.extend(unshuffled.map(|placed| placed.index));
        let is_original = |node: &Node| node.pickup_index.is_some_and(|index| original.contains(&index));
        let limits = &mut self.graph.placement;
        limits.fixed = among(&is_original);
        limits.shuffled = among(&|node| !is_original(node));
        limits.filler_only =
            among(&|node| node.pickup_index.is_some_and(|index| available.excluded_indices.contains(&index)));
        for (id, kind) in pickups.kinds.iter_enumerated().filter(|&(id, _)| pickups.placed.contains(&Some(id))) {
            if keys.is_some_and(|keys| kind.name.starts_with(keys)) {
                limits.confined.push((self.inventory.pickups[id], for_keys.clone()));
            } else if kind.major && available.randomization_mode == Randomization::Split {
                limits.confined.push((self.inventory.pickups[id], major.clone()));
            }
        }
    }
}

fn setting(seed: &Seed, key: &str, reading: &Reading) -> Json {
    seed.options.get(key, reading).unwrap_or_default()
}

/// Whether an option of the game's own leaves `pickup` where the original game has it.
fn is_unshuffled(seed: &Seed, pickup: &str, reading: &Reading) -> bool {
    let is_on = |key: &str| setting(seed, key, reading) == true;
    match seed.options.game.id {
        "planets_zebeth" => pickup.starts_with("Tourian Key") && is_on("artifacts.vanilla_tourian_keys"),
        "prime_hunters" => pickup.ends_with("Shield Key") && !is_on("shuffle_shield_keys"),
        _ => false,
    }
}

/// How the names begin of the pickups that this game and preset keep to places of their own.
fn kept_keys(seed: &Seed, reading: &Reading) -> Option<&'static str> {
    let setting = |key: &str| setting(seed, key, reading);
    match seed.options.game.id {
        "am2r" | "samus_returns" if setting("artifacts.prefer_anywhere") == false => Some("Metroid DNA"),
        "cave_story" if setting("puppies_anywhere") == false => Some("Puppies"),
        "dread" => Some("Metroid DNA"),
        "prime2" | "prime2_opr" if setting("sky_temple_keys").is_string() => Some("Sky Temple Key"),
        "prime_hunters" => Some("Octolith"),
        _ => None,
    }
}

fn may_hold_key(seed: &Seed, node: &Node, reading: &Reading) -> bool {
    let is_on = |key: &str| setting(seed, key, reading) == true;
    let extra: Json = node.extra.and_then(|extra| json::parse(extra.get(), reading).ok()).unwrap_or_default();
    let object = extra["object_name"].as_str().unwrap_or_default();
    match seed.options.game.id {
        "am2r" if object.starts_with("oItemDNA_") => is_on("artifacts.prefer_metroids"),
        "am2r" => AM2R_BOSSES.contains(&object) && is_on("artifacts.prefer_bosses"),
        // The Sand Zone, less the rewards for bringing all five.
        "cave_story" => matches!(node.pickup_index, Some(57..=64 | 66)),
        "dread" if extra["boss_hint_name"].is_null() => false,
        "dread" if extra["pickup_type"] == "emmi" => is_on("artifacts.prefer_emmi"),
        "dread" => is_on("artifacts.prefer_major_bosses"),
        "prime2" | "prime2_opr" if setting(seed, "sky_temple_keys", reading) == "all-bosses" => {
            extra["boss"].is_string()
        }
        "prime2" | "prime2_opr" => extra["boss"] == "guardian",
        // An Octolith's model. Older databases keep it under the second key.
        "prime_hunters" => extra["fields"]["model_id"] == 8 || extra["entity_type_data"]["model_id"] == 8,
        "samus_returns" if extra["pickup_type"] == "metroid" => {
            let is_stronger = node.pickup_index.is_some_and(|index| STRONGER_METROIDS.contains(&index));
            is_on(if is_stronger { "artifacts.prefer_stronger_metroids" } else { "artifacts.prefer_metroids" })
        }
        "samus_returns" => {
            let last = setting(seed, "final_boss", reading);
            let guards = |&(index, boss): &(u32, &str)| node.pickup_index == Some(index) && last != boss;
            is_on("artifacts.prefer_bosses") && SAMUS_RETURNS_BOSSES.iter().any(guards)
        }
        _ => false,
    }
}
