//! What settings hand over, disable and leave to chance.

use serde_json::{Value as Json, json};

use super::Isle;

fn log(settings: &Json) -> Json {
    json!({"settings": settings, "locations": {}})
}

#[test]
fn keys_are_free_only_where_the_randomizer_gives_them() {
    let keys = ["Small Key (Fire Temple)", "Small Key (Shadow Temple)", "Small Key (Spirit Temple)"];
    for (mode, expected) in [("vanilla", [1, 2, 3]), ("dungeon", [1, 0, 0]), ("keysanity", [0, 0, 0])] {
        let isle = Isle::with_rule("True").with_items(&keys).with_settings(&json!({"dungeon_shortcuts": []}));
        isle.write("data/World/Spirit Temple.json", "[]");
        isle.write("data/World/Spirit Temple MQ.json", "[]");
        let isle = isle.set("mq_dungeons_specific", "Spirit Temple").set("dungeon_shortcuts", "Shadow Temple");
        let isle = isle.set("shuffle_smallkeys", mode);
        assert_eq!(keys.map(|key| isle.starts_with(key)), expected, "{mode}");
    }
}

#[test]
fn shuffled_ocarina_buttons_are_not_free_without_a_log() {
    let notes = "shuffle_individual_ocarina_notes";
    let isle = Isle::with_rule("has_all_notes_for_song(Suns_Song)").with_settings(&json!({notes: false}));
    assert!(isle.opens(&[]));
    let isle = isle.set(notes, "true");
    assert!(!isle.opens(&[]));
    assert!(isle.opens(&[("Ocarina C up Button", 1), ("Ocarina C down Button", 1), ("Ocarina C right Button", 1)]));
}

fn with_menus() -> Isle {
    let menus = json!({"starting_equipment": [], "starting_inventory": [], "starting_songs": [], "starting_hearts": 3,
        "zora_fountain": "closed"});
    Isle::with_rule("has_hearts(8)").with_settings(&menus).with_items(&["Rutos Letter", "Bottle", "Magic Bean"])
}

#[test]
fn the_menus_give_starting_items() {
    let isle = with_menus().set("starting_equipment", "wallet,wallet2").set("starting_songs", "suns_song");
    let isle = isle.set("starting_inventory", "letter,beans").set("starting_items", "Progressive Wallet");
    let items = ["Progressive Wallet", "Suns Song", "Magic Bean", "Rutos Letter", "Bottle"];
    assert_eq!(items.map(|item| isle.starts_with(item)), [3, 1, 10, 1, 0]);
    let isle = isle.set("zora_fountain", "open");
    assert_eq!(items.map(|item| isle.starts_with(item)), [3, 1, 10, 0, 1]);
    assert!(with_menus().set("starting_songs", "sun_song").errors()[0].contains("did you mean `suns_song`?"));
}

#[test]
fn a_menu_does_not_give_again_what_the_log_has_from_it() {
    let isle = with_menus().spoiler(&log(&json!({"starting_items": {"Progressive Wallet": 1, "Oar": 1}})));
    let isle = isle.set("starting_equipment", "wallet,lamp");
    assert_eq!(["Progressive Wallet", "Oar", "Lamp"].map(|item| isle.starts_with(item)), [1, 1, 1]);
}

#[test]
fn starting_hearts_count_once_with_or_without_a_log() {
    let logged = |hearts: u32| {
        let items = json!({"Piece of Heart": 4 * (hearts - 3)});
        with_menus().spoiler(&log(&json!({"starting_hearts": hearts, "starting_items": items})))
    };
    assert!(with_menus().set("starting_hearts", "8").opens(&[]));
    assert!(!with_menus().set("starting_hearts", "7").opens(&[("Piece of Heart", 3)]));
    assert!(!logged(7).opens(&[]));
    assert!(logged(5).set("starting_hearts", "8").opens(&[]));
    assert!(!logged(8).set("starting_hearts", "7").opens(&[]));
    assert!(logged(8).set("starting_items", "Oar").opens(&[]));
}

fn with_shortcut() -> Isle {
    Isle::with_rule("'Crypt' in dungeon_shortcuts")
        .with_settings(&json!({"dungeon_shortcuts_choice": "off", "dungeon_shortcuts": []}))
}

#[test]
fn a_saved_setting_that_another_disables_is_reset() {
    let saved = |choice| json!({"dungeon_shortcuts_choice": choice, "dungeon_shortcuts": ["Crypt"]});
    assert!(with_shortcut().settings_file(&saved("choice")).opens(&[]));
    assert!(!with_shortcut().settings_file(&saved("off")).opens(&[]));
    assert!(!with_shortcut().spoiler(&log(&saved("choice"))).set("dungeon_shortcuts_choice", "off").opens(&[]));
}

#[test]
fn a_typed_or_plando_setting_is_kept_unless_what_disables_it_is_typed_too() {
    let shortcut = json!({"dungeon_shortcuts": ["Crypt"]});
    assert!(with_shortcut().set("dungeon_shortcuts", "Crypt").opens(&[]));
    assert!(with_shortcut().settings_file(&json!({"settings": shortcut})).opens(&[]));
    let contradicted = with_shortcut().set("dungeon_shortcuts", "Crypt").set("dungeon_shortcuts_choice", "off");
    for isle in [contradicted, with_shortcut().settings_file(&shortcut)] {
        let (graph, problems) = isle.read();
        assert!(super::visited_checks(&graph.unwrap()).is_empty());
        assert!(matches!(&problems[..], [only] if only.contains("disabled-setting")), "{problems:?}");
    }
}

