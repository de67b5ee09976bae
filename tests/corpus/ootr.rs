use std::collections::BTreeMap;

use rayon::prelude::*;
use serde_json::Value as Json;
use spotflood::{Analyzer, Answer, Game, LoadOptions, Options, RequiredOptions};

use crate::{corpus, expected_of_kind, starting_with, strings};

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
