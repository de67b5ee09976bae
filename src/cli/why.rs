//! `spotflood why`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use crate::analysis::{Answer, Error, Why, WhyOptions};

/// Show a short route to a place or an item, or what is in the way, or why an item is required
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood why graphs/tidewrack.yaml Great_Lens
  spotflood why graphs/tidewrack.yaml Abbey_Key --required
  spotflood why graphs/tidewrack.yaml Grapnel --out so-far.txt
  spotflood why graphs/puzzles/refill.yaml 'Far side' --without Battery
  spotflood why OoT-Randomizer/data --spoiler seed.json 'Sheik in Crater' --full")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// A location, spot or item [default: the goal]
    #[arg(help_heading = None)]
    target: Option<String>,
    /// Show why the item is required: what stops a play that has too few of it
    #[arg(long, requires = "target", help_heading = None)]
    required: bool,
    /// Show every step of the route, not only its milestones
    #[arg(long, help_heading = None)]
    full: bool,
    /// Write the route to this file, for `replay`, `draw --route` and `--after`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
    /// The most sets of missing items, and blocked steps, to list
    #[arg(long, value_name = "N", default_value_t = WhyOptions::LIMIT, help_heading = None)]
    limit: usize,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let (analyzer, options) = (self.subject.analyzer()?, WhyOptions { limit: self.limit });
        let answer = if let Some(item) = self.target.as_ref().filter(|_| self.required) {
            let mut why = analyzer.why_required(item, &options)?;
            self.use_route(&mut why.with_fewer)?;
            self.format.print(&why)?;
            why.required
        } else {
            let mut why = analyzer.why(self.target.as_deref(), &options)?;
            self.use_route(&mut why)?;
            self.format.print(&why)?;
            why.reachable
        };
        Ok(if answer == Answer::Unknown { Status::OutOfBudget } else { Status::Answered })
    }

    /// Does what `--out` and `--full` ask.
    fn use_route(&self, why: &mut Why) -> Result<(), Error> {
        match self.out.as_ref().map(|path| (path, &why.route)) {
            Some((path, Some(route))) => output::save(path, &route.to_string())?,
            Some((path, None)) => {
                output::tell(format_args!("There is no route, so {} is not written.\n", path.display()))
            }
            None => {}
        }
        if let Some(route) = why.route.as_ref().filter(|_| self.full && !self.format.json) {
            why.milestones = route.steps().to_vec();
        }
        Ok(())
    }
}
