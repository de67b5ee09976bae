//! A game's whole logic: what its files mean under every setting, whichever were given.
//!
//! Comparing two of them piece by piece is what proves that nothing changed. A graph file or a logic-graph folder is
//! taken from its graph, which keeps settings open, once for each choice of rule variants. A randomizer's graph holds
//! one seed's logic only, so it is taken from its reader's definitions.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::answer::{EditKind, RuleEdit};
use super::edits::{Cause, NEW, OLD, Tracer, mentions, users_of};
use super::harmless;
use super::meaning::{Gap, Meanings};
use super::pieces::{Key, Piece, PieceKind, Pieces};
use super::renames::Renames;
use super::terms::Terms;
use crate::analysis::origin::Origin;
use crate::analysis::{Error, Game, Options};
use crate::model::{Assignments, Definition, Graph, Scope, Sources};
use crate::read::LoadOptions;

/// With more combinations of rule variants than this, the files are compared as text.
const MAX_VARIANTS: usize = 64;

pub struct Logic<'a> {
    /// With no setting given, unless it has definitions.
    game: Cow<'a, Game>,
    /// The other files that it was read with, as text.
    files: Vec<Definition>,
    /// Each other choice of rule variants.
    pub variants: Vec<Assignments>,
}

/// What differs between two logics.
#[derive(Default)]
pub struct Comparison {
    pub edits: Vec<Cause>,
    /// The edits that a diff shows in other ways, such as an added spot or a moved item.
    pub quiet: Vec<RuleEdit>,
    /// Whether all of them are proved to change nothing.
    pub is_harmless: bool,
}

impl<'a> Logic<'a> {
    pub fn read(origin: &Origin) -> Result<Self, Error> {
        let options = LoadOptions { keep_switches: true, memo: Some(Default::default()), ..origin.options.clone() };
        Self::new(Cow::Owned(origin.read(&options)?))
    }

    pub fn of(game: &'a Game) -> Result<Self, Error> {
        if game.origin.options.keep_switches { Self::new(Cow::Borrowed(game)) } else { Self::read(&game.origin) }
    }

    fn new(mut game: Cow<'a, Game>) -> Result<Self, Error> {
        let (mut files, given) = (other_files(&game), &game.origin.options);
        if !game.graph.sources.definitions.is_empty() {
            return Ok(Self { game, files, variants: Vec::new() });
        }
        if given.settings.is_some() || given.placement.is_some() || given.tricks.is_some() || !given.set.is_empty() {
            let bare = LoadOptions { settings: None, placement: None, tricks: None, set: Vec::new(), ..given.clone() };
            game = Cow::Owned(game.origin.read(&bare)?);
        }
        let variants = variants(&game.graph).unwrap_or_else(|| {
            files.extend(game.graph.sources.files.iter().map(|file| as_text(file_subject(&file.path), &file.text)));
            Vec::new()
        });
        Ok(Self { game, files, variants })
    }

    /// With no `variants`, it has the default ones.
    pub fn graph(&self, variants: &[(String, String)]) -> Result<Cow<'_, Graph>, Error> {
        Ok(match variants {
            [] => Cow::Borrowed(&self.game.graph),
            _ => Cow::Owned(self.game.origin.read_with(variants)?.graph),
        })
    }

    /// `graph` is one of its own.
    pub fn pieces(&self, graph: &Graph, terms: &mut Terms) -> Pieces {
        let definitions = &graph.sources.definitions;
        let mut pieces =
            if definitions.is_empty() { Pieces::with_declarations(graph, terms) } else { Pieces::default() };
        pieces.add_definitions(definitions, terms);
        pieces.add_definitions(&self.files, terms);
        pieces
    }
}

/// The old version goes by its new names.
pub fn compare(games: [&Game; 2], renames: &Renames, options: &Options) -> Result<Comparison, Error> {
    let _span = tracing::info_span!("logic").entered();
    let (old, new) = rayon::join(|| Logic::of(games[OLD]), || Logic::of(games[NEW]));
    let logics @ [old, new] = [&old?, &new?];
    if old.game.graph.sources.definitions.is_empty() != new.game.graph.sources.definitions.is_empty() {
        let edit = RuleEdit::new("the randomizer's logic under other settings".to_owned(), EditKind::Changed);
        return Ok(Comparison { quiet: vec![edit], ..Comparison::default() });
    }
    let Options { start, after, context, avoid, goal, .. } = options;
    let is_own_game = start.is_none() && after.is_none() && goal.is_none() && context.is_empty() && avoid.is_empty();
    let under = |variants: &[(String, String)]| {
        let (before, after) = rayon::join(|| old.graph(variants), || new.graph(variants));
        let (mut before, after) = (before?, after?);
        if !renames.is_empty() {
            renames.apply(before.to_mut());
        }
        Ok(compare_graphs(logics, [&before, &after], is_own_game))
    };
    let mut whole = under(&[])?;
    // The variants are skipped if no file was edited, or if the default comparison has already failed to prove the
    // edits harmless and no edited file names a rule with variants. So "harmless" never rests on a skipped variant.
    let sources = logics.map(|logic| &logic.game.graph.sources);
    let are_needless = [[OLD, NEW], [NEW, OLD]].into_iter().all(|[own, other]| {
        let mut edited =
            sources[own].files.iter().filter(|file| sources[other].files.iter().all(|same| same.text != file.text));
        edited.all(|file| !whole.is_harmless && !names_a_variant(sources[own], &file.text))
    });
    let each = new.variants.par_iter().filter(|set| !are_needless && old.variants.contains(set)).map(|set| under(set));
    for Comparison { mut edits, mut quiet, is_harmless } in each.collect::<Result<Vec<_>, Error>>()? {
        edits.retain(|cause| whole.edits.iter().all(|known| known.edit != cause.edit));
        quiet.retain(|edit| !whole.quiet.contains(edit));
        whole.edits.append(&mut edits);
        whole.quiet.append(&mut quiet);
        whole.is_harmless &= is_harmless;
    }
    for (own, other, kind) in [(old, new, EditKind::Removed), (new, old, EditKind::Added)] {
        for set in own.variants.iter().filter(|set| set.len() == 1 && !other.variants.contains(set)) {
            whole.edits.push(Cause::new(RuleEdit::new(variant_subject(set), kind)));
            whole.is_harmless = false;
        }
    }
    Ok(whole)
}

