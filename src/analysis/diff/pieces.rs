//! Takes a graph apart into named pieces. Two graphs whose pieces mean the same one by one play alike.
//!
//! Everything that play reads must go into some piece. Durations and coordinates go into none.
//!
//! A snapshot stores digests of the pieces, so their subjects and terms are a part of its format.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hashbrown::HashMap;

use super::meaning::Way;
use super::naming::{NUMBER, Names, Naming};
use super::terms::{Cost, Op, Term, TermId, Terms, Values};
use crate::model::{
    AreaId, Clause, Compare, Definition, EffectId, Graph, ItemId, ItemKind, LocationId, LocationRole, Lock,
    PlacementLimits, Price, SavePoint, Scope, Span, SpotId, Step, StepId, StepKind, VarKind, Withholding,
};
use crate::read::{ITEM_KINDS, ROLES, word_for};

/// What each operand of a step's [`Way::rest`] is called.
pub const STEP_PARTS: [&str; 10] =
    ["spot", "price", "effect", "effect", "effect", "destination", "lock", "location", "location", "item"];

/// The longest value of a definition that is shown.
const MAX_SHOWN: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PieceKind {
    Steps,
    Goal,
    /// A hook, a variable or the like.
    Other,
    /// Something that shows elsewhere in a diff, and so is listed as an edit only if nothing else is.
    Quiet,
}

pub type Key = (PieceKind, String);

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub ways: Vec<Way>,
    /// Where each of `ways` comes from.
    pub sources: Vec<Source>,
    /// The spot that it belongs to, and the one that it leads to.
    pub spot: Option<String>,
    pub to: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub step: Option<StepId>,
    pub span: Option<Span>,
    /// What it says, if it is no rule.
    pub value: Option<String>,
}

#[derive(Default)]
pub struct Pieces {
    pub pieces: BTreeMap<Key, Piece>,
    /// The graph's own settings.
    pub values: Values,
}

impl Pieces {
    /// What play reads.
    pub fn new(graph: &Graph, terms: &mut Terms) -> Self {
        let names = Names::new(graph);
        Taker::new(graph, &names, terms).finish()
    }

    /// What play reads, the settings, and what fill may do.
    pub fn with_declarations(graph: &Graph, terms: &mut Terms) -> Self {
        let names = Names::new(graph);
        let mut taker = Taker::new(graph, &names, terms);
        taker.limits();
        taker.settings();
        taker.finish()
    }

    pub fn add_definitions(&mut self, definitions: &[Definition], terms: &mut Terms) {
        let mut known = HashMap::new();
        for Definition { subject, scope, span, rule, value } in definitions {
            let (spot, to) = match scope {
                Scope::Helper => continue,
                Scope::Game => (None, None),
                Scope::Spot(spot, to) => (Some(spot.clone()), to.clone()),
            };
            let piece = self.pieces.entry((PieceKind::Steps, subject.clone()));
            let piece = piece.or_insert_with(|| Piece { spot, to, ..Piece::default() });
            let req = rule.as_ref().map_or(TermId::TRUE, |rule| clause(rule, terms, &mut known));
            piece.ways.push(Way { req, rest: terms.label(value) });
            let value = rule.is_none().then(|| if value.len() <= MAX_SHOWN { value.clone() } else { String::new() });
            piece.sources.push(Source { step: None, span: *span, value });
        }
    }

    pub fn ways(&self, key: &Key) -> &[Way] {
        self.pieces.get(key).map_or(&[], |piece| &piece.ways)
    }

    /// The keys of the pieces that either has, in order.
    pub fn keys_with<'a>(&'a self, other: &'a Self) -> Vec<&'a Key> {
        let mut keys: Vec<&Key> = self.pieces.keys().chain(other.pieces.keys()).collect();
        keys.sort();
        keys.dedup();
        keys
    }
}

pub fn setting_subject(name: &str) -> String {
    format!("the setting {name}")
}

