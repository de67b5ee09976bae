//! The text of `fill`: a placement, a tally of many, and why there is none.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, grouped, name};
use crate::analysis::names::abridged;
use crate::analysis::{Attempts, Fill, FillTally, Filled, Obstacle, Placement, Safety, Unfilled, WinProof};

/// The most locations that are shown for one item, or named in one sentence.
const SHOWN: usize = 6;

impl Display for Fill {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placed(filled) => filled.fmt(f),
            Self::Failed(unfilled) => unfilled.fmt(f),
        }
    }
}

impl Display for Filled {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (paint, items) = (Paint::of(f), count(self.placement.items.len(), "item"));
        let proof = match self.proof {
            WinProof::Route => "by a route",
            WinProof::ExactFlood => "by the flood, which is exact for this game",
        };
        let headline = paint.good(format!("Seed {}: placed {items}.", self.seed));
        match self.safety {
            Safety::Unchecked => writeln!(f, "{headline} Proved only that it can be won, {proof}.")?,
            Safety::Safe | Safety::NeedsTricks => writeln!(f, "{headline} Proved winnable {proof}.")?,
        }
        if self.mended {
            writeln!(f, "Mended: some items are not where assumed fill would put them, since a play got stuck there.")?;
        }
        writeln!(f, "{}", safety(self.safety))?;
        if self.safety == Safety::Unchecked {
            writeln!(
                f,
                "`spotflood softlock` can look for one: write the placement with `--out`, and pass it as `--placement`."
            )?;
        }
        if self.attempts.failed > 0 {
            self.attempts.fmt(f)?;
        }
        text::assumptions(f, &self.assumptions)?;
        writeln!(f)?;
        self.placement.fmt(f)
    }
}

pub fn safety(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "Proved safe: no order of play can lose it.",
        Safety::NeedsTricks => {
            "Proved safe in logic. After a trick it can still be won, though perhaps only by another."
        }
        Safety::Unchecked => "Not checked for softlocks: it can be won, but a wrong move may lose it for good.",
    }
}

impl Display for Placement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        text::table(f, &self.items.iter().chain(&self.locks).collect::<Vec<_>>())
    }
}

impl Display for Attempts {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let causes = [
            (self.causes.no_room, "left an item nowhere to go"),
            (self.causes.unwinnable, "could not be won"),
            (self.causes.softlock, "could be softlocked"),
            (self.causes.out_of_reach, "left a location out of reach"),
            (self.causes.unproved, "were not proved safe within the budget"),
            (self.causes.undecided, "had no route within the budget"),
        ];
        let causes: Vec<String> = causes
            .iter()
            .filter(|(times, _)| *times > 0)
            .map(|&(times, cause)| format!("{} {cause}", grouped(times)))
            .collect();
        let (failed, made, share) = (grouped(self.failed), grouped(self.made), percent(self.failed, self.made));
        match causes[..] {
            [] => writeln!(f, "No attempt failed."),
            _ => writeln!(f, "{failed} of {made} attempts failed ({share}): {}.", causes.join(", ")),
        }
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

impl Display for FillTally {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        if let Some(stopped) = &self.stopped {
            stopped.fmt(f)?;
            if self.count == 0 {
                return Ok(());
            }
            writeln!(f)?;
        }
        let (last, method) = (
            self.first_seed + self.count.saturating_sub(1),
            if self.uniform { "uniformly" } else { "by assumed fill" },
        );
        let headline = format!("Filled seeds {} to {last} {method}.", self.first_seed);
        let is_unchecked = self.safety.contains_key(&Safety::Unchecked);
        let proved = if is_unchecked { "Proved only that each can be won." } else { "Each is proved winnable." };
        writeln!(f, "{} {proved}", paint.good(headline))?;
        if self.mended > 0 {
            let (mended, share) = (grouped(self.mended), percent(self.mended, self.count));
            writeln!(
                f,
                "Mended {mended} ({share}) by moving items, so these are not the rates of assumed fill alone."
            )?;
        }
        for (&kind, &times) in &self.safety {
            let share = if times == self.count { String::new() } else { format!("{}: ", percent(times, self.count)) };
            writeln!(f, "{share}{}", safety(kind))?;
        }
        self.attempts.fmt(f)?;
        if self.uniform && self.attempts.causes.undecided + self.attempts.causes.unproved > 0 {
            writeln!(f, "{} placements that are hard to prove were left out.", paint.unsure("Not quite uniform:"))?;
        }
        text::assumptions(f, &self.assumptions)?;
        self.frequency.iter().try_for_each(|(item, landings)| landed(f, item, landings, self.count))
    }
}

/// The likeliest locations of one item, and the least likely.
fn landed(f: &mut Formatter<'_>, item: &str, landings: &BTreeMap<String, u64>, seeds: u64) -> fmt::Result {
    writeln!(f, "\n{}", Paint::of(f).heading(name(item)))?;
    let mut landings: Vec<(&String, u64)> = landings.iter().map(|(location, &times)| (location, times)).collect();
    landings.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    let row = |&(location, times): &(&String, u64)| (format!("{:>6}", percent(times, seeds)), location.clone());
    let mut rows: Vec<(String, String)> = landings.iter().map(row).collect();
    if rows.len() > SHOWN + 1 {
        let hidden = SHOWN - 1..rows.len() - 1;
        rows.splice(hidden.clone(), [(String::new(), format!("({} more)", hidden.len()))]);
    }
    text::table(f, &rows)
}

