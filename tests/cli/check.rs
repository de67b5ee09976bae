use serde_json::{Value, json};

use crate::scratch::with_files;
use crate::{Run, json, run, snapshot};

const SLIPS: &str = "
start: Hall
goal: {at: Vault}
tricks: [leap]
context:
  breath: {max: 50, start: 50}
  coins: {max: 99}
  lever: {start: false}
helpers:
  $light: Lamp or (Lamp and Oil)
collect:
  Purse: ^coins += 10
spots:
  Hall:
    exits:
      - {to: Vault, req: $light and Oil}
      - {to: Tower, req: Hook, both: true}
      - {to: Lake, price: {breath: 60}}
      - {to: Ledge, req: leap, both: true}
      - {to: Yard, req: ^breath >= 0 or Oil, both: true}
      - Pit
    locations:
      Shelf: Lamp
      Jar: Oil
      Stall: {item: Hat, price: {coins: 20}}
      Altar: {item: Crown, req: 'Oil{2}'}
    actions:
      Kneel: {req: Crown, do: ^lever = true}
  Yard:
    locations: {Well: Purse}
  Tower:
    locations: {Top: Hook}
  Lake:
  Ledge:
  Pit:
  Attic:
    exits: [Roof]
  Roof:
  Vault:
";

fn check(graph: &str, more: &[&str]) -> Run {
    with_files(graph, ("unused", ""), &[&["check", "GRAPH"], more].concat())
}

/// The id and line of each finding.
fn findings(graph: &str, more: &[&str]) -> Vec<(String, Value)> {
    let answer: Value = serde_json::from_str(&check(graph, &[more, &["--json"]].concat()).stdout).unwrap();
    let brief = |finding: &Value| (finding["id"].as_str().unwrap().to_owned(), finding["line"].clone());
    answer["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn each_slip_is_found_where_it_is() {
    for (name, more) in [("check_slips", &[][..]), ("check_github", &["--format", "github"])] {
        check(SLIPS, more).assert_snapshot(name);
    }
}

#[test]
fn a_sound_game_has_nothing_to_mend() {
    snapshot("check", &["check", "graphs/tidewrack.yaml", "--deny-warnings"]);
}

#[test]
fn a_key_behind_its_own_door_is_found_only_if_no_other_opens_it() {
    let graph = "{start: A, goal: {at: B}, spots: {A: {exits: [{to: B, key: Key}]}, B: {locations: {Chest: Key}}}}";
    assert_eq!(
        findings(graph, &[])[..2],
        [("self-locked-item".to_owned(), json!(1)), ("unwinnable".to_owned(), Value::Null)]
    );
    assert_eq!(findings(graph, &["--have", "Key"]), []);
}

#[test]
fn rules_are_judged_by_what_they_mean() {
    for (rule, expected) in [
        ("A or not A", &["always-true"][..]),
        ("A or true", &["always-true"]),
        ("^n <= 9", &["always-true"]),
        ("^size == 'small' or ^size == 'large'", &["always-true"]),
        ("B and (^n < 5 or ^n > 4)", &["always-true"]),
        ("A or A", &["redundant-alternative"]),
        ("A{2} or A", &["redundant-alternative"]),
        ("^n > 5 or ^n > 3", &["redundant-alternative"]),
        ("(A and ^n < 2) or (B and ^n >= 2) or (A and B)", &["redundant-alternative"]),
        ("A or (B and not B)", &["redundant-alternative"]),
        ("true", &[]),
        ("A or B", &[]),
        ("^n < 5 or ^n > 5", &[]),
        ("A or (hard and B)", &[]),
        ("^n <= 8", &[]),
    ] {
        let graph = format!(
            "{{start: S, goal: {{at: T}}, have: {{A: 2, B: 1}}, settings: {{hard: false}}, spots: {{S: {{exits: [{{to: T, req: \"{rule}\"}}]}}, T: }},
              context: {{n: {{max: 9}}, size: {{options: [small, large]}}}}}}"
        );
        let ids: Vec<String> = findings(&graph, &[]).into_iter().map(|(id, _)| id).collect();
        assert_eq!(
            ids.iter().filter(|id| ["always-true", "redundant-alternative"].contains(&id.as_str())).collect::<Vec<_>>(),
            expected,
            "{rule}"
        );
    }
}

#[test]
fn an_unplaced_pool_may_be_had_or_lacked() {
    let graph = "{start: A, goal: {at: B}, pool: [Hook], spots: {A: {exits: [{to: B, req: Hook}, {to: C, req: not Hook, both: true}], locations: {Urn: }}, B: , C: }}";
    assert_eq!(
        findings(graph, &[]),
        [("closes-path".to_owned(), json!(1)), ("unplaced-items".to_owned(), Value::Null)]
    );
}

