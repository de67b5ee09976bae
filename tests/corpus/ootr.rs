use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::{Value as Json, json};
use spotflood::{Analyzer, Answer, Game, Importance, LoadOptions, Options, RequiredOptions};

use crate::{analyzer, corpus, expected, expected_of_kind, starting_with, strings};

fn each_seed(check: impl Fn(&str, Game, &Json) + Sync) {
    expected_of_kind("ootr", "seed").par_iter().for_each(|(name, expected)| {
        let mut load = LoadOptions::default();
        load.spoiler = Some(corpus("ootr").join(expected["seed"].as_str().unwrap()));
        check(name, Game::load(corpus("ootr/data"), &load).unwrap(), expected);
    });
}

#[test]
#[ignore = "needs the corpus"]
fn every_seed_requires_what_the_randomizer_says() {
    let mut asked = RequiredOptions::default();
    asked.locations = true;
    each_seed(|name, game, expected| {
        let answer = Analyzer::new(game, &Options::default()).unwrap().required(&asked).unwrap();
        if expected["beatable"] == false {
            return assert_eq!(answer.winnable, Answer::No, "{name}");
        }
        let mut required: BTreeMap<String, u32> = serde_json::from_value(expected["required_items"].clone()).unwrap();
        required.extend(strings(&expected["required_events"]).into_iter().map(|event| (event, 1)));
        assert_eq!(answer.winnable, Answer::Yes, "{name}");
        assert_eq!(answer.required, required, "{name}");
        assert_eq!(answer.required_locations, Some(strings(&expected["required_locations"])), "{name}");
        assert!(answer.undecided.is_empty() && answer.undecided_counts.is_empty(), "{name}");
        assert_eq!(answer.undecided_locations, Some(Vec::new()), "{name}");
    });
}

#[test]
#[ignore = "needs the corpus"]
fn every_probe_reaches_what_the_randomizer_says() {
    each_seed(|name, game, expected| {
        for (index, probe) in expected["probes"].as_array().unwrap().iter().enumerate() {
            let reach = Analyzer::new(game.clone(), &starting_with(&probe["inventory"])).unwrap().reach();
            assert_eq!(reach.locations, strings(&probe["reachable_locations"]), "{name}, probe {index}");
        }
    });
}

fn with_settings(spoiler: Option<&str>, set: &[(&str, &str)], options: &Options) -> Analyzer {
    let mut load = LoadOptions::default();
    load.spoiler = spoiler.map(|name| corpus(&format!("ootr/seeds/{name}.json")));
    load.set = set.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
    analyzer("ootr/data", &load, options)
}

#[test]
#[ignore = "needs the corpus"]
fn a_setting_that_gives_an_item_reaches_what_the_item_does() {
    let reach = |set: &[(&str, &str)], inventory: Json| {
        with_settings(Some("adult_start"), set, &starting_with(&inventory)).reach().locations
    };
    let cases = [
        (vec![("starting_equipment", "hover_boots")], json!({"Hover Boots": 1})),
        (vec![("starting_inventory", "hookshot,hookshot2")], json!({"Progressive Hookshot": 2})),
        (vec![("starting_hearts", "14")], json!({"Heart Container": 9})),
    ];
    for (set, inventory) in cases {
        assert_ne!(reach(&set, json!({})), reach(&[], json!({})), "{set:?}");
        assert_eq!(reach(&set, json!({})), reach(&[], inventory), "{set:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_fire_temple_has_a_free_key_only_while_its_keys_stay_inside() {
    let opens = |mode: &str, keys: u32| {
        let inventory = json!({"Ocarina": 1, "Bolero of Fire": 1, "Goron Tunic": 1, "Small Key (Fire Temple)": keys});
        let set = [("shuffle_smallkeys", mode), ("open_forest", "open"), ("starting_age", "adult")];
        let reached = with_settings(None, &set, &starting_with(&inventory)).reach().locations;
        reached.iter().any(|name| name == "Fire Temple Big Lava Room Lower Open Door Chest")
    };
    assert_eq!([opens("dungeon", 1), opens("keysanity", 1), opens("keysanity", 2)], [true, false, true]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_multiworld_of_two_copies_of_a_seed_requires_its_locations_in_each() {
    let mut log = expected("ootr/seeds/entrances_time.json");
    log["settings"]["world_count"] = 2.into();
    for (_, section) in
        log.as_object_mut().unwrap().iter_mut().filter(|(name, part)| *name != "settings" && part.is_object())
    {
        *section = json!({"World 1": section.clone(), "World 2": section.clone()});
    }
    let folder = tempfile::tempdir().unwrap();
    let mut load = LoadOptions::default();
    std::fs::write(load.spoiler.insert(folder.path().join("log.json")), log.to_string()).unwrap();
    let mut asked = RequiredOptions::default();
    asked.locations = true;
    let answer = analyzer("ootr/data", &load, &Options::default()).required(&asked).unwrap();
    let alone = strings(&expected("ootr/expected/entrances_time.json")["required_locations"]);
    let mut both: Vec<String> =
        alone.iter().flat_map(|name| [1, 2].map(|world| format!("{name} [W{world}]"))).collect();
    both.sort();
    assert_eq!((answer.required_locations, answer.undecided_locations), (Some(both), Some(Vec::new())));
}

#[test]
#[ignore = "needs the corpus"]
fn the_importance_of_every_location_is_settled() {
    let mut asked = RequiredOptions::default();
    asked.importance = true;
    // For the first four, drawing minimal sets at random finds these many too. In the others tokens decide.
    let plain = [("adult_start", 72), ("default", 127), ("keysanity", 70), ("tournament", 127)];
    [&plain[..], &[("glitched", 178), ("shops_tokens", 237)]].concat().par_iter().for_each(|&(seed, sometimes)| {
        let mut load = LoadOptions::default();
        load.spoiler = Some(corpus(&format!("ootr/seeds/{seed}.json")));
        let importance =
            analyzer("ootr/data", &load, &Options::default()).required(&asked).unwrap().importance.unwrap();
        let count = |wanted: Importance| importance.values().filter(|&&is| is == wanted).count();
        assert_eq!((count(Importance::Sometimes), count(Importance::Undecided)), (sometimes, 0), "{seed}");
    });
}

#[test]
#[ignore = "needs the corpus"]
fn sampling_takes_up_the_locations_that_the_sat_solver_leaves_open() {
    let (mut asked, mut load, mut options) = (RequiredOptions::default(), LoadOptions::default(), Options::default());
    (asked.importance, load.spoiler) = (true, Some(corpus("ootr/seeds/glitched.json")));
    // This does not pay for the SAT solver to get through.
    options.budget = 30_000;
    let importance = analyzer("ootr/data", &load, &options).required(&asked).unwrap().importance.unwrap();
    assert!(importance.values().filter(|&&is| is == Importance::Sometimes).count() >= 160);
}
