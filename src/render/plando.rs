//! Writes a placement as an OoT Randomizer plando file.

use serde_json::{Map, Value as Json, json};

use crate::analysis::{Error, Placement};
use crate::read::Problem;

/// The sections of a spoiler log that define its game. The others describe its old placement.
const KEPT: [&str; 7] = ["settings", "dungeons", "empty_dungeons", "trials", "songs", "entrances", "locations"];

/// An OoT Randomizer plando file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plando {
    /// The file's JSON.
    pub text: String,
    /// Why the randomizer may refuse it, if there is a reason.
    pub warning: Option<&'static str>,
}

impl Placement {
    /// A plando file of the game that `spoiler_log` describes, with this placement, which was made from that log.
    pub fn to_plando(&self, spoiler_log: &str) -> Result<Plando, Error> {
        let refusal = |message: &str| Problem::error("wrong-format", None, message);
        let not_a_log = || refusal("a plando file can be written only from an OoT Randomizer spoiler log");
        let mut log: Map<String, Json> =
            serde_json::from_str(spoiler_log.trim_start_matches('\u{feff}')).map_err(|_| not_a_log())?;
        let drawn = log.get("randomized_settings").and_then(Json::as_object).cloned().unwrap_or_default();
        let settings = log.get_mut("settings").and_then(Json::as_object_mut).ok_or_else(not_a_log)?;
        let warning = settings.get("shopsanity").is_some_and(|shops| shops == "random").then_some(
            "with `shopsanity` at `random` the randomizer draws each shop's shelves anew, and will mostly refuse the plando",
        );
        pin(settings, drawn);
        let locations = log.get_mut("locations").and_then(Json::as_object_mut).ok_or_else(not_a_log)?;
        let items = self.items.iter().map(|(location, item)| (location, item.as_str()));
        for (location, item) in items.chain(self.empty.iter().map(|location| (location, "Nothing"))) {
            let missing = || refusal(&format!("the spoiler log has no `{location}`"));
            let entry = locations.get_mut(location).ok_or_else(missing)?;
            // A price belongs to the shelf, and a disguise to the item that was there.
            *entry = entry.get("price").map_or_else(|| item.into(), |price| json!({"item": item, "price": price}));
        }
        log.retain(|section, _| KEPT.contains(&section.as_str()));
        Ok(Plando { text: format!("{:#}\n", Json::from(log)), warning })
    }
}

/// Turns the settings that were `drawn` into chosen ones, so that the randomizer does not draw them again.
fn pin(settings: &mut Map<String, Json>, drawn: Map<String, Json>) {
    for (name, value) in drawn {
        for (suffix, off) in [("random", json!(false)), ("choice", json!("choice"))] {
            settings.entry(format!("{name}_{suffix}")).and_modify(|switch| *switch = off);
        }
        settings.insert(name, value);
    }
    // The second would have it look for empty locations when none is left.
    settings.extend(["randomize_settings", "one_item_per_dungeon"].map(|name| (name.to_owned(), false.into())));
}
