//! The text of `required`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use super::insight;
use super::text::{self, Paint, copies, count, name};
use crate::analysis::{Answer, Required, WinningRoute};

type Implies = BTreeMap<String, BTreeMap<String, u32>>;

impl Display for Required {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        self.headline(f)?;
        text::assumptions(f, &self.assumptions)?;
        if !self.held.is_empty() && !self.required.is_empty() {
            writeln!(f, "Counts are of further copies, besides those already held.")?;
        }
        let is_event = |item: &str| self.events.binary_search_by(|event| event.as_str().cmp(item)).is_ok();
        for (kind, events) in [("items", false), ("events", true)] {
            let required = self.required.keys().filter(|item| is_event(item) == events);
            let names: Vec<String> = required.map(|item| self.with_count(item)).collect();
            text::section(f, paint.heading(format_args!("Required {kind}")), &names)?;
        }
        insight::choices_and_marks(f, self)?;
        if let Some(implies) = self.implies.as_ref().filter(|_| !self.required.is_empty()) {
            writeln!(f, "\n{} {}", paint.heading("What each needs first"), paint.faint("(* is shown above)"))?;
            self.tree(f, implies)?;
        }
        self.locations(f, paint.heading("Required locations"), &self.required_locations)?;
        text::section(f, paint.unsure("Undecided"), &self.undecided)?;
        self.locations(f, paint.unsure("Undecided locations"), &self.undecided_locations)?;
        insight::importance(f, self)?;
        let (held, optional): (Vec<&String>, Vec<&String>) =
            self.optional.iter().partition(|item| self.held.contains(item));
        for (kind, events) in [("items", false), ("events", true)] {
            let names: Vec<&&String> = optional.iter().filter(|item| is_event(item) == events).collect();
            text::section(f, paint.heading(format_args!("Optional {kind}")), &names)?;
        }
        text::section(f, paint.heading("Already held, with no more needed"), &held)
    }
}

impl Required {
    pub(super) fn headline(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let optional = self.optional.iter().filter(|item| !self.held.contains(item));
        let totals = format!("{} required, {} optional", self.required.len(), optional.count());
        let open = [
            (self.undecided.len(), "item"),
            (self.undecided_counts.len(), "count"),
            (self.undecided_locations.as_ref().map_or(0, Vec::len), "location"),
        ];
        let open: Vec<String> =
            open.into_iter().filter(|&(number, _)| number > 0).map(|(number, noun)| count(number, noun)).collect();
        match self.winnable {
            Answer::No => {
                writeln!(f, "{} `spotflood why` shows what is in the way.", paint.bad("The game cannot be won."))
            }
            Answer::Unknown => {
                writeln!(
                    f,
                    "{}{}",
                    paint.unsure("No winning route was found, nor ruled out."),
                    text::blame(self.blame.as_ref())
                )?;
                writeln!(f, "If there is one, it needs what is listed as required.")
            }
            Answer::Yes if open.is_empty() => {
                writeln!(f, "{} {totals}, all proved.", paint.good("The game can be won:"))
            }
            Answer::Yes => {
                writeln!(f, "{} {totals}.", paint.good("The game can be won:"))?;
                writeln!(f, "{} {}.{}", paint.unsure("Undecided:"), open.join(", "), text::blame(self.blame.as_ref()))
            }
        }
    }

    pub(super) fn with_count(&self, item: &str) -> String {
        let least = self.required[item];
        match self.undecided_counts.get(item) {
            None => copies(item, least),
            Some(Some(enough)) => format!("{item}: {least} to {enough}"),
            Some(None) => format!("{item}: {least} or more"),
        }
    }

    fn locations(&self, f: &mut Formatter<'_>, heading: impl Display, locations: &Option<Vec<String>>) -> fmt::Result {
        let holds = |location: &String| self.contents.get(location).map_or("", String::as_str);
        let rows: Vec<(&String, &str)> =
            locations.iter().flatten().map(|location| (location, holds(location))).collect();
        if !rows.is_empty() {
            writeln!(f, "\n{heading} ({})", rows.len())?;
        }
        text::table(f, &rows)
    }

    /// Each required item under those that need it directly.
    fn tree(&self, f: &mut Formatter<'_>, implies: &Implies) -> fmt::Result {
        let needed =
            |item: &str, other: &str| implies.get(item).and_then(|implied| implied.get(other)).copied().unwrap_or(0);
        // Items that come in one step imply each other, and neither is needed first.
        let first = |item: &str, other: &str| {
            if needed(other, item) == 0 || needed(item, other) > 1 { needed(item, other) } else { 0 }
        };
        let direct = |wanted: Vec<(&'_ str, u32)>| -> Vec<(String, u32)> {
            let is_indirect =
                |&(item, least): &(&str, u32)| wanted.iter().any(|&(other, _)| first(other, item) >= least);
            wanted.iter().filter(|one| !is_indirect(one)).map(|&(item, least)| (item.to_owned(), least)).collect()
        };
        let required = || self.required.iter().map(|(item, &least)| (item.as_str(), least));
        let mut shown: BTreeSet<String> = BTreeSet::new();
        let mut stack: Vec<(String, u32, String, &str)> = Vec::new();
        stack.extend(
            direct(required().collect()).into_iter().rev().map(|(item, least)| (item, least, String::new(), "")),
        );
        while let Some((item, least, indent, branch)) = stack.pop() {
            let wanted = required().map(|(other, _)| (other, first(&item, other))).filter(|&(_, least)| least > 0);
            let children = direct(wanted.collect());
            let is_repeat = !shown.insert(item.clone()) && !children.is_empty();
            writeln!(f, "  {indent}{branch}{}{}", name(&copies(&item, least)), if is_repeat { " *" } else { "" })?;
            let indent = indent
                + if branch == "├ " {
                    "│ "
                } else if branch.is_empty() {
                    ""
                } else {
                    "  "
                };
            for (index, (child, least)) in children.into_iter().rev().enumerate().filter(|_| !is_repeat) {
                stack.push((child, least, indent.clone(), if index == 0 { "└ " } else { "├ " }));
            }
        }
        Ok(())
    }
}

/// Route text, which ends with comments that say what the route proves.
impl Display for WinningRoute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.route)?;
        for (item, &enough) in &self.enough {
            match enough {
                0 => writeln!(f, "# wins without {}", name(item))?,
                _ => writeln!(f, "# wins with {enough} of {}", name(item))?,
            }
        }
        self.optional_locations
            .iter()
            .try_for_each(|location| writeln!(f, "# wins with nothing from {}", name(location)))
    }
}
