//! The text of a snapshot file. It is a stored format: `notes/snapshot.md` describes it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::formula::lines;
use super::text::word;
use super::text::{WIDTH, printable};
use crate::analysis::diff::snapshot::{AND_MORE, Digest, SIGNATURE, Stored, VERSION};
use crate::analysis::{Formula, Snapshot};

impl Display for Snapshot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{SIGNATURE} {}", if self.inputs.is_some() { VERSION } else { 1 })?;
        writeln!(f, "flood: {}", if self.is_exact { "exact" } else { "upper bound" })?;
        if let Some(outcome) = &self.outcome {
            writeln!(f, "winnable: {}", word(&outcome.winnable))?;
            writeln!(f, "softlock: {}", word(&outcome.softlock))?;
        }
        writeln!(f, "goal:{}", needs(&self.needs.goal))?;
        if let Some(inputs) = &self.inputs {
            section(f, "options", &inputs.options.entries().into_iter().collect(), |value| format!(" {value}"))?;
        }
        section(f, "start", &self.layout.start, |count| format!(" {count}"))?;
        section(f, "pool", &self.layout.pool, |count| format!(" {count}"))?;
        if let Some(outcome) = &self.outcome {
            section(f, "required", &outcome.required, |copies| match copies.clone().into_inner() {
                (least, most) if least == most => format!(" {least}"),
                (least, u32::MAX) => format!(" {least}.."),
                (least, most) => format!(" {least}..{most}"),
            })?;
            section(f, "implies", &outcome.implies, |counts| {
                let each = counts.iter().map(|(item, &least)| Formula::Has(item.as_str().into(), least));
                laid_out(&Formula::All(each.collect()))
            })?;
        }
        section(f, "locations", &self.needs.locations, needs)?;
        section(f, "spots", &self.needs.spots, needs)?;
        section(f, "placement", &self.layout.placement, |item| {
            format!(" {}", item.as_deref().map_or("-".into(), quoted))
        })?;
        if let Some(states) = &self.states {
            section(f, "states", states, |state| match state.len() {
                0..WIDTH => format!(" {state}"),
                _ => format!("\n  {}", state.replace("; ", ";\n  ")),
            })?;
        }
        if let Some(inputs) = &self.inputs {
            section(f, "declarations", &inputs.digests.declarations, digest)?;
            steps(f, &inputs.digests.spots)?;
        }
        writeln!(f, "\n[end]")
    }
}

fn section<T>(
    f: &mut Formatter<'_>,
    heading: &str,
    entries: &BTreeMap<String, T>,
    value: impl Fn(&T) -> String,
) -> fmt::Result {
    if !entries.is_empty() {
        writeln!(f, "\n[{heading}]")?;
    }
    entries.iter().try_for_each(|(name, entry)| writeln!(f, "{}:{}", quoted(name), value(entry)))
}

/// As a JSON string, if it would not read back as it is.
fn quoted(name: &str) -> String {
    let is_plain = !["", "-"].contains(&name)
        && name.trim() == name
        && !name.starts_with(['"', '['])
        && name.chars().all(|character| character != ':' && printable(character) == character);
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

/// Spots whose names start alike, up to their last `/` or ` > `, come under a heading with that start.
fn steps(f: &mut Formatter<'_>, spots: &BTreeMap<String, Digest>) -> fmt::Result {
    let mut areas: BTreeMap<&str, BTreeMap<String, &Digest>> = BTreeMap::new();
    for (name, digest) in spots {
        let end = ["/", " > "].into_iter().filter_map(|mark| Some(name.rfind(mark)? + mark.len())).max();
        let (area, rest) = name.split_at(end.unwrap_or(0));
        areas.entry(area).or_default().insert(rest.to_owned(), digest);
    }
    areas.into_iter().try_for_each(|(area, spots)| {
        let heading =
            if area.is_empty() { "steps".to_owned() } else { format!("steps {}", serde_json::Value::from(area)) };
        section(f, &heading, &spots, |own| digest(own))
    })
}

fn digest(digest: &Digest) -> String {
    let tags: String = digest.tags.iter().map(|tag| format!("{tag:02x}")).collect();
    format!(" {:016x} {tags}", digest.whole).trim_end().to_owned()
}

fn needs(stored: &Stored) -> String {
    laid_out(&stored.formula) + if stored.is_whole { "" } else { AND_MORE }
}

fn laid_out(formula: &Formula) -> String {
    match &lines(formula, WIDTH - 2)[..] {
        [only] => format!(" {only}"),
        lines => lines.iter().flat_map(|line| ["\n  ", line]).collect(),
    }
}
