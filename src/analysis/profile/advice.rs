//! What an author could change to make a question cheaper, or to settle it. Each change is tried before it is advised.
//!
//! It goes by counts, so it is the same on every machine.

use crate::analysis::names;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Profile;
use super::run::{Profiled, Run};
use crate::compile::Class;
use crate::model::{Graph, ItemId, Part, Rule, RuleId, StepId, VarId};

/// Below this much work, a question takes some tens of milliseconds.
pub const TRIFLING: u64 = 50_000;
/// How many times the budget is tried, where something is left open.
const MORE_BUDGET: u64 = 4;
/// A change that settles nothing more is advised if it saves one part in this many of the work.
const WORTHWHILE: u64 = 5;
/// The most changes of one kind that are tried, and the most names in a sentence.
const FEW: usize = 3;

/// A change to the game.
struct Edit {
    /// How the sentence that reports it begins.
    description: String,
    graph: Graph,
}

pub fn advise(base: &Run, profile: &Profile, question: Profiled<'_>) -> Vec<String> {
    let (analyzer, open) = (&base.analyzer, &base.answers.open);
    let mut advice = Vec::new();
    if !open.is_empty() {
        let blamed = &base.answers.blamed;
        let cause = if blamed.is_empty() { String::new() } else { format!(" In the way: {}.", listed(blamed)) };
        let larger = analyzer.budget.saturating_mul(MORE_BUDGET);
        let still_open = Run::new(analyzer, analyzer.graph.clone(), larger, question)
            .map_or(open.len(), |run| run.answers.open.len());
        let remedy = match open.len().saturating_sub(still_open) {
            0 => format!("A budget of {larger} settles no more."),
            all if all == open.len() => format!("A budget of {larger} settles that."),
            some => format!("A budget of {larger} settles {some} of them."),
        };
        advice.push(format!("Left open: {}.{cause} {remedy}", listed(open)));
    }
    if (open.is_empty() && base.total() < TRIFLING) || matches!(question, Profiled::Diff(_)) {
        return advice;
    }
    let edits: Vec<Edit> = [negations(base), global_steps(base, profile), costs(base, profile), switches(base)]
        .into_iter()
        .flatten()
        .collect();
    let tried = |Edit { description, graph }: Edit| {
        let trial = Run::new(analyzer, graph, analyzer.budget, question).ok()?;
        Some((trial.total(), format!("{description} {}", outcome(base, &trial)?)))
    };
    let mut helpful: Vec<(u64, String)> = analyzer.on_threads(|| edits.into_par_iter().filter_map(tried).collect());
    helpful.sort();
    advice.extend(helpful.into_iter().map(|(_, sentence)| sentence));
    advice
}

/// What a change gained, and whether it changed any answer. `None` if it gained too little, or lost the game.
fn outcome(base: &Run, trial: &Run) -> Option<String> {
    let (before, after) = (&base.answers, &trial.answers);
    let settles = before.open.len().checked_sub(after.open.len())?;
    let saved = base.total().saturating_sub(trial.total());
    let is_changed =
        |(subject, answer): &(&String, &String)| after.settled.get(*subject).is_some_and(|other| other != *answer);
    let changed: Vec<String> = before.settled.iter().filter(is_changed).map(|(subject, _)| subject.clone()).collect();
    if (settles == 0 && saved * WORTHWHILE < base.total()) || (after.is_lost && !before.is_lost) {
        return None;
    }
    let mut gains = Vec::new();
    if saved > 0 {
        gains.push(format!("saves {}% of the work", 100 * saved / base.total()));
    }
    if settles > 0 {
        gains.push(format!("settles {settles} more"));
    }
    let effect = match changed[..] {
        [] => "No answer that was settled changes.".to_owned(),
        _ => format!("It changes the answer for {}.", listed(&changed)),
    };
    Some(format!("{}. {effect}", gains.join(" and ")))
}

fn listed(names: &[String]) -> String {
    names::listed(names, FEW)
}

