#[path = "../../benches/analysis/dungeons.rs"]
mod dungeons;

use std::io::Write;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{json, run, snapshot};

const FOUNDRY: &str = "graphs/bellfoundry.yaml";

fn file(text: &str) -> NamedTempFile {
    let mut file = tempfile::Builder::new().suffix(".yaml").tempfile().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    file
}

fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn route_file(answer: &Value) -> NamedTempFile {
    file(&serde_json::from_value::<Vec<String>>(answer["route"].clone()).unwrap().join("\n"))
}

#[test]
fn puzzles_have_their_known_verdicts_and_their_traps_replay() {
    let expected: Value = serde_json::from_str(include_str!("../../graphs/puzzles/expected.json")).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let graph = format!("graphs/puzzles/{name}");
        let run = run(&["softlock", &graph, "--json"]);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (&answer["verdict"], run.status),
            (&expected["softlock"], i32::from(expected["softlock"] == "softlock")),
            "{name}"
        );
        if answer["verdict"] == "softlock" {
            let route = route_file(&answer);
            assert_eq!(json(&["replay", &graph, path(&route), "--tricks", "1"])["legal"], true, "{name}");
            assert_eq!(json(&["softlock", &graph, "--after", path(&route), "--tricks", "1"])["stuck"], "yes", "{name}");
        }
    }
}

#[test]
fn large_dungeons_are_proved_and_refuted_in_few_states() {
    for (name, write) in dungeons::ALL {
        for (is_trapped, verdict) in [(false, "safe"), (true, "softlock")] {
            let answer = json(&["softlock", path(&file(&write(is_trapped))), "--budget", "400000"]);
            assert_eq!((&answer["verdict"], &answer["hunted"]), (&json!(verdict), &json!(false)), "{name}");
        }
    }
}

#[test]
fn the_example_dungeon() {
    snapshot("softlock", &["softlock", FOUNDRY, "--all", "--keys", "--fix"]);
}

#[test]
fn the_repair_in_the_manual_makes_the_example_dungeon_safe() {
    let text = include_str!("../../graphs/bellfoundry.yaml");
    let repaired = file(
        &text.replace("{to: Foreman's office, key: Iron_Key}", "{to: Foreman's office, key: Iron_Key, req: Mallet}"),
    );
    assert_eq!(json(&["softlock", path(&repaired)])["verdict"], "safe");
}

#[test]
fn a_safe_game() {
    snapshot("softlock_safe", &["softlock", "graphs/puzzles/key-in-nook.yaml", "--keys", "--fix"]);
}

#[test]
fn a_trap_that_only_a_trick_leads_to() {
    snapshot("softlock_by_trick", &["softlock", "graphs/puzzles/trick-wastes-key.yaml"]);
}

#[test]
fn needing_tricks_exits_with_0() {
    snapshot("softlock_needs_tricks", &["softlock", "graphs/puzzles/two-copies-glitch.yaml"]);
}

#[test]
fn as_json() {
    snapshot("softlock_json", &["softlock", "graphs/puzzles/pit.yaml", "--all", "--keys", "--fix", "--json"]);
}

#[test]
fn without_a_budget_nothing_is_called_safe() {
    snapshot("softlock_unknown", &["softlock", "graphs/puzzles/key-in-nook.yaml", "--budget", "0"]);
}

#[test]
fn a_stuck_player_is_told_what_would_free_them() {
    let (graph, route) = ("graphs/puzzles/two-copies-glitch.yaml", file(""));
    assert_eq!(run(&["softlock", graph, "--route", path(&route)]).status, 0);
    let answer = json(&["softlock", graph, "--after", path(&route)]);
    assert_eq!((&answer["verdict"], &answer["stuck"]), (&json!("unwinnable"), &json!("no")));
    let freed_by = json!([
        {"kind": "item", "item": "Key", "copies": 1},
        {"kind": "item", "item": "Hammer", "copies": 1},
        {"kind": "trick", "trick": "wall_clip"},
    ]);
    assert_eq!(answer["freed_by"], freed_by);
    snapshot("softlock_stuck", &["softlock", "graphs/puzzles/pit.yaml", "--start", "Pit"]);
}

