//! `spotflood shape`.

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::Error;

/// Show the spheres, and measure how nonlinear the game is
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood shape graphs/tidewrack.yaml
  spotflood shape OoT-Randomizer/data --spoiler seed.json --json")]
pub struct Args {
    /// Picks the sample, where there are too many orders to count
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        self.format.print(&self.subject.analyzer()?.shape(self.seed)?)?;
        Ok(Status::Answered)
    }
}
