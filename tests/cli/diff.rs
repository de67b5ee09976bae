//! `spotflood diff`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::scratch::with_files;
use crate::{Run, json, run, snapshot};

const BEFORE: &str = "graphs/puzzles/brackets-before.yaml";
const AFTER: &str = "graphs/puzzles/brackets-after.yaml";

pub const KEEP: &str = "
start: Hall
goal: Crown
tricks: [clip]
settings: {hard: false}
helpers:
  $light: Lamp
spots:
  Hall:
    exits:
      - {to: Cellar, req: $light, both: true}
      - {to: Tower, req: Hook, both: true}
    locations:
      Shelf: Lamp
      Rack: Hook
  Cellar:
    locations:
      Cask: {item: Bomb, req: Hook}
  Tower:
    locations:
      Chest: {item: Crown, req: Bomb}
";

/// Compares `KEEP` with itself after some replacements.
fn edited(replacements: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = TempDir::new().unwrap();
    let new = replacements.iter().fold(KEEP.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    let paths = [("old.yaml", KEEP), ("new.yaml", &new)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    });
    run(&[&["diff", &paths[0], &paths[1]], args].concat())
}

fn edited_json(replacements: &[(&str, &str)]) -> Value {
    let run = edited(replacements, &["--json"]);
    let diff: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!(run.status, i32::from(diff["differs"] == true));
    diff
}

/// Each change, with the lines of its causes.
pub fn changes(diff: &Value) -> Vec<String> {
    let line = |cause: &Value| diff["edits"][cause.as_u64().unwrap() as usize]["line"].clone();
    let shown = |change: &Value| {
        let lines: Value = change["causes"].as_array().unwrap().iter().map(line).collect();
        format!("{} {} {lines}", change["location"].as_str().unwrap(), change["change"].as_str().unwrap())
    };
    diff["changes"].as_array().unwrap().iter().map(shown).collect()
}

#[test]
fn the_lost_brackets_loosen_two_chests() {
    snapshot("diff_brackets", &["diff", BEFORE, AFTER]);
    snapshot("diff_brackets_markdown", &["diff", BEFORE, AFTER, "--format", "markdown"]);
    let diff = json(&["diff", BEFORE, AFTER]);
    assert_eq!(changes(&diff), ["Ledge > Chest looser [8]", "Tower > Chest looser [8]"]);
    assert_eq!((&diff["changes"][1]["witness"], &diff["proved"]), (&json!({"Bow": 1, "Wings": 1}), &json!(true)));
    assert_eq!(changes(&json(&["diff", AFTER, BEFORE])), ["Ledge > Chest stricter [8]", "Tower > Chest stricter [8]"]);
}

#[test]
fn refactorings_are_proved() {
    let cases = [
        ("req: $light", "req: Lamp", "same_steps"),
        ("req: Bomb", "req: Bomb or Bomb and Hook", "same_steps"),
        ("req: Bomb", "req: Bomb and Hook", "harmless_edits"),
        ("  Cellar:\n", "  Cellar:\n    exits: [{to: Tower, req: Hook}]\n", "harmless_edits"),
        ("[clip]", "[clip, unused]", "harmless_edits"),
    ];
    for (from, to, proof) in cases {
        let diff = edited_json(&[(from, to)]);
        assert_eq!([&diff["differs"], &diff["proved"], &diff["proof"]], [&json!(false), &json!(true), &json!(proof)]);
        assert!(edited(&[(from, to)], &["--require-proof"]).stdout.starts_with("No change in meaning."));
    }
}

fn between(old: &str, new: &str, args: &[&str]) -> Run {
    with_files(old, ("new.yaml", new), &[&["diff", "GRAPH", "FILE"], args].concat())
}

/// The status and the first line.
fn verdict(run: &Run) -> (i32, &str) {
    (run.status, run.stdout.lines().next().unwrap_or(&run.stderr))
}

#[test]
fn an_edit_with_no_effect_shown_is_a_difference_unless_it_is_proved_harmless() {
    // From the Tower itself, the Hook is not known to be held.
    let (edit, args) = ([("req: Bomb", "req: Bomb and Hook")], ["--start", "Cellar"]);
    let run = edited(&edit, &args);
    assert_eq!(verdict(&run), (1, "The logic changed: 1 edit. No effect was shown, and none was ruled out."));
    assert!(run.stdout.contains("Tower > Chest (stricter)\n  - Bomb\n  + Bomb and Hook\n"), "{}", run.stdout);
    assert_eq!(edited(&edit, &[&args[..], &["--require-proof"]].concat()).status, 3);
    assert_eq!(edited(&[("req: Bomb", "req: Lamp")], &["--require-proof"]).status, 1);
}

