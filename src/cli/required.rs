//! `spotflood required`.

use std::path::{Path, PathBuf};

use super::Status;
use super::common::Subject;
use super::output::{self, Format};
use super::watch::Watch;
use crate::analysis::{Analyzer, Error, RequiredOptions, WinningRoute};

/// List the items that every winning play needs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood required graphs/tidewrack.yaml --tree
  spotflood required OoT-Randomizer/data --spoiler seed.json --locations
  spotflood required games/AxiomVerge2 --routes routes")]
pub struct Args {
    /// Also list the locations that must not be empty
    #[arg(long)]
    locations: bool,
    /// Also say of each location whether it is always, sometimes or never of use
    #[arg(long)]
    importance: bool,
    /// Leave out the choices, and what tricks would skip, which take longer than the rest; --locations does so too
    #[arg(long)]
    brief: bool,
    /// Keep the choices, and what tricks would skip, beside --locations
    #[arg(long, conflicts_with = "brief")]
    marks: bool,
    /// Show which required item is needed for which
    #[arg(long)]
    tree: bool,
    /// Write the winning routes behind the answer to this folder, one a file
    #[arg(long, value_name = "DIR")]
    routes: Option<PathBuf>,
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
        let is_full = self.marks || !(self.brief || self.locations);
        let options = RequiredOptions {
            locations: self.locations,
            implications: self.tree,
            routes: self.routes.is_some(),
            importance: self.importance,
            choices: is_full,
            marks: is_full,
        };
        let required = analyzer.required(&options)?;
        if let Some(folder) = &self.routes {
            save_routes(folder, &required.routes)?;
        }
        self.format.print(&required)?;
        Ok(Status::expecting_yes(required.winnable))
    }
}

fn save_routes(folder: &Path, routes: &[WinningRoute]) -> Result<(), Error> {
    std::fs::create_dir_all(folder).map_err(|error| output::unwritable(folder, &error))?;
    let path = |index: usize| folder.join(format!("route-{:03}.txt", index + 1));
    routes.iter().enumerate().try_for_each(|(index, route)| output::save(&path(index), &route.to_string()))?;
    output::tell(format_args!("Routes written to {}: {}\n", folder.display(), routes.len()));
    if path(routes.len()).exists() {
        output::tell(format_args!(
            "{} and those after it are left from an earlier run.\n",
            path(routes.len()).display()
        ));
    }
    Ok(())
}
