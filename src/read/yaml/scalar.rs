//! Finds a piece of a scalar's text in the file, through quotes, escapes and folded lines.

use std::ops::Range;

use super::Node;
use crate::model::{Sources, Span};

/// How a value was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A scalar after `>` or `|`, or a list or mapping laid out by indentation.
    Block,
    /// A list in `[...]` or a mapping in `{...}`.
    Flow,
}

impl Node {
    /// Where the bytes `range` of this scalar's text were written. An empty range stands for the character before it.
    ///
    /// Folding changes only white space, so the n-th other character of the text is the n-th of the source.
    pub fn locate(&self, range: Range<usize>, sources: &Sources) -> Span {
        let text = self.as_str().unwrap_or_default();
        let source = sources.files[self.span.file].text.get(self.span.start as usize..self.span.end as usize);
        // Most scalars are written as they are, and one may hold thousands of mistakes.
        let quote = usize::from(matches!(self.style, Style::SingleQuoted | Style::DoubleQuoted));
        let shifted = range.start + quote..range.end + quote;
        let in_place = source
            .filter(|source| source.len() == text.len() + 2 * quote)
            .and_then(|source| source.get(shifted.clone()));
        if in_place
            .is_some_and(|piece| !piece.is_empty() && piece == piece.trim() && Some(piece) == text.get(range.clone()))
        {
            let [start, end] = [shifted.start, shifted.end].map(|offset| self.span.start + offset as u32);
            return Span { start, end, ..self.span };
        }
        let visible = |end: usize| text.get(..end).unwrap_or(text).chars().filter(|c| !c.is_whitespace()).count();
        let last = visible(range.end).saturating_sub(1);
        let first = visible(range.start).min(last);
        let written = visible_characters(source.unwrap_or_default(), self.style);
        match (written.get(first), written.get(last)) {
            (Some(first), Some(last)) => Span {
                file: self.span.file,
                start: self.span.start + first.start as u32,
                end: self.span.start + last.end as u32,
            },
            _ => self.span,
        }
    }
}

/// The bytes of `source` that give each character of the scalar that is not white space.
fn visible_characters(source: &str, style: Style) -> Vec<Range<usize>> {
    let mut at = match style {
        Style::SingleQuoted | Style::DoubleQuoted => 1,
        Style::Block if source.starts_with(['>', '|']) => source.find('\n').unwrap_or(0),
        _ => 0,
    };
    let mut written = Vec::new();
    while let Some(rest) = source.get(at..) {
        let mut characters = rest.chars();
        let Some(first) = characters.next() else { break };
        let (length, visible) = match (style, first, characters.next()) {
            (Style::SingleQuoted, '\'', Some('\'')) => (2, true),
            (Style::DoubleQuoted, '\\', Some('x')) => (4, true),
            (Style::DoubleQuoted, '\\', Some('u')) => (6, true),
            (Style::DoubleQuoted, '\\', Some('U')) => (10, true),
            (Style::DoubleQuoted, '\\', Some(escape)) => (2, !escape.is_whitespace() && !"ntrvfN_LP".contains(escape)),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        let end = at + length;
        if visible && source.is_char_boundary(end) {
            written.push(at..end);
        }
        at = end;
    }
    written
}
