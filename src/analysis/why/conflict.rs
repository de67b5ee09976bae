//! Terms that no one play can meet together, such as two doors and one key.
//!
//! This is a minimal unsatisfiable subset, found by deletion: a term is waived for good if the solver shows that the
//! game is lost without it too. Whatever is left when the budget ends is still proved to lose, but may not be minimal.

use std::cell::Cell;
use std::collections::BTreeMap;

use hashbrown::HashSet;

use super::frontier::{ENDLESS, Frontier};
use super::{BlockedStep, Conflict};
use crate::analysis::Analyzer;
use crate::analysis::rule_text::{RuleText, price_text};
use crate::compile::Store;
use crate::model::{Graph, LockId, Price, RuleId, SpotId, Step, StepId, StepKind};
use crate::play::WhatIf;
use crate::solve::minimise_by_halves;
use crate::solve::{Query, Share};

/// Something that a game asks of the player, and that can be waived.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Term {
    /// One of the things that the goal asks for together.
    Goal(RuleId),
    /// With the first step that opens it.
    Lock(LockId, StepId),
    Prices(StepId),
    Rule(StepId),
    /// An exit has no way back.
    OneWay(StepId),
}

/// The doors and purchases, which use up what cannot be had again.
pub fn spending(analyzer: &Analyzer) -> Vec<Term> {
    let (graph, stores) = (&analyzer.graph, &analyzer.compiled().context.stores);
    let is_points = |price: &Price| matches!(stores[price.currency], Store::Funds(_));
    let mut terms = every_term(analyzer);
    terms.retain(|term| match *term {
        Term::Lock(..) => true,
        Term::Prices(step) => graph.steps[step].prices.iter().any(is_points),
        Term::Goal(_) | Term::Rule(_) | Term::OneWay(_) => false,
    });
    terms
}

pub fn every_term(analyzer: &Analyzer) -> Vec<Term> {
    let (graph, folded) = (&analyzer.graph, &analyzer.compiled().graph);
    let usable = || folded.steps.iter_enumerated().filter(|(_, step)| step.req != RuleId::FALSE);
    let ends = |step: &Step| step.from.zip(folded.destination_of(step));
    let moves: HashSet<(SpotId, SpotId)> = usable().filter_map(|(_, step)| ends(step)).collect();
    let mut terms: Vec<Term> = graph.conjuncts(graph.goal).into_iter().map(Term::Goal).collect();
    let mut locks = HashSet::new();
    for (id, step) in usable() {
        if let Some(lock) = step.lock.filter(|&lock| locks.insert(lock)) {
            terms.push(Term::Lock(lock, id));
        }
        if !step.prices.is_empty() {
            terms.push(Term::Prices(id));
        }
        if step.req != RuleId::TRUE && graph.steps[id].req != graph.alive {
            terms.push(Term::Rule(id));
        }
        if ends(step).is_some_and(|(from, to)| !moves.contains(&(to, from))) {
            terms.push(Term::OneWay(id));
        }
    }
    terms
}

impl Analyzer {
    /// The game must be lost under `what_if`. `None` if it is lost with all of `terms` waived too.
    pub(super) fn conflict(&self, what_if: &WhatIf, frontier: &Frontier<'_>, terms: Vec<Term>) -> Option<Conflict> {
        let (graph, budget, minimal) = (&self.graph, self.solver().budget(Share::ALL_TRIALS), Cell::new(true));
        let loses = |kept: &[Term]| {
            let is_paid = budget.spend(self.compiled().compile_cost()).is_ok();
            let wins = is_paid.then(|| {
                let kept: HashSet<Term> = kept.iter().copied().collect();
                let eased = self.with_graph(waived(graph, terms.iter().copied().filter(|term| !kept.contains(term))));
                eased.solver().solve(&Query::supposing(what_if.clone()), Share::TRIAL, &budget).verdict.wins()
            });
            minimal.set(minimal.get() && wins.flatten().is_some());
            wins.flatten() == Some(false)
        };
        let only_spending = terms.iter().all(|term| matches!(term, Term::Lock(..) | Term::Prices(_)));
        // Spending is not to blame unless that is shown. The other terms are the last resort.
        if terms.is_empty() || loses(&[]) || (only_spending && !minimal.get()) {
            return None;
        }
        let kept = minimise_by_halves(terms.clone(), loses);
        Some(Conflict {
            terms: kept.iter().map(|&term| described(graph, term)).collect(),
            only_spending,
            minimal: minimal.get(),
            supply: kept.iter().flat_map(|&term| frontier.supply_for(term)).collect(),
        })
    }
}

