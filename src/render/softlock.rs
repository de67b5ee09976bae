//! The text of `softlock`.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, count, name};
use crate::analysis::names::abridged;
use crate::analysis::{
    Answer, Cause, DoorKeys, Edit, Fix, Formula, Rescue, Saving, Softlock, Trap, Unsettled, Verdict,
};

/// The most lines of one list that are shown. The JSON has them all.
const SHOWN: usize = 12;

impl Display for Verdict {
    /// As the JSON spells it.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&text::word(self))
    }
}

impl Display for Softlock {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        self.headline(f)?;
        text::assumptions(f, &self.assumptions)?;
        for (index, trap) in self.traps.iter().enumerate() {
            if !trap.route.steps().is_empty() {
                self.way_in(f, index, trap)?;
            }
            aftermath(f, trap)?;
        }
        match self.complete.filter(|_| !self.route.steps().is_empty()) {
            Some(true) => writeln!(f, "\nNo other step loses the game.")?,
            Some(false) => {
                writeln!(f, "\n{} A larger --budget may find more.", paint.unsure("Other steps may lose it too."))?
            }
            None => {}
        }
        if !self.freed_by.is_empty() {
            writeln!(f, "\n{}", paint.heading("Any one of these would free the player"))?;
            self.freed_by.iter().try_for_each(|rescue| writeln!(f, "  {rescue}"))?;
        }
        self.keys.iter().try_for_each(|doors| keys(f, doors))?;
        self.fixes.iter().try_for_each(|fixes| self.repairs(f, fixes))
    }
}

impl Softlock {
    fn headline(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        let way_in = match self.without_tricks {
            Some(Answer::Yes) => "It takes no trick to get there.",
            Some(Answer::No) => "Only a trick leads there: play that keeps to logic does not.",
            _ => "This route takes a trick; whether one is needed is not known.",
        };
        match (self.verdict, self.stuck) {
            (Verdict::Safe, _) => {
                writeln!(f, "{} whatever a player does, the game can still be won in logic.", paint.good("Safe:"))
            }
            (Verdict::NeedsTricks, _) => {
                let said = "the game can always be won, but a player can get to where only a trick wins it.";
                writeln!(f, "{} {said}\n{way_in}", paint.unsure("Needs tricks:"))
            }
            (Verdict::Softlock, _) if self.winnable == Answer::Yes => {
                writeln!(
                    f,
                    "{} the game can be won, but a player can lose it for good.\n{way_in}",
                    paint.bad("Softlock:")
                )
            }
            (Verdict::Softlock, _) => {
                let said = "a player can lose the game for good. No winning route was found, nor ruled out.";
                writeln!(f, "{} {said}\n{way_in}", paint.bad("Softlock:"))
            }
            (Verdict::Unwinnable, Answer::Yes) => {
                writeln!(f, "{} the player is stuck. Nothing wins the game from here.", paint.bad("Unwinnable:"))
            }
            (Verdict::Unwinnable, Answer::No) => {
                writeln!(f, "{} from here the game can be won only with tricks.", paint.bad("Unwinnable in logic:"))
            }
            (Verdict::Unwinnable, Answer::Unknown) => {
                writeln!(f, "{} whether tricks can win from here is not known.", paint.bad("Unwinnable in logic:"))
            }
            (Verdict::Unknown, _) => self.unsettled.iter().try_for_each(|unsettled| self.unknown(f, unsettled)),
        }
    }

    fn unknown(&self, f: &mut Formatter<'_>, unsettled: &Unsettled) -> fmt::Result {
        let (paint, causes) = (Paint::of(f), &unsettled.causes);
        let is_not_modelled = causes.iter().any(|cause| matches!(cause, Cause::NotModelled { .. }));
        let why = if is_not_modelled {
            "these files cannot show that the game is safe."
        } else {
            "the budget ran out before a proof."
        };
        writeln!(f, "{} {why}", paint.unsure("Unknown:"))?;
        let known = if self.winnable == Answer::Yes { "The game can be won" } else { "No winning route was found" };
        let hunt = if self.hunted { ", and a hunt found no trap" } else { "" };
        writeln!(f, "{known}{hunt}.{}", if is_not_modelled { "" } else { " A larger --budget may settle it." })?;
        match (unsettled.trap_in_logic, unsettled.softlock) {
            (Answer::No, Answer::No) => {
                writeln!(f, "Proved: play in logic never loses it, and with tricks it can always be won.")?
            }
            (Answer::No, _) => writeln!(f, "Proved: play that keeps to logic never loses it.")?,
            (_, Answer::No) => writeln!(f, "Proved: with tricks it can always be won.")?,
            (Answer::Yes, _) => writeln!(f, "Proved: play in logic can end where logic does not win.")?,
            (Answer::Unknown, _) => {}
        }
        if !causes.is_empty() {
            writeln!(f, "\n{}", paint.heading("Not settled"))?;
            abridged(causes.iter().map(Cause::to_string), SHOWN)
                .iter()
                .try_for_each(|cause| writeln!(f, "  {}", name(cause)))?;
        }
        if !causes.is_empty() && causes.iter().all(|cause| matches!(cause, Cause::Step { .. } | Cause::Choices { .. }))
        {
            writeln!(f, "That is all that the proof lacks: no other step can strand a player.")?;
        }
        Ok(())
    }

