//! Rules, values and effects in the rule language. A long part that is used twice becomes a helper.

use hashbrown::HashMap;
use serde_json::{Map, Value as Json};

use super::names::Names;
use super::text::{Binding, Text, arithmetic, choice, fraction, negation, quoted};
use crate::model::{
    AreaId, Compare, Effect, EffectId, Graph, ItemId, Part, Rule, RuleId, Seconds, SpotId, Value, ValueId, VarKind,
};
use crate::read::is_bare_name;

pub const INTEGER: &VarKind = &VarKind::Integer { max: None };
/// The longest text that is repeated rather than named.
const REPEATED_BYTES: usize = 60;
/// How deep one line may nest, which is well within what the parser takes.
const LINE_DEPTH: usize = 20;

pub struct Rules<'a> {
    graph: &'a Graph,
    names: &'a Names,
    uses: HashMap<Part, u32>,
    /// Each part that has been written, and how deep its text nests.
    written: HashMap<Part, (Text, usize)>,
    /// How deep the deepest operand of the part being written nests.
    depth: usize,
    pub helpers: Map<String, Json>,
}

impl<'a> Rules<'a> {
    /// `roots` are the expressions that will be asked for, each as often as it will be.
    pub fn new(graph: &'a Graph, names: &'a Names, roots: Vec<Part>) -> Self {
        let mut uses: HashMap<Part, u32> = HashMap::new();
        let mut count = |part: Part| *uses.entry(part).or_default() += 1;
        roots.iter().copied().for_each(&mut count);
        graph.exprs.parts(roots).into_iter().for_each(|part| graph.exprs.operands(part, &mut count));
        Self { graph, names, uses, written: HashMap::new(), depth: 0, helpers: Map::new() }
    }

    /// Every part of the expressions that will be asked for, in no order.
    pub fn parts(&self) -> impl Iterator<Item = Part> {
        self.uses.keys().copied()
    }

    pub fn rule(&mut self, rule: RuleId) -> String {
        self.condition(rule).text
    }

    pub fn value(&mut self, value: ValueId, kind: &VarKind) -> String {
        self.typed(value, kind).text
    }

    pub fn effect(&mut self, effect: EffectId) -> String {
        self.shared(Part::Effect(effect), |this| Text::new(Binding::Or, this.statements(effect))).text
    }

    pub fn seconds(&mut self, seconds: &Seconds) -> String {
        match seconds {
            &Seconds::Const(constant) => fraction(constant),
            &Seconds::Integer(value) => self.typed(value, INTEGER).within(Binding::Product),
            Seconds::Arith(arith, left, right) => {
                let [left, right] = [left, right].map(|side| Text::new(Binding::Atom, self.seconds(side)));
                arithmetic(*arith, left, right).within(Binding::Product)
            }
            Seconds::If(test, then, otherwise) => {
                format!("IF ({}) {{ {} }} ELSE {{ {} }}", self.rule(*test), self.seconds(then), self.seconds(otherwise))
            }
            &Seconds::Travel { from, to, speed } => {
                let ([from, to], [x, y]) = ([from, to].map(|end| self.value(end, &VarKind::Spot)), speed.map(fraction));
                format!("$diagonal_speed_spots({from}, {to}, {x}, {y})")
            }
        }
    }

    fn shared(&mut self, part: Part, write: impl FnOnce(&mut Self) -> Text) -> Text {
        let outer = std::mem::take(&mut self.depth);
        let (text, depth) = self.written.get(&part).cloned().unwrap_or_else(|| {
            let mut written = (write(self), self.depth + 1);
            let is_repeated = self.uses.get(&part) > Some(&1) && written.0.text.len() > REPEATED_BYTES;
            if is_repeated || written.1 > LINE_DEPTH {
                let (stem, kind) = match part {
                    Part::Rule(_) => ("rule", ""),
                    Part::Value(_) => ("number", ":num"),
                    Part::Effect(_) => ("effect", ":action"),
                };
                let name = format!("${stem}_{}", self.helpers.len() + 1);
                self.helpers.insert(format!("{name}{kind}"), written.0.text.into());
                written = (Text::new(Binding::Atom, name), 1);
            }
            self.written.insert(part, written.clone());
            written
        });
        self.depth = outer.max(depth);
        text
    }

