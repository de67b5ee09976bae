//! The schemas that are read, and how the older ones differ from the newest.
//!
//! The differences that an alias or a default can bridge are noted at their fields, in `database.rs` and `options.rs`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::fields::{self, Shape};
use super::options::{DOORS, Options};
use super::unread::Unread;
use crate::read::json::{self, Text};
use crate::read::{Problem, Reading};

/// A kind of file, with its schemas from Randovania 10.1 to the newest that is known.
pub struct Format {
    kind: &'static str,
    oldest: u32,
    newest: u32,
    /// How to bring an older file up to date.
    upgrade: &'static str,
    fields: &'static Shape,
}

const UPGRADE_SEED: &str =
    "import the game file into Randovania 10.1 or later and save it to a file, which upgrades it";

pub static DATABASE: Format = Format {
    kind: "logic database",
    oldest: 31,
    newest: 34,
    upgrade: "put it in a checkout of Randovania 10.1 or later, and run `python -m randovania database \
              refresh-game-description` there",
    fields: &fields::HEADER,
};

pub static PICKUPS: Format = Format {
    kind: "pickup database",
    oldest: 14,
    newest: 14,
    upgrade: "put it in a checkout of Randovania 10.1 or later, and run `python -m randovania database \
              refresh-pickup-database` there",
    fields: &fields::PICKUPS,
};

pub static SEED: Format =
    Format { kind: "`.rdvgame` file", oldest: 39, newest: 44, upgrade: UPGRADE_SEED, fields: &fields::SEED };

pub static PRESET: Format =
    Format { kind: "preset", oldest: 108, newest: 121, upgrade: UPGRADE_SEED, fields: &fields::PRESET };

impl Format {
    /// The schema of `text`. One that is too old is refused here, before its layout can cause a more obscure error. A
    /// later one is read as the newest, and each field of it that is not known goes into `unread`.
    pub fn check(&self, text: &str, unread: &mut Vec<Unread>, reading: &Reading) -> Result<u32, Problem> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Versioned<'a> {
            #[serde(borrow)]
            schema_version: Option<&'a RawValue>,
        }

        let Self { kind, oldest, .. } = *self;
        let Some(written) = json::parse::<Versioned>(text, reading)?.schema_version else {
            let message = format!("this is not a {kind}: it has no `schema_version`");
            return Err(Problem::error("wrong-format", json::span(&text[..0], reading), message));
        };
        let schema: u32 = json::parse(written.get(), reading)?;
        if schema < oldest {
            let message = format!("this {kind} has schema {schema}, and the oldest that can be read is {oldest}");
            let span = json::span(written.get(), reading);
            return Err(Problem::error("unsupported-schema", span, message).help(self.upgrade));
        }
        if self.is_later(schema) {
            fields::find_unknown(text, self.fields, unread, reading);
        }
        Ok(schema)
    }

    pub fn is_later(&self, schema: u32) -> bool {
        schema > self.newest
    }
}

