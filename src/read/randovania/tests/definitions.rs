//! `diff` and `snapshot` see edits that the layers, energy and doors in force leave out of the graph.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Game, all, free, item, need};
use crate::analysis::{self, Analyzer, Diff, Options, SnapshotOptions, Version};
use crate::read::{LoadOptions, MemoryFiles};

fn game() -> Game {
    let mut game = Game::new();
    game.behind("Reef", all([need("tricks", "Swim", 2), need("damage", "Cold", 10)]));
    game.node("Wreck", "pickup", json!({"pickup_index": 0, "location_category": "minor"}));
    game.connect("Reef", "Wreck", item("Oar")).connect("Wreck", "Reef", free());
    game.branch("Cave", "generic", json!({"layers": ["extra_pickups"]}), item("Bow"));
    game.header["dock_type_database"]["types"]["door"]["items"]["Barred"] =
        json!({"requirement": item("Bow"), "lock": null});
    game
}

fn node<'a>(game: &'a mut Game, name: &str) -> &'a mut Json {
    &mut game.region["areas"]["Cove"]["nodes"][name]
}

/// The diff of an edit, which a snapshot must agree with.
fn edited(edit: fn(&mut Game)) -> Diff {
    let (old, mut new, options) = (game(), game(), Options::default());
    edit(&mut new);
    let loads = [old, new].map(|game| {
        let mut files = MemoryFiles::default();
        files.insert("logic_database/header.json", game.header.to_string());
        files.insert("logic_database/Isle.json", game.region.to_string());
        LoadOptions { files: Some(Arc::new(files)), ..LoadOptions::default() }
    });
    let [old, new] = loads.each_ref().map(|load| Version::load("logic_database", load).unwrap());
    let analyzer = Analyzer::new(analysis::Game::load("logic_database", &loads[0]).unwrap(), &options).unwrap();
    let snapshot = analyzer.snapshot(&SnapshotOptions::default());
    let [direct, stored] = [old, snapshot.into()].map(|old| Diff::between(&old, &new, &options).unwrap());
    assert_eq!(direct.differs, stored.differs, "{direct}{stored}");
    direct
}

#[test]
fn an_edit_is_a_difference_under_any_settings() {
    type Edit = fn(&mut Game);
    let cases: [(Edit, &str); 5] = [
        (
            |game| node(game, "Beach")["connections"]["Reef"]["data"]["items"][1]["data"]["amount"] = 11.into(),
            "Beach ==> Isle/Cove/Reef",
        ),
        (|game| _ = game.connect("Beach", "Cave", item("Oar")), "Beach ==> Isle/Cove/Cave"),
        (|game| node(game, "Reef")["heal"] = true.into(), "the heal of Isle/Cove/Reef"),
        (
            |game| game.header["dock_type_database"]["types"]["door"]["items"]["Barred"]["requirement"] = free(),
            "door Barred",
        ),
        (
            |game| game.header["resource_database"]["damage_reductions"][0]["reductions"][0]["multiplier"] = 0.4.into(),
            "damage_reductions",
        ),
    ];
    for (edit, subject) in cases {
        let diff = edited(edit);
        assert!(diff.differs && diff.edits.iter().any(|edit| edit.subject.ends_with(subject)), "{subject}: {diff}");
    }
}

#[test]
fn the_least_tricks_that_open_the_way_are_found() {
    let diff = edited(|game| {
        _ = game.connect(
            "Reef",
            "Wreck",
            json!({"type": "or", "data": {"items": [item("Oar"), need("tricks", "Swing", 3)]}}),
        )
    });
    let [variation] = &diff.variations[..] else { panic!("{diff}") };
    assert_eq!(json!(variation.set), json!({"Swim": "2", "Swing": "3"}));
    assert_eq!(
        (diff.edits[0].old.as_deref(), diff.edits[0].new.as_deref()),
        (Some("Oar"), Some("Oar or trick:Swing{3}"))
    );
}

#[test]
fn a_new_node_is_listed_by_its_connections_alone() {
    let diff = edited(|game| _ = game.behind("Dune", item("Oar")));
    assert_eq!((&*diff.spots[0].location, diff.edits.len()), ("Isle/Cove/Dune", 2), "{diff}");
}

#[test]
fn a_refactoring_is_proved() {
    let diff = edited(|game| {
        game.header["resource_database"]["requirement_template"]["Row"] = json!({"requirement": item("Oar")});
        game.connect("Reef", "Wreck", all([super::template("Row"), item("Oar")]));
        game.connect(
            "Beach",
            "Reef",
            all([need("damage", "Cold", 10), need("tricks", "Swim", 1), need("tricks", "Swim", 2)]),
        );
        node(game, "Reef")["description"] = "Mind the coral.".into();
    });
    assert!(diff.proved && !diff.differs, "{diff}");
}
