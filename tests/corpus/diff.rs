//! `diff` and `snapshot` on real edits to real games.

use std::path::{Path, PathBuf};

use spotflood::{
    Analyzer, Diff, Direction, Game, LoadOptions, NeedsOptions, Options, Proof, Snapshot, SnapshotOptions, Version,
};
use tempfile::TempDir;

use crate::{corpus, expected_of_kind, strings};

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for path in from.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let target = to.join(path.file_name().unwrap());
        if path.is_dir() { copy(&path, &target) } else { std::fs::write(target, std::fs::read(path).unwrap()).unwrap() }
    }
}

/// A copy of a folder of the corpus, with others laid over it.
fn overlaid(folders: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    folders.iter().for_each(|from| copy(&corpus(from), folder.path()));
    folder
}

fn edit(file: PathBuf, change: impl Fn(&str) -> String) {
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(change(&text) != text, "{} is unchanged", file.display());
    std::fs::write(file, change(&text)).unwrap();
}

fn ocarina(seed: &str) -> LoadOptions {
    let mut load = LoadOptions::default();
    (load.spoiler, load.tables) = (Some(corpus(&format!("ootr/{seed}"))), Some(corpus("ootr/tables")));
    load
}

/// Compares two folders, and has `reach` confirm every witness on both.
fn confirmed(paths: [&Path; 2], load: &LoadOptions) -> Diff {
    let mut options = Options::default();
    options.budget = 0;
    let [old, new] = paths.map(|path| Version::load(path, load).unwrap());
    let diff = Diff::between(&old, &new, &options).unwrap();
    let varied = diff.variations.iter().map(|variation| (Vec::from_iter(variation.set.clone()), &variation.diff));
    for (set, diff) in varied.chain([(Vec::new(), &diff)]).filter(|(_, diff)| !diff.changes.is_empty()) {
        let mut load = load.clone();
        load.set = set;
        let games = paths.map(|path| Game::load(path, &load).unwrap());
        let mut reached = std::collections::BTreeMap::new();
        for change in &diff.changes {
            let witness = change.witness.clone().unwrap();
            options.have = witness.clone().into_iter().collect();
            let reach = || games.clone().map(|game| Analyzer::new(game, &options).unwrap().reach().locations);
            let is_reached =
                reached.entry(witness).or_insert_with(reach).each_ref().map(|all| all.contains(&change.location));
            let is_stricter = change.change == Direction::Stricter;
            assert_eq!(is_reached, [is_stricter, !is_stricter], "{change:?} with {:?}", load.set);
        }
    }
    diff
}

