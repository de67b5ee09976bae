//! The two-dimensional Metroid games.

use super::super::options::When::{
    Above, All, Always, Any, DoorsShuffled, DoorsSwapped, Is, Never, NoneOf, On, Shuffles, Trick,
};
use super::{Armour, Energy, Game, PLAIN, Replacement, Unsupported};

const HARSHER: &str = "does more damage than the logic allows for";

pub const AM2R: Game = Game {
    id: "am2r",
    armour: Armour::Percentages { suits: ["Varia Suit", "Gravity Suit"], keys: ["first_suit_dr", "second_suit_dr"] },
    starter: r#"{"energy_per_tank": 100, "first_suit_dr": 50, "second_suit_dr": 75}"#,
    layers: &[("new-pipes", On("nest_pipes"))],
    misc: &[
        ("A3Entrance", On("a3_entrance_blocks")),
        ("DoorLockRando", DoorsShuffled),
        ("EntranceRando", Never),
        ("FusionMode", On("fusion_mode")),
        ("GraveGrottoBlocks", On("grave_grotto_blocks")),
        ("RespawnBombBlocks", On("respawn_bomb_blocks")),
        ("ScrewBlocks", On("screw_blocks")),
        ("Septogg", On("septogg_helpers")),
        ("ShuffledOpenHatches", Shuffles("door", "Open Transition")),
        ("SkipCutscenes", On("skip_cutscenes")),
        ("SoftlockPrevention", On("softlock_prevention_blocks")),
        ("SupersOnMissileDoors", On("supers_on_missile_doors")),
    ],
    unsupported: &[
        Unsupported::above("submerged_lava_chance", 0.0, "fills rooms with lava after generation"),
        Unsupported::above("submerged_water_chance", 0.0, "floods rooms after generation"),
    ],
    passed_over: &[
        "artifacts",
        "blue_save_doors",
        "darkness_chance",
        "darkness_max",
        "darkness_min",
        "force_blue_labs",
        "horizontally_flip_gameplay",
        "skip_item_cutscenes",
        "skip_save_cutscene",
        "teleporters",
        "vertically_flip_gameplay",
    ],
    ..PLAIN
};

/// Dread's damage each second in heat, cold and lava, as the starter preset has it.
const DREAD_RATE: f64 = 20.0;

pub const DREAD: Game = Game {
    id: "dread",
    energy: Energy::TanksAndParts { item: "EFragment", immediate: "immediate_energy_parts" },
    starter: r#"{"energy_per_tank": 100, "immediate_energy_parts": true}"#,
    misc: &[
        ("DoorLocks", DoorsShuffled),
        ("HighDanger", On("allow_highly_dangerous_logic")),
        ("NerfPowerBombs", On("nerf_power_bombs")),
        ("SeparateBeams", Always),
        ("SeparateMissiles", Always),
        ("Teleporters", NoneOf("teleporters.mode", &["vanilla"])),
    ],
    events: &[
        ("ElunReleaseX", On("x_starts_released")),
        ("s080_shipyard:default:grapplepulloff1x2", On("hanubia_shortcut_no_grapple")),
        ("s080_shipyard:default:grapplepulloff1x2_000", On("hanubia_shortcut_no_grapple")),
        ("s080_shipyard:default:grapplepulloff1x2_001", On("hanubia_easier_path_to_itorash")),
    ],
    // Only the trick `Suitless` leads through heat or cold. A few ways lead through lava without it.
    unsupported: &[
        Unsupported {
            option: "constant_cold_damage",
            when: All(&[Above("constant_cold_damage", DREAD_RATE), Trick("Suitless")]),
            effect: HARSHER,
        },
        Unsupported {
            option: "constant_heat_damage",
            when: All(&[Above("constant_heat_damage", DREAD_RATE), Trick("Suitless")]),
            effect: HARSHER,
        },
        Unsupported::above("constant_lava_damage", DREAD_RATE, HARSHER),
    ],
    passed_over: &[
        "april_fools_hints",
        "artifacts",
        "disabled_lights",
        "freesink",
        "raven_beak_damage_table_handling",
        "skip_item_popups",
        "warp_to_start",
    ],
    ..PLAIN
};

pub const FUSION: Game = Game {
    id: "fusion",
    armour: Armour::Factors { suits: ["VariaSuit", "GravitySuit"], factors: [0.9, 0.8] },
    reductions: &[
        ("AcidDamage", &[Replacement::bare("acid_damage", 60.0)]),
        ("ColdDamage", &[Replacement::bare("cold_damage", 15.0), Replacement::immune("VariaSuit", Always)]),
        ("HeatDamage", &[Replacement::bare("heat_damage", 6.0), Replacement::immune("VariaSuit", Always)]),
        // Randovania also lists a higher rate for the Varia Suit alone, which is never the least and so never applies.
        (
            "LavaDamage",
            &[
                Replacement::bare("lava_damage", 20.0),
                Replacement { item: Some(("BothSuits", 2)), rate: None, when: Always },
            ],
        ),
    ],
    reductions_since: Some("BothSuits"),
    starter: r#"{"energy_per_tank": 100, "acid_damage": 60, "cold_damage": 15, "heat_damage": 6, "lava_damage": 20}"#,
    misc: &[
        ("AntiSoftlock", Never),
        ("BomblessPBs", Always),
        ("CanSWJ", Never),
        ("DoorLockRando", DoorsShuffled),
        ("EnemyRando", Never),
        ("EntranceRando", Never),
        ("GeneratorHack", Always),
        ("MenuMod", Never),
        ("NerfGerons", On("adjusted_geron_weaknesses")),
        ("OpenHatchLockRando", Shuffles("Door", "Open Hatch")),
    ],
    unsupported: &[Unsupported::above("subzero_damage", 6.0, HARSHER)],
    passed_over: &[
        "artifacts",
        "instant_morph",
        "instant_transitions",
        "open_save_recharge_hatches",
        "short_intro_text",
        "unlock_sector_hub",
    ],
    ..PLAIN
};