    fn condition(&mut self, id: RuleId) -> Text {
        let (graph, names) = (self.graph, self.names);
        self.shared(Part::Rule(id), |this| {
            let atom = match &graph.exprs[id] {
                Rule::Const(holds) => holds.to_string(),
                &Rule::Has(item, 1) => this.item(item),
                &Rule::Has(item, copies) => format!("{}{{{}}}", this.item(item), copies.min(i32::MAX as u32)),
                &Rule::Flag(flag) => format!("$visited(`{}`)", names.flags[flag]),
                &Rule::Compare(compare, left, right) => return this.comparison(compare, left, right),
                &Rule::Within(spot, area) => {
                    let spot = this.typed(spot, &VarKind::Spot).within(Binding::Product);
                    return Text::new(Binding::Comparison, format!("{spot} WITHIN `{}`", names.areas[area]));
                }
                &Rule::Not(operand) => return negation(this.condition(operand)),
                Rule::All(operands) => return this.junction(operands, " and ", Binding::And),
                Rule::Any(operands) => return this.junction(operands, " or ", Binding::Or),
                Rule::Harm(cost) if graph.health.is_some() => format!("$harm({})", fraction(cost.0)),
                Rule::Harm(_) => "true".to_owned(),
                &Rule::Survives(operand) => format!("$survives({})", this.rule(operand)),
            };
            Text::new(Binding::Atom, atom)
        })
    }

    /// Brackets keep the order in which costs add up, and spare the reader the precedence of `and` over `or`.
    fn junction(&mut self, operands: &[RuleId], word: &str, binding: Binding) -> Text {
        let operands: Vec<String> =
            operands.iter().map(|&operand| self.condition(operand).within(Binding::And)).collect();
        Text::new(binding, operands.join(word))
    }

    fn comparison(&mut self, compare: Compare, left: ValueId, right: ValueId) -> Text {
        let kind = match (self.graph.kind_of(left), self.graph.kind_of(right)) {
            // The reader takes the type from the left.
            (None, Some(_)) => return self.comparison(compare.mirrored(), right, left),
            (Some(left), Some(right)) if std::mem::discriminant(left) != std::mem::discriminant(right) => INTEGER,
            (kind, _) => kind.unwrap_or(INTEGER),
        };
        let is_ordering = !matches!(compare, Compare::Eq | Compare::Ne);
        match (kind, self.graph.exprs.as_constant(right)) {
            (VarKind::Flag, Some(constant)) => match [0, 1].map(|value| compare.holds(value, constant)) {
                [false, true] => self.typed(left, kind),
                [true, false] => negation(self.typed(left, kind)),
                [always, _] => Text::new(Binding::Atom, always.to_string()),
            },
            // Areas are numbered afresh when the file is read, so their order cannot be relied on.
            (VarKind::Area, Some(constant)) if is_ordering => {
                let areas = (0..=self.graph.areas.len() as i32).filter(|&area| compare.holds(area, constant));
                let areas: Vec<String> = areas.map(|area| self.constant(area, kind)).collect();
                let subject = self.typed(left, kind).within(Binding::Product);
                Text::new(Binding::Comparison, format!("{subject} IN [{}]", areas.join(", ")))
            }
            _ => {
                let kind = if is_ordering { INTEGER } else { kind };
                let [left, right] = [left, right].map(|side| self.typed(side, kind).within(Binding::Comparison));
                let symbol = ["==", "!=", "<", "<=", ">", ">="][compare as usize];
                Text::new(Binding::Comparison, format!("{left} {symbol} {right}"))
            }
        }
    }

