//! The text of `needs`.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::formula::{details, over_budget, statement};
use super::reach::approximations;
use super::text::{self, Paint, count, name};
use crate::analysis::{AllNeeds, Formula, Hardness, Needs};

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
        details(f, requirement, &marks.collect())
    }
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
