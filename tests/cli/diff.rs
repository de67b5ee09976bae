//! `spotflood diff`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Run, json, run, snapshot};

const BEFORE: &str = "graphs/puzzles/brackets-before.yaml";
const AFTER: &str = "graphs/puzzles/brackets-after.yaml";

const KEEP: &str = "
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
fn changes(diff: &Value) -> Vec<String> {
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
        ("req: Bomb", "req: Bomb and Hook", "search"),
    ];
    for (from, to, proof) in cases {
        let diff = edited_json(&[(from, to)]);
        assert_eq!([&diff["differs"], &diff["proved"], &diff["proof"]], [&json!(false), &json!(true), &json!(proof)]);
        assert!(edited(&[(from, to)], &["--require-proof"]).stdout.starts_with("No change in meaning."));
    }
}

#[test]
fn without_a_proof_it_does_not_say_that_nothing_changed() {
    let edit = [("req: Bomb", "req: Bomb and Hook")];
    let run = edited(&edit, &["--budget", "2"]);
    assert!(run.status == 0 && run.stdout.starts_with("No difference found."), "{}", run.stdout);
    assert_eq!(edited(&edit, &["--budget", "2", "--require-proof"]).status, 3);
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

fn git(folder: &Path, args: &[&str]) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    let mut command = Command::new("git");
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
    assert!(command.current_dir(folder).args(identity).args(args).output().unwrap().status.success());
}

#[test]
fn a_graph_is_compared_with_a_revision() {
    let repository = TempDir::new().unwrap();
    let file = repository.path().join("the logic/keep.yaml");
    let path = file.to_str().unwrap();
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    git(repository.path(), &["init"]);
    git(repository.path(), &["commit", "--allow-empty", "-m", "Start"]);
    std::fs::write(&file, KEEP).unwrap();
    git(repository.path(), &["add", "."]);
    git(repository.path(), &["commit", "-m", "Add the keep"]);
    assert_eq!(run(&["diff", "--git", "HEAD", path]).status, 0);
    std::fs::write(&file, KEEP.replace("      Rack: Hook\n", "")).unwrap();
    let diff = json(&["diff", "--git", "HEAD", path]);
    assert_eq!(changes(&diff), ["Hall > Rack removed [15]"]);
    assert_eq!(diff["edits"][0]["file"], format!("HEAD:{path}"));
    for (revision, message) in [("HEAD~1", "is not in revision"), ("nowhere", "Git says")] {
        let run = run(&["diff", "--git", revision, path]);
        assert!(run.status == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}
