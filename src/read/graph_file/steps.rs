//! Exits, locations and actions.

use hashbrown::{HashMap, HashSet};

use super::places::{Outline, Visit};
use super::{MAX_NUMBER, Reader};
use crate::model::{
    Compare, ItemId, ItemKind, LocationId, Lock, LockId, NONE, Price, Span, SpotId, Step, StepKind, ValueId,
};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{Entry, Map, Node};

/// The keys that apply each time a step is taken, and those that any step may have.
const TERMS: &[&str] = &["req", "price", "do"];
pub const STEP: &[&str] = &["to", "req", "price", "do", "key", "first_price"];

/// The exits read so far.
#[derive(Default)]
struct Exits {
    /// How many have each name, short of its number.
    counts: HashMap<String, u32>,
    /// Ways back wait until the end, so that writing one never renumbers the exits written at its spot.
    ways_back: Vec<(String, Step)>,
    doors: HashSet<(SpotId, SpotId, ItemId)>,
}

impl Exits {
    fn numbered(&mut self, stem: &str) -> String {
        let count = self.counts.entry_ref(stem).or_default();
        *count += 1;
        format!("{stem} ({count})")
    }
}

impl Reader<'_> {
    pub(super) fn add_steps(&mut self, outline: &Outline, anywhere: Map) {
        let mut exits = Exits::default();
        let mut further_ways = Vec::new();
        for spot in &outline.spots {
            spot.exits.iter().for_each(|exit| self.add_exit(exit, spot.id, &mut exits));
            for visit in &spot.visits {
                match visit.own {
                    Some(location) => self.add_visit(visit, spot.id, Some(location)),
                    None => further_ways.push((visit, spot.id)),
                }
            }
            spot.actions.iter().for_each(|action| self.add_action(action, Some(spot.id)));
        }
        for (visit, spot) in further_ways {
            let same_as = visit.entry.value.as_map().and_then(|fields| fields.get("same_as"));
            let location = same_as.and_then(|node| self.location(node, spot));
            self.add_visit(visit, spot, location);
        }
        for (stem, step) in std::mem::take(&mut exits.ways_back) {
            self.add_while_alive(Step { name: exits.numbered(&stem), ..step });
        }
        anywhere.iter().for_each(|action| self.add_action(action, None));
    }

    fn add_exit(&mut self, node: &Node, from: SpotId, exits: &mut Exits) {
        let fields = node.as_map().unwrap_or_default();
        fields.check_keys(&[STEP, &["both", "back"]].concat(), "an exit", self.reading);
        let to = match node.as_map() {
            Some(_) => fields.require("to", "an exit", node.head(), self.reading),
            None => Some(node),
        };
        let destination = to.and_then(|to| self.destination(to));
        let far = destination.and_then(|to| self.graph.exprs.as_constant(to)).and_then(SpotId::from_value);
        let here = self.graph.spots[from].name.clone();
        let there = far.map(|far| self.graph.spots[far].name.clone());
        let written = || to.and_then(Node::as_str).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let name = exits.numbered(&format!("{here} ==> {}", there.clone().unwrap_or_else(written)));
        let step = self.step_to(Step::new(StepKind::Exit, name, Some(from)), fields, node.span, destination);

        if let Some(back) = self.way_back(fields, &step) {
            if let (Some(far), Some(there)) = (far, there) {
                self.check_door(&step, (from, far), node.head(), exits);
                let to = Some(self.graph.exprs.constant(from.to_value()));
                exits.ways_back.push((format!("{there} ==> {here}"), Step { from: Some(far), to, ..back }));
            } else if let Some(to) = to.filter(|_| destination.is_some()) {
                let problem = Problem::error("conflicting-keys", to.span, "an exit with a way back needs a fixed spot");
                self.reading.report(problem.help("make it one-way with `both: false`"));
            }
        }
        self.add_while_alive(step);
    }

    /// The other direction of `forward` if it has one, short of its name and its two ends.
    fn way_back(&mut self, fields: Map, forward: &Step) -> Option<Step> {
        let both = fields.get("both").and_then(|both| both.boolean("`both`", self.reading));
        let Some(back) = fields.get("back") else {
            return both.unwrap_or(fields.get("key").is_some()).then(|| forward.clone());
        };
        if both.is_some() {
            let problem = Problem::error("conflicting-keys", back.head(), "an exit cannot have `both` and `back`");
            self.reading.report(problem.help("`back` alone makes it go both ways"));
        }
        let mut step =
            Step { lock: forward.lock, span: Some(back.span), ..Step::new(StepKind::Exit, String::new(), None) };
        match back.as_map() {
            Some(terms) => {
                terms.check_keys(TERMS, "`back`", self.reading);
                self.set_terms(&mut step, terms);
            }
            None => step.req = self.condition(back),
        }
        (back.as_bool() != Some(false)).then_some(step)
    }

    fn check_door(&mut self, step: &Step, (near, far): (SpotId, SpotId), span: Span, exits: &mut Exits) {
        let Some(key) = step.lock.and_then(|lock| self.graph.locks[lock].key) else { return };
        if near != far && exits.doors.contains(&(far, near, key)) {
            let other = &self.graph.spots[far].name;
            let message = format!("`{other}` already has a door to here, so this is a second one, with its own lock");
            self.reading.report(Problem::warning("door-twice", span, message).help("write a door on one side only"));
        }
        exits.doors.insert((near, far, key));
    }

    fn add_visit(&mut self, visit: &Visit, spot: SpotId, location: Option<LocationId>) {
        let fields = visit.entry.value.as_map().unwrap_or_default();
        fields.check_keys(&[&["item", "event", "same_as"], STEP].concat(), "a location", self.reading);
        let kind = location.map_or(StepKind::Action, |location| StepKind::Location { location, instead: None });
        let step = self.step(Step::new(kind, visit.name.clone(), Some(spot)), fields, visit.entry.key.span);
        self.add_while_alive(step);
    }

    fn add_action(&mut self, entry: &Entry, spot: Option<SpotId>) {
        let short = self.name(&entry.key, "an action").unwrap_or_default();
        let name = spot.map_or_else(|| short.to_owned(), |spot| format!("{} > {short}", self.graph.spots[spot].name));
        if let Some(text) = entry.value.as_str().filter(|_| !entry.value.is_null()) {
            let key = if text.contains('=') || text.starts_with('$') { "do" } else { "to" };
            let problem = entry.value.wrong_type("an action", "a mapping");
            return self.reading.report(problem.help(format!("write: {short}: {{{key}: \"{text}\"}}")));
        }
        let fields = entry.value.map("an action", self.reading);
        fields.check_keys(STEP, "an action", self.reading);
        let step = self.step(Step::new(StepKind::Action, name, spot), fields, entry.key.span);
        self.add_while_alive(step);
    }

    fn add_while_alive(&mut self, step: Step) {
        let req = self.graph.exprs.all([self.alive, step.req]);
        self.graph.add_step(Step { req, ..step });
    }

    /// Fills in `blank` from the keys that any step may have.
    pub(super) fn step(&mut self, blank: Step, fields: Map, span: Span) -> Step {
        let to = fields.get("to").and_then(|to| self.destination(to));
        self.step_to(blank, fields, span, to)
    }

    fn step_to(&mut self, blank: Step, fields: Map, span: Span, to: Option<ValueId>) -> Step {
        let mut step = Step { to, lock: self.lock(fields, &blank.name), span: Some(span), ..blank };
        self.set_terms(&mut step, fields);
        let leads_somewhere = to.map(|to| self.graph.exprs.compare(to, Compare::Ne, NONE));
        step.req = self.graph.exprs.all([step.req].into_iter().chain(leads_somewhere));
        step
    }

    fn set_terms(&mut self, step: &mut Step, fields: Map) {
        if let Some(req) = fields.get("req") {
            step.req = self.condition(req);
            step.span = Some(req.span);
        }
        step.prices = self.prices(fields, "price");
        step.effect = self.effect(fields.get("do"));
    }

    fn destination(&mut self, node: &Node) -> Option<ValueId> {
        let is_expression = |text: &str| text.contains(['^', '$', '{']) && self.scope.place(text).is_none();
        if !node.as_str().is_some_and(is_expression) {
            return self.spot(node, "`to`").map(|spot| self.graph.exprs.constant(spot.to_value()));
        }
        Some(self.lower().value(node, Type::Spot))
    }

    fn lock(&mut self, fields: Map, name: &str) -> Option<LockId> {
        let key = fields.get("key").and_then(|key| self.declare_item(key, ItemKind::Resource));
        let prices = self.prices(fields, "first_price");
        (key.is_some() || !prices.is_empty()).then(|| {
            let flag = self.graph.flags.push(name.to_owned());
            self.graph.locks.push(Lock { name: name.to_owned(), flag, key, prices })
        })
    }

    fn prices(&mut self, fields: Map, key: &str) -> Vec<Price> {
        let Some(node) = fields.get(key) else { return Vec::new() };
        let Some(parts) = node.as_map() else {
            let problem = node.wrong_type(&format!("`{key}`"), "a mapping");
            self.reading.report(problem.help(format!("name what it is paid in, as in `{key}: {{coins: 20}}`")));
            return Vec::new();
        };
        let mut prices: Vec<Price> = Vec::new();
        for part in parts {
            match self.price(part) {
                Some(price) if prices.iter().any(|earlier| earlier.currency == price.currency) => {
                    self.report_duplicate(part.key.span, part.name(), "part of this price");
                }
                price => prices.extend(price),
            }
        }
        prices
    }

    fn price(&mut self, part: &Entry) -> Option<Price> {
        let amount = self.amount(&part.value, "a price");
        let name = part.name().trim().trim_start_matches('^');
        let problem = match self.scope.variables.get(name) {
            Some(&Symbol::Variable(currency, Type::Integer)) => return Some(Price { currency, amount, upfront: None }),
            Some(Symbol::Broken) => return None,
            Some(_) => Problem::error("type-mismatch", part.key.span, format!("`^{name}` is not an integer")),
            None if self.scope.item(name).is_some() => Problem::error(
                "unknown-variable",
                part.key.span,
                format!("`{name}` is an item, and items are never lost"),
            )
            .help(format!("use one up with `key: {name}`, or have its `collect` effect add to a variable")),
            None => Problem::error("unknown-variable", part.key.span, format!("no variable `{name}`"))
                .suggesting(name, self.scope.variables.keys().map(String::as_str)),
        };
        self.reading.report(problem);
        None
    }

    /// A number that cannot be negative, or an expression for one.
    pub(super) fn amount(&mut self, node: &Node, what: &str) -> ValueId {
        if node.as_number().is_some() || node.is_null() || node.as_str().is_none() {
            let number = self.number(node, what, 0, MAX_NUMBER);
            return self.graph.exprs.constant(number.unwrap_or(MAX_NUMBER));
        }
        let amount = self.lower().value(node, Type::Integer);
        if let Some(number) = self.graph.exprs.as_constant(amount) {
            self.in_range(number, node.span, what, 0, MAX_NUMBER);
        }
        amount
    }
}
