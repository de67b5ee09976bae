//! Digests of a game's whole logic, which a snapshot stores in place of its steps.
//!
//! A digest depends on meaning alone: not on how a rule is written, nor on the order in which anything was read. A rule
//! is a multilinear polynomial in its tests, and its digest is that polynomial's value at a pseudo-random point, modulo
//! a prime (Blum, Chandra and Wegman's test for the equivalence of Boolean graphs). Rules of `n` tests that differ get
//! the same value with a chance of at most `n` in 2^61. A rule that is over budget is digested as it is written.
//!
//! Everything here is a part of the snapshot format.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use rayon::prelude::*;
use sha2::{Digest as _, Sha256};

use super::answer::{EditKind, RuleEdit};
use super::edits::{NEW, OLD};
use super::logic::{Logic, variant_subject};
use super::meaning::{Meanings, Way};
use super::pieces::{Key, PieceKind};
use super::terms::{Cost, Op, Term, TermId};
use crate::analysis::Error;
use crate::flood::{Diagram, Variable};
use crate::model::{Arith, Compare};

const PRIME: u128 = (1 << 61) - 1;

#[derive(Clone, Debug, Default)]
pub struct Digests {
    /// For each spot, of all that is written there.
    pub spots: BTreeMap<String, Digest>,
    /// For each piece that belongs to no spot.
    pub declarations: BTreeMap<String, Digest>,
}

#[derive(Clone, Debug, Default)]
pub struct Digest {
    pub whole: u64,
    /// A byte of the digest of each of a spot's pieces, sorted. They tell which were edited, and prove nothing.
    pub tags: Vec<u8>,
    /// The pieces themselves, if it was made from a game and not read from a file.
    pieces: Vec<Digested>,
}

#[derive(Clone, Debug)]
struct Digested {
    key: Key,
    digest: u64,
    spot: Option<String>,
    /// The file and the line.
    place: Option<(String, usize)>,
}

impl Digests {
    pub fn of(logic: &Logic<'_>) -> Result<Self, Error> {
        let _span = tracing::info_span!("digests").entered();
        let sets = [Vec::new()].into_iter().chain(logic.variants.iter().cloned()).collect::<Vec<_>>();
        let mut readings =
            sets.par_iter().map(|set| digested(logic, set)).collect::<Result<Vec<_>, Error>>()?.into_iter();
        let (mut digests, default) = (Self::default(), readings.next().unwrap_or_default());
        // Only what differs from the default goes into a variant's digest, so that most edits leave that as it is.
        for (set, pieces) in logic.variants.iter().zip(readings) {
            let [own, other] = [&pieces, &default]
                .map(|all| all.iter().map(|one| one.digest).collect::<std::collections::BTreeSet<_>>());
            let whole = unordered("variant", own.symmetric_difference(&other).copied().collect());
            digests.declarations.insert(variant_subject(set), Digest::new(whole, Vec::new()));
        }
        for piece in default {
            let group = match &piece.spot {
                Some(spot) => digests.spots.entry(spot.clone()),
                None => digests.declarations.entry(piece.key.1.clone()),
            };
            group.or_default().pieces.push(piece);
        }
        for group in
            digests.spots.values_mut().chain(digests.declarations.values_mut()).filter(|one| !one.pieces.is_empty())
        {
            group.whole = unordered("group", group.pieces.iter().map(|piece| piece.digest).collect());
        }
        for spot in digests.spots.values_mut() {
            spot.tags = spot.listed().map(Digested::tag).collect();
            spot.tags.sort_unstable();
        }
        Ok(digests)
    }

