//! Folds settings and per-spot data into constants, and drops assignments that decide nothing.

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use crate::model::{
    Compare, Effect, EffectId, Exprs, Graph, Part, PartTable, Price, Rule, RuleId, SpotId, StepId, Value, ValueId,
    VarId, VarKind,
};

/// A step that might be legal at some spot, with its `req` as it reads there.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub step: StepId,
    pub req: RuleId,
    /// Whether it visits a location or has an effect of its own that gives an item or sets a flag.
    pub collects: bool,
}

pub fn fold(original: &Graph) -> (Graph, IndexVec<SpotId, Vec<Move>>) {
    let mut graph = original.clone();
    let mut folder = Folder::new(original);
    for step in &mut graph.steps {
        let here = step.from;
        step.req = folder.rule(step.req, here);
        step.prices.iter_mut().for_each(|price| folder.price(price, here));
        step.to = step.to.map(|to| folder.value(to, here));
        let runs = step.req != RuleId::FALSE;
        for (effect, at) in [(&mut step.before, here), (&mut step.effect, here), (&mut step.after, None)] {
            *effect = if runs { folder.effect(*effect, at) } else { EffectId::NOTHING };
        }
    }
    graph.locks.iter_mut().flat_map(|lock| &mut lock.prices).for_each(|price| folder.price(price, None));
    hooks(&mut graph).for_each(|effect| *effect = folder.effect(*effect, None));
    for variable in &mut graph.variables {
        if let VarKind::Integer { max: Some(max) } = &mut variable.kind {
            *max = folder.value(*max, None);
        }
    }
    graph.goal = folder.rule(graph.goal, None);
    let collects: IndexVec<StepId, bool> = (graph.steps.iter())
        .map(|step| {
            let effects = [step.before, step.effect, step.after];
            step.location().is_some() || effects.into_iter().any(|effect| collects(&folder.exprs, effect))
        })
        .collect();
    let moves = (graph.spots.iter_enumerated())
        .map(|(id, spot)| {
            let own = spot.steps.iter().map(|&step| (step, graph.steps[step].req));
            let anywhere = graph.anywhere.iter().map(|&step| (step, folder.rule(original.steps[step].req, Some(id))));
            let possible = own.chain(anywhere).filter(|&(_, req)| req != RuleId::FALSE);
            possible.map(|(step, req)| Move { step, req, collects: collects[step] }).collect()
        })
        .collect();
    graph.exprs = folder.exprs;
    _ = drop_unread_assignments(&mut graph);
    (graph, moves)
}

fn collects(exprs: &Exprs, effect: EffectId) -> bool {
    match &exprs[effect] {
        Effect::Sequence(effects) => effects.iter().any(|&effect| collects(exprs, effect)),
        &Effect::If(_, then, otherwise) => collects(exprs, then) || collects(exprs, otherwise),
        Effect::Add(_) | Effect::Collect(_) | Effect::Visit(_) => true,
        Effect::Assign(..) | Effect::Swap(..) => false,
    }
}

/// The effects that belong to no step.
fn hooks(graph: &mut Graph) -> impl Iterator<Item = &mut EffectId> {
    (graph.areas.iter_mut().map(|area| &mut area.on_entry))
        .chain(graph.spots.iter_mut().map(|spot| &mut spot.on_entry))
        .chain(graph.items.iter_mut().map(|item| &mut item.collect))
}

struct Folder<'g> {
    graph: &'g Graph,
    exprs: Exprs,
    /// Parts that read the position. The rest fold the same way everywhere, and are folded once.
    positional: PartTable<Option<bool>>,
    rules: HashMap<(RuleId, Option<SpotId>), RuleId>,
    values: HashMap<(ValueId, Option<SpotId>), ValueId>,
    effects: HashMap<(EffectId, Option<SpotId>), EffectId>,
}

impl<'g> Folder<'g> {
    fn new(graph: &'g Graph) -> Self {
        let (rules, values, effects) = Default::default();
        Self {
            graph,
            exprs: graph.exprs.clone(),
            positional: PartTable::new(&graph.exprs, None),
            rules,
            values,
            effects,
        }
    }

    fn reads_position(&mut self, part: Part) -> bool {
        if let Some(known) = self.positional[part] {
            return known;
        }
        let exprs = &self.graph.exprs;
        let mut reads =
            matches!(part, Part::Value(value) if matches!(exprs[value], Value::Position | Value::Destination));
        exprs.operands(part, |operand| reads |= self.reads_position(operand));
        self.positional[part] = Some(reads);
        reads
    }

