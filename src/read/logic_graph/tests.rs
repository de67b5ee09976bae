use super::*;
use crate::model::{Effect, ItemKind, Rule, Step, StepKind};
use crate::play::{Play, WhatIf};

const GAME: &str = "
name: Mill
context:
  breath: {max: 90, default: 50}
start:
  position: Mill > Yard > Gate
  camp: SpotId::None
load: {breath: 50}
data: {wet: false}
settings:
  sacks: {max: 9, default: 2}
  pace: {opts: [calm, rushed]}
rules:
  $victory:
    default: '[Lantern]'
    All Flour: '[Flour{sacks}]'
helpers:
  $holding(item): ^item
base_movements:
  - {x: 1, fall: 2, jump: 0.5, jump_down: 0.1}
  - {data: {wet: true}, x: 0.5}
movements:
  ladder: {y: 1, req: Ladder}
exit_movements:
  dive: {free: 2, price_per_sec: 10, base_price: 3}
time: {default: 1, chest: 2}
warps:
  to_camp: {time: 4, to: ^camp, loads: true}
";

const MILL: &str = "
name: Mill
areas:
  - name: Yard
    reset: {_sluice: false}
    spots:
      - name: Gate
        coord: [0, 0]
        local:
          - {to: Pond}
          - {to: Roof}
        locations:
          - {name: Crate, item: Ladder, tags: [chest]}
          - {name: Crank, item: Mill_Wheel}
      - name: Pond
        coord: [4, 0]
        data: {wet: true}
        local:
          - {to: Gate}
        exits:
          - {to: Cellar > Stair, movement: dive, req: ^_sluice and Mill_Wheel}
        actions:
          - {name: Lift, do: ^_sluice = true}
      - name: Roof
        coord: [0, -3]
        locations:
          - {name: Hook, item: Lantern, canon: Lamp}
  - name: Cellar
    resets: [Yard]
    spots:
      - name: Stair
        coord: [4, 6]
        locations:
          - {name: Shaft, item: Flour, canon: Lamp}
";

/// Reads the game above after each of `edits` has replaced some of its text.
fn read_edited(edits: &[(&str, &str)], options: &LoadOptions) -> (Option<Graph>, Reading) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [(GAME_FILE, GAME), ("Mill.yaml", MILL)] {
        let text = edits.iter().fold(text.to_string(), |text, (old, new)| text.replace(old, new));
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut reading = Reading::default();
    (read(folder.path(), options, &mut reading), reading)
}

fn mill(edits: &[(&str, &str)], options: &LoadOptions) -> Graph {
    let (graph, reading) = read_edited(edits, options);
    assert_eq!(reading.problems, []);
    graph.unwrap()
}

fn messages(reading: &Reading) -> Vec<&str> {
    reading.problems.iter().map(|problem| problem.message.as_str()).collect()
}

fn setting(pairs: &[(&str, &str)]) -> LoadOptions {
    LoadOptions { set: pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect(), ..Default::default() }
}

#[test]
fn moves_are_timed_and_priced_by_distance() {
    let graph = mill(&[], &LoadOptions::default());
    let millis = |step: &Step| graph.exprs.as_constant(step.timing.millis).unwrap();
    let walks: Vec<&Step> = graph.steps.iter().filter(|step| step.kind == StepKind::Local).collect();
    assert_eq!(walks.iter().map(|step| millis(step)).collect::<Vec<_>>(), [4000, 3000, 8000]);
    assert!(matches!(graph.exprs[walks[1].req], Rule::Has(item, 1) if graph.items[item].name == "Ladder"));
    let dive = graph.steps.iter().find(|step| step.name == "Mill > Yard > Pond ==> Cellar > Stair (1)").unwrap();
    let amounts = [dive.prices[0].amount, dive.prices[0].upfront.unwrap()].map(|value| graph.exprs.as_constant(value));
    assert_eq!((millis(dive), amounts), (3000, [Some(33), Some(3)]));
}

#[test]
fn hooks_reset_local_variables() {
    let graph = mill(&[], &LoadOptions::default());
    let cellar = graph.areas.iter().find(|area| area.name == "Mill > Cellar").unwrap();
    let Effect::Assign(var, value) = graph.exprs[cellar.on_entry] else { panic!() };
    assert_eq!(
        (graph.variables[var].name.as_str(), graph.exprs.as_constant(value)),
        ("mill__yard__ctx__sluice", Some(0))
    );
    let warp = &graph.steps[graph.anywhere[0]];
    assert_eq!(warp.name, "ToCamp");
    assert!(matches!(&graph.exprs[warp.after], Effect::Sequence(effects) if effects.len() == 2));
}

