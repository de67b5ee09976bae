//! The facts that OoT Randomizer keeps in Python, as `spotflood tables` writes them.

use std::path::Path;

use hashbrown::HashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::version::Version;
use crate::read::files::parent;
use crate::read::json::{Document, Members};
use crate::read::{Problem, Reading};

pub const FILES: [&str; 5] = ["locations.json", "items.json", "entrances.json", "tricks.json", "settings.json"];

/// The table of the version, the songs and what disables what.
pub const RANDOMIZER: &str = "randomizer.json";

/// Stands in for [`RANDOMIZER`] among tables that were exported without it. It has only the settings that bear on logic.
const ASSUMED: &str = include_str!("assumed.json");

/// What to do when a name that should be in a table is not.
pub const STALE: &str = "the logic files, the tables and the spoiler log must come from one version of OoT Randomizer; \
                         `spotflood tables CHECKOUT` writes the tables again";

pub struct Tables {
    pub locations: HashMap<String, LocationRow>,
    pub items: Vec<(String, ItemRow)>,
    pub entrances: Vec<EntranceRow>,
    pub tricks: Vec<String>,
    pub settings: Vec<(String, SettingRow)>,
    pub randomizer: Randomizer,
}

#[derive(Deserialize)]
pub struct Randomizer {
    pub version: Version,
    /// The notes of each song in the original game.
    pub songs: Members<String, String>,
    /// The settings that `randomize_settings` draws.
    #[serde(default)]
    pub drawn: Vec<String>,
    pub disables: Vec<Disabling>,
}

/// While the setting `when` has the value `is`, or if `negated` any other, `settings` are disabled.
#[derive(Deserialize)]
pub struct Disabling {
    pub when: String,
    is: serde_json::Value,
    #[serde(default)]
    negated: bool,
    pub settings: Vec<String>,
}

impl Disabling {
    pub fn applies(&self, value: &serde_json::Value) -> bool {
        (*value == self.is) != self.negated
    }
}

#[derive(Deserialize)]
pub struct LocationRow {
    #[serde(rename = "type")]
    pub kind: String,
    pub vanilla_item: Option<String>,
}

#[derive(Deserialize)]
pub struct ItemRow {
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether the randomizer's search picks it up at all.
    pub advancement: bool,
    pub group: Option<String>,
    #[serde(default)]
    pub also_gives: Members<String, u16>,
}

/// A doorway that can be shuffled. Exits are named `FROM -> TO`.
#[derive(Deserialize)]
pub struct EntranceRow {
    #[serde(rename = "type")]
    pub kind: String,
    pub forward: String,
    pub reverse: Option<String>,
}

#[derive(Deserialize)]
pub struct SettingRow {
    pub default: serde_json::Value,
    /// Its value when it is disabled, and so left out of a spoiler log.
    pub if_absent: serde_json::Value,
    /// The words that it can be or list. Empty if the table does not say.
    #[serde(default)]
    pub options: Vec<String>,
}

impl SettingRow {
    /// Its options, and the word that it has when it is disabled. Empty if the table lists no options.
    pub fn words(&self) -> Vec<String> {
        let mut words = self.options.clone();
        let disabled = self.if_absent.as_str().map(str::to_owned);
        words.extend(disabled.filter(|word| !self.options.is_empty() && !self.options.contains(word)));
        words
    }
}

impl Tables {
    pub fn read(data: &Path, chosen: Option<&Path>, reading: &mut Reading) -> Option<Self> {
        let checkout = parent(data);
        let folder = chosen.map_or_else(|| checkout.join("tables"), Path::to_path_buf);
        let missing: Vec<&str> = FILES.into_iter().filter(|file| !reading.files.is_file(&folder.join(file))).collect();
        if !missing.is_empty() {
            let what = if missing.len() == FILES.len() {
                "no tables".to_owned()
            } else {
                format!("no {}", missing.join(", "))
            };
            let message =
                format!("`{}` has {what}; OoT Randomizer's logic cannot be read without them", folder.display());
            let checkout =
                if reading.files.is_file(&checkout.join("ItemList.py")) { checkout } else { "CHECKOUT".into() };
            reading.report(
                Problem::error("missing-tables", None, message)
                    .help("the command `spotflood tables` writes them")
                    .usage(format!(
                        "write them with `spotflood tables {} --out {}`, or name their folder with `--tables`",
                        checkout.display(),
                        folder.display()
                    )),
            );
            return None;
        }
        let [locations, items, entrances, tricks, settings] = FILES.map(|file| folder.join(file));
        let locations: Option<Members<_, _>> = table(&locations, reading);
        let items: Option<Members<_, _>> = table(&items, reading);
        let (entrances, tricks) = (table(&entrances, reading), table(&tricks, reading));
        let settings: Option<Members<_, _>> = table(&settings, reading);
        let randomizer = folder.join(RANDOMIZER);
        let randomizer = if reading.files.is_file(&randomizer) {
            table(&randomizer, reading)
        } else {
            Some(serde_json::from_str(ASSUMED).expect("it is part of this program"))
        };
        Some(Self {
            randomizer: randomizer?,
            locations: locations?.0.into_iter().collect(),
            items: items?.0,
            entrances: entrances?,
            tricks: tricks?,
            settings: settings?.0,
        })
    }
}

fn table<T: DeserializeOwned>(path: &Path, reading: &mut Reading) -> Option<T> {
    let document = Document::open(path, reading)?;
    document.parse(&document.text, "a table as `spotflood tables` writes it", reading)
}
