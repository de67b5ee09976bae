//! Context variables: their kinds, their maxima, and what happens when one runs out.

use hashbrown::HashSet;

use super::{MAX_NUMBER, Reader, keys};
use crate::model::{Compare, Part, Rule, RuleId, SavePoint, Step, StepKind, Value, VarId, VarKind, Variable};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type, Unlisted, Words, WordsId, is_name};
use crate::read::yaml::{Entry, Map, Node};

/// The most options of a word. Each use of one looks through them.
const MAX_OPTIONS: i32 = 1_000;
const KINDS: &str = "a variable is `{start: false}`, `{options: [a, b]}`, `{max: 100}` or `{spot: null}`";

/// An integer variable and its declaration, whose expressions have to wait until every name is known.
pub type Integer<'n> = (VarId, Map<'n>);

impl Reader<'_> {
    pub(super) fn declare_variables<'n>(&mut self, context: Map<'n>) -> Vec<Integer<'n>> {
        let mut integers = Vec::new();
        for entry in context {
            let name = self.reference_name(entry);
            let symbol = self.variable(name, entry).map_or(Symbol::Broken, |(kind, start, of)| {
                let id =
                    self.graph.variables.push(Variable { name: name.into(), kind, start, span: Some(entry.key.span) });
                integers.extend(entry.value.as_map().filter(|_| of == Type::Integer).map(|fields| (id, fields)));
                Symbol::Variable(id, of)
            });
            if self.scope.variables.insert(name.to_owned(), symbol).is_some() {
                self.report_duplicate(entry.key.span, name, "a variable");
            }
        }
        integers
    }

    /// The name of a variable or a datum, less any `^`.
    pub(super) fn reference_name<'n>(&mut self, entry: &'n Entry) -> &'n str {
        let name = entry.name().trim().trim_start_matches('^');
        if !name.split('.').all(is_name) {
            let problem = Problem::error("invalid-name", entry.key.span, format!("a rule cannot spell `^{name}`"));
            self.reading.report(problem.help("use letters, digits and `_`"));
        } else if matches!(name, "position" | "newpos") {
            self.report_duplicate(entry.key.span, name, "built in");
        }
        name
    }

    /// The kind, starting value and type that the keys of `entry` add up to.
    fn variable(&mut self, name: &str, entry: &Entry) -> Option<(VarKind, i32, Type)> {
        let Some(fields) = entry.value.as_map() else {
            self.reading.report(entry.value.wrong_type("a variable", "a mapping").help(KINDS));
            return None;
        };
        let start = fields.get("start");
        if let Some(options) = fields.entry("options") {
            fields.check_keys(&["options", "start"], "a variable with `options`", self.reading);
            let (words, start) = self.words(format!("^{name}"), &options.value, start)?;
            Some((Type::Word(words).stored(), start, Type::Word(words)))
        } else if let Some((start, of)) = self.place_holder(fields) {
            Some((of.stored(), start, of))
        } else if fields.entry("max").is_some() || start.is_some_and(|start| start.as_number().is_some()) {
            fields.check_keys(&["max", "start", "clamp", "on_empty"], "an integer variable", self.reading);
            let clamps = self.switch(fields, "clamp").unwrap_or(true);
            if let Some(max) = fields.get("max").filter(|_| !clamps) {
                let message = "a variable that is not clamped cannot have a `max`";
                self.reading.report(Problem::error("conflicting-keys", max.span, message));
            }
            let least = if clamps { 0 } else { -MAX_NUMBER };
            let start = start.and_then(|start| self.number(start, "`start`", least, MAX_NUMBER)).unwrap_or(0);
            let max = clamps.then(|| self.graph.exprs.constant(MAX_NUMBER));
            Some((VarKind::Integer { max }, start, Type::Integer))
        } else if let Some(start) = start.and_then(Node::as_str).and_then(Node::parse_boolean) {
            fields.check_keys(&["start"], "a flag", self.reading);
            Some((VarKind::Flag, start.into(), Type::Flag))
        } else {
            let before = self.reading.problems.len();
            fields.check_keys(keys::VARIABLE, "a variable", self.reading);
            if self.reading.problems.len() == before {
                let message = format!("nothing says what kind of variable `{name}` is");
                self.reading.report(Problem::error("missing-key", entry.value.head(), message).help(KINDS));
            }
            None
        }
    }

    /// A closed set of words, and the value of the one that is `chosen`, or else of the first.
    pub(super) fn words(&mut self, owner: String, list: &Node, chosen: Option<&Node>) -> Option<(WordsId, i32)> {
        let Some(listed) = list.as_list() else {
            self.reading.report(list.wrong_type("`options`", "a list"));
            return None;
        };
        let count = i32::try_from(listed.len()).unwrap_or(i32::MAX);
        self.in_range(count, list.head(), "the number of options", 1, MAX_OPTIONS)?;
        let (mut options, mut seen) = (Vec::new(), HashSet::new());
        for node in listed {
            match self.name(node, "an option") {
                Some(word) if !seen.insert(word) => self.report_duplicate(node.span, word, "an option"),
                word => options.extend(word.map(str::to_owned)),
            }
        }
        let mut words = Words { owner, options, default: 0, unlisted: Unlisted::Refuse };
        if let Some((node, word)) = chosen.and_then(|node| Some((node, self.name(node, "the starting word")?))) {
            match words.find(word) {
                Some(value) => words.default = value,
                None => self.reading.report(unknown_word(&words, word, Some(node))),
            }
        }
        let start = words.default;
        Some((self.rules.words.push(words), start))
    }

    /// Sets each `max`, and what it takes to be alive.
    pub(super) fn bound_integers(&mut self, integers: &[Integer]) {
        let mut alive = Vec::new();
        for &(id, fields) in integers {
            if let Some(max) = fields.get("max") {
                self.bound(id, max, fields.get("start"));
            }
            if let Some(on_empty) = fields.entry("on_empty") {
                alive.push(self.against_zero(id, Compare::Gt));
                let Variable { name, start, .. } = &self.graph.variables[id];
                if *start == 0 && self.graph.start.have.is_empty() {
                    let message = format!("`^{name}` starts at 0, so it has run out before play begins");
                    self.reading
                        .report(Problem::warning("starts-empty", on_empty.key.span, message).help("give it a `start`"));
                }
            }
        }
        self.graph.alive = self.graph.exprs.all(alive);
    }

    fn bound(&mut self, id: VarId, node: &Node, start: Option<&Node>) {
        let before = self.reading.problems.len();
        let max = self.amount(node, "`max`");
        self.graph.variables[id].kind = VarKind::Integer { max: Some(max) };
        let exprs = &self.graph.exprs;
        let can_change = |part: Part| match part {
            Part::Value(value) => matches!(exprs[value], Value::Var(_) | Value::Position | Value::Destination),
            Part::Rule(rule) => matches!(exprs[rule], Rule::Flag(_)),
            Part::Effect(_) => false,
        };
        if exprs.parts([Part::Value(max)]).into_iter().any(can_change) {
            self.reading.report(Problem::error("type-mismatch", node.span, "`max` may read only items and settings"));
        } else if let Some((max, start)) =
            exprs.as_constant(max).zip(start).filter(|_| self.reading.problems.len() == before)
        {
            self.in_range(self.graph.variables[id].start, start.span, "`start`", 0, max);
        }
    }

    /// Adds each `on_empty` as the one action that does not need the player alive.
    pub(super) fn add_running_out(&mut self, integers: &[Integer]) {
        for &(id, fields) in integers {
            let Some(node) = fields.get("on_empty") else { continue };
            let outcome = node.map("`on_empty`", self.reading);
            outcome.check_keys(keys::ACTION, "`on_empty`", self.reading);
            let name = self.shown_name(outcome, format!("Out of {}", self.graph.variables[id].name));
            if self.graph.anywhere.iter().any(|&other| self.graph.steps[other].name == name) {
                self.report_duplicate(node.head(), &name, "an action");
            }
            if outcome.iter().next().is_some() {
                let step = self.step(Step::new(StepKind::Action, name, None), outcome, node.span);
                let empty = self.against_zero(id, Compare::Le);
                let req = self.graph.exprs.all([empty, step.req]);
                self.note_save(outcome, SavePoint::Step(self.graph.steps.next_idx()));
                self.graph.add_step(Step { req, ..step });
            }
        }
    }

    fn against_zero(&mut self, id: VarId, compare: Compare) -> RuleId {
        let level = self.graph.exprs.value(Value::Var(id));
        self.graph.exprs.compare(level, compare, 0)
    }
}

pub fn unknown_word(words: &Words, word: &str, at: Option<&Node>) -> Problem {
    Problem::error("unknown-word", at.map(|node| node.span), format!("`{}` has no option `{word}`", words.owner))
        .suggesting(word, words.options.iter().map(String::as_str))
        .help(format!("its options are `{}`", words.options.join("`, `")))
}
