//! Names the usual cause of a mistake: how the file was pasted, merged or saved, a guess at a key, or the wrong file.

use super::{Problem, Reading, suggest};

/// Whether `part`, which is in lower case, is in `name` from the start of a word on: `key` is in `Small_Key`, and `all` is not.
pub fn has_part(name: &str, part: &str) -> bool {
    let starts_word = |at: usize, letter: char| match name[..at].chars().next_back() {
        Some(before) if before.is_alphanumeric() && letter.is_alphanumeric() => {
            let has_case = |letter: char| letter.is_lowercase() || letter.is_uppercase();
            let starts_hump = letter.is_uppercase()
                && (before.is_lowercase() || name[at..].chars().nth(1).is_some_and(char::is_lowercase));
            // Scripts without case, such as Chinese, often do not mark where a word starts.
            starts_hump || before.is_numeric() != letter.is_numeric() || (letter.is_alphabetic() && !has_case(letter))
        }
        _ => true,
    };
    !part.is_empty()
        && name.to_lowercase().contains(part)
        && name
            .char_indices()
            .any(|(at, letter)| starts_word(at, letter) && name[at..].to_lowercase().starts_with(part))
}

/// Keys that people guess, under the one that the format has.
const GUESSES: [(&str, &[&str]); 10] = [
    ("req", &["requires", "require", "requirement", "requirements", "needs", "need", "rule", "if", "condition"]),
    ("to", &["target", "dest", "destination", "leads_to"]),
    ("do", &["effect", "effects", "set", "sets"]),
    ("both", &["two_way", "twoway", "bidirectional", "both_ways"]),
    ("price", &["cost", "costs"]),
    ("spots", &["rooms", "nodes", "places"]),
    ("exits", &["connections", "doors", "edges", "links"]),
    ("locations", &["items", "item", "chests", "checks", "pickups"]),
    ("context", &["variables", "vars", "flags", "state"]),
    ("have", &["inventory", "starting_items"]),
];

/// The one of the `known` keys that `typed` most likely stands for.
pub fn meant_key<'k>(typed: &str, known: &[&'k str]) -> Option<&'k str> {
    let is_meant = |key: &&str| {
        typed.split_once(':').is_some_and(|(before, _)| before == *key)
            || GUESSES.iter().any(|(meant, guesses)| meant == key && guesses.contains(&typed))
    };
    known.iter().copied().find(is_meant).or_else(|| suggest(typed, known.iter().copied()))
}

/// What a file that failed as a graph file seems to be instead, and how to give it.
pub fn other_kind(text: &str) -> Option<(&'static str, &'static str)> {
    /// The marks of each kind stand near its start.
    const LINES: usize = 200;
    let starts = |marks: &[&str]| {
        text.lines().take(LINES).any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
    };
    if starts(&["start:", "goal:", "spots:", "\"start\"", "\"goal\"", "\"spots\""])
        && !starts(&["tests:", "spotflood snapshot "])
    {
        return None;
    }
    Some(if starts(&["\":version\""]) {
        ("an OoT Randomizer spoiler log", "give the randomizer's `data` folder as the graph, and this with `--spoiler`")
    } else if starts(&["\"randovania_version\""]) {
        ("a Randovania seed", "give the game's `logic_database` folder as the graph, and this with `--spoiler`")
    } else if text.starts_with("spotflood snapshot ") {
        ("a snapshot", "only `diff` and `snapshot --check` read one")
    } else if starts(&["tests:"]) {
        ("a file of logic tests", "run them with `spotflood test GRAPH FILE`")
    } else if starts(&["\"placement\":"]) {
        ("a placement", "give the game as the graph, and this with `--placement`")
    } else if starts(&["* Collect ", "Take exit ", "! Do ", "Move to "]) {
        ("a route", "the graph comes first: `spotflood replay GRAPH ROUTE`")
    } else {
        return None;
    })
}

/// Gives advice with each syntax error that has none and shows one of the usual causes.
pub fn explain_syntax_errors(reading: &mut Reading) {
    let is_bare =
        |problem: &&mut Problem| matches!(problem.id, "yaml-syntax" | "json-syntax") && problem.help.is_none();
    for problem in reading.problems.iter_mut().filter(is_bare) {
        // This is how serde_json words its own limit.
        if problem.message.ends_with("recursion limit exceeded") {
            *problem = Problem::error("limit", problem.span, "JSON may nest at most 128 deep");
            continue;
        }
        let Some(span) = problem.span else { continue };
        let text = &*reading.sources.files[span.file].text;
        let line = text.lines().nth(reading.sources.line(span) - 1).unwrap_or_default();
        let of_line = || slip(line, &problem.message).filter(|_| problem.id == "yaml-syntax");
        problem.help = cause(text).or_else(of_line).map(String::from);
    }
}

/// What is wrong with a line of YAML, going by the line and by what the parser says of it.
fn slip(line: &str, message: &str) -> Option<&'static str> {
    let after_dash = line.trim_start().strip_prefix('-');
    Some(if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if after_dash.is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
        "put a space after the `-`"
    } else if message.contains("while parsing a block") {
        "check this line's indentation: keys that belong together start in the same column"
    } else if message.contains("mapping values are not allowed") {
        "check this line's indentation, and put text that holds `: ` in double quotes"
    } else if message.contains("simple key expected") {
        "a key ends in a colon and a space, as in `req: Lamp`"
    } else {
        return None;
    })
}

fn cause(text: &str) -> Option<&'static str> {
    let some_line_starts = |mark: &str| text.lines().any(|line| line.trim_start().starts_with(mark));
    Some(if text.trim().is_empty() {
        "the file is empty"
    } else if some_line_starts("<<<<<<< ") {
        "the file holds a merge conflict; settle it, and remove the lines that mark it"
    } else if some_line_starts("```") {
        "remove the lines of backquotes, which belong to Markdown"
    } else if some_line_starts("//") {
        "remove the lines that start with `//`, which is no comment in JSON or YAML"
    } else {
        return None;
    })
}
