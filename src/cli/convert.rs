//! `spotflood convert`.

use std::path::{Path, PathBuf};

use super::common::Reading;
use super::{Status, output};
use crate::analysis::{Error, Game};
use crate::read::Problem;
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
            Some(out) => {
                check_not_read(&game, out)?;
                output::save(out, &game.to_graph_file(syntax)?)?;
            }
            None => output::print(game.to_graph_file(syntax)?)?,
        }
        Ok(Status::Answered)
    }
}

/// Writing over a file that the game came from would lose its comments and the names of its helpers.
fn check_not_read(game: &Game, out: &Path) -> Result<(), Problem> {
    let Ok(target) = out.canonicalize() else { return Ok(()) };
    if game.graph.sources.files.iter().any(|file| Path::new(&file.path).canonicalize().is_ok_and(|read| read == target))
    {
        let message = format!("`{}` is one of the files being converted", out.display());
        return Err(Problem::error("unwritable-file", None, message).help("write to another file"));
    }
    Ok(())
}
