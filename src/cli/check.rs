//! `spotflood check`.

use clap::ValueEnum;

use super::Status;
use super::common::Subject;
use super::output;
use super::watch::{self, Watch};
use crate::analysis::{Check, CheckOptions, Error, Game, Level, Options};
use crate::read::LoadOptions;

/// Look for slips: what cannot be reached, rules that say too much, points of no return
#[derive(clap::Args)]
#[command(
    after_help = "A comment `# spotflood: allow(ID)` on a finding's line, or alone above it, allows that one finding.

Examples:
  spotflood check graphs/tidewrack.yaml
  spotflood check games/AxiomVerge2 --allow unused-item --allow 'unreachable-spot=Test Area'
  spotflood check games/AxiomVerge2 --format github --deny-warnings"
)]
pub struct Args {
    /// Leave out the findings with this id, or only those of them that are about NAME
    #[arg(long, value_name = "ID[=NAME]")]
    allow: Vec<String>,
    /// Exit with status 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    subject: Subject,
    /// How to print the findings
    #[arg(long, default_value = "text", conflicts_with = "json", help_heading = "Output")]
    format: Style,
    #[command(flatten)]
    json: output::Format,
    #[command(flatten)]
    watch: Watch,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    Text,
    Json,
    /// Annotations for a GitHub Actions workflow
    Github,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let (load, asking) = (self.watch.remembering(self.subject.reading.options()), self.subject.asking.options());
        self.watch.run(&watch::inputs([&self.subject.graph], &load, &asking), |_| self.answer(&load, &asking))
    }

    fn answer(&self, load: &LoadOptions, asking: &Options) -> Result<Status, Error> {
        let options = CheckOptions { allow: self.allow.clone() };
        let check = match Game::load(&self.subject.graph, load) {
            Ok(game) => game.check(asking, &options)?.for_command(),
            Err(error) => Check::of_unloadable(error, &options)?.for_command(),
        };
        match self.format {
            Style::Text => self.json.print(&check)?,
            Style::Json => output::print_json(&check)?,
            Style::Github => output::print(check.github())?,
        }
        let found = check.count(Level::Error) > 0 || (self.deny_warnings && check.count(Level::Warning) > 0);
        Ok(if found { Status::Found } else { Status::Answered })
    }
}
