//! What each step may read and write. Every list errs on the side of too much.

use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use super::slots::{Slot, Slots};
use crate::model::{Arith, Effect, EffectId, Graph, ItemId, Part, Rule, RuleId, SpotId, Step, Value, ValueId, VarId};

#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// What its rule reads in such a way that more never hurts.
    pub wants: Vec<Slot>,
    /// What its rule reads in any other way.
    pub dreads: Vec<Slot>,
    /// What decides its outcome: its price, its harm, its effects or where it leads.
    pub consults: Vec<Slot>,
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
    pub harms: bool,
    pub reads_tricks: bool,
    pub reads_position: bool,
    pub outcome_reads_position: bool,
    /// Its harm is left out of this.
    pub outcome_reads_tricks: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sense {
    More,
    Less,
    Either,
    Outcome,
}

pub struct Tracer<'g> {
    graph: &'g Graph,
    slots: &'g Slots,
    /// For each slot, the highest amount that any rule tells from those below it.
    pub highest: IndexVec<Slot, u32>,
    /// Every entry hook, once.
    hooks: Vec<EffectId>,
    seen: HashSet<(Part, Sense)>,
    print: Footprint,
}

impl<'g> Tracer<'g> {
    pub fn new(graph: &'g Graph, slots: &'g Slots) -> Self {
        let hooks = graph.areas.iter().map(|area| area.on_entry).chain(graph.spots.iter().map(|spot| spot.on_entry));
        let mut hooks: Vec<EffectId> = hooks.collect();
        hooks.sort_unstable();
        hooks.dedup();
        let (seen, print) = Default::default();
        Self { graph, slots, highest: index_vec![0; slots.count()], hooks, seen, print }
    }

    pub fn goal(&mut self) -> Footprint {
        self.read(Part::Rule(self.graph.goal), Sense::More);
        self.finish()
    }

    pub fn step(&mut self, step: &Step) -> Footprint {
        let (graph, slots) = (self.graph, self.slots);
        let visited = step.location().map(|location| slots.flag(graph.locations[location].flag));
        self.print.guard = visited.or_else(|| self.own_latch(step, step.req));
        self.print.writes.extend(visited);
        self.read(Part::Rule(step.req), Sense::More);
        if let Some(health) = graph.health.filter(|_| self.print.harms) {
            self.read(Part::Rule(step.req), Sense::Outcome);
            self.print.outcome_reads_tricks = false;
            self.print.spends.push(slots.var(health));
        }
        let lock = step.lock.map(|lock| &graph.locks[lock]);
        self.print.writes.extend(lock.map(|lock| slots.flag(lock.flag)));
        self.print.spends.extend(lock.and_then(|lock| lock.key).map(|key| slots.item(key)));
        for price in step.prices.iter().chain(lock.into_iter().flat_map(|lock| &lock.prices)) {
            self.print.spends.push(slots.var(price.currency));
            price.upfront.into_iter().chain([price.amount]).for_each(|value| self.consult(value));
        }
        [step.before, step.effect, step.after].into_iter().for_each(|effect| self.run(effect));
        graph.item_of(step).into_iter().for_each(|item| self.collect(item));
        if let Some(to) = step.to {
            self.consult(to);
            self.hooks_on(step.from, to).into_iter().for_each(|hook| self.run(hook));
        }
        self.finish()
    }

    fn finish(&mut self) -> Footprint {
        self.seen.clear();
        let mut print = std::mem::take(&mut self.print);
        for slots in [&mut print.wants, &mut print.dreads, &mut print.consults, &mut print.writes, &mut print.spends] {
            slots.sort_unstable();
            slots.dedup();
        }
        print
    }

    fn hooks_on(&self, from: Option<SpotId>, to: ValueId) -> Vec<EffectId> {
        let graph = self.graph;
        let Some(to) = graph.exprs.as_constant(to).and_then(SpotId::from_value) else { return self.hooks.clone() };
        let entered = graph.areas_of(to).take_while(|&area| from.is_none_or(|from| !graph.is_within(from, area)));
        entered.map(|area| graph.areas[area].on_entry).chain([graph.spots[to].on_entry]).collect()
    }

