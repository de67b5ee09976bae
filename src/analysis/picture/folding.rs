//! Which spots a map shows, and which of them share a node.

use hashbrown::HashSet;
use index_vec::IndexVec;
use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};

use super::distances;
use super::passage::Passage;
use crate::analysis::names;
use crate::model::{AreaId, Graph, SpotId};
use crate::read::Problem;

/// The most nodes that a map has, unless the user asks for more.
const READABLE: usize = 60;
/// The same, around a spot.
const NEARBY: usize = 30;

/// What one node of a map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fold {
    /// One spot.
    Spot,
    /// Spots that all lead to each other with no rule, price or lock.
    Clique,
    /// An innermost area.
    Area,
    /// An outermost area.
    Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Spot(SpotId),
    /// By its first spot.
    Clique(SpotId),
    Area(AreaId),
}

pub struct Folding {
    pub fold: Fold,
    /// `None` for a spot that is not shown.
    pub places: IndexVec<SpotId, Option<Place>>,
    /// The places that are shown only in part.
    pub beyond: HashSet<Place>,
    pub centre: Option<Centre>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Centre {
    Spot(SpotId),
    Area(AreaId),
}

impl Centre {
    pub fn find(graph: &Graph, typed: &str) -> Result<Self, Problem> {
        let areas = graph.areas.iter_enumerated().map(|(id, area)| (Self::Area(id), area.name.as_str()));
        let spots = || names::spots(graph).map(|(spot, name)| (Self::Spot(spot), name));
        let locations = names::locations(graph).filter_map(|(location, name)| {
            let spot = graph.locations[location].steps.iter().find_map(|&step| graph.steps[step].from)?;
            Some((Self::Spot(spot), name))
        });
        // A part of an area's name is as a rule a part of the names of all its spots too.
        names::find(typed, "area, spot or location", areas.clone().chain(spots()).chain(locations)).or_else(|problem| {
            names::find(typed, "area", areas).or_else(|_| names::find(typed, "spot", spots())).or(Err(problem))
        })
    }

    pub fn name(self, graph: &Graph) -> &str {
        match self {
            Self::Spot(spot) => &graph.spots[spot].name,
            Self::Area(area) => &graph.areas[area].name,
        }
    }
}

impl Folding {
    /// Without a `fold`, the finest that is readable, or else the one with the fewest nodes.
    pub fn new(
        graph: &Graph,
        passages: &[Passage],
        fold: Option<Fold>,
        centre: Option<Centre>,
        depth: Option<usize>,
    ) -> Self {
        let folded = |fold: Fold| match centre {
            None => Self::of(graph, passages, fold, |_| true),
            Some(Centre::Area(area)) => Self::around_area(graph, passages, fold, area),
            Some(Centre::Spot(spot)) => Self::of(graph, passages, fold, |_| true).around_spot(passages, spot, depth),
        };
        let fold = fold.or(matches!(centre, Some(Centre::Spot(_))).then_some(Fold::Spot));
        let folds = fold.map_or(vec![Fold::Spot, Fold::Clique, Fold::Area, Fold::Region], |fold| vec![fold]);
        // One node inside the area would show nothing of it.
        let tried =
            folds.into_iter().map(folded).filter(|one| fold.is_some() || one.fold == Fold::Spot || one.inner() > 1);
        let chosen = tried.min_by_key(|folding| folding.nodes().len().max(READABLE));
        Self { centre, ..chosen.expect("the first fold is always tried") }
    }

    /// In the order of their first spots.
    pub fn nodes(&self) -> IndexSet<Place> {
        self.places.iter().flatten().copied().collect()
    }

    fn inner(&self) -> usize {
        self.nodes().len() - self.beyond.len()
    }

    fn of(graph: &Graph, passages: &[Passage], fold: Fold, is_shown: impl Fn(SpotId) -> bool) -> Self {
        let within = passages.iter().filter(|passage| is_shown(passage.from) && is_shown(passage.to));
        let cliques = (fold == Fold::Clique).then(|| cliques(graph, within));
        let place = |spot: SpotId| match (&cliques, fold) {
            (Some(cliques), _) => cliques[spot],
            (None, Fold::Area) => graph.spots[spot].area.map_or(Place::Spot(spot), Place::Area),
            (None, Fold::Region) => graph.areas_of(spot).last().map_or(Place::Spot(spot), Place::Area),
            (None, _) => Place::Spot(spot),
        };
        let places = graph.spots.indices().map(|spot| is_shown(spot).then(|| place(spot))).collect();
        Self { fold, places, beyond: HashSet::new(), centre: None }
    }

    /// The area, and each neighbour folded as far as it can be without taking the area in.
    fn around_area(graph: &Graph, passages: &[Passage], fold: Fold, area: AreaId) -> Self {
        let is_inside = |spot: SpotId| graph.is_within(spot, area);
        let mut folding = Self::of(graph, passages, fold, is_inside);
        let holders: Vec<AreaId> = std::iter::successors(Some(area), |&area| graph.areas[area].parent).collect();
        for passage in passages.iter().filter(|passage| is_inside(passage.from) != is_inside(passage.to)) {
            let spot = if is_inside(passage.from) { passage.to } else { passage.from };
            let apart = graph.areas_of(spot).take_while(|other| !holders.contains(other)).last();
            let place = apart.map_or(Place::Spot(spot), Place::Area);
            folding.places[spot] = Some(place);
            folding.beyond.insert(place);
        }
        folding
    }

    /// Keeps the nodes within `depth` arrows of `spot`, either way. Without a depth, as many as are readable.
    fn around_spot(mut self, passages: &[Passage], spot: SpotId, depth: Option<usize>) -> Self {
        let nodes = self.nodes();
        let node = |spot: SpotId| self.places[spot].and_then(|place| nodes.get_index_of(&place));
        let pairs: Vec<(usize, usize)> =
            (passages.iter().filter_map(|passage| node(passage.from).zip(node(passage.to))))
                .flat_map(|(from, to)| [(from, to), (to, from)])
                .collect();
        let distances = distances(nodes.len(), node(spot).expect("every spot is shown"), pairs.iter().copied());
        let mut sorted: Vec<usize> = distances.iter().flatten().copied().collect();
        sorted.sort_unstable();
        let depth = depth.unwrap_or_else(|| sorted.get(NEARBY).map_or(usize::MAX, |&over| (over - 1).max(1)));
        let is_near = |node: usize| distances[node].is_some_and(|distance| distance <= depth);
        let leaving = pairs.iter().filter(|&&(from, to)| is_near(from) && !is_near(to));
        self.beyond = leaving.map(|&(from, _)| nodes[from]).collect();
        for place in &mut self.places {
            *place = place.filter(|place| nodes.get_index_of(place).is_some_and(is_near));
        }
        self
    }
}

fn cliques<'a>(graph: &Graph, passages: impl Iterator<Item = &'a Passage>) -> IndexVec<SpotId, Place> {
    let free = passages.filter(|passage| passage.is_free).map(|passage| (passage.from.raw(), passage.to.raw()));
    let mut places: IndexVec<SpotId, Place> = graph.spots.indices().map(Place::Spot).collect();
    for members in petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(free)) {
        if let Some(first) = members.iter().copied().min().map(NodeIndex::index).filter(|_| members.len() > 1) {
            members.iter().for_each(|member| places[member.index()] = Place::Clique(SpotId::new(first)));
        }
    }
    places
}
