//! Blue warps, which follow their boss into whichever dungeon holds it.

use serde_json::{Value as Json, json};

use super::Isle;

/// Two dungeons whose entrances are swapped. The Warden's room, in the Crypt, has `exits` and leads on to `others`.
fn swapped(exits: &Json, others: &[Json], listed_warp: &str) -> Isle {
    let outside = r#", {"region_name": "Cliff", "hint": "CLIFF", "exits": {"Mine Shaft": "True"}},
        {"region_name": "Crypt Pad", "hint": "CLIFF", "locations": {"Chest 0": "True"}},
        {"region_name": "Mine Pad", "hint": "CLIFF", "locations": {"Chest 1": "True"}}"#;
    let isle = Isle::new(r#""exits": {"Crypt Hall": "True", "Cliff": "True"}"#, outside);
    let mine =
        json!([{"region_name": "Mine Shaft", "dungeon": "Mine", "exits": {"Cliff": "True", "Mole Room": "False"}}]);
    isle.write("data/World/Mine.json", &mine.to_string());
    let mut bosses = vec![
        json!({"region_name": "Warden Room", "exits": exits}),
        json!({"region_name": "Mole Room", "exits": {"Mine Shaft": "True", "Mine Pad": "True"}}),
    ];
    bosses.extend_from_slice(others);
    isle.write("data/World/Bosses.json", &Json::from(bosses).to_string());
    let rows = json!([
        {"type": "Dungeon", "forward": "Cliff -> Mine Shaft", "reverse": "Mine Shaft -> Cliff"},
        {"type": "ChildBoss", "forward": "Crypt Hall -> Warden Room", "reverse": "Warden Room -> Crypt Hall"},
        {"type": "ChildBoss", "forward": "Mine Shaft -> Mole Room", "reverse": "Mole Room -> Mine Shaft"},
        {"type": "BlueWarp", "forward": listed_warp},
        {"type": "BlueWarp", "forward": "Mole Room -> Mine Pad"},
    ]);
    let entrances = json!({
        "Quay -> Crypt Hall": {"region": "Mine Shaft", "from": "Cliff"},
        "Cliff -> Mine Shaft": {"region": "Crypt Hall", "from": "Quay"},
    });
    isle.with_rows("entrances", rows).spoiler(&json!({"settings": {}, "locations": {}, "entrances": entrances}))
}

fn landing() -> Json {
    json!({"region_name": "Landing", "exits": {"Crypt Pad": "True"}})
}

#[test]
fn a_warp_leads_out_of_the_dungeon_that_holds_its_boss() {
    let direct = json!({"Crypt Hall": "True", "Crypt Pad": "True"});
    let by_landing = json!({"Crypt Hall": "True", "Landing": "True"});
    let mut in_dungeon = landing();
    in_dungeon["dungeon"] = "Crypt".into();
    let isles = [
        swapped(&direct, &[], "Warden Room -> Crypt Pad"),
        swapped(&by_landing, &[landing()], "Landing -> Crypt Pad"),
        swapped(&by_landing, &[in_dungeon], "Landing -> Crypt Pad"),
        // Both sides of a diff may be read with one side's tables.
        swapped(&by_landing, &[landing()], "Warden Room -> Crypt Pad"),
        swapped(&direct, &[], "Landing -> Crypt Pad"),
    ];
    for (index, isle) in isles.iter().enumerate() {
        assert_eq!(isle.reach(&[]), ["Chest 1", "Crypt Urn"].map(String::from).into(), "isle {index}");
    }
}

#[test]
fn a_warp_that_no_boss_room_leads_to_is_refused() {
    let problems = swapped(&json!({"Crypt Hall": "True"}), &[landing()], "Landing -> Crypt Pad").errors();
    assert!(matches!(&problems[..], [only] if only.contains("cannot follow its boss")), "{problems:?}");
}

#[test]
fn a_region_may_provide_one_time_of_day() {
    let quay = |time: &str| {
        let fields =
            format!(r#""provides_time": "{time}", "locations": {{"Chest 0": "at_day", "Chest 1": "at_night"}}"#);
        Isle::new(&fields, "").set("shuffle_overworld_entrances", "true")
    };
    assert_eq!(quay("DAY").reach(&[]), ["Chest 0".to_owned()].into());
    assert_eq!(quay("DAMPE").reach(&[]), ["Chest 1".to_owned()].into());
    assert!(quay("DUSK").errors()[0].contains("no time of day `DUSK`"));
}

#[test]
fn a_boss_room_has_the_shortcuts_of_its_dungeon_through_a_region_between() {
    let isle = Isle::with_rule("region_has_shortcuts('Lair')").with_settings(&json!({"dungeon_shortcuts": []}));
    let bosses = json!([{"region_name": "Warden Room", "exits": {"Lair": "True"}}, {"region_name": "Lair"}]);
    isle.write("data/World/Bosses.json", &bosses.to_string());
    assert!(!isle.opens(&[]));
    assert!(isle.set("dungeon_shortcuts", "Crypt").opens(&[]));
}