#[test]
fn a_spot_that_nothing_leads_to_can_be_added_and_removed() {
    let (one, two) = ("{start: A, goal: {at: A}, spots: {A: }}", "{start: A, goal: {at: A}, spots: {A: , B: }}");
    assert_eq!(verdict(&between(one, two, &[])), (1, "The meaning changed: 1 spot added."));
    assert_eq!(verdict(&between(two, one, &[])), (1, "The meaning changed: 1 spot removed."));
}

const PIT: &str = "
start: Yard
goal: {at: Tower}
tricks: {jump: {level: 0, max: 1}, get_in: false}
settings: {open: false, pace: {options: [slow, brisk]}, seals: 0}
spots:
  Yard:
    exits:
      - {to: Tower, req: Crown}
      - {to: Pit, req: jump >= 2}
      - {to: Ledge, req: get_in and open, back: true}
    locations: {Cart: Crown, Urn: Boots}
  Ledge:
    locations: {Chest: {item: Gem, req: Boots}}
  Pit:
  Tower:
";

#[test]
fn the_settings_that_only_open_the_way_are_found_too() {
    let cases = [
        ("Boots or jump >= 1", json!({"get_in": "true", "jump": "1", "open": "true"}), "looser"),
        ("Boots and pace == 'slow'", json!({"get_in": "true", "open": "true", "pace": "brisk"}), "stricter"),
    ];
    for (rule, set, direction) in cases {
        let run = between(PIT, &PIT.replace("req: Boots", &format!("req: {rule}")), &["--json"]);
        let diff: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        let [variation] = &diff["variations"].as_array().unwrap()[..] else { panic!("{diff}") };
        assert_eq!((run.status, &variation["set"]), (1, &set));
        assert_eq!(changes(variation), [format!("Ledge > Chest {direction} [14]")]);
    }
}

#[test]
fn an_edit_that_trades_one_trick_for_another_is_shown_both_ways() {
    let game =
        |trick: &str| KEEP.replace("[clip]", "[clip, hover]").replace("req: Bomb", &format!("req: Bomb or {trick}"));
    let run = between(&game("clip"), &game("hover"), &[]);
    let headline = "The meaning changed: under other settings, 1 location looser, 1 location stricter";
    assert!(verdict(&run).1.starts_with(headline), "{}", run.stdout);
}

#[test]
fn every_edit_gets_the_settings_that_it_needs() {
    let game = |rule: fn(usize) -> String| {
        let chests: Vec<String> = (0..20).map(|chest| format!("C{chest}: {{req: {}}}", rule(chest))).collect();
        let tricks: Vec<String> = (0..20).map(|trick| format!("t{trick}")).collect();
        let (chests, tricks) = (chests.join(", "), tricks.join(", "));
        format!("{{start: A, goal: Key, tricks: [{tricks}], spots: {{A: {{locations: {{Urn: Key, {chests}}}}}}}}}")
    };
    let run = between(&game(|_| "Key".into()), &game(|chest| format!("Key or t{chest}")), &["--json"]);
    let diff: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    for chest in 0..20 {
        let shows = |variation: &Value| {
            variation["set"] == json!({format!("t{chest}"): "true"})
                && changes(variation) == [format!("A > C{chest} looser [1]")]
        };
        assert!(diff["variations"].as_array().unwrap().iter().any(shows), "{chest}: {diff}");
    }
}

#[test]
fn a_declaration_can_bring_a_softlock() {
    let as_setting = PIT.replace("jump: {level: 0, max: 1}, ", "").replace("seals: 0", "jump: 0");
    for old in [PIT, &as_setting] {
        let run = between(old, &PIT.replace("max: 1", "max: 2"), &[]);
        assert!(
            run.status == 1 && verdict(&run).1.starts_with("The meaning changed: safe becomes softlock"),
            "{}",
            run.stdout
        );
        assert!(run.stdout.contains("the setting jump\n"), "{}", run.stdout);
    }
}

#[test]
fn a_declaration_is_compared_whatever_the_options_put_in_its_place() {
    let cases: [(&str, &str, &[&str], &str); 6] = [
        ("open: false", "open: true", &["--set", "open=true"], "the setting open"),
        ("get_in: false", "get_in: true", &["--tricks", "1"], "the setting get_in"),
        ("start: Yard", "start: Ledge", &["--start", "Yard"], "the start"),
        ("{at: Tower}", "{at: Ledge}", &["--goal", "Crown"], "the goal"),
        ("req: Crown", "req: Boots", &["--avoid", "Yard ==> Tower"], "Yard ==> Tower"),
        ("spots:", "fill: {fixed: [Yard > Urn]}\nspots:", &[], "the locations that fill leaves alone"),
    ];
    for (from, to, args, subject) in cases {
        let run = between(PIT, &PIT.replace(from, to), args);
        assert!(run.status == 1 && run.stdout.contains(subject), "{subject}: {}{}", run.stdout, run.stderr);
    }
}

