//! Works out the value of each setting from its layers: the table's default or the log's value, then the settings
//! file, then `--set`. Settings that another one disables are then reset, as the randomizer resets them.

use hashbrown::HashMap;
use serde_json::Value as Json;

use super::choices::{Choice, Origin};
use super::tables::{Disabling, SettingRow, Tables};
use crate::read::{Problem, Reading};

/// The flag that has the main settings drawn at random.
pub const RANDOMIZE: &str = "randomize_settings";

pub struct Layers {
    pub values: HashMap<String, Json>,
    /// What the log says, or without one the defaults.
    base: HashMap<String, Json>,
    /// The settings that the log lists. `None` without a log.
    logged: Option<Vec<String>>,
    given: HashMap<String, Choice>,
}

impl Layers {
    pub fn new(tables: &Tables, logged: Option<Vec<(String, Json)>>) -> Self {
        let unlisted = |row: &SettingRow| if logged.is_some() { row.if_absent.clone() } else { row.default.clone() };
        let mut base: HashMap<String, Json> =
            tables.settings.iter().map(|(name, row)| (name.clone(), unlisted(row))).collect();
        base.extend(logged.iter().flatten().cloned());
        let logged = logged.map(|logged| logged.into_iter().map(|(name, _)| name).collect());
        Self { values: base.clone(), base, logged, given: HashMap::new() }
    }

    pub fn give(&mut self, choice: Choice) {
        self.values.insert(choice.name.clone(), choice.value.clone());
        self.given.insert(choice.name.clone(), choice);
    }

    pub fn is_given(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    pub fn is_pinned(&self, name: &str) -> bool {
        self.given.get(name).is_some_and(|choice| choice.origin == Origin::Pinned)
    }

    /// Whether the user has a say in the setting. A file that repeats what the log says has none.
    pub fn is_chosen(&self, name: &str) -> bool {
        self.is_pinned(name) || self.values.get(name) != self.base.get(name)
    }

    /// A reset can disable a setting that comes earlier in the table. The randomizer makes two passes, and so does this.
    pub fn reset_disabled(&mut self, tables: &Tables, reading: &mut Reading) {
        for (name, row) in tables.settings.iter().chain(&tables.settings) {
            let disablings = tables.randomizer.disables.iter().filter(|disabling| disabling.settings.contains(name));
            let (active, idle): (Vec<&Disabling>, Vec<&Disabling>) =
                disablings.partition(|disabling| self.is_active(disabling));
            if !active.is_empty() {
                self.reset(name, row, &active, reading);
            } else if self.is_left_out_of_log(name) && idle.iter().any(|disabling| self.is_chosen(&disabling.when)) {
                // The user has enabled it. Its disabled value, such as no stones for a bridge of stones, was never meant.
                self.values.insert(name.clone(), row.default.clone());
            }
        }
    }

    /// Whether `name` was drawn at random, is in use, and is in neither the log nor the user's settings.
    pub fn is_unrecorded(&self, name: &String, tables: &Tables) -> bool {
        let disablings = tables.randomizer.disables.iter().filter(|disabling| disabling.settings.contains(name));
        let mut others = disablings.filter(|disabling| disabling.when != RANDOMIZE);
        self.base.get(RANDOMIZE) == Some(&Json::Bool(true))
            && self.base.contains_key(name)
            && self.is_left_out_of_log(name)
            && !others.any(|disabling| self.is_active(disabling))
    }

    fn is_active(&self, disabling: &Disabling) -> bool {
        self.values.get(&disabling.when).is_some_and(|value| disabling.applies(value))
    }

    fn is_left_out_of_log(&self, name: &String) -> bool {
        !self.is_given(name) && self.logged.as_ref().is_some_and(|logged| !logged.contains(name))
    }

    fn reset(&mut self, name: &str, row: &SettingRow, active: &[&Disabling], reading: &mut Reading) {
        let is_pinned = self.is_pinned(name);
        let Some(cause) = active.iter().find(|disabling| !is_pinned || self.is_pinned(&disabling.when)) else { return };
        // What a log has for a setting that was disabled all along is what the randomizer used, and may have drawn.
        let is_as_logged = self.logged.is_some() && active.iter().all(|disabling| !self.is_chosen(&disabling.when));
        let value = if is_as_logged { self.base[name].clone() } else { row.if_absent.clone() };
        // The randomizer's own files hold every setting, stale ones too. A shorter one was written to be obeyed.
        if let Some(choice) = self.given.remove(name)
            && choice.value != value
            && (is_pinned || !self.is_given(&cause.when))
        {
            let (when, is) = (&cause.when, &self.values[&cause.when]);
            let message = format!("`{name}` is ignored, since OoT Randomizer disables it when `{when}` is {is}");
            reading.report(Problem::warning("disabled-setting", choice.span, message).help(format!("change `{when}`")));
        }
        self.values.insert(name.to_owned(), value);
    }
}
