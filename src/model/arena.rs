//! A graph's expressions, interned so that equal ones share an id.
//!
//! Constructors fold only literal constants, so that what the author wrote can still be shown and criticised; `compile`
//! does the real simplifying.

use std::hash::Hash;
use std::ops::Index;

use hashbrown::{HashMap, HashSet};
use index_vec::{Idx, IndexVec, index_vec};

use super::{Compare, Effect, EffectId, Part, Rule, RuleId, SettingId, Value, ValueId, VarId};

#[derive(Clone, Debug)]
struct Interner<I: Idx, T> {
    nodes: IndexVec<I, T>,
    ids: HashMap<T, I>,
}

impl<I: Idx, T: Clone + Eq + Hash> Interner<I, T> {
    fn with(first: impl IntoIterator<Item = T>) -> Self {
        let nodes: IndexVec<I, T> = first.into_iter().collect();
        let ids = nodes.iter_enumerated().map(|(id, node)| (node.clone(), id)).collect();
        Self { nodes, ids }
    }

    fn intern(&mut self, node: T) -> I {
        *self.ids.entry(node).or_insert_with_key(|node| self.nodes.push(node.clone()))
    }
}

/// The arena of all expressions in a graph. An operand's id is always below that of a node of its kind that uses it.
#[derive(Clone, Debug)]
pub struct Exprs {
    rules: Interner<RuleId, Rule>,
    values: Interner<ValueId, Value>,
    effects: Interner<EffectId, Effect>,
    /// The parts that each has when it is written out as a tree, up to `u32::MAX`.
    rule_sizes: IndexVec<RuleId, u32>,
    value_sizes: IndexVec<ValueId, u32>,
}

impl RuleId {
    pub const FALSE: Self = Self::from_raw_unchecked(0);
    pub const TRUE: Self = Self::from_raw_unchecked(1);

