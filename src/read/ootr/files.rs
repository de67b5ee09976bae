//! The logic files as written: regions and helpers, with their rules parsed.

use std::borrow::Cow;

use hashbrown::HashMap;
use serde_json::value::RawValue;

use super::dialect::{string, unquoted};
use super::modes::Time;
use super::syntax::{self, Expr, is_name_character};
use crate::model::Span;
use crate::read::json::{Document, Members};
use crate::read::{Problem, Reading};

const REGION_FIELDS: [&str; 12] = [
    "region_name",
    "exits",
    "locations",
    "events",
    "savewarp",
    "time_passes",
    "provides_time",
    "dungeon",
    "hint",
    "alt_hint",
    "scene",
    "is_boss_room",
];

/// Where it is always night, though the logic files need not say so.
const ALWAYS_NIGHT: &str = "Ganons Castle Grounds";

pub struct Name<'t> {
    pub text: Cow<'t, str>,
    pub span: Span,
}

/// An exit, a location, an event or a helper.
pub struct Entry<'t> {
    pub name: Name<'t>,
    /// `None` if it could not be parsed, which has been reported.
    pub rule: Option<Expr<'t>>,
    /// The text of the rule.
    pub span: Span,
}

pub struct Region<'t> {
    pub name: Name<'t>,
    pub dungeon: Option<Name<'t>>,
    pub hint_area: Option<Name<'t>>,
    /// The times of day that can be had here, by waiting or otherwise.
    pub times: &'static [Time],
    /// Where saving and reloading leads, written `FROM -> TO`.
    pub savewarp: Option<Name<'t>>,
    pub exits: Vec<Entry<'t>>,
    pub locations: Vec<Entry<'t>>,
    pub events: Vec<Entry<'t>>,
}

pub struct Helper<'t> {
    pub parameters: Vec<String>,
    pub body: Option<Expr<'t>>,
}

pub type Helpers<'t> = HashMap<String, Helper<'t>>;

/// The regions of a world file, or `None` if any could not be made out.
pub fn regions<'t>(document: &'t Document, reading: &mut Reading) -> Option<Vec<Region<'t>>> {
    // The glitched logic keeps its bosses in the dungeons' files, and its `Bosses.json` is an empty object.
    if document.text.split_whitespace().flat_map(str::chars).eq("{}".chars()) {
        return Some(Vec::new());
    }
    let objects: Vec<&RawValue> = document.parse(&document.text, "a list of regions", reading)?;
    let regions: Vec<Option<Region>> = objects.iter().map(|object| region(document, object.get(), reading)).collect();
    regions.into_iter().collect()
}

pub fn helpers<'t>(document: &'t Document, reading: &mut Reading) -> Option<Helpers<'t>> {
    let mut helpers = Helpers::new();
    for Entry { name, rule, span } in entries(document, &document.text, reading)? {
        let Some((bare, parameters)) = signature(&name.text) else {
            let message = format!("`{}` is not of the form `name` or `name(first, second)`", name.text);
            reading.report(Problem::error("syntax", name.span, message));
            continue;
        };
        reading.sources.helpers.push((bare.to_owned(), span));
        if helpers.insert(bare.to_owned(), Helper { parameters, body: rule }).is_some() {
            reading.report(repeated(bare, name.span));
        }
    }
    Some(helpers)
}

fn signature(text: &str) -> Option<(&str, Vec<String>)> {
    let (name, list) = match text.split_once('(') {
        Some((name, rest)) => (name, rest.strip_suffix(')')?.trim()),
        None => (text, ""),
    };
    let parameters: Vec<String> = list.split_terminator(',').map(|parameter| parameter.trim().to_owned()).collect();
    let is_name = |word: &str| !word.is_empty() && word.chars().all(is_name_character);
    (is_name(name) && parameters.iter().all(|parameter| is_name(parameter))).then_some((name, parameters))
}

