//! Lowers a comparison of sums of choices, such as `IF (A) { 1 } ELSE { 0 } + IF (B) { 2 } ELSE { 0 } >= 2`, to one counter.
//! Listing the totals case by case would grow with every term.

use super::draft::Term;
use super::value::{Symbol, linear};
use super::{Lowering, Path};
use crate::compile::circuit::Signal;
use crate::model::{Arith, Compare, RuleId, Value, ValueId};

/// Up to this, no sum can saturate in play unless a count is in the thousands.
const MAX_WEIGHT: i64 = 1 << 20;

/// `base`, and the weight of each rule that holds.
struct Sum {
    base: Symbol,
    choices: Vec<(RuleId, i32)>,
}

impl Lowering<'_> {
    /// When the comparison may hold. `None` unless its sides are such sums, with two choices or more between them.
    pub(super) fn compare_choices(
        &mut self,
        compare: Compare,
        left: ValueId,
        right: ValueId,
        path: &Path,
    ) -> Option<Signal> {
        let (more, less, margin) = match compare {
            Compare::Ge => (left, right, 0),
            Compare::Gt => (left, right, 1),
            Compare::Le => (right, left, 0),
            Compare::Lt => (right, left, 1),
            Compare::Eq | Compare::Ne => return None,
        };
        let is_arithmetic = |value: ValueId| matches!(self.graph.exprs[value], Value::Arith(..));
        (is_arithmetic(left) || is_arithmetic(right)).then_some(())?;
        let mut sum = Sum { base: Symbol::Exact(0), choices: Vec::new() };
        self.add_up(more, 1, path, &mut sum)?;
        self.add_up(less, -1, path, &mut sum)?;
        let (constant, counts) = sum.base.as_sum()?;
        let span: i64 = sum.choices.iter().map(|&(_, weight)| i64::from(weight).abs()).sum();
        if sum.choices.len() < 2 || span > 256 * MAX_WEIGHT || counts.iter().any(|&(_, weight)| weight < 0) {
            return None;
        }
        let mut terms: Vec<(Term, u32)> = counts.iter().map(|&(term, weight)| (term, weight as u32)).collect();
        let mut least = margin - constant;
        for (rule, weight) in sum.choices {
            // A rule that counts against the sum is the same as its negation counting for it.
            least -= weight.min(0);
            match self.may(rule, weight > 0, path) {
                Signal::FALSE => {}
                Signal::TRUE => least -= weight.abs(),
                signal => terms.push((Term::When(signal), weight.unsigned_abs())),
            }
        }
        Some(self.draft.at_least(terms, least.max(0) as u32))
    }

    /// Adds `factor` times `value` to `sum`.
    fn add_up(&mut self, value: ValueId, factor: i32, path: &Path, sum: &mut Sum) -> Option<()> {
        let exprs = &self.graph.exprs;
        let scaled = |number: i64| {
            Some(number * i64::from(factor)).filter(|scaled| scaled.abs() <= MAX_WEIGHT).map(|scaled| scaled as i32)
        };
        let term = match exprs[value] {
            Value::Arith(arith @ (Arith::Add | Arith::Sub), left, right) => {
                self.add_up(left, factor, path, sum)?;
                return self.add_up(right, if arith == Arith::Add { factor } else { -factor }, path, sum);
            }
            Value::Arith(Arith::Mul, left, right) => {
                let times = |constant: ValueId, other: ValueId| Some((exprs.as_constant(constant)?, other));
                let (times, other) = times(left, right).or(times(right, left))?;
                return self.add_up(other, scaled(times.into())?, path, sum);
            }
            Value::If(rule, then, otherwise) => {
                let (then, otherwise) = (exprs.as_constant(then)?, exprs.as_constant(otherwise)?);
                sum.choices.push((rule, scaled(i64::from(then) - i64::from(otherwise))?));
                Symbol::Exact(otherwise)
            }
            _ => match &self.value(value, path)[..] {
                [(Signal::TRUE, only)] => only.clone(),
                _ => return None,
            },
        };
        scaled(term.as_sum()?.0.into())?;
        sum.base = linear(Arith::Add, &sum.base, &linear(Arith::Mul, &term, &Symbol::Exact(factor))?)?;
        Some(())
    }
}
