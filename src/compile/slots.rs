//! Numbers everything that a state holds besides its position, so that items, flags and variables can share tables.

use index_vec::{IndexVec, index_vec};

use crate::model::{Compare, Effect, FlagId, Graph, ItemId, Part, Rule, RuleId, Value, ValueId, VarId, VarKind};

index_vec::define_index_type! {
    /// An item, a flag or a variable.
    pub struct Slot = u32;
}

#[derive(Debug)]
pub struct Slots {
    items: usize,
    flags: usize,
    /// For a latch, which is a variable that is only ever set to one value, that value.
    pub latches: IndexVec<VarId, Option<i32>>,
}

/// A rule that asks only whether a slot has reached some amount. A flag or latch that is set counts as 1.
#[derive(Clone, Copy)]
pub struct Threshold {
    pub slot: Slot,
    pub least: u32,
    /// False if the rule holds below the amount.
    pub reached: bool,
}

impl Slots {
    pub fn new(graph: &Graph) -> Self {
        let mut assigned: IndexVec<VarId, Vec<Option<i32>>> = index_vec![Vec::new(); graph.variables.len()];
        for part in graph.exprs.parts(graph.effects().map(Part::Effect)) {
            let Part::Effect(effect) = part else { continue };
            match graph.exprs[effect] {
                Effect::Assign(var, value) => assigned[var].push(graph.exprs.as_constant(value)),
                Effect::Swap(left, right) => [left, right].into_iter().for_each(|var| assigned[var].push(None)),
                _ => {}
            }
        }
        let latches = graph.variables.iter().zip(&assigned).map(|(variable, values)| {
            let set = (*values.first()?)?;
            let is_plain = matches!(variable.kind, VarKind::Flag | VarKind::Word(_));
            (is_plain && set != variable.start && values.iter().all(|&value| value == Some(set))).then_some(set)
        });
        Self { items: graph.items.len(), flags: graph.flags.len(), latches: latches.collect() }
    }

    pub fn count(&self) -> usize {
        self.items + self.flags + self.latches.len()
    }

    pub fn item(&self, item: ItemId) -> Slot {
        Slot::new(item.index())
    }

    pub fn flag(&self, flag: FlagId) -> Slot {
        Slot::new(self.items + flag.index())
    }

    pub fn var(&self, var: VarId) -> Slot {
        Slot::new(self.items + self.flags + var.index())
    }

    pub fn as_var(&self, slot: Slot) -> Option<VarId> {
        slot.index().checked_sub(self.items + self.flags).map(VarId::new)
    }

    pub fn as_item(&self, slot: Slot) -> Option<ItemId> {
        self.is_item(slot).then(|| ItemId::new(slot.index()))
    }

    pub fn is_item(&self, slot: Slot) -> bool {
        slot.index() < self.items
    }

    /// Whether the slot is a flag or a latch: something that is set once and for all.
    pub fn is_mark(&self, slot: Slot) -> bool {
        !self.is_item(slot) && self.as_var(slot).is_none_or(|var| self.latches[var].is_some())
    }

    pub fn threshold(&self, graph: &Graph, rule: RuleId) -> Option<Threshold> {
        match graph.exprs[rule] {
            Rule::Has(item, least) => Some(Threshold { slot: self.item(item), least, reached: true }),
            Rule::Flag(flag) => Some(Threshold { slot: self.flag(flag), least: 1, reached: true }),
            Rule::Not(inner) => {
                self.threshold(graph, inner).map(|inner| Threshold { reached: !inner.reached, ..inner })
            }
            Rule::Compare(compare, left, right) => match (fixed(graph, left), fixed(graph, right)) {
                (None, Some(number)) => self.comparison(graph, left, compare, number),
                (Some(number), None) => self.comparison(graph, right, compare.mirrored(), number),
                _ => None,
            },
            _ => None,
        }
    }

    fn comparison(&self, graph: &Graph, value: ValueId, compare: Compare, number: i32) -> Option<Threshold> {
        match graph.exprs[value] {
            Value::Count(item) => {
                let (least, reached) = match compare {
                    Compare::Ge | Compare::Lt => (number, compare == Compare::Ge),
                    Compare::Gt | Compare::Le => (number.checked_add(1)?, compare == Compare::Gt),
                    Compare::Eq | Compare::Ne if number == 0 => (1, compare == Compare::Ne),
                    Compare::Eq | Compare::Ne => return None,
                };
                Some(Threshold { slot: self.item(item), least: least.max(0) as u32, reached })
            }
            Value::Var(var) => {
                let reached = compare.holds(self.latches[var]?, number);
                let threshold = Threshold { slot: self.var(var), least: 1, reached };
                (reached != compare.holds(graph.variables[var].start, number)).then_some(threshold)
            }
            _ => None,
        }
    }
}

/// A number that is the same with tricks and without.
fn fixed(graph: &Graph, value: ValueId) -> Option<i32> {
    match graph.exprs[value] {
        Value::Const(number) => Some(number),
        Value::Setting(setting) if graph.settings[setting].trick.is_none() => Some(graph.settings[setting].value),
        _ => None,
    }
}
