//! The settings that give starting items by other names: the three menus, and `starting_hearts`. The randomizer folds
//! them all into `starting_items`, which is what a log holds.

use serde_json::{Map, Value as Json};

use super::items::key;
use super::settings::Settings;
use super::spoiler::{Spoiler, world_name};
use super::tables::Tables;
use crate::read::{Problem, Reading};

const MENUS: [&str; 3] = ["starting_equipment", "starting_inventory", "starting_songs"];

/// The entries that are not simply their item's name in small letters.
const ENTRIES: [(&str, &str); 22] = [
    ("beans", "Magic Bean"),
    ("bolero", "Bolero of Fire"),
    ("bombs", "Bomb Bag"),
    ("defense", "Double Defense"),
    ("deku_nut", "Deku Nut Capacity"),
    ("deku_stick", "Deku Stick Capacity"),
    ("fire_arrow", "Fire Arrows"),
    ("hookshot", "Progressive Hookshot"),
    ("ice_arrow", "Ice Arrows"),
    ("lens", "Lens of Truth"),
    ("letter", "Rutos Letter"),
    ("light_arrow", "Light Arrows"),
    ("lullaby", "Zeldas Lullaby"),
    ("magic", "Magic Meter"),
    ("minuet", "Minuet of Forest"),
    ("nocturne", "Nocturne of Shadow"),
    ("prelude", "Prelude of Light"),
    ("requiem", "Requiem of Spirit"),
    ("scale", "Progressive Scale"),
    ("serenade", "Serenade of Water"),
    ("strength", "Progressive Strength Upgrade"),
    ("wallet", "Progressive Wallet"),
];

/// The entries that give more than one copy.
const STACKS: [(&str, u64); 2] = [("beans", 10), ("bombchus", 20)];

const HEARTS: [&str; 2] = ["Piece of Heart", "Heart Container"];

/// `starting_items`, with what the menus and `starting_hearts` add.
pub fn starting_items(
    settings: &Settings,
    spoiler: Option<&Spoiler>,
    tables: &Tables,
    reading: &mut Reading,
) -> Map<String, Json> {
    let mut items = settings.get("starting_items").and_then(Json::as_object).cloned().unwrap_or_default();
    // Items under a world's name are that world's alone, and give way to those that are listed for all.
    let own = items.remove(&world_name(spoiler.map_or(0, |spoiler| spoiler.player)));
    let is_world = |name: &str| name.strip_prefix("World ").is_some_and(|number| number.parse::<u8>().is_ok());
    items.retain(|name, _| !is_world(name));
    let is_logged = spoiler.is_some() && !settings.is_chosen("starting_items");
    if is_logged && settings.is_chosen("starting_hearts") {
        items.retain(|item, _| !HEARTS.contains(&item.as_str()));
    }
    if HEARTS.iter().all(|&heart| !items.contains_key(heart)) {
        let hearts = HEARTS.into_iter().zip(hearts(settings)).filter(|&(_, copies)| copies > 0);
        items.extend(hearts.map(|(heart, copies)| (heart.to_owned(), copies.into())));
    }
    for (item, copies) in ticked(settings, tables, reading) {
        // A count that is no number is left to be reported with the others.
        let Some(held) = items.get(item).map_or(Some(0), Json::as_u64) else { continue };
        // A log already holds what the menus gave when it was generated.
        let total = if is_logged { held.max(copies) } else { held.saturating_add(copies) };
        items.insert(item.to_owned(), total.into());
    }
    for (item, copies) in own.iter().filter_map(Json::as_object).flatten() {
        items.entry(item).or_insert_with(|| copies.clone());
    }
    items
}

/// How many pieces and containers make up the hearts beyond the first three.
fn hearts(settings: &Settings) -> [i64; 2] {
    let extra = settings.number("starting_hearts").clamp(3, u16::MAX.into()) - 3;
    let containers = if settings.word("item_pool_value") == "plentiful" { extra.min(16) } else { extra / 2 };
    [4 * (extra - containers), containers]
}

/// The items that are ticked in the menus, each once, with their counts.
fn ticked<'t>(settings: &Settings, tables: &'t Tables, reading: &mut Reading) -> Vec<(&'t str, u64)> {
    let mut known: Vec<(String, &str)> = ENTRIES.iter().map(|&(entry, item)| (entry.to_owned(), item)).collect();
    known.extend(tables.items.iter().map(|(item, _)| (key(item).to_lowercase(), item.as_str())));
    let mut ticked: Vec<(&str, u64)> = Vec::new();
    for (menu, entry) in MENUS.into_iter().flat_map(|menu| settings.list(menu).map(move |entry| (menu, entry))) {
        // `hookshot2` is the second Hookshot.
        let stem = match entry.trim_end_matches(['2', '3']) {
            "letter" if settings.word("zora_fountain") == "open" => "bottle",
            stem => stem,
        };
        let Some(&(_, item)) = known.iter().find(|(name, _)| name == stem) else {
            let problem = Problem::error("bad-setting", None, format!("`{menu}` has no option `{entry}`"));
            reading.report(problem.suggesting(entry, known.iter().map(|(name, _)| name.as_str())));
            continue;
        };
        let copies = STACKS.iter().find(|&&(stack, _)| stack == stem).map_or(1, |&(_, copies)| copies);
        match ticked.iter_mut().find(|(earlier, _)| *earlier == item) {
            Some((_, count)) => *count += copies,
            None => ticked.push((item, copies)),
        }
    }
    ticked
}