/// `ways` with their settings fixed, as [`Terms::fixed`] does it, and in order.
pub fn fixed(terms: &mut Terms, ways: &[Way], values: &Values, known: &mut Values) -> Vec<Way> {
    let fix = |way: &Way| Way { req: terms.fixed(way.req, values, known), rest: terms.fixed(way.rest, values, known) };
    let mut ways: Vec<Way> = ways.iter().map(fix).filter(|way| way.req != TermId::FALSE).collect();
    ways.sort_unstable();
    ways
}

/// Helpers are shared, so `known` goes by address.
fn clause(rule: &Arc<Clause>, terms: &mut Terms, known: &mut HashMap<*const Clause, TermId>) -> TermId {
    if let Some(&term) = known.get(&Arc::as_ptr(rule)) {
        return term;
    }
    let (op, operands) = match &**rule {
        Clause::All(operands) => (Op::All, operands.iter().map(|one| clause(one, terms, known)).collect()),
        Clause::Any(operands) => (Op::Any, operands.iter().map(|one| clause(one, terms, known)).collect()),
        Clause::Not(operand) => (Op::Not, vec![clause(operand, terms, known)]),
        Clause::Helper(_, body) => return clause(body, terms, known),
        Clause::Function(name, operand) => {
            (Op::Test("function"), vec![terms.label(name), clause(operand, terms, known)])
        }
        Clause::AtLeast(name, least) => {
            let name = terms.label(name);
            let operands = vec![terms.node(Op::Count, [name]), terms.number((*least).try_into().unwrap_or(i32::MAX))];
            (Op::Compare(Compare::Ge), operands)
        }
        Clause::Damage(kind, amount) => {
            let unscaled = Some(terms.label(format!("{kind}({amount})")));
            return terms.add(Term::Harm(Cost { unscaled, ..Cost::default() }));
        }
    };
    *known.entry(Arc::as_ptr(rule)).or_insert(terms.node(op, operands))
}

struct Taker<'a> {
    naming: Naming<'a>,
    pieces: BTreeMap<Key, Piece>,
}

impl<'a> Taker<'a> {
    fn new(graph: &'a Graph, names: &'a Names, terms: &'a mut Terms) -> Self {
        // Every field is named, so that a new one does not compile until it is given a piece or is found to need none.
        #[rustfmt::skip]
        let Graph {
            exprs: _, areas: _, spots: _, steps: _, anywhere: _, locations: _, locks: _, flags: _, items: _, variables: _,
            settings: _, data: _, start: _, goal: _, saves: _, health: _, alive: _, overdraft: _, withholding: _,
            without: _, pool: _, placement: _, seed_fixes_settings: _, not_modelled: _, tests_include_actions: _,
            // These come from the options or from a randomizer's definitions, or serve only messages and lints.
            ruled_out_tricks: _, lacks_seed: _, other_entries: _, name: _, sources: _, written: _, assumptions: _,
            // The rules of the other steps say what is forced.
            forced: _,
        } = graph;
        let mut taker = Self { naming: Naming::new(graph, names, terms), pieces: BTreeMap::new() };
        graph.steps.iter_enumerated().for_each(|(id, step)| taker.step(id, step));
        let goal = Way { req: taker.naming.rule(graph.goal), rest: TermId::TRUE };
        taker.add((PieceKind::Goal, "the goal".to_owned()), None, goal, Source::default());
        taker.things();
        taker.start();
        taker.saves();
        taker.loose_locks();
        taker.places();
        taker
    }

    fn finish(mut self) -> Pieces {
        let graph = self.naming.graph;
        let value = |(id, setting): (_, &crate::model::Setting)| {
            (self.naming.setting(id), self.naming.constant(&setting.kind, setting.value))
        };
        Pieces { values: graph.settings.iter_enumerated().map(value).collect(), pieces: self.pieces }
    }

    fn add(&mut self, key: Key, spot: Option<SpotId>, way: Way, source: Source) -> &mut Piece {
        let spot = || spot.map(|spot| self.naming.names.spots[spot].clone());
        let piece = self.pieces.entry(key).or_insert_with(|| Piece { spot: spot(), ..Piece::default() });
        piece.ways.push(way);
        piece.sources.push(source);
        piece
    }

