//! What the randomizer draws for one game, taken from a spoiler log or else from the settings alone.

use std::path::Path;

use serde_json::Value as Json;

use super::settings::Settings;
use super::spoiler::{Quest, Spoiler, Trial};
use super::tables::Tables;
use crate::model::Alternative;
use crate::read::{LoadOptions, Problem, Reading};

const TRIALS: [&str; 6] = ["Forest", "Fire", "Water", "Shadow", "Spirit", "Light"];

/// The buttons that each song uses in the original game.
const MELODIES: [(&str, &str); 12] = [
    ("Zeldas Lullaby", "<^>"),
    ("Eponas Song", "^<>"),
    ("Sarias Song", "v><"),
    ("Suns Song", ">v^"),
    ("Song of Time", ">Av"),
    ("Song of Storms", "Av^"),
    ("Minuet of Forest", "A^<>"),
    ("Bolero of Fire", "vA>"),
    ("Serenade of Water", "Av><"),
    ("Requiem of Spirit", "Av>"),
    ("Nocturne of Shadow", "<>Av"),
    ("Prelude of Light", "^><"),
];

const ADULT_TRADE_ITEMS: [&str; 11] = [
    "Pocket Egg",
    "Pocket Cucco",
    "Cojiro",
    "Odd Mushroom",
    "Odd Potion",
    "Poachers Saw",
    "Broken Sword",
    "Prescription",
    "Eyeball Frog",
    "Eyedrops",
    "Claim Check",
];

pub struct Seed {
    pub settings: Settings,
    pub spoiler: Option<Spoiler>,
    /// The folder of `data` that holds the world files.
    pub world: &'static str,
    /// Sorted by name.
    pub dungeons: Vec<(String, Quest)>,
    pub trials: Vec<(String, Trial)>,
    /// The values that rules name and that follow from the settings. They hide settings of the same name.
    pub derived: Vec<(&'static str, Json)>,
    pub assumptions: Vec<String>,
    pub keep_switches: bool,
}

impl Seed {
    pub fn read(data: &Path, tables: &Tables, options: &LoadOptions, reading: &mut Reading) -> Option<Self> {
        let spoiler = match &options.spoiler {
            Some(path) => Some(Spoiler::read(path, reading)?),
            None => None,
        };
        let settings = Settings::read(tables, spoiler.as_ref(), options, reading);
        let world = if settings.word("logic_rules") == "glitched" { "Glitched World" } else { "World" };
        let mut seed = Self {
            settings,
            spoiler,
            world,
            dungeons: Vec::new(),
            trials: Vec::new(),
            derived: Vec::new(),
            assumptions: Vec::new(),
            keep_switches: options.keep_switches,
        };
        seed.note_what_is_not_drawn();
        seed.choose_trials();
        seed.derive();
        let names = dungeon_files(&data.join(world), reading)?;
        seed.choose_dungeons(&names).map_err(|problem| reading.report(problem)).ok()?;
        reading.sources.alternatives = seed.other_worlds();
        Some(seed)
    }

    /// The normal, Master Quest and glitched worlds, with the files of each that this seed leaves out.
    fn other_worlds(&self) -> Vec<Alternative> {
        let worlds = [
            ("World", Quest::Vanilla, [("logic_rules", "glitchless"), ("mq_dungeons_mode", "vanilla")]),
            ("World", Quest::Mq, [("logic_rules", "glitchless"), ("mq_dungeons_mode", "mq")]),
            ("Glitched World", Quest::Vanilla, [("logic_rules", "glitched"), ("mq_dungeons_mode", "vanilla")]),
        ];
        let others = worlds.into_iter().filter_map(|(world, quest, [rules, mode])| {
            let (is_other, suffix) = (world != self.world, if quest == Quest::Mq { " MQ" } else { "" });
            let dungeons = self.dungeons.iter().filter(|(_, own)| is_other || *own != quest);
            let shared = ["Overworld", "Bosses"].into_iter().filter(|_| is_other).map(str::to_owned);
            let names = dungeons.map(|(name, _)| format!("{name}{suffix}")).chain(shared);
            let mut files: Vec<String> = names.map(|name| format!("{world}/{name}.json")).collect();
            files.first()?;
            files.push(super::HELPERS.to_owned());
            let needs_mode = self.dungeons.iter().any(|(_, own)| *own != quest);
            let set = [is_other.then_some(rules), needs_mode.then_some(mode)].into_iter().flatten();
            Some(Alternative { set: set.map(|(name, value)| (name.into(), value.into())).collect(), files })
        });
        others.collect()
    }

