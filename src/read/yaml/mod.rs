//! YAML (and so JSON) as a tree with a position on every key and value. No other module knows the YAML library.
//!
//! Scalars stay text until a reader asks for a type, so a room called `No`, `101` or `010` keeps its name.

mod node;
mod scalar;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use granit_parser::{self as events, Event, Options, Parser, ScalarKind, StructureStyle};
use hashbrown::{HashMap, HashSet};

pub use node::{Entry, Kind, Map, Node};
pub use scalar::Style;

use super::reading::check_entries;
use super::{Problem, Reading};
use crate::model::{FileId, Span};

/// How deep lists and mappings may nest.
const MAX_DEPTH: usize = 64;
/// How much aliases may repeat in one file, counting one for each value and for every eight bytes of text.
const MAX_REPEATED: usize = 5_000_000;

/// The only document of `file`, which is null if the file is empty. `None` after an error.
pub fn document(file: FileId, reading: &mut Reading) -> Option<Node> {
    let mut documents = documents(file, &reading.text(file), &mut reading.problems)?.into_iter();
    let first = documents.next();
    if let Some(second) = documents.next() {
        let problem = Problem::error("yaml-syntax", second.head(), "this file may hold only one YAML document");
        reading.report(problem.help("remove the `---` line above"));
    }
    Some(first.unwrap_or_else(|| Node::new(Kind::Scalar("".into()), Style::Plain, Span { file, start: 0, end: 0 })))
}

/// The documents of a file, less the empty ones, or `None` after an error.
///
/// Of a key that is written twice the later value is kept, in the place of the first, with a `duplicate-key` warning.
pub fn documents(file: FileId, text: &str, problems: &mut Vec<Problem>) -> Option<Vec<Node>> {
    let mut builder = Builder { file, problems, open: Vec::new(), anchors: HashMap::new(), repeated: 0 };
    builder.read(text).map_err(|problem| builder.problems.push(problem)).ok()
}

/// The keys of the mapping that `text` is. `None` if it is none, or has a mistake.
#[cfg(feature = "cli")]
pub fn top_keys(text: &str) -> Option<Vec<String>> {
    let documents = documents(FileId::new(0), text, &mut Vec::new())?;
    Some(documents.first()?.as_map()?.iter().map(|entry| entry.name().to_owned()).collect())
}

/// A list or mapping whose end has not been seen.
struct Open {
    is_map: bool,
    style: Style,
    anchor: usize,
    span: Span,
    children: Vec<Node>,
    extent: Extent,
}

/// How large a value is once its aliases are written out.
#[derive(Clone, Copy)]
struct Extent {
    weight: usize,
    depth: usize,
}

struct Builder<'a> {
    file: FileId,
    problems: &'a mut Vec<Problem>,
    open: Vec<Open>,
    anchors: HashMap<usize, (Node, Extent)>,
    repeated: usize,
}

