//! Each option of a preset is read, has no bearing on logic, or is refused by name.

use super::super::games::{self, Energy};
use super::*;

/// The id of each problem, and the text that it points at.
pub fn problems(game: &Game) -> Vec<(&'static str, String)> {
    let (graph, reading) = game.read_edited(|text| text);
    assert_eq!(graph.is_none(), reading.has_errors());
    let quote = |span: crate::model::Span| reading.text(span.file)[span.start as usize..span.end as usize].to_owned();
    reading.problems.iter().map(|problem| (problem.id, problem.span.map(quote).unwrap_or_default())).collect()
}

fn beams() -> Json {
    let beam = |a: Json, b: Json, [shot, charged, combo]: [u8; 3]| {
        json!({"ammo_a": a, "ammo_b": b, "uncharged_cost": shot, "charged_cost": charged, "combo_ammo_cost": combo,
               "combo_missile_cost": 5})
    };
    json!({
        "power": beam(Json::Null, Json::Null, [0; 3]), "dark": beam(45.into(), Json::Null, [1, 5, 30]),
        "light": beam(46.into(), Json::Null, [1, 5, 30]), "annihilator": beam(46.into(), 45.into(), [1, 5, 30]),
    })
}

/// The small game as a seed of `id`, with every resource that its tables name, and every flag that they read off.
pub fn seed_of(id: &str) -> Game {
    let table = games::find(id).unwrap();
    let mut game = Game::new();
    game.randomize(&["Bow"]).rename(id);
    let resources = &mut game.header["resource_database"];
    let mut declare = |kind: &str, name: &str| resources[kind][name] = json!({"long_name": name});
    for suit in ["Varia", "Gravity", "Varia Suit", "Gravity Suit", "VariaSuit", "GravitySuit", "PhazonSuit"] {
        declare("items", suit);
    }
    ["DarkSuit", "LightSuit", "BothSuits"].iter().for_each(|suit| declare("items", suit));
    declare("tricks", "Suitless");
    table.reductions.iter().for_each(|(kind, _)| declare("damage", kind));
    table.misc.iter().for_each(|(name, _)| declare("misc", name));
    table.events.iter().for_each(|(name, _)| declare("events", name));
    game.header["layers"].as_array_mut().unwrap().extend(table.layers.iter().map(|&(name, _)| name.into()));

    let words = json!({
        "teleporters": {"mode": "vanilla"}, "ingame_difficulty": "Normal", "use_new_patcher": "disabled",
        "final_boss": "Ridley", "objective": 0,
        "safe_zone": {"fully_heal": true, "prevents_dark_aether": true, "heal_per_second": 1.0},
    });
    let starter: Json = serde_json::from_str(table.starter).unwrap();
    let preset = game.preset().as_object_mut().unwrap();
    preset.remove("include_extra_pickups");
    for key in table.options_read() {
        preset.insert(key.to_owned(), starter.get(key).or(words.get(key)).cloned().unwrap_or(false.into()));
    }
    game
}

pub fn setting(game: &Game, name: &str) -> i32 {
    game.graph().settings.iter().find(|setting| setting.name == name).unwrap().value
}

/// What taking 100 of `kind` costs with `have`.
fn cost(game: &mut Game, kind: &str, have: &[&str]) -> i32 {
    let mut walk = game.behind("Lake", need("damage", kind, 100)).play(&[&["Heart"; 9], have].concat());
    let before = walk.energy();
    assert!(walk.go("Lake"));
    before - walk.energy()
}

