use spotflood::{LoadOptions, Options};

use crate::{analyzer, corpus};

#[test]
#[ignore = "needs the corpus"]
fn the_tests_of_axiom_verge_2_pass() {
    let mut options = Options::default();
    options.overdraft = true;
    let analyzer = analyzer("logic-graph/AxiomVerge2", &LoadOptions::default(), &options);
    let report = analyzer.test(&[corpus("logic-graph/AxiomVerge2/tests")]).unwrap();
    assert_eq!((report.passed, report.failed, report.undecided), (246, 0, 0), "{report}");
}
