//! Recognises rules that YAML takes apart for want of double quotes, and shows the corrected line.
//!
//! Such a rule is usually a syntax error, which would hide every other mistake. So it is overwritten with as many
//! harmless bytes, the file is parsed like that, and the rule's own text is put back into the tree.

use std::ops::Range;

use hashbrown::HashMap;

use crate::model::{FileId, Span};
use crate::read::reading::check_entries;
use crate::read::yaml::{self, Entry, Kind, Node, Style};
use crate::read::{Problem, Reading};

/// How far a rule is followed, which keeps the scan linear on a file of one long line.
const MAX_RULE_BYTES: usize = 1_000;
/// The longest line that is shown whole when corrected.
const MAX_SHOWN_BYTES: usize = 200;

/// As [`yaml::document`], reporting each rule that needs quotes and reading on as if it had them.
pub fn document(file: FileId, reading: &mut Reading) -> Option<Node> {
    let text = reading.text(file);
    check_entries(file, &text).map_err(|problem| reading.report(problem)).ok()?;
    let mut suspects = suspects(&text);
    if !suspects.is_empty()
        && let Some(documents) = yaml::documents(file, &text, &mut Vec::new())
    {
        // The scan knows less than the parser, so in valid YAML a rule must really have lost some of its text.
        let mut values = HashMap::new();
        documents.iter().for_each(|document| value_spans(document, &mut values));
        suspects.retain(|Suspect { key, rule, .. }| {
            values.get(key).is_some_and(|kept| kept.start as usize > rule.start || (kept.end as usize) < rule.end)
        });
    }
    if suspects.is_empty() {
        return yaml::document(file, reading);
    }

    let mut masked = text.to_string();
    for Suspect { rule, .. } in &suspects {
        masked.replace_range(rule.clone(), &"x".repeat(rule.len()));
    }
    let corrections = (0..suspects.len()).map(|index| problem(file, &text, &suspects, index));
    reading.problems.extend(corrections);
    let root = yaml::documents(file, &masked, &mut reading.problems)?.into_iter().next()?;
    Some(restored(&root, &text, &suspects))
}

struct Suspect {
    /// Where its key starts.
    key: usize,
    rule: Range<usize>,
    cause: &'static str,
}

fn suspects(text: &str) -> Vec<Suspect> {
    let mut found = Vec::new();
    let mut depth: usize = 0;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let bytes = line.trim_end().as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let key = at;
            at += 1;
            match byte {
                b'#' => break,
                b' ' | b'\t' | b',' | b'-' => continue,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth = depth.saturating_sub(1),
                b'"' | b'\'' => at = quoted_end(bytes, key).unwrap_or(bytes.len()),
                _ => at = plain_end(bytes, at, depth > 0),
            }
            if bytes[at..].starts_with(b": ") {
                at += 1 + bytes[at + 1..].iter().take_while(|&&byte| byte == b' ').count();
                if let Some((length, cause)) = wreck(&bytes[at..], depth > 0) {
                    found.push(Suspect { key: offset + key, rule: offset + at..offset + at + length, cause });
                    at += length;
                }
            }
        }
        offset += line.len();
    }
    found
}

/// The length of the rule that starts `rest`, and why YAML cannot read it, if it cannot.
fn wreck(rest: &[u8], in_flow: bool) -> Option<(usize, &'static str)> {
    if rest.starts_with(b"!!") || b"{&*|>#".contains(rest.first()?) {
        return None;
    }
    let rule = rest[..rule_end(rest, in_flow)?].trim_ascii_end();
    let cause = match rule.first()? {
        b'"' | b'\'' if quoted_end(rule, 0)? < rule.len() => "starts with a quote",
        b'[' if rule.contains(&b']') && !rule.ends_with(b"]") => "starts with `[`",
        b'"' | b'\'' | b'[' => return None,
        b'`' => "starts with a backquote",
        b'!' => "starts with `!`",
        _ if in_flow && rule.iter().any(|byte| b"{[".contains(byte)) => "holds a brace or bracket inside `{...}`",
        _ if in_flow && rule.contains(&b',') => "holds a comma inside `{...}`",
        _ => return None,
    };
    Some((rule.len(), cause))
}

/// Where the author meant the rule to end, going by its own brackets. `None` for what cannot be a rule.
fn rule_end(rest: &[u8], in_flow: bool) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    while let Some(&byte) = rest.get(at) {
        match byte {
            _ if at > MAX_RULE_BYTES => return None,
            b'"' | b'\'' if at == 0 || !rest[at - 1].is_ascii_alphanumeric() => at = quoted_end(rest, at)? - 1,
            b':' if rest.get(at + 1).is_none_or(|&next| next == b' ') => return None,
            b'#' if at > 0 && rest[at - 1].is_ascii_whitespace() => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            b',' if swap_goes_on(&rest[at + 1..]) => {}
            b',' | b']' | b'}' if depth == 0 && in_flow => break,
            _ => {}
        }
        at += 1;
    }
    (depth == 0).then_some(at)
}

