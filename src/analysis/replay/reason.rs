//! Says why a step cannot be taken.

use crate::analysis::rule_text::RuleText;
use crate::analysis::rule_text::value_name;
use crate::model::{Graph, ItemId, Part, Span, SpotId, StepId};
use crate::play::{Illegal, Play, State};

/// The most variables whose values a reason gives.
const VALUES: usize = 4;

/// Why `step` cannot be taken in `state`, or would not give `item` or lead to `lands`. `None` if all is well.
pub fn refusal(
    play: &Play<'_>,
    state: &State,
    step: StepId,
    item: Option<ItemId>,
    lands: Option<SpotId>,
) -> Option<String> {
    let graph = play.graph;
    let holds = graph.item_of(&graph.steps[step]);
    if let Some(item) = item.filter(|&item| holds != Some(item)) {
        let holds = holds.map_or("nothing", |holds| &graph.items[holds].name);
        return Some(format!("the location holds {holds}, not {}", graph.items[item].name));
    }
    let mut after = state.clone();
    if let Err(illegal) = play.take(&mut after, step) {
        return Some(explain(play, state, step, illegal));
    }
    let [wanted, reached] =
        [lands.filter(|&spot| spot != after.position)?, after.position].map(|spot| &graph.spots[spot].name);
    Some(format!("it leads to {reached}, not to {wanted}"))
}

pub fn no_way(play: &Play<'_>, state: &State, to: SpotId) -> String {
    let graph = play.graph;
    let summary = format!("found no way from {} to {}", graph.spots[state.position].name, graph.spots[to].name);
    let direct = play.candidates(state.position).filter(|&step| graph.fixed_destination(step) == Some(to));
    match direct
        .filter(|&step| crate::solve::find::travels(graph, step))
        .find_map(|step| refusal(play, state, step, None, None))
    {
        Some(reason) => format!("{summary}; the direct one is closed: {reason}"),
        None => format!("{summary} by exits and warps alone"),
    }
}

fn explain(play: &Play<'_>, state: &State, step: StepId, illegal: Illegal) -> String {
    let graph = play.graph;
    match illegal {
        Illegal::Elsewhere => format!("it cannot be done at {}", graph.spots[state.position].name),
        Illegal::Visited => "the location has been visited already".to_owned(),
        Illegal::RuleFails => unmet(play, state, step),
        Illegal::NoKey(key) => {
            match (graph.steps[step].lock.map_or(1, |lock| graph.locks[lock].keys), &graph.items[key].name) {
                (1, name) => format!("it needs a {name} and none is in hand"),
                (keys, name) => format!("it needs {keys} of {name} and {} is in hand", play.keys_in_hand(state, key)),
            }
        }
        Illegal::Short { currency, needs, has } => {
            format!("it needs {needs} {} and {has} is at hand", graph.variables[currency].name)
        }
        Illegal::Withheld(item) => format!("it gives a copy of {} that is ruled out", graph.items[item].name),
    }
}

fn unmet(play: &Play<'_>, state: &State, step: StepId) -> String {
    let (graph, step) = (play.graph, &play.graph.steps[step]);
    let mut reason = match step.req {
        crate::model::RuleId::FALSE => "it is never possible under these settings".to_owned(),
        req => format!("it needs {}", RuleText::new(graph).without(&|part| play.holds(state, part)).of(req)),
    };
    let mentioned = graph.exprs.variables([Part::Rule(step.req)]).into_iter();
    let values: Vec<String> = (mentioned.filter(|&var| reason.contains(&format!("^{}", graph.variables[var].name))))
        .map(|var| format!("^{} is {}", graph.variables[var].name, value_name(graph, var, state.values[var])))
        .take(VALUES)
        .collect();
    if !values.is_empty() {
        reason += &format!(", but {}", values.join(", "));
    }
    reason + &step.span.map(|span| place(graph, span)).unwrap_or_default()
}

fn place(graph: &Graph, span: Span) -> String {
    format!(" ({}:{})", graph.sources.path(span), graph.sources.line(span))
}