impl Display for Unfilled {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        match (self.impossible, self.uniform) {
            (true, _) => writeln!(f, "{}", paint.bad("No placement works."))?,
            (false, true) => {
                writeln!(f, "{} Seed {} gave up.", paint.unsure("Uniform sampling is not practical here."), self.seed)?
            }
            (false, false) => {
                let headline = paint.unsure(format!("Seed {} found no placement.", self.seed));
                writeln!(f, "{headline} One may yet exist.")?;
            }
        }
        if self.attempts.made > 0 {
            self.attempts.fmt(f)?;
        }
        self.obstacles.iter().try_for_each(|obstacle| obstacle.fmt(f))?;
        let causes = &self.attempts.causes;
        let is_spent = [Obstacle::SafetyOutOfBudget, Obstacle::RoutesOutOfBudget]
            .iter()
            .any(|spent| self.obstacles.contains(spent));
        let is_unprovable = self.obstacles.iter().any(|obstacle| matches!(obstacle, Obstacle::NotModelled { .. }));
        let has_attempts_to_raise = !self.impossible && !is_spent && !is_unprovable;
        let hints = [
            (
                causes.softlock + causes.unproved > 0 || is_unprovable,
                "`--allow-softlocks` accepts placements that can be won but also lost.",
            ),
            (is_spent, "A larger `--budget` tries for longer."),
            (
                has_attempts_to_raise && causes.undecided + causes.unproved > 0,
                "A larger `--budget` may find the proofs.",
            ),
            (has_attempts_to_raise && self.uniform, "Leave out `--uniform`, or raise `--attempts`."),
            (has_attempts_to_raise && !self.uniform, "`--attempts` tries for longer."),
        ];
        hints.iter().filter(|(applies, _)| *applies).try_for_each(|(_, hint)| writeln!(f, "{hint}"))
    }
}

impl Display for Obstacle {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crowded { items, copies, locations } => {
                let (copies, locations) = (count(*copies as usize, "item"), count(*locations, "location"));
                writeln!(f, "{copies} must fit in {locations}: {}.", name(&some(items.iter().cloned())))
            }
            Self::GoalOutOfReach { never_in_reach } => {
                writeln!(f, "The goal is out of reach even with every item in the pool.")?;
                if never_in_reach.is_empty() {
                    return Ok(());
                }
                writeln!(f, "It asks for places that are never in reach: {}.", some(never_in_reach.iter().cloned()))
            }
            Self::LockedAway { items } => {
                writeln!(f, "The goal needs items that can only lie behind themselves or each other:")?;
                let why = |found: u32| match found {
                    0 => "none of its locations can be reached".to_owned(),
                    _ => format!("only {found} of its locations can be reached"),
                };
                text::table(f, &items.iter().map(|(item, &found)| (item, why(found))).collect::<Vec<_>>())
            }
            Self::NoneWorks { placements, winnable: 0, .. } => {
                writeln!(f, "Of all {}, none can be won.", count(*placements, "placement"))
            }
            Self::NoneWorks { placements, winnable, reach_all } => {
                let or = if *reach_all { " or leaves a location out of reach" } else { "" };
                writeln!(
                    f,
                    "Of all {}, {winnable} can be won, and each of those can be softlocked{or}.",
                    count(*placements, "placement")
                )
            }
            Self::NotModelled { causes } => {
                writeln!(f, "No placement can be proved safe, because of what these files cannot show:")?;
                causes.iter().try_for_each(|cause| writeln!(f, "  {}", name(cause)))
            }
            Self::NeverInReach { locations } => {
                writeln!(f, "No placement puts these in reach: {}.", name(&some(locations.iter().cloned())))
            }
            Self::NotDrawn => writeln!(f, "Trying every placement shows that one does work."),
            Self::SafetyOutOfBudget => writeln!(
                f,
                "Safety was out of budget: it all went on placements that were not proved safe, and perhaps none is."
            ),
            Self::RoutesOutOfBudget => writeln!(f, "The budget ran out before a placement was proved winnable."),
            Self::NoRoom { item, times, taken, behind_itself, never_in_reach } => {
                writeln!(
                    f,
                    "{} had nowhere to go {}. The first time, its locations were:",
                    name(item),
                    count(*times as usize, "time")
                )?;
                let mut rows = vec![
                    ("taken", some(taken.iter().map(|(location, other)| format!("{location} ({other})")))),
                    ("out of reach without it", some(behind_itself.iter().cloned())),
                    ("never in reach", some(never_in_reach.iter().cloned())),
                ];
                rows.retain(|(_, locations)| !locations.is_empty());
                text::table(f, &rows)
            }
        }
    }
}

fn some(names: impl Iterator<Item = String>) -> String {
    abridged(names, SHOWN).join(", ")
}
