//! Lowers each form of expression.

use super::term::{MAX_DEPTH, Real, Term, Want};
use super::{At, Expr, Form, Frame, Lowering, Namespace, Symbol, Type};
use crate::model::{Arith, Compare, Effect, EffectId, ItemId, Rule, RuleId, Seconds, Value, ValueId};

/// The most alternatives of a choice that is kept as written. Finding each in the source scans the whole rule.
const MAX_KEPT_CHOICE: usize = 64;

/// A term, and the text it came from.
pub(super) type Operand<'a> = (Term, At<'a>);

impl Lowering<'_> {
    pub(super) fn term(&mut self, expr: &Expr, frame: Frame, want: Want) -> Option<Term> {
        if self.depth >= MAX_DEPTH {
            return self.too_deep(frame.at(expr));
        }
        self.rules.expansions.work += usize::from(!self.calls.is_empty());
        self.depth += 1;
        let term = self.form(expr, frame, want);
        self.depth -= 1;
        term
    }

    fn form(&mut self, expr: &Expr, frame: Frame, want: Want) -> Option<Term> {
        let at = frame.at(expr);
        match &expr.form {
            &Form::Bool(holds) => Some(Term::Condition(RuleId::from_bool(holds))),
            &Form::Integer(number) => Some(Term::Value(self.graph.exprs.constant(number), Type::Integer)),
            &Form::Fraction(number) => Some(Term::Real(Real { seconds: Seconds::Const(number), parts: 1 })),
            Form::Word(text) => Some(Term::Text(text.as_str().into())),
            Form::Place(name) => self.look_up(Namespace::Place, name, at),
            Form::Name(name) => self.name(Namespace::Bare, name, frame, want, at),
            Form::Reference(name) => self.name(Namespace::Reference, name, frame, want, at),
            Form::DatumAt(pair) => self.datum_at(pair, frame),
            Form::Call(name, arguments) => self.call(name, arguments, frame, want, at),
            Form::AtLeast(pair) => self.at_least(&pair[..], frame, at).map(Term::Condition),
            Form::Tuple(parts) => self.at_least(parts, frame, at).map(Term::Condition),
            Form::Not(operand) => self.test(operand, frame).map(|rule| Term::Condition(self.not(rule))),
            Form::All(operands) | Form::Any(operands) => {
                let rules = self.each(operands, |this, operand| this.test(operand, frame))?;
                if matches!(expr.form, Form::Any(_)) && frame.parameters.is_empty() && rules.len() <= MAX_KEPT_CHOICE {
                    let spans =
                        operands.iter().map(|operand| frame.node.locate(operand.at.clone(), &self.reading.sources));
                    self.graph.written.choices.push(rules.iter().copied().zip(spans).collect());
                }
                let exprs = &mut self.graph.exprs;
                Some(Term::Condition(if matches!(expr.form, Form::All(_)) {
                    exprs.all(rules)
                } else {
                    exprs.any(rules)
                }))
            }
            Form::Compare(compare, pair) => self.comparison(*compare, pair, frame).map(Term::Condition),
            Form::Arith(arith, pair) => self.arithmetic(*arith, pair, frame, at),
            Form::In(subject, options) => {
                let subject = self.operand(subject, frame, Want::Anything);
                let rules = self.each(options, |this, option| this.equals(subject.as_ref(), option, frame))?;
                Some(Term::Condition(self.graph.exprs.any(rules)))
            }
            Form::Within { subject, place, negated } => {
                self.within(subject.as_deref(), place, *negated, frame).map(Term::Condition)
            }
            Form::If(branches, last) => {
                let tests = self.each(branches, |this, [condition, _]| this.test(condition, frame));
                self.choice(tests, branches, last.as_deref(), frame, want, at)
            }
            Form::Switch(subject, cases, last) => {
                let subject = self.operand(subject, frame, Want::Anything);
                let tests = self.each(cases, |this, [case, _]| this.equals(subject.as_ref(), case, frame));
                self.choice(tests, cases, last.as_deref(), frame, want, at)
            }
            Form::Assign(arith, pair) => self.assignment(*arith, pair, frame, at).map(Term::Effect),
            Form::Swap(pair) => self.swap(pair, frame, at).map(Term::Effect),
            Form::Sequence(statements) => {
                let effects = self.each(statements, |this, statement| {
                    this.operand(statement, frame, Want::Effect).and_then(|(term, at)| this.expect_effect(term, at))
                })?;
                Some(Term::Effect(self.graph.exprs.sequence(effects)))
            }
        }
    }

    pub(super) fn operand<'f>(&mut self, expr: &'f Expr, frame: Frame<'f>, want: Want) -> Option<Operand<'f>> {
        Some((self.term(expr, frame, want)?, frame.at(expr)))
    }

    pub(super) fn test(&mut self, expr: &Expr, frame: Frame) -> Option<RuleId> {
        self.operand(expr, frame, Want::Condition).and_then(|(term, at)| self.expect_condition(term, at))
    }

    pub(super) fn typed(&mut self, expr: &Expr, frame: Frame, kind: Type) -> Option<ValueId> {
        self.operand(expr, frame, Want::Value(kind)).and_then(|(term, at)| self.expect_value(term, kind, at))
    }

    pub(super) fn not(&mut self, rule: RuleId) -> RuleId {
        let rule = self.unpaid(rule);
        self.graph.exprs.rule(Rule::Not(rule))
    }

    fn name(&mut self, namespace: Namespace, name: &str, frame: Frame, want: Want, at: At) -> Option<Term> {
        let symbol = self.find(namespace, name);
        if let Some(index) =
            frame.parameters.iter().position(|parameter| parameter == name).filter(|_| symbol.is_none())
        {
            return frame.arguments[index].clone();
        }
        // Where a word is wanted, its quotes may be left out.
        let is_word = matches!(want, Want::Value(Type::Word(_))) && !matches!(symbol, Some(Symbol::Setting(..)));
        if is_word && namespace == Namespace::Bare && self.find(Namespace::Reference, name).is_none() {
            return Some(Term::Text(name.into()));
        }
        self.look_up(namespace, name, at)
    }

    fn datum_at(&mut self, [spot, datum]: &[Expr; 2], frame: Frame) -> Option<Term> {
        let spot = self.typed(spot, frame, Type::Spot);
        let (term, at) = self.operand(datum, frame, Want::Anything)?;
        if let Term::Value(value, kind) = term
            && let Value::Datum(datum, _) = self.graph.exprs[value]
        {
            return Some(Term::Value(self.graph.exprs.value(Value::Datum(datum, spot?)), kind));
        }
        self.fail(self.mismatch(&term, "a per-spot datum", at))
    }

    fn at_least(&mut self, parts: &[Expr], frame: Frame, at: At) -> Option<RuleId> {
        let [item, count] = parts else {
            return self.fail(self.error("type-mismatch", at, "a list in parentheses can only follow `WITHIN`"));
        };
        let item = self.operand(item, frame, Want::Anything).and_then(|(term, at)| self.expect_item(term, at));
        let copies = self.typed(count, frame, Type::Integer)?;
        if self.graph.exprs.as_constant(copies).is_some_and(|copies| copies < 0) {
            return self.fail(self.error("out-of-range", frame.at(count), "a count of items cannot be negative"));
        }
        Some(self.compare_count(item?, Compare::Ge, copies))
    }

    /// Where it can, says it with [`Rule::Has`], which later layers know most about.
    fn compare_count(&mut self, item: ItemId, compare: Compare, copies: ValueId) -> RuleId {
        let constant = self.graph.exprs.as_constant(copies).and_then(|copies| u32::try_from(copies).ok());
        let (threshold, holds) = match (compare, constant) {
            (Compare::Ge | Compare::Lt, Some(copies)) => (copies, compare == Compare::Ge),
            (Compare::Gt | Compare::Le, Some(copies)) => (copies + 1, compare == Compare::Gt),
            _ => {
                let count = self.count(item);
                return self.graph.exprs.rule(Rule::Compare(compare, count, copies));
            }
        };
        let has = self.has(item, threshold);
        if holds { has } else { self.not(has) }
    }

    fn comparison(&mut self, compare: Compare, [left, right]: &[Expr; 2], frame: Frame) -> Option<RuleId> {
        let left = self.operand(left, frame, Want::Anything);
        let right = self.counterpart(left.as_ref(), right, frame);
        self.compare(compare, left?, right?)
    }

    fn equals(&mut self, subject: Option<&Operand>, other: &Expr, frame: Frame) -> Option<RuleId> {
        let other = self.counterpart(subject, other, frame);
        self.compare(Compare::Eq, subject?.clone(), other?)
    }

    /// Lowers what is compared with or assigned to `first`.
    fn counterpart<'f>(&mut self, first: Option<&Operand>, expr: &'f Expr, frame: Frame<'f>) -> Option<Operand<'f>> {
        match first {
            Some((first, _)) => self.operand(expr, frame, first.want()),
            // Without the type of the first, a bare word would be reported as an unknown item.
            None if matches!(expr.form, Form::Name(_)) => None,
            None => self.for_mistakes_only(|this| this.operand(expr, frame, Want::Anything)),
        }
    }

    fn compare(&mut self, compare: Compare, (left, left_at): Operand, (right, right_at): Operand) -> Option<RuleId> {
        let ordering = !matches!(compare, Compare::Eq | Compare::Ne);
        let verdict = |same: bool| Some(RuleId::from_bool(same == (compare == Compare::Eq)));
        let kind = match (&left, &right) {
            (Term::Item(_) | Term::Text(_), Term::Value(_, Type::Integer)) => {
                let (item, copies) =
                    (self.expect_item(left, left_at), self.expect_value(right, Type::Integer, right_at));
                return Some(self.compare_count(item?, compare, copies?));
            }
            _ if ordering => Type::Integer,
            (Term::Text(_), Term::Text(_))
            | (Term::Area(_), Term::Area(_))
            | (Term::Location(_), Term::Location(_)) => {
                return verdict(left == right);
            }
            (Term::Item(_) | Term::Text(_), Term::Item(_) | Term::Text(_)) => {
                let (left, right) = (self.expect_item(left, left_at), self.expect_item(right, right_at));
                return verdict(left? == right?);
            }
            // The words of the one with fewer are looked for among those of the other.
            (&Term::Value(_, Type::Word(left)), &Term::Value(_, Type::Word(right))) => {
                Type::Word(std::cmp::max_by_key(left, right, |&words| self.rules.words[words].options.len()))
            }
            (&Term::Value(_, kind), _) | (_, &Term::Value(_, kind)) => kind,
            _ => Type::Flag,
        };
        let (left, right) = (self.expect_value(left, kind, left_at), self.expect_value(right, kind, right_at));
        Some(self.graph.exprs.rule(Rule::Compare(compare, left?, right?)))
    }

    fn assignment(
        &mut self,
        arith: Option<Arith>,
        [target, value]: &[Expr; 2],
        frame: Frame,
        at: At,
    ) -> Option<EffectId> {
        let before = self.reading.problems.len();
        let target = self.operand(target, frame, Want::Anything);
        for problem in self.reading.problems[before..].iter_mut().filter(|problem| problem.id == "unknown-item") {
            problem.help =
                Some("only a variable can be set: write it with a `^`, and declare it under `context`".into());
        }
        let value = self.counterpart(target.as_ref(), value, frame);
        let (target, target_at) = target?;
        let (var, kind) = self.expect_variable(target.clone(), target_at)?;
        let (value, value_at) = value?;
        let value = match arith {
            None => self.expect_value(value, kind, value_at)?,
            Some(arith) => {
                let old = self.expect_value(target, Type::Integer, target_at)?;
                let operand = self.expect_value(value, Type::Integer, value_at)?;
                self.integers(arith, old, operand, at)?
            }
        };
        Some(self.graph.exprs.effect(Effect::Assign(var, value)))
    }

    fn swap(&mut self, pair: &[Expr; 2], frame: Frame, at: At) -> Option<EffectId> {
        let [left, right] = pair.each_ref().map(|side| {
            self.operand(side, frame, Want::Anything).and_then(|(term, at)| self.expect_variable(term, at))
        });
        let ((left, left_kind), (right, right_kind)) = (left?, right?);
        let alike = match (left_kind, right_kind) {
            (Type::Word(left), Type::Word(right)) if left != right => {
                let [left, right] = [left, right].map(|words| &self.rules.words[words]);
                left.options == right.options && [left.unlisted, right.unlisted] == [super::Unlisted::Refuse; 2]
            }
            _ => left_kind == right_kind,
        };
        if !alike {
            return self.fail(self.error("type-mismatch", at, "`SWAP` needs two variables of the same type"));
        }
        Some(self.graph.exprs.effect(Effect::Swap(left, right)))
    }
}
