//! Reads a snapshot back: `[section]` lines, and `name: value` entries whose values go on over indented lines.

use hashbrown::HashSet;

use super::{AND_MORE, Digest, Inputs, SIGNATURE, Snapshot, Stored, VERSION};
use crate::analysis::summary::Outcome;
use crate::analysis::{Answer, Counts, Error, Formula, Verdict};
use crate::model::{FileId, Span};
use crate::read::{Problem, Reading};

const MAX_LINES: usize = 2_000_000;

/// What is wrong with an entry.
type Mistake = String;

pub fn parse(file: Option<FileId>, mut reading: Reading) -> Result<Snapshot, Error> {
    let parsed = file.map(|file| snapshot(file, &reading.text(file)));
    match parsed {
        Some(Ok(snapshot)) => return Ok(snapshot),
        Some(Err(problem)) => reading.report(problem),
        None => {}
    }
    Err(Error { problems: reading.problems, sources: reading.sources.into() })
}

fn snapshot(file: FileId, text: &str) -> Result<Snapshot, Problem> {
    if text.lines().nth(MAX_LINES).is_some() {
        let start = Span { file, start: 0, end: 0 };
        return Err(Problem::error("limit", start, format!("a snapshot may have at most {MAX_LINES} lines")));
    }
    let mut entries: Vec<(Span, String)> = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let span = Span { file, start, end: start + line.trim_end().len() as u32 };
        start += line.len() as u32;
        match entries.last_mut() {
            _ if line.trim().is_empty() => {}
            Some((_, entry)) if line.starts_with([' ', '\t']) => entry.extend([" ", line.trim()]),
            _ => entries.push((span, line.trim().to_owned())),
        }
    }
    let damaged = |span: Span, message: String| {
        Problem::error("snapshot-syntax", span, message).help("write it again with `spotflood snapshot GRAPH FILE`")
    };
    let (first, heading) = entries.first().cloned().unwrap_or((Span { file, start: 0, end: 0 }, String::new()));
    let inputs = match heading.strip_prefix(SIGNATURE).and_then(|version| version.trim().parse::<u32>().ok()) {
        Some(1) => None,
        Some(VERSION) => Some(Inputs::default()),
        Some(version) if version > VERSION => {
            let message = format!("this snapshot is of version {version}, and only those up to {VERSION} can be read");
            return Err(Problem::error("unsupported", first, message).help("upgrade spotflood"));
        }
        _ => return Err(damaged(first, format!("a snapshot starts with `{SIGNATURE} {VERSION}`"))),
    };
    let (mut snapshot, mut section) = (Snapshot { inputs, ..Snapshot::empty() }, "");
    let (mut seen, mut prefix): (HashSet<(&str, String)>, String) = Default::default();
    for (span, entry) in &entries[1..] {
        if let Some(name) = entry.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            (section, prefix) = match name.strip_prefix("steps ").map(serde_json::from_str) {
                None => (name, String::new()),
                Some(prefix) => ("steps", prefix.map_err(|_| damaged(*span, "expected a name in quotes".to_owned()))?),
            };
            continue;
        }
        let taken = split(entry).map(|(name, value)| (format!("{prefix}{name}"), value)).and_then(|(name, value)| {
            match seen.insert((section, name.clone())) {
                true => snapshot.take(section, name, value),
                false => Err(format!("`{name}` is listed twice")),
            }
        });
        taken.map_err(|message| damaged(*span, message))?;
    }
    if section != "end" {
        return Err(damaged(entries[entries.len() - 1].0, "the snapshot stops here, before its `[end]`".to_owned()));
    }
    Ok(snapshot)
}

/// A name that is not plain is written as a JSON string.
fn split(entry: &str) -> Result<(String, &str), Mistake> {
    let parts = if entry.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(entry).into_iter::<String>();
        strings.next().and_then(Result::ok).zip(entry[strings.byte_offset()..].strip_prefix(':'))
    } else {
        entry.split_once(':').map(|(name, value)| (name.to_owned(), value))
    };
    parts.map(|(name, value)| (name, value.trim())).ok_or_else(|| "expected `name: value`".to_owned())
}