fn waived(graph: &Graph, terms: impl Iterator<Item = Term>) -> Graph {
    let (mut eased, mut goal) = (graph.clone(), graph.conjuncts(graph.goal));
    for term in terms {
        match term {
            Term::Goal(part) => goal.retain(|&other| other != part),
            Term::Lock(lock, _) => (eased.locks[lock].key, eased.locks[lock].prices) = (None, Vec::new()),
            Term::Prices(step) => eased.steps[step].prices.clear(),
            Term::Rule(step) => eased.steps[step].req = graph.alive,
            Term::OneWay(step) => {
                let Some((from, to)) = graph.steps[step].from.zip(graph.fixed_destination(step)) else { continue };
                let back = Step::new(StepKind::Exit, format!("Back along {}", graph.step_name(step)), Some(to));
                let to = Some(eased.exprs.constant(from.to_value()));
                eased.add_step(Step { to, req: graph.alive, ..back });
            }
        }
    }
    eased.goal = eased.exprs.all(goal);
    eased
}

fn described(graph: &Graph, term: Term) -> BlockedStep {
    let prices = |prices: &[Price]| prices.iter().map(|price| price_text(graph, price)).collect::<Vec<String>>();
    let needs = |rule: RuleId| format!("needs {}", RuleText::new(graph).of(rule));
    let (step, reason) = match term {
        Term::Goal(part) => {
            let reason = graph.standing_at(part).map(|spot| format!("is at {}", graph.spots[spot].name));
            return BlockedStep::goal(graph, reason.unwrap_or_else(|| needs(part)));
        }
        Term::Lock(lock, step) => {
            let lock = &graph.locks[lock];
            let key = lock.key.map(|key| format!("{} {}", lock.keys, graph.items[key].name));
            (step, format!("uses up {}", key.into_iter().chain(prices(&lock.prices)).collect::<Vec<_>>().join(" and ")))
        }
        Term::Prices(step) => (step, format!("costs {}", prices(&graph.steps[step].prices).join(" and "))),
        Term::Rule(step) => (step, needs(graph.steps[step].req)),
        Term::OneWay(step) => (step, "is one-way".to_owned()),
    };
    BlockedStep::new(graph, step, reason)
}

impl Frontier<'_> {
    /// The most that can be had of each key and kind of points that `term` spends.
    fn supply_for(&self, term: Term) -> BTreeMap<String, u32> {
        let (graph, stores) = (&self.analyzer.graph, &self.analyzer.compiled().context.stores);
        let (key, prices) = match term {
            Term::Lock(lock, _) => (graph.locks[lock].key, &graph.locks[lock].prices[..]),
            Term::Prices(step) => (None, &graph.steps[step].prices[..]),
            Term::Goal(_) | Term::Rule(_) | Term::OneWay(_) => (None, &[][..]),
        };
        let is_bounded = |item| self.pooled.counts[item] < ENDLESS;
        let mut supply: BTreeMap<String, u32> = BTreeMap::new();
        if let Some(key) = key.filter(|&key| is_bounded(key)) {
            supply.insert(graph.items[key].name.clone(), self.pooled.counts[key]);
        }
        for var in prices.iter().map(|price| price.currency) {
            let Store::Funds(currency) = stores[var] else { continue };
            // What is earned in all, which may be more than can be held at once.
            let worth = &self.analyzer.compiled().context.currencies[currency].worth;
            if worth.iter().all(|&(item, _)| is_bounded(item)) {
                let earned = worth.iter().map(|&(item, worth)| self.pooled.counts[item].saturating_mul(worth));
                let most = earned.fold(graph.variables[var].start.max(0) as u32, u32::saturating_add);
                supply.insert(graph.variables[var].name.clone(), most);
            }
        }
        supply
    }
}