#[test]
fn an_edit_behind_a_trick_can_bring_a_softlock_or_change_a_mark() {
    let old = PIT.replace("get_in and open", "get_in");
    let run = between(&old, &old.replace(", back: true", ""), &[]);
    assert!(verdict(&run).1.starts_with("The meaning changed: safe becomes softlock"), "{}", run.stdout);
    // The way in does not vouch for the way out: a player who came by a trick would need it again.
    assert_eq!(between(&old, &old.replace("back: true", "both: true"), &[]).status, 1);
    let run = between(&old, &old.replace("  Ledge:\n", "  Ledge:\n    exits: [Tower]\n"), &["--json"]);
    let diff: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(diff["marks"], json!({"Crown": {"old": "hard", "new": "logic"}}));
}

#[test]
fn a_lost_way_back_is_a_difference_even_if_no_search_can_tell() {
    let lost = [("req: Hook, both: true", "req: Hook")];
    assert_eq!(edited_json(&lost)["softlock"], json!({"old": "safe", "new": "softlock"}));
    let run = edited(&lost, &["--budget", "0"]);
    assert!(run.status == 1 && run.stdout.contains("Tower ==> Hall (removed)"), "{}", run.stdout);
}

#[test]
fn a_shortcut_past_the_goal_is_not_harmless() {
    let old = "{start: A, goal: {at: B}, spots: {A: {exits: [B]}, B: {exits: [Pit]}, Pit: }}";
    assert_eq!(between(old, &old.replace("[B]", "[B, Pit]"), &["--budget", "0"]).status, 1);
}

#[test]
fn a_cutscene_that_is_split_in_two_makes_nothing_stricter() {
    let game = |dock: &str| {
        format!("{{start: Dock, goal: Gem, spots: {{Dock: {dock}, Isle: {{locations: {{Chest: Gem}}}}}}}}")
    };
    let old = game("{locations: {Wreck: {item: Blessing, to: Isle}}}");
    let run = between(&old, &game("{locations: {Wreck: Blessing}, exits: [{to: Isle, req: Blessing}]}"), &["--json"]);
    let diff: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert_eq!((run.status, &diff["changes"], &diff["spots"]), (1, &json!([]), &json!([])));
}

#[test]
fn renames_are_seen_as_renames() {
    let renames = [("Cellar", "Crypt"), ("Shelf", "Sill"), ("Bomb", "Keg")];
    let diff = edited_json(&renames);
    assert_eq!(diff["renamed"], json!({"Bomb": "Keg", "Cellar": "Crypt", "Hall > Shelf": "Hall > Sill"}));
    assert_eq!([&diff["edits"], &diff["changes"], &diff["spots"]], [&json!([]); 3]);
    assert_eq!(
        verdict(&edited(&renames, &[])),
        (1, "Only names changed: 3 renames. All else is proved to mean the same.")
    );
    let diff = edited_json(&[("Cellar", "Crypt"), ("Bomb, req: Hook", "Bomb")]);
    assert_eq!(changes(&diff), ["Crypt > Cask looser [18]"]);
}

#[test]
fn hundreds_of_edits_are_still_traced() {
    let game = |rule: &str| {
        let chests: String = (0..450).map(|chest| format!("      C{chest}: {{req: {rule}}}\n")).collect();
        format!("start: A\ngoal: Key\nspots:\n  A:\n    locations:\n{chests}      Urn: Key\n      Pot: Lamp\n")
    };
    let diff: Value = serde_json::from_str(&between(&game("Key"), &game("Key or Lamp"), &["--json"]).stdout).unwrap();
    let mut expected: Vec<String> = (0..450).map(|chest| format!("A > C{chest} looser [{}]", chest + 6)).collect();
    expected.sort();
    assert_eq!(changes(&diff), expected);
}

#[test]
fn each_change_is_traced_to_its_own_edit() {
    let diff = edited_json(&[("$light: Lamp", "$light: Lamp or Bomb"), ("req: Bomb}", "req: Lamp}")]);
    assert_eq!(changes(&diff), ["Cellar > Cask looser [7]", "Tower > Chest both [21]"]);
    let chest = &diff["changes"][1];
    assert_eq!([&chest["old"], &chest["new"]], ["Bomb", "Lamp"]);
    assert_eq!(chest["lost_witness"], json!({"Bomb": 1, "Hook": 1}));
    assert_eq!(diff["required"], json!({"Bomb": {"old": 1, "new": 0}}));
}

