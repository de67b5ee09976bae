//! The rule language of graph files and logic-graph folders: one parser, and the lowering to [`Exprs`](crate::model::Exprs).
//!
//! A reader first adds its spots, areas, items, variables and settings to the graph, and its words and helpers to one
//! [`Rules`]. Then `rules.lower(&names, &mut graph, reading).condition(node)` lowers a rule, reporting its mistakes.

mod advice;
mod arithmetic;
mod builtin;
mod choice;
mod coerce;
mod helper;
mod lexer;
mod lower;
mod names;
mod parser;
mod place;
mod syntax;
mod term;
#[cfg(test)]
mod tests;

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use index_vec::IndexVec;

pub use lexer::{is_bare_name, is_name};
pub use names::{Names, Namespace, Symbol, Type, Unlisted, Words, WordsId, camel_case};
pub use parser::parse;
pub use syntax::{Expr, Form};

use self::helper::{Expansions, Helper};
use self::term::{Extent, Term, Want};
use super::yaml::Node;
use super::{Level, Problem, Reading};
use crate::model::{DatumId, EffectId, Graph, ItemId, Part, RuleId, Seconds, Span, SpotId, ValueId, VarKind};

/// What all the rules of one game share.
#[derive(Default)]
pub struct Rules {
    /// Rules may add to these, so call [`Rules::list_words`] after the last rule is lowered.
    pub words: IndexVec<WordsId, Words>,
    /// The words that are the names of items, in a format whose variables can hold an item.
    pub item_words: Option<WordsId>,
    helpers: Vec<Helper>,
    helper_ids: HashMap<String, usize>,
    expansions: Expansions,
    extents: HashMap<Part, Extent>,
    /// The conditions and numbers that helpers without arguments stand for. Each counts as one part of the rules that use it.
    shared: HashSet<Part>,
    /// The hidden event behind `$reached` at each spot.
    arrivals: HashMap<SpotId, ItemId>,
    /// The tables behind `$get_area` and `$get_region`, made when first used.
    enclosing: HashMap<Type, DatumId>,
    /// A helper or a YAML alias is read many times, and its mistakes are reported once.
    reported: HashSet<(Option<Span>, String)>,
    /// The settings may not have their last values until every rule is lowered.
    divisors: Vec<(ValueId, Span)>,
}

impl Rules {
    pub fn lower<'a>(
        &'a mut self,
        names: &'a dyn Names,
        graph: &'a mut Graph,
        reading: &'a mut Reading,
    ) -> Lowering<'a> {
        Lowering { rules: self, names, graph, reading, calls: Vec::new(), depth: 0, only_checking: false }
    }

    /// Gives those of `symbols` that hold a word their options.
    pub fn list_words<'s>(&self, symbols: impl Iterator<Item = &'s Symbol>, graph: &mut Graph) {
        for &symbol in symbols {
            let (kind, words) = match symbol {
                Symbol::Variable(id, Type::Word(words)) => (&mut graph.variables[id].kind, words),
                Symbol::Setting(id, Type::Word(words)) => (&mut graph.settings[id].kind, words),
                Symbol::Datum(id, Type::Word(words)) => (&mut graph.data[id].kind, words),
                _ => continue,
            };
            *kind = VarKind::Word(self.words[words].options.clone());
        }
    }

    /// Reports `problem` unless it has been reported through here before.
    pub fn report(&mut self, problem: Problem, reading: &mut Reading) {
        if self.reported.insert((problem.span, problem.message.clone())) {
            reading.report(problem);
        }
    }

    /// Parses a rule, or each in a YAML list of them.
    fn parse(&mut self, node: &Node, reading: &mut Reading) -> Body {
        let parts = node.as_list().unwrap_or(std::slice::from_ref(node)).iter().map(|part| {
            let problem = match part.as_str().map(parse) {
                Some(Ok(expr)) => return (part.clone(), Some(expr)),
                Some(Err(error)) => Problem {
                    help: error.help.map(String::from),
                    ..Problem::error(error.id, part.locate(error.at, &reading.sources), error.message)
                },
                None => part.wrong_type("a rule", "text").help("put the rule in double quotes"),
            };
            self.report(problem, reading);
            (part.clone(), None)
        });
        Body { parts: parts.collect() }
    }
}

/// The parts of a rule: one, unless it was written as a YAML list. A part with a syntax error has no expression.
struct Body {
    parts: Vec<(Node, Option<Expr>)>,
}

/// The text being lowered, and the arguments if it is a helper's. An argument is `None` if it had a mistake.
#[derive(Clone, Copy)]
struct Frame<'a> {
    node: &'a Node,
    parameters: &'a [String],
    arguments: &'a [Option<Term>],
}

