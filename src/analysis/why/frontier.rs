//! Where a flood stops, and the part of each step there that fails.

use crate::analysis::Analyzer;
use crate::analysis::rule_text::{Counted, RuleText, at_least, value_name};
use crate::compile::{Leaf, Store};
use crate::flood::{Bit, Flood, Inventory, Probe, Scenario};
use crate::model::{ItemId, ItemKind, Part, Rule, RuleId, SpotId, StepId, VarId};
use crate::play::{Illegal, Play, State, WhatIf};

/// The copies that a source which can be used again and again is taken to give.
pub const ENDLESS: u32 = 1000;
/// The most remarks on how many of something can be had, in one reason.
const REMARKS: usize = 3;

pub struct Frontier<'a> {
    pub analyzer: &'a Analyzer,
    pub flood: Flood<'a, Bit>,
    pub play: Play<'a>,
    /// Everything that the flood collects, held at once.
    pub pooled: State,
    /// What every play is sure to hold.
    least: State,
    /// Steps that were kept from the flood, since no win follows them.
    closed: Vec<StepId>,
}

impl<'a> Frontier<'a> {
    pub fn new(analyzer: &'a Analyzer, what_if: &WhatIf) -> Self {
        Self::of(analyzer, what_if, Flood::run(analyzer.compiled(), &Bit, &scenario(analyzer, what_if, &[])))
    }

    /// For a player who has just taken `step`, and none of `closed`.
    pub fn after(analyzer: &'a Analyzer, what_if: &WhatIf, step: StepId, closed: &[StepId]) -> Self {
        let (graph, compiled, mut scenario) =
            (&analyzer.graph, analyzer.compiled(), scenario(analyzer, what_if, closed));
        let probe = Probe::new(compiled, &Bit, vec![(step, true)], &mut scenario);
        let mut flood = Flood::run(compiled, &Bit, &scenario);
        probe.leap(&mut flood);
        let mut frontier = Self { closed: closed.to_vec(), ..Self::of(analyzer, what_if, flood) };
        if let Some(item) = graph.item_of(&graph.steps[step]) {
            frontier.play.give(&mut frontier.least, item);
        }
        frontier
    }

    fn of(analyzer: &'a Analyzer, what_if: &WhatIf, flood: Flood<'a, Bit>) -> Self {
        let (graph, compiled) = (&analyzer.graph, analyzer.compiled());
        let play = Play::new(graph, what_if);
        let (least, mut pooled) = (play.start(), play.start());
        for (item, sources) in Inventory::new(compiled, analyzer.spent_first()).sources.iter_enumerated() {
            let reached = sources.iter().filter(|source| *flood.signal(source.0));
            let found: u32 = reached.map(|&(_, repeats)| if repeats { ENDLESS } else { 1 }).sum();
            pooled.counts[item] = pooled.counts[item].saturating_add(found).min(play.ceiling(item));
        }
        let holds = |leaf: Leaf| compiled.network.leaves.get(&leaf).is_some_and(|&signal| *flood.signal(signal));
        pooled.flags.extend(graph.flags.indices().filter(|&flag| holds(Leaf::Set(flag))).map(|flag| flag.index()));
        for (var, store) in compiled.context.stores.iter_enumerated() {
            let value = &mut pooled.values[var];
            match store {
                Store::Pool(values) => {
                    let mut others = values.iter().rev().copied().filter(|&one| one != *value);
                    *value = others.find(|&one| holds(Leaf::Holds(var, one))).unwrap_or(*value)
                }
                &Store::Funds(currency) => {
                    let worth = compiled.context.currencies[currency].worth.iter();
                    let earned =
                        worth.map(|&(item, worth)| (pooled.counts[item] - least.counts[item]).saturating_mul(worth));
                    *value = earned.fold(*value, i32::saturating_add_unsigned).min(compiled.context.tops[var]);
                }
                _ => {}
            }
        }
        Self { analyzer, flood, play, pooled, least, closed: Vec::new() }
    }

    pub fn wins(&self) -> bool {
        *self.flood.won()
    }

