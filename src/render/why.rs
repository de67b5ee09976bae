//! The text of `why`.

use std::fmt::{self, Display, Formatter};

use super::formula::inventory;
use super::insight::trick_sets;
use super::text::{self, Paint, count, name};
use crate::analysis::{Answer, Hardness, Why};

impl Display for Why {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let target = paint.heading(name(self.target.as_deref().unwrap_or("The goal")));
        let steps = self.route.as_ref().map_or(0, |route| route.steps().len());
        match self.reachable {
            Answer::Yes if self.route.is_none() => writeln!(
                f,
                "{target} {} The flood proves it, but no route was found within the budget.",
                paint.good("can be reached.")
            )?,
            Answer::Yes if steps == 0 => writeln!(f, "{target} {}", paint.good("is reached at the start."))?,
            Answer::Yes => writeln!(f, "{target} {} in {}.", paint.good("can be reached"), count(steps, "step"))?,
            Answer::No => writeln!(f, "{target} {} {}", paint.bad("cannot be reached."), name(&self.verdict()))?,
            Answer::Unknown => {
                writeln!(
                    f,
                    "{target}: {}{}",
                    paint.unsure("no route was found, nor ruled out."),
                    text::blame(self.blame.as_ref())
                )?;
            }
        }
        text::assumptions(f, &self.assumptions)?;
        if self.milestones.len() < steps {
            writeln!(f, "\n{} {}", paint.heading("Milestones"), paint.faint("(--full shows every step)"))?;
        } else if steps > 0 {
            writeln!(f, "\n{}", paint.heading("Route"))?;
        }
        for line in &self.milestones {
            writeln!(f, "  {}{}", if line.starts_with(['*', '!']) { "" } else { "  " }, name(line))?;
        }
        if self.reachable == Answer::No { self.obstacles(f) } else { Ok(()) }
    }
}

impl Why {
    fn verdict(&self) -> String {
        match self.blocked {
            Some(Hardness::Logic) => format!("It is logic-blocked: {} would do.", trick_sets(&self.tricks)),
            Some(Hardness::Hard) if self.seed_fixes_settings => {
                "It is hard-blocked under these settings: no trick gets there.".to_owned()
            }
            Some(Hardness::Hard) => "It is hard-blocked: no trick would do.".to_owned(),
            _ if self.tricks.is_empty() => "Whether a trick would do is undecided.".to_owned(),
            _ => format!("Whether a trick would do is undecided: {} might.", trick_sets(&self.tricks)),
        }
    }

    fn obstacles(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        match (self.missing.len(), self.missing_proved) {
            (0, true) => writeln!(f, "\nNo further starting item would help.")?,
            (0, false) => {
                writeln!(f, "\n{}", paint.unsure("No small set of further starting items was found to be enough."))?
            }
            (sets, proved) => {
                let heading = paint.heading(if sets == 1 { "Missing" } else { "Missing one of these" });
                writeln!(f, "\n{heading}{}", paint.faint(if proved { "" } else { " (not all proved to be enough)" }))?;
            }
        }
        self.missing.iter().try_for_each(|set| writeln!(f, "  {}", name(&inventory(set))))?;
        if self.blocked_steps.is_empty() {
            return writeln!(f, "\nNo one step is to blame: no single play can take all the steps that it would need.");
        }
        writeln!(f, "\n{} {}", paint.heading("Blocked steps"), paint.faint("(nearest first)"))?;
        for blocked in &self.blocked_steps {
            writeln!(f, "  {}\n    {}", name(&blocked.step), name(&blocked.reason))?;
            if let (Some(file), Some(line)) = (&blocked.file, blocked.line) {
                writeln!(f, "    {}", paint.faint(format_args!("{}:{line}", name(file))))?;
            }
        }
        Ok(())
    }
}
