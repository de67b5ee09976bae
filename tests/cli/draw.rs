use serde_json::Value;

use crate::scratch::with_files;
use crate::{json, run, snapshot};

const GAME: &str = "graphs/tidewrack.yaml";

fn draw(args: &[&str]) -> Value {
    json(&[&["draw"], args].concat())
}

fn list<'a>(picture: &'a Value, of: &str) -> impl Iterator<Item = &'a Value> {
    picture[of].as_array().unwrap().iter()
}

fn names(picture: &Value, is_wanted: impl Fn(&Value) -> bool) -> Vec<&str> {
    list(picture, "nodes").filter(|node| is_wanted(node)).map(|node| node["name"].as_str().unwrap()).collect()
}

/// Each arrow that `is_wanted`, as "FROM > TO LABEL".
fn arrows(picture: &Value, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let name = |end: &Value| picture["nodes"][end.as_u64().unwrap() as usize]["name"].as_str().unwrap();
    let line = |arrow: &Value| {
        format!("{} > {} {}", name(&arrow["from"]), name(&arrow["to"]), arrow["label"].as_str().unwrap())
    };
    list(picture, "arrows").filter(|arrow| is_wanted(arrow)).map(|arrow| line(arrow).trim().to_owned()).collect()
}

#[test]
fn the_chart_shows_choices_and_no_implied_arrow() {
    let chart = draw(&["graphs/puzzles/either-will-do.yaml"]);
    assert_eq!(arrows(&chart, |_| true), ["Spark > Goal", "Bow > or", "Sling > or", "or > Goal"]);
    assert_eq!(names(&chart, |node| node["kind"] == "required"), ["Spark"]);
    let all = arrows(&draw(&[GAME]), |_| true);
    let has = |arrow: &str| all.iter().any(|own| own == arrow);
    assert!(has("Lantern > Lamp_Oil") && has("Lamp_Oil > Beacon_Lit") && !has("Lantern > Beacon_Lit"), "{all:?}");
}

#[test]
fn what_several_items_need_alike_is_drawn_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.yaml");
    let game = "start: Hall\ngoal: X and Y and Z\nspots:\n  Hall:\n    exits: [{to: Vault, req: A and B and C}]
    locations: {a: A, b: B, c: C}\n  Vault:\n    locations: {x: X, y: Y, z: Z}";
    std::fs::write(&path, game).unwrap();
    let expected =
        ["X > Goal", "Y > Goal", "Z > Goal", "A > and", "B > and", "C > and", "and > X", "and > Y", "and > Z"];
    assert_eq!(arrows(&draw(&[path.to_str().unwrap()]), |_| true), expected);
}

#[test]
fn around_keeps_to_what_is_near() {
    let chart = draw(&[GAME, "--around", "harpoon", "--depth", "1"]);
    assert_eq!(names(&chart, |_| true), ["Abbot_Laid", "Cutlass", "Grapnel", "Harpoon", "or"]);
    let spot = draw(&[GAME, "--map", "--around", "ossuary", "--depth", "1"]);
    assert_eq!(names(&spot, |_| true), ["Crypt stair", "Ossuary", "Cistern", "Abbot's tomb"]);
    assert_eq!(names(&spot, |node| node["kind"] == "beyond"), ["Crypt stair", "Abbot's tomb"]);
    let area = draw(&[GAME, "--map", "--around", "Shore"]);
    assert_eq!(names(&area, |node| node["kind"] == "beyond"), ["Village", "Headland"]);
}

#[test]
fn every_fold_shows_each_spot_once() {
    let sizes = ["spot", "clique", "area", "region"].map(|by| {
        let map = draw(&[GAME, "--by", by]);
        (list(&map, "nodes").count(), list(&map, "nodes").flat_map(|node| list(node, "members")).count())
    });
    assert_eq!(sizes, [(51, 51), (28, 51), (7, 51), (6, 51)]);
}

#[test]
fn a_warp_between_areas_shows_the_rule_on_the_way_into_it() {
    let game = "start: Menu\ngoal: {at: Altar}\nareas:\n  Home:\n    spots:
      Menu: {locations: {stand: Song}, exits: [{to: Warp, req: Song}]}\n      Warp: {exits: [{to: Altar}]}
  Temple:\n    spots: {Altar: {}}";
    let drawn = with_files(game, ("unused", ""), &["draw", "GRAPH", "--by", "area", "--json"]);
    let map: Value = serde_json::from_str(&drawn.stdout).expect(&drawn.stderr);
    assert_eq!(arrows(&map, |_| true), ["Home > Temple Song"]);
}

