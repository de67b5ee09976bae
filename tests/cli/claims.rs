//! Small games on which a careless engine would claim something false.

use serde_json::{Value as Json, json};

use crate::Run;
use crate::scratch::with_files;

fn on(graph: &str, args: &[&str]) -> Run {
    with_files(graph, ("unused", ""), &[&args[..1], &["GRAPH"], &args[1..]].concat())
}

fn answer(graph: &str, args: &[&str]) -> Json {
    let run = on(graph, &[args, &["--json"]].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {}", run.stderr))
}

#[test]
fn a_visit_from_afar_does_not_put_the_player_there() {
    let graph = "start: Yard\ngoal: Gem\nspots:
  Yard: {locations: {Cart: {item: Gem, do: \"$visit(`Island > Chest`)\"}}}
  Island: {locations: {Chest: }}";
    assert_eq!(answer(graph, &["required"])["winnable"], "yes");
    assert_eq!(answer(graph, &["required", "--goal", "all"])["winnable"], "no");
}

#[test]
fn no_goal_is_met_by_a_player_who_has_run_out() {
    let graph = "start: Yard\ngoal: {at: Yard}\ncontext: {hp: {max: 3, start: 3, on_empty: {}}}\nspots:
  Yard: {exits: [Lava]}
  Lava: {enter: ^hp = 0}";
    assert_eq!(answer(graph, &["required", "--goal", "Lava"])["winnable"], "no");
}

#[test]
fn many_modes_and_many_warps_do_not_multiply_without_end() {
    let flags: Json = (0..6).map(|flag| (format!("f{flag}"), json!({"start": false}))).collect();
    let warp = |spot: usize| (format!("W{spot}"), json!({"to": format!("S{spot}"), "req": format!("^f{}", spot % 6)}));
    let flip = |flag: usize| (format!("Flip {flag}"), json!({"do": format!("^f{flag} = not ^f{flag}")}));
    let mut spots: Json = (0..400).map(|spot| (format!("S{spot}"), json!({}))).collect();
    spots["S0"] = json!({"actions": (0..6).map(flip).collect::<Json>()});
    let graph = json!({"start": "S0", "goal": {"at": "S399"}, "context": flags, "anywhere": (0..400).map(warp).collect::<Json>(), "spots": spots});
    let profile = answer(&graph.to_string(), &["profile"]);
    assert!(profile["before_merging"]["edges"].as_u64().unwrap() <= 2_000_000, "{}", profile["before_merging"]);
}

fn with_rule(rule: &str) -> String {
    let chests: Vec<String> = (0..16).map(|item| format!("x{item}: X{item}")).collect();
    format!(
        "start: A\ngoal: Win\nspots:\n  A:\n    locations: {{w: {{event: Win, req: \"{rule}\"}}, {}}}",
        chests.join(", ")
    )
}

fn reaches_w(graph: &str, have: &[usize]) -> bool {
    let have: Vec<String> = have.iter().map(|item| format!("--have=X{item}")).collect();
    let reach = answer(graph, &[&["reach"], &have.iter().map(String::as_str).collect::<Vec<_>>()[..]].concat());
    assert_eq!(reach["approximated"], json!([]));
    reach["locations"].as_array().unwrap().contains(&json!("A > w"))
}

#[test]
fn a_long_sum_is_exact_however_it_is_bracketed() {
    let half = |items: std::ops::Range<usize>| {
        items.map(|item| format!("(IF (X{item}) {{ {} }} ELSE {{ 0 }})", item + 1)).collect::<Vec<_>>().join(" + ")
    };
    for rule in
        [format!("({}) + ({}) >= 68", half(0..8), half(8..16)), format!("67 - ({}) < ({})", half(0..8), half(8..16))]
    {
        let graph = with_rule(&rule);
        assert!(!reaches_w(&graph, &[]) && !reaches_w(&graph, &[15, 14, 13, 12, 8]), "{rule}");
        assert!(reaches_w(&graph, &[15, 14, 13, 12, 9]), "{rule}");
    }
}

#[test]
fn arithmetic_that_is_let_through_is_named() {
    let half = |items: std::ops::Range<usize>| {
        items.map(|item| format!("{} * $count(X{item})", 1 << (item % 8))).collect::<Vec<_>>().join(" + ")
    };
    let graph = with_rule(&format!("({}) * ({}) >= 68", half(0..8), half(8..16)));
    for args in [&["reach"][..], &["needs", "A > w"], &["needs"]] {
        let named = &answer(&graph, args)["approximated"][0];
        assert_eq!((&named["step"], &named["line"]), (&json!("A > w"), &json!(5)), "{args:?}");
        let text = on(&graph, args).stdout;
        assert!(text.contains("Not exact") && text.contains("game.yaml:5"), "{text}");
    }
}

#[test]
fn a_sphere_shows_what_the_open_way_gives() {
    let graph = "start: Hall\ngoal: Crown\nspots:
  Hall: {exits: [{to: Well, both: true}], locations: {Chest: {item: Lamp, req: Hook}}}
  Well: {locations: {Bucket: {item: Hook, req: Crown}, Back way: {same_as: Hall > Chest, item: Crown}}}";
    assert_eq!(answer(graph, &["shape"])["items"]["Hall > Chest"], "Crown");
}

#[test]
fn what_a_test_rules_out_is_ruled_out_by_actions_too() {
    let graph = "start: Yard\ngoal: {at: Vault}\ncontext: {small: {start: false}}
anywhere: {Shrink: {do: ^small = true}, Beg: {do: $collect(Coin)}}\nspots:
  Yard: {exits: [{to: Vault, req: ^small or Drill}, {to: Attic, req: Ladder}], locations: {Shed: Ladder, Box: Drill}}
  Vault:\n  Attic:";
    let status =
        |test: &str| with_files(graph, ("tests.yaml", &format!("tests: [{test}]")), &["test", "GRAPH", "FILE"]).status;
    assert_eq!(status("{cannot_reach: Vault}"), 1);
    assert_eq!(status("{requires: {with: [Drill], to_reach: Vault}}"), 1);
    assert_eq!(status("{cannot_obtain: Coin}"), 1);
    assert_eq!(status("{cannot_reach: Attic}"), 0);
}

#[test]
fn damage_that_nothing_reads_is_a_warning() {
    let graph = |on_empty: &str| {
        format!(
            "start: Shore\ngoal: {{at: Far}}\ncontext: {{health: {{max: 9, start: 9{on_empty}}}}}\nspots:
  Shore: {{exits: [Lava]}}\n  Lava: {{enter: ^health -= 5, exits: [Far]}}\n  Far:"
        )
    };
    assert_eq!(answer(&graph(""), &["check"])["findings"][0]["id"], "harmless-cost");
    assert_eq!(answer(&graph(", on_empty: {}"), &["check"])["findings"], json!([]));
}

#[test]
fn a_setting_that_is_off_is_tried_before_anything_is_called_hard() {
    let graph = "start: Yard\ngoal: {at: Keep}\nsettings: {open_gate: false, siege: false}\nspots:
  Yard: {exits: [{to: Keep, req: not siege and (Key or open_gate)}], locations: {Mat: Key}}\n  Keep:";
    let why = answer(graph, &["why", "--without", "Key"]);
    assert_eq!((&why["blocked"], &why["tricks"]), (&json!("logic"), &json!([{"open_gate": 1}])));
    assert_eq!(answer(graph, &["required"])["marks"]["Key"]["kind"], "logic");
    assert_eq!(answer(&graph.replace(" or open_gate", ""), &["required"])["marks"]["Key"]["kind"], "hard");
}

#[test]
fn a_part_of_a_name_starts_where_a_word_does() {
    let graph = "start: A\ngoal: Small_Key and BigHookshot2\nspots: {A: {locations: {a: Small_Key, b: BigHookshot2}}}";
    for (typed, status) in [("all", 2), ("shot", 2), ("key", 0), ("small k", 0), ("hook", 0), ("2", 0)] {
        assert_eq!(on(graph, &["reach", "--have", typed]).status, status, "{typed}");
    }
}

#[test]
fn a_file_that_would_be_another_game_is_refused() {
    for (spots, id) in [
        ("A: {exits: [B]}, B: , A: {}", "duplicate-key"),
        ("A: {exits: [{to: B, key: K}], locations: {c: K}}, B: {exits: [{to: A, key: K}]}", "door-twice"),
        ("A: {exits: [B], locations: {Chest:Key}}, B: ", "missing-space"),
        ("A: {exits: [{to: B, req: \"$all_spot_checks(`A`)\"}]}, B: ", "always-false-builtin"),
    ] {
        let run = on(&format!("start: A\ngoal: {{at: B}}\nspots: {{{spots}}}"), &["required"]);
        assert!(run.status == 2 && run.stderr.contains(&format!("error[{id}]")), "{id}: {}", run.stderr);
    }
}

#[test]
fn a_location_may_hold_several_copies_and_items() {
    let graph = "start: A\ngoal: Bomb{5} and Bow\nhave: [\"Bomb{1}\"]\nspots:\n  A:\n    locations:
      Chest: Bomb{3}\n      Crate: [Bow, Bomb]\n      Urn:";
    let required = answer(graph, &["required", "--locations"]);
    assert_eq!((&required["required"], &required["optional"]), (&json!({"Bomb": 5, "Bow": 1}), &json!([])));
    assert_eq!(required["required_locations"], json!(["A > Chest", "A > Crate"]));
    let confined = format!("{graph}\nfill: {{shuffle: [Bow], only_in: {{Bow: [A > Urn]}}}}");
    assert_eq!(answer(&confined, &["fill", "--seed", "1"])["placement"], json!({"A > Urn": "Bow + Bomb"}));
    let converted = on(graph, &["convert"]).stdout;
    assert_eq!(answer(&converted, &["required", "--locations"]), required);
}

#[test]
fn a_location_is_in_every_set_only_if_no_smaller_set_wins_without_it() {
    let graph = "start: Yard\ngoal: Crown\nmarks: [Rung]\nspots:\n  Yard:\n    locations:
      Cart: Crown
      Idol: {item: Curse, do: \"$visit(`Rung`)\"}
      Vault: {item: Crown, req: \"$visited(`Rung`) and not Curse\"}";
    let required = answer(graph, &["required", "--importance"]);
    assert_eq!(required["required_locations"], json!(["Yard > Cart"]));
    assert_eq!(
        required["importance"],
        json!({"Yard > Cart": "sometimes", "Yard > Idol": "never", "Yard > Vault": "sometimes"})
    );
}

#[test]
fn a_large_count_is_found_without_counting_up_to_it() {
    let graph = "start: Field\ngoal: {at: Castle}\nspots:\n  Castle:
  Field: {actions: {Cut: {do: $collect(Rupee)}}, exits: [{to: Castle, req: \"Rupee{987654321}\"}]}";
    let required = answer(graph, &["required"]);
    assert_eq!((&required["required"], &required["undecided_counts"]), (&json!({"Rupee": 987_654_321}), &json!({})));
}

#[test]
fn many_what_ifs_get_the_answers_that_few_do() {
    // With this many, those that one win does without get no lane. Each third room needs the next one's item twice over.
    let rooms = 900;
    let room = |room: usize| {
        let rule = if room.is_multiple_of(3) { format!("K{room}{{2}}") } else { format!("K{room} or Spare{room}") };
        let locations = json!({"a": format!("K{room}"), "b": format!("K{room}"), "c": format!("Spare{room}")});
        let exit = json!({"to": format!("R{}", room + 1), "req": rule, "back": true});
        (format!("R{room}"), json!({"locations": locations, "exits": [exit]}))
    };
    let mut spots: Json = (0..rooms).map(room).collect();
    spots[format!("R{rooms}")] = json!({});
    let graph = json!({"start": "R0", "goal": {"at": format!("R{rooms}")}, "spots": spots}).to_string();
    let required = answer(&graph, &["required", "--locations"]);
    let twice: Json = (0..rooms).step_by(3).map(|room| (format!("K{room}"), json!(2))).collect();
    assert_eq!(required["required"], twice);
    assert_eq!(required["required_locations"].as_array().unwrap().len(), 2 * rooms / 3);
    assert_eq!((&required["undecided"], &required["undecided_locations"]), (&json!([]), &json!([])));
}

#[test]
fn a_location_that_is_only_marked_as_visited_is_not_within_reach() {
    // The one key must go into the goal's door or the vault's, and the flood lets it open both.
    let graph = "start: Yard\ngoal: {at: Yard, req: Gem}\npool: {Gem: 1}\nfill: {fixed: [Yard > Mat]}\nspots:
  Yard:
    locations: {Mat: Key, Cart: , Bell: {event: Rung, do: \"$visit(`Vault > Chest`)\"}}
    exits: [{to: Hall, key: Key}, {to: Annex, key: Key}]
  Hall: {locations: {Lever: {event: Left}}}
  Annex: {locations: {Lever: {event: Right}}, exits: [{to: Vault, req: Left, both: true}]}
  Vault: {locations: {Chest: }}";
    assert_eq!(on(graph, &["fill", "--allow-softlocks"]).status, 0);
    assert_ne!(on(graph, &["fill", "--allow-softlocks", "--reach-all", "--attempts", "5"]).status, 0);
}

#[test]
fn the_tricks_that_help_come_with_an_inventory() {
    let graph = "start: Yard\ngoal: {at: Roof}\ntricks: [clip, hover, swim]\nspots:
  Yard: {locations: {a: Hook, b: Bomb}, exits: [{to: Roof, req: Hook or Bomb and clip or Hook and hover}, {to: Pond, req: swim}]}
  Roof:
  Pond:";
    let tricks = &answer(graph, &["needs", "Roof", "--over", "tricks"])["tricks"];
    assert_eq!(tricks["clip"], json!({"helps": "yes", "witness": {"Bomb": 1, "clip": 1}}));
    assert_eq!([&tricks["hover"]["helps"], &tricks["swim"]["helps"]], ["no", "no"]);
}
