//! What differs between versions and forks of the randomizer.

use serde_json::json;

use super::Isle;

impl Isle {
    fn of_version(self, version: &str) -> Self {
        let table = json!({"version": version, "songs": {"Suns Song": ">v^", "Sea Shanty": "A<A<"}, "disables": []});
        self.write("tables/randomizer.json", &table.to_string());
        self
    }
}

#[test]
fn a_second_copy_of_a_stone_counts_in_the_versions_that_count_it() {
    let opens = |version| Isle::with_rule("has_stones(3)").of_version(version).opens(&[("Jet", 2), ("Opal", 1)]);
    assert_eq!(["7.1.0 Release", "8.0.0", "8.2.19 f.LUM", "8.2.20"].map(opens), [false, true, true, false]);
}

#[test]
fn an_open_fortress_gives_the_card_from_8_0_on() {
    let cards = |version| {
        let isle = Isle::with_rule("True").of_version(version).with_items(&["Gerudo Membership Card"]);
        isle.with_settings(&json!({"gerudo_fortress": "open"})).starts_with("Gerudo Membership Card")
    };
    assert_eq!(["7.1.0", "8.0.0"].map(cards), [0, 1]);
}

#[test]
fn shuffled_bosses_open_the_forest_in_7_1() {
    let opens = |version| {
        let isle = Isle::with_rule("open_forest != 'closed'").of_version(version);
        isle.with_settings(&json!({"open_forest": "closed", "shuffle_bosses": "full"})).opens(&[])
    };
    assert_eq!(["7.1.0", "8.0.0"].map(opens), [true, false]);
}

#[test]
fn a_version_without_ocarina_buttons_needs_none_for_suns_song() {
    let isle = Isle::with_rule("at_day").of_version("7.1.0").set("shuffle_overworld_entrances", "true");
    isle.write("tables/items.json", &isle.text("tables/items.json").replace("Button", "Badge"));
    assert!(!isle.opens(&[("Ocarina", 1)]));
    assert!(isle.opens(&[("Ocarina", 1), ("Suns Song", 1)]));
}

#[test]
fn a_forks_songs_come_from_its_tables() {
    let notes = json!({"shuffle_individual_ocarina_notes": true});
    let isle = Isle::with_rule("has_all_notes_for_song(Sea_Shanty)").of_version("8.2.0").with_settings(&notes);
    assert!(!isle.opens(&[("Ocarina A Button", 1)]));
    assert!(isle.opens(&[("Ocarina A Button", 1), ("Ocarina C left Button", 1)]));
}

#[test]
fn a_forks_builtin_is_reported_once() {
    let quay =
        r#""locations": {"Chest 0": "has_soul(Bat)", "Chest 1": "Oar and has_soul(Crab)", "Chest 2": "has_soul"}"#;
    let problems = Isle::new(quay, "").errors();
    assert!(matches!(&problems[..], [only] if only.contains("`has_soul`") && only.contains("a fork")), "{problems:?}");
}

#[test]
fn every_answer_says_when_the_versions_are_not_known_to_agree() {
    let assumed = |tables, log| {
        let log = json!({":version": log, "settings": {}, "locations": {}});
        Isle::with_rule("True").of_version(tables).spoiler(&log).graph().assumptions
    };
    assert_eq!(assumed("8.2.0", "8.2.21 f.LUM"), [""; 0]);
    assert_eq!(assumed("8.2.0", "8.1.0 Release"), ["the log is from OoT Randomizer 8.1, and is read as one from 8.2"]);
    assert_eq!(assumed("8.3.4", "8.3.4"), ["the code of OoT Randomizer 8.3 does what that of 8.2 does"]);
}

#[test]
fn brackets_after_a_time_of_day_are_ignored_as_in_the_files_of_7_1() {
    let (graph, problems) = Isle::with_rule("at_night (Oar or Lamp)").read();
    assert!(super::visited_checks(&graph.unwrap()).contains("Chest 0"));
    assert!(matches!(&problems[..], [only] if only.contains("is an `and` missing?")), "{problems:?}");
}

#[test]
fn rewards_stay_with_the_bosses_in_a_version_that_has_no_setting_for_them() {
    let isle = Isle::new(r#""locations": {"Chest 0": "True", "Chest 1": "True"}"#, "").of_version("8.0.0");
    let isle = isle.with_rows("locations", json!({"Chest 1": {"type": "Boss", "vanilla_item": "Jet"}}));
    let graph = isle.spoiler(&json!({"settings": {}, "locations": {"Chest 0": "Oar", "Chest 1": "Jet"}})).graph();
    let [(item, places)] = &graph.placement.confined[..] else { panic!("{:?}", graph.placement.confined) };
    let places: Vec<&str> = places.iter().map(|&place| graph.locations[place].name.as_str()).collect();
    assert_eq!((graph.items[*item].name.as_str(), places), ("Jet", vec!["Chest 1"]));
}
