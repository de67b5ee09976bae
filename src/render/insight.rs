//! The text of marks, choices and importance.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, copies, name};
use crate::analysis::{Counts, Hardness, Importance, Mark, Required};

/// The most sets of tricks that are named on one line.
const NAMED: usize = 3;

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind {
            Hardness::Hard => f.write_str("hard"),
            Hardness::Logic => write!(f, "logic: skipped by {}", trick_sets(&self.tricks)),
            Hardness::Undecided if self.tricks.is_empty() => f.write_str("undecided"),
            Hardness::Undecided => write!(f, "undecided: may be skipped by {}", trick_sets(&self.tricks)),
        }
    }
}

/// "wall_clip, or dash=2 and bomb_jump".
pub fn trick_sets(sets: &[Counts]) -> String {
    let trick = |(trick, &level): (&String, &u32)| if level == 1 { trick.clone() } else { format!("{trick}={level}") };
    let mut named: Vec<String> =
        sets.iter().take(NAMED).map(|set| set.iter().map(trick).collect::<Vec<_>>().join(" and ")).collect();
    if sets.len() > NAMED {
        named.push(format!("{} more", sets.len() - NAMED));
    }
    named.join(", or ")
}

/// The choices, and the required items that are not hard.
pub fn choices_and_marks(f: &mut Formatter<'_>, required: &Required) -> fmt::Result {
    let paint = Paint::of(f);
    if let Some(choices) = required.choices.as_ref().filter(|choices| !choices.is_empty()) {
        writeln!(f, "\n{} ({})", paint.heading("Choices"), choices.len())?;
        for choice in choices {
            let options: Vec<String> = choice.iter().map(|(item, &count)| copies(item, count)).collect();
            writeln!(f, "  one of {}", name(&options.join(", ")))?;
        }
    }
    let soft = required.marks.iter().flatten().filter(|(_, mark)| mark.kind != Hardness::Hard);
    let rows: Vec<(&String, String)> = soft.map(|(item, mark)| (item, mark.to_string())).collect();
    if !rows.is_empty() {
        let rest = paint.faint("The other required items are hard: no trick skips them.");
        writeln!(f, "\n{} ({})", paint.heading("With tricks"), rows.len())?;
        text::table(f, &rows)?;
        writeln!(f, "  {rest}")?;
    }
    Ok(())
}

/// The locations that are not required, by importance.
pub fn importance(f: &mut Formatter<'_>, required: &Required) -> fmt::Result {
    let paint = Paint::of(f);
    let groups = [
        (Importance::Sometimes, "Sometimes useful locations"),
        (Importance::Undecided, "Locations of undecided importance"),
        (Importance::Never, "Never useful locations"),
    ];
    for (wanted, heading) in groups {
        let holds = |location: &String| required.contents.get(location).map_or("", String::as_str);
        let own = required.importance.iter().flatten().filter(|(_, importance)| **importance == wanted);
        let rows: Vec<(&String, &str)> = own.map(|(location, _)| (location, holds(location))).collect();
        if !rows.is_empty() {
            writeln!(f, "\n{} ({})", paint.heading(heading), rows.len())?;
            text::table(f, &rows)?;
        }
    }
    Ok(())
}
