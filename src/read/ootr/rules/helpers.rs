//! Expands helpers, once for each distinct use where they take nothing from their place.

use super::{Reads, Rules, Scope, Use, builtins};
use crate::model::{RuleId, Span};
use crate::read::Problem;
use crate::read::ootr::files::Helper;
use crate::read::ootr::syntax::{Expr, Form, Word, WordKind, is_name_character};

impl<'a> Rules<'a> {
    pub(super) fn call(&mut self, name: &Word<'a>, arguments: &[Expr<'a>], scope: Scope<'_, 'a>) -> RuleId {
        match self.helpers.get_key_value(&*name.text) {
            Some((key, helper)) if !builtins::outranks_helpers(key) => {
                if arguments.len() != helper.parameters.len() {
                    return self.wrong_count(name, helper.parameters.len(), arguments.len());
                }
                let arguments: Option<Vec<Word>> =
                    arguments.iter().map(|argument| self.argument(argument, scope)).collect();
                arguments.map_or(RuleId::FALSE, |arguments| self.expand(key, helper, name.span, &arguments, scope))
            }
            _ => self.builtin(name, arguments, scope),
        }
    }

    fn expand(
        &mut self,
        name: &'a str,
        helper: &'a Helper<'a>,
        span: Span,
        arguments: &[Word<'a>],
        scope: Scope<'_, 'a>,
    ) -> RuleId {
        let usage: Use = (name, arguments.iter().map(|word| (word.kind, word.text.clone())).collect());
        if let Some(&rule) = self.expanded.get(&usage) {
            return rule;
        }
        if let Some(first) = self.expanding.iter().position(|&open| open == name) {
            let message = format!("helper `{name}` uses itself: {} -> {name}", self.expanding[first..].join(" -> "));
            let help = "to mean the item of the same name, write it in quotes";
            let problem = Problem::error("recursive-helper", span, message);
            return self
                .mistake(span, |rules| if rules.items.find(name).is_some() { problem.help(help) } else { problem });
        }
        let Some(body) = &helper.body else { return RuleId::FALSE };
        let (outer, mistakes) = (std::mem::replace(&mut self.reads, Reads::empty()), self.mistakes);
        self.expanding.push(name);
        let rule = self.lower(body, Scope { parameters: &helper.parameters, arguments, ..scope });
        self.expanding.pop();
        // A mistake may lie in an argument, and must then be reported at each use.
        if self.reads.is_empty() && (self.mistakes == mistakes || arguments.is_empty()) {
            self.expanded.insert(usage, rule);
        }
        self.reads |= outer;
        rule
    }

    pub(super) fn argument(&mut self, argument: &Expr<'a>, scope: Scope<'_, 'a>) -> Option<Word<'a>> {
        let Form::Word(word) = &argument.form else {
            self.error("wrong-type", argument.span, "expected a name, a quoted name or a number here".to_owned());
            return None;
        };
        Some(scope.substitute(word))
    }
}

impl<'a> Scope<'_, 'a> {
    /// Helpers are macros: a parameter stands for its argument as written, even as a word inside quotes.
    pub(super) fn substitute(&self, word: &Word<'a>) -> Word<'a> {
        let argument =
            |name: &str| self.parameters.iter().zip(self.arguments).find(|(parameter, _)| *parameter == name);
        match word.kind {
            WordKind::Name => argument(&word.text).map_or(word, |(_, argument)| argument).clone(),
            WordKind::Quoted if !self.parameters.is_empty() => {
                let pieces = word.text.split_inclusive(|character| !is_name_character(character)).flat_map(|piece| {
                    let (name, rest) = piece.split_at(piece.trim_end_matches(|last| !is_name_character(last)).len());
                    [argument(name).map_or(name, |(_, argument)| &argument.text), rest]
                });
                Word { text: pieces.collect::<String>().into(), ..*word }
            }
            _ => word.clone(),
        }
    }
}
