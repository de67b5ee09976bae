//! `spotflood replay`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::Error;

/// Play a route, and say whether it is legal and wins
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood replay graphs/tidewrack.yaml graphs/tidewrack.route.txt
  spotflood replay games/AxiomVerge2 games/AxiomVerge2/routes/all_urns.txt --overdraft --out every-step.txt")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// A file of route text. Gaps between its steps are filled by exits and warps
    #[arg(help_heading = None)]
    route: PathBuf,
    /// Write the route to this file with every step spelled out, if it is legal
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let replay = self.subject.analyzer()?.replay(&self.route)?;
        if let Some(file) = self.out.filter(|_| replay.legal) {
            output::save(&file, &replay.route.to_string())?;
        }
        self.format.print(&replay)?;
        Ok(if replay.legal { Status::Answered } else { Status::Found })
    }
}
