//! Lists what a logic database says, for `diff` to compare under every seed, layer, trick and amount of energy at once.
//!
//! It walks the JSON itself and leaves out only the keys named here, so a key that a later schema adds is compared.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::model::{Clause, Definition, FileId, Scope, Sources, Span};
use crate::read::json::span_within;

/// The keys that serve only Randovania's editor, its hints and its choice of doors to shuffle.
const IGNORED: [&str; 21] = [
    "schema_version",
    "description",
    "comment",
    "coordinates",
    "display_name",
    "ui_custom_name",
    "regions",
    "used_trick_levels",
    "require_documentation_above",
    "flatten_to_set_on_patch",
    "hint_feature_database",
    "hint_features",
    "custom_index_group",
    "exclude_from_dock_rando",
    "incompatible_dock_weaknesses",
    "dock_rando",
    "unsafe_target_in_distributor_wtw",
    "weakness_distributor",
    "default_weakness",
    "default_node",
    "name",
];

/// The types of node whose `extra` is all for the patcher.
const PLAIN_NODES: [&str; 4] = ["\"generic\"", "\"dock\"", "\"event\"", "\"hint\""];

/// The reader refuses a requirement that is deeper, if any layer in use has it.
const MAX_DEPTH: usize = 250;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Read down to its nodes in one pass, since the region files are nearly all of the text.
#[derive(Deserialize)]
struct Region<'a> {
    name: String,
    #[serde(borrow)]
    areas: BTreeMap<String, Area<'a>>,
}

#[derive(Deserialize)]
struct Area<'a> {
    #[serde(borrow)]
    nodes: BTreeMap<String, Object<'a>>,
}

/// The definitions of the header, which is the first of `sources`, and of the region files among the rest.
pub fn list(sources: &Sources) -> Vec<Definition> {
    let header = FileId::new(0);
    let mut lister = Lister { sources, file: header, bodies: HashMap::new(), templates: HashMap::new(), list: vec![] };
    lister.header(&object(&sources.files[header].text));
    for (file, source) in sources.files.iter_enumerated().skip(1) {
        lister.file = file;
        if let Ok(region) = serde_json::from_str(&source.text) {
            lister.region(&region);
        }
    }
    lister.list
}

/// Empty if `text` is anything else.
fn object(text: &str) -> Object<'_> {
    serde_json::from_str(text).unwrap_or_default()
}

fn member<'a>(owner: &Object<'a>, key: &str) -> Object<'a> {
    owner.get(key).map(|value| object(value.get())).unwrap_or_default()
}

fn parsed(value: &RawValue) -> Json {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().into())
}

/// On one line, whatever the order of its keys.
fn canonical(mut value: Json) -> String {
    value.sort_all_objects();
    value.to_string()
}

fn node_name(name: &Json) -> String {
    ["region", "area", "node"].map(|part| name[part].as_str().unwrap_or_default()).join("/")
}

struct Lister<'a> {
    sources: &'a Sources,
    file: FileId,
    bodies: HashMap<String, &'a RawValue>,
    templates: HashMap<String, Arc<Clause>>,
    list: Vec<Definition>,
}

impl<'a> Lister<'a> {
    fn header(&mut self, header: &Object<'a>) {
        let resources = member(header, "resource_database");
        let templates = member(&resources, "requirement_template");
        let bodies =
            templates.iter().filter_map(|(name, one)| Some((name.clone(), *object(one.get()).get("requirement")?)));
        self.bodies = bodies.collect();
        for (name, body) in
            templates.keys().filter_map(|name| Some((name, *self.bodies.get(name)?))).collect::<Vec<_>>()
        {
            self.property(name.clone(), &Scope::Helper, body);
        }
        for (key, value) in header.iter().filter(|(key, _)| !IGNORED.contains(&key.as_str())) {
            match key.as_str() {
                "resource_database" => self.resources(&resources),
                "dock_type_database" | "dock_weakness_database" => {
                    self.weaknesses(&member(&object(value.get()), "types"))
                }
                "victory_condition" => self.property("the goal".to_owned(), &Scope::Game, value),
                _ => self.property(format!("the game's {key}"), &Scope::Game, value),
            }
        }
    }

    fn resources(&mut self, resources: &Object<'a>) {
        for (kind, table) in resources {
            match kind.as_str() {
                // These count only through the requirements that name them.
                "requirement_template" | "events" | "tricks" | "damage" => {}
                "items" | "misc" | "versions" => {
                    for (name, resource) in object(table.get()) {
                        self.property(format!("{name} among the {kind}"), &Scope::Game, resource);
                    }
                }
                _ => self.property(format!("the game's {kind}"), &Scope::Game, table),
            }
        }
    }

