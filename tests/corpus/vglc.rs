use serde_json::json;
use spotflood::{LoadOptions, Options, RequiredOptions, WhyOptions};

use crate::{analyzer, expected, strings};

#[test]
#[ignore = "needs the corpus"]
fn every_zelda_dungeon_is_settled_as_a_listing_of_its_states_has_it() {
    let answers = expected("vglc/answers.json");
    let mut options = RequiredOptions::default();
    options.locations = true;
    for (name, known) in answers.as_object().unwrap() {
        let game = analyzer(&format!("vglc/graphs/{name}.yaml"), &LoadOptions::default(), &Options::default());
        let mut answer = game.required(&options).unwrap();
        assert!(answer.blame.is_none(), "{name}: {answer}");
        assert!(known["winnable"].is_null() || json!(answer.winnable) == known["winnable"], "{name}: {answer}");
        assert!(known["required"].is_null() || json!(answer.required) == known["required"], "{name}: {answer}");
        if !known["required_locations"].is_null() {
            let (mut listed, mut found) =
                (strings(&known["required_locations"]), answer.required_locations.take().unwrap());
            found.retain(|location| !location.contains("> Switch "));
            listed.sort();
            assert_eq!(found, listed, "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_dungeon_that_cannot_be_won_has_a_cause() {
    let answers = expected("vglc/answers.json");
    let lost =
        answers.as_object().unwrap().iter().filter(|(name, known)| known["winnable"] == "no" && !name.contains('.'));
    let causes = lost.map(|(name, _)| {
        let game = analyzer(&format!("vglc/graphs/{name}.yaml"), &LoadOptions::default(), &Options::default());
        let why = game.why(None, &WhyOptions::default()).unwrap();
        [why.no_way_in.len(), why.conflict.iter().count()]
    });
    assert_eq!(causes.fold([0, 0], |sum, one| [sum[0] + one[0], sum[1] + one[1]]), [6, 1]);
}
