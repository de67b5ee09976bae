//! Shows mistakes in the input as a compiler would: file, line, the marked text, and what to do.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use hashbrown::HashMap;

use super::text::printable;
use crate::analysis::{Error, Game};
use crate::model::{FileId, Sources, Span};
use crate::read::{Level, Problem, SHOWN_PROBLEMS};

/// The most characters quoted on each side of the marked text. A JSON file may be a single line.
const MARGIN: usize = 80;
/// The most characters, and lines, of marked text.
const MARKED: usize = 160;
const MARKED_LINES: usize = 3;
/// The most characters of a message, which may quote a name of any length.
const MESSAGE: usize = 600;
/// The most warnings about a game's own files that other commands than `check` show. More would bury every answer.
const FEW_WARNINGS: usize = 3;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = briefly(&self.sources, &self.problems, |problem| problem.span.is_some(), f.alternate());
        f.write_str(text.trim_end())
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show the mistakes rather than whole files.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for Error {}

impl Game {
    /// What loaded but is probably not what its author meant, as text. Empty if there is nothing to say. More than a few
    /// warnings about the game's own files are only counted, and [`Game::check`] has them all.
    pub fn warnings(&self) -> impl fmt::Display + '_ {
        let sources = &self.graph.sources;
        let is_own = |problem: &Problem| {
            problem.span.is_some_and(|span| !self.companions.iter().any(|file| file == sources.path(span)))
        };
        fmt::from_fn(move |f| f.write_str(&briefly(sources, &self.warnings, is_own, f.alternate())))
    }
}

/// As [`first_problems`], but if many of the warnings `may_wait`, one line stands for them.
fn briefly(sources: &Sources, all: &[Problem], may_wait: impl Fn(&Problem) -> bool, coloured: bool) -> String {
    let waits = |problem: &&Problem| problem.level == Level::Warning && may_wait(problem);
    let waiting = all.iter().filter(waits).count();
    if waiting <= FEW_WARNINGS {
        return first_problems(sources, all.iter(), coloured);
    }
    let title = annotate_snippets::Level::WARNING
        .primary_title(format!("the game's files have {waiting} warnings, which `spotflood check` shows"));
    let summary = Messages::new(sources, coloured).renderer.render(&[Group::with_title(title)]);
    format!("{summary}\n\n{}", first_problems(sources, all.iter().filter(|problem| !waits(problem)), coloured))
}

/// As [`problems`], but past so many errors, or warnings, the rest are only counted.
fn first_problems<'a>(sources: &Sources, all: impl Iterator<Item = &'a Problem>, coloured: bool) -> String {
    let mut counts = [0; 2];
    let is_shown = |problem: &&Problem| {
        counts[problem.level as usize] += 1;
        counts[problem.level as usize] <= SHOWN_PROBLEMS
    };
    let shown: Vec<Problem> = all.filter(is_shown).cloned().collect();
    match (problems(sources, &shown, coloured), counts[0] + counts[1] - shown.len()) {
        (text, 0) => text,
        (text, hidden) => format!("{text}... and {hidden} more\n\n"),
    }
}

/// `problems` in the order given. No control character of the input is passed on. The coloured form is the
/// command's, and only it names flags.
pub fn problems(sources: &Sources, problems: &[Problem], coloured: bool) -> String {
    let mut messages = Messages::new(sources, coloured);
    let render = |problem: &Problem| {
        let level = match problem.level {
            Level::Error => annotate_snippets::Level::ERROR,
            Level::Warning => annotate_snippets::Level::WARNING,
        };
        let help = problem.usage.as_ref().filter(|_| coloured).or(problem.help.as_ref());
        messages.render(level, problem.id, &problem.message, problem.span, help.map(String::as_str)) + "\n\n"
    };
    problems.iter().map(render).collect()
}

/// Renders any number of messages about the same files.
pub struct Messages<'a> {
    sources: &'a Sources,
    renderer: Renderer,
    line_starts: HashMap<FileId, Vec<usize>>,
}

impl<'a> Messages<'a> {
    pub fn new(sources: &'a Sources, coloured: bool) -> Self {
        // Lines are already cut to size, so the renderer is told never to cut them again.
        let renderer = if coloured { Renderer::styled() } else { Renderer::plain() }.term_width(16 * MESSAGE);
        Self { sources, renderer, line_starts: HashMap::new() }
    }

