//! What sound files mean.

use serde_json::json;

use super::Isle;
use crate::model::ItemKind;

#[test]
fn helpers_are_macros_and_quotes_bypass_them() {
    assert!(Isle::with_rule("can_wield(Lamp)").opens(&[("Buy Lamp", 1)]));
    assert!(!Isle::with_rule("'Lamp'").opens(&[("Buy Lamp", 1)]));
    assert!(!Isle::with_rule("can_wield(Ocarina)").opens(&[("Ocarina", 1)]));
    assert!(!Isle::with_rule("can_wield(Oar)").opens(&[("Oar", 1)]));
    assert!(Isle::with_rule("can_wield(Oar)").opens(&[("Oar", 1), ("Time Travel", 1)]));
}

#[test]
fn counts_add_up_over_the_pickups_that_give_them() {
    let door = Isle::with_rule("can_unlock(Crypt)");
    assert!(!door.opens(&[("Small Key (Crypt)", 1)]));
    assert!(door.opens(&[("Small Key (Crypt)", 2)]));
    assert!(door.opens(&[("Small Key Ring (Crypt)", 1)]));
    let hearts = Isle::with_rule("has_hearts(5)");
    assert!(!hearts.opens(&[("Heart Container", 1), ("Piece of Heart", 3)]));
    assert!(hearts.opens(&[("Heart Container", 1), ("Piece of Heart", 4)]));
    let stones = Isle::with_rule("has_stones(bridge_stones)").set("bridge", "stones");
    assert!(!stones.opens(&[("Jet", 2)]));
    assert!(stones.opens(&[("Jet", 1), ("Amber", 1)]));
}

#[test]
fn an_item_that_is_not_advancement_opens_nothing() {
    assert!(!Isle::with_rule("Pebble").opens(&[("Pebble", 1)]));
}

#[test]
fn here_may_be_met_at_the_other_age() {
    let isle = Isle::with_rule("is_adult and here(is_child and Oar)");
    assert!(isle.opens(&[("Oar", 1), ("Time Travel", 1)]));
    assert!(!isle.set("starting_age", "adult").opens(&[("Oar", 1)]));
}

#[test]
fn a_setting_can_make_night_tokens_need_the_song() {
    let quay = r#""locations": {"Spider": "at_night", "Chest 0": "at_night"}"#;
    assert_eq!(Isle::new(quay, "").reach(&[]).len(), 2);
    let strict = Isle::new(quay, "").set("logic_no_night_tokens_without_suns_song", "true");
    assert_eq!(strict.reach(&[]), ["Chest 0".to_owned()].into());
    assert_eq!(strict.reach(&[("Ocarina", 1), ("Suns Song", 1)]).len(), 2);
}

#[test]
fn tricks_stay_settings_of_the_graph() {
    let mut graph = Isle::with_rule("logic_swim").graph();
    assert!(super::visited_checks(&graph).is_empty());
    graph.settings.iter_mut().find(|setting| setting.name == "logic_swim" && setting.trick == Some(1)).unwrap().value =
        1;
    assert_eq!(super::visited_checks(&graph).len(), 1);

    assert!(Isle::with_rule("logic_swim").set("logic_swim", "1").opens(&[]));
    assert!(Isle::with_rule("logic_swim").set("allowed_tricks", "logic_swim").opens(&[]));
    let mut every_trick = Isle::with_rule("logic_swim");
    every_trick.options.tricks = Some(1);
    assert!(every_trick.opens(&[]));
    assert!(!every_trick.set("logic_swim", "false").opens(&[]));
}

#[test]
fn master_quest_can_be_chosen_without_a_log() {
    let isle = || Isle::new(r#""exits": {"Crypt Hall": "True"}"#, "");
    assert!(isle().reach(&[]).contains("Crypt Urn"));
    assert!(isle().set("mq_dungeons_mode", "mq").reach(&[]).contains("Crypt MQ Urn"));
    assert!(isle().set("mq_dungeons_specific", "crypt").reach(&[]).contains("Crypt MQ Urn"));
}

#[test]
fn a_settings_file_is_read_and_set_overrides_it() {
    let mut isle = Isle::with_rule("bridge == 'stones' and Oar");
    isle.write("settings.sav", r#"{"bridge": "stones", "starting_items": {"Oar": 1}, "tunic_color": "Teal"}"#);
    isle.options.settings = Some("settings.sav".into());
    assert!(isle.opens(&[]));
    assert!(!isle.set("bridge", "open").opens(&[]));
}

#[test]
fn changing_a_logged_gate_does_not_leave_its_amount_at_zero() {
    let isle = Isle::with_rule("bridge == 'stones' and has_stones(bridge_stones)");
    let isle = isle.spoiler(&json!({"settings": {"bridge": "open"}, "locations": {}})).set("bridge", "stones");
    assert!(!isle.opens(&[("Jet", 1)]));
    assert!(isle.opens(&[("Jet", 1), ("Opal", 1)]));
}

#[test]
fn a_log_places_prices_and_skips() {
    let log = json!({
        "settings": {"starting_items": {"Ocarina": 1}},
        "locations": {"Stall": {"item": "Oar", "price": 201}, "Chest 0": "Jet"},
        ":skipped_locations": {"Chest 0": "Jet"},
    });
    let isle = Isle::new(r#""locations": {"Stall": "Ocarina", "Chest 0": "False", "Chest 1": "Jet and Oar"}"#, "")
        .spoiler(&log);
    assert_eq!(isle.reach(&[("Progressive Wallet", 1)]), ["Chest 0".to_owned()].into());
    assert_eq!(isle.reach(&[("Progressive Wallet", 2)]).len(), 3);
    let graph = isle.graph();
    let kind = |name: &str| graph.items.iter().find(|item| item.name == name).unwrap().kind;
    let kinds = ["Oar", "Ocarina", "Triforce", "Opal"].map(kind);
    assert_eq!(kinds, [ItemKind::Pickup, ItemKind::Pickup, ItemKind::Event, ItemKind::Resource]);
}

#[test]
fn a_shuffled_door_also_moves_its_way_back_and_its_area() {
    let others = r#", {"region_name": "Hut", "exits": {"Quay": "True"}},
        {"region_name": "Cliff", "hint": "CLIFF", "exits": {"Tower": "True"}},
        {"region_name": "Tower", "exits": {"Cliff": "True"}}"#;
    let log = json!({"settings": {}, "locations": {}, "entrances": {"Quay -> Hut": "Tower", "Cliff -> Tower": "Hut"}});
    let graph = Isle::new(r#""exits": {"Hut": "True"}"#, others).spoiler(&log).graph();
    for exit in ["Quay ==> Tower (1)", "Tower ==> Quay (1)", "Cliff ==> Hut (1)", "Hut ==> Cliff (1)"] {
        assert!(graph.steps.iter().any(|step| step.name == exit), "no {exit}");
    }
    let tower = graph.spots.iter().find(|spot| spot.name == "Tower").unwrap();
    assert_eq!(graph.areas[tower.area.unwrap()].name, "Bay of Lanterns");
}

#[test]
fn a_step_points_at_its_rule_through_comments_and_line_breaks() {
    let rule = "Oar and # \"déjà vu\"\r\n\t'Time\r\n    Travel'";
    let isle = Isle::with_rule(&format!("\r\n  {rule}"));
    assert!(isle.opens(&[("Oar", 1), ("Time Travel", 1)]));
    let span = isle.graph().steps.iter().find(|step| step.name == "Chest 0").unwrap().span.unwrap();
    let text = isle.text("data/World/Overworld.json");
    assert_eq!(&text[span.start as usize..span.end as usize], rule);
}
