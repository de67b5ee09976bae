//! Lays formulas out: on one line if they fit, and otherwise a clause to a line, indented by depth.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::text::{self, Paint, WIDTH, copies, count, name};
use crate::analysis::{Counts, Formula, Requirement};

/// A formula that names items more often than this is abridged to those of its conditions that name no more than that.
const LONG: usize = 40;
const SHORT: usize = 6;

/// `lead`, then the requirement's formula.
pub fn statement(f: &mut Formatter<'_>, lead: impl Display, lead_width: usize, of: &Requirement) -> fmt::Result {
    let size = of.formula.size();
    if !of.abridged || size <= LONG {
        return lay_out(f, lead, lead_width, &of.formula);
    }
    let conditions = of.formula.clone().operands(true);
    let (short, long): (Vec<Formula>, Vec<Formula>) = conditions.into_iter().partition(|one| one.size() <= SHORT);
    if long.is_empty() {
        return lay_out(f, lead, lead_width, &of.formula);
    }
    let (terms, conditions) = (long.iter().map(Formula::size).sum::<usize>(), count(long.len(), "long condition"));
    let rest = format!("{conditions}, of {terms} terms, which --full shows");
    if short.is_empty() {
        return writeln!(f, "{lead} {}", Paint::of(f).faint(rest));
    }
    writeln!(f, "{lead}")?;
    lines(&Formula::All(short), WIDTH - 2).iter().try_for_each(|line| writeln!(f, "  {}", name(line)))?;
    writeln!(f, "  and {}", Paint::of(f).faint(rest))
}

/// `lead`, then the formula on the same line or on indented lines below it.
fn lay_out(f: &mut Formatter<'_>, lead: impl Display, lead_width: usize, formula: &Formula) -> fmt::Result {
    let line = formula.to_string();
    if lead_width + 1 + line.width() <= WIDTH {
        return writeln!(f, "{lead} {}", name(&line));
    }
    writeln!(f, "{lead}")?;
    lines(formula, WIDTH - 2).iter().try_for_each(|line| writeln!(f, "  {}", name(line)))
}

/// The lines, joined by spaces, are still the formula.
pub fn lines(formula: &Formula, width: usize) -> Vec<String> {
    let whole = formula.to_string();
    let (word, operands) = match formula {
        Formula::All(operands) if whole.width() > width => ("and ", operands),
        Formula::Any(operands) if whole.width() > width => ("or  ", operands),
        _ => return vec![whole],
    };
    // However deep it goes, a line keeps room for a few names.
    let inner = width.saturating_sub(word.len()).max(WIDTH / 2);
    let mut laid: Vec<String> = Vec::new();
    let mut follows_name = false;
    for operand in operands {
        let mut own = lines(operand, inner - 1);
        if matches!((formula, operand), (Formula::All(_), Formula::Any(_))) {
            let opening = |(index, line): (usize, &String)| format!("{}{line}", if index == 0 { '(' } else { ' ' });
            own = own.iter().enumerate().map(opening).collect();
            own.last_mut().into_iter().for_each(|last| last.push(')'));
        }
        let is_name = operand.size() == 1;
        match laid.last_mut() {
            Some(last) if follows_name && is_name && last.width() + word.len() + own[0].width() < width => {
                *last += &format!(" {} {}", word.trim_end(), own[0]);
            }
            last => {
                let (first, rest) = if last.is_none() { ("", "") } else { (word, "    ") };
                let prefix = |index: usize| if index == 0 { first } else { rest };
                laid.extend(own.iter().enumerate().map(|(index, line)| format!("{}{line}", prefix(index))));
            }
        }
        follows_name = is_name;
    }
    laid
}

/// "Bomb, Flask: 3".
pub fn inventory(counts: &Counts) -> String {
    let items: Vec<String> = counts.iter().map(|(item, &count)| copies(item, count)).collect();
    if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
}

/// What `set` holds besides that which is always needed.
pub fn beyond_always(requirement: &Requirement, set: &Counts) -> Counts {
    let beyond = set.iter().filter(|&(item, count)| requirement.always.get(item) != Some(count));
    beyond.map(|(item, &count)| (item.clone(), count)).collect()
}

/// What a requirement says besides its formula. `remarks` go beside the items that are always needed.
pub fn details(f: &mut Formatter<'_>, requirement: &Requirement, remarks: &BTreeMap<&str, String>) -> fmt::Result {
    let paint = Paint::of(f);
    let Requirement { always, any_of, .. } = requirement;
    let has_choices = any_of.len() > 1 || !requirement.complete;
    if !always.is_empty() && (has_choices || !remarks.is_empty()) {
        writeln!(f, "\n{} ({})", paint.heading("Always"), always.len())?;
        let remark = |item: &str| remarks.get(item).map_or("", String::as_str);
        let rows: Vec<(String, &str)> =
            always.iter().map(|(item, &count)| (copies(item, count), remark(item))).collect();
        text::table(f, &rows)?;
    }
    if !requirement.points.is_empty() {
        writeln!(f, "\n{}", paint.heading("Earned"))?;
        text::table(
            f,
            &requirement.points.iter().map(|(var, least)| (var, format!("{least} or more"))).collect::<Vec<_>>(),
        )?;
    }
    if has_choices && !any_of.is_empty() {
        let heading = if always.is_empty() { "One of these" } else { "And one of these" };
        let cut = if requirement.complete { "" } else { " smallest; --limit shows more" };
        writeln!(f, "\n{} ({}{cut})", paint.heading(heading), any_of.len())?;
        for set in any_of {
            writeln!(f, "  {}", name(&inventory(&beyond_always(requirement, set))))?;
        }
    }
    Ok(())
}

/// The warning for formulas that were cut down.
pub fn over_budget(f: &mut Formatter<'_>, what: &str) -> fmt::Result {
    let paint = Paint::of(f);
    writeln!(f, "{} {what} over the size budget, so more may be needed than is shown.", paint.unsure("Cut down:"))
}
