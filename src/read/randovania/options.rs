//! A preset's options by name, and conditions on them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::games::Game;
use crate::model::Span;
use crate::read::json::{self, Entries, Text};
use crate::read::{Problem, Reading};

pub const DOORS: &str = "dock_weakness_distributor";

/// The `configuration` of a preset.
pub struct Options<'a> {
    pub game: &'static Game,
    /// Each name, and its value in JSON.
    pub values: Vec<(Text<'a>, &'a str)>,
}

/// A condition on the options. In a key, a dot leads into an object.
pub enum When {
    Always,
    /// For a misc resource that Randovania declares and no option switches on.
    Never,
    On(&'static str),
    /// The value is not null.
    Given(&'static str),
    Is(&'static str, &'static str),
    NoneOf(&'static str, &'static [&'static str]),
    /// Null is no number, here and in the next two.
    Numbered(&'static str, i64),
    Above(&'static str, f64),
    Below(&'static str, f64),
    /// The trick is at any level above `disabled`.
    Trick(&'static str),
    DoorsShuffled,
    /// Doors are shuffled by swapping whole kinds of door.
    DoorsSwapped,
    /// Doors are shuffled, among them this type and weakness.
    Shuffles(&'static str, &'static str),
    Not(&'static When),
    /// Stops at the first that fails, so that one can guard the keys of the next.
    All(&'static [When]),
    Any(&'static [When]),
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct TrickLevels<'a> {
    pub minimal_logic: bool,
    pub specific_levels: Entries<'a, Text<'a>>,
}

/// Up to preset schema 118 there is one mode. After it, each type of dock has its own.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct DoorShuffle<'a> {
    mode: Option<DoorMode>,
    types_state: Entries<'a, DoorState<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct DoorState<'a> {
    mode: Option<DoorMode>,
    can_change_from: Vec<Text<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DoorMode {
    #[serde(alias = "vanilla")]
    Original,
    #[serde(alias = "docks")]
    IndividualDock,
    #[serde(alias = "weaknesses")]
    WeaknessesToWeakness,
}

impl<'a> Options<'a> {
    pub fn parse(text: &'a str, game: &'static Game, reading: &Reading) -> Result<Self, Problem> {
        let entries: Entries<&RawValue> = json::parse(text, reading)?;
        Ok(Self { game, values: entries.iter().map(|(name, value)| (name.clone(), value.get())).collect() })
    }

    /// What the game's starter preset says of energy and damage.
    pub fn starter(game: &'static Game, reading: &Reading) -> Result<Self, Problem> {
        Self::parse(game.starter, game, reading)
    }

    /// The value of `key`, in which a dot leads into an object.
    pub fn get<T: Deserialize<'a>>(&self, key: &str, reading: &Reading) -> Result<T, Problem> {
        let missing = || {
            let first = self.values.first().and_then(|(name, _)| json::span(name, reading));
            Problem::error("missing-key", first, format!("the preset has no `{key}`"))
        };
        let mut names = key.split('.');
        let mut value = names.next().and_then(|name| self.entry(name)).ok_or_else(missing)?.1;
        for name in names {
            let entries: Entries<&'a RawValue> = json::parse(value, reading)?;
            value = entries.get(name).ok_or_else(missing)?.get();
        }
        json::parse(value, reading)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_some()
    }

    /// Where the option `name` is written.
    pub fn span(&self, name: &str, reading: &Reading) -> Option<Span> {
        self.entry(name).and_then(|(name, _)| json::span(name, reading))
    }

    /// The names in `table` whose conditions hold.
    pub fn chosen(&self, table: &[(&'static str, When)], reading: &Reading) -> Result<Vec<&'static str>, Problem> {
        let mut names = Vec::new();
        for (name, when) in table {
            if self.meets(when, reading)? {
                names.push(*name);
            }
        }
        Ok(names)
    }

    pub fn meets(&self, when: &When, reading: &Reading) -> Result<bool, Problem> {
        Ok(match *when {
            When::Always => true,
            When::Never => false,
            When::On(key) => self.get(key, reading)?,
            When::Given(key) => self.get::<Option<IgnoredAny>>(key, reading)?.is_some(),
            When::Is(key, word) => self.get::<String>(key, reading)? == word,
            When::NoneOf(key, words) => !words.contains(&&*self.get::<String>(key, reading)?),
            When::Numbered(key, number) => self.get::<Option<i64>>(key, reading)? == Some(number),
            When::Above(key, bound) => self.get::<Option<f64>>(key, reading)?.is_some_and(|value| value > bound),
            When::Below(key, bound) => self.get::<Option<f64>>(key, reading)?.is_some_and(|value| value < bound),
            When::Trick(name) => {
                let tricks: TrickLevels = self.get("trick_level", reading)?;
                tricks.minimal_logic || tricks.specific_levels.get(name).is_some_and(|level| **level != *"disabled")
            }
            When::DoorsShuffled => self.door_modes(reading)?.iter().any(|&mode| mode != DoorMode::Original),
            When::DoorsSwapped => self.door_modes(reading)?.contains(&DoorMode::WeaknessesToWeakness),
            When::Shuffles(dock_type, weakness) => {
                let doors: DoorShuffle = self.get(DOORS, reading)?;
                let mut shuffled = doors.types_state.get(dock_type).into_iter().flat_map(|it| &it.can_change_from);
                self.meets(&When::DoorsShuffled, reading)? && shuffled.any(|name| **name == *weakness)
            }
            When::Not(inner) => !self.meets(inner, reading)?,
            When::All(all) => !self.any_comes_to(false, all, reading)?,
            When::Any(all) => self.any_comes_to(true, all, reading)?,
        })
    }

    fn any_comes_to(&self, wanted: bool, conditions: &[When], reading: &Reading) -> Result<bool, Problem> {
        for condition in conditions {
            if self.meets(condition, reading)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn door_modes(&self, reading: &Reading) -> Result<Vec<DoorMode>, Problem> {
        let doors: DoorShuffle = self.get(DOORS, reading)?;
        let missing = || Problem::error("missing-key", self.span(DOORS, reading), "the preset's doors have no `mode`");
        doors.types_state.iter().map(|(_, state)| state.mode.or(doors.mode).ok_or_else(missing)).collect()
    }

    fn entry(&self, name: &str) -> Option<&(Text<'a>, &'a str)> {
        self.values.iter().find(|(known, _)| **known == *name)
    }
}

impl When {
    /// Adds the game's own options that this condition reads.
    pub fn add_keys(&self, keys: &mut Vec<&'static str>) {
        match *self {
            Self::On(key)
            | Self::Given(key)
            | Self::Is(key, _)
            | Self::NoneOf(key, _)
            | Self::Numbered(key, _)
            | Self::Above(key, _)
            | Self::Below(key, _) => keys.extend(key.split('.').next()),
            Self::Not(inner) => inner.add_keys(keys),
            Self::All(all) | Self::Any(all) => all.iter().for_each(|one| one.add_keys(keys)),
            Self::Always
            | Self::Never
            | Self::Trick(_)
            | Self::DoorsShuffled
            | Self::DoorsSwapped
            | Self::Shuffles(..) => {}
        }
    }
}
