//! The steps at which the flood stops on its way to the goal, and the part of each that fails.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use crate::analysis::Analyzer;
use crate::analysis::rule_text::RuleText;
use crate::analysis::rule_text::value_name;
use crate::compile::{Leaf, Store};
use crate::flood::{Access, Bit, Flood, Inventory, LaneSet, Scenario};
use crate::model::{Compare, Part, Rule, RuleId, SpotId, StepId, Value};
use crate::play::{Illegal, Play, State, WhatIf};

/// A step that starts within reach, and that no play can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockedStep {
    /// Its full name.
    pub step: String,
    /// The clause that fails, as in "needs 350 energy; at most 200 here".
    pub reason: String,
    /// Where it is written.
    pub file: Option<String>,
    /// The line in `file`, from 1.
    pub line: Option<usize>,
}

struct Frontier<'a> {
    analyzer: &'a Analyzer,
    flood: Flood<'a, Bit>,
    scenario: Scenario<'a, LaneSet>,
    play: Play<'a>,
    /// Everything that the flood collects, held at once.
    pooled: State,
}

impl Analyzer {
    /// Walks back from the goal through what is out of reach, and on through the sources of what each step lacks.
    pub(super) fn blocked_steps(&self, what_if: &WhatIf, limit: usize) -> Vec<BlockedStep> {
        let graph = &self.graph;
        let frontier = Frontier::new(self, what_if, self.spent_first());
        let mut ways_in: HashMap<SpotId, Vec<StepId>> = HashMap::new();
        for step in graph.steps.indices() {
            graph.fixed_destination(step).into_iter().for_each(|to| ways_in.entry(to).or_default().push(step));
        }
        let mut queue: VecDeque<StepId> = frontier.sources(graph.goal, &ways_in).into();
        let (mut seen, mut blocked) = (HashSet::new(), Vec::new());
        while let Some(id) = queue.pop_front().filter(|_| blocked.len() < limit) {
            let step = &graph.steps[id];
            match step.from {
                _ if !seen.insert(id) => {}
                Some(from) if !frontier.flood.reached(from) => queue.extend(ways_in.get(&from).into_iter().flatten()),
                from => {
                    let from = from.unwrap_or(graph.start.spot);
                    blocked.push(BlockedStep {
                        step: graph.step_name(id),
                        reason: frontier.reason(id, from),
                        file: step.span.map(|span| graph.sources.path(span).to_owned()),
                        line: step.span.map(|span| graph.sources.line(span)),
                    });
                    queue.extend(frontier.sources(step.req, &ways_in));
                }
            }
        }
        blocked
    }
}

impl<'a> Frontier<'a> {
    fn new(analyzer: &'a Analyzer, what_if: &WhatIf, spent_first: &'a [u32]) -> Self {
        let (graph, compiled) = (&analyzer.graph, analyzer.compiled());
        let mut single = Scenario { spent_first, ..Scenario::fresh(true) };
        let mut scenario = Scenario { spent_first, ..Scenario::fresh(LaneSet::ALL) };
        single.suppose(what_if, &true);
        scenario.suppose(what_if, &LaneSet::ALL);
        let (flood, play) = (Flood::run(compiled, &Bit, &single), Play::new(graph, what_if));
        let mut pooled = play.start();
        let start = pooled.counts.clone();
        for (item, sources) in Inventory::new(compiled, spent_first).sources.iter_enumerated() {
            let reached = sources.iter().filter(|source| *flood.signal(source.0));
            let reached = reached.filter(|_| what_if.at_most.iter().all(|cap| cap.0 != item));
            pooled.counts[item] += reached.map(|&(_, repeats)| if repeats { 1000 } else { 1 }).sum::<u32>();
        }
        let holds = |leaf: Leaf| *flood.signal(compiled.network.signal(leaf));
        let visits = graph.locations.iter().map(|location| location.flag).filter(|&flag| holds(Leaf::Set(flag)));
        pooled.flags.extend(visits.map(|flag| flag.index()));
        for (var, store) in compiled.context.stores.iter_enumerated() {
            let value = &mut pooled.values[var];
            match store {
                Store::Pool(values) => {
                    *value = values.iter().rev().copied().find(|&one| holds(Leaf::Holds(var, one))).unwrap_or(*value)
                }
                &Store::Funds(currency) => {
                    let worth = compiled.context.currencies[currency].worth.iter();
                    let earned = worth.map(|&(item, worth)| (pooled.counts[item] - start[item]).saturating_mul(worth));
                    *value = earned.fold(*value, i32::saturating_add_unsigned).min(compiled.context.tops[var]);
                }
                _ => {}
            }
        }
        Self { analyzer, flood, scenario, play, pooled }
    }