/// `SWAP ^a, ^b` has the only comma that stands outside brackets. No key starts with `^` where a rule could precede it.
fn swap_goes_on(after_comma: &[u8]) -> bool {
    let word = after_comma.trim_ascii_start();
    word.starts_with(b"^") && word.iter().find(|byte| b":;,}".contains(byte)) != Some(&b':')
}

/// Just past the quote that closes the one at `start`.
fn quoted_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let mut at = start + 1;
    loop {
        at += match (*bytes.get(at)?, quote) {
            (b'\\', b'"') => 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => 2,
            (byte, _) if byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

fn plain_end(bytes: &[u8], from: usize, in_flow: bool) -> usize {
    let ends = |&at: &usize| {
        bytes[at..].starts_with(b": ") || bytes[at..].starts_with(b" #") || (in_flow && b",{}[]".contains(&bytes[at]))
    };
    (from..bytes.len()).find(ends).unwrap_or(bytes.len())
}

/// Notes the span of each value in `node` under the start of its key.
fn value_spans(node: &Node, spans: &mut HashMap<usize, Span>) {
    match &node.kind {
        Kind::Scalar(_) => {}
        Kind::List(items) => items.iter().for_each(|item| value_spans(item, spans)),
        Kind::Map(entries) => entries.iter().for_each(|Entry { key, value }| {
            spans.insert(key.span.start as usize, value.span);
            value_spans(value, spans);
        }),
    }
}

fn restored(node: &Node, text: &str, suspects: &[Suspect]) -> Node {
    let kind = match &node.kind {
        Kind::Scalar(_) => match suspects.binary_search_by_key(&(node.span.start as usize), |found| found.rule.start) {
            Ok(index) if node.style == Style::Plain => Kind::Scalar(text[suspects[index].rule.clone()].into()),
            _ => node.kind.clone(),
        },
        Kind::List(items) => Kind::List(items.iter().map(|item| restored(item, text, suspects)).collect()),
        Kind::Map(entries) => {
            let entry = |entry: &Entry| Entry { key: entry.key.clone(), value: restored(&entry.value, text, suspects) };
            Kind::Map(entries.iter().map(entry).collect())
        }
    };
    Node { kind, ..*node }
}

fn problem(file: FileId, text: &str, suspects: &[Suspect], index: usize) -> Problem {
    let Suspect { key, rule, cause } = &suspects[index];
    let span = Span { file, start: rule.start as u32, end: rule.end as u32 };
    let shown = short_line(text, rule).unwrap_or(*key..rule.end);
    let first = suspects.partition_point(|other| other.rule.start < shown.start);
    let on_line = suspects[first..].iter().map(|other| other.rule.clone()).take_while(|other| other.end <= shown.end);
    Problem::error("unquoted-rule", span, format!("this needs double quotes, because it {cause}")).help(correction(
        text,
        shown.clone(),
        on_line,
    ))
}

/// For `req: Morph Ball`, and for `req: 'Morph Ball'`, whose quotes never reach the rule. Both are valid YAML.
pub fn lost_quotes(node: &Node, name: &str, text: &str) -> Problem {
    let rule = node.span.start as usize..node.span.end as usize;
    let shown = short_line(text, &rule).unwrap_or(rule.clone());
    let message = match node.style {
        Style::SingleQuoted => "this needs double quotes, because it starts with a quote",
        _ => "in a rule this name needs quotes, and YAML needs its own around those",
    };
    let quoted = serde_json::Value::from(if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") });
    let line = format!("{}{quoted}{}", &text[shown.start..rule.start], &text[rule.end..shown.end]);
    Problem::error("unquoted-rule", node.span, message).help(format!("write: {}", line.trim()))
}

/// The line around `rule`, unless it is long.
fn short_line(text: &str, rule: &Range<usize>) -> Option<Range<usize>> {
    let in_line = |byte: &u8| *byte != b'\n';
    let before = text.as_bytes()[..rule.start].iter().rev().copied().take(MAX_SHOWN_BYTES).take_while(in_line).count();
    let after = text.as_bytes()[rule.end..].iter().copied().take(MAX_SHOWN_BYTES).take_while(in_line).count();
    (before + after < MAX_SHOWN_BYTES).then_some(rule.start - before..rule.end + after)
}

fn correction(text: &str, shown: Range<usize>, rules: impl Iterator<Item = Range<usize>>) -> String {
    let (mut line, mut copied) = (String::new(), shown.start);
    for rule in rules {
        let written = text[rule.clone()].replace('\\', "\\\\");
        let inner = written.replace('"', if written.contains('\'') { "\\\"" } else { "'" });
        line += &format!("{}\"{inner}\"", &text[copied..rule.start]);
        copied = rule.end;
    }
    format!("write: {}", (line + &text[copied..shown.end]).trim())
}
