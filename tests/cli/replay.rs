use serde_json::{Value, json};

use crate::scratch::with_files;
use crate::{json, snapshot};

const TIDEWRACK: &str = "graphs/tidewrack.yaml";

fn replay(graph: &str, route: &str) -> (i32, Value) {
    let run = with_files(graph, ("route.txt", route), &["replay", "GRAPH", "FILE", "--json"]);
    (run.status, serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)))
}

pub const KEEP: &str = "
start: Hall
goal: {at: Vault}
have: [Ring]
context:
  coins: {max: 9, start: 2}
  size: {options: [small, large]}
anywhere:
  Home: {to: Hall}
spots:
  Hall:
    exits:
      - {to: Vault, key: Key}
      - {to: Loft, req: Ring and Rope and ^size == 'large'}
      - Yard
    locations:
      Table: Key
      Stall: {item: Rope, price: {coins: 5}}
  Yard:
    locations: {Well: Coin}
  Loft:
  Vault:
";

#[test]
fn the_example_route_wins() {
    snapshot("replay", &["replay", TIDEWRACK, "graphs/tidewrack.route.txt"]);
}

#[test]
fn gaps_are_filled_and_can_be_written_out() {
    let (status, answer) = replay(KEEP, "Visit Yard > Well\n* Collect Key from Hall > Table\nVault\nHomewarp to Hall");
    let lines = ["Take exit Hall ==> Yard (1)", "* Collect Coin from Yard > Well", "! Do Home"];
    assert_eq!(answer["route"].as_array().unwrap()[..3], lines.map(Value::from));
    assert_eq!(json!([status, answer["wins"], answer["filled"], answer["spot"]]), json!([0, true, 3, "Hall"]));

    let out = tempfile::tempdir().unwrap();
    let out = out.path().join("full.txt").display().to_string();
    let sparse = json(&["replay", TIDEWRACK, "graphs/tidewrack.route.txt", "--out", &out]);
    let full = json(&["replay", TIDEWRACK, &out]);
    assert_eq!((&full["route"], &full["filled"]), (&sparse["route"], &json!(0)));
}

#[test]
fn a_name_may_look_as_if_it_ended_in_a_comment() {
    let graph = "start: A\ngoal: {at: 'B # 2'}\nspots: {A: {exits: [B, 'B # 2']}, B: , 'B # 2': }";
    assert_eq!(
        ["Move to B # 2", "Move to B # two"].map(|route| replay(graph, route).1["spot"].clone()),
        ["B # 2", "B"]
    );
}

#[test]
fn a_route_as_people_type_it_is_the_same_route() {
    let clean = replay(KEEP, "* Collect Key from Hall > Table\nTake exit Hall ==> Vault (1)\n");
    for typed in [
        "\u{feff}# mine\r\n\r\n\tcollect  key from table \r\nmove to hall ==> vault",
        "- Collect Key from Table  # not from Well\n- Take exit Hall ==> Vault # done",
        "Solution with 2 steps\nnonsense\nin full:\n*Collect Key from Hall > Table ==> Hall\nMove… to Hall ==> Vault (1)",
    ] {
        assert_eq!(replay(KEEP, typed), clean, "{typed}");
    }
}

#[test]
fn an_illegal_step_has_its_line_and_reason() {
    for (route, line, reason) in [
        ("Visit Table\n\nVisit Table", 3, "the location has been visited already"),
        ("Visit Stall", 1, "it needs 5 coins and 2 is at hand"),
        ("Collect Rope from Table", 1, "the location holds Key, not Rope"),
        ("Take exit Hall ==> Vault", 1, "it needs a Key and none is in hand"),
        ("Take exit Hall ==> Loft", 1, "it needs Rope and ^size == large, but ^size is small (game.yaml:14)"),
        ("Yard\nLoft", 2, "found no way from Yard to Loft by exits and warps alone"),
        ("Homewarp to Yard", 1, "it leads to Hall, not to Yard"),
        ("# what-if: at most 0 of Key\nVisit Table", 2, "it gives a copy of Key that is ruled out"),
    ] {
        let (status, answer) = replay(KEEP, route);
        assert_eq!(json!([status, answer["legal"], answer["line"], answer["reason"]]), json!([1, false, line, reason]));
    }
}

#[test]
fn a_what_if_is_honoured() {
    let (status, answer) = replay(KEEP, "# what-if: at most 0 of Ring\n# what-if: empty Hall > Table\nVisit Table");
    assert_eq!(json!([status, answer["wins"], answer["items"]]), json!([0, false, {}]));
}

#[test]
fn every_unknown_name_is_reported_at_once() {
    let route = "Move to Valt\nVisit Hall > Tabel\nYard\n# what-if: empty Well\n# what-if: no keys\n! Do Jump";
    let run = with_files(KEEP, ("route.txt", route), &["replay", "GRAPH", "FILE"]);
    assert_eq!((run.status, run.stderr.matches("error[").count()), (2, 5), "{}", run.stderr);
    assert!(run.stderr.contains("no spot `Valt`; did you mean `Vault`?") && run.stderr.contains("route.txt:2:1"));
}

#[test]
fn names_that_look_like_route_text_round_trip() {
    let graph = r##"
start: "# 1"
goal: "'Gift from  Zelda'"
anywhere:
  "# 1 > Do it": {req: 'false'}
  "Visit to Warp (way 2)": {to: "Move to warp"}
spots:
  "# 1":
    actions: {Do it: {to: "* from"}}
  "* from":
    locations: {"from from (1)": {item: Gift from  Zelda, to: "Move to warp"}}
  "Move to warp":
"##;
    let route = "! Do # 1 > Do it\nVisit * from > from from (1)\n! Do Visit to Warp (way 2)";
    let (_, first) = replay(graph, route);
    let lines: Vec<&str> = first["route"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    assert_eq!((lines.len(), &first["wins"]), (3, &json!(true)), "{first}");
    assert_eq!(replay(graph, &lines.join("\n")).1, first);

    let namesakes = graph.replace("{req: 'false'}", "{to: \"Move to warp\"}");
    let (_, second) = replay(&namesakes, "! Do # 1 > Do it (way 2)");
    assert_eq!(json!([second["spot"], second["route"]]), json!(["Move to warp", ["! Do # 1 > Do it (way 2)"]]));
}

#[test]
fn a_question_can_start_after_a_route() {
    let graph =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/graphs/puzzles/key-in-vault.yaml")).unwrap();
    let after =
        |route: &str| with_files(&graph, ("route.txt", route), &["required", "GRAPH", "--after", "FILE", "--json"]);
    let required = |route: &str| serde_json::from_str::<Value>(&after(route).stdout).unwrap()["required"].clone();
    assert_eq!(["", "Visit Table"].map(required), [json!({"Key": 1}), json!({})]);
    assert_eq!(after("Visit Table\nNook").status, 1);
    let text = with_files(&graph, ("route.txt", "Visit Table"), &["required", "GRAPH", "--after", "FILE"]).stdout;
    assert!(text.contains("Already held") && !text.contains("Optional"), "{text}");
    let illegal = after("Nook");
    assert!(illegal.status == 2 && illegal.stderr.contains("route.txt:1:1"), "{}", illegal.stderr);
}
