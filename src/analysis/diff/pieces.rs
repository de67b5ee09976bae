//! Takes a graph apart into named pieces. Two graphs whose pieces mean the same one by one play alike.
//!
//! Everything that play reads must go into some piece. Durations, coordinates and limits on fill go into none.

use std::collections::BTreeMap;

use super::meaning::Way;
use super::naming::{NUMBER, Names, Naming};
use super::terms::{TermId, Terms, Values};
use crate::model::{
    AreaId, EffectId, Graph, ItemId, ItemKind, LocationRole, Price, Span, SpotId, Step, StepId, StepKind, VarKind,
};
use crate::play::{Play, WhatIf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PieceKind {
    Steps,
    Goal,
    /// A hook, a variable or the like.
    Other,
    /// Something that shows elsewhere in a diff, and so is not listed as an edit.
    Quiet,
}

pub type Key = (PieceKind, String);

#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub ways: Vec<Way>,
    /// The step behind each of `ways`, for a piece of that kind.
    pub steps: Vec<StepId>,
    pub span: Option<Span>,
}

pub struct Pieces {
    pub pieces: BTreeMap<Key, Piece>,
    /// The graph's own settings.
    pub values: Values,
}

impl Pieces {
    pub fn new(graph: &Graph, terms: &mut Terms) -> Self {
        let names = Names::new(graph);
        let mut taker = Taker { naming: Naming::new(graph, &names, terms), pieces: BTreeMap::new() };
        graph.steps.iter_enumerated().for_each(|(id, step)| taker.step(id, step));
        let goal = Way { req: taker.naming.rule(graph.goal), rest: TermId::TRUE };
        taker.piece(PieceKind::Goal, "the goal".to_owned(), None).ways.push(goal);
        taker.things();
        taker.start();
        taker.places();
        let Taker { mut naming, pieces } = taker;
        let value = |(id, setting): (_, &crate::model::Setting)| {
            (naming.setting(id), naming.constant(&setting.kind, setting.value))
        };
        Self { pieces, values: graph.settings.iter_enumerated().map(value).collect() }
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

/// `ways` with their settings fixed, as [`Terms::fixed`] does it, and in order.
pub fn fixed(terms: &mut Terms, ways: &[Way], values: &Values, known: &mut Values) -> Vec<Way> {
    let fix = |way: &Way| Way { req: terms.fixed(way.req, values, known), rest: terms.fixed(way.rest, values, known) };
    let mut ways: Vec<Way> = ways.iter().map(fix).filter(|way| way.req != TermId::FALSE).collect();
    ways.sort_unstable();
    ways
}

struct Taker<'a> {
    naming: Naming<'a>,
    pieces: BTreeMap<Key, Piece>,
}

impl Taker<'_> {
    fn piece(&mut self, kind: PieceKind, subject: String, span: Option<Span>) -> &mut Piece {
        self.pieces.entry((kind, subject)).or_insert_with(|| Piece { span, ..Piece::default() })
    }

