//! The text of `implies`.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::formula::{details, inventory, over_budget, statement};
use super::text::{self, Paint, count, name};
use crate::analysis::{AllImplies, Counts, Formula, Implies, Requirement};

impl Display for Implies {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        if self.starting.contains_key(&self.item) {
            return writeln!(f, "{} is held from the start.", paint.heading(name(&self.item)));
        }
        implication(f, &self.item, "", &self.requirement)?;
        if self.requirement.over_budget {
            over_budget(f, "the formula is")?;
        } else if !self.requirement.exact {
            writeln!(f, "{}", paint.faint("Nothing less will do, but it is not proved that this is enough."))?;
        }
        starting(f, &self.starting)?;
        text::assumptions(f, &self.assumptions)?;
        let mut shown = self.requirement.clone();
        for set in shown.any_of.iter_mut().chain([&mut shown.always]) {
            set.retain(|item, count| self.starting.get(item) != Some(count));
        }
        details(f, &shown, &BTreeMap::new())
    }
}

impl Display for AllImplies {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is =
            |requirement: &Requirement, formula: Formula| requirement.formula == formula && !requirement.over_budget;
        let (mut free, mut never) = (Vec::new(), Vec::new());
        for (item, requirement) in &self.items {
            if is(requirement, Formula::Any(Vec::new())) {
                never.push(item);
            } else if is(requirement, Formula::All(Vec::new())) && requirement.exact {
                free.push(item);
            } else {
                implication(f, item, if requirement.exact { "" } else { " at least" }, requirement)?;
            }
        }
        let paint = Paint::of(f);
        text::section(f, paint.heading("Imply nothing"), &free)?;
        text::section(f, paint.heading("Never gained"), &never)?;
        match self.items.values().filter(|requirement| requirement.over_budget).count() {
            0 => {}
            cut => over_budget(f, &format!("{} went", count(cut, "formula")))?,
        }
        starting(f, &self.starting)?;
        text::assumptions(f, &self.assumptions)
    }
}

fn implication(f: &mut Formatter<'_>, item: &str, hedge: &str, requirement: &Requirement) -> fmt::Result {
    let paint = Paint::of(f);
    let (shown, width) = (paint.heading(name(item)), item.width() + " implies".len() + hedge.len());
    match &requirement.formula {
        Formula::Any(none) if none.is_empty() => writeln!(f, "{shown} {}", paint.bad("can never be gained.")),
        Formula::All(none) if none.is_empty() && requirement.exact => writeln!(f, "{shown} implies nothing."),
        Formula::All(none) if none.is_empty() => writeln!(f, "{shown} implies nothing that could be proved."),
        _ => statement(f, format_args!("{shown} implies{hedge}"), width, requirement),
    }
}

fn starting(f: &mut Formatter<'_>, starting: &Counts) -> fmt::Result {
    let line = format!("Every play starts with {}.", inventory(starting));
    if starting.is_empty() { Ok(()) } else { writeln!(f, "{}", Paint::of(f).faint(name(&line))) }
}
