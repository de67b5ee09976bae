//! What each step may read and write. Every list errs on the side of too much.

use index_vec::{IndexVec, index_vec};

use super::slots::{Slot, Slots};
use crate::model::{
    Arith, Compare, Effect, EffectId, Graph, ItemId, Part, PartTable, Rule, RuleId, SpotId, Step, StepId, Value,
    ValueId, VarId, VarKind,
};

/// The read and write sets of a step, of the goal, or of a whole game. Lists of slots are sorted.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// What its rule reads in such a way that more never hurts.
    pub positive: Vec<Slot>,
    /// What its rule reads in any other way.
    pub negative: Vec<Slot>,
    /// Those of `negative` of which more may also help.
    pub mixed: Vec<Slot>,
    /// What decides its outcome: its price, its harm, its effects or where it leads.
    pub data: Vec<Slot>,
    pub writes: Vec<Slot>,
    /// The constants that it adds to variables. These count as writes, but not as reads.
    pub deposits: Vec<(VarId, i32)>,
    /// The variables that it assigns in any other way.
    pub sets: Vec<VarId>,
    /// Keys and currencies.
    pub spends: Vec<Slot>,
    /// The mark that lets it be taken only once: it needs the mark unset, and sets it.
    pub guard: Option<Slot>,
    /// Marks that an effect of it sets, as against the guard of a location or the flag of a lock.
    pub visits: Vec<Slot>,
    /// Items that an effect of it gives, as against the item of a location.
    pub grants: Vec<Slot>,
    pub harms: bool,
    pub reads_tricks: bool,
    pub reads_position: bool,
    pub outcome_reads_position: bool,
    /// Its harm is left out of this.
    pub outcome_reads_tricks: bool,
}

/// The footprint of each step, and of the goal.
#[derive(Debug)]
pub struct Footprints {
    pub slots: Slots,
    pub steps: IndexVec<StepId, Footprint>,
    pub goal: Footprint,
    /// For each slot, the highest amount that any rule tells from those below it.
    pub highest: IndexVec<Slot, u32>,
}

/// The footprint of a whole game, which is far quicker to find than that of each step.
#[derive(Debug)]
pub struct Usage {
    pub slots: Slots,
    /// Of the goal, the steps that can be taken, and the effect of every item, since any may be started with.
    pub all: Footprint,
}

impl Footprint {
    pub fn reads(&self) -> impl Iterator<Item = Slot> + '_ {
        self.positive.iter().chain(&self.negative).chain(&self.data).copied()
    }

    /// Whether it reads or spends `slot`.
    pub fn depends_on(&self, slot: Slot) -> bool {
        self.positive.binary_search(&slot).is_ok() || self.spends.binary_search(&slot).is_ok() || self.may_mind(slot)
    }

    /// Whether more of `slot` could forbid it, or change its outcome.
    pub fn may_mind(&self, slot: Slot) -> bool {
        self.negative.binary_search(&slot).is_ok() || self.data.binary_search(&slot).is_ok()
    }
}

impl Footprints {
    pub fn new(graph: &Graph) -> Self {
        let slots = Slots::new(graph);
        let mut tracer = Tracer::new(graph, &slots);
        let mut trace = |step: &Step| {
            tracer.print.guard = tracer.guard(step);
            tracer.step(step);
            tracer.finish()
        };
        let steps = graph.steps.iter().map(&mut trace).collect();
        tracer.read(Part::Rule(graph.goal), Polarity::Positive);
        let (goal, highest) = (tracer.finish(), tracer.highest);
        Self { slots, steps, goal, highest }
    }

    /// The items that `step` may give.
    pub fn items_given(&self, step: StepId) -> impl Iterator<Item = ItemId> + '_ {
        self.steps[step].writes.iter().map_while(|&slot| self.slots.as_item(slot))
    }
}

impl Usage {
    pub fn new(graph: &Graph) -> Self {
        let slots = Slots::new(graph);
        let mut tracer = Tracer::new(graph, &slots);
        graph.steps.iter().filter(|step| step.req != RuleId::FALSE).for_each(|step| tracer.step(step));
        graph.items.iter().for_each(|item| tracer.run(item.collect));
        tracer.read(Part::Rule(graph.goal), Polarity::Positive);
        let all = tracer.finish();
        Self { slots, all }
    }