#[test]
fn a_route_is_numbered_in_order() {
    let map = draw(&[GAME, "--route", "graphs/tidewrack.route.txt", "--by", "region"]);
    let mut moves: Vec<u64> =
        list(&map, "arrows").flat_map(|arrow| list(arrow, "moves")).flat_map(Value::as_u64).collect();
    moves.sort_unstable();
    assert!(moves.len() > 5 && moves.iter().copied().eq(1..=moves.len() as u64), "{moves:?}");
    assert_eq!(arrows(&map, |arrow| arrow["moves"][0] == 1), ["Village > Headland"]);
    let illegal = run(&["draw", GAME, "--route", "graphs/tidewrack.route.txt", "--without", "Lantern"]);
    assert!(illegal.status == 2 && illegal.stderr.contains("the route to draw is not legal"), "{}", illegal.stderr);
}

#[test]
fn a_trap_is_marked_with_what_it_cuts_off() {
    let map = draw(&["graphs/puzzles/trick-wastes-key.yaml", "--trap"]);
    assert_eq!(names(&map, |node| node["mark"] == "trap"), ["Attic"]);
    assert_eq!(names(&map, |node| node["mark"] == "lost"), ["Gallery", "Exit"]);
    assert_eq!(arrows(&map, |arrow| arrow["mark"] == "trap"), ["Balcony > Attic key: Key"]);
    let safe = run(&["draw", "graphs/puzzles/either-will-do.yaml", "--trap"]);
    assert!(safe.status == 0 && safe.stderr.contains("no trap") && safe.stdout.starts_with("<svg"), "{}", safe.stderr);
}

#[test]
fn names_stay_text_in_every_language() {
    snapshot("draw_dot", &["draw", "tests/fixtures/markup.yaml", "--map", "--format", "dot"]);
    snapshot("draw_markdown", &["draw", "tests/fixtures/markup.yaml", "--map", "--format", "markdown"]);
    for more in [&[][..], &["--map"]] {
        let svg = run(&[&["draw", "tests/fixtures/markup.yaml"], more].concat()).stdout;
        let tags = svg.split('<').skip(1).map(|tag| tag.trim_start_matches('/').split([' ', '>']).next().unwrap());
        let own = ["svg", "style", "g", "rect", "text", "title", "path", "polygon"];
        assert!(tags.clone().all(|tag| own.contains(&tag)) && tags.count() > 20, "{svg}");
    }
}

#[test]
fn the_ending_picks_the_language() {
    let folder = tempfile::tempdir().unwrap();
    let written = |name: &str| {
        let path = folder.path().join(name);
        let status = run(&["draw", "graphs/puzzles/pit.yaml", "-o", path.to_str().unwrap()]).status;
        (status, std::fs::read_to_string(path).unwrap_or_default().split_whitespace().next().map(str::to_owned))
    };
    for (name, start) in [("a b.SVG", "<svg"), ("a.gv", "digraph"), ("a.mmd", "flowchart"), ("a.md", "```mermaid")] {
        assert_eq!(written(name), (0, Some(start.to_owned())));
    }
    assert_eq!(written("a.png"), (2, None));
}

fn map_of(game: &str) -> Value {
    let drawn = with_files(game, ("unused", ""), &["draw", "GRAPH", "--map", "--json"]);
    serde_json::from_str(&drawn.stdout).expect(&drawn.stderr)
}

#[test]
fn the_goal_is_marked_where_it_is_won() {
    for (goal, marked) in [("{at: Roof}", "Roof"), ("Crown", "Vault"), ("{at: Hall, req: Crown}", "Hall")] {
        let map = map_of(&format!(
            "start: Hall\ngoal: {goal}\nspots:
  Hall: {{exits: [Roof, {{to: Vault, both: true}}]}}\n  Roof:\n  Vault: {{locations: {{Chest: Crown}}}}"
        ));
        assert_eq!(names(&map, |node| node["is_goal"] == true && node["details"][0] == "the goal"), [marked]);
    }
}

#[test]
fn a_place_that_only_a_warp_leads_into_has_its_way_in() {
    let map = map_of(
        "start: Hall\ngoal: {at: Sky}\ndata: {twin: {spot: null}}
anywhere: {Mirror: {to: ^twin, req: ^twin != $default}, Fly: {to: Sky}, Home: {to: Hall}}
spots:
  Hall: {exits: [{to: Yard, both: true}]}
  Yard: {data: {twin: Dark yard}}
  Dark yard: {data: {twin: Yard}, exits: [{to: Dark hall, both: true}]}
  Dark hall:\n  Sky:",
    );
    assert_eq!(arrows(&map, |arrow| arrow["kind"] == "warp"), ["Hall > Sky Fly", "Yard > Dark yard Mirror"]);
    assert_eq!(map["notes"], serde_json::json!(["One warp, or move with no fixed end, is not drawn."]));
}

#[test]
fn no_required_item_is_lost_in_a_crowd() {
    let map = map_of(
        "start: Hall\ngoal: V and W and X and Y and Z and (A or B or C)
spots: {Hall: {locations: {a: A, b: B, c: C, v: V, w: W, x: X, y: Y, z: Z}}}",
    );
    assert_eq!(map["nodes"][0]["details"], serde_json::json!(["the goal", "V", "W", "X", "Y", "Z", "and 3 more"]));
}
