#[path = "../../benches/analysis/dungeons.rs"]
mod dungeons;

use std::io::Write;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{json, run, snapshot};

const FOUNDRY: &str = "graphs/bellfoundry.yaml";

fn file(text: &str) -> NamedTempFile {
    let mut file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn route_file(answer: &Value) -> NamedTempFile {
    file(&serde_json::from_value::<Vec<String>>(answer["route"].clone()).unwrap().join("\n"))
}

#[test]
fn puzzles_have_their_known_verdicts_and_their_traps_replay() {
    let expected: Value = serde_json::from_str(include_str!("../../graphs/puzzles/expected.json")).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let graph = format!("graphs/puzzles/{name}");
        let run = run(&["softlock", &graph, "--json"]);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (&answer["verdict"], run.status),
            (&expected["softlock"], i32::from(expected["softlock"] == "softlock")),
            "{name}"
        );
        if answer["verdict"] == "softlock" {
            let route = route_file(&answer);
            assert_eq!(json(&["replay", &graph, path(&route), "--tricks", "1"])["legal"], true, "{name}");
            assert_eq!(json(&["softlock", &graph, "--after", path(&route), "--tricks", "1"])["stuck"], "yes", "{name}");
        }
    }
}

#[test]
fn large_dungeons_are_proved_and_refuted_in_few_states() {
    for (name, write) in dungeons::ALL {
        for (is_trapped, verdict) in [(false, "safe"), (true, "softlock")] {
            let answer = json(&["softlock", path(&file(&write(is_trapped))), "--budget", "400000"]);
            assert_eq!((&answer["verdict"], &answer["hunted"]), (&json!(verdict), &json!(false)), "{name}");
        }
    }
}

#[test]
fn the_example_dungeon() {
    snapshot("softlock", &["softlock", FOUNDRY, "--all", "--keys", "--fix"]);
}

#[test]
fn the_repair_in_the_manual_makes_the_example_dungeon_safe() {
    let text = include_str!("../../graphs/bellfoundry.yaml");
    let repaired = file(
        &text.replace("{to: Foreman's office, key: Iron_Key}", "{to: Foreman's office, key: Iron_Key, req: Mallet}"),
    );
    assert_eq!(json(&["softlock", path(&repaired)])["verdict"], "safe");
}

#[test]
fn a_safe_game() {
    snapshot("softlock_safe", &["softlock", "graphs/puzzles/key-in-nook.yaml", "--keys", "--fix"]);
}

#[test]
fn a_trap_that_only_a_trick_leads_to() {
    snapshot("softlock_by_trick", &["softlock", "graphs/puzzles/trick-wastes-key.yaml"]);
}

#[test]
fn needing_tricks_exits_with_0() {
    snapshot("softlock_needs_tricks", &["softlock", "graphs/puzzles/two-copies-glitch.yaml"]);
}

#[test]
fn as_json() {
    snapshot("softlock_json", &["softlock", "graphs/puzzles/pit.yaml", "--all", "--keys", "--fix", "--json"]);
}

#[test]
fn without_a_budget_nothing_is_called_safe() {
    snapshot("softlock_unknown", &["softlock", "graphs/puzzles/key-in-nook.yaml", "--budget", "0"]);
}

#[test]
fn a_stuck_player_is_told_what_would_free_them() {
    let (graph, route) = ("graphs/puzzles/two-copies-glitch.yaml", file(""));
    assert_eq!(run(&["softlock", graph, "--route", path(&route)]).status, 0);
    let answer = json(&["softlock", graph, "--after", path(&route)]);
    assert_eq!((&answer["verdict"], &answer["stuck"]), (&json!("unwinnable"), &json!("no")));
    let freed_by = json!([
        {"kind": "item", "item": "Key", "copies": 1},
        {"kind": "item", "item": "Hammer", "copies": 1},
        {"kind": "trick", "trick": "wall_clip"},
    ]);
    assert_eq!(answer["freed_by"], freed_by);
    snapshot("softlock_stuck", &["softlock", "graphs/puzzles/pit.yaml", "--start", "Pit"]);
}

#[test]
fn goal_all_minds_a_room_that_the_goal_does_not() {
    let graph = file(
        "start: Hall\ngoal: Gem\nspots:
          Hall: {exits: [{to: Attic, both: true}, Cellar]}
          Attic:
          Cellar: {locations: {Floor: Gem}}",
    );
    assert_eq!(json(&["softlock", path(&graph)])["verdict"], "safe");
    assert_eq!(json(&["softlock", path(&graph), "--goal", "all"])["traps"][0]["lost_spots"], json!(["Hall", "Attic"]));
}

/// With the Gem in hand the game is won at the Altar, short of the Crypt. So taking the Gem at once would hide the trap.
#[test]
fn a_trap_beyond_the_goal_is_found() {
    let graph = file(
        "start: Hall\ngoal: {at: Altar, req: Gem}\ntricks: [leap]\nspots:
          Hall:
            exits: [{to: Altar, key: Key}, {to: Altar, req: leap}]
            locations: {Table: Key, Plinth: Gem}
          Altar: {exits: [Hall, {to: Crypt, key: Key}]}
          Crypt:",
    );
    let answer = json(&["softlock", path(&graph)]);
    assert_eq!((&answer["verdict"], &answer["without_tricks"]), (&json!("needs_tricks"), &json!("no")));
}

#[test]
fn diff_reports_a_changed_verdict() {
    let run = run(&["diff", "graphs/puzzles/key-in-nook.yaml", "graphs/puzzles/key-in-vault.yaml"]);
    let says_so = run.stdout.lines().any(|line| line.contains("safe") && line.contains("softlock"));
    assert!(run.status == 1 && says_so, "{}", run.stdout);
}
