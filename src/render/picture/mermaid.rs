//! Pictures as Mermaid flowcharts.

use std::fmt::{self, Display, Formatter};

use super::Look;
use crate::analysis::picture::{Mark, Picture};
use crate::render::text::printable;

pub fn flowchart(picture: &Picture) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "flowchart TB")?;
        for line in std::iter::once(&picture.title).chain(&picture.notes) {
            writeln!(f, "  %% {}", escaped(line))?;
        }
        frame(f, picture, None, "  ")?;
        for arrow in &picture.arrows {
            let (tail, line) = (if arrow.two_way { "<" } else { "" }, if arrow.is_broken() { "-.->" } else { "-->" });
            let label = arrow.caption().next().map(|_| format!("|{}|", quoted(arrow.caption()))).unwrap_or_default();
            writeln!(f, "  n{} {tail}{line}{label} n{}", arrow.from, arrow.to)?;
        }
        for (index, node) in picture.nodes.iter().enumerate() {
            let Look { fill, stroke, is_dashed, is_bold } = Look::of(node);
            let dashed = if is_dashed { ",stroke-dasharray:4 3" } else { "" };
            let bold = if is_bold { ",stroke-width:3px" } else { "" };
            writeln!(f, "  style n{index} color:#1c2430,fill:{fill},stroke:{stroke}{dashed}{bold}")?;
        }
        for (index, arrow) in picture.arrows.iter().enumerate() {
            if let Some(colour) = arrow.mark.and_then(Mark::colour) {
                writeln!(f, "  linkStyle {index} stroke:{colour},stroke-width:3px")?;
            }
        }
        Ok(())
    })
}

/// What lies directly in one frame, or in none.
fn frame(f: &mut Formatter<'_>, picture: &Picture, own: Option<usize>, indent: &str) -> fmt::Result {
    for (index, node) in picture.nodes.iter().enumerate().filter(|(_, node)| node.frame == own) {
        let (open, close) = if node.kind.is_junction() { ("((", "))") } else { ("(", ")") };
        writeln!(f, "{indent}n{index}{open}{}{close}", quoted(std::iter::once(&node.label).chain(&node.details)))?;
    }
    for (index, inner) in picture.frames.iter().enumerate().filter(|(_, inner)| inner.parent == own) {
        writeln!(f, "{indent}subgraph f{index}[{}]", quoted([&inner.label]))?;
        frame(f, picture, Some(index), &format!("{indent}  "))?;
        writeln!(f, "{indent}end")?;
    }
    Ok(())
}

fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("\"{}\"", lines.into_iter().map(|line| escaped(line.as_ref())).collect::<Vec<String>>().join("<br>"))
}

/// Mermaid reads HTML, Markdown, maths, icons and directives inside a label, so most punctuation goes by number.
fn escaped(text: &str) -> String {
    const DIRECTION: [char; 9] = ['d', 'i', 'r', 'e', 'c', 't', 'i', 'o', 'n'];
    let characters: Vec<char> = text.chars().map(printable).collect();
    let is_inside_word = |at: usize| {
        let near = [at.checked_sub(1), Some(at + 1)].map(|near| near.and_then(|near| characters.get(near)));
        near.iter().all(|near| near.is_some_and(|near| near.is_alphanumeric()))
    };
    let each = characters.iter().enumerate().map(|(at, &character)| match character {
        // Version 11 takes any line with `direction LR` in it for that statement, quoted or not.
        _ if character.is_whitespace() && characters[..at].ends_with(&DIRECTION) => {
            format!("#{};", u32::from(character))
        }
        // It looks for icons, as in `fa:fa-car`, and for its own stand-ins for entities after it has decoded them. A word
        // joiner, which does not show, breaks each up.
        ':' if characters[at + 1..].starts_with(&['f', 'a', '-']) => "#58;\u{2060}".to_owned(),
        'ﬂ' | '¶' => format!("{character}\u{2060}"),
        ',' | '\'' | '/' | '?' => character.to_string(),
        '_' | '-' if is_inside_word(at) => character.to_string(),
        '.' if at + 1 == characters.len() && at > 0 && !characters[at - 1].is_ascii_digit() => character.to_string(),
        _ if character.is_ascii_punctuation() => format!("#{};", u32::from(character)),
        _ => character.to_string(),
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_name_is_a_statement_or_an_icon() {
        let escaped = ["Misdirection LR", "fa:fa-car"].map(super::escaped);
        assert_eq!(escaped, ["Misdirection#32;LR", "fa#58;\u{2060}fa-car"]);
    }
}
