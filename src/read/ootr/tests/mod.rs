//! Tests on Lantern Isle, a small world in OoT Randomizer's format that each test builds in memory.

mod definitions;
mod meaning;
mod mistakes;
mod multiworld;
mod settings;
mod twin;
mod versions;
mod warps;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::model::{Graph, LocationRole};
use crate::play::{Play, WhatIf};
use crate::read::{Files, LoadOptions, MemoryFiles, Reading};

const HELPERS: &str = r#"{
    # Ages.
    "is_child": "age == 'child'",
    "is_adult": "age == 'adult'",
    "Lamp": "'Lamp' or Buy_Lamp",
    "can_play(tune)": "Ocarina and tune and has_all_notes_for_song(tune)",
    "can_wield(tool)": "(tool == Oar and is_adult and tool)
        or (tool == Lamp and tool)",
    "can_unlock(place)": "('Small Key (place)', 2)"
}"#;

const CRYPT: &str = r#"[
    {"region_name": "Crypt Hall", "dungeon": "Crypt", "savewarp": "Quay -> Crypt Hall",
     "locations": {"Crypt Urn": "True"}, "exits": {"Quay": "True", "Warden Room": "True"}}
]"#;

const CRYPT_MQ: &str = r#"[{"region_name": "Crypt Hall", "dungeon": "Crypt", "locations": {"Crypt MQ Urn": "True"}}]"#;

const BOSSES: &str =
    r#"[{"region_name": "Warden Room", "locations": {"Warden": "Oar"}, "exits": {"Crypt Hall": "True"}}]"#;

struct Isle {
    files: RefCell<MemoryFiles>,
    options: LoadOptions,
}

impl Isle {
    /// The isle with a root that leads to a quay, whose other fields are `quay`, and then any `others`.
    fn new(quay: &str, others: &str) -> Self {
        let isle = Self { files: RefCell::default(), options: LoadOptions::default() };
        let root =
            r#"{"region_name": "Root", "hint": "ROOT", "exits": {"Quay": "age == starting_age or Time_Travel"}}"#;
        let overworld =
            format!("[{root},\n{{\"region_name\": \"Quay\", \"hint\": \"BAY_OF_LANTERNS\",\n{quay}}}{others}]");
        isle.write("data/World/Overworld.json", &overworld);
        isle.write("data/World/Bosses.json", BOSSES);
        isle.write("data/World/Crypt.json", CRYPT);
        isle.write("data/World/Crypt MQ.json", CRYPT_MQ);
        isle.write("data/LogicHelpers.json", HELPERS);
        for (name, table) in tables() {
            isle.write(&format!("tables/{name}.json"), &table.to_string());
        }
        isle
    }

