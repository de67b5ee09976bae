//! `spotflood snapshot`.

use std::path::PathBuf;

use super::common::{self, Subject};
use super::diff::Showing;
use super::{Status, output};
use crate::analysis::{Analyzer, Diff, Error, Snapshot, SnapshotOptions};
use crate::read::{LoadOptions, Problem};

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
        let (mut load, mut asking) = (subject.reading.options(), subject.asking.options());
        // A file that is to be written may be missing or damaged, as after a merge.
        let stored = if self.check {
            Some(Snapshot::load(file)?)
        } else {
            Snapshot::is_at(file, &load).then(|| Snapshot::load(file).ok()).flatten()
        };
        let recorded = stored.as_ref().and_then(|stored| stored.inputs.as_ref()).map(|inputs| &inputs.options);
        if recorded.is_some_and(|recorded| recorded.restore(&subject.graph, &mut load, &mut asking)) {
            output::tell(format_args!("Using the options that {} records.\n", file.display()));
        }
        let has_states = stored.as_ref().is_some_and(|stored| stored.states.is_some());
        if let Some(stored) = stored.filter(|_| self.check) {
            if self.states && !has_states {
                let problem = Problem::error("missing-key", None, format!("`{}` records no states", file.display()));
                return Err(problem.help("write it again with `--states`").into());
            }
            let game = common::load(
                &subject.graph,
                &LoadOptions { keep_switches: true, memo: Some(Default::default()), ..load },
            )?;
            return self.showing.show(&Diff::between(&stored.into(), &game.into(), &asking)?);
        }
        // Two paths are easily swapped, and the second is overwritten.
        let has_content = file.metadata().is_ok_and(|file| file.len() > 0);

        if has_content && common::is_logic_file(file) && !Snapshot::is_at(file, &load) {
            let message = format!("`{}` is not a snapshot, so it was left as it is", file.display());
            return Err(Problem::error("unwritable-file", None, message)
                .help("delete it, or name another file")
                .into());
        }
        let analyzer = Analyzer::new(common::load(&subject.graph, &load)?, &asking)?;
        let snapshot = analyzer.try_snapshot(&SnapshotOptions { states: self.states || has_states })?;
        output::save(file, &snapshot.to_string())?;
        let cut_down = snapshot.needs.locations.values().filter(|one| !one.is_whole).count();
        let (locations, spots) = (snapshot.needs.locations.len(), analyzer.graph.spots.len());
        if self.showing.json {
            let file = file.display().to_string();
            let written =
                serde_json::json!({"file": file, "locations": locations, "spots": spots, "over_budget": cut_down});
            output::print_json(&written)?;
        } else {
            output::tell(format_args!("Wrote {}. Locations: {locations}, spots: {spots}.\n", file.display()));
            if cut_down > 0 {
                output::tell(format_args!("Long formulas, cut down to what is always needed: {cut_down}.\n"));
            }
        }
        Ok(Status::Answered)
    }
}
