use spotflood::{Analyzer, LoadOptions, Options, SoftlockOptions, Verdict};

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
