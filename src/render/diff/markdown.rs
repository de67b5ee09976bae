//! A diff as a comment on a pull request. All that comes from the game's files stands in code spans or blocks, where it
//! can neither format, link nor mention anyone.

use std::fmt::Display;

use super::marking;
use super::outline::{self, Cause, Finding, Part};
use crate::analysis::Diff;
use crate::analysis::names::abridged;
use crate::render::text::name;

/// GitHub refuses a comment of more than 65,536 characters.
pub const MAX_BYTES: usize = 60_000;
/// The most rows of a table, and names in a cell.
const ROWS: usize = 25;
const NAMES: usize = 8;

impl Diff {
    /// In GitHub's Markdown, and short enough for a comment.
    pub fn markdown(&self) -> impl Display + '_ {
        within(self, MAX_BYTES)
    }
}

/// In about `room` bytes.
pub fn within(diff: &Diff, room: usize) -> String {
    let outline = outline::of(diff);
    let mut text = format!("**{}** {}\n", outline.verdict, outline.detail);
    text.extend(outline.limits.iter().map(|limit| format!("\n> {limit}\n")));
    text.extend(diff.assumptions.iter().map(|assumption| format!("\n> Assumed: {}\n", code(assumption))));
    let blocks: Vec<String> = outline.parts.iter().flat_map(part).collect();
    // What follows a heading holds under it, so nothing after the first block that is left out can be shown.
    let mut shown = 0;
    while let Some(block) = blocks.get(shown).filter(|block| text.len() + block.len() <= room) {
        text += block;
        shown += 1;
    }
    if shown < blocks.len() {
        text += &format!(
            "\nLeft out for length: {} more. `spotflood diff --all` shows everything.\n",
            blocks.len() - shown
        );
    }
    text
}

/// In blocks, each of which is shown whole or left out.
fn part(part: &Part) -> Vec<String> {
    match part {
        Part::Settings(set) => vec![format!("\n### With {}\n", code(set))],
        Part::Finding(found) => found.causes.iter().map(cause).chain([table(found)]).collect(),
        Part::Edits(heading, causes) => {
            [format!("\n### {heading} ({})\n", causes.len())].into_iter().chain(causes.iter().map(cause)).collect()
        }
        Part::List(heading, entries) => {
            let rows = entries.iter().map(|(first, second)| format!("- {} {}", code(first), code(second)));
            vec![format!("\n#### {heading} ({})\n\n{}", entries.len(), capped(rows, ROWS))]
        }
        Part::Route(heading, route) => {
            vec![format!("\n#### {heading}\n{}", block("", route.lines().map(str::to_owned)))]
        }
    }
}

fn cause(cause: &Cause) -> String {
    let remark = cause.remark.as_ref().map_or(String::new(), |remark| format!(" ({remark})"));
    let place = cause.place.as_ref().map_or(String::new(), |place| format!(" at {}", code(place)));
    let set = cause.set.as_ref().map_or(String::new(), |set| format!("\nMet with {}.\n", code(set)));
    let rules = block("diff", marking::lines([&cause.old, &cause.new]).into_iter());
    format!("\n#### {}{remark}{place}\n{rules}{set}", code(&cause.subject))
}

fn table(finding: &Finding) -> String {
    let rows = finding.effects.iter().map(|effect| {
        let cell = |text: &str| code(text).replace('|', "\\|");
        // The first label is the column's heading, and the others are spelled out.
        let facts = |labels: &[&str]| {
            let own = effect.facts.iter().filter(|(label, _)| labels.contains(label));
            let told = own.map(
                |&(label, ref fact)| {
                    if label == labels[0] { cell(fact) } else { format!("{label}: {}", cell(fact)) }
                },
            );
            told.collect::<Vec<_>>().join("<br>")
        };
        let places = abridged(effect.places.iter().map(|place| cell(place)), NAMES);
        let (old, new) = (facts(&["was", "lost way", "lost need"]), facts(&["now", "new way", "new need", "out by"]));
        let witness = facts(&["witness", "lost with", "frees", "strands"]);
        format!("| {} | {} | {old} | {new} | {witness} |", effect.direction, places.join("<br>"))
    });
    "\n| Change | Where | Was | Now | Witness |\n|---|---|---|---|---|\n".to_owned() + &capped(rows, ROWS)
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

pub fn code(text: &str) -> String {
    let fence = fence(text, 1);
    let space = if fence.len() > 1 { " " } else { "" };
    if text.is_empty() { String::new() } else { format!("{fence}{space}{}{space}{fence}", name(text)) }
}

pub fn block(language: &str, lines: impl Iterator<Item = String>) -> String {
    let text: String = lines.map(|line| format!("{}\n", name(&line))).collect();
    let fence = fence(&text, 3);
    if text.is_empty() { text } else { format!("\n{fence}{language}\n{text}{fence}\n") }
}
