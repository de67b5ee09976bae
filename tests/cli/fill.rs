//! `spotflood fill`, `spotflood design`, and the placement files that they write.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{json, run, snapshot};

const UNFAIR: &str = "graphs/puzzles/unfair-fill.yaml";
const FAILING: &str = "graphs/puzzles/failing-fill.yaml";
const GATEHOUSE: &str = "graphs/gatehouse.yaml";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn with(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }
}

/// To within four standard deviations of 20,000 draws.
fn assert_share(part: &Value, whole: &Value, expected: f64) {
    let share = part.as_f64().unwrap() / whole.as_f64().unwrap();
    assert!(
        (share - expected).abs() < 4.0 * (expected * (1.0 - expected) / 20_000.0).sqrt(),
        "{share}, not {expected}"
    );
}

#[test]
fn the_puzzles_show_their_known_rates() {
    let tally = |graph: &str, options: &[&str]| json(&[&["fill", graph, "--count", "20000"], options].concat());
    let (unfair, failing, uniform) = (tally(UNFAIR, &[]), tally(FAILING, &[]), tally(UNFAIR, &["--uniform"]));
    assert_share(&unfair["frequency"]["Sword"]["Porch > Chest"], &unfair["count"], 5.0 / 12.0);
    assert_eq!(unfair["failures"], 0);
    assert_share(&failing["failures"], &failing["attempts"], 1.0 / 8.0);
    assert_share(&uniform["frequency"]["Sword"]["Porch > Chest"], &uniform["count"], 1.0 / 3.0);
}

/// These pin the seeds too: users share them, so a change to either snapshot breaks a promise.
#[test]
fn one_seed_and_many() {
    snapshot("fill_tidewrack", &["fill", "graphs/tidewrack.yaml", "--shuffle", "--seed", "7"]);
    snapshot("fill_count", &["fill", FAILING, "--count", "1000"]);
}

#[test]
fn a_run_can_be_split_by_first_seed_and_by_thread() {
    let lines = |first: &str, count: &str, threads: &str| {
        run(&["fill", FAILING, "--jsonl", "--first-seed", first, "--count", count, "--threads", threads]).stdout
    };
    let whole = lines("10", "700", "1");
    assert_eq!(whole.lines().count(), 700);
    assert_eq!(whole, lines("10", "33", "3") + &lines("43", "667", "2"));
    assert_eq!(
        serde_json::from_str::<Value>(whole.lines().nth(5).unwrap()).unwrap(),
        json(&["fill", FAILING, "--seed", "15"])
    );
}

#[test]
fn limits_are_kept_and_a_uniform_fill_is_even_where_they_overlap() {
    let folder = Folder::new();
    let graph = folder.with(
        "limits.yaml",
        "{start: Hall, goal: A and B and Lamp, pool: {A: 1, B: 1, Coin: 2},
          fill: {only_in: {A: [Hall > a, Hall > b], B: [Hall > b, Hall > c, Hall > d]}, filler_only: Hall > d, fixed: Hall > f},
          spots: {Hall: {locations: {a: , b: , c: , d: , e: Lamp, f: }}}}",
    );
    for options in [&[][..], &["--uniform"]] {
        let tally = json(&[&["fill", &graph, "--count", "20000"], options].concat());
        let places = |item: &str| {
            tally["frequency"][item].as_object().unwrap().keys().map(|name| &name[7..]).collect::<String>()
        };
        assert_eq!(["A", "B", "Coin"].map(places), ["ab", "bc", "abcd"]);
        if !options.is_empty() {
            assert_share(&tally["frequency"]["A"]["Hall > b"], &tally["count"], 1.0 / 3.0);
        }
    }
}

#[test]
fn plentiful_items_that_share_a_flood_still_find_the_one_way_to_place_them() {
    let folder = Folder::new();
    let chests: Vec<String> = (1..12).map(|gems| format!("c{gems}: {{req: 'Gem{{{gems}}}'}}")).collect();
    let spots = format!("{{Hall: {{locations: {{c0: , {}}}}}}}", chests.join(", "));
    let graph =
        folder.with("gems.yaml", &format!("{{start: Hall, goal: 'Gem{{12}}', pool: {{Gem: 12}}, spots: {spots}}}"));
    let tally = json(&["fill", &graph, "--count", "200"]);
    assert_eq!(tally["count"], 200, "{tally}");
}

