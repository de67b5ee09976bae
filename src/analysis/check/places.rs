//! Spots that no play reaches. Those that hang together make one finding, with the locations that lie in them.

use indexmap::IndexMap;
use petgraph::unionfind::UnionFind;

use super::Finding;
use super::grouping::Grouping;
use super::lint::{Lint, listed};
use super::survey::Survey;
use crate::model::{Graph, LocationRole, SpotId, StepId};

#[derive(Default)]
struct Island {
    spots: Vec<SpotId>,
    locations: Vec<String>,
    /// The steps that lead here from spots within reach.
    entrances: Vec<StepId>,
}

pub fn lint(graph: &Graph, survey: &Survey, findings: &mut Vec<Finding>) {
    let mut joined: UnionFind<usize> = UnionFind::new(graph.spots.len());
    let mut entrances: Vec<(StepId, SpotId)> = Vec::new();
    for (id, step) in graph.steps.iter_enumerated() {
        let Some(to) = graph.fixed_destination(id).filter(|&to| !survey.reached[to]) else { continue };
        match step.from.filter(|&from| !survey.reached[from]) {
            Some(from) => _ = joined.union(from.index(), to.index()),
            None => entrances.push((id, to)),
        }
    }
    let mut islands: IndexMap<usize, Island> = IndexMap::new();
    let unreached = graph.spots.indices().filter(|&spot| !survey.reached[spot]);
    // An island is named after where it is entered.
    for spot in entrances.iter().map(|&(_, to)| to).chain(unreached).collect::<indexmap::IndexSet<SpotId>>() {
        islands.entry(joined.find(spot.index())).or_default().spots.push(spot);
    }
    entrances.into_iter().for_each(|(step, to)| islands[&joined.find(to.index())].entrances.push(step));
    for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
        let spots: Option<Vec<SpotId>> =
            location.steps.iter().map(|&step| graph.steps[step].from.filter(|&from| !survey.reached[from])).collect();
        if let Some(&spot) = spots.unwrap_or_default().first() {
            islands[&joined.find(spot.index())].locations.push(location.name.clone());
        }
    }
    findings.extend(islands.into_values().map(|island| island.finding(graph)));
}

impl Island {
    fn finding(self, graph: &Graph) -> Finding {
        let spots: Vec<String> = self.spots.iter().map(|&spot| graph.spots[spot].name.clone()).collect();
        let mut message = format!("no play reaches {}", listed(&spots));
        if !self.locations.is_empty() {
            let noun = if self.locations.len() == 1 { "location" } else { "locations" };
            message += &format!(", nor the {noun} {}", listed(&self.locations));
        }
        let entrances: Vec<String> = self.entrances.iter().map(|&step| graph.step_name(step)).collect();
        let help = match entrances.len() {
            0 => "no exit leads there from elsewhere".to_owned(),
            1 => format!("the way in, {}, can never be taken", listed(&entrances)),
            _ => format!("the ways in, {}, can never be taken", listed(&entrances)),
        };
        let is_stray = spots.len() == 1 && self.locations.is_empty() && entrances.is_empty();
        let finding = Lint::UNREACHABLE_SPOT
            .at(graph.spots[self.spots[0]].span, message, [spots, self.locations].concat())
            .help(help);
        if is_stray { finding.grouped_by(Grouping::Crowd("no play reaches")) } else { finding }
    }
}
