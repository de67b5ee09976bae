//! What steps mean is tested against the twin in `tests/properties`. These cover spellings and mistakes.

use std::path::Path;

use super::read;
use crate::model::{Graph, ItemKind, LocationId};
use crate::play::{Play, State, WhatIf};
use crate::read::{LoadOptions, Reading, load};
use crate::render::plain_problems;

fn read_with(text: &str, options: &LoadOptions) -> (Option<Graph>, Reading) {
    let mut reading = Reading::default();
    let file = reading.add("game.yaml".to_owned(), text);
    (read(file, options, &mut reading), reading)
}

fn clean(text: &str) -> Graph {
    let (graph, reading) = read_with(text, &LoadOptions::default());
    assert!(reading.problems.is_empty(), "{}", plain_problems(&reading));
    graph.unwrap()
}

fn assert_problems(name: &str, text: &str, options: &LoadOptions) {
    let shown = plain_problems(&read_with(text, options).1);
    insta::with_settings!(
        {snapshot_path => "../../../snapshots", prepend_module_to_snapshot => false, omit_expression => true},
        { insta::assert_snapshot!(format!("graph_file_{name}"), shown); }
    );
}

/// The state after the steps of these names, unless one is illegal.
fn after(graph: &Graph, steps: &[&str]) -> Option<State> {
    let play = Play::new(graph, &WhatIf::default());
    steps.iter().try_fold(play.start(), |mut state, &name| {
        let step = graph.steps.position(|step| step.name == name).unwrap_or_else(|| panic!("no step `{name}`"));
        play.take(&mut state, step).ok().map(|_| state)
    })
}

fn wins_after(graph: &Graph, steps: &[&str]) -> bool {
    after(graph, steps).is_some_and(|state| Play::new(graph, &WhatIf::default()).wins(&state))
}

#[test]
fn every_example_loads_without_a_warning() {
    let graphs = Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs");
    let paths = [graphs.join("puzzles"), graphs].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let paths = paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("yaml".as_ref()));
    let loaded = paths.filter(|path| !path.to_string_lossy().ends_with(".tests.yaml")).inspect(|path| {
        let mut reading = Reading::default();
        let graph = load(path, &LoadOptions::default(), &mut reading);
        assert!(graph.is_some() && reading.problems.is_empty(), "{}", plain_problems(&reading));
    });
    assert!(loaded.count() >= 20);
}

#[test]
fn json_reads_as_yaml_does() {
    let graph = clean(
        r#"{"start": "No", "goal": {"at": "101"}, "context": {"coins": {"max": 9, "start": 3}, "save": {"spot": null}},
        "spots": {"No": {"exits": [{"to": "101", "req": "Key{1}", "price": {"coins": 3}}], "locations": {"Urn": "Key"}},
        "101": null}}"#,
    );
    assert!(wins_after(&graph, &["No > Urn", "No ==> 101 (1)"]));
    assert!(!wins_after(&graph, &["No ==> 101 (1)"]));
}

#[test]
fn ways_back_are_numbered_after_written_exits() {
    let graph = clean("{start: A, goal: {at: B}, spots: {A: {exits: [{to: B, back: true}, B]}, B: {exits: [A]}}}");
    let names: Vec<&str> = graph.steps.iter().map(|step| step.name.as_str()).collect();
    assert_eq!(names, ["A ==> B (1)", "A ==> B (2)", "B ==> A (1)", "B ==> A (2)"]);
}

#[test]
fn in_an_entry_effect_the_player_has_arrived() {
    let graph = clean(
        "
start: Out
goal: ^save == `In` and ^seen == `In`
context: {save: {spot: null}, seen: {spot: null}}
helpers: {$save:action: ^save = ^position}
collect: {Map: ^seen = ^position}
spots: {Out: {exits: [In]}}
areas:
  Cave:
    enter: IF (WITHIN `Cave`) { $save; $collect(Map) }
    spots: {In: }
",
    );
    assert!(wins_after(&graph, &["Out ==> In (1)"]));
}

#[test]
fn items_get_their_kind_from_what_gives_them() {
    let text = "
start: A
goal: Boss and gem and (Ghost or 'Morph Ball')
spots: {A: {locations: {L: {event: Boss, do: $add_item(gem)}, M: Morph Ball}}}";
    let graph = read_with(text, &LoadOptions::default()).0.unwrap();
    let kinds: Vec<(&str, ItemKind)> = graph.items.iter().map(|item| (item.name.as_str(), item.kind)).collect();
    let [event, pickup] = [ItemKind::Event, ItemKind::Pickup];
    assert_eq!(kinds, [("Boss", event), ("Morph Ball", pickup), ("Ghost", pickup), ("gem", pickup)]);
    assert!(graph.items.iter().all(|item| item.is_only_named == (item.name == "Ghost")));
    assert!(wins_after(&graph, &["A > L", "A > M"]));
}

const SETTINGS: &str = "
start: A
goal: pace == 'slow' and seals > 2 and clip and not leap
settings: {pace: brisk, seals: 1, hard: no, shade: {options: [light, dark]}}
tricks: [clip, leap]
spots: {A: }";

fn setting(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

#[test]
fn set_overrides_the_settings_file_which_overrides_tricks() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "pace: slow\nseals: 2\nleap: off\n").unwrap();
    let mut options = LoadOptions { settings: Some(file.path().into()), tricks: Some(1), ..LoadOptions::default() };
    assert!(!wins_after(&read_with(SETTINGS, &options).0.unwrap(), &[]));
    options.set = setting(&[("SEAL", "3")]);
    assert!(wins_after(&read_with(SETTINGS, &options).0.unwrap(), &[]));
}

