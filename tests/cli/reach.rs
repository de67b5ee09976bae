use serde_json::json;

use crate::{json, snapshot};

#[test]
fn pickups_give_nothing() {
    let tower = |have: &str| {
        let answer = json(&["reach", "graphs/puzzles/hook-implies.yaml", "--have", have]);
        answer["locations"].as_array().unwrap().contains(&json!("Tower > Top"))
    };
    assert_eq!(["Flask=2", "Flask=3"].map(tower), [false, true]);
}

#[test]
fn the_example_game() {
    snapshot("reach", &["reach", "graphs/tidewrack.yaml"]);
}
