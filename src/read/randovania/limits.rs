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

impl World<'_> {
    pub fn limit_placement(&mut self, seed: &Seed, pickups: &Pickups) {
        let (available, checks) = (&seed.preset.available_locations, self.checks());
        let among = |test: &dyn Fn(&Node) -> bool| -> Vec<LocationId> {
            checks.iter().filter(|&&(id, _)| test(self.nodes.all[id].node)).map(|&(_, location)| location).collect()
        };
        let major = among(&|node| node.location_category == Some(Category::Major));
        let keys = kept_keys(seed, self.reading);
        let for_keys = among(&|node| keys.is_some() && may_hold_key(seed, node, self.reading));
        let limits = &mut self.graph.placement;
        limits.shuffled = among(&|_| true);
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
    seed.key(key, reading).unwrap_or_default()
}

/// How the names begin of the pickups that this game and preset keep to places of their own.
fn kept_keys(seed: &Seed, reading: &Reading) -> Option<&'static str> {
    let setting = |key: &str| setting(seed, key, reading);
    match seed.game.id {
        "am2r" if setting("artifacts.prefer_anywhere") == false => Some("Metroid DNA"),
        "cave_story" if setting("puppies_anywhere") == false => Some("Puppies"),
        "dread" => Some("Metroid DNA"),
        "prime2" if setting("sky_temple_keys").is_string() => Some("Sky Temple Key"),
        _ => None,
    }
}

fn may_hold_key(seed: &Seed, node: &Node, reading: &Reading) -> bool {
    let is_on = |key: &str| setting(seed, key, reading) == true;
    let extra: Json = node.extra.and_then(|extra| json::parse(extra.get(), reading).ok()).unwrap_or_default();
    let object = extra["object_name"].as_str().unwrap_or_default();
    match seed.game.id {
        "am2r" if object.starts_with("oItemDNA_") => is_on("artifacts.prefer_metroids"),
        "am2r" => AM2R_BOSSES.contains(&object) && is_on("artifacts.prefer_bosses"),
        // The Sand Zone, less the rewards for bringing all five.
        "cave_story" => matches!(node.pickup_index, Some(57..=64 | 66)),
        "dread" if extra["boss_hint_name"].is_null() => false,
        "dread" if extra["pickup_type"] == "emmi" => is_on("artifacts.prefer_emmi"),
        "dread" => is_on("artifacts.prefer_major_bosses"),
        "prime2" if setting(seed, "sky_temple_keys", reading) == "all-bosses" => extra["boss"].is_string(),
        "prime2" => extra["boss"] == "guardian",
        _ => false,
    }
}
