//! What each game takes from its preset. Randovania keeps these facts in its code, so no data file has them.
//!
//! Every option of a game is in exactly one of three places: a table that reads it, `unsupported`, or `passed_over`.

mod metroid;
mod others;
mod prime;

use super::database::ResourceKind;
use super::options::When;
use super::resources::Catalogue;

pub const ALL: &[Game] = &[
    metroid::AM2R,
    others::BLANK,
    others::CAVE_STORY,
    metroid::DREAD,
    others::FACTORIO,
    metroid::FUSION,
    metroid::PLANETS_ZEBETH,
    prime::PRIME1,
    prime::PRIME2,
    prime::PRIME2_OPR,
    prime::PRIME_HUNTERS,
    metroid::SAMUS_RETURNS,
    metroid::ZERO_MISSION,
];

pub struct Game {
    pub id: &'static str,
    /// The long name of the version that is played, if the game has it.
    pub version: &'static str,
    pub energy: Energy,
    pub armour: Armour,
    /// Kinds of damage whose reductions in the header are replaced.
    pub reductions: &'static [(&'static str, &'static [Replacement])],
    /// An item that came with `reductions`. A database from before it keeps its own.
    pub reductions_since: Option<&'static str>,
    /// The options that `energy`, `armour` and `reductions` read, as the starter preset has them, in JSON.
    pub starter: &'static str,
    /// The layers besides `default` that are on without a seed, where no real game has `default` alone.
    pub starter_layers: &'static [&'static str],
    pub layers: &'static [(&'static str, When)],
    pub misc: &'static [(&'static str, When)],
    /// Events that have happened before the start.
    pub events: &'static [(&'static str, When)],
    /// The same, for events that only older databases have.
    pub former_events: &'static [(&'static str, When)],
    /// What leaving a configurable node needs, by the word that the seed gives it.
    pub gates: &'static [(&'static str, &'static [&'static str])],
    pub unsupported: &'static [Unsupported],
    /// Options that logic need not read: the seed spells out what came of them, or they change only looks, hints,
    /// where fill may put things, or conveniences that logic does not count on.
    pub passed_over: &'static [&'static str],
}