    /// The isle with one chest on the quay, whose rule is on line 3 of `Overworld.json`.
    fn with_rule(rule: &str) -> Self {
        Self::new(&format!(r#""locations": {{"Chest 0": "{rule}"}}"#), "")
    }

    fn write(&self, path: &str, text: &str) {
        self.files.borrow_mut().insert(path, text);
    }

    fn text(&self, path: &str) -> String {
        std::io::read_to_string(self.files.borrow().open(Path::new(path)).unwrap()).unwrap()
    }

    /// Adds `rows` to a table: members to an object, or elements to a list.
    fn with_rows(self, table: &str, rows: Json) -> Self {
        let path = format!("tables/{table}.json");
        let mut table: Json = serde_json::from_str(&self.text(&path)).unwrap();
        match (&mut table, rows) {
            (Json::Object(table), Json::Object(rows)) => table.extend(rows),
            (Json::Array(table), Json::Array(rows)) => table.extend(rows),
            (table, rows) => panic!("{rows} cannot be added to {table}"),
        }
        self.write(&path, &table.to_string());
        self
    }

    /// Adds settings, each with its default.
    fn with_settings(self, defaults: &Json) -> Self {
        self.with_rows("settings", setting_rows(defaults))
    }

    fn with_items(self, names: &[&str]) -> Self {
        self.with_rows(
            "items",
            names.iter().map(|&name| (name, json!({"type": "Item", "advancement": true}))).collect(),
        )
    }

    fn settings_file(mut self, settings: &Json) -> Self {
        self.write("settings.sav", &settings.to_string());
        self.options.settings = Some("settings.sav".into());
        self
    }

    /// How many of an item the game starts with.
    fn starts_with(&self, name: &str) -> u32 {
        let graph = self.graph();
        graph.start.have.iter().filter(|&&(item, _)| graph.items[item].name == name).map(|&(_, copies)| copies).sum()
    }

    fn set(mut self, name: &str, value: &str) -> Self {
        self.options.set.push((name.to_owned(), value.to_owned()));
        self
    }

    fn spoiler(mut self, log: &Json) -> Self {
        self.write("log.json", &serde_json::to_string_pretty(log).unwrap());
        self.options.spoiler = Some("log.json".into());
        self
    }

    fn load_options(&self) -> LoadOptions {
        LoadOptions { files: Some(Arc::new(self.files.borrow().clone())), ..self.options.clone() }
    }

    /// The graph, and each problem as `FILE:LINE id: message (help)`.
    fn read(&self) -> (Option<Graph>, Vec<String>) {
        let mut reading = Reading { files: self.load_options().files(), ..Reading::default() };
        let graph = super::read(Path::new("data"), &self.options, &mut reading);
        let problems = reading.problems.iter().map(|problem| {
            let place = problem.span.map(|span| {
                let file = reading.sources.path(span).rsplit(['/', '\\']).next().unwrap();
                format!("{file}:{} ", reading.sources.line(span))
            });
            let help = problem.usage.as_ref().or(problem.help.as_ref()).map(|help| format!(" ({help})"));
            format!("{}{}: {}{}", place.unwrap_or_default(), problem.id, problem.message, help.unwrap_or_default())
        });
        (graph, problems.collect())
    }

    fn graph(&self) -> Graph {
        let (graph, problems) = self.read();
        assert_eq!(problems, [""; 0]);
        graph.unwrap()
    }

    fn errors(&self) -> Vec<String> {
        let (graph, problems) = self.read();
        assert!(graph.is_none(), "it loaded");
        problems
    }

    /// The checks that can be visited when starting with `items` as well.
    fn reach(&self, items: &[(&str, u32)]) -> BTreeSet<String> {
        let mut graph = self.graph();
        for &(name, copies) in items {
            graph.start.have.push((graph.items.position(|item| item.name == name).unwrap(), copies));
        }
        visited_checks(&graph)
    }

    fn opens(&self, items: &[(&str, u32)]) -> bool {
        self.reach(items).contains("Chest 0")
    }
}

/// Takes every step from every place and context found, with one growing inventory, until nothing changes.
fn visited_checks(graph: &Graph) -> BTreeSet<String> {
    let play = Play::new(graph, &WhatIf::default());
    let mut state = play.start();
    let mut found = vec![(state.position, state.values.clone())];
    loop {
        let before = (found.len(), state.flags.count_ones(..));
        for (spot, values) in found.clone() {
            for step in play.candidates(spot) {
                (state.position, state.values) = (spot, values.clone());
                if play.take(&mut state, step).is_ok() && !found.contains(&(state.position, state.values.clone())) {
                    found.push((state.position, state.values.clone()));
                }
            }
        }
        if before == (found.len(), state.flags.count_ones(..)) {
            let visited = graph
                .locations
                .iter()
                .filter(|location| location.role == LocationRole::Check && state.flag(location.flag));
            return visited.map(|location| location.name.clone()).collect();
        }
    }
}

fn tables() -> [(&'static str, Json); 5] {
    let mut locations = json!({
        "Crypt Urn": {"type": "Pot", "vanilla_item": "Small Key (Crypt)"},
        "Crypt MQ Urn": {"type": "Pot", "vanilla_item": "Pebble"},
        "Warden": {"type": "Event", "vanilla_item": "Triforce"},
        "Stall": {"type": "Shop", "vanilla_item": "Buy Lamp"},
        "Spider": {"type": "GS Token", "vanilla_item": "Pebble"},
    });
    for number in 0..8 {
        locations[format!("Chest {number}")] = json!({"type": "Chest", "vanilla_item": null});
    }
    let mut items = json!({
        "Pebble": {"type": "Item", "advancement": false},
        "Buy Lamp": {"type": "Shop", "advancement": true},
        "Small Key (Crypt)": {"type": "SmallKey", "advancement": true},
        "Small Key Ring (Crypt)": {"type": "SmallKeyRing", "advancement": true, "also_gives": {"Small Key (Crypt)": 10}},
        "Heart Container": {"type": "Item", "advancement": true, "also_gives": {"Piece of Heart": 4}},
    });
    for name in
        ["Oar", "Lamp", "Ocarina", "Suns Song", "Time Travel", "Triforce", "Piece of Heart", "Progressive Wallet"]
    {
        items[name] = json!({"type": "Item", "advancement": true});
    }
    for name in ["Jet", "Opal", "Amber"] {
        items[name] = json!({"type": "DungeonReward", "advancement": true, "group": "stone"});
    }
    for name in ["A", "C up", "C down", "C left", "C right"] {
        items[format!("Ocarina {name} Button")] =
            json!({"type": "Item", "advancement": true, "group": "ocarina_button"});
    }
    let entrances = json!([
        {"type": "Dungeon", "forward": "Quay -> Crypt Hall", "reverse": "Crypt Hall -> Quay"},
        {"type": "Interior", "forward": "Quay -> Hut", "reverse": "Hut -> Quay"},
        {"type": "Interior", "forward": "Cliff -> Tower", "reverse": "Tower -> Cliff"},
    ]);
    let defaults = json!({
        "starting_age": "child", "starting_items": {}, "allowed_tricks": [], "bridge": "open", "bridge_stones": 2,
        "shuffle_smallkeys": "dungeon", "shuffle_overworld_entrances": false, "mq_dungeons_mode": "vanilla",
        "mq_dungeons_specific": [], "logic_no_night_tokens_without_suns_song": false,
    });
    let mut settings = setting_rows(&defaults);
    settings["shuffle_smallkeys"]["options"] = json!(["dungeon", "keysanity", "remove", "vanilla"]);
    [
        ("locations", locations),
        ("items", items),
        ("entrances", entrances),
        ("tricks", json!(["logic_swim"])),
        ("settings", settings),
    ]
}

fn setting_rows(defaults: &Json) -> Json {
    let rows = defaults.as_object().unwrap().iter().map(|(name, default)| {
        (name, json!({"default": default, "if_absent": if default.is_number() { json!(0) } else { default.clone() }}))
    });
    rows.collect()
}
