//! What a `.rdvgame` and its preset change.

use super::*;
use crate::model::ItemKind;

#[test]
fn pickups_give_stages_ammunition_and_generated_items() {
    let mut game = Game::new();
    game.randomize(&["Boat Part", "Boat Part", "Quiver", "Bow", "Sea Shell 1", "Nothing"]);
    game.behind("Bay", item("Sail")).behind("Range", need("items", "Arrow", 8)).behind("Butt", item("Arrow"));
    let mut walk = game.behind("Shrine", item("Shell1")).play(&[]);
    for (chest, opens, stays_shut) in
        [(0, "", "Bay"), (1, "Bay", ""), (2, "", "Butt"), (3, "Range", ""), (4, "Shrine", "")]
    {
        assert!(!walk.can_go(opens));
        walk.fetch(&format!("Chest {chest}"));
        assert!((opens.is_empty() || walk.can_go(opens)) && !walk.can_go(stays_shut), "chest {chest}");
    }
    assert_eq!(walk.graph.locations.last().unwrap().item, None);
    assert_eq!(walk.graph.variables.len(), 1, "only energy needs a variable");
}

#[test]
fn a_pickup_and_a_resource_share_an_item_only_if_they_are_the_same() {
    let graph = Game::new().randomize(&["Oar", "Bow"]).graph();
    let kinds = |prefix: &str| -> Vec<(&str, ItemKind)> {
        graph.items.iter().filter(|item| item.name.starts_with(prefix)).map(|item| (&*item.name, item.kind)).collect()
    };
    assert_eq!(kinds("Oar"), [("Oar", ItemKind::Pickup)]);
    assert_eq!(kinds("Bow"), [("Bow", ItemKind::Pickup), ("Bow (resource)", ItemKind::Resource)]);
}

#[test]
fn only_starting_ammunition_can_do_without_its_launcher() {
    let mut game = Game::new();
    game.randomize(&["Quiver"]).behind("Butt", need("items", "Arrow", 5)).behind("Range", need("items", "Arrow", 6));
    game.world()["starting_equipment"] = json!({"pickups": ["Quiver"]});
    assert!(!game.play(&[]).go("Butt"));
    game.preset()["ammo_pickup_configuration"]["pickups_state"]["Quiver"]["requires_main_item"] = false.into();
    let mut walk = game.play(&[]);
    walk.fetch("Chest 0");
    assert!(walk.can_go("Butt") && !walk.can_go("Range"));
}

#[test]
fn energy_follows_the_health_items() {
    let mut game = Game::new();
    game.randomize(&["Heart Jar"]).behind("Lake", need("damage", "Cold", 33));
    game.world()["starting_equipment"] = json!({"items": {"The Heart": 2}});
    game.preset()["damage_strictness"] = 1.5.into();
    assert_eq!(game.play(&["Heart Jar"]).energy(), 400);
    let mut walk = game.play(&[]);
    assert!(walk.go("Lake") && walk.go("Beach"));
    assert_eq!(walk.energy(), 300 - 49);
    walk.fetch("Chest 0");
    assert_eq!(walk.energy(), 400);
}

#[test]
fn energy_parts_count_at_once_or_by_the_set() {
    // The energy at the start with six parts, then after losing 10 and finding each of two more.
    for (immediate, per_tank, expected) in
        [(true, 100, [249, 264, 289]), (true, 10, [24, 16, 19]), (false, 100, [199, 189, 299])]
    {
        let mut game = Game::new();
        game.randomize(&["Heart Piece"; 2]).behind("Lake", need("damage", "Cold", 10)).rename("dread");
        game.world()["starting_equipment"] = json!({"pickups": vec!["Heart Piece"; 6]});
        let keys = json!({
            "immediate_energy_parts": immediate, "energy_per_tank": per_tank, "teleporters": {"mode": "vanilla"},
            "allow_highly_dangerous_logic": false, "nerf_power_bombs": false, "x_starts_released": false,
            "hanubia_shortcut_no_grapple": false, "hanubia_easier_path_to_itorash": false,
        });
        game.preset().as_object_mut().unwrap().remove("include_extra_pickups");
        game.preset().as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let mut walk = game.play(&[]);
        let start = walk.energy();
        assert!(walk.go("Lake") && walk.go("Beach"));
        let [first, second] = ["Chest 0", "Chest 1"].map(|chest| {
            walk.fetch(chest);
            walk.energy()
        });
        assert_eq!([start, first, second], expected);
    }
}

