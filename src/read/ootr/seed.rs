//! What the randomizer draws for one game, taken from a spoiler log or else from the settings alone.

use std::path::{MAIN_SEPARATOR, Path};

use serde_json::Value as Json;

use super::choices::{Choice, file_choices};
use super::settings::{Settings, TRADE_ITEM};
use super::spoiler::{Quest, Spoiler, Trial};
use super::tables::Tables;
use super::version::Version;
use crate::model::Alternative;
use crate::read::{LoadOptions, Problem, Reading};

const TRIALS: [&str; 6] = ["Forest", "Fire", "Water", "Shadow", "Spirit", "Light"];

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
    world: &'static str,
    /// Sorted by name.
    pub dungeons: Vec<(String, Quest)>,
    pub trials: Vec<(String, Trial)>,
    pre_completed: Vec<String>,
    /// Every song with its notes. Where one comes twice, the first counts.
    pub songs: Vec<(String, String)>,
    /// The values that rules name and that follow from the settings. They hide settings of the same name.
    pub derived: Vec<(&'static str, Json)>,
    pub assumptions: Vec<String>,
    pub keep_switches: bool,
}

impl Seed {
    /// One for each player.
    pub fn read_all(data: &Path, tables: &Tables, options: &LoadOptions, reading: &mut Reading) -> Option<Vec<Self>> {
        let spoilers: Vec<Option<Spoiler>> = match &options.spoiler {
            Some(path) => Spoiler::read_all(path, reading)?.into_iter().map(Some).collect(),
            None => vec![None],
        };
        let from_file = options.settings.as_ref().map(|path| file_choices(path, tables, reading)).unwrap_or_default();
        let seeds = spoilers.into_iter().map(|spoiler| Self::read(data, tables, spoiler, &from_file, options, reading));
        let seeds: Vec<Self> = seeds.collect::<Option<_>>()?;
        for alternative in seeds.iter().flat_map(Self::other_worlds) {
            let known = &mut reading.sources.alternatives;
            match known.iter_mut().find(|known| known.set == alternative.set) {
                Some(known) => known.files.extend(alternative.files),
                None => known.push(alternative),
            }
        }
        Some(seeds)
    }

    fn read(
        data: &Path,
        tables: &Tables,
        spoiler: Option<Spoiler>,
        from_file: &[Choice],
        options: &LoadOptions,
        reading: &mut Reading,
    ) -> Option<Self> {
        let settings = Settings::read(tables, spoiler.as_ref(), from_file, options, reading);
        let songs =
            spoiler.iter().flat_map(|spoiler| &spoiler.songs).chain(&tables.randomizer.songs.0).cloned().collect();
        let world = if settings.word("logic_rules") == "glitched" { "Glitched World" } else { "World" };
        let mut seed = Self {
            settings,
            spoiler,
            world,
            dungeons: Vec::new(),
            trials: Vec::new(),
            pre_completed: Vec::new(),
            songs,
            derived: Vec::new(),
            assumptions: Vec::new(),
            keep_switches: options.keep_switches,
        };
        seed.note_what_is_not_drawn();
        seed.note_other_versions();
        let outcomes = [seed.choose_trials(), seed.derive()];
        reading.problems.extend(outcomes.into_iter().filter_map(Result::err));
        let names = dungeon_files(&data.join(world), reading)?;
        seed.choose_dungeons(&names).map_err(|problem| reading.report(problem)).ok()?;
        seed.choose_pre_completed().unwrap_or_else(|problem| reading.report(problem));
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

    /// The world files that it is made of, from the `data` folder.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let dungeons =
            self.dungeons.iter().map(|(name, quest)| (name.as_str(), if *quest == Quest::Mq { " MQ" } else { "" }));
        let names = [("Overworld", ""), ("Bosses", "")].into_iter().chain(dungeons);
        names.map(|(name, suffix)| format!("{}{MAIN_SEPARATOR}{name}{suffix}.json", self.world))
    }

    pub fn is_in_multiworld(&self) -> bool {
        self.spoiler.as_ref().is_some_and(|spoiler| spoiler.world_count > 1)
    }

    pub fn is_master_quest(&self, dungeon: &str) -> bool {
        self.dungeons.iter().any(|(name, quest)| name == dungeon && *quest == Quest::Mq)
    }