/// How an option differs in some presets from what the tables in `games` read.
enum Difference {
    /// It is absent, and the game behaves as with this value.
    Absent(&'static str),
    /// It has this other name.
    Called(&'static str),
    /// The first value means the second.
    Means(&'static str, &'static str),
}

/// The game (or every game), the first and last preset schema that can differ, the option, and how. Games that are
/// in development gain options without a new schema.
const OPTIONS: &[(Option<&str>, [u32; 2], &str, Difference)] = &[
    (None, [108, 118], DOORS, Difference::Called("dock_rando")),
    (Some("fusion"), [108, 110], "adjusted_geron_weaknesses", Difference::Absent("false")),
    (Some("fusion"), [108, 113], "acid_damage", Difference::Absent("60")),
    (Some("fusion"), [108, 113], "cold_damage", Difference::Absent("15")),
    (Some("fusion"), [108, 113], "heat_damage", Difference::Absent("6")),
    (Some("fusion"), [108, 113], "lava_damage", Difference::Absent("20")),
    (Some("planets_zebeth"), [108, 111], "allow_downward_shots", Difference::Absent("false")),
    (Some("planets_zebeth"), [108, 111], "open_missile_doors_with_one_missile", Difference::Absent("false")),
    (Some("planets_zebeth"), [108, 114], "allow_screw_attack_to_break_blocks", Difference::Absent("false")),
    (Some("prime1"), [120, u32::MAX], "allow_underwater_movement_without_gravity", Difference::Absent("false")),
    (Some("prime2"), [108, 112], "use_new_patcher", Difference::Means("false", "\"disabled\"")),
    (Some("prime2"), [108, 112], "use_new_patcher", Difference::Means("true", "\"both\"")),
    (Some("prime_hunters"), [108, 114], "starting_energy", Difference::Absent("99")),
    (Some("prime_hunters"), [108, 119], "shuffle_item_refills", Difference::Absent("false")),
];

/// Makes the options of a preset of `schema` those that the tables in `games` read.
pub fn upgrade_options(options: &mut Options, schema: u32) {
    for &(game, [first, last], option, ref difference) in OPTIONS {
        if game.is_some_and(|game| game != options.game.id) || !(first..=last).contains(&schema) {
            continue;
        }
        let place = |name: &str| options.values.iter().position(|(known, _)| **known == *name);
        match (difference, place(option)) {
            (Difference::Absent(value), None) => options.values.push((Text::from(option), value)),
            (Difference::Called(old), None) => {
                if let Some(old) = place(old) {
                    options.values.push((Text::from(option), options.values[old].1));
                }
            }
            (Difference::Means(old, new), Some(place)) if options.values[place].1 == *old => {
                options.values[place].1 = new;
            }
            _ => {}
        }
    }
}

/// The last schema of a Fusion seed that has these areas under their old names, which the doors to them bear too.
const FUSION_AREAS: (u32, &[(&str, &str)]) = (
    40,
    &[
        ("Back Door to Sector 6 (NOC)", "Restricted Back Door"),
        ("Cargo Hold to Sector 5 (ARC)", "Cargo Hold"),
        ("Elevator to Central Nexus", "Habitation Deck Elevator"),
        ("Elevator to Sector 1 (SRX)", "Sector Hub Lift 1"),
        ("Elevator to Sector 2 (TRO)", "Sector Hub Lift 2"),
        ("Elevator to Sector 3 (PYR)", "Sector Hub Lift 3"),
        ("Elevator to Sector 4 (AQA)", "Sector Hub Lift 4"),
        ("Elevator to Sector 5 (ARC)", "Sector Hub Lift 5"),
        ("Elevator to Sector 6 (NOC)", "Sector Hub Lift 6"),
        ("Flooded Airlock to Sector 4 (AQA)", "Flooded Airlock"),
        ("Glass Tube to Sector 5 (ARC)", "Sector 3 (PYR) Westbound Glass Tube"),
        ("Ridley Arena", "Neo-Ridley Arena"),
        ("Zoro Zig-Zag", "Zig-Zag-Zone"),
    ],
);

/// The last schema of a Dread seed that has these docks under their old names, and their new ones in the same area.
const DREAD_DOCKS: (u32, &[(&str, &str)]) = (
    43,
    &[
        ("Artaria/Lower Path to Cataris/Dock to Hot Room Hub", "Door to Hot Room Hub"),
        ("Artaria/Path to Corpius/Dock to Phantom Cloak Tutorial", "Door to Phantom Cloak Tutorial"),
        ("Artaria/Thermal Door Tutorial/Dock to Invisible Corpius Room", "Door to Invisible Corpius Room"),
        ("Burenia/Gravity Suit Tower/Dock to Ammo Recharge South (Lower)", "Door to Ammo Recharge South (Lower)"),
        ("Burenia/Gravity Suit Tower/Dock to Ammo Recharge South (Upper)", "Door to Ammo Recharge South (Upper)"),
        ("Cataris/EMMI Zone West Exit Path/Dock to Green EMMI Introduction", "Door to Green EMMI Introduction"),
        ("Cataris/Lava Button East/Dock to Lava Button East Access", "Door to Lava Button East Access (Upper)"),
        ("Cataris/Lava Button East/Door to Lava Button East Access", "Door to Lava Button East Access (Lower)"),
        (
            "Cataris/Moving Magnet Walls (Tall)/Dock to Energy Recharge Station",
            "Door to Energy Recharge Station (Upper)",
        ),
        (
            "Cataris/Moving Magnet Walls (Tall)/Door to Energy Recharge Station",
            "Door to Energy Recharge Station (Lower)",
        ),
    ],
);

/// The last schema of a Dread seed that can lock these doors. Later databases have docks there that take no lock.
const DREAD_LOST_DOORS: (u32, &[&str]) = (
    42,
    &[
        "Cataris/Central Unit Access/Door to Central Unit",
        "Cataris/Central Unit/Door to Central Unit Access",
        "Dairon/Central Unit Access/Door to Central Unit",
        "Dairon/Central Unit/Door to Central Unit Access",
    ],
);

/// What later databases call the node that a seed of `schema` calls `name`, if it was renamed.
pub fn later_name(game: &str, schema: u32, name: &str) -> Option<String> {
    let (region, rest) = name.split_once('/')?;
    let (area, node) = rest.split_once('/')?;
    let lookup = |table: &[(&str, &'static str)], old: &str| table.iter().find(|it| it.0 == old).map(|it| it.1);
    match game {
        "fusion" if schema <= FUSION_AREAS.0 => {
            let area = lookup(FUSION_AREAS.1, area).unwrap_or(area);
            Some(match node.strip_prefix("Door to ").and_then(|beyond| lookup(FUSION_AREAS.1, beyond)) {
                Some(beyond) => format!("{region}/{area}/Door to {beyond}"),
                None => format!("{region}/{area}/{node}"),
            })
        }
        "dread" if schema <= DREAD_DOCKS.0 => lookup(DREAD_DOCKS.1, name).map(|node| format!("{region}/{area}/{node}")),
        _ => None,
    }
}

/// Whether a seed of `schema` can give a weakness to the door `name`, which later databases do not have.
pub fn is_lost_door(game: &str, schema: u32, name: &str) -> bool {
    game == "dread" && schema <= DREAD_LOST_DOORS.0 && DREAD_LOST_DOORS.1.contains(&name)
}