    pub fn render(
        &mut self,
        level: annotate_snippets::Level<'_>,
        id: &str,
        message: &str,
        span: Option<Span>,
        help: Option<&str>,
    ) -> String {
        let mut group = Group::with_title(level.primary_title(sentence(message)).id(id));
        let mut origins: Option<[String; 2]> = None;
        if let Some(span) = span {
            let file = &self.sources.files[span.file];
            let starts = self.line_starts.entry(span.file).or_insert_with(|| starts_of_lines(&file.text));
            let Excerpt { line, column, text, marked } = Excerpt::new(&file.text, starts, span);
            let path = sentence(&file.path);
            let column_in_excerpt = text[..marked.start].chars().count() + 1;
            origins = Some([column_in_excerpt, column].map(|column| format!("{path}:{line}:{column}")));
            let mark = AnnotationKind::Primary.span(marked);
            group = group.element(Snippet::source(text).path(path).line_start(line).annotation(mark));
        }
        if let Some(help) = help {
            let lines: Vec<String> = help.lines().take(2 * MARKED_LINES).map(sentence).collect();
            group = group.element(annotate_snippets::Level::HELP.message(lines.join("\n")));
        }
        let rendered = self.renderer.render(&[group]);
        match origins {
            // The renderer counts columns from the start of what it is given.
            Some([in_excerpt, in_file]) => rendered.replacen(&in_excerpt, &in_file, 1),
            None => rendered,
        }
    }
}

/// The part of a file that is quoted.
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    fn new(source: &str, line_starts: &[usize], span: Span) -> Self {
        let boundary = |offset: u32| {
            (0..=source.len().min(offset as usize)).rev().find(|&at| source.is_char_boundary(at)).unwrap_or(0)
        };
        let start = boundary(span.start);
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let last = line_starts.get(line - 1 + MARKED_LINES).map_or(source.len(), |next| next - 1);
        let marked = head(&source[start..boundary(span.end).clamp(start, last)], MARKED).trim_end();
        let before = &source[line_starts[line - 1]..start];
        let after = source[start + marked.len()..].lines().next().unwrap_or("");

        let (near_before, near_after) = (tail(before, MARGIN), head(after, MARGIN));
        let mut text = String::from(if near_before.len() < before.len() { "..." } else { "" });
        text.extend(near_before.chars().map(printable));
        let marked_from = text.len();
        let lines: Vec<String> = marked.lines().map(|line| line.chars().map(printable).collect()).collect();
        text.push_str(&lines.join("\n"));
        let marked = marked_from..text.len();
        text.extend(near_after.chars().map(printable));
        text.push_str(if near_after.len() < after.len() { "..." } else { "" });
        Self { line, column: before.chars().count() + 1, text, marked }
    }
}

fn starts_of_lines(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
}

/// One printable line. A long one loses its middle, since the end is where a suggestion stands.
fn sentence(text: &str) -> String {
    let whole = head(text, MESSAGE).len() == text.len();
    let parts = if whole { [text, "", ""] } else { [head(text, MESSAGE / 3), "...", tail(text, MESSAGE / 3)] };
    parts.into_iter().flat_map(str::chars).map(printable).collect()
}

fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(at, _)| &text[..at])
}

fn tail(text: &str, characters: usize) -> &str {
    text.char_indices().nth_back(characters - 1).map_or(text, |(at, _)| &text[at..])
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::read::Reading;

    /// What a user sees when the output is not a terminal.
    pub fn plain_problems(reading: &Reading) -> String {
        problems(&reading.sources, &reading.problems, false)
    }

    fn marking(text: &str, marked: Range<usize>, message: &str) -> Reading {
        let mut reading = Reading::default();
        let file = reading.add("game.yaml".to_owned(), text);
        let span = Span { file, start: marked.start as u32, end: marked.end as u32 };
        reading.report(Problem::error("unknown-spot", span, message).help(message));
        reading
    }

    #[test]
    fn shows_file_line_marked_text_and_help() {
        let mut reading = marking("name: Café\r\nstart: Valt # é\r\n", 20..24, "no spot `Valt`");
        reading.report(Problem::warning("unused-option", None, "a warning about no file"));
        insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!("problem_layout", plain_problems(&reading));
        });
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        let text = "a\x1b]0;x\x07 \u{9b}2J\u{202e}\rb\0";
        let shown = plain_problems(&marking(text, 3..9, text));
        assert!(!shown.chars().any(|c| (c.is_control() && c != '\n') || c == '\u{202e}'), "{shown:?}");
    }

    #[test]
    fn long_lines_are_cut_and_keep_their_column() {
        let text = "é".repeat(500_000);
        let shown = plain_problems(&marking(&text, 200_000..900_000, &text));
        assert!(shown.contains("game.yaml:1:100001"), "{shown}");
        assert!(shown.chars().count() < 2_000);
    }

    #[test]
    fn any_span_can_be_shown() {
        let text = "é: 1\r\n\n\t- 鍵\n\n\n\nz\n";
        for start in 0..text.len() + 2 {
            for end in 0..text.len() + 2 {
                assert!(plain_problems(&marking(text, start..end, "wrong")).contains("game.yaml:"));
            }
        }
    }
}