    fn way_in(&self, f: &mut Formatter<'_>, index: usize, trap: &Trap) -> fmt::Result {
        let (paint, steps) = (Paint::of(f), trap.route.steps());
        let title = if self.complete.is_some() { format!("Trap {}", index + 1) } else { "The way in".to_owned() };
        let length = if trap.shortest { "none is shorter" } else { "a shorter one may exist" };
        writeln!(f, "\n{} ({}; {length})", paint.heading(title), count(steps.len(), "step"))?;
        if !trap.tricks.is_empty() {
            let set = |(trick, level): &(String, i32)| format!("{trick}={level}");
            writeln!(f, "  with {}", name(&trap.tricks.iter().map(set).collect::<Vec<String>>().join(", ")))?;
        }
        let mark = match (self.verdict, trap.winnable_before) {
            (Verdict::NeedsTricks, _) => "<- after this only a trick wins",
            (_, Answer::Yes) => "<- this loses the game",
            _ => "<- the game is lost by here",
        };
        let text = trap.route.to_string();
        let lines: Vec<&str> = text.lines().collect();
        let Some((last, earlier)) = lines.split_last() else { return Ok(()) };
        earlier.iter().try_for_each(|line| writeln!(f, "  {}", name(line)))?;
        writeln!(f, "  {}  {}", name(last), paint.bad(mark))?;
        match trap.saving {
            Some(Saving::Ruined) => writeln!(f, "\n{} the game can be saved after this.", paint.bad("A ruined save:")),
            Some(Saving::Reloadable) => {
                writeln!(f, "\nA dead end: the game cannot be saved after this, so reloading gets the player out.")
            }
            Some(Saving::Unknown) => writeln!(f, "\nWhether reloading gets the player out is not known."),
            None => Ok(()),
        }
    }

    fn repairs(&self, f: &mut Formatter<'_>, fixes: &[Fix]) -> fmt::Result {
        let paint = Paint::of(f);
        match self.verdict {
            Verdict::Safe => return writeln!(f, "\nThere is nothing to repair."),
            Verdict::Unknown => return writeln!(f, "\nNo trap is known, so there is none to repair."),
            _ if fixes.is_empty() => {
                return writeln!(f, "\nNo small repair was found. A larger --budget may find one.");
            }
            _ if fixes.iter().all(|fix| self.is_whole(fix)) => {
                writeln!(f, "\n{} (each is enough, and is proved)", paint.heading("Repairs"))?
            }
            _ => writeln!(
                f,
                "\n{} (each stops this route losing; none is proved to be enough)",
                paint.heading("Partial repairs")
            )?,
        }
        for (number, fix) in (1..).zip(fixes) {
            for (index, edit) in fix.edits.iter().enumerate() {
                let lead = if index == 0 { format!("{number}.") } else { "and".to_owned() };
                writeln!(f, "  {lead:>3} {}", name(&edit.to_string()))?;
            }
            let note = match fix.verdict {
                Verdict::Safe => continue,
                Verdict::NeedsTricks => "(some states then still need a trick)",
                Verdict::Unknown => "(no other trap is then found, but the game is not proved safe)",
                Verdict::Softlock | Verdict::Unwinnable => "(the game then still has another trap)",
            };
            writeln!(f, "      {}", paint.faint(note))?;
        }
        Ok(())
    }

