//! Finds interchangeable pickups, such as three keys in neighbouring rooms.
//!
//! Two locations are twins if they give the same under the same rule, nothing asks which was visited, and free steps
//! lead from each to the other. Exchanging their flags then turns any play into one that is won or lost alike, so it is
//! enough to take twins in one order.

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::roles::{Roles, are_alike};
use crate::compile::Slot;
use crate::model::{FlagId, Graph, ItemId, Rule, RuleId, SpotId, StepId};

/// For each step, the flag of the twin that comes before it.
pub fn elders(graph: &Graph, roles: &Roles) -> IndexVec<StepId, Option<FlagId>> {
    let mut uses: IndexVec<Slot, usize> = index_vec![0; roles.caps.len()];
    for print in roles.prints.iter().chain([&roles.goal]) {
        print.reads().chain(print.writes.iter().copied()).for_each(|slot| uses[slot] += 1);
    }
    let cliques = cliques(graph, roles);
    let mut last: HashMap<(usize, Option<ItemId>, RuleId), (StepId, FlagId)> = HashMap::new();
    let elder = |id: StepId| {
        let (step, print) = (&graph.steps[id], &roles.prints[id]);
        let flag = graph.locations[step.location()?].flag;
        if uses[roles.slots.flag(flag)] > 1 || print.reads_position || !print.visits.is_empty() {
            return None;
        }
        let (elder, flag) = last.insert((cliques[step.from?], graph.item_of(step), step.req), (id, flag))?;
        are_alike(graph, elder, id).then_some(flag)
    };
    graph.steps.indices().map(elder).collect()
}

/// Numbers the spots, with one number for those between which a player can always walk without any consequence.
fn cliques(graph: &Graph, roles: &Roles) -> IndexVec<SpotId, usize> {
    // Passing through a spot where the game may be won has a consequence.
    let goal_spot = goal_spot(graph, graph.goal);
    let is_quiet = |spot: &SpotId| !roles.goal.reads_position || goal_spot.is_some_and(|goal| goal != *spot);
    let free = graph.steps.iter().zip(&roles.prints).filter_map(|(step, print)| {
        let is_free = step.req == RuleId::TRUE && print.writes.is_empty() && print.spends.is_empty();
        let to = graph.destination_of(step).filter(|_| is_free)?;
        Some((step.from.filter(is_quiet)?.raw(), to.raw()))
    });
    let mut cliques: IndexVec<SpotId, usize> = (0..graph.spots.len()).collect();
    for clique in kosaraju_scc(&DiGraph::<(), ()>::from_edges(free)) {
        clique.iter().for_each(|spot| cliques[spot.index()] = clique[0].index());
    }
    cliques
}

/// The one spot at which `rule` can hold.
fn goal_spot(graph: &Graph, rule: RuleId) -> Option<SpotId> {
    match graph.exprs[rule] {
        Rule::All(ref operands) => operands.iter().find_map(|&operand| goal_spot(graph, operand)),
        _ => graph.standing_at(rule),
    }
}