#[test]
fn wrong_settings() {
    let set = setting(&[("hrad", "true"), ("hard", "maybe"), ("seals", "1.5"), ("shade", "drak"), ("pace", "slwo")]);
    assert_problems("wrong_settings", SETTINGS, &LoadOptions { set, ..LoadOptions::default() });
}

#[test]
fn fill_limits_become_lists_of_locations() {
    let graph = clean(
        "
start: Hall
goal: Boss
pool: [Key, Key, {Map: 1}]
fill: {shuffle: true, only_in: {Key: [Mine, Hall>Urn]}, filler_only: Shaft}
spots: {Hall: {locations: {Urn: , Rack: Lamp, Hatch: {same_as: Shaft > Cart}}}}
areas: {Mine: {areas: {Deep: {spots: {Shaft: {locations: {Cart: , Troll: {event: Boss}}}}}}}}",
    );
    let names = |locations: &[LocationId]| -> Vec<String> {
        locations.iter().map(|&location| graph.locations[location].name.clone()).collect()
    };
    assert_eq!(graph.pool.iter().map(|&(_, copies)| copies).collect::<Vec<u32>>(), [2, 1]);
    assert_eq!(names(&graph.placement.shuffled), ["Hall > Rack"]);
    assert_eq!(names(&graph.placement.confined[0].1), ["Hall > Urn", "Shaft > Cart"]);
    assert_eq!(names(&graph.placement.filler_only), ["Shaft > Cart"]);
}

const MISTAKES: &str = "\
start: Hal
goal: Vault
have: {Flask: 70000}
tricks: [leap]
context:
  size: {options: [small, large], start: smal}
  coins: {max: 10, start: 20}
  luck: {max: ^coins}
  lever: on
  fuel: {mxa: 5}
collect:
  Wallet: $collect(Wallet)
spots:
  Hall:
    exit: [Vault]
    exits:
      - Valt
      - {to: Vault, req: Lmap and laep}
      - {to: Vault, key: Key, price: 20}
      - {to: Vault, price: {coin: -1, Flask: 1}, both: true, back: Lamp}
      - {req: Lamp and or Key}
    locations:
      Table: {item: Lamp, event: Lit}
      Shelf: {same_as: Tabel}
      Urn: Key
    actions:
      Grow: ^size = 'large'
  Vault:
    exits: [{to: Hall, key: Key}]
areas:
  Vault:
fill: {only_in: {Lamp: Hell}}
";

#[test]
fn every_mistake_is_reported_in_one_run() {
    assert_problems("mistakes", MISTAKES, &LoadOptions::default());
}

const UNQUOTED: &str = "\
start: Hall
goal: 'Morph Ball'
context: {fuel: {max: 9}, spare: {max: 9}}
spots:
  Hall:   # it's {odd, but: a comment}
    exits:
      - {to: Hall, req: Flask{3}, do: ^fuel = $min(^fuel, 5)}
      - {to: Hall, do: SWAP ^fuel, ^spare, req: !Flask}
      - to: Hal
        req: 'Morph Ball' and Flask{2}  # a comment
      - to: Hall
        req: \"Morph Ball\" or Flask
    locations: {Urn: Flask, Pot: Morph Ball}
";

#[test]
fn rules_that_need_quotes_get_a_corrected_line() {
    assert_problems("unquoted", UNQUOTED, &LoadOptions::default());
}

#[test]
fn the_corrected_lines_are_right() {
    let (_, reading) = read_with(UNQUOTED, &LoadOptions::default());
    let mut lines: Vec<String> =
        UNQUOTED.lines().map(|line| line.replace("to: Hal", "to: Hall").replace("lll", "ll")).collect();
    for problem in reading.problems.iter().filter(|problem| problem.id == "unquoted-rule") {
        let line = &mut lines[reading.sources.line(problem.span.unwrap()) - 1];
        let indent = line.len() - line.trim_start().len();
        line.replace_range(indent.., problem.help.as_ref().unwrap().strip_prefix("write: ").unwrap());
    }
    clean(&lines.join("\n"));
}

#[test]
fn valid_yaml_that_silently_drops_part_of_a_rule_is_refused() {
    for exit in ["{to: A, req: ! Lamp}", "{to: A, req: !Lamp }", "{to: A, do: ^x = $min(1, 2)}"] {
        let text =
            format!("start: A\ngoal: Lamp\nhave: Lamp\ncontext: {{x: {{max: 1}}}}\nspots: {{A: {{exits: [{exit}]}}}}");
        let ids: Vec<&str> = read_with(&text, &LoadOptions::default()).1.problems.iter().map(|p| p.id).collect();
        assert_eq!(ids, ["unquoted-rule"], "{exit}");
    }
}

#[test]
fn text_that_only_looks_unquoted_is_left_alone() {
    clean(
        "name: |\n  note: 'a' and {b: c{3}}\nstart: A\ngoal: '^w == ''a'''\ncontext: {w: {options: [a]}}\nspots: {A: }",
    );
}

#[test]
fn a_newer_version_gets_one_error() {
    assert_problems("newer_version", "version: 2\nworlds: []\n", &LoadOptions::default());
    clean("{version: 1, start: A, goal: true, spots: {A: }}");
}

#[test]
fn no_damaged_file_panics_or_fails_silently() {
    for text in [MISTAKES, UNQUOTED, SETTINGS] {
        for at in 0..text.len() {
            let spliced = ["", "é", "{", "'", ": ", "\n", ","][at % 7];
            for damaged in [text[..at].to_owned(), format!("{}{spliced}{}", &text[..at], &text[at + 1..])] {
                let (graph, reading) = read_with(&damaged, &LoadOptions::default());
                assert_eq!(graph.is_none(), reading.has_errors(), "{damaged}");
            }
        }
    }
}