/// A piece of a rule's text, for a message to point at.
#[derive(Clone, Copy)]
struct At<'a> {
    node: &'a Node,
    range: &'a Range<usize>,
}

impl<'a> Frame<'a> {
    fn at(self, expr: &'a Expr) -> At<'a> {
        At { node: self.node, range: &expr.at }
    }
}

/// Lowers rules written in one scope. After a mistake, which is reported, the result is a harmless constant.
///
/// Within this module `None` always means that a mistake has been reported. Every part of a rule is lowered before
/// any `?`, so that one run finds them all.
pub struct Lowering<'a> {
    rules: &'a mut Rules,
    names: &'a dyn Names,
    graph: &'a mut Graph,
    reading: &'a mut Reading,
    /// The helpers being expanded, outermost first.
    calls: Vec<usize>,
    depth: usize,
    /// Whether the text is read only for its mistakes, with no use to tell its type.
    only_checking: bool,
}

impl Lowering<'_> {
    pub fn condition(&mut self, node: &Node) -> RuleId {
        let rule = self.whole(node, Want::Condition, Self::expect_condition).unwrap_or(RuleId::FALSE);
        if node.as_str().is_some_and(|text| Node::parse_boolean(text.trim()).is_none()) {
            self.graph.written.conditions.push((rule, node.span));
        }
        rule
    }

    /// A condition that is only tested, so that any harm in it has to be survivable and is not paid.
    pub fn tested(&mut self, node: &Node) -> RuleId {
        let rule = self.condition(node);
        self.unpaid(rule)
    }

    pub fn effect(&mut self, node: &Node) -> EffectId {
        self.whole(node, Want::Effect, Self::expect_effect).unwrap_or(EffectId::NOTHING)
    }

    pub fn value(&mut self, node: &Node, wanted: Type) -> ValueId {
        let convert = |this: &mut Self, term: Term, at: At| this.expect_value(term, wanted, at);
        self.whole(node, Want::Value(wanted), convert).unwrap_or(ValueId::ZERO)
    }

    /// A duration, the one place where fractions may be used.
    pub fn seconds(&mut self, node: &Node) -> Seconds {
        self.whole(node, Want::Anything, Self::expect_real).map_or(Seconds::Const(0.0), |real| real.seconds)
    }

    /// Reports the mistakes in a rule that this run does not use.
    pub fn check(&mut self, node: &Node) {
        self.for_mistakes_only(|this| this.whole(node, Want::Anything, |_, _, _| Some(())));
    }

    fn whole<T>(&mut self, node: &Node, want: Want, convert: impl Fn(&mut Self, Term, At) -> Option<T>) -> Option<T> {
        let body = self.rules.parse(node, self.reading);
        let term = self.body(&body, &[], &[], want)?;
        let at = At { node, range: &(0..node.as_str().map_or(0, str::len)) };
        self.check_extent(&term, at)?;
        convert(self, term, at)
    }

    fn body(&mut self, body: &Body, parameters: &[String], arguments: &[Option<Term>], want: Want) -> Option<Term> {
        let mut parts = Vec::with_capacity(body.parts.len());
        for (node, expr) in &body.parts {
            let frame = Frame { node, parameters, arguments };
            parts.push(expr.as_ref().and_then(|expr| Some((self.term(expr, frame, want)?, frame.at(expr)))));
        }
        if parts.len() == 1 {
            return parts.pop()?.map(|(term, _)| term);
        }
        if want == Want::Effect || matches!(parts.first(), Some(Some((Term::Effect(_), _)))) {
            let effects = self.each(parts, |this, part| part.and_then(|(term, at)| this.expect_effect(term, at)))?;
            return Some(Term::Effect(self.graph.exprs.sequence(effects)));
        }
        let rules = self.each(parts, |this, part| part.and_then(|(term, at)| this.expect_condition(term, at)))?;
        Some(Term::Condition(self.graph.exprs.all(rules)))
    }

    /// Lowers every one of `parts`, even after one fails.
    fn each<P, T>(
        &mut self,
        parts: impl IntoIterator<Item = P>,
        mut lower: impl FnMut(&mut Self, P) -> Option<T>,
    ) -> Option<Vec<T>> {
        let results: Vec<Option<T>> = parts.into_iter().map(|part| lower(self, part)).collect();
        results.into_iter().collect()
    }

    fn error(&self, id: &'static str, at: At, message: impl Into<String>) -> Problem {
        Problem::error(id, at.node.locate(at.range.clone(), &self.reading.sources), message)
    }

    fn warn(&mut self, problem: Problem) {
        self.rules.report(Problem { level: Level::Warning, ..problem }, self.reading);
    }

    fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.rules.report(problem, self.reading);
        None
    }
}