    /// A latch that `rule` needs unset, and that `step` is sure to set: `{req: not ^lever, do: ^lever = true}`.
    fn own_latch(&self, step: &Step, rule: RuleId) -> Option<Slot> {
        if let Rule::All(operands) = &self.graph.exprs[rule] {
            return operands.iter().find_map(|&operand| self.own_latch(step, operand));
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

    fn note(&mut self, slot: Slot, sense: Sense) {
        match sense {
            Sense::Outcome => self.print.consults.push(slot),
            // The guard is unset whenever the step is taken, whatever its rule says of it.
            _ if self.print.guard == Some(slot) => {}
            Sense::More => self.print.wants.push(slot),
            Sense::Less | Sense::Either => self.print.dreads.push(slot),
        }
    }

    fn consult(&mut self, value: ValueId) {
        self.read(Part::Value(value), Sense::Outcome);
    }

    fn read(&mut self, part: Part, sense: Sense) {
        let (graph, slots) = (self.graph, self.slots);
        let is_constant = matches!(part, Part::Rule(RuleId::TRUE | RuleId::FALSE))
            || matches!(part, Part::Value(value) if graph.exprs.as_constant(value).is_some());
        if is_constant || !self.seen.insert((part, sense)) {
            return;
        }
        let (opposite, either) = match sense {
            Sense::More => (Sense::Less, Sense::Either),
            Sense::Less => (Sense::More, Sense::Either),
            Sense::Either | Sense::Outcome => (sense, sense),
        };
        let mut inner = either;
        match part {
            Part::Rule(rule) => {
                if let Some(threshold) = slots.threshold(graph, rule) {
                    self.highest[threshold.slot] = threshold.least.max(self.highest[threshold.slot]);
                    return self.note(threshold.slot, if threshold.reached { sense } else { opposite });
                }
                match (&graph.exprs[rule], graph.health) {
                    (Rule::All(_) | Rule::Any(_), _) => inner = sense,
                    (Rule::Not(_), _) => inner = opposite,
                    (Rule::Harm(_), Some(_)) => self.print.harms = true,
                    (Rule::Survives(_), Some(health)) => self.note(slots.var(health), either),
                    _ => {}
                }
            }
            Part::Value(value) => match graph.exprs[value] {
                Value::Var(var) => self.note(slots.var(var), either),
                Value::Count(item) => {
                    self.highest[slots.item(item)] = u32::MAX;
                    self.note(slots.item(item), either);
                }
                Value::Setting(setting) if graph.settings[setting].trick.is_some() => {
                    self.print.reads_tricks = true;
                    self.print.outcome_reads_tricks |= sense == Sense::Outcome;
                }
                Value::Position | Value::Destination => {
                    self.print.reads_position = true;
                    self.print.outcome_reads_position |= sense == Sense::Outcome;
                }
                _ => {}
            },
            Part::Effect(_) => {}
        }
        graph.exprs.operands(part, |operand| self.read(operand, inner));
    }

    fn collect(&mut self, item: ItemId) {
        self.print.writes.push(self.slots.item(item));
        self.run(self.graph.items[item].collect);
    }

    fn run(&mut self, effect: EffectId) {
        let (graph, slots) = (self.graph, self.slots);
        match graph.exprs[effect] {
            Effect::Sequence(ref effects) => effects.iter().for_each(|&effect| self.run(effect)),
            Effect::If(rule, then, otherwise) => {
                self.read(Part::Rule(rule), Sense::Outcome);
                self.run(then);
                self.run(otherwise);
            }
            Effect::Assign(var, value) => {
                self.assign(var);
                match self.increment(var, value) {
                    Some(amount) => self.print.deposits.push((var, amount)),
                    None => {
                        self.print.sets.push(var);
                        self.consult(value);
                    }
                }
            }
            Effect::Swap(left, right) => {
                for var in [left, right] {
                    self.assign(var);
                    self.note(slots.var(var), Sense::Outcome);
                }
            }
            Effect::Add(item) => self.print.writes.push(slots.item(item)),
            Effect::Collect(item) => self.collect(item),
            Effect::Visit(flag) => {
                self.print.writes.push(slots.flag(flag));
                self.print.visits.push(slots.flag(flag));
            }
        }
    }

    fn assign(&mut self, var: VarId) {
        self.print.writes.push(self.slots.var(var));
        self.graph.variables[var].kind.max().into_iter().for_each(|max| self.consult(max));
    }

    /// The constant, not negative, that `value` adds to `var`.
    fn increment(&self, var: VarId, value: ValueId) -> Option<i32> {
        let exprs = &self.graph.exprs;
        let Value::Arith(Arith::Add, left, right) = exprs[value] else { return None };
        exprs.as_constant(right).filter(|&amount| amount >= 0 && exprs[left] == Value::Var(var))
    }
}

impl Footprint {
    pub fn reads(&self) -> impl Iterator<Item = Slot> + '_ {
        self.wants.iter().chain(&self.dreads).chain(&self.consults).copied()
    }
}