pub const PLANETS_ZEBETH: Game = Game {
    id: "planets_zebeth",
    misc: &[
        ("AllowDownwardShots", On("allow_downward_shots")),
        ("AllowScrewAttackToBreakBlocks", On("allow_screw_attack_to_break_blocks")),
        ("DoorLockRando", Never),
        ("ElevatorRando", Never),
        ("EntranceRando", Never),
        ("OpenMissileDoorWithOneMissile", On("open_missile_doors_with_one_missile")),
        ("SoftlockPrevention", Never),
    ],
    passed_over: &["artifacts", "include_extra_pickups", "warp_to_start"],
    ..PLAIN
};

const BOSS: &str = "final_boss";

pub const SAMUS_RETURNS: Game = Game {
    id: "samus_returns",
    armour: Armour::Factors { suits: ["Varia", "Gravity"], factors: [0.5, 0.25] },
    starter_layers: &[
        "final-boss-ridley",
        "final-boss-not-arachnus",
        "final-boss-not-diggernaut",
        "final-boss-not-queen",
    ],
    layers: &[
        ("final-boss-arachnus", Is(BOSS, "Arachnus")),
        ("final-boss-diggernaut", Is(BOSS, "Diggernaut")),
        ("final-boss-queen", Is(BOSS, "Queen")),
        ("final-boss-ridley", Is(BOSS, "Ridley")),
        ("final-boss-not-arachnus", NoneOf(BOSS, &["Arachnus"])),
        ("final-boss-not-diggernaut", NoneOf(BOSS, &["Diggernaut"])),
        ("final-boss-not-queen", NoneOf(BOSS, &["Queen"])),
        ("final-boss-not-ridley", NoneOf(BOSS, &["Ridley"])),
    ],
    misc: &[
        ("Area1Crumbles", On("area1_crumbles")),
        ("BeamBurstBuff", On("beam_burst_buff")),
        ("BeamDoorBuff", On("beam_door_buff")),
        ("ChargeDoorBuff", On("charge_door_buff")),
        ("DoorLockRandoTypes", DoorsSwapped),
        ("DoorLocks", DoorsShuffled),
        ("EntranceRando", Never),
        ("FinalBossArachnus", Is(BOSS, "Arachnus")),
        ("FinalBossDiggernaut", Is(BOSS, "Diggernaut")),
        ("FinalBossQueen", Is(BOSS, "Queen")),
        ("FinalBossRidley", Is(BOSS, "Ridley")),
        ("HighDanger", On("allow_highly_dangerous_logic")),
        ("NerfSupers", On("nerf_super_missiles")),
        ("ReverseArea8", Any(&[On("reverse_area8"), Is(BOSS, "Queen")])),
        ("SurfaceCrumbles", On("surface_crumbles")),
    ],
    events: &[
        (
            "Area 3 (Factory Interior) - Gamma Arena & Transport to Metroid Caverns East Grapple Block",
            On("area3_interior_shortcut_no_grapple"),
        ),
        (
            "Area 4 (Central Caves) - Transport to Area 3 and Crystal Mines Grapple Block Pull Right",
            On("elevator_grapple_blocks"),
        ),
        ("Area 5 (Tower Lobby) - Transport to Areas 4 and 6 Grapple Block Bottom", On("elevator_grapple_blocks")),
        (
            "Area 6 - Transport to Area 7 Grapple Block Pull",
            Any(&[On("elevator_grapple_blocks"), Is(BOSS, "Diggernaut")]),
        ),
        ("Area 6 - Transport to Area 7 Grapple Block Top", Is(BOSS, "Diggernaut")),
        ("Area 7 - Transport to Area 8 Grapple Block", On("elevator_grapple_blocks")),
    ],
    unsupported: &[Unsupported::unless(
        BOSS,
        &["Arachnus", "Diggernaut", "Queen", "Ridley"],
        "does not name a boss that the logic has",
    )],
    // No way leads through heat or lava or counts on a reserve tank. Energy and aeion cannot be set lower.
    passed_over: &[
        "aeion_tank_size",
        "artifacts",
        "constant_heat_damage",
        "constant_lava_damage",
        "life_tank_size",
        "missile_tank_size",
        "skip_opening",
        "starting_aeion",
        "starting_energy",
        "super_missile_tank_size",
        "teleporters",
    ],
    ..PLAIN
};

pub const ZERO_MISSION: Game = Game {
    id: "zero_mission",
    unsupported: &[Unsupported::flag("starting_ziplines", "switches on ziplines that the logic takes to be off")],
    ..PLAIN
};