impl Snapshot {
    fn take(&mut self, section: &str, name: String, value: &str) -> Result<(), Mistake> {
        let number = |text: &str| text.parse::<u32>().map_err(|_| format!("`{text}` is not a count"));
        match (section, &mut self.inputs) {
            ("options", Some(inputs)) => return inputs.options.insert(name, value).map_err(|error| error.to_string()),
            ("declarations", Some(inputs)) => {
                return digest(value).map(|one| _ = inputs.digests.declarations.insert(name, one));
            }
            ("steps", Some(inputs)) => return digest(value).map(|one| _ = inputs.digests.spots.insert(name, one)),
            _ => {}
        }
        match (section, name.as_str(), value, &mut self.outcome) {
            ("", "flood", "exact" | "upper bound", _) => self.is_exact = value == "exact",
            ("", "winnable", _, outcome) => {
                let winnable: Answer = word(value)?;
                let (required, implies, marks) = Default::default();
                *outcome = Some(Outcome { winnable, softlock: Verdict::Unknown, required, implies, marks });
            }
            ("", "softlock", _, Some(outcome)) => outcome.softlock = word(value)?,
            ("", "goal", ..) => self.needs.goal = stored(value)?,
            ("start", ..) => _ = self.layout.start.insert(name, number(value)?),
            ("pool", ..) => _ = self.layout.pool.insert(name, number(value)?),
            ("required", .., Some(outcome)) => {
                let (least, most) = value.split_once("..").unwrap_or((value, value));
                outcome.required.insert(name, number(least)?..=if most.is_empty() { u32::MAX } else { number(most)? });
            }
            ("implies", .., Some(outcome)) => _ = outcome.implies.insert(name, counts(value)?),
            ("placement", ..) if value.starts_with('"') => {
                let item = serde_json::from_str(value).map_err(|_| "expected an item's name")?;
                self.layout.placement.insert(name, Some(item));
            }
            ("placement", ..) => _ = self.layout.placement.insert(name, (value != "-").then(|| value.to_owned())),
            ("locations", ..) => _ = self.needs.locations.insert(name, stored(value)?),
            ("spots", ..) if self.inputs.is_none() => _ = self.needs.spots.insert(name, stored(value)?),
            ("states", ..) => _ = self.states.get_or_insert_default().insert(name, value.to_owned()),
            ("", ..) => return Err(format!("a snapshot has no `{name}: {value}`")),
            _ => return Err(format!("a snapshot cannot have this under `[{section}]`")),
        }
        Ok(())
    }
}

fn digest(value: &str) -> Result<Digest, Mistake> {
    let (whole, tags) = value.split_once(' ').unwrap_or((value, ""));
    let tag = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok().filter(|_| digits.len() == 2)?, 16).ok();
    let whole = u64::from_str_radix(whole, 16).ok().filter(|_| whole.len() == 16);
    let digest = whole.zip(tags.as_bytes().chunks(2).map(tag).collect()).map(|(whole, tags)| Digest::new(whole, tags));
    digest.ok_or_else(|| format!("`{value}` is not a digest"))
}

fn word<T: serde::de::DeserializeOwned>(value: &str) -> Result<T, Mistake> {
    serde_json::from_value(value.into()).map_err(|error| error.to_string())
}

fn formula(value: &str) -> Result<Formula, Mistake> {
    value.parse().map_err(|error: Error| error.problems[0].message.clone())
}

fn stored(value: &str) -> Result<Stored, Mistake> {
    let known = value.strip_suffix(AND_MORE);
    Ok(Stored { formula: formula(known.unwrap_or(value))?, is_whole: known.is_none() })
}

fn counts(value: &str) -> Result<Counts, Mistake> {
    let operands = match formula(value)? {
        Formula::All(operands) => operands,
        only => vec![only],
    };
    let count = |operand| match operand {
        Formula::Has(item, least) => Ok((item.to_string(), least)),
        _ => Err("expected items joined by `and`".to_owned()),
    };
    operands.into_iter().map(count).collect()
}
