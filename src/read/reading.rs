//! The files opened and the problems met while one game is read.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{DiskFiles, Files, Level, Problem};
use crate::model::{FileId, SourceFile, Sources, Span};

/// The largest file that is read. The largest in the games tried is under 2 MiB.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// The most entries of a YAML or JSON file. A graph of 100,000 spots has about two million.
const MAX_ENTRIES: usize = 5_000_000;

/// The most errors, and the most warnings, that are shown.
pub const SHOWN_PROBLEMS: usize = 100;

/// Readers report here and carry on, so that one run shows an author every mistake.
#[derive(Debug)]
pub struct Reading {
    /// Readers look at no file but through this.
    pub files: Arc<dyn Files>,
    pub sources: Sources,
    pub problems: Vec<Problem>,
}

impl Default for Reading {
    fn default() -> Self {
        Self { files: Arc::new(DiskFiles), sources: Sources::default(), problems: Vec::new() }
    }
}

impl Reading {
    /// What lies in `folder`, sorted, or else reports why it cannot be listed.
    pub fn list(&mut self, folder: &Path) -> Option<Vec<PathBuf>> {
        let unreadable =
            |error| Problem::error("unreadable-file", None, format!("cannot list `{}`: {error}", folder.display()));
        let mut paths = self.files.list(folder).map_err(|error| self.report(unreadable(error))).ok()?;
        paths.sort();
        Some(paths)
    }

    /// Reads a file that people type, or reports why it cannot be read.
    pub fn open(&mut self, path: &Path) -> Option<FileId> {
        let text = self.read(path)?;
        Some(self.add(path.display().to_string(), &text))
    }

    /// Reads a file of another program's, whose names must stay as that program spells them.
    pub fn open_verbatim(&mut self, path: &Path) -> Option<FileId> {
        let text = self.read(path)?;
        let file = self.add_verbatim(path.display().to_string(), &text);
        check_entries(file, &self.text(file)).map_err(|problem| self.report(problem)).ok()?;
        Some(file)
    }

    fn read(&mut self, path: &Path) -> Option<String> {
        let shown = path.display();
        let mut text = Vec::new();
        let problem = match self.files.open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut text))
        {
            Ok(size) if size as u64 > MAX_FILE_BYTES => {
                Problem::error("limit", None, format!("`{shown}` is over the limit of {} MiB", MAX_FILE_BYTES >> 20))
            }
            Ok(_) => match String::from_utf8(text) {
                Ok(text) => return Some(text),
                Err(_) => Problem::error("unreadable-file", None, format!("`{shown}` is not UTF-8 text"))
                    .help("save it as UTF-8"),
            },
            Err(error) => Problem::error("unreadable-file", None, format!("cannot read `{shown}`: {error}")),
        };
        self.report(problem);
        None
    }

    /// Takes typed text as a source file.
    pub fn add(&mut self, path: String, text: &str) -> FileId {
        self.add_verbatim(path, &with_line_feeds(&as_seen(text)))
    }

    /// Drops only the byte order mark that some editors write.
    fn add_verbatim(&mut self, path: String, text: &str) -> FileId {
        self.sources.files.push(SourceFile { path, text: text.trim_start_matches('\u{feff}').into() })
    }

    pub fn text(&self, file: FileId) -> Arc<str> {
        Arc::clone(&self.sources.files[file].text)
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    /// The names to draw a suggestion from: all of `known`, or none once there are more problems than are shown. Each
    /// suggestion looks at every name, so a large file of nothing but mistakes would otherwise take hours.
    pub fn worth_suggesting<I: IntoIterator>(&self, known: impl FnOnce() -> I) -> impl Iterator<Item = I::Item> {
        (self.problems.len() < SHOWN_PROBLEMS).then(known).into_iter().flatten()
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.level == Level::Error)
    }
}

/// Makes text that looks the same be the same: an accent is one with its letter, and a no-break space is a space.
pub fn as_seen(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.nfc()
            .filter(|next| !matches!(next, '\u{200b}' | '\u{2060}'))
            .map(|next| if next == '\u{a0}' { ' ' } else { next })
            .collect()
    }
}

/// Ends each line that a carriage return alone ends with a line feed instead, as YAML reads it too.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        text.into()
    } else {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    }
}

/// Refuses YAML or JSON with too many entries before a parser spends time and memory on them. Every key and value but
/// the first follows one of these marks, so a count of the marks bounds the tree, wherever they stand.
pub(super) fn check_entries(file: FileId, text: &str) -> Result<(), Problem> {
    let is_mark = |(_, byte): &(usize, u8)| matches!(byte, b':' | b',' | b'-' | b'[' | b'{' | b'?');
    // A shorter text cannot have so many.
    let counted = if text.len() > MAX_ENTRIES { text } else { "" };
    let Some((at, _)) = counted.bytes().enumerate().filter(is_mark).nth(MAX_ENTRIES) else { return Ok(()) };
    let span = Span { file, start: at as u32, end: at as u32 + 1 };
    let problem = Problem::error("limit", span, format!("a file may hold at most {MAX_ENTRIES} entries"));
    Err(problem.help("each `:`, `,`, `-`, `[`, `{` and `?` counts as one"))
}