    /// What differs, as closely as digests can tell.
    pub fn edits(sides: [&Self; 2]) -> Vec<RuleEdit> {
        let mut edits = Vec::new();
        for (name, sides) in differing(sides.map(|side| &side.declarations)) {
            let piece = sides.iter().rev().flatten().find_map(|side| side.pieces.first());
            edits.push(edit(name.clone(), EditKind::of(&sides), piece));
        }
        for (name, sides) in differing(sides.map(|side| &side.spots)) {
            let [Some(old), Some(new)] = sides else {
                let piece = sides.iter().flatten().find_map(|side| side.pieces.first());
                edits.push(edit(format!("the spot {name}"), EditKind::of(&sides), piece));
                continue;
            };
            let own = if new.pieces.is_empty() { OLD } else { NEW };
            let (mut unmatched, mut named) = ([old, new][1 - own].tags.clone(), Vec::new());
            for piece in [old, new][own].listed() {
                match unmatched.iter().position(|&tag| tag == piece.tag()) {
                    Some(index) => _ = unmatched.remove(index),
                    None => named.push(piece),
                }
            }
            let kind = if unmatched.is_empty() { [EditKind::Removed, EditKind::Added][own] } else { EditKind::Changed };
            edits.extend(named.iter().map(|&piece| edit(piece.key.1.clone(), kind, Some(piece))));
            if named.is_empty() || unmatched.len() > named.len() {
                let is_gone = unmatched.len() > named.len() && !(old.pieces.is_empty() && new.pieces.is_empty());
                let (subject, kind) = match is_gone {
                    true => (format!("a step at {name}"), [EditKind::Added, EditKind::Removed][own]),
                    false => (format!("what is at {name}"), EditKind::Changed),
                };
                edits.push(edit(subject, kind, [old, new][own].pieces.last()));
            }
        }
        edits
    }
}

impl Digest {
    pub fn new(whole: u64, tags: Vec<u8>) -> Self {
        Self { whole, tags, pieces: Vec::new() }
    }

    fn listed(&self) -> impl Iterator<Item = &Digested> {
        self.pieces.iter().filter(|piece| piece.key.0 != PieceKind::Quiet)
    }
}

impl Digested {
    fn tag(&self) -> u8 {
        self.digest as u8
    }
}

fn differing(tables: [&BTreeMap<String, Digest>; 2]) -> BTreeMap<&String, [Option<&Digest>; 2]> {
    let each = tables.iter().flat_map(|table| table.keys()).map(|name| (name, tables.map(|table| table.get(name))));
    each.filter(|(_, [old, new])| old.map(|old| old.whole) != new.map(|new| new.whole)).collect()
}

fn edit(subject: String, kind: EditKind, piece: Option<&Digested>) -> RuleEdit {
    let (file, line) = piece.and_then(|piece| piece.place.clone()).unzip();
    RuleEdit { file, line, ..RuleEdit::new(subject.replace('\0', " #"), kind) }
}

fn digested(logic: &Logic<'_>, variants: &[(String, String)]) -> Result<Vec<Digested>, Error> {
    let (graph, mut digester) = (logic.graph(variants)?, Digester::default());
    let pieces = logic.pieces(&graph, &mut digester.meanings.terms).pieces;
    let breaks = |text: &str| text.match_indices('\n').map(|(at, _)| at as u32).collect();
    let breaks: Vec<Vec<u32>> = graph.sources.files.iter().map(|file| breaks(&file.text)).collect();
    let each = pieces.into_iter().filter_map(|(key, piece)| {
        let digest = hash(&key.1, &[digester.ways(&piece.ways)?]);
        let place = piece.sources[0].span.map(|span| {
            (graph.sources.path(span).to_owned(), 1 + breaks[span.file.index()].partition_point(|&at| at < span.start))
        });
        Some(Digested { key, digest, spot: piece.spot, place })
    });
    Ok(each.collect())
}

