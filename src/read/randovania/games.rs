//! What each game takes from its preset. Randovania keeps these facts in its code, so no data file has them.

use When::{Always, DoorsShuffled, Is, IsNot, Key, Numbered, Shuffles};

use super::seed::Seed;
use crate::read::{Problem, Reading};

pub struct Game {
    pub id: &'static str,
    /// The long name of the version that is played, if the game has it.
    pub version: &'static str,
    pub energy: Energy,
    pub armour: Armour,
    pub layers: &'static [(&'static str, When)],
    pub misc: &'static [(&'static str, When)],
    /// Events that have happened before the start.
    pub events: &'static [(&'static str, When)],
    /// Kinds of damage whose reductions in the header are replaced.
    pub reductions: &'static [(&'static str, &'static [Replacement])],
    /// What leaving a configurable node needs, by the word that the seed gives it.
    pub gates: &'static [(&'static str, &'static [&'static str])],
}

/// How the most energy follows from the header's health item.
pub enum Energy {
    /// This much to start with, and as much again for each.
    Steps(i32),
    /// The value of this key to start with, and one for each.
    Points(&'static str),
    /// `energy_per_tank` less one to start with, and `energy_per_tank` for each.
    Tanks,
    /// As `Tanks`, with four of `item` making a tank. Under the key `immediate`, each counts at once.
    TanksAndParts { item: &'static str, immediate: &'static str },
}

/// What lessens every kind of damage.
pub enum Armour {
    None,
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

/// A multiplier that applies with `item`, or always.
pub struct Replacement {
    pub item: Option<&'static str>,
    /// A key and what to divide it by. Without one, the damage is gone.
    pub rate: Option<(&'static str, f64)>,
    pub when: When,
}

/// A condition on the preset.
pub enum When {
    Always,
    Key(&'static str),
    Is(&'static str, &'static str),
    IsNot(&'static str, &'static str),
    Numbered(&'static str, i64),
    DoorsShuffled,
    /// Doors are shuffled, among them this type and weakness.
    Shuffles(&'static str, &'static str),
}

impl When {
    pub fn holds(&self, seed: &Seed, reading: &Reading) -> Result<bool, Problem> {
        let doors = &seed.preset.dock_weakness_distributor.types_state;
        Ok(match *self {
            Always => true,
            Key(key) => seed.key(key, reading)?,
            Is(key, word) => seed.key::<String>(key, reading)? == word,
            IsNot(key, word) => seed.key::<String>(key, reading)? != word,
            Numbered(key, number) => seed.key::<i64>(key, reading)? == number,
            DoorsShuffled => doors.iter().any(|(_, state)| *state.mode != *"original"),
            Shuffles(dock_type, weakness) => {
                let mut shuffled = doors.get(dock_type).into_iter().flat_map(|state| &state.can_change_from);
                DoorsShuffled.holds(seed, reading)? && shuffled.any(|name| **name == *weakness)
            }
        })
    }
}

/// The names in `table` whose conditions hold.
pub fn chosen(table: &[(&'static str, When)], seed: &Seed, reading: &Reading) -> Result<Vec<&'static str>, Problem> {
    let verdicts = table.iter().map(|(name, when)| Ok(when.holds(seed, reading)?.then_some(*name)));
    verdicts.filter_map(Result::transpose).collect()
}

pub const ALL: &[Game] = &[AM2R, BLANK, CAVE_STORY, DREAD, PRIME1, PRIME2];

const PLAIN: Game = Game {
    id: "",
    version: "NTSC",
    energy: Energy::Tanks,
    armour: Armour::None,
    layers: &[],
    misc: &[],
    events: &[],
    reductions: &[],
    gates: &[],
};

const AM2R: Game = Game {
    id: "am2r",
    armour: Armour::Percentages { suits: ["Varia Suit", "Gravity Suit"], keys: ["first_suit_dr", "second_suit_dr"] },
    layers: &[("new-pipes", Key("nest_pipes"))],
    misc: &[
        ("A3Entrance", Key("a3_entrance_blocks")),
        ("DoorLockRando", DoorsShuffled),
        ("FusionMode", Key("fusion_mode")),
        ("GraveGrottoBlocks", Key("grave_grotto_blocks")),
        ("RespawnBombBlocks", Key("respawn_bomb_blocks")),
        ("ScrewBlocks", Key("screw_blocks")),
        ("Septogg", Key("septogg_helpers")),
        ("ShuffledOpenHatches", Shuffles("door", "Open Transition")),
        ("SkipCutscenes", Key("skip_cutscenes")),
        ("SoftlockPrevention", Key("softlock_prevention_blocks")),
        ("SupersOnMissileDoors", Key("supers_on_missile_doors")),
    ],
    ..PLAIN
};

const BLANK: Game = Game {
    id: "blank",
    energy: Energy::Steps(100),
    layers: &[("extra_pickups", Key("include_extra_pickups"))],
    ..PLAIN
};

const CAVE_STORY: Game = Game {
    id: "cave_story",
    version: "Freeware",
    energy: Energy::Points("starting_hp"),
    misc: &[
        ("PONR", Always),
        ("badEnd", Numbered("objective", 0)),
        ("normalEnd", Numbered("objective", 1)),
        ("bestEnd", Numbered("objective", 2)),
        ("allBosses", Numbered("objective", 3)),
        ("hundo", Numbered("objective", 4)),
    ],
    ..PLAIN
};

const DREAD: Game = Game {
    id: "dread",
    energy: Energy::TanksAndParts { item: "EFragment", immediate: "immediate_energy_parts" },
    misc: &[
        ("DoorLocks", DoorsShuffled),
        ("HighDanger", Key("allow_highly_dangerous_logic")),
        ("NerfPowerBombs", Key("nerf_power_bombs")),
        ("SeparateBeams", Always),
        ("SeparateMissiles", Always),
        ("Teleporters", IsNot("teleporters.mode", "vanilla")),
    ],
    events: &[
        ("ElunReleaseX", Key("x_starts_released")),
        ("s080_shipyard:default:grapplepulloff1x2", Key("hanubia_shortcut_no_grapple")),
        ("s080_shipyard:default:grapplepulloff1x2_000", Key("hanubia_shortcut_no_grapple")),
        ("s080_shipyard:default:grapplepulloff1x2_001", Key("hanubia_easier_path_to_itorash")),
    ],
    ..PLAIN
};

const PRIME1: Game = Game {
    id: "prime1",
    armour: Armour::ThreeSuits {
        suits: ["VariaSuit", "GravitySuit", "PhazonSuit"],
        key: "damage_reduction",
        hard: "hard_mode",
    },
    layers: &[("items_every_room", Key("items_every_room"))],
    misc: &[
        ("backwards_frigate", Key("backwards_frigate")),
        ("backwards_labs", Key("backwards_labs")),
        ("backwards_lower_mines", Key("backwards_lower_mines")),
        ("backwards_upper_mines", Key("backwards_upper_mines")),
        ("blue_save_doors", Key("blue_save_doors")),
        ("dock_rando", DoorsShuffled),
        ("hard_mode", Is("ingame_difficulty", "Hard")),
        ("main_plaza_door", Key("main_plaza_door")),
        ("phazon_elite_without_dynamo", Key("phazon_elite_without_dynamo")),
        ("remove_bars_great_tree_hall", Key("remove_bars_great_tree_hall")),
        ("small", Key("small_samus")),
        ("vanilla_heat", Key("legacy_mode")),
    ],
    reductions: &[(
        "HeatDamage1",
        &[
            Replacement { item: None, rate: Some(("heat_damage", 10.0)), when: Always },
            Replacement { item: Some("VariaSuit"), rate: None, when: Always },
            Replacement { item: Some("GravitySuit"), rate: None, when: Key("legacy_mode") },
            Replacement { item: Some("PhazonSuit"), rate: None, when: Key("legacy_mode") },
        ],
    )],
    ..PLAIN
};

const PRIME2: Game = Game {
    id: "prime2",
    misc: &[
        ("DarkWaterJump", Key("allow_jumping_on_dark_water")),
        ("SafeZone", Key("safe_zone.prevents_dark_aether")),
        ("VanillaBoost", Key("allow_vanilla_boost_ball")),
        ("VanillaDarkBeam", Key("allow_vanilla_dark_beam")),
        ("VanillaDarkVisor", Key("allow_vanilla_dark_visor")),
        ("VanillaEcho", Key("allow_vanilla_echo_visor")),
        ("VanillaGravity", Key("allow_vanilla_gravity_boost")),
        ("VanillaGreatTempleEmeraldGate", Is("teleporters.mode", "vanilla")),
        ("VanillaLightBeam", Key("allow_vanilla_light_beam")),
        ("VanillaSA", Key("allow_vanilla_screw_attack")),
        ("VanillaSeekers", Key("allow_vanilla_seeker_launcher")),
        ("VanillaSpider", Key("allow_vanilla_spider_ball")),
    ],
    events: &[
        ("Event2", Always),
        ("Event4", Always),
        ("Event71", Always),
        ("Event73", IsNot("use_new_patcher", "disabled")),
        ("Event75", IsNot("use_new_patcher", "disabled")),
        ("Event78", Always),
    ],
    reductions: &[(
        "DarkWorld1",
        &[
            Replacement { item: None, rate: Some(("varia_suit_damage", 6.0)), when: Always },
            Replacement { item: Some("DarkSuit"), rate: Some(("dark_suit_damage", 6.0)), when: Always },
            Replacement { item: Some("LightSuit"), rate: None, when: Always },
        ],
    )],
    gates: &[
        ("amber", &["Scan", "Amber"]),
        ("cobalt", &["Scan", "Cobalt"]),
        ("emerald", &["Scan", "Emerald"]),
        ("removed", &["Scan"]),
        ("violet", &["Scan", "Violet"]),
    ],
    ..PLAIN
};