/// How the most energy follows from the header's health item.
pub enum Energy {
    /// This much to start with, and as much again for each.
    Steps(i32),
    /// The value of the option `start` to start with, and `each` for each.
    From { start: &'static str, each: i32 },
    /// `energy_per_tank` less one to start with, and `energy_per_tank` for each.
    Tanks,
    /// As `Tanks`, with four of `item` making a tank. Under the option `immediate`, each counts at once.
    TanksAndParts { item: &'static str, immediate: &'static str },
}

pub const ENERGY_PER_TANK: &str = "energy_per_tank";

/// What lessens every kind of damage.
pub enum Armour {
    None,
    /// One suit, or both, multiplies damage by a fixed factor.
    Factors {
        suits: [&'static str; 2],
        factors: [f64; 2],
    },
    /// One suit, or both, takes off the percentage under its key.
    Percentages {
        suits: [&'static str; 2],
        keys: [&'static str; 2],
    },
    /// Three suits, weakest first, combined as `key` says. The misc resource `hard` raises all damage.
    ThreeSuits {
        suits: [&'static str; 3],
        key: &'static str,
        hard: &'static str,
    },
}

/// A multiplier that applies with so many of an item, or always.
pub struct Replacement {
    pub item: Option<(&'static str, i32)>,
    /// An option and what to divide it by. Without one, the damage is gone.
    pub rate: Option<(&'static str, f64)>,
    pub when: When,
}

impl Replacement {
    const fn bare(key: &'static str, usual: f64) -> Self {
        Self { item: None, rate: Some((key, usual)), when: When::Always }
    }

    const fn wearing(suit: &'static str, key: &'static str, usual: f64) -> Self {
        Self { item: Some((suit, 1)), ..Self::bare(key, usual) }
    }

    const fn immune(suit: &'static str, when: When) -> Self {
        Self { item: Some((suit, 1)), rate: None, when }
    }
}

/// An option under which the game that is played is not the one that the logic describes.
pub struct Unsupported {
    pub option: &'static str,
    pub when: When,
    /// What it does, to follow "which".
    pub effect: &'static str,
}

impl Unsupported {
    const fn flag(option: &'static str, effect: &'static str) -> Self {
        Self { option, when: When::On(option), effect }
    }

    const fn above(option: &'static str, most: f64, effect: &'static str) -> Self {
        Self { option, when: When::Above(option, most), effect }
    }

    const fn unless(option: &'static str, words: &'static [&'static str], effect: &'static str) -> Self {
        Self { option, when: When::NoneOf(option, words), effect }
    }
}

/// What most games have.
const PLAIN: Game = Game {
    id: "",
    version: "NTSC",
    energy: Energy::Tanks,
    armour: Armour::None,
    reductions: &[],
    reductions_since: None,
    starter: r#"{"energy_per_tank": 100}"#,
    starter_layers: &[],
    layers: &[],
    misc: &[],
    events: &[],
    former_events: &[],
    gates: &[],
    unsupported: &[],
    passed_over: &[],
};

pub fn find(id: &str) -> Option<&'static Game> {
    ALL.iter().find(|game| game.id == id)
}

/// The game whose starter preset serves a database without a seed. A database of a new game, or one that lacks a
/// resource which its game's energy depends on, gets what most games have.
pub fn for_database(id: &str, catalogue: &Catalogue) -> &'static Game {
    let fits = |game: &&Game| game.energy_resources(catalogue).iter().all(|&(kind, name)| catalogue.has(kind, name));
    find(id).filter(fits).unwrap_or(&PLAIN)
}

impl Game {
    /// The entries of `reductions` that apply to this database.
    pub fn reductions(&self, catalogue: &Catalogue) -> &'static [(&'static str, &'static [Replacement])] {
        let is_older = self.reductions_since.is_some_and(|item| !catalogue.has(ResourceKind::Items, item));
        if is_older { &[] } else { self.reductions }
    }

    /// The options that the tables above read.
    pub fn options_read(&self) -> Vec<&'static str> {
        let mut keys = match self.energy {
            Energy::Steps(_) => vec![],
            Energy::From { start, .. } => vec![start],
            Energy::Tanks => vec![ENERGY_PER_TANK],
            Energy::TanksAndParts { immediate, .. } => vec![ENERGY_PER_TANK, immediate],
        };
        match self.armour {
            Armour::None | Armour::Factors { .. } => {}
            Armour::Percentages { keys: percentages, .. } => keys.extend(percentages),
            Armour::ThreeSuits { key, .. } => keys.push(key),
        }
        for replacement in self.reductions.iter().flat_map(|&(_, replacements)| replacements) {
            keys.extend(replacement.rate.map(|(key, _)| key));
            replacement.when.add_keys(&mut keys);
        }
        for (_, when) in [self.layers, self.misc, self.events, self.former_events].into_iter().flatten() {
            when.add_keys(&mut keys);
        }
        keys
    }

    fn energy_resources(&self, catalogue: &Catalogue) -> Vec<(ResourceKind, &'static str)> {
        let (mut items, mut others) = (Vec::new(), Vec::new());
        if let Energy::TanksAndParts { item, .. } = self.energy {
            items.push(item);
        }
        match self.armour {
            Armour::None => {}
            Armour::Factors { suits, .. } | Armour::Percentages { suits, .. } => items.extend(suits),
            Armour::ThreeSuits { suits, hard, .. } => {
                items.extend(suits);
                others.push((ResourceKind::Misc, hard));
            }
        }
        for &(kind, replacements) in self.reductions(catalogue) {
            others.push((ResourceKind::Damage, kind));
            items.extend(replacements.iter().filter_map(|replacement| replacement.item).map(|(item, _)| item));
        }
        items.into_iter().map(|item| (ResourceKind::Items, item)).chain(others).collect()
    }
}
