//! Finding things on a page.

use serde_json::{Value, json};
use spotflood::{Diff, Game, LoadOptions, Options};

use crate::chromium::Chromium;
use crate::{SHOWN, page_of};

const LOCATIONS: &str = ".locations [type=search]";
const GAME: &str = "start: Hut\ngoal: Bow\nhave: [Boots]\nareas:
  Alps: {spots: {Hut: {exits: [{to: Ford, both: true}], locations: {Bowl: Rope, Mat: {item: Coin, req: Bow}}}}}
  Vale: {spots: {Ford: {locations: {\"King's chest\": Bow, Weir: {item: Bow_Oil, req: Rope and Boots and Bow_Oil}}}}}";

#[test]
#[ignore = "needs chromium on PATH"]
fn the_best_names_come_first_and_hidden_contents_stay_hidden() {
    let folder = tempfile::tempdir().unwrap();
    let page = page_of(&folder, "game.html", GAME);
    let mut browser = Chromium::open(&page);
    assert_eq!(browser.eval("all('.starting li').map((item) => item.textContent)"), json!(["Boots"]));
    for typed in ["kings chest", "King’s"] {
        browser.type_in(LOCATIONS, typed);
        assert_eq!(browser.eval(SHOWN), json!(["Ford > King's chest"]));
    }
    browser.type_in(LOCATIONS, "bow");
    assert_eq!(
        browser.eval(SHOWN),
        json!(["Ford > King's chest", "Ford > Weir", "Hut > Bowl", "Hut > Mat", "The goal"])
    );

    browser.eval("all('.spoilers')[0].click()");
    assert_eq!(browser.eval(SHOWN), json!(["Hut > Bowl", "Hut > Mat", "The goal", "Ford > Weir"]));
    browser.visit(&page);
    assert_eq!(browser.eval("all('.contents').some((item) => item.checkVisibility())"), false);

    browser.type_in(".inventory [type=search]", "oil");
    let items = "all('[data-item] span').filter((name) => name.checkVisibility()).map((name) => name.textContent)";
    assert_eq!(browser.eval(items), json!(["Bow_Oil"]));
    assert_eq!(browser.mishaps(), [] as [&Value; 0]);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_search_and_the_filter_still_apply_after_going_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page_of(&folder, "game.html", GAME));
    browser.type_in(LOCATIONS, "hut");
    browser.press("Tab", 9);
    browser.press("ArrowDown", 40);
    assert_eq!(browser.eval(SHOWN), json!(["Hut > Bowl"]));
    browser.visit(&page_of(&folder, "other.html", GAME));
    browser.go_back();
    browser.expect(SHOWN, json!(["Hut > Bowl"]));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_long_need_unfolds_into_its_smallest_sets_and_indented_lines() {
    let ways: Vec<String> =
        (0..12).map(|way| format!("Long_Key_{way} and (Long_Map_{way} or Long_Rod_{way})")).collect();
    let game = format!(
        "start: A\ngoal: Gem\nspots: {{A: {{locations: {{Urn: {{item: Gem, req: Lamp and ({})}}}}}}}}",
        ways.join(" or ")
    );
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page_of(&folder, "game.html", &game));
    browser.resize(390, 844);
    browser.eval("all('.group .rows details')[0].open = true");
    assert_eq!(browser.eval("all('.group .sets li')[0].innerText"), "Long_Key_0, Long_Map_0");
    let lines = browser.eval("all('.group .formula')[0].innerText");
    let lines: Vec<&str> = lines.as_str().unwrap().lines().collect();
    assert!(lines.len() == 13 && lines[2].starts_with("     or  Long_Key"), "{lines:#?}");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 390);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_diff_has_every_change_under_any_settings_and_finds_it_by_place_file_and_rule() {
    let version = |file: &str, rule: &str, filler: &str| {
        let chests = |item: &str| (0..50).map(|at| (format!("Chest {at}"), json!(item))).collect::<Value>();
        let graph = json!({"start": "Hall", "goal": {"at": "Hall"}, "tricks": ["clip"], "spots": {
            "Hall": {"exits": [{"to": "Loft", "req": rule, "both": true}], "locations": chests(filler)},
            "Loft": {"locations": chests("Rope")}}});
        Game::parse(file, &format!("{graph:#}"), &LoadOptions::default()).unwrap().into()
    };
    let (old, new) = (version("old.json", "Hook", "Coin"), version("tower.json", "Hook or (clip and Rope)", "Rope"));
    let folder = tempfile::tempdir().unwrap();
    let (page, html) =
        (folder.path().join("diff.html"), Diff::between(&old, &new, &Options::default()).unwrap().html());
    assert!(!html.contains("--all"));
    std::fs::write(&page, html).unwrap();
    let mut browser = Chromium::open(&page);
    let mut found = |typed: &str| {
        browser.type_in("[type=search]", typed);
        browser.eval("all('.name').filter((name) => name.checkVisibility()).map((name) => name.textContent)")
    };
    assert_eq!(found("loft chest 49")[0], "Loft > Chest 49");
    assert_eq!(found("hall chest 49 coin"), json!(["Hall > Chest 49"]));
    for typed in ["tower.json", "(clip and rope)", "clip=true"] {
        assert_eq!(found(typed).as_array().unwrap().len(), 51, "{typed} finds the Loft and its chests");
    }
}
