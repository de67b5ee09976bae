//! A game's meaning, as a text that can be kept under version control and compared with later.

mod implications;
mod options;
mod parse;
mod states;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

pub use self::implications::close as close_implications;
pub use self::options::Recorded;
use super::changes::always_needed;
pub(crate) use super::digest::Digest;
use super::digest::Digests;
use super::logic::Logic;
use crate::analysis::flatten::Flat;
use crate::analysis::formula::Factoring;
use crate::analysis::summary::{Layout, Outcome};
use crate::analysis::{Analyzer, Error, Formula};
use crate::flood::{Diagram, Diagrams};
use crate::read::{LoadOptions, Reading};

/// What the first line of a snapshot starts with. The version of the format follows.
pub const SIGNATURE: &str = "spotflood snapshot";
pub const VERSION: u32 = 2;
/// What follows a formula that is only what is always needed.
pub const AND_MORE: &str = " and ...";

/// A formula is kept whole if it reads no more items than this, besides those that it always needs. A longer one would
/// change with edits anywhere in the game.
const MAX_CHOICES: usize = 12;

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
    /// `None` in version 1, which instead has the needs of spots.
    pub(crate) inputs: Option<Inputs>,
}

/// What a snapshot was made from.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub options: Recorded,
    pub digests: Digests,
}

impl Inputs {
    pub fn of(logic: &Logic<'_>, analyzer: &Analyzer) -> Result<Self, Error> {
        let (origin, options) = &*analyzer.inputs;
        Ok(Self { options: Recorded::new(&origin.path, &origin.options, options), digests: Digests::of(logic)? })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub formula: Formula,
    pub is_whole: bool,
}

impl Analyzer {
    /// What the game's logic means, in a form to keep on file.
    ///
    /// It reads the game's files again, for what its settings leave out. If they can no longer be read, the snapshot
    /// lists no steps, and so differs from every game.
    pub fn snapshot(&self, options: &SnapshotOptions) -> Snapshot {
        self.try_snapshot(options)
            .unwrap_or_else(|_| Snapshot { inputs: Some(Inputs::default()), ..self.answers(options) })
    }

    pub(crate) fn try_snapshot(&self, options: &SnapshotOptions) -> Result<Snapshot, Error> {
        let inputs = self.on_threads(|| Inputs::of(&Logic::read(&self.inputs.0)?, self))?;
        Ok(Snapshot { inputs: Some(inputs), ..self.answers(options) })
    }

    fn answers(&self, options: &SnapshotOptions) -> Snapshot {
        let needs = || {
            let diagrams = Diagrams::default();
            let flat = Flat { spots: BTreeMap::new(), ..self.flatten(&diagrams, &[]) };
            let _span = tracing::info_span!("factor").entered();
            let mut factoring = Factoring::new(&diagrams);
            flat.map(|&diagram| {
                let bounds = diagrams.list(always_needed(&diagrams, diagram)).bounds(true);
                let is_short = diagrams.list(diagram).thresholds().len() <= bounds.len() + MAX_CHOICES;
                match is_short.then(|| factoring.formula(diagram)).flatten() {
                    Some(formula) => Stored { formula, is_whole: !flat.over_budget || diagram == Diagram::NEVER },
                    None => Stored { formula: Formula::in_ranges(&diagrams, &bounds).tidied(), is_whole: false },
                }
            })
        };
        self.compiled();
        let (needs, mut rest) = self.on_threads(|| rayon::join(needs, || self.snapshot_without_needs(options.states)));
        rest.outcome.iter_mut().for_each(|outcome| implications::reduce(&mut outcome.implies));
        Snapshot { needs, ..rest }
    }

    pub(crate) fn snapshot_without_needs(&self, with_states: bool) -> Snapshot {
        let (outcome, states) = (self.outcome(false), with_states.then(|| self.state_lines()));
        Snapshot { is_exact: self.compiled().exact, layout: self.layout(), outcome, states, ..Snapshot::empty() }
    }
}

impl Snapshot {
    /// Reads a snapshot file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(path.as_ref(), &LoadOptions::default())
    }

    pub(crate) fn read(path: &Path, options: &LoadOptions) -> Result<Self, Error> {
        let mut reading = Reading { files: options.files(), ..Reading::default() };
        let file = reading.open(path);
        parse::parse(file, reading)
    }

    /// Whether `path` is a file that starts as a snapshot does.
    pub(crate) fn is_at(path: &Path, options: &LoadOptions) -> bool {
        let (files, mut start) = (options.files(), Vec::new());
        let limit = (SIGNATURE.len() + '\u{feff}'.len_utf8()) as u64;
        files.is_file(path)
            && files.open(path).and_then(|file| file.take(limit).read_to_end(&mut start)).is_ok()
            && String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').starts_with(SIGNATURE)
    }

    fn empty() -> Self {
        let goal = Stored { formula: Formula::Any(Vec::new()), is_whole: true };
        let needs = Flat { locations: BTreeMap::new(), spots: BTreeMap::new(), goal, over_budget: false };
        Self { is_exact: false, layout: Layout::default(), outcome: None, needs, states: None, inputs: None }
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
