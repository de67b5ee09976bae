//! The parts of a spoiler log that define a game.

use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::json::{Document, Entries};
use super::version::Version;
use crate::read::{Problem, Reading};

pub struct Spoiler {
    pub document: Document,
    pub version: Option<Version>,
    /// What the player chose, followed by what was drawn at random.
    pub settings: Vec<(String, Json)>,
    pub dungeons: Vec<(String, Quest)>,
    pub pre_completed: Vec<(String, bool)>,
    pub trials: Vec<(String, Trial)>,
    pub songs: Vec<(String, String)>,
    pub entrances: Vec<(String, Destination)>,
    pub locations: Vec<(String, Placed)>,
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
#[serde(untagged, expecting = "expected an item, or an object with `item` and perhaps a whole number as `price`")]
pub enum Placed {
    Item(String),
    Record { item: String, price: Option<i64> },
}

impl Placed {
    pub fn item(&self) -> &str {
        let (Self::Item(item) | Self::Record { item, .. }) = self;
        item
    }

    pub fn price(&self) -> Option<i64> {
        match self {
            Self::Item(_) => None,
            Self::Record { price, .. } => *price,
        }
    }
}

impl Spoiler {
    pub fn read(path: &Path, reading: &mut Reading) -> Option<Self> {
        let document = Document::open(path, reading)?;
        let text = document.text.clone();
        let Entries(parts) = document.parse(&text, "an OoT Randomizer spoiler log", reading)?;
        let mut sections = Sections { document: &document, parts, reading, sound: true };
        let mut settings: Vec<(String, Json)> = sections.read("settings");
        let worlds = settings.iter().find(|(name, _)| name == "world_count").and_then(|(_, count)| count.as_u64());
        if let Some(worlds @ 2..) = worlds {
            let message = format!("this log is of a multiworld game, with {worlds} worlds");
            let problem = Problem::error("unsupported", document.find(&["world_count"]), message);
            reading.report(problem.help("only single-world logs can be read: generate one with `world_count` 1"));
            return None;
        }
        if let Some(missing) = ["settings", "locations"].into_iter().find(|name| sections.get(name).is_none()) {
            let message =
                format!("`{}` has no `{missing}`, so it is not an OoT Randomizer spoiler log", path.display());
            let help = "give the `_Spoiler.json` file that the randomizer writes when `create_spoiler` is on";
            reading.report(Problem::error("wrong-format", None, message).help(help));
            return None;
        }
        settings.extend(sections.read("randomized_settings"));
        let (dungeons, pre_completed) = (sections.read("dungeons"), sections.read("empty_dungeons"));
        let (trials, songs, entrances) = (sections.read("trials"), sections.read("songs"), sections.read("entrances"));
        let (locations, skipped) = (sections.read("locations"), sections.read(":skipped_locations"));
        let version = sections.get(":version").and_then(|text| serde_json::from_str(text).ok());
        let sound = sections.sound;
        sound.then_some(Self {
            document,
            version,
            settings,
            dungeons,
            pre_completed,
            trials,
            songs,
            entrances,
            locations,
            skipped,
        })
    }
}

struct Sections<'a> {
    document: &'a Document,
    parts: Vec<(String, &'a RawValue)>,
    reading: &'a mut Reading,
    sound: bool,
}

impl<'a> Sections<'a> {
    fn get(&self, name: &str) -> Option<&'a str> {
        self.parts.iter().rfind(|(key, _)| key == name).map(|(_, part)| part.get())
    }

    fn read<T: DeserializeOwned>(&mut self, name: &str) -> Vec<(String, T)> {
        let Some(part) = self.get(name) else { return Vec::new() };
        let entries = self.document.parse(part, &format!("the `{name}` of a spoiler log"), self.reading);
        self.sound &= entries.is_some();
        entries.map_or_else(Vec::new, |Entries(entries)| entries)
    }
}
