//! Warns of a comparison that comes out the same under all settings: an on/off setting against a word, or a setting
//! against a word that it does not offer. Python takes both in silence.

use serde_json::Value as Json;

use super::super::modes::Age;
use super::super::syntax::{Expr, Form, Operator, Word, WordKind};
use super::{Rules, Scope};
use crate::model::Compare;
use crate::read::Problem;

const ID: &str = "impossible-word";

impl<'a> Rules<'a> {
    pub(super) fn check_words(&mut self, operator: Operator, sides: &[Expr<'a>; 2], scope: Scope<'_, 'a>) {
        let is_equality = matches!(operator, Operator::Order(Compare::Eq | Compare::Ne));
        for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            let Form::Word(name) = &side.form else { continue };
            let name = scope.substitute(name);
            let (members, is_listed) = match &other.form {
                Form::Tuple(members) => (&members[..], true),
                _ => (std::slice::from_ref(other), false),
            };
            // `'text' in setting` looks for a member of a list, but for a part of a word.
            let is_whole = is_equality || is_listed || self.seed.value(&name.text).is_some_and(Json::is_array);
            for member in members.iter().filter(|_| name.kind == WordKind::Name && is_whole) {
                if let Form::Word(word) = &member.form
                    && let Some(problem) = self.impossible(&name.text, &scope.substitute(word))
                    && self.reported.insert(problem.span.unwrap_or(word.span))
                {
                    self.reading.report(problem);
                }
            }
        }
    }

    /// The warning, if `name` can never be or list `word`.
    fn impossible(&self, name: &str, word: &Word) -> Option<Problem> {
        let (text, value) = (&*word.text, self.seed.value(name));
        let warning = |message: String| Problem::warning(ID, word.span, message);
        if word.kind == WordKind::Name && matches!(text, "True" | "False") && value.is_some_and(Json::is_string) {
            return Some(warning(format!("`{name}` is a word, so it is never {text}")));
        }
        if word.kind != WordKind::Quoted {
            return None;
        }
        if value.is_some_and(Json::is_boolean) || self.tricks.contains_key(name) {
            let problem = warning(format!("`{name}` is on or off, so it is never the word `{text}`"));
            return Some(problem.help(format!("write `{name}` or `not {name}`")));
        }
        if value.is_some_and(Json::is_number) {
            return Some(warning(format!("`{name}` is a number, so it is never the word `{text}`")));
        }
        let options = if name == "age" { Age::ALL.map(Age::name).to_vec() } else { self.seed.settings.options(name) };
        if options.is_empty() || options.contains(&text) {
            return None;
        }
        let problem = warning(format!("`{name}` has no option `{text}`")).suggesting(text, options.iter().copied());
        Some(problem.help(format!("its options are `{}`", options.join("`, `"))))
    }
}
