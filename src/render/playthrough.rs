//! The text of `playthrough`.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count};
use crate::analysis::{Answer, Playthrough};

impl Display for Playthrough {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        match self.winnable {
            Answer::Yes => self.headline(f)?,
            Answer::No => writeln!(f, "{}", paint.bad("The game cannot be won."))?,
            Answer::Unknown => {
                let blame = text::blame(self.blame.as_ref());
                writeln!(f, "{}{blame}", paint.unsure("It is undecided whether the game can be won."))?;
            }
        }
        text::assumptions(f, &self.assumptions)?;
        for (index, sphere) in self.spheres.iter().enumerate() {
            writeln!(f, "\n{}", paint.heading(format_args!("Sphere {}", index + 1)))?;
            let rows: Vec<(&str, &str)> = sphere.iter().map(|pickup| (&*pickup.location, &*pickup.item)).collect();
            text::table(f, &rows)?;
        }
        text::section(f, paint.unsure("Not proved to be needed"), &self.undecided)
    }
}

impl Playthrough {
    fn headline(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, all) = (Paint::of(f), self.spheres.iter().flatten());
        let events = all.clone().filter(|pickup| pickup.event).count();
        let mut what = count(all.count() - events, "pickup");
        if events > 0 {
            what += &format!(" and {}", count(events, "event"));
        }
        if self.spheres.is_empty() {
            return writeln!(f, "{}", paint.good("The game is won with no pickup."));
        }
        write!(
            f,
            "{}",
            paint.good(format_args!("The game is won with {what}, in {}.", count(self.spheres.len(), "sphere")))
        )?;
        match self.undecided.len() {
            0 => write!(f, " None can be spared.")?,
            open => {
                write!(f, " {}", paint.unsure(format_args!("It is undecided whether {open} of them can be spared.")))?
            }
        }
        match self.smallest {
            Some(Answer::Yes) => write!(f, " No win takes fewer pickups.")?,
            Some(_) => write!(f, " {}", paint.unsure("The budget ran out before a win with fewer was ruled out."))?,
            None => {}
        }
        writeln!(f)
    }
}
