//! `diff` and `snapshot` see edits that the settings in force fold away.

use serde_json::json;

use super::Isle;
use crate::analysis::{Analyzer, Diff, Game, Options, SnapshotOptions, Version};

/// The diff of one replacement in one file, which a snapshot must agree with.
fn edited(isle: &Isle, file: &str, from: &str, to: &str) -> Diff {
    let (before, text, options) = (isle.load_options(), isle.text(file), Options::default());
    assert!(text.contains(from), "{from}");
    isle.write(file, &text.replacen(from, to, 1));
    let [old, new] = [&before, &isle.load_options()].map(|load| Version::load("data", load).unwrap());
    isle.write(file, &text);
    let snapshot =
        Analyzer::new(Game::load("data", &before).unwrap(), &options).unwrap().snapshot(&SnapshotOptions::default());
    let [direct, stored] = [old, snapshot.into()].map(|old| Diff::between(&old, &new, &options).unwrap());
    assert_eq!(direct.differs, stored.differs, "{direct}{stored}");
    direct
}

const OVERWORLD: &str = "data/World/Overworld.json";
const HELPERS: &str = "data/LogicHelpers.json";

#[test]
fn an_edit_is_a_difference_under_any_settings() {
    let isle = Isle::with_rule("Oar or calm and can_wield(Lamp) or False").with_settings(&json!({"calm": false}));
    let cases = [
        (OVERWORLD, "calm and", "calm and Oar and", "Quay > Chest 0"),
        (HELPERS, "'Lamp' or Buy_Lamp", "'Lamp'", "the helper Lamp"),
        ("data/World/Crypt MQ.json", "True", "Oar", "Crypt Hall > Crypt MQ Urn (Master Quest)"),
        (OVERWORLD, r#""region_name": "Quay","#, r#""region_name": "Quay", "time_passes": true,"#, "the region Quay"),
        (OVERWORLD, r#""locations""#, r#""exits": {"Crypt Hall": "False"}, "locations""#, "Quay ==> Crypt Hall"),
        ("tables/settings.json", r#""calm":{"default":false"#, r#""calm":{"default":true"#, "the file settings.json"),
    ];
    for (file, from, to, subject) in cases {
        let diff = edited(&isle, file, from, to);
        assert!(diff.differs && diff.edits.iter().any(|edit| edit.subject == subject), "{subject}: {diff}");
    }
}

#[test]
fn a_setting_that_no_edited_rule_reads_is_found() {
    let quay = r#""events": {"Gate": "Oar or calm"}, "locations": {"Chest 0": "Oar and 'Gate'"}"#;
    let diff =
        edited(&Isle::new(quay, "").with_settings(&json!({"calm": false})), OVERWORLD, "Oar and 'Gate'", "'Gate'");
    let [variation] = &diff.variations[..] else { panic!("{diff}") };
    assert_eq!((&*variation.set["calm"], &*variation.diff.changes[0].location), ("true", "Chest 0"));
}

#[test]
fn a_refactoring_is_proved() {
    let isle = Isle::with_rule("here(Oar or Lamp) and can_wield(Oar)");
    let cases = [
        (OVERWORLD, "Oar or Lamp", "Buy_Lamp or 'Oar' or (Lamp, 1)"),
        (OVERWORLD, "can_wield(Oar)", "Oar and is_adult"),
        (HELPERS, "# Ages.", r#""unused": "Oar","#),
    ];
    for (file, from, to) in cases {
        let diff = edited(&isle, file, from, to);
        assert!(diff.proved && !diff.differs, "{to}: {diff}");
    }
}
