//! The diffs of several games, as one text or one comment.

use std::fmt::{self, Display};

use serde::Serialize;

use super::markdown::{MAX_BYTES, block, code, within};
use super::{ROWS, write};
use crate::analysis::Diff;
use crate::render::text::{Paint, count, name};

/// The least room that a game gets in a comment. Those that there is none for are only counted.
const MIN_BYTES: usize = 3000;

#[derive(Serialize)]
pub struct Review {
    pub differs: bool,
    pub has_effect: bool,
    pub proved: bool,
    /// How many games were looked at.
    pub found: usize,
    /// Those that have an edit, or could not be compared.
    pub games: Vec<Reviewed>,
}

#[derive(Serialize)]
pub struct Reviewed {
    pub game: String,
    /// Why it could not be compared.
    pub error: Option<String>,
    #[serde(flatten)]
    pub diff: Option<Diff>,
}

impl Review {
    pub fn new(found: usize, games: Vec<Reviewed>) -> Self {
        let diffs = || games.iter().filter_map(|game| game.diff.as_ref());
        let proved = games.iter().all(|game| game.diff.as_ref().is_some_and(|diff| diff.proved));
        Self {
            differs: diffs().any(|diff| diff.differs),
            has_effect: diffs().any(|diff| diff.has_effect),
            proved,
            found,
            games,
        }
    }

    fn headline(&self) -> String {
        let differing = self.games.iter().filter(|game| game.diff.as_ref().is_some_and(|diff| diff.differs)).count();
        let (failed, found) =
            (self.games.iter().filter(|game| game.error.is_some()).count(), count(self.found, "game"));
        match (differing, failed) {
            (0, 0) => format!("No change in meaning in {found}."),
            (0, _) => format!("{failed} of {found} could not be compared."),
            (_, 0) => format!("The logic changed in {differing} of {found}."),
            _ => format!("The logic changed in {differing} of {found}, and {failed} could not be compared."),
        }
    }

    pub fn text(&self, is_in_full: bool) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            writeln!(f, "{}", self.headline())?;
            for Reviewed { game, error, diff } in &self.games {
                writeln!(f, "\n{}", Paint::of(f).heading(format!("== {} ==", name(game))))?;
                error.iter().try_for_each(|error| writeln!(f, "{error}"))?;
                diff.iter().try_for_each(|diff| write(f, diff, if is_in_full { usize::MAX } else { ROWS }))?;
            }
            Ok(())
        })
    }

    pub fn markdown(&self) -> String {
        let (mut text, shown) = (format!("**{}**\n", self.headline()), self.games.len().min(MAX_BYTES / MIN_BYTES));
        for (index, Reviewed { game, error, diff }) in self.games[..shown].iter().enumerate() {
            text += &format!("\n## {}\n\n", code(game));
            let room = MAX_BYTES.saturating_sub(text.len()) / (shown - index);
            text.extend(diff.iter().map(|diff| within(diff, room)));
            text.extend(
                error
                    .iter()
                    .map(|error| block("", error[..error.floor_char_boundary(room)].lines().map(str::to_owned))),
            );
        }
        if shown < self.games.len() {
            text += &format!("\nLeft out for length: {}.\n", count(self.games.len() - shown, "game"));
        }
        text
    }
}
