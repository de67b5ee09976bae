//! Writes a rule back out in the rule language, with its helpers expanded.

use crate::model::{AreaId, Arith, Compare, Graph, Rule, RuleId, SpotId, Value, ValueId, VarId, VarKind};

/// Helpers can make a rule of any length, so the text is cut after about this many bytes.
const LENGTH: usize = 240;

pub struct RuleText<'a> {
    graph: &'a Graph,
    is_settled: &'a dyn Fn(RuleId) -> bool,
    text: String,
    length: usize,
}

impl<'a> RuleText<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, is_settled: &|_| false, text: String::new(), length: LENGTH }
    }

    /// Leaves out each operand of an `and` that `is_settled`, which shows what is lacking.
    pub fn without(self, is_settled: &'a dyn Fn(RuleId) -> bool) -> Self {
        Self { is_settled, ..self }
    }

    /// As [`RuleText::of`], for a caller that picks out a part, and so needs much more of it.
    pub fn at_length(self, rule: RuleId) -> String {
        Self { length: 20 * LENGTH, ..self }.of(rule)
    }

    pub fn of(mut self, rule: RuleId) -> String {
        self.rule(rule, None);
        if self.text.len() > self.length {
            self.text.push_str("...");
        }
        self.text
    }

    fn put(&mut self, text: &str) {
        if self.text.len() <= self.length {
            self.text.push_str(text);
        }
    }

    /// `within` is the operator that `rule` is an operand of.
    fn rule(&mut self, rule: RuleId, within: Option<&str>) {
        let graph = self.graph;
        if self.text.len() > self.length {
            return;
        }
        match &graph.exprs[rule] {
            Rule::Const(holds) => self.put(&holds.to_string()),
            &Rule::Has(item, 1) => self.put(&graph.items[item].name),
            &Rule::Has(item, copies) => self.put(&format!("{}{{{copies}}}", graph.items[item].name)),
            &Rule::Flag(flag) => self.put(&format!("$visited(`{}`)", graph.flags[flag])),
            &Rule::Compare(compare, left, right) => self.comparison(compare, left, right),
            &Rule::Within(spot, area) => {
                self.value(spot, false);
                self.put(&format!(" WITHIN `{}`", graph.areas[area].name));
            }
            &Rule::Not(operand) => match graph.exprs[operand] {
                Rule::Compare(compare, left, right) => self.comparison(compare.negated(), left, right),
                _ => {
                    self.put("not ");
                    // Under a `not`, the operands that hold are the very ones at fault.
                    let is_settled = std::mem::replace(&mut self.is_settled, &|_| false);
                    self.rule(operand, Some("not"));
                    self.is_settled = is_settled;
                }
            },
            Rule::All(operands) => {
                let open: Vec<RuleId> =
                    operands.iter().copied().filter(|&operand| !(self.is_settled)(operand)).collect();
                self.junction(if open.is_empty() { operands } else { &open }, " and ", within);
            }
            Rule::Any(operands) => self.junction(operands, " or ", within),
            Rule::Harm(cost) => self.put(&format!("{cost} damage")),
            &Rule::Survives(operand) => self.rule(operand, within),
        }
    }

    fn junction(&mut self, operands: &[RuleId], operator: &str, within: Option<&str>) {
        if let [only] = *operands {
            return self.rule(only, within);
        }
        let bracketed = within.is_some_and(|outer| outer != operator);
        self.put(if bracketed { "(" } else { "" });
        for (index, &operand) in operands.iter().enumerate() {
            self.put(if index > 0 { operator } else { "" });
            self.rule(operand, Some(operator));
        }
        self.put(if bracketed { ")" } else { "" });
    }

    fn comparison(&mut self, compare: Compare, left: ValueId, right: ValueId) {
        let graph = self.graph;
        let constant = graph.exprs.as_constant(right);
        let named = match (graph.exprs[left], constant) {
            (Value::Var(var), Some(value)) => Some(value_name(graph, var, value)),
            (Value::Position | Value::Destination, Some(value)) => {
                SpotId::from_value(value).map(|spot| format!("`{}`", graph.spots[spot].name))
            }
            _ => None,
        };
        let is_switch = match graph.exprs[left] {
            Value::Var(_) => matches!(named.as_deref(), Some("false")),
            Value::Setting(_) | Value::Datum(..) => constant == Some(0),
            _ => false,
        };
        if is_switch && matches!(compare, Compare::Eq | Compare::Ne) {
            self.put(if compare == Compare::Eq { "not " } else { "" });
            return self.value(left, false);
        }
        self.value(left, false);
        self.put(match compare {
            Compare::Eq => " == ",
            Compare::Ne => " != ",
            Compare::Lt => " < ",
            Compare::Le => " <= ",
            Compare::Gt => " > ",
            Compare::Ge => " >= ",
        });
        match named {
            Some(name) => self.put(&name),
            None => self.value(right, false),
        }
    }

    fn value(&mut self, value: ValueId, is_operand: bool) {
        let graph = self.graph;
        if self.text.len() > self.length {
            return;
        }
        match graph.exprs[value] {
            Value::Const(constant) => self.put(&constant.to_string()),
            Value::Var(var) => self.put(&format!("^{}", graph.variables[var].name)),
            Value::Setting(setting) => self.put(&graph.settings[setting].name),
            Value::Count(item) => self.put(&format!("$count({})", graph.items[item].name)),
            Value::Position => self.put("^position"),
            Value::Destination => self.put("^newpos"),
            Value::Datum(datum, spot) => {
                if graph.exprs[spot] != Value::Position {
                    self.put("@");
                    self.value(spot, true);
                }
                self.put(&format!("^{}", graph.data[datum].name));
            }
            Value::Arith(arith, left, right) => {
                let (open, close) = if is_operand { ("(", ")") } else { ("", "") };
                let [open, between, close] = match arith {
                    Arith::Min => ["$min(", ", ", ")"],
                    Arith::Max => ["$max(", ", ", ")"],
                    Arith::Add => [open, " + ", close],
                    Arith::Sub => [open, " - ", close],
                    Arith::Mul => [open, " * ", close],
                    Arith::Div => [open, " / ", close],
                    Arith::BitAnd => [open, " & ", close],
                };
                self.put(open);
                self.value(left, true);
                self.put(between);
                self.value(right, true);
                self.put(close);
            }
            Value::If(rule, then, otherwise) => {
                self.put("(");
                self.value(then, true);
                self.put(" IF ");
                self.rule(rule, None);
                self.put(" ELSE ");
                self.value(otherwise, true);
                self.put(")");
            }
        }
    }
}

/// A variable's value as its author would write it.
pub fn value_name(graph: &Graph, var: VarId, value: i32) -> String {
    let none = || "none".to_owned();
    match &graph.variables[var].kind {
        VarKind::Flag => (value != 0).to_string(),
        VarKind::Integer { .. } => value.to_string(),
        VarKind::Word(words) => words.get(value as usize).cloned().unwrap_or_else(none),
        VarKind::Spot => SpotId::from_value(value).map_or_else(none, |spot| graph.spots[spot].name.clone()),
        VarKind::Area => AreaId::from_value(value).map_or_else(none, |area| graph.areas[area].name.clone()),
    }
}
