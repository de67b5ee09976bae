//! The files opened and the problems met while one game is read.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{Level, Problem};
use crate::model::{FileId, SourceFile, Sources};

/// The largest file that is read. The largest in the games tried is under 2 MiB.
const MAX_FILE_BYTES: u64 = 128 << 20;

/// Readers report here and carry on, so that one run shows an author every mistake.
#[derive(Debug, Default)]
pub struct Reading {
    pub sources: Sources,
    pub problems: Vec<Problem>,
}

impl Reading {
    /// Reads a text file, or reports why it cannot be read.
    pub fn open(&mut self, path: &Path) -> Option<FileId> {
        let shown = path.display().to_string();
        let mut text = String::new();
        let problem = match std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text))
        {
            Ok(size) if size as u64 <= MAX_FILE_BYTES => return Some(self.add(shown, &text)),
            Ok(_) => {
                Problem::error("limit", None, format!("`{shown}` is over the limit of {} MiB", MAX_FILE_BYTES >> 20))
            }
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                Problem::error("unreadable-file", None, format!("`{shown}` is not UTF-8 text")).help("save it as UTF-8")
            }
            Err(error) => Problem::error("unreadable-file", None, format!("cannot read `{shown}`: {error}")),
        };
        self.report(problem);
        None
    }

    /// Takes text as a source file, less the byte order mark that some editors write.
    pub fn add(&mut self, path: String, text: &str) -> FileId {
        self.sources.files.push(SourceFile { path, text: text.trim_start_matches('\u{feff}').into() })
    }

    pub fn text(&self, file: FileId) -> Arc<str> {
        Arc::clone(&self.sources.files[file].text)
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.level == Level::Error)
    }
}