    fn rule(&mut self, rule: RuleId, here: Option<SpotId>) -> RuleId {
        if matches!(rule, RuleId::TRUE | RuleId::FALSE) {
            return rule;
        }
        let here = here.filter(|_| self.reads_position(Part::Rule(rule)));
        if let Some(&folded) = self.rules.get(&(rule, here)) {
            return folded;
        }
        let graph = self.graph;
        let folded = match &graph.exprs[rule] {
            Rule::Harm(_) if graph.health.is_none() => RuleId::TRUE,
            Rule::Const(_) | Rule::Has(..) | Rule::Flag(_) | Rule::Harm(_) => rule,
            &Rule::Compare(compare, left, right) => {
                let (left, right) = (self.value(left, here), self.value(right, here));
                self.comparison(compare, left, right)
            }
            &Rule::Within(spot, area) => {
                let spot = self.value(spot, here);
                match self.exprs.as_constant(spot).map(SpotId::from_value) {
                    Some(known) => RuleId::from_bool(known.is_some_and(|spot| graph.is_within(spot, area))),
                    None => self.exprs.rule(Rule::Within(spot, area)),
                }
            }
            &Rule::Not(operand) => {
                let operand = self.rule(operand, here);
                self.exprs.rule(Rule::Not(operand))
            }
            &Rule::Survives(operand) => {
                let operand = self.rule(operand, here);
                self.exprs.rule(Rule::Survives(operand))
            }
            Rule::All(operands) => {
                let operands = self.operands(operands, here, RuleId::FALSE);
                self.exprs.all(operands)
            }
            Rule::Any(operands) => {
                let operands = self.operands(operands, here, RuleId::TRUE);
                self.exprs.any(operands)
            }
        };
        self.rules.insert((rule, here), folded);
        folded
    }

    /// Folds `operands` up to the first that decides the whole.
    fn operands(&mut self, operands: &[RuleId], here: Option<SpotId>, decisive: RuleId) -> SmallVec<[RuleId; 8]> {
        let mut folded = SmallVec::new();
        for &operand in operands {
            folded.push(self.rule(operand, here));
            if folded.last() == Some(&decisive) {
                break;
            }
        }
        folded
    }

    fn comparison(&mut self, compare: Compare, left: ValueId, right: ValueId) -> RuleId {
        match (self.exprs[left], compare, self.exprs[right]) {
            (Value::Count(item), Compare::Ge, Value::Const(least)) => {
                self.exprs.rule(Rule::Has(item, least.max(0) as u32))
            }
            _ => self.exprs.rule(Rule::Compare(compare, left, right)),
        }
    }

    fn value(&mut self, value: ValueId, here: Option<SpotId>) -> ValueId {
        let graph = self.graph;
        if matches!(graph.exprs[value], Value::Const(_)) {
            return value;
        }
        let here = here.filter(|_| self.reads_position(Part::Value(value)));
        if let Some(&folded) = self.values.get(&(value, here)) {
            return folded;
        }
        let node = match graph.exprs[value] {
            Value::Setting(setting) => Value::Const(graph.settings[setting].value),
            place @ (Value::Position | Value::Destination) => here.map_or(place, |spot| Value::Const(spot.to_value())),
            Value::Datum(datum, spot) => {
                let spot = self.value(spot, here);
                let known = self.exprs.as_constant(spot);
                known.map_or(Value::Datum(datum, spot), |spot| Value::Const(graph.data[datum].at(spot)))
            }
            Value::Arith(arith, left, right) => Value::Arith(arith, self.value(left, here), self.value(right, here)),
            Value::If(rule, then, otherwise) => {
                Value::If(self.rule(rule, here), self.value(then, here), self.value(otherwise, here))
            }
            plain @ (Value::Const(_) | Value::Var(_) | Value::Count(_)) => plain,
        };
        let folded = self.exprs.value(node);
        self.values.insert((value, here), folded);
        folded
    }

    fn price(&mut self, price: &mut Price, here: Option<SpotId>) {
        price.amount = self.value(price.amount, here);
        let upfront = price.upfront.filter(|_| self.graph.overdraft).map(|upfront| self.value(upfront, here));
        price.upfront = upfront.filter(|&upfront| upfront != price.amount);
    }

