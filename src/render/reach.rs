//! The text of `reach`, and an access state in words.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, name};
use crate::analysis::{AccessState, Approximation, Reach};

/// The most places that are named for one variable.
const PLACES: usize = 4;

impl Display for Reach {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let all = count(self.locations.len() + self.unreached.len(), "location");
        let bound = if self.approximated.is_empty() { "" } else { "At most " };
        let headline = format!("{bound}{} of {all} in reach,", self.locations.len());
        writeln!(f, "{} at {}.", paint.heading(headline), count(self.spots.len(), "spot"))?;
        approximations(f, &self.approximated)?;
        text::assumptions(f, &self.assumptions)?;
        if !self.locations.is_empty() {
            writeln!(f)?;
        }
        text::columns(f, &self.locations)
    }
}

/// Says that an answer is not exact, and at which rules.
pub fn approximations(f: &mut Formatter<'_>, approximated: &[Approximation]) -> fmt::Result {
    let paint = Paint::of(f);
    if !approximated.is_empty() {
        writeln!(f, "{}", paint.unsure("Not exact: this arithmetic has too many cases, and is let through in some."))?;
    }
    for one in approximated {
        let place = one.file.as_ref().zip(one.line).map(|(file, line)| format!(" ({file}:{line})")).unwrap_or_default();
        let step = one.step.as_deref().unwrap_or("The goal or the start");
        writeln!(
            f,
            "  {}{}: {}",
            name(step),
            paint.faint(name(&place)),
            name(one.rule.as_deref().unwrap_or("its price"))
        )?;
    }
    Ok(())
}

impl Display for AccessState {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        if self.modes.is_empty() {
            return writeln!(f, "{} is {}", name(&self.spot), paint.bad("out of reach."));
        }
        let mut lines: Vec<String> = Vec::new();
        for (mode, levels) in self.modes.iter().zip(&self.refillables_by_mode) {
            let levels: Vec<String> = levels.iter().map(up_to).collect();
            let parts = [in_words(mode), levels.join(", or ")];
            lines.push(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<String>>().join(", "));
        }
        lines.retain(|line| !line.is_empty());
        let earned = self.points.iter().filter(|&(_, &least)| least > 0);
        lines.extend(earned.map(|(points, least)| format!("having earned at least {least} {points}")));
        for (variable, spots) in &self.positions {
            lines.push(match spots.len() {
                0 => format!("{variable} is at no spot"),
                1..=PLACES => format!("{variable} may be at {}", spots.join(", ")),
                all => format!("{variable} may be at {}, or {} more", spots[..PLACES].join(", "), all - PLACES),
            });
        }
        writeln!(f, "{} is {}{}", name(&self.spot), paint.good("in reach"), if lines.is_empty() { "." } else { ":" })?;
        lines.iter().try_for_each(|line| writeln!(f, "  {}", name(line)))
    }
}

/// "as drone" where there is one variable and it holds a word, else "size small, lit, not wet".
fn in_words(mode: &BTreeMap<String, String>) -> String {
    let is_word = |value: &String| value != "true" && value != "false" && value.parse::<i32>().is_err();
    let only_word = mode.values().filter(|value| is_word(value)).count() == 1;
    let mut parts: Vec<(bool, String)> = (mode.iter())
        .map(|(variable, value)| match value.as_str() {
            "true" => (true, variable.clone()),
            "false" => (true, format!("not {variable}")),
            _ if only_word && is_word(value) => (false, format!("as {value}")),
            _ => (true, format!("{variable} {value}")),
        })
        .collect();
    parts.sort_by_key(|&(is_later, _)| is_later);
    parts.into_iter().map(|(_, part)| part).collect::<Vec<String>>().join(", ")
}

fn up_to(levels: &BTreeMap<String, i32>) -> String {
    levels.iter().map(|(variable, level)| format!("{variable} up to {level}")).collect::<Vec<String>>().join(" with ")
}
