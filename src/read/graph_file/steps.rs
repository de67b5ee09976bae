//! Exits, locations and actions.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::places::{Outline, Visit};
use super::{Reader, keys};
use crate::model::{Compare, ItemId, LocationId, NONE, Rule, SavePoint, Span, SpotId, Step, StepKind, Value, ValueId};
use crate::read::Problem;
use crate::read::rule::Type;
use crate::read::yaml::{Entry, Map, Node};

/// The exits read so far.
#[derive(Default)]
struct Exits {
    /// How many lead from each spot to each destination.
    counts: HashMap<(SpotId, Option<ValueId>), u32>,
    /// Ways back wait until the end, so that writing one never renumbers the exits written at its spot. Each comes
    /// with where it leads from and to.
    ways_back: Vec<(Step, SpotId, SpotId)>,
    doors: HashSet<(SpotId, SpotId, ItemId)>,
}

impl Exits {
    fn number(&mut self, from: SpotId, to: Option<ValueId>) -> u32 {
        *self.counts.entry((from, to)).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl Reader<'_> {
    pub(super) fn add_steps(&mut self, outline: &Outline, anywhere: Map, warps: Map) {
        let mut exits = Exits::default();
        let mut further_ways = Vec::new();
        for spot in &outline.spots {
            spot.exits.iter().for_each(|exit| self.add_exit(exit, spot.id, &mut exits));
            for visit in &spot.visits {
                match visit.own {
                    Some(location) => self.add_visit(visit, spot.id, Some(location)),
                    None => further_ways.push((visit, spot)),
                }
            }
            spot.actions.iter().for_each(|action| self.add_action(action, StepKind::Action, Some(spot.id)));
        }
        for (visit, spot) in further_ways {
            let same_as = visit.entry.value.as_map().and_then(|fields| fields.get("same_as"));
            let location = same_as.and_then(|node| self.location(node, spot.name));
            self.add_visit(visit, spot.id, location);
        }
        for (mut step, from, to) in std::mem::take(&mut exits.ways_back) {
            (step.from, step.to) = (Some(from), Some(self.graph.exprs.constant(to.to_value())));
            if step.kind != StepKind::Local {
                let [here, there] = [from, to].map(|spot| &self.graph.spots[spot].name);
                step.name = format!("{here} ==> {there} ({})", exits.number(from, step.to));
            }
            self.add_while_alive(step);
        }
        anywhere.iter().for_each(|action| self.add_action(action, StepKind::Action, None));
        warps.iter().for_each(|warp| self.add_action(warp, StepKind::Warp, None));
        self.hold_at_forced_pickups();
    }

    pub(super) fn note_save(&mut self, fields: Map, point: SavePoint) {
        if self.switch(fields, "saves") == Some(true) {
            self.graph.saves.push(point);
        }
    }

    fn add_exit(&mut self, node: &Node, from: SpotId, exits: &mut Exits) {
        let fields = node.as_map().unwrap_or_default();
        if self.is_keyed_by_spot(fields) {
            return;
        }
        fields.check_keys(keys::EXIT, "an exit", self.reading);
        let to = match node.as_map() {
            Some(_) => fields.require("to", "an exit", node.head(), self.reading),
            None => Some(node),
        };
        let destination = to.and_then(|to| self.destination(to));
        let far = destination.and_then(|to| self.graph.exprs.as_constant(to)).and_then(SpotId::from_value);
        let written = || to.and_then(Node::as_str).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let blank = if self.switch(fields, "local") == Some(true) {
            Step::new(StepKind::Local, String::new(), Some(from))
        } else {
            let there = far.map_or_else(|| Cow::from(written()), |far| Cow::from(&self.graph.spots[far].name));
            let name = format!("{} ==> {there} ({})", self.graph.spots[from].name, exits.number(from, destination));
            Step::new(StepKind::Exit, self.shown_name(fields, name), Some(from))
        };
        if let Some(to) = to.filter(|_| blank.kind == StepKind::Local && destination.is_some() && far.is_none()) {
            self.reading.report(Problem::error("conflicting-keys", to.span, "a `local` exit needs a fixed spot"));
        }
        let step = self.step_to(blank, fields, node.span, destination);

        if let Some(back) = self.way_back(fields, &step) {
            if let Some(far) = far {
                self.check_door(&step, (from, far), node.head(), exits);
                exits.ways_back.push((back, far, from));
            } else if let Some(to) = to.filter(|_| destination.is_some()) {
                let problem = Problem::error("conflicting-keys", to.span, "an exit with a way back needs a fixed spot");
                self.reading.report(problem.help("make it one-way with `both: false`"));
            }
        }
        self.add_while_alive(step);
    }

    /// The other direction of `forward` if it has one, short of its name and its two ends.
    fn way_back(&mut self, fields: Map, forward: &Step) -> Option<Step> {
        let both = self.switch(fields, "both");
        let Some(back) = fields.get("back") else {
            return both.unwrap_or(fields.get("key").is_some()).then(|| forward.clone());
        };
        if both.is_some() {
            let problem = Problem::error("conflicting-keys", back.head(), "an exit cannot have `both` and `back`");
            self.reading.report(problem.help("`back` alone makes it go both ways"));
        }
        let mut step =
            Step { lock: forward.lock, span: Some(back.span), ..Step::new(forward.kind, String::new(), None) };
        match back.as_map() {
            Some(terms) => {
                terms.check_keys(keys::TERMS, "`back`", self.reading);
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
            let message =
                format!("`{other}` already has a door to here, so this would be a second one, with its own lock");
            self.reading.report(Problem::error("door-twice", span, message).help("write a door on one side only"));
        }
        exits.doors.insert((near, far, key));
    }

    fn add_visit(&mut self, visit: &Visit, spot: SpotId, location: Option<LocationId>) {
        let fields = visit.entry.value.as_map().unwrap_or_default();
        fields.check_keys(keys::LOCATION, "a location", self.reading);
        let kind = location.map_or(StepKind::Action, |location| {
            let instead = visit.item.filter(|_| visit.item != self.graph.locations[location].item);
            StepKind::Location { location, instead }
        });
        let step = self.step(Step::new(kind, visit.name.clone(), Some(spot)), fields, visit.entry.key.span);
        if self.switch(fields, "forced") == Some(true) {
            if step.lock.is_some() || !step.prices.is_empty() {
                let message = "a `forced` pickup cannot have a price or a key";
                self.reading.report(Problem::error("conflicting-keys", visit.entry.key.span, message));
            }
            self.graph.forced.push(self.graph.steps.next_idx());
        }
        self.add_while_alive(step);
    }

    /// While a forced pickup can be taken, no other step can at its spot.
    fn hold_at_forced_pickups(&mut self) {
        let graph = &mut self.graph;
        for id in graph.forced.clone() {
            let Step { from: Some(spot), req, .. } = graph.steps[id] else { continue };
            let Some(location) = graph.steps[id].location() else { continue };
            let can_take = if graph.health.is_some() { graph.exprs.rule(Rule::Survives(req)) } else { req };
            let excuses =
                [Rule::Flag(graph.locations[location].flag), Rule::Not(can_take)].map(|rule| graph.exprs.rule(rule));
            let (may_go_on, position) = (graph.exprs.any(excuses), graph.exprs.value(Value::Position));
            let is_elsewhere = graph.exprs.compare(position, Compare::Ne, spot.to_value());
            let anywhere = graph.exprs.any([is_elsewhere, may_go_on]);
            let here = graph.spots[spot].steps.iter().map(|&step| (step, may_go_on));
            for (step, rule) in here.chain(graph.anywhere.iter().map(|&step| (step, anywhere))) {
                if !graph.forced.contains(&step) {
                    graph.steps[step].req = graph.exprs.all([graph.steps[step].req, rule]);
                }
            }
        }
    }

    fn add_action(&mut self, entry: &Entry, kind: StepKind, spot: Option<SpotId>) {
        let short = self.name(&entry.key, "an action").unwrap_or_default();
        let name = spot.map_or_else(|| short.to_owned(), |spot| format!("{} > {short}", self.graph.spots[spot].name));
        if let Some(text) = entry.value.as_str().filter(|_| !entry.value.is_null()) {
            let key = if text.contains('=') || text.starts_with('$') { "do" } else { "to" };
            let problem = entry.value.wrong_type("an action", "a mapping");
            return self.reading.report(problem.help(format!("write: {short}: {{{key}: \"{text}\"}}")));
        }
        let fields = entry.value.map("an action", self.reading);
        fields.check_keys(keys::ACTION, "an action", self.reading);
        let name = self.shown_name(fields, name);
        let step = self.step(Step::new(kind, name, spot), fields, entry.key.span);
        self.note_save(fields, SavePoint::Step(self.graph.steps.next_idx()));
        self.add_while_alive(step);
    }

    fn add_while_alive(&mut self, step: Step) {
        let req = self.graph.exprs.all([self.graph.alive, step.req]);
        self.graph.add_step(Step { req, ..step });
    }

    /// Fills in `blank` from the keys that any step may have.
    pub(super) fn step(&mut self, blank: Step, fields: Map, span: Span) -> Step {
        let to = fields.get("to").and_then(|to| self.destination(to));
        self.step_to(blank, fields, span, to)
    }

    fn step_to(&mut self, blank: Step, fields: Map, span: Span, to: Option<ValueId>) -> Step {
        let mut step = Step { to, lock: self.lock(fields, &blank.name), span: Some(span), ..blank };
        let written = self.graph.written.conditions.len();
        self.set_terms(&mut step, fields);
        if let Some(origin) = fields.get("source").and_then(|source| self.origin(source)) {
            step.span = Some(origin);
            self.graph.written.conditions[written..].iter_mut().for_each(|(_, span)| *span = origin);
        }
        let may_stay = self.switch(fields, "or_stay") == Some(true);
        let leads_somewhere = to.filter(|_| !may_stay).map(|to| self.graph.exprs.compare(to, Compare::Ne, NONE));
        step.req = self.graph.exprs.all([step.req].into_iter().chain(leads_somewhere));
        step
    }

    fn set_terms(&mut self, step: &mut Step, fields: Map) {
        if let Some(req) = fields.get("req") {
            step.req = self.condition(req);
            step.span = Some(req.span);
        }
        step.prices = self.prices(fields, "price");
        [step.before, step.effect, step.after] = ["before", "do", "after"].map(|key| self.effect(fields.get(key)));
        if let Some(millis) = fields.get("millis") {
            step.timing.millis = self.lower().value(millis, Type::Integer);
        }
        let seconds = fields.get("seconds").map(Node::one_or_many).unwrap_or_default();
        step.timing.extra = seconds.iter().map(|term| self.lower().seconds(term)).collect();
    }

    fn destination(&mut self, node: &Node) -> Option<ValueId> {
        let is_expression = |text: &str| text.contains(['^', '$', '{']) && self.scope.place(text).is_none();
        if !node.as_str().is_some_and(is_expression) {
            return self.spot(node, "`to`").map(|spot| self.graph.exprs.constant(spot.to_value()));
        }
        Some(self.lower().value(node, Type::Spot))
    }
}
