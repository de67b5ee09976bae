//! The text of `shape`.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, name};
use crate::analysis::{AreaShape, Measures, Orders, Shape};

impl Display for Orders {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exactly(orders) => f.write_str(&text::grouped(orders)),
            Self::About(orders) => write!(f, "{orders:.1e}"),
        }
    }
}

/// "12", "about 3.1e40", "at most 720".
pub fn orders(measures: &Measures) -> String {
    let (bound, about) =
        (if measures.upper_bound { "up to " } else { "" }, if measures.estimated { "about " } else { "" });
    match measures.log10_orders {
        log @ 300.0.. => format!("{bound}{about}1e{log:.0}"),
        _ => format!("{bound}{about}{}", measures.orders),
    }
}

impl Display for Measures {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let choices =
            format!("{:.1} on average; before the last step, at least {}", self.mean_choices, self.least_choices);
        let rows = [
            ("orders", orders(self)),
            ("depth", count(self.depth, "sphere")),
            ("width", count(self.width, "location")),
            ("choices per step", choices),
            ("forced steps", self.bottlenecks.len().to_string()),
            ("independent branches", self.branches.to_string()),
        ];
        text::table(f, &rows)
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, measures) = (Paint::of(f), &self.measures);
        let headline =
            format!("{} in {}.", count(measures.locations, "progression location"), count(measures.depth, "sphere"));
        match self.goal_after {
            Some(0) => writeln!(f, "{} The goal needs none of them.", paint.heading(headline))?,
            Some(sphere) => writeln!(f, "{} The goal is in reach after sphere {sphere}.", paint.heading(headline))?,
            None => writeln!(f, "{} {}", paint.heading(headline), paint.bad("The goal is out of reach."))?,
        }
        text::assumptions(f, &self.assumptions)?;
        writeln!(f)?;
        measures.fmt(f)?;
        let idle = self.spheres.iter().map(Vec::len).sum::<usize>() - measures.locations;
        let notes = [
            (measures.estimated, "Orders and choices are estimated from a sample; `--seed` draws another.".to_owned()),
            (
                measures.upper_bound,
                "The game has too many states to list, so orders that no play can follow may be counted.".to_owned(),
            ),
            (idle > 0, format!("The spheres list {idle} more, whose items open nothing under these settings.")),
        ];
        for (_, note) in notes.iter().filter(|(applies, _)| *applies) {
            writeln!(f, "  {}", paint.faint(note))?;
        }

        let holding = |f: &mut Formatter<'_>, locations: &[String]| {
            let item = |location: &String| self.items.get(location).map_or("", String::as_str);
            text::table(f, &locations.iter().map(|location| (location, item(location))).collect::<Vec<_>>())
        };
        for (number, sphere) in (1..).zip(&self.spheres) {
            let is_forced = sphere.iter().any(|location| measures.bottlenecks.contains(location));
            writeln!(f, "\n{}{}", paint.heading(format!("Sphere {number}")), if is_forced { " (forced)" } else { "" })?;
            holding(f, sphere)?;
        }
        if !self.unreached.is_empty() {
            writeln!(f, "\n{}", paint.bad("Out of reach"))?;
            holding(f, &self.unreached)?;
        }
        if !self.areas.is_empty() {
            writeln!(f, "\n{}", paint.heading("Areas"))?;
            areas(f, &self.areas)?;
        }
        if !self.any_order.is_empty() {
            writeln!(f, "\n{}", paint.heading("Areas that can be done in any order"))?;
        }
        self.any_order.iter().try_for_each(|group| writeln!(f, "  {}", name(&group.join(", "))))
    }
}

fn areas(f: &mut Formatter<'_>, areas: &[AreaShape]) -> fmt::Result {
    let heads = ["", "locations", "spheres", "depth", "width", "choices", "least", "forced", "branches", "orders"];
    let mut rows = vec![heads.map(str::to_owned)];
    let mut outer: Vec<&String> = Vec::new();
    for area in areas {
        let own = &area.measures;
        outer.truncate(outer.iter().position(|&name| Some(name) == area.parent.as_ref()).map_or(0, |at| at + 1));
        let last = (area.last_sphere > area.first_sphere).then(|| format!("-{}", area.last_sphere));
        rows.push([
            format!("{}{}", "  ".repeat(outer.len()), area.name),
            own.locations.to_string(),
            format!("{}{}", area.first_sphere, last.unwrap_or_default()),
            own.depth.to_string(),
            own.width.to_string(),
            format!("{:.1}", own.mean_choices),
            own.least_choices.to_string(),
            own.bottlenecks.len().to_string(),
            own.branches.to_string(),
            orders(own),
        ]);
        outer.push(&area.name);
    }
    text::grid(f, &rows)
}
