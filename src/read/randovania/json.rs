//! JSON read in place. Names and raw values borrow from the file, so their addresses are their positions.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use hashbrown::HashSet;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::Span;
use crate::read::{Problem, Reading};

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

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}

/// An object's entries, in the order written. A key that is written twice is an error.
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
        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<'a, T>(PhantomData<Entries<'a, T>>);

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<'a, T> {
    type Value = Entries<'a, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = map.next_key::<Text>()? {
            if !seen.insert(key.0.clone()) {
                return Err(M::Error::custom(format!("`{key}` is written twice")));
            }
            entries.push((key, map.next_value()?));
        }
        Ok(Entries(entries))
    }
}

/// Parses `text`, which is an open file or a part of one.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, reading: &Reading) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| problem(&error, text, reading))
}

/// Places an error that came of parsing `text`.
pub fn problem(error: &serde_json::Error, text: &str, reading: &Reading) -> Problem {
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = (line + error.column().saturating_sub(1)).min(text.len());
    let character = text.char_indices().take_while(|&(start, _)| start <= at).last();
    let culprit = character.map_or(text, |(start, character)| &text[start..start + character.len_utf8()]);
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let wanted = match message.rsplit_once("expected ") {
        Some((start, "f32" | "f64")) => Some((start, "a number")),
        Some((start, "i32" | "i64")) => Some((start, "a whole number")),
        Some((start, "u8" | "u32" | "u64" | "usize")) => Some((start, "a whole number from 0 up")),
        _ => None,
    };
    let message = wanted.map_or_else(|| message.to_owned(), |(start, wanted)| format!("{start}expected {wanted}"));
    Problem::error(if error.is_data() { "wrong-type" } else { "json-syntax" }, span(culprit, reading), message)
}

/// Where `text` is, if it is a slice of an open file.
pub fn span(text: &str, reading: &Reading) -> Option<Span> {
    reading.sources.files.iter_enumerated().find_map(|(file, source)| {
        let start = text.as_ptr().addr().checked_sub(source.text.as_ptr().addr())?;
        let end = start + text.len();
        (end <= source.text.len()).then_some(Span { file, start: start as u32, end: end as u32 })
    })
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

/// Refuses a file whose `schema_version` is not `wanted`, before its changed layout can cause a more obscure error.
pub fn check_schema(text: &str, kind: &str, wanted: u32, upgrade: &str, reading: &Reading) -> Result<(), Problem> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Versioned<'a> {
        #[serde(borrow)]
        schema_version: Option<&'a serde_json::value::RawValue>,
    }

    let Some(written) = parse::<Versioned>(text, reading)?.schema_version else {
        let start = span(text, reading).map(|span| Span { end: span.start, ..span });
        return Err(Problem::error("wrong-format", start, format!("this is not a {kind}: it has no `schema_version`")));
    };
    let found: u32 = parse(written.get(), reading)?;
    if found == wanted {
        return Ok(());
    }
    let message = format!("this {kind} has schema {found}, and only schema {wanted} can be read");
    let help = if found < wanted { upgrade } else { "it comes from a newer Randovania; look for a newer spotflood" };
    Err(Problem::error("unsupported-schema", span(written.get(), reading), message).help(help))
}
