//! The text of `needs`.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::formula::{details, inventory, over_budget, statement};
use super::reach::approximations;
use super::text::{self, Paint, copies, count, name};
use crate::analysis::{AllNeeds, Answer, Formula, Hardness, Needs};

impl Display for Needs {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, requirement) = (Paint::of(f), &self.requirement);
        let target = paint.heading(name(&self.target));
        match &requirement.formula {
            Formula::Any(none) if none.is_empty() => {
                writeln!(
                    f,
                    "{target} {} `spotflood why` shows what is in the way.",
                    paint.bad("is out of reach of every inventory.")
                )?;
            }
            Formula::All(none) if none.is_empty() && !requirement.over_budget => {
                writeln!(f, "{target} needs nothing.")?
            }
            Formula::All(none) if none.is_empty() => writeln!(f, "{target} has no item that it always needs.")?,
            _ => statement(f, format_args!("{target} needs"), self.target.width() + " needs".len(), requirement)?,
        }
        if requirement.over_budget {
            over_budget(f, "the formula is")?;
        } else if !requirement.exact {
            writeln!(
                f,
                "{}",
                paint.faint("Nothing less will do. This is what a tracker would show: play may need more.")
            )?;
        }
        approximations(f, &self.approximated)?;
        text::assumptions(f, &self.assumptions)?;
        let is_marked = self.marks.values().any(|mark| mark.kind != Hardness::Hard);
        let marks = self.marks.iter().filter(|_| is_marked).map(|(item, mark)| (item.as_str(), mark.to_string()));
        details(f, requirement, &marks.collect())?;
        tricks(f, self)
    }
}

fn tricks(f: &mut Formatter<'_>, needs: &Needs) -> fmt::Result {
    let paint = Paint::of(f);
    let shown = needs.tricks.iter().filter_map(|(trick, one)| {
        let mut rest = one.witness.clone()?;
        let level = rest.remove(trick)?;
        rest.retain(|item, count| needs.requirement.always.get(item) != Some(count));
        Some((copies(trick, level), format!("with {}", inventory(&rest))))
    });
    let rows: Vec<(String, String)> = shown.collect();
    if !rows.is_empty() {
        let besides = if needs.requirement.always.is_empty() { "" } else { ", besides what is always needed" };
        writeln!(
            f,
            "\n{} ({}; each with an inventory that needs it{besides})",
            paint.heading("Tricks that help"),
            rows.len()
        )?;
        text::table(f, &rows)?;
    }
    for (helps, heading) in [(Answer::Unknown, "Not seen to help, nor ruled out"), (Answer::No, "Of no help")] {
        let names: Vec<&str> =
            needs.tricks.iter().filter(|(_, one)| one.helps == helps).map(|(trick, _)| &**trick).collect();
        if helps == Answer::No && !names.is_empty() {
            writeln!(f, "\n{}: {}", paint.heading(heading), count(names.len(), "trick"))?;
        } else if !names.is_empty() {
            writeln!(f, "\n{} ({})\n  {}", paint.heading(heading), names.len(), name(&names.join(", ")))?;
        }
    }
    Ok(())
}

impl Display for AllNeeds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        for (location, requirement) in &self.locations {
            let cut = if requirement.over_budget { " (cut down)" } else { "" };
            let lead = format_args!("{}{}:", paint.heading(name(location)), paint.unsure(cut));
            statement(f, lead, location.width() + cut.len() + 1, requirement)?;
        }
        match self.locations.values().filter(|requirement| requirement.over_budget).count() {
            0 => {}
            cut => over_budget(f, &format!("{} went", count(cut, "formula")))?,
        }
        approximations(f, &self.approximated)?;
        text::assumptions(f, &self.assumptions)
    }
}