#[test]
fn a_door_into_an_empty_closet_is_a_softlock_and_nothing_else() {
    let diff =
        edited_json(&[("    exits:\n", "    exits:\n      - {to: Closet}\n"), ("  Tower:\n", "  Closet:\n  Tower:\n")]);
    assert_eq!((&diff["changes"], &diff["required"]), (&json!([]), &json!({})));
    assert_eq!(diff["softlock"], json!({"old": "safe", "new": "softlock"}));
    assert_eq!([&diff["spots"][0]["location"], &diff["spots"][0]["change"]], ["Closet", "added"]);
}

#[test]
fn effects_may_be_reordered_only_if_they_are_independent() {
    let proof = |effects: [&str; 2]| {
        let folder = TempDir::new().unwrap();
        let [old, new] = [0, 1].map(|first| {
            let action = format!(
                "    actions:\n      Pull: {{do: \"{}; {}\"}}\n    exits:\n",
                effects[first],
                effects[1 - first]
            );
            let text = KEEP.replacen("    exits:\n", &action, 1).replace("req: Bomb", "req: ^up and ^lit");
            let path = folder.path().join(format!("{first}.yaml"));
            std::fs::write(&path, text + "context: {up: {start: false}, lit: {start: false}}\n").unwrap();
            path.display().to_string()
        });
        json(&["diff", &old, &new])["proof"].clone()
    };
    assert_eq!(proof(["^up = true", "^lit = true"]), "same_steps");
    assert_ne!(proof(["^up = true", "^lit = ^up"]), "same_steps");
}

#[test]
fn a_moved_item_is_a_difference() {
    let diff = edited_json(&[("Shelf: Lamp", "Shelf: Crown")]);
    assert_eq!(diff["placement"], json!({"Hall > Shelf": {"old": "Lamp", "new": "Crown"}}));
    assert_eq!(diff["changes"], json!([]));
}

#[test]
fn an_edit_behind_tricks_and_settings_is_reported_apart() {
    let diff = edited_json(&[("req: Bomb", "req: Bomb or clip and hard")]);
    assert_eq!((&diff["changes"], &diff["differs"]), (&json!([]), &json!(true)));
    let [variation] = &diff["variations"].as_array().unwrap()[..] else { panic!("{diff}") };
    assert_eq!(variation["set"], json!({"clip": "true", "hard": "true"}));
    assert_eq!(changes(variation), ["Tower > Chest looser [21]"]);
}

#[test]
fn names_cannot_format_markdown() {
    let run = edited(&[("Rack: Hook", "Rack: Hook\n      \"@all | `<b>\": Bomb")], &["--format", "markdown"]);
    assert!(run.stdout.contains("| added | `` Hall > @all \\| `<b> `` |"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn a_way_out_is_compared_as_well_as_the_way_in() {
    let game = |down: &str, up: &str| {
        format!(
            "start: Yard\ngoal: Crown\nspots: {{Yard: {{locations: {{a: Rope, b: Claws, c: Crown, d: Lamp}}, exits: [{{to: Floor, req: {down}}}]}}}}
areas: {{Well: {{spots: {{Floor: {{exits: [{{to: Ledge, both: true}}], locations: {{Mud: Coin}}}}, Ledge: {{exits: [{up}]}}}}}}}}"
        )
    };
    let compared =
        |old: &str, new: &str| -> Value { serde_json::from_str(&between(old, new, &["--json"]).stdout).unwrap() };
    let way_out = |diff: &Value| {
        let [only] = &diff["ways_out"].as_array().unwrap()[..] else { panic!("{diff}") };
        assert_eq!(only["causes"], json!([0]));
        json!([only["change"], only["witness"], only["old"], only["new"]])
    };
    let roped = game("Lamp", "{to: Yard, req: Rope}");
    let either = game("Lamp", "{to: Yard, req: Rope or Claws}");
    assert_eq!(way_out(&compared(&roped, &either)), json!(["looser", {"Claws": 1, "Lamp": 1}, "false", "Claws"]));
    assert_eq!(way_out(&compared(&either, &roped)), json!(["stricter", {"Claws": 1, "Lamp": 1}, "Claws", "false"]));
    // The way out is the same, but a player can now come to it with less.
    let guarded = game("Lamp and Rope", "{to: Yard, req: Rope}");
    assert_eq!(way_out(&compared(&guarded, &roped)), json!(["stricter", {"Lamp": 1}, null, "Rope"]));

    let final_drop = |old: bool| json!({"Yard ==> Floor (1)": {"old": old, "new": !old}});
    assert_eq!(compared(&roped, &game("Lamp", ""))["points_of_no_return"], final_drop(false));
    assert_eq!(compared(&game("Lamp", ""), &roped)["points_of_no_return"], final_drop(true));
    assert_eq!(compared(&roped, &either)["points_of_no_return"], json!({}));
}
