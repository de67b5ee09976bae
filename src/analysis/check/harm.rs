//! Generated rules that an item makes fail. A generator's fill takes it that more items never do harm, whereas an author
//! who writes `not Lamp` means it.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::Finding;
use super::lint::Lint;
use crate::flood::{Condition, Diagram, Diagrams};
use crate::model::{Graph, ItemId, ItemKind, Part, Rule, RuleId};

/// The most work on diagrams for one rule.
const MAX_STEPS: u64 = 2_000_000;

/// An item, the copy of it that does the harm, and what else is held.
type Harm = (ItemId, u32, Vec<(ItemId, u32)>);

/// `supply` has the most copies of each item that there are.
pub fn lint(graph: &Graph, supply: &IndexVec<ItemId, u32>, findings: &mut Vec<Finding>) {
    let mut has_negation: HashMap<Part, bool> = HashMap::new();
    let mut known: HashMap<RuleId, Vec<Harm>> = HashMap::new();
    let steps = graph.steps.indices().map(|id| (graph.steps[id].req, graph.steps[id].span, graph.step_name(id)));
    for (rule, span, subject) in steps.chain([(graph.goal, None, "the goal".to_owned())]) {
        if !negates(graph, Part::Rule(rule), &mut has_negation) {
            continue;
        }
        let harms = known.entry(rule).or_insert_with(|| find(graph, supply, rule).unwrap_or_default());
        if harms.is_empty() {
            continue;
        }
        let items: Vec<String> = harms.iter().map(|&(item, ..)| graph.items[item].name.clone()).collect();
        let message = format!("gaining `{}` can close `{subject}`", items.join("` or `"));
        let help = harms.iter().map(|harm| example(graph, harm)).collect::<Vec<String>>().join("\n");
        findings.push(Lint::HARMFUL_ITEM.at(span, message, items.into_iter().chain([subject])).help(help));
    }
}

fn example(graph: &Graph, (item, copy, others): &Harm) -> String {
    let counted = |(item, copies): (ItemId, u32)| match (&graph.items[item].name, copies) {
        (name, 1) => format!("`{name}`"),
        (name, _) => format!("{copies} of `{name}`"),
    };
    let held = others.iter().copied().chain([(*item, *copy - 1)]).filter(|&(_, copies)| copies > 0);
    let held: Vec<String> = held.map(counted).collect();
    let (name, more) = (&graph.items[*item].name, if *copy > 1 { "one more " } else { "" });
    match held[..] {
        [] => format!("its rule holds with nothing, and fails with `{name}`"),
        _ => format!("its rule holds with {}, and fails with {more}`{name}` as well", held.join(", ")),
    }
}

fn negates(graph: &Graph, part: Part, known: &mut HashMap<Part, bool>) -> bool {
    if let Some(&found) = known.get(&part) {
        return found;
    }
    let mut found = matches!(part, Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Not(_)));
    graph.exprs.operands(part, |operand| found = found || negates(graph, operand, known));
    known.insert(part, found);
    found
}

/// Compares the rule just below each count that it tests with the rule at that count.
fn find(graph: &Graph, supply: &IndexVec<ItemId, u32>, rule: RuleId) -> Option<Vec<Harm>> {
    let mut tests: BTreeMap<ItemId, BTreeSet<u32>> = BTreeMap::new();
    for part in graph.exprs.parts([Part::Rule(rule)]) {
        if let Part::Rule(rule) = part
            && let Rule::Has(item, copies) = graph.exprs[rule]
        {
            let counts = tests.entry(item).or_default();
            if copies <= supply[item] {
                counts.insert(copies);
            }
        }
    }
    let diagrams = Diagrams::default();
    let has = |item: ItemId, copies: u32| diagrams.at_least(diagrams.variable(&item.index().to_string()), copies);
    let search = || {
        let mut harms: Vec<Harm> = Vec::new();
        let pickups = tests.iter().filter(|&(&item, _)| graph.items[item].kind != ItemKind::Hidden);
        for (item, copy) in pickups.flat_map(|(&item, counts)| counts.iter().map(move |&copy| (item, copy))) {
            let [before, after] = [copy - 1, copy].map(|count| {
                let test = |other: ItemId, copies: u32| match other == item {
                    true if copies <= count => diagrams.always(),
                    false if copies <= supply[other] => has(other, copies),
                    _ => diagrams.never(),
                };
                diagram(graph, &diagrams, rule, &test, &mut HashMap::new())
            });
            let mut lost = diagrams.and_not(&before?, &after?);
            if diagrams.is_never(&lost) || harms.last().is_some_and(|harm| harm.0 == item) {
                continue;
            }
            let mut others = Vec::new();
            for (&other, counts) in tests.iter().filter(|&(&other, _)| other != item) {
                let exactly = |count: u32| diagrams.all([lost, has(other, count), diagrams.not(has(other, count + 1))]);
                let mut cases = [0].iter().chain(counts).map(|&count| (count, exactly(count)));
                let (count, narrowed) = cases.find(|(_, narrowed)| !diagrams.is_never(narrowed))?;
                others.push((other, count));
                lost = narrowed;
            }
            harms.push((item, copy, others));
        }
        Some(harms)
    };
    diagrams.within(MAX_STEPS, search).flatten()
}

/// `None` if the rule tests more than the counts of single items.
fn diagram(
    graph: &Graph,
    diagrams: &Diagrams,
    rule: RuleId,
    test: &dyn Fn(ItemId, u32) -> Diagram,
    known: &mut HashMap<RuleId, Diagram>,
) -> Option<Diagram> {
    if let Some(&done) = known.get(&rule) {
        return Some(done);
    }
    let mut each = |operands: &[RuleId]| -> Option<Vec<Diagram>> {
        operands.iter().map(|&operand| diagram(graph, diagrams, operand, test, known)).collect()
    };
    let done = match &graph.exprs[rule] {
        Rule::Const(true) => diagrams.always(),
        Rule::Const(false) => diagrams.never(),
        &Rule::Has(item, copies) => test(item, copies),
        &Rule::Not(operand) => diagrams.not(each(&[operand])?[0]),
        Rule::All(operands) => diagrams.all(each(operands)?),
        Rule::Any(operands) => diagrams.any(each(operands)?),
        Rule::Flag(_) | Rule::Compare(..) | Rule::Within(..) | Rule::Harm(_) | Rule::Survives(_) => return None,
    };
    known.insert(rule, done);
    Some(done)
}
