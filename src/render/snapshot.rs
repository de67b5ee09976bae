//! The text of a snapshot file. It is a stored format: `notes/snapshot.md` describes it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::formula::lines;
use super::text::{WIDTH, printable};
use crate::analysis::snapshot::{AND_MORE, SIGNATURE, Stored, VERSION};
use crate::analysis::{Formula, Snapshot};

impl Display for Snapshot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{SIGNATURE} {VERSION}")?;
        writeln!(f, "flood: {}", if self.is_exact { "exact" } else { "upper bound" })?;
        if let Some(outcome) = &self.outcome {
            writeln!(f, "winnable: {}", word(&outcome.winnable))?;
            writeln!(f, "softlock: {}", word(&outcome.softlock))?;
        }
        writeln!(f, "goal:{}", needs(&self.needs.goal))?;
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
        writeln!(f, "\n[end]")
    }
}

/// A value as JSON spells it.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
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

fn needs(stored: &Stored) -> String {
    laid_out(&stored.formula) + if stored.is_whole { "" } else { AND_MORE }
}

fn laid_out(formula: &Formula) -> String {
    match &lines(formula, WIDTH - 2)[..] {
        [only] => format!(" {only}"),
        lines => lines.iter().flat_map(|line| ["\n  ", line]).collect(),
    }
}
