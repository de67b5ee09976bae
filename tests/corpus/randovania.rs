use std::collections::BTreeSet;

use rayon::prelude::*;
use serde_json::Value as Json;
use spotflood::{Analyzer, Answer, Counts, Game, LoadOptions, NeedsOptions, Options, RequiredOptions};

use crate::{analyzer, corpus, expected_of_kind, starting_with, strings};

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
        let energy = match probe.get("max_energy") {
            Some(energy) => ("max_energy".to_owned(), energy.to_string()),
            None => ("damage_strictness".to_owned(), "0".to_owned()),
        };
        let levels = probe["settings"].as_object().unwrap().iter();
        levels.map(|(name, level)| (name.clone(), level.to_string())).chain([energy]).collect()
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

#[test]
#[ignore = "needs the corpus"]
fn every_location_of_every_seed_is_settled_as_the_resolver_has_it() {
    let seeds = expected_of_kind("randovania", "seed");
    let faults: Vec<String> = seeds.par_iter().flat_map(|(name, expected)| faults(name, expected)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn faults(name: &str, expected: &Json) -> Vec<String> {
    let (mut options, mut asked) = (LoadOptions::default(), RequiredOptions::default());
    (options.spoiler, asked.locations) = (Some(corpus("randovania").join(expected["seed"].as_str().unwrap())), true);
    let answer = Analyzer::new(load(expected, &options), &Options::default()).unwrap().required(&asked).unwrap();
    if answer.winnable != if expected["beatable"] == true { Answer::Yes } else { Answer::No } {
        return vec![format!("{name}: winnable is {:?}", answer.winnable)];
    }
    if !answer.undecided.is_empty() || !answer.undecided_counts.is_empty() {
        return vec![format!("{name}: undecided are {:?} and {:?}", answer.undecided, answer.undecided_counts)];
    }
    let [required, undecided] = [answer.required_locations, answer.undecided_locations].map(Option::unwrap);
    let verdict = |location: &String| match (required.contains(location), undecided.contains(location)) {
        (true, _) => "required",
        (_, true) => "undecided",
        _ => "optional",
    };
    let mut faults = Vec::new();
    for listed in ["required", "optional"] {
        for location in strings(&expected[format!("{listed}_locations")]) {
            // The resolver's "impossible" is no proof, and the corpus has a route against one of them.
            let wanted = if expected["refuted_locations"].get(&location).is_some() { "optional" } else { listed };
            if verdict(&location) != wanted {
                faults.push(format!("{name}: `{location}` is {wanted}, not {}", verdict(&location)));
            }
        }
    }
    faults
}

#[test]
#[ignore = "needs the corpus"]
fn what_is_missing_is_pared_down_where_no_smallest_set_will_do() {
    let analyzer =
        |options: &Options| crate::analyzer("randovania/games/blank/logic_database", &LoadOptions::default(), options);
    let why = analyzer(&Options::default()).why(None, &Default::default()).unwrap();
    let mut given = Options::default();
    given.have = why.missing[0].clone().into_iter().collect();
    assert_eq!(analyzer(&given).required(&RequiredOptions::default()).unwrap().winnable, Answer::Yes);
}

#[test]
#[ignore = "needs the corpus"]
fn check_is_silent_about_spawn_points_and_what_only_they_lead_to() {
    for game in ["prime1", "prime2"] {
        for seed in [None, Some(corpus(&format!("randovania/seeds/{game}/starter.rdvgame")))] {
            let mut options = LoadOptions::default();
            options.spoiler = seed;
            let loaded = Game::load(corpus(&format!("randovania/games/{game}/logic_database")), &options).unwrap();
            let check = loaded.check(&Options::default(), &Default::default()).unwrap();
            assert!(check.findings.iter().all(|finding| finding.id != "unreachable-spot"), "{check}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_trick_that_is_said_to_help_does_so_for_its_witness() {
    let (graph, target) =
        ("randovania/games/prime1/logic_database", "Magmoor Caverns/Plasma Processing/Pickup (Plasma Beam)");
    let (mut load, mut asked) = (LoadOptions::default(), NeedsOptions::default());
    (load.spoiler, asked.over) = (Some(corpus("randovania/seeds/prime1/starter.rdvgame")), vec!["tricks".to_owned()]);
    let needs = analyzer(graph, &load, &Options::default()).needs(target, &asked).unwrap();
    assert!(needs.requirement.over_budget);
    let reaches = |witness: &Counts| {
        let (mut load, mut options) = (load.clone(), Options::default());
        let (tricks, items): (Vec<_>, _) =
            witness.clone().into_iter().partition(|(name, _)| needs.tricks.contains_key(name));
        load.set = tricks.iter().map(|(trick, level)| (trick.replace(" (trick)", ""), level.to_string())).collect();
        (load.tricks, options.have) = (Some(0), items);
        analyzer(graph, &load, &options).reach().locations.iter().any(|location| location == target)
    };
    let shown: Vec<_> = needs.tricks.iter().filter_map(|(trick, one)| Some((trick, one.witness.clone()?))).collect();
    assert!(shown.len() >= 15, "{needs}");
    shown.into_par_iter().for_each(|(trick, mut witness)| {
        assert!(reaches(&witness), "{trick}");
        *witness.get_mut(trick).unwrap() -= 1;
        assert!(!reaches(&witness), "{trick}");
    });
}
