//! `spotflood report`.

use std::path::PathBuf;

use super::common::Subject;
use super::{Status, output};
use crate::analysis::{Error, ReportOptions};

/// Write one HTML page with the required items, the chart, the map, lint and a tracker
#[derive(clap::Args)]
#[command(after_help = "The page works offline. The exit status is 0 once it is written, whatever it says.

Examples:
  spotflood report graphs/tidewrack.yaml -o tidewrack.html
  spotflood report OoT-Randomizer/data --spoiler seed.json --no-softlock -o seed.html")]
pub struct Args {
    /// Leave out the softlock verdict, which in a large game takes the longest
    #[arg(long)]
    no_softlock: bool,
    /// Leave out the lint findings
    #[arg(long)]
    no_check: bool,
    #[command(flatten)]
    subject: Subject,
    /// The page to write, or - for stdout
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let options = ReportOptions { no_softlock: self.no_softlock, no_check: self.no_check };
        let report =
            self.subject.reading.load(&self.subject.graph)?.report(&self.subject.asking.options(), &options)?;
        output::save(&self.out, &report.html())?;
        if !output::is_stdout(&self.out) {
            output::tell(format_args!("Report written to {}\n", self.out.display()));
        }
        Ok(Status::Answered)
    }
}
