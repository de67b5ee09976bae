//! A `.rdvgame`: one randomized game, and the preset that it was made from.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::database::NodeName;
use super::games::{self, Game};
use crate::read::json::{self, Entries, Text};
use crate::read::{Problem, Reading};

const SCHEMA: u32 = 44;
const PRESET_SCHEMA: u32 = 121;
const UPGRADE: &str = "import it into a current Randovania and save it again, which upgrades it";

pub struct Seed<'a> {
    pub game: &'static Game,
    pub world: World<'a>,
    pub preset: Preset<'a>,
    keys: Entries<'a, &'a RawValue>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct File<'a> {
    info: Info<'a>,
    game_modifications: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Info<'a> {
    presets: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct PresetFile<'a> {
    game: Text<'a>,
    configuration: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct World<'a> {
    pub starting_location: Text<'a>,
    pub starting_equipment: Equipment<'a>,
    pub locations: Vec<Placed<'a>>,
    pub dock_connections: Entries<'a, Text<'a>>,
    pub dock_weakness: Entries<'a, WeaknessName<'a>>,
    pub game_specific: GameSpecific<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Equipment<'a> {
    #[serde(default)]
    pub pickups: Vec<Text<'a>>,
    /// By long name.
    #[serde(default)]
    pub items: Entries<'a, u16>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Placed<'a> {
    pub node_identifier: NodeName<'a>,
    pub pickup: Text<'a>,
    pub owner: u32,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct WeaknessName<'a> {
    #[serde(rename = "type")]
    pub dock_type: Text<'a>,
    pub name: Text<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct GameSpecific<'a> {
    #[serde(default)]
    pub translator_gates: Entries<'a, Text<'a>>,
}

/// The keys that every game's preset has.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Preset<'a> {
    pub trick_level: TrickLevels<'a>,
    pub damage_strictness: f64,
    pub available_locations: AvailableLocations,
    pub standard_pickup_configuration: States<'a, StandardState>,
    pub ammo_pickup_configuration: States<'a, AmmoState>,
    pub logical_pickup_placement: MustCollect,
    pub dock_weakness_distributor: DoorShuffle<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct TrickLevels<'a> {
    pub minimal_logic: bool,
    pub specific_levels: Entries<'a, Text<'a>>,
}

#[derive(Deserialize)]
pub struct AvailableLocations {
    pub randomization_mode: Randomization,
    pub excluded_indices: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Randomization {
    #[serde(rename = "full")]
    Full,
    /// Major pickups keep to major locations.
    #[serde(rename = "major/minor split")]
    Split,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a, T: Deserialize<'de>")]
pub struct States<'a, T> {
    pub pickups_state: Entries<'a, T>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StandardState {
    pub num_shuffled_pickups: u32,
    pub included_ammo: Vec<i32>,
}

#[derive(Deserialize)]
pub struct AmmoState {
    pub ammo_count: Vec<i32>,
    pub requires_main_item: Option<bool>,
}

/// The pickups that victory needs besides the header's condition.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MustCollect {
    Minimal,
    Majors,
    Pickups,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct DoorShuffle<'a> {
    pub types_state: Entries<'a, DoorState<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct DoorState<'a> {
    pub mode: Text<'a>,
    pub can_change_from: Vec<Text<'a>>,
}

impl<'a> Seed<'a> {
    /// Reads `text` as a seed for the logic database of `game`.
    pub fn parse(text: &'a str, game: &str, reading: &Reading) -> Result<Self, Problem> {
        super::versions::check_schema(text, "`.rdvgame` file", SCHEMA, UPGRADE, reading)?;
        let file: File = json::parse(text, reading)?;
        let path = json::span(text, reading).map_or("", |span| reading.sources.path(span));
        let Some(worlds) = file.game_modifications else {
            let message = format!("`{path}` is a race file, which does not say where the pickups are");
            return Err(Problem::error("no-spoiler", None, message).help("generate the game with a spoiler"));
        };
        let ([preset], [world]) = (&file.info.presets[..], &worlds[..]) else {
            let count = if worlds.len() == 1 { file.info.presets.len() } else { worlds.len() };
            let message = format!("`{path}` has {count} worlds, and only a game of one world can be read");
            return Err(Problem::error("multiworld", None, message).help("generate a solo game from the same preset"));
        };
        let PresetFile { game: made_for, configuration } = json::parse(preset.get(), reading)?;
        let span = json::span(&made_for, reading);
        if *made_for != *game {
            let message = format!("this seed is for `{made_for}`, but the logic database is that of `{game}`");
            let help = format!("give the folder `games/{made_for}/logic_database`");
            return Err(Problem::error("wrong-game", span, message).help(help));
        }
        let Some(game) = games::ALL.iter().find(|known| known.id == game) else {
            let known: Vec<&str> = games::ALL.iter().map(|known| known.id).collect();
            let message = format!("seeds of `{game}` cannot be read, only those of {}", known.join(", "));
            let help = "its logic database loads without `--spoiler`; describe the game with `--set` and `--have`";
            return Err(Problem::error("unsupported-game", span, message).help(help));
        };
        super::versions::check_schema(preset.get(), "preset", PRESET_SCHEMA, UPGRADE, reading)?;
        Ok(Self {
            game,
            world: json::parse(world.get(), reading)?,
            preset: json::parse(configuration.get(), reading)?,
            keys: json::parse(configuration.get(), reading)?,
        })
    }

    /// One of the game's own preset keys. A dot leads into an object.
    pub fn key<T: DeserializeOwned>(&self, path: &str, reading: &Reading) -> Result<T, Problem> {
        let missing = || {
            let first = self.keys.keys().next().and_then(|key| json::span(key, reading));
            Problem::error("missing-key", first, format!("the preset has no `{path}`"))
        };
        let mut keys = path.split('.');
        let mut value = *keys.next().and_then(|key| self.keys.get(key)).ok_or_else(missing)?;
        for key in keys {
            value = *json::parse::<Entries<&RawValue>>(value.get(), reading)?.get(key).ok_or_else(missing)?;
        }
        json::parse(value.get(), reading)
    }
}
