//! Each type of node, lock and requirement, without a seed.

use std::collections::BTreeSet;

use super::*;
use crate::model::LocationRole;

fn flag(node: &str) -> Json {
    json!({"type": "node", "data": node_name(node)})
}

#[test]
fn a_pickup_node_must_be_collected_to_be_left() {
    let mut walk = Game::new().branch("Chest", "pickup", json!({}), free()).behind("Cave", flag("Chest")).play(&[]);
    assert!(!walk.can_go("Cave"));
    assert!(walk.go("Chest") && !walk.can_go("Beach"));
    assert!(walk.collect() && walk.go("Beach") && walk.can_go("Cave"));
}

#[test]
fn an_event_is_triggered_by_passing_and_can_shut_a_way() {
    let mut game = Game::new();
    for node in ["Lever", "Other Lever"] {
        game.branch(node, "event", json!({"event_name": "Tide"}), free());
    }
    game.behind("Flats", negated(need("events", "Tide", 1))).behind("Nowhere", flag("Lever"));
    let mut walk = game.play(&[]);
    assert!(walk.can_go("Flats") && walk.go("Lever") && !walk.can_go("Beach"));
    assert!(walk.collect() && walk.go("Beach") && !walk.can_go("Flats") && !walk.can_go("Nowhere"));
    assert!(walk.go("Other Lever") && walk.go("Beach"));

    let mut walk = game.play(&[]);
    walk.what_if = WhatIf::at_most(walk.graph.items.position(|item| item.name == "Tide").unwrap(), 0);
    walk.fetch("Lever");
    assert!(walk.can_go("Flats"));
}

#[test]
fn an_event_fuses_with_a_pickup_that_only_it_leads_to() {
    let mut game = Game::new();
    game.node("Boss", "event", json!({"event_name": "Won", "heal": true})).node("Prize", "pickup", json!({}));
    game.connect("Beach", "Boss", need("damage", "Cold", 9)).connect("Boss", "Prize", item("Bow"));
    let mut walk = game.set("max_energy", "10").play(&[]);
    assert!(walk.go("Prize") && !walk.wins() && walk.collect() && walk.wins());
    assert_eq!((walk.energy(), walk.graph.locations.len()), (10, 1));

    let mut walk = game.connect("Beach", "Prize", item("Oar")).play(&[]);
    assert!(walk.go("Boss") && walk.collect() && !walk.can_go("Prize"));
}

#[test]
fn a_hint_guards_its_exits_and_is_a_location_only_if_asked_about() {
    let mut game = Game::new();
    game.branch("Sign", "hint", json!({"requirement_to_collect": item("Oar")}), free());
    assert!(game.graph().locations.is_empty());
    let mut walk = game.behind("Cave", flag("Sign")).play(&[]);
    assert_eq!(walk.graph.locations.iter().map(|it| it.role).collect::<Vec<_>>(), [LocationRole::Automatic]);
    assert!(walk.go("Sign") && !walk.collect() && !walk.can_go("Beach"));
    let mut walk = game.play(&["Oar"]);
    assert!(!walk.can_go("Cave"));
    walk.fetch("Sign");
    assert!(walk.can_go("Cave"));
}

#[test]
fn teleporters_join_the_unlocked_nodes_of_one_network() {
    let mut game = Game::new();
    let pad =
        |network, unlocked| json!({"network": network, "is_unlocked": unlocked, "requirement_to_activate": free()});
    game.branch("Near", "teleporter_network", pad("Rings", item("Oar")), free());
    game.node("Far", "teleporter_network", pad("Rings", item("Sail")));
    game.node("Apart", "teleporter_network", pad("Stones", free()));
    for (have, expected) in [(&["Oar"][..], false), (&["Sail"], false), (&["Oar", "Sail"], true)] {
        let mut walk = game.play(have);
        assert!(walk.go("Near") && !walk.can_go("Apart"));
        assert_eq!(walk.go("Far") && walk.go("Near"), expected);
    }
}

