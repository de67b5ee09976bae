//! What OoT Randomizer's logic files add to JSON: comments, and strings that span lines.

use std::borrow::Cow;
use std::path::Path;

use crate::read::Reading;
use crate::read::json::Document;

/// Opens a logic file. There a `#` starts a comment even inside a string, and a string may span lines, so
/// comments and line ends become spaces.
pub fn open_logic(path: &Path, reading: &mut Reading) -> Option<Document> {
    let document = Document::open(path, reading)?;
    let text = &document.text;
    let mut blanked = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let code = line.split_once('#').map_or(line, |(code, _)| code).trim_end();
        if code.contains('\t') {
            blanked.push_str(&code.replace('\t', " "));
        } else {
            blanked.push_str(code);
        }
        blanked.extend(std::iter::repeat_n(' ', line.len() - code.len()));
    }
    Some(document.blanked(blanked))
}

/// The string that `part` spells.
pub fn string<'t>(document: &Document, part: &'t str, reading: &mut Reading) -> Option<Cow<'t, str>> {
    match unquoted(part) {
        Some(plain) if !plain.contains('\\') => Some(squeezed(plain)),
        _ => document.parse(part, "a name", reading).map(Cow::Owned),
    }
}

/// What lies between the quotes of a JSON string, escapes and all.
pub fn unquoted(part: &str) -> Option<&str> {
    part.strip_prefix('"')?.strip_suffix('"')
}

/// `text` with each run of spaces, such as a line break leaves, cut to one.
pub fn squeezed(text: &str) -> Cow<'_, str> {
    if text.contains("  ") { text.split_whitespace().collect::<Vec<_>>().join(" ").into() } else { text.into() }
}
