use spotflood::{Check, CheckOptions, Game, Level, LoadOptions, Options};

use crate::corpus;

fn check(graph: &str, spoiler: Option<&str>) -> Check {
    let mut load = LoadOptions::default();
    load.spoiler = spoiler.map(corpus);
    Game::load(corpus(graph), &load).unwrap().check(&Options::default(), &CheckOptions::default()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn the_known_slips_of_axiom_verge_2_are_found() {
    let check = check("logic-graph/AxiomVerge2", None);
    let places = |id: &str| -> Vec<String> {
        let found = check.findings.iter().filter(|finding| finding.id == id);
        found
            .map(|one| format!("{}:{}", one.file.as_ref().unwrap().rsplit('/').next().unwrap(), one.line.unwrap()))
            .collect()
    };
    assert_eq!(places("ignored-on-local"), ["Amagi Breach.yaml:66", "Annuna.yaml:5208", "Glacier.yaml:3315"]);
    assert_eq!(places("duplicate-key"), ["Giguna.yaml:5678", "Glacier.yaml:1587", "Glacier.yaml:3485"]);
    assert_eq!(places("empty-tile"), ["Uhrum Breach.yaml:1125"]);
    let says = |id: &str, text: &str| check.findings.iter().any(|one| one.id == id && one.message.contains(text));
    assert!(says("ignored-key", "`jump_mvmt`, so it is ignored here and in 43 more"));
    assert!(says("impassable-exit", "==> Uhrum Breach > Annuna Gate > Save Point"));
    assert!(check.count(Level::Error) == 0 && check.findings.len() < 50, "{check}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_randomizers_get_short_reports_with_a_seed_and_without() {
    let mut games = vec![("ootr/data".to_owned(), "ootr/seeds/default.json".to_owned())];
    for game in ["am2r", "blank", "cave_story", "dread", "prime1", "prime2"] {
        games.push((
            format!("randovania/games/{game}/logic_database"),
            format!("randovania/seeds/{game}/starter.rdvgame"),
        ));
    }
    for (graph, seed) in &games {
        for check in [check(graph, Some(seed)), check(graph, None)] {
            assert!(check.count(Level::Error) == 0 && check.findings.len() < 50, "{graph}: {check}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_seed_with_an_item_behind_itself_has_errors() {
    let check = check("ootr/data", Some("ootr/seeds/unbeatable_self_lock.json"));
    let says = |id: &str, text: &str| check.findings.iter().any(|one| one.id == id && one.message.contains(text));
    assert!(says("unwinnable", "") && says("self-locked-item", "`Hover Boots`"), "{check}");
}
