//! `spotflood reach`.

use serde::Serialize;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::{AccessState, Error, Reach};

/// List the locations that an inventory reaches, as a tracker would
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood reach graphs/puzzles/hook-implies.yaml --have Flask=3
  spotflood reach games/AxiomVerge2 --have Ice_Axe --spot 'Revival > Save Point'")]
pub struct Args {
    /// Show what the context can be at this spot
    #[arg(long)]
    spot: Option<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct WithState {
    #[serde(flatten)]
    reach: Reach,
    state: AccessState,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let analyzer = self.subject.analyzer()?;
        match self.spot.map(|spot| analyzer.access_state(&spot)).transpose()? {
            None => self.format.print(&analyzer.reach())?,
            Some(state) if self.format.json => output::print_json(&WithState { reach: analyzer.reach(), state })?,
            Some(state) => output::print(state)?,
        }
        Ok(Status::Answered)
    }
}
