//! The text of `diff`, for a terminal and as Markdown. Both lay out the same outline.

mod markdown;
mod marking;
pub(super) mod outline;
#[cfg(feature = "cli")]
pub mod review;

use std::fmt::{self, Display, Formatter};

use self::outline::{Cause, Finding, Part};
use super::text::Tone;
use super::text::{self, Paint, name};
use crate::analysis::Diff;

/// The most rows of one list that are shown, unless all are asked for.
const ROWS: usize = 12;

impl Display for Diff {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write(f, self, ROWS)
    }
}

impl Diff {
    /// The same as its `Display`, with no list cut short.
    pub fn in_full(&self) -> impl Display + '_ {
        fmt::from_fn(|f| write(f, self, usize::MAX))
    }
}

fn write(f: &mut Formatter<'_>, diff: &Diff, rows: usize) -> fmt::Result {
    let (paint, outline) = (Paint::of(f), outline::of(diff));
    match outline.tone {
        Tone::Good => write!(f, "{}", paint.good(&outline.verdict))?,
        Tone::Bad => write!(f, "{}", paint.bad(&outline.verdict))?,
        Tone::Unsure | Tone::Plain => write!(f, "{}", paint.unsure(&outline.verdict))?,
    }
    writeln!(f, " {}", outline.detail)?;
    outline.limits.iter().try_for_each(|limit| writeln!(f, "{} {}", paint.unsure("Note:"), name(limit)))?;
    text::assumptions(f, &diff.assumptions)?;
    for part in &outline.parts {
        match part {
            Part::Settings(set) => writeln!(f, "\n{}", paint.heading(format!("With {}", name(set))))?,
            Part::Edits(heading, causes) => {
                writeln!(f, "\n{} ({})", paint.heading(heading), causes.len())?;
                write_causes(f, causes)?;
            }
            Part::Finding(finding) => write_finding(f, finding, rows)?,
            Part::List(heading, entries) => {
                writeln!(f, "\n{} ({})", paint.heading(heading), entries.len())?;
                text::table(f, &entries[..entries.len().min(rows)])?;
                more(f, entries.len(), rows)?;
            }
            Part::Route(heading, route) => {
                writeln!(f, "\n{}", paint.heading(heading))?;
                route.lines().try_for_each(|line| writeln!(f, "  {}", name(line)))?;
            }
        }
    }
    Ok(())
}

fn more(f: &mut Formatter<'_>, length: usize, rows: usize) -> fmt::Result {
    let Some(left @ 1..) = length.checked_sub(rows) else { return Ok(()) };
    writeln!(f, "  {}", Paint::of(f).faint(format_args!("and {left} more; --all shows them")))
}

/// Every edit is shown, however many there are.
fn write_causes(f: &mut Formatter<'_>, causes: &[Cause]) -> fmt::Result {
    let paint = Paint::of(f);
    for cause in causes {
        let place = cause.place.as_ref().map_or(String::new(), |place| format!("{place}: "));
        let remark = cause.remark.as_ref().map_or(String::new(), |remark| format!(" ({remark})"));
        writeln!(f, "{}{}{remark}", paint.heading(name(&place)), name(&cause.subject))?;
        for line in marking::lines([&cause.old, &cause.new]) {
            match line.split_at(1) {
                ("-", rule) => writeln!(f, "  {}{rule}", paint.bad("-"))?,
                ("+", rule) => writeln!(f, "  {}{rule}", paint.good("+"))?,
                _ => writeln!(f, "  {}", paint.unsure(&line))?,
            }
        }
        cause.set.iter().try_for_each(|set| writeln!(f, "  {} {}", paint.faint("met with"), name(set)))?;
    }
    Ok(())
}

fn write_finding(f: &mut Formatter<'_>, finding: &Finding, rows: usize) -> fmt::Result {
    let paint = Paint::of(f);
    writeln!(f)?;
    write_causes(f, &finding.causes)?;
    for effect in finding.effects.iter().take(rows) {
        for (index, place) in effect.places.iter().take(rows).enumerate() {
            let direction = text::padded(if index == 0 { &effect.direction } else { "" }, "stricter".len());
            writeln!(f, "  {}  {}", paint.unsure(direction), name(place))?;
        }
        if effect.places.len() > rows {
            write!(f, "{:10}", "")?;
            more(f, effect.places.len(), rows)?;
        }
        for (label, fact) in &effect.facts {
            writeln!(f, "{:14}{} {}", "", paint.faint(text::padded(label, "lost with".len())), name(fact))?;
        }
    }
    let hidden: usize = finding.effects.iter().skip(rows).map(|effect| effect.places.len()).sum();
    more(f, hidden.saturating_add(rows), rows)
}
