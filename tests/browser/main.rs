//! Opens reports in headless Chromium, from local files.
#![cfg(unix)]

mod chromium;
mod figures;
mod search;
mod ticks;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;
use spotflood::{Analyzer, Game, LoadOptions, Options, ReportOptions};
use tempfile::TempDir;

use self::chromium::Chromium;

const TIDEWRACK: &str = "graphs/tidewrack.yaml";
const LIT: &str = "all('.group .lit .name').map((name) => name.textContent).sort()";
const SHOWN: &str = "all('#tracker .name').filter((name) => name.checkVisibility()).map((name) => name.textContent)";

fn game(path: &str) -> Game {
    Game::load(Path::new(env!("CARGO_MANIFEST_DIR")).join(path), &LoadOptions::default()).unwrap()
}

fn page(folder: &TempDir, path: &str, options: &Options) -> PathBuf {
    let file = folder.path().join(format!("{}.html", folder.path().read_dir().unwrap().count()));
    let mut report = ReportOptions::default();
    report.no_softlock = true;
    std::fs::write(&file, game(path).report(options, &report).unwrap().html()).unwrap();
    file
}

/// Writes the report of a graph file that has this `text`.
fn page_of(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let (file, game) = (folder.path().join(name), Game::parse("game.yaml", text, &LoadOptions::default()).unwrap());
    std::fs::write(&file, game.report(&Options::default(), &ReportOptions::default()).unwrap().html()).unwrap();
    file
}

fn reach(game: &Game, options: &Options, have: impl IntoIterator<Item = (String, u32)>) -> Vec<String> {
    let mut options = options.clone();
    options.have.extend(have.into_iter().filter(|&(_, copies)| copies > 0));
    Analyzer::new(game.clone(), &options).unwrap().reach().locations
}

