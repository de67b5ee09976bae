//! Finds the pieces of two graphs that mean something else, and the text that was edited to make them so.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use indexmap::IndexMap;

use super::answer::{Direction, EditKind, RuleEdit};
use super::meaning::{Gap, Meanings, Way};
use super::pieces::{Key, PieceKind, Pieces, STEP_PARTS, Source, fixed, setting_subject};
use super::terms::{Op, Term, Terms, Values};
use crate::analysis::rule_text::RuleText;
use crate::flood::Diagram;
use crate::model::{Clause, Graph, RuleId, Sources, Span, StepId};

/// Arrays of two hold the old version's, then the new one's.
pub const OLD: usize = 0;
pub const NEW: usize = 1;

/// An edit, and what it does to the steps.
#[derive(Clone)]
pub struct Cause {
    pub edit: RuleEdit,
    pub keys: Vec<Key>,
    pub gaps: Vec<Gap>,
    pub steps: [Vec<StepId>; 2],
    /// The file and offset of its rule in each version.
    positions: Vec<(usize, String, u32)>,
    /// The spots that its pieces belong to or lead to.
    spots: Vec<String>,
    /// The settings that its pieces read.
    pub settings: Vec<String>,
    /// Which of the edits to the whole logic it is, once it is [attributed](Edits::attributed).
    pub index: Option<usize>,
}

/// What differs between two graphs under their own settings.
pub struct Edits {
    pub meanings: Meanings,
    pub causes: Vec<Cause>,
    /// Whether every piece means the same in both.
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
        let causes = Tracer::new(graphs, &pieces, &meanings.terms).causes(&edited);
        Self { meanings, causes, same }
    }

    /// Puts each cause down to those of the edits to the whole logic that it follows from: the same rule, or else a
    /// setting that it reads, a property of its spots, or any declaration.
    pub fn attributed(self, logic: &[Cause]) -> Self {
        let (mut by_subject, mut by_position, mut by_spot) = (HashMap::new(), HashMap::new(), HashMap::new());
        let mut declarations = Vec::new();
        for (index, cause) in logic.iter().enumerate() {
            by_subject.extend(cause.keys.iter().map(|(_, subject)| (subject, index)).filter(|_| !cause.is_helper()));
            by_subject.insert(&cause.edit.subject, index);
            by_position.extend(cause.positions.iter().map(|position| (position, index)));
            match &cause.spots[..] {
                [] => declarations.push(index),
                [spot] if cause.steps.iter().all(Vec::is_empty) => {
                    by_spot.entry(spot).or_insert_with(Vec::new).push(index)
                }
                _ => {}
            }
        }
        let (mut merged, mut others): (BTreeMap<usize, Cause>, Vec<Cause>) = Default::default();
        for cause in self.causes {
            let same = cause.positions.iter().find_map(|position| by_position.get(position));
            let same = by_subject.get(&cause.edit.subject).or(same).copied();
            let settings = cause.settings.iter().filter_map(|name| by_subject.get(&setting_subject(name)).copied());
            let near = cause.spots.iter().filter_map(|spot| by_spot.get(spot)).flatten().copied();
            let choices = [Vec::from_iter(same), settings.collect(), near.collect(), declarations.clone()];
            let Some(indices) = choices.into_iter().find(|indices| !indices.is_empty()) else {
                others.push(cause);
                continue;
            };
            for index in indices {
                let empty = || Cause { index: Some(index), ..Cause::new(logic[index].edit.clone()) };
                let own = merged.entry(index).or_insert_with(empty);
                own.keys.extend_from_slice(&cause.keys);
                own.gaps.extend_from_slice(&cause.gaps);
                own.settings.extend_from_slice(&cause.settings);
                own.steps.iter_mut().zip(&cause.steps).for_each(|(all, steps)| all.extend(steps));
            }
        }
        Self { causes: merged.into_values().chain(others).collect(), ..self }
    }
}

const HELPER: &str = "the helper ";

impl Cause {
    pub fn new(edit: RuleEdit) -> Self {
        let (keys, gaps, steps, positions, spots, settings, index) = Default::default();
        Self { edit, keys, gaps, steps, positions, spots, settings, index }
    }

    fn is_helper(&self) -> bool {
        self.edit.subject.starts_with(HELPER)
    }
}

/// Traces pieces to the text that was edited.
pub struct Tracer<'a> {
    graphs: [&'a Graph; 2],
    pieces: &'a [Pieces; 2],
    terms: &'a Terms,
    helpers: Vec<EditedHelper<'a>>,
    /// The rules that each version's reader listed as definitions.
    clauses: [HashMap<Span, &'a Clause>; 2],
}

struct EditedHelper<'a> {
    name: &'a str,
    spans: [Span; 2],
    users: Vec<&'a str>,
}

