//! The value of every setting and trick: the table's, then the log's, then the user's.

use hashbrown::{HashMap, HashSet};
use serde_json::Value as Json;

use super::choices::{self, Choice, check_words, coerce, file_choices, known_names};
use super::spoiler::Spoiler;
use super::tables::{STALE, SettingRow, Tables};
use crate::read::{LoadOptions, Problem, Reading};

/// The settings that ask for some number of things, and what the names of their amounts start with.
pub const GATES: [(&str, &str); 3] =
    [("bridge", "bridge_"), ("shuffle_ganon_bosskey", "ganon_bosskey_"), ("lacs_condition", "lacs_")];

/// The settings whose `random` decides logic, so that only a log can tell what it came to.
const DRAWN: [&str; 6] = [
    "starting_age",
    "bridge",
    "starting_tod",
    "dungeon_shortcuts_choice",
    "key_rings_choice",
    "silver_rupee_pouches_choice",
];

const SHORTCUT_DUNGEONS: [&str; 8] = [
    "Deku Tree",
    "Dodongos Cavern",
    "Jabu Jabus Belly",
    "Forest Temple",
    "Fire Temple",
    "Water Temple",
    "Shadow Temple",
    "Spirit Temple",
];

pub struct Settings {
    values: HashMap<String, Json>,
    /// Every trick in the table's order, and whether it is in logic.
    pub tricks: Vec<(String, bool)>,
    /// The settings that the user gave, in order.
    pub chosen: Vec<String>,
    /// Those of them whose value the table could not vouch for.
    pub unchecked: Vec<String>,
}

impl Settings {
    pub fn read(tables: &Tables, spoiler: Option<&Spoiler>, options: &LoadOptions, reading: &mut Reading) -> Self {
        let base = tables
            .settings
            .iter()
            .map(|(name, row)| (name, if spoiler.is_some() { &row.if_absent } else { &row.default }));
        let logged = spoiler.map_or(&[][..], |spoiler| &spoiler.settings);
        let mut values: HashMap<String, Json> = base.map(|(name, value)| (name.clone(), value.clone())).collect();
        let rows: HashMap<&String, &SettingRow> = tables.settings.iter().map(|(name, row)| (name, row)).collect();
        for (name, value) in logged {
            let known = rows.get(name).zip(spoiler);
            let read = known.map(|(row, spoiler)| choices::logged(name, value, row, &spoiler.document, reading));
            values.insert(name.clone(), read.unwrap_or_else(|| value.clone()));
        }
        let mut settings = Self { values, tricks: Vec::new(), chosen: Vec::new(), unchecked: Vec::new() };

        let from_file = options.settings.as_ref().map(|path| file_choices(path, tables, reading)).unwrap_or_default();
        let typed = options.set.iter().map(|(name, value)| Choice {
            name: name.clone(),
            value: value.as_str().into(),
            span: None,
        });
        let mut named_tricks: HashMap<&str, bool> = HashMap::new();
        for choice in from_file.into_iter().chain(typed) {
            if let Err(problem) = settings.choose(&choice, tables, &mut named_tricks) {
                reading.report(problem);
            }
        }
        settings.tricks = settings.allowed_tricks(tables, spoiler, reading);
        for (name, on) in &mut settings.tricks {
            *on = named_tricks.get(name.as_str()).copied().or(options.tricks.map(|level| level > 0)).unwrap_or(*on);
        }
        // A log leaves out the amounts of a gate that it does not use, and zero would open a gate that the user changed.
        for (name, row) in &tables.settings {
            let of_changed_gate =
                GATES.iter().any(|(gate, prefix)| name.starts_with(prefix) && settings.is_chosen(gate));
            if of_changed_gate && !settings.is_chosen(name) && logged.iter().all(|(logged, _)| logged != name) {
                settings.values.insert(name.clone(), row.default.clone());
            }
        }
        for name in DRAWN.into_iter().filter(|name| settings.word(name) == "random") {
            if spoiler.is_none() || settings.is_chosen(name) {
                let problem =
                    Problem::error("bad-setting", None, format!("`{name}` is `random`, which is no one game"));
                reading.report(problem.help(format!("choose with `--set {name}=VALUE`, or give a spoiler log")));
            }
        }
        settings.correct();
        settings
    }

