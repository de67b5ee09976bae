//! Items that cannot be had, and items and variables that decide nothing.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};

use super::Finding;
use super::grouping::Grouping;
use super::lint::Lint;
use super::survey::Survey;
use crate::analysis::Analyzer;
use crate::flood::{self, Flood, LANES, LaneSet, Scenario};
use crate::model::{
    Effect, Graph, ItemId, ItemKind, Location, LocationRole, Part, Rule, RuleId, Span, Step, StepId, StepKind, Value,
    VarKind,
};

/// Where some pickups have no place yet, has the start hand out any number of them, and says whether it did. Whatever a
/// placement allows is then possible, even if a rule wants an item absent.
pub fn offer_unplaced(graph: &mut Graph, findings: &mut Vec<Finding>) -> bool {
    let is_pickup = |&item: &ItemId| matches!(graph.items[item].kind, ItemKind::Pickup | ItemKind::Resource);
    let (items, message, help): (Vec<ItemId>, _, _) = if graph.lacks_seed {
        let message = "no seed was given, so this check lets any item be had";
        (graph.items.indices().filter(is_pickup).collect(), message, "give `--spoiler` to check a seed")
    } else {
        let pool = std::mem::take(&mut graph.pool).into_iter().filter(|&(_, copies)| copies > 0);
        let message = "the pool is not placed, so this check lets any of its items be had";
        (pool.map(|(item, _)| item).collect(), message, "run `spotflood fill` to get a placement to check")
    };
    for &item in &items {
        // What an item does to the context matters where it is gained, which could be anywhere.
        let from = (!graph.items[item].has_effect()).then_some(graph.start.spot);
        let effect = graph.exprs.effect(Effect::Collect(item));
        graph.add_step(Step { effect, ..Step::new(StepKind::Action, graph.items[item].name.clone(), from) });
    }
    if !items.is_empty() {
        findings.push(Lint::UNPLACED_ITEMS.at(None, message, []).usage(help));
    }
    !items.is_empty()
}

pub fn lint(analyzer: &Analyzer, as_set: &Survey, widest: &Survey, findings: &mut Vec<Finding>) {
    let graph = &analyzer.graph;
    let locked = if graph.lacks_seed { Vec::new() } else { self_locked(analyzer, as_set) };
    for &(step, item) in &locked {
        let (place, name) = (&graph.steps[step], &graph.items[item].name);
        let more = if as_set.held[item] { "one more" } else { "a" };
        let message = format!(
            "`{name}` is locked behind itself: `{}` holds it, and would be in reach with {more} `{name}`",
            place.name
        );
        findings.push(Lint::SELF_LOCKED_ITEM.at(place.span, message, [name.clone(), place.name.clone()]));
    }

    let parts = graph.exprs.parts(roots(graph));
    let mut is_wanted: IndexVec<ItemId, bool> = index_vec![false; graph.items.len()];
    let keys = graph.locks.iter().filter_map(|lock| lock.key);
    parts.iter().filter_map(|&part| Some(asks_for(graph, part)?.0)).chain(keys).for_each(|item| is_wanted[item] = true);
    let supply = supply(graph);
    // What no location of this game holds is a resource, and its reader has warned of it if that is a slip.
    let placed =
        graph.items.iter_enumerated().filter(|(_, item)| matches!(item.kind, ItemKind::Pickup | ItemKind::Event));
    for (id, item) in placed {
        let is_explained = || graph.without.contains(&id) || locked.iter().any(|&(_, own)| own == id);
        if !is_wanted[id] && !item.has_effect() && supply[id] > 0 {
            findings.push(one_of_many(Lint::UNUSED_ITEM, "no rule asks for", item.name.clone(), item.span));
        } else if is_wanted[id] && !widest.held[id] && !is_explained() {
            let finding = one_of_many(Lint::UNOBTAINABLE_ITEM, "no play obtains", item.name.clone(), item.span);
            findings.push(finding.help("some rule asks for it"));
        }
    }
    for &(rule, span) in &graph.written.conditions {
        let asked = graph.exprs.parts([Part::Rule(rule)]).into_iter().filter_map(|part| asks_for(graph, part));
        for (item, copies) in asked.filter(|&(item, copies)| (1..copies).contains(&supply[item])) {
            let name = graph.items[item].name.clone();
            let message = format!("this asks for {copies} of `{name}`, but the game has only {}", supply[item]);
            findings.push(Lint::TOO_FEW_COPIES.at(Some(span), &message, [name]).grouped_by(Grouping::Cause(message)));
        }
    }
}

