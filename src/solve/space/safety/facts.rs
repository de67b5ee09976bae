//! Numbers the facts that stay true once they are: that a slot has been added to, and that a lasting rule holds.
//!
//! A rule is a fact of its own so that `Blade or Whip` can be known when neither item is.

use index_vec::IndexVec;

use crate::compile::Slot;
use crate::model::{Arith, Compare, Part, Rule, RuleId, Value, ValueId};
use crate::solve::space::system::System;

/// The number of a slot's fact is that of the slot. Those of rules follow.
pub struct Facts {
    starts: IndexVec<Slot, i32>,
    rules: Vec<RuleId>,
    numbers: IndexVec<RuleId, Option<u32>>,
}

pub enum Fact {
    Gained(Slot),
    Holds(RuleId),
}

impl Facts {
    pub fn new(system: &System<'_>) -> Self {
        let (graph, slice) = (system.graph, &system.slice);
        let starts: IndexVec<Slot, i32> = slice.caps.indices().map(|slot| slice.amount(&system.start, slot)).collect();
        // An operand comes before the rules that use it.
        let mut lasts: IndexVec<RuleId, bool> = IndexVec::new();
        for rule in (0..graph.exprs.sizes()[0]).map(RuleId::new) {
            lasts.push(is_lasting(system, &lasts, rule));
        }
        let mut facts = Self { numbers: lasts.iter().map(|_| None).collect(), rules: Vec::new(), starts };
        for part in graph.exprs.parts(slice.relevant().map(|(step, _)| Part::Rule(graph.steps[step].req))) {
            if let Part::Rule(rule) = part
                && lasts[rule]
                && matches!(graph.exprs[rule], Rule::Any(_) | Rule::Compare(..) | Rule::Has(_, 2..))
            {
                facts.numbers[rule] = Some(facts.count() as u32);
                facts.rules.push(rule);
            }
        }
        facts
    }

    pub fn count(&self) -> usize {
        self.starts.len() + self.rules.len()
    }

    pub fn get(&self, number: usize) -> Fact {
        number
            .checked_sub(self.starts.len())
            .map_or(Fact::Gained(Slot::new(number)), |rule| Fact::Holds(self.rules[rule]))
    }

    pub fn of_rule(&self, rule: RuleId) -> Option<usize> {
        self.numbers[rule].map(|number| number as usize)
    }

    /// How much of `slot` the start holds.
    pub fn start(&self, slot: Slot) -> i32 {
        self.starts[slot]
    }
}

/// Whether `rule` costs nothing, reads only items and marks, and stays true as they grow.
fn is_lasting(system: &System<'_>, lasts: &IndexVec<RuleId, bool>, rule: RuleId) -> bool {
    let graph = system.graph;
    if let Some(threshold) = system.slice.slots.threshold(graph, rule) {
        return threshold.reached;
    }
    match graph.exprs[rule] {
        Rule::All(ref operands) | Rule::Any(ref operands) => operands.iter().all(|&operand| lasts[operand]),
        Rule::Compare(Compare::Ge | Compare::Gt, left, right) => {
            graph.exprs.as_constant(right).is_some() && never_falls(system, lasts, left)
        }
        _ => false,
    }
}

fn never_falls(system: &System<'_>, lasts: &IndexVec<RuleId, bool>, value: ValueId) -> bool {
    let exprs = &system.graph.exprs;
    let is_factor = |value: ValueId| exprs.as_constant(value).is_some_and(|factor| factor >= 0);
    match exprs[value] {
        Value::Const(_) | Value::Count(_) => true,
        Value::Arith(arith, left, right) => {
            let keeps_order = match arith {
                Arith::Add | Arith::Min | Arith::Max => true,
                Arith::Mul => is_factor(left) || is_factor(right),
                Arith::Sub | Arith::Div | Arith::BitAnd => false,
            };
            keeps_order && never_falls(system, lasts, left) && never_falls(system, lasts, right)
        }
        Value::If(rule, then, otherwise) => {
            let constants = exprs.as_constant(then).zip(exprs.as_constant(otherwise));
            lasts.get(rule) == Some(&true) && constants.is_some_and(|(then, otherwise)| then >= otherwise)
        }
        _ => false,
    }
}
