//! `spotflood diff`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::common::{self, Asking, Reading};
use super::revision::Revision;
use super::watch::{self, Watch};
use super::{Status, output};
use crate::analysis::{Diff, Error, Version};

/// Show what an edit to the logic changes in meaning
#[derive(clap::Args)]
#[command(
    override_usage = "spotflood diff [OPTIONS] <OLD> <NEW>\n       spotflood diff [OPTIONS] --git <REV> <GRAPH>",
    after_help = "Examples:
  spotflood diff graphs/puzzles/brackets-before.yaml graphs/puzzles/brackets-after.yaml
  spotflood diff --git main data --spoiler seed.json --format markdown
  spotflood diff logic.snapshot games/AxiomVerge2"
)]
pub struct Args {
    /// The old version: a graph in any format, or a snapshot. With --git, the graph as it is now
    old: PathBuf,
    /// The new version
    #[arg(required_unless_present = "git", conflicts_with = "git")]
    new: Option<PathBuf>,
    /// Compare the graph with itself as it was at this Git revision
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    watch: Watch,
}

/// How a diff is shown and judged.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Showing {
    /// Print one JSON document
    #[arg(long, conflicts_with = "format")]
    pub json: bool,
    /// How to show differences; markdown suits a comment on a pull request
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Style,
    /// Also write the differences to this file, as a page that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Cut no list short in text
    #[arg(long)]
    all: bool,
    /// Exit with status 3 if no difference is found, but that is not proved
    #[arg(long)]
    require_proof: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    Text,
    Markdown,
    Json,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let ([old_load, new_load], asking) =
            ([(); 2].map(|()| self.watch.remembering(self.reading.options())), self.asking.options());
        let revision = self.git.as_ref().map(|revision| Revision::export(revision, &self.old)).transpose()?;
        let new_path = self.new.as_ref().unwrap_or(&self.old);
        let read_old =
            || revision.as_ref().map_or_else(|| Version::load(&self.old, &old_load), |old| old.load(&old_load));
        let read_new = || Version::load(new_path, &new_load);
        let [mut old, mut new]: [Option<Result<Version, Error>>; 2] = [None, None];
        self.watch.run(&watch::inputs([&self.old, new_path], &new_load, &asking), |changed| {
            // A version stands for as long as only the other one's files change.
            old.take_if(|_| {
                changed.iter().any(|path| path != new_path) || (revision.is_none() && self.old == *new_path)
            });
            new.take_if(|_| changed.iter().any(|&path| path != self.old || path == new_path));
            if asking.threads.is_none_or(|threads| threads.get() > 1) {
                rayon::join(|| _ = old.get_or_insert_with(read_old), || _ = new.get_or_insert_with(read_new));
            }
            let old = old.get_or_insert_with(read_old).as_ref().map_err(Error::clone)?;
            let new = new.get_or_insert_with(read_new).as_ref().map_err(Error::clone)?;
            new.game().or(old.game()).into_iter().for_each(|game| output::tell(game.warnings()));
            [old, new].into_iter().filter_map(Version::game).for_each(|game| common::keep_files(game, &new_load));
            self.showing.show(&Diff::between(old, new, &asking)?)
        })
    }
}

impl Showing {
    pub fn show(&self, diff: &Diff) -> Result<Status, Error> {
        self.html.iter().try_for_each(|path| output::save(path, &diff.html()))?;
        match if self.json { Style::Json } else { self.format } {
            Style::Json => output::print_json(diff)?,
            Style::Markdown => output::print(diff.markdown())?,
            Style::Text if self.all => output::print(diff.in_full())?,
            Style::Text => output::print(diff)?,
        }
        Ok(match diff {
            Diff { differs: true, .. } => Status::Found,
            Diff { proved: false, .. } if self.require_proof => Status::OutOfBudget,
            _ => Status::Answered,
        })
    }
}
