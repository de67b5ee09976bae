//! A diff as a comment on a pull request. All that comes from the game's files stands in code spans or blocks, where it
//! can neither format, link nor mention anyone.

use std::fmt::{self, Display};

use super::outline::{self, Finding, Part};
use crate::analysis::Diff;
use crate::render::text::name;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
/// The most rows of a table, and names in a cell.
const ROWS: usize = 25;
const NAMES: usize = 8;

impl Diff {
    /// In GitHub's Markdown, and short enough for a comment.
    pub fn markdown(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            let outline = outline::of(self);
            let mut text = format!("**{}** {}\n", outline.verdict, outline.detail);
            text.extend(outline.limits.iter().map(|limit| format!("\n> {limit}\n")));
            text.extend(self.assumptions.iter().map(|assumption| format!("\n> Assumed: {}\n", code(assumption))));
            let mut left_out = 0;
            for part in outline.parts.iter().map(part) {
                if text.len() + part.len() > MAX_BYTES { left_out += 1 } else { text += &part }
            }
            if left_out > 0 {
                text += &format!("\nLeft out for length: {left_out} more. `spotflood diff --all` shows everything.\n");
            }
            f.write_str(&text)
        })
    }
}

fn part(part: &Part) -> String {
    match part {
        Part::Settings(set, "") => format!("\n### With {}\n", code(set)),
        Part::Settings(set, remark) => format!("\nWith {}: {remark}\n", code(set)),
        Part::Finding(found) => finding(found),
        Part::List(heading, entries) => {
            let rows = entries.iter().map(|(first, second)| format!("- {} {}", code(first), code(second)));
            format!("\n#### {heading} ({})\n\n{}", entries.len(), capped(rows, ROWS))
        }
        Part::Route(heading, route) => format!("\n#### {heading}\n{}", block("", route.lines().map(str::to_owned))),
    }
}

fn finding(finding: &Finding) -> String {
    let mut text = String::new();
    for cause in finding.causes.iter().take(NAMES) {
        let place = cause.place.as_ref().map_or(String::new(), |place| format!(" at {}", code(place)));
        text += &format!("\n#### {}{place}\n", code(&cause.subject));
        let signed = [("-", &cause.old), ("+", &cause.new)].into_iter();
        text += &block("diff", signed.filter_map(|(sign, rule)| Some(format!("{sign} {}", rule.as_ref()?))));
    }
    if let Some(left @ 1..) = finding.causes.len().checked_sub(NAMES) {
        text += &format!("\nand {left} more edits\n");
    }
    let rows = finding.effects.iter().map(|effect| {
        let cell = |text: &str| code(text).replace('|', "\\|");
        let facts = |labels: &[&str]| {
            let own = effect.facts.iter().filter(|(label, _)| labels.contains(label));
            own.map(|(_, fact)| cell(fact)).collect::<Vec<_>>().join("<br>lost with ")
        };
        let mut places: Vec<String> = effect.places.iter().take(NAMES).map(|place| cell(place)).collect();
        places.extend((effect.places.len() > NAMES).then(|| format!("and {} more", effect.places.len() - NAMES)));
        let [old, new, witness] = [facts(&["was"]), facts(&["now"]), facts(&["witness", "lost with"])];
        format!("| {} | {} | {old} | {new} | {witness} |", effect.direction, places.join("<br>"))
    });
    text + "\n| Change | Where | Was | Now | Witness |\n|---|---|---|---|---|\n" + &capped(rows, ROWS)
}

fn capped(rows: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = (rows.len() > most).then(|| format!("\nand {} more", rows.len() - most));
    rows.take(most).chain(rest).map(|row| format!("{}\n", row.trim_end())).collect()
}

/// More backticks than any run in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let space = if fence.len() > 1 { " " } else { "" };
    if text.is_empty() { String::new() } else { format!("{fence}{space}{}{space}{fence}", name(text)) }
}

fn block(language: &str, lines: impl Iterator<Item = String>) -> String {
    let text: String = lines.map(|line| format!("{}\n", name(&line))).collect();
    let fence = fence(&text, 3);
    if text.is_empty() { text } else { format!("\n{fence}{language}\n{text}{fence}\n") }
}
