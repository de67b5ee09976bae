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
  spotflood reach graphs/tidewrack.yaml --spot Choir --collect
  spotflood reach games/AxiomVerge2 --have Ice_Axe --spot 'Revival > Save Point'")]
pub struct Args {
    /// Show what the context can be at this spot
    #[arg(long)]
    spot: Option<String>,
    /// Go over the whole game, collecting items where they lie
    #[arg(long)]
    collect: bool,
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
        let reach = || if self.collect { analyzer.reach_collecting() } else { Ok(analyzer.reach()) };
        let state = |spot: &str| {
            if self.collect { analyzer.access_state_collecting(spot) } else { analyzer.access_state(spot) }
        };
        match self.spot.as_deref().map(state).transpose()? {
            None => self.format.print(&reach()?)?,
            Some(state) if self.format.json => output::print_json(&WithState { reach: reach()?, state })?,
            Some(state) => output::print(state)?,
        }
        Ok(Status::Answered)
    }
}
