//! The keys and fixed words of the format. The JSON Schema is built from these lists.

use crate::model::{ItemKind, LocationRole};

/// The given keys, and those that any step may have.
macro_rules! step_keys {
    ($($own:literal),*) => {
        &[$($own,)* "to", "req", "price", "do", "key", "first_price", "lock", "before", "after", "or_stay", "millis",
            "seconds", "name", "source"]
    };
}

#[rustfmt::skip]
pub const TOP: &[&str] = &[
    "version", "name", "start", "goal", "have", "settings", "tricks", "context", "helpers", "collect", "spots", "areas",
    "anywhere", "pool", "fill", "items", "warps", "locks", "marks", "data", "health", "doing_without", "assumptions", "not_modelled", "$schema",
    "generated", "never_given",
];
pub const AREA: &[&str] = &["spots", "areas", "enter", "entering", "data", "name"];
pub const SPOT: &[&str] = &["exits", "locations", "actions", "enter", "entering", "data", "coord", "name", "saves"];
pub const EXIT: &[&str] = step_keys!["both", "back", "local"];
pub const LOCATION: &[&str] = step_keys!["item", "event", "same_as", "role", "forced"];
pub const ACTION: &[&str] = step_keys!["saves"];
/// What applies each time a step is taken, and so may differ on the way back.
pub const TERMS: &[&str] = &["req", "price", "do", "before", "after", "millis", "seconds"];
pub const LOCK: &[&str] = &["key", "first_price"];
pub const PRICE: &[&str] = &["amount", "upfront"];
pub const VARIABLE: &[&str] = &["start", "options", "max", "spot", "area", "clamp", "on_empty"];
pub const WORD_SETTING: &[&str] = &["options", "default"];
pub const TRICK: &[&str] = &["level", "max"];
pub const FILL: &[&str] =
    &["shuffle", "shuffle_in", "fixed", "only_in", "filler_only", "key_items", "locks", "lockable"];
pub const LOOSE_LOCK: &[&str] = &["key", "req", "count"];

pub const ITEM_KINDS: [(&str, ItemKind); 5] = [
    ("pickup", ItemKind::Pickup),
    ("event", ItemKind::Event),
    ("bundle", ItemKind::Bundle),
    ("hidden", ItemKind::Hidden),
    ("absent", ItemKind::Resource),
];
pub const ROLES: [(&str, LocationRole); 3] =
    [("check", LocationRole::Check), ("event", LocationRole::Event), ("hidden", LocationRole::Automatic)];

/// How `choice` is spelled.
pub fn word_for<T: PartialEq>(choices: &[(&'static str, T)], choice: T) -> &'static str {
    choices.iter().find(|(_, listed)| *listed == choice).map_or("", |&(word, _)| word)
}
