//! Steps that no play takes though it gets to them. Those that fail on the same terms make one finding.

use super::Finding;
use super::grouping::Grouping;
use super::items::supply;
use super::lint::Lint;
use super::survey::Survey;
use crate::analysis::rule_text::RuleText;
use crate::compile::Store;
use crate::model::{Exprs, Graph, LocationRole, Price, RuleId, StepId, StepKind, Value, ValueId, VarId};

pub fn lint(graph: &Graph, survey: &Survey, findings: &mut Vec<Finding>) {
    let highest = highest(graph, survey);
    for (id, step) in graph.steps.iter_enumerated() {
        // A rule that is plainly false was closed on purpose, or by the seed.
        if survey.taken[id] || step.req == RuleId::FALSE || step.from.is_some_and(|from| !survey.reached[from]) {
            continue;
        }
        let name = graph.step_name(id);
        let needs =
            |price: &Price| least(&graph.exprs, price.upfront.filter(|_| graph.overdraft).unwrap_or(price.amount));
        let mut prices = step.prices.iter().chain(step.lock.iter().flat_map(|&lock| &graph.locks[lock].prices));
        if let Some(price) = prices.find(|price| needs(price) > highest[price.currency.index()].max(0)) {
            let (currency, most) = (&graph.variables[price.currency].name, highest[price.currency.index()]);
            let message = format!("`{name}` costs {} {currency}, but no more than {most} can be held", needs(price));
            findings.push(Lint::UNAFFORDABLE_PRICE.at(step.span, message, [name]));
            continue;
        }
        let (lint, verb) = match step.kind {
            StepKind::Local | StepKind::Exit => (Lint::IMPASSABLE_EXIT, "taken"),
            StepKind::Action | StepKind::Warp => (Lint::IMPOSSIBLE_ACTION, "used"),
            StepKind::Location { location, .. } => {
                let location = &graph.locations[location];
                if location.role == LocationRole::Automatic || graph.start.flags.contains(&location.flag) {
                    continue;
                }
                let has_other_way = location.steps.iter().any(|&other| survey.taken[other]);
                if has_other_way { (Lint::IMPOSSIBLE_ACTION, "used") } else { (Lint::UNREACHABLE_LOCATION, "visited") }
            }
        };
        let finding = lint.at(step.span, format!("`{name}` can never be {verb}"), [name]);
        findings.push(match terms(graph, id) {
            terms if terms.is_empty() => finding,
            terms => finding.help(format!("no play gets there with {terms}")).grouped_by(Grouping::Cause(terms)),
        });
    }
}

/// All that a step asks for.
fn terms(graph: &Graph, step: StepId) -> String {
    let step = &graph.steps[step];
    let lock = step.lock.map(|lock| &graph.locks[lock]);
    let rule = (step.req != RuleId::TRUE).then(|| format!("`{}`", RuleText::new(graph).of(step.req)));
    let key = lock
        .and_then(|lock| Some(format!("{}`{}` in hand", if lock.keys == 1 { "a " } else { "" }, graph.keys_of(lock)?)));
    let prices = step.prices.iter().chain(lock.iter().flat_map(|lock| &lock.prices)).map(|price| {
        let amount =
            graph.exprs.as_constant(price.amount).map_or_else(|| "enough".to_owned(), |amount| amount.to_string());
        format!("{amount} {}", graph.variables[price.currency].name)
    });
    rule.into_iter().chain(key).chain(prices).collect::<Vec<String>>().join(" and ")
}

/// An upper bound on each variable. Points cannot pass what all the items in the game give.
fn highest(graph: &Graph, survey: &Survey) -> Vec<i32> {
    let (context, supply) = (&survey.compiled.context, supply(graph));
    let bound = |(var, &most): (VarId, &i32)| {
        let Store::Funds(currency) = context.stores[var] else { return most };
        let gains = context.currencies[currency].worth.iter().map(|&(item, worth)| worth.saturating_mul(supply[item]));
        most.min(graph.variables[var].start.saturating_add_unsigned(gains.fold(0, u32::saturating_add)))
    };
    survey.highest.iter_enumerated().map(bound).collect()
}

/// A lower bound on `amount`.
fn least(exprs: &Exprs, amount: ValueId) -> i32 {
    match exprs[amount] {
        Value::Const(constant) => constant,
        Value::If(_, then, otherwise) => least(exprs, then).min(least(exprs, otherwise)),
        _ => i32::MIN,
    }
}