#[test]
fn an_option_that_the_logic_does_not_follow_is_refused_by_name() {
    let beams_with = |beam: &str, key: &str, value: i32| {
        let mut beams = beams();
        beams[beam][key] = value.into();
        beams
    };
    let mut swapped = beams_with("annihilator", "ammo_a", 45);
    swapped["annihilator"]["ammo_b"] = 46.into();
    let enemies = |changed: &str, factor: f64| {
        let ends = ["damage", "health", "knockback", "scale", "speed"]
            .map(|it| [it.to_owned() + "_low", it.to_owned() + "_high"]);
        let range =
            |end: String| (format!("enemy_rando_range_{end}"), json!(if end == changed { factor } else { 1.0 }));
        Json::Object(ends.into_iter().flatten().map(range).collect())
    };
    let zone = |heals, rate| json!({"fully_heal": heals, "prevents_dark_aether": true, "heal_per_second": rate});
    let cases = [
        ("prime1", "room_rando", json!("None"), json!("Two-way")),
        ("prime1", "room_rando", json!("None"), json!("One-way")),
        ("prime1", "enemy_attributes", Json::Null, enemies("scale_low", 0.5)),
        ("prime1", "enemy_attributes", enemies("damage_low", 0.5), enemies("damage_high", 1.5)),
        ("prime1", "ingame_difficulty", json!("Either"), json!("Brutal")),
        ("prime1", "large_samus", json!(false), json!(true)),
        ("prime1", "no_doors", json!(false), json!(true)),
        ("prime1", "random_boss_sizes", json!(false), json!(true)),
        ("prime1", "shuffle_item_pos", json!(false), json!(true)),
        ("prime1", "submerged_probability", json!(0), json!(1)),
        ("prime1", "superheated_probability", json!(0), json!(1)),
        ("prime2", "beam_configuration", beams(), beams_with("dark", "uncharged_cost", 2)),
        ("prime2", "beam_configuration", beams_with("dark", "ammo_b", -1), beams_with("dark", "ammo_a", 46)),
        ("prime2", "beam_configuration", beams_with("light", "combo_ammo_cost", 9), beams_with("power", "ammo_a", 0)),
        ("prime2", "beam_configuration", swapped, beams_with("annihilator", "ammo_a", 45)),
        ("prime2", "dangerous_energy_tank", json!(false), json!(true)),
        ("prime2", "inverted_mode", json!(false), json!(true)),
        ("prime2", "safe_zone", zone(true, 0.5), zone(true, 0.0)),
        ("prime2", "safe_zone", zone(true, 9.0), zone(false, 1.0)),
        ("prime2_opr", "inverted_mode", json!(false), json!(true)),
        ("am2r", "submerged_lava_chance", json!(0), json!(5)),
        ("am2r", "submerged_water_chance", json!(0), json!(5)),
        ("cave_story", "objective", json!(4), json!(5)),
        ("dread", "constant_lava_damage", Json::Null, json!(21)),
        ("fusion", "subzero_damage", json!(6), json!(7)),
        ("prime_hunters", "ua_expansion_ammo", json!(30), json!(2)),
        ("samus_returns", "final_boss", json!("Queen"), json!("Random")),
        ("zero_mission", "starting_ziplines", json!(false), json!(true)),
    ];
    for (id, option, followed, not_followed) in cases {
        let mut game = seed_of(id);
        game.preset()[option] = followed;
        assert!(game.graph().assumptions.is_empty(), "{option}");
        game.preset()[option] = not_followed;
        assert_eq!(problems(&game), [("unsupported-option", option.to_owned())]);
        let assumptions = game.set("ignore", option).graph().assumptions;
        assert!(assumptions.len() == 1 && assumptions[0].contains(option), "{assumptions:?}");
    }
}

#[test]
fn fiercer_heat_matters_only_to_those_who_run_through_it() {
    let mut game = seed_of("dread");
    game.preset()["constant_heat_damage"] = 50.into();
    assert_eq!(problems(&game), []);
    game.preset()["trick_level"]["specific_levels"]["Suitless"] = "beginner".into();
    assert_eq!(problems(&game), [("unsupported-option", "constant_heat_damage".to_owned())]);
}