#[test]
fn nodes_exist_only_in_active_layers() {
    let mut game = Game::new();
    game.branch("Attic", "configurable_node", json!({"layers": ["extra_pickups"]}), free());
    assert!(!game.play(&[]).go("Attic"));
    let mut walk = game.set("layers", "extra_pickups").play(&[]);
    assert!(walk.go("Attic") && walk.go("Beach"));
}

/// `Door`, with the weakness `near`, faces `Back`, whose lock needs `Bow`. The lock of the weakness `Other` needs `Oar`.
pub fn doors(near: &str, lock_type: &str) -> Game {
    let mut game = Game::new();
    let locked = |key, kind| json!({"requirement": free(), "lock": {"lock_type": kind, "requirement": item(key)}});
    let weaknesses = &mut game.header["dock_type_database"]["types"]["door"]["items"];
    weaknesses["Barred"] = locked("Bow", format!("front-blast-back-{lock_type}"));
    weaknesses["Other"] = locked("Oar", "front-blast-back-impossible".to_owned());
    let dock = |weakness, to| json!({"dock_type": "door", "default_dock_weakness": weakness, "default_connection": node_name(to)});
    game.branch("Door", "dock", dock(near, "Back"), free()).node("Back", "dock", dock("Barred", "Door"));
    game
}

#[test]
fn each_lock_type_opens_from_behind_as_it_says() {
    let cases: [(&str, &str, &[&str], bool); 12] = [
        ("Open", "free-unlock", &[], true),
        ("Other", "free-unlock", &["Bow"], false),
        ("Other", "free-unlock", &["Oar"], true),
        ("Open", "blast", &[], false),
        ("Open", "blast", &["Bow"], true),
        ("Other", "blast", &["Oar"], false),
        ("Other", "blast", &["Oar", "Bow"], true),
        ("Open", "if-matching", &["Bow"], false),
        ("Other", "if-matching", &["Oar", "Bow"], false),
        ("Barred", "if-matching", &["Bow"], true),
        ("Open", "impossible", &["Bow"], false),
        ("Barred", "impossible", &["Bow"], false),
    ];
    for (near, lock_type, have, crosses) in cases {
        let mut walk = doors(near, lock_type).play(have);
        assert!(walk.go("Door") && !walk.can_go("Back"));
        walk.unlock();
        assert!(!walk.unlock(), "unlocking twice does nothing");
        assert_eq!(walk.go("Back") && walk.go("Door"), crosses, "{near} {lock_type} {have:?}");
    }
}

#[test]
fn damage_adds_up_and_may_take_the_last_energy_only_on_the_move() {
    let mut game = Game::new();
    let cold = |amount| need("damage", "Cold", amount);
    game.header["victory_condition"] = cold(20);
    game.behind("Pond", all([cold(5), cold(5)])).behind("Lake", cold(21));
    game.branch("Fire", "generic", json!({"heal": true}), cold(10));
    let mut walk = game.play(&[]);
    assert!(walk.go("Lake") && walk.wins() && walk.energy() == 79);
    assert!(walk.graph.assumptions.iter().any(|assumption| assumption.contains("max_energy")));

    let mut walk = game.set("max_energy", "20").play(&[]);
    assert!(!walk.graph.assumptions.iter().any(|assumption| assumption.contains("max_energy")));
    assert!(!walk.wins() && !walk.can_go("Lake") && walk.go("Pond") && walk.go("Beach"));
    assert_eq!(walk.energy(), 10);
    assert!(walk.go("Fire"));
    assert_eq!(walk.energy(), 20);

    let mut walk = game.play(&["Coat"]);
    assert!(walk.wins() && walk.go("Lake"));
    assert_eq!(walk.energy(), 10);
}

#[test]
fn a_strictness_of_nothing_switches_damage_off() {
    let mut game = Game::new();
    assert!(!game.behind("Lake", need("damage", "Cold", 101)).play(&[]).go("Lake"));
    assert!(game.set("damage_strictness", "0").play(&[]).go("Lake"));
}