impl Builder<'_> {
    fn read(&mut self, text: &str) -> Result<Vec<Node>, Problem> {
        check_entries(self.file, text)?;
        let mut options = Options::default();
        options.set_emit_comments(false);
        let mut parser = Parser::new_from_str_with_options(text, options);
        let mut documents = Vec::new();
        while let Some(next) = parser.next_event() {
            let (event, place) = next.map_err(|error| self.syntax_error(&error, text))?;
            let range = place.byte_range().unwrap_or_default();
            let span = Span { file: self.file, start: range.start as u32, end: range.end.max(range.start) as u32 };
            let (node, anchor, extent) = match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    let text = if style.is_omitted() { "" } else { &*value };
                    let style = match style.kind() {
                        ScalarKind::Plain => Style::Plain,
                        ScalarKind::SingleQuoted => Style::SingleQuoted,
                        ScalarKind::DoubleQuoted => Style::DoubleQuoted,
                        _ => Style::Block,
                    };
                    let extent = Extent { weight: 1 + text.len() / 8, depth: 0 };
                    (Node::new(Kind::Scalar(text.into()), style, span), anchor_id, extent)
                }
                Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                    self.begin(matches!(event, Event::MappingStart { .. }), style, anchor_id, span)?;
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match self.open.pop() {
                    Some(open) => self.finish(open, span),
                    None => continue,
                },
                Event::Alias { anchor_id, .. } => self.repeat(anchor_id, span)?,
                _ => continue,
            };
            if anchor != 0 {
                self.anchors.insert(anchor, (node.clone(), extent));
            }
            match self.open.last_mut() {
                Some(parent) => {
                    parent.extent.weight += extent.weight;
                    parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
                    parent.children.push(node);
                }
                None if node.is_null() => {}
                None => documents.push(node),
            }
        }
        Ok(documents)
    }

    fn begin(&mut self, is_map: bool, style: StructureStyle, anchor: usize, span: Span) -> Result<(), Problem> {
        self.check_depth(1, span)?;
        let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        let extent = Extent { weight: 1, depth: 1 };
        self.open.push(Open { is_map, style, anchor, span, children: Vec::new(), extent });
        Ok(())
    }

    fn check_depth(&self, more: usize, span: Span) -> Result<(), Problem> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(too_deep(span));
        }
        Ok(())
    }

    fn repeat(&mut self, anchor: usize, span: Span) -> Result<(Node, usize, Extent), Problem> {
        let Some((node, extent)) = self.anchors.get(&anchor).cloned() else {
            return Err(Problem::error("yaml-syntax", span, "an alias cannot be used inside the value that it names"));
        };
        self.check_depth(extent.depth, span)?;
        self.repeated += extent.weight;
        if self.repeated > MAX_REPEATED {
            return Err(Problem::error("limit", span, format!("aliases may repeat at most {MAX_REPEATED} values")));
        }
        Ok((node, 0, extent))
    }

    fn finish(&mut self, open: Open, closer: Span) -> (Node, usize, Extent) {
        // A block ends at the next token, which may be many lines of comments further on.
        let written = open.children.iter().map(|child| child.span).filter(|span| span.start < span.end);
        let end = if open.style == Style::Flow { Some(closer.end) } else { written.map(|span| span.end).max() };
        let span = Span { end: end.unwrap_or(0).max(open.span.end), ..open.span };
        let kind = if open.is_map { Kind::Map(self.entries(open.children)) } else { Kind::List(open.children.into()) };
        (Node::new(kind, open.style, span), open.anchor, open.extent)
    }

    fn entries(&mut self, children: Vec<Node>) -> Arc<[Entry]> {
        /// Up to this many keys, a scan finds duplicates faster than a table does.
        const FEW: usize = 12;
        let many = children.len() > 2 * FEW;
        let mut entries: Vec<Entry> = Vec::with_capacity(children.len() / 2);
        let mut positions: HashMap<String, usize> = HashMap::new();
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            if value.style == Style::Plain && value.as_str() == Some("") {
                // An omitted value has no text of its own to point at.
                value.span = key.span;
            }
            let Some(name) = key.as_str() else {
                let problem = Problem::error("wrong-type", key.span, format!("a key cannot be {}", key.describe()));
                self.problems.push(problem.help("put it in double quotes if it is meant as text"));
                continue;
            };
            if name == "<<" && key.style == Style::Plain {
                merged.push(value);
                continue;
            }
            let position = if many {
                *positions.entry_ref(name).or_insert(entries.len())
            } else {
                entries.iter().position(|entry| entry.name() == name).unwrap_or(entries.len())
            };
            match entries.get_mut(position) {
                Some(earlier) => {
                    let message = format!("`{name}` is written twice in this mapping, and the earlier value is lost");
                    self.problems.push(Problem::warning("duplicate-key", key.span, message).help("merge the two"));
                    *earlier = Entry { key, value };
                }
                None => entries.push(Entry { key, value }),
            }
        }
        if !merged.is_empty() {
            self.merge(&mut entries, &merged);
        }
        entries.into()
    }

    /// Adds the keys that `<<` brings in. A mapping's own keys win, and then those of the earlier source.
    fn merge(&mut self, entries: &mut Vec<Entry>, merged: &[Node]) {
        let mut present: HashSet<Box<str>> = entries.iter().map(|entry| entry.name().into()).collect();
        for source in merged.iter().flat_map(Node::one_or_many) {
            match source.as_map() {
                Some(map) => entries.extend(map.iter().filter(|entry| present.insert(entry.name().into())).cloned()),
                None => self.problems.push(source.wrong_type("what `<<` merges", "a mapping")),
            }
        }
    }

    fn syntax_error(&self, error: &events::ScanError, text: &str) -> Problem {
        let start = error.marker().byte_offset().filter(|&start| text.is_char_boundary(start)).unwrap_or(text.len());
        let end = start + text[start..].chars().next().map_or(0, char::len_utf8);
        let span = Span { file: self.file, start: start as u32, end: end as u32 };
        match error.kind() {
            // The scanner reads ahead, and may meet its own limit first.
            events::ErrorKind::RecursionLimitExceeded => too_deep(span),
            _ => Problem::error("yaml-syntax", span, format!("this is not valid YAML: {}", error.info())),
        }
    }
}

fn too_deep(span: Span) -> Problem {
    Problem::error("limit", span, format!("lists and mappings may nest at most {MAX_DEPTH} deep"))
}
