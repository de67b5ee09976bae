//! Lowers `IF` and switches, whose branches may be conditions, values or effects.

use super::term::{Term, Want};
use super::{At, Expr, Frame, Lowering, Type};
use crate::model::{Effect, EffectId, RuleId, Seconds, Value, ValueId};

impl Lowering<'_> {
    /// The branch of the first of `tests` that holds, or else `last`.
    pub(super) fn choice(
        &mut self,
        tests: Option<Vec<RuleId>>,
        branches: &[[Expr; 2]],
        last: Option<&Expr>,
        frame: Frame,
        want: Want,
        at: At,
    ) -> Option<Term> {
        let exprs = branches.iter().map(|[_, branch]| branch).chain(last);
        let terms = self.each(exprs, |this, branch| this.operand(branch, frame, want))?;
        let tests: Vec<RuleId> = tests?.into_iter().map(|test| self.unpaid(test)).collect();
        let real = terms.iter().any(|(term, _)| matches!(term, Term::Real(_)));
        let own = terms.iter().map(|(term, _)| term.want()).find(|&own| own != Want::Anything);
        let want = match (want, own) {
            (Want::Anything, None) if terms.iter().any(|(term, _)| matches!(term, Term::Item(_))) => Want::Condition,
            (Want::Anything, Some(Want::Value(Type::Flag))) | (Want::Value(Type::Flag), _) => Want::Condition,
            (Want::Anything, Some(own)) => own,
            _ => want,
        };
        if last.is_none() && (real || matches!(want, Want::Value(_))) {
            return self.fail(self.error(
                "missing-else",
                at,
                "a choice between values needs a last `ELSE` or `_` case",
            ));
        }
        match want {
            _ if real => {
                let mut reals = self.each(terms, |this, (term, at)| this.expect_real(term, at))?;
                let mut chosen = Term::Real(reals.pop()?);
                for (test, then) in tests.into_iter().zip(reals).rev() {
                    self.check_extent(&Term::Condition(test), at)?;
                    let otherwise = self.expect_real(chosen, at)?;
                    chosen =
                        self.join_reals(then, otherwise, at, |then, otherwise| Seconds::If(test, then, otherwise))?;
                }
                Some(chosen)
            }
            Want::Condition => {
                let rules = self.each(terms, |this, (term, at)| this.expect_condition(term, at))?;
                Some(Term::Condition(first_of(&tests, &rules, RuleId::FALSE, |test, then, otherwise| {
                    let fails = self.not(test);
                    let branches = [[test, then], [fails, otherwise]].map(|both| self.graph.exprs.all(both));
                    self.graph.exprs.any(branches)
                })))
            }
            Want::Effect => {
                let effects = self.each(terms, |this, (term, at)| this.expect_effect(term, at))?;
                let join = |test, then, otherwise| self.graph.exprs.effect(Effect::If(test, then, otherwise));
                Some(Term::Effect(first_of(&tests, &effects, EffectId::NOTHING, join)))
            }
            Want::Value(kind) => {
                let values = self.each(terms, |this, (term, at)| this.expect_value(term, kind, at))?;
                let join = |test, then, otherwise| self.graph.exprs.value(Value::If(test, then, otherwise));
                Some(Term::Value(first_of(&tests, &values, ValueId::ZERO, join), kind))
            }
            Want::Anything if self.only_checking => None,
            Want::Anything => {
                let problem = self.error("type-mismatch", at, "nothing here says what these branches are values of");
                self.fail(problem.help("assign the choice to a variable, or put a variable on the left of `==`"))
            }
        }
    }
}

/// Chains `branches` under their `tests`. A branch beyond the last test takes the place of `missing`.
fn first_of<T: Copy>(tests: &[RuleId], branches: &[T], missing: T, mut join: impl FnMut(RuleId, T, T) -> T) -> T {
    let last = branches.get(tests.len()).copied().unwrap_or(missing);
    tests.iter().zip(branches).rev().fold(last, |otherwise, (&test, &then)| join(test, then, otherwise))
}
