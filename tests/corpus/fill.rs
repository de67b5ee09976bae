//! Reshuffles of the randomizers' seeds.

use serde_json::Value;
use spotflood::{Answer, Fill, FillOptions, Filled, LoadOptions, Options, RequiredOptions};

use crate::{analyzer, corpus, expected};

/// Fills a seed, and reads the placement back from its file.
fn reshuffle(graph: &str, seed: &str) -> (Filled, spotflood::Analyzer) {
    reshuffle_with(1, graph, seed)
}

fn reshuffle_with(number: u64, graph: &str, seed: &str) -> (Filled, spotflood::Analyzer) {
    let mut load = LoadOptions::default();
    load.spoiler = Some(corpus(seed));
    let filled = match analyzer(graph, &load, &Options::default()).fill(number, &FillOptions::default()).unwrap() {
        Fill::Placed(filled) => filled,
        Fill::Failed(failure) => panic!("{seed}: {failure}"),
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, filled.placement.to_file()).unwrap();
    load.placement = Some(file.path().to_owned());
    (filled, analyzer(graph, &load, &Options::default()))
}

#[test]
#[ignore = "needs the corpus"]
fn oot_fills_keep_to_the_settings_and_their_plandos_can_be_won() {
    let types = expected("ootr/tables/locations.json");
    for name in ["default", "shops_tokens", "adult_start", "unbeatable_key_lock"] {
        let seed = format!("ootr/seeds/{name}.json");
        let (filled, _) = reshuffle("ootr/data", &seed);
        let plando = filled.placement.to_plando(&std::fs::read_to_string(corpus(&seed)).unwrap()).unwrap().text;
        let (log, new): (Value, Value) = (expected(&seed), serde_json::from_str(&plando).unwrap());
        for (location, item) in &filled.placement.items {
            assert!(!item.starts_with("Buy "), "{name}: {item} left its shop");
            assert_eq!(new["locations"][location]["price"], log["locations"][location]["price"], "{name}: {location}");
            if let Some(dungeon) = item.strip_prefix("Small Key (").and_then(|rest| rest.split(' ').next()) {
                assert!(location.starts_with(dungeon), "{name}: {item} at {location}");
            }
            if log["settings"]["shuffle_song_items"] == "song" && item.contains("Song") {
                assert_eq!(types[location]["type"], "Song", "{name}: {item} at {location}");
            }
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, plando).unwrap();
        let mut load = LoadOptions::default();
        load.spoiler = Some(file.path().to_owned());
        // A plando does not list the checks that are skipped, which logic then has to reach.
        if log[":skipped_locations"].as_object().is_none_or(|skipped| skipped.is_empty()) {
            let required = analyzer("ootr/data", &load, &Options::default()).required(&RequiredOptions::default());
            assert_eq!(required.unwrap().winnable, Answer::Yes, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn randovania_fills_come_with_routes_that_replay() {
    for game in ["blank", "cave_story", "prime1", "prime2", "am2r", "dread"] {
        let graph = format!("randovania/games/{game}/logic_database");
        let (filled, placed) = reshuffle(&graph, &format!("randovania/seeds/{game}/starter.rdvgame"));
        assert!(placed.replay_text(game, &filled.route.unwrap().to_string()).unwrap().wins, "{game}");
        for (location, _) in filled.placement.items.iter().filter(|(_, item)| *item == "Puppies") {
            assert!(location.starts_with("Sand Zone/"), "{location}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn playing_without_a_plan_settles_an_event_that_planning_leaves_open() {
    let (_, placed) =
        reshuffle_with(3, "randovania/games/prime2/logic_database", "randovania/seeds/prime2/starter.rdvgame");
    let required = placed.required(&RequiredOptions::default()).unwrap();
    assert!(required.optional.contains(&"Event10".to_owned()) && required.undecided.is_empty(), "{required}");
}