    fn weaknesses(&mut self, types: &Object<'a>) {
        for (dock_type, listed) in types {
            for (name, weakness) in member(&object(listed.get()), "items") {
                let weakness = object(weakness.get());
                let own = weakness.iter().filter(|(key, _)| !matches!(key.as_str(), "lock" | "extra"));
                for (key, value) in own.filter(|(key, _)| !IGNORED.contains(&key.as_str())) {
                    self.property(format!("the {key} of the {dock_type} {name}"), &Scope::Game, value);
                }
                for (key, value) in member(&weakness, "lock") {
                    self.property(format!("the {key} of the lock on the {dock_type} {name}"), &Scope::Game, value);
                }
            }
        }
    }

    fn region(&mut self, region: &Region<'a>) {
        for (area_name, area) in &region.areas {
            for (name, node) in &area.nodes {
                self.node(&format!("{}/{area_name}", region.name), name, node);
            }
        }
    }

    fn node(&mut self, area: &str, name: &str, node: &Object<'a>) {
        let spot = format!("{area}/{name}");
        let is_plain = node.get("node_type").is_some_and(|node_type| PLAIN_NODES.contains(&node_type.get()));
        let targets = member(node, "connections");
        let leading = |to: String| (format!("{spot} ==> {to}"), Scope::Spot(spot.clone(), Some(to)));
        for (key, value) in node.iter().filter(|(key, _)| !IGNORED.contains(&key.as_str())) {
            match key.as_str() {
                "extra" if is_plain => {}
                "connections" => {
                    for (target, requirement) in &targets {
                        let (subject, scope) = leading(format!("{area}/{target}"));
                        self.property(subject, &scope, requirement);
                    }
                }
                "default_connection" => {
                    let (subject, scope) = leading(node_name(&parsed(value)));
                    self.list.push(Definition::value(subject, scope, self.span(value), "a dock".to_owned()));
                }
                _ => self.property(format!("the {key} of {spot}"), &Scope::Spot(spot.clone(), None), value),
            }
        }
        // Whether an event is joined to its pickup depends on the connections that are there, even impossible ones.
        for target in targets.keys() {
            let (subject, scope) = leading(format!("{area}/{target}"));
            self.list.push(Definition::value(subject, scope, self.span(targets[target]), "a connection".to_owned()));
        }
    }

    /// A requirement, or any other value. A key that is null is as one that is absent.
    fn property(&mut self, subject: String, scope: &Scope, written: &RawValue) {
        let (value, span) = (parsed(written), self.span(written));
        if value["type"].is_string() && !value["data"].is_null() {
            let rule = self.requirement(&value, 0);
            self.list.push(Definition::rule(subject, scope.clone(), span, rule));
        } else if !value.is_null() {
            self.list.push(Definition::value(subject, scope.clone(), span, canonical(value)));
        }
    }

    fn requirement(&mut self, requirement: &Json, depth: usize) -> Arc<Clause> {
        let data = &requirement["data"];
        let clause = match (requirement["type"].as_str(), data["items"].as_array(), data.as_str()) {
            (Some(joint @ ("and" | "or")), Some(items), _) => {
                let operands = items.iter().map(|item| self.requirement(item, depth + 1)).collect();
                Some(if joint == "and" { Clause::All(operands) } else { Clause::Any(operands) })
            }
            (Some("template"), _, Some(name)) => {
                self.template(name, depth).map(|body| Clause::Helper(name.into(), body))
            }
            (Some("node"), ..) => Some(Clause::AtLeast(format!("$visited(`{}`)", node_name(data)), 1)),
            (Some("resource"), ..) => threshold(data),
            _ => None,
        };
        Arc::new(clause.unwrap_or_else(|| Clause::AtLeast(canonical(requirement.clone()), 1)))
    }

    fn template(&mut self, name: &str, depth: usize) -> Option<Arc<Clause>> {
        if let Some(known) = self.templates.get(name) {
            return Some(known.clone());
        }
        let body = parsed(self.bodies.get(name).filter(|_| depth < MAX_DEPTH)?);
        let body = self.requirement(&body, depth + 1);
        Some(self.templates.entry(name.to_owned()).or_insert(body).clone())
    }

    fn span(&self, value: &RawValue) -> Option<Span> {
        span_within(self.file, &self.sources.files[self.file].text, value.get())
    }
}

/// Each kind of resource has names of its own, so all but items are marked with their kind.
fn threshold(data: &Json) -> Option<Clause> {
    let (kind, name, amount) = (data["type"].as_str()?, data["name"].as_str()?, data["amount"].as_i64()?);
    let held = match kind {
        "damage" => Clause::Damage(name.to_owned(), amount),
        "items" => Clause::AtLeast(name.to_owned(), amount.try_into().ok()?),
        _ => Clause::AtLeast(format!("{}:{name}", kind.trim_end_matches('s')), amount.try_into().ok()?),
    };
    Some(if data["negate"] == true { Clause::Not(held.into()) } else { held })
}
