use serde_json::{Value as Json, json};

use crate::{json, run, snapshot};

const REFILL: &str = "graphs/puzzles/refill.yaml";
const GLITCH: &str = "graphs/puzzles/two-copies-glitch.yaml";

#[test]
fn the_puzzles_have_their_known_answers() {
    let expected: Json = serde_json::from_str(include_str!("../../graphs/puzzles/expected.json")).unwrap();
    let sorted = |sets: &Json| {
        let mut sets: Vec<spotflood::Counts> = serde_json::from_value(sets.clone()).unwrap();
        sets.sort();
        sets
    };
    let mut checked = 0;
    for (puzzle, expected) in expected.as_object().unwrap() {
        let path = format!("graphs/puzzles/{puzzle}");
        for (item, sets) in expected["implies"].as_object().into_iter().flatten() {
            let answer = json(&["implies", &path, item]);
            assert_eq!((sorted(&answer["any_of"]), &answer["exact"]), (sorted(sets), &json!(true)), "{puzzle}");
            checked += 1;
        }
        if let Some(importance) = expected.get("importance") {
            assert_eq!(&json(&["required", &path, "--importance"])["importance"], importance, "{puzzle}");
            checked += 1;
        }
    }
    assert_eq!(checked, 4);
}

#[test]
fn what_an_item_implies() {
    snapshot("implies", &["implies", "graphs/puzzles/hook-implies.yaml", "Hook"]);
    snapshot("implies_all", &["implies", "graphs/puzzles/two-doors-in-a-row.yaml"]);
    assert_eq!(json(&["implies", "graphs/puzzles/shop.yaml", "Rope"])["points"], json!({"coins": 30}));
}

#[test]
fn what_a_place_needs() {
    snapshot("needs", &["needs", "graphs/tidewrack.yaml", "Drowned abbot"]);
    snapshot("needs_all", &["needs", "graphs/tidewrack.yaml"]);
    let cut = json(&["needs", "graphs/puzzles/hook-implies.yaml", "Tower", "--limit", "1"]);
    assert_eq!((&cut["any_of"], &cut["complete"]), (&json!([{"Flask": 3}]), &json!(false)));
}

#[test]
fn tricks_become_variables_or_marks() {
    let plain = json(&["needs", GLITCH, "Cracked wall"]);
    assert_eq!(plain["marks"], json!({"Hammer": {"kind": "logic", "tricks": [{"wall_clip": 1}]}}));
    for over in ["wall_clip", "tricks"] {
        assert_eq!(json(&["needs", GLITCH, "Cracked wall", "--over", over])["formula"], "Hammer or wall_clip");
    }
    let wrong = run(&["needs", GLITCH, "Cracked wall", "--over", "wall_clap"]);
    assert!(wrong.status == 2 && wrong.stderr.contains("wall_clip"), "{}", wrong.stderr);
}

#[test]
fn why_a_place_can_or_cannot_be_reached() {
    snapshot("why_route", &["why", REFILL, "Far side"]);
    snapshot("why_energy", &["why", REFILL, "Far side", "--without", "Battery"]);
    snapshot("why_trick", &["why", GLITCH, "Cracked wall", "--without", "Hammer"]);
    let stranded = json(&["why", "graphs/puzzles/pit.yaml", "--without", "Rope"]);
    assert_eq!((&stranded["missing"], &stranded["blocked"]), (&json!([{"Gem": 1}, {"Rope": 1}]), &json!("hard")));
}

#[test]
fn an_item_that_nothing_gives_can_be_what_is_missing() {
    let graph = "start: A\ngoal: Sword{2} and Bow\nspots: {A: {locations: {Urn: {item: Bow, req: Bow}}}}";
    let run = crate::scratch::with_files(graph, ("unused", ""), &["why", "GRAPH", "--json"]);
    let why: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&why["missing"], &why["missing_proved"]), (&json!([{"Bow": 1, "Sword": 2}]), &json!(true)));
}

#[test]
fn required_shows_choices_and_importance() {
    snapshot("importance", &["required", "graphs/puzzles/either-will-do.yaml", "--importance"]);
    assert_eq!(json(&["required", "graphs/puzzles/either-will-do.yaml"])["choices"], json!([{"Bow": 1, "Sling": 1}]));
    assert_eq!(json(&["required", "graphs/puzzles/either-will-do.yaml", "--brief"]).get("choices"), None);
}

#[test]
fn a_long_formula_is_abridged_unless_all_of_it_is_asked_for() {
    let ways: Vec<String> = (0..30).map(|way| format!("Key{way} and Map{way}")).collect();
    let graph = format!(
        "start: A\ngoal: Gem\nspots: {{A: {{locations: {{Urn: {{item: Gem, req: Lamp and ({})}}}}}}}}",
        ways.join(" or ")
    );
    let needs = |more: &[&str]| {
        crate::scratch::with_files(&graph, ("unused", ""), &[&["needs", "GRAPH", "Urn", "--limit", "1"], more].concat())
            .stdout
    };
    assert!(needs(&[]).contains("  Lamp\n  and 1 long condition, of 60 terms, which --full shows\n"), "{}", needs(&[]));
    for whole in ["--full", "--json"] {
        assert!(ways.iter().all(|way| needs(&[whole]).contains(way)), "{}", needs(&[whole]));
    }
}

#[test]
fn an_item_and_a_place_each_point_to_their_own_command() {
    assert!(run(&["needs", "graphs/tidewrack.yaml", "Grapnel"]).stderr.contains("spotflood implies"));
    assert!(run(&["implies", "graphs/tidewrack.yaml", "Choir"]).stderr.contains("spotflood needs"));
}
