//! Where answers go: stdout, stderr and files.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde::Serialize;

use crate::analysis::Error;
use crate::read::Problem;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Format {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

impl Format {
    pub fn print(&self, answer: &(impl Display + Serialize)) -> Result<(), Error> {
        if self.json { print_json(answer) } else { print(answer) }
    }
}

/// Set once a file has been written to stdout. The answer then goes to stderr, so that the file stays whole.
static IS_STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// In colour if stdout is a terminal that wants it.
pub fn print(text: impl Display) -> Result<(), Error> {
    if IS_STDOUT_TAKEN.load(Ordering::Relaxed) {
        tell(text);
        return Ok(());
    }
    to_stdout(anstream::stdout().write_all(format!("{text:#}").as_bytes()))
}

pub fn print_json(answer: &impl Serialize) -> Result<(), Error> {
    let stream: Box<dyn Write> = if IS_STDOUT_TAKEN.load(Ordering::Relaxed) {
        Box::new(io::stderr().lock())
    } else {
        Box::new(io::stdout().lock())
    };
    let mut stdout = BufWriter::new(stream);
    let written = serde_json::to_writer_pretty(&mut stdout, answer).map_err(io::Error::from);
    to_stdout(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush()))
}

pub fn to_stdout(written: io::Result<()>) -> Result<(), Error> {
    unless_closed(written, Path::new("stdout"))
}

/// A reader that has seen enough, such as `head`, is no error.
fn unless_closed(written: io::Result<()>, path: &Path) -> Result<(), Error> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}

/// Writes to stderr. If that fails there is nowhere left to say so.
pub fn tell(text: impl Display) {
    _ = anstream::stderr().write_all(format!("{text:#}").as_bytes());
}

/// The files that the game was read from, which no output may replace.
static KEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Makes [`save`] refuse these files.
pub fn keep<'a>(files: impl Iterator<Item = &'a str>) {
    let files = files.filter_map(|file| Path::new(file).canonicalize().ok()).filter(|file| file.is_file());
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).extend(files);
}

/// Whether `path` is `-`, which stands for stdout wherever a file is written.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Writes the whole of `text`, or leaves `path` as it was.
pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    if is_stdout(path) {
        IS_STDOUT_TAKEN.store(true, Ordering::Relaxed);
        let mut stdout = io::stdout().lock();
        return to_stdout(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
    }
    if path.canonicalize().is_ok_and(|file| KEPT.lock().unwrap_or_else(PoisonError::into_inner).contains(&file)) {
        let message = format!("the game was read from `{}`, so it was left as it is", path.display());
        return Err(Problem::error("unwritable-file", None, message).help("name another file to write").into());
    }
    let write = || -> io::Result<()> {
        // A pipe or a device is written to, and a link is followed, where a rename would put a file in their place.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, text);
        }
        let _whole = super::interrupt::postpone();
        let mut file = atomic_write_file::AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    unless_closed(write(), path)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Error {
    Problem::error("unwritable-file", None, format!("cannot write `{}`: {error}", path.display())).into()
}
