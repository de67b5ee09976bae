//! `spotflood snapshot`.

use tempfile::TempDir;

use crate::diff::KEEP;
use crate::{json, run};

const BEFORE: &str = "graphs/puzzles/brackets-before.yaml";
const AFTER: &str = "graphs/puzzles/brackets-after.yaml";

/// Writes a snapshot, and returns its folder, its path and its text.
fn written(graph: &str, args: &[&str]) -> (TempDir, String, String) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("logic.snapshot").display().to_string();
    let run = run(&[&["snapshot", graph, &path], args].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    let text = std::fs::read_to_string(&path).unwrap();
    (folder, path, text)
}

#[test]
fn the_stored_format_stays_as_it_is() {
    let (.., text) = written("graphs/puzzles/two-sizes-save.yaml", &["--states"]);
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("snapshot_file", text);
    });
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_shortcuts() {
    let text = |args: &[&str]| written("graphs/tidewrack.yaml", &[&["--states"], args].concat()).2;
    assert_eq!(text(&["--threads", "3"]), text(&["--threads", "1", "--simd", "portable", "--no-merge"]));
}

#[test]
fn a_check_compares_as_diff_does_and_writes_nothing() {
    let (_folder, path, text) = written(BEFORE, &[]);
    assert_eq!(run(&["snapshot", BEFORE, &path, "--check"]).status, 0);
    assert_eq!(run(&["snapshot", AFTER, &path, "--check"]).status, 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    let (_other, after, _) = written(AFTER, &[]);
    let mut direct = json(&["diff", BEFORE, AFTER]);
    direct["changes"].as_array_mut().unwrap().iter_mut().for_each(|change| change["causes"] = serde_json::json!([]));
    for args in [&["snapshot", AFTER, &path, "--check"][..], &["diff", &path, &after], &["diff", BEFORE, &after]] {
        let stored = json(args);
        assert_eq!((&stored["changes"], &stored["implies"]), (&direct["changes"], &direct["implies"]), "{args:?}");
    }
}

#[test]
fn a_file_that_git_checked_out_on_windows_reads_the_same() {
    let (_folder, path, text) = written("graphs/tidewrack.yaml", &["--states"]);
    std::fs::write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(run(&["diff", &path, "graphs/tidewrack.yaml"]).status, 0);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_its_line() {
    let (_folder, path, text) = written(BEFORE, &[]);
    let cases = [
        (text.replace("snapshot 2", "snapshot 3"), "version 3", ":1:"),
        (text.replace("winnable: yes", "<<<<<<< HEAD"), "expected `name: value`", ":3:"),
        (text.replace("[steps]", "[steps]\nMoat: 12"), "not a digest", "logic.snapshot:"),
        (text.replace("[end]", ""), "before its `[end]`", "logic.snapshot:"),
    ];
    for (text, message, line) in cases {
        std::fs::write(&path, text).unwrap();
        let run = run(&["snapshot", BEFORE, &path, "--check"]);
        assert!(run.status == 2 && run.stderr.contains(message) && run.stderr.contains(line), "{}", run.stderr);
    }
}

#[test]
fn a_graph_is_not_overwritten() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("game.yaml");
    std::fs::write(&path, "start: Hall\n").unwrap();
    assert_eq!(run(&["snapshot", BEFORE, path.to_str().unwrap()]).status, 2);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "start: Hall\n");
}

#[cfg(unix)]
#[test]
fn the_manuals_hook_refuses_a_staged_change_of_meaning() {
    let project = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(project.join("notes/ci.md")).unwrap();
    let hook = manual.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let repository = TempDir::new().unwrap();
    let shell = |script: &str| {
        let script =
            format!("spotflood() {{ \"$BINARY\" \"$@\"; }}\nunset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n{script}");
        let mut command = std::process::Command::new("sh");
        command.env("BINARY", env!("CARGO_BIN_EXE_spotflood"));
        command.env("BEFORE", project.join(BEFORE)).env("AFTER", project.join(AFTER));
        command.current_dir(repository.path()).args(["-c", &script]).output().unwrap().status.success()
    };
    assert!(shell("git init && cp \"$BEFORE\" logic && spotflood snapshot logic logic.snapshot && git add ."));
    assert!(shell("cp \"$AFTER\" logic") && shell(hook));
    assert!(shell("git add logic") && !shell(hook));
    assert!(shell("spotflood snapshot logic logic.snapshot && git add .") && shell(hook));
}

