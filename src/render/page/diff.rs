//! The page of `diff`.

use std::fmt::{self, Formatter};

use super::{Section, Tone, page, paragraph, search, verbatim};
use crate::analysis::{Change, ChangeGroup, Diff, Direction, RuleEdit};
use crate::render::formula::inventory;
use crate::render::markup::escaped;
use crate::render::text::count;

/// With more changes than this, each group starts folded.
const LISTED: usize = 100;

impl Diff {
    /// One page that needs no other file, with every change and a search over them.
    pub fn html(&self) -> String {
        let (tone, verdict) = match (self.differs, self.proved) {
            (true, _) if !self.has_effect => (Tone::Unsure, "The logic differs, with no effect shown"),
            (true, _) => (Tone::Bad, "The logic differs"),
            (false, true) => (Tone::Good, "No change, proved"),
            (false, false) => (Tone::Unsure, "No change found, not proved"),
        };
        let text = self.to_string();
        let (headline, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
        let mut sections = vec![Section::new(("summary", "Summary"), (tone, verdict.to_owned()), |f| {
            paragraph(f, format_args!("verdict {tone}"), headline)?;
            verbatim(f, rest)
        })];
        let groups = self.groups();
        if !groups.is_empty() {
            let counts = format!("{}, {}", count(self.changes.len(), "location"), count(self.spots.len(), "spot"));
            sections.push(Section::new(("changes", "Every change of needs"), (Tone::Plain, counts), |f| {
                writeln!(f, r#"<div class="searchable">"#)?;
                search(f, "Search places and items", "")?;
                groups.iter().try_for_each(|own| group(f, own, self.changes.len() <= LISTED))?;
                writeln!(f, "</div>")
            }));
        }
        let [old, new] = &self.inputs;
        page("What changed in the logic", &format!("From {old} to {new}"), &[], &sections)
    }
}

fn group(f: &mut Formatter<'_>, group: &ChangeGroup<'_>, is_open: bool) -> fmt::Result {
    if group.causes.is_empty() {
        writeln!(f, "<h3>Not traced to an edit</h3>")?;
    }
    group.causes.iter().try_for_each(|cause| edit(f, cause))?;
    let lists = [
        ("The goal", group.goal.as_slice(), true),
        ("Locations", &group.locations, is_open),
        ("Spots", &group.spots, false),
    ];
    for (heading, changes, is_open) in lists.into_iter().filter(|(_, changes, _)| !changes.is_empty()) {
        let open = if is_open { " open" } else { "" };
        writeln!(
            f,
            r#"<details class="group"{open}><summary>{heading} ({})</summary><ul class="rows">"#,
            changes.len()
        )?;
        changes.iter().try_for_each(|own| change(f, own))?;
        writeln!(f, "</ul></details>")?;
    }
    Ok(())
}

fn edit(f: &mut Formatter<'_>, edit: &RuleEdit) -> fmt::Result {
    write!(f, "<h3>{}", escaped(&edit.subject))?;
    if let Some((file, line)) = edit.file.as_ref().zip(edit.line) {
        write!(f, " <code>{}:{line}</code>", escaped(file))?;
    }
    writeln!(f, "</h3>")?;
    versions(f, [edit.old.clone(), edit.new.clone()])
}

fn change(f: &mut Formatter<'_>, change: &Change) -> fmt::Result {
    let (tone, word, reach) = match change.change {
        Direction::Looser => (Tone::Good, "looser", "now reached with"),
        Direction::Stricter => (Tone::Bad, "stricter", "no longer reached with"),
        Direction::Both => (Tone::Unsure, "both", "now reached with"),
        Direction::Added => (Tone::Plain, "added", "reached with"),
        Direction::Removed => (Tone::Plain, "removed", "was reached with"),
    };
    write!(f, r#"<li><span class="tag {tone}">{word}</span> <b class="name">{}</b>"#, escaped(&change.location))?;
    for (reach, witness) in [(reach, &change.witness), ("no longer reached with", &change.lost_witness)] {
        witness.iter().try_for_each(|held| write!(f, " <div>{reach} {}</div>", escaped(&inventory(held))))?;
    }
    versions(f, [&change.old, &change.new].map(|formula| formula.as_ref().map(ToString::to_string)))?;
    writeln!(f, "</li>")
}

fn versions(f: &mut Formatter<'_>, rules: [Option<String>; 2]) -> fmt::Result {
    for (version, rule) in ["old", "new"].into_iter().zip(rules) {
        rule.iter()
            .try_for_each(|rule| write!(f, r#" <div class="faint">{version}: <code>{}</code></div>"#, escaped(rule)))?;
    }
    Ok(())
}
