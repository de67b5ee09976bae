//! Durations and prices. They go together because some movements are paid for by the second.

use hashbrown::HashMap;

use super::movement::{Movement, Movements, Rate, Segment};
use super::steps::{Written, WrittenKind};
use super::{Game, keys};
use crate::model::{
    AreaId, Arith, Compare, Exprs, Price, Rule, RuleId, Seconds, Span, SpotId, Step, Value, ValueId, VarId,
};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{Map, Node};

/// The most penalties that one step may have. Its price is a choice among pairs of them.
const MAX_PENALTIES: usize = 64;

pub struct Clock<'a> {
    pub movements: Movements<'a>,
    /// The seconds of each tag.
    times: HashMap<&'a str, f64>,
}

/// The straight move by which a step is timed.
#[derive(Clone, Copy)]
struct Flight<'m> {
    from: SpotId,
    movement: Option<&'m Movement<'m>>,
    segment: Segment<'m>,
}

struct Penalty {
    /// `None` if it always applies.
    when: Option<RuleId>,
    millis: i32,
    calc: Option<Seconds>,
    rate: Option<Rate>,
}

impl<'a> Game<'a> {
    pub(super) fn clock(&mut self) -> Clock<'a> {
        let times = self.section("time").iter();
        let times =
            times.map(|entry| (entry.name(), entry.value.number("a time", self.reading).unwrap_or(0.0))).collect();
        Clock { times, movements: self.movements() }
    }

    pub(super) fn time_and_price(&mut self, step: &mut Step, written: &Written<'a>, clock: &Clock<'a>) {
        let (map, area) = (written.map, written.from.map(|spot| self.spots[spot].area));
        let is_warp = written.kind == WrittenKind::Warp;
        let named = map.get("movement").filter(|_| !is_warp);
        let movement = named.and_then(|name| self.movement_named(name, &clock.movements));
        let time = self.number_at(map, "time");
        let flight = movement.filter(|_| time.is_none()).and_then(|movement| self.flight(step, written, movement));
        if let Some(tags) = map.get("tags").filter(|tags| tags.as_list().is_none()) {
            let problem = Problem::warning("ignored-tags", tags.head(), "`tags` set no time unless they are a list");
            self.report(problem.help("put them in `[...]`"));
        }
        let by_tags = || {
            let tags = map.get("tags").and_then(Node::as_list).unwrap_or_default();
            tags.iter().filter_map(|tag| clock.times.get(tag.as_str()?).copied()).reduce(f64::max)
        };
        let mut seconds = (time.or_else(|| self.fly(flight?, written.node, clock)).or_else(by_tags))
            .or(clock.times.get("default").copied())
            .unwrap_or(1.0);
        let mut listed = self.maps_at(map, "penalties");
        if let Some((node, _)) = listed.get(MAX_PENALTIES) {
            self.report(Problem::error(
                "limit",
                node.head(),
                format!("a step may have at most {MAX_PENALTIES} penalties"),
            ));
            listed.clear();
        }
        let penalties: Vec<Penalty> =
            listed.into_iter().map(|penalty| self.penalty(penalty, area, flight, &mut seconds, clock)).collect();
        if !is_warp {
            seconds += self.sum_of_tags(map.get("penalty_tags"), clock);
        }
        let base = millis(seconds);
        let conditional = || penalties.iter().filter_map(|penalty| Some((penalty.when?, penalty)));
        step.timing.millis = conditional().rev().fold(self.graph.exprs.constant(base), |otherwise, (when, penalty)| {
            let total = self.graph.exprs.constant(base.saturating_add(penalty.millis));
            self.graph.exprs.value(Value::If(when, total, otherwise))
        });
        let always = penalties.iter().filter(|penalty| penalty.when.is_none());
        step.timing.extra = always.filter_map(|penalty| penalty.calc.clone()).collect();
        if conditional().any(|(_, penalty)| penalty.calc.is_some()) {
            step.timing.extra.push(conditional().rev().fold(Seconds::Const(0.0), |otherwise, (when, penalty)| {
                Seconds::If(when, Box::new(penalty.calc.clone().unwrap_or(Seconds::Const(0.0))), Box::new(otherwise))
            }));
        }
        let flat = self.flat_price(map, area);
        match movement.flatten().and_then(|movement| movement.rate).filter(|rate| rate.per_second != 0.0) {
            Some(rate) => self.price_by_the_second(step, written, flat, rate, base, &penalties),
            None if flat == ValueId::ZERO => {}
            None => {
                let currency = self.currency(map, written.node.head());
                step.prices.extend(currency.map(|currency| Price { currency, amount: flat, upfront: None }));
            }
        }
    }

    fn flight<'m>(&mut self, step: &Step, written: &Written, movement: Option<&'m Movement<'m>>) -> Option<Flight<'m>> {
        let [jumps, jumps_down] = ["jumps", "jumps_down"].map(|key| self.jump_counts(written.map, key, 1));
        let to = step.to.and_then(|to| self.graph.exprs.as_constant(to)).and_then(SpotId::from_value);
        let (Some(from), Some(to)) = (written.from, to) else {
            // A `to` that is written but missing here has been reported.
            if step.to.is_some() || written.map.get("to").is_none() && written.kind != WrittenKind::Exit {
                let message = "`movement` can time only a step from one fixed spot to another";
                let problem = Problem::error("impossible-move", written.map.get("movement").map(Node::head), message);
                self.report(problem.help("give the step a `time`"));
            }
            return None;
        };
        let (start, end) = (self.coord_of(from), self.coord_of(to));
        let segment =
            Segment { from: start?, to: end?, jumps: jumps?[0], jumps_down: jumps_down?[0], jump_movement: None };
        Some(Flight { from, movement, segment })
    }

    fn fly(&mut self, flight: Flight, node: &Node, clock: &Clock) -> Option<f64> {
        let seconds = clock.movements.seconds(flight.from, flight.movement.into_iter(), flight.segment);
        if seconds.is_none() {
            let name = flight.movement.map_or(super::movement::BASE, |movement| movement.name);
            let problem =
                Problem::error("impossible-move", node.head(), format!("movement `{name}` cannot make this move"));
            self.report(problem.help("a move upwards needs `jumps`"));
        }
        seconds
    }

    /// On a step timed by its movement, a penalty that always applies is added to `seconds` at once.
    fn penalty(
        &mut self,
        (node, map): (&Node, Map),
        area: Option<AreaId>,
        flight: Option<Flight>,
        seconds: &mut f64,
        clock: &Clock<'a>,
    ) -> Penalty {
        self.strays.note(map, keys::PENALTY);
        let when = map.get("when").filter(|when| when.as_str().is_none_or(|text| !text.eq_ignore_ascii_case("true")));
        let when = when.map(|when| self.condition(area, Some(when)));
        let calc = map.get("calc").map(|calc| self.in_scope(area, |lowering| lowering.seconds(calc)));
        let movement = map.get("movement").and_then(|name| self.movement_named(name, &clock.movements));
        let mut extra = self.number_at(map, "add").unwrap_or(0.0);
        if let Some(mut flight) = flight {
            extra += self.sum_of_tags(map.get("tags"), clock);
            if ["movement", "jumps", "jumps_down"].iter().any(|key| map.get(key).is_some()) {
                let [up, down] =
                    ["jumps", "jumps_down"].map(|key| self.jump_counts(map, key, 1).map_or(0.0, |counts| counts[0]));
                flight.segment.jumps += up;
                flight.segment.jumps_down += down;
                let flight = Flight { movement: movement.unwrap_or(flight.movement), ..flight };
                extra += self.fly(flight, node, clock).map_or(0.0, |again| again - *seconds);
            }
            if when.is_none() {
                *seconds += extra;
            }
        }
        Penalty { when, millis: millis(extra), calc, rate: movement.flatten().and_then(|movement| movement.rate) }
    }

    fn sum_of_tags(&mut self, tags: Option<&Node>, clock: &Clock) -> f64 {
        let mut sum = 0.0;
        for node in tags.map(Node::one_or_many).unwrap_or_default() {
            let Some(tag) = node.text("a tag", self.reading) else { continue };
            let (sign, name) = tag.strip_prefix('-').map_or((1.0, tag), |name| (-1.0, name));
            match clock.times.get(name) {
                Some(seconds) => sum += sign * seconds,
                None => {
                    let problem = Problem::warning("unknown-tag", node.span, format!("`time` has no entry `{name}`"));
                    self.report(problem.suggesting(name, clock.times.keys().copied()));
                }
            }
        }
        sum
    }

    fn flat_price(&mut self, map: Map, area: Option<AreaId>) -> ValueId {
        let Some(node) = map.get("price") else { return ValueId::ZERO };
        let price = self.in_scope(area, |lowering| lowering.value(node, Type::Integer));
        if self.graph.exprs.as_constant(price).is_some_and(|price| price < 0) {
            self.report(Problem::error("out-of-range", node.span, "a price cannot be negative"));
        }
        price
    }

    /// The variable that `costs` names, or else the default one.
    pub(super) fn currency(&mut self, map: Map, owner: Span) -> Option<VarId> {
        let Some(node) = map.get("costs") else {
            if self.currencies.is_empty() {
                let problem =
                    Problem::error("unknown-currency", owner, "this has a price, but the game has no currency");
                self.report(problem.help("declare an integer in `context`"));
            }
            return self.currencies.first().copied();
        };
        let name = node.text("`costs`", self.reading)?;
        match self.table.references.get(name) {
            Some(&Symbol::Variable(var, _)) if self.currencies.contains(&var) => return Some(var),
            Some(Symbol::Broken) => {}
            _ => {
                let known = self.currencies.iter().map(|&var| self.graph.variables[var].name.as_str());
                let problem = Problem::error("unknown-currency", node.span, format!("no currency `{name}`"));
                self.report(problem.suggesting(name, known).help("a currency is an integer of `context` or `start`"));
            }
        }
        None
    }

    /// The first penalty that holds sets the duration, and the first that holds and has a rate sets the rate.
    fn price_by_the_second(
        &mut self,
        step: &mut Step,
        written: &Written,
        flat: ValueId,
        rate: Rate,
        base: i32,
        penalties: &[Penalty],
    ) {
        if penalties.iter().any(|penalty| penalty.calc.is_some()) {
            let message = "a step that is paid for by the second cannot have a `calc` penalty";
            self.report(Problem::error("unsupported", written.node.head(), message));
        }
        let Some(currency) = rate.currency else { return };
        let exprs = &mut self.graph.exprs;
        let base_price = exprs.constant(rate.base);
        let gate = exprs.value(Value::Arith(Arith::Add, flat, base_price));
        let mut may_undercut = false;
        // What is paid if the penalty at `first` is the first conditional one that holds.
        let mut paid = |first: usize, exprs: &mut Exprs| {
            let duration = base.saturating_add(penalties.get(first).map_or(0, |penalty| penalty.millis));
            let running = |rate: Rate| (rate.per_second * (duration as f32 / 1000.0)) as i32;
            let own = exprs.constant(running(rate));
            let mut amount = exprs.value(Value::Arith(Arith::Add, gate, own));
            for (index, penalty) in penalties.iter().enumerate().rev() {
                let Some(other) = penalty.rate else { continue };
                let holds = penalty.when.filter(|_| index != first).unwrap_or(RuleId::TRUE);
                if index >= first || penalty.when.is_none() {
                    let total = other.base.saturating_add(running(other));
                    may_undercut |= exprs.as_constant(gate).is_none_or(|gate| total < gate);
                    let total = exprs.constant(total);
                    amount = exprs.value(Value::If(holds, total, amount));
                }
            }
            amount
        };
        let mut amount = paid(penalties.len(), exprs);
        for (index, when) in
            penalties.iter().enumerate().rev().filter_map(|(index, penalty)| Some((index, penalty.when?)))
        {
            let then = paid(index, exprs);
            amount = exprs.value(Value::If(when, then, amount));
        }
        if may_undercut && gate != ValueId::ZERO {
            // The gate must be at hand even when less is paid.
            let balance = exprs.value(Value::Var(currency));
            let covered = exprs.rule(Rule::Compare(Compare::Ge, balance, gate));
            step.req = exprs.all([step.req, covered]);
        }
        step.prices.push(Price { currency, amount, upfront: Some(gate) });
    }
}

fn millis(seconds: f64) -> i32 {
    (seconds * 1000.0).round_ties_even() as i32
}
