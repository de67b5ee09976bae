//! The map: places, what lies in them, and the ways between them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use tracing::info_span;

use super::folding::{Centre, Fold, Folding, Place};
use super::passage;
use super::trail::Trail;
use super::{Frame, Mark, Node, NodeKind, Picture, abridged};
use crate::analysis::progression::opening_items;
use crate::analysis::{Analyzer, Error};
use crate::model::{AreaId, Graph, ItemId, ItemKind, SpotId};

/// The most lines of items in a node.
const ITEM_LINES: usize = 4;

/// What a map shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MapOptions {
    /// By default, the finest that is readable.
    pub by: Option<Fold>,
    /// An area, spot or location to keep to.
    pub around: Option<String>,
    /// How many arrows to go from the spot in `around`. By default, as far as is readable.
    pub depth: Option<usize>,
    /// A file with a route to mark.
    pub route: Option<PathBuf>,
}

/// The node of each spot that is shown.
pub type Nodes = IndexVec<SpotId, Option<usize>>;

impl Analyzer {
    /// The map, under the settings in force. A route that is not legal is an error.
    pub fn map(&self, options: &MapOptions) -> Result<Picture, Error> {
        let trail = options.route.as_ref().map(|route| Trail::of_file(self, route)).transpose()?;
        self.marked_map(options, trail.as_ref())
    }

    pub(super) fn marked_map(&self, options: &MapOptions, trail: Option<&Trail>) -> Result<Picture, Error> {
        let centre = options.around.as_ref().map(|name| Centre::find(&self.graph, name)).transpose()?;
        let (compiled, _span) = (self.compiled(), info_span!("map").entered());
        let (graph, passages) = (&compiled.graph, passage::passages(&compiled.graph));
        let folding = Folding::new(graph, &passages, options.by, centre, options.depth);
        let places = folding.nodes();
        let nodes: Nodes = folding.places.iter().map(|place| places.get_index_of(place.as_ref()?)).collect();

        let mut picture = Picture { title: title(graph, &folding), ..Picture::default() };
        picture.add_places(graph, &folding, &places, &nodes, &opening_items(compiled));
        picture.add_ways(graph, &folding, &passages, &nodes);
        match passage::undrawn(graph) {
            0 => {}
            1 => picture.notes.push("One warp, or move with no fixed end, is not drawn.".to_owned()),
            count => picture.notes.push(format!("{count} warps, or moves with no fixed end, are not drawn.")),
        }
        trail.into_iter().for_each(|trail| trail.mark(&nodes, &mut picture));
        picture.notes.extend(graph.assumptions.iter().cloned());
        Ok(picture)
    }
}

fn title(graph: &Graph, folding: &Folding) -> String {
    let around = folding.centre.map(|centre| format!(" around {}", centre.name(graph))).unwrap_or_default();
    let by = match folding.fold {
        Fold::Spot => "spot",
        Fold::Clique => "clique",
        Fold::Area => "area",
        Fold::Region => "region",
    };
    format!("{}: the map{around}, by {by}", graph.name)
}

