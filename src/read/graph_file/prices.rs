//! What a step takes from the player's variables.

use super::{MAX_NUMBER, Reader, keys};
use crate::model::{Price, ValueId, VarId};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{Entry, Map, Node};

impl Reader<'_> {
    pub(super) fn prices(&mut self, fields: Map, key: &str) -> Vec<Price> {
        let Some(node) = fields.get(key) else { return Vec::new() };
        let Some(parts) = node.as_map() else {
            let problem = node.wrong_type(&format!("`{key}`"), "a mapping");
            self.reading.report(problem.help(format!("name what it is paid in, as in `{key}: {{coins: 20}}`")));
            return Vec::new();
        };
        let mut prices: Vec<Price> = Vec::new();
        for part in parts {
            match self.price(part) {
                Some(price) if prices.iter().any(|earlier| earlier.currency == price.currency) => {
                    self.report_duplicate(part.key.span, part.name(), "part of this price");
                }
                price => prices.extend(price),
            }
        }
        prices
    }

    fn price(&mut self, part: &Entry) -> Option<Price> {
        let (amount, upfront) = match part.value.as_map() {
            Some(fields) => {
                fields.check_keys(keys::PRICE, "a price", self.reading);
                (fields.require("amount", "a price", part.value.head(), self.reading)?, fields.get("upfront"))
            }
            None => (&part.value, None),
        };
        let (amount, upfront) = (self.amount(amount, "a price"), upfront.map(|part| self.amount(part, "`upfront`")));
        Some(Price { currency: self.integer_variable(&part.key)?, amount, upfront })
    }

    pub(super) fn integer_variable(&mut self, node: &Node) -> Option<VarId> {
        let name = self.name(node, "a variable")?.trim_start_matches('^');
        let problem = match self.scope.variables.get(name) {
            Some(&Symbol::Variable(variable, Type::Integer)) => return Some(variable),
            Some(Symbol::Broken) => return None,
            Some(_) => Problem::error("type-mismatch", node.span, format!("`^{name}` is not an integer variable")),
            None if self.scope.item(name).is_some() => {
                Problem::error("unknown-variable", node.span, format!("`{name}` is an item, and items are never lost"))
                    .help(format!("use one up with `key: {name}`, or have its `collect` effect add to a variable"))
            }
            None => Problem::error("unknown-variable", node.span, format!("no variable `{name}`"))
                .suggesting(name, self.scope.variables.keys().map(String::as_str)),
        };
        self.reading.report(problem);
        None
    }

    /// A number that cannot be negative, or an expression for one.
    pub(super) fn amount(&mut self, node: &Node, what: &str) -> ValueId {
        if node.as_number().is_some() || node.is_null() || node.as_str().is_none() {
            let number = self.number(node, what, 0, MAX_NUMBER);
            return self.graph.exprs.constant(number.unwrap_or(MAX_NUMBER));
        }
        let amount = self.lower().value(node, Type::Integer);
        if let Some(number) = self.graph.exprs.as_constant(amount) {
            self.in_range(number, node.span, what, 0, MAX_NUMBER);
        }
        amount
    }
}
