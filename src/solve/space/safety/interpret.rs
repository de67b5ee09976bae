//! Abstract interpretation of one step over intervals. It follows `play`, and its answer covers every exact state that
//! lies within the intervals.

use std::cell::Cell;

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;
use smallvec::SmallVec;

use super::facts::Facts;
use super::range::{Range, Truth};
use crate::compile::{Footprint, Slot};
use crate::model::{
    AreaId, Arith, Compare, Effect, EffectId, Graph, ItemId, Price, Rule, RuleId, SpotId, Step, StepId, Value, ValueId,
    VarId, Withholding,
};
use crate::solve::space::slice::Role;
use crate::solve::space::system::System;

/// A range for each slot of the inventory. A flag or latch that is set counts as 1.
pub type Bounds = IndexVec<Slot, Range>;
/// Ranges for a few slots.
pub type Amounts = SmallVec<[(Slot, Range); 4]>;

/// What is known of an inventory.
#[derive(Clone, Copy)]
pub struct Inventory<'a> {
    pub bounds: &'a Bounds,
    /// The [`Facts`] that hold.
    pub known: &'a FixedBitSet,
}

/// A payment from a key or purse, which is made when `receipt` is set.
#[derive(Clone, Copy)]
pub struct Payment {
    pub receipt: Slot,
    pub currency: Slot,
    pub amount: Range,
}

/// The least and the most health that a rule can cost. It is infinite where the rule fails.
#[derive(Clone, Copy)]
struct Cost {
    least: f32,
    most: f32,
}

/// A step in progress, and afterwards its outcome.
#[derive(Clone)]
pub struct Run<'a> {
    system: &'a System<'a>,
    graph: &'a Graph,
    facts: &'a Facts,
    inventory: Inventory<'a>,
    /// As a variable holds a spot.
    pub position: Range,
    destination: Range,
    /// The variables of the place, and then what has been written.
    pub values: Amounts,
    /// What it adds to the inventory.
    pub gains: Amounts,
    /// Whether these can be afforded is left to the caller, who knows what else has been bought.
    pub payments: SmallVec<[Payment; 1]>,
    pub legal: Truth,
    /// A slot of the inventory whose range was too wide to settle something.
    pub doubt: Cell<Option<Slot>>,
}

impl Cost {
    fn of(truth: Truth) -> Self {
        let cost = |holds: bool| if holds { 0.0 } else { f32::INFINITY };
        Self { least: cost(truth != Truth::Never), most: cost(truth == Truth::Always) }
    }

    fn truth(self) -> Truth {
        Truth::new(self.most.is_finite(), self.least.is_finite())
    }
}

impl<'a> Run<'a> {
    /// `graph` is that of `system` under some rules.
    pub fn new(
        system: &'a System<'a>,
        graph: &'a Graph,
        facts: &'a Facts,
        inventory: Inventory<'a>,
        position: Range,
        values: Amounts,
    ) -> Self {
        let (gains, payments, doubt) = Default::default();
        let (destination, legal) = (position, Truth::Always);
        Self { system, graph, facts, inventory, position, destination, values, gains, payments, legal, doubt }
    }

    /// Supposes that the step has not been used up.
    pub fn take(mut self, id: StepId) -> Self {
        let (graph, slice) = (self.graph, &self.system.slice);
        let (step, print) = (&graph.steps[id], &slice.prints[id]);
        if let Some(guard) = print.guard {
            self.set(guard, Range::ZERO);
        }
        let bill = self.bill(step, print);
        if self.legal == Truth::Never {
            return self;
        }
        self.effect(step.before);
        for (currency, amount) in bill {
            let mut left = self.get(currency).apply(Arith::Sub, amount);
            // Unless there is an overdraft, a payment takes only what is there.
            if step.before == EffectId::NOTHING && !graph.overdraft {
                left.low = left.low.max(self.get(currency).low.min(0));
                left.high = left.high.max(left.low);
            }
            self.set(currency, left);
        }
        if let Some(lock) = step.lock {
            self.mark(slice.slots.flag(graph.locks[lock].flag));
        }
        if let Some(location) = step.location() {
            self.mark(slice.slots.flag(graph.locations[location].flag));
        }
        if let Some(item) = graph.item_of(step) {
            self.collect(item);
        }
        self.effect(step.effect);
        if let Some(to) = step.to {
            self.move_to(self.value(to));
        }
        self.effect(step.after);
        self
    }

