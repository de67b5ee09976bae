//! Which of a seed's items fill may move, and where the settings let each one go.

use hashbrown::{HashMap, HashSet};

use super::items::Items;
use super::seed::Seed;
use super::tables::Tables;
use crate::model::{Graph, ItemId, LocationId, LocationRole, PlacementLimits};

/// The setting that says where each type of item may lie.
const SETTINGS: [(&str, &str); 13] = [
    ("Song", "shuffle_song_items"),
    ("DungeonReward", "shuffle_dungeon_rewards"),
    ("Map", "shuffle_mapcompass"),
    ("Compass", "shuffle_mapcompass"),
    ("SmallKey", "shuffle_smallkeys"),
    ("SmallKeyRing", "shuffle_smallkeys"),
    ("HideoutSmallKey", "shuffle_hideoutkeys"),
    ("HideoutSmallKeyRing", "shuffle_hideoutkeys"),
    ("TCGSmallKey", "shuffle_tcgkeys"),
    ("TCGSmallKeyRing", "shuffle_tcgkeys"),
    ("BossKey", "shuffle_bosskeys"),
    ("GanonBossKey", "shuffle_ganon_bosskey"),
    ("SilverRupee", "shuffle_silver_rupees"),
];

/// The area that an item belongs to, where its name does not say.
const HOMES: [(&str, &str); 10] = [
    ("Kokiri Emerald", "Deku Tree"),
    ("Goron Ruby", "Dodongos Cavern"),
    ("Zora Sapphire", "Jabu Jabus Belly"),
    ("Forest Medallion", "Forest Temple"),
    ("Fire Medallion", "Fire Temple"),
    ("Water Medallion", "Water Temple"),
    ("Shadow Medallion", "Shadow Temple"),
    ("Spirit Medallion", "Spirit Temple"),
    ("Light Medallion", "Temple of Time"),
    ("Treasure Chest Game", "Market"),
];

/// The parts of the world within which `regional` keeps an item.
#[rustfmt::skip]
const REGIONS: [&[&str]; 6] = [
    &["Hyrule Field", "Lon Lon Ranch", "Market", "Temple of Time", "Castle Grounds", "Hyrule Castle",
      "Outside Ganons Castle", "Ganons Castle", "Ganondorfs Chamber"],
    &["Kokiri Forest", "Deku Tree", "Lost Woods", "Sacred Forest Meadow", "Forest Temple"],
    &["Death Mountain Trail", "Dodongos Cavern", "Goron City", "Death Mountain Crater", "Fire Temple"],
    &["Zora River", "Zoras Domain", "Zoras Fountain", "Jabu Jabus Belly", "Ice Cavern", "Lake Hylia", "Water Temple"],
    &["Kakariko Village", "Bottom of the Well", "Graveyard", "Shadow Temple"],
    &["Gerudo Valley", "Gerudo Fortress", "Thieves Hideout", "Gerudo Training Ground", "Haunted Wasteland",
      "Desert Colossus", "Spirit Temple"],
];

/// Where songs go when they reward dungeons, besides the bosses' heart containers.
const DUNGEON_SONGS: [&str; 6] = [
    "Song from Impa",
    "Sheik in Ice Cavern",
    "Bottom of the Well Lens of Truth Chest",
    "Bottom of the Well MQ Lens of Truth Chest",
    "Gerudo Training Ground Maze Path Final Chest",
    "Gerudo Training Ground MQ Ice Arrows Chest",
];

struct Site<'a> {
    id: LocationId,
    name: &'a str,
    kind: &'a str,
    area: &'a str,
    item: Option<ItemId>,
}

struct Limiter<'a> {
    graph: &'a Graph,
    seed: &'a Seed,
    items: &'a Items<'a>,
}

