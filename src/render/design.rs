//! The text of `design`.

use std::fmt::{self, Display, Formatter};

use super::fill::safety;
use super::text::{self, Paint, count, grouped};
use crate::analysis::{Aim, Design, Designs, Safety};

impl Display for Designs {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let aim = match self.aim {
            Aim::Orders => "the most orders",
            Aim::Depth => "the most spheres",
            Aim::Width => "the largest sphere",
            Aim::MeanChoices => "the most choices per step",
            Aim::LeastChoices => "the most choices at the narrowest step",
            Aim::Bottlenecks => "the fewest forced steps",
            Aim::Branches => "the most independent branches",
        };
        let deep = if self.min_depth > 1 { format!(" with {} spheres or more", self.min_depth) } else { String::new() };
        let tried = format!("{}{} layouts", if self.optimal { "all " } else { "" }, grouped(self.tried as u64));
        let is_unchecked = self.designs.iter().any(|design| design.safety == Safety::Unchecked);
        let only = if is_unchecked { " Proved only that it can be won." } else { "" };
        match (self.designs.is_empty(), self.optimal) {
            (false, true) => {
                writeln!(f, "{} of {tried}.{only}", paint.good(format!("The design{deep} that has {aim},")))?
            }
            (false, false) => {
                let headline = paint.heading(format!("The design{deep} that has {aim},"));
                writeln!(f, "{headline} of {tried} tried. A better one may exist.{only}")?;
            }
            (true, true) => writeln!(f, "{}", paint.bad(format!("No design{deep} works.")))?,
            (true, false) => writeln!(f, "{} One may yet exist.", paint.unsure(format!("Found no design{deep}.")))?,
        }
        match (&self.obstacle, self.deepest) {
            _ if !self.designs.is_empty() => {}
            (Some(obstacle), _) => obstacle.fmt(f)?,
            (None, None) => writeln!(f, "Of {tried}, none has the goal and every item in reach.")?,
            (None, Some(deepest)) if deepest < self.min_depth => {
                writeln!(f, "Of {tried}, the deepest has {}.", count(deepest, "sphere"))?
            }
            (None, Some(_)) => {
                let which = if self.min_depth > 1 { " that is deep enough" } else { "" };
                writeln!(f, "Of {tried}, none{which} was proved winnable and safe.")?;
                writeln!(f, "If a player can get stuck wherever items lie, `--allow-softlocks` accepts that.")?
            }
        }
        text::assumptions(f, &self.assumptions)?;
        for (rank, design) in (1..).zip(&self.designs) {
            writeln!(f, "\n{} {}", paint.heading(format!("Design {rank}.")), safety(design.safety))?;
            design.fmt(f)?;
        }
        Ok(())
    }
}

impl Display for Design {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.measures.fmt(f)?;
        writeln!(f)?;
        let sphere = |location: &String| self.spheres.iter().position(|sphere| sphere.contains(location));
        let mut items: Vec<_> = self.placement.items.iter().map(|(at, item)| (sphere(at), at, item)).collect();
        items.sort_by_key(|&(sphere, ..)| sphere.unwrap_or(usize::MAX));
        let label =
            |sphere: Option<usize>| sphere.map_or("filler".to_owned(), |sphere| format!("sphere {}", sphere + 1));
        let items = items.into_iter().map(|(sphere, at, item)| (label(sphere), at, item));
        let locks = self.placement.locks.iter().map(|(exit, lock)| ("lock".to_owned(), exit, lock));
        text::table(
            f,
            &locks.chain(items).map(|(label, at, what)| (format!("{label:10}{at}"), what)).collect::<Vec<_>>(),
        )
    }
}