    /// Returns its source, for the caller to say more.
    fn fact(
        &mut self,
        kind: PieceKind,
        subject: String,
        spot: Option<SpotId>,
        parts: impl Into<Vec<TermId>>,
    ) -> &mut Source {
        let way = Way { req: TermId::TRUE, rest: self.naming.terms.other("fact", parts) };
        let span = spot.and_then(|spot| self.naming.graph.spots[spot].span);
        let sources = &mut self.add((kind, subject), spot, way, Source { span, ..Source::default() }).sources;
        sources.last_mut().expect("it was just added")
    }

    fn step(&mut self, id: StepId, step: &Step) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        let item = graph.item_of(step);
        if item.is_some_and(|item| self.naming.made_up.get(&item) == Some(&id)) {
            return;
        }
        let target = step.to.and_then(|to| SpotId::from_value(graph.exprs.as_constant(to)?));
        let subject = match (step.kind, step.from, target) {
            (StepKind::Exit | StepKind::Local, Some(from), Some(to)) => {
                format!("{} ==> {}", names.spots[from], names.spots[to])
            }
            _ => step.name.clone(),
        };
        let mut parts = vec![self.naming.spot(step.from), self.prices(&step.prices)];
        parts.extend([step.before, step.effect, step.after].map(|effect| self.naming.effect(effect)));
        parts.push(step.to.map_or(TermId::FALSE, |to| self.naming.value(to, &VarKind::Spot)));
        parts.push(step.lock.map_or(TermId::FALSE, |lock| {
            let Lock { name: _, flag, key, keys, prices } = &graph.locks[lock];
            let keys = self.naming.terms.label(keys.to_string());
            let operands = [self.naming.flag(*flag), self.item(*key), keys, self.prices(prices)];
            self.naming.terms.other("lock", operands)
        }));
        if let Some(location) = step.location().map(|location| &graph.locations[location]) {
            parts.extend([self.naming.flag(location.flag), self.naming.terms.label(word_for(&ROLES, location.role))]);
            let item = self.item(item);
            match location.role {
                LocationRole::Check => {
                    _ = self.fact(PieceKind::Quiet, format!("the item at {subject}"), step.from, [item])
                }
                LocationRole::Event | LocationRole::Automatic => parts.push(item),
            }
        }
        let way = Way { req: self.naming.rule(step.req), rest: self.naming.terms.other("step", parts) };
        let source = Source { step: Some(id), span: step.span.or_else(|| graph.spots[step.from?].span), value: None };
        self.add((PieceKind::Steps, subject), step.from, way, source).to = target.map(|to| names.spots[to].clone());
    }

    fn item(&mut self, item: Option<ItemId>) -> TermId {
        item.map_or(TermId::FALSE, |item| self.naming.item(item))
    }

    fn prices(&mut self, prices: &[Price]) -> TermId {
        let naming = &mut self.naming;
        let each = prices.iter().map(|price| {
            let upfront = price.upfront.filter(|_| naming.graph.overdraft).unwrap_or(price.amount);
            let operands =
                [naming.variable(price.currency), naming.value(price.amount, NUMBER), naming.value(upfront, NUMBER)];
            naming.terms.other("price", operands)
        });
        let each = each.collect();
        naming.terms.bag("prices", each)
    }

    fn things(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        for (id, item) in graph.items.iter_enumerated() {
            let name = &names.items[id];
            if item.has_effect() {
                let collect = self.naming.effect(item.collect);
                self.fact(PieceKind::Other, format!("the effect of collecting {name}"), None, [collect]).span =
                    item.span;
            }
            if item.kind != ItemKind::Pickup && !self.naming.made_up.contains_key(&id) {
                let kind = self.naming.terms.label(word_for(&ITEM_KINDS, item.kind));
                self.fact(PieceKind::Quiet, format!("the kind of {name}"), None, [kind]);
            }
        }
        for (id, variable) in graph.variables.iter_enumerated() {
            let max = variable.kind.max().map_or(TermId::FALSE, |max| self.naming.value(max, NUMBER));
            let parts = [self.naming.constant(&variable.kind, variable.start), max];
            let source = self.fact(PieceKind::Other, format!("the variable ^{}", names.variables[id]), None, parts);
            source.span = variable.span;
            source.value = Some(format!("starts at {}", names.spelled(&variable.kind, variable.start)));
        }
        for lock in &graph.locks {
            let key = self.item(lock.key);
            self.fact(PieceKind::Quiet, format!("the lock {}", names.flags[lock.flag]), None, [key]);
        }
        for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
            for &step in &location.steps {
                self.fact(
                    PieceKind::Quiet,
                    format!("the location {}", graph.steps[step].name),
                    graph.steps[step].from,
                    [],
                );
            }
        }
        let alive = self.naming.rule(graph.alive);
        let health = graph.health.map_or(TermId::FALSE, |health| self.naming.variable(health));
        let [overdraft, withholding] =
            [graph.overdraft.into(), i32::from(graph.withholding == Withholding::GivesNothing)]
                .map(|choice| self.naming.terms.number(choice));
        self.fact(PieceKind::Other, "the rules of play".to_owned(), None, [health, overdraft, withholding, alive]);
    }

    fn start(&mut self) {
        let graph = self.naming.graph;
        let flags = graph.start.flags.iter().map(|&flag| self.naming.flag(flag)).collect();
        let parts = [self.naming.spot(Some(graph.start.spot)), self.naming.terms.bag("flags", flags)];
        self.fact(PieceKind::Other, "the start".to_owned(), None, parts).value =
            Some(graph.spots[graph.start.spot].name.clone());
        let without: Vec<(ItemId, u32)> = graph.without.iter().map(|&item| (item, 1)).collect();
        let [have, held, pool, without] = [&graph.start.have, &graph.start.held, &graph.pool, &without].map(|list| {
            let mut counts: BTreeMap<TermId, u32> = BTreeMap::new();
            for &(item, copies) in list.iter().filter(|&&(_, copies)| copies > 0) {
                let count = counts.entry(self.naming.item(item)).or_default();
                *count = count.saturating_add(copies);
            }
            let terms = &mut *self.naming.terms;
            let entry = |(item, count): (TermId, u32)| {
                let count = terms.label(count.to_string());
                terms.other("copies", [item, count])
            };
            let entries = counts.into_iter().map(entry).collect();
            terms.bag("counts", entries)
        });
        self.fact(PieceKind::Quiet, "the starting items".to_owned(), None, [have, held, pool, without]);
        // The starting items' effects run in the order in which the items were read.
        let had: BTreeSet<ItemId> =
            graph.start.have.iter().filter(|(_, copies)| *copies > 0).map(|&(item, _)| item).collect();
        let mut effects: Vec<EffectId> = had.into_iter().map(|item| graph.items[item].collect).collect();
        effects.retain(|&effect| effect != EffectId::NOTHING);
        if effects.len() > 1 {
            let rounds = self.naming.in_rounds(&effects);
            self.fact(PieceKind::Other, "the effects of the starting items".to_owned(), None, rounds);
        }
    }

    fn saves(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        for &save in &graph.saves {
            let (subject, spot) = match save {
                SavePoint::Spot(spot) => (format!("saving at {}", names.spots[spot]), Some(spot)),
                SavePoint::Step(step) => (format!("saving by {}", graph.step_name(step)), graph.steps[step].from),
            };
            self.fact(PieceKind::Other, subject, spot, []);
        }
    }

    fn loose_locks(&mut self) {
        for lock in &self.naming.graph.placement.locks {
            let parts =
                [self.item(lock.key), self.naming.rule(lock.req), self.naming.terms.label(lock.copies.to_string())];
            self.fact(PieceKind::Other, format!("the lock {} under `fill`", lock.name), None, parts);
        }
    }

    fn limits(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        let PlacementLimits { shuffled, fixed, confined, filler_only, key_items, lockable, locks: _, allows_softlocks } =
            &graph.placement;
        let places =
            |list: &[LocationId]| list.iter().map(|&one| names.flags[graph.locations[one].flag].clone()).collect();
        let mut lists: Vec<(String, Vec<String>)> = vec![
            ("the locations that fill shuffles".to_owned(), places(shuffled)),
            ("the locations that fill leaves alone".to_owned(), places(fixed)),
            ("the locations for filler only".to_owned(), places(filler_only)),
            ("the key items of fill".to_owned(), key_items.iter().map(|&item| names.items[item].clone()).collect()),
            (
                "the passages that design may lock".to_owned(),
                lockable.iter().map(|&ends| graph.passage_name(ends)).collect(),
            ),
        ];
        let choices = [
            (*allows_softlocks, "fill allows softlocks"),
            (graph.seed_fixes_settings, "a seed fixes the settings"),
            (!graph.tests_include_actions, "tests leave out actions"),
            (!graph.not_modelled.is_empty(), "some ways to lose are not modelled"),
        ];
        let chosen = choices.into_iter().filter(|&(is_chosen, _)| is_chosen).map(|(_, text)| text.to_owned());
        lists.push(("how the game is judged".to_owned(), chosen.collect()));
        lists.retain(|(_, list)| !list.is_empty());
        lists.extend(
            confined.iter().map(|(item, only)| (format!("where fill may put {}", names.items[*item]), places(only))),
        );
        for (subject, mut list) in lists {
            list.sort_unstable();
            let parts: Vec<TermId> = list.iter().map(|name| self.naming.terms.label(name)).collect();
            self.fact(PieceKind::Other, subject, None, parts).value = Some(list.join(", "));
        }
    }

    fn settings(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        for (setting, name) in graph.settings.iter().zip(&names.settings) {
            let values = match (&setting.kind, setting.trick) {
                (VarKind::Flag, Some(1)) => "a trick".to_owned(),
                (_, Some(top)) => format!("a trick up to level {top}"),
                (VarKind::Flag, None) => "on or off".to_owned(),
                (VarKind::Integer { .. }, None) => "a number".to_owned(),
                (VarKind::Spot, None) => "a spot".to_owned(),
                (VarKind::Area, None) => "an area".to_owned(),
                (VarKind::Word(words), None) => {
                    format!("one of {}", Vec::from_iter(BTreeSet::from_iter(words.iter().cloned())).join(", "))
                }
            };
            let value = format!("{values}; {} by default", names.spelled(&setting.kind, setting.value));
            let parts = [self.naming.terms.label(&value)];
            self.fact(PieceKind::Other, setting_subject(name), None, parts).value = Some(value);
        }
    }

    /// It comes last, when it is known which areas and data are read.
    fn places(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        let areas = (graph.areas.iter_enumerated()).map(|(id, area)| (&names.areas[id], area.on_entry, None));
        let spots = (graph.spots.iter_enumerated()).map(|(id, spot)| (&names.spots[id], spot.on_entry, Some(id)));
        for (name, hook, spot) in areas.chain(spots).filter(|&(_, hook, _)| hook != EffectId::NOTHING) {
            let parts = [self.naming.effect(hook), self.naming.terms.number(spot.is_some().into())];
            self.fact(PieceKind::Other, format!("the effect of entering {name}"), spot, parts);
        }
        for id in graph.spots.indices() {
            let name = &names.spots[id];
            self.fact(PieceKind::Quiet, format!("the spot {name}"), Some(id), []);
            let matters = |area: &AreaId| {
                graph.areas[*area].on_entry != EffectId::NOTHING || self.naming.areas_read.contains(area)
            };
            let areas: Vec<_> = graph.areas_of(id).filter(matters).collect();
            if !areas.is_empty() {
                let areas: Vec<TermId> =
                    areas.iter().map(|&area| self.naming.terms.label(&names.areas[area])).collect();
                self.fact(PieceKind::Other, format!("the area of {name}"), Some(id), areas);
            }
        }
        for id in self.naming.data_read.clone() {
            let (datum, name) = (&graph.data[id], &names.data[id]);
            let default = self.naming.constant(&datum.kind, datum.default);
            self.fact(PieceKind::Other, format!("the default of ^{name}"), None, [default]);
            for (spot, &value) in datum.values.iter_enumerated().filter(|&(_, &value)| value != datum.default) {
                let (subject, term) =
                    (format!("^{name} at {}", names.spots[spot]), self.naming.constant(&datum.kind, value));
                self.fact(PieceKind::Other, subject, Some(spot), [term]).value =
                    Some(names.spelled(&datum.kind, value));
            }
        }
    }
}