/// Every example, and the largest from other starts too.
fn cases(folder: &TempDir) -> Vec<(String, Options)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let puzzles =
        root.join("graphs/puzzles").read_dir().unwrap().map(|file| file.unwrap().path().display().to_string());
    let others = ["graphs/bellfoundry.yaml", "tests/fixtures/everything.yaml", "tests/fixtures/markup.yaml", TIDEWRACK];
    let paths = puzzles.filter(|path| path.ends_with(".yaml")).chain(others.map(String::from));
    let mut cases: Vec<(String, Options)> = paths.map(|path| (path, Options::default())).collect();
    cases.sort_by(|first, second| first.0.cmp(&second.0));
    let (mut supplied, mut later) = (Options::default(), Options::default());
    supplied.have = vec![("Purse".to_owned(), 1), ("Deep_Lung".to_owned(), 1)];
    supplied.without = vec!["Cutlass".to_owned(), "Abbot_Laid".to_owned()];
    let route = std::fs::read_to_string(root.join("graphs/tidewrack.route.txt")).unwrap();
    let half = folder.path().join("route.txt");
    std::fs::write(&half, route.lines().take(20).collect::<Vec<&str>>().join("\n")).unwrap();
    later.after = Some(half);
    cases.extend([supplied, later].map(|options| (TIDEWRACK.to_owned(), options)));
    cases
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_tracker_lights_just_what_reach_lists() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), ChaCha8Rng::seed_from_u64(1));
    let mut browser = Chromium::open(&page(&folder, TIDEWRACK, &Options::default()));
    let mut outcomes: BTreeSet<Vec<String>> = BTreeSet::new();
    for (path, options) in cases(&folder) {
        browser.visit(&page(&folder, &path, &options));
        let items =
            browser.eval("all('[data-item]').map((row) => [row.querySelector('span').textContent, +row.dataset.most])");
        let (game, items): (Game, Vec<(String, u32)>) = (game(&path), serde_json::from_value(items).unwrap());
        let rounds = 3 * items.len() as u32 + 1;
        for round in 0..=rounds {
            let mut count = |most: u32| if dice.next_u32() % rounds < round { 1 + dice.next_u32() % most } else { 0 };
            let counts: Vec<u32> = items.iter().map(|&(_, most)| count(most)).collect();
            let lit = browser.eval(&format!(
                "all('[data-item]').forEach((row, at) => {{
                    const [count, [tick, copies]] = [{counts:?}[at], all('input', row)];
                    if (tick.checked !== count > 0) tick.click();
                    if (copies && count) {{ copies.value = count; copies.dispatchEvent(new Event('input')); }}
                }}); {LIT}"
            ));
            let reached = reach(&game, &options, items.iter().map(|(name, _)| name.clone()).zip(counts.clone()));
            assert_eq!(lit, json!(reached), "{path}: {items:?} at {counts:?}");
            outcomes.insert(reached);
        }
        assert_eq!(browser.eval("[window.ran ?? 0, document.images.length]"), json!([0, 0]), "a name ran as markup");
    }
    assert!(outcomes.len() > 50, "{} outcomes test too little", outcomes.len());
    assert_eq!(browser.mishaps(), [] as [&serde_json::Value; 0]);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn it_works_by_keyboard_and_keeps_its_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let page = page(&folder, TIDEWRACK, &Options::default());
    let mut browser = Chromium::open(&page);
    let tab_to = |browser: &mut Chromium, label: &str| {
        let is_there = format!(
            "[document.activeElement.ariaLabel, document.activeElement.labels?.[0]?.textContent].includes({label:?})"
        );
        let mut presses = 0..100;
        while browser.eval(&is_there) != true {
            assert!(presses.next().is_some(), "Tab never comes to {label}");
            browser.press("Tab", 9);
        }
    };
    tab_to(&mut browser, "Lantern");
    browser.press(" ", 32);
    tab_to(&mut browser, "Copies of Purse");
    (0..2).for_each(|_| browser.press("ArrowUp", 38));
    browser.press("Enter", 13);
    let held = BTreeMap::from([("Lantern".to_owned(), 1), ("Purse".to_owned(), 2)]);
    let expected = json!(reach(&game(TIDEWRACK), &Options::default(), held));
    assert_eq!(browser.eval(LIT), expected);

    tab_to(&mut browser, "Search locations, items and needs");
    browser.call("Input.insertText", json!({"text": "SHORE deep lung"}));
    assert_eq!(browser.eval(SHOWN), json!(["Blowhole > Ledge"]));
    browser.press("Tab", 9);
    browser.press("ArrowDown", 40);
    assert_eq!(browser.eval(SHOWN), json!([]), "the ledge is not within reach");

    browser.visit(&page);
    assert_eq!(browser.eval(LIT), expected);
    assert_eq!(browser.mishaps(), [] as [&serde_json::Value; 0]);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn it_fits_a_phone_in_light_and_dark() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Chromium::open(&page(&folder, TIDEWRACK, &Options::default()));
    browser.resize(320, 640);
    assert_eq!(browser.eval("all('#map .zoom')[0].checked"), true, "the map is too small to read");
    browser.eval("all('details').forEach((part) => (part.open = true)); all('.zoom')[0].click()");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 320);
    let overflowing = "all('[data-node]').filter((node) =>
        all('text', node).some((text) => text.getBBox().width > node.querySelector('rect').getBBox().width)).length";
    assert_eq!(browser.eval(overflowing), 0, "lettering runs out of its box");
    for (scheme, is_light) in [("light", true), ("dark", false)] {
        browser.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        let colours =
            "[['body', 'backgroundColor'], ['.place rect', 'fill'], ['body', 'color'], ['.place .label', 'fill']]
            .map(([part, paint]) => getComputedStyle(all(part)[0])[paint].match(/\\d+/)[0] > 128)";
        assert_eq!(browser.eval(colours), json!([is_light, is_light, !is_light, !is_light]), "{scheme}");
    }
}
