use spotflood::{Answer, LoadOptions, Options, RequiredOptions};

use crate::{analyzer, corpus, expected, strings};

const AXIOM_VERGE_2: &str = "logic-graph/AxiomVerge2";

#[test]
#[ignore = "needs the corpus"]
fn axiom_verge_2_has_its_known_required_items_and_a_route_without_each_other() {
    let expected = expected("logic-graph/expected/AxiomVerge2-required.json");
    let analyzer = analyzer(AXIOM_VERGE_2, &LoadOptions::default(), &Options::default());
    let mut options = RequiredOptions::default();
    options.routes = true;
    let answer = analyzer.required(&options).unwrap();
    assert_eq!(answer.winnable, Answer::Yes);
    let open = strings(&expected["open"]);
    let settled = |names: Vec<&String>| -> Vec<String> {
        names.into_iter().filter(|name| !open.contains(name)).cloned().collect()
    };
    assert_eq!(settled(answer.required.keys().collect()), strings(&expected["required"]));
    assert_eq!(settled(answer.optional.iter().collect()), strings(&expected["optional"]));
    assert_eq!((answer.required.len() + answer.optional.len(), answer.required.get("Hammond_Auth")), (226, Some(&1)));
    let mut unproved = answer.optional.clone();
    for winning in &answer.routes {
        let replay = analyzer.replay_text("route.txt", &winning.to_string()).unwrap();
        assert!(replay.legal && replay.wins);
        unproved.retain(|item| replay.items.contains_key(item));
    }
    assert_eq!(unproved, [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn each_settings_file_and_the_sample_can_be_won_and_leave_nothing_open() {
    let files = std::fs::read_dir(corpus(AXIOM_VERGE_2).join("settings")).unwrap();
    let games = files.map(|file| (AXIOM_VERGE_2, Some(file.unwrap().path()))).chain([("logic-graph/sample", None)]);
    for (graph, settings) in games {
        let mut load = LoadOptions::default();
        load.settings = settings;
        let answer = analyzer(graph, &load, &Options::default()).required(&RequiredOptions::default()).unwrap();
        assert_eq!(answer.winnable, Answer::Yes, "{:?}", load.settings);

        assert!(answer.undecided.is_empty() && answer.undecided_counts.is_empty(), "{:?}: {answer}", load.settings);
    }
}