#[test]
fn a_spare_copy_goes_out_of_reach_if_it_has_to() {
    let folder = Folder::new();
    let chests: Vec<String> = (0..8).map(|chest| format!("c{chest}: ")).collect();
    let spots = format!("{{Attic: {{locations: {{Box: }}}}, Hall: {{locations: {{{}}}}}}}", chests.join(", "));
    let text = format!("{{start: Hall, goal: 'Bow and Gem{{7}}', pool: {{Bow: 1, Gem: 8}}, spots: {spots}}}");
    assert_eq!(json(&["fill", &folder.with("full.yaml", &text)])["placement"]["Attic > Box"], "Gem");
}

#[test]
fn goal_all_puts_every_location_within_one_play() {
    let folder = Folder::new();
    let graph = folder.with(
        "all.yaml",
        "{start: Hall, goal: {at: Exit}, pool: [Rope], spots: {Exit: ,
          Hall: {exits: [Exit, {to: Pit, back: Rope}, {to: Well, back: Rope}], locations: {Urn: , Shelf: {req: not Rope}}},
          Pit: {locations: {Urn: {req: not Rope}}}, Well: {locations: {Urn: {req: not Rope}}}}}",
    );
    assert_eq!(run(&["fill", &graph, "--allow-softlocks"]).status, 0);
    assert_eq!(run(&["fill", &graph, "--allow-softlocks", "--goal", "all"]).status, 1);
}

#[test]
fn other_commands_take_what_fill_writes() {
    let folder = Folder::new();
    let (placement, route) = (folder.path("seed.json"), folder.path("route.txt"));
    let filled = json(&["fill", UNFAIR, "--seed", "3", "--out", &placement, "--route", &route]);
    let printed = folder.with("printed.json", &format!("\u{feff}{filled:#}").replace('\n', "\r\n"));
    for file in [&placement, &printed] {
        assert_eq!(json(&["shape", UNFAIR, "--placement", file])["items"], filled["placement"]);
    }
    assert_eq!(json(&["replay", UNFAIR, &route, "--placement", &placement])["wins"], true);
}

#[test]
fn a_placement_that_does_not_fit_is_refused() {
    let folder = Folder::new();
    for (text, cause) in [
        ("{version: 2, placement: {}}", "upgrade spotflood"),
        ("{placement: {}}", "needs `version`"),
        ("{frequency: {}}", "not a placement file"),
        ("{version: 1, placement: {Porch > Chets: Bow}}", "did you mean `Porch > Chest`?"),
        (
            "{version: 1, placement: {Porch > Chest: Bow, East > Chest: Bow}}",
            "1 too few of `Sword`, 1 too many of `Bow`",
        ),
        ("{version: 1, placement: {Porch > Chest: Bow}, empty: [Porch > Chest]}", "listed twice"),
    ] {
        let run = run(&["required", UNFAIR, "--placement", &folder.with("seed.yaml", text)]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{text}: {}", run.stderr);
    }
}

#[test]
fn failures_name_their_cause() {
    let folder = Folder::new();
    let fill = |name: &str, top: &str, spots: &str, options: &[&str]| {
        let graph = folder.with(name, &format!("{{start: Hall, {top}, spots: {{{spots}}}}}"));
        let run = run(&[&["fill", &graph], options].concat());
        format!("# {name}: exit status {}\n{}", run.status, run.stdout)
    };
    let (urn, vault) = ("Hall: {locations: {Urn: }}", "Hall: {locations: {Urn: , Vault: {req: Bow and Axe}}}");
    let doors = "Hall: {exits: [{to: Nook, key: Key}, {to: Exit, key: Key}], locations: {Urn: }}, Nook: , Exit: ";
    let shown = [
        fill("crowded", "goal: Bow, pool: {Bow: 1, Coin: 60000}", urn, &[]),
        fill("short pool", "goal: 'Bow{2}', pool: [Bow]", urn, &[]),
        fill("locked away", "goal: Bow, pool: [Bow, Axe], fill: {only_in: {Bow: Hall > Vault}}", vault, &[]),
        fill("one chest", "goal: Bow and Axe, pool: [Bow, Axe]", vault, &[]),
        fill("spare item", "goal: Bow, pool: [Bow, Axe]", vault, &[]),
        fill("all in reach", "goal: Bow, pool: [Bow, Axe]", vault, &["--reach-all"]),
        fill("softlock", "goal: {at: Exit}, pool: [Key]", doors, &[]),
        fill("opted out", "goal: {at: Exit}, pool: [Key]", doors, &["--allow-softlocks"]),
    ];
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("fill_failures", shown.join("\n"));
    });
}