    fn effect(&mut self, effect: EffectId, here: Option<SpotId>) -> EffectId {
        if effect == EffectId::NOTHING {
            return effect;
        }
        let here = here.filter(|_| self.reads_position(Part::Effect(effect)));
        if let Some(&folded) = self.effects.get(&(effect, here)) {
            return folded;
        }
        let graph = self.graph;
        let folded = match &graph.exprs[effect] {
            Effect::Sequence(effects) => {
                let effects: Vec<EffectId> = effects.iter().map(|&effect| self.effect(effect, here)).collect();
                self.exprs.sequence(effects)
            }
            &Effect::Assign(var, value) => {
                let value = self.value(value, here);
                self.exprs.effect(Effect::Assign(var, value))
            }
            &Effect::If(rule, then, otherwise) => {
                let node = Effect::If(self.rule(rule, here), self.effect(then, here), self.effect(otherwise, here));
                self.exprs.effect(node)
            }
            Effect::Swap(..) | Effect::Add(_) | Effect::Collect(_) | Effect::Visit(_) => effect,
        };
        self.effects.insert((effect, here), folded);
        folded
    }
}

/// Removes assignments to variables that cannot affect what is legal, what is gained or who wins. More edges are then
/// free, and the search meets fewer distinct states.
/// Returns the variables that can.
fn drop_unread_assignments(graph: &mut Graph) -> IndexVec<VarId, bool> {
    let mut read: IndexVec<VarId, bool> = index_vec![false; graph.variables.len()];
    let usable = || graph.steps.iter().filter(|step| step.req != RuleId::FALSE);
    let prices = usable().flat_map(|step| &step.prices).chain(graph.locks.iter().flat_map(|lock| &lock.prices));
    prices.map(|price| price.currency).chain(graph.health).for_each(|var| read[var] = true);
    let mut roots: Vec<Part> = usable().flat_map(|step| graph.conditions_of(step)).collect();
    roots.push(Part::Rule(graph.goal));
    let effects: Vec<EffectId> = graph.effects().collect();
    let kept = loop {
        let before = read.clone();
        let mut kept = HashMap::new();
        roots.extend(effects.iter().map(|&effect| Part::Effect(prune(&mut graph.exprs, effect, &read, &mut kept))));
        roots.extend(graph.variables.iter().zip(&read).filter_map(|pair| match pair {
            (variable, true) => variable.kind.max().map(Part::Value),
            _ => None,
        }));
        for part in graph.exprs.parts(roots.drain(..)) {
            match part {
                Part::Value(value) => {
                    if let Value::Var(var) = graph.exprs[value] {
                        read[var] = true;
                    }
                }
                Part::Effect(effect) => {
                    if let Effect::Swap(left, right) = graph.exprs[effect] {
                        (read[left], read[right]) = (true, true);
                    }
                }
                Part::Rule(_) => {}
            }
        }
        if read == before {
            break kept;
        }
    };
    let replace = |effect: &mut EffectId| *effect = kept.get(effect).copied().unwrap_or(*effect);
    graph.steps.iter_mut().flat_map(|step| [&mut step.before, &mut step.effect, &mut step.after]).for_each(replace);
    hooks(graph).for_each(replace);
    read
}

/// Whether each variable can affect what is legal, what is gained or who wins, under some settings.
pub fn deciding_variables(graph: &Graph) -> IndexVec<VarId, bool> {
    drop_unread_assignments(&mut graph.clone())
}

fn prune(
    exprs: &mut Exprs,
    effect: EffectId,
    read: &IndexVec<VarId, bool>,
    kept: &mut HashMap<EffectId, EffectId>,
) -> EffectId {
    if let Some(&pruned) = kept.get(&effect) {
        return pruned;
    }
    let pruned = match exprs[effect].clone() {
        Effect::Sequence(effects) => {
            let effects: Vec<EffectId> = effects.iter().map(|&effect| prune(exprs, effect, read, kept)).collect();
            exprs.sequence(effects)
        }
        Effect::If(rule, then, otherwise) => {
            let node = Effect::If(rule, prune(exprs, then, read, kept), prune(exprs, otherwise, read, kept));
            exprs.effect(node)
        }
        Effect::Assign(var, _) if !read[var] => EffectId::NOTHING,
        Effect::Swap(left, right) if !read[left] && !read[right] => EffectId::NOTHING,
        _ => effect,
    };
    kept.insert(effect, pruned);
    pruned
}
