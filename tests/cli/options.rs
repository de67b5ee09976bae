//! The options that every command takes.

use serde_json::{Value, json};

use crate::{json, snapshot};

fn required(puzzle: &str, options: &[&str]) -> Value {
    json(&[&["required", &format!("graphs/puzzles/{puzzle}.yaml")], options].concat())["required"].clone()
}

#[test]
fn ruling_out_one_way_makes_the_other_required() {
    assert_eq!(required("hook-implies", &["--without", "bomb"]), json!({"Flask": 3, "Hook": 1}));
}

#[test]
fn the_goal_can_be_an_item_a_location_a_spot_or_everything() {
    assert_eq!(required("pit", &["--goal", "Gem"]), json!({"Gem": 1}));
    assert_eq!(required("pit", &["--goal", "Shed > Hook"]), json!({"Rope": 1}));
    assert_eq!(required("pit", &["--goal", "Pit"]), json!({}));
    assert_eq!(required("hook-implies", &["--goal", "all"]), json!({"Bomb": 1, "Flask": 3, "Hook": 1, "Lamp": 1}));
}

#[test]
fn every_wrong_name_is_reported_in_one_run() {
    let options = ["--have", "Lantren", "--start", "cell", "--context", "tide=spring", "--avoid", "Fly"];
    snapshot("options_wrong_names", &[&["required", "graphs/tidewrack.yaml"], &options[..]].concat());
}

#[test]
fn avoiding_an_exit_or_starting_elsewhere_changes_what_is_needed() {
    let winnable =
        |options: &[&str]| json(&[&["required", "graphs/puzzles/pit.yaml"], options].concat())["winnable"].clone();
    assert_eq!([&[][..], &["--avoid", "==> Pit"], &["--start", "Pit"]].map(winnable), ["yes", "no", "no"]);
}
