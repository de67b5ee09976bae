//! Comparisons. Each side is a constant, the age or a trick, so all that is left at run time is which age or trick.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value as Json;

use super::super::modes::Age;
use super::super::syntax::{Expr, Form, Operator, Word, WordKind};
use super::{Rules, Scope};
use crate::model::{Compare, Rule, RuleId, Span};

/// The values that a side can take, each with the rule for when it does.
type Cases<'a> = Vec<(RuleId, Cow<'a, Json>)>;

impl<'a> Rules<'a> {
    pub(super) fn compare(
        &mut self,
        operator: Operator,
        sides: &[Expr<'a>; 2],
        span: Span,
        scope: Scope<'_, 'a>,
    ) -> RuleId {
        let words = sides.each_ref().map(|side| match &side.form {
            Form::Word(word) => Some(scope.substitute(word)),
            _ => None,
        });
        if let [Some(left), Some(right)] = &words {
            // This is how `can_use(item)` tells which item it was given.
            if operator == Operator::Order(Compare::Eq) && self.is_only_spelling(left) && self.is_only_spelling(right) {
                return RuleId::from_bool(left.text == right.text);
            }
            if left.kind == WordKind::Name && right.kind == WordKind::Quoted && self.seed.settings.is_chosen(&left.text)
            {
                self.settings_read.entry_ref(&*left.text).or_default().push(right.text.to_string());
            }
        }
        self.check_words(operator, sides, scope);
        let [lefts, rights] = sides.each_ref().map(|side| self.cases(side, scope));
        let mut alternatives = Vec::new();
        for (when_left, left) in &lefts {
            for (when_right, right) in &rights {
                match holds(operator, left, right) {
                    Some(true) => alternatives.push(self.graph.exprs.all([*when_left, *when_right])),
                    Some(false) => {}
                    None => {
                        return self.error(
                            "wrong-type",
                            span,
                            format!("cannot compare {left} with {right} in this way"),
                        );
                    }
                }
            }
        }
        self.graph.exprs.any(alternatives)
    }

    fn is_only_spelling(&self, word: &Word) -> bool {
        word.kind == WordKind::Name && self.seed.value(&word.text).is_none() && !self.tricks.contains_key(&*word.text)
    }

    fn cases(&mut self, side: &Expr<'a>, scope: Scope<'_, 'a>) -> Cases<'a> {
        let always = |value: Json| vec![(RuleId::TRUE, Cow::Owned(value))];
        if let Form::Tuple(members) = &side.form {
            let members = members.iter().flat_map(|member| self.cases(member, scope));
            return always(members.map(|(_, value)| value.into_owned()).collect());
        }
        let Some(word) = self.argument(side, scope) else { return Vec::new() };
        match (word.kind, &*word.text) {
            (WordKind::Quoted, text) => always(text.into()),
            (WordKind::Number, text) => always(text.parse::<f64>().ok().into()),
            (_, text @ ("True" | "False")) => always((text == "True").into()),
            (_, "None") => always(Json::Null),
            (_, "age") => Age::ALL
                .map(|age| (self.modes.is_age(&mut self.graph.exprs, age), Cow::Owned(age.name().into())))
                .into(),
            (_, name) => {
                if let Some(item) = self.items.find(name) {
                    always(self.graph.items[item].name.as_str().into())
                } else if let Some(value) = self.setting(name) {
                    vec![(RuleId::TRUE, Cow::Borrowed(value))]
                } else if let Some(on) = self.trick(name) {
                    vec![
                        (on, Cow::Owned(true.into())),
                        (self.graph.exprs.rule(Rule::Not(on)), Cow::Owned(false.into())),
                    ]
                } else {
                    self.unknown_name(&word);
                    Vec::new()
                }
            }
        }
    }
}

/// What Python would answer, or `None` where it would raise an error.
fn holds(operator: Operator, left: &Json, right: &Json) -> Option<bool> {
    let equal = |left: &Json, right: &Json| order(left, right).map_or(left == right, Ordering::is_eq);
    match operator {
        Operator::Order(Compare::Eq) => Some(equal(left, right)),
        Operator::Order(Compare::Ne) => Some(!equal(left, right)),
        Operator::Order(compare) => Some(compare.holds(order(left, right)? as i32, 0)),
        Operator::NotIn => holds(Operator::In, left, right).map(|within| !within),
        Operator::In => match right {
            Json::Array(members) => Some(members.iter().any(|member| equal(left, member))),
            Json::Object(members) => Some(left.as_str().is_some_and(|key| members.contains_key(key))),
            Json::String(text) => Some(text.contains(left.as_str()?)),
            _ => None,
        },
    }
}

fn order(left: &Json, right: &Json) -> Option<Ordering> {
    let number = |value: &Json| value.as_f64().or(value.as_bool().map(f64::from));
    match (left, right) {
        (Json::String(left), Json::String(right)) => Some(left.cmp(right)),
        _ => number(left)?.partial_cmp(&number(right)?),
    }
}
