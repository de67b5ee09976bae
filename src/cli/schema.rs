//! `spotflood schema`.

use super::{Status, output};
use crate::analysis::Error;
use crate::read::graph_file_schema;

/// Print the JSON Schema of a graph file, for an editor
#[derive(clap::Args)]
#[command(after_help = "Example:
  spotflood schema > spotflood.schema.json

Then begin a graph file with this line:
  # yaml-language-server: $schema=spotflood.schema.json")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        output::print(graph_file_schema()).map(|()| Status::Answered)
    }
}