    /// Whether holding `item` can change what a player may do: something reads or spends it, or it has an effect.
    pub fn matters(&self, graph: &Graph, item: ItemId) -> bool {
        graph.items[item].has_effect() || self.all.depends_on(self.slots.item(item))
    }

    /// Whether a further copy of `item` could make a play illegal, or end otherwise.
    pub fn may_harm(&self, graph: &Graph, item: ItemId) -> bool {
        graph.items[item].has_effect() || self.all.may_mind(self.slots.item(item))
    }

    /// Whether a further copy of `item` could make a play legal, or end otherwise.
    pub fn may_help(&self, item: ItemId) -> bool {
        let slot = self.slots.item(item);
        [&self.all.positive, &self.all.mixed, &self.all.data, &self.all.spends]
            .iter()
            .any(|slots| slots.binary_search(&slot).is_ok())
    }

    /// Whether an effect gives `item`, so that nothing bounds its copies.
    pub fn is_granted(&self, item: ItemId) -> bool {
        self.all.grants.binary_search(&self.slots.item(item)).is_ok()
    }
}

/// How a larger value, or a true one, bears on a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Polarity {
    Positive,
    Negative,
    Mixed,
    /// It decides the outcome rather than whether the step is legal.
    Data,
}

impl Polarity {
    fn flipped(self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
            Self::Mixed | Self::Data => self,
        }
    }

    fn flipped_if(self, flips: bool) -> Self {
        if flips { self.flipped() } else { self }
    }

    fn mixed(self) -> Self {
        if self == Self::Data { self } else { Self::Mixed }
    }
}

struct Tracer<'g> {
    graph: &'g Graph,
    slots: &'g Slots,
    highest: IndexVec<Slot, u32>,
    /// Every entry hook, once.
    hooks: Vec<EffectId>,
    /// For each part and polarity, the number of the last footprint that took it in.
    seen: PartTable<[u32; 4]>,
    number: u32,
    print: Footprint,
}

impl<'g> Tracer<'g> {
    fn new(graph: &'g Graph, slots: &'g Slots) -> Self {
        let hooks = graph.areas.iter().map(|area| area.on_entry).chain(graph.spots.iter().map(|spot| spot.on_entry));
        let mut hooks: Vec<EffectId> = hooks.collect();
        hooks.sort_unstable();
        hooks.dedup();
        let (highest, seen) = (index_vec![0; slots.count()], PartTable::new(&graph.exprs, [0; 4]));
        Self { graph, slots, highest, hooks, seen, number: 1, print: Footprint::default() }
    }

    fn guard(&self, step: &Step) -> Option<Slot> {
        let visited = step.location().map(|location| self.slots.flag(self.graph.locations[location].flag));
        visited.or_else(|| self.own_latch(step, step.req))
    }

    fn step(&mut self, step: &Step) {
        let (graph, slots) = (self.graph, self.slots);
        self.print.writes.extend(step.location().map(|location| slots.flag(graph.locations[location].flag)));
        self.read(Part::Rule(step.req), Polarity::Positive);
        if let Some(health) = graph.health.filter(|_| self.print.harms) {
            let reads_tricks = self.print.outcome_reads_tricks;
            self.read(Part::Rule(step.req), Polarity::Data);
            self.print.outcome_reads_tricks = reads_tricks;
            self.print.spends.push(slots.var(health));
        }
        let lock = step.lock.map(|lock| &graph.locks[lock]);
        self.print.writes.extend(lock.map(|lock| slots.flag(lock.flag)));
        self.print.spends.extend(lock.and_then(|lock| lock.key).map(|key| slots.item(key)));
        for price in step.prices.iter().chain(lock.into_iter().flat_map(|lock| &lock.prices)) {
            self.print.spends.push(slots.var(price.currency));
            price.upfront.into_iter().chain([price.amount]).for_each(|value| self.read_data(value));
        }
        [step.before, step.effect, step.after].into_iter().for_each(|effect| self.run(effect));
        if let Some(item) = graph.item_of(step) {
            self.print.writes.push(slots.item(item));
            self.run(graph.items[item].collect);
        }
        if let Some(to) = step.to {
            self.read_data(to);
            self.run_hooks(step.from, to);
        }
    }

    fn finish(&mut self) -> Footprint {
        self.number += 1;
        let mut print = std::mem::take(&mut self.print);
        let Footprint { positive, negative, mixed, data, writes, spends, visits, grants, .. } = &mut print;
        for slots in [positive, negative, mixed, data, writes, spends, visits, grants] {
            slots.sort_unstable();
            slots.dedup();
        }
        print
    }