    fn fact(&mut self, kind: PieceKind, subject: String, span: Option<Span>, parts: impl Into<Vec<TermId>>) {
        let rest = self.naming.terms.other("fact", parts);
        self.piece(kind, subject, span).ways.push(Way { req: TermId::TRUE, rest });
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
            let lock = &graph.locks[lock];
            let operands = [self.naming.flag(lock.flag), self.item(lock.key), self.prices(&lock.prices)];
            self.naming.terms.other("lock", operands)
        }));
        if let Some(location) = step.location().map(|location| &graph.locations[location]) {
            parts.extend([self.naming.flag(location.flag), self.naming.terms.number(location.role as i32)]);
            let item = self.item(item);
            match location.role {
                LocationRole::Check => self.fact(PieceKind::Quiet, format!("the item at {subject}"), None, [item]),
                LocationRole::Event | LocationRole::Automatic => parts.push(item),
            }
        }
        let way = Way { req: self.naming.rule(step.req), rest: self.naming.terms.other("step", parts) };
        let span = step.span.or_else(|| graph.spots[step.from?].span);
        let piece = self.piece(PieceKind::Steps, subject, span);
        piece.ways.push(way);
        piece.steps.push(id);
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
            if item.collect != EffectId::NOTHING {
                let collect = self.naming.effect(item.collect);
                self.fact(PieceKind::Other, format!("the effect of collecting {name}"), item.span, [collect]);
            }
            if item.kind != ItemKind::Pickup && !self.naming.made_up.contains_key(&id) {
                let kind = self.naming.terms.number(item.kind as i32);
                self.fact(PieceKind::Quiet, format!("the kind of {name}"), None, [kind]);
            }
        }
        for (id, variable) in graph.variables.iter_enumerated() {
            let max = variable.kind.max().map_or(TermId::FALSE, |max| self.naming.value(max, NUMBER));
            let parts = [self.naming.constant(&variable.kind, variable.start), max];
            self.fact(PieceKind::Other, format!("the variable ^{}", names.variables[id]), variable.span, parts);
        }
        for lock in &graph.locks {
            let key = self.item(lock.key);
            self.fact(PieceKind::Quiet, format!("the lock {}", names.flags[lock.flag]), None, [key]);
        }
        for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
            for &step in &location.steps {
                self.fact(PieceKind::Quiet, format!("the location {}", graph.steps[step].name), None, []);
            }
        }
        let health = graph.health.map_or(TermId::FALSE, |health| self.naming.variable(health));
        let [overdraft, withholding] =
            [graph.overdraft.into(), graph.withholding as i32].map(|choice| self.naming.terms.number(choice));
        self.fact(PieceKind::Other, "the rules of play".to_owned(), None, [health, overdraft, withholding]);
    }

    fn start(&mut self) {
        let graph = self.naming.graph;
        let flags = graph.start.flags.iter().map(|&flag| self.naming.flag(flag)).collect();
        let parts = [self.naming.spot(Some(graph.start.spot)), self.naming.terms.bag("flags", flags)];
        self.fact(PieceKind::Other, "the start".to_owned(), None, parts);
        let without: Vec<(ItemId, u32)> = graph.without.iter().map(|&item| (item, 1)).collect();
        let [have, held, pool, without] = [&graph.start.have, &graph.start.held, &graph.pool, &without].map(|list| {
            let mut counts: BTreeMap<TermId, u32> = BTreeMap::new();
            for &(item, copies) in list.iter().filter(|&&(_, copies)| copies > 0) {
                let count = counts.entry(self.naming.item(item)).or_default();
                *count = count.saturating_add(copies);
            }
            let terms = &mut *self.naming.terms;
            let parts: Vec<TermId> =
                counts.into_iter().flat_map(|(item, count)| [item, terms.label(count.to_string())]).collect();
            terms.other("counts", parts)
        });
        self.fact(PieceKind::Quiet, "the starting items".to_owned(), None, [have, held, pool, without]);
        // The starting items' effects run in the order in which the items were read.
        let state = Play::new(graph, &WhatIf::default()).start();
        let values = graph.variables.iter_enumerated().map(|(var, variable)| {
            let operands = [self.naming.variable(var), self.naming.constant(&variable.kind, state.values[var])];
            self.naming.terms.other("value", operands)
        });
        let mut facts: Vec<TermId> = values.collect();
        for (item, &count) in state.counts.iter_enumerated().filter(|&(_, &count)| count > 0) {
            let operands = [self.naming.item(item), self.naming.terms.label(count.to_string())];
            facts.push(self.naming.terms.other("count", operands));
        }
        facts.extend(state.flags.ones().map(|flag| self.naming.flag(flag.into())));
        let state = self.naming.terms.bag("state", facts);
        self.fact(PieceKind::Quiet, "the starting state".to_owned(), None, [state]);
    }

    /// It comes last, when it is known which areas and data are read.
    fn places(&mut self) {
        let (graph, names) = (self.naming.graph, self.naming.names);
        let areas = (graph.areas.iter_enumerated()).map(|(id, area)| (&names.areas[id], area.on_entry, None));
        let spots = (graph.spots.iter_enumerated()).map(|(id, spot)| (&names.spots[id], spot.on_entry, Some(spot)));
        for (name, hook, spot) in areas.chain(spots).filter(|&(_, hook, _)| hook != EffectId::NOTHING) {
            let parts = [self.naming.effect(hook), self.naming.terms.number(spot.is_some().into())];
            self.fact(
                PieceKind::Other,
                format!("the effect of entering {name}"),
                spot.and_then(|spot| spot.span),
                parts,
            );
        }
        for (id, spot) in graph.spots.iter_enumerated() {
            let name = &names.spots[id];
            self.fact(PieceKind::Quiet, format!("the spot {name}"), None, []);
            let matters = |area: &AreaId| {
                graph.areas[*area].on_entry != EffectId::NOTHING || self.naming.areas_read.contains(area)
            };
            let areas: Vec<_> = graph.areas_of(id).filter(matters).collect();
            if !areas.is_empty() {
                let areas: Vec<TermId> =
                    areas.iter().map(|&area| self.naming.terms.label(&names.areas[area])).collect();
                self.fact(PieceKind::Other, format!("the area of {name}"), spot.span, areas);
            }
        }
        for id in self.naming.data_read.clone() {
            let (datum, name) = (&graph.data[id], &names.data[id]);
            let default = self.naming.constant(&datum.kind, datum.default);
            self.fact(PieceKind::Other, format!("the default of ^{name}"), None, [default]);
            for (spot, &value) in datum.values.iter_enumerated().filter(|&(_, &value)| value != datum.default) {
                let value = self.naming.constant(&datum.kind, value);
                self.fact(
                    PieceKind::Other,
                    format!("^{name} at {}", names.spots[spot]),
                    graph.spots[spot].span,
                    [value],
                );
            }
        }
    }
}
