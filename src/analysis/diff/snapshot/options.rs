//! The options that a snapshot was made with.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::analysis::Options;
use crate::read::LoadOptions;

/// Each goes by the name of its flag. Files are named from the folder that holds the game, with `/` between the parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recorded {
    spoiler: Option<String>,
    placement: Option<String>,
    settings: Option<String>,
    tables: Option<String>,
    after: Option<String>,
    set: Vec<(String, String)>,
    tricks: Option<u32>,
    have: Vec<(String, u32)>,
    without: Vec<String>,
    start: Option<String>,
    context: Vec<(String, String)>,
    avoid: Vec<String>,
    goal: Option<String>,
    overdraft: bool,
    budget: Option<u64>,
}

impl Recorded {
    pub fn new(game: &Path, load: &LoadOptions, options: &Options) -> Self {
        let file = |path: &Option<PathBuf>| path.as_deref().map(|path| relative(path, game));
        let Options { have, without, start, context, avoid, goal, overdraft, budget, .. } = options.clone();
        Self {
            spoiler: file(&load.spoiler),
            placement: file(&load.placement),
            settings: file(&load.settings),
            tables: file(&load.tables),
            after: file(&options.after),
            set: load.set.clone(),
            tricks: load.tricks,
            have,
            without,
            start,
            context,
            avoid,
            goal,
            overdraft,
            budget: (budget != Options::BUDGET).then_some(budget),
        }
    }

    /// Puts these in place of the options given, unless any of those says how to read the game or what to suppose.
    /// Returns whether that changed them.
    #[cfg(feature = "cli")]
    pub fn restore(&self, game: &Path, load: &mut LoadOptions, options: &mut Options) -> bool {
        let given = Self::new(game, load, options);
        if (Self { budget: None, ..given.clone() }) != Self::default() {
            return false;
        }
        let folder = if game.file_name().is_some() { game.with_file_name("") } else { game.join("..") };
        let files = [&self.spoiler, &self.placement, &self.settings, &self.tables, &self.after];
        [load.spoiler, load.placement, load.settings, load.tables, options.after] =
            files.map(|file| Some(folder.join(file.as_ref()?)));
        let Self { set, tricks, have, without, start, context, avoid, goal, overdraft, budget, .. } = self.clone();
        (load.set, load.tricks) = (set, tricks);
        let budget = given.budget.or(budget).unwrap_or(Options::BUDGET);
        *options = Options { have, without, start, context, avoid, goal, overdraft, budget, ..options.clone() };
        Self::new(game, load, options) != given
    }

    /// Those that were given, by name.
    pub fn entries(&self) -> Map<String, Json> {
        let Ok(Json::Object(mut entries)) = serde_json::to_value(self) else { return Map::new() };
        entries.retain(|_, value| !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty)));
        entries
    }

    pub fn insert(&mut self, name: String, value: &str) -> serde_json::Result<()> {
        let mut entries = self.entries();
        entries.insert(name, serde_json::from_str(value)?);
        *self = serde_json::from_value(entries.into())?;
        Ok(())
    }

    /// Those that bear on the answers, on one line. Files are compared by what they hold, and not by where they lie.
    pub fn suppositions(&self) -> String {
        let (spoiler, placement, settings, tables, after, budget) = Default::default();
        let entries = Self { spoiler, placement, settings, tables, after, budget, ..self.clone() }.entries();
        let each: Vec<String> = entries.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        if each.is_empty() { "none".to_owned() } else { each.join(", ") }
    }
}

fn relative(file: &Path, game: &Path) -> String {
    let [file, game] = [file, game].map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    let relative = game.parent().and_then(|folder| pathdiff::diff_paths(&file, folder)).unwrap_or(file);
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