#[test]
fn uniform_sampling_says_when_it_is_not_practical() {
    let folder = Folder::new();
    let keys: Vec<String> = (0..14).map(|link| format!("K{link}")).collect();
    let chests: Vec<String> = (1..14).map(|link| format!("c{link}: {{req: {}}}", keys[..link].join(" and "))).collect();
    let (goal, pool, chests) = (keys.join(" and "), keys.join(", "), chests.join(", "));
    let text =
        format!("{{start: Hall, goal: {goal}, pool: [{pool}], spots: {{Hall: {{locations: {{c0: , {chests}}}}}}}}}");
    let run = run(&["fill", &folder.with("chain.yaml", &text), "--uniform", "--attempts", "20"]);
    assert!(run.status == 3 && run.stdout.contains("not practical"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_game_without_a_pool_has_nothing_to_fill() {
    let run = run(&["fill", "graphs/tidewrack.yaml"]);
    assert!(run.status == 2 && run.stderr.contains("--shuffle"), "{}", run.stderr);
}

#[test]
fn design_places_locks_that_other_commands_then_see() {
    snapshot("design_gatehouse", &["design", GATEHOUSE, "--min-depth", "3", "--top", "1", "--tries", "400"]);
    let (folder, search) = (Folder::new(), ["design", GATEHOUSE, "--min-depth", "4", "--tries", "400"]);
    let file = folder.path("best.json");
    let found = json(&[&search[..], &["--out", &file, "--threads", "1"]].concat());
    assert_eq!(found, json(&[&search[..], &["--threads", "3"]].concat()));
    let (best, shape) = (&found["designs"][0], json(&["shape", GATEHOUSE, "--placement", &file]));
    assert_eq!((&best["orders"], &best["spheres"]), (&shape["orders"], &shape["spheres"]));
    assert!(shape["depth"].as_u64() >= Some(4));
    assert_eq!(json(&["softlock", GATEHOUSE, "--placement", &file])["verdict"], "safe");
    for command in ["fill", "required"] {
        assert!(run(&[command, GATEHOUSE]).stderr.contains("spotflood design"));
    }
}

#[test]
fn design_tries_every_layout_of_a_small_game() {
    let folder = Folder::new();
    let graph = folder.with(
        "small.yaml",
        "{start: Hall, goal: 'Gem{2}', pool: {Key: 1, Gem: 2},
          fill: {locks: {Door: {key: Key}}, lockable: [Hall ==> East, West ==> Hall]},
          spots: {Hall: {exits: [{to: East, both: true}, {to: West, both: true}], locations: {Urn: }},
            East: {locations: {Urn: }}, West: {locations: {Urn: , Box: }}}}",
    );
    let found = json(&["design", &graph, "--min-depth", "2"]);
    assert_eq!(
        (&found["optimal"], &found["tried"], &found["designs"][0]["orders"]),
        (&json!(true), &json!(24), &json!(3))
    );
    let forced = json(&["design", &graph, "--min-depth", "2", "--aim", "width"]);
    assert_eq!(forced["designs"][0]["width"], 2);
    let too_deep = run(&["design", &graph, "--min-depth", "3"]);
    assert!(too_deep.status == 1 && too_deep.stdout.contains("the deepest has 2 spheres"), "{}", too_deep.stdout);
}

#[test]
fn mistakes_in_the_locks_to_place_are_refused() {
    let folder = Folder::new();
    for (fill, cause) in [
        ("locks: {Door: {key: Key, count: 2}}, lockable: Hall ==> East", "more locks than lockable exits"),
        ("locks: {Door: }, lockable: Hall ==> East", "needs `key`, `req` or both"),
        ("lockable: Hall ==> Eats", "did you mean `East`?"),
        ("lockable: East ==> West", "no exit joins"),
        ("lockable: Hall ==> West", "a lock of its own"),
        ("lockable: [Hall ==> East, East ==> Hall]", "already lockable"),
    ] {
        let spots = "Hall: {exits: [East, {to: West, key: Key}], locations: {Urn: }}, East: , West: ";
        let text = format!("{{start: Hall, goal: Key, pool: [Key], fill: {{{fill}}}, spots: {{{spots}}}}}");
        let run = run(&["design", &folder.with("locks.yaml", &text)]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{fill}: {}", run.stderr);
    }
}

#[test]
fn only_what_is_proved_safe_is_handed_out_in_a_game_without_keys() {
    let folder = Folder::new();
    let pit = |top: &str, way_in: &str, way_out: &str| {
        let spots = format!(
            "{{Yard: {{exits: [{{to: Pit, req: {way_in}}}], locations: {{Cart: , Barrel: }}}},
              Pit: {{exits: [{{to: Yard, req: {way_out}}}], locations: {{Bones: }}}}}}"
        );
        folder.with("pit.yaml", &format!("{{start: Yard, goal: {{at: Yard, req: Crown}}, pool: [Rope, Crown], tricks: [hop], {top} spots: {spots}}}"))
    };
    // A trick that undoes a mistake in logic does not make it safe.
    for way_out in ["Rope", "Rope or hop"] {
        let graph = pit("", "true", way_out);
        assert_eq!(json(&["fill", &graph, "--count", "40"])["frequency"]["Rope"], json!({"Pit > Bones": 40}));
        assert_eq!(json(&["design", &graph])["designs"][0]["placement"]["Pit > Bones"], "Rope");
        assert_eq!(run(&["fill", &graph, "--budget", "0"]).status, 3);
    }
    assert_eq!(json(&["fill", &pit("", "hop", "hop")])["safety"], "needs_tricks");
    let graph = pit("not_modelled: [the tide],", "true", "true");
    for command in ["fill", "design"] {
        let refused = run(&[command, &graph]);
        assert!(refused.status == 3 && refused.stdout.contains("the tide"), "{}", refused.stdout);
        let allowed = run(&[command, &graph, "--allow-softlocks"]);
        assert!(
            allowed.stdout.lines().next().unwrap().contains("Proved only that it can be won"),
            "{}",
            allowed.stdout
        );
    }
}

#[test]
fn a_dungeon_that_is_shut_and_not_needed_is_no_failure() {
    let folder = Folder::new();
    let graph = folder.with(
        "shut.yaml",
        "{start: Town, goal: Flute, pool: {Flute: 1, Key: 1}, fill: {only_in: {Key: [Mouth, Depths]}}, spots: {
          Town: {exits: [{to: Mouth, req: Idol, both: true}], locations: {Chest: }},
          Mouth: {exits: [{to: Depths, key: Key}], locations: {Altar: Idol, Chest: }}, Depths: {locations: {Chest: }}}}",
    );
    let filled = json(&["fill", &graph]);
    assert_eq!((&filled["placement"]["Town > Chest"], &filled["safety"]), (&json!("Flute"), &json!("safe")));
    let refused = run(&["fill", &graph, "--reach-all"]);
    assert!(refused.status == 1 && refused.stdout.contains("Mouth > Altar"), "{}", refused.stdout);
}