    fn choose<'t>(
        &mut self,
        choice: &Choice,
        tables: &'t Tables,
        tricks: &mut HashMap<&'t str, bool>,
    ) -> Result<(), Problem> {
        let Choice { name, value, span } = choice;
        let misfit = |expected| Problem::error("bad-setting", *span, format!("`{name}` takes {expected}, not {value}"));
        if let Some(trick) = tables.tricks.iter().find(|trick| trick.eq_ignore_ascii_case(name)) {
            tricks.insert(trick, coerce(value, &Json::Bool(false)).map_err(misfit)? == true);
        } else if let Some((name, row)) = tables.settings.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            let value = coerce(value, &row.default).map_err(misfit)?;
            check_words(name, *span, &value, &row.options)?;
            self.unchecked.extend((row.options.is_empty() && value != row.default).then(|| name.clone()));
            self.values.insert(name.clone(), value);
            self.chosen.push(name.clone());
        } else {
            let problem = Problem::error("unknown-setting", *span, format!("there is no setting or trick `{name}`"));
            return Err(problem.suggesting(name, known_names(tables)));
        }
        Ok(())
    }

    fn allowed_tricks(&self, tables: &Tables, spoiler: Option<&Spoiler>, reading: &mut Reading) -> Vec<(String, bool)> {
        let known: HashSet<&str> = tables.tricks.iter().map(String::as_str).collect();
        for name in self.list("allowed_tricks").filter(|name| !known.contains(name)) {
            let message = format!("`allowed_tricks` names `{name}`, which is not a trick");
            let problem = match spoiler.filter(|_| !self.is_chosen("allowed_tricks")) {
                Some(spoiler) => {
                    Problem::warning("unknown-setting", spoiler.document.find(&[name]), message).help(STALE)
                }
                None => Problem::error("unknown-setting", None, message),
            };
            reading.report(problem.suggesting(name, known.iter().copied()));
        }
        let allowed: HashSet<&str> = self.list("allowed_tricks").collect();
        tables.tricks.iter().map(|name| (name.clone(), allowed.contains(name.as_str()))).collect()
    }

    /// Makes the changes that the randomizer makes to its settings and does not log.
    fn correct(&mut self) {
        let leaves_forest =
            ["shuffle_hideout_entrances", "shuffle_overworld_entrances", "warp_songs", "spawn_positions"];
        if self.word("open_forest") == "closed"
            && (self.word("shuffle_interior_entrances") == "all" || leaves_forest.iter().any(|name| self.is_on(name)))
        {
            self.values.insert("open_forest".into(), "closed_deku".into());
        }
        if self.is_on("triforce_hunt") {
            self.values.insert("shuffle_ganon_bosskey".into(), "triforce".into());
        }
        if self.word("dungeon_shortcuts_choice") == "all" {
            self.values.insert("dungeon_shortcuts".into(), SHORTCUT_DUNGEONS[..].into());
        }
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        self.values.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub fn is_chosen(&self, name: &str) -> bool {
        self.chosen.iter().any(|chosen| chosen == name)
    }

    /// Whether a setting is true, not empty, or a word other than `off`.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| is_truthy(value) && value != "off")
    }

    pub fn word(&self, name: &str) -> &str {
        self.get(name).and_then(Json::as_str).unwrap_or("")
    }

    pub fn number(&self, name: &str) -> i64 {
        self.get(name).and_then(Json::as_i64).unwrap_or(0)
    }

    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.get(name).and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str)
    }

    pub fn lists(&self, name: &str, member: &str) -> bool {
        self.list(name).any(|listed| listed == member)
    }

    /// Whether `member` is in a list that its `_choice` setting can turn into everything.
    pub fn selects(&self, name: &str, member: &str) -> bool {
        self.word(&format!("{name}_choice")) == "all" || self.lists(name, member)
    }

    pub fn starting_items(&self) -> impl Iterator<Item = (&String, &Json)> {
        self.get("starting_items").and_then(Json::as_object).into_iter().flatten()
    }

    pub fn keysanity(&self) -> bool {
        !matches!(self.word("shuffle_smallkeys"), "vanilla" | "dungeon")
    }

    pub fn has_key_ring(&self, dungeon: &str) -> bool {
        self.word("shuffle_smallkeys") != "vanilla" && self.selects("key_rings", dungeon)
    }

    pub fn ring_gives_boss_key(&self, dungeon: &str) -> bool {
        self.is_on("keyring_give_bk") && dungeon.ends_with(" Temple") && self.has_key_ring(dungeon)
    }

    pub fn skips_child_zelda(&self) -> bool {
        self.starting_items().any(|(item, _)| item == "Zeldas Letter")
            && !self.lists("shuffle_child_trade", "Zeldas Letter")
    }

    pub fn tracks_time(&self) -> bool {
        ["shuffle_interior_entrances", "shuffle_overworld_entrances", "spawn_positions"]
            .iter()
            .any(|name| self.is_on(name))
    }

    pub fn shuffles_entrances(&self) -> bool {
        let others = [
            "shuffle_dungeon_entrances",
            "shuffle_bosses",
            "shuffle_grotto_entrances",
            "shuffle_gerudo_valley_river_exit",
            "owl_drops",
            "warp_songs",
        ];
        self.tracks_time() || others.iter().any(|name| self.is_on(name))
    }
}

/// Python's idea of truth.
pub fn is_truthy(value: &Json) -> bool {
    match value {
        Json::Null => false,
        Json::Bool(holds) => *holds,
        Json::Number(number) => number.as_f64() != Some(0.0),
        Json::String(text) => !text.is_empty(),
        Json::Array(members) => !members.is_empty(),
        Json::Object(members) => !members.is_empty(),
    }
}
