//! JSON read in place. Names and raw values borrow from the file, so their addresses are their positions.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Problem, Reading};
use crate::model::{FileId, Span};

/// Parses `text`, which is an open file or a slice of one.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, reading: &Reading) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| problem(&error, text, reading))
}

/// Places an error that came of parsing `text`.
pub fn problem(error: &serde_json::Error, text: &str, reading: &Reading) -> Problem {
    Problem::error(problem_id(error), span(culprit(error, text), reading), reason(error))
}

/// Where `text` is, if it is a slice of an open file.
pub fn span(text: &str, reading: &Reading) -> Option<Span> {
    reading.sources.files.iter_enumerated().find_map(|(file, source)| span_within(file, &source.text, text))
}

/// The error for a `name` that is not among the `known` names of its kind.
pub fn unknown<'k>(
    id: &'static str,
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
    reading: &Reading,
) -> Problem {
    Problem::error(id, span(name, reading), format!("there is no {kind} `{name}`"))
        .suggesting(name, reading.worth_suggesting(|| known))
}

/// Where `part` is in `file`, if it is a slice of its text, `whole`.
pub fn span_within(file: FileId, whole: &str, part: &str) -> Option<Span> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    let end = start + part.len();
    (end <= whole.len()).then_some(Span { file, start: start as u32, end: end as u32 })
}

fn problem_id(error: &serde_json::Error) -> &'static str {
    if error.is_data() { "wrong-type" } else { "json-syntax" }
}

/// The character of `text` at which `error` arose. For a text that is cut short, its last that can be seen.
fn culprit<'t>(error: &serde_json::Error, text: &'t str) -> &'t str {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = (line_start + error.column()).min(text.trim_end().len()).saturating_sub(1);
    let start = (0..=offset).rfind(|&start| text.is_char_boundary(start)).unwrap_or(0);
    let width = text[start..].chars().next().map_or(0, char::len_utf8);
    &text[start..start + width]
}

/// The message of `error`, without its position and without the names of Rust's types.
fn reason(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    match message.rsplit_once("expected ") {
        Some((start, "f32" | "f64")) => format!("{start}expected a number"),
        Some((start, "i32" | "i64")) => format!("{start}expected a whole number"),
        Some((start, "u8" | "u16" | "u32" | "u64" | "usize")) => format!("{start}expected a whole number from 0 up"),
        _ => message.to_owned(),
    }
}

/// The text of an open file, held apart from its [`Reading`]. Any slice of it is a [`Span`].
#[derive(Clone)]
pub struct Document {
    file: FileId,
    pub text: Arc<str>,
}

impl Document {
    pub fn open(path: &Path, reading: &mut Reading) -> Option<Self> {
        let file = reading.open_verbatim(path)?;
        Some(Self { file, text: reading.text(file) })
    }

    /// The same file with what is not JSON blanked out. `text` must be as long as the file, so that positions hold.
    pub fn blanked(self, text: String) -> Self {
        debug_assert_eq!(text.len(), self.text.len());
        Self { text: text.into(), ..self }
    }

    /// Where `part`, a slice of this document, lies.
    pub fn span(&self, part: &str) -> Span {
        span_within(self.file, &self.text, part).expect("a slice of this document")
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
        let report = |error: serde_json::Error| {
            let message = format!("not {what}: {}", reason(&error));
            reading.report(Problem::error(problem_id(&error), self.span(culprit(&error, part)), message));
        };
        serde_json::from_str(part).map_err(report).ok()
    }
}

/// A string that knows where it was written, unless it has an escape in it.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}

/// The members of an object, in the order written. A key may come more than once.
#[derive(Debug)]
pub struct Members<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Members<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Members<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor { check_key: |_: &K| Ok(()), types: PhantomData }).map(Self)
    }
}

/// The members of an object, in the order written. A key that is written twice is an error.
#[derive(Debug)]
pub struct Entries<'a, T>(Vec<(Text<'a>, T)>);

impl<T> Entries<'_, T> {
    /// Scans, so it is for short tables.
    pub fn get(&self, key: &str) -> Option<&T> {
        self.iter().find(|(name, _)| **name == *key).map(|(_, value)| value)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| &**name)
    }
}

impl<T> Default for Entries<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, T> Deref for Entries<'a, T> {
    type Target = [(Text<'a>, T)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Entries<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut seen = HashSet::new();
        let check_key = |key: &Text<'a>| {
            if seen.insert(key.0.clone()) { Ok(()) } else { Err(format!("`{key}` is written twice")) }
        };
        deserializer.deserialize_map(ObjectVisitor { check_key, types: PhantomData }).map(Self)
    }
}

/// Checks each key as it is read, so that an error points at it.
struct ObjectVisitor<F, K, V> {
    check_key: F,
    types: PhantomData<(K, V)>,
}

impl<'de, F, K, V> Visitor<'de> for ObjectVisitor<F, K, V>
where
    F: FnMut(&K) -> Result<(), String>,
    K: Deserialize<'de>,
    V: Deserialize<'de>,
{
    type Value = Vec<(K, V)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut members = Vec::new();
        while let Some(key) = map.next_key()? {
            (self.check_key)(&key).map_err(M::Error::custom)?;
            members.push((key, map.next_value()?));
        }
        Ok(members)
    }
}
