//! The values that a user gives to settings, in a file or on the command line, and those of a spoiler log.

use std::mem::discriminant;
use std::path::Path;

use serde_json::Value as Json;

use super::tables::{SettingRow, Tables};
use crate::model::Span;
use crate::read::yaml::{self, Kind, Node};
use crate::read::{Problem, Reading, suggest};

#[derive(Clone)]
pub struct Choice {
    pub name: String,
    pub value: Json,
    pub span: Option<Span>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A `settings.sav` or a preset, where the randomizer resets a setting that another disables.
    Saved,
    /// `--set` or a plando file, whose settings the randomizer keeps even when another disables them.
    Pinned,
}

pub fn known_names(tables: &Tables) -> impl Iterator<Item = &str> {
    tables.settings.iter().map(|(name, _)| name).chain(&tables.tricks).map(String::as_str)
}

/// Reads the randomizer's own `settings.sav`, a preset, the `settings` of a plando file, or the same in YAML.
pub fn file_choices(path: &Path, tables: &Tables, reading: &mut Reading) -> Vec<Choice> {
    let Some(root) = reading.open(path).and_then(|file| yaml::document(file, reading)) else { return Vec::new() };
    let plando = root.as_map().and_then(|top| top.get("settings"));
    let (inner, origin) = plando.map_or((&root, Origin::Saved), |inner| (inner, Origin::Pinned));
    let mut choices = Vec::new();
    for entry in inner.map("a settings file", reading) {
        let name = entry.name().trim();
        if known_names(tables).any(|known| known.eq_ignore_ascii_case(name)) {
            let value = json(&entry.value);
            // Files saved before 7.1.120 keep the inventory menu under this name.
            let name = if name == "starting_items" && value.is_array() { "starting_inventory" } else { name };
            choices.push(Choice { name: name.to_owned(), value, span: Some(entry.value.head()), origin });
        } else if let Some(nearest) = suggest(name, reading.worth_suggesting(|| known_names(tables))) {
            // These files also hold cosmetics and paths, which the tables leave out, so only a near miss is worth a word.
            let message = format!("`{name}` is ignored; did you mean `{nearest}`?");
            reading.report(Problem::warning("unknown-setting", entry.key.span, message));
        }
    }
    choices
}

fn json(node: &Node) -> Json {
    match &node.kind {
        Kind::List(items) => items.iter().map(json).collect(),
        Kind::Map(entries) => entries.iter().map(|entry| (entry.name(), json(&entry.value))).collect(),
        Kind::Scalar(_) if node.is_null() => Json::Null,
        Kind::Scalar(text) => {
            node.as_bool().map(Json::from).or(node.as_integer().map(Json::from)).unwrap_or_else(|| text[..].into())
        }
    }
}

/// Refuses a word that the setting does not offer, since rules would quietly take it for none of those that it does.
pub fn check_words(name: &str, span: Option<Span>, value: &Json, options: &[String]) -> Result<(), Problem> {
    let mut words = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Json::as_str);
    let Some(word) = words.find(|word| !options.is_empty() && !options.iter().any(|option| option == word)) else {
        return Ok(());
    };
    Err(Problem::error("bad-setting", span, format!("`{name}` has no option `{word}`"))
        .suggesting(word, options.iter().map(String::as_str))
        .help(format!("its options are `{}`", options.join("`, `"))))
}

/// `value`, which may be text as typed on a command line, as the type of `model`; or else what that type is.
pub fn coerce(value: &Json, model: &Json) -> Result<Json, &'static str> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    let members = || text.split(',').map(str::trim).filter(|member| !member.is_empty());
    match model {
        Json::Bool(_) => match text.to_lowercase().as_str() {
            "true" | "on" | "yes" | "1" => Ok(true.into()),
            "false" | "off" | "no" | "0" => Ok(false.into()),
            _ => Err("true or false"),
        },
        Json::Number(_) => text.parse::<u16>().map(Json::from).map_err(|_| "a whole number"),
        Json::Array(_) | Json::Object(_) if value.is_null() => coerce(&"".into(), model),
        Json::Array(_) if text.starts_with('[') => serde_json::from_str(&text).map_err(|_| "a list"),
        Json::Array(_) => Ok(members().collect()),
        Json::Object(_) if text.starts_with('{') => serde_json::from_str(&text).map_err(|_| "an object"),
        Json::Object(_) => members()
            .map(|member| {
                let (name, count) = member.split_once('=').unwrap_or((member, "1"));
                Ok((name.trim(), count.trim().parse::<u16>().map_err(|_| "a list such as `Bow,Bomb Bag=2`")?))
            })
            .collect(),
        Json::String(default) if !default.is_empty() && (value.is_null() || text.is_empty()) => Err("a word"),
        // Other programs write a bare `off` back as false.
        _ if value == false => Ok("off".into()),
        Json::String(default) if !default.is_empty() && !text.chars().all(is_of_word) => {
            Err("a word of plain letters, digits, `_` and `-`")
        }
        _ => Ok(text.to_lowercase().into()),
    }
}

fn is_of_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_- ".contains(character)
}

/// A spoiler log's value for a setting. One that was edited by hand is read as a typed one is, since rules would
/// quietly take `Glitchless`, or `"false"` in quotes, for something else.
pub fn logged(value: &Json, row: &SettingRow) -> Result<Json, &'static str> {
    let is_word = row.default.as_str().is_some_and(|default| !default.is_empty());
    let is_as_written = discriminant(value) == discriminant(&row.default) && !is_word;
    if is_as_written || is_free(value, row) { Ok(value.clone()) } else { coerce(value, &row.default) }
}

/// Whether a log's value is one that the table's type and options say nothing about.
pub fn is_free(value: &Json, row: &SettingRow) -> bool {
    row.default.is_null() || row.default == "" || value.is_null() || *value == row.if_absent
}
