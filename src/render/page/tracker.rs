//! Each location's needs, and the tracker that lights them up.

use std::fmt::{self, Formatter};

use super::{Section, Tone, paragraph, search};
use crate::analysis::tracker::{Tracked, Tracker};
use crate::analysis::{Formula, Requirement};
use crate::render::formula::{beyond_always, inventory as in_words, lines};
use crate::render::markup::escaped;
use crate::render::text::{WIDTH, copies, count};

/// A longer formula starts folded.
const UNFOLDED: usize = 160;
/// With more locations than this, each region starts folded.
const LISTED: usize = 150;

const FILTER: &str = r#"<select aria-label="Which locations to show"><option value="">All</option>
<option value="lit">Within reach</option><option value="unlit">Out of reach</option></select>
<label><input type="checkbox" class="spoilers" autocomplete="off" checked> Show contents</label>"#;

pub fn section(tracker: &Tracker) -> Section {
    Section::new(("tracker", "Tracker"), (Tone::Plain, count(tracker.locations.len(), "location")), |f| {
        let said = "Tick what you hold besides the starting items. Nothing unlit can be reached; play may need more for what is lit.";
        paragraph(f, "faint", said)?;
        if tracker.locations.iter().any(|location| location.needs.over_budget) {
            paragraph(
                f,
                "remark",
                "Some needs are too long to write out in full. What lights up still follows all of them.",
            )?;
        }
        writeln!(f, r#"<noscript><p class="remark">The tracker and the search need scripts.</p></noscript>"#)?;
        if !tracker.starting.is_empty() {
            write!(
                f,
                r#"<details open><summary>Starting items ({})</summary><ul class="names starting">"#,
                tracker.starting.len()
            )?;
            tracker
                .starting
                .iter()
                .try_for_each(|(item, &count)| write!(f, "<li>{}</li>", escaped(&copies(item, count))))?;
            writeln!(f, "</ul></details>")?;
        }
        writeln!(f, r#"<p class="tally" role="status"></p><div class="tracker" data-game="{}">"#, tracker.identity)?;
        inventory(f, tracker)?;
        writeln!(f, r#"<div class="searchable locations">"#)?;
        search(f, "Search locations, items and needs", FILTER)?;
        writeln!(f, r#"<ul class="rows" id="goal">"#)?;
        row(f, &tracker.goal)?;
        writeln!(f, "</ul>")?;
        let open = if tracker.locations.len() <= LISTED { " open" } else { "" };
        for region in tracker.locations.chunk_by(|first, second| first.region == second.region) {
            let name = escaped(region[0].region.as_deref().unwrap_or("Locations"));
            write!(f, r#"<details class="group"{open}><summary>{name} <span class="share">{}</span>"#, region.len())?;
            writeln!(f, r#"</summary><ul class="rows">"#)?;
            region.iter().try_for_each(|location| row(f, location))?;
            writeln!(f, "</ul></details>")?;
        }
        // Numbers alone, so that no name is ever inside a script.
        let wiring = serde_json::to_string(&tracker.wiring).map_err(|_| fmt::Error)?;
        writeln!(f, r#"</div></div><script type="application/json" id="wiring">{wiring}</script>"#)
    })
}

fn inventory(f: &mut Formatter<'_>, tracker: &Tracker) -> fmt::Result {
    writeln!(
        f,
        r#"<form class="inventory searchable" aria-label="Items held" autocomplete="off"><div class="controls">"#
    )?;
    for (value, label) in [("all", "Tick all"), ("none", "Clear"), ("undo", "Undo")] {
        writeln!(f, r#"<button type="button" value="{value}">{label}</button>"#)?;
    }
    writeln!(f, "</div>")?;
    search(f, "Search items", "")?;
    writeln!(f, r#"<ul class="rows">"#)?;
    let mut items: Vec<(usize, &(String, u32))> = tracker.items.iter().enumerate().collect();
    items.sort_by_key(|(_, (name, _))| name.to_lowercase());
    for (index, (name, most)) in items {
        let name = escaped(name);
        write!(
            f,
            r#"<li data-item="{index}" data-most="{most}"><label><input type="checkbox"><span data-name>{name}</span></label>"#
        )?;
        if *most > 1 {
            write!(f, r#"<input type="number" min="0" max="{most}" value="0" aria-label="Copies of {name}">"#)?;
        }
        writeln!(f, "</li>")?;
    }
    writeln!(f, "</ul></form>")
}

fn row(f: &mut Formatter<'_>, location: &Tracked) -> fmt::Result {
    write!(f, r#"<li data-signals="{:?}"><span class="lamp" role="img"></span>"#, location.signals)?;
    write!(f, r#"<b class="name" data-name>{}</b>"#, escaped(&location.name))?;
    location
        .item
        .iter()
        .try_for_each(|item| write!(f, r#" <span class="tag plain contents" data-name>{}</span>"#, escaped(item)))?;
    let needs = &location.needs;
    let lead = if needs.over_budget { "needs at least" } else { "needs" };
    let formula = needs.formula.to_string();
    match &needs.formula {
        Formula::Any(none) if none.is_empty() => write!(f, " <div>is out of reach of every inventory</div>")?,
        Formula::All(none) if none.is_empty() && needs.over_budget => {
            write!(f, " <div>needs no one item every time</div>")?
        }
        Formula::All(none) if none.is_empty() => write!(f, " <div>needs nothing</div>")?,
        _ if formula.len() <= UNFOLDED => write!(f, " <div>{lead} <code>{}</code></div>", escaped(&formula))?,
        _ => {
            let always = Formula::All(
                needs.always.iter().map(|(item, &least)| Formula::Has(item.as_str().into(), least)).collect(),
            );
            write!(f, " <details><summary>{lead} ")?;
            if needs.always.is_empty() {
                write!(f, "one of many sets")?;
            } else {
                write!(f, "<code>{}</code> and more", escaped(&always.to_string()))?;
            }
            write!(f, "</summary>")?;
            unfolded(f, needs)?;
            write!(f, "</details>")?;
        }
    }
    writeln!(f, "</li>")
}

/// A long formula as `needs` prints it: its smallest sets, and a clause to a line.
fn unfolded(f: &mut Formatter<'_>, needs: &Requirement) -> fmt::Result {
    if needs.any_of.len() > 1 || (!needs.complete && !needs.any_of.is_empty()) {
        let heading = if needs.always.is_empty() { "One of these" } else { "And one of these" };
        let cut = if needs.complete { "" } else { " smallest; there are more" };
        write!(f, r#"<p>{heading} ({}{cut})</p><ul class="sets">"#, needs.any_of.len())?;
        for set in &needs.any_of {
            write!(f, "<li>{}</li>", escaped(&in_words(&beyond_always(needs, set))))?;
        }
        write!(f, "</ul>")?;
    }
    write!(f, r#"<pre class="formula" tabindex="0">{}</pre>"#, escaped(&lines(&needs.formula, WIDTH - 2).join("\n")))
}