pub fn one_of_many(lint: Lint, lead: &'static str, name: String, span: Option<Span>) -> Finding {
    lint.at(span, format!("{lead} `{name}`"), [name]).grouped_by(Grouping::Crowd(lead))
}

/// Every expression that play can come to evaluate.
fn roots(graph: &Graph) -> impl Iterator<Item = Part> + '_ {
    let maxima = graph.variables.iter().filter_map(|variable| VarKind::max(&variable.kind));
    (graph.steps.iter().filter(|step| step.req != RuleId::FALSE))
        .flat_map(|step| graph.conditions_of(step).chain([Part::Value(step.timing.millis)]))
        .chain(graph.effects().map(Part::Effect))
        .chain(maxima.map(Part::Value))
        .chain([Part::Rule(graph.goal)])
}

fn asks_for(graph: &Graph, part: Part) -> Option<(ItemId, u32)> {
    match part {
        Part::Rule(rule) if let Rule::Has(item, copies) = graph.exprs[rule] => Some((item, copies)),
        Part::Value(value) if let Value::Count(item) = graph.exprs[value] => Some((item, 1)),
        _ => None,
    }
}

/// The most copies of each item that there are. An effect that gives one may run any number of times.
pub fn supply(graph: &Graph) -> IndexVec<ItemId, u32> {
    let mut supply: IndexVec<ItemId, u32> = index_vec![0; graph.items.len()];
    let placed =
        graph.locations.iter().flat_map(|location| holdings(graph, location).into_keys()).map(|item| (item, 1));
    let given = graph.exprs.parts(graph.effects().map(Part::Effect)).into_iter().filter_map(|part| match part {
        Part::Effect(effect) if let Effect::Add(item) | Effect::Collect(item) = graph.exprs[effect] => {
            Some((item, u32::MAX))
        }
        _ => None,
    });
    for (item, copies) in graph.start.have.iter().chain(&graph.start.held).copied().chain(placed).chain(given) {
        supply[item] = supply[item].saturating_add(copies);
    }
    supply
}

/// Each item that a location can give, with the steps that give it.
fn holdings(graph: &Graph, location: &Location) -> BTreeMap<ItemId, Vec<StepId>> {
    let mut holdings: BTreeMap<ItemId, Vec<StepId>> = BTreeMap::new();
    for (item, step) in location.steps.iter().filter_map(|&step| Some((graph.item_of(&graph.steps[step])?, step))) {
        holdings.entry(item).or_default().push(step);
    }
    holdings
}

/// The locations that no play visits, but that the flood reaches given a copy of what they hold. One step of each.
fn self_locked(analyzer: &Analyzer, survey: &Survey) -> Vec<(StepId, ItemId)> {
    let (graph, compiled) = (&analyzer.graph, &survey.compiled);
    let is_lost = |location: &&Location| {
        let is_listed = location.role != LocationRole::Automatic && !graph.start.flags.contains(&location.flag);
        is_listed && location.steps.iter().all(|&step| !survey.taken[step])
    };
    let lost: Vec<(ItemId, Vec<StepId>)> =
        graph.locations.iter().filter(is_lost).flat_map(|location| holdings(graph, location)).collect();
    let mut locked = Vec::new();
    for batch in lost.chunks(LANES) {
        let extra: Vec<(ItemId, u32)> = batch.iter().map(|&(item, _)| (item, 1)).collect();
        let spent_first = flood::spent_first(compiled, &analyzer.lanes, &extra);
        let have = batch.iter().enumerate().map(|(lane, &(item, _))| (item, 1, LaneSet::only(lane))).collect();
        let cases = LaneSet::first(batch.len());
        let flood = Flood::run(
            compiled,
            &analyzer.lanes,
            &Scenario { have, spent_first: &spent_first, ..Scenario::fresh(cases) },
        );
        for (lane, (item, steps)) in batch.iter().enumerate() {
            locked.extend(steps.iter().find(|&&step| flood.taken(step).contains(lane)).map(|&step| (step, *item)));
        }
    }
    locked
}
