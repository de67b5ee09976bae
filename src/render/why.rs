//! The text of `why`.

use std::fmt::{self, Display, Formatter};

use super::formula::inventory;
use super::insight::trick_sets;
use super::text::{self, Paint, count, name};
use crate::analysis::{Answer, BlockedStep, Conflict, FatalStep, Hardness, NoWayIn, Why, WhyRequired};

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
        self.route(f)?;
        if self.reachable == Answer::No {
            self.missing(f)?;
            self.causes(f, &name(&self.cut_off_without.join(" or ")).to_string(), "")?;
        }
        Ok(())
    }
}

impl Display for WhyRequired {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, why, item) = (Paint::of(f), &self.with_fewer, name(&self.item));
        if self.winnable == Answer::No {
            writeln!(f, "{} with {item} or without.", paint.bad("The game cannot be won,"))?;
            writeln!(f)?;
            return why.fmt(f);
        }
        let (lacking, asked) = match self.copies {
            0 | 1 => ("without it".to_owned(), item.to_string()),
            copies => (format!("with fewer than {copies}"), format!("more than {} {item}", copies - 1)),
        };
        match self.required {
            Answer::Yes => {
                let headline = paint.heading(format!("{item} is required:"));
                writeln!(f, "{headline} no play wins {lacking}. {}", name(&why.skipping()))?
            }
            Answer::No => {
                writeln!(f, "{} the game can be won without it.", paint.good(format!("{item} is optional:")))?
            }
            Answer::Unknown => {
                let headline = paint.unsure(format!("{item} is undecided:"));
                writeln!(
                    f,
                    "{headline} no win without it was found, nor ruled out.{}",
                    text::blame(why.blame.as_ref())
                )?
            }
        }
        text::assumptions(f, &why.assumptions)?;
        why.route(f)?;
        if self.required == Answer::Yes { why.causes(f, &asked, &format!(" {lacking}")) } else { Ok(()) }
    }
}

impl Why {
    fn route(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, steps) = (Paint::of(f), self.route.as_ref().map_or(0, |route| route.steps().len()));
        if self.milestones.len() < steps {
            writeln!(f, "\n{} {}", paint.heading("Milestones"), paint.faint("(--full shows every step)"))?;
        } else if steps > 0 {
            writeln!(f, "\n{}", paint.heading("Route"))?;
        }
        for line in &self.milestones {
            writeln!(f, "  {}{}", if line.starts_with(['*', '!']) { "" } else { "  " }, name(line))?;
        }
        Ok(())
    }

    /// Whether tricks skip a required item.
    fn skipping(&self) -> String {
        match self.blocked {
            Some(Hardness::Logic) => format!("It can be skipped with {}.", trick_sets(&self.tricks)),
            Some(Hardness::Hard) => "No trick skips it.".to_owned(),
            _ => "Whether a trick skips it is undecided.".to_owned(),
        }
    }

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

    fn missing(&self, f: &mut Formatter<'_>) -> fmt::Result {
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
        self.missing.iter().try_for_each(|set| writeln!(f, "  {}", name(&inventory(set))))
    }

    /// `ruled_out` is what the steps of a cut ask for, and `supposed` says when other steps are blocked.
    fn causes(&self, f: &mut Formatter<'_>, ruled_out: &str, supposed: &str) -> fmt::Result {
        let paint = Paint::of(f);
        self.no_way_in.iter().try_for_each(|places| no_way_in(f, places))?;
        if !self.cut_off_without.is_empty() {
            let (heading, note) = match self.blocked_steps.len() {
                1 => ("One step asks", "(there is no way round it)"),
                _ => ("These steps ask", "(there is no way round all of them)"),
            };
            writeln!(f, "\n{} {}", paint.heading(format!("{heading} for {ruled_out}")), paint.faint(note))?;
        } else if !self.blocked_steps.is_empty() {
            writeln!(f, "\n{} {}", paint.heading(format!("Blocked steps{supposed}")), paint.faint("(nearest first)"))?;
        }
        steps(f, &self.blocked_steps)?;
        self.fatal_steps.iter().try_for_each(|fatal| fatal_step(f, fatal, self.fatal_steps.len() == 1))?;
        self.conflict.iter().try_for_each(|own| conflict(f, own))
    }
}

