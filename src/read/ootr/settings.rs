//! The value of every setting and trick, and what follows from them.

use std::cell::Cell;

use hashbrown::{HashMap, HashSet};
use serde_json::Value as Json;

use super::choices::{self, Choice, Origin, check_words, coerce, known_names};
use super::layers::{Layers, RANDOMIZE};
use super::menus;
use super::spoiler::Spoiler;
use super::tables::{STALE, Tables};
use super::version::{Difference, Version};
use crate::read::{Level, LoadOptions, Problem, Reading};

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

/// The flags that have a setting drawn at random, each with that setting.
const DRAWING: [(&str, &str); 3] =
    [("trials_random", "trials"), ("chicken_count_random", "chicken_count"), ("big_poe_count_random", "big_poe_count")];

/// What the randomizer draws and rules read, though it is no setting and no log records it.
pub const TRADE_ITEM: &str = "selected_adult_trade_item";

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
    pub version: Version,
    layers: Layers,
    /// Every trick in the table's order, and whether it is in logic.
    pub tricks: Vec<(String, bool)>,
    /// The settings that the user gave a value which the table could not vouch for.
    pub unchecked: Vec<String>,
    /// The active trials, if the user named them rather than counted them.
    pub named_trials: Option<Vec<String>>,
    /// The user's word for [`TRADE_ITEM`].
    pub trade_item: Option<String>,
    doubts: Vec<Doubt>,
    /// The words that each setting can be or list, where the table says.
    options: HashMap<String, Vec<String>>,
}

/// A setting for which the log has an unknown word, or none. That matters only if logic reads the setting.
struct Doubt {
    setting: String,
    problem: Problem,
    is_read: Cell<bool>,
}

impl Settings {
    /// `from_file` are the choices of the settings file.
    pub fn read(
        tables: &Tables,
        spoiler: Option<&Spoiler>,
        from_file: &[Choice],
        options: &LoadOptions,
        reading: &mut Reading,
    ) -> Self {
        let mut doubts = Vec::new();
        let logged = spoiler.map(|spoiler| logged_values(spoiler, tables, &mut doubts, reading));
        let mut settings = Self {
            version: tables.randomizer.version,
            layers: Layers::new(tables, logged),
            tricks: Vec::new(),
            unchecked: Vec::new(),
            named_trials: None,
            trade_item: None,
            doubts,
            options: tables.settings.iter().map(|(name, row)| (name.clone(), row.words())).collect(),
        };
        let typed = options.set.iter().map(|(name, value)| Choice {
            name: name.clone(),
            value: value.as_str().into(),
            span: None,
            origin: Origin::Pinned,
        });
        let mut named_tricks: HashMap<&str, bool> = HashMap::new();
        for choice in from_file.iter().cloned().chain(typed) {
            if let Err(problem) = settings.choose(choice, tables, &mut named_tricks) {
                reading.report(problem);
            }
        }
        settings.layers.reset_disabled(tables, reading);
        for name in tables.randomizer.drawn.iter().filter(|name| settings.layers.is_unrecorded(name, tables)) {
            let message = format!("`{name}` was drawn by `{RANDOMIZE}`, and the log does not record what it came to");
            let problem = Problem::error("bad-setting", None, message)
                .help("set it yourself")
                .usage(format!("give it with `--set {name}=VALUE`"));
            settings.doubts.push(Doubt { setting: name.clone(), problem, is_read: Cell::new(false) });
        }
        settings.tricks = settings.allowed_tricks(tables, spoiler, reading);
        for (name, on) in &mut settings.tricks {
            *on = named_tricks.get(name.as_str()).copied().or(options.tricks.map(|level| level > 0)).unwrap_or(*on);
        }
        settings.refuse_draws(spoiler.is_some(), reading);
        let starting_items = menus::starting_items(&settings, spoiler, tables, reading);
        settings.set("starting_items", starting_items);
        settings.correct();
        settings
    }

