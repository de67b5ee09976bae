//! Items, events and switches that close a path for good: once one is had, some step's rule can never hold again.

use std::collections::{BTreeMap, BTreeSet};

use super::lint::{Lint, listed};
use super::survey::Survey;
use super::{Finding, solver};
use crate::compile::{Slot, Slots};
use crate::model::{Compare, Graph, ItemKind, Part, Rule, RuleId, StepId, StepKind, Value};

/// An item and a count of it, or a variable that is only ever set once.
type Closer = (Slot, u32);

pub fn lint(graph: &Graph, survey: &Survey, findings: &mut Vec<Finding>) {
    let (folded, usage) = (&survey.compiled.graph, survey.compiled.usage());
    if usage.all.negative.is_empty() {
        return;
    }
    let (slots, prints) = (&usage.slots, &survey.compiled.footprints().steps);
    // The proofs add rules of their own.
    let mut scratch = folded.clone();
    let mut closed: BTreeMap<Closer, Vec<StepId>> = BTreeMap::new();
    for step in folded.steps.indices().filter(|&step| survey.taken[step]) {
        // A step that shuts itself, or that leads straight to what shuts it, is only one that can be taken once.
        let there = folded.fixed_destination(step).map_or(&[][..], |to| &folded.spots[to].steps);
        let is_own = |slot: &Slot| there.iter().chain([&step]).any(|&next| prints[next].writes.contains(slot));
        for &slot in prints[step].negative.iter().filter(|slot| !is_own(slot)) {
            if let Some(count) = closing_count(&mut scratch, slots, step, slot) {
                closed.entry((slot, count)).or_default().push(step);
            }
        }
    }
    for ((slot, count), steps) in &closed {
        let Some(name) = name_of(graph, survey, slots, (*slot, *count)) else { continue };
        let is_closed = |other: &StepId| {
            !survey.taken[*other] || closed.range((*slot, 0)..=(*slot, *count)).any(|(_, own)| own.contains(other))
        };
        let last_ways: Vec<StepId> =
            steps.iter().copied().filter(|&step| same_ways(graph, step).iter().all(is_closed)).collect();
        let Some(&first) = last_ways.first() else { continue };
        let mut names: Vec<String> = last_ways.iter().map(|&step| graph.step_name(step)).collect();
        names.dedup();
        let message = format!("`{name}` closes {} for good", listed(&names));
        findings.push(Lint::CLOSES_PATH.at(graph.steps[first].span, message, [name].into_iter().chain(names)));
    }
}

/// The least amount of `slot`, among those that the rule of `step` tests for, with which that rule is proved to fail.
fn closing_count(graph: &mut Graph, slots: &Slots, step: StepId, slot: Slot) -> Option<u32> {
    let req = graph.steps[step].req;
    let tests = graph.exprs.parts([Part::Rule(req)]).into_iter().filter_map(|part| match part {
        Part::Rule(rule) => slots.threshold(graph, rule),
        _ => None,
    });
    let counts: BTreeSet<u32> = tests.filter(|test| test.slot == slot).map(|test| test.least).collect();
    counts.into_iter().find(|&count| {
        has(graph, slots, (slot, count)).is_some_and(|has| {
            let both = graph.exprs.all([has, req]);
            solver::implies(graph, both, &[RuleId::FALSE])
        })
    })
}

/// The rule that the closer is had. `None` for the mark of a location or a lock.
fn has(graph: &mut Graph, slots: &Slots, (slot, count): Closer) -> Option<RuleId> {
    if let Some(item) = slots.as_item(slot) {
        return Some(graph.exprs.rule(Rule::Has(item, count)));
    }
    let var = slots.as_var(slot)?;
    let value = graph.exprs.value(Value::Var(var));
    Some(graph.exprs.compare(value, Compare::Eq, slots.latches[var]?))
}

/// `None` for an item that no play has, or that a reader made up.
fn name_of(graph: &Graph, survey: &Survey, slots: &Slots, (slot, count): Closer) -> Option<String> {
    let Some(item) = slots.as_item(slot) else {
        return Some(format!("^{}", graph.variables[slots.as_var(slot)?].name));
    };
    let name = &graph.items[item].name;
    (survey.held[item] && graph.items[item].kind != ItemKind::Hidden)
        .then(|| if count == 1 { name.clone() } else { format!("{name}{{{count}}}") })
}

/// `step`, and the others that make the same move or visit the same location.
fn same_ways(graph: &Graph, id: StepId) -> Vec<StepId> {
    let step = &graph.steps[id];
    match (step.kind, step.from, graph.fixed_destination(id)) {
        (StepKind::Location { location, .. }, ..) => graph.locations[location].steps.clone(),
        (_, Some(from), to @ Some(_)) => {
            graph.spots[from].steps.iter().copied().filter(|&other| graph.fixed_destination(other) == to).collect()
        }
        _ => vec![id],
    }
}