#[test]
fn steps_that_fail_alike_are_one_finding_and_are_allowed_one_by_one() {
    let graph = "start: A\ngoal: {at: A}\nspots:\n  A:\n    exits:\n    - {to: A, req: not WITHIN `A`} #\n    - {to: A, req: not WITHIN `A`}\n";
    assert_eq!(findings(graph, &[]), [("impassable-exit".to_owned(), json!(6))]);
    let allowed = graph.replace('#', "# spotflood: allow(impassable-exit)");
    assert_eq!(findings(&allowed, &[]), [("impassable-exit".to_owned(), json!(7))]);
}

#[test]
fn a_finding_can_be_allowed() {
    let all = findings(SLIPS, &[]);
    let without = |id: &str, line: u32| -> Vec<(String, Value)> {
        let rest: Vec<_> = all.iter().filter(|finding| **finding != (id.to_owned(), json!(line))).cloned().collect();
        assert_eq!(rest.len() + 1, all.len());
        rest
    };
    let commented = SLIPS.replace("- Pit", "- Pit # spotflood: allow(point-of-no-return)");
    assert_eq!(findings(&commented, &[]), without("point-of-no-return", 21));
    let above = SLIPS
        .replace("  Ledge:\n  Pit:\n", "  Ledge:\n  # spotflood: allow(unreachable-spot)\n")
        .replace("  Vault:\n", "  Vault:\n  Pit:\n");
    assert_eq!(findings(&above, &[]), without("unreachable-spot", 36));
    assert_eq!(findings(SLIPS, &["--allow", "unreachable-spot=roof"]), without("unreachable-spot", 36));
    assert!(check(SLIPS, &["--allow", "unreachable-spto"]).stdout.contains("did you mean `unreachable-spot`?"));

    let lenient = ["--allow", "self-locked-item"];
    let statuses =
        [&[][..], &lenient, &[&lenient[..], &["--deny-warnings"]].concat()].map(|more| check(SLIPS, more).status);
    assert_eq!(statuses, [1, 0, 1]);
}

#[test]
fn mistakes_that_stop_a_load_are_findings_and_cannot_be_allowed() {
    let wrong = SLIPS.replace("- Pit", "- Pti").replace("actions:", "actoins:");
    let found = findings(&wrong, &["--allow", "unknown-key"]);
    assert_eq!(found, [("unknown-key".to_owned(), json!(27)), ("unknown-spot".to_owned(), json!(21))]);
    assert_eq!([check(&wrong, &[]).status, run(&["check", "graphs/none.yaml"]).status], [1, 2]);
}

#[test]
fn a_name_cannot_start_a_workflow_command() {
    let run = check("start: \"a%0A\\n::error::b\"\ngoal: {at: A}\nspots: {A: }", &["--format", "github"]);
    assert!(run.stdout.lines().all(|line| line.starts_with("::error file=game.yaml,line=1,")), "{}", run.stdout);
    assert!(run.stdout.contains("a%250A%0A::error::b"), "{}", run.stdout);
}

#[test]
fn classes_are_in_the_json() {
    let classes = &json(&["check", "graphs/tidewrack.yaml"])["classes"];
    assert_eq!(
        json!([classes["breath"], classes["coins"], classes["charted"]]),
        json!(["refillable", "points", "map"])
    );
}

#[test]
fn what_closes_a_path_for_good_is_listed_with_what_it_closes() {
    let graph = "start: Hall\ngoal: Idol\ncontext: {flooded: {start: false}, lit: {start: false}}\nspots:
  Hall:
    exits:
      - {to: Bridge, req: not Idol, back: true}
      - {to: Crypt, req: not ^flooded and Rope, back: true}
      - {to: Ledge, req: not Idol or Rope, back: true}
      - {to: Attic, req: not ^lit, back: true}
      - {to: Yard, req: not Idol, back: true}
      - {to: Yard, req: Rope}
    locations: {Altar: {item: Idol, req: not Idol}, Peg: Rope, Pot: Coin, Jar: Coin, Alms: {req: 'not Coin{2}'}}
    actions: {Pull: {do: ^flooded = true}, Flick: {do: ^lit = not ^lit}}
  Bridge:\n  Crypt:\n  Ledge:\n  Attic:\n  Yard:";
    let answer: Value = serde_json::from_str(&check(graph, &["--json"]).stdout).unwrap();
    let closing = answer["findings"].as_array().unwrap().iter().filter(|finding| finding["id"] == "closes-path");
    let found: Vec<&Value> = closing.map(|finding| &finding["names"]).collect();
    let expected = [["Idol", "Hall ==> Bridge (1)"], ["^flooded", "Hall ==> Crypt (1)"], ["Coin{2}", "Hall > Alms"]];
    assert_eq!(json!(found), json!(expected));
}