    pub fn is_master_quest(&self, dungeon: &str) -> bool {
        self.dungeons.iter().any(|(name, quest)| name == dungeon && *quest == Quest::Mq)
    }

    pub fn is_pre_completed(&self, dungeon: &str) -> bool {
        self.spoiler.iter().flat_map(|spoiler| &spoiler.pre_completed).any(|(name, empty)| name == dungeon && *empty)
    }

    /// Every song with its notes. Where one comes twice, the first counts.
    pub fn songs(&self) -> impl Iterator<Item = (&str, &str)> {
        let logged = self.spoiler.iter().flat_map(|spoiler| &spoiler.songs);
        logged.map(|(song, notes)| (song.as_str(), notes.as_str())).chain(MELODIES)
    }

    /// A derived value or a setting.
    pub fn value(&self, name: &str) -> Option<&Json> {
        let derived = self.derived.iter().find(|(derived, _)| *derived == name);
        derived.map(|(_, value)| value).or_else(|| self.settings.get(name))
    }

    fn note_what_is_not_drawn(&mut self) {
        if self.spoiler.is_some() {
            return;
        }
        let settings = &self.settings;
        let from_menus =
            ["starting_equipment", "starting_inventory", "starting_songs"].iter().any(|list| settings.is_on(list));
        let notes = [
            (true, "items are in their vanilla places, since no spoiler log was given"),
            (settings.shuffles_entrances(), "entrances lead where they do in the original game"),
            (settings.is_on("triforce_hunt"), "no Triforce Piece is placed"),
            (!matches!(settings.word("empty_dungeons_mode"), "" | "none"), "no dungeon is pre-completed"),
            (
                from_menus,
                "of the settings that give starting items, only `starting_items` and `starting_hearts` are read",
            ),
        ];
        self.assumptions.extend(notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned()));
    }

    fn choose_trials(&mut self) {
        let logged =
            self.spoiler.as_ref().filter(|spoiler| !spoiler.trials.is_empty() && !self.settings.is_chosen("trials"));
        if let Some(spoiler) = logged {
            self.trials = spoiler.trials.clone();
            return;
        }
        let active = usize::try_from(self.settings.number("trials")).unwrap_or(0);
        let state = |index| if index < active { Trial::Active } else { Trial::Inactive };
        self.trials = TRIALS.iter().enumerate().map(|(index, &trial)| (trial.to_owned(), state(index))).collect();
        if (1..TRIALS.len()).contains(&active) {
            self.assumptions.push(format!("the active trials are {}", TRIALS[..active].join(", ")));
        }
    }

