//! Files of older and later schemas than the newest that is known.

use super::presets::{problems, seed_of, setting};
use super::*;

impl Game {
    fn schemas(&mut self, seed: u32, preset: u32) -> &mut Self {
        let file = self.seed.as_mut().unwrap();
        (file["schema_version"], file["info"]["presets"][0]["schema_version"]) = (seed.into(), preset.into());
        self
    }

    fn drop_option(&mut self, name: &str) -> &mut Self {
        self.preset().as_object_mut().unwrap().remove(name).unwrap();
        self
    }
}

#[test]
fn a_database_of_schema_31_has_other_names_and_no_quantities() {
    let mut game = nodes::doors("Open", "blast");
    let header = game.header.as_object_mut().unwrap();
    let docks = header.remove("dock_type_database").unwrap();
    header.insert("dock_weakness_database".to_owned(), docks);
    game.header["schema_version"] = 31.into();
    game.header["resource_database"]["damage_reductions"][0]["reductions"] = json!([{"name": "Coat", "multiplier": 0}]);
    game.behind("Lake", need("damage", "Cold", 500));
    assert!(!game.play(&[]).go("Lake") && game.play(&["Coat"]).go("Lake"));
    let mut walk = game.play(&["Bow"]);
    assert!(walk.go("Door") && !walk.can_go("Back") && walk.unlock() && walk.go("Back"));
}

#[test]
fn an_older_preset_has_one_mode_for_all_doors() {
    for (mode, expected) in [("vanilla", [0, 0]), ("docks", [1, 0]), ("weaknesses", [1, 1])] {
        let mut game = seed_of("samus_returns");
        game.schemas(41, 118).drop_option("dock_weakness_distributor").preset()["dock_rando"] =
            json!({"mode": mode, "types_state": {"door": {"can_change_from": []}}});
        assert_eq!(["DoorLocks", "DoorLockRandoTypes"].map(|name| setting(&game, name)), expected);
    }
}

#[test]
fn an_option_may_be_absent_only_from_presets_that_predate_it() {
    let mut game = seed_of("prime_hunters");
    game.drop_option("starting_energy");
    assert_eq!(problems(&game)[0].0, "missing-key");
    assert_eq!(game.schemas(39, 108).play(&[]).energy(), 99);
    game.preset()["starting_energy"] = 40.into();
    assert_eq!(game.play(&[]).energy(), 40);
}

#[test]
fn the_new_patcher_of_echoes_was_a_flag_and_gave_one_more_event() {
    let mut game = seed_of("prime2");
    game.header["resource_database"]["events"]["Event20"] = json!({"long_name": "Ambush"});
    game.schemas(39, 108).behind("Station", all([need("events", "Event73", 1), need("events", "Event20", 1)]));
    for flag in [false, true] {
        game.preset()["use_new_patcher"] = flag.into();
        assert_eq!(game.play(&[]).go("Station"), flag);
    }
}

#[test]
fn an_older_seed_finds_its_nodes_under_their_old_names_or_their_new() {
    for area in ["Ridley Arena", "Neo-Ridley Arena"] {
        let mut game = seed_of("fusion");
        let prize = json!({"node_type": "pickup", "heal": false, "layers": ["default"], "connections": {}});
        game.region["areas"][area] = json!({"nodes": {"Prize": prize}});
        let node = json!({"region": "Isle", "area": "Ridley Arena", "node": "Prize"});
        let placed = json!({"node_identifier": node, "index": 1, "pickup": "Oar", "owner": 0});
        game.world()["locations"].as_array_mut().unwrap().push(placed);
        let graph = game.schemas(40, 121).graph();
        let prize = graph.locations.iter().find(|location| location.name == format!("Isle/{area}/Prize")).unwrap();
        assert_eq!(graph.items[prize.item.unwrap()].name, "Oar");
        assert_eq!(problems(game.schemas(41, 121)).is_empty(), area == "Ridley Arena");
    }
}

#[test]
fn an_older_dread_seed_may_lock_a_door_that_is_gone() {
    let mut game = seed_of("dread");
    game.world()["dock_weakness"]["Dairon/Central Unit/Door to Central Unit Access"] =
        json!({"type": "door", "name": "Open"});
    assert_eq!(problems(game.schemas(42, 121)), []);
    assert_eq!(problems(game.schemas(43, 121))[0].0, "unknown-spot");
}

#[test]
fn a_later_schema_is_read_unless_it_has_a_field_that_is_not_known() {
    type Place = fn(&mut Game) -> &mut Json;
    let places: [Place; 9] = [
        |game| &mut game.header,
        |game| &mut game.header["dock_type_database"]["types"]["door"]["items"]["Open"],
        |game| &mut game.region["areas"]["Cove"]["nodes"]["Beach"],
        |game| &mut game.region["areas"]["Cove"]["nodes"]["Beach"]["connections"]["Bay"]["data"]["items"][0]["data"],
        |game| &mut game.pickups["standard_pickups"]["Bow"],
        |game| game.world(),
        |game| &mut game.world()["game_specific"],
        |game| game.preset(),
        |game| &mut game.preset()["standard_pickup_configuration"]["pickups_state"]["Bow"],
    ];
    for place in places {
        let mut game = later();
        assert!(game.play(&["Oar"]).go("Bay"));
        place(&mut game)["tide_height"] = 3.into();
        assert_eq!(problems(&game), [("unknown-field", "tide_height".to_owned())]);
        assert!(game.set("ignore", "tide_height").play(&["Oar"]).go("Bay"));
    }
}

#[test]
fn a_later_seed_may_have_switched_on_a_resource_or_a_layer_that_is_not_known() {
    let mut game = later();
    game.header["resource_database"]["misc"] = table(&["Calm"]);
    game.header["layers"] = json!(["default", "attic"]);
    assert_eq!(problems(&game), [("unknown-field", "Calm".to_owned()), ("unknown-field", "attic".to_owned())]);
    assert_eq!(problems(game.schemas(44, 121)), []);
}

fn later() -> Game {
    let mut game = Game::new();
    game.randomize(&["Bow"]).behind("Bay", all([item("Oar")])).schemas(45, 122);
    (game.header["schema_version"], game.pickups["schema_version"]) = (35.into(), 15.into());
    game.header["resource_database"]["misc"] = json!({});
    game
}
