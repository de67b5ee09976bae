//! `spotflood implies`.

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::{Error, ImpliesOptions, NeedsOptions};

/// Show what must be held before an item is first gained
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood implies graphs/puzzles/hook-implies.yaml Hook
  spotflood implies games/AxiomVerge2 Infect_L3
  spotflood implies OoT-Randomizer/data --spoiler seed.json")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// An item or event [default: all of them]
    #[arg(help_heading = None)]
    item: Option<String>,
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
        let shows_sets = self.format.json || self.item.is_some();
        let options = ImpliesOptions { limit: if shows_sets { self.limit } else { 0 } };
        match self.item {
            Some(item) => {
                let mut implies = analyzer.implies(&item, &options)?;
                implies.requirement.abridged = !self.full;
                self.format.print(&implies)?;
            }
            None => self.format.print(&analyzer.all_implies(&options)?)?,
        }
        Ok(Status::Answered)
    }
}
