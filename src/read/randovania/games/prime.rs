//! The Metroid Prime games.

use super::super::options::When::{
    self, Above, All, Always, Any, Below, DoorsShuffled, Given, Is, Never, NoneOf, Not, Numbered, On, Trick,
};
use super::{Armour, Energy, Game, PLAIN, Replacement, Unsupported};

/// Whether Prime's enemies can be stronger than they were, or of less use to a trick.
const HARDER_ENEMIES: When = Any(&[
    Above("enemy_attributes.enemy_rando_range_damage_high", 1.0),
    Above("enemy_attributes.enemy_rando_range_health_high", 1.0),
    Above("enemy_attributes.enemy_rando_range_knockback_high", 1.0),
    Above("enemy_attributes.enemy_rando_range_scale_high", 1.0),
    Below("enemy_attributes.enemy_rando_range_scale_low", 1.0),
    Above("enemy_attributes.enemy_rando_range_speed_high", 1.0),
    Below("enemy_attributes.enemy_rando_range_speed_low", 1.0),
    All(&[Trick("DBoosting"), Below("enemy_attributes.enemy_rando_range_knockback_low", 1.0)]),
]);

pub const PRIME1: Game = Game {
    id: "prime1",
    armour: Armour::ThreeSuits {
        suits: ["VariaSuit", "GravitySuit", "PhazonSuit"],
        key: "damage_reduction",
        hard: "hard_mode",
    },
    reductions: &[(
        "HeatDamage1",
        &[
            Replacement::bare("heat_damage", 10.0),
            Replacement::immune("VariaSuit", Always),
            Replacement::immune("GravitySuit", On("legacy_mode")),
            Replacement::immune("PhazonSuit", On("legacy_mode")),
        ],
    )],
    starter: r#"{"energy_per_tank": 100, "damage_reduction": "Additive", "heat_damage": 10, "legacy_mode": false}"#,
    layers: &[("items_every_room", On("items_every_room"))],
    misc: &[
        ("NoGravity", On("allow_underwater_movement_without_gravity")),
        ("backwards_frigate", On("backwards_frigate")),
        ("backwards_labs", On("backwards_labs")),
        ("backwards_lower_mines", On("backwards_lower_mines")),
        ("backwards_upper_mines", On("backwards_upper_mines")),
        ("blue_save_doors", On("blue_save_doors")),
        ("dock_rando", DoorsShuffled),
        ("hard_mode", Is("ingame_difficulty", "Hard")),
        ("main_plaza_door", On("main_plaza_door")),
        ("phazon_elite_without_dynamo", On("phazon_elite_without_dynamo")),
        ("remove_bars_great_tree_hall", On("remove_bars_great_tree_hall")),
        ("room_rando", Never),
        ("small", On("small_samus")),
        ("vanilla_heat", On("legacy_mode")),
    ],
    unsupported: &[
        Unsupported {
            option: "enemy_attributes",
            when: All(&[Given("enemy_attributes"), HARDER_ENEMIES]),
            effect: "changes enemies after generation, in ways that the logic does not allow for",
        },
        Unsupported::unless(
            "ingame_difficulty",
            &["Normal", "Hard", "Either"],
            "is a difficulty that spotflood does not know",
        ),
        Unsupported::flag("large_samus", "makes the player too large for ways that the logic counts on"),
        Unsupported::flag("no_doors", "removes doors that the logic takes to be locked"),
        Unsupported::flag("random_boss_sizes", "resizes the bosses after generation"),
        Unsupported::unless("room_rando", &["None"], "rewires the rooms after generation"),
        Unsupported::flag("shuffle_item_pos", "moves pickups within their rooms after generation"),
        Unsupported::above("submerged_probability", 0.0, "floods rooms after generation"),
        Unsupported::above("superheated_probability", 0.0, "heats rooms after generation"),
    ],
    passed_over: &[
        "artifact_minimum_progression",
        "artifact_required",
        "artifact_target",
        "blast_shield_lockon",
        "pre_place_artifact",
        "pre_place_phazon",
        "qol_cutscenes",
        "spring_ball",
        "teleporters",
        "warp_to_start",
    ],
    ..PLAIN
};

