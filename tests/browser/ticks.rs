//! No tick is lost.

use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::page_of;

/// The count of each item that is ticked.
const HELD: &str = "Object.fromEntries(all('[data-item]').filter((row) => row.querySelector('input').checked)
    .map((row) => [row.querySelector('span').textContent, +(row.querySelector('[type=number]')?.value ?? 1)]))";
const TOKENS: &str = "[aria-label='Copies of Token']";

fn seed(first: &str, second: &str) -> String {
    format!(
        "start: Hall\ngoal: Bow and Hook and Token{{50}}
spots: {{Hall: {{locations: {{Chest: {first}, Pot: {second}, Web: Token}}}}}}"
    )
}

fn tick(browser: &mut Chromium, item: &str) {
    browser.eval(&format!("all('.inventory label').find((label) => label.textContent === {item:?}).click()"));
}

fn press(browser: &mut Chromium, button: &str) -> Value {
    browser.eval(&format!("all('button').find((button) => button.textContent === {button:?}).click(); {HELD}"))
}

#[test]
#[ignore = "needs chromium on PATH"]
fn ticks_belong_to_the_game_whatever_its_file_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page_of(&folder, "seed.html", &seed("Bow", "Hook")));
    tick(&mut browser, "Bow");
    browser.visit(&page_of(&folder, "seed.html", &seed("Hook", "Bow")));
    assert_eq!(browser.eval(HELD), json!({}));
    tick(&mut browser, "Hook");
    browser.visit(&page_of(&folder, "first.html", &seed("Bow", "Hook")));
    assert_eq!(browser.eval(HELD), json!({"Bow": 1}));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn two_tabs_keep_each_others_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let page = page_of(&folder, "seed.html", &seed("Bow", "Hook"));
    let mut browser = Chromium::open(&page);
    let first = browser.new_tab(&page);
    tick(&mut browser, "Bow");
    browser.switch_to(first);
    browser.expect(HELD, json!({"Bow": 1}));
    tick(&mut browser, "Hook");
    browser.visit(&page);
    assert_eq!(browser.eval(HELD), json!({"Bow": 1, "Hook": 1}));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn a_slip_of_the_hand_loses_nothing_or_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let page = page_of(&folder, "seed.html", &seed("Bow", "Hook"));
    let mut browser = Chromium::open(&page);
    tick(&mut browser, "Bow");
    browser.type_in(TOKENS, "37");
    let held = json!({"Bow": 1, "Token": 37});

    let [x, y] = browser.middle(&format!("document.querySelector({TOKENS:?})"));
    let top = browser.eval("scrollY");
    browser.call("Input.dispatchMouseEvent", json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": 120}));
    browser.expect(&format!("scrollY > {top}"), json!(true));
    assert_eq!(browser.eval(HELD), held);

    tick(&mut browser, "Token");
    assert_eq!(browser.eval(HELD), json!({"Bow": 1}));
    tick(&mut browser, "Token");
    assert_eq!(browser.eval(HELD), held);

    let everything = json!({"Bow": 1, "Hook": 1, "Token": 50});
    assert_eq!(press(&mut browser, "Tick all"), everything);
    assert_eq!(press(&mut browser, "Clear"), json!({}));
    browser.visit(&page);
    assert_eq!([press(&mut browser, "Undo"), press(&mut browser, "Undo")], [everything, held]);
    assert_eq!(browser.mishaps(), [] as [&Value; 0]);
}
