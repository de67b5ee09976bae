//! Mistakes found in a user's input.

use unicode_normalization::UnicodeNormalization;

use crate::model::Span;

/// The longest name that gets a suggestion. Comparing two takes time that grows with the square of this.
const LONGEST_SUGGESTED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The input cannot be used.
    Error,
    /// The input loads, but probably does not say what its author meant.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    /// Names the kind of mistake, as in `unknown-spot`. Scripts match on it, so it never changes.
    pub id: &'static str,
    pub level: Level,
    pub message: String,
    /// The text at fault, if it is in a file.
    pub span: Option<Span>,
    /// What to do about it.
    pub help: Option<String>,
    /// The same in terms of flags and commands. The command shows it in place of `help`, and the library never does.
    pub usage: Option<String>,
}

impl Problem {
    pub fn error(id: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { id, level: Level::Error, message: message.into(), span: span.into(), help: None, usage: None }
    }

    pub fn warning(id: &'static str, span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self { level: Level::Warning, ..Self::error(id, span, message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn usage(self, usage: impl Into<String>) -> Self {
        Self { usage: Some(usage.into()), ..self }
    }

    /// Ends the message with "did you mean ...?" if one of `known` is close to `name`.
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match suggest(name, known) {
            Some(nearest) => self.meaning(nearest),
            None => self,
        }
    }

    /// Ends the message with "did you mean ...?".
    pub fn meaning(self, meant: &str) -> Self {
        Self { message: format!("{}; did you mean `{meant}`?", self.message), ..self }
    }
}

/// The name that `name` is most likely a misspelling of. Ties go to the closer in case, then to the one that sorts first.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Full-width letters, which an input method types, are as near as another case.
    let folded = |name: &str| name.nfkc().collect::<String>().to_lowercase();
    let lower = folded(name);
    let length = lower.chars().count();
    if length > LONGEST_SUGGESTED {
        return None;
    }
    // Any one letter is a step from any other.
    let tolerance = if length == 1 { 0 } else { (length / 3).clamp(1, 4) };
    (known.into_iter())
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&lower, &folded(candidate)), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, candidate)| (distance, strsim::osa_distance(name, candidate), candidate))
        .map(|(_, candidate)| candidate)
}