#[test]
fn a_canon_group_is_one_location() {
    let graph = mill(&[], &LoadOptions::default());
    let group = graph.locations.iter().find(|location| location.steps.len() == 2).unwrap();
    let items = group.steps.iter().map(|&step| graph.items[graph.item_of(&graph.steps[step]).unwrap()].name.as_str());
    assert_eq!((group.name.as_str(), items.collect()), ("Mill > Cellar > Stair > Shaft", vec!["Lantern", "Flour"]));
}

#[test]
fn tags_override_the_guess_at_events() {
    let events = |edits: &[(&str, &str)]| -> Vec<String> {
        let items = mill(edits, &LoadOptions::default()).items.into_iter();
        items.filter(|item| item.kind == ItemKind::Event).map(|item| item.name).collect()
    };
    assert_eq!(events(&[]), ["Mill_Wheel"]);
    assert_eq!(events(&[("item: Mill_Wheel", "item: Mill_Wheel, tags: [pickup]"), ("[chest]", "[event]")]), ["Ladder"]);
}

#[test]
fn choices_override_a_settings_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "rules: {$victory: All Flour}\nsacks: 5\npace: rushed\n").unwrap();
    let graph = mill(&[], &LoadOptions { settings: Some(file.path().into()), ..setting(&[("sacks", "7")]) });
    assert_eq!(graph.settings.iter().map(|setting| setting.value).collect::<Vec<_>>(), [7, 1]);
    assert!(matches!(graph.exprs[graph.goal], Rule::Compare(..)));
    let (graph, reading) = read_edited(&[], &setting(&[("sack", "1"), ("victory", "All Flor"), ("sacks", "many")]));
    assert!(graph.is_none());
    assert_eq!(
        messages(&reading),
        [
            "no setting or rule `sack`; did you mean `sacks`?",
            "`victory` has no variant `All Flor`; did you mean `All Flour`?",
            "`sacks` must be a whole number, not `many`",
        ]
    );
}

#[test]
fn one_run_finds_every_mistake() {
    let edits = [
        ("{to: Pond}", "{to: Pnod}"),
        ("movement: dive", "movement: dvie"),
        ("do: ^_sluice", "do: ^_sluce"),
        ("time:", "tiem:"),
    ];
    let (graph, reading) = read_edited(&edits, &LoadOptions::default());
    assert!(graph.is_none());
    assert_eq!(
        messages(&reading),
        [
            "`Game.yaml` has no key `tiem`; did you mean `time`?",
            "a warp needs `time`",
            "no spot `Pnod` in `Mill > Yard`; did you mean `Pond`?",
            "no movement `dvie`; did you mean `dive`?",
            "no variable `^_sluce`; did you mean `^_sluice`?",
            "a warp has no key `tiem`, so it is ignored; did you mean `time`?",
        ]
    );
}

#[test]
fn a_file_that_cannot_be_parsed_causes_no_other_errors() {
    let (_, reading) = read_edited(&[("[4, 6]", "[4, 6")], &LoadOptions::default());
    assert_eq!(reading.problems.iter().map(|problem| problem.id).collect::<Vec<_>>(), ["yaml-syntax"]);
}

#[test]
fn slips_that_logic_graph_accepts_get_warnings() {
    for (old, new, id) in [
        ("{to: Gate}", "{to: Gate, req: Ladder}", "ignored-on-local"),
        ("{to: Gate}", "{to: Gate, jump_mvmt: ladder}", "ignored-key"),
        ("[chest]", "chest", "ignored-tags"),
        ("resets: [Yard]", "map: {stair: [5, 0, 4, 9]}", "empty-tile"),
        ("and Mill_Wheel", "and Mill_Whel", "unknown-item"),
        ("and Mill_Wheel", "and $holding(Mill_Wheel)", "untracked-item"),
    ] {
        let (graph, reading) = read_edited(&[(old, new)], &LoadOptions::default());
        assert!(graph.is_some(), "{new}");
        assert_eq!(reading.problems.iter().map(|problem| problem.id).collect::<Vec<_>>(), [id]);
    }
}

#[test]
fn a_value_of_the_wrong_shape_never_panics() {
    let text = format!("{GAME}{MILL}");
    for line in text.lines().filter(|line| line.contains(": ")) {
        for (colon, _) in line.match_indices(": ") {
            let rest = &line[colon + 2..];
            let tail = if rest.starts_with(['[', '{', '\'']) {
                ""
            } else {
                &rest[rest.find([',', '}']).unwrap_or(rest.len())..]
            };
            for value in ["~", "[[]]", "{a: 1}", "-1", "a > b"] {
                let edited = format!("{}: {value}{tail}", &line[..colon]);
                let (graph, reading) = read_edited(&[(line, &edited)], &LoadOptions::default());
                assert_eq!(graph.is_none(), reading.has_errors(), "{edited}");
            }
        }
    }
}

