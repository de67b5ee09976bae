//! The reader, checked by exact play on small games that the tests write.

mod definitions;
mod mistakes;
mod nodes;
mod presets;
mod resources;
mod seeds;
mod versions;

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::model::{Graph, LocationId, StepId};
use crate::play::{Play, State, WhatIf};
use crate::read::{LoadOptions, Problem, Reading};

/// A game of one region and one area, `Isle/Cove`. Play starts at `Beach`, and is won by the event `Won`.
struct Game {
    header: Json,
    region: Json,
    pickups: Json,
    seed: Option<Json>,
    options: LoadOptions,
}

fn all(items: impl IntoIterator<Item = Json>) -> Json {
    json!({"type": "and", "data": {"comment": null, "items": Vec::from_iter(items)}})
}

fn free() -> Json {
    all([])
}

fn need(kind: &str, name: &str, amount: i32) -> Json {
    json!({"type": "resource", "data": {"type": kind, "name": name, "amount": amount, "negate": false}})
}

fn item(name: &str) -> Json {
    need("items", name, 1)
}

fn negated(mut requirement: Json) -> Json {
    requirement["data"]["negate"] = true.into();
    requirement
}

fn template(name: &str) -> Json {
    json!({"type": "template", "data": name})
}

fn node_name(node: &str) -> Json {
    json!({"region": "Isle", "area": "Cove", "node": node})
}

fn table(names: &[&str]) -> Json {
    Json::Object(names.iter().map(|&name| (name.to_owned(), json!({"long_name": format!("The {name}")}))).collect())
}

impl Game {
    fn new() -> Self {
        let items = ["Oar", "Sail", "Motor", "Bow", "Arrow", "Bundle", "Heart", "Coat", "Shell1", "EFragment"];
        let header = json!({
            "schema_version": 34, "game": "blank", "regions": ["Isle.json"], "layers": ["default", "extra_pickups"],
            "resource_database": {
                "items": table(&items), "events": table(&["Won", "Tide"]), "tricks": table(&["Swim", "Swing"]),
                "damage": table(&["Cold"]), "versions": {"US": {"long_name": "NTSC"}}, "misc": table(&["Calm"]),
                "requirement_template": {}, "energy_tank_item_index": "Heart",
                "damage_reductions": [{"name": "Cold", "reductions": [{"name": "Coat", "quantity": 1, "multiplier": 0.5}]}],
            },
            "dock_type_database": {"types": {"door": {"items": {"Open": {"requirement": free(), "lock": null}}}}},
            "starting_location": node_name("Beach"), "victory_condition": need("events", "Won", 1), "minimal_logic": null,
        });
        let pickups = json!({
            "schema_version": 14,
            "standard_pickups": {
                "Oar": {"progression": ["Oar"]},
                "Boat Part": {"progression": ["Oar", "Sail", "Motor"], "preferred_location_category": "major"},
                "Bow": {"progression": ["Bow"], "ammo": ["Arrow"], "unlocks_ammo": true},
                "Heart Jar": {"progression": ["Heart"]},
                "Heart Piece": {"progression": ["EFragment"]},
            },
            "ammo_pickups": {"Quiver": {"items": ["Arrow"], "unlocked_by": "Bow", "temporary": "Bundle"}},
            "generated_pickups": {"Shell": {"name_template": "Sea Shell {i}", "progression": ["Shell{i}"]}},
        });
        let region = json!({"name": "Isle", "areas": {"Cove": {"nodes": {}}}});
        let mut game = Self { header, region, pickups, seed: None, options: LoadOptions::default() };
        game.node("Beach", "generic", json!({}));
        game
    }

    fn node(&mut self, name: &str, node_type: &str, fields: Json) -> &mut Self {
        let mut node = json!({"node_type": node_type, "heal": false, "layers": ["default"], "connections": {}});
        node.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.region["areas"]["Cove"]["nodes"][name] = node;
        self
    }

    fn connect(&mut self, from: &str, to: &str, requirement: Json) -> &mut Self {
        self.region["areas"]["Cove"]["nodes"][from]["connections"][to] = requirement;
        self
    }

    /// Adds a node that `Beach` leads to under `requirement`, with a free way back.
    fn branch(&mut self, name: &str, node_type: &str, fields: Json, requirement: Json) -> &mut Self {
        self.node(name, node_type, fields).connect("Beach", name, requirement).connect(name, "Beach", free())
    }

    /// Adds a plain node behind `requirement`.
    fn behind(&mut self, name: &str, requirement: Json) -> &mut Self {
        self.branch(name, "generic", json!({}), requirement)
    }

    fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.options.set.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Adds a seed with `placed` at the free nodes `Chest 0`, `Chest 1` and so on.
    fn randomize(&mut self, placed: &[&str]) -> &mut Self {
        let mut locations = Vec::new();
        for (index, pickup) in placed.iter().enumerate() {
            let name = format!("Chest {index}");
            self.branch(&name, "pickup", json!({"pickup_index": index, "location_category": "minor"}), free());
            locations.push(json!({"node_identifier": node_name(&name), "index": index, "pickup": pickup, "owner": 0}));
        }
        let configuration = json!({
            "trick_level": {"minimal_logic": false, "specific_levels": {}}, "damage_strictness": 1.0,
            "available_locations": {"randomization_mode": "full", "excluded_indices": []},
            "standard_pickup_configuration": {"pickups_state": {"Bow": {"included_ammo": [3]}}},
            "ammo_pickup_configuration": {"pickups_state": {"Quiver": {"ammo_count": [5], "requires_main_item": true}}},
            "logical_pickup_placement": "minimal", "dock_weakness_distributor": {"types_state": {}},
            "include_extra_pickups": false,
        });
        self.seed = Some(json!({
            "schema_version": 44,
            "info": {"presets": [{"schema_version": 121, "game": "blank", "configuration": configuration}]},
            "game_modifications": [{
                "starting_location": "Isle/Cove/Beach", "starting_equipment": {"pickups": []}, "locations": locations,
                "dock_connections": {}, "dock_weakness": {}, "game_specific": {},
            }],
        }));
        self
    }

    /// Makes the database and the seed those of the game `id`.
    fn rename(&mut self, id: &str) {
        self.header["game"] = id.into();
        self.seed.as_mut().unwrap()["info"]["presets"][0]["game"] = id.into();
    }

    fn preset(&mut self) -> &mut Json {
        &mut self.seed.as_mut().unwrap()["info"]["presets"][0]["configuration"]
    }

    fn world(&mut self) -> &mut Json {
        &mut self.seed.as_mut().unwrap()["game_modifications"][0]
    }

    fn read_edited(&self, edit: impl Fn(String) -> String) -> (Option<Graph>, Reading) {
        let mut reading = Reading::default();
        (self.with_files(edit, |folder, options| super::read(folder, options, &mut reading)), reading)
    }

    /// Writes the files, each as `edit` leaves its text, for `load` to read.
    fn with_files<T>(&self, edit: impl Fn(String) -> String, load: impl FnOnce(&Path, &LoadOptions) -> T) -> T {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, content: &Json| {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, edit(serde_json::to_string_pretty(content).unwrap())).unwrap();
            path
        };
        write("logic_database/header.json", &self.header);
        write("logic_database/Isle.json", &self.region);
        write("pickup_database/pickup-database.json", &self.pickups);
        let spoiler = self.seed.as_ref().map(|seed| write("seed.rdvgame", seed));
        load(&folder.path().join("logic_database"), &LoadOptions { spoiler, ..self.options.clone() })
    }

    fn graph(&self) -> Graph {
        let (graph, reading) = self.read_edited(|text| text);
        assert_eq!(reading.problems, Vec::<Problem>::new());
        graph.unwrap()
    }

    /// Starts a play with `have` besides the game's own starting items.
    fn play(&self, have: &[&str]) -> Walk {
        let mut graph = self.graph();
        for name in have {
            graph.start.have.push((graph.items.position(|item| item.name == *name).unwrap(), 1));
        }
        Walk { state: Play::new(&graph, &WhatIf::default()).start(), graph, what_if: WhatIf::default() }
    }
}

/// A play in progress. Each move says whether it was legal.
struct Walk {
    graph: Graph,
    what_if: WhatIf,
    state: State,
}

impl Walk {
    fn here(&self) -> &str {
        &self.graph.spots[self.state.position].name
    }

    fn step(&self, name: &str) -> Option<StepId> {
        self.graph.steps.position(|step| step.name == name)
    }

    fn take(&mut self, name: &str) -> bool {
        self.step(name).is_some_and(|step| Play::new(&self.graph, &self.what_if).take(&mut self.state, step).is_ok())
    }

    fn go(&mut self, node: &str) -> bool {
        self.take(&format!("{} ==> Isle/Cove/{node} (1)", self.here()))
    }

    fn can_go(&mut self, node: &str) -> bool {
        let before = self.state.clone();
        let legal = self.go(node);
        self.state = before;
        legal
    }

    fn collect(&mut self) -> bool {
        let name = self.here().to_owned();
        self.take(&name)
    }

    fn unlock(&mut self) -> bool {
        self.take(&format!("Unlock {}", self.here()))
    }

    /// Collects `node` and comes back to `Beach`.
    fn fetch(&mut self, node: &str) {
        assert!(self.go(node) && self.collect() && self.go("Beach"), "{node}");
    }

    fn energy(&self) -> i32 {
        self.state.values[self.graph.health.unwrap()]
    }

    fn wins(&self) -> bool {
        Play::new(&self.graph, &self.what_if).wins(&self.state)
    }
}
