//! Variables that decide nothing.

use super::Finding;
use super::items::one_of_many;
use super::lint::Lint;
use crate::compile::deciding_variables;
use crate::model::{Arith, Effect, Graph, Part, Value, VarId};

pub fn lint(graph: &Graph, findings: &mut Vec<Finding>) {
    let mut is_read = deciding_variables(graph);
    let timed = graph.exprs.variables(graph.steps.iter().map(|step| Part::Value(step.timing.millis)));
    timed.into_iter().for_each(|var| is_read[var] = true);
    let lowered = lowered(graph);
    for (var, variable) in
        graph.variables.iter_enumerated().filter(|&(var, variable)| !is_read[var] && variable.span.is_some())
    {
        let name = format!("^{}", variable.name);
        findings.push(if lowered.contains(&var) {
            let message = format!("`{name}` is lowered and never read, so whatever lowers it does nothing");
            Lint::HARMLESS_COST
                .at(variable.span, message, [name])
                .help("make it a `price`, test it in a rule, or in a graph file give it `on_empty`")
        } else {
            one_of_many(Lint::UNUSED_VARIABLE, "no rule or price reads", name, variable.span)
        });
    }
}

/// The variables that some effect subtracts from.
fn lowered(graph: &Graph) -> Vec<VarId> {
    let exprs = &graph.exprs;
    let lowers = |part: Part| match part {
        Part::Effect(effect) if let Effect::Assign(var, value) = exprs[effect] => {
            let subtracts = |part: Part| matches!(part, Part::Value(inner) if matches!(exprs[inner], Value::Arith(Arith::Sub, left, _) if exprs[left] == Value::Var(var)));
            exprs.parts([Part::Value(value)]).into_iter().any(subtracts).then_some(var)
        }
        _ => None,
    };
    exprs.parts(graph.effects().map(Part::Effect)).into_iter().filter_map(lowers).collect()
}