impl Picture {
    fn add_places(
        &mut self,
        graph: &Graph,
        folding: &Folding,
        places: &IndexSet<Place>,
        nodes: &Nodes,
        opens: &IndexVec<ItemId, bool>,
    ) {
        let mut members: Vec<Vec<SpotId>> = vec![Vec::new(); places.len()];
        for (spot, &node) in nodes.iter_enumerated() {
            node.into_iter().for_each(|node| members[node].push(spot));
        }
        let supply = copies(graph, graph.spots.indices());
        let mut frames: IndexMap<AreaId, Frame> = IndexMap::new();
        let parents: BTreeSet<AreaId> = graph.areas.iter().filter_map(|area| area.parent).collect();
        let focus = if let Some(Centre::Area(area)) = folding.centre { Some(area) } else { None };
        for (&place, spots) in places.iter().zip(&members) {
            let (name, holder) = match place {
                Place::Spot(spot) | Place::Clique(spot) => (&graph.spots[spot].name, graph.spots[spot].area),
                Place::Area(area) if parents.contains(&area) => (&graph.areas[area].name, Some(area)),
                Place::Area(area) => (&graph.areas[area].name, graph.areas[area].parent),
            };
            let is_beyond = folding.beyond.contains(&place);
            let is_neighbour = is_beyond && focus.is_some();
            // A clique may straddle areas, and an area on its own needs no frame around the whole picture.
            let is_framed = matches!(folding.fold, Fold::Spot | Fold::Area) && focus.is_none();
            let kind = match spots.contains(&graph.start.spot) {
                _ if is_beyond => NodeKind::Beyond,
                true => NodeKind::Start,
                false => NodeKind::Place,
            };
            let mut node = Node::new(name, kind);
            node.frame = holder.filter(|_| is_framed).map(|area| frame(graph, area, &mut frames));
            if let Some(area) = if is_framed { holder } else { focus.filter(|_| !is_neighbour) } {
                node.label = short_name(name, &graph.areas[area].name).to_owned();
            }
            if matches!(place, Place::Clique(_)) {
                node.label += &format!(" +{}", spots.len() - 1);
            }
            if !is_neighbour {
                node.details = abridged(contents(graph, spots, opens, &supply), ITEM_LINES);
            }
            node.mark = spots.iter().any(|&spot| folding.centre == Some(Centre::Spot(spot))).then_some(Mark::Focus);
            node.members = spots.iter().map(|&spot| graph.spots[spot].name.clone()).collect();
            self.nodes.push(node);
        }
        self.frames = frames.into_values().collect();
    }
}

/// The index of the frame for `area`, which is made, with those around it, if it is new.
fn frame(graph: &Graph, area: AreaId, frames: &mut IndexMap<AreaId, Frame>) -> usize {
    frames.get_index_of(&area).unwrap_or_else(|| {
        let (name, outer) = (&graph.areas[area].name, graph.areas[area].parent);
        let label = outer.map_or(name.as_str(), |outer| short_name(name, &graph.areas[outer].name)).to_owned();
        let parent = outer.map(|outer| frame(graph, outer, frames));
        frames.insert_full(area, Frame { label, parent }).0
    })
}

/// `name` without the `holder` that it starts with.
fn short_name<'a>(name: &'a str, holder: &str) -> &'a str {
    let rest = name.strip_prefix(holder).and_then(|rest| rest.strip_prefix(" > ").or_else(|| rest.strip_prefix('/')));
    rest.unwrap_or(name)
}

/// How many locations at `spots` hold each item.
fn copies(graph: &Graph, spots: impl Iterator<Item = SpotId>) -> BTreeMap<ItemId, usize> {
    let steps = spots.flat_map(|spot| &graph.spots[spot].steps).map(|&step| &graph.steps[step]);
    let found: BTreeSet<_> = steps.filter_map(|step| graph.item_of(step).zip(step.location())).collect();
    let mut copies: BTreeMap<ItemId, usize> = BTreeMap::new();
    found.into_iter().for_each(|(item, _)| *copies.entry(item).or_default() += 1);
    copies
}

/// The items at `spots` that open something: pickups before events, and the scarce before the plentiful.
fn contents(
    graph: &Graph,
    spots: &[SpotId],
    opens: &IndexVec<ItemId, bool>,
    supply: &BTreeMap<ItemId, usize>,
) -> Vec<String> {
    let mut copies: Vec<(ItemId, usize)> = copies(graph, spots.iter().copied()).into_iter().collect();
    copies.retain(|&(item, _)| opens[item] && graph.items[item].kind != ItemKind::Hidden);
    copies
        .sort_by_key(|&(item, _)| (graph.items[item].kind == ItemKind::Event, supply[&item], &graph.items[item].name));
    let line = |(item, copies): (ItemId, usize)| match (&graph.items[item].name, copies) {
        (name, 1) => name.clone(),
        (name, _) => format!("{name} ×{copies}"),
    };
    copies.into_iter().map(line).collect()
}
