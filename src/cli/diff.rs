//! `spotflood diff`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::common::{self, Asking, Reading};
use super::revision::{self, Past, Revision};
use super::watch::{self, Watch};
use super::{Status, output};
use crate::analysis::{Diff, EditKind, Error, Options, Version};
use crate::read::{LoadOptions, Problem};
use crate::render::diff::review::{Review, Reviewed};

/// Show what an edit to the logic changes in meaning
#[derive(clap::Args)]
#[command(
    override_usage = "spotflood diff [OPTIONS] <OLD> <NEW>\n       spotflood diff [OPTIONS] --git <REV> [GRAPH]",
    after_help = "Examples:
  spotflood diff graphs/puzzles/brackets-before.yaml graphs/puzzles/brackets-after.yaml
  spotflood diff --git main data --spoiler seed.json --format markdown
  spotflood diff --git HEAD^ --format markdown
  spotflood diff logic.snapshot games/AxiomVerge2"
)]
pub struct Args {
    /// The old version: a graph in any format, or a snapshot. With --git, a graph or a folder of games [default: .]
    #[arg(required_unless_present = "git")]
    old: Option<PathBuf>,
    /// The new version
    #[arg(required_unless_present = "git", conflicts_with = "git")]
    new: Option<PathBuf>,
    /// Compare the graph with itself as it was at this Git revision
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    /// The Python that exports OoT Randomizer's tables from REV; naming one lets it run a REV that is not in the history of HEAD and origin/HEAD
    #[arg(long, value_name = "EXE", requires = "git")]
    python: Option<PathBuf>,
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
    /// Exit with status 3 if no effect is shown, and none is ruled out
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
        let first = self.old.clone().unwrap_or_else(|| ".".into());
        let Some(name) = &self.git else { return self.between_paths([&first, self.new.as_ref().unwrap_or(&first)]) };
        let revision = Revision::open(name, &first, self.python.clone())?;
        if revision::is_folder_of_games(&first, &revision) {
            self.review(&revision, &first)
        } else {
            self.since(&revision, &first)
        }
    }

    fn load_options(&self) -> [LoadOptions; 2] {
        [(); 2].map(|()| self.watch.remembering(self.reading.options()))
    }

    fn between_paths(&self, [old_path, new_path]: [&PathBuf; 2]) -> Result<Status, Error> {
        let ([old_load, new_load], asking) = (self.load_options(), self.asking.options());
        let (read_old, read_new) = (|| Version::load(old_path, &old_load), || Version::load(new_path, &new_load));
        let [mut old, mut new]: [Option<Result<Version, Error>>; 2] = [None, None];
        self.watch.run(&watch::inputs([old_path, new_path], &new_load, &asking), |changed| {
            // A version stands for as long as only the other one's files change.
            old.take_if(|_| changed.iter().any(|path| path != new_path || path == old_path));
            new.take_if(|_| changed.iter().any(|path| path != old_path || path == new_path));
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

    fn since(&self, revision: &Revision, graph: &PathBuf) -> Result<Status, Error> {
        let ([old_load, new_load], asking) = (self.load_options(), self.asking.options());
        let mut past: Option<Result<Option<Past>, Error>> = None;
        self.watch.run(&watch::inputs([graph], &new_load, &asking), |changed| {
            past.take_if(|_| changed.iter().any(|path| path != graph));
            let past = past.get_or_insert_with(|| revision.load(graph, &old_load)).as_ref().map_err(Error::clone)?;
            let now = present(graph, past.as_ref(), &new_load)?;
            self.showing.show(&compare(past.as_ref(), now.as_ref(), &asking)?)
        })
    }

    /// Compares each game under `folder` whose files changed.
    fn review(&self, revision: &Revision, folder: &Path) -> Result<Status, Error> {
        let (load, asking, games) = (self.reading.options(), self.asking.options(), revision.games(folder)?);
        if games.is_empty() {
            let message = format!("there is no game in `{}`, now or at the revision", folder.display());
            return Err(Problem::error("unknown-format", None, message).into());
        }
        if self.showing.html.is_some() || self.watch.is_on() {
            let message =
                format!("`--html` and `--watch` are for one game, and `{}` is a folder of games", folder.display());
            return Err(Problem::error("inapplicable-option", None, message).help("name the game").into());
        }
        let mut reviewed = Vec::new();
        for graph in games.iter().filter(|graph| revision.may_differ(graph, &load)) {
            let diff = revision
                .load(graph, &load)
                .and_then(|past| compare(past.as_ref(), present(graph, past.as_ref(), &load)?.as_ref(), &asking));
            if diff.as_ref().is_ok_and(|diff| !diff.differs && diff.edits.is_empty()) {
                continue;
            }
            let error = diff.as_ref().err().map(ToString::to_string);
            reviewed.push(Reviewed { game: graph.display().to_string(), error, diff: diff.ok() });
        }
        self.showing.show_review(&Review::new(games.len(), reviewed))
    }
}

/// The game in the working tree. `None` if it has been deleted.
fn present(graph: &Path, past: Option<&Past>, load: &LoadOptions) -> Result<Option<Version>, Error> {
    if past.is_some() && revision::is_gone(graph) {
        return Ok(None);
    }
    let version = Version::load(graph, load)?;
    if let Some(game) = version.game() {
        output::tell(game.warnings());
        common::keep_files(game, load);
    }
    Ok(Some(version))
}

fn compare(past: Option<&Past>, now: Option<&Version>, asking: &Options) -> Result<Diff, Error> {
    match (past, now) {
        (Some(past), Some(now)) => {
            let mut diff = Diff::between(&past.version, now, asking)?;
            diff.assumptions
                .extend(past.moved_from.iter().map(|path| format!("the game was moved here from {}", path.display())));
            Ok(diff)
        }
        (Some(past), None) => Ok(Diff::of_one(&past.version, EditKind::Removed)),
        (None, Some(now)) => Ok(Diff::of_one(now, EditKind::Added)),
        (None, None) => unreachable!("`present` reads a game that has no past"),
    }
}

impl Showing {
    pub fn show(&self, diff: &Diff) -> Result<Status, Error> {
        self.html.iter().try_for_each(|path| output::save(path, &diff.html()))?;
        match self.style() {
            Style::Json => output::print_json(diff)?,
            Style::Markdown => output::print(diff.markdown())?,
            Style::Text if self.all => output::print(diff.in_full())?,
            Style::Text => output::print(diff)?,
        }
        Ok(self.status(diff))
    }

    fn show_review(&self, review: &Review) -> Result<Status, Error> {
        match self.style() {
            Style::Json => output::print_json(review)?,
            Style::Markdown => output::print(review.markdown())?,
            Style::Text => output::print(review.text(self.all))?,
        }
        let each: Vec<Status> = review
            .games
            .iter()
            .map(|game| game.diff.as_ref().map_or(Status::BadInput, |diff| self.status(diff)))
            .collect();
        let gravest =
            [Status::BadInput, Status::Found, Status::OutOfBudget].into_iter().find(|status| each.contains(status));
        Ok(gravest.unwrap_or(Status::Answered))
    }

    fn style(&self) -> Style {
        if self.json { Style::Json } else { self.format }
    }

    fn status(&self, diff: &Diff) -> Status {
        match diff {
            Diff { has_effect: false, proved: false, .. } if self.require_proof => Status::OutOfBudget,
            Diff { differs: true, .. } => Status::Found,
            _ => Status::Answered,
        }
    }
}