#[test]
fn a_check_finds_edits_that_no_stored_answer_shows() {
    let folder = TempDir::new().unwrap();
    let (_other, path, text) = written(&saved(&folder, KEEP), &["--budget", "0"]);
    let cases = [
        ("req: $light, both: true", "req: $light", "a step at Cellar (removed)"),
        ("req: Bomb", "req: Bomb or clip and hard", "Tower > Chest"),
        ("[clip]", "{clip: {max: 2}}", "the setting clip"),
    ];
    for (from, to, named) in cases {
        let graph = saved(&folder, &KEEP.replace(from, to));
        let check = run(&["snapshot", &graph, &path, "--check"]);
        assert!(check.status == 1 && check.stdout.contains(named), "{}{}", check.stdout, check.stderr);
        assert_eq!(run(&["snapshot", &graph, &path, "--check", "--require-proof"]).status, 3);
        let rewritten = written(&graph, &["--budget", "0"]).2;
        assert_eq!(text.lines().zip(rewritten.lines()).filter(|(old, new)| old != new).count(), 1, "{rewritten}");
    }
    let graph = saved(&folder, &KEEP.replace("req: $light", "req: Lamp or Lamp and clip"));
    assert_eq!(run(&["snapshot", &graph, &path, "--check", "--require-proof"]).status, 0);
}

fn saved(folder: &TempDir, graph: &str) -> String {
    let path = folder.path().join("keep.yaml");
    std::fs::write(&path, graph).unwrap();
    path.display().to_string()
}

#[test]
fn the_recorded_options_apply_unless_others_are_given() {
    let folder = TempDir::new().unwrap();
    let (graph, settings) =
        (saved(&folder, &KEEP.replace("req: Bomb", "req: Bomb or hard")), folder.path().join("hard.yaml"));
    std::fs::write(&settings, "hard: true").unwrap();
    let (_other, path, text) = written(&graph, &["--settings", settings.to_str().unwrap(), "--have", "Lamp"]);
    assert!(text.contains("[options]\nhave: [[\"Lamp\",1]]\nsettings: \"hard.yaml\"\n"), "{text}");
    assert_eq!(run(&["snapshot", &graph, &path, "--check"]).status, 0);
    assert_eq!(run(&["snapshot", &graph, &path]).status, 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    let check = run(&["snapshot", &graph, &path, "--check", "--have", "Hook"]);
    assert!(check.status == 1 && check.stdout.contains("the options"), "{}", check.stdout);
}

/// What the release before version 2 wrote for `BEFORE`.
const VERSION_1: &str = "\
spotflood snapshot 1
flood: upper bound
winnable: yes
softlock: safe
goal: Crown

[required]
Bomb: 1
Bow: 1
Crown: 1
Lamp: 1

[implies]
Bomb: Lamp
Bow: Bomb and Lamp
Claw: true
Crown: Bomb and Bow and Lamp
Lamp: true
Wings: true

[locations]
Cave > Chest: Bomb and Lamp
Ledge > Chest: Lamp and (Claw or Wings)
Start > Crate: true
Start > Hook: true
Start > Nest: true
Tower > Chest: Bow and Lamp and (Claw or Wings)

[spots]
Cave: Lamp
Ledge: Lamp and (Claw or Wings)
Start: true
Tower: Bow and Lamp and (Claw or Wings)

[placement]
Cave > Chest: Bow
Ledge > Chest: Bomb
Start > Crate: Claw
Start > Hook: Lamp
Start > Nest: Wings
Tower > Chest: Crown

[end]
";

#[test]
fn a_version_1_file_is_checked_as_far_as_it_goes_and_rewritten() {
    let (_folder, path, text) = written(BEFORE, &[]);
    std::fs::write(&path, VERSION_1).unwrap();
    let check = run(&["snapshot", BEFORE, &path, "--check"]);
    assert!(
        check.status == 0 && check.stdout.starts_with("No difference found in the stored answers."),
        "{}",
        check.stdout
    );
    assert_eq!(run(&["snapshot", BEFORE, &path, "--check", "--require-proof"]).status, 3);
    assert_eq!(json(&["snapshot", AFTER, &path, "--check"])["spots"].as_array().unwrap().len(), 2);
    assert_eq!(run(&["snapshot", BEFORE, &path]).status, 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}
