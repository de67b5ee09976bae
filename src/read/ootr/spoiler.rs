//! The parts of a spoiler log that define a game.

use std::num::NonZeroUsize;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::version::Version;
use crate::model::Span;
use crate::read::json::{Document, Members};
use crate::read::{Problem, Reading};

/// What a log says of one world.
pub struct Spoiler {
    pub document: Document,
    pub version: Option<Version>,
    /// Which world this is, from 0.
    pub player: usize,
    pub world_count: usize,
    /// What the player chose, followed by what was drawn at random.
    pub settings: Vec<(String, Json)>,
    pub dungeons: Vec<(String, Quest)>,
    pub pre_completed: Vec<(String, bool)>,
    pub trials: Vec<(String, Trial)>,
    pub songs: Vec<(String, String)>,
    pub entrances: Vec<(String, Destination)>,
    pub locations: Vec<(String, Placed)>,
    /// The items that are placed for this player, in any world.
    pub own_items: Vec<String>,
    /// Checks whose items are handed over when the game starts.
    pub skipped: Vec<(String, IgnoredAny)>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Quest {
    Vanilla,
    Mq,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Trial {
    Active,
    Inactive,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a region, or an object with `region` and `from`")]
pub enum Destination {
    /// A house, grotto or grave, which has only one way in.
    Interior(String),
    Exit {
        region: String,
        from: String,
    },
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected an item, or an object with `item` and perhaps whole numbers as `price` and `player`"
)]
pub enum Placed {
    Item(String),
    Record { item: String, price: Option<i64>, player: Option<NonZeroUsize> },
}

impl Placed {
    pub fn item(&self) -> &str {
        let (Self::Item(item) | Self::Record { item, .. }) = self;
        item
    }

    /// Whose item it is, from 0, if the log says.
    pub fn player(&self) -> Option<usize> {
        match self {
            Self::Item(_) => None,
            Self::Record { player, .. } => player.map(|number| number.get() - 1),
        }
    }

    pub fn price(&self) -> Option<i64> {
        match self {
            Self::Item(_) => None,
            Self::Record { price, .. } => *price,
        }
    }
}

/// The most worlds that the randomizer generates.
const MAX_WORLDS: u64 = 255;

impl Spoiler {
    /// One for each world.
    pub fn read_all(path: &Path, reading: &mut Reading) -> Option<Vec<Self>> {
        let document = Document::open(path, reading)?;
        let Members(parts) = document.parse(&document.text, "an OoT Randomizer spoiler log", reading)?;
        let mut sections = Sections { document: &document, parts, reading, sound: true };
        if let Some(missing) = ["settings", "locations"].into_iter().find(|name| sections.get(name).is_none()) {
            let message =
                format!("`{}` has no `{missing}`, so it is not an OoT Randomizer spoiler log", path.display());
            let help = "give the `_Spoiler.json` file that the randomizer writes when `create_spoiler` is on";
            reading.report(Problem::error("wrong-format", None, message).help(help));
            return None;
        }
        let settings: Vec<(String, Json)> = sections.read("settings");
        let count = settings.iter().find(|(name, _)| name == "world_count").and_then(|(_, count)| count.as_u64());
        let world_count = count.unwrap_or(1).max(1);
        if world_count > MAX_WORLDS {
            let message = format!("a multiworld has at most {MAX_WORLDS} worlds, not {world_count}");
            reading.report(Problem::error("limit", document.find(&["world_count"]), message));
            return None;
        }
        let (version, world_count) = (sections.get(":version"), world_count as usize);
        let version = version.and_then(|text| serde_json::from_str(text).ok());
        let mut worlds = Vec::new();
        for (player, parts) in sections.by_world(world_count)?.into_iter().enumerate() {
            sections.parts = parts;
            worlds.push(Self {
                document: document.clone(),
                version,
                player,
                world_count,
                settings: settings.iter().cloned().chain(sections.read("randomized_settings")).collect(),
                dungeons: sections.read("dungeons"),
                pre_completed: sections.read("empty_dungeons"),
                trials: sections.read("trials"),
                songs: sections.read("songs"),
                entrances: sections.read("entrances"),
                locations: sections.read("locations"),
                own_items: Vec::new(),
                skipped: sections.read(":skipped_locations"),
            });
        }
        let is_sound = sections.sound;
        hand_out_items(&mut worlds).map_err(|problem| reading.report(problem)).ok()?;
        is_sound.then_some(worlds)
    }

    /// Where this world's part of `section` has `keys`. Scans the file, so call it for messages only.
    pub fn find(&self, section: &str, keys: &[&str]) -> Span {
        let world = (self.world_count > 1).then(|| world_name(self.player));
        let path: Vec<&str> = [section].into_iter().chain(world.as_deref()).chain(keys.iter().copied()).collect();
        self.document.find(&path)
    }
}

/// What a log calls the world of `player`.
pub fn world_name(player: usize) -> String {
    format!("World {}", player + 1)
}

/// Fills in each world's `own_items`.
fn hand_out_items(worlds: &mut [Spoiler]) -> Result<(), Problem> {
    let mut owned: Vec<Vec<String>> = vec![Vec::new(); worlds.len()];
    for world in worlds.iter() {
        for (check, placed) in &world.locations {
            let owner = placed.player().unwrap_or(world.player);
            let Some(items) = owned.get_mut(owner) else {
                let message = format!("`{check}` holds an item of player {}, who has no world in this log", owner + 1);
                return Err(Problem::error("unknown-name", world.find("locations", &[check, "player"]), message));
            };
            items.push(placed.item().to_owned());
        }
    }
    worlds.iter_mut().zip(owned).for_each(|(world, items)| world.own_items = items);
    Ok(())
}

/// The sections that a multiworld's log divides by world.
const BY_WORLD: [&str; 8] = [
    "randomized_settings",
    "dungeons",
    "empty_dungeons",
    "trials",
    "songs",
    "entrances",
    "locations",
    ":skipped_locations",
];

type Parts<'a> = Vec<(String, &'a RawValue)>;

struct Sections<'a> {
    document: &'a Document,
    parts: Parts<'a>,
    reading: &'a mut Reading,
    sound: bool,
}