#[test]
fn goal_all_minds_a_room_that_the_goal_does_not() {
    let graph = file(
        "start: Hall\ngoal: Gem\nspots:
          Hall: {exits: [{to: Attic, both: true}, Cellar]}
          Attic:
          Cellar: {locations: {Floor: Gem}}",
    );
    assert_eq!(json(&["softlock", path(&graph)])["verdict"], "safe");
    assert_eq!(json(&["softlock", path(&graph), "--goal", "all"])["traps"][0]["lost_spots"], json!(["Hall", "Attic"]));
}

/// With the Gem in hand the game is won at the Altar, short of the Crypt. So taking the Gem at once would hide the trap.
#[test]
fn a_trap_beyond_the_goal_is_found() {
    let graph = file(
        "start: Hall\ngoal: {at: Altar, req: Gem}\ntricks: [leap]\nspots:
          Hall:
            exits: [{to: Altar, key: Key}, {to: Altar, req: leap}]
            locations: {Table: Key, Plinth: Gem}
          Altar: {exits: [Hall, {to: Crypt, key: Key}]}
          Crypt:",
    );
    let answer = json(&["softlock", path(&graph)]);
    assert_eq!((&answer["verdict"], &answer["without_tricks"]), (&json!("needs_tricks"), &json!("no")));
}

#[test]
fn diff_reports_a_changed_verdict() {
    let run = run(&["diff", "graphs/puzzles/key-in-nook.yaml", "graphs/puzzles/key-in-vault.yaml"]);
    let says_so = run.stdout.lines().any(|line| line.contains("safe") && line.contains("softlock"));
    assert!(run.status == 1 && says_so, "{}", run.stdout);
}