#[test]
fn a_seed_changes_docks_and_drops_their_overrides() {
    let mut game = nodes::doors("Open", "impossible");
    game.region["areas"]["Cove"]["nodes"]["Door"]["override_default_open_requirement"] = item("Sail");
    game.randomize(&[]).node("Cave", "generic", json!({}));
    game.world()["dock_connections"] = json!({"Isle/Cove/Door": "Isle/Cove/Cave"});
    game.world()["starting_location"] = "Isle/Cove/Door".into();
    game.world()["dock_weakness"] = json!({"Isle/Cove/Door": {"type": "door", "name": "Open"}});
    assert!(!game.play(&[]).go("Cave") && game.play(&["Sail"]).go("Cave"));
    game.world()["dock_weakness"]["Isle/Cove/Door"]["name"] = "Barred".into();
    let mut walk = game.play(&["Bow"]);
    assert!(!walk.can_go("Cave") && walk.unlock() && walk.go("Cave"));
}

#[test]
fn the_preset_sets_tricks_and_the_version_and_the_user_overrides_it() {
    let mut game = Game::new();
    game.randomize(&[]).behind("Reef", all([need("tricks", "Swim", 4), need("versions", "US", 1)]));
    game.preset()["trick_level"]["specific_levels"] = json!({"Swim": "expert"});
    assert!(game.play(&[]).go("Reef"));
    assert!(!game.set("Swim", "3").play(&[]).go("Reef"));
}

#[test]
fn minimal_logic_allows_every_trick_and_gives_its_items_only_when_asked() {
    let mut game = Game::new();
    game.randomize(&[]).preset()["trick_level"]["minimal_logic"] = true.into();
    game.header["minimal_logic"] = json!({
        "items_to_exclude": [{"name": "Oar", "when_shuffled": null}, {"name": "Sail", "when_shuffled": "Bow"}],
        "custom_item_amount": [{"name": "Arrow", "value": 9}], "events_to_exclude": [{"name": "Won"}],
    });
    let given = [item("Sail"), need("items", "Arrow", 9), need("events", "Tide", 1), need("tricks", "Swim", 5)];
    game.behind("Bay", all(given)).behind("Pond", item("Oar")).behind("Reef", need("tricks", "Swim", 5));
    let mut walk = game.play(&[]);
    assert!(walk.can_go("Reef") && !walk.can_go("Bay"));
    assert!(walk.graph.assumptions[0].contains("does not promise a win"));
    let mut walk = game.set("minimal_logic", "1").play(&[]);
    assert!(walk.graph.assumptions[0].contains("minimal logic"));
    assert!(walk.can_go("Bay") && !walk.can_go("Pond") && !walk.wins());
}

#[test]
fn victory_can_need_the_major_pickups_or_all() {
    for (placement, chests) in [("minimal", 0), ("majors", 2), ("pickups", 3)] {
        let mut game = Game::new();
        game.randomize(&["Boat Part", "Boat Part", "Heart Jar"]).preset()["logical_pickup_placement"] =
            placement.into();
        let mut walk = game.play(&["Won"]);
        for chest in 0..chests {
            assert!(!walk.wins(), "{placement}");
            walk.fetch(&format!("Chest {chest}"));
        }
        assert!(walk.wins(), "{placement}");
    }
}

#[test]
fn locks_and_resources_keep_the_names_that_the_author_gave_them() {
    let mut game = super::nodes::doors("Open", "blast");
    let graph = game.randomize(&["Quiver", "Bow"]).behind("Range", need("items", "Arrow", 6)).graph();
    let name = |step: &str| {
        let step = graph.steps.iter().find(|own| own.name.starts_with(step)).unwrap();
        graph.written.names[&step.req].as_str()
    };
    assert_eq!(name("Isle/Cove/Door ==> Isle/Cove/Back"), "opened(Barred at Isle/Cove/Back)");
    assert_eq!(name("Isle/Cove/Beach ==> Isle/Cove/Range"), "Arrow{6}");
}
