use serde_json::{Value, json};

use crate::{json, run, snapshot};

#[test]
fn puzzles_have_their_known_answers() {
    let expected: Value = serde_json::from_str(include_str!("../../graphs/puzzles/expected.json")).unwrap();
    for (file, expected) in expected.as_object().unwrap() {
        let answer = json(&["required", &format!("graphs/puzzles/{file}"), "--locations"]);
        for field in
            ["winnable", "required", "required_locations"].into_iter().filter(|&field| !expected[field].is_null())
        {
            assert_eq!(answer[field], expected[field], "{file}: {field}");
        }
        let open = ["undecided", "undecided_locations", "undecided_counts"].map(|field| answer[field].clone());
        assert_eq!(open, [json!([]), json!([]), json!({})], "{file}");
    }
}

#[test]
fn the_example_game() {
    snapshot("required", &["required", "graphs/tidewrack.yaml", "--locations", "--tree", "--marks"]);
}

#[test]
fn as_json() {
    snapshot(
        "required_json",
        &["required", "graphs/puzzles/hook-implies.yaml", "--locations", "--tree", "--marks", "--json"],
    );
}

#[test]
fn without_a_search_nothing_is_called_optional() {
    snapshot("required_unknown", &["required", "graphs/puzzles/pit.yaml", "--budget", "0"]);
}

#[test]
fn an_unwinnable_game_exits_with_1() {
    snapshot("required_unwinnable", &["required", "graphs/puzzles/pit.yaml", "--without", "rope"]);
}

#[test]
fn an_unplaced_pool_says_to_run_fill() {
    let run = run(&["required", "graphs/puzzles/unfair-fill.yaml"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("spotflood fill"), "{}", run.stderr);
}