#[test]
fn an_unknown_option_and_a_patch_to_the_game_are_refused() {
    let mut game = seed_of("dread");
    game.world()["custom_patcher_data"] = json!([[["starting_text", 0], ["Ahoy"]]]);
    game.preset()["april_fools_hints"] = true.into();
    assert_eq!(problems(&game), []);
    game.world()["custom_patcher_data"] = json!([[["energy_per_tank"], 1]]);
    game.preset()["low_gravity"] = false.into();
    let found = problems(&game);
    assert_eq!((found[0].0, &found[1]), ("unsupported-option", &("unknown-field", "low_gravity".to_owned())));
    assert_eq!(game.set("ignore", "low_gravity, custom_patcher_data").graph().assumptions.len(), 2);
}

#[test]
fn no_option_is_both_read_and_passed_over() {
    for game in games::ALL {
        let read = game.options_read().into_iter().chain(game.unsupported.iter().map(|entry| entry.option));
        assert_eq!(read.filter(|option| game.passed_over.contains(option)).collect::<Vec<_>>(), [""; 0], "{}", game.id);
    }
}

#[test]
fn without_a_seed_energy_is_that_of_the_starter_preset() {
    for table in games::ALL.iter().filter(|table| !matches!(table.energy, Energy::Steps(0))) {
        let mut game = seed_of(table.id);
        game.seed = None;
        let expected = match table.id {
            "blank" => [100, 300],
            "cave_story" => [3, 5],
            _ => [99, 299],
        };
        assert_eq!([game.play(&[]).energy(), game.play(&["Heart"; 2]).energy()], expected, "{}", table.id);
        assert_eq!(game.set("max_energy", "7").play(&["Heart"]).energy(), 7);
    }
}

#[test]
fn without_a_seed_suits_protect_as_in_the_starter_preset() {
    for (id, kind, suits, expected) in [
        ("am2r", "Cold", &["Varia Suit", "Gravity Suit"][..], 25),
        ("prime1", "Cold", &["PhazonSuit"], 70),
        ("prime1", "HeatDamage1", &["GravitySuit"], 90),
        ("prime2", "DarkWorld1", &["DarkSuit"], 20),
    ] {
        let mut game = seed_of(id);
        game.seed = None;
        assert_eq!(cost(&mut game, kind, suits), expected, "{id}");
        assert_eq!(cost(game.set("max_energy", "999"), kind, suits), 100, "{id}");
    }
}

#[test]
fn damage_counts_in_a_new_game_and_in_one_that_has_lost_its_suits() {
    for id in ["a_new_game", "prime1"] {
        let mut game = Game::new();
        game.header["game"] = id.into();
        game.behind("Lake", need("damage", "Cold", 100));
        assert!(!game.play(&[]).go("Lake") && game.play(&["Heart"]).go("Lake"), "{id}");
    }
}

#[test]
fn fusion_and_samus_returns_lessen_damage_by_their_own_rules() {
    let mut fusion = seed_of("fusion");
    fusion.preset()["lava_damage"] = 40.into();
    assert_eq!(cost(&mut fusion, "LavaDamage", &[]), 200);
    assert_eq!(cost(&mut fusion, "LavaDamage", &["VariaSuit", "BothSuits"]), 180);
    assert_eq!(cost(&mut fusion, "LavaDamage", &["BothSuits"; 2]), 0);
    assert_eq!(cost(&mut fusion, "HeatDamage", &["VariaSuit"]), 0);
    assert_eq!(cost(&mut fusion, "Cold", &["VariaSuit", "GravitySuit"]), 80);
    // A database from before these options keeps the reductions of its header.
    fusion.header["resource_database"]["items"].as_object_mut().unwrap().remove("BothSuits");
    assert_eq!(cost(&mut fusion, "LavaDamage", &[]), 100);

    let mut returns = seed_of("samus_returns");
    assert_eq!([&["Gravity"][..], &["Varia", "Gravity"]].map(|suits| cost(&mut returns, "Cold", suits)), [50, 25]);
}

