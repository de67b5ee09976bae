//! A game's meaning, as a text that can be kept under version control and compared with later.

mod parse;
mod states;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use super::diff::always_needed;
use super::flatten::Flat;
use super::formula::Factoring;
use super::summary::{Layout, Outcome};
use super::{Analyzer, Error, Formula};
use crate::flood::{Diagram, Diagrams};
use crate::read::Reading;

/// What the first line of a snapshot starts with. The version of the format follows.
pub const SIGNATURE: &str = "spotflood snapshot";
pub const VERSION: u32 = 1;
/// What follows a formula that was over budget, and so is only what is always needed.
pub const AND_MORE: &str = " and ...";

/// What to record besides the usual.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SnapshotOptions {
    /// Each spot's access state.
    pub states: bool,
}

/// It displays as the text of a snapshot file, and parses back from that.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) is_exact: bool,
    pub(crate) layout: Layout,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) needs: Flat<Stored>,
    /// Each on one line.
    pub(crate) states: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub formula: Formula,
    pub is_whole: bool,
}

impl Analyzer {
    /// What the game's logic means, in a form to keep on file.
    pub fn snapshot(&self, options: &SnapshotOptions) -> Snapshot {
        let needs = || {
            let diagrams = Diagrams::default();
            let flat = self.flatten(&diagrams, &[]);
            let _span = tracing::info_span!("factor").entered();
            let mut factoring = Factoring::new(&diagrams);
            flat.map(|&diagram| match factoring.formula(diagram) {
                Some(formula) => Stored { formula, is_whole: !flat.over_budget || diagram == Diagram::NEVER },
                None => {
                    let bounds = diagrams.list(always_needed(&diagrams, diagram)).bounds(true);
                    Stored { formula: Formula::in_ranges(&diagrams, &bounds).tidied(), is_whole: false }
                }
            })
        };
        self.compiled();
        let (needs, rest) = self.on_threads(|| rayon::join(needs, || self.snapshot_without_needs(options.states)));
        Snapshot { needs, ..rest }
    }

    pub(crate) fn snapshot_without_needs(&self, with_states: bool) -> Snapshot {
        let (outcome, states) = (self.outcome(), with_states.then(|| self.state_lines()));
        Snapshot { is_exact: self.compiled().exact, layout: self.layout(), outcome, states, ..Snapshot::empty() }
    }
}

impl Snapshot {
    /// Reads a snapshot file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut reading = Reading::default();
        let file = reading.open(path.as_ref());
        parse::parse(file, reading)
    }

    /// Whether `path` is a file that starts as a snapshot does.
    pub(crate) fn is_at(path: &Path) -> bool {
        let mut start = Vec::new();
        let limit = (SIGNATURE.len() + '\u{feff}'.len_utf8()) as u64;
        path.is_file()
            && std::fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut start)).is_ok()
            && String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').starts_with(SIGNATURE)
    }

    fn empty() -> Self {
        let goal = Stored { formula: Formula::Any(Vec::new()), is_whole: true };
        let needs = Flat { locations: BTreeMap::new(), spots: BTreeMap::new(), goal, over_budget: false };
        Self { is_exact: false, layout: Layout::default(), outcome: None, needs, states: None }
    }
}

impl std::str::FromStr for Snapshot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut reading = Reading::default();
        let file = reading.add("snapshot".to_owned(), text);
        parse::parse(Some(file), reading)
    }
}