    pub fn from_bool(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

impl ValueId {
    pub const ZERO: Self = Self::from_raw_unchecked(0);
}

impl EffectId {
    pub const NOTHING: Self = Self::from_raw_unchecked(0);
}

impl Default for Exprs {
    fn default() -> Self {
        Self {
            rules: Interner::with([Rule::Const(false), Rule::Const(true)]),
            values: Interner::with([Value::Const(0)]),
            effects: Interner::with([Effect::Sequence(Box::new([]))]),
            rule_sizes: index_vec![1; 2],
            value_sizes: index_vec![1],
        }
    }
}

impl Exprs {
    pub fn rule(&mut self, rule: Rule) -> RuleId {
        match rule {
            Rule::Has(_, 0) => RuleId::TRUE,
            Rule::Harm(cost) if cost.0 <= 0.0 => RuleId::TRUE,
            Rule::Not(RuleId::TRUE) => RuleId::FALSE,
            Rule::Not(RuleId::FALSE) => RuleId::TRUE,
            Rule::Survives(constant @ (RuleId::TRUE | RuleId::FALSE)) => constant,
            Rule::Compare(compare, left, right) => match (self[left], self[right]) {
                (Value::Const(left), Value::Const(right)) => RuleId::from_bool(compare.holds(left, right)),
                _ => self.intern_rule(rule),
            },
            _ => self.intern_rule(rule),
        }
    }

    pub fn all(&mut self, operands: impl IntoIterator<Item = RuleId>) -> RuleId {
        self.junction(operands, RuleId::TRUE, RuleId::FALSE, Rule::All)
    }

    pub fn any(&mut self, operands: impl IntoIterator<Item = RuleId>) -> RuleId {
        self.junction(operands, RuleId::FALSE, RuleId::TRUE, Rule::Any)
    }

    fn junction(
        &mut self,
        operands: impl IntoIterator<Item = RuleId>,
        neutral: RuleId,
        decisive: RuleId,
        build: fn(Box<[RuleId]>) -> Rule,
    ) -> RuleId {
        let operands: Vec<RuleId> = operands.into_iter().filter(|&operand| operand != neutral).collect();
        match operands[..] {
            _ if operands.contains(&decisive) => decisive,
            [] => neutral,
            [only] => only,
            _ => self.intern_rule(build(operands.into())),
        }
    }

    fn intern_rule(&mut self, rule: Rule) -> RuleId {
        let id = self.rules.intern(rule);
        if id == self.rule_sizes.next_idx() {
            self.rule_sizes.push(self.measure(Part::Rule(id)));
        }
        id
    }

    fn intern_value(&mut self, value: Value) -> ValueId {
        let id = self.values.intern(value);
        if id == self.value_sizes.next_idx() {
            self.value_sizes.push(self.measure(Part::Value(id)));
        }
        id
    }

    fn measure(&self, part: Part) -> u32 {
        let mut size = 1_u32;
        self.operands(part, |operand| match operand {
            Part::Rule(rule) => size = size.saturating_add(self.rule_sizes[rule]),
            Part::Value(value) => size = size.saturating_add(self.value_sizes[value]),
            Part::Effect(_) => {}
        });
        size
    }

    /// The parts of `rule` when it is written out as a tree. With shared helpers that can be any number, so a walk over a
    /// large rule has to remember what it has seen.
    #[inline]
    pub fn tree_size(&self, rule: RuleId) -> u32 {
        self.rule_sizes[rule]
    }

    /// Whether a walk that does not remember what it has seen must leave `rule` alone, and assume the worst of it.
    pub fn is_huge(&self, rule: RuleId) -> bool {
        self.tree_size(rule) > 100_000
    }

    /// `value` compared with a constant.
    pub fn compare(&mut self, value: ValueId, compare: Compare, constant: i32) -> RuleId {
        let constant = self.constant(constant);
        self.rule(Rule::Compare(compare, value, constant))
    }

    pub fn value(&mut self, value: Value) -> ValueId {
        match value {
            Value::If(RuleId::TRUE, chosen, _) | Value::If(RuleId::FALSE, _, chosen) => chosen,
            Value::If(_, then, otherwise) if then == otherwise => then,
            Value::Arith(arith, left, right) => match (self[left], self[right]) {
                (Value::Const(left), Value::Const(right)) => self.constant(arith.apply(left, right)),
                _ => self.intern_value(value),
            },
            _ => self.intern_value(value),
        }
    }

    pub fn constant(&mut self, constant: i32) -> ValueId {
        self.intern_value(Value::Const(constant))
    }

    /// Has everything that reads `old` read `new` instead. Neither may have operands, and nothing may read `new` yet.
    pub fn redefine(&mut self, old: Value, new: Value) {
        if let Some(id) = self.values.ids.remove(&old) {
            self.values.nodes[id] = new;
            self.values.ids.insert(new, id);
        }
    }

    /// Whether some rule asks only if `setting` is on.
    pub fn is_switch(&self, setting: SettingId) -> bool {
        let read = self.values.ids.get(&Value::Setting(setting));
        read.is_some_and(|&read| self.rules.ids.contains_key(&Rule::Compare(Compare::Ne, read, ValueId::ZERO)))
    }

    pub fn as_constant(&self, value: ValueId) -> Option<i32> {
        match self[value] {
            Value::Const(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn effect(&mut self, effect: Effect) -> EffectId {
        match effect {
            Effect::If(RuleId::TRUE, chosen, _) | Effect::If(RuleId::FALSE, _, chosen) => chosen,
            Effect::If(_, then, otherwise) if then == otherwise => then,
            _ => self.effects.intern(effect),
        }
    }

    pub fn sequence(&mut self, effects: impl IntoIterator<Item = EffectId>) -> EffectId {
        let effects: Vec<EffectId> = effects.into_iter().filter(|&effect| effect != EffectId::NOTHING).collect();
        match effects[..] {
            [only] => only,
            _ => self.effects.intern(Effect::Sequence(effects.into())),
        }
    }

    /// Calls `visit` on each direct operand of `part`.
    pub fn operands(&self, part: Part, mut visit: impl FnMut(Part)) {
        match part {
            Part::Rule(rule) => match &self[rule] {
                Rule::Const(_) | Rule::Has(..) | Rule::Flag(_) | Rule::Harm(_) => {}
                &Rule::Compare(_, left, right) => [left, right].map(Part::Value).into_iter().for_each(visit),
                &Rule::Within(spot, _) => visit(Part::Value(spot)),
                &Rule::Not(operand) | &Rule::Survives(operand) => visit(Part::Rule(operand)),
                Rule::All(operands) | Rule::Any(operands) => operands.iter().copied().map(Part::Rule).for_each(visit),
            },
            Part::Value(value) => match self[value] {
                Value::Datum(_, spot) => visit(Part::Value(spot)),
                Value::Arith(_, left, right) => [left, right].map(Part::Value).into_iter().for_each(visit),
                Value::If(rule, then, otherwise) => {
                    [Part::Rule(rule), Part::Value(then), Part::Value(otherwise)].into_iter().for_each(visit);
                }
                _ => {}
            },
            Part::Effect(effect) => match &self[effect] {
                Effect::Sequence(effects) => effects.iter().copied().map(Part::Effect).for_each(visit),
                &Effect::Assign(_, value) => visit(Part::Value(value)),
                &Effect::If(rule, then, otherwise) => {
                    [Part::Rule(rule), Part::Effect(then), Part::Effect(otherwise)].into_iter().for_each(visit);
                }
                _ => {}
            },
        }
    }

    /// `roots` and everything they are built from, each once, in an order fixed by that of `roots`.
    pub fn parts(&self, roots: impl IntoIterator<Item = Part>) -> Vec<Part> {
        let mut seen: HashSet<Part> = HashSet::new();
        let mut parts: Vec<Part> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            self.operands(part, |operand| {
                if seen.insert(operand) {
                    parts.push(operand);
                }
            });
            next += 1;
        }
        parts
    }

    /// The variables that `roots` read, each once.
    pub fn variables(&self, roots: impl IntoIterator<Item = Part>) -> Vec<VarId> {
        let variable = |part: Part| match part {
            Part::Value(value) => match self[value] {
                Value::Var(var) => Some(var),
                _ => None,
            },
            _ => None,
        };
        self.parts(roots).into_iter().filter_map(variable).collect()
    }

    /// How many rules, values and effects there are, in that order, for tables indexed by their ids.
    pub fn sizes(&self) -> [usize; 3] {
        [self.rules.nodes.len(), self.values.nodes.len(), self.effects.nodes.len()]
    }
}

impl Index<RuleId> for Exprs {
    type Output = Rule;

    #[inline]
    fn index(&self, id: RuleId) -> &Rule {
        &self.rules.nodes[id]
    }
}

impl Index<ValueId> for Exprs {
    type Output = Value;

    #[inline]
    fn index(&self, id: ValueId) -> &Value {
        &self.values.nodes[id]
    }
}

impl Index<EffectId> for Exprs {
    type Output = Effect;

    #[inline]
    fn index(&self, id: EffectId) -> &Effect {
        &self.effects.nodes[id]
    }
}
