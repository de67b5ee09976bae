//! Looks names up, and turns a term into what its surroundings need or says why it cannot be.

use super::term::{Real, Term};
use super::{At, Lowering, Namespace, Symbol, Type, Unlisted, WordsId};
use crate::model::{Arith, Compare, EffectId, ItemId, NONE, Rule, RuleId, Seconds, Value, ValueId, VarId};
use crate::read::{Problem, suggest};

impl Lowering<'_> {
    pub(super) fn find(&self, namespace: Namespace, name: &str) -> Option<Symbol> {
        self.names.find(namespace, name, !self.calls.is_empty())
    }

    pub(super) fn look_up(&mut self, namespace: Namespace, name: &str, at: At) -> Option<Term> {
        let exprs = |this: &mut Self, value: Value, kind: Type| Term::Value(this.graph.exprs.value(value), kind);
        Some(match (self.find(namespace, name), namespace, name) {
            (Some(Symbol::Item(item)), ..) => Term::Item(item),
            (Some(Symbol::Setting(setting, kind)), ..) => exprs(self, Value::Setting(setting), kind),
            (Some(Symbol::Variable(var, kind)), ..) => exprs(self, Value::Var(var), kind),
            (Some(Symbol::Datum(datum, kind)), ..) => {
                let position = self.graph.exprs.value(Value::Position);
                exprs(self, Value::Datum(datum, position), kind)
            }
            (Some(Symbol::Spot(spot)), ..) => exprs(self, Value::Const(spot.to_value()), Type::Spot),
            (Some(Symbol::Area(area)), ..) => Term::Area(area),
            (Some(Symbol::Location(location)), ..) => Term::Location(location),
            (Some(Symbol::Mark(flag)), ..) => Term::Mark(flag),
            (Some(Symbol::Broken), ..) => return None,
            (None, Namespace::Reference, "position") => exprs(self, Value::Position, Type::Spot),
            (None, Namespace::Reference, "newpos") => exprs(self, Value::Destination, Type::Spot),
            (None, ..) => return self.fail(self.unknown(namespace, name, at)),
        })
    }

    fn unknown(&self, namespace: Namespace, name: &str, at: At) -> Problem {
        let (id, noun, sigil) = match namespace {
            Namespace::Bare => ("unknown-item", "item or setting", ""),
            Namespace::Reference => ("unknown-variable", "variable", "^"),
            Namespace::Place => ("unknown-place", "place", ""),
        };
        if self.names.find(namespace, name, false).is_some() {
            let problem = self.error(id, at, format!("a helper cannot see the local variable `^{name}`"));
            return problem.help("pass it as an argument");
        }
        let mut problem = self.error(id, at, format!("no {noun} `{sigil}{name}`"));
        if let Some(meant) = self.other_spelling(name).or_else(|| self.nearest(namespace, name, sigil)) {
            problem.message.push_str(&format!("; did you mean {meant}?"));
        } else if namespace == Namespace::Reference {
            problem.help = Some(format!("declare `{name}` under `context`"));
        }
        problem
    }

    /// How `name` must be written if it is something else than was asked for, as when its `^` or `$` is forgotten.
    pub(super) fn other_spelling(&self, name: &str) -> Option<String> {
        let exists = |namespace: Namespace| self.find(namespace, name).is_some();
        match name {
            _ if exists(Namespace::Reference) => Some(format!("`^{name}`")),
            _ if self.rules.helper_ids.contains_key(name) => Some(format!("`${name}`")),
            _ if exists(Namespace::Bare) => Some(format!("`{name}`")),
            _ if exists(Namespace::Place) => Some(format!("the place `{name}`, in backquotes")),
            _ => None,
        }
    }

    fn nearest(&self, namespace: Namespace, name: &str, sigil: &str) -> Option<String> {
        let mut known: Vec<String> = self.reading.worth_suggesting(|| self.names.all(namespace, self.graph)).collect();
        if namespace == Namespace::Reference {
            known.push("position".into());
        }
        let nearest = suggest(name, known.iter().map(String::as_str))?;
        let quote = if namespace == Namespace::Bare && !super::is_name(nearest) { "'" } else { "" };
        Some(format!("`{sigil}{quote}{nearest}{quote}`"))
    }

    pub(super) fn expect_condition(&mut self, term: Term, at: At) -> Option<RuleId> {
        match term {
            Term::Condition(rule) => Some(rule),
            Term::Value(value, Type::Flag) => Some(self.graph.exprs.compare(value, Compare::Ne, 0)),
            Term::Item(item) => Some(self.has(item, 1)),
            Term::Value(value, Type::Word(words)) if self.rules.item_words == Some(words) => {
                Some(self.has_named(value, words))
            }
            Term::Default => Some(RuleId::FALSE),
            Term::Text(name) => {
                self.look_up(Namespace::Bare, &name, at).and_then(|term| self.expect_condition(term, at))
            }
            Term::Effect(_) => self.fail(self.mismatch(&term, "a condition", at).help("write `==` to compare")),
            Term::Value(..) => self.fail(
                self.mismatch(&term, "a condition", at).help("compare it with something, or join items with `and`"),
            ),
            _ => self.fail(self.mismatch(&term, "a condition", at)),
        }
    }

    pub(super) fn expect_effect(&mut self, term: Term, at: At) -> Option<EffectId> {
        let help = match term {
            Term::Effect(effect) => return Some(effect),
            Term::Item(_) => "write `$collect(Item)` to give an item",
            _ => "an effect assigns with `=`, as in `^lever = true`",
        };
        self.fail(self.mismatch(&term, "an effect", at).help(help))
    }

    pub(super) fn expect_value(&mut self, term: Term, wanted: Type, at: At) -> Option<ValueId> {
        let constant = match (&term, wanted) {
            (&Term::Value(value, kind), _) if kind == wanted => return Some(value),
            (&Term::Value(value, Type::Word(from)), Type::Word(to)) => return self.translate(value, from, to, at),
            (&Term::Item(item), Type::Integer) => return Some(self.count(item)),
            (Term::Condition(_) | Term::Item(_), Type::Flag) => {
                let (rule, one) = (self.expect_condition(term, at)?, self.graph.exprs.constant(1));
                let rule = self.unpaid(rule);
                return Some(self.graph.exprs.value(Value::If(rule, one, ValueId::ZERO)));
            }
            (&Term::Item(item), Type::Word(words)) if self.rules.item_words == Some(words) => {
                self.rules.words[words].find_or_add(&self.graph.items[item].name)
            }
            (Term::Text(word), Type::Word(words)) => self.word(word, words, at)?,
            (Term::Text(name), _) => {
                let namespace =
                    if matches!(wanted, Type::Flag | Type::Integer) { Namespace::Bare } else { Namespace::Place };
                return self.look_up(namespace, name, at).and_then(|term| self.expect_value(term, wanted, at));
            }
            (&Term::Area(area), Type::Area) => area.to_value(),
            (&Term::Area(area), Type::Region) if self.graph.areas[area].parent.is_none() => area.to_value(),
            (Term::Default, Type::Word(words)) => self.rules.words[words].default,
            (Term::Default, _) => NONE,
            _ => return self.fail(self.mismatch(&term, &self.describe_type(wanted), at)),
        };
        Some(self.graph.exprs.constant(constant))
    }

    pub(super) fn expect_real(&mut self, term: Term, at: At) -> Option<Real> {
        match term {
            Term::Real(real) => Some(real),
            _ => {
                self.check_extent(&term, at)?;
                Some(Real { seconds: Seconds::Integer(self.expect_value(term, Type::Integer, at)?), parts: 1 })
            }
        }
    }

    pub(super) fn expect_item(&mut self, term: Term, at: At) -> Option<ItemId> {
        match term {
            Term::Item(item) => Some(item),
            Term::Text(name) => self.look_up(Namespace::Bare, &name, at).and_then(|term| self.expect_item(term, at)),
            _ => self.fail(self.mismatch(&term, "an item", at)),
        }
    }

    pub(super) fn expect_variable(&mut self, term: Term, at: At) -> Option<(VarId, Type)> {
        let problem = |this: &Self| this.error("type-mismatch", at, "only a `^variable` can be assigned to");
        match term {
            Term::Value(value, kind) => match self.graph.exprs[value] {
                Value::Var(var) => Some((var, kind)),
                Value::Position => self.fail(problem(self).help("move the player with the step's `to`")),
                Value::Setting(_) | Value::Datum(..) => self.fail(problem(self).help("this is fixed for a run")),
                _ => self.fail(problem(self)),
            },
            _ => self.fail(problem(self)),
        }
    }

    pub(super) fn has(&mut self, item: ItemId, copies: u32) -> RuleId {
        match self.names.visible_copies(item) {
            Some(visible) if visible < copies => RuleId::FALSE,
            _ => self.graph.exprs.rule(Rule::Has(item, copies)),
        }
    }

    /// Whether the item that `value` names is held.
    fn has_named(&mut self, value: ValueId, words: WordsId) -> RuleId {
        let mut cases = Vec::new();
        for item in self.graph.items.indices() {
            let word = self.rules.words[words].find_or_add(&self.graph.items[item].name);
            let case = [self.graph.exprs.compare(value, Compare::Eq, word), self.has(item, 1)];
            cases.push(self.graph.exprs.all(case));
        }
        self.graph.exprs.any(cases)
    }

    pub(super) fn count(&mut self, item: ItemId) -> ValueId {
        let exprs = &mut self.graph.exprs;
        match self.names.visible_copies(item) {
            Some(0) => ValueId::ZERO,
            Some(visible) => {
                let (count, visible) = (exprs.value(Value::Count(item)), exprs.constant(visible as i32));
                exprs.value(Value::Arith(Arith::Min, count, visible))
            }
            None => exprs.value(Value::Count(item)),
        }
    }

    fn word(&mut self, word: &str, id: WordsId, at: At) -> Option<i32> {
        let words = &self.rules.words[id];
        if !words.admits(word) {
            let problem = (self.error("unknown-word", at, format!("`{}` has no option `{word}`", words.owner)))
                .suggesting(word, self.reading.worth_suggesting(|| &words.options).map(String::as_str))
                .help(format!("its options are `{}`", words.options.join("`, `")));
            if words.unlisted == Unlisted::Refuse {
                return self.fail(problem);
            }
            self.warn(problem);
        }
        Some(self.rules.words[id].find_or_add(word))
    }

    /// The same word among another variable's options.
    fn translate(&mut self, value: ValueId, from: WordsId, to: WordsId, at: At) -> Option<ValueId> {
        let (source, target) = (&self.rules.words[from], &self.rules.words[to]);
        let values: Option<Vec<i32>> = source.options.iter().map(|word| target.find(word)).collect();
        let Some(values) = values.filter(|_| source.unlisted == Unlisted::Refuse) else {
            let message = format!("`{}` can hold words that `{}` cannot", source.owner, target.owner);
            return self.fail(self.error("type-mismatch", at, message));
        };
        let exprs = &mut self.graph.exprs;
        Some((0..).zip(values).filter(|(old, new)| old != new).fold(value, |otherwise, (old, new)| {
            let (is_old, new) = (exprs.compare(value, Compare::Eq, old), exprs.constant(new));
            exprs.value(Value::If(is_old, new, otherwise))
        }))
    }

    pub(super) fn mismatch(&self, term: &Term, wanted: &str, at: At) -> Problem {
        let found = match term {
            Term::Condition(_) => "a condition".into(),
            &Term::Value(_, kind) => self.describe_type(kind),
            Term::Effect(_) => "an effect".into(),
            Term::Real(_) => "a fraction, which only a duration can use".into(),
            &Term::Item(item) => format!("the item `{}`", self.graph.items[item].name),
            &Term::Area(area) => format!("the area `{}`", self.graph.areas[area].name),
            &Term::Location(location) => format!("the location `{}`", self.graph.locations[location].name),
            &Term::Mark(flag) => format!("the mark `{}`", self.graph.flags[flag]),
            Term::Text(text) => format!("the text `{text}`"),
            Term::Default => "`$default`".into(),
        };
        self.error("type-mismatch", at, format!("expected {wanted}, but this is {found}"))
    }

    fn describe_type(&self, kind: Type) -> String {
        match kind {
            Type::Flag => "true or false".into(),
            Type::Integer => "a whole number".into(),
            Type::Word(words) => format!("a word of `{}`", self.rules.words[words].owner),
            Type::Spot => "a spot".into(),
            Type::Area => "an area".into(),
            Type::Region => "a region".into(),
        }
    }
}