    fn run_hooks(&mut self, from: Option<SpotId>, to: ValueId) {
        let graph = self.graph;
        let Some(to) = graph.exprs.as_constant(to).and_then(SpotId::from_value) else {
            return (0..self.hooks.len()).for_each(|index| self.run(self.hooks[index]));
        };
        let entered = graph.areas_of(to).take_while(|&area| from.is_none_or(|from| !graph.is_within(from, area)));
        entered
            .map(|area| graph.areas[area].on_entry)
            .chain([graph.spots[to].on_entry])
            .for_each(|hook| self.run(hook));
    }

    /// A latch that `rule` needs unset, and that `step` is sure to set: `{req: not ^lever, do: ^lever = true}`.
    fn own_latch(&self, step: &Step, rule: RuleId) -> Option<Slot> {
        if step.effect == EffectId::NOTHING {
            return None;
        }
        if let Rule::All(operands) = &self.graph.exprs[rule] {
            let mut modest = operands.iter().filter(|&&operand| !self.graph.exprs.is_huge(operand));
            return modest.find_map(|&operand| self.own_latch(step, operand));
        }
        let unset = self.slots.threshold(self.graph, rule).filter(|threshold| !threshold.reached)?.slot;
        self.always_assigns(step.effect, self.slots.as_var(unset)?).then_some(unset)
    }

    fn always_assigns(&self, effect: EffectId, var: VarId) -> bool {
        match &self.graph.exprs[effect] {
            Effect::Sequence(effects) => effects.iter().any(|&effect| self.always_assigns(effect, var)),
            &Effect::Assign(assigned, _) => assigned == var,
            _ => false,
        }
    }

    fn note(&mut self, slot: Slot, polarity: Polarity) {
        match polarity {
            Polarity::Data => self.print.data.push(slot),
            // The guard is unset whenever the step is taken, whatever its rule says of it.
            _ if self.print.guard == Some(slot) => {}
            Polarity::Positive => self.print.positive.push(slot),
            Polarity::Negative => self.print.negative.push(slot),
            Polarity::Mixed => {
                self.print.negative.push(slot);
                self.print.mixed.push(slot);
            }
        }
    }

    fn read_data(&mut self, value: ValueId) {
        self.read(Part::Value(value), Polarity::Data);
    }

    fn read(&mut self, part: Part, polarity: Polarity) {
        if std::mem::replace(&mut self.seen[part][polarity as usize], self.number) == self.number {
            return;
        }
        match part {
            Part::Rule(rule) => self.read_rule(rule, polarity),
            Part::Value(value) => self.read_value(value, polarity),
            Part::Effect(_) => {}
        }
    }

    fn read_rule(&mut self, rule: RuleId, polarity: Polarity) {
        let (graph, slots) = (self.graph, self.slots);
        if let Some(threshold) = slots.threshold(graph, rule) {
            self.highest[threshold.slot] = threshold.least.max(self.highest[threshold.slot]);
            return self.note(threshold.slot, polarity.flipped_if(!threshold.reached));
        }
        match graph.exprs[rule] {
            Rule::Const(_) | Rule::Has(..) | Rule::Flag(_) => {}
            Rule::All(ref operands) | Rule::Any(ref operands) => {
                operands.iter().for_each(|&operand| self.read(Part::Rule(operand), polarity));
            }
            Rule::Not(operand) => self.read(Part::Rule(operand), polarity.flipped()),
            Rule::Harm(_) => self.print.harms |= graph.health.is_some(),
            Rule::Survives(operand) => {
                graph.health.into_iter().for_each(|health| self.note(slots.var(health), polarity));
                self.read(Part::Rule(operand), polarity);
            }
            Rule::Within(spot, _) => self.read(Part::Value(spot), polarity.mixed()),
            Rule::Compare(compare, left, right) => {
                let of_left = match compare {
                    Compare::Ge | Compare::Gt => polarity,
                    Compare::Le | Compare::Lt => polarity.flipped(),
                    Compare::Eq | Compare::Ne => polarity.mixed(),
                };
                self.read(Part::Value(left), of_left);
                self.read(Part::Value(right), of_left.flipped());
            }
        }
    }

