//! Readers: one folder for each format, each lowering its files to a [`Graph`].

mod collect_loops;
mod files;
mod graph_file;
mod hints;
mod json;
mod load;
mod logic_graph;
mod logic_tests;
mod memo;
mod multiworld;
mod ootr;
mod placement;
mod problem;
mod randovania;
mod reading;
mod route;
mod rule;
mod yaml;

use std::path::PathBuf;
use std::sync::Arc;

pub use files::{DiskFiles, Files, MemoryFiles};
#[cfg(feature = "cli")]
pub use graph_file::graph_file_schema;
pub use graph_file::{ITEM_KINDS, ROLES, word_for};
pub use hints::has_part;
#[cfg(feature = "cli")]
pub use load::folder_markers;
pub use load::{load, load_text};
#[cfg(feature = "cli")]
pub use ootr::export_tables;
#[cfg(test)]
pub use rule::camel_case;
pub use rule::is_bare_name;

pub use logic_tests::{Aspect, Assertion, Setup, TestFile, Text, WrittenTest, read_tests};
pub use placement::VERSION as PLACEMENT_VERSION;
pub(crate) use problem::{Level, Problem, suggest};
pub use reading::{Reading, SHOWN_PROBLEMS, as_seen};
pub use route::{Instruction, Order, RouteLine, route_lines};
pub use rule::{Expr, Form, parse as parse_rule};
#[cfg(feature = "cli")]
pub use yaml::top_keys;

/// What to read besides the graph itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// A `.rdvgame` or an OoT Randomizer spoiler log.
    pub spoiler: Option<PathBuf>,
    /// A file of where the items lie, as fill and design write it. It overrides the game and the spoiler.
    pub placement: Option<PathBuf>,
    /// A settings file.
    pub settings: Option<PathBuf>,
    /// Settings, tricks and rule variants by name. These override the settings file and the spoiler.
    pub set: Vec<(String, String)>,
    /// The level of every trick that `set` does not name. A trick that has no levels is on at 1 or more.
    pub tricks: Option<u32>,
    /// Where OoT Randomizer's tables are, if not in `tables` beside its `data` folder.
    pub tables: Option<PathBuf>,
    /// Where every file is read from, if not from the disk.
    pub files: Option<Arc<dyn Files>>,
    /// Keep the tests of settings that a reader would fold away: see `model::Switch`.
    pub(crate) keep_switches: bool,
    /// What earlier readings parsed.
    pub(crate) memo: Option<Arc<memo::Memo>>,
}

impl LoadOptions {
    /// Takes the seed from memory, and the rest from where [`LoadOptions::files`] now says.
    pub fn set_spoiler(&mut self, content: impl Into<Vec<u8>>) {
        self.spoiler = Some(self.in_memory("<spoiler>", content.into()));
    }

    /// The same for a placement, such as [`Placement::to_file`](crate::Placement::to_file) gives.
    pub fn set_placement(&mut self, content: impl Into<Vec<u8>>) {
        self.placement = Some(self.in_memory("<placement>", content.into()));
    }

    /// The same for a settings file.
    pub fn set_settings(&mut self, content: impl Into<Vec<u8>>) {
        self.settings = Some(self.in_memory("<settings>", content.into()));
    }

    fn in_memory(&mut self, name: &str, content: Vec<u8>) -> PathBuf {
        self.files = Some(Arc::new(files::Overlay { path: name.into(), content, behind: self.files() }));
        name.into()
    }

    pub(crate) fn files(&self) -> Arc<dyn Files> {
        self.files.clone().unwrap_or_else(|| Arc::new(DiskFiles))
    }
}