#[test]
fn the_final_boss_of_samus_returns_chooses_layers_and_opens_ways() {
    let mut game = seed_of("samus_returns");
    for layer in ["final-boss-queen", "final-boss-ridley", "final-boss-not-queen"] {
        game.branch(layer, "generic", json!({"layers": [layer]}), free());
    }
    let on = |game: &Game| {
        let mut walk = game.play(&[]);
        ["final-boss-queen", "final-boss-ridley", "final-boss-not-queen"].map(|node| walk.can_go(node))
    };
    assert_eq!((on(&game), setting(&game, "ReverseArea8")), ([false, true, true], 0));
    game.preset()["final_boss"] = "Queen".into();
    assert_eq!((on(&game), setting(&game, "ReverseArea8")), ([true, false, false], 1));
    game.seed = None;
    assert_eq!(on(&game), [false, true, true]);
    assert_eq!(on(game.set("layers", "final-boss-queen")), [true, false, false]);
}

#[test]
fn a_force_field_needs_the_weapon_that_the_seed_gives_it() {
    let mut game = seed_of("prime_hunters");
    game.header["resource_database"]["items"]["Magmaul"] = json!({"long_name": "Magmaul"});
    game.branch("Field", "configurable_node", json!({}), free());
    game.world()["game_specific"] = json!({"force_fields": {"Isle/Cove/Field": "magmaul"}});
    for (have, passes) in [(&[][..], false), (&["Magmaul"], true)] {
        let mut walk = game.play(have);
        assert_eq!(walk.go("Field") && walk.go("Beach"), passes);
    }
}

#[test]
fn a_drawn_recipe_needs_its_technology_its_ingredients_and_a_building_for_its_fluids() {
    let mut game = seed_of("factorio");
    let resources = &mut game.header["resource_database"];
    resources["items"]["Sail"]["extra"] = json!({"recipes_unlocked": ["satellite"]});
    for (name, requirement) in [
        ("craft-satellite", free()),
        ("craft-water", item("Oar")),
        ("perform-crafting", free()),
        ("perform-crafting-with-fluid", item("Motor")),
    ] {
        resources["requirement_template"][name] = json!({"requirement": requirement});
    }
    assert!(game.behind("Orbit", template("craft-satellite")).play(&[]).go("Orbit"));
    game.world()["game_specific"] = json!({"recipes": {"satellite": {"ingredients": {"water": 10}}}});
    assert!(game.play(&["Sail", "Oar", "Motor"]).go("Orbit"));
    for have in [["Sail", "Oar"], ["Sail", "Motor"], ["Oar", "Motor"]] {
        assert!(!game.play(&have).go("Orbit"), "{have:?}");
    }
    game.world()["game_specific"]["recipes"]["satellite"]["ingredients"] = json!({"satellite": 1});
    assert_eq!(problems(&game)[0].0, "recursive-helper");
    game.world()["game_specific"]["recipes"] = json!({"water": {"ingredients": {}}});
    assert_eq!(problems(&game), [("unsupported", "water".to_owned())]);
}

#[test]
fn a_generated_pickup_can_have_several_blanks() {
    let mut game = Game::new();
    game.pickups["generated_pickups"]["Find"] =
        json!({"name_template": "{kind} no. {i}", "progression": ["{kind}{i}"]});
    let mut walk = game.randomize(&["Shell no. 1"]).behind("Shrine", item("Shell1")).play(&[]);
    assert!(!walk.can_go("Shrine"));
    walk.fetch("Chest 0");
    assert!(walk.can_go("Shrine"));
}

#[test]
fn fill_leaves_a_pickup_that_the_preset_keeps_in_its_original_place() {
    let mut game = Game::new();
    game.pickups["standard_pickups"]["Bow"]["original_locations"] = json!([1]);
    assert_eq!(game.randomize(&["Oar", "Bow"]).graph().placement.shuffled.len(), 2);
    game.preset()["standard_pickup_configuration"]["pickups_state"]["Bow"]["include_copy_in_original_location"] =
        true.into();
    let graph = game.graph();
    let names = |list: &[LocationId]| list.iter().map(|&id| &*graph.locations[id].name).collect::<Vec<_>>();
    assert_eq!(names(&graph.placement.shuffled), ["Isle/Cove/Chest 0"]);
    assert_eq!(names(&graph.placement.fixed), ["Isle/Cove/Chest 1"]);
}
