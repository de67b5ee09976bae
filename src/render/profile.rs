//! The text of `profile`.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, grouped, name};
use crate::analysis::{Answer, HotSpot, Profile};

/// The most searches that are listed, and the most characters of a rule.
const SEARCHES: usize = 10;
const RULE: usize = 90;

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, total) = (Paint::of(f), self.phases.values().sum::<f64>());
        let millis = |seconds: f64| format!("{:.1} ms", 1000.0 * seconds);
        writeln!(
            f,
            "{} {} with {} lanes.",
            paint.heading(format!("{} takes", self.question)),
            paint.heading(millis(total)),
            self.simd
        )?;
        let phase = |(phase, &seconds): (&String, &f64)| {
            let name =
                if phase == "load" { format!("load, {} of it reading", millis(self.reading)) } else { phase.clone() };
            [name, millis(seconds), format!("{:.0}%", 100.0 * seconds / total)]
        };
        text::grid(f, &self.phases.iter().map(phase).collect::<Vec<_>>())?;

        if self.against.is_some() {
            return self.write_growth(f);
        }
        writeln!(f, "\n{} {}, in states or what takes as long", paint.heading("Work:"), grouped(self.work))?;
        let mut methods = Vec::from_iter(self.methods.iter().filter(|(_, usage)| usage.work > 0));
        methods.sort_by_key(|(_, usage)| std::cmp::Reverse(usage.work));
        let rows = methods.into_iter().map(|(method, usage)| {
            let share = format!("{:.0}%", 100.0 * usage.work as f64 / self.work as f64);
            [(*method).to_owned(), grouped(usage.work), share, count(usage.calls as usize, "call")]
        });
        text::grid(f, &rows.collect::<Vec<_>>())?;

        writeln!(f, "\n{}", paint.heading("Size"))?;
        let sizes = [
            ("as written", self.written),
            ("in every mode", self.before_merging),
            ("after merging", self.after_merging),
        ];
        let figures = |spots: usize, edges: usize| [spots, edges].map(|number| grouped(number as u64));
        text::grid(
            f,
            &sizes.map(|(stage, size)| {
                let [spots, edges] = figures(size.spots, size.edges);
                [stage.to_owned(), format!("{spots} spots"), format!("{edges} edges")]
            }),
        )?;

        let heading = paint.heading("One flood of every item's what-if:");
        writeln!(f, "\n{heading} {} worklist pops, {} edge tests", grouped(self.pops), grouped(self.tests))?;
        hot_spots(f, "Steps tested most", &self.steps)?;
        hot_spots(f, "Rules tested most", &self.rules)?;
        if !self.states.is_empty() {
            writeln!(f, "\n{}", paint.heading("Largest access states"))?;
        }
        let states = self.states.iter().map(|state| {
            (&state.spot, format!("{} entries: {} values of {}", state.size, state.values, state.variable))
        });
        text::table(f, &states.collect::<Vec<_>>())?;
        self.write_searches(f)?;

        writeln!(f, "\n{}", paint.heading("Advice"))?;
        if self.advice.is_empty() && self.is_cheap() {
            writeln!(f, "  Nothing is left open, and nothing in the logic is costing much.")?;
        } else if self.advice.is_empty() {
            writeln!(f, "  Nothing is left open. No change to the logic is known to save much.")?;
        }
        self.advice.iter().try_for_each(|advice| writeln!(f, "  - {}", name(advice)))
    }
}

impl Profile {
    fn write_growth(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(old) = &self.against else { return Ok(()) };
        let row = |label: &str, before: u64, after: u64| {
            let change = match before {
                _ if before == after => "same".to_owned(),
                0 => "new".to_owned(),
                _ => format!("{:+.0}%", 100.0 * (after as f64 / before as f64 - 1.0)),
            };
            [label.to_owned(), grouped(before), grouped(after), change]
        };
        let mut rows = vec![["", "old", "new", ""].map(str::to_owned), row("work", old.work, self.work)];
        for method in old.methods.keys().chain(self.methods.keys()).collect::<BTreeSet<_>>() {
            let [before, after] =
                [&old.methods, &self.methods].map(|methods| methods.get(method).map_or(0, |usage| usage.work));
            if before + after > 0 {
                rows.push(row(&format!("  {method}"), before, after));
            }
        }
        rows.push(row("left open", old.open.len() as u64, self.open.len() as u64));
        rows.push(row("edges after merging", old.after_merging.edges as u64, self.after_merging.edges as u64));
        rows.push(row("edge tests in one flood", old.tests, self.tests));
        writeln!(f, "\n{}", Paint::of(f).heading("What the edit cost"))?;
        text::grid(f, &rows)
    }

    fn write_searches(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        if self.searches.is_empty() {
            return writeln!(
                f,
                "\nNo search for a win was needed{}.",
                if self.exact { ": the flood is exact for this game" } else { "" }
            );
        }
        let states: u64 = self.searches.iter().map(|search| search.states).sum();
        writeln!(f, "\n{} ({}, {} states)", paint.heading("Searches"), self.searches.len(), grouped(states))?;
        let outcome = |wins: Answer| match wins {
            Answer::Yes => "wins",
            Answer::No => "cannot win",
            Answer::Unknown => "undecided",
        };
        let rows = self
            .searches
            .iter()
            .take(SEARCHES)
            .map(|search| [search.what_if.clone(), grouped(search.states), outcome(search.wins).to_owned()]);
        text::grid(f, &rows.collect::<Vec<_>>())
    }
}

fn hot_spots(f: &mut Formatter<'_>, heading: &str, spots: &[HotSpot]) -> fmt::Result {
    let paint = Paint::of(f);
    if !spots.is_empty() {
        writeln!(f, "\n{}\n{}", paint.heading(heading), paint.faint("      tests       cost"))?;
    }
    for spot in spots {
        let shown: String = spot.name.chars().take(RULE).collect();
        let more = if shown.len() < spot.name.len() { "..." } else { "" };
        write!(f, "  {:>9}  {:>9}  {}{more}", grouped(spot.tests), grouped(spot.cost), name(&shown))?;
        match spot.file.as_ref().zip(spot.line) {
            Some((file, line)) => writeln!(f, "  {}", paint.faint(format_args!("{}:{line}", name(file))))?,
            None => writeln!(f)?,
        }
    }
    Ok(())
}