const DARK_AMMO: i64 = 45;
const LIGHT_AMMO: i64 = 46;
const ANNIHILATOR_A: &str = "beam_configuration.annihilator.ammo_a";
const ANNIHILATOR_B: &str = "beam_configuration.annihilator.ammo_b";

/// Whether a beam of Echoes takes other ammunition than it does in the original game, or more. None is written as
/// null, and in older presets as -1.
const DEARER_BEAMS: When = Any(&[
    Above("beam_configuration.power.ammo_a", -1.0),
    Above("beam_configuration.power.ammo_b", -1.0),
    Above("beam_configuration.power.combo_missile_cost", 5.0),
    Not(&Numbered("beam_configuration.dark.ammo_a", DARK_AMMO)),
    Above("beam_configuration.dark.ammo_b", -1.0),
    Above("beam_configuration.dark.uncharged_cost", 1.0),
    Above("beam_configuration.dark.charged_cost", 5.0),
    Above("beam_configuration.dark.combo_missile_cost", 5.0),
    Above("beam_configuration.dark.combo_ammo_cost", 30.0),
    Not(&Numbered("beam_configuration.light.ammo_a", LIGHT_AMMO)),
    Above("beam_configuration.light.ammo_b", -1.0),
    Above("beam_configuration.light.uncharged_cost", 1.0),
    Above("beam_configuration.light.charged_cost", 5.0),
    Above("beam_configuration.light.combo_missile_cost", 5.0),
    Above("beam_configuration.light.combo_ammo_cost", 30.0),
    // It takes both kinds, whichever is written first.
    Not(&Any(&[
        All(&[Numbered(ANNIHILATOR_A, LIGHT_AMMO), Numbered(ANNIHILATOR_B, DARK_AMMO)]),
        All(&[Numbered(ANNIHILATOR_A, DARK_AMMO), Numbered(ANNIHILATOR_B, LIGHT_AMMO)]),
    ])),
    Above("beam_configuration.annihilator.uncharged_cost", 1.0),
    Above("beam_configuration.annihilator.charged_cost", 5.0),
    Above("beam_configuration.annihilator.combo_missile_cost", 5.0),
    Above("beam_configuration.annihilator.combo_ammo_cost", 30.0),
]);

const NEW_PATCHER: When = NoneOf("use_new_patcher", &["disabled"]);

/// What the two randomizers of Echoes share.
const ECHOES: Game = Game {
    reductions: &[(
        "DarkWorld1",
        &[
            Replacement::bare("varia_suit_damage", 6.0),
            Replacement::wearing("DarkSuit", "dark_suit_damage", 6.0),
            Replacement::immune("LightSuit", Always),
        ],
    )],
    starter: r#"{"energy_per_tank": 100, "varia_suit_damage": 6, "dark_suit_damage": 1.2}"#,
    gates: &[
        ("amber", &["Scan", "Amber"]),
        ("cobalt", &["Scan", "Cobalt"]),
        ("emerald", &["Scan", "Emerald"]),
        ("removed", &["Scan"]),
        ("violet", &["Scan", "Violet"]),
    ],
    unsupported: &[
        Unsupported {
            option: "beam_configuration",
            when: DEARER_BEAMS,
            effect: "makes a beam take more ammunition, or another kind, than the logic allows for",
        },
        Unsupported::flag("dangerous_energy_tank", "leaves 1 energy where the logic heals in full"),
        Unsupported::flag("inverted_mode", "makes Light Aether harmful, while the logic takes it to be safe"),
        Unsupported {
            option: "safe_zone",
            when: Any(&[Not(&On("safe_zone.fully_heal")), Not(&Above("safe_zone.heal_per_second", 0.0))]),
            effect: "keeps safe zones from healing in full, as they do in the logic",
        },
    ],
    ..PLAIN
};

