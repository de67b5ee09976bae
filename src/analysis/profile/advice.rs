//! What an author could change to make the analysis quicker. It goes by counts, so it is the same on every machine.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Profile;
use crate::analysis::{Analyzer, Answer};
use crate::compile::Class;
use crate::model::{ItemId, Part, Rule};

/// Below this many edge tests, or states searched, the work takes about a millisecond.
const TRIFLING: u64 = 20_000;
/// A refillable with this many levels at one spot multiplies the work of every edge out of it.
const MANY_LEVELS: usize = 8;

pub fn advise(analyzer: &Analyzer, profile: &Profile) -> Vec<String> {
    let advice =
        [unsettled(profile), negations(analyzer, profile), levels(analyzer, profile), global_step(analyzer, profile)];
    advice.into_iter().flatten().collect()
}

fn unsettled(profile: &Profile) -> Option<String> {
    let open = || profile.searches.iter().filter(|search| search.wins == Answer::Unknown);
    let share = 100 * open().map(|search| search.states).sum::<u64>()
        / profile.searches.iter().map(|search| search.states).sum::<u64>().max(1);
    let others = match open().count() {
        ..2 => String::new(),
        all => format!(" and {} more", all - 1),
    };
    Some(format!(
        "{share}% of the states searched settled nothing ({}{others}). A larger --budget may settle it; a smaller one gives up sooner.",
        open().next()?.what_if
    ))
}

/// Names the negated items that the most steps depend on.
fn negations(analyzer: &Analyzer, profile: &Profile) -> Option<String> {
    if profile.searches.iter().map(|search| search.states).sum::<u64>() < TRIFLING {
        return None;
    }
    let graph = &analyzer.compiled().graph;
    let harmful: Vec<ItemId> = analyzer
        .solver()
        .step_facts()
        .harmful
        .ones()
        .flat_map(|step| analyzer.compiled().footprints().items_given(step.into()))
        .collect();
    let mut steps: BTreeMap<&str, usize> = BTreeMap::new();
    for part in graph.steps.iter().flat_map(|step| graph.exprs.parts([Part::Rule(step.req)])) {
        if let Part::Rule(rule) = part
            && let Rule::Not(operand) = graph.exprs[rule]
            && let Rule::Has(item, _) = graph.exprs[operand]
            && harmful.contains(&item)
        {
            *steps.entry(&graph.items[item].name).or_default() += 1;
        }
    }
    let mut names: Vec<(&str, usize)> = steps.into_iter().collect();
    names.sort_by_key(|&(_, steps)| Reverse(steps));
    let worst: Vec<String> = names.iter().take(3).map(|(name, _)| format!("`not {name}`")).collect();
    (!worst.is_empty()).then(|| {
        format!(
            "Rules that want something absent, such as {}, make the order of collection matter, so routes have to be searched for. \
             Drop the negation wherever having the item does not really shut the way.",
            worst.join(", ")
        )
    })
}

fn levels(analyzer: &Analyzer, profile: &Profile) -> Option<String> {
    let state = profile.states.first().filter(|state| state.values >= MANY_LEVELS && profile.tests >= TRIFLING)?;
    let var = analyzer.graph.variables.position(|variable| variable.name == state.variable)?;
    (analyzer.compiled().context.classes[var] == Class::Refillable).then(|| {
        format!(
            "`{}` reaches `{}` at {} different levels, and each is carried onward apart. Rounder prices, or a refill near there, would leave fewer.",
            state.variable, state.spot, state.values
        )
    })
}

fn global_step(analyzer: &Analyzer, profile: &Profile) -> Option<String> {
    let graph = &analyzer.graph;
    let is_global = |name: &str| graph.anywhere.iter().any(|&step| graph.steps[step].name == name);
    let step = profile
        .steps
        .iter()
        .find(|step| is_global(&step.name) && profile.tests >= TRIFLING && 20 * step.tests >= profile.tests)?;
    Some(format!(
        "`{}` is tried at every spot, which is {}% of all edge tests. If it is of use only in some areas, say so with `WITHIN`; if no answer needs it, leave it out with --avoid.",
        step.name,
        100 * step.tests / profile.tests
    ))
}