fn compare_graphs(logics: [&Logic<'_>; 2], graphs: [&Graph; 2], is_own_game: bool) -> Comparison {
    let mut meanings = Meanings::default();
    let pieces = [OLD, NEW].map(|side| logics[side].pieces(graphs[side], &mut meanings.terms));
    let mut edited: Vec<(&Key, Gap)> = Vec::new();
    for key in pieces[OLD].keys_with(&pieces[NEW]) {
        let gap = meanings.gap(pieces[OLD].ways(key), pieces[NEW].ways(key));
        if gap != Gap::NONE {
            edited.push((key, gap));
        }
    }
    let is_harmless = harmless::prove(graphs, &pieces, &edited, is_own_game, &mut meanings);
    let spots = pieces
        .each_ref()
        .map(|all| all.pieces.values().filter_map(|piece| piece.spot.as_ref()).collect::<BTreeSet<_>>());
    // The plain properties of a spot that was added or removed say no more than that it was.
    let is_implied = |piece: &Piece| {
        piece.spot.as_ref().is_some_and(|spot| spots.iter().any(|spots| !spots.contains(spot)))
            && piece.to.is_none()
            && piece.sources.iter().all(|source| source.value.is_some())
    };
    let is_quiet =
        |key: &Key| key.0 == PieceKind::Quiet || pieces.iter().filter_map(|all| all.pieces.get(key)).all(is_implied);
    let (quiet, listed): (Vec<_>, Vec<_>) = edited.into_iter().partition(|(key, _)| is_quiet(key));
    let tracer = Tracer::new(graphs, &pieces, &meanings.terms);
    let quiet = tracer.causes(&quiet).into_iter().map(|cause| cause.edit).collect();
    Comparison { edits: tracer.causes(&listed), quiet, is_harmless }
}

/// Whether `text` names a rule that has variants, or a helper that uses one.
fn names_a_variant(sources: &Sources, text: &str) -> bool {
    let rules = sources.alternatives.iter().flat_map(|alternative| &alternative.set);
    rules.flat_map(|(rule, _)| users_of(sources, rule)).any(|helper| mentions(text, helper))
}

pub fn variant_subject(set: &[(String, String)]) -> String {
    let each: Vec<String> = set.iter().map(|(rule, variant)| format!("{rule}={variant}")).collect();
    format!("the rule variant {}", each.join(", "))
}

/// Every combination but the default one, unless there are too many.
fn variants(graph: &Graph) -> Option<Vec<Assignments>> {
    let mut choices: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
    for (rule, variant) in graph.sources.alternatives.iter().flat_map(|alternative| &alternative.set) {
        choices.entry(rule).or_default().push(variant);
    }
    let mut sets = vec![Assignments::new()];
    for (rule, variants) in choices {
        for set in sets.clone() {
            sets.extend(variants.iter().map(|&variant| [&set[..], &[(rule.clone(), variant.clone())]].concat()));
        }
        if sets.len() > MAX_VARIANTS {
            return None;
        }
    }
    Some(sets.split_off(1))
}

/// The seed, the settings and the placement, and each file of a randomizer in which its reader found no definition.
fn other_files(game: &Game) -> Vec<Definition> {
    let (sources, options) = (&game.graph.sources, &game.origin.options);
    let spans = sources.definitions.iter().filter_map(|one| one.span).chain(sources.helpers.iter().map(|one| one.1));
    let defining: BTreeSet<&str> = spans.map(|span| sources.path(span)).collect();
    let given = [
        ("the spoiler", &options.spoiler),
        ("the settings file", &options.settings),
        ("the placement", &options.placement),
    ];
    let subject = |path: &str| match given.iter().find(|(_, given)| given.as_deref() == Some(Path::new(path))) {
        Some(&(role, _)) => Some(role.to_owned()),
        None if sources.definitions.is_empty() || defining.contains(path) => None,
        None => Some(file_subject(path)),
    };
    sources.files.iter().filter_map(|file| Some(as_text(subject(&file.path)?, &file.text))).collect()
}

fn file_subject(path: &str) -> String {
    format!("the file {}", Path::new(path).file_name().unwrap_or_default().display())
}

/// Line ends are not compared, since Git may change them.
fn as_text(subject: String, text: &str) -> Definition {
    Definition::value(subject, Scope::Game, None, text.trim_end().replace("\r\n", "\n"))
}
