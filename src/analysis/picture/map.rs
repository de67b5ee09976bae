//! The map: places, what lies in them, and the ways between them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use tracing::info_span;

use super::folding::{Centre, Fold, Folding, Place};
use super::passage::Passages;
use super::trail::Trail;
use super::{Frame, Mark, Node, NodeKind, Picture, within_lines};
use crate::analysis::progression::opening_items;
use crate::analysis::{Analyzer, Counts, Error, RequiredOptions};
use crate::model::{AreaId, Graph, ItemId, ItemKind, Rule, SpotId, Step};

/// The most lines of items in a node, unless it has more that are required.
const ITEM_LINES: usize = 4;
/// A goal that names no spot is marked where its items lie, if that is in no more spots than this.
const GOAL_SPOTS: usize = 3;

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
        self.marked_map(options, trail.as_ref(), None)
    }

    /// The required items are worked out if they are not `known`, and if some node has no room for all that it holds.
    pub(crate) fn marked_map(
        &self,
        options: &MapOptions,
        trail: Option<&Trail>,
        known: Option<&Counts>,
    ) -> Result<Picture, Error> {
        let centre = options.around.as_ref().map(|name| Centre::find(&self.graph, name)).transpose()?;
        let (compiled, _span) = (self.compiled(), info_span!("map").entered());
        let (graph, passages) = (&compiled.graph, Passages::new(compiled));
        let folding = Folding::new(graph, &passages.drawn, options.by, centre, options.depth);
        let places = folding.nodes();
        let nodes: Nodes = folding.places.iter().map(|place| places.get_index_of(place.as_ref()?)).collect();

        let mut picture = Picture { title: title(graph, &folding), ..Picture::default() };
        // A game whose items are yet to be placed has none that are required.
        let required = LazyCell::new(|| match known {
            Some(known) => known.clone(),
            None if graph.lacks_seed => Counts::new(),
            None => self.required(&RequiredOptions::default()).map(|answer| answer.required).unwrap_or_default(),
        });
        let (opens, supply) = (opening_items(compiled), copies(graph, graph.spots.indices()));
        let is_required = |item: ItemId| required.contains_key(&graph.items[item].name);
        picture
            .add_places(graph, &folding, &places, &nodes, |spots| contents(graph, spots, &opens, &supply, is_required));
        for spot in goal_spots(&self.graph) {
            nodes[spot].into_iter().for_each(|node| picture.nodes[node].mark_as_goal());
        }
        picture.add_ways(graph, &folding, &passages, &nodes);
        trail.into_iter().for_each(|trail| trail.mark(&nodes, &mut picture));
        picture.notes.extend(graph.assumptions.iter().cloned());
        Ok(picture)
    }
}

fn title(graph: &Graph, folding: &Folding) -> String {
    let around = folding.centre.map(|centre| format!(" around {}", centre.name(graph))).unwrap_or_default();
    let by = match folding.fold {
        Fold::Spot => "spot",
        Fold::Clique => "group of freely joined spots",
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
        contents: impl Fn(&[SpotId]) -> Vec<String>,
    ) {
        let mut members: Vec<Vec<SpotId>> = vec![Vec::new(); places.len()];
        for (spot, &node) in nodes.iter_enumerated() {
            node.into_iter().for_each(|node| members[node].push(spot));
        }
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
                node.details = contents(spots);
            }
            node.mark = spots.iter().any(|&spot| folding.centre == Some(Centre::Spot(spot))).then_some(Mark::Focus);
            node.members = spots.iter().map(|&spot| graph.spots[spot].name.clone()).collect();
            self.nodes.push(node);
        }
        self.frames = frames.into_values().collect();
    }
}

impl Node {
    fn mark_as_goal(&mut self) {
        if !std::mem::replace(&mut self.is_goal, true) {
            self.details.insert(0, "the goal".to_owned());
        }
        if self.kind == NodeKind::Place {
            self.kind = NodeKind::Goal;
        }
    }
}

/// Where the game is won: the spots that the goal names, or else those where the items that it names lie.
fn goal_spots(graph: &Graph) -> BTreeSet<SpotId> {
    let (mut named, mut items, mut flags) = (BTreeSet::new(), Vec::new(), Vec::new());
    let (mut parts, mut seen) = (vec![graph.goal], BTreeSet::new());
    while let Some(part) = parts.pop() {
        match &graph.exprs[part] {
            _ if !seen.insert(part) => {}
            Rule::All(operands) | Rule::Any(operands) => parts.extend(operands),
            &Rule::Survives(operand) => parts.push(operand),
            &Rule::Has(item, _) => items.push(item),
            &Rule::Flag(flag) => flags.push(flag),
            _ => named.extend(graph.standing_at(part)),
        }
    }
    if !named.is_empty() {
        return named;
    }
    let spots_of = |is_wanted: &dyn Fn(&Step) -> bool| -> BTreeSet<SpotId> {
        graph.steps.iter().filter(|step| is_wanted(step)).filter_map(|step| step.from).collect()
    };
    let gives = |step: &Step| graph.item_of(step).filter(|item| items.contains(item));
    let all = spots_of(&|step| {
        gives(step).is_some() || step.location().is_some_and(|at| flags.contains(&graph.locations[at].flag))
    });
    // Of a goal that asks for many pickups and a boss, the boss is the end.
    let events = spots_of(&|step| gives(step).is_some_and(|item| graph.items[item].kind == ItemKind::Event));
    [all, events].into_iter().find(|spots| (1..=GOAL_SPOTS).contains(&spots.len())).unwrap_or_default()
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

/// The items at `spots` that open something: pickups before events, and the scarce before the plentiful. If there is no
/// room for all, the required ones come first, and no required pickup is left out.
fn contents(
    graph: &Graph,
    spots: &[SpotId],
    opens: &IndexVec<ItemId, bool>,
    supply: &BTreeMap<ItemId, usize>,
    is_required: impl Fn(ItemId) -> bool,
) -> Vec<String> {
    let mut copies: Vec<(ItemId, usize)> = copies(graph, spots.iter().copied()).into_iter().collect();
    copies.retain(|&(item, _)| opens[item] && graph.items[item].kind != ItemKind::Hidden);
    copies
        .sort_by_key(|&(item, _)| (graph.items[item].kind == ItemKind::Event, supply[&item], &graph.items[item].name));
    let mut room = ITEM_LINES;
    if copies.len() > room {
        copies.sort_by_key(|&(item, _)| !is_required(item));
        let kept = copies.iter().filter(|&&(item, _)| is_required(item) && graph.items[item].kind != ItemKind::Event);
        room = room.max(kept.count() + 1);
    }
    let line = |(item, copies): (ItemId, usize)| match (&graph.items[item].name, copies) {
        (name, 1) => name.clone(),
        (name, _) => format!("{name} ×{copies}"),
    };
    within_lines(copies.into_iter().map(line).collect(), room)
}
