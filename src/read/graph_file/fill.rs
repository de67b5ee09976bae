//! The `fill` section: what is shuffled, and where it may go.

use super::Reader;
use crate::model::{ItemId, ItemKind, Location, LocationId, LocationRole, PlacementLimits};
use crate::read::Problem;
use crate::read::rule::Symbol;
use crate::read::yaml::{Map, Node};

impl Reader<'_> {
    pub(super) fn limit_fill(&mut self, top: Map) {
        let fill = self.section(top, "fill");
        fill.check_keys(&["shuffle", "only_in", "filler_only"], "`fill`", self.reading);
        let shuffled = fill.get("shuffle").map(|node| self.shuffled(node)).unwrap_or_default();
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
        self.graph.placement = PlacementLimits { shuffled, confined, filler_only };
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
        let holds = |place: &Symbol, location: &Location| {
            // A location lies where it is written, whatever other ways lead to it.
            let spot = location.steps.first().and_then(|&step| graph.steps[step].from);
            match *place {
                Symbol::Area(area) => spot.is_some_and(|spot| graph.is_within(spot, area)),
                Symbol::Spot(named) => spot == Some(named),
                Symbol::Location(named) => graph.locations[named].flag == location.flag,
                _ => false,
            }
        };
        self.checks(|location| places.iter().any(|place| holds(place, location)))
    }

    fn any_place(&mut self, node: &Node) -> Option<Symbol> {
        let name = self.name(node, "a place")?;
        let place = self.scope.place(name);
        if place.is_none() {
            let problem = Problem::error("unknown-place", node.span, format!("no area, spot or location `{name}`"));
            self.reading.report(problem.suggesting(name, self.scope.places_like(|_| true)));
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
