//! `spotflood playthrough`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::{Answer, Error, PlaythroughOptions};

/// List locations that win, in spheres, of which none can be spared
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood playthrough graphs/tidewrack.yaml
  spotflood playthrough OoT-Randomizer/data --spoiler seed.json --smallest --route low.txt")]
pub struct Args {
    /// Search for the fewest pickups that win
    #[arg(long)]
    smallest: bool,
    /// Write the route to this file
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let answer = self.subject.analyzer()?.playthrough(&PlaythroughOptions { smallest: self.smallest })?;
        let mut is_settled = answer.undecided.is_empty() && answer.smallest != Some(Answer::Unknown);
        match (&self.route, &answer.route) {
            (Some(path), Some(route)) => output::save(path, &route.to_string())?,
            (Some(_), None) if answer.winnable == Answer::Yes => {
                output::tell("No route was found within the budget, so none was written.\n");
                is_settled = false;
            }
            _ => {}
        }
        self.format.print(&answer)?;
        Ok(if is_settled { Status::expecting_yes(answer.winnable) } else { Status::OutOfBudget })
    }
}
