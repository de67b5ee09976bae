//! Keeps users' text as text in HTML and SVG.

use std::fmt::{self, Display, Write};

use super::text::printable;

/// Safe between tags, and inside an attribute in either kind of quotes. Line breaks are kept.
pub fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            '\n' => f.write_char('\n'),
            // XML has no such characters.
            '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(printable(character)),
        })
    })
}