    pub fn is_pre_completed(&self, dungeon: &str) -> bool {
        self.pre_completed.iter().any(|name| name == dungeon)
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
        let notes = [
            (true, "items are in their vanilla places, since no spoiler log was given"),
            (settings.shuffles_entrances(), "entrances lead where they do in the original game"),
            (settings.is_on("triforce_hunt"), "no Triforce Piece is placed"),
            (settings.is_on("shuffle_individual_ocarina_notes"), "no ocarina button is placed"),
        ];
        self.assumptions.extend(notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned()));
    }

    fn note_other_versions(&mut self) {
        let (release, newest) = (self.settings.version.release(), Version::NEWEST);
        if release > newest {
            self.assumptions.push(format!("the code of OoT Randomizer {release} does what that of {newest} does"));
        }
        let logged = self.spoiler.as_ref().and_then(|spoiler| spoiler.version).map(Version::release);
        if let Some(logged) = logged.filter(|&logged| logged != release) {
            self.assumptions
                .push(format!("the log is from OoT Randomizer {logged}, and is read as one from {release}"));
        }
    }

    fn choose_trials(&mut self) -> Result<(), Problem> {
        let count = usize::try_from(self.settings.number("trials")).unwrap_or(0);
        let logged = self.spoiler.as_ref().map_or(&[][..], |spoiler| &spoiler.trials);
        let logged_count = logged.iter().filter(|(_, trial)| *trial == Trial::Active).count();
        let is_as_logged = !logged.is_empty() && (!self.settings.is_chosen("trials") || count == logged_count);
        let all = |trial| TRIALS.iter().map(|&name| (name.to_owned(), trial)).collect();
        self.trials = all(Trial::Inactive);
        if let Some(named) = &self.settings.named_trials {
            for name in named {
                let Some(index) = TRIALS.iter().position(|trial| trial.eq_ignore_ascii_case(name)) else {
                    let problem = Problem::error("bad-setting", None, format!("there is no trial `{name}`"));
                    return Err(problem.suggesting(name, TRIALS).help("`trials` takes a number, or the active trials"));
                };
                self.trials[index].1 = Trial::Active;
            }
        } else if is_as_logged {
            self.trials = logged.to_vec();
        } else if count >= TRIALS.len() {
            self.trials = all(Trial::Active);
        } else if count > 0 {
            let message = format!("`trials` is {count}, which does not say which trials");
            let help = format!("name them, as in `--set trials={}`, or give a spoiler log", TRIALS[..count].join(","));
            return Err(Problem::error("bad-setting", None, message)
                .help("set it to their names, or give a spoiler log")
                .usage(help));
        }
        Ok(())
    }

    fn choose_pre_completed(&mut self) -> Result<(), Problem> {
        let (settings, mode, specific) = (&self.settings, "empty_dungeons_mode", "empty_dungeons_specific");
        let is_chosen = settings.is_chosen(mode) || settings.is_chosen(specific);
        self.pre_completed = match (&self.spoiler, settings.word(mode)) {
            (Some(spoiler), _) if !is_chosen => {
                spoiler.pre_completed.iter().filter(|(_, is_done)| *is_done).map(|(name, _)| name.clone()).collect()
            }
            (_, word) if matches!(word, "" | "none" | "specific") || settings.is_on(specific) => {
                settings.list(specific).map(str::to_owned).collect()
            }
            (_, other) => {
                let message = format!("`{mode}` is `{other}`, which does not say which dungeons");
                let help = format!("use `none`, or name them: `--set '{specific}=Deku Tree,Fire Temple'`");
                let problem = Problem::error("bad-setting", None, message);
                return Err(problem.help(format!("use `none`, or name them in `{specific}`")).usage(help));
            }
        };
        let names = || self.dungeons.iter().map(|(name, _)| name.as_str());
        match self.pre_completed.iter().find(|chosen| is_chosen && names().all(|name| name != *chosen)) {
            Some(unknown) => Err(unknown_dungeon(unknown, names())),
            None => Ok(()),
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
                    let problem = Problem::error("bad-setting", None, message);
                    return Err(problem
                        .help("use `vanilla` or `mq`, or name them in `mq_dungeons_specific`")
                        .usage(help));
                }
            };
            if let Some(unknown) =
                chosen.iter().find(|chosen| !names.iter().any(|name| name.eq_ignore_ascii_case(chosen)))
            {
                return Err(unknown_dungeon(unknown, names.iter().map(String::as_str)));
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

    fn derive(&mut self) -> Result<(), Problem> {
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
            (TRADE_ITEM, trade_item.clone().unwrap_or_default().into()),
        ];
        trade_item.map(drop)
    }

    /// The item that the adult trade starts with. No log records it, but it is the one that was placed, if only one was.
    fn adult_trade_item(&mut self) -> Result<Option<&'static str>, Problem> {
        let settings = &self.settings;
        let known = |item: &str| ADULT_TRADE_ITEMS.into_iter().find(|trade| trade.eq_ignore_ascii_case(item));
        if let Some(item) = &settings.trade_item {
            let problem = Problem::error("bad-setting", None, format!("`{item}` is not an item of the adult trade"));
            return known(item).map(Some).ok_or_else(|| problem.suggesting(item, ADULT_TRADE_ITEMS));
        }
        if settings.is_on("adult_trade_shuffle") || !settings.is_on("adult_trade_start") {
            return Ok(None);
        }
        let allowed: Vec<&str> =
            ADULT_TRADE_ITEMS.into_iter().filter(|item| settings.lists("adult_trade_start", item)).collect();
        let Some(spoiler) = &self.spoiler else { return Ok(allowed.first().copied()) };
        let placed: Vec<&str> = spoiler.own_items.iter().filter_map(|item| known(item)).collect();
        let starting = settings.starting_items().find_map(|(item, _)| known(item));
        let Some(first) = placed.first().copied().or(starting).or(allowed.first().copied()) else { return Ok(None) };
        // A starting item takes the place of a placed one, which may have been the one that was drawn.
        let candidates = if placed.is_empty() || starting.is_some() { &allowed } else { &placed };
        if candidates.iter().any(|&other| other != first) {
            self.assumptions.push(format!(
                "the adult trade starts with the {first}; the log does not say, and `{TRADE_ITEM}` can be set"
            ));
        }
        Ok(Some(first))
    }
}

fn unknown_dungeon<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Problem {
    Problem::error("bad-setting", None, format!("there is no dungeon `{name}`")).suggesting(name, known)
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
