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

#[test]
fn an_access_state_in_words_and_as_json() {
    let have = ["--have", "Sealskin", "--have", "Deep_Lung=2", "--have", "Grapnel", "--have", "Abbey_Key=2"];
    let args = [&["reach", "graphs/tidewrack.yaml", "--spot", "Choir"], &have[..]].concat();
    snapshot("reach_spot", &args);
    let state = &json(&args)["state"];
    assert_eq!((&state["refillables"], &state["points"]["Abbey_Key"]), (&json!({"breath": 80}), &json!(1)));
    assert_eq!(state["positions"]["bell"], json!(["Belfry", "Chapel"]));
}

#[test]
fn over_the_whole_game_items_are_collected_where_they_lie() {
    let choir = |more: &[&str]| json(&[&["reach", "graphs/tidewrack.yaml", "--spot", "Choir"], more].concat());
    assert_eq!(choir(&[])["state"]["modes"], json!([]));
    let whole = choir(&["--collect"]);
    assert_eq!((&whole["state"]["refillables"], &whole["unreached"]), (&json!({"breath": 100}), &json!([])));
    assert_eq!(choir(&["--collect", "--without", "Abbey_Key"])["state"]["modes"], json!([]));
    assert_eq!(crate::run(&["reach", "graphs/puzzles/unfair-fill.yaml", "--collect"]).status, 2);
}
