//! Marks the parts of an edited rule that differ, and cuts a long rule down to those.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::UnicodeWidthStr;

use crate::render::text::name;

/// In a rule of more characters than this, what both versions share is cut short.
const LONG: usize = 120;
/// How many words that both share are kept on each side of what differs.
const CONTEXT: usize = 4;
/// No rule is shown at greater length.
const MAX_LENGTH: usize = 600;
/// Longer rules are not compared word by word, which takes time in the product of their lengths.
const MAX_TOKENS: usize = 4000;

/// A rule in runs of text, each with whether the other version lacks it.
pub type Marked = Vec<(String, bool)>;

/// Nothing is marked unless both versions have a rule.
pub fn marked(rules: [Option<&str>; 2]) -> [Option<Marked>; 2] {
    let tokens = rules.map(|rule| tokens(rule.unwrap_or_default()));
    let is_long = rules.iter().flatten().any(|rule| rule.len() > LONG);
    let mut runs: [Marked; 2] = Default::default();
    if rules.contains(&None) || tokens.iter().any(|tokens| tokens.len() > MAX_TOKENS) {
        runs = rules.map(|rule| vec![(rule.unwrap_or_default().to_owned(), false)]);
    } else {
        let operations = capture_diff_slices(Algorithm::Myers, &tokens[0], &tokens[1]);
        for (index, (tag, old, new)) in operations.iter().map(similar::DiffOp::as_tag_tuple).enumerate() {
            for (side, range) in [old, new].into_iter().enumerate().filter(|(_, range)| !range.is_empty()) {
                let text = tokens[side][range].concat();
                let kept = [index > 0, index + 1 < operations.len()].map(|borders| if borders { CONTEXT } else { 0 });
                runs[side].push(match tag {
                    DiffTag::Equal if is_long => (shortened(&text, kept), false),
                    _ => (text, tag != DiffTag::Equal),
                });
            }
        }
    }
    let [old, new] = runs.map(capped);
    [rules[0].and(Some(old)), rules[1].and(Some(new))]
}

/// `- old` and `+ new`, each over a line of `^` if only a part of it differs. They are safe to show.
pub fn lines(rules: [&Option<Marked>; 2]) -> Vec<String> {
    let mut lines = Vec::new();
    for (sign, rule) in ['-', '+'].into_iter().zip(rules) {
        let Some(rule) = rule else { continue };
        let (mut text, mut marks) = (format!("{sign} "), "  ".to_owned());
        for (run, differs) in rule {
            let run = name(run).to_string();
            marks += &if *differs { "^" } else { " " }.repeat(run.trim_end().width());
            marks += &" ".repeat(run.len() - run.trim_end().len());
            text += &run;
        }
        lines.push(text);
        if marks.contains('^') && rule.iter().any(|(_, differs)| !differs) {
            // A space between two words that differ is marked too.
            lines.push(marks.trim_end().replace("^ ^", "^^^").replace("^ ^", "^^^"));
        }
    }
    lines
}

/// Words, brackets and the spaces between them.
fn tokens(rule: &str) -> Vec<&str> {
    let is_apart = |character: char| matches!(character, ' ' | '(' | ')' | ',');
    let pieces = rule
        .split_inclusive(is_apart)
        .flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_apart).len())));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

/// With only so many words at its start and at its end.
fn shortened(text: &str, [first, last]: [usize; 2]) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    if words.len() <= first + last + CONTEXT {
        return text.to_owned();
    }
    [&words[..first], &["..."], &words[words.len() - last..]].concat().join(" ")
}

fn capped(runs: Marked) -> Marked {
    let (mut kept, mut room) = (Marked::new(), MAX_LENGTH);
    for (text, differs) in runs {
        if text.len() > room {
            kept.extend([(text[..text.floor_char_boundary(room)].to_owned(), differs), (" ...".to_owned(), false)]);
            break;
        }
        room -= text.len();
        kept.push((text, differs));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(old: &str, new: &str) -> Vec<String> {
        lines(marked([Some(old), Some(new)]).each_ref())
    }

    #[test]
    fn only_the_part_that_differs_is_marked() {
        assert_eq!(
            shown("Lamp and Claw", "Lamp and Hook"),
            ["- Lamp and Claw", "           ^^^^", "+ Lamp and Hook", "           ^^^^"]
        );
        assert_eq!(shown("Lamp", "Hook"), ["- Lamp", "+ Hook"]);
    }

    #[test]
    fn a_long_rule_keeps_each_part_that_differs() {
        let rule = |first: &str, last: &str| format!("{first} or {}{last}", "Filler or ".repeat(100));
        let lines = shown(&rule("Lamp", "Claw"), &rule("Torch", "Hook"));
        assert_eq!(lines[2], "+ Torch or Filler or ... or Filler or Hook");
    }
}
