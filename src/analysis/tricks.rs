//! Makes tricks variables. Compiling folds settings away, so each is first rewritten as the count of a hidden item.

use crate::model::{Graph, ItemId, ItemKind, SettingId, Value};

/// A trick whose level is the count of an item.
#[derive(Clone, Copy, Debug)]
pub struct Trick {
    pub item: ItemId,
    /// The level that it had as a setting.
    pub level: u32,
    pub top: u32,
}

/// A copy of `graph` in which `settings` are items, of which the player starts with none. Other ids stay the same.
pub fn open_settings(graph: &Graph, settings: &[SettingId]) -> (Graph, Vec<Trick>) {
    let mut opened = graph.clone();
    let mut tricks = Vec::new();
    for &id in settings {
        let setting = &graph.settings[id];
        let mut name = setting.name.clone();
        while opened.items.iter().any(|item| item.name == name) {
            name += " (trick)";
        }
        let item = opened.add_item(name, ItemKind::Hidden, None);
        opened.exprs.redefine(Value::Setting(id), Value::Count(item));
        let level = setting.value.max(0) as u32;
        tricks.push(Trick { item, level, top: level.max(setting.trick.unwrap_or(1).max(0) as u32) });
    }
    (opened, tricks)
}