impl<'a> Sections<'a> {
    fn get(&self, name: &str) -> Option<&'a str> {
        self.parts.iter().rfind(|(key, _)| key == name).map(|(_, part)| part.get())
    }

    fn read<T: Deserialize<'a>>(&mut self, name: &str) -> Vec<(String, T)> {
        let Some(part) = self.get(name) else { return Vec::new() };
        let entries = self.document.parse(part, &format!("the `{name}` of a spoiler log"), self.reading);
        self.sound &= entries.is_some();
        entries.map_or_else(Vec::new, |Members(entries)| entries)
    }

    /// The sections of each world, as a log of that world alone would have them.
    fn by_world(&mut self, count: usize) -> Option<Vec<Parts<'a>>> {
        if count == 1 {
            return Some(vec![self.parts.clone()]);
        }
        let mut worlds: Vec<Parts> = vec![Vec::new(); count];
        let names: Vec<String> = (0..count).map(world_name).collect();
        for section in BY_WORLD {
            let parts: Parts = self.read(section);
            let stray = parts.iter().map(|(name, _)| name).find(|name| !names.contains(name));
            let missing = names.iter().find(|&name| parts.iter().all(|(own, _)| own != name));
            let complaint = match (stray, missing) {
                (Some(stray), _) => Some(format!("has `{stray}`, which is not one of them")),
                (_, Some(missing)) if section == "locations" || !parts.is_empty() => {
                    Some(format!("has no `{missing}`"))
                }
                _ => None,
            };
            if let Some(complaint) = complaint.filter(|_| self.sound) {
                let message = format!("this log is of {count} worlds, but its `{section}` {complaint}");
                self.reading.report(Problem::error("wrong-format", self.document.find(&[section]), message));
                return None;
            }
            for (name, part) in parts {
                worlds[names.iter().position(|own| *own == name)?].push((section.to_owned(), part));
            }
        }
        Some(worlds)
    }
}
