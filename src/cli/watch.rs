//! `--watch`: runs a command again whenever one of its files is saved.

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::common::{self, Subject};
use super::{Status, output};
use crate::analysis::{Analyzer, Error, Game, Options};
use crate::read::LoadOptions;

/// Looking costs little, and works on every file system and with every way that editors save.
const POLL: Duration = Duration::from_millis(100);
/// How far below a game's folder its files can lie.
const DEPTH: usize = 2;

#[derive(clap::Args)]
pub struct Watch {
    /// Run again whenever a file is saved, until Ctrl-C
    #[arg(long, help_heading = "Output")]
    watch: bool,
}

/// The time and size of each file at or under one path.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

impl Watch {
    pub fn is_on(&self) -> bool {
        self.watch
    }

    /// Reads the game and asks it a question, once or on every save.
    pub fn ask(&self, subject: &Subject, ask: impl Fn(&Analyzer) -> Result<Status, Error>) -> Result<Status, Error> {
        let (load, options) = (self.remembering(subject.reading.options()), subject.asking.options());
        if !self.watch {
            // The process is about to end, which frees it far sooner.
            return ask(&ManuallyDrop::new(Analyzer::new(common::load(&subject.graph, &load)?, &options)?));
        }
        let mut kept: Option<Game> = None;
        self.run(&inputs([&subject.graph], &load, &options), |changed| {
            let is_only_route = changed.iter().all(|&input| Some(input) == options.after.as_deref());
            let game = kept.take().filter(|_| is_only_route).map_or_else(|| common::load(&subject.graph, &load), Ok)?;
            ask(&Analyzer::new(kept.insert(game).clone(), &options)?)
        })
    }

    /// Options under which a game that is read again need not be parsed again whole.
    pub fn remembering(&self, load: LoadOptions) -> LoadOptions {
        LoadOptions { memo: self.watch.then(Default::default), ..load }
    }

    /// Runs `answer`, and under `--watch` runs it again with those of `inputs` that have changed. An error is then shown
    /// and waited out.
    pub fn run(
        &self,
        inputs: &[&Path],
        mut answer: impl FnMut(&[&Path]) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        if !self.watch {
            return answer(inputs);
        }
        let look = || -> Vec<Stamps> { inputs.iter().map(|input| stamps(input, DEPTH)).collect() };
        // Stamps are taken before each run, so that a save during one is not missed.
        let (mut known, mut changed) = (look(), inputs.to_vec());
        loop {
            if let Err(error) = answer(&changed) {
                output::tell(format_args!("{error:#}\n"));
            }
            output::tell("\nWatching for changes. Ctrl-C stops.\n");
            // A save may take several steps, so two looks in a row must agree.
            let mut latest = known.clone();
            while latest == known || latest != look() {
                latest = look();
                std::thread::sleep(POLL);
            }
            changed =
                (0..inputs.len()).filter(|&input| latest[input] != known[input]).map(|input| inputs[input]).collect();
            known = latest;
            if io::stdout().is_terminal() {
                _ = write!(io::stdout(), "\x1b[2J\x1b[H").and_then(|()| io::stdout().flush());
            }
        }
    }
}

/// Every file and folder that the user named as input.
pub fn inputs<'a>(
    graphs: impl IntoIterator<Item = &'a PathBuf>,
    load: &'a LoadOptions,
    options: &'a Options,
) -> Vec<&'a Path> {
    let others = [&load.spoiler, &load.settings, &load.placement, &load.tables, &options.after];
    graphs.into_iter().chain(others.into_iter().flatten()).map(PathBuf::as_path).collect()
}

/// In a folder, only the kinds of file that readers open count, so that neither output nor an editor's backup sets off a run.
fn stamps(path: &Path, depth: usize) -> Stamps {
    let Ok(entries) = path.read_dir() else {
        let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        return vec![(path.to_owned(), stamp)];
    };

    let shown = entries.flatten().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown
        .map(|entry| entry.path())
        .filter(|path| if path.is_dir() { depth > 1 } else { common::is_logic_file(path) })
        .collect();
    paths.sort_unstable();
    paths.iter().flat_map(|path| stamps(path, depth - 1)).collect()
}
