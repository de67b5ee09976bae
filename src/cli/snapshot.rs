//! `spotflood snapshot`.

use std::path::PathBuf;

use super::common::Subject;
use super::diff::Showing;
use super::{Status, output};
use crate::analysis::{Diff, Error, Snapshot, SnapshotOptions};
use crate::read::Problem;

/// Write what the logic means to a text file, or check it against one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  spotflood snapshot graphs/tidewrack.yaml tidewrack.snapshot --states
  spotflood snapshot graphs/tidewrack.yaml tidewrack.snapshot --check")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The snapshot file
    #[arg(help_heading = None)]
    file: PathBuf,
    /// Write nothing, and compare the file with the graph as diff does
    #[arg(long, help_heading = None)]
    check: bool,
    /// Also record each spot's access state; --check compares those that the file has
    #[arg(long, help_heading = None)]
    states: bool,
    #[command(flatten)]
    showing: Showing,
}

impl Args {
    pub fn run(self) -> Result<Status, Error> {
        let Self { subject, file, .. } = &self;
        if self.check {
            let stored = Snapshot::load(file)?;
            if self.states && stored.states.is_none() {
                let problem = Problem::error("missing-key", None, format!("`{}` records no states", file.display()));
                return Err(problem.help("write it again with `--states`").into());
            }
            let game = subject.reading.load(&subject.graph)?;
            return self.showing.show(&Diff::between(&stored.into(), &game.into(), &subject.asking.options())?);
        }
        // Two paths are easily swapped, and the second is overwritten.
        let has_content = file.metadata().is_ok_and(|file| file.len() > 0);
        let is_logic = file.extension().is_some_and(|end| ["yaml", "yml", "json"].iter().any(|own| end == *own));
        if has_content && is_logic && !Snapshot::is_at(file) {
            let message = format!("`{}` is not a snapshot, so it was left as it is", file.display());
            return Err(Problem::error("unwritable-file", None, message)
                .help("delete it, or name another file")
                .into());
        }
        let snapshot = subject.analyzer()?.snapshot(&SnapshotOptions { states: self.states });
        output::save(file, &snapshot.to_string())?;
        let needs = &snapshot.needs;
        let cut_down = needs.locations.values().chain(needs.spots.values()).filter(|one| !one.is_whole).count();
        let (locations, spots) = (needs.locations.len(), needs.spots.len());
        if self.showing.json {
            let file = file.display().to_string();
            let written =
                serde_json::json!({"file": file, "locations": locations, "spots": spots, "over_budget": cut_down});
            output::print_json(&written)?;
        } else {
            output::tell(format_args!("Wrote {}. Locations: {locations}, spots: {spots}.\n", file.display()));
            if cut_down > 0 {
                output::tell(format_args!("Over budget, and cut down to what is always needed: {cut_down}.\n"));
            }
        }
        Ok(Status::Answered)
    }
}