/// Whether a location at the start can be visited at once, holding the Ladder, and the ids of the warnings.
fn meets(rule: &str, edits: &[(&str, &str)]) -> (bool, Vec<&'static str>) {
    let guarded = format!("{{name: Crank, req: '{rule}', ");
    let (graph, reading) = read_edited(&[edits, &[("{name: Crank, ", &guarded)]].concat(), &LoadOptions::default());
    let mut graph = graph.unwrap_or_else(|| panic!("{:?}", messages(&reading)));
    graph.start.have.push((graph.items.position(|item| item.name == "Ladder").unwrap(), 1));
    let play = Play::new(&graph, &WhatIf::default());
    let crank = graph.steps.position(|step| step.name.ends_with("Crank")).unwrap();
    (play.take(&mut play.start(), crank).is_ok(), reading.problems.iter().map(|problem| problem.id).collect())
}

#[test]
fn a_first_value_may_be_written_as_in_rust_or_yaml_1_1() {
    let cases = [
        ("Item::Ladder", "^it == Ladder", "^it == Lantern"),
        ("Item::Ladder", "$holding(^it)", "^it == $default"),
        ("Item::Lantern", "^it != Ladder", "$holding(^it)"),
        ("RegionId::Mill", "^position WITHIN ^it", "^position NOT WITHIN ^it"),
        ("AreaId::Mill__Cellar", "^position NOT WITHIN ^it", "^position WITHIN ^it"),
        ("SpotId::Mill__Yard__Gate", "^position == ^it", "^camp == ^it"),
        ("0x10", "^it == 16", "^it == 10"),
        ("010", "^it == 8", "^it == 10"),
        ("1_000", "^it == 1000", "^it == 1"),
    ];
    for (value, holds, fails) in cases {
        let (variable, datum) = (format!("start:\n  it: {value}"), format!("data: {{it: {value}, wet: false"));
        for edit in [("start:", &*variable), ("data: {wet: false", &*datum)] {
            assert_eq!([holds, fails].map(|rule| meets(rule, &[edit])), [(true, vec![]), (false, vec![])], "{edit:?}");
        }
    }
}

#[test]
fn wide_integers_and_objectives_load() {
    assert_eq!(meets("^hp == 3", &[("context:", "context:\n  hp: {type: i64, default: 3}")]), (true, vec![]));
    assert_eq!(meets("Ladder", &[("helpers:", "objectives: {a: '[Flour]'}\nhelpers:")]), (true, vec!["ignored-key"]));
}

#[test]
fn start_overrides_a_declaration_with_a_warning_where_the_compiler_differs() {
    let cases = [
        ("{max: 9}", "5", true),
        ("{max: 9, default: 7}", "5", true),
        ("{type: bool}", "true", true),
        ("{opts: [a, b], default: a}", "b", true),
        ("{max: 9, default: 5}", "5", false),
        ("{max: 9}", "0", false),
        ("{opts: [a, b]}", "b", false),
    ];
    for (declaration, first, differs) in cases {
        let (context, start) = (format!("context:\n  it: {declaration}"), format!("start:\n  it: {first}"));
        let answer = meets(&format!("^it == {first}"), &[("context:", &context), ("start:", &start)]);
        assert_eq!(answer, (true, Vec::from_iter(differs.then_some("miscompiled"))), "{declaration}");
    }
}

#[test]
fn a_list_of_mixed_places_means_any_of_them_with_a_warning_where_the_compiler_differs() {
    let (mixed, level) = ("(`Mill > Yard`, `Mill > Cellar > Stair`)", "(`Mill > Yard`, `Mill > Cellar`)");
    let cases = [
        ("NOT WITHIN LIST", false, true),
        ("WITHIN LIST and Lantern", false, true),
        ("^position WITHIN LIST", true, true),
        ("WITHIN LIST or Lantern", true, false),
        ("^position NOT WITHIN LIST", false, false),
    ];
    for (rule, holds, differs) in cases {
        let warnings = Vec::from_iter(differs.then_some("miscompiled"));
        assert_eq!(meets(&rule.replace("LIST", mixed), &[]), (holds, warnings), "{rule}");
        assert_eq!(meets(&rule.replace("LIST", level), &[]), (holds, vec![]), "{rule}");
    }
}