    fn read_value(&mut self, value: ValueId, polarity: Polarity) {
        let (graph, slots) = (self.graph, self.slots);
        match graph.exprs[value] {
            Value::Const(_) => {}
            Value::Var(var) => {
                let is_ordered = matches!(graph.variables[var].kind, VarKind::Integer { .. });
                self.note(slots.var(var), if is_ordered { polarity } else { polarity.mixed() });
            }
            Value::Count(item) => {
                self.highest[slots.item(item)] = u32::MAX;
                self.note(slots.item(item), polarity);
            }
            Value::Setting(setting) => {
                let is_trick = graph.settings[setting].trick.is_some();
                self.print.reads_tricks |= is_trick;
                self.print.outcome_reads_tricks |= is_trick && polarity == Polarity::Data;
            }
            Value::Position | Value::Destination => {
                self.print.reads_position = true;
                self.print.outcome_reads_position |= polarity == Polarity::Data;
            }
            Value::Datum(_, spot) => self.read(Part::Value(spot), polarity.mixed()),
            Value::Arith(arith, left, right) => {
                let by_sign = |factor: ValueId| {
                    graph.exprs.as_constant(factor).map_or(polarity.mixed(), |factor| polarity.flipped_if(factor < 0))
                };
                let (of_left, of_right) = match arith {
                    Arith::Add | Arith::Min | Arith::Max => (polarity, polarity),
                    Arith::Sub => (polarity, polarity.flipped()),
                    Arith::Mul => (by_sign(right), by_sign(left)),
                    Arith::Div => (by_sign(right), polarity.mixed()),
                    Arith::BitAnd => (polarity.mixed(), polarity.mixed()),
                };
                self.read(Part::Value(left), of_left);
                self.read(Part::Value(right), of_right);
            }
            Value::If(rule, then, otherwise) => {
                let constants = graph.exprs.as_constant(then).zip(graph.exprs.as_constant(otherwise));
                let of_rule =
                    constants.map_or(polarity.mixed(), |(then, otherwise)| polarity.flipped_if(then < otherwise));
                self.read(Part::Rule(rule), of_rule);
                self.read(Part::Value(then), polarity);
                self.read(Part::Value(otherwise), polarity);
            }
        }
    }

    fn run(&mut self, effect: EffectId) {
        let (graph, slots) = (self.graph, self.slots);
        match graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().for_each(|&effect| self.run(effect)),
            Effect::If(rule, then, otherwise) => {
                self.read(Part::Rule(rule), Polarity::Data);
                self.run(then);
                self.run(otherwise);
            }
            Effect::Assign(var, value) => {
                self.assign(var);
                match self.increment(var, value) {
                    Some(amount) => self.print.deposits.push((var, amount)),
                    None => {
                        self.print.sets.push(var);
                        // Like a deposit, taking a constant away keeps the order of the values, and so is no read.
                        if !self.is_decrement(var, value) {
                            self.read_data(value);
                        }
                    }
                }
            }
            Effect::Swap(left, right) => {
                for var in [left, right] {
                    self.assign(var);
                    self.print.sets.push(var);
                    self.note(slots.var(var), Polarity::Data);
                }
            }
            Effect::Add(item) => self.grant(item),
            Effect::Collect(item) => {
                self.grant(item);
                self.run(graph.items[item].collect);
            }
            Effect::Visit(flag) => {
                self.print.writes.push(slots.flag(flag));
                self.print.visits.push(slots.flag(flag));
            }
        }
    }

    fn grant(&mut self, item: ItemId) {
        self.print.writes.push(self.slots.item(item));
        self.print.grants.push(self.slots.item(item));
    }

    fn assign(&mut self, var: VarId) {
        self.print.writes.push(self.slots.var(var));
        self.graph.variables[var].kind.max().into_iter().for_each(|max| self.read_data(max));
    }

    fn is_decrement(&self, var: VarId, value: ValueId) -> bool {
        let exprs = &self.graph.exprs;
        let Value::Arith(Arith::Sub, left, right) = exprs[value] else { return false };
        exprs[left] == Value::Var(var) && exprs.as_constant(right).is_some()
    }

    /// The constant, not negative, that `value` adds to `var`.
    fn increment(&self, var: VarId, value: ValueId) -> Option<i32> {
        let exprs = &self.graph.exprs;
        let Value::Arith(Arith::Add, left, right) = exprs[value] else { return None };
        exprs.as_constant(right).filter(|&amount| amount >= 0 && exprs[left] == Value::Var(var))
    }
}