#[test]
fn layers_are_offered_singly_and_all_together() {
    let mut game = Game::new();
    game.header["layers"] = json!(["default", "attic", "cellar"]);
    let alternatives = game.read_edited(|text| text).1.sources.alternatives;
    let layers: Vec<&str> = alternatives.iter().map(|alternative| &*alternative.set[0].1).collect();
    assert_eq!(layers, ["attic", "cellar", "default,attic,cellar"]);
}

#[test]
fn a_suit_that_makes_damage_worse_cannot_be_taken_off() {
    let mut game = Game::new();
    game.header["resource_database"]["damage_reductions"][0]["reductions"][0]["multiplier"] = 2.into();
    game.behind("Lake", need("damage", "Cold", 15)).set("max_energy", "20");
    assert!(game.play(&[]).go("Lake") && !game.play(&["Coat"]).go("Lake"));
}

#[test]
fn settings_take_numbers_words_and_long_names() {
    let mut game = Game::new();
    game.header["resource_database"]["requirement_template"]["Dive"] =
        json!({"requirement": need("tricks", "Swim", 3)});
    game.behind("Reef", template("Dive")).behind("Surf", negated(need("misc", "Calm", 1)));
    assert!(!game.play(&[]).go("Reef") && game.play(&[]).go("Surf"));
    game.options.tricks = Some(3);
    assert!(game.play(&[]).go("Reef"));
    assert!(!game.set("Swim", "2").play(&[]).go("Reef"));
    assert!(game.set("the swim", "Advanced").play(&[]).go("Reef"));

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "Calm: true\nSwim: 0\n").unwrap();
    game.options.settings = Some(file.path().to_owned());
    assert!(!game.play(&[]).go("Surf") && game.play(&[]).go("Reef"));
}

#[test]
fn a_step_points_at_its_requirement_however_the_file_was_saved() {
    let mut game = Game::new();
    game.behind("Caf\u{e9}", item("Oar")).region.sort_all_objects();
    let saved = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n").replace('\u{e9}', "\\u00e9"));
    let (graph, reading) = game.read_edited(saved);
    let graph = graph.unwrap();
    let span = graph.steps.iter().find(|step| step.name.ends_with("Caf\u{e9} (1)")).unwrap().span.unwrap();
    let text = &reading.text(span.file)[span.start as usize..span.end as usize];
    assert_eq!(serde_json::from_str::<Json>(text).unwrap(), item("Oar"));
}

#[test]
fn check_lets_play_begin_at_any_valid_start_but_hides_no_mistake() {
    let start = json!({"valid_starting_location": true});
    let mut game = Game::new();
    // A start with an event of its own, a node that only another layer leads to, and the area's default node.
    game.node("Spawn", "generic", start.clone()).node("Lever", "event", json!({"event_name": "Tide"}));
    game.connect("Spawn", "Lever", free()).connect("Lever", "Beach", free()).behind("Flats", need("events", "Tide", 1));
    game.branch("Attic", "generic", json!({"layers": ["extra_pickups"]}), free()).node("Roof", "generic", json!({}));
    game.connect("Attic", "Roof", free());
    game.node("Landing", "generic", json!({})).region["areas"]["Cove"]["default_node"] = "Landing".into();
    // A stray node, a place that a rule shuts though a spawn point leads there, and a pickup that is cut off.
    game.node("Stray", "generic", json!({})).behind("Vault", need("events", "Won", 2)).connect(
        "Spawn",
        "Vault",
        free(),
    );
    game.node("Islet", "generic", start).node("Chest", "pickup", json!({})).connect("Islet", "Chest", free());

    let check = game.with_files(
        |text| text,
        |folder, options| {
            crate::Game::load(folder, options).unwrap().check(&Default::default(), &Default::default()).unwrap()
        },
    );
    let unreached = check.findings.iter().filter(|finding| finding.id == "unreachable-spot");
    let names: BTreeSet<&str> = unreached.flat_map(|it| &it.names).filter_map(|it| it.rsplit('/').next()).collect();
    assert_eq!(names, BTreeSet::from(["Chest", "Islet", "Stray", "Vault"]), "{check}");
}
