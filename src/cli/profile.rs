//! `spotflood profile`.

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::Error;

/// Show where an analysis spends its work, and what would make it quicker
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood profile games/AxiomVerge2
  spotflood profile OoT-Randomizer/data --spoiler seed.json --trace trace.json")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        self.format.print(&self.subject.analyzer()?.profile()?)?;
        Ok(Status::Answered)
    }
}