    /// Checks the step's rule and prices, and returns what it takes from each variable.
    fn bill(&mut self, step: &Step, print: &Footprint) -> Amounts {
        let (graph, slice) = (self.graph, &self.system.slice);
        let (mut bill, cost) = (Amounts::new(), self.cost(step.req));
        self.legal = cost.truth();
        if self.legal == Truth::Never {
            return bill;
        }
        if let Some(health) = graph.health.filter(|_| print.harms) {
            let needs = Range { low: cost.least.ceil() as i32, high: cost.most.ceil() as i32 };
            let amount = Range { low: cost.least as i32, high: cost.most as i32 };
            self.charge(&mut bill, health, needs, amount);
        }
        for price in &step.prices {
            self.pay(&mut bill, price, print.guard, Truth::Always);
        }
        if let Some(lock) = step.lock.map(|lock| &graph.locks[lock]) {
            let receipt = slice.slots.flag(lock.flag);
            let is_shut = self.read(receipt).compare(Compare::Eq, Range::ZERO);
            if is_shut != Truth::Never {
                lock.prices.iter().for_each(|price| self.pay(&mut bill, price, Some(receipt), is_shut));
                let key = lock.key.map(|key| slice.slots.item(key));
                self.payments.extend(key.map(|currency| Payment {
                    receipt,
                    currency,
                    amount: Range::exactly(lock.keys as i32),
                }));
            }
        }
        bill
    }

    fn pay(&mut self, bill: &mut Amounts, price: &Price, receipt: Option<Slot>, is_due: Truth) {
        let at_least_zero = |value: ValueId| self.value(value).apply(Arith::Max, Range::ZERO);
        let amount = at_least_zero(price.amount);
        let needs = price.upfront.filter(|_| self.graph.overdraft).map_or(amount, at_least_zero);
        let if_due = |amount: Range| if is_due == Truth::Always { amount } else { amount.join(Range::ZERO) };
        let currency = self.system.slice.slots.var(price.currency);
        match receipt.filter(|_| self.system.slice.is_purse(currency)) {
            Some(receipt) => {
                self.payments.push(Payment { receipt, currency, amount });
                bill.push((currency, if_due(amount)));
            }
            None => self.charge(bill, price.currency, if_due(needs), if_due(amount)),
        }
    }

    fn charge(&mut self, bill: &mut Amounts, currency: VarId, needs: Range, amount: Range) {
        let currency = self.system.slice.slots.var(currency);
        let owed = bill.iter().filter(|&&(slot, _)| slot == currency);
        let total = owed.fold(needs, |total, &(_, owed)| total.apply(Arith::Add, owed));
        let is_free = needs.compare(Compare::Le, Range::ZERO);
        self.legal = self.legal.min(is_free.max(self.get(currency).compare(Compare::Ge, total)));
        bill.push((currency, amount));
    }

    pub fn truth(&self, rule: RuleId) -> Truth {
        self.cost(rule).truth()
    }

    fn cost(&self, rule: RuleId) -> Cost {
        if self.facts.of_rule(rule).is_some_and(|fact| self.inventory.known.contains(fact)) {
            return Cost::of(Truth::Always);
        }
        if self.graph.exprs.is_huge(rule) {
            return Cost::of(Truth::Maybe);
        }
        let (doubt, cost) = (self.doubt.get(), self.work_out_cost(rule));
        if cost.least == cost.most {
            self.doubt.set(doubt);
        }
        cost
    }

