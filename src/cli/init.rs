//! `spotflood init`.

use std::path::PathBuf;

use super::{Status, output};
use crate::analysis::Error;
use crate::read::{Problem, graph_file_schema};

const STARTER: &str = include_str!("../../graphs/starter.yaml");
const SCHEMA_FILE: &str = "spotflood.schema.json";

/// Write a small graph file to start from, and beside it the schema that editors complete it by
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood init
  spotflood init water-temple.yaml")]
pub struct Args {
    /// The file to create
    #[arg(default_value = "game.yaml")]
    file: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let shown = self.file.display().to_string();
        if self.file.symlink_metadata().is_ok() {
            let problem = Problem::error("unwritable-file", None, format!("`{shown}` is already there"));
            return Err(problem.help("name a file that does not exist yet").into());
        }
        if self.file.extension().is_some_and(|extension| extension == "json") {
            let problem = Problem::error("unwritable-file", None, "the starter is YAML, for the sake of its comments");
            return Err(problem.help("name a `.yaml` file; `spotflood convert --json` makes JSON of it").into());
        }
        let typed = shlex::try_quote(&shown).unwrap_or_default();
        let graph = format!("# yaml-language-server: $schema={SCHEMA_FILE}\n{}", STARTER.replace("FILE", &typed));
        output::save(&self.file, &graph)?;
        output::save(&self.file.with_file_name(SCHEMA_FILE), &graph_file_schema())?;
        output::print(format_args!("Wrote {shown} and {SCHEMA_FILE}. Next:\n  spotflood required {typed}\n"))?;
        Ok(Status::Answered)
    }
}
