//! Reads rules and values against an exact state.

use std::cell::RefCell;

use hashbrown::HashMap;

use super::State;
use crate::model::{Arith, Graph, Rule, RuleId, Seconds, SpotId, Timing, Value, ValueId};

/// From this many parts, a rule is worth a table of what is known of its parts.
const LARGE: u32 = 10_000;
/// Up to this many, a part is quicker to work out again than to look up.
const SMALL: u32 = 32;

/// A state, and the spot being entered if a hook is running.
#[derive(Clone, Copy)]
pub struct Eval<'a> {
    pub graph: &'a Graph,
    pub state: &'a State,
    pub destination: SpotId,
    /// The costs found so far within a large rule.
    pub known: Option<&'a RefCell<HashMap<RuleId, f32>>>,
}

impl<'a> Eval<'a> {
    pub fn new(graph: &'a Graph, state: &'a State) -> Self {
        Self { graph, state, destination: state.position, known: None }
    }

    #[inline]
    pub fn holds(&self, rule: RuleId) -> bool {
        self.cost(rule).is_finite()
    }

    /// The health that `rule` costs, which is infinite if it fails.
    #[inline(always)]
    pub fn cost(&self, rule: RuleId) -> f32 {
        // Most rules and values are leaves, which are not worth a call.
        let holds = match self.graph.exprs[rule] {
            Rule::Has(item, copies) => self.state.counts[item] >= copies,
            Rule::Compare(compare, left, right) => compare.holds(self.value(left), self.value(right)),
            _ if self.graph.exprs.tree_size(rule) > SMALL => return self.shared_cost(rule),
            _ => return self.compound_cost(rule),
        };
        if holds { 0.0 } else { f32::INFINITY }
    }

    /// Works out each part of a large rule once, however often it is used.
    fn shared_cost(&self, rule: RuleId) -> f32 {
        let Some(known) = self.known else {
            if self.graph.exprs.tree_size(rule) < LARGE {
                return self.compound_cost(rule);
            }
            return Eval { known: Some(&RefCell::default()), ..*self }.compound_cost(rule);
        };
        if let Some(&cost) = known.borrow().get(&rule) {
            return cost;
        }
        let cost = self.compound_cost(rule);
        known.borrow_mut().insert(rule, cost);
        cost
    }

    fn compound_cost(&self, rule: RuleId) -> f32 {
        let holds = match &self.graph.exprs[rule] {
            Rule::Has(..) | Rule::Compare(..) => return self.cost(rule),
            &Rule::Const(holds) => holds,
            &Rule::Flag(flag) => self.state.flag(flag),
            &Rule::Within(spot, area) => self.spot(spot).is_some_and(|spot| self.graph.is_within(spot, area)),
            &Rule::Not(operand) => !self.holds(operand),
            Rule::All(operands) => {
                let mut sum = 0.0;
                for &operand in operands {
                    sum += self.cost(operand);
                    if sum == f32::INFINITY {
                        break;
                    }
                }
                return sum;
            }
            Rule::Any(operands) => {
                let mut least = f32::INFINITY;
                for &operand in operands {
                    least = least.min(self.cost(operand));
                    if least == 0.0 {
                        break;
                    }
                }
                return least;
            }
            Rule::Harm(cost) => return if self.graph.health.is_some() { cost.0 } else { 0.0 },
            &Rule::Survives(operand) => {
                let cost = self.cost(operand);
                cost == 0.0 || self.graph.health.is_some_and(|health| cost < self.state.values[health] as f32)
            }
        };
        if holds { 0.0 } else { f32::INFINITY }
    }

    #[inline(always)]
    pub fn value(&self, value: ValueId) -> i32 {
        match self.graph.exprs[value] {
            Value::Const(constant) => constant,
            Value::Var(var) => self.state.values[var],
            _ => self.compound_value(value),
        }
    }

    fn compound_value(&self, value: ValueId) -> i32 {
        match self.graph.exprs[value] {
            Value::Const(_) | Value::Var(_) => self.value(value),
            Value::Setting(setting) => self.graph.settings[setting].value,
            Value::Count(item) => i32::try_from(self.state.counts[item]).unwrap_or(i32::MAX),
            Value::Position => self.state.position.to_value(),
            Value::Destination => self.destination.to_value(),
            Value::Datum(datum, spot) => self.graph.data[datum].at(self.value(spot)),
            Value::Arith(arith, left, right) => arith.apply(self.value(left), self.value(right)),
            Value::If(rule, then, otherwise) => self.value(if self.holds(rule) { then } else { otherwise }),
        }
    }

    pub fn spot(&self, value: ValueId) -> Option<SpotId> {
        SpotId::from_value(self.value(value))
    }

    pub fn millis(&self, timing: &Timing) -> i64 {
        let extra = timing.extra.iter().map(|term| (self.seconds(term) * 1000.0).ceil() as i32);
        i64::from(self.value(timing.millis)) + extra.map(i64::from).sum::<i64>()
    }

    fn seconds(&self, seconds: &Seconds) -> f32 {
        match seconds {
            &Seconds::Const(constant) => constant,
            &Seconds::Integer(value) => self.value(value) as f32,
            Seconds::Arith(arith, left, right) => {
                let (left, right) = (self.seconds(left), self.seconds(right));
                match arith {
                    Arith::Add => left + right,
                    Arith::Sub => left - right,
                    Arith::Mul => left * right,
                    Arith::Div => left / right,
                    Arith::Min => left.min(right),
                    Arith::Max => left.max(right),
                    Arith::BitAnd => arith.apply(left as i32, right as i32) as f32,
                }
            }
            Seconds::If(rule, then, otherwise) => self.seconds(if self.holds(*rule) { then } else { otherwise }),
            &Seconds::Travel { from, to, speed } => {
                let coord = |value: ValueId| self.spot(value).and_then(|spot| self.graph.spots[spot].coord);
                let (Some(from), Some(to)) = (coord(from), coord(to)) else { return 0.0 };
                let [x, y] = [0, 1].map(|axis| (to[axis] - from[axis]) / speed[axis]);
                (x * x + y * y).sqrt()
            }
        }
    }
}
