//! The tree, and the accessors through which readers report a value of the wrong type or a key that means nothing.
//!
//! `as_` methods only look. The others take `what`, which names the value in a message ("`exits`", "an exit").

use std::sync::Arc;

use super::Style;
use crate::model::Span;
use crate::read::{Problem, Reading, hints};

#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    pub style: Style,
    /// Quotes and brackets included. An omitted value has the span of its key, and an alias that of its anchor's value.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Empty if the value was omitted.
    Scalar(Box<str>),
    List(Arc<[Node]>),
    Map(Arc<[Entry]>),
}

/// A key, which is always a scalar, and its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

/// The entries of a mapping, in the order written. No two have the same key.
#[derive(Clone, Copy, Debug, Default)]
pub struct Map<'a>(pub &'a [Entry]);

impl Node {
    pub(super) fn new(kind: Kind, style: Style, span: Span) -> Self {
        Self { kind, style, span }
    }

    /// Whether the value was omitted or is an unquoted `null` or `~`.
    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// The text of any scalar, whatever it looks like.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(text) => Some(text),
            _ => None,
        }
    }

    fn plain(&self) -> Option<&str> {
        self.as_str().filter(|_| self.style == Style::Plain)
    }

    /// An unquoted `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    /// An unquoted decimal integer.
    pub fn as_integer(&self) -> Option<i32> {
        self.plain()?.parse().ok()
    }

    /// An unquoted finite number.
    pub fn as_number(&self) -> Option<f64> {
        self.plain()?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<Map<'_>> {
        match &self.kind {
            Kind::Map(entries) => Some(Map(entries)),
            _ => None,
        }
    }

    /// The items of a list, nothing for null, and otherwise the value itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.as_list().unwrap_or(if self.is_null() { &[] } else { std::slice::from_ref(self) })
    }

    /// The text of a scalar that is not null.
    pub fn text(&self, what: &str, reading: &mut Reading) -> Option<&str> {
        self.expect(self.as_str().filter(|_| !self.is_null()), what, "text", reading)
    }

    /// Also takes `yes`, `no`, `on` and `off`, which can mean nothing else where a boolean is wanted.
    pub fn boolean(&self, what: &str, reading: &mut Reading) -> Option<bool> {
        self.expect(self.as_str().and_then(Self::parse_boolean), what, "`true` or `false`", reading)
    }

    pub fn parse_boolean(text: &str) -> Option<bool> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn integer(&self, what: &str, reading: &mut Reading) -> Option<i32> {
        let too_large = self.as_number().is_some_and(|number| number.abs() > f64::from(i32::MAX));
        let wanted = if too_large { "between -2147483648 and 2147483647" } else { "a whole number" };
        self.expect(self.as_integer(), what, wanted, reading)
    }

    pub fn number(&self, what: &str, reading: &mut Reading) -> Option<f64> {
        self.expect(self.as_number(), what, "a number", reading)
    }

    /// Null counts as an empty list, and so does a mistake once it is reported.
    pub fn list(&self, what: &str, reading: &mut Reading) -> &[Node] {
        self.expect(self.as_list().or(self.is_null().then_some(&[])), what, "a list", reading).unwrap_or_default()
    }

    /// Null counts as an empty mapping, and so does a mistake once it is reported.
    pub fn map(&self, what: &str, reading: &mut Reading) -> Map<'_> {
        self.expect(self.as_map().or(self.is_null().then(Map::default)), what, "a mapping", reading).unwrap_or_default()
    }

    fn expect<T>(&self, found: Option<T>, what: &str, wanted: &str, reading: &mut Reading) -> Option<T> {
        if found.is_none() {
            reading.report(self.wrong_type(what, wanted));
        }
        found
    }

    pub fn wrong_type(&self, what: &str, wanted: &str) -> Problem {
        Problem::error("wrong-type", self.head(), format!("{what} must be {wanted}, but this is {}", self.describe()))
    }

    /// A span that stands for the value in a message: all of it if it is short, else its first key or item.
    pub fn head(&self) -> Span {
        match &self.kind {
            Kind::Map(entries) if self.style == Style::Block => entries.first().map_or(self.span, |e| e.key.span),
            Kind::List(items) if self.style == Style::Block => items.first().map_or(self.span, Node::head),
            _ => self.span,
        }
    }

    pub fn describe(&self) -> String {
        match &self.kind {
            Kind::List(_) => "a list".into(),
            Kind::Map(_) => "a mapping".into(),
            Kind::Scalar(text) if self.is_null() || text.is_empty() => "empty".into(),
            Kind::Scalar(text) if text.len() > 40 || text.contains('\n') => "text".into(),
            Kind::Scalar(text) if self.style == Style::Plain => format!("`{text}`"),
            Kind::Scalar(text) => format!("the quoted text `{text}`"),
        }
    }
}

impl Entry {
    pub fn name(&self) -> &str {
        self.key.as_str().unwrap_or_default()
    }
}

impl<'a> Map<'a> {
    pub fn iter(self) -> std::slice::Iter<'a, Entry> {
        self.0.iter()
    }

    /// Scans the mapping, so iterate instead over one whose keys are the author's own names.
    pub fn entry(self, key: &str) -> Option<&'a Entry> {
        self.iter().find(|entry| entry.name() == key)
    }

    /// The value of `key`, unless it is missing or null.
    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    /// As [`Map::get`], reporting a missing key at `owner`.
    pub fn require(self, key: &str, what: &str, owner: Span, reading: &mut Reading) -> Option<&'a Node> {
        let value = self.get(key);
        if value.is_none() {
            reading.report(Problem::error("missing-key", owner, format!("{what} needs `{key}`")));
        }
        value
    }

    /// Reports each key that is not among `known` as an error.
    pub fn check_keys(self, known: &[&str], what: &str, reading: &mut Reading) {
        for entry in self.iter().filter(|entry| !known.contains(&entry.name())) {
            let name = entry.name();
            let problem = Problem::error("unknown-key", entry.key.span, format!("{what} has no key `{name}`"));
            reading.report(match hints::meant_key(name, known) {
                Some(meant) if name.starts_with(&format!("{meant}:")) => problem.help("put a space after the colon"),
                Some(meant) => problem.meaning(meant),
                None => problem.help(format!("its keys are `{}`", known.join("`, `"))),
            });
        }
    }
}

impl<'a> IntoIterator for Map<'a> {
    type Item = &'a Entry;
    type IntoIter = std::slice::Iter<'a, Entry>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
