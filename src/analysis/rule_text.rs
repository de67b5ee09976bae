//! Puts a rule into words: as its author wrote it, or in the rule language with its helpers expanded.

use crate::model::{
    AreaId, Arith, Compare, Graph, ItemId, ItemKind, LocationRole, Price, Rule, RuleId, Span, SpotId, Value, ValueId,
    VarId, VarKind, one_line,
};

/// Helpers can make a rule of any length, so the text is cut after about this many bytes.
const LENGTH: usize = 240;

pub struct RuleText<'a> {
    graph: &'a Graph,
    is_settled: &'a dyn Fn(RuleId) -> bool,
    text: String,
    length: usize,
    /// Whether a rule that has a name goes by it.
    uses_names: bool,
}

impl<'a> RuleText<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, is_settled: &|_| false, text: String::new(), length: LENGTH, uses_names: true }
    }

    /// Leaves out each operand of an `and` that `is_settled`, which shows what is lacking.
    pub fn without(self, is_settled: &'a dyn Fn(RuleId) -> bool) -> Self {
        Self { is_settled, ..self }
    }

    /// As [`RuleText::of`], for a caller that picks out a part, and so needs much more of it, all spelled out.
    pub fn at_length(self, rule: RuleId) -> String {
        Self { length: 20 * LENGTH, uses_names: false, ..self }.of(rule)
    }

    /// The author's own text, on one line and without comments. `None` unless `span` is the text of a condition.
    pub fn as_written(&self, span: Span) -> Option<String> {
        let written = &self.graph.written;
        written.conditions.iter().map(|(_, own)| own).chain(&written.fitted).find(|&&own| own == span)?;
        let source = self.graph.sources.files[span.file].text.get(span.start as usize..span.end as usize)?;
        let quoted = |quote: char| source.strip_prefix(quote)?.strip_suffix(quote);
        let unquoted = match (quoted('"'), quoted('\'')) {
            (Some(text), _) => text.replace("\\\"", "\"").replace("\\n", "\n"),
            (_, Some(text)) => text.replace("''", "'"),
            // The head of a YAML block.
            _ => source.trim_start_matches(['>', '|', '-']).to_owned(),
        };
        let mut text = one_line(&unquoted.lines().map(without_comment).collect::<Vec<&str>>().join(" "));
        if text.len() > self.length {
            text.replace_range(text.floor_char_boundary(self.length).., "...");
        }
        Some(text).filter(|text| !text.is_empty())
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
        if let Some(name) = graph.written.names.get(&rule).filter(|_| self.uses_names) {
            return self.put(name);
        }
        if let Some((least, terms)) = at_least(graph, rule) {
            return self.choice(least, &terms);
        }
        match &graph.exprs[rule] {
            Rule::Const(holds) => self.put(&holds.to_string()),
            &Rule::Has(item, 1)
                if self.uses_names
                    && let Some((spot, met)) = remote_rule(graph, item) =>
            {
                self.put(&format!("at(`{}`, ", graph.spots[spot].name));
                self.whole(met, None);
                self.put(")");
            }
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
                    self.whole(operand, Some("not"));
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

    /// As [`RuleText::rule`], with no operand left out.
    fn whole(&mut self, rule: RuleId, within: Option<&str>) {
        let is_settled = std::mem::replace(&mut self.is_settled, &|_| false);
        self.rule(rule, within);
        self.is_settled = is_settled;
    }

    fn choice(&mut self, least: ValueId, terms: &[Counted]) {
        self.put("$at_least(");
        self.value(least, false);
        for term in terms {
            self.put(", ");
            match *term {
                Counted::Item(item) => self.put(&self.graph.items[item].name),
                Counted::Rule(rule) => self.whole(rule, None),
            }
        }
        self.put(")");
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
        let is_trick = matches!(graph.exprs[left], Value::Setting(setting) if graph.settings[setting].trick == Some(1));
        let is_trick_test = is_trick && constant == Some(1) && matches!(compare, Compare::Lt | Compare::Ge);
        if is_trick_test || (is_switch && matches!(compare, Compare::Eq | Compare::Ne)) {
            self.put(if matches!(compare, Compare::Eq | Compare::Lt) { "not " } else { "" });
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
                // A sum reads from left to right, and needs no brackets for that.
                let continues_sum = arith == Arith::Add && matches!(graph.exprs[left], Value::Arith(Arith::Add, ..));
                self.value(left, !continues_sum);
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

/// One of the things that `$at_least` counts.
#[derive(Clone, Copy)]
pub enum Counted {
    Item(ItemId),
    Rule(RuleId),
}

/// How many of which things `rule` asks for, if it is a sum of ones, as `$at_least` makes it.
pub fn at_least(graph: &Graph, rule: RuleId) -> Option<(ValueId, Vec<Counted>)> {
    let exprs = &graph.exprs;
    let Rule::Compare(Compare::Ge, mut sum, least) = exprs[rule] else { return None };
    let is_one = |value: ValueId| exprs.as_constant(value) == Some(1);
    let mut terms = Vec::new();
    while let Value::Arith(Arith::Add, rest, term) = exprs[sum] {
        terms.push(match exprs[term] {
            Value::Arith(Arith::Min, count, one)
                if is_one(one)
                    && let Value::Count(item) = exprs[count] =>
            {
                Counted::Item(item)
            }
            Value::If(rule, one, ValueId::ZERO) if is_one(one) => Counted::Rule(rule),
            _ => return None,
        });
        sum = rest;
    }
    terms.reverse();
    (sum == ValueId::ZERO && !terms.is_empty()).then_some((least, terms))
}

/// Where which rule has to be met, if `item` is an event that a reader made up to stand for that.
fn remote_rule(graph: &Graph, item: ItemId) -> Option<(SpotId, RuleId)> {
    if graph.items[item].kind != ItemKind::Hidden {
        return None;
    }
    let mut sources = graph.locations.iter().filter(|location| location.item == Some(item));
    let only = sources.next().filter(|first| first.role == LocationRole::Automatic && sources.next().is_none())?;
    let [step] = only.steps[..] else { return None };
    Some((graph.steps[step].from?, graph.steps[step].req))
}

/// `line` up to the first `#` that is outside quotes.
fn without_comment(line: &str) -> &str {
    let is_outside = |at: usize| ['\'', '`'].iter().all(|&quote| line[..at].matches(quote).count().is_multiple_of(2));
    line.match_indices('#').find(|&(at, _)| is_outside(at)).map_or(line, |(at, _)| &line[..at])
}

/// "30 coins", or only "coins" if the amount depends on the state.
pub fn price_text(graph: &Graph, price: &Price) -> String {
    let currency = &graph.variables[price.currency].name;
    graph.exprs.as_constant(price.amount).map_or(currency.clone(), |amount| format!("{amount} {currency}"))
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