fn no_way_in(f: &mut Formatter<'_>, places: &NoWayIn) -> fmt::Result {
    const NAMED: usize = 8;
    let paint = Paint::of(f);
    let mut spots = match places.spots.len() {
        ..=NAMED => places.spots.clone(),
        all => vec![places.spot.clone(), format!("the {} spots that lead to it", all - 1)],
    };
    let (last, earlier) = (spots.pop().unwrap_or_default(), spots.join(", "));
    let (list, from) =
        if earlier.is_empty() { (last, "") } else { (format!("{earlier} or {last}"), " from anywhere else") };
    writeln!(f, "\n{}{from}", paint.heading(format!("No exit leads into {}", name(&list))))?;
    places.holds.iter().try_for_each(|step| writeln!(f, "  {} is there", name(step)))?;
    steps(f, &places.one_way)
}

fn fatal_step(f: &mut Formatter<'_>, fatal: &FatalStep, is_only: bool) -> fmt::Result {
    let paint = Paint::of(f);
    let note = if is_only { "(there is no way without it)" } else { "(one of these is needed)" };
    writeln!(f, "\n{} {}", paint.heading(format!("Stuck after {}", name(&fatal.step))), paint.faint(note))?;
    if let Some(trip) = &fatal.round_trip {
        let (from, to) = (name(&trip.from), name(&trip.to));
        let way = if trip.from == trip.to {
            format!("there and back from {from}")
        } else {
            format!("from {from} to there and on to {to}")
        };
        let [costs, most] = [trip.costs, trip.most].map(text::grouped);
        writeln!(f, "  The way {way} costs {costs} {}, and at most {most} can be held.", name(&trip.variable))?;
    }
    if fatal.blocked_steps.is_empty() {
        writeln!(f, "  No step leads on from there to what is still needed.")?;
    }
    steps(f, &fatal.blocked_steps)
}

fn conflict(f: &mut Formatter<'_>, conflict: &Conflict) -> fmt::Result {
    let paint = Paint::of(f);
    let (heading, rest) = match conflict.only_spending {
        true => ("No one play can pay its way through these", "every other door and purchase free"),
        false => ("No one play gets past these together", "every other rule, key and price waived"),
    };
    let spare = if conflict.minimal { "" } else { "; some may not be to blame" };
    writeln!(f, "\n{} {}", paint.heading(heading), paint.faint(format!("(even with {rest}{spare})")))?;
    for (thing, &most) in &conflict.supply {
        writeln!(f, "  At most {} {} can be had.", text::grouped(most.into()), name(thing))?;
    }
    steps(f, &conflict.terms)
}

fn steps(f: &mut Formatter<'_>, steps: &[BlockedStep]) -> fmt::Result {
    const SHOWN: usize = 20;
    let paint = Paint::of(f);
    for blocked in steps.iter().take(SHOWN) {
        writeln!(f, "  {}\n    {}", name(&blocked.step), name(&blocked.reason))?;
        if let Some(rule) = blocked.rule.as_ref().filter(|rule| !blocked.reason.contains(*rule)) {
            writeln!(f, "    {} {}", paint.faint("rule:"), name(rule))?;
        }
        if let (Some(file), Some(line)) = (&blocked.file, blocked.line) {
            writeln!(f, "    {}", paint.faint(format_args!("{}:{line}", name(file))))?;
        }
    }
    if steps.len() > SHOWN {
        writeln!(f, "  and {} more", steps.len() - SHOWN)?;
    }
    Ok(())
}
