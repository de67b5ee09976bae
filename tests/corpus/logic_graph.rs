use spotflood::{Answer, LoadOptions, Options, RequiredOptions};

use crate::{analyzer, expected, strings};

const AXIOM_VERGE_2: &str = "logic-graph/AxiomVerge2";

#[test]
#[ignore = "needs the corpus"]
fn axiom_verge_2_has_its_known_required_items() {
    let expected = expected("logic-graph/expected/AxiomVerge2-required.json");
    let answer = analyzer(AXIOM_VERGE_2, &LoadOptions::default(), &Options::default());
    let answer = answer.required(&RequiredOptions::default()).unwrap();
    assert_eq!(answer.winnable, Answer::Yes);
    let open = strings(&expected["open"]);
    let settled = |names: Vec<&String>| -> Vec<String> {
        names.into_iter().filter(|name| !open.contains(name)).cloned().collect()
    };
    assert_eq!(settled(answer.required.keys().collect()), strings(&expected["required"]));
    assert_eq!(settled(answer.optional.iter().collect()), strings(&expected["optional"]));
}
