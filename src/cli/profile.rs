//! `spotflood profile`.

use std::path::PathBuf;

use super::Status;
use super::common::Subject;
use super::output::Format;
use crate::analysis::{Analyzer, Error, Profiled, Version};
use crate::read::Problem;

/// Show where a question spends its work, and what would make it quicker
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood profile games/AxiomVerge2
  spotflood profile graphs/emberfen.yaml --of softlock
  spotflood profile new.yaml --against old.yaml --max-growth 25
  spotflood profile OoT-Randomizer/data --spoiler seed.json --trace trace.json")]
pub struct Args {
    /// The question to ask
    #[arg(long, value_name = "QUESTION", default_value = "required")]
    of: Question,
    /// An older version of the game, to show what the edit cost. With `--of diff`, the version to compare with
    #[arg(long, value_name = "OLD", required_if_eq("of", "diff"))]
    against: Option<PathBuf>,
    /// Exit with status 1 if the work grew by more than this, or if more is left open
    #[arg(long, value_name = "PERCENT", requires = "against")]
    max_growth: Option<u32>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Question {
    Required,
    Softlock,
    Needs,
    Fill,
    Diff,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let (Subject { graph, reading, asking }, analyzer) = (&self.subject, self.subject.analyzer()?);
        let question = match self.of {
            Question::Required => Profiled::Required,
            Question::Softlock => Profiled::Softlock,
            Question::Needs => Profiled::Needs,
            Question::Fill => Profiled::Fill,
            Question::Diff => {
                if self.max_growth.is_some() {
                    let message = "`--max-growth` compares two runs of a question, and a diff is one run";
                    return Err(Problem::error("inapplicable-option", None, message).into());
                }
                let [old, new] =
                    [self.against.as_ref().unwrap_or(graph), graph].map(|path| Version::load(path, &reading.options()));
                self.format.print(&analyzer.profile_of(Profiled::Diff([&old?, &new?]))?)?;
                return Ok(Status::Answered);
            }
        };
        let profile = match &self.against {
            Some(old) => analyzer.profile_against(&Analyzer::new(reading.load(old)?, &asking.options())?, question)?,
            None => analyzer.profile_of(question)?,
        };
        self.format.print(&profile)?;
        Ok(if self.max_growth.is_some_and(|percent| profile.has_grown_past(percent)) {
            Status::Found
        } else {
            Status::Answered
        })
    }
}
