use crate::scratch::with_files;
use crate::{json, run, snapshot};

const EVERYTHING: &str = "tests/fixtures/everything.yaml";

#[test]
fn a_converted_file_reads_as_a_typed_one_does() {
    snapshot("convert_starter", &["convert", "graphs/starter.yaml", "--set", "bomb_jump=true"]);
    snapshot("convert_everything", &["convert", EVERYTHING]);
}

#[test]
fn a_converted_file_gives_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    for (graph, name) in [("graphs/starter.yaml", "copy.yaml"), (EVERYTHING, "copy.json")] {
        let copy = folder.path().join(name);
        let copy = copy.to_str().unwrap();
        assert_eq!(run(&["convert", graph, "-o", copy]).status, 0);
        assert_eq!(std::fs::read_to_string(copy).unwrap().starts_with('{'), name.ends_with(".json"));
        let answer = json(&["required", graph, "--locations"]);
        assert_eq!(answer["winnable"], "yes");
        assert_eq!(json(&["required", copy, "--locations"]), answer);
        assert_eq!(json(&["reach", copy]), json(&["reach", graph]));
    }
}

#[test]
fn a_name_that_needs_an_escape_keeps_it() {
    let game = "start: A\ngoal: Key\nspots: {A: {locations: {\"Urn\\uFFFF\": Key}}}";
    let converted = with_files(game, ("unused", ""), &["convert", "GRAPH"]);
    assert!(converted.stdout.contains(r#""Urn\uFFFF""#), "{}", converted.stderr);
}

#[test]
fn the_file_being_converted_is_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("game.yaml"), include_str!("../../graphs/starter.yaml"));
    std::fs::write(&path, text).unwrap();
    let refusal = run(&["convert", path.to_str().unwrap(), "-o", folder.path().join("./game.yaml").to_str().unwrap()]);
    assert!(refusal.status == 2 && refusal.stderr.contains("left as it is"), "{}", refusal.stderr);
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_game_with_a_door_is_proved_the_same_as_its_conversion() {
    let folder = tempfile::tempdir().unwrap();
    let converted = folder.path().join("starter.yaml").display().to_string();
    assert_eq!(crate::run(&["convert", "graphs/starter.yaml", "-o", &converted]).status, 0);
    assert_eq!(crate::json(&["diff", "graphs/starter.yaml", &converted])["proof"], "same_steps");
}