    fn choose<'t>(
        &mut self,
        choice: Choice,
        tables: &'t Tables,
        tricks: &mut HashMap<&'t str, bool>,
    ) -> Result<(), Problem> {
        let Choice { name, value, span, .. } = &choice;
        let misfit = |expected| Problem::error("bad-setting", *span, format!("`{name}` takes {expected}, not {value}"));
        if let Some(trick) = tables.tricks.iter().find(|trick| trick.eq_ignore_ascii_case(name)) {
            tricks.insert(trick, coerce(value, &Json::Bool(false)).map_err(misfit)? == true);
        } else if let Some((name, row)) = tables.settings.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            let mut read = coerce(value, &row.default);
            if name == "trials" {
                let names = coerce(value, &Json::Array(Vec::new())).ok().filter(|_| read.is_err());
                self.named_trials = names.and_then(|names| serde_json::from_value(names).ok());
                read = self.named_trials.as_ref().map_or(read, |names| Ok(names.len().into()));
            }
            let value = read.map_err(misfit)?;
            check_words(name, *span, &value, &row.options)?;
            if row.options.is_empty() && value != row.default {
                self.unchecked.push(name.clone());
            }
            self.doubts.retain(|doubt| doubt.setting != *name);
            self.layers.give(Choice { name: name.clone(), value, ..choice });
        } else if name == TRADE_ITEM {
            self.trade_item = value.as_str().map(|item| item.trim().to_owned());
        } else {
            let problem = Problem::error("unknown-setting", *span, format!("there is no setting or trick `{name}`"));
            return Err(problem.suggesting(name, known_names(tables)));
        }
        Ok(())
    }

    /// Refuses each setting that leaves a part of the logic to chance, unless the log says what was drawn for it.
    fn refuse_draws(&self, has_log: bool, reading: &mut Reading) {
        let is_undrawn = |name: &str| !has_log || self.is_chosen(name);
        let mut refuse = |name: &str, value: &str, choice: String| {
            let problem = Problem::error("bad-setting", None, format!("`{name}` is `{value}`, which is no one game"));
            reading.report(
                problem
                    .help(format!("set `{choice}`, or give a spoiler log"))
                    .usage(format!("choose with `--set {choice}`, or give a spoiler log")),
            );
        };
        for name in DRAWN.into_iter().filter(|name| self.word(name) == "random" && is_undrawn(name)) {
            refuse(name, "random", format!("{name}=VALUE"));
        }
        for (flag, drawn) in DRAWING {
            if self.is_on(flag) && is_undrawn(flag) && !self.layers.is_pinned(drawn) {
                refuse(flag, "true", format!("{drawn}=VALUE"));
            }
        }
        if self.is_on(RANDOMIZE) && is_undrawn(RANDOMIZE) {
            refuse(RANDOMIZE, "true", format!("{RANDOMIZE}=false"));
        }
        // Melodies matter only when their notes must be found.
        if self.is_on("shuffle_individual_ocarina_notes") && self.is_on("ocarina_songs") && is_undrawn("ocarina_songs")
        {
            refuse("ocarina_songs", self.word("ocarina_songs"), "ocarina_songs=off".to_owned());
        }
    }

    /// Reports the doubts about the settings that have been read.
    pub fn report_doubts(&self, reading: &mut Reading) {
        let read = self.doubts.iter().filter(|doubt| doubt.is_read.get());
        reading.problems.extend(read.map(|doubt| doubt.problem.clone()));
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
        let can_leave_forest = self.word("shuffle_interior_entrances") == "all"
            || leaves_forest.iter().any(|name| self.is_on(name))
            || (self.version.has(Difference::BossShuffleOpensForest) && self.is_on("shuffle_bosses"));
        if self.word("open_forest") == "closed" && can_leave_forest {
            self.set("open_forest", "closed_deku");
        }
        if self.is_on("triforce_hunt") {
            self.set("shuffle_ganon_bosskey", "triforce");
        }
        if self.word("dungeon_shortcuts_choice") == "all" {
            self.set("dungeon_shortcuts", &SHORTCUT_DUNGEONS[..]);
        }
    }

    fn set(&mut self, name: &str, value: impl Into<Json>) {
        self.layers.values.insert(name.to_owned(), value.into());
    }

    pub fn get(&self, name: &str) -> Option<&Json> {
        for doubt in self.doubts.iter().filter(|doubt| doubt.setting == name) {
            doubt.is_read.set(true);
        }
        self.layers.values.get(name)
    }

    pub fn options(&self, name: &str) -> Vec<&str> {
        self.options.get(name).into_iter().flatten().map(String::as_str).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.layers.values.keys().map(String::as_str)
    }

    /// Whether the user has a say in the setting, rather than the log or the default alone.
    pub fn is_chosen(&self, name: &str) -> bool {
        self.layers.is_chosen(name)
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
        self.is_on("keyring_give_bk")
            && dungeon.ends_with(" Temple")
            && (self.has_key_ring(dungeon) || self.version.has(Difference::AnyRingGivesBossKey))
    }

    pub fn skips_child_zelda(&self) -> bool {
        match self.get("shuffle_child_trade") {
            // It is one word until 7.1.49, and a list of items from then on.
            Some(Json::String(word)) => word == "skip_child_zelda",
            _ => {
                self.starting_items().any(|(item, _)| item == "Zeldas Letter")
                    && !self.lists("shuffle_child_trade", "Zeldas Letter")
            }
        }
    }

    pub fn starts_with_gerudo_card(&self) -> bool {
        self.version.has(Difference::FreeGerudoCard)
            && self.word("gerudo_fortress") == "open"
            && !self.is_on("shuffle_gerudo_card")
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

/// The log's settings, each as the type that the table gives it.
fn logged_values(
    spoiler: &Spoiler,
    tables: &Tables,
    doubts: &mut Vec<Doubt>,
    reading: &mut Reading,
) -> Vec<(String, Json)> {
    let mut values = spoiler.settings.clone();
    for (name, value) in &mut values {
        let Some((_, row)) = tables.settings.iter().find(|(known, _)| known == name) else { continue };
        *value = choices::logged(value, row).unwrap_or_else(|expected| {
            let message = format!("`{name}` takes {expected}, not {value}");
            reading.report(Problem::error("bad-setting", spoiler.document.find(&[name]), message));
            row.default.clone()
        });
        if let (false, Err(problem)) = (choices::is_free(value, row), check_words(name, None, value, &row.options)) {
            // The randomizer passes over a stray member of a list too, and some versions write such lists.
            let level = if value.is_array() { Level::Warning } else { Level::Error };
            let problem = Problem { level, span: Some(spoiler.document.find(&[name])), ..problem };
            doubts.push(Doubt { setting: name.clone(), problem, is_read: Cell::new(false) });
        }
    }
    values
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