/// The Closet can take the first key in each, if the items lie elsewhere or are left lying.
#[test]
fn keys_anywhere_allows_for_every_way_to_hold_an_item() {
    for (top, closet) in [
        ("", "$at_least(2, Bow, Bomb, Hook)"),
        ("", "$count(Bow) + $count(Bomb) >= 2"),
        ("", "Bow and not Bomb"),
        ("", "$count(Bow) == 1"),
        ("context: {size: {options: [small, large]}}\ncollect: {Bow: ^size = 'large'}", "^size == 'small' and Hook"),
        ("context: {size: {options: [small, large]}}\ncollect: {Bow: ^size = 'large'}", "^size == 'large'"),
    ] {
        let graph = file(&format!(
            "start: Hall\ngoal: Crown\n{top}\nspots:
  Hall: {{exits: [{{to: Vault, key: Key}}, {{to: Closet, key: Key, req: \"{closet}\"}}], locations: {{Pot: Key}}}}
  Vault: {{locations: {{A: Bow, B: Bomb, C: Hook, D: Key, Throne: Crown}}}}
  Closet:"
        ));
        let vault = &json(&["softlock", path(&graph), "--keys"])["keys"][0];
        assert_eq!((&vault["keys"], &vault["keys_anywhere"]), (&json!(1), &json!(2)), "{closet}");
    }
}

#[test]
fn a_trick_that_is_ruled_out_leads_into_a_trap_but_not_out() {
    let game = |way_in: &str| {
        file(&format!(
            "start: Yard\ngoal: Crown\ntricks: [clip, hop]\nspots:
  Yard: {{exits: [{{to: Pit, req: {way_in}}}], locations: {{Chest: Crown}}}}
  Pit: {{exits: [{{to: Yard, req: clip}}]}}"
        ))
    };
    for (graph, without_tricks) in [(game("true"), "yes"), (game("clip"), "no"), (game("hop"), "no")] {
        assert_eq!(json(&["softlock", path(&graph), "--set", "hop=false"])["verdict"], "needs_tricks");
        for ruling in [["--set", "clip=false"], ["--tricks", "0"]] {
            let answer = json(&[&["softlock", path(&graph)], &ruling[..]].concat());
            assert_eq!((&answer["verdict"], &answer["without_tricks"]), (&json!("softlock"), &json!(without_tricks)));
            let stuck = json(&[&["softlock", path(&graph), "--start", "Pit"], &ruling[..]].concat());
            assert_eq!(stuck["stuck"], "yes");
            assert!(stuck["freed_by"].as_array().unwrap().iter().all(|rescue| rescue["kind"] != "trick"));
        }
    }
}

#[test]
fn what_the_files_cannot_show_is_never_called_safe() {
    let game = |exit: &str| {
        file(&format!(
            "start: Yard\ngoal: Crown\ntricks: [clip]\nnot_modelled: [the tide can drown the Crown]\nspots:
  Yard: {{exits: [{exit}], locations: {{Chest: Crown}}}}
  Pit:"
        ))
    };
    for graph in [game("{to: Pit, both: true}"), game("{to: Pit, back: clip}")] {
        let told = run(&["softlock", path(&graph)]);
        assert!(told.status == 3 && told.stdout.contains("the tide can drown"), "{}", told.stdout);
        let causes = &json(&["softlock", path(&graph)])["unsettled"]["causes"];
        assert_eq!(*causes, json!([{"kind": "not_modelled", "what": "the tide can drown the Crown"}]));
    }
    assert_eq!(json(&["softlock", path(&game("Pit"))])["verdict"], "softlock");
}

#[test]
fn a_barrier_says_the_most_that_can_be_brought() {
    let coins: Vec<String> = (0..40).map(|coin| format!("c{coin}: {}", ["Coin", "Gem"][coin % 2])).collect();
    let graph = file(&format!(
        "start: Isle\ngoal: Slam{{2}}\ncontext: {{coins: {{max: 999}}}}\ncollect: {{Coin: ^coins += 1, Gem: ^coins += 5}}\nspots:
  Isle: {{exits: [{{to: Hut, both: true}}], locations: {{Crate: Slam, {}}}}}
  Hut: {{locations: {{Shelf: {{item: Slam, price: {{coins: 'IF (Slam) {{ 121 }} ELSE {{ 30 }}'}}}}}}}}",
        coins.join(", ")
    ));
    let reason = &json(&["softlock", path(&graph)])["traps"][0]["barriers"][0]["reason"];
    assert_eq!(reason, "costs 121 coins, and at most 120 can be brought");
}

#[test]
fn games_of_real_size_are_proved_safe() {
    for graph in ["graphs/tidewrack.yaml", "graphs/emberfen.yaml"] {
        assert_eq!(json(&["softlock", graph])["verdict"], "safe", "{graph}");
    }
}

#[test]
fn money_without_end_is_no_obstacle() {
    let shelves: Vec<String> =
        (1..30).map(|shelf| format!("s{shelf}: {{item: Acorn, price: {{gold: {shelf}}}}}")).collect();
    let graph = file(&format!(
        "start: Field\ngoal: {{at: Castle}}\ncontext: {{gold: {{max: 999999}}}}\nspots:
  Field: {{actions: {{Fight: {{do: ^gold += 1}}}}, exits: [{{to: Castle, price: {{gold: 500000}}}}], locations: {{{}}}}}
  Castle:",
        shelves.join(", ")
    ));
    assert_eq!(json(&["softlock", path(&graph), "--budget", "2000"])["verdict"], "safe");
}

#[test]
fn a_trap_with_a_save_in_it_comes_first() {
    let game = |crypt: &str| {
        file(&format!(
            "start: Yard\ngoal: Crown\nspots:
  Yard: {{saves: true, exits: [Pit, {{to: Lane, both: true}}], locations: {{Chest: Crown, Bush: Candle}}}}
  Lane: {{exits: [Crypt]}}
  Pit:
  Crypt: {{{crypt}}}"
        ))
    };
    for (crypt, ends_at, saving) in [
        ("saves: true", "Crypt", "ruined"),
        ("actions: {Pray: {saves: true, req: not Candle}}", "Crypt", "ruined"),
        ("actions: {Pray: {saves: true, req: Crown}}", "Pit", "reloadable"),
    ] {
        let graph = game(crypt);
        let trap = &json(&["softlock", path(&graph)])["traps"][0];
        assert_eq!((&trap["ends_at"], &trap["saving"]), (&json!(ends_at), &json!(saving)), "{crypt}");
    }
    let traps = &json(&["softlock", path(&game("saves: true")), "--all"])["traps"];
    assert_eq!((&traps[0]["saving"], &traps[1]["saving"]), (&json!("ruined"), &json!("reloadable")));
}

#[test]
fn a_forced_pickup_cannot_be_walked_past() {
    let game = |more: &str| {
        file(&format!(
            "start: Yard\ngoal: Crown\nanywhere: {{Dig: {{to: Pit}}}}\nspots:
  Yard: {{exits: [Pit], locations: {{Post: {{item: Rope, {more}}}}}}}
  Pit: {{exits: [{{to: Tower, req: Rope}}]}}
  Tower: {{locations: {{Throne: Crown}}}}"
        ))
    };
    assert_eq!(json(&["softlock", path(&game(""))])["verdict"], "softlock");
    let forced = game("forced: true");
    assert_eq!(json(&["softlock", path(&forced)])["verdict"], "safe");
    assert_eq!(json(&["test", path(&forced), path(&file("tests: [{can_reach: Tower}]"))])["passed"], 1);
    assert_eq!(run(&["softlock", path(&game("forced: true, key: Rope"))]).status, 2);
}

#[test]
fn a_door_can_take_several_keys() {
    let game = |keys: u32| {
        file(&format!(
            "start: Hall\ngoal: {{at: Vault, req: Gem}}\nspots:
  Hall: {{exits: [{{to: Vault, key: \"Key{{{keys}}}\"}}, {{to: Nook, key: Key}}], locations: {{a: Key, b: Key, c: Key}}}}
  Nook: {{locations: {{Urn: Gem}}}}
  Vault:"
        ))
    };
    let (two, three) = (game(2), game(3));
    let answer = json(&["softlock", path(&two), "--keys"]);
    assert_eq!((&answer["verdict"], &answer["keys"][0]["keys"]), (&json!("safe"), &json!(3)));
    assert_eq!(json(&["required", path(&two)])["required"]["Key"], 3);
    assert_eq!(json(&["softlock", path(&three)])["verdict"], "unwinnable");
    assert_eq!(run(&["diff", path(&two), path(&three)]).status, 1);
}

/// No four edits mend five rooms that each waste a key of their own.
#[test]
fn a_repair_that_is_not_enough_says_so() {
    let list = |each: &dyn Fn(usize) -> String| (0..5).map(each).collect::<Vec<String>>().join(", ");
    let doors = list(&|n| format!("{{to: Nook{n}, key: Key{n}}}, {{to: Vault{n}, key: Key{n}}}"));
    let rooms = list(&|n| format!("Nook{n}: , Vault{n}: {{locations: {{Urn: {{event: Gem{n}}}}}}}"));
    let (keys, goal) = (list(&|n| format!("Key{n}")), list(&|n| format!("Gem{n}")).replace(',', " and"));
    let graph =
        file(&format!("{{start: Hall, goal: {goal}, have: [{keys}], spots: {{Hall: {{exits: [{doors}]}}, {rooms}}}}}"));
    let fixes = &json(&["softlock", path(&graph), "--fix"])["fixes"];
    assert_eq!((&fixes[0]["verdict"], fixes[0]["edits"].as_array().unwrap().len()), (&json!("softlock"), 1));
    assert!(run(&["softlock", path(&graph), "--fix"]).stdout.contains("Partial repairs"));
}

#[test]
fn logic_tests_ask_about_the_whole_game() {
    let tests = file(
        "tests:
  - no_softlock: true
  - {with: [Rope], no_softlock: true}
  - required: Gem
  - required: Rope
  - can_win_without: Gem
  - {with: [Gem], can_win_without: Gem}",
    );
    let graph = file(
        "{start: Yard, goal: {at: Yard, req: Gem}, spots: {Yard: {exits: [Pit], locations: {Urn: Gem, Post: Rope}},
          Pit: {exits: [{to: Yard, req: Rope}]}}}",
    );
    let report = json(&["test", path(&graph), path(&tests)]);
    let lines: Vec<&Value> = report["failures"].as_array().unwrap().iter().map(|failure| &failure["line"]).collect();
    assert_eq!((&report["passed"], json!(lines)), (&json!(3), json!([2, 5, 6])));
    assert_eq!(report["failures"][0]["route"], json!(["Take exit Yard ==> Pit (1)"]));
}