    /// The steps that would give what `rule` lacks.
    fn sources(&self, rule: RuleId, ways_in: &HashMap<SpotId, Vec<StepId>>) -> Vec<StepId> {
        let graph = &self.analyzer.graph;
        let untaken = |wanted: &dyn Fn(StepId) -> bool| -> Vec<StepId> {
            let ways = graph.locations.indices().filter(|&location| !self.flood.visited(location));
            ways.flat_map(|location| graph.locations[location].steps.iter().copied())
                .filter(|&step| wanted(step))
                .collect()
        };
        let mut sources = Vec::new();
        let mut rules = vec![rule];
        let mut seen = HashSet::new();
        while let Some(rule) = rules.pop() {
            match graph.exprs[rule] {
                _ if !seen.insert(rule) => {}
                Rule::Compare(Compare::Eq, left, right) if graph.exprs[left] == Value::Position => {
                    let spot = graph
                        .exprs
                        .as_constant(right)
                        .and_then(SpotId::from_value)
                        .filter(|&spot| !self.flood.reached(spot));
                    sources.extend(spot.and_then(|spot| ways_in.get(&spot)).into_iter().flatten());
                }
                Rule::All(ref operands) => rules.extend(operands.iter().rev()),
                _ if self.play.holds(&self.pooled, rule) => {}
                Rule::Any(ref operands) => rules.extend(operands.iter().rev()),
                Rule::Has(item, _) => sources.extend(untaken(&|step| graph.item_of(&graph.steps[step]) == Some(item))),
                Rule::Flag(flag) => {
                    sources.extend(untaken(&|step| {
                        graph.steps[step].location().is_some_and(|at| graph.locations[at].flag == flag)
                    }));
                }
                _ => {}
            }
        }
        sources
    }

    /// Tries the step in each mode that reaches `from`, with the best levels and everything that can be collected.
    fn reason(&self, id: StepId, from: SpotId) -> String {
        let (graph, compiled, play) = (&self.analyzer.graph, self.analyzer.compiled(), &self.play);
        let (step, context) = (&graph.steps[id], &compiled.context);
        let access = Access::of(compiled, &self.analyzer.lanes, &self.scenario, from);
        let states: Vec<State> = (access.levels.iter())
            .map(|&(mode, levels)| {
                let mut state = State { position: from, ..self.pooled.clone() };
                let values = context.modes.unpack(mode).chain(context.levels.iter().copied().zip(levels));
                values.for_each(|(var, value)| state.values[var] = value);
                state
            })
            .collect();
        let refusals: Vec<Option<Illegal>> =
            states.iter().map(|state| play.take(&mut state.clone(), id).err()).collect();
        let shortfall = |refusal: &Option<Illegal>| match *refusal {
            Some(Illegal::Short { currency, needs, has }) => Some((needs.saturating_sub(has), currency, needs, has)),
            _ => None,
        };
        if let Some((_, currency, needs, has)) = refusals.iter().filter_map(shortfall).min() {
            return format!("needs {needs} {}; at most {has} here", graph.variables[currency].name);
        }
        match refusals.into_iter().find(|refusal| *refusal != Some(Illegal::RuleFails)) {
            Some(Some(Illegal::NoKey(key))) => format!("needs a {}; none can be had", graph.items[key].name),
            Some(Some(Illegal::Withheld(item))) => format!("gives {}, which is ruled out", graph.items[item].name),
            Some(_) if step.lock.is_some() || !step.prices.is_empty() => {
                "costs more than is left after what must be spent on the way".to_owned()
            }
            _ if step.req == RuleId::FALSE => "is never possible under these settings".to_owned(),
            _ => self.failing_clause(step.req, &states),
        }
    }

    fn failing_clause(&self, rule: RuleId, states: &[State]) -> String {
        let (graph, play, start) = (&self.analyzer.graph, &self.play, self.play.start());
        // What is asked to be absent may be so before it is collected.
        let is_absent = |part: RuleId| matches!(graph.exprs[part], Rule::Not(_)) && play.holds(&start, part);
        let holds_always = |part: RuleId| is_absent(part) || states.iter().all(|state| play.holds(state, part));
        let mut reason = format!("needs {}", RuleText::new(graph).without(&holds_always).of(rule));
        for var in graph.exprs.variables([Part::Rule(rule)]) {
            let mut values: Vec<i32> = states.iter().map(|state| state.values[var]).collect();
            values.sort_unstable();
            values.dedup();
            let name = &graph.variables[var].name;
            reason += &match (&self.analyzer.compiled().context.stores[var], values.last()) {
                _ if !reason.contains(&format!("^{name}")) => continue,
                (Store::Level(_) | Store::Funds(_), Some(most)) => format!("; ^{name} is at most {most} here"),
                (Store::Mode(_), Some(&only)) if values.len() == 1 => {
                    format!("; ^{name} is {} here", value_name(graph, var, only))
                }
                _ => continue,
            };
        }
        reason
    }
}
