//! Route text: one instruction a line, in logic-graph's spelling.
//!
//! A name may hold any of the words that hold a line together (`* Collect Gift from Zelda from Castle`), so this only
//! lists the ways to read each line. Whoever knows the game's names picks one.

use super::{Problem, Reading};
use crate::model::{Span, Verb, one_line};

/// The most places at which a line is tried to be split in two.
const SPLITS: usize = 8;
/// What may stand before a line's verb.
const MARKS: [char; 4] = ['*', '!', '-', ' '];
/// The most lines of a route, and the most bytes of one line.
const MAX_LINES: usize = 500_000;
const MAX_LINE_BYTES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct RouteLine {
    pub span: Span,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    WhatIf(Instruction),
    /// Kept as text, since all its readings together may be a hundred times as long.
    Step(String),
}

impl RouteLine {
    /// Never empty. The likeliest comes first.
    pub fn readings(&self) -> Vec<Instruction> {
        match &self.content {
            Content::WhatIf(instruction) => vec![instruction.clone()],
            Content::Step(line) => orders(line).into_iter().map(Instruction::Step).collect(),
        }
    }

    /// The line without what looks like a closing comment, if it has one. That may be part of a name instead.
    pub fn uncommented(&self) -> Option<Self> {
        let Content::Step(line) = &self.content else { return None };
        Some(Self { span: self.span, content: Content::Step(line.split_once(" # ")?.0.to_owned()) })
    }

    /// The item that it seems to be after, for advice if no reading fits.
    pub fn collects(&self) -> Option<&str> {
        let Content::Step(line) = &self.content else { return None };
        let line = line.trim_start_matches(MARKS);
        let rest = after(line, "collect ").unwrap_or(line);
        Some(rest.split_once(" from ").map_or(rest, |(item, _)| item))
    }

    /// For a line that no reading fits and that starts with no verb: the ways to write one.
    pub fn forms(&self) -> Option<&'static str> {
        let Content::Step(line) = &self.content else { return None };
        // With no verb, the first reading is the whole line as a spot.
        orders(line).first().is_some_and(|order| order.verb == Verb::Move && order.name == *line).then_some(
            "a line is one of `Collect ITEM from LOCATION`, `Visit LOCATION`, `Move to SPOT`,\n\
             `Take exit FROM ==> TO` and `Do ACTION`",
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    AtMost(u32, String),
    Empty(String),
    Step(Order),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub verb: Verb,
    /// With [`Verb::Move`], a spot.
    pub name: String,
    /// Which of the steps that have this name is meant, from 1.
    pub way: Option<usize>,
    /// What the location must hold.
    pub item: Option<String>,
    /// Where the warp must lead.
    pub lands: Option<String>,
}

/// Reads `text`, which was written at `span`: as a whole file, or as a value in one.
pub fn route_lines(text: &str, span: Span, reading: &mut Reading) -> Vec<RouteLine> {
    if text.lines().nth(MAX_LINES).is_some() || text.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        let message = format!("a route may have at most {MAX_LINES} lines, of at most {MAX_LINE_BYTES} bytes each");
        reading.report(Problem::error("limit", span, message));
        return Vec::new();
    }
    let source = reading.text(span.file);
    let (mut rest, end) = (span.start as usize, span.end as usize);
    // YAML's escapes and folding can make a value differ from its source. Its lines then point at all of it.
    let mut is_verbatim = true;
    let mut locate = |line: &str| {
        let found = source.get(rest..end).filter(|_| is_verbatim).and_then(|source| source.find(line));
        is_verbatim = found.is_some();
        found.map_or(span, |offset| {
            rest += offset + line.len();
            Span { start: (rest - line.len()) as u32, end: rest as u32, ..span }
        })
    };
    let mut written: Vec<(&str, Span)> =
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| (line, locate(line))).collect();
    if text.trim_start().starts_with("Solution")
        && let Some(heading) = written.iter().position(|&(line, _)| line == "in full:")
    {
        written.drain(..=heading);
    }
    let mut lines = Vec::new();
    for (line, span) in written {
        let line = one_line(line);
        let Some(comment) = line.strip_prefix('#') else {
            lines.push(RouteLine { span, content: Content::Step(line) });
            continue;
        };
        match after(comment.trim_start(), "what-if:").map(|supposed| what_if(supposed.trim_start())) {
            Some(Some(instruction)) => lines.push(RouteLine { span, content: Content::WhatIf(instruction) }),
            Some(None) => reading.report(
                Problem::error("route-syntax", span, "this what-if cannot be read")
                    .help("write `# what-if: at most 2 of ITEM` or `# what-if: empty LOCATION`"),
            ),
            None => {}
        }
    }
    lines
}

