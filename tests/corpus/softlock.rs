use serde_json::{Value, json};
use spotflood::{Analyzer, Answer, Cause, LoadOptions, Options, SoftlockOptions, Verdict};

use crate::{analyzer, corpus};

fn seed(game: &str, name: &str) -> Analyzer {
    let mut load = LoadOptions::default();
    load.spoiler = Some(corpus(&format!("randovania/seeds/{game}/{name}.rdvgame")));
    analyzer(&format!("randovania/games/{game}/logic_database"), &load, &Options::default())
}

fn has_a_trap_that_replays(analyzer: &Analyzer) {
    let answer = analyzer.softlock(&SoftlockOptions::default()).unwrap();
    assert_eq!(answer.verdict, Verdict::Softlock);
    let replay = analyzer.replay_text("trap.txt", &answer.route.to_string()).unwrap();
    assert!(replay.legal && !replay.wins && replay.filled == 0, "{replay}{answer}");
    assert_eq!(replay.spot, answer.traps[0].ends_at);
}

#[test]
#[ignore = "needs the corpus"]
fn blank_seeds_get_a_verdict() {
    ["starter", "doors", "tricks-start"].into_iter().for_each(|name| has_a_trap_that_replays(&seed("blank", name)));
    let unbeatable = seed("blank", "unbeatable-as-generated").softlock(&SoftlockOptions::default()).unwrap();
    assert_eq!(unbeatable.verdict, Verdict::Unwinnable);
}

#[test]
#[ignore = "needs the corpus"]
fn larger_seeds_have_traps() {
    ["prime1", "prime2", "am2r", "dread"].into_iter().for_each(|game| has_a_trap_that_replays(&seed(game, "starter")));
}

#[test]
#[ignore = "needs the corpus"]
fn axiom_verge_2_has_a_trap_without_warps() {
    let mut load = LoadOptions::default();
    load.settings = Some(corpus("logic-graph/AxiomVerge2/settings/warpless.yaml"));
    has_a_trap_that_replays(&analyzer("logic-graph/AxiomVerge2", &load, &Options::default()));
}

#[test]
#[ignore = "needs the corpus"]
fn an_oot_seed_is_not_called_safe() {
    let mut load = LoadOptions::default();
    load.spoiler = Some(corpus("ootr/seeds/keysanity.json"));
    let answer = analyzer("ootr/data", &load, &Options::default()).softlock(&SoftlockOptions::default()).unwrap();
    assert_eq!(answer.verdict, Verdict::Unknown);
    assert!(matches!(answer.unsettled.unwrap().causes[0], Cause::NotModelled { .. }));
}

#[test]
#[ignore = "needs the corpus"]
fn zelda_dungeons_have_the_answers_that_listing_every_state_gave() {
    let answers: Value = serde_json::from_str(&std::fs::read_to_string(corpus("vglc/answers.json")).unwrap()).unwrap();
    assert_eq!(answers.as_object().unwrap().len(), 61);
    for (name, known) in answers.as_object().unwrap() {
        let analyzer = analyzer(&format!("vglc/graphs/{name}.yaml"), &LoadOptions::default(), &Options::default());
        let answer = analyzer.softlock(&SoftlockOptions::default()).unwrap();
        assert!(
            answer.verdict != Verdict::Unknown
                && known.get("softlock").is_none_or(|known| *known == json!(answer.verdict)),
            "{name}"
        );
        if let Some(steps) = known["shortest_trap"].as_u64().filter(|_| answer.verdict == Verdict::Softlock) {
            let length = answer.route.steps().len() as u64;
            assert!(length == steps || (length > steps && !answer.traps[0].shortest), "{name}");
        }
        for (item, copies) in known["required"].as_object().into_iter().flatten() {
            let copies = copies.as_u64().unwrap() as u32;
            assert_eq!(analyzer.search_states(&[(item, copies)], &[]), Answer::Yes, "{name}: {item}");
            assert_eq!(analyzer.search_states(&[(item, copies - 1)], &[]), Answer::No, "{name}: {item}");
        }
        for location in known["required_locations"].as_array().into_iter().flatten() {
            assert_eq!(analyzer.search_states(&[], &[location.as_str().unwrap()]), Answer::No, "{name}: {location}");
        }
    }
}