    /// The player at `spot` with everything that can be collected, in each mode and with the best levels that get there.
    pub fn states(&self, spot: SpotId) -> Vec<State> {
        let context = &self.analyzer.compiled().context;
        let there = || State { position: spot, ..self.pooled.clone() };
        let each = self.flood.levels_at(spot).map(|(mode, levels)| {
            let mut state = there();
            let values = context.modes.unpack(mode).chain(context.levels.iter().copied().zip(levels));
            values.for_each(|(var, value)| state.values[var] = value);
            state
        });
        let states: Vec<State> = each.collect();
        if states.is_empty() { vec![there()] } else { states }
    }

    /// False only if `rule` fails for all that the flood has, `state` being one of [`Frontier::states`].
    pub fn may_hold(&self, rule: RuleId, state: &State) -> bool {
        self.may_hold_once(rule, state, &mut hashbrown::HashMap::new())
    }

    /// Shared helpers can bring up one part any number of times.
    fn may_hold_once(&self, rule: RuleId, state: &State, known: &mut hashbrown::HashMap<RuleId, bool>) -> bool {
        if let Some(&holds) = known.get(&rule) {
            return holds;
        }
        let holds = match &self.analyzer.graph.exprs[rule] {
            Rule::All(operands) => operands.iter().all(|&operand| self.may_hold_once(operand, state, known)),
            Rule::Any(operands) => operands.iter().any(|&operand| self.may_hold_once(operand, state, known)),
            _ => self.test_may_hold(rule, state),
        };
        known.insert(rule, holds);
        holds
    }

    fn test_may_hold(&self, rule: RuleId, state: &State) -> bool {
        let (exprs, compiled) = (&self.analyzer.graph.exprs, self.analyzer.compiled());
        // One state shows only one of the values that such a variable may have.
        let is_vague = |&var: &VarId| match compiled.context.stores[var] {
            Store::Mode(_) | Store::Level(_) | Store::Funds(_) => false,
            Store::Pool(_) => compiled.usage().slots.latches[var].is_none(),
            Store::Places(_) | Store::Loose => true,
        };
        if self.play.holds(state, rule) {
            return true;
        }
        let variables = exprs.variables([Part::Rule(rule)]);
        // What is asked to be absent may be so before it is collected.
        let mut early = State { position: state.position, ..self.least.clone() };
        for &var in variables.iter().filter(|&&var| !matches!(compiled.context.stores[var], Store::Pool(_))) {
            early.values[var] = state.values[var];
        }
        variables.iter().any(is_vague) || self.play.holds(&early, rule)
    }

    /// The refillable or the points of which there is too little for `step`: how much it needs, and the most at hand.
    pub fn shortfall(&self, step: StepId, states: &[State]) -> Option<(VarId, i32, i32)> {
        let short = states.iter().map(|state| match self.play.check_terms(state, step) {
            Err(Illegal::Short { currency, needs, has }) => Ok(Some((currency, needs, has))),
            Err(_) => Ok(None),
            Ok(_) => Err(()),
        });
        let short: Vec<Option<(VarId, i32, i32)>> = short.collect::<Result<_, ()>>().ok()?;
        short.into_iter().flatten().min_by_key(|&(_, needs, has)| needs.saturating_sub(has))
    }

    /// Why `id` cannot be taken at `from`.
    pub fn reason(&self, id: StepId, from: SpotId) -> String {
        let (graph, states) = (&self.analyzer.graph, self.states(from));
        let step = &graph.steps[id];
        if self.closed.contains(&id) {
            return "leaves the player stuck too".to_owned();
        }
        if step.req == RuleId::FALSE {
            let is_avoiding = !self.analyzer.inputs.1.avoid.is_empty();
            let or_avoided = if is_avoiding { "is ruled out, or " } else { "is " };
            return format!("{or_avoided}never possible under these settings");
        }
        if let Some((currency, needs, has)) = self.shortfall(id, &states) {
            return format!("needs {needs} {}; at most {has} here", graph.variables[currency].name);
        }
        let refusal = |state: &State| {
            let mut state = state.clone();
            step.location().into_iter().for_each(|at| state.flags.remove(graph.locations[at].flag.index()));
            step.lock.into_iter().for_each(|lock| state.flags.remove(graph.locks[lock].flag.index()));
            self.play.take(&mut state, id).err()
        };
        let is_spending = step.lock.is_some() || !step.prices.is_empty();
        match states.iter().map(refusal).find(|refusal| *refusal != Some(Illegal::RuleFails)) {
            Some(Some(Illegal::NoKey(key))) if self.pooled.counts[key] == 0 => {
                format!("needs a {}; none can be had", graph.items[key].name)
            }
            Some(Some(Illegal::Withheld(item))) => format!("gives {}, which is ruled out", graph.items[item].name),
            Some(_) if is_spending => "costs more than is left after what must be spent on the way".to_owned(),
            _ => self.failing_clause(step.req, &states),
        }
    }

