//! `spotflood convert`.

use std::path::PathBuf;

use super::common::Reading;
use super::{Status, output};
use crate::analysis::Error;
use crate::render::Syntax;

/// Write a game in any format as one graph file that gives the same answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood convert games/AxiomVerge2 -o axiom-verge-2.yaml
  spotflood convert OoT-Randomizer/data --spoiler seed.json -o seed.yaml
  spotflood convert graphs/tidewrack.yaml --json")]
pub struct Args {
    /// A graph file, a logic-graph game folder, a Randovania logic_database folder or an OoT Randomizer data folder
    graph: PathBuf,
    /// Write to this file, as JSON if its name ends in .json [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write JSON rather than YAML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let game = self.reading.load(&self.graph)?;
        let is_json = self.json || self.out.as_ref().is_some_and(|out| out.extension() == Some("json".as_ref()));
        let syntax = if is_json { Syntax::Json } else { Syntax::Yaml };
        match &self.out {
            Some(out) => output::save(out, &game.to_graph_file(syntax)?)?,
            None => output::print(game.to_graph_file(syntax)?)?,
        }
        Ok(Status::Answered)
    }
}
