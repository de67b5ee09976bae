//! What all text output shares: styles, safe names, counts and columns.

use std::fmt::{self, Display, Formatter, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::solve::Blame;

/// The width that lists are laid out in. It is fixed, so that output is the same wherever it goes.
pub const WIDTH: usize = 100;

/// Styles that do nothing unless colour was asked for.
#[derive(Clone, Copy)]
pub struct Paint {
    coloured: bool,
}

impl Paint {
    pub fn of(f: &Formatter<'_>) -> Self {
        Self { coloured: f.alternate() }
    }

    pub fn heading(self, text: impl Display) -> impl Display {
        self.styled(Style::new().bold(), text)
    }

    pub fn good(self, text: impl Display) -> impl Display {
        self.styled(AnsiColor::Green.on_default().bold(), text)
    }

    pub fn bad(self, text: impl Display) -> impl Display {
        self.styled(AnsiColor::Red.on_default().bold(), text)
    }

    /// For what could not be proved.
    pub fn unsure(self, text: impl Display) -> impl Display {
        self.styled(AnsiColor::Yellow.on_default().bold(), text)
    }

    pub fn faint(self, text: impl Display) -> impl Display {
        self.styled(Style::new().dimmed(), text)
    }

    fn styled(self, style: Style, text: impl Display) -> impl Display {
        let style = if self.coloured { style } else { Style::new() };
        fmt::from_fn(move |f| write!(f, "{style}{text}{style:#}"))
    }
}

/// A user's text, safe to show on one line of a terminal.
pub fn name(text: &str) -> impl Display {
    fmt::from_fn(move |f| text.chars().try_for_each(|character| f.write_char(printable(character))))
}

/// A stand-in for any character that could drive a terminal or reorder the line.
pub fn printable(character: char) -> char {
    match character {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// "1 item", "2 items".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "1,250,000".
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// "Hook", or "Flask: 3".
pub fn copies(item: &str, copies: u32) -> String {
    if copies == 1 { item.to_owned() } else { format!("{item}: {copies}") }
}

/// A user's text, with spaces after it up to `width`.
pub fn padded(text: &str, width: usize) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{}{}", name(text), " ".repeat(width.saturating_sub(text.width()))))
}

/// A blank line, a heading with a count, and `names` in columns. Nothing if there are none.
pub fn section(f: &mut Formatter<'_>, heading: impl Display, names: &[impl AsRef<str>]) -> fmt::Result {
    if names.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n{heading} ({})", names.len())?;
    columns(f, names)
}

/// Indented, and running down each column in turn.
pub fn columns(f: &mut Formatter<'_>, names: &[impl AsRef<str>]) -> fmt::Result {
    let width = names.iter().map(|name| name.as_ref().width()).max().unwrap_or(0) + 2;
    let rows = names.len().div_ceil((WIDTH / width).max(1));
    for row in 0..rows {
        let cells: Vec<&str> = names.iter().skip(row).step_by(rows).map(AsRef::as_ref).collect();
        f.write_str("  ")?;
        cells[..cells.len() - 1].iter().try_for_each(|cell| write!(f, "{}", padded(cell, width)))?;
        writeln!(f, "{}", name(cells[cells.len() - 1]))?;
    }
    Ok(())
}

/// Indented rows of two cells, with the second cells aligned.
pub fn table(f: &mut Formatter<'_>, rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> fmt::Result {
    let width = rows.iter().map(|(first, _)| first.as_ref().width()).max().unwrap_or(0) + 2;
    rows.iter().try_for_each(|(first, second)| match (first.as_ref(), second.as_ref()) {
        (first, "") => writeln!(f, "  {}", name(first)),
        (first, second) => writeln!(f, "  {}{}", padded(first, width), name(second)),
    })
}

/// Indented rows of a name and then figures, which are aligned on the right.
pub fn grid<const N: usize>(f: &mut Formatter<'_>, rows: &[[String; N]]) -> fmt::Result {
    let widths: [usize; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    for row in rows {
        write!(f, "  {}", padded(&row[0], widths[0]))?;
        row.iter().zip(widths).skip(1).try_for_each(|(figure, width)| write!(f, "  {figure:>width$}"))?;
        writeln!(f)?;
    }
    Ok(())
}

/// What a reader had to assume, which every answer repeats.
pub fn assumptions(f: &mut Formatter<'_>, assumptions: &[String]) -> fmt::Result {
    let paint = Paint::of(f);
    assumptions.iter().try_for_each(|assumption| writeln!(f, "{} {}", paint.unsure("Note:"), name(assumption)))
}

/// What an answer that stays open can say of why, and of what would help. Each sentence has a space before it.
pub fn blame(blame: Option<&Blame>) -> String {
    const NAMED: usize = 5;
    let Some(blame) = blame else { return " A larger --budget may settle it.".to_owned() };
    let names: Vec<String> = blame.multiplied_by.iter().take(NAMED).map(|one| name(one).to_string()).collect();
    let cause =
        if names.is_empty() { String::new() } else { format!(" The states were multiplied by {}.", names.join(", ")) };
    cause
        + if blame.budget_may_help {
            " A larger --budget may settle it."
        } else {
            " They are too many for a larger --budget to be likely to help."
        }
}

/// A value as JSON spells it.
pub fn word(value: &impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

/// What kind of news a verdict is.
#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Bad,
    Unsure,
    Plain,
}
