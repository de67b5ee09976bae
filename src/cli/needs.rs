//! `spotflood needs`.

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::{Error, NeedsOptions};

/// Show the inventories that reach a location or spot, wherever items lie
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood needs graphs/puzzles/hook-implies.yaml Tower
  spotflood needs OoT-Randomizer/data --spoiler seed.json 'Forest Temple Bow Chest' --over tricks
  spotflood needs games/AxiomVerge2 --json")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// A location or spot [default: every location]
    #[arg(help_heading = None)]
    target: Option<String>,
    /// Make a trick or an event a variable too; `tricks` and `events` stand for all of them
    #[arg(long, value_name = "NAME", help_heading = None)]
    over: Vec<String>,
    /// The most minimal sets to list
    #[arg(long, value_name = "SETS", default_value_t = NeedsOptions::LIMIT, help_heading = None)]
    limit: usize,
    /// Show all of a long formula
    #[arg(long, help_heading = None)]
    full: bool,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let analyzer = self.subject.analyzer()?;
        let shows_sets = self.format.json || self.target.is_some();
        let options = NeedsOptions { over: self.over, limit: if shows_sets { self.limit } else { 0 } };
        match self.target {
            Some(target) => {
                let mut needs = analyzer.needs(&target, &options)?;
                needs.requirement.abridged = !self.full;
                self.format.print(&needs)?;
            }
            None => self.format.print(&analyzer.all_needs(&options)?)?,
        }
        Ok(Status::Answered)
    }
}
