//! Finds the pieces of two graphs that mean something else, and the text that was edited to make them so.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::answer::{EditKind, RuleEdit};
use super::meaning::{Gap, Meanings, Way};
use super::pieces::{Key, PieceKind, Pieces, fixed};
use super::terms::Values;
use crate::analysis::rule_text::RuleText;
use crate::model::{Graph, RuleId, Sources, Span, StepId};

/// Arrays of two hold the old version's, then the new one's.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// An edit, and what it does to the steps.
pub struct Cause {
    pub edit: RuleEdit,
    pub keys: Vec<Key>,
    pub gaps: Vec<Gap>,
    pub steps: [Vec<StepId>; 2],
}

pub struct Edits {
    pub meanings: Meanings,
    pub causes: Vec<Cause>,
    /// Whether every piece means the same in both, under their own settings.
    pub same: bool,
}

impl Edits {
    pub fn new(graphs: [&Graph; 2]) -> Self {
        let _span = tracing::info_span!("edits").entered();
        let mut meanings = Meanings::default();
        let pieces = graphs.map(|graph| Pieces::new(graph, &mut meanings.terms));
        let mut known: [Values; 2] = Default::default();
        let mut edited: Vec<(&Key, Gap)> = Vec::new();
        for key in pieces[OLD].keys_with(&pieces[NEW]) {
            let [old, new] = [OLD, NEW]
                .map(|side| fixed(&mut meanings.terms, pieces[side].ways(key), &pieces[side].values, &mut known[side]));
            edited.extend(Some((key, meanings.gap(&old, &new))).filter(|&(_, gap)| gap != Gap::NONE));
        }
        let same = edited.is_empty();
        edited.retain(|((kind, _), _)| *kind != PieceKind::Quiet);
        Self { causes: Tracer::new(graphs, &pieces).causes(&edited), meanings, same }
    }
}

/// Traces pieces to the text that was edited.
pub struct Tracer<'a> {
    graphs: [&'a Graph; 2],
    pieces: &'a [Pieces; 2],
    helpers: Vec<EditedHelper<'a>>,
}

struct EditedHelper<'a> {
    name: &'a str,
    spans: [Span; 2],
    /// Itself, and the helpers that use it at any remove.
    users: Vec<&'a str>,
}

/// What was edited, and where, before the line and the text are looked up.
struct Site {
    subject: String,
    spans: [Option<Option<Span>>; 2],
    rules: [Option<RuleId>; 2],
}

