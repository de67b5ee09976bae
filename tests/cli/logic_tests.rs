use serde_json::json;

use crate::replay::KEEP;
use crate::scratch::with_files;
use crate::{Run, json, run};

fn test(tests: &str, more: &[&str]) -> Run {
    with_files(KEEP, ("tests.yaml", tests), &[&["test", "GRAPH", "FILE"], more].concat())
}

#[test]
fn the_example_tests_are_found_and_pass() {
    let report = json(&["test", "graphs/tidewrack.yaml"]);
    assert_eq!(json!([report["passed"], report["failed"], report["failures"]]), json!([10, 0, []]));
    assert_eq!(json(&["test", "graphs/tidewrack.yaml", "graphs/tidewrack.route.txt"])["passed"], 1);
}

#[test]
fn each_failure_says_why() {
    let tests = "
all:
  context: {coins: 4}
tests:
  - can_reach: Yard
  - can_reach: Vault
  - can_obtain: Rope
  - {name: keys open doors, with: [Key], start: Yard, cannot_reach: Vault}
  - requires: {with: [Key], to_reach: Yard}
  - requires: {with: [Key], to_reach: Loft}
  - {visited: [Table], can_access: Table}
  - {visited: [Table], can_obtain: Key}
  - eventually_gets: Rope
  - never_reaches: Vault
  - eventually_requires: {to_reach: Vault, expect: {Key: 1, Coin: 1}}
  - path: [Yard, Loft]
  - route: |
      Visit Table
      Visit Stall
  - {route: Visit Table, expect: {Key: 2, size: large, coins: 4}}
";
    test(tests, &[]).assert_snapshot("test_failures");
}

#[test]
fn every_mistake_in_a_test_file_is_reported_at_once() {
    let tests = "
tests:
  - can_raech: Yard
  - {can_reach: Valt, with: [Rpoe, 'Key{many}'], context: {size: huge}}
  - {can_reach: Yard, cannot_reach: Loft}
  - name: nothing
  - can_reach: Yard
    can_reach: Hall
";
    test(tests, &[]).assert_snapshot("test_mistakes");
}

#[test]
fn no_tests_is_no_pass() {
    assert_eq!([test("tests: []", &[]).status, run(&["test", "graphs/puzzles/pit.yaml"]).status], [2, 2]);
}

#[test]
fn a_test_that_the_budget_does_not_settle_is_undecided() {
    let tests = "tests: [{eventually_reaches: Vault}]";
    assert_eq!([test(tests, &[]).status, test(tests, &["--budget", "0"]).status], [0, 3]);
}