    pub fn failing_clause(&self, rule: RuleId, states: &[State]) -> String {
        let graph = &self.analyzer.graph;
        // Only the modes that come nearest are asked what they lack.
        let parts = graph.conjuncts(rule);
        let met = |state: &State| parts.iter().filter(|&&part| self.may_hold(part, state)).count();
        let most = states.iter().map(met).max();
        let nearest: Vec<&State> = states.iter().filter(|state| Some(met(state)) == most).collect();
        let holds_always = |part: RuleId| nearest.iter().all(|state| self.may_hold(part, state));
        let clause = RuleText::new(graph).without(&holds_always).of(rule);
        let (mut remarks, mut open): (Vec<String>, _) = (Vec::new(), vec![rule]);
        let mut seen = hashbrown::HashSet::new();
        while let Some(part) = open.pop() {
            match &graph.exprs[part] {
                _ if !seen.insert(part) => {}
                // The clause does not show what a name stands for.
                _ if holds_always(part) || graph.written.names.contains_key(&part) => {}
                Rule::All(operands) | Rule::Any(operands) => open.extend(operands.iter().rev()),
                _ => remarks.extend(self.supply(part, parts.contains(&part), states)),
            }
        }
        remarks.dedup();
        remarks.truncate(REMARKS);
        for var in graph.exprs.variables([Part::Rule(rule)]) {
            let mut values: Vec<i32> = states.iter().map(|state| state.values[var]).collect();
            values.sort_unstable();
            values.dedup();
            let name = &graph.variables[var].name;
            remarks.push(match (&self.analyzer.compiled().context.stores[var], values.last()) {
                _ if !clause.contains(&format!("^{name}")) || !self.flood.reached(states[0].position) => continue,
                (Store::Level(_) | Store::Funds(_), Some(most)) => format!("^{name} is at most {most} here"),
                (Store::Mode(_), Some(&only)) if values.len() == 1 => {
                    format!("^{name} is {} here", value_name(graph, var, only))
                }
                _ => continue,
            });
        }
        [format!("needs {clause}")].into_iter().chain(remarks).collect::<Vec<String>>().join("; ")
    }

    /// How far short a play falls of a `part` of a rule that counts items. An alternative that is not in the game at all
    /// is worth no remark.
    fn supply(&self, part: RuleId, is_needed: bool, states: &[State]) -> Option<String> {
        let graph = &self.analyzer.graph;
        if let Some((least, terms)) = at_least(graph, part) {
            let is_met = |term: &&Counted| match **term {
                Counted::Item(item) => self.pooled.counts[item] > 0,
                Counted::Rule(rule) => states.iter().any(|state| self.may_hold(rule, state)),
            };
            let (least, met) = (graph.exprs.as_constant(least)?, terms.iter().filter(is_met).count());
            return Some(format!("{least} of these {} are needed, and {met} can be had", terms.len()));
        }
        let Rule::Has(item, _) = graph.exprs[part] else { return None };
        let (name, most) = (&graph.items[item].name, self.pooled.counts[item]);
        match graph.items[item].kind {
            ItemKind::Hidden | ItemKind::Bundle => None,
            _ if self.play.ceiling(item) != u32::MAX => None,
            _ if most > 0 => Some(format!("at most {most} {name} can be had")),
            _ => (is_needed && !self.has_source(item)).then(|| format!("nothing gives {name}")),
        }
    }

    fn has_source(&self, item: ItemId) -> bool {
        let graph = &self.analyzer.graph;
        self.analyzer.compiled().usage().is_granted(item)
            || graph.steps.iter().any(|step| graph.item_of(step) == Some(item))
    }
}

/// The game under `what_if`, without the `closed` steps.
pub fn scenario<'a>(analyzer: &'a Analyzer, what_if: &WhatIf, closed: &[StepId]) -> Scenario<'a, bool> {
    let closed = closed.iter().map(|&step| (step, true)).collect();
    let mut scenario = Scenario { spent_first: analyzer.spent_first(), closed, ..Scenario::fresh(true) };
    scenario.suppose(what_if, &true);
    scenario
}