    fn is_whole(&self, fix: &Fix) -> bool {
        matches!(fix.verdict, Verdict::Safe | Verdict::NeedsTricks) && fix.verdict != self.verdict
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (lead, names) = match self {
            Self::NotModelled { what } => return f.write_str(what),
            Self::TooManyPlaces { variables } => {
                f.write_str("The places were too many to look at.")?;
                ("They are multiplied by", variables)
            }
            Self::Step { step, depends_on } => {
                write!(f, "Whether a player can always undo {step}, or win after it.")?;
                ("That turns on", depends_on)
            }
            Self::Choices { depends_on } => {
                f.write_str("Whether every player who can get back to the start can win.")?;
                ("That turns on", depends_on)
            }
        };
        match names.len() {
            0 => Ok(()),
            1..=SHOWN => write!(f, " {lead} {}.", names.join(", ")),
            all => write!(f, " {lead} {} and {} more.", names[..SHOWN].join(", "), all - SHOWN),
        }
    }
}

fn aftermath(f: &mut Formatter<'_>, trap: &Trap) -> fmt::Result {
    let paint = Paint::of(f);
    let from = name(&trap.ends_at);
    if trap.lost_spots.is_empty() && trap.lost_locations.is_empty() {
        return writeln!(
            f,
            "\nFrom {from}, no one place was shown to be out of reach, but no play meets the whole goal."
        );
    }
    writeln!(f, "\n{}", paint.heading(format_args!("Out of reach from {from}")))?;
    let locations = trap.lost_locations.iter().map(|lost| (lost.location.as_str(), lost.item.as_deref().unwrap_or("")));
    list(f, locations.collect(), "locations")?;
    let (spots, in_a_line) = (count(trap.lost_spots.len(), "spot"), trap.lost_spots.join(", "));
    if in_a_line.len() > text::WIDTH {
        writeln!(f, "  {spots}{}:", if trap.lost_spots.len() > SHOWN { ", among them" } else { "" })?;
        text::columns(f, &trap.lost_spots.iter().take(SHOWN).map(|spot| format!("  {spot}")).collect::<Vec<String>>())?;
    } else if !trap.lost_spots.is_empty() {
        writeln!(f, "  {spots}: {}", name(&in_a_line))?;
    }
    writeln!(f, "\n{}", paint.heading("Why"))?;
    if trap.barriers.is_empty() {
        return writeln!(f, "  No step leads there from where the player can still go.");
    }
    list(f, trap.barriers.iter().map(|barrier| (barrier.step.as_str(), barrier.reason.as_str())).collect(), "steps")
}

fn list(f: &mut Formatter<'_>, rows: Vec<(&str, &str)>, things: &str) -> fmt::Result {
    let shown = if rows.len() > SHOWN + 1 { SHOWN } else { rows.len() };
    text::table(f, &rows[..shown])?;
    if shown < rows.len() {
        writeln!(f, "  and {} more {things}", rows.len() - shown)?;
    }
    Ok(())
}

fn keys(f: &mut Formatter<'_>, doors: &[DoorKeys]) -> fmt::Result {
    if doors.is_empty() {
        return writeln!(f, "\nNo closed door uses up a key.");
    }
    writeln!(f, "\n{}", Paint::of(f).heading("Keys that logic must demand"))?;
    let demand = |door: &DoorKeys| {
        let rule = |keys: Option<u32>| keys.map_or("unknown".to_owned(), |keys| rule(&door.key, keys));
        match door.keys == door.keys_anywhere {
            true => rule(door.keys),
            false => format!("{} as the items lie, {} wherever they lie", rule(door.keys), rule(door.keys_anywhere)),
        }
    };
    text::table(f, &doors.iter().map(|door| (&door.door, demand(door))).collect::<Vec<_>>())
}

/// The rule that asks for `copies` of `item`.
fn rule(item: &str, copies: u32) -> String {
    Formula::Has(item.into(), copies).to_string()
}

impl Display for Rescue {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item { item, copies } => write!(f, "{copies} more {}", name(item)),
            Self::Trick { trick } => write!(f, "the trick {}", name(trick)),
        }
    }
}

impl Display for Edit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move { item, from, to, in_exchange: None } => write!(f, "Move {item} from {from} to {to}"),
            Self::Move { item, from, to, in_exchange: Some(other) } => {
                write!(f, "Swap {item} at {from} with {other} at {to}")
            }
            Self::AddKey { item, spot } => write!(f, "Add one {item} in {spot}"),
            Self::Guard { step, item, copies, file, line } => {
                write!(f, "Make {step} need {}", rule(item, *copies))?;
                file.iter().zip(line).try_for_each(|(file, line)| write!(f, " ({file}:{line})"))
            }
            Self::WayBack { from, to } => write!(f, "Add a way back from {from} to {to}"),
            Self::Warp { to } => write!(f, "Let the player warp to {to} from anywhere"),
        }
    }
}