    fn typed(&mut self, id: ValueId, kind: &VarKind) -> Text {
        match (kind, self.graph.kind_of(id), self.graph.exprs[id]) {
            (VarKind::Integer { .. }, Some(VarKind::Flag), _) => {
                Text::new(Binding::Atom, format!("IF ({}) {{ 1 }} ELSE {{ 0 }}", self.value(id, &VarKind::Flag)))
            }
            (VarKind::Integer { .. }, ..) => self.shared(Part::Value(id), |this| this.term(id, kind)),
            (VarKind::Flag, _, Value::If(test, then, ValueId::ZERO))
                if self.graph.exprs.as_constant(then) == Some(1) =>
            {
                self.condition(test)
            }
            _ => self.term(id, kind),
        }
    }

    fn term(&mut self, id: ValueId, kind: &VarKind) -> Text {
        let (graph, names) = (self.graph, self.names);
        let atom = match graph.exprs[id] {
            Value::Const(constant) => self.constant(constant, kind),
            Value::Var(var) => format!("^{}", names.variables[var]),
            Value::Setting(setting) => match &graph.settings[setting] {
                place if matches!(place.kind, VarKind::Spot | VarKind::Area) => self.constant(place.value, kind),
                _ => names.settings[setting].clone(),
            },
            Value::Count(item) => format!("$count({})", self.item(item)),
            Value::Position => "^position".to_owned(),
            Value::Destination => "^newpos".to_owned(),
            Value::Datum(datum, spot) if graph.exprs[spot] == Value::Position => format!("^{}", names.data[datum]),
            Value::Datum(datum, spot) => format!("@({})^{}", self.value(spot, &VarKind::Spot), names.data[datum]),
            Value::Arith(arith, left, right) => {
                return arithmetic(arith, self.typed(left, INTEGER), self.typed(right, INTEGER));
            }
            Value::If(test, then, otherwise) => {
                // A chain of conditions could be mistaken for one that merely starts and ends like a choice.
                let chained = matches!(graph.exprs[otherwise], Value::If(..)) && *kind != VarKind::Flag;
                choice(self.rule(test), self.value(then, kind), self.value(otherwise, kind), chained)
            }
        };
        Text::new(Binding::Atom, atom)
    }

    fn constant(&self, constant: i32, kind: &VarKind) -> String {
        let place = |name: Option<&String>| name.map_or_else(|| "$default".to_owned(), |name| format!("`{name}`"));
        match kind {
            VarKind::Flag => (constant != 0).to_string(),
            VarKind::Integer { .. } => constant.to_string(),
            VarKind::Word(words) => quoted(words.get(constant as usize).map_or("", String::as_str)),
            VarKind::Spot => place(SpotId::from_value(constant).map(|spot| &self.names.spots[spot])),
            VarKind::Area => place(AreaId::from_value(constant).map(|area| &self.names.areas[area])),
        }
    }

    fn statements(&mut self, id: EffectId) -> String {
        let (graph, names) = (self.graph, self.names);
        match &graph.exprs[id] {
            Effect::Sequence(effects) => {
                effects.iter().map(|&effect| self.effect(effect)).collect::<Vec<_>>().join("; ")
            }
            &Effect::Assign(var, value) => {
                format!("^{} = {}", names.variables[var], self.value(value, &graph.variables[var].kind))
            }
            &Effect::Swap(left, right) => format!("SWAP ^{}, ^{}", names.variables[left], names.variables[right]),
            &Effect::If(test, then, EffectId::NOTHING) => {
                format!("IF ({}) {{ {} }}", self.rule(test), self.effect(then))
            }
            &Effect::If(test, then, otherwise) => {
                let chained = matches!(graph.exprs[otherwise], Effect::If(..));
                choice(self.rule(test), self.effect(then), self.effect(otherwise), chained)
            }
            &Effect::Add(item) => format!("$add_item({})", self.item(item)),
            &Effect::Collect(item) => format!("$collect({})", self.item(item)),
            &Effect::Visit(flag) => format!("$visit(`{}`)", names.flags[flag]),
        }
    }

    fn item(&self, item: ItemId) -> String {
        let name = self.graph.items[item].name.trim();
        if is_bare_name(name) { name.to_owned() } else { quoted(name) }
    }
}
