//! Points of no return: steps after which no play can get back, and so leaves something behind.
//!
//! This looks at the map alone, with every step open that any play might take. It misses a return that is barred
//! only for lack of an item, which is `softlock`'s question, and never reports one that can be made.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::grouping::Grouping;
use super::lint::{Lint, listed};
use super::survey::Survey;
use super::{Finding, solver};
use crate::analysis::Analyzer;
use crate::compile::Compiled;
use crate::model::{Graph, LocationRole, Part, Rule, RuleId, SpotId, StepId, Value, ValueId, VarId};

/// What any play might do.
struct Possible<'a> {
    compiled: &'a Compiled,
    reached: &'a IndexVec<SpotId, bool>,
    taken: &'a IndexVec<StepId, bool>,
    /// The spots that some positional variables may hold. Any other may hold any.
    places: &'a [(VarId, Vec<i32>)],
}

struct PointOfNoReturn {
    step: StepId,
    /// The strongly connected component that it leads into.
    component: usize,
    left_behind: Vec<String>,
}

pub fn lint(graph: &Graph, survey: &Survey, findings: &mut Vec<Finding>) {
    let Survey { compiled, reached, taken, places, .. } = survey;
    for PointOfNoReturn { step, component, left_behind } in find(graph, &Possible { compiled, reached, taken, places })
    {
        let name = graph.step_name(step);
        let message = format!("after `{name}` there is no way back");
        let finding = Lint::POINT_OF_NO_RETURN.at(graph.steps[step].span, message, [name]);
        let help = format!("it leaves behind {}", listed(&left_behind));
        findings.push(finding.help(help).grouped_by(Grouping::Cause(component.to_string())));
    }
}

impl Analyzer {
    /// The names of the steps, with every step open that the settings leave. That holds wherever items lie.
    pub(crate) fn points_of_no_return(&self) -> BTreeSet<String> {
        let (graph, compiled) = (&self.graph, self.compiled());
        let reached = &compiled.network.nodes.iter().map(|nodes| !nodes.is_empty()).collect();
        let possible = Possible { compiled, reached, taken: &index_vec![true; graph.steps.len()], places: &[] };
        find(graph, &possible).into_iter().map(|point| graph.step_name(point.step)).collect()
    }
}

fn find(graph: &Graph, possible: &Possible<'_>) -> Vec<PointOfNoReturn> {
    let (map, mut points) = (map(graph, possible), Vec::new());
    let (mut things, mut lying): (Vec<String>, Vec<(usize, SpotId)>) = Default::default();
    for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
        let ways = location.steps.iter().filter(|&&step| possible.taken[step]);
        lying.extend(ways.filter_map(|&step| Some((things.len(), graph.steps[step].from?))));
        things.push(location.name.clone());
    }
    let spot_of = |part: Part| if let Part::Rule(rule) = part { graph.standing_at(rule) } else { None };
    for spot in graph.exprs.parts([Part::Rule(graph.goal)]).into_iter().filter_map(spot_of) {
        lying.push((things.len(), spot));
        things.push(graph.spots[spot].name.clone());
    }

    // Regions come after all that they lead to, so what lies ahead of each is known by the time it is needed.
    let regions = kosaraju_scc(&map);
    let mut region_of = vec![0; map.node_count()];
    regions
        .iter()
        .enumerate()
        .for_each(|(region, nodes)| nodes.iter().for_each(|node| region_of[node.index()] = region));
    let mut ahead = vec![FixedBitSet::with_capacity(things.len()); regions.len()];
    lying.into_iter().for_each(|(thing, spot)| ahead[region_of[spot.index()]].insert(thing));
    for (region, nodes) in regions.iter().enumerate() {
        let (earlier, own) = ahead.split_at_mut(region);
        let next = nodes.iter().flat_map(|&node| map.neighbors(node)).map(|node| region_of[node.index()]);
        next.filter(|&next| next != region).for_each(|next| own[0].union_with(&earlier[next]));
    }

    let end = graph.standing_at(graph.goal).map(SpotId::index);
    let mut told: HashSet<StepId> = HashSet::new();
    for edge in map
        .raw_edges()
        .iter()
        .filter(|edge| ![edge.source(), edge.target()].map(|node| Some(node.index())).contains(&end))
    {
        let [from, to] = [edge.source(), edge.target()].map(|node| region_of[node.index()]);
        let is_final = |&step: &StepId| ahead[from] != ahead[to] && !wins(graph, step) && told.insert(step);
        if let Some(step) = edge.weight.filter(is_final) {
            let left_behind = ahead[from].difference(&ahead[to]).map(|thing| things[thing].clone()).collect();
            points.push(PointOfNoReturn { step, component: to, left_behind });
        }
    }
    points
}

/// Whether the goal is met after `step` whenever it can be taken, so that play ends there.
fn wins(graph: &Graph, step: StepId) -> bool {
    let is_met = |&part: &RuleId| match graph.standing_at(part) {
        Some(spot) => graph.fixed_destination(step) == Some(spot),
        None => {
            let is_given =
                matches!(graph.exprs[part], Rule::Has(item, 1) if graph.item_of(&graph.steps[step]) == Some(item));
            is_given || (lasts(graph, part) && solver::implies(graph, graph.steps[step].req, &[part]))
        }
    };
    match &graph.exprs[graph.goal] {
        Rule::All(parts) => parts.iter().all(is_met),
        _ => is_met(&graph.goal),
    }
}

/// Whether no step can make `rule` fail once it holds.
fn lasts(graph: &Graph, rule: RuleId) -> bool {
    graph.exprs.parts([Part::Rule(rule)]).into_iter().all(|part| {
        matches!(part, Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Has(..) | Rule::Flag(_) | Rule::All(_) | Rule::Any(_)))
    })
}

/// A node for each spot, and after them a hub for each step whose destination varies. A step is named on the edge that
/// it begins with.
fn map(graph: &Graph, possible: &Possible<'_>) -> DiGraph<(), Option<StepId>> {
    let mut map = DiGraph::new();
    graph.spots.iter().for_each(|_| _ = map.add_node(()));
    let mut hubs: IndexMap<ValueId, NodeIndex> = IndexMap::new();
    let folded = &possible.compiled.graph;
    for (from, moves) in possible.compiled.moves.iter_enumerated().filter(|&(from, _)| possible.reached[from]) {
        for step in moves.iter().map(|one| one.step).filter(|&step| possible.taken[step]) {
            let Some(to) = folded.steps[step].to else { continue };
            // A step that can be taken anywhere may be final from one spot and not from the next.
            let named = graph.steps[step].from.map(|_| step);
            let target = match folded.exprs[to] {
                Value::Const(spot) => SpotId::from_value(spot).map(|spot| NodeIndex::new(spot.index())),
                Value::Datum(datum, at) if folded.exprs[at] == Value::Position => {
                    SpotId::from_value(folded.data[datum].at(from.to_value())).map(|spot| NodeIndex::new(spot.index()))
                }
                _ => Some(*hubs.entry(to).or_insert_with(|| map.add_node(()))),
            };
            target.into_iter().for_each(|target| _ = map.add_edge(NodeIndex::new(from.index()), target, named));
        }
    }
    for (to, hub) in hubs {
        let known =
            possible.places.iter().find(|&&(var, _)| folded.exprs[to] == Value::Var(var)).map(|(_, places)| places);
        let spots = graph
            .spots
            .indices()
            .filter(|&spot| possible.reached[spot] && known.is_none_or(|known| known.contains(&spot.to_value())));
        spots.for_each(|spot| _ = map.add_edge(hub, NodeIndex::new(spot.index()), None));
    }
    map
}
