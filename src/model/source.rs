//! Where in the author's files a part of the graph was written.

use std::path::Path;
use std::sync::Arc;

use index_vec::IndexVec;

use super::{Definition, FileId, SettingId};

/// A range of bytes in one source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path as the user would type it.
    pub path: String,
    pub text: Arc<str>,
}

/// How a page that is passed on names a file. An absolute path would give away its author's folders.
pub fn shareable(path: &str) -> &str {
    let name = Path::new(path).file_name().and_then(|name| name.to_str());
    name.filter(|_| Path::new(path).is_absolute()).unwrap_or(path)
}

/// Every file that a graph was read from, kept so that any message can quote it.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: IndexVec<FileId, SourceFile>,
    /// The name and the body of each helper. The graph has them expanded.
    pub helpers: Vec<(String, Span)>,
    pub alternatives: Vec<Alternative>,
    pub switches: Vec<Switch>,
    /// Listed by the readers that fold settings away, if they are asked to keep switches.
    pub definitions: Vec<Definition>,
}

/// Names and values, as `--set` takes them.
pub type Assignments = Vec<(String, String)>;

/// Settings under which the reader would take in text that it has now passed over.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub set: Assignments,
    /// Where that text is, from the game's folder.
    pub files: Vec<String>,
}

/// A setting of the graph that stands for a test which the reader made of the real settings.
#[derive(Clone, Debug)]
pub struct Switch {
    pub setting: SettingId,
    /// What to read the game with for the test to come out the other way, if that is known.
    pub flip: Option<Assignments>,
}

impl Sources {
    pub fn path(&self, span: Span) -> &str {
        &self.files[span.file].path
    }

    /// The path and the line, as answers hold them.
    pub fn file_and_line(&self, span: Option<Span>) -> (Option<String>, Option<usize>) {
        span.map(|span| (self.path(span).to_owned(), self.line(span))).unzip()
    }

    /// The line, from 1, on which `span` starts. Scans the file, so call it for messages only.
    pub fn line(&self, span: Span) -> usize {
        let before = self.files[span.file].text.bytes().take(span.start as usize);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}
