//! `spotflood test`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::Error;
use crate::read::Problem;

/// Run the assertions that a game's authors wrote about it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood test graphs/tidewrack.yaml
  spotflood test games/AxiomVerge2 --overdraft
  spotflood test OoT-Randomizer/data --spoiler seed.json forest.yaml route.txt")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Test files, folders of them, or routes (.txt) [default: GRAPH/tests, or NAME.tests.yaml beside NAME.yaml]
    #[arg(help_heading = None)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self) -> Result<Status, Error> {
        let analyzer = self.subject.analyzer()?;
        if self.files.is_empty() {
            let graph = &self.subject.graph;
            let usual = if graph.is_dir() { graph.join("tests") } else { graph.with_extension("tests.yaml") };
            if !usual.exists() {
                let problem = Problem::error("no-tests", None, format!("there is no `{}`", usual.display()));
                return Err(problem.help("write the tests there, or name their files after the graph").into());
            }
            self.files.push(usual);
        }
        let report = analyzer.test(&self.files)?;
        self.format.print(&report)?;
        Ok(match (report.failed, report.undecided) {
            (0, 0) => Status::Answered,
            (0, _) => Status::OutOfBudget,
            _ => Status::Found,
        })
    }
}