pub const PRIME2: Game = Game {
    id: "prime2",
    misc: &[
        ("DarkWaterJump", On("allow_jumping_on_dark_water")),
        ("DoorRando", Never),
        ("Drops", Never),
        ("RoomRando", Never),
        ("SafeZone", On("safe_zone.prevents_dark_aether")),
        ("VanillaBoost", On("allow_vanilla_boost_ball")),
        ("VanillaDarkBeam", On("allow_vanilla_dark_beam")),
        ("VanillaDarkVisor", On("allow_vanilla_dark_visor")),
        ("VanillaEcho", On("allow_vanilla_echo_visor")),
        ("VanillaGravity", On("allow_vanilla_gravity_boost")),
        ("VanillaGreatTempleEmeraldGate", Is("teleporters.mode", "vanilla")),
        ("VanillaLightBeam", On("allow_vanilla_light_beam")),
        ("VanillaSA", On("allow_vanilla_screw_attack")),
        ("VanillaSeekers", On("allow_vanilla_seeker_launcher")),
        ("VanillaSpider", On("allow_vanilla_spider_ball")),
    ],
    events: &[
        ("Event2", Always),
        ("Event4", Always),
        ("Event71", Always),
        ("Event73", NEW_PATCHER),
        ("Event75", NEW_PATCHER),
        ("Event78", Always),
    ],
    former_events: &[("Event20", NEW_PATCHER)],
    passed_over: &[
        "blue_save_doors",
        "menu_mod",
        "portal_rando",
        "sky_temple_keys",
        "translator_configuration",
        "warp_to_start",
    ],
    ..ECHOES
};

pub const PRIME2_OPR: Game = Game {
    id: "prime2_opr",
    misc: &[
        ("DarkWaterJump", Never),
        ("DoorRando", Never),
        ("Drops", Never),
        ("RoomRando", Never),
        ("SafeZone", On("safe_zone.prevents_dark_aether")),
        ("VanillaBoost", Never),
        ("VanillaDarkBeam", Never),
        ("VanillaDarkVisor", Never),
        ("VanillaEcho", Never),
        ("VanillaGravity", Never),
        ("VanillaGreatTempleEmeraldGate", Never),
        ("VanillaLightBeam", Never),
        ("VanillaSA", Never),
        ("VanillaSeekers", Never),
        ("VanillaSpider", Never),
    ],
    passed_over: &[
        "blue_save_doors",
        "damage_increase_per_massive_damage",
        "damage_reduction_per_defense_up",
        "portal_rando",
        "practice_mod",
        "sky_temple_keys",
        "teleporters",
        "translator_configuration",
    ],
    ..ECHOES
};

pub const PRIME_HUNTERS: Game = Game {
    id: "prime_hunters",
    energy: Energy::From { start: "starting_energy", each: 100 },
    starter: r#"{"starting_energy": 99}"#,
    layers: &[("shuffled-item-refills", On("shuffle_item_refills"))],
    misc: &[("ShuffledShieldKeys", Never)],
    gates: &[
        ("battlehammer", &["Battlehammer"]),
        ("imperialist", &["Imperialist"]),
        ("judicator", &["Judicator"]),
        ("magmaul", &["Magmaul"]),
        ("missile", &["MissileAmmo"]),
        ("power-beam", &["PowerBeam"]),
        ("shock-coil", &["ShockCoil"]),
        ("volt-driver", &["VoltDriver"]),
    ],
    // In Randovania 10.7 these three set what pickups give in the game, while the logic went by the pickups' own states.
    unsupported: &[
        Unsupported {
            option: "missile_expansion_ammo",
            when: Not(&Numbered("missile_expansion_ammo", 10)),
            effect: AMMO,
        },
        Unsupported { option: "missile_launcher_ammo", when: Not(&Numbered("missile_launcher_ammo", 5)), effect: AMMO },
        Unsupported { option: "ua_expansion_ammo", when: Not(&Numbered("ua_expansion_ammo", 30)), effect: AMMO },
    ],
    passed_over: &[
        "force_field_configuration",
        "octoliths",
        "shuffle_shield_keys",
        "skip_planet_intros",
        "teleporters",
    ],
    ..PLAIN
};

const AMMO: &str = "changes what a pickup gives without telling the logic";
