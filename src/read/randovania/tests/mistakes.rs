//! Bad files and options are refused with a cause and a place.

use super::*;

/// The id of each problem, and the text that it points at.
fn faults((graph, reading): (Option<Graph>, Reading)) -> Vec<(&'static str, String)> {
    assert!(graph.is_none());
    let quote = |span: crate::model::Span| reading.text(span.file)[span.start as usize..span.end as usize].to_owned();
    reading.problems.iter().map(|problem| (problem.id, problem.span.map(quote).unwrap_or_default())).collect()
}

#[track_caller]
fn assert_faults(game: &Game, expected: &[(&str, &str)]) {
    let found = faults(game.read_edited(|text| text));
    assert_eq!(found.iter().map(|(id, text)| (*id, &**text)).collect::<Vec<_>>(), expected);
}

#[test]
fn one_run_finds_every_unknown_name_once() {
    let mut game = Game::new();
    game.header["resource_database"]["requirement_template"]["Row"] = json!({"requirement": item("Oars")});
    game.behind("Bay", all([template("Row"), template("Rwo"), need("tricks", "Fly", 1)]))
        .behind("Pond", template("Row"));
    game.connect("Bay", "Baech", free()).node(
        "Lever",
        "event",
        json!({"event_name": "Ebb", "layers": ["default", "x"]}),
    );
    game.node("Door", "dock", json!({}));
    let expected = [
        ("unknown-spot", "Baech"),
        ("unknown-layer", "x"),
        ("unknown-item", "Ebb"),
        ("missing-key", "Door"),
        ("unknown-item", "Oars"),
        ("unknown-helper", "Rwo"),
        ("unknown-setting", "Fly"),
    ];
    assert_faults(&game, &expected);
}

#[test]
fn templates_may_not_loop_or_explode() {
    let with_templates = |count: usize, body: &dyn Fn(Json) -> Json, last: Json| {
        let mut game = Game::new();
        let templates = &mut game.header["resource_database"]["requirement_template"];
        for index in 0..count {
            templates[format!("T{index}")] = json!({"requirement": body(template(&format!("T{}", index + 1)))});
        }
        templates[format!("T{count}")] = json!({"requirement": last});
        game
    };
    assert_faults(&with_templates(2, &|next| next, template("T0")), &[("recursive-helper", "T0")]);
    let deep = with_templates(3000, &|next| next, item("Oar"));
    let wide = with_templates(60, &|next| all([next.clone(), next]), item("Oar"));
    for game in [deep, wide] {
        assert!(faults(game.read_edited(|text| text)).iter().all(|(id, _)| *id == "limit"));
    }
}

#[test]
fn broken_json_is_placed_on_its_line() {
    let mut game = Game::new();
    game.behind("Bay", need("items", "Oar", 77));
    for (from, to, id) in [
        ("\"amount\": 77", "\"amount\": \"many\"", "wrong-type"),
        ("\"amount\": 77", "\"amount\": \u{e9}", "json-syntax"),
        ("\"name\": \"Isle\"", "\"name\": 7", "wrong-type"),
        ("\"Sail\": {", "\"Oar\" : {", "wrong-type"),
    ] {
        let (graph, reading) = game.read_edited(|text| text.replace(from, to));
        let [problem] = &reading.problems[..] else { panic!("{:?}", reading.problems) };
        let span = problem.span.unwrap();
        let text = reading.text(span.file);
        assert!(graph.is_none() && problem.id == id, "{problem:?}");
        assert!(text.lines().nth(reading.sources.line(span) - 1).unwrap().contains(to), "{problem:?}");
    }
}

#[test]
fn no_file_that_is_cut_short_loads() {
    let mut game = Game::new();
    game.randomize(&["Bow"]);
    for marker in ["victory_condition", "node_type", "ammo_pickups", "game_modifications"] {
        for kept in [0, 1, 150] {
            let cut = |text: String| if text.contains(marker) { text[..kept].to_owned() } else { text };
            assert_eq!(faults(game.read_edited(cut))[0].0, "json-syntax");
        }
    }
}

#[test]
fn a_seed_that_cannot_be_used_says_why_and_what_to_do() {
    type Change = fn(&mut Game);
    fn seed(game: &mut Game) -> &mut Json {
        game.seed.as_mut().unwrap()
    }
    let cases: [(&str, Change); 11] = [
        ("unsupported-schema", |game| seed(game)["schema_version"] = 38.into()),
        ("unsupported-schema", |game| seed(game)["info"]["presets"][0]["schema_version"] = 107.into()),
        ("unsupported-schema", |game| game.header = json!({"schema_version": 30})),
        ("unsupported-schema", |game| game.pickups["schema_version"] = 13.into()),
        ("multiworld", |game| game.world()["locations"][0]["owner"] = 1.into()),
        ("wrong-game", |game| game.header["game"] = "dread".into()),
        ("unsupported-game", |game| game.rename("a_new_game")),
        ("no-spoiler", |game| _ = seed(game).as_object_mut().unwrap().remove("game_modifications")),
        ("multiworld", |game| seed(game)["game_modifications"] = json!([{}, {}])),
        ("unknown-item", |game| game.world()["locations"][0]["pickup"] = "Harp".into()),
        ("unknown-location", |game| game.world()["locations"][0]["node_identifier"] = node_name("Beach")),
    ];
    for (id, change) in cases {
        let mut game = Game::new();
        change(game.randomize(&["Bow"]));
        let (graph, reading) = game.read_edited(|text| text);
        assert!(graph.is_none() && reading.problems[0].help.is_some(), "{id}");
        assert_eq!(reading.problems[0].id, id);
    }
}

#[test]
fn a_region_listed_twice_and_an_unknown_mode_are_refused() {
    let mut game = Game::new();
    game.header["regions"] = json!(["Isle.json", "./Isle.json"]);
    assert_faults(&game, &[("duplicate-name", "./Isle.json")]);

    let read = |mode: &str| Game::new().randomize(&["Bow"]).read_edited(|text| text.replace("\"full\"", mode));
    assert!(read("\"major/minor split\"").0.is_some());
    assert_eq!(faults(read("\"Full\""))[0].0, "wrong-type");
}

#[test]
fn bad_settings_are_refused() {
    for (name, value, id) in [
        ("Swim", "6", "bad-setting"),
        ("Calm", "expert", "bad-setting"),
        ("max_energy", "0", "bad-setting"),
        ("layers", "attic", "bad-setting"),
        ("swi", "1", "ambiguous-name"),
        ("Fly", "1", "unknown-setting"),
        ("wing", "1", "unknown-setting"),
        ("minimal_logic", "1", "bad-setting"),
    ] {
        assert_faults(Game::new().set(name, value), &[(id, "")]);
    }
}

#[test]
fn a_dock_whose_target_can_be_absent_is_a_warning() {
    let cases: [(&[&str], &[&str], &[&str]); 4] = [
        (&["default"], &["extra_pickups"], &["Door"]),
        (&["extra_pickups"], &["default"], &["Back"]),
        (&["extra_pickups"], &["extra_pickups"], &[]),
        (&["default", "extra_pickups"], &["default"], &[]),
    ];
    for (near, far, expected) in cases {
        let mut game = nodes::doors("Open", "blast");
        let nodes = &mut game.region["areas"]["Cove"]["nodes"];
        (nodes["Door"]["layers"], nodes["Back"]["layers"]) = (near.into(), far.into());
        let expected: Vec<_> = expected.iter().map(|&dock| ("dock-across-layers", dock.to_owned())).collect();
        assert_eq!(presets::problems(&game), expected);
    }
}
