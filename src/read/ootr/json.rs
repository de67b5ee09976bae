//! JSON files whose parts can be traced back to where they were written.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use crate::model::{FileId, Span};
use crate::read::{Problem, Reading};

/// The text of a source file, byte for byte as long as the file, so that any slice of it is a [`Span`].
pub struct Document {
    file: FileId,
    pub text: Arc<str>,
}

impl Document {
    pub fn open(path: &Path, reading: &mut Reading) -> Option<Self> {
        let file = reading.open_verbatim(path)?;
        Some(Self { file, text: reading.text(file) })
    }

    /// Opens a logic file. There a `#` starts a comment even inside a string, and a string may span lines, so
    /// comments and line ends become spaces.
    pub fn open_logic(path: &Path, reading: &mut Reading) -> Option<Self> {
        let Self { file, text } = Self::open(path, reading)?;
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
        Some(Self { file, text: blanked.into() })
    }

    /// Where `part`, a slice of this document, lies.
    pub fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span { file: self.file, start: start as u32, end: (start + part.len()) as u32 }
    }

    /// The last of `keys`, each looked for after the one before. Scans the file, so call it for messages only.
    pub fn find(&self, keys: &[&str]) -> Span {
        let mut found = &self.text[..0];
        for key in keys {
            let rest = &self.text[self.span(found).end as usize..];
            let quoted = rest.find(&format!("\"{key}\"")).map(|quote| quote + 1);
            if let Some(start) = quoted.or_else(|| rest.find(key)) {
                found = &rest[start..start + key.len()];
            }
        }
        self.span(found)
    }

    /// Parses `part`, a slice of this document, or reports why it is not `what`.
    pub fn parse<'t, T: Deserialize<'t>>(&self, part: &'t str, what: &str, reading: &mut Reading) -> Option<T> {
        let error = match serde_json::from_str(part) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        let line_start: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line_start + error.column()).min(part.trim_end().len()).saturating_sub(1);
        let start = (0..=offset).rfind(|&start| part.is_char_boundary(start)).unwrap_or(0);
        let width = part[start..].chars().next().map_or(0, char::len_utf8);
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(message.as_str(), |(reason, _)| reason);
        let id = if error.is_data() { "wrong-type" } else { "json-syntax" };
        reading.report(Problem::error(id, self.span(&part[start..start + width]), format!("not {what}: {reason}")));
        None
    }

    /// The string that `part` spells.
    pub fn string<'t>(&self, part: &'t str, reading: &mut Reading) -> Option<Cow<'t, str>> {
        match unquoted(part) {
            Some(plain) if !plain.contains('\\') => Some(squeezed(plain)),
            _ => self.parse(part, "a name", reading).map(Cow::Owned),
        }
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

/// The members of an object, in the order written.
pub struct Entries<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'t, K: Deserialize<'t>, V: Deserialize<'t>> Deserialize<'t> for Entries<K, V> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members<K, V>(PhantomData<(K, V)>);

        impl<'t, K: Deserialize<'t>, V: Deserialize<'t>> Visitor<'t> for Members<K, V> {
            type Value = Entries<K, V>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Entries)
            }
        }

        deserializer.deserialize_map(Members(PhantomData))
    }
}