    fn work_out_cost(&self, rule: RuleId) -> Cost {
        let (graph, slots) = (self.graph, &self.system.slice.slots);
        Cost::of(match graph.exprs[rule] {
            Rule::Const(holds) => Truth::new(holds, holds),
            Rule::Has(item, copies) => {
                let copies = Range::exactly(i32::try_from(copies).unwrap_or(i32::MAX));
                self.read(slots.item(item)).compare(Compare::Ge, copies)
            }
            Rule::Flag(flag) => self.read(slots.flag(flag)).compare(Compare::Ge, Range::ONE),
            Rule::Compare(compare, left, right) => self.value(left).compare(compare, self.value(right)),
            Rule::Within(spot, area) => self.value(spot).single().map_or(Truth::Maybe, |spot| {
                let is_within = SpotId::from_value(spot).is_some_and(|spot| graph.is_within(spot, area));
                Truth::new(is_within, is_within)
            }),
            Rule::Not(operand) => self.truth(operand).negated(),
            Rule::All(ref operands) => {
                let mut sum = Cost::of(Truth::Always);
                for cost in operands.iter().map(|&operand| self.cost(operand)) {
                    sum = Cost { least: sum.least + cost.least, most: sum.most + cost.most };
                    if sum.least == f32::INFINITY {
                        break;
                    }
                }
                return sum;
            }
            Rule::Any(ref operands) => {
                let mut best = Cost::of(Truth::Never);
                for cost in operands.iter().map(|&operand| self.cost(operand)) {
                    best = Cost { least: best.least.min(cost.least), most: best.most.min(cost.most) };
                    if best.most == 0.0 {
                        break;
                    }
                }
                return best;
            }
            Rule::Harm(cost) if graph.health.is_some() => return Cost { least: cost.0, most: cost.0 },
            Rule::Harm(_) => Truth::Always,
            Rule::Survives(operand) => {
                let cost = self.cost(operand);
                let health = graph.health.map_or(Range::ZERO, |health| self.get(slots.var(health)));
                let survives = |cost: f32, health: i32| cost == 0.0 || cost < health as f32;
                Truth::new(survives(cost.most, health.low), survives(cost.least, health.high))
            }
        })
    }

    pub fn value(&self, value: ValueId) -> Range {
        let (graph, slots) = (self.graph, &self.system.slice.slots);
        match graph.exprs[value] {
            Value::Const(constant) => Range::exactly(constant),
            Value::Var(var) => match slots.latches[var] {
                Some(set) => {
                    let value = |amount: i32| Range::exactly(if amount > 0 { set } else { graph.variables[var].start });
                    let amount = self.read(slots.var(var));
                    value(amount.low).join(value(amount.high))
                }
                None => self.read(slots.var(var)),
            },
            Value::Setting(setting) => Range::exactly(graph.settings[setting].value),
            Value::Count(item) => self.read(slots.item(item)),
            Value::Position => self.position,
            Value::Destination => self.destination,
            Value::Datum(datum, spot) => {
                let datum = &graph.data[datum];
                let anywhere = || {
                    datum.values.iter().copied().map(Range::exactly).fold(Range::exactly(datum.default), Range::join)
                };
                self.value(spot).single().map_or_else(anywhere, |spot| Range::exactly(datum.at(spot)))
            }
            Value::Arith(arith, left, right) => self.value(left).apply(arith, self.value(right)),
            Value::If(rule, then, otherwise) => match self.truth(rule) {
                Truth::Always => self.value(then),
                Truth::Never => self.value(otherwise),
                Truth::Maybe => self.value(then).join(self.value(otherwise)),
            },
        }
    }

