use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value as Json;
use spotflood::{Analyzer, Game, LoadOptions};

use crate::{corpus, expected_of_kind, starting_with, strings};

fn load(expected: &Json, options: &LoadOptions) -> Game {
    Game::load(corpus("randovania").join(expected["graph"].as_str().unwrap()), options).unwrap()
}

fn set(list: &Json) -> BTreeSet<String> {
    strings(list).into_iter().collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_probe_reaches_between_the_two_bounds() {
    let settings = |probe: &Json| -> Vec<(String, String)> {
        let energy = probe.get("max_energy").map(|energy| ("max_energy".to_owned(), energy.to_string()));
        let levels = probe["settings"].as_object().unwrap().iter();
        levels.map(|(name, level)| (name.clone(), level.to_string())).chain(energy).collect()
    };
    expected_of_kind("randovania", "probes").par_iter().for_each(|(name, expected)| {
        for alike in expected["probes"].as_array().unwrap().chunk_by(|one, next| settings(one) == settings(next)) {
            let mut options = LoadOptions::default();
            options.set = settings(&alike[0]);
            let game = load(expected, &options);
            for probe in alike {
                let reach = Analyzer::new(game.clone(), &starting_with(&probe["inventory"])).unwrap().reach();
                let reached: BTreeSet<String> = reach.locations.into_iter().collect();
                let (missed, extra) =
                    (&set(&probe["reachable_locations"]) - &reached, &reached - &set(&probe["maybe_locations"]));
                assert!(
                    missed.is_empty() && extra.is_empty(),
                    "{name}: missed {missed:?}, extra {extra:?}\n{options:?}"
                );
            }
        }
    });
}
