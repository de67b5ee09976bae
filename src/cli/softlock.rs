//! `spotflood softlock`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use super::watch::Watch;
use crate::analysis::{Analyzer, Error, SoftlockOptions, Verdict};

/// Prove that no play can lose the game for good, or show the moves that do
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood softlock graphs/bellfoundry.yaml --fix
  spotflood softlock graphs/bellfoundry.yaml --keys
  spotflood softlock dungeon.yaml --goal all --all
  spotflood softlock dungeon.yaml --after my-route.txt

Exit status: 0 safe, or safe with tricks; 1 a softlock, or unwinnable; 3 unknown.")]
pub struct Args {
    /// Show a trap for each step that can lose the game
    #[arg(long)]
    all: bool,
    /// Show how many keys logic must demand for each door
    #[arg(long)]
    keys: bool,
    /// Offer the smallest repairs, and say what each is proved to do
    #[arg(long)]
    fix: bool,
    /// Write the route into the first trap to this file
    #[arg(long, value_name = "FILE")]
    route: Option<PathBuf>,
    /// List every state, with no reduction and no hunt; the verdict is the same, if the budget lasts
    #[arg(long)]
    exhaustive: bool,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    watch: Watch,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        self.watch.ask(&self.subject, |analyzer| self.answer(analyzer))
    }

    fn answer(&self, analyzer: &Analyzer) -> Result<Status, Error> {
        let options = SoftlockOptions { all: self.all, keys: self.keys, fix: self.fix, exhaustive: self.exhaustive };
        let answer = analyzer.softlock(&options)?;
        match &self.route {
            Some(path) if answer.route.steps().is_empty() => {
                output::tell(format_args!("There is no route into a trap, so {} is not written.\n", path.display()));
            }
            Some(path) => output::save(path, &answer.route.to_string())?,
            None => {}
        }
        self.format.print(&answer)?;
        Ok(match answer.verdict {
            Verdict::Safe | Verdict::NeedsTricks => Status::Answered,
            Verdict::Softlock | Verdict::Unwinnable => Status::Found,
            Verdict::Unknown => Status::OutOfBudget,
        })
    }
}
