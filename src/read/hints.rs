//! Names the cause of a syntax error where it is not the author's typing, but how the file was pasted, merged or saved.

use super::{Problem, Reading};

/// Gives advice with each syntax error that has none and shows one of the usual causes.
pub fn explain_syntax_errors(reading: &mut Reading) {
    let is_bare =
        |problem: &&mut Problem| matches!(problem.id, "yaml-syntax" | "json-syntax") && problem.help.is_none();
    for problem in reading.problems.iter_mut().filter(is_bare) {
        let Some(span) = problem.span else { continue };
        let text = &*reading.sources.files[span.file].text;
        let line = text.lines().nth(reading.sources.line(span) - 1).unwrap_or_default();
        // JSON takes tabs.
        problem.help = cause(text, problem.id == "yaml-syntax" && line.trim_start_matches(' ').starts_with('\t'))
            .map(String::from);
    }
}

fn cause(text: &str, is_tabbed: bool) -> Option<&'static str> {
    let some_line_starts = |mark: &str| text.lines().any(|line| line.trim_start().starts_with(mark));
    Some(if text.trim().is_empty() {
        "the file is empty"
    } else if some_line_starts("<<<<<<< ") {
        "the file holds a merge conflict; settle it, and remove the lines that mark it"
    } else if some_line_starts("```") {
        "remove the lines of backquotes, which belong to Markdown"
    } else if some_line_starts("//") {
        "remove the lines that start with `//`, which is no comment in JSON or YAML"
    } else if is_tabbed {
        "indent with spaces, not tabs"
    } else {
        return None;
    })
}
