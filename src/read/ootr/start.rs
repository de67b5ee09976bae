//! The items that a game starts with.

use std::collections::BTreeMap;

use super::items::Items;
use super::seed::Seed;
use super::tables::{LocationRow, STALE, Tables};
use crate::model::{Graph, ItemId, ItemKind};
use crate::read::{Problem, Reading};

/// Each type of item that a setting can hand over at the start, in place of hiding it.
const REMOVABLE: [(&str, &str); 5] = [
    ("SmallKey", "shuffle_smallkeys"),
    ("BossKey", "shuffle_bosskeys"),
    ("GanonBossKey", "shuffle_ganon_bosskey"),
    ("TCGSmallKey", "shuffle_tcgkeys"),
    ("SilverRupee", "shuffle_silver_rupees"),
];

/// The starting items that logic counts. `checks` are those of the loaded world.
pub fn inventory(
    tables: &Tables,
    seed: &Seed,
    items: &Items,
    checks: &[&LocationRow],
    reading: &mut Reading,
) -> Vec<(ItemId, u32)> {
    let mut have: BTreeMap<ItemId, u32> = BTreeMap::new();
    let mut give = |item: ItemId, copies: u32| {
        let held = have.entry(item).or_default();
        *held = held.saturating_add(copies);
    };
    for (name, copies) in seed.settings.starting_items() {
        let spoiler = seed.spoiler.as_ref().filter(|_| !seed.settings.is_chosen("starting_items"));
        let span = || spoiler.map(|spoiler| spoiler.document.find(&["starting_items", name]));
        let item = items.find(if name == "Bottle with Milk (Half)" { "Bottle" } else { name });
        match (item, copies.as_u64().and_then(|copies| u16::try_from(copies).ok())) {
            (Some(item), Some(copies)) => give(item, copies.into()),
            (Some(_), None) => {
                reading.report(Problem::error("wrong-type", span(), format!("{copies} is not a count of `{name}`")))
            }
            (None, _) => {
                let problem =
                    Problem::error("unknown-item", span(), format!("there is no item `{name}` to start with"));
                let problem = problem.suggesting(name, tables.items.iter().map(|(name, _)| name.as_str()));
                reading.report(if spoiler.is_some() { problem.help(STALE) } else { problem });
            }
        }
    }
    for (name, copies, _) in gifts(seed).into_iter().filter(|&(_, _, given)| given) {
        items.find(name).into_iter().for_each(|item| give(item, copies));
    }
    for (item, copies) in removed(seed, items, checks) {
        give(item, copies);
    }
    have.into_iter().filter(|&(item, copies)| copies > 0 && items.row(item).is_none_or(|row| row.advancement)).collect()
}

/// Shuffled ocarina buttons have no vanilla place. Without a log they lie nowhere, and formulas must still range over them.
pub fn name_unplaced_buttons(graph: &mut Graph, items: &Items) {
    for (id, item) in graph.items.iter_mut_enumerated().filter(|(_, item)| item.kind == ItemKind::Resource) {
        if items.row(id).is_some_and(|row| row.group.as_deref() == Some("ocarina_button")) {
            (item.kind, item.is_only_named) = (ItemKind::Pickup, true);
        }
    }
}

/// What settings hand over, with how many and whether they do so here.
fn gifts(seed: &Seed) -> Vec<(&'static str, u32, bool)> {
    let settings = &seed.settings;
    let small_keys = settings.word("shuffle_smallkeys");
    // Logic asks for more keys than can be found in time when they lie in their vanilla places.
    let vanilla_keys = small_keys == "vanilla";
    // One door of the Fire Temple is unlocked when its keys cannot be outside it.
    let fire_keys_inside = !settings.keysanity()
        || (seed.is_pre_completed("Fire Temple")
            && small_keys != "remove"
            && settings.word("empty_dungeons_mode") != "rewards");
    let has_buttons = !settings.is_on("shuffle_individual_ocarina_notes");
    vec![
        ("Ocarina A Button", 1, has_buttons),
        ("Ocarina C up Button", 1, has_buttons),
        ("Ocarina C down Button", 1, has_buttons),
        ("Ocarina C left Button", 1, has_buttons),
        ("Ocarina C right Button", 1, has_buttons),
        ("Weird Egg", 1, settings.skips_child_zelda()),
        ("Scarecrow Song", 1, settings.is_on("free_scarecrow")),
        ("Epona", 1, settings.is_on("no_epona_race")),
        ("Gerudo Membership Card", 1, settings.starts_with_gerudo_card()),
        ("Small Key (Fire Temple)", 1, fire_keys_inside && !seed.is_master_quest("Fire Temple")),
        ("Small Key (Spirit Temple)", 3, vanilla_keys && seed.is_master_quest("Spirit Temple")),
        ("Small Key (Shadow Temple)", 2, vanilla_keys && settings.lists("dungeon_shortcuts", "Shadow Temple")),
    ]
}

/// The keys and silver rupees that were taken out of the world, as rings and pouches where those are on.
fn removed(seed: &Seed, items: &Items, checks: &[&LocationRow]) -> BTreeMap<ItemId, u32> {
    let settings = &seed.settings;
    let kinds: Vec<&str> =
        REMOVABLE.iter().filter(|(_, setting)| settings.word(setting) == "remove").map(|&(kind, _)| kind).collect();
    let mut removed = BTreeMap::new();
    for name in checks.iter().filter(|_| !kinds.is_empty()).filter_map(|check| check.vanilla_item.as_deref()) {
        let Some(item) = items.find(name) else { continue };
        let Some(row) = items.row(item).filter(|row| kinds.contains(&row.kind.as_str())) else { continue };
        let place = name.split_once('(').map_or("", |(_, rest)| rest.trim_end_matches(')'));
        let bundle = match row.kind.as_str() {
            "BossKey" if settings.has_key_ring(place) && settings.ring_gives_boss_key(place) => continue,
            "SmallKey" if settings.has_key_ring(place) => items.find(&format!("Small Key Ring ({place})")),
            "SilverRupee" if settings.selects("silver_rupee_pouches", place) => {
                items.find(&format!("Silver Rupee Pouch ({place})"))
            }
            _ => None,
        };
        match bundle {
            Some(bundle) => _ = removed.insert(bundle, 1),
            None => *removed.entry(item).or_default() += 1,
        }
    }
    removed
}