#[test]
fn the_tables_say_what_disables_what() {
    let isle = Isle::with_rule("tide").with_settings(&json!({"tide": false, "moon": "new"}));
    let disables = json!([{"when": "moon", "is": "full", "negated": true, "settings": ["tide"]}]);
    isle.write("tables/randomizer.json", &json!({"version": "8.2.0", "songs": {}, "disables": disables}).to_string());
    let isle = isle.settings_file(&json!({"tide": true, "moon": "half"}));
    assert!(!isle.opens(&[]));
    assert!(isle.set("moon", "full").opens(&[]));
}

fn with_draws() -> Isle {
    Isle::with_rule("skipped_trials[Forest] and not skipped_trials[Light]").with_settings(&json!({
        "trials": 6, "trials_random": false, "chicken_count": 7, "chicken_count_random": false,
        "big_poe_count": 10, "big_poe_count_random": false, "randomize_settings": false,
        "empty_dungeons_mode": "none", "empty_dungeons_specific": [],
        "ocarina_songs": "off", "shuffle_individual_ocarina_notes": false,
    }))
}

#[test]
fn whatever_is_drawn_at_random_is_refused() {
    let cases = [
        (json!({"trials_random": true, "trials": 0}), "--set trials=VALUE"),
        (json!({"trials": 2}), "--set trials=Forest,Fire"),
        (json!({"chicken_count_random": true}), "--set chicken_count=VALUE"),
        (json!({"big_poe_count_random": true}), "--set big_poe_count=VALUE"),
        (json!({"randomize_settings": true}), "--set randomize_settings=false"),
        (json!({"empty_dungeons_mode": "count"}), "empty_dungeons_specific="),
        (json!({"ocarina_songs": "all", "shuffle_individual_ocarina_notes": true}), "--set ocarina_songs=off"),
    ];
    for (settings, advice) in cases {
        let problems = with_draws().settings_file(&settings).errors();
        assert!(matches!(&problems[..], [only] if only.contains(advice)), "{problems:?} lacks {advice}");
    }
}

#[test]
fn trials_can_be_named_and_a_log_says_which_were_drawn() {
    let random = json!({"trials_random": true, "trials": 0});
    assert!(with_draws().settings_file(&random).set("trials", "light,Fire").opens(&[]));
    assert!(!with_draws().settings_file(&random).set("trials", "0").opens(&[]));
    assert!(with_draws().set("trials", "Lihgt").errors()[0].contains("did you mean `Light`?"));
    let log = json!({"settings": {"trials_random": true}, "randomized_settings": {"trials": 1}, "locations": {},
        "trials": {"Forest": "inactive", "Light": "active"}});
    assert!(with_draws().spoiler(&log).settings_file(&random).opens(&[]));
    assert!(with_draws().spoiler(&log).set("trials", "1").opens(&[]));
}

#[test]
fn a_pre_completed_dungeon_hands_over_its_reward() {
    let isle = with_draws().with_rows("locations", json!({"Crypt Urn": {"type": "Boss", "vanilla_item": "Jet"}}));
    assert!(!isle.reach(&[]).contains("Crypt Urn"));
    assert!(isle.set("empty_dungeons_specific", "Crypt").reach(&[]).contains("Crypt Urn"));
}

#[test]
fn a_logs_skipped_checks_follow_a_changed_setting() {
    let (check, skip) = ("ToT Reward from Rauru", "skip_reward_from_rauru");
    let isle = Isle::new(&format!(r#""locations": {{"{check}": "False"}}"#), "").with_settings(&json!({skip: false}));
    let isle = isle.with_rows("locations", json!({check: {"type": "Boss", "vanilla_item": "Jet"}}));
    let isle = isle.spoiler(&json!({"settings": {skip: true}, "locations": {}, ":skipped_locations": {check: "Jet"}}));
    assert!(isle.reach(&[]).contains(check));
    assert!(!isle.set(skip, "false").reach(&[]).contains(check));
}

#[test]
fn a_logs_unknown_word_is_refused_if_logic_reads_it() {
    let isle = || {
        let row = json!({"default": "teal", "if_absent": "teal", "options": ["teal"]});
        Isle::with_rule("True").with_rows("settings", json!({"tunic": row}))
    };
    assert!(isle().spoiler(&log(&json!({"tunic": "mauve"}))).opens(&[]));
    let problems = isle().spoiler(&log(&json!({"shuffle_smallkeys": "anywhere"}))).errors();
    assert!(matches!(&problems[..], [only] if only.contains("has no option `anywhere`")), "{problems:?}");
}

#[test]
fn the_adult_trade_starts_with_an_item_that_the_settings_allow() {
    let isle = Isle::with_rule("selected_adult_trade_item == 'Claim Check'")
        .with_settings(&json!({"adult_trade_start": ["Pocket Egg", "Claim Check"]}));
    assert!(!isle.opens(&[]));
    let isle = isle.set("adult_trade_start", "Claim Check");
    assert!(isle.opens(&[]));
    assert!(!isle.set("selected_adult_trade_item", "Cojiro").opens(&[]));
}

#[test]
fn a_log_that_leaves_out_a_drawn_setting_is_refused_until_it_is_given() {
    let isle = Isle::with_rule("bridge == 'stones' and has_stones(bridge_stones)");
    let isle = isle.spoiler(&log(&json!({"randomize_settings": true})));
    assert!(matches!(&isle.errors()[..], [only] if only.contains("--set bridge=VALUE")));
    let isle = isle.set("bridge", "stones");
    assert!(matches!(&isle.errors()[..], [only] if only.contains("--set bridge_stones=VALUE")));
    assert!(isle.set("bridge_stones", "1").opens(&[("Jet", 1)]));
}
