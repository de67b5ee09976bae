//! Entry effects. To an author the player has arrived when one runs, but in the model the position is still the spot
//! being left. So each use of the position becomes a use of the destination.

use hashbrown::HashMap;

use super::Reader;
use super::places::Outline;
use crate::model::{Effect, EffectId, Exprs, Part, Rule, RuleId, Value, ValueId};
use crate::read::yaml::{Map, Node};

impl Reader<'_> {
    /// Returns whether any `enter` collects an item.
    pub(super) fn add_entry_effects(&mut self, outline: &Outline) -> bool {
        let mut on_arrival = Vec::new();
        let mut on_entry = |this: &mut Self, fields: Map| {
            let (entering, enter) = (this.effect(fields.get("entering")), this.entry_effect(fields.get("enter")));
            on_arrival.push(Part::Effect(enter));
            this.graph.exprs.sequence([entering, enter])
        };
        for &(area, fields) in &outline.areas {
            self.graph.areas[area].on_entry = on_entry(self, fields);
        }
        for spot in &outline.spots {
            self.graph.spots[spot.id].on_entry = on_entry(self, spot.fields);
        }
        let exprs = &self.graph.exprs;
        let collects = |part: Part| matches!(part, Part::Effect(id) if matches!(exprs[id], Effect::Collect(_)));
        exprs.parts(on_arrival).into_iter().any(collects)
    }

    pub(super) fn entry_effect(&mut self, node: Option<&Node>) -> EffectId {
        let written = self.effect(node);
        Arrived { exprs: &mut self.graph.exprs, rules: HashMap::new() }.effect(written)
    }
}

/// Lowering has bounded the size and the depth of what this walks.
struct Arrived<'a> {
    exprs: &'a mut Exprs,
    rules: HashMap<RuleId, RuleId>,
}

impl Arrived<'_> {
    fn effect(&mut self, id: EffectId) -> EffectId {
        let effect = match self.exprs[id].clone() {
            Effect::Sequence(effects) => Effect::Sequence(effects.iter().map(|&effect| self.effect(effect)).collect()),
            Effect::Assign(var, value) => Effect::Assign(var, self.value(value)),
            Effect::If(test, then, otherwise) => Effect::If(self.rule(test), self.effect(then), self.effect(otherwise)),
            Effect::Swap(..) | Effect::Add(_) | Effect::Collect(_) | Effect::Visit(_) => return id,
        };
        self.exprs.effect(effect)
    }

    fn rule(&mut self, id: RuleId) -> RuleId {
        if let Some(&known) = self.rules.get(&id) {
            return known;
        }
        let rule = match self.exprs[id].clone() {
            Rule::Compare(compare, left, right) => Rule::Compare(compare, self.value(left), self.value(right)),
            Rule::Within(spot, area) => Rule::Within(self.value(spot), area),
            Rule::Not(operand) => Rule::Not(self.rule(operand)),
            Rule::Survives(operand) => Rule::Survives(self.rule(operand)),
            Rule::All(operands) => Rule::All(operands.iter().map(|&operand| self.rule(operand)).collect()),
            Rule::Any(operands) => Rule::Any(operands.iter().map(|&operand| self.rule(operand)).collect()),
            Rule::Const(_) | Rule::Has(..) | Rule::Flag(_) | Rule::Harm(_) => return id,
        };
        *self.rules.entry(id).or_insert(self.exprs.rule(rule))
    }

    fn value(&mut self, id: ValueId) -> ValueId {
        let value = match self.exprs[id] {
            Value::Position => Value::Destination,
            Value::Datum(datum, spot) => Value::Datum(datum, self.value(spot)),
            Value::Arith(arith, left, right) => Value::Arith(arith, self.value(left), self.value(right)),
            Value::If(test, then, otherwise) => Value::If(self.rule(test), self.value(then), self.value(otherwise)),
            Value::Const(_) | Value::Var(_) | Value::Setting(_) | Value::Count(_) | Value::Destination => return id,
        };
        self.exprs.value(value)
    }
}