impl<'a> Tracer<'a> {
    pub fn new(graphs: [&'a Graph; 2], pieces: &'a [Pieces; 2]) -> Self {
        let [old, new] = graphs.map(|graph| &graph.sources);
        let before: BTreeMap<&str, Span> = old.helpers.iter().map(|(name, span)| (name.as_str(), *span)).collect();
        let helpers = new.helpers.iter().filter_map(|(name, span)| {
            let spans = [*before.get(name.as_str())?, *span];
            if same_words(text(old, spans[OLD]), text(new, spans[NEW])) {
                return None;
            }
            let (mut users, mut next) = (vec![name.as_str()], 0);
            while let Some(&used) = users.get(next) {
                for (user, _) in new.helpers.iter().filter(|(_, span)| mentions(text(new, *span), used)) {
                    users.extend((!users.contains(&user.as_str())).then_some(user.as_str()));
                }
                next += 1;
            }
            Some(EditedHelper { name, spans, users })
        });
        Self { graphs, pieces, helpers: helpers.collect() }
    }

    /// One for each place in the files, in their order.
    pub fn causes(&self, edited: &[(&Key, Gap)]) -> Vec<Cause> {
        let mut causes: IndexMap<_, Cause> = IndexMap::new();
        // An edit to several steps is named after the one that was read first.
        let mut edited = edited.to_vec();
        edited.sort_by_cached_key(|(key, _)| [NEW, OLD].map(|side| self.own_steps(key, side).first().copied()));
        for (key, gap) in edited {
            let steps = [OLD, NEW].map(|side| self.own_steps(key, side));
            for site in self.sites(key, &steps) {
                // Steps that were written as one, such as the two ways through a door, are one edit.
                let is_shared = key.0 == PieceKind::Steps && site.spans.iter().flatten().all(Option::is_some);
                let cause = causes.entry((site.spans, (!is_shared).then_some(key))).or_insert_with(|| Cause {
                    edit: self.edit(site),
                    keys: Vec::new(),
                    gaps: Vec::new(),
                    steps: Default::default(),
                });
                cause.keys.push(key.clone());
                cause.gaps.push(gap);
                cause.steps.iter_mut().zip(&steps).for_each(|(all, own)| all.extend(own));
            }
        }
        let mut causes: Vec<Cause> = causes.into_values().collect();
        causes.sort_by(|one, other| (&one.edit.file, one.edit.line).cmp(&(&other.edit.file, other.edit.line)));
        causes
    }

    /// The piece's steps on one side, less those that the other side has word for word, unless that is all of both.
    fn own_steps(&self, key: &Key, side: usize) -> Vec<StepId> {
        let Some(piece) = self.pieces[side].pieces.get(key) else { return Vec::new() };
        let others: &[Way] = self.pieces[1 - side].ways(key);
        let is_alike = piece.ways.iter().all(|way| others.contains(way)) && others.len() <= piece.ways.len();
        let own = piece.steps.iter().zip(&piece.ways).filter(|(_, way)| is_alike || !others.contains(way));
        own.map(|(&step, _)| step).collect()
    }

    fn sites(&self, key: &Key, steps: &[Vec<StepId>; 2]) -> Vec<Site> {
        let pieces = self.pieces.each_ref().map(|pieces| pieces.pieces.get(key));
        let steps = [OLD, NEW].map(|side| steps[side].first().map(|&step| &self.graphs[side].steps[step]));
        let spans = [OLD, NEW].map(|side| match key.0 {
            PieceKind::Steps => Some(steps[side]?.span.or(pieces[side]?.span)),
            _ => Some(pieces[side]?.span),
        });
        if let [Some(Some(old)), Some(Some(new))] = spans {
            let [old, new] = [text(&self.graphs[OLD].sources, old), text(&self.graphs[NEW].sources, new)];
            let is_used = |helper: &&EditedHelper| helper.users.iter().any(|user| mentions(new, user));
            let site = |helper: &EditedHelper| Site {
                subject: format!("the helper {}", helper.name),
                spans: helper.spans.map(|span| Some(Some(span))),
                rules: [None; 2],
            };
            let sites: Vec<Site> = self.helpers.iter().filter(is_used).map(site).collect();
            if same_words(old, new) && !sites.is_empty() {
                return sites;
            }
        }
        let rules = [OLD, NEW].map(|side| match key.0 {
            PieceKind::Goal => Some(self.graphs[side].goal),
            _ => steps[side].map(|step| step.req),
        });
        let spans = if key.0 == PieceKind::Steps || key.0 == PieceKind::Goal || pieces.iter().all(Option::is_none) {
            spans
        } else {
            spans.map(|span| span.map(|span| span.map(|span| Span { end: span.start, ..span })))
        };
        vec![Site { subject: key.1.clone(), spans, rules }]
    }

    fn edit(&self, Site { subject, spans, rules }: Site) -> RuleEdit {
        let (edit, side) = match spans {
            [None, _] => (EditKind::Added, NEW),
            [_, None] => (EditKind::Removed, OLD),
            _ => (EditKind::Changed, NEW),
        };
        let written = [OLD, NEW].map(|side| {
            let text = text(&self.graphs[side].sources, spans[side]??);
            // A rule that is a tree of JSON, or a step that has none, reads better in the rule language.
            let is_prose = !text.is_empty() && !text.starts_with('{') && rules[side] != Some(RuleId::TRUE);
            is_prose.then(|| text.split_whitespace().collect::<Vec<_>>().join(" "))
        });
        let spelled = [OLD, NEW].map(|side| rules[side].map(|rule| RuleText::new(self.graphs[side]).at_length(rule)));
        let mut texts = [OLD, NEW].map(|side| written[side].clone().or_else(|| spelled[side].clone()));
        if texts[OLD] == texts[NEW] {
            texts = if spelled[OLD] == spelled[NEW] { [None, None] } else { spelled };
        }
        let (sources, span, [old, new]) = (&self.graphs[side].sources, spans[side].flatten(), texts);
        let (file, line) = span.map(|span| (sources.path(span).to_owned(), sources.line(span))).unzip();
        RuleEdit { subject: subject.replace('\0', " #"), edit, file, line, old, new }
    }
}

fn text(sources: &Sources, span: Span) -> &str {
    sources.files[span.file].text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

fn same_words(one: &str, other: &str) -> bool {
    one == other || one.split_whitespace().eq(other.split_whitespace())
}

fn mentions(text: &str, name: &str) -> bool {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter))
}
