//! The few steps at which an item that is ruled out makes the difference.
//!
//! The item is let back into the game, and each step that asks for it gets a hidden pass. A step without its pass sees
//! no more copies than the what-if allows. So one compiled game answers for any set of steps, and a set with which it
//! cannot be won is a cut: every win needs the item at one of them.

use hashbrown::HashMap;

use super::BlockedStep;
use super::frontier::Frontier;
use crate::analysis::Analyzer;
use crate::model::{Arith, Exprs, Graph, ItemId, ItemKind, Rule, RuleId, StepId, Value, ValueId};
use crate::play::WhatIf;
use crate::solve::minimise_by_halves;
use crate::solve::{Budget, Query, Share};

/// If the first cut has more steps than this, it is worth looking for a single step elsewhere.
const FEW: usize = 3;

/// A step, or `None` for the goal, and its pass.
type Asker = (Option<StepId>, ItemId);

impl Analyzer {
    /// `None` if the rules that name the items do not account for it, as when those are keys or raise a maximum.
    pub(super) fn cut(&self, what_if: &WhatIf, frontier: &Frontier<'_>) -> Option<Vec<BlockedStep>> {
        if what_if.at_most.is_empty() {
            return None;
        }
        let (graph, mut askers) = self.with_passes(what_if, frontier);
        let is_in_reach = |step: StepId| graph.steps[step].from.is_none_or(|from| frontier.flood.reached(from));
        // Paring keeps the first, and those that a player comes up against are the ones to show.
        askers.sort_by_key(|&(step, _)| step.is_some_and(|step| !is_in_reach(step)));
        let passing = self.with_graph(graph);
        let (solver, no_search) = (passing.solver(), Budget::new(0));
        let searching = solver.budget(Share::ALL_TRIALS);
        let loses = |kept: &[Asker], budget: &Budget| {
            let what_if = WhatIf { at_most: kept.iter().map(|&(_, pass)| (pass, 0)).collect(), ..WhatIf::default() };
            solver.solve(&Query::supposing(what_if), Share::TRIAL, budget).verdict.wins() == Some(false)
        };
        let budget =
            [&no_search, &searching].into_iter().find(|budget| !askers.is_empty() && loses(&askers, budget))?;
        if loses(&[], budget) {
            return None;
        }
        let mut cut = minimise_by_halves(askers.clone(), |kept| loses(kept, budget));
        if cut.len() > FEW
            && let Some(&single) = askers.iter().find(|&&asker| loses(&[asker], &no_search))
        {
            cut = vec![single];
        }
        let graph = &self.graph;
        let described = |&(step, _): &Asker| match step {
            Some(step) => {
                let states = frontier.states(graph.steps[step].from.unwrap_or(graph.start.spot));
                // A rule that holds can still cost too much, if the item would lessen its harm.
                let reason = match frontier.shortfall(step, &states) {
                    Some(_) if is_harm(graph, step) => frontier.reason(step, states[0].position),
                    _ => frontier.failing_clause(graph.steps[step].req, &states),
                };
                BlockedStep::new(graph, step, reason)
            }
            None => frontier.goal_step(),
        };
        Some(cut.iter().map(described).collect())
    }

    fn with_passes(&self, what_if: &WhatIf, frontier: &Frontier<'_>) -> (Graph, Vec<Asker>) {
        let (mut graph, folded) = (self.graph.clone(), &self.compiled().graph);
        let caps = what_if.at_most.iter().map(|&(item, _)| (item, frontier.play.ceiling(item))).collect();
        let mut capper = Capper { caps, rules: HashMap::new(), values: HashMap::new() };
        let usable = folded.steps.indices().filter(|&step| folded.steps[step].req != RuleId::FALSE);
        let mut askers = Vec::new();
        for step in [None].into_iter().chain(usable.map(Some)) {
            let rule = step.map_or(graph.goal, |step| graph.steps[step].req);
            let capped = capper.rule(&mut graph.exprs, rule);
            if capped == rule {
                continue;
            }
            let pass = graph.add_item(format!("Pass {}", askers.len()), ItemKind::Hidden, None);
            graph.start.have.push((pass, 1));
            let has_pass = graph.exprs.rule(Rule::Has(pass, 1));
            let passed = graph.exprs.all([has_pass, rule]);
            let either = graph.exprs.any([passed, capped]);
            match step {
                Some(step) => graph.steps[step].req = either,
                None => graph.goal = either,
            }
            askers.push((step, pass));
        }
        (graph, askers)
    }
}

/// Whether all that `step` takes from the player is the harm in its rule.
fn is_harm(graph: &Graph, step: StepId) -> bool {
    graph.steps[step].prices.is_empty() && graph.steps[step].lock.is_none()
}

/// Rewrites rules so that they see no more of an item than its cap.
struct Capper {
    caps: HashMap<ItemId, u32>,
    rules: HashMap<RuleId, RuleId>,
    values: HashMap<ValueId, ValueId>,
}

impl Capper {
    fn rule(&mut self, exprs: &mut Exprs, rule: RuleId) -> RuleId {
        if let Some(&known) = self.rules.get(&rule) {
            return known;
        }
        let mut each = |exprs: &mut Exprs, operands: &[RuleId]| -> Vec<RuleId> {
            operands.iter().map(|&operand| self.rule(exprs, operand)).collect()
        };
        let capped = match exprs[rule].clone() {
            Rule::All(operands) => {
                let operands = each(exprs, &operands);
                exprs.all(operands)
            }
            Rule::Any(operands) => {
                let operands = each(exprs, &operands);
                exprs.any(operands)
            }
            Rule::Survives(operand) => {
                let operand = self.rule(exprs, operand);
                exprs.rule(Rule::Survives(operand))
            }
            Rule::Has(item, copies) if self.caps.get(&item).is_some_and(|&cap| copies > cap) => RuleId::FALSE,
            Rule::Compare(compare, left, right) => {
                let [left, right] = [left, right].map(|value| self.value(exprs, value));
                exprs.rule(Rule::Compare(compare, left, right))
            }
            // To ask for the lack of an item is not to need it.
            Rule::Not(_) => rule,
            Rule::Const(_) | Rule::Has(..) | Rule::Flag(_) | Rule::Within(..) | Rule::Harm(_) => rule,
        };
        self.rules.insert(rule, capped);
        capped
    }

    fn value(&mut self, exprs: &mut Exprs, value: ValueId) -> ValueId {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let capped = match exprs[value] {
            Value::Count(item) => match self.caps.get(&item) {
                None => value,
                Some(0) => ValueId::ZERO,
                Some(&cap) => {
                    let cap = exprs.constant(cap.try_into().unwrap_or(i32::MAX));
                    exprs.value(Value::Arith(Arith::Min, value, cap))
                }
            },
            Value::Arith(arith, left, right) => {
                let [left, right] = [left, right].map(|value| self.value(exprs, value));
                exprs.value(Value::Arith(arith, left, right))
            }
            Value::If(rule, then, otherwise) => {
                let [then, otherwise] = [then, otherwise].map(|value| self.value(exprs, value));
                let rule = self.rule(exprs, rule);
                exprs.value(Value::If(rule, then, otherwise))
            }
            Value::Const(_)
            | Value::Var(_)
            | Value::Setting(_)
            | Value::Position
            | Value::Destination
            | Value::Datum(..) => value,
        };
        self.values.insert(value, capped);
        capped
    }
}
