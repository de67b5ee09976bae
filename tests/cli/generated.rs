//! What programs that write graph files need: sources, `$reached` and shared helpers.

use serde_json::{Value, json};

use crate::scratch::with_files;

fn ask(graph: &str, args: &[&str]) -> Value {
    let run = with_files(graph, ("unused", ""), &[&[args[0], "GRAPH", "--json"], &args[1..]].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr))
}

const GENERATED: &str = r#"
generated: true
start: Hall
goal: Bow
never_given: {Lampe: "rules.py:30: has('Lampe')"}
spots:
  Hall:
    locations:
      Chest: {item: Bow, req: Lamp or (Lamp and Key), source: "rules.py:3"}
      Urn: {item: Lamp}
      Pot: {item: Key}
      Vault: {req: "Key{2}", source: 'C:\logic\vault.py:12: lambda state: state.has("Key", 2)'}
      Niche: {req: Key and not Lamp, source: "rules.py:7: return keys >= 1 + lamp"}
"#;

#[test]
fn findings_point_at_the_source_and_spare_the_form() {
    with_files(GENERATED, ("unused", ""), &["check", "GRAPH"]).assert_snapshot("check_generated");
    let ids = |graph: &str| {
        ask(graph, &["check"])["findings"].as_array().unwrap().iter().map(|it| it["id"].to_string()).collect::<String>()
    };
    let by_hand = ids(&GENERATED.replace("generated: true", ""));
    assert!(by_hand.contains("redundant-alternative") && !by_hand.contains("harmful-item"), "{by_hand}");
}

#[test]
fn a_source_must_name_a_line() {
    for (source, id) in [("rules.py", "wrong-type"), ("rules.py:0", "wrong-type"), ("rules.py:999999999999", "limit")] {
        let findings = ask(&GENERATED.replace("rules.py:3\"", &format!("{source}\"")), &["check"]);
        assert_eq!(findings["findings"][0]["id"], id, "{source}");
    }
}

#[test]
fn reached_holds_once_the_player_has_been_there() {
    let graph = "
start: Hall
goal: {at: Vault}
spots:
  Hall:
    exits: [{to: Tower, req: Rope, back: true}, {to: Vault, req: $reached(`Tower`)}]
    locations: {Urn: Rope}
  Tower:
  Vault:
";
    assert_eq!(ask(graph, &["required"])["required"], json!({"Rope": 1}));
    assert_eq!(ask(graph, &["reach"])["spots"], json!(["Hall"]));
    let reach = ask(graph, &["reach", "--have", "Rope"]);
    assert_eq!((&reach["spots"], &reach["locations"]), (&json!(["Hall", "Tower", "Vault"]), &json!(["Hall > Urn"])));
    let varying = graph.replace("`Tower`", "^position");
    assert_eq!(ask(&varying, &["check"])["findings"][0]["id"], "type-mismatch");
}

/// Written out, the last helper would have 2^60 parts. The pit keeps the flood from being exact.
#[test]
fn a_helper_without_arguments_is_shared() {
    let tier = |at: usize| format!("  $t{}: ($t{at} and Rope) or ($t{at} and Lamp and ^lit)\n", at + 1);
    let graph = format!(
        "start: Hall\ngoal: {{at: Vault, req: $t60}}\ncontext: {{lit: {{start: false}}}}\nhelpers:\n  $t0: Key\n{}\
         spots:\n  Hall:\n    exits: [{{to: Vault, req: $t60}}, Pit]\n    locations: {{A: Key, B: Rope, C: Lamp}}\n    \
         actions: {{Light: {{req: $t0, do: ^lit = true}}}}\n  Vault:\n  Pit:\n",
        (0..60).map(tier).collect::<String>()
    );
    assert_eq!(ask(&graph, &["required"])["required"], json!({"Key": 1}));
    assert_eq!(ask(&graph, &["softlock"])["verdict"], "softlock");
    assert_eq!(ask(&graph, &["why", "--without", "Key"])["reachable"], "no");
    assert_eq!(ask(&graph, &["playthrough"])["winnable"], "yes");
    assert_eq!(ask(&graph, &["check"])["findings"][0]["id"], "point-of-no-return");
    assert_eq!(with_files(&graph, ("unused", ""), &["draw", "GRAPH", "--map"]).status, 0);
}