/// What was edited, and where, before the line and the text are looked up.
struct Site {
    subject: String,
    sources: [Option<Source>; 2],
    rules: [Option<RuleId>; 2],
    /// Whether it has a text of its own, which other pieces may share.
    is_written: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(graphs: [&'a Graph; 2], pieces: &'a [Pieces; 2], terms: &'a Terms) -> Self {
        let clauses = graphs.map(|graph| {
            graph.sources.definitions.iter().filter_map(|one| Some((one.span?, one.rule.as_deref()?))).collect()
        });
        let mut tracer = Self { graphs, pieces, terms, helpers: Vec::new(), clauses };
        let [old, new] = graphs.map(|graph| &graph.sources);
        let before: BTreeMap<&str, Span> = old.helpers.iter().map(|(name, span)| (name.as_str(), *span)).collect();
        let helpers = new.helpers.iter().filter_map(|(name, span)| {
            let spans = [*before.get(name.as_str())?, *span];
            if tracer.reads_alike(spans) {
                return None;
            }
            Some(EditedHelper { name, spans, users: users_of(new, name) })
        });
        tracer.helpers = helpers.collect();
        tracer
    }

    /// One for each place in the files, in their order.
    pub fn causes(&self, edited: &[(&Key, Gap)]) -> Vec<Cause> {
        let mut causes: IndexMap<_, Cause> = IndexMap::new();
        // An edit to several steps is named after the one that was read first.
        let mut edited = edited.to_vec();
        edited.sort_by_cached_key(|(key, _)| {
            [NEW, OLD].map(|side| self.own_ways(key, side).first().map(|way| way.1.step))
        });
        for (key, gap) in edited {
            let own = [OLD, NEW].map(|side| self.own_ways(key, side));
            let ways = own.iter().flatten().flat_map(|(way, _)| [way.req, way.rest]);
            let settings = self.terms.settings(ways);
            let pieces = self.pieces.iter().filter_map(|pieces| pieces.pieces.get(key));
            let spots: Vec<&String> = pieces.flat_map(|piece| piece.spot.iter().chain(&piece.to)).collect();
            for site in self.sites(key, &own) {
                // Steps that were written as one, such as the two ways through a door, are one edit.
                let spans = site.sources.each_ref().map(|source| source.as_ref().map(|source| source.span));
                let cause = causes
                    .entry((spans, (!site.is_written).then_some(key)))
                    .or_insert_with(|| self.cause(site, &own, gap));
                cause.keys.push(key.clone());
                cause.gaps.push(gap);
                cause.settings.extend_from_slice(&settings);
                for spot in &spots {
                    if !cause.spots.contains(spot) {
                        cause.spots.push((*spot).clone());
                    }
                }
                for (steps, own) in cause.steps.iter_mut().zip(&own) {
                    steps.extend(own.iter().filter_map(|(_, source)| source.step));
                }
            }
        }
        let mut causes: Vec<Cause> = causes.into_values().collect();
        causes.sort_by(|one, other| (&one.edit.file, one.edit.line).cmp(&(&other.edit.file, other.edit.line)));
        causes
    }

    /// The piece's ways on one side, less those that the other side has word for word, unless that is all of both.
    fn own_ways(&self, key: &Key, side: usize) -> Vec<(Way, &'a Source)> {
        let Some(piece) = self.pieces[side].pieces.get(key) else { return Vec::new() };
        let others: &[Way] = self.pieces[1 - side].ways(key);
        let is_alike =
            piece.ways.iter().all(|way| others.contains(way)) && others.iter().all(|way| piece.ways.contains(way));
        piece.ways.iter().copied().zip(&piece.sources).filter(|(way, _)| is_alike || !others.contains(way)).collect()
    }

    /// The piece itself unless only its helpers were edited, and those of its helpers that were.
    fn sites(&self, key: &Key, own: &[Vec<(Way, &Source)>; 2]) -> Vec<Site> {
        let sources = own.each_ref().map(|own| own.first().map(|&(_, source)| source.clone()));
        let spans = sources.each_ref().map(|source| source.as_ref().and_then(|source| source.span));
        let mut sites: Vec<Site> = Vec::new();
        if let (PieceKind::Steps, [Some(old), Some(new)]) = (key.0, spans) {
            let written = text(&self.graphs[NEW].sources, new);
            for helper in self.helpers.iter().filter(|helper| helper.users.iter().any(|user| mentions(written, user))) {
                let sources = helper.spans.map(|span| Some(Source { span: Some(span), ..Source::default() }));
                sites.push(Site {
                    subject: format!("{HELPER}{}", helper.name),
                    sources,
                    rules: [None; 2],
                    is_written: true,
                });
            }
            if !sites.is_empty() && self.reads_alike([old, new]) && self.other_parts(own).is_empty() {
                return sites;
            }
        }
        let steps = [OLD, NEW].map(|side| Some(&self.graphs[side].steps[sources[side].as_ref()?.step?]));
        let rules = [OLD, NEW].map(|side| match key.0 {
            PieceKind::Goal => Some(self.graphs[side].goal),
            _ => steps[side].map(|step| step.req),
        });
        // In a randomizer's graph many steps take their rule from one kind of door, which none of them is an edit to.
        let is_borrowed = steps.iter().any(Option::is_some) && !self.clauses[NEW].is_empty();
        let is_written = key.0 == PieceKind::Steps
            && !is_borrowed
            && sources.iter().flatten().all(|source| source.span.is_some())
            && steps.iter().flatten().all(|step| step.span.is_some());
        sites.push(Site { subject: key.1.clone(), sources, rules, is_written });
        sites
    }

    /// Whether the old and the new text are the same but for layout and comments.
    fn reads_alike(&self, spans: [Span; 2]) -> bool {
        let [old, new] = [OLD, NEW].map(|side| text(&self.graphs[side].sources, spans[side]));
        let clauses = [OLD, NEW].map(|side| self.clauses[side].get(&spans[side]));
        old == new
            || old.split_whitespace().eq(new.split_whitespace())
            || matches!(clauses, [Some(old), Some(new)] if old.to_string() == new.to_string())
    }

    /// What differs about a step besides its rule.
    fn other_parts(&self, own: &[Vec<(Way, &Source)>; 2]) -> Vec<String> {
        let parts = own.each_ref().map(|own| match own.first().map(|(way, _)| &self.terms[way.rest]) {
            Some(Term::Node(Op::Other("step"), parts)) => &parts[..],
            _ => &[],
        });
        let differing = STEP_PARTS.iter().zip(parts[OLD].iter().zip(parts[NEW])).filter(|(_, (old, new))| old != new);
        let mut names: Vec<String> = differing.map(|(&name, _)| name.to_owned()).collect();
        names.dedup();
        names
    }

    fn cause(&self, Site { subject, sources, rules, .. }: Site, own: &[Vec<(Way, &Source)>; 2], gap: Gap) -> Cause {
        let mut edit = RuleEdit::new(subject.replace('\0', " #"), EditKind::of(&sources));
        let spans = sources.each_ref().map(|source| source.as_ref().and_then(|source| source.span));
        let side = if edit.edit == EditKind::Removed { OLD } else { NEW };
        let files = &self.graphs[side].sources;
        (edit.file, edit.line) = files.file_and_line(spans[side]);

        let spelled = [OLD, NEW].map(|side| rules[side].map(|rule| RuleText::new(self.graphs[side]).at_length(rule)));
        let is_helper = subject.starts_with(HELPER);
        let mut texts = [OLD, NEW].map(|side| {
            let source = sources[side].as_ref()?;
            let is_rule = is_helper
                || rules[side].is_some_and(|rule| rule != RuleId::TRUE)
                || source.step.is_none() && !self.clauses[side].is_empty();
            let written = || self.written(side, source.span?).filter(|_| is_rule);
            source.value.clone().or_else(written).or_else(|| spelled[side].clone()).filter(|text| !text.is_empty())
        });
        if texts[OLD] == texts[NEW] {
            texts = if spelled[OLD] == spelled[NEW] { [None, None] } else { spelled };
        }
        [edit.old, edit.new] = texts;
        if edit.edit == EditKind::Changed && !is_helper {
            edit.also = self.other_parts(own);
            edit.change = Direction::of(gap.gained != Diagram::NEVER, gap.lost != Diagram::NEVER);
            edit.change.take_if(|change| *change == Direction::Both);
        }
        let position =
            |side: usize| spans[side].map(|span| (side, self.graphs[side].sources.path(span).to_owned(), span.start));
        let is_rule = sources.iter().flatten().all(|source| source.step.is_none() && source.value.is_none())
            || rules.iter().any(Option::is_some);
        let positions =
            [OLD, NEW].into_iter().filter_map(position).filter(|_| is_rule && !self.clauses[NEW].is_empty());
        Cause { positions: positions.collect(), ..Cause::new(edit) }
    }

    /// A rule that is a tree of JSON reads better in the rule language.
    fn written(&self, side: usize, span: Span) -> Option<String> {
        let text = text(&self.graphs[side].sources, span);
        if text.starts_with('{') {
            return self.clauses[side].get(&span).map(ToString::to_string);
        }
        let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        let code = text
            .lines()
            .map(|line| if self.clauses[side].is_empty() { line } else { line.split('#').next().unwrap_or(line) });
        Some(code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
    }
}

fn text(sources: &Sources, span: Span) -> &str {
    sources.files[span.file].text.get(span.start as usize..span.end as usize).unwrap_or_default()
}

/// The helper `name`, and those that use it at any remove.
pub fn users_of<'a>(sources: &'a Sources, name: &'a str) -> Vec<&'a str> {
    let (mut users, mut next) = (vec![name], 0);
    while let Some(&used) = users.get(next) {
        for (user, span) in &sources.helpers {
            if mentions(text(sources, *span), used) && !users.contains(&user.as_str()) {
                users.push(user);
            }
        }
        next += 1;
    }
    users
}

pub fn mentions(text: &str, name: &str) -> bool {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter))
}
