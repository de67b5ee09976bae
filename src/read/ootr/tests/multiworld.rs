//! Logs of several worlds.

use serde_json::{Value as Json, json};

use super::Isle;
use crate::{Analyzer, Answer, Game, Options, Required, RequiredOptions};

/// Two isles, each won with an Oar. Chest 1 needs a Lamp.
fn two_worlds(locations: &Json) -> Isle {
    let quay = r#""locations": {"Chest 0": "True", "Chest 1": "'Lamp'"}, "exits": {"Crypt Hall": "True"}"#;
    Isle::new(quay, "").spoiler(&json!({"settings": {"world_count": 2}, "locations": locations}))
}

fn crossed() -> Isle {
    two_worlds(&json!({
        "World 1": {"Chest 0": {"item": "Lamp", "player": 2}, "Chest 1": {"item": "Pebble", "player": 2}},
        "World 2": {"Chest 0": {"item": "Oar", "player": 2}, "Chest 1": {"item": "Oar", "player": 1}},
    }))
}

fn analyzer(isle: &Isle, goal: Option<&str>) -> Analyzer {
    let game = Game::load("data", &isle.load_options()).unwrap();
    Analyzer::new(game, &Options { goal: goal.map(str::to_owned), budget: 0, ..Options::default() }).unwrap()
}

fn required(isle: &Isle, goal: Option<&str>) -> Required {
    analyzer(isle, goal).required(&RequiredOptions { locations: true, ..RequiredOptions::default() }).unwrap()
}

#[test]
fn each_player_needs_what_lies_in_the_others_world() {
    let needs = |goal| {
        let answer = required(&crossed(), goal);
        assert_eq!((answer.winnable, answer.undecided.len()), (Answer::Yes, 0));
        let pickups = answer.required.keys().filter(|item| !answer.events.contains(item) && !item.contains("Button"));
        (pickups.cloned().collect::<Vec<_>>().join(", "), answer.required_locations.unwrap().join(", "))
    };
    assert_eq!(needs(Some("Goal [W1]")), ("Lamp [W2], Oar [W1]".into(), "Chest 0 [W1], Chest 1 [W2]".into()));
    assert_eq!(needs(Some("Goal [W2]")), ("Oar [W2]".into(), "Chest 0 [W2]".into()));
    let all = ("Lamp [W2], Oar [W1], Oar [W2]".into(), "Chest 0 [W1], Chest 0 [W2], Chest 1 [W2]".into());
    assert_eq!(needs(None), all);
}

#[test]
fn the_game_is_won_only_when_every_player_wins() {
    let isle = two_worlds(&json!({
        "World 1": {"Chest 0": {"item": "Oar", "player": 1}, "Chest 1": {"item": "Oar", "player": 2}},
        "World 2": {"Chest 0": {"item": "Lamp", "player": 2}},
    }));
    let winnable = [Some("Goal [W1]"), Some("Goal [W2]"), None].map(|goal| required(&isle, goal).winnable);
    assert_eq!(winnable, [Answer::Yes, Answer::No, Answer::No]);
}

#[test]
fn each_world_has_its_own_draws_dungeons_and_starting_items() {
    let quay = r#""locations": {"Chest 0": "is_adult", "Chest 1": "Oar and Jet"}, "exits": {"Crypt Hall": "True"}"#;
    let log = json!({
        "settings": {"world_count": 2, "starting_age": "random", "starting_items": {"Jet": 1, "World 1": {"Oar": 1}}},
        "randomized_settings": {"World 1": {"starting_age": "child"}, "World 2": {"starting_age": "adult"}},
        "dungeons": {"World 1": {"Crypt": "vanilla"}, "World 2": {"Crypt": "mq"}},
        "locations": {"World 1": {}, "World 2": {}},
    });
    let reached = ["Chest 0 [W2]", "Chest 1 [W1]", "Crypt MQ Urn [W2]", "Crypt Urn [W1]"];
    assert_eq!(Isle::new(quay, "").spoiler(&log).reach(&[]), reached.map(String::from).into());
}

#[test]
fn the_time_of_day_stays_in_its_world() {
    let quay = r#""locations": {"Chest 0": "at_dampe_time"}, "exits": {"Dune": "Oar"}"#;
    let log = json!({
        "settings": {"world_count": 2, "shuffle_overworld_entrances": true, "starting_items": {"World 1": {"Oar": 1}}},
        "locations": {"World 1": {}, "World 2": {}},
    });
    let isle = Isle::new(quay, r#", {"region_name": "Dune", "time_passes": true}"#).spoiler(&log);
    assert_eq!(isle.reach(&[]), ["Chest 0 [W1]".to_owned()].into());
    assert_eq!(analyzer(&isle, None).reach().locations, ["Chest 0 [W1]"]);
}

#[test]
fn every_name_is_marked_and_a_mistake_is_reported_once() {
    let graph = crossed().graph();
    for exit in ["Quay [W2] ==> Crypt Hall [W2] (1)", "Multiworld ==> Root [W1] (1)", "Root > Play as adult [W1]"] {
        assert!(graph.steps.iter().any(|step| step.name == exit), "no {exit}");
    }
    let log = json!({"settings": {"world_count": 2}, "locations": {"World 1": {}, "World 2": {}}});
    assert_eq!(Isle::with_rule("age == 'old'").spoiler(&log).read().1.len(), 1);
}
