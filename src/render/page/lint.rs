//! The findings of `check`, by kind.

use super::{Section, Tone, paragraph, search, with_code};
use crate::analysis::{Check, Level};
use crate::render::markup::escaped;
use crate::render::text::count;

pub fn section(check: &Check) -> Section {
    let look = |level: Level| match level {
        Level::Error => (Tone::Bad, "error"),
        Level::Warning => (Tone::Unsure, "warning"),
        Level::Note => (Tone::Plain, "note"),
    };
    let counts = check.findings.chunk_by(|first, second| first.level == second.level);
    let counts: Vec<String> = counts.map(|same| count(same.len(), look(same[0].level).1)).collect();
    let summary = (check.findings.first())
        .map_or((Tone::Good, "Nothing found".to_owned()), |worst| (look(worst.level).0, counts.join(", ")));
    Section::new(("lint", "Lint"), summary, |f| {
        if check.findings.is_empty() {
            return paragraph(f, "verdict good", "Nothing found.");
        }
        writeln!(f, r#"<div class="searchable">"#)?;
        search(f, "Search the findings", "")?;
        for kind in check.findings.chunk_by(|first, second| (first.id, first.level) == (second.id, second.level)) {
            let ((tone, level), id) = (look(kind[0].level), kind[0].id);
            let open = if kind.len() <= 5 || kind[0].level == Level::Error { " open" } else { "" };
            write!(f, r#"<details class="group"{open}><summary><span class="tag {tone}">{level}</span> "#)?;
            writeln!(f, r#"{id} ({})</summary><ul class="rows">"#, kind.len())?;
            for finding in kind {
                write!(f, "<li><div>{}</div>", with_code(&finding.message))?;
                if let Some((file, line)) = finding.file.as_ref().zip(finding.line) {
                    write!(f, " <code>{}:{line}</code>", escaped(file))?;
                }
                finding
                    .help
                    .iter()
                    .try_for_each(|help| write!(f, r#" <div class="faint">{}</div>"#, with_code(help)))?;
                writeln!(f, "</li>")?;
            }
            writeln!(f, "</ul></details>")?;
        }
        writeln!(f, "</div>")
    })
}
