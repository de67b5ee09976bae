//! What a newcomer gets wrong, and what they are told.

use crate::scratch::with_files;
use crate::{Run, run};

const GAME: &str =
    "start: A\ngoal: {at: B}\nspots:\n  B:\n  A:\n    locations: {Pot: Bow, Urn: Big Key, Box: Hero's Axe}\n";

fn required(graph: &str) -> Run {
    with_files(graph, ("unused", ""), &["required", "GRAPH"])
}

#[test]
fn a_first_graph_is_told_what_to_write() {
    for (slip, advice) in [
        ("    exits: [{to: B, req: Bow & Bow}]", "write `and`"),
        ("    exits: [{to: B, req: Bow x2}]", "`Bomb{3}`"),
        ("    exits: [{to: B, req: 2 Bow}]", "`Bomb{3}`"),
        ("    exits: [{to: B, req: has(Bow)}]", "name alone"),
        ("    exits: [{to: B, req: Big Key}]", r#"write: exits: [{to: B, req: "'Big Key'"}]"#),
        ("    exits: [{to: B, req: Hero's Axe}]", r#"req: "\"Hero's Axe\""}]"#),
        ("    exits: [{to: B, requires: Bow}]", "did you mean `req`?"),
        ("    exits: [{to:B}]", "space after the colon"),
        ("    exits: [B: Bow]", "- {to: B, req: Bow}"),
        ("    exits:\n      - to: B\n      req: Bow", "indentation"),
        ("  exits: [B]", "indent it further"),
        ("  C: {locations: [Bow]}", "say what it holds"),
        ("    actions: {Pull: {do: lever = true}}", "write it with a `^`"),
        ("    actions: {Pull: {do: ^lever = true}}", "declare `lever` under `context`"),
        ("    exits: [Ｈａｌｌ]\n  Hall:", "did you mean `Hall`?"),
        ("  C: {locations: {Chest:Bow}}", "space after the colon"),
    ] {
        let Run { stderr, .. } = required(&format!("{GAME}{slip}\n"));
        assert!(stderr.contains(advice), "{slip}\n{stderr}");
    }
    let advised = r#"    exits: [{to: B, req: "\"Hero's Axe\""}, {to: B, req: "'Big Key'"}]"#;
    let Run { status, stderr, .. } = required(&format!("{GAME}{advised}\n  exits: {{locations: {{'a:b': }}}}\n"));
    assert_eq!((status, &*stderr), (0, ""));
}

#[test]
fn a_first_command_is_told_what_to_write() {
    let game = "graphs/tidewrack.yaml";
    assert!(run(&["reach", game, "--have", "Purse{2}"]).stderr.contains("Bomb=3"));
    assert!(run(&["draw", game, "--around", "shore"]).stderr.contains("`Shore`, add `--map`"));
}

#[test]
fn a_first_route_is_told_what_to_write() {
    for (line, advice) in [
        ("Bow", "* Collect Bow from A > Pot"),
        ("- Collect Bow", "* Collect Bow from A > Pot"),
        ("1. Go to the far room", "Move to SPOT"),
    ] {
        let graph = format!("{GAME}    exits: [B]\n");
        let Run { status, stderr, .. } = with_files(&graph, ("route.txt", line), &["replay", "GRAPH", "FILE"]);
        assert!(status == 2 && stderr.contains(advice), "{line}\n{stderr}");
    }
}

#[test]
fn another_kind_of_file_is_named_for_what_it_is() {
    for (text, kind) in [
        ("{\n  \":version\": \"8.2\"\n}", "--spoiler"),
        ("{\n  \"info\": {\n    \"randovania_version\": \"9\"\n  }\n}", "logic_database"),
        ("spotflood snapshot 1\nflood: exact\ngoal: true\n", "a snapshot"),
        (include_str!("../../graphs/tidewrack.tests.yaml"), "spotflood test"),
        (include_str!("../../graphs/tidewrack.route.txt"), "a route"),
    ] {
        let Run { status, stderr, .. } = required(text);
        assert!(status == 2 && stderr.contains(kind) && stderr.matches("error[").count() == 1, "{stderr}");
    }
}

#[test]
fn many_warnings_do_not_bury_the_answer() {
    let graph = format!("{GAME}    exits: [B, {{to: B, req: P or Q or R or S}}]\n");
    let Run { status, stderr, .. } =
        with_files(&graph, ("empty.yaml", ""), &["required", "GRAPH", "--settings", "FILE"]);
    assert!(status == 0 && stderr.contains("have 4 warnings") && !stderr.contains("nothing gives"), "{stderr}");
    assert!(stderr.contains("`empty.yaml` is empty"), "{stderr}");
    assert_eq!(with_files(&graph, ("unused", ""), &["check", "GRAPH"]).stdout.matches("nothing gives").count(), 4);
}

#[test]
fn no_output_replaces_the_game() {
    for args in [
        &["report", "GRAPH", "-o", "GRAPH"][..],
        &["diff", "GRAPH", "GRAPH", "--html", "GRAPH"],
        &["why", "GRAPH", "--out", "GRAPH"],
    ] {
        let Run { status, stderr, .. } = with_files(&format!("{GAME}    exits: [B]\n"), ("unused", ""), args);
        assert!(status == 2 && stderr.contains("left as it is"), "{stderr}");
    }
}

#[test]
fn a_route_from_why_can_be_gone_on_from() {
    let folder = tempfile::tempdir().unwrap();
    let (graph, route) = ("graphs/starter.yaml", folder.path().join("so far.txt").display().to_string());
    assert_eq!(run(&["why", graph, "small key", "--out", &route]).status, 0);
    // With the line ends of an old Mac, the first line's comment must not take in the whole file.
    let text = std::fs::read_to_string(&route).unwrap();
    std::fs::write(&route, format!("# so far\r{}", text.replace('\n', "\r"))).unwrap();
    assert_eq!(crate::json(&["replay", graph, &route])["items"]["Small_Key"], 1);

    std::fs::write(&route, "Collect hook").unwrap();
    assert!(run(&["replay", graph, &route]).stderr.contains("* Collect Hook from Gallery > Big chest"));
}

#[test]
fn only_an_exit_that_must_win_is_no_point_of_no_return() {
    for (exit, notes) in [("{to: B, req: Bow and 'Big Key'}", 0), ("{to: B, req: Bow or 'Big Key'}", 1), ("B", 1)] {
        let graph = format!("{}    exits: [{exit}]\n", GAME.replace("at: B", "at: B, req: Bow"));
        let Run { stdout, .. } = with_files(&graph, ("unused", ""), &["check", "GRAPH"]);
        assert_eq!(stdout.matches("point-of-no-return").count(), notes, "{stdout}");
    }
}
