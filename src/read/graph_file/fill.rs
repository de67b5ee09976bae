//! The `fill` section: what is shuffled, and where it may go.

use super::{Reader, keys};
use crate::model::{ItemId, ItemKind, Location, LocationId, LocationRole, PlacementLimits, SpotId};
use crate::read::Problem;
use crate::read::rule::Symbol;
use crate::read::yaml::{Map, Node};

impl Reader<'_> {
    pub(super) fn limit_fill(&mut self, top: Map) {
        let fill = self.section(top, "fill");
        fill.check_keys(keys::FILL, "`fill`", self.reading);
        let mut shuffled = fill.get("shuffle").map(|node| self.shuffled(node)).unwrap_or_default();
        shuffled.extend(fill.get("shuffle_in").map(|node| self.locations_in(node)).unwrap_or_default());
        shuffled.sort();
        shuffled.dedup();
        let mut confined: Vec<(ItemId, Vec<LocationId>)> = Vec::new();
        for entry in self.section(fill, "only_in") {
            let (item, locations) = (self.pickup(&entry.key), self.locations_in(&entry.value));
            match item {
                Some(item) if confined.iter().any(|&(earlier, _)| earlier == item) => {
                    self.report_duplicate(entry.key.span, entry.name(), "in this mapping");
                }
                _ => confined.extend(item.map(|item| (item, locations))),
            }
        }
        let filler_only = fill.get("filler_only").map(|node| self.locations_in(node)).unwrap_or_default();
        self.graph.placement = PlacementLimits { shuffled, confined, filler_only, ..PlacementLimits::default() };
    }

    fn shuffled(&mut self, node: &Node) -> Vec<LocationId> {
        if let Some(all) = node.as_str().and_then(Node::parse_boolean) {
            return self.checks(|location| all && location.item.is_some());
        }
        let items: Vec<ItemId> = node.one_or_many().iter().filter_map(|item| self.pickup(item)).collect();
        self.checks(|location| location.item.is_some_and(|item| items.contains(&item)))
    }

    fn pickup(&mut self, node: &Node) -> Option<ItemId> {
        let name = self.name(node, "an item")?;
        let pickups = self.graph.items.iter().filter(|item| item.kind == ItemKind::Pickup);
        let problem = match self.scope.item(name).map(|item| (item, self.graph.items[item].kind)) {
            Some((item, ItemKind::Pickup)) => return Some(item),
            Some((_, ItemKind::Event)) => {
                Problem::error("type-mismatch", node.span, format!("`{name}` is an event, and events are never moved"))
            }
            _ => Problem::error("unknown-pickup", node.span, format!("no `{name}` is in the pool or in a location"))
                .suggesting(name, pickups.map(|item| item.name.as_str())),
        };
        self.reading.report(problem);
        None
    }

    /// The locations, other than events, in the areas, spots and locations that `node` names.
    fn locations_in(&mut self, node: &Node) -> Vec<LocationId> {
        let places: Vec<Symbol> = node.one_or_many().iter().filter_map(|place| self.any_place(place)).collect();
        let graph = &self.graph;
        let mut locations = Vec::new();
        for place in places {
            // A location lies where it is written, whatever other ways lead to it.
            let written_at = |spot: SpotId| {
                graph.spots[spot].steps.iter().filter_map(move |&step| {
                    graph.steps[step].location().filter(|&location| graph.locations[location].steps[0] == step)
                })
            };
            match place {
                Symbol::Area(area) => {
                    locations
                        .extend(graph.spots.indices().filter(|&spot| graph.is_within(spot, area)).flat_map(written_at));
                }
                Symbol::Spot(spot) => locations.extend(written_at(spot)),
                Symbol::Location(location) => locations.push(location),
                _ => {}
            }
        }
        locations.retain(|&location| graph.locations[location].role == LocationRole::Check);
        locations.sort();
        locations.dedup();
        locations
    }

    fn any_place(&mut self, node: &Node) -> Option<Symbol> {
        let name = self.name(node, "a place")?;
        let place = self.scope.place(name);
        if place.is_none() {
            let problem = Problem::error("unknown-place", node.span, format!("no area, spot or location `{name}`"));
            self.reading.report(problem.suggesting(name, self.places_like(|_| true)));
        }
        place
    }

    fn checks(&self, wanted: impl Fn(&Location) -> bool) -> Vec<LocationId> {
        (self.graph.locations.iter_enumerated())
            .filter(|(_, location)| location.role == LocationRole::Check && wanted(location))
            .map(|(id, _)| id)
            .collect()
    }
}