/// The first eight bytes of the SHA-256 of the name's length, the name and the parts, all little-endian.
fn hash(name: &str, parts: &[u64]) -> u64 {
    let mut hasher = Sha256::new().chain_update((name.len() as u64).to_le_bytes()).chain_update(name);
    parts.iter().for_each(|part| hasher.update(part.to_le_bytes()));
    hasher.finalize()[..8].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn unordered(name: &str, mut parts: Vec<u64>) -> u64 {
    parts.sort_unstable();
    hash(name, &parts)
}

#[derive(Default)]
struct Digester {
    meanings: Meanings,
    terms: HashMap<TermId, u64>,
    rules: HashMap<Diagram, u64>,
    tests: HashMap<(Variable, u32), u128>,
}

impl Digester {
    /// `None` if none of them can ever be taken, which is as if there were none.
    fn ways(&mut self, ways: &[Way]) -> Option<u64> {
        let Some(outcomes) = self.meanings.outcomes(ways) else {
            let each = ways.iter().map(|way| hash("way", &[self.term(way.req), self.term(way.rest)]));
            return Some(unordered("as written", each.collect()));
        };
        let outcome = |((rest, cost), when)| hash("outcome", &[self.term(rest), self.cost(cost), self.rule(when)]);
        let each: Vec<u64> = outcomes.into_iter().map(outcome).collect();
        (!each.is_empty()).then(|| unordered("outcomes", each))
    }

    fn cost(&mut self, cost: Cost) -> u64 {
        hash("cost", &[cost.health.to_bits().into(), cost.unscaled.map_or(0, |sum| self.term(sum))])
    }

    fn term(&mut self, term: TermId) -> u64 {
        if let Some(&known) = self.terms.get(&term) {
            return known;
        }
        let digest = match self.meanings.terms[term].clone() {
            Term::Number(number) => hash("number", &[number.cast_unsigned().into()]),
            Term::Label(name) => hash("label", &[hash(&name, &[])]),
            Term::Setting(name) => hash("setting", &[hash(&name, &[])]),
            Term::Harm(cost) => self.cost(cost),
            Term::Costs(costs) => {
                let each = costs.into_iter().map(|(cost, when)| hash("at cost", &[self.cost(cost), self.rule(when)]));
                unordered("costs", each.collect())
            }
            Term::Node(op, operands) => {
                let is_sum = |&operand: &TermId| op == Op::All && self.meanings.terms.harms(operand);
                let free =
                    if op.commutes() { operands.iter().take_while(|operand| !is_sum(operand)).count() } else { 0 };
                let mut each: Vec<u64> = operands.into_iter().map(|operand| self.term(operand)).collect();
                each[..free].sort_unstable();
                hash(name_of(op), &each)
            }
        };
        *self.terms.entry(term).or_insert(digest)
    }

    /// A node is `low + test * (high - passed)`, where `passed` is what `low` comes to when the node's test holds.
    fn rule(&mut self, rule: Diagram) -> u64 {
        if rule.is_constant() {
            return (rule == Diagram::ALWAYS).into();
        }
        if let Some(&known) = self.rules.get(&rule) {
            return known;
        }
        let tests = self.meanings.diagrams.list(rule).tests;
        let mut values: Vec<u128> = vec![0, 1];
        for test in &tests {
            let below =
                test.low.checked_sub(2).map(|index| tests[index]).filter(|below| below.variable == test.variable);
            let passed = below.map_or(test.low, |below| below.high);
            let change = self.test(test.variable, test.least) * (PRIME + values[test.high] - values[passed]);
            values.push((values[test.low] + change) % PRIME);
        }
        *self.rules.entry(rule).or_insert(values[values.len() - 1] as u64)
    }

    fn test(&mut self, variable: Variable, least: u32) -> u128 {
        if let Some(&known) = self.tests.get(&(variable, least)) {
            return known;
        }
        let counted = match self.meanings.term_of(variable) {
            Some(term) => self.term(term),
            None => hash("item", &[hash(&self.meanings.diagrams.name(variable), &[])]),
        };
        *self.tests.entry((variable, least)).or_insert(u128::from(hash("test", &[counted, least.into()])) % PRIME)
    }
}

fn name_of(op: Op) -> &'static str {
    match op {
        Op::All => "and",
        Op::Any => "or",
        Op::Not => "not",
        Op::Survives => "in place",
        Op::Compare(Compare::Eq) => "==",
        Op::Compare(Compare::Ne) => "!=",
        Op::Compare(Compare::Lt) => "<",
        Op::Compare(Compare::Le) => "<=",
        Op::Compare(Compare::Gt) => ">",
        Op::Compare(Compare::Ge) => ">=",
        Op::Count => "count",
        Op::Once => "once",
        Op::Arith(Arith::Add) => "+",
        Op::Arith(Arith::Sub) => "-",
        Op::Arith(Arith::Mul) => "*",
        Op::Arith(Arith::Div) => "/",
        Op::Arith(Arith::Min) => "min",
        Op::Arith(Arith::Max) => "max",
        Op::Arith(Arith::BitAnd) => "&",
        Op::If => "if",
        Op::Sequence => "sequence",
        Op::Test(name) | Op::Other(name) | Op::Bag(name) => name,
    }
}
