//! The files of a logic database, as far as they bear on logic.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::read::json::{Entries, Text};

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Header<'a> {
    pub game: Text<'a>,
    pub regions: Vec<Text<'a>>,
    pub resource_database: Resources<'a>,
    /// Up to schema 33, `dock_weakness_database`.
    #[serde(alias = "dock_weakness_database")]
    pub dock_type_database: DockTypes<'a>,
    pub layers: Vec<Text<'a>>,
    pub starting_location: NodeName<'a>,
    pub victory_condition: Written<'a>,
    pub minimal_logic: Option<MinimalLogic<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Resources<'a> {
    pub items: Entries<'a, Resource<'a>>,
    pub events: Entries<'a, Resource<'a>>,
    pub tricks: Entries<'a, Resource<'a>>,
    pub damage: Entries<'a, Resource<'a>>,
    pub versions: Entries<'a, Resource<'a>>,
    pub misc: Entries<'a, Resource<'a>>,
    pub requirement_template: Entries<'a, Template<'a>>,
    pub damage_reductions: Vec<Reductions<'a>>,
    /// The short name of the item that raises health.
    pub energy_tank_item_index: Text<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Resource<'a> {
    pub long_name: Text<'a>,
    #[serde(default)]
    pub extra: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Template<'a> {
    pub requirement: Written<'a>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Reductions<'a> {
    /// The kind of damage.
    pub name: Text<'a>,
    pub reductions: Vec<Reduction<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Reduction<'a> {
    /// The item that gives it, if it needs one.
    pub name: Option<Text<'a>>,
    /// Schema 31 has none.
    #[serde(default = "one")]
    pub quantity: i32,
    pub multiplier: f64,
}

fn one() -> i32 {
    1
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct MinimalLogic<'a> {
    pub items_to_exclude: Vec<Exclusion<'a>>,
    pub custom_item_amount: Vec<CustomAmount<'a>>,
    pub events_to_exclude: Vec<Exclusion<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Exclusion<'a> {
    pub name: Text<'a>,
    /// A pickup. If it is not shuffled, the exclusion does not apply.
    pub when_shuffled: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct CustomAmount<'a> {
    pub name: Text<'a>,
    pub value: u16,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct DockTypes<'a> {
    pub types: Entries<'a, DockType<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct DockType<'a> {
    pub items: Entries<'a, Weakness<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Weakness<'a> {
    pub requirement: Written<'a>,
    pub lock: Option<DockLock<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct DockLock<'a> {
    pub lock_type: FromBehind,
    pub requirement: Written<'a>,
}

/// How a lock is opened from the other side of its door.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum FromBehind {
    #[serde(rename = "front-blast-back-free-unlock")]
    Free,
    #[serde(rename = "front-blast-back-blast")]
    Blast,
    #[serde(rename = "front-blast-back-if-matching")]
    IfMatching,
    #[serde(rename = "front-blast-back-impossible")]
    Impossible,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Region<'a> {
    pub name: Text<'a>,
    pub areas: Entries<'a, Area<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Area<'a> {
    /// Where the game puts a player who arrives by no dock.
    pub default_node: Option<Text<'a>>,
    pub nodes: Entries<'a, Node<'a>>,
}

/// The fields of every type of node in one record, since a tagged enum would be buffered and lose its positions.
#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Node<'a> {
    pub node_type: NodeType,
    pub heal: bool,
    pub layers: Vec<Text<'a>>,
    #[serde(default)]
    pub valid_starting_location: bool,
    pub connections: Entries<'a, Written<'a>>,
    pub pickup_index: Option<u32>,
    pub location_category: Option<Category>,
    pub event_name: Option<Text<'a>>,
    pub dock_type: Option<Text<'a>>,
    pub default_connection: Option<NodeName<'a>>,
    pub default_dock_weakness: Option<Text<'a>>,
    pub override_default_open_requirement: Option<Written<'a>>,
    pub override_default_lock_requirement: Option<Written<'a>>,
    pub requirement_to_collect: Option<Written<'a>>,
    pub network: Option<Text<'a>>,
    pub is_unlocked: Option<Written<'a>>,
    pub requirement_to_activate: Option<Written<'a>>,
    pub extra: Option<&'a RawValue>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeType {
    Generic,
    Pickup,
    Event,
    Dock,
    Hint,
    ConfigurableNode,
    TeleporterNetwork,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Major,
    Minor,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct NodeName<'a> {
    pub region: Text<'a>,
    pub area: Text<'a>,
    pub node: Text<'a>,
}

impl NodeName<'_> {
    pub fn full(&self) -> String {
        [&*self.region, &*self.area, &*self.node].join("/")
    }
}

/// A requirement and its text. A malformed one is kept, so that it does not hide the file's other mistakes.
pub struct Written<'a> {
    pub text: &'a str,
    pub parsed: serde_json::Result<Requirement<'a>>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Written<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self { text, parsed: serde_json::from_str(text) })
    }
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a", tag = "type", content = "data", rename_all = "snake_case", expecting = "a requirement")]
pub enum Requirement<'a> {
    And(Operands<'a>),
    Or(Operands<'a>),
    Template(Text<'a>),
    Resource(Threshold<'a>),
    Node(NodeName<'a>),
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Operands<'a> {
    pub items: Vec<Requirement<'a>>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
pub struct Threshold<'a> {
    #[serde(rename = "type")]
    pub kind: ResourceKind,
    pub name: Text<'a>,
    pub amount: i32,
    pub negate: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ResourceKind {
    Items,
    Events,
    Tricks,
    Damage,
    Versions,
    Misc,
}
