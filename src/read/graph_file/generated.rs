//! What a program that writes a graph file says about the code that it wrote it from.
//!
//! Each file that a `source` names becomes a source file of ours, blank but for the lines that are quoted. Every message
//! that points at a step then points there, and the file itself is never opened.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::Reader;
use super::places::Outline;
use crate::model::{SourceFile, Span};
use crate::read::Problem;
use crate::read::yaml::{Map, Node};

/// The most lines, blank ones included, of all the files that are named.
const MAX_LINES: usize = 20_000_000;

/// A path and a line in it.
pub type Origins = HashMap<(String, usize), Span>;

impl Reader<'_> {
    pub(super) fn declare_sources(&mut self, top: Map, outline: &Outline) {
        self.graph.written.is_generated = self.switch(top, "generated") == Some(true);
        let at_spots = outline.spots.iter().flat_map(|spot| {
            let named = spot.visits.iter().map(|visit| visit.entry).chain(spot.actions);
            spot.exits.iter().chain(named.map(|entry| &entry.value))
        });
        let entries = |key: &str| top.get(key).and_then(Node::as_map).unwrap_or_default().iter().map(|it| &it.value);
        let steps = at_spots.chain(entries("anywhere")).chain(entries("warps"));
        let mut files: BTreeMap<&str, BTreeMap<usize, &str>> = BTreeMap::new();
        let mut lines = 0;
        for node in steps.filter_map(|step| step.as_map()?.get("source")).chain(entries("never_given")) {
            let Some((path, line, code)) = parts(node) else {
                self.reading.report(node.wrong_type("a source", "`PATH:LINE` or `PATH:LINE: CODE`, on one line"));
                continue;
            };
            let quoted = files.entry(path).or_default();
            lines += line.saturating_sub(quoted.last_key_value().map_or(0, |(&last, _)| last)).min(MAX_LINES + 1);
            if lines > MAX_LINES {
                let message = format!("the files that sources name may have at most {MAX_LINES} lines in all");
                return self.reading.report(Problem::error("limit", node.span, message));
            }
            quoted.entry(line).or_insert(code);
        }
        for (path, quoted) in files {
            let (file, mut text, mut at) = (self.reading.sources.files.next_idx(), String::new(), 1);
            for (line, code) in quoted {
                text.extend(std::iter::repeat_n('\n', line - std::mem::replace(&mut at, line)));
                let span = Span { file, start: text.len() as u32, end: (text.len() + code.len()) as u32 };
                self.origins.insert((path.to_owned(), line), span);
                text.push_str(code);
            }
            self.reading.sources.files.push(SourceFile { path: path.to_owned(), text: (text + "\n").into() });
        }
    }

    /// The line that a `source` names.
    pub(super) fn origin(&self, source: &Node) -> Option<Span> {
        let (path, line, _) = parts(source)?;
        self.origins.get(&(path.to_owned(), line)).copied()
    }

    /// The generator has taken these names to be never held, so no rule of the file has them any more.
    pub(super) fn report_never_given(&mut self, top: Map) {
        for entry in self.section(top, "never_given") {
            let (name, span) = (entry.name(), self.origin(&entry.value).unwrap_or(entry.key.span));
            let known = self.reading.worth_suggesting(|| &self.graph.items).map(|item| item.name.as_str());
            let problem = Problem::warning("item-never-given", span, format!("nothing gives `{name}`"));
            let problem = problem.suggesting(name, known.filter(|&other| other != name));
            self.reading.report(problem);
        }
    }
}

/// The path, the line and the code. A path may hold colons, as on Windows.
fn parts(source: &Node) -> Option<(&str, usize, &str)> {
    let text = source.as_str().filter(|text| !text.contains(['\n', '\r']))?;
    text.match_indices(':').find_map(|(at, _)| {
        let (line, code) = text[at + 1..].split_once(':').unwrap_or((&text[at + 1..], ""));
        let line: usize = line.parse().ok().filter(|&line| line > 0 && at > 0)?;
        Some((&text[..at], line, code.trim()))
    })
}