fn what_if(text: &str) -> Option<Instruction> {
    if let Some(location) = after(text, "empty ") {
        return Some(Instruction::Empty(location.to_owned()));
    }
    let (copies, item) = after(text, "at most ")?.split_once(" of ")?;
    Some(Instruction::AtMost(copies.parse().ok()?, item.to_owned()))
}

fn orders(line: &str) -> Vec<Order> {
    let order = |verb: Verb, name: &str| Order { verb, name: name.to_owned(), way: None, item: None, lands: None };
    let unmarked = line.trim_start_matches(MARKS);
    let after_any = |verbs: &[&str]| verbs.iter().find_map(|verb| after(unmarked, verb));
    let going = |name: &str| {
        let verbs = if name.contains("==>") { &[Verb::Exit, Verb::Move][..] } else { &[Verb::Move] };
        verbs.iter().map(|&verb| order(verb, name)).collect::<Vec<Order>>()
    };
    let visits = |text: &str| -> Vec<Order> {
        let names = splits(text, " ==> ").map(|(name, _)| name).chain([text]);
        names.map(|name| order(Verb::Visit, name)).collect()
    };
    let mut orders: Vec<Order> = Vec::new();
    if let Some(rest) = after_any(&["collect "]) {
        for (item, location) in splits(rest, " from ") {
            orders.extend(visits(location).into_iter().map(|visit| Order { item: Some(item.to_owned()), ..visit }));
        }
    } else if let Some(location) = after_any(&["visit "]) {
        orders = visits(location);
    } else if let Some(exit) = after_any(&["take exit "]) {
        orders.push(order(Verb::Exit, exit));
    } else if let Some(place) = after_any(&["move to ", "move... to ", "move… to "]) {
        orders = going(place);
    } else if let Some(action) = after_any(&["do ", "activate "]) {
        orders.push(order(Verb::Do, action));
    }
    let warps = splits(line, " to ").map(|(warp, spot)| (warp, Some(spot.to_owned()))).chain([(line, None)]);
    for (warp, lands) in warps.filter(|(warp, _)| split_way(warp).0.to_lowercase().ends_with("warp")) {
        orders.push(Order { lands, ..order(Verb::Warp, warp) });
    }
    orders.extend(going(line));

    let numbered = |order: &Order| {
        let (name, way) = split_way(&order.name);
        way.map(|_| Order { name: name.to_owned(), way, ..order.clone() })
    };
    orders.iter().flat_map(|order| numbered(order).into_iter().chain([order.clone()])).collect()
}

/// `NAME (way 2)` as its two parts.
fn split_way(text: &str) -> (&str, Option<usize>) {
    let parts = text.strip_suffix(')').and_then(|text| text.rsplit_once(" (way "));
    parts.and_then(|(name, way)| Some((name, Some(way.parse().ok()?)))).unwrap_or((text, None))
}

/// What follows `start`, which may be written in any case.
fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_at_checked(start.len()).filter(|(head, _)| head.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// Each way to split `text` at `joint`, even where two joints share a space.
fn splits<'a>(text: &'a str, joint: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let spaces = text.match_indices(' ');
    spaces.filter_map(move |(at, _)| Some((&text[..at], text[at..].strip_prefix(joint)?))).take(SPLITS)
}
