//! Helpers: named pieces of rules, expanded like macros. One without arguments is shared by its users.
//!
//! Arguments are lowered before the body. A lowered argument is still an expression, so it is evaluated where it is used.

use std::rc::Rc;

use hashbrown::HashMap;

use super::builtin::BUILTINS;
use super::term::{Term, Want};
use super::{At, Body, Expr, Frame, Lowering, Namespace, Rules, is_name};
use crate::model::{Part, Span};
use crate::read::yaml::Node;
use crate::read::{Problem, Reading, suggest};

/// How many parts of helper bodies may be lowered in one game. A helper counts once for each distinct set of arguments.
const MAX_WORK: usize = 2_000_000;
const KINDS: [&str; 6] = ["action", "boolExpr", "itemList", "num", "str", "value"];

pub struct Helper {
    name: String,
    span: Span,
    parameters: Rc<[String]>,
    body: Rc<Body>,
    used: bool,
}

/// A helper, its arguments, and what is wanted of it.
type Call = (usize, Vec<Option<Term>>, Want);

#[derive(Default)]
pub struct Expansions {
    results: HashMap<Call, Option<Term>>,
    pub work: usize,
    exhausted: bool,
}

impl Rules {
    /// Adds a helper. `key` has the form `$name:kind(parameter, parameter:Type)`, of which only the name is needed.
    pub fn define(&mut self, key: &Node, body: &Node, reading: &mut Reading) {
        let text = key.as_str().unwrap_or_default().trim();
        let (head, list) = text.split_once('(').unwrap_or((text, ")"));
        let (name, kind) = head.split_once(':').unwrap_or((head, KINDS[0]));
        let (name, kind) = (name.trim().trim_start_matches('$'), kind.trim());
        let parameters: Rc<[String]> = (list.trim_end_matches(')').split(','))
            .filter(|parameter| !parameter.trim().is_empty())
            .map(|parameter| parameter.split(':').next().unwrap_or_default().trim().trim_start_matches('^').into())
            .collect();
        let mistake = |message: String| Problem::error("helper-syntax", key.span, message);
        if !is_name(name) || !list.ends_with(')') || !parameters.iter().all(|parameter| is_name(parameter)) {
            reading.report(mistake(format!("`{text}` cannot name a helper")).help("write `$name` or `$name(a, b)`"));
        } else if !KINDS.contains(&kind) {
            let problem = mistake(format!("a helper cannot be of kind `{kind}`")).suggesting(kind, KINDS);
            reading.report(problem.help("the kinds are `num`, `action` and `itemList`; a condition has none"));
        } else if let Some(twice) = parameters.iter().enumerate().find(|(at, name)| parameters[..*at].contains(name)) {
            reading.report(mistake(format!("`${name}` has two parameters called `{}`", twice.1)));
        }
        if self.helper_ids.insert(name.into(), self.helpers.len()).is_some() {
            reading.report(Problem::error("duplicate-name", key.span, format!("`${name}` is defined twice")));
        }
        reading.sources.helpers.push((name.into(), body.span));
        let body = Rc::new(self.parse(body, reading));
        self.helpers.push(Helper { name: name.into(), span: key.span, parameters, body, used: false });
    }
}

impl Lowering<'_> {
    /// Reports the mistakes in helpers that no rule has used. Call it once, after the last rule.
    pub fn check_helpers(&mut self) {
        for id in 0..self.rules.helpers.len() {
            let helper = &self.rules.helpers[id];
            let (span, parameters, used) = (helper.span, Rc::clone(&helper.parameters), helper.used);
            for name in parameters.iter() {
                if self.names.find(Namespace::Reference, name, true).is_some() {
                    let message = format!("`^{name}` means the variable of that name, so this parameter is never read");
                    self.warn(Problem::warning("shadowed-parameter", span, message).help("rename the parameter"));
                }
            }
            if !used {
                self.for_mistakes_only(|this| this.expand(id, &vec![None; parameters.len()], Want::Anything));
            }
        }
    }

    pub(super) fn for_mistakes_only<T>(&mut self, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = std::mem::replace(&mut self.only_checking, true);
        lower(self);
        self.only_checking = before;
        None
    }

    pub(super) fn call(&mut self, name: &str, arguments: &[Expr], frame: Frame, want: Want, at: At) -> Option<Term> {
        let Some(&id) = self.rules.helper_ids.get(name) else {
            let Some(&(_, count)) = BUILTINS.iter().find(|(builtin, _)| *builtin == name) else {
                return self.fail(self.unknown_helper(name, at));
            };
            let count = if name == "at_least" { count.max(arguments.len()) } else { count };
            self.check_arity(name, count, arguments, at)?;
            return self.builtin(name, arguments, frame, at);
        };
        let terms: Vec<_> = arguments.iter().map(|argument| self.term(argument, frame, Want::Anything)).collect();
        self.check_arity(name, self.rules.helpers[id].parameters.len(), arguments, at)?;
        if let Some(first) = self.calls.iter().position(|&caller| caller == id) {
            let cycle: Vec<&str> = self.calls[first..].iter().map(|&id| self.rules.helpers[id].name.as_str()).collect();
            let message = format!("a helper cannot call itself: `${}` calls `${name}`", cycle.join("` calls `$"));
            return self.fail(self.error("recursive-helper", at, message));
        }
        let key = (id, terms, want);
        if let Some(known) = self.rules.expansions.results.get(&key) {
            return known.clone();
        }
        if self.rules.expansions.work > MAX_WORK {
            let message = format!("expanding helpers has passed the limit of {MAX_WORK} parts for one game");
            let first = !std::mem::replace(&mut self.rules.expansions.exhausted, true);
            return if first { self.fail(self.error("limit", at, message)) } else { None };
        }
        let term = self.expand(id, &key.1, want).filter(|term| self.check_extent(term, at).is_some());
        match (&term, arguments) {
            (&Some(Term::Condition(rule)), []) => self.share(Part::Rule(rule)),
            (&Some(Term::Value(value, _)), []) => self.share(Part::Value(value)),
            _ => {}
        }
        self.rules.expansions.results.insert(key, term.clone());
        term
    }

    fn expand(&mut self, id: usize, arguments: &[Option<Term>], want: Want) -> Option<Term> {
        let helper = &mut self.rules.helpers[id];
        helper.used = true;
        let (body, parameters) = (Rc::clone(&helper.body), Rc::clone(&helper.parameters));
        self.calls.push(id);
        let term = self.body(&body, &parameters, arguments, want);
        self.calls.pop();
        term
    }

    fn check_arity(&mut self, name: &str, count: usize, arguments: &[Expr], at: At) -> Option<()> {
        if arguments.len() == count {
            return Some(());
        }
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("`${name}` takes {count} argument{plural}, but is given {}", arguments.len());
        self.fail(self.error("argument-count", at, message))
    }

    fn unknown_helper(&self, name: &str, at: At) -> Problem {
        let known = self
            .reading
            .worth_suggesting(|| &self.rules.helpers)
            .map(|helper| helper.name.as_str())
            .chain(BUILTINS.map(|(name, _)| name));
        let meant = self.other_spelling(name).or_else(|| suggest(name, known).map(|nearest| format!("`${nearest}`")));
        let hint = meant.map(|meant| format!("; did you mean {meant}?")).unwrap_or_default();
        self.error("unknown-helper", at, format!("no helper `${name}`{hint}"))
    }
}
