//! What faulty files are told.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;

use super::{HELPERS, Isle};

#[test]
fn one_run_shows_every_mistake_with_its_line() {
    let quay = r#""locations": {"Chest 0": "can_wield(Oars)",
        "Chest 1": "False and is_adlt",
        "Chset 2": "'Time Travle'",
        "Chest 3": "(Oar and
            Lamp",
        "Chest 4": "can_wield(Oar, Lamp) or not Oar",
        "Chest 5": true},
        "exist": {},
        "exits": {"Crypt Hal": "at('Key', Oar)"}"#;
    let problems = Isle::new(quay, "").errors();
    let expected = [
        "Overworld.json:10 unknown-key: a region has no field `exist`; did you mean `exits`?",
        "Overworld.json:6 syntax: this bracket is never closed",
        "Overworld.json:9 wrong-type: a rule must be a string",
        "Overworld.json:11 unknown-spot: there is no region `Crypt Hal`; did you mean `Crypt Hall`?",
        "Overworld.json:11 unknown-spot: there is no region `Key`",
        "Overworld.json:3 unknown-item: there is no item, event or helper `Oars`; did you mean `Oar`?",
        "Overworld.json:4 unknown-name: there is no helper, setting or trick `is_adlt`; did you mean `is_adult`?",
        "Overworld.json:5 unknown-location: the location table has no `Chset 2`; did you mean `Chest 2`?",
        "Overworld.json:5 unknown-item: there is no item or event `Time Travle`; did you mean `Time Travel`?",
        "Overworld.json:8 wrong-arguments: `can_wield` takes 1 argument, not 2",
        "Overworld.json:8 negated-item: ",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    for (problem, start) in problems.iter().zip(expected) {
        assert!(problem.starts_with(start), "{problem}\nshould start with\n{start}");
    }
}

#[test]
fn broken_json_is_placed_on_its_line() {
    let problems = Isle::new("# A comment.\n\"exits\": {\"Crypt Hall\": \"True\",\n}", "").errors();
    assert!(matches!(&problems[..], [only] if only.starts_with("Overworld.json:5 json-syntax: ")), "{problems:?}");
}

/// The isle with more helpers, and a chest behind `rule`.
fn with_helpers(rule: &str, helpers: impl Iterator<Item = String>) -> Isle {
    let isle = Isle::with_rule(rule);
    isle.write("data/LogicHelpers.json", &HELPERS.replacen('{', &format!("{{{}", helpers.collect::<String>()), 1));
    isle
}

