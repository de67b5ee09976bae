//! `spotflood shape`.

use serde_json::json;

use crate::{json, run, snapshot};

fn shape_of(text: &str, options: &[&str]) -> serde_json::Value {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    json(&[&["shape", file.path().to_str().unwrap()], options].concat())
}

#[test]
fn the_example_game() {
    snapshot("shape_tidewrack", &["shape", "graphs/tidewrack.yaml"]);
}

#[test]
fn an_or_rule_allows_orders_that_no_partial_order_has() {
    let game =
        "{start: Hall, goal: A and B and C, spots: {Hall: {locations: {a: A, b: B, c: {item: C, req: A or B}}}}}";
    let shape = shape_of(game, &[]);
    assert_eq!(shape["spheres"], json!([["Hall > a", "Hall > b"], ["Hall > c"]]));
    assert_eq!((&shape["orders"], &shape["bottlenecks"]), (&json!(4), &json!(["Hall > c"])));
}

#[test]
fn a_spent_key_opens_no_second_door_unless_only_the_flood_may_run() {
    let game = "{start: Hall, goal: 'Gem{2}', spots: {
        Hall: {exits: [{to: East, key: Key}, {to: West, key: Key}], locations: {Urn: Key}},
        East: {locations: {Urn: Key, Box: Gem}},
        West: {locations: {Box: Gem}}}}";
    let (exact, flooded) = (shape_of(game, &[]), shape_of(game, &["--budget", "0"]));
    assert_eq!((&exact["orders"], &exact["upper_bound"]), (&json!(3), &json!(false)));
    assert_eq!((&flooded["orders"], &flooded["upper_bound"]), (&json!(6), &json!(true)));
}

#[test]
fn an_area_that_needs_either_of_two_is_not_in_a_group_with_both() {
    let game = "{start: Hub, goal: A and B and C, spots: {Hub: {exits: [{to: a, both: true}, {to: b, both: true},
            {to: c, req: A or B, back: true}]}},
        areas: {Ash: {spots: {a: {locations: {Urn: A}}}}, Birch: {spots: {b: {locations: {Urn: B}}}},
            Cedar: {spots: {c: {locations: {Urn: C}}}}}}";
    assert_eq!(shape_of(game, &[])["any_order"], json!([["Ash", "Birch"]]));
}

#[test]
fn an_area_is_not_finished_before_its_boss() {
    let game = "{start: Hub, goal: Slain and B, spots: {Hub: {exits: [{to: a, both: true}, {to: b, both: true}]}},
        areas: {Ash: {spots: {a: {locations: {Urn: A}}}},
            Birch: {spots: {b: {locations: {Urn: B, Boss: {event: Slain, req: A}}}}}}}";
    let shape = shape_of(game, &[]);
    assert_eq!((&shape["any_order"], &shape["areas"][1]["needs"]), (&json!([]), &json!(["Ash"])));
}

#[test]
fn many_orders_are_estimated_alike_on_any_number_of_threads() {
    let chests: Vec<String> = (0..24).map(|chest| format!("c{chest}: Gem")).collect();
    let game = format!("{{start: Hall, goal: 'Gem{{9}}', spots: {{Hall: {{locations: {{{}}}}}}}}}", chests.join(", "));
    let shape = shape_of(&game, &["--threads", "1"]);
    assert_eq!((&shape["orders"], &shape["estimated"]), (&json!(6.204e23), &json!(true)));
    assert_eq!(shape, shape_of(&game, &["--threads", "3"]));
}

#[test]
fn a_pool_has_to_be_placed_first() {
    let run = run(&["shape", "graphs/puzzles/unfair-fill.yaml"]);
    assert!(run.status == 2 && run.stderr.contains("spotflood fill"), "{}", run.stderr);
}