    fn effect(&mut self, effect: EffectId) {
        let (graph, slots) = (self.graph, &self.system.slice.slots);
        match graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().for_each(|&effect| self.effect(effect)),
            Effect::Assign(var, value) => {
                if let (Role::Purse, Value::Arith(Arith::Add, _, deposit)) =
                    (self.system.slice.roles[var], graph.exprs[value])
                {
                    self.gain(slots.var(var), self.value(deposit));
                }
                // What is left in a purse is worked out from its gains and payments, so this raises no doubt.
                let doubt = self.doubt.get();
                self.assign(var, self.value(value));
                if self.system.slice.roles[var] != Role::Context {
                    self.doubt.set(doubt);
                }
            }
            Effect::Swap(left, right) => {
                let (old_left, old_right) = (self.get(slots.var(left)), self.get(slots.var(right)));
                self.assign(left, old_right);
                self.assign(right, old_left);
            }
            Effect::If(rule, then, otherwise) => match self.truth(rule) {
                Truth::Always => self.effect(then),
                Truth::Never => self.effect(otherwise),
                Truth::Maybe => {
                    let mut other = self.clone();
                    self.effect(then);
                    other.effect(otherwise);
                    self.join(&other);
                }
            },
            Effect::Add(item) => _ = self.add(item),
            Effect::Collect(item) => self.collect(item),
            Effect::Visit(flag) => self.mark(slots.flag(flag)),
        }
    }

    fn assign(&mut self, var: VarId, value: Range) {
        let slot = self.system.slice.slots.var(var);
        match (self.system.slice.roles[var], self.graph.variables[var].kind.max()) {
            (Role::Irrelevant, _) => {}
            (Role::Latch, _) => self.mark(slot),
            (Role::Context | Role::Purse, None) => self.set(slot, value),
            (Role::Context | Role::Purse, Some(max)) => {
                self.set(slot, value.apply(Arith::Min, self.value(max)).apply(Arith::Max, Range::ZERO));
            }
        }
    }

    fn collect(&mut self, item: ItemId) {
        if self.add(item) {
            self.effect(self.graph.items[item].collect);
        }
    }

    fn add(&mut self, item: ItemId) -> bool {
        // With no what-if, an item is capped only if the user has ruled it out, and then no copy can be gained.
        if self.system.capped.contains(&item) {
            if self.graph.withholding == Withholding::StepRefused {
                self.legal = Truth::Never;
            }
            return false;
        }
        let slot = self.system.slice.slots.item(item);
        self.set(slot, self.get(slot).apply(Arith::Add, Range::ONE));
        self.gain(slot, Range::ONE);
        true
    }

    fn mark(&mut self, slot: Slot) {
        self.set(slot, Range::ONE);
        if self.facts.start(slot) == 0 {
            self.gains.retain(|&mut (own, _)| own != slot);
            self.gain(slot, Range::ONE);
        }
    }

    fn gain(&mut self, slot: Slot, amount: Range) {
        if self.system.slice.caps[slot] > 0 {
            let total = amount_of(&self.gains, slot).apply(Arith::Add, amount);
            put(&mut self.gains, slot, total);
        }
    }

    fn move_to(&mut self, to: Range) {
        let before = self.clone();
        // A value that is no spot leaves the player where they are.
        let last = self.graph.spots.len() as i32;
        for (index, to) in (to.low.clamp(0, last)..=to.high.clamp(0, last)).enumerate() {
            let mut arrival = before.clone();
            SpotId::from_value(to).into_iter().for_each(|to| arrival.enter(to));
            if index == 0 { *self = arrival } else { self.join(&arrival) }
        }
    }

    fn enter(&mut self, to: SpotId) {
        let (graph, from) = (self.graph, self.position.single().and_then(SpotId::from_value));
        if from == Some(to) {
            return;
        }
        self.destination = Range::exactly(to.to_value());
        let is_new = |&area: &AreaId| from.is_none_or(|from| !graph.is_within(from, area));
        let entered: SmallVec<[AreaId; 2]> = graph.areas_of(to).take_while(is_new).collect();
        entered.iter().rev().for_each(|&area| self.effect(graph.areas[area].on_entry));
        self.effect(graph.spots[to].on_entry);
        self.position = self.destination;
    }

    fn join(&mut self, other: &Self) {
        for &(slot, _) in self.values.clone().iter().chain(&other.values) {
            self.set(slot, self.get(slot).join(other.get(slot)));
        }
        join_amounts(&mut self.gains, &other.gains);
        self.position = self.position.join(other.position);
        self.destination = self.destination.join(other.destination);
        self.legal = self.legal.join(other.legal);
        self.doubt.set(self.doubt.get().or(other.doubt.get()));
    }

    fn read(&self, slot: Slot) -> Range {
        let range = self.get(slot);
        if range.single().is_none() && self.doubt.get().is_none() && !self.system.slice.is_context(slot) {
            self.doubt.set(Some(slot));
        }
        range
    }

    fn get(&self, slot: Slot) -> Range {
        if let Some(&(_, range)) = self.values.iter().find(|&&(own, _)| own == slot) {
            return range;
        }
        let Range { low, high } = self.inventory.bounds[slot];
        let has_gained = self.inventory.known.contains(slot.index());
        Range { low: if has_gained { low.max(self.facts.start(slot).saturating_add(1)) } else { low }, high }
    }

    fn set(&mut self, slot: Slot, range: Range) {
        put(&mut self.values, slot, range);
    }
}

fn amount_of(amounts: &Amounts, slot: Slot) -> Range {
    amounts.iter().find(|&&(own, _)| own == slot).map_or(Range::ZERO, |&(_, amount)| amount)
}

fn put(amounts: &mut Amounts, slot: Slot, amount: Range) {
    match amounts.iter_mut().find(|(own, _)| *own == slot) {
        Some((_, known)) => *known = amount,
        None => amounts.push((slot, amount)),
    }
}

/// Widens `amounts` to cover `other`. A slot that one of them lacks is 0 there.
pub fn join_amounts(amounts: &mut Amounts, other: &Amounts) {
    for &(slot, _) in amounts.clone().iter().chain(other) {
        let joined = amount_of(amounts, slot).join(amount_of(other, slot));
        put(amounts, slot, joined);
    }
}