    fn choose_dungeons(&mut self, names: &[String]) -> Result<(), Problem> {
        let settings = &self.settings;
        let (mode, specific) = ("mq_dungeons_mode", "mq_dungeons_specific");
        let mut dungeons = self.spoiler.as_ref().map(|spoiler| spoiler.dungeons.clone()).unwrap_or_default();
        if dungeons.is_empty() || settings.is_chosen(mode) || settings.is_chosen(specific) {
            // Naming dungeons is enough to choose them.
            let mode = if settings.is_chosen(specific) && !settings.is_chosen(mode) {
                "specific"
            } else {
                settings.word(mode)
            };
            let chosen: Vec<&str> = match mode {
                "" | "vanilla" => Vec::new(),
                "mq" => names.iter().map(String::as_str).collect(),
                "specific" => settings.list(specific).collect(),
                other => {
                    let message = format!("`mq_dungeons_mode` is `{other}`, which does not say which dungeons");
                    let help =
                        "use `vanilla` or `mq`, or name them: `--set 'mq_dungeons_specific=Deku Tree,Ice Cavern'`";
                    return Err(Problem::error("bad-setting", None, message).help(help));
                }
            };
            if let Some(unknown) =
                chosen.iter().find(|chosen| !names.iter().any(|name| name.eq_ignore_ascii_case(chosen)))
            {
                let problem = Problem::error("bad-setting", None, format!("there is no dungeon `{unknown}`"));
                return Err(problem.suggesting(unknown, names.iter().map(String::as_str)));
            }
            let quest = |name: &str| {
                if chosen.iter().any(|mq| mq.eq_ignore_ascii_case(name)) { Quest::Mq } else { Quest::Vanilla }
            };
            dungeons = names.iter().map(|name| (name.clone(), quest(name))).collect();
        }
        if settings.word("logic_rules") == "glitched" && dungeons.iter().any(|(_, quest)| *quest == Quest::Mq) {
            return Err(Problem::error(
                "bad-setting",
                None,
                "OoT Randomizer has no glitched logic for Master Quest dungeons",
            ));
        }
        dungeons.sort_by(|(left, _), (right, _)| left.cmp(right));
        self.dungeons = dungeons;
        Ok(())
    }

    fn derive(&mut self) {
        let trade_item = self.adult_trade_item();
        let settings = &self.settings;
        let interiors = settings.is_on("shuffle_interior_entrances");
        let keeps_trade_items =
            interiors || settings.is_on("shuffle_overworld_entrances") || settings.is_on("adult_trade_shuffle");
        self.derived = vec![
            ("keysanity", settings.keysanity().into()),
            ("shuffle_silver_rupees", (settings.word("shuffle_silver_rupees") != "vanilla").into()),
            ("shuffle_interior_entrances", interiors.into()),
            ("shuffle_special_interior_entrances", (settings.word("shuffle_interior_entrances") == "all").into()),
            ("shuffle_dungeon_entrances", settings.is_on("shuffle_dungeon_entrances").into()),
            ("shuffle_special_dungeon_entrances", (settings.word("shuffle_dungeon_entrances") == "all").into()),
            ("entrance_shuffle", settings.shuffles_entrances().into()),
            ("ensure_tod_access", settings.tracks_time().into()),
            ("disable_trade_revert", keeps_trade_items.into()),
            ("skip_child_zelda", settings.skips_child_zelda().into()),
            ("selected_adult_trade_item", trade_item.into()),
        ];
    }

    /// The item that the adult trade starts with. No log records it, so it is taken to be the first one in the game.
    fn adult_trade_item(&mut self) -> Option<&'static str> {
        if self.settings.is_on("adult_trade_shuffle") || !self.settings.is_on("adult_trade_start") {
            return None;
        }
        let Some(spoiler) = &self.spoiler else { return Some(ADULT_TRADE_ITEMS[0]) };
        let placed = spoiler.locations.iter().map(|(_, placed)| placed.item());
        let starting = self.settings.starting_items().map(|(item, _)| item.as_str());
        let mut found =
            placed.chain(starting).filter_map(|item| ADULT_TRADE_ITEMS.into_iter().find(|&trade| trade == item));
        let first = found.next()?;
        if found.any(|other| other != first) {
            self.assumptions
                .push(format!("the adult trade starts with the {first}; the log holds several and does not say which"));
        }
        Some(first)
    }
}

/// The dungeons that a folder of world files describes.
fn dungeon_files(world: &Path, reading: &mut Reading) -> Option<Vec<String>> {
    let files = reading.list(world)?;
    let names = files.iter().filter_map(|file| Some(file.file_name()?.to_str()?.strip_suffix(".json")?.to_owned()));
    let is_dungeon = |name: &String| {
        !(matches!(name.as_str(), "Overworld" | "Bosses") || name.ends_with(" MQ") || name.starts_with('.'))
    };
    Some(names.filter(is_dungeon).collect())
}
