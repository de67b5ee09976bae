//! Lowers sums and products: of whole numbers, and of the fractions in a duration.

use hashbrown::HashMap;

use super::term::{Real, Term, Want};
use super::{At, Expr, Frame, Lowering, Rules, Type};
use crate::model::{Arith, Compare, Graph, Rule, Seconds, Value, ValueId};
use crate::read::{Problem, Reading};

/// The most parts that a duration may have.
const MAX_REAL_PARTS: usize = 200;

impl Rules {
    /// Only a warning, since the rule may test the setting before it divides.
    pub fn check_divisors(&mut self, graph: &Graph, reading: &mut Reading) {
        let mut known = HashMap::new();
        for (divisor, span) in std::mem::take(&mut self.divisors) {
            if fixed_value(graph, divisor, &mut known) == Some(0) {
                let problem = Problem::warning("division-by-zero", span, "under these settings, this divides by zero");
                self.report(problem.help("the result is taken to be 0"), reading);
            }
        }
    }
}

/// What `value` comes to, if it reads only numbers and settings.
fn fixed_value(graph: &Graph, value: ValueId, known: &mut HashMap<ValueId, Option<i32>>) -> Option<i32> {
    if let Some(&fixed) = known.get(&value) {
        return fixed;
    }
    let fixed = match graph.exprs[value] {
        Value::Const(number) => Some(number),
        Value::Setting(setting) => Some(graph.settings[setting].value),
        Value::Arith(arith, left, right) => {
            let sides = fixed_value(graph, left, known).zip(fixed_value(graph, right, known));
            sides.map(|(left, right)| arith.apply(left, right))
        }
        _ => None,
    };
    known.insert(value, fixed);
    fixed
}

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, arith: Arith, pair: &[Expr; 2], frame: Frame, at: At) -> Option<Term> {
        let [left, right] = pair.each_ref().map(|side| self.operand(side, frame, Want::Value(Type::Integer)));
        let (left, right) = (left?, right?);
        // Taken as the bits of two counts, `Bow & Arrow` would load, and hold for a player who has neither.
        if arith == Arith::BitAnd && [&left, &right].iter().any(|(term, _)| matches!(term, Term::Item(_))) {
            return self.fail(self.error("type-mismatch", at, "`&` tests the bits of a number").help("write `and`"));
        }
        if arith != Arith::BitAnd && (matches!(left.0, Term::Real(_)) || matches!(right.0, Term::Real(_))) {
            let (left, right) = (self.expect_real(left.0, left.1), self.expect_real(right.0, right.1));
            return self.join_reals(left?, right?, at, |left, right| Seconds::Arith(arith, left, right));
        }
        let [left, right] = [left, right].map(|(term, at)| self.expect_value(term, Type::Integer, at));
        let value = self.integers(arith, left?, right?, at)?;
        Some(match arith {
            Arith::BitAnd => Term::Condition(self.graph.exprs.rule(Rule::Compare(Compare::Eq, value, right?))),
            _ => Term::Value(value, Type::Integer),
        })
    }

    pub(super) fn integers(&mut self, arith: Arith, left: ValueId, right: ValueId, at: At) -> Option<ValueId> {
        let overflows = match (arith, self.graph.exprs.as_constant(left), self.graph.exprs.as_constant(right)) {
            (Arith::Div, _, Some(0)) => return self.fail(self.error("division-by-zero", at, "this divides by zero")),
            (Arith::Add, Some(left), Some(right)) => left.checked_add(right).is_none(),
            (Arith::Sub, Some(left), Some(right)) => left.checked_sub(right).is_none(),
            (Arith::Mul, Some(left), Some(right)) => left.checked_mul(right).is_none(),
            (Arith::Div, Some(left), Some(right)) => left.checked_div(right).is_none(),
            _ => false,
        };
        if overflows {
            let message = format!("the result must be between {} and {}", i32::MIN, i32::MAX);
            return self.fail(self.error("out-of-range", at, message));
        }
        if arith == Arith::Div && !self.only_checking {
            self.rules.divisors.push((right, at.node.locate(at.range.clone(), &self.reading.sources)));
        }
        Some(self.graph.exprs.value(Value::Arith(arith, left, right)))
    }

    pub(super) fn join_reals(
        &mut self,
        left: Real,
        right: Real,
        at: At,
        join: impl FnOnce(Box<Seconds>, Box<Seconds>) -> Seconds,
    ) -> Option<Term> {
        let parts = 1 + left.parts + right.parts;
        if parts > MAX_REAL_PARTS {
            return self.fail(self.error("limit", at, format!("a duration may have at most {MAX_REAL_PARTS} parts")));
        }
        let seconds = join(Box::new(left.seconds), Box::new(right.seconds));
        if let Seconds::Arith(Arith::Div, _, divisor) = &seconds
            && matches!(**divisor, Seconds::Const(0.0) | Seconds::Integer(ValueId::ZERO))
        {
            return self.fail(self.error("division-by-zero", at, "this divides by zero"));
        }
        Some(Term::Real(Real { seconds, parts }))
    }
}
