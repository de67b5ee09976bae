//! Spots that only another start leads to, such as spawn points. That nothing leads there in this game is no mistake.

use index_vec::{IndexVec, index_vec};

use crate::model::{Graph, LocationRole, SpotId, Step, StepKind};

/// Lets play begin at those of the graph's `other_entries` to which no step leads from the start. Returns whether
/// there were any.
///
/// Two things keep this from hiding a mistake. The steps from there back onto the map lead nowhere, so a spawn point
/// opens nothing that a rule has shut. And an entry that has pickups beyond it, off the map, stays out of reach.
pub fn admit(graph: &mut Graph) -> bool {
    if graph.other_entries.is_empty() {
        return false;
    }
    let mut on_map = index_vec![false; graph.spots.len()];
    for spot in beyond(graph, graph.start.spot, &on_map) {
        on_map[spot] = true;
    }
    let has_pickup = |&spot: &SpotId| {
        let mut locations = graph.spots[spot].steps.iter().filter_map(|&step| graph.steps[step].location());
        locations.any(|location| graph.locations[location].role == LocationRole::Check)
    };
    let mut entries = graph.other_entries.clone();
    entries.retain(|&entry| !on_map[entry] && !beyond(graph, entry, &on_map).iter().any(has_pickup));
    for step in graph.steps.indices() {
        if let (Some(from), Some(to)) = (graph.steps[step].from, graph.fixed_destination(step))
            && !on_map[from]
            && on_map[to]
        {
            graph.steps[step].to = None;
        }
    }
    for &entry in &entries {
        let to = Some(graph.exprs.constant(entry.to_value()));
        graph.add_step(Step { to, ..Step::new(StepKind::Exit, String::new(), Some(graph.start.spot)) });
    }
    !entries.is_empty()
}

/// `first` and the spots that steps lead to from it, whatever their rules, without entering an `excluded` one.
fn beyond(graph: &Graph, first: SpotId, excluded: &IndexVec<SpotId, bool>) -> Vec<SpotId> {
    let mut found = indexmap::indexset! {first};
    let mut done = 0;
    while let Some(&spot) = found.get_index(done) {
        let targets = graph.spots[spot].steps.iter().filter_map(|&step| graph.fixed_destination(step));
        found.extend(targets.filter(|&target| !excluded[target]));
        done += 1;
    }
    found.into_iter().collect()
}