fn region<'t>(document: &Document, object: &'t str, reading: &mut Reading) -> Option<Region<'t>> {
    let fields = members(document, object, "a region", reading)?;
    for (key, _) in fields.iter().filter(|(key, _)| !REGION_FIELDS.contains(&&*key.text)) {
        let problem = Problem::warning("unknown-key", key.span, format!("a region has no field `{}`", key.text));
        reading.report(problem.suggesting(&key.text, REGION_FIELDS));
    }
    let field = |wanted: &str| fields.iter().find(|(key, _)| key.text == wanted).map(|&(_, value)| value);
    if field("region_name").is_none() {
        reading.report(Problem::error("missing-key", document.span(&object[..1]), "this region has no `region_name`"));
    }
    let [region_name, dungeon, hint_area, savewarp, provided] =
        ["region_name", "dungeon", "hint", "savewarp", "provides_time"].map(|key| name(document, field(key)?, reading));
    let [exits, locations, events] = ["exits", "locations", "events"]
        .map(|key| field(key).map_or(Some(Vec::new()), |object| entries(document, object, reading)));
    let region_name = region_name?;
    let times: &[Time] = match provided.as_ref().map(|time| (&*time.text, time.span)) {
        Some(("ALL", _)) => &[Time::Day, Time::Night],
        Some(("DAY", _)) => &[Time::Day],
        Some(("DAMPE", _)) => &[Time::Night],
        Some(("NONE", _)) => &[],
        Some((other, span)) => {
            let problem = Problem::error("unknown-name", span, format!("there is no time of day `{other}`"));
            reading.report(problem.help("write `DAY`, `DAMPE`, `ALL` or `NONE`"));
            return None;
        }
        None if region_name.text == ALWAYS_NIGHT => &[Time::Night],
        // The randomizer asks only whether the field is there.
        None if field("time_passes").is_some() => &[Time::Day, Time::Night],
        None => &[],
    };
    Some(Region {
        name: region_name,
        dungeon,
        hint_area,
        times,
        savewarp,
        exits: exits?,
        locations: locations?,
        events: events?,
    })
}

fn entries<'t>(document: &Document, object: &'t str, reading: &mut Reading) -> Option<Vec<Entry<'t>>> {
    let members = members(document, object, "names with their rules", reading)?;
    let entries = members.into_iter().map(|(name, value)| {
        let text = unquoted(value).map(str::trim_ascii);
        let span = document.span(text.unwrap_or(value));
        let rule = match text {
            Some(text) => syntax::parse(text, span),
            None => {
                Err(Problem::error("wrong-type", span, "a rule must be a string").help("write it as in `\"True\"`"))
            }
        };
        Entry { name, rule: rule.map_err(|problem| reading.report(problem)).ok(), span }
    });
    Some(entries.collect())
}

/// The members of an object. As in Python, a repeated key keeps its first place and its last value.
fn members<'t>(
    document: &Document,
    object: &'t str,
    what: &str,
    reading: &mut Reading,
) -> Option<Vec<(Name<'t>, &'t str)>> {
    let Members::<&RawValue, &RawValue>(written) = document.parse(object, what, reading)?;
    let mut members: Vec<(Name, &str)> = Vec::with_capacity(written.len());
    let mut places: HashMap<Cow<str>, usize> = HashMap::with_capacity(written.len());
    for (key, value) in written {
        let key = name(document, key.get(), reading)?;
        let place = *places.entry(key.text.clone()).or_insert(members.len());
        if place == members.len() {
            members.push((key, value.get()));
        } else {
            reading.report(repeated(&key.text, key.span));
            members[place] = (key, value.get());
        }
    }
    Some(members)
}

fn name<'t>(document: &Document, part: &'t str, reading: &mut Reading) -> Option<Name<'t>> {
    Some(Name { text: string(document, part, reading)?, span: document.span(unquoted(part)?) })
}

fn repeated(key: &str, span: Span) -> Problem {
    Problem::warning("duplicate-key", span, format!("`{key}` is written twice, and only this one counts"))
}