/// The flood takes the Rope from the pit to the Hook, and no play can.
#[test]
fn reach_all_takes_a_play_for_each_location() {
    let folder = Folder::new();
    let graph = folder.with(
        "doors.yaml",
        "{start: Hall, goal: Gem, pool: [Gem, Rope], fill: {only_in: {Gem: Hall > Urn}}, spots: {
          Hall: {exits: [Pit], locations: {Urn: , Shelf: , Hook: {req: Rope}}}, Pit: {locations: {Bones: }}}}",
    );
    let places = |more: &[&str]| {
        let tally = json(&[&["fill", &graph, "--count", "40", "--allow-softlocks", "--mend", "never"], more].concat());
        tally["frequency"]["Rope"].as_object().unwrap().keys().cloned().collect::<Vec<String>>()
    };
    assert_eq!(places(&[]), ["Hall > Shelf", "Pit > Bones"]);
    assert_eq!(places(&["--reach-all"]), ["Hall > Shelf"]);
}

/// Each of eight pits needs its own rope to lie in it, which one draw in thousands has.
#[test]
fn traps_steer_a_placement_to_safety() {
    let folder = Folder::new();
    let list = |each: &dyn Fn(usize) -> String| (0..8).map(each).collect::<Vec<String>>().join(", ");
    let pits = list(&|pit| format!("Pit{pit}: {{exits: [{{to: Yard, req: Rope{pit}}}], locations: {{Bones: }}}}"));
    let (exits, ropes) = (list(&|pit| format!("Pit{pit}")), list(&|pit| format!("Rope{pit}")));
    let chests = list(&|chest| format!("Chest{chest}: "));
    let spots = format!("{{Yard: {{exits: [{exits}], locations: {{{chests}, Throne: Crown}}}}, {pits}}}");
    let graph = folder.with(
        "pits.yaml",
        &format!("{{start: Yard, goal: {{at: Yard, req: Crown}}, pool: [{ropes}], spots: {spots}}}"),
    );
    let filled = json(&["fill", &graph]);
    assert_eq!((&filled["safety"], &filled["mended"], &filled["attempts"]), (&json!("safe"), &json!(true), &json!(1)));
    assert_eq!(run(&["fill", &graph, "--mend", "never", "--attempts", "20"]).status, 3);
}

#[test]
fn a_placement_that_only_the_last_resort_finds_is_handed_out() {
    let tally = json(&["fill", FAILING, "--count", "100", "--attempts", "1"]);
    assert!(
        tally["count"] == 100 && tally["mended"].as_u64() > Some(0) && tally["mended"] == tally["failures"],
        "{tally}"
    );
}
