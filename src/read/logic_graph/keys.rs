//! The keys of each kind of mapping, and warnings for those that logic-graph passes over in silence.

use hashbrown::HashMap;

use crate::model::Span;
use crate::read::yaml::Map;
use crate::read::{Problem, Reading, suggest};

/// What a mapping is called, and groups of the keys that it may have. Some of them have no effect on play.
pub type Keys = (&'static str, &'static [&'static [&'static str]]);

pub const GAME: [&str; 17] = [
    "name",
    "start",
    "context",
    "data",
    "load",
    "settings",
    "rules",
    "helpers",
    "collect",
    "base_movements",
    "movements",
    "exit_movements",
    "time",
    "warps",
    "actions",
    "special",
    "objectives",
];
pub const DECLARATION: [&str; 5] = ["type", "max", "opts", "default", "trick"];

const PLACE: &[&str] = &["name", "data", "start", "enter", "load", "reset", "resets", "on_entry", "tags"];
const STEP: &[&str] = &["to", "req", "price", "costs", "time", "tags", "penalties", "bulk_exit", "keep"];
const MOVE: &[&str] = &["penalty_tags", "movement", "jumps", "jumps_down"];
const SPEEDS: &[&str] = &["free", "xy", "x", "y", "fall", "jump", "jump_down"];

pub const REGION: Keys = ("a region", &[PLACE, &["short", "areas"]]);
pub const AREA: Keys = ("an area", &[PLACE, &["map", "datamap", "all", "spots"]]);
pub const ALL: Keys = ("`all`", &[&["local"]]);
pub const SPOT: Keys = (
    "a spot",
    &[&["name", "coord", "data", "enter", "on_entry", "local", "exits", "locations", "hybrid", "actions", "keep"]],
);
/// `req` and `movement` have a warning of their own.
pub const LOCAL: Keys =
    ("a `local` entry", &[&["to", "thru", "jumps", "jumps_down", "jump_movement", "req", "movement"]]);
pub const EXIT: Keys = ("an exit", &[STEP, MOVE, &["maps", "thru"]]);
pub const LOCATION: Keys = ("a location", &[STEP, MOVE, &["name", "item", "canon", "item_time", "item_tags"]]);
pub const ACTION: Keys = ("an action", &[STEP, MOVE, &["name", "do", "after"]]);
pub const WARP: Keys = ("a warp", &[STEP, &["before", "after", "loads"]]);
pub const PENALTY: Keys = ("a penalty", &[MOVE, &["when", "add", "calc", "tags"]]);
pub const BASE_MOVEMENT: Keys = ("a base movement", &[SPEEDS, &["data"]]);
pub const MOVEMENT: Keys = ("a movement", &[SPEEDS, &["req"]]);
pub const EXIT_MOVEMENT: Keys =
    ("an exit movement", &[SPEEDS, &["ignore_base", "price_per_sec", "base_price", "costs"]]);

/// Unknown keys, each with its first place and how often it occurs.
#[derive(Default)]
pub struct StrayKeys(HashMap<(Keys, String), (Span, usize)>);

impl StrayKeys {
    pub fn note(&mut self, map: Map, keys: Keys) {
        let known = |name: &str| keys.1.iter().any(|group| group.contains(&name)) || name.starts_with("graph_");
        for entry in map.iter().filter(|entry| !known(entry.name())) {
            self.0.entry((keys, entry.name().into())).or_insert((entry.key.span, 0)).1 += 1;
        }
    }

    pub fn report(self, reading: &mut Reading) {
        let mut strays: Vec<_> = self.0.into_iter().map(|(key, (span, count))| (span, key, count)).collect();
        strays.sort();
        for (span, ((what, groups), name), count) in strays {
            let known = || groups.iter().copied().flatten().copied();
            let others = if count > 1 { format!(" here and in {} more", count - 1) } else { String::new() };
            let meant = suggest(&name, known()).or_else(|| known().find(|key| abbreviates(&name, key)));
            let hint = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            let message = format!("{what} has no key `{name}`, so it is ignored{others}{hint}");
            reading.report(Problem::warning("ignored-key", span, message));
        }
    }
}

/// Whether `short` is `long` with less than half of its letters left out.
fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    2 * short.len() > long.len() && short.chars().all(|letter| letters.any(|other| other == letter))
}
