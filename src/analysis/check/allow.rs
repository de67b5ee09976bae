//! Leaves out the findings that an author has seen and meant.

use super::lint::Lint;
use super::{Finding, Level};
use crate::model::{Sources, Span};
use crate::read::{has_part, suggest};

/// What a comment says to allow findings, up to the list of their ids.
const DIRECTIVE: &str = "spotflood: allow(";

struct Allowance<'a> {
    id: &'a str,
    /// Part of a name, in lower case.
    name: Option<String>,
    /// For a comment, where it is and the text that it covers.
    comment: Option<(Span, Span)>,
    used: bool,
}

/// Returns how many findings were removed. An allowance whose id seems misspelt becomes a finding itself.
pub fn apply(findings: &mut Vec<Finding>, sources: &Sources, typed: &[String]) -> usize {
    let mut allowances: Vec<Allowance> = typed.iter().map(|typed| Allowance::new(typed, None)).collect();
    allowances.extend(comments(sources));
    let ids: Vec<&'static str> =
        Lint::ALL.iter().map(|lint| lint.id).chain(findings.iter().map(|finding| finding.id)).collect();
    let before = findings.len();
    findings.retain(|finding| {
        // A game that does not load has not been checked, and must not look as if it had.
        let is_fatal = finding.level == Level::Error && Lint::ALL.iter().all(|lint| lint.id != finding.id);
        let covering = allowances.iter_mut().filter(|allowance| !is_fatal && allowance.covers(finding));
        covering.map(|allowance| allowance.used = true).count() == 0
    });
    let allowed = before - findings.len();
    for allowance in allowances.iter().filter(|allowance| !allowance.used && !ids.contains(&allowance.id)) {
        let hint = suggest(allowance.id, ids.iter().copied()).map(|id| format!("; did you mean `{id}`?"));
        let message = format!("`{}` is allowed, but no finding has that id{}", allowance.id, hint.unwrap_or_default());
        findings.push(Lint::UNUSED_ALLOW.at(allowance.comment.map(|(at, _)| at), message, []));
    }
    allowed
}

/// A comment covers its own line and, if it stands alone, the next.
fn comments(sources: &Sources) -> Vec<Allowance<'_>> {
    let mut allowances = Vec::new();
    for (file, source) in sources.files.iter_enumerated().filter(|(_, source)| source.text.contains(DIRECTIVE)) {
        let (mut lines, mut start) = (source.text.split_inclusive('\n').peekable(), 0);
        while let Some(line) = lines.next() {
            if let Some((code, rest)) = line.split_once(DIRECTIVE)
                && let (Some(code), Some((ids, _))) = (code.trim_end().strip_suffix('#'), rest.split_once(')'))
            {
                let below = lines.peek().filter(|_| code.trim().is_empty()).map_or(0, |next| next.len());
                let span =
                    |from: usize, to: usize| Span { file, start: (start + from) as u32, end: (start + to) as u32 };
                let comment = Some((span(code.len(), line.trim_end().len()), span(0, line.len() + below)));
                allowances.extend(ids.split(',').map(|id| Allowance::new(id, comment)));
            }
            start += line.len();
        }
    }
    allowances
}

impl<'a> Allowance<'a> {
    fn new(text: &'a str, comment: Option<(Span, Span)>) -> Self {
        let (id, name) = text.split_once('=').map_or((text, None), |(id, name)| (id, Some(name.trim().to_lowercase())));
        Self { id: id.trim(), name, comment, used: false }
    }

    fn covers(&self, finding: &Finding) -> bool {
        let is_within = |(_, lines): (Span, Span)| {
            finding.span.is_some_and(|span| span.file == lines.file && (lines.start..lines.end).contains(&span.start))
        };
        let is_named = |name: &String| {
            let texts = finding.names.iter().chain(finding.names.is_empty().then_some(&finding.message));
            texts.into_iter().any(|text| has_part(text, name))
        };
        self.id == finding.id && self.comment.is_none_or(is_within) && self.name.as_ref().is_none_or(is_named)
    }
}
