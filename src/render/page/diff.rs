//! The page of `diff`.

use std::fmt::{self, Formatter};

use super::{Section, Tone, page, paragraph, qualified, search, verdict};
use crate::analysis::{Change, ChangeGroup, Diff, Direction, EditKind, Impact, RuleEdit};
use crate::model::shareable;
use crate::render::diff::outline::{self, Part};
use crate::render::formula::inventory;
use crate::render::markup::escaped;
use crate::render::text::count;

/// A list of more rows than this starts folded.
const LISTED: usize = 40;

impl Diff {
    /// One page that needs no other file, with every change and a search over them.
    pub fn html(&self) -> String {
        let (tone, summary) = match (self.differs, self.proved) {
            (true, _) if !self.has_effect => (Tone::Unsure, "The logic differs, with no effect shown"),
            (true, _) => (Tone::Bad, "The logic differs"),
            (false, true) => (Tone::Good, "No change, proved"),
            (false, false) => (Tone::Unsure, "No change found, not proved"),
        };
        let outline = outline::of(self);
        let mut sections =
            vec![Section::new(("summary", "Summary"), (tone, qualified(summary, &self.supposed)), |f| {
                verdict(f, tone, &format!("{} {}", outline.verdict, outline.detail), &self.supposed)?;
                outline.limits.iter().try_for_each(|limit| paragraph(f, "remark", limit))
            })];
        if !outline.parts.is_empty() {
            let varied = || self.variations.iter().filter(|variation| variation.diff.has_effect);
            let all = || std::iter::once(self).chain(varied().map(|variation| &variation.diff));
            let places: usize = all().map(|diff| diff.changes.len() + diff.spots.len() + diff.ways_out.len()).sum();
            let counts = format!("{}, {}", count(self.edits.len(), "edit"), count(places, "change") + " of needs");
            sections.push(Section::new(("changes", "Every change"), (Tone::Plain, counts), |f| {
                writeln!(f, r#"<div class="searchable">"#)?;
                search(f, "Search places, items, files and rules", "")?;
                effects(f, self, "")?;
                varied()
                    .try_for_each(|variation| effects(f, &variation.diff, &outline::assignments(&variation.set)))?;
                list(f, "Edits", "", &self.edits, |f, own| {
                    write!(f, "<li>")?;
                    edit(f, own)?;
                    writeln!(f, "</li>")
                })?;
                writeln!(f, "</div>")
            }));
        }
        let [old, new] = self.inputs.each_ref().map(|path| shareable(path));
        page("What changed in the logic", &format!("From {old} to {new}"), &self.supposed, &self.assumptions, &sections)
    }
}

/// All that differs under one choice of settings. `set` is empty for those that were given.
fn effects(f: &mut Formatter<'_>, diff: &Diff, set: &str) -> fmt::Result {
    diff.groups().iter().try_for_each(|own| group(f, own, set))?;
    // What follows other settings in an outline is shown under those.
    for part in outline::of(diff).parts.iter().take_while(|part| !matches!(part, Part::Settings(_))) {
        match part {
            Part::List(heading, rows) => list(f, heading, set, rows, |f, (name, shift)| {
                writeln!(f, r#"<li><b class="name" data-name>{}</b> {}</li>"#, escaped(name), escaped(shift))
            })?,
            Part::Route(heading, route) => {
                list(f, heading, set, &[route], |f, route| writeln!(f, "<li><pre>{}</pre></li>", escaped(route)))?
            }
            Part::Settings(_) | Part::Finding(_) | Part::Edits(..) => {}
        }
    }
    Ok(())
}

fn list<T>(
    f: &mut Formatter<'_>,
    heading: &str,
    set: &str,
    rows: &[T],
    row: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    open_group(f, heading, set, rows.len(), &[])?;
    rows.iter().try_for_each(|own| row(f, own))?;
    writeln!(f, "</ul></details>")
}

/// The search reads a group's summary as a part of each row, so the settings and the causes go there.
fn open_group(f: &mut Formatter<'_>, heading: &str, set: &str, rows: usize, causes: &[&RuleEdit]) -> fmt::Result {
    let open = if rows <= LISTED { " open" } else { "" };
    write!(f, r#"<details class="group finding"{open}><summary>{} ({rows})"#, escaped(heading))?;
    if !set.is_empty() {
        write!(f, r#" <span class="tag unsure">with {}</span>"#, escaped(set))?;
    }
    for cause in causes {
        write!(f, r#" <span class="cause">"#)?;
        edit(f, cause)?;
        write!(f, "</span>")?;
    }
    writeln!(f, r#"</summary><ul class="rows">"#)
}

fn group(f: &mut Formatter<'_>, group: &ChangeGroup<'_>, set: &str) -> fmt::Result {
    let heading =
        if group.causes.is_empty() { "Needs that changed, not traced to an edit" } else { "Needs that changed" };
    open_group(
        f,
        heading,
        set,
        group.goal.iter().len() + group.locations.len() + group.spots.len() + group.ways_out.len(),
        &group.causes,
    )?;
    group.goal.iter().chain(&group.locations).try_for_each(|own| change(f, own, ""))?;
    group.spots.iter().try_for_each(|own| change(f, own, " (spot)"))?;
    group.ways_out.iter().try_for_each(|own| way_out(f, own))?;
    writeln!(f, "</ul></details>")
}

fn edit(f: &mut Formatter<'_>, edit: &RuleEdit) -> fmt::Result {
    write!(f, r#"<b data-name>{}</b>"#, escaped(&edit.subject))?;
    let mut remarks: Vec<String> = Vec::new();
    match edit.edit {
        EditKind::Added => remarks.push("added".to_owned()),
        EditKind::Removed => remarks.push("removed".to_owned()),
        EditKind::Changed => remarks.extend(edit.also.iter().map(|part| format!("its {part} changed"))),
    }
    if edit.impact == Impact::Harmless {
        remarks.push("harmless".to_owned());
    }
    if !edit.set.is_empty() {
        remarks.push(format!("met with {}", outline::assignments(&edit.set)));
    }
    remarks.iter().try_for_each(|remark| write!(f, r#" <span class="tag plain">{}</span>"#, escaped(remark)))?;
    if let Some((file, line)) = edit.file.as_ref().zip(edit.line) {
        write!(f, " <code>{}:{line}</code>", escaped(shareable(file)))?;
    }
    versions(f, [edit.old.clone(), edit.new.clone()])
}

fn change(f: &mut Formatter<'_>, change: &Change, kind: &str) -> fmt::Result {
    let (tone, word, reach) = match change.change {
        Direction::Looser => (Tone::Good, "looser", "now reached with"),
        Direction::Stricter => (Tone::Bad, "stricter", "no longer reached with"),
        Direction::Both => (Tone::Unsure, "both", "now reached with"),
        Direction::Added => (Tone::Plain, "added", "reached with"),
        Direction::Removed => (Tone::Plain, "removed", "was reached with"),
    };
    write!(
        f,
        r#"<li><span class="tag {tone}">{word}</span> <b class="name" data-name>{}</b>{kind}"#,
        escaped(&change.location)
    )?;
    for (reach, witness) in [(reach, &change.witness), ("no longer reached with", &change.lost_witness)] {
        witness.iter().try_for_each(|held| write!(f, " <div>{reach} {}</div>", escaped(&inventory(held))))?;
    }
    versions(f, [&change.old, &change.new].map(|formula| formula.as_ref().map(ToString::to_string)))?;
    writeln!(f, "</li>")
}

fn way_out(f: &mut Formatter<'_>, change: &Change) -> fmt::Result {
    let tone = if change.change == Direction::Looser { Tone::Good } else { Tone::Bad };
    let (effect, spot) = (outline::way_out(change), escaped(&change.location));
    write!(f, r#"<li><span class="tag {tone}">{}</span> <b class="name" data-name>{spot}</b>"#, effect.direction)?;
    effect.facts.iter().try_for_each(|(label, fact)| write!(f, " <div>{label} {}</div>", escaped(fact)))?;
    writeln!(f, "</li>")
}

fn versions(f: &mut Formatter<'_>, rules: [Option<String>; 2]) -> fmt::Result {
    for (version, rule) in ["old", "new"].into_iter().zip(rules) {
        rule.iter().try_for_each(|rule| {
            write!(f, r#" <span class="version faint">{version}: <code>{}</code></span>"#, escaped(rule))
        })?;
    }
    Ok(())
}
