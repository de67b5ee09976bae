//! The text of `replay`.

use std::fmt::{self, Display, Formatter};

use super::text::{self, Paint, copies, count, name};
use crate::analysis::{ContextValue, Replay};

impl Display for Replay {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let paint = Paint::of(f);
        if let (Some(line), Some(written), Some(reason)) = (self.line, &self.text, &self.reason) {
            writeln!(f, "{} {}", paint.bad(format_args!("Line {line} is illegal:")), name(written))?;
            writeln!(f, "  {}\n", name(reason))?;
            write!(f, "Before it: {}", if self.wins { "the game is won, " } else { "" })?;
        } else if self.wins {
            writeln!(f, "{}", paint.good("The route is legal, and wins."))?;
        } else {
            writeln!(f, "{}", paint.heading("The route is legal, but does not win."))?;
        }
        write!(f, "{}", count(self.route.steps().len(), "step"))?;
        if self.filled > 0 {
            write!(f, " ({} filled in)", self.filled)?;
        }
        if self.duration_ms > 0 {
            let seconds = self.duration_ms / 1000;
            write!(
                f,
                " in {}:{:02}:{:02}.{:03}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60,
                self.duration_ms % 1000
            )?;
        }
        writeln!(f, ", ending at {}.", name(&self.spot))?;
        for what_if in self.route.lines().iter().filter_map(|line| line.strip_prefix("# what-if: ")) {
            writeln!(f, "{} {}", paint.unsure("Supposing:"), name(what_if))?;
        }
        text::assumptions(f, &self.warnings)?;
        text::assumptions(f, &self.assumptions)?;
        let items: Vec<String> = self.items.iter().map(|(item, &count)| copies(item, count)).collect();
        text::section(f, paint.heading("Items"), &items)?;
        let changed = self.context.iter().filter(|(variable, _)| self.changed.contains(variable));
        let (set, others): (Vec<_>, Vec<_>) = changed.partition(|(_, value)| **value == ContextValue::Flag(true));
        if !others.is_empty() {
            writeln!(f, "\n{}", paint.heading("Context that changed"))?;
            text::table(f, &others.iter().map(|&(variable, value)| (variable, value.to_string())).collect::<Vec<_>>())?;
        }
        text::section(f, paint.heading("Flags set"), &set.iter().map(|&(variable, _)| variable).collect::<Vec<_>>())
    }
}

impl Display for ContextValue {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(set) => set.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Name(text) => text.fmt(f),
            Self::Nowhere => f.write_str("none"),
        }
    }
}
