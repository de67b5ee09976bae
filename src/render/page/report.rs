//! The page of `report`.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use super::{Section, Tone, figure, lint, page, paragraph, qualified, tracker, verbatim, verdict};
use crate::analysis::picture::NodeKind;
use crate::analysis::report::Placed;
use crate::analysis::{Answer, Picture, Report, Softlock, Verdict};
use crate::render::insight::choices_and_marks;
use crate::render::markup::escaped;
use crate::render::text::count;

/// A longer list of names starts folded.
const UNFOLDED: usize = 60;

impl Report {
    /// One page that needs no other file and no network.
    pub fn html(&self) -> String {
        let mut remarks = self.assumptions.clone();
        let mut sections: Vec<Section> = Vec::new();
        match &self.placed {
            Some(placed) => sections.extend([required(placed, &self.supposed), self.chart(&placed.chart)]),
            None => {
                remarks.push("Some items are not placed yet, so what depends on where they lie is left out.".to_owned())
            }
        }
        sections.push(tracker::section(&self.tracker));
        sections.extend(self.placed.iter().map(|placed| self.spheres(placed)));
        let places = (Tone::Plain, count(self.map.nodes.len(), "place"));
        sections.push(Section::new(("map", "Map"), places, |f| figure(f, &self.map, &self.assumptions)));
        sections.extend(self.placed.iter().filter_map(|placed| Some(self.softlock(placed.softlock.as_ref()?, placed))));
        sections.extend(self.check.iter().map(lint::section));
        page(&self.name, &format!("From {}", self.path), &self.supposed, &remarks, &sections)
    }

    fn chart(&self, chart: &Picture) -> Section {
        let items = chart.nodes.iter().filter(|node| !node.kind.is_junction() && node.kind != NodeKind::Goal).count();
        Section::new(("chart", "What opens what"), (Tone::Plain, count(items, "item")), |f| {
            figure(f, chart, &self.assumptions)
        })
    }

    fn spheres(&self, placed: &Placed) -> Section {
        let contents = self.tracker.contents();
        Section::new(("spheres", "Spheres"), (Tone::Plain, count(placed.spheres.len(), "sphere")), |f| {
            paragraph(
                f,
                "faint",
                "The progression items within reach at the start, then those that they open, and so on. Required ones are in blue.",
            )?;
            writeln!(f, r#"<ol class="spheres">"#)?;
            for sphere in &placed.spheres {
                write!(f, "<li><ul>")?;
                let mut sources: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
                for location in sphere {
                    sources
                        .entry(contents.get(location.as_str()).copied().unwrap_or_default())
                        .or_default()
                        .push(location);
                }
                let mut sources: Vec<(&str, Vec<&str>)> = sources.into_iter().collect();
                sources.sort_by_key(|(item, own)| (!placed.required.required.contains_key(*item), own.len()));
                for (item, own) in sources {
                    let class = if placed.required.required.contains_key(item) { "is-required" } else { "" };
                    let (item, places) = (escaped(item), own.join("; "));
                    match own.len() {
                        1 => writeln!(
                            f,
                            r#"<li><b class="{class}">{item}</b> <span class="faint">{}</span></li>"#,
                            escaped(&places)
                        )?,
                        copies => {
                            write!(f, r#"<li><details><summary class="{class}">{item} ×{copies}</summary>"#)?;
                            writeln!(f, r#"<span class="faint">{}</span></details></li>"#, escaped(&places))?;
                        }
                    }
                }
                writeln!(f, "</ul></li>")?;
            }
            writeln!(f, "</ol>")
        })
    }

    fn softlock(&self, softlock: &Softlock, placed: &Placed) -> Section {
        let (tone, summary) = match softlock.verdict {
            Verdict::Safe => (Tone::Good, "Safe"),
            Verdict::NeedsTricks => (Tone::Unsure, "Needs tricks"),
            Verdict::Softlock => (Tone::Bad, "Can be lost"),
            Verdict::Unwinnable => (Tone::Bad, "Unwinnable"),
            Verdict::Unknown => (Tone::Unsure, "Unknown"),
        };
        let text = softlock.to_string();
        let (headline, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
        Section::new(("softlock", "Softlocks"), (tone, qualified(summary, &self.supposed)), |f| {
            verdict(f, tone, headline, &self.supposed)?;
            verbatim(f, rest)?;
            placed.trap.iter().try_for_each(|map| figure(f, map, &self.assumptions))
        })
    }
}

fn required(placed: &Placed, supposed: &[String]) -> Section {
    let required = &placed.required;
    let is_settled = required.undecided.is_empty() && required.undecided_counts.is_empty();
    let (tone, summary) = match required.winnable {
        Answer::Yes => (
            if is_settled { Tone::Good } else { Tone::Unsure },
            format!("Winnable, {} required", required.required.len()),
        ),
        Answer::No => (Tone::Bad, "Cannot be won".to_owned()),
        Answer::Unknown => (Tone::Unsure, "No win found".to_owned()),
    };
    Section::new(("required", "Required items"), (tone, qualified(&summary, supposed)), |f| {
        if let Some(why_not) = &placed.why_not {
            let text = why_not.to_string();
            let (headline, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
            verdict(f, tone, headline, supposed)?;
            return verbatim(f, rest);
        }
        verdict(f, tone, &fmt::from_fn(|f| required.headline(f)).to_string(), supposed)?;
        let kinds = [("items", false), ("events", true)];
        for (kind, events) in kinds {
            let own = required.required.keys().filter(|item| required.events.contains(item) == events);
            names(f, &format!("Required {kind}"), "required", own.map(|item| required.with_count(item)).collect())?;
        }
        if !required.required.is_empty() {
            paragraph(f, "faint", "`spotflood why GRAPH ITEM --required` shows the reason for each.")?;
        }
        verbatim(f, &fmt::from_fn(|f| choices_and_marks(f, required)).to_string())?;
        names(f, "Undecided", "undecided", required.undecided.clone())?;
        for (kind, events) in kinds {
            let own = required.optional.iter().filter(|item| required.events.contains(item) == events);
            names(f, &format!("Optional {kind}"), "optional", own.cloned().collect())?;
        }
        Ok(())
    })
}

fn names(f: &mut Formatter<'_>, heading: &str, class: &str, names: Vec<String>) -> fmt::Result {
    if names.is_empty() {
        return Ok(());
    }
    let open = if names.len() <= UNFOLDED || class == "required" { " open" } else { "" };
    write!(f, r#"<details{open}><summary>{heading} ({})</summary><ul class="names {class}">"#, names.len())?;
    names.iter().try_for_each(|name| writeln!(f, "<li>{}</li>", escaped(name)))?;
    writeln!(f, "</ul></details>")
}