/// The pool is what the log placed, less shop stock and the contents of pre-completed dungeons.
pub fn limits(graph: &Graph, seed: &Seed, tables: &Tables, items: &Items) -> PlacementLimits {
    let limiter = Limiter { graph, seed, items };
    let logged: HashSet<&str> = seed.spoiler.iter().flat_map(|log| &log.locations).map(|(name, _)| &**name).collect();
    let checks = graph.locations.iter_enumerated().filter(|(_, location)| location.role == LocationRole::Check);
    let sites = checks.map(|(id, location)| {
        let area = location.steps.first().and_then(|&step| graph.spots[graph.steps[step].from?].area);
        let (area, kind) = (area.map_or("", |area| &graph.areas[area].name), &tables.locations[&location.name].kind);
        Site { id, name: &location.name, kind, area, item: location.item }
    });
    let (sites, fixed): (Vec<Site>, Vec<Site>) =
        sites.partition(|site| logged.contains(site.name) && !limiter.stays(site));
    let among = |test: &dyn Fn(&Site) -> bool| sites.iter().filter(|site| test(site)).map(|site| site.id).collect();
    let mut pool: Vec<ItemId> = sites.iter().filter_map(|site| site.item).collect();
    pool.sort_unstable();
    pool.dedup();
    let reserved: Vec<Option<&str>> = sites.iter().map(|site| limiter.reserved_for(site)).collect();
    let confined = pool.into_iter().filter(|&item| limiter.is_confined(item));
    PlacementLimits {
        shuffled: among(&|_| true),
        fixed: fixed.iter().map(|site| site.id).collect(),
        confined: confined.map(|item| (item, limiter.allowed(item, &sites, &reserved))).collect(),
        filler_only: among(&|site| seed.settings.lists("disabled_locations", site.name)),
        key_items: graph.items.indices().filter(|&item| items.row(item).is_some_and(|row| row.advancement)).collect(),
        ..PlacementLimits::default()
    }
}

impl Limiter<'_> {
    fn kind(&self, item: ItemId) -> &str {
        self.items.row(item).map_or("", |row| &row.kind)
    }

    /// The value of the setting that governs a type of item.
    fn mode(&self, kind: &str) -> &str {
        let setting = SETTINGS.iter().find(|&&(own, _)| own == kind);
        match setting.map_or("", |(_, setting)| self.seed.settings.word(setting)) {
            // Before the setting came, in 8.1.38, rewards were always shuffled among the bosses.
            "" if kind == "DungeonReward" => "reward",
            mode => mode,
        }
    }

    fn stays(&self, site: &Site) -> bool {
        let is_skipped = self.seed.spoiler.iter().flat_map(|log| &log.skipped).any(|(name, _)| name == site.name);
        let is_free_reward = is_skipped && site.kind == "Boss" && site.name != "ToT Reward from Rauru";
        let holds_fixture = site.item.and_then(|item| self.items.row(item)).is_some_and(|row| {
            // An excluded location holds progression only where the randomizer had nowhere else for it.
            let is_forced = row.advancement && self.seed.settings.lists("disabled_locations", site.name);
            row.kind == "Shop" || self.mode(&row.kind) == "vanilla" || is_forced
        });
        holds_fixture || is_free_reward || self.seed.is_pre_completed(site.area)
    }

    fn is_confined(&self, item: ItemId) -> bool {
        let mode = self.mode(self.kind(item));
        matches!(mode, "song" | "reward" | "dungeon" | "any_dungeon" | "overworld" | "regional" | "fortress")
    }

    /// The type of item that `site` is kept for.
    fn reserved_for(&self, site: &Site) -> Option<&'static str> {
        match (site.kind, self.mode("Song")) {
            ("Boss", _) if self.mode("DungeonReward") == "reward" => Some("DungeonReward"),
            ("Song", "song") | ("BossHeart", "dungeon") => Some("Song"),
            (_, "dungeon") if DUNGEON_SONGS.contains(&site.name) => Some("Song"),
            _ => None,
        }
    }

    /// The sites where `item` may lie. `reserved` has the type of item that each is kept for.
    fn allowed(&self, item: ItemId, sites: &[Site], reserved: &[Option<&str>]) -> Vec<LocationId> {
        let (kind, name) = (self.kind(item), &self.graph.items[item].name);
        let home = HOMES.iter().find(|(part, _)| name.contains(part)).map_or(&**name, |(_, home)| home);
        let is_home = |area: &str| !area.is_empty() && home.contains(area);
        let is_dungeon = |area: &str| self.seed.dungeons.iter().any(|(dungeon, _)| dungeon == area);
        let suits = |area: &str| match self.mode(kind) {
            "dungeon" => kind != "Song" && is_home(area),
            "any_dungeon" => is_dungeon(area),
            "overworld" => !is_dungeon(area),
            "fortress" => matches!(area, "Gerudo Fortress" | "Thieves Hideout"),
            "regional" => REGIONS.iter().any(|areas| areas.contains(&area) && areas.iter().copied().any(is_home)),
            _ => false,
        };
        let mut areas: HashMap<&str, bool> = HashMap::new();
        let allowed = sites.iter().zip(reserved).filter(|(site, reserved)| {
            reserved.map_or_else(|| *areas.entry(site.area).or_insert_with(|| suits(site.area)), |only| only == kind)
        });
        allowed.map(|(site, _)| site.id).collect()
    }
}