/// A rule that wants something absent makes the order of collection matter.
fn negations(base: &Run) -> Vec<Edit> {
    let (analyzer, graph) = (&base.analyzer, &base.analyzer.graph);
    let harmful = analyzer.solver().step_facts().harmful.ones();
    let harmful: Vec<ItemId> =
        harmful.flat_map(|step| analyzer.compiled().footprints().items_given(step.into())).collect();
    let mut tests: BTreeMap<ItemId, Vec<RuleId>> = BTreeMap::new();
    for part in graph.steps.iter().flat_map(|step| graph.exprs.parts([Part::Rule(step.req)])) {
        if let Part::Rule(rule) = part
            && let Rule::Not(operand) = graph.exprs[rule]
            && let Rule::Has(item, _) = graph.exprs[operand]
            && harmful.contains(&item)
        {
            tests.entry(item).or_default().push(rule);
        }
    }
    let mut tests = Vec::from_iter(tests);
    tests.sort_by_key(|(_, rules)| Reverse(rules.len()));
    let dropped = |(item, rules): (ItemId, Vec<RuleId>)| Edit {
        description: format!("Dropping `not {}` from every rule", graph.items[item].name),
        graph: passing(graph, &rules),
    };
    tests.into_iter().take(FEW).map(dropped).collect()
}

/// A step that can be taken anywhere is tried at every spot.
fn global_steps(base: &Run, profile: &Profile) -> Vec<Edit> {
    let graph = &base.analyzer.graph;
    let hot =
        profile.steps.iter().filter_map(|hot| graph.anywhere.iter().find(|&&step| graph.steps[step].name == hot.name));
    let avoided = |&step: &StepId| {
        let mut edited = graph.clone();
        edited.steps[step].req = RuleId::FALSE;
        Edit {
            description: format!("Avoiding `{}`, which is tried at every spot,", graph.steps[step].name),
            graph: edited,
        }
    };
    hot.take(FEW).map(avoided).collect()
}

/// Each level at which a refillable reaches a spot is carried onward apart.
fn costs(base: &Run, profile: &Profile) -> Vec<Edit> {
    let (graph, classes) = (&base.analyzer.graph, &base.analyzer.compiled().context.classes);
    let widest = profile.states.iter().find_map(|state| {
        let var = graph.variables.position(|variable| variable.name == state.variable)?;
        (classes[var] == Class::Refillable).then_some((var, state))
    });
    let Some((var, state)) = widest else { return Vec::new() };
    let mut edited = graph.clone();
    edited.steps.iter_mut().for_each(|step| step.prices.retain(|price| price.currency != var));
    let description =
        format!("`{}` reaches `{}` at {} levels. Dropping its prices", state.variable, state.spot, state.values);
    vec![Edit { description, graph: edited }]
}

/// The variables that a search blames multiply its states.
fn switches(base: &Run) -> Vec<Edit> {
    let graph = &base.analyzer.graph;
    let blamed =
        base.answers.blamed.iter().filter_map(|name| graph.variables.position(|variable| variable.name == *name));
    let ignored = |var: VarId| {
        let reads = |rule: RuleId| graph.exprs.variables([Part::Rule(rule)]).contains(&var);
        let tests =
            graph.exprs.parts(graph.steps.iter().map(|step| Part::Rule(step.req))).into_iter().filter_map(|part| {
                match part {
                    Part::Rule(rule) if !matches!(graph.exprs[rule], Rule::All(_) | Rule::Any(_)) && reads(rule) => {
                        Some(rule)
                    }
                    _ => None,
                }
            });
        let description = format!("Dropping every test of `^{}`", graph.variables[var].name);
        Edit { description, graph: passing(graph, &tests.collect::<Vec<_>>()) }
    };
    blamed.take(FEW).map(ignored).collect()
}

/// `graph` with `tests` always passing, wherever a step's rule has them under `and` and `or` alone.
fn passing(graph: &Graph, tests: &[RuleId]) -> Graph {
    fn rewritten(graph: &mut Graph, rule: RuleId, known: &mut BTreeMap<RuleId, RuleId>) -> RuleId {
        if let Some(&done) = known.get(&rule) {
            return done;
        }
        let done = match graph.exprs[rule].clone() {
            ref junction @ (Rule::All(ref operands) | Rule::Any(ref operands)) => {
                let operands: Vec<RuleId> = operands.iter().map(|&operand| rewritten(graph, operand, known)).collect();
                if matches!(junction, Rule::All(_)) { graph.exprs.all(operands) } else { graph.exprs.any(operands) }
            }
            _ => rule,
        };
        known.insert(rule, done);
        done
    }
    let (mut edited, mut known) = (graph.clone(), tests.iter().map(|&test| (test, RuleId::TRUE)).collect());
    for step in graph.steps.indices() {
        edited.steps[step].req = rewritten(&mut edited, graph.steps[step].req, &mut known);
    }
    edited
}