#[test]
#[ignore = "needs the corpus"]
fn real_fixes_to_ocarina_of_time_are_reported_in_the_right_direction() {
    for (name, change) in expected_of_kind("ootr", "change") {
        let text = |key: &str| change[key].as_str().unwrap();
        let [old, new] = ["before", "after"].map(|side| overlaid(&["ootr/data", &format!("ootr/{}/data", text(side))]));
        let diff = confirmed([old.path(), new.path()], &ocarina(text("seed")));
        let (gained, lost) = (strings(&change["gained_locations"]), strings(&change["lost_locations"]));
        let direction = if gained.is_empty() { Direction::Stricter } else { Direction::Looser };
        assert!(diff.proved && diff.changes.iter().all(|change| change.change == direction), "{name}: {diff}");
        for location in gained.iter().chain(&lost) {
            let found = diff.changes.iter().find(|change| change.location == *location).expect(location);
            let [cause] = found.causes[..] else { panic!("{name}: {diff}") };
            let file = diff.edits[cause].file.as_ref().unwrap();
            assert!(Path::new(file).ends_with(text("file").trim_start_matches("data/")), "{name}: {file}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn slow_real_edits_to_axiom_verge_2_are_found_and_only_loosen() {
    for name in ["ebih-exit-to-giguna-pillar", "uhrum-corridor-without-hook", "uhrum-missing-exit"] {
        let [old, new] = ["before", "after"]
            .map(|side| overlaid(&["logic-graph/AxiomVerge2", &format!("logic-graph/changes/{name}/{side}")]));
        let diff = confirmed([old.path(), new.path()], &LoadOptions::default());
        assert_eq!(diff.edits.len(), 1, "{name}: {diff}");
        assert!(diff.changes.iter().chain(&diff.spots).all(|change| change.change == Direction::Looser), "{name}");
        // In that corridor, the way by Wall West and Wall East needs only the rock to be broken as well.
        let proof = (name == "uhrum-corridor-without-hook").then_some(Proof::HarmlessEdits);
        assert_eq!((diff.proved, diff.proof), (proof.is_some(), proof), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_edit_that_the_seed_hides_is_compared_under_the_settings_that_show_it() {
    let cases = [
        (
            "World/Ice Cavern MQ.json",
            r#"Boots Chest": "is_adult"#,
            r#"Boots Chest": "Bow and is_adult"#,
            "mq_dungeons_mode",
        ),
        ("Glitched World/Overworld.json", r#"Left Chest": "True"#, r#"Left Chest": "Bow"#, "logic_rules"),
        ("World/Overworld.json", "logic_lab_diving and", "logic_lab_diving and Bow and", "logic_lab_diving"),
        ("LogicHelpers.json", "disable_trade_revert or plant_beans or", "disable_trade_revert or", "plant_beans"),
    ];
    for (file, from, to, setting) in cases {
        let new = overlaid(&["ootr/data"]);
        edit(new.path().join(file), |text| text.replacen(from, to, 1));
        let diff = confirmed([&corpus("ootr/data"), new.path()], &ocarina("seeds/beginner.json"));
        assert!(diff.differs && diff.changes.is_empty(), "{file}: {diff}");
        let shows = |variation: &spotflood::Variation| variation.set.contains_key(setting) && variation.diff.differs;
        assert!(diff.variations.iter().any(shows), "{file}: {diff}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn reordering_reports_nothing() {
    let is_same = |old: &str, new: &Path, load: &LoadOptions| {
        let diff = confirmed([&corpus(old), new], load);
        assert!(diff.proved && diff.proof == Some(Proof::SameSteps) && diff.variations.is_empty(), "{old}: {diff}");
    };
    let new = overlaid(&["ootr/data"]);
    edit(new.path().join("World/Overworld.json"), |text| {
        let inside = text.trim().trim_start_matches('[').trim_end_matches(']').trim_end().trim_end_matches('}');
        let regions: Vec<&str> = inside.rsplit("\n    },").collect();
        format!("[{}\n    }}]", regions.join("\n    },")).replace("is_adult and Bow", "Bow and is_adult")
    });
    is_same("ootr/data", new.path(), &ocarina("seeds/entrances_time.json"));

    let new = overlaid(&["logic-graph/AxiomVerge2"]);
    std::fs::rename(new.path().join("Amagi.yaml"), new.path().join("Zamagi.yaml")).unwrap();
    edit(new.path().join("Ebih.yaml"), |text| text.replace("$grab and $climb", "$climb and $grab"));
    is_same("logic-graph/AxiomVerge2", new.path(), &LoadOptions::default());

    let (game, mut load) = ("randovania/games/prime1/logic_database", LoadOptions::default());
    load.spoiler = Some(corpus("randovania/seeds/prime1/starter.rdvgame"));
    let folder = overlaid(&["randovania/games/prime1"]);
    let new = folder.path().join("logic_database");
    for file in ["header.json", "Chozo Ruins.json"] {
        edit(new.join(file), |text| reversed(serde_json::from_str(text).unwrap(), "").to_string());
    }
    is_same(game, &new, &load);
}

/// With its regions, areas, nodes and operands in the opposite order.
fn reversed(value: serde_json::Value, key: &str) -> serde_json::Value {
    use serde_json::Value::{Array, Object};
    match value {
        Array(members) if matches!(key, "regions" | "items") => {
            members.into_iter().rev().map(|one| reversed(one, "")).collect()
        }
        Object(members) => {
            let mut members: Vec<_> = members.into_iter().map(|(key, one)| (reversed(one, &key), key)).collect();
            if matches!(key, "areas" | "nodes" | "connections") {
                members.reverse();
            }
            members.into_iter().map(|(one, key)| (key, one)).collect()
        }
        other => other,
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_snapshot_of_ocarina_of_time_reads_back_and_shows_a_fix() {
    let load = ocarina("seeds/keysanity.json");
    let old = overlaid(&["ootr/data", "ootr/changes/mask_shop/before/data"]);
    let analyzer = Analyzer::new(Game::load(old.path(), &load).unwrap(), &Options::default()).unwrap();
    let stored: Snapshot = analyzer.snapshot(&SnapshotOptions::default()).to_string().parse().unwrap();
    let [stored, old, new] =
        [stored.into(), Version::load(old.path(), &load).unwrap(), Version::load(corpus("ootr/data"), &load).unwrap()];
    let changes = |old: &Version| {
        let diff = Diff::between(old, &new, &Options::default()).unwrap();
        diff.changes.into_iter().map(|change| (change.location, change.change)).collect::<Vec<_>>()
    };
    let (from_snapshot, from_game) = (changes(&stored), changes(&old));
    assert!(
        !from_snapshot.is_empty() && from_snapshot.iter().all(|change| from_game.contains(change)),
        "{from_snapshot:?}"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn a_snapshot_of_dread_is_small_and_a_small_edit_changes_little_of_it() {
    let (folder, mut options) = (overlaid(&["randovania/games/dread"]), Options::default());
    options.budget = 0;
    let game = folder.path().join("logic_database");
    let snapshot = || {
        let analyzer = Analyzer::new(Game::load(&game, &LoadOptions::default()).unwrap(), &options).unwrap();
        analyzer.snapshot(&SnapshotOptions::default()).to_string()
    };
    let old = snapshot();
    edit(game.join("Ferenia.json"), |text| text.replacen(r#""name": "Walljump""#, r#""name": "Movement""#, 1));
    let new = snapshot();
    assert!(old.len() < 500_000, "{}", old.len());
    assert_eq!(old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(), 1);
}

/// Replaces the `number`th of some places where `from` stands in a file of `folder`, spread over all of them.
fn mutate(folder: &Path, (from, to): (&str, &str), number: usize) {
    let mut files: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.is_file() && std::fs::read_to_string(file).unwrap().contains(from));
    files.sort();
    edit(files[number * 7 % files.len()].clone(), |text| {
        let places: Vec<usize> = text.match_indices(from).map(|(at, _)| at).collect();
        let at = places[number * 7919 % places.len()];
        [&text[..at], to, &text[at + from.len()..]].concat()
    });
}

#[test]
#[ignore = "needs the corpus"]
fn no_mutant_of_a_trick_damage_a_door_or_a_rule_passes_wrongly() {
    let amounts = [r#""amount": 2,"#, r#""amount": 3,"#, r#""amount": 50,"#, r#""amount": 49,"#];
    let prime = [
        (amounts[0], amounts[1]),
        (amounts[2], amounts[3]),
        (r#""type": "and""#, r#""type": "or""#),
        (r#""heal": true"#, r#""heal": false"#),
        (r#""default_dock_weakness": "Normal Door""#, r#""default_dock_weakness": "Ice Door""#),
    ];
    let mut ootr = LoadOptions::default();
    ootr.tables = Some(corpus("ootr/tables"));
    let games = [
        ("randovania/games/prime1/logic_database", "", LoadOptions::default(), &prime[..]),
        (
            "ootr/data",
            "World",
            ootr.clone(),
            &[("(logic_", "(False and logic_"), ("is_adult and", "is_child and"), (r#"": "True""#, r#"": "False""#)],
        ),
        ("ootr/data", "Glitched World", ootr, &[("is_adult and", "is_child and")]),
    ];
    let mutants: usize = std::env::var("SPOTFLOOD_MUTANTS").map_or(1, |count| count.parse().unwrap());
    let (mut options, mut caught, mut tried) = (Options::default(), 0, 0);
    options.budget = 0;
    for (game, inside, load, mutations) in games {
        let old = Version::load(corpus(game), &load).unwrap();
        let stored =
            Analyzer::new(old.game().unwrap().clone(), &options).unwrap().snapshot(&SnapshotOptions::default());
        let stored: Version = stored.to_string().parse::<Snapshot>().unwrap().into();
        for (number, &mutation) in mutations.iter().cycle().take(mutants * mutations.len()).enumerate() {
            let folder = overlaid(&[game]);
            mutate(&folder.path().join(inside), mutation, number);
            let new = Version::load(folder.path(), &load).unwrap();
            let [direct, checked] = [&old, &stored].map(|old| Diff::between(old, &new, &options).unwrap());
            assert_eq!(direct.differs, checked.differs, "{game}, mutant {number}: {direct}{checked}");
            (caught, tried) = (caught + usize::from(direct.differs), tried + 1);
            // The rule's other parts may absorb the edit. Every location must then need the same, with tricks too.
            for tricks in [0, 2, 5].into_iter().filter(|_| !direct.differs) {
                let mut load = load.clone();
                load.tricks = Some(tricks);
                let [old, new] = [&corpus(game), folder.path()].map(|path| {
                    let analyzer = Analyzer::new(Game::load(path, &load).unwrap(), &options).unwrap();
                    analyzer.all_needs(&NeedsOptions::default()).unwrap().locations
                });
                assert!(old == new, "{game}, mutant {number}");
            }
        }
    }
    println!("{caught} of {tried} mutants differ");
    assert!(2 * caught > tried, "{caught} of {tried}");
}
