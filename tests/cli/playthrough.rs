use crate::scratch::with_files;
use crate::{run, snapshot};

/// The near way takes three pickups and the far way two, but neither can spare any.
const TWO_WAYS: &str = "
start: Hall
goal: (Red and Green and Blue) or Crown
spots:
  Hall:
    exits: [{to: Stair, req: Lamp, back: true}]
    locations: {A: Red, B: Green, C: Blue, D: Lamp}
  Stair:
    locations: {Throne: Crown}
";

fn answer(graph: &str, more: &[&str]) -> (i32, String) {
    let run = with_files(graph, ("unused", ""), &[&["playthrough", "GRAPH"], more].concat());
    (run.status, run.stdout)
}

#[test]
fn the_example_game() {
    snapshot("playthrough", &["playthrough", "graphs/tidewrack.yaml"]);
}

#[test]
fn the_smallest_is_proved() {
    let (status, text) = answer(TWO_WAYS, &["--smallest"]);
    assert_eq!(status, 0);
    assert!(
        text.starts_with("The game is won with 2 pickups, in 2 spheres. None can be spared. No win takes"),
        "{text}"
    );
}

#[test]
fn many_copies_of_one_item_do_not_defeat_the_proof() {
    let coins: Vec<String> = (0..60).map(|at| format!("Pot {at}: Coin")).collect();
    let graph = format!("start: Hall\ngoal: Coin{{30}}\nspots: {{Hall: {{locations: {{{}}}}}}}", coins.join(", "));
    let (status, text) = answer(&graph, &["--smallest"]);
    assert!(status == 0 && text.contains("30 pickups") && text.contains("No win takes fewer"), "{text}");
}

#[test]
fn the_status_says_what_was_not_settled() {
    assert_eq!(
        answer(TWO_WAYS, &["--without", "Red", "--without", "Lamp"]),
        (1, "The game cannot be won.\n".to_owned())
    );
    let (status, text) = answer(TWO_WAYS, &["--smallest", "--budget", "0"]);
    assert!(status == 3 && text.contains("The budget ran out"), "{text}");
}

#[test]
fn its_route_wins() {
    let folder = tempfile::tempdir().unwrap();
    let route = folder.path().join("route.txt").display().to_string();
    assert_eq!(run(&["playthrough", "graphs/tidewrack.yaml", "--route", &route]).status, 0);
    assert_eq!(crate::json(&["replay", "graphs/tidewrack.yaml", &route])["wins"], true);
}