#[test]
fn a_recursive_helper_is_named_with_its_loop() {
    let isle = with_helpers("ebb", [r#""ebb": "Oar or flow", "flow": "ebb","#.to_owned()].into_iter());
    assert_eq!(isle.errors(), ["LogicHelpers.json:1 recursive-helper: helper `ebb` uses itself: ebb -> flow -> ebb"]);
}

#[test]
fn runaway_rules_are_refused() {
    let chain = |length: u32, body: fn(u32) -> String, last: &str| {
        let links = (0..length).map(|level| format!(r#""h{level}": "{}","#, body(level + 1)));
        with_helpers("h0", links.chain([format!(r#""h{length}": "{last}","#)]))
    };
    let doubling = |next| format!("h{next} and h{next}");
    let deep_brackets = Isle::with_rule(&format!("{}Oar{}", "(".repeat(9999), ")".repeat(9999)));
    for isle in [
        chain(40, doubling, "Oar"),
        chain(40, doubling, "here(Oar)"),
        chain(5000, |next| format!("h{next}"), "Oar"),
        deep_brackets,
        Isle::with_rule(&format!("{}Oar", "Oar or ".repeat(200_000))),
    ] {
        let problems = isle.errors();
        assert!(problems.len() <= 2 && problems.iter().all(|problem| problem.contains(" limit: ")), "{problems:?}");
    }
}

#[test]
fn missing_tables_name_the_command_that_writes_them() {
    let mut isle = Isle::with_rule("True");
    isle.options.tables = Some("elsewhere".into());
    assert!(matches!(&isle.errors()[..], [only] if only.contains("`spotflood tables CHECKOUT")));
    for (name, table) in super::tables() {
        isle.write(&format!("elsewhere/{name}.json"), &table.to_string());
    }
    assert!(isle.opens(&[]));
}

#[test]
fn logs_that_cannot_be_used_say_why() {
    let cases = [
        (json!({"settings": {"world_count": 2}, "locations": {"World 1": {}}}), "`locations` has no `World 2`"),
        (json!({"settings": {"world_count": 2}, "locations": {"Chest 0": "Oar"}}), "log.json:5 wrong-format"),
        (json!({"settings": {"world_count": 256}, "locations": {}}), "log.json:3 limit"),
        (json!({"settings": {}, "locations": {"Chest 0": {"item": "Oar", "player": 2}}}), "log.json:6 unknown-name"),
        (json!({"settings": {"bridge": "open."}, "locations": {}}), "log.json:3 bad-setting: `bridge` takes a word"),
        (json!({"settings": {"bridge_stones": "two"}, "locations": {}}), "log.json:3 bad-setting"),
        (json!({"settings": {}}), "has no `locations`"),
        (json!([]), "log.json:1 wrong-type: not an OoT Randomizer spoiler log"),
        (json!({"settings": {}, "locations": {"Chest 0": "Oars"}}), "log.json:4 unknown-item: `Chest 0` holds `Oars`"),
        (json!({"settings": {}, "locations": {"Chest 99": "Oar"}}), "log.json:4 unknown-location"),
        (json!({"settings": {}, "locations": {}, "dungeons": {"Crypt": "hard"}}), "log.json:5 wrong-type"),
        (json!({"settings": {}, "locations": {}, "entrances": {"Quay -> Moon": "Quay"}}), "log.json:5 unknown-exit"),
    ];
    for (log, expected) in cases {
        let problems = Isle::with_rule("True").spoiler(&log).errors();
        assert!(matches!(&problems[..], [only] if only.contains(expected)), "{problems:?} lacks {expected}");
    }
}

#[test]
fn a_log_that_was_edited_by_hand_is_read_as_meant() {
    let opens = |settings| {
        let log = json!({"settings": settings, "locations": {}});
        Isle::with_rule("bridge == 'stones' and not logic_no_night_tokens_without_suns_song").spoiler(&log).opens(&[])
    };
    assert!(opens(json!({"bridge": " Stones ", "logic_no_night_tokens_without_suns_song": "false"})));
    assert!(!opens(json!({"bridge": "open", "logic_no_night_tokens_without_suns_song": "false"})));
}

#[test]
fn settings_that_cannot_be_meant_say_why() {
    let cases = [
        ("logic_swimm", "1", "did you mean `logic_swim`?"),
        ("bridge_stones", "many", "takes a whole number"),
        ("starting_age", "random", "choose with `--set starting_age=VALUE`"),
        ("mq_dungeons_mode", "count", "does not say which dungeons"),
        ("mq_dungeons_specific", "Cript", "did you mean `Crypt`?"),
        ("starting_items", "Oar,Lump=2", "did you mean `Lamp`?"),
        ("shuffle_smallkeys", "anywhere", "its options are `dungeon`, `keysanity`"),
        ("bridge", " ", "takes a word"),
        ("bridge", "stnoes", "did you mean `stones`?"),
    ];
    for (name, value, expected) in cases {
        let (_, problems) = Isle::with_rule("bridge == 'stones'").set(name, value).read();
        assert!(matches!(&problems[..], [only] if only.contains(expected)), "{problems:?} lacks {expected}");
    }
}

#[test]
fn any_text_as_a_rule_loads_or_is_explained() {
    let pieces = [
        "(",
        ")",
        "[",
        "]",
        ",",
        "'",
        "\\\"",
        "\\",
        "\"",
        "#",
        "\n",
        " and ",
        " or ",
        "not ",
        " in ",
        "==",
        "<",
        "!",
        "é",
        "2",
        "0.5",
        "1e99",
        "Oar",
        "age",
        "here(",
        "at(",
        "'Quay'",
        "can_wield(",
        "has_hearts(",
        "skipped_trials[",
        "logic_swim",
        "bridge",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let isle = Isle::with_rule("True");
    let world = isle.text("data/World/Overworld.json");
    for _ in 0..1500 {
        let rule: String =
            (0..random.next_u32() % 7).map(|_| pieces[random.next_u32() as usize % pieces.len()]).collect();
        isle.write("data/World/Overworld.json", &world.replace("True", &rule));
        let (graph, problems) = isle.read();
        let has_errors = problems.iter().any(|problem| !problem.contains("impossible-word"));
        assert_eq!(graph.is_none(), has_errors, "{rule}: {problems:?}");
    }
}

#[test]
fn a_word_that_a_setting_can_never_be_gets_a_warning() {
    let cases = [
        ("shuffle_overworld_entrances == 'off'", "`shuffle_overworld_entrances` is on or off"),
        ("'off' != keysanity", "`keysanity` is on or off"),
        ("logic_swim == 'on'", "`logic_swim` is on or off"),
        ("bridge_stones == 'two'", "`bridge_stones` is a number"),
        ("bridge == False", "`bridge` is a word"),
        ("shuffle_smallkeys == 'vanila'", "did you mean `vanilla`?"),
        ("shuffle_smallkeys in ('dungeon', 'remov')", "did you mean `remove`?"),
        ("age == 'adlut'", "did you mean `adult`?"),
    ];
    for (rule, expected) in cases {
        let (graph, problems) = Isle::with_rule(rule).read();
        let is_expected = |only: &str| only.starts_with("Overworld.json:3 impossible-word") && only.contains(expected);
        assert!(graph.is_some() && matches!(&problems[..], [only] if is_expected(only)), "{rule}: {problems:?}");
    }
    for rule in ["shuffle_smallkeys != 'remove'", "'key' in shuffle_smallkeys", "bridge == 'x'", "keysanity == True"] {
        assert_eq!(Isle::with_rule(rule).read().1, [""; 0], "{rule}");
    }
}
