//! Each kind of cause that `why` names.

use serde_json::{Value as Json, json};

use crate::scratch::with_files;
use crate::{json, run, snapshot};

fn text(graph: &str, more: &[&str]) -> String {
    let run = with_files(graph, ("unused", ""), &[&["why", "GRAPH"], more].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

fn why(graph: &str, more: &[&str]) -> Json {
    serde_json::from_str(&text(graph, &[more, &["--json"]].concat())).unwrap()
}

/// Each as "STEP: REASON".
fn told(steps: &Json) -> Vec<String> {
    let line = |step: &Json| format!("{}: {}", step["step"].as_str().unwrap(), step["reason"].as_str().unwrap());
    steps.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_place_with_no_way_in_is_named_with_its_one_way_exits() {
    let graph = "start: Dock\ngoal: {at: Mast}\nspots:
  Dock: {exits: [{to: Inn, both: true}]}\n  Inn:\n  Deck: {exits: [Dock, {to: Mast, both: true}]}
  Mast: {locations: {Nest: Flag}}";
    let sealed = &why(graph, &[])["no_way_in"][0];
    assert_eq!(sealed["spots"], json!(["Deck", "Mast"]));
    assert_eq!(told(&sealed["one_way"]), ["Deck ==> Dock (1): is one-way"]);
    assert!(text(graph, &[]).contains("No exit leads into Deck or Mast from anywhere else"));
    assert_eq!(why(graph, &["Flag"])["no_way_in"][0]["holds"], "Mast > Nest");
}

#[test]
fn a_place_that_a_warp_may_lead_into_is_not_said_to_have_no_way_in() {
    let graph = "start: Dock\ngoal: {at: Isle}\ncontext: {ferry: {spot: Dock}}\nspots:
  Dock: {actions: {Hire: {req: Coin, do: ^ferry = `Isle`}, Sail: {to: ^ferry}}}\n  Isle:";
    let answer = why(graph, &[]);
    assert_eq!(answer["no_way_in"], json!([]));
    assert!(told(&answer["conflict"]["terms"]).contains(&"Dock > Hire: needs Coin".to_owned()), "{answer:#}");
}

#[test]
fn a_step_that_strands_the_player_is_named_with_what_stops_them() {
    let graph = "start: Camp\ngoal: {at: Camp, req: Slain}\ncontext: {oil: {max: 5}}\nspots:
  Camp: {exits: [{to: Den, back: {price: {oil: 2}}}], actions: {Fill: {do: ^oil = 5}}}
  Den: {locations: {Wyrm: {event: Slain, do: ^oil = 1}}}";
    let fatal = &why(graph, &[])["fatal_steps"][0];
    assert_eq!(fatal["step"], "Den > Wyrm");
    assert_eq!(told(&fatal["blocked_steps"]), ["Den ==> Camp (1): needs 2 oil; at most 1 here"]);

    let graph = "start: Hall\ngoal: {at: Hall, req: Idol}\nspots:
  Hall: {exits: [{to: Tomb, back: not Idol}]}\n  Tomb: {locations: {Plinth: Idol}}";
    assert_eq!(told(&why(graph, &[])["fatal_steps"][0]["blocked_steps"]), ["Tomb ==> Hall (1): needs not Idol"]);
}

#[test]
fn a_trip_that_is_too_long_is_added_up_and_every_kind_of_help_is_found() {
    let graph = "start: Beach\ngoal: {at: Beach, req: Pearl}
context: {air: {max: 400 + 200 * $count(Lung), start: 400}}\ncollect: {Lung: ^air = 9999}
helpers: {'$dive:num': 'IF (Gills) { 0 } ELSE { 300 }'}
spots:
  Beach: {exits: [{to: Raft, both: true}], locations: {Hut: Lung, Vault: {item: Gills, req: Pearl}}}
  Raft: {exits: [{to: Reef, price: {air: $dive}, both: true}], actions: {Breathe: {do: ^air = 9999}}}
  Reef: {exits: [{to: Deep, price: {air: $dive}, both: true}]}
  Deep: {locations: {Clam: Pearl}}";
    let answer = why(graph, &[]);
    assert_eq!(answer["missing"], json!([{"Gills": 1}, {"Pearl": 1}, {"Lung": 3}]));
    let trip = json!({"variable": "air", "from": "Raft", "to": "Raft", "costs": 1200, "most": 600});
    assert_eq!(answer["fatal_steps"][0]["round_trip"], trip);
    assert!(text(graph, &[]).contains("there and back from Raft costs 1,200 air, and at most 600 can be held"));
}

#[test]
fn a_count_says_how_far_short_a_play_falls() {
    let graph = |rule: &str| {
        format!(
            "start: A\ngoal: Crown\nspots: {{A: {{locations: {{a: Ruby, b: Opal, c: {{item: Crown, req: '{rule}'}}}}}}}}"
        )
    };
    let reasons = [
        ("$at_least(3, Ruby, Opal, Jade, Onyx)", "3 of these 4 are needed, and 2 can be had"),
        ("Ruby{2}", "at most 1 Ruby can be had"),
        ("Jade", "nothing gives Jade"),
    ];
    for (rule, remark) in reasons {
        assert_eq!(told(&why(&graph(rule), &[])["blocked_steps"]), [format!("A > c: needs {rule}; {remark}")]);
    }
}

#[test]
fn a_rule_is_quoted_as_written_and_followed_through_a_switch() {
    let graph = "start: A\ngoal: {at: B}\ncontext: {open: {start: false}}\nhelpers: {$through: ^open and Boots}\nspots:
  A:
    exits:
      - to: B
        req: >-
          $through
          or 'Wing #2'
    locations: {Rack: Boots}
    actions: {Crank: {req: \"Handle\", do: ^open = true}}
  B:";
    let steps = &why(graph, &[])["blocked_steps"];
    assert_eq!([&steps[0]["rule"], &steps[1]["rule"]], ["$through or 'Wing #2'", "Handle"]);
    assert_eq!(steps[1]["step"], "A > Crank");
}

#[test]
fn only_the_steps_that_make_the_difference_are_shown_for_what_is_ruled_out() {
    let graph = "start: A\ngoal: {at: D}\nspots:
  A: {locations: {Urn: Hook}, exits: [{to: Nook, req: Hook}, {to: B, req: Hook}, {to: C, req: 'Hook or Wings'}]}
  Nook:\n  B: {exits: [D]}\n  C: {exits: [D, {to: B, req: Key}]}\n  D:";
    let expected = ["A ==> B (1): needs Hook", "A ==> C (1): needs Hook or Wings"];
    let ruled_out = why(graph, &["--without", "Hook"]);
    assert_eq!(
        (told(&ruled_out["blocked_steps"]), &ruled_out["cut_off_without"]),
        (expected.map(String::from).into(), &json!(["Hook"]))
    );
    assert_eq!(told(&why(graph, &["Hook", "--required"])["with_fewer"]["blocked_steps"]), expected);
    // An item that has nothing to do with it is not blamed.
    assert_eq!(
        why(graph, &["--without", "Key", "--avoid", "B ==> D", "--avoid", "C ==> D"])["cut_off_without"],
        json!([])
    );
}

#[test]
fn doors_that_share_too_few_keys_are_named_and_no_others() {
    let graph = "start: Hall\ngoal: Sun and Moon\nspots:
  Hall: {locations: {Mat: Key}, exits: [{to: East, key: Key}, {to: Loft, key: Key}, {to: West, key: Key}]}
  East: {locations: {Urn: Sun}}\n  Loft:\n  West: {locations: {Urn: Moon}}";
    let conflict = &why(graph, &[])["conflict"];
    assert_eq!(told(&conflict["terms"]), ["Hall ==> East (1): uses up 1 Key", "Hall ==> West (1): uses up 1 Key"]);
    assert_eq!((&conflict["supply"], &conflict["minimal"]), (&json!({"Key": 1}), &json!(true)));
}

#[test]
fn a_choice_that_cannot_be_taken_back_is_a_conflict_of_terms() {
    let graph = "start: Hall\ngoal: Sun and Moon and Lamp\nspots:
  Hall: {locations: {Peg: Lamp}, exits: [East, West, Pit]}
  East: {locations: {Urn: Sun}}\n  West: {locations: {Urn: Moon}}\n  Pit:";
    let expected = [
        "The goal: needs Sun",
        "The goal: needs Moon",
        "Hall ==> East (1): is one-way",
        "Hall ==> West (1): is one-way",
    ];
    assert_eq!(told(&why(graph, &[])["conflict"]["terms"]), expected);
}

#[test]
fn why_an_item_is_required() {
    snapshot("why_required_rule", &["why", "graphs/tidewrack.yaml", "Grapnel", "--required"]);
    snapshot("why_required_keys", &["why", "graphs/tidewrack.yaml", "Abbey_Key", "--required"]);
    snapshot("why_required_refillable", &["why", "graphs/tidewrack.yaml", "Deep_Lung", "--required"]);
    let optional = json(&["why", "graphs/puzzles/either-will-do.yaml", "Bow", "--required"]);
    assert!(optional["required"] == "no" && optional["with_fewer"]["route"].to_string().contains("Sling"));
    let lost = json(&["why", "graphs/puzzles/pit.yaml", "Gem", "--required", "--without", "Rope"]);
    assert_eq!([&lost["winnable"], &lost["required"], &lost["with_fewer"]["reachable"]], ["no"; 3]);
    assert_eq!(run(&["why", "graphs/puzzles/pit.yaml", "Rope", "--required", "--budget", "0"]).status, 3);
    assert_eq!(run(&["why", "graphs/puzzles/pit.yaml", "--required"]).status, 2);
}
