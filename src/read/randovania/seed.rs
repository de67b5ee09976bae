//! A `.rdvgame`: one randomized game, and the preset that it was made from.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::database::NodeName;
use super::options::{Options, TrickLevels};
use super::recipes::Drawn;
use super::unread::Unread;
use super::{fields, games, versions};
use crate::read::json::{self, Entries, Text};
use crate::read::{Problem, Reading};

pub struct Seed<'a> {
    pub schema: u32,
    /// Whether it or its preset has a later schema than any that is known.
    pub is_later: bool,
    pub world: World<'a>,
    pub preset: Preset<'a>,
    pub options: Options<'a>,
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
    pub custom_patcher_data: Option<&'a RawValue>,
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
    pub index: u32,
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
    /// The word for each configurable node.
    #[serde(default, rename = "translator_gates", alias = "force_fields")]
    pub gates: Entries<'a, Text<'a>>,
    #[serde(default)]
    pub recipes: Entries<'a, Drawn<'a>>,
}

/// The options that every game's preset has.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Preset<'a> {
    pub trick_level: TrickLevels<'a>,
    pub damage_strictness: f64,
    pub available_locations: AvailableLocations,
    pub standard_pickup_configuration: States<'a, StandardState>,
    pub ammo_pickup_configuration: States<'a, AmmoState>,
    pub logical_pickup_placement: MustCollect,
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
    pub include_copy_in_original_location: bool,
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

impl<'a> Seed<'a> {
    /// Reads `text` as a seed for the logic database of `game`.
    pub fn parse(text: &'a str, game: &str, unread: &mut Vec<Unread>, reading: &Reading) -> Result<Self, Problem> {
        let schema = versions::SEED.check(text, unread, reading)?;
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
        let preset_schema = versions::PRESET.check(preset.get(), unread, reading)?;
        let PresetFile { game: made_for, configuration } = json::parse(preset.get(), reading)?;
        let span = json::span(&made_for, reading);
        if *made_for != *game {
            let message = format!("this seed is for `{made_for}`, but the logic database is that of `{game}`");
            let help = format!("give the folder `games/{made_for}/logic_database`");
            return Err(Problem::error("wrong-game", span, message).help(help));
        }
        let Some(game) = games::find(game) else {
            let known: Vec<&str> = games::ALL.iter().map(|known| known.id).collect();
            let message = format!("seeds of `{game}` cannot be read, only those of {}", known.join(", "));
            let help = "its logic database loads without `--spoiler`; describe the game with `--set` and `--have`";
            return Err(Problem::error("unsupported-game", span, message)
                .help("its logic database loads without a seed")
                .usage(help));
        };
        let mut options = Options::parse(configuration.get(), game, reading)?;
        versions::upgrade_options(&mut options, preset_schema);
        if versions::PRESET.is_later(preset_schema) {
            for &(ref name, value) in &options.values {
                if let Some((_, shape)) = fields::OPTIONS.iter().find(|(known, _)| **known == **name) {
                    fields::find_unknown(value, shape, unread, reading);
                }
            }
        }
        Ok(Self {
            schema,
            is_later: versions::SEED.is_later(schema) || versions::PRESET.is_later(preset_schema),
            world: json::parse(world.get(), reading)?,
            preset: json::parse(configuration.get(), reading)?,
            options,
        })
    }
}
