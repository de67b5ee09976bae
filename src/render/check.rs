//! The text of `check`, and its findings as GitHub's workflow annotations.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::problem::Messages;
use super::text::{self, Paint, count, name};
use crate::analysis::names::abridged;
use crate::analysis::{Check, Finding, Level};
use crate::compile::Class;

/// The most findings of one kind that are shown in full. The rest get a line each.
const IN_FULL: usize = 3;
/// The most variables of one class that are named. JSON has them all.
const VARIABLES: usize = 24;
/// What is left of a line beside the name of a class.
const NAMES_WIDTH: usize = text::WIDTH - 16;

impl Display for Check {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let counts = [(Level::Error, "error"), (Level::Warning, "warning"), (Level::Note, "note")];
        let counts =
            counts.map(|(level, noun)| (self.count(level), noun)).into_iter().filter(|&(number, _)| number > 0);
        let summary = counts.map(|(number, noun)| count(number, noun)).collect::<Vec<String>>().join(", ");
        match self.findings.first().map(|worst| worst.level) {
            None => write!(f, "{}", paint.good("Nothing found"))?,
            Some(Level::Error) => write!(f, "{}", paint.bad(summary))?,
            Some(Level::Warning) => write!(f, "{}", paint.unsure(summary))?,
            Some(Level::Note) => write!(f, "{}", paint.heading(summary))?,
        }
        writeln!(f, "{}.", if self.allowed > 0 { format!("; {} allowed", self.allowed) } else { String::new() })?;
        text::assumptions(f, &self.assumptions)?;

        let mut messages = Messages::new(&self.sources, f.alternate());
        for kind in self.findings.chunk_by(|first, second| (first.id, first.level) == (second.id, second.level)) {
            // Mistakes that keep a game from loading all have to be mended, so none is cut short.
            let (full, brief) =
                kind.split_at(if kind[0].level == Level::Error { kind.len() } else { kind.len().min(IN_FULL) });
            for finding in full {
                let level = match finding.level {
                    Level::Error => annotate_snippets::Level::ERROR,
                    Level::Warning => annotate_snippets::Level::WARNING,
                    Level::Note => annotate_snippets::Level::NOTE,
                };
                writeln!(
                    f,
                    "\n{}",
                    messages.render(level, finding.id, &finding.message, finding.span, finding.help.as_deref())
                )?;
            }
            if !brief.is_empty() {
                writeln!(f, "\n{}", paint.heading(format_args!("{} more of {}:", brief.len(), kind[0].id)))?;
            }
            brief.iter().try_for_each(|finding| {
                writeln!(f, "  {}{}", paint.faint(name(&short_place(finding))), name(&finding.message))
            })?;
        }
        classes(f, &self.classes)
    }
}

/// The file's own name and the line. The findings above have shown the folder.
fn short_place(finding: &Finding) -> String {
    let file = finding.file.as_deref().and_then(|file| std::path::Path::new(file).file_name());
    file.zip(finding.line).map(|(file, line)| format!("{}:{line}: ", file.display())).unwrap_or_default()
}

fn classes(f: &mut Formatter<'_>, classes: &BTreeMap<String, Class>) -> fmt::Result {
    let labels = [
        (Class::Modal, "modal"),
        (Class::Loadout, "loadout"),
        (Class::Refillable, "refillable"),
        (Class::Points, "points"),
        (Class::Positional, "positional"),
        (Class::Map, "map"),
        (Class::Unused, "unused"),
    ];
    let mut rows: Vec<(&str, String)> = Vec::new();
    for (class, label) in labels {
        let mut names: Vec<&str> =
            classes.iter().filter(|&(_, &own)| own == class).map(|(name, _)| name.as_str()).collect();
        // A game's main variables have the short names, and those local to a room the long ones.
        names.sort_by_key(|name| name.len());
        let mut lines: Vec<String> = Vec::new();
        for variable in abridged(names, VARIABLES) {
            match lines.last_mut().filter(|line| line.len() + variable.len() < NAMES_WIDTH) {
                Some(line) => *line += &format!(", {variable}"),
                None => lines.push(variable),
            }
        }
        rows.extend(lines.into_iter().enumerate().map(|(index, line)| (if index == 0 { label } else { "" }, line)));
    }
    if !rows.is_empty() {
        writeln!(f, "\n{}", Paint::of(f).heading("Context variables"))?;
    }
    text::table(f, &rows)
}

impl Check {
    /// One workflow command for each finding, which GitHub Actions shows on the lines of a pull request.
    pub fn github(&self) -> impl Display + '_ {
        let data = |text: &str| -> String {
            let lines: Vec<String> = text.replace('%', "%25").lines().map(|line| name(line).to_string()).collect();
            lines.join("%0A")
        };
        fmt::from_fn(move |f| {
            for finding in &self.findings {
                let command = match finding.level {
                    Level::Error => "error",
                    Level::Warning => "warning",
                    Level::Note => "notice",
                };
                write!(f, "::{command} ")?;
                if let (Some(file), Some(line), Some(column)) = (&finding.file, finding.line, finding.column) {
                    let file = data(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
                    write!(f, "file={file},line={line},col={column},")?;
                }
                let help = finding.help.as_ref().map(|help| format!("%0A{}", data(help))).unwrap_or_default();
                writeln!(f, "title={}::{}{help}", finding.id, data(&finding.message))?;
            }
            Ok(())
        })
    }
}
