//! The `fill` section: what is shuffled, and where it may go.

use super::{MAX_COUNT, Reader, keys};
use crate::model::{ItemId, ItemKind, Location, LocationId, LocationRole, LooseLock, PlacementLimits, RuleId, SpotId};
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
        let fixed = fill.get("fixed").map(|node| self.locations_in(node)).unwrap_or_default();
        let key_items = fill.get("key_items").map(Node::one_or_many).unwrap_or_default();
        let key_items = key_items.iter().filter_map(|item| self.pickup(item)).collect();
        let (locks, lockable) = self.loose_locks(fill);
        self.confine_bundles(&mut confined);
        self.graph.placement = PlacementLimits {
            shuffled,
            fixed,
            confined,
            filler_only,
            key_items,
            locks,
            lockable,
            allows_softlocks: false,
        };
    }

    /// A bundle may go only where everything in it may.
    fn confine_bundles(&self, confined: &mut Vec<(ItemId, Vec<LocationId>)>) {
        for &bundle in self.bundles.keys() {
            let mut limits = confined.iter().filter(|&&(item, _)| self.includes(bundle, item)).map(|(_, only)| only);
            let Some(mut allowed) = limits.next().cloned() else { continue };
            limits.for_each(|only| allowed.retain(|location| only.contains(location)));
            confined.retain(|&(item, _)| item != bundle);
            confined.push((bundle, allowed));
        }
    }

    fn loose_locks(&mut self, fill: Map) -> (Vec<LooseLock>, Vec<[SpotId; 2]>) {
        let (marked, mut lockable) = (fill.get("lockable").map(Node::one_or_many).unwrap_or_default(), Vec::new());
        for node in marked {
            match self.passage(node) {
                Some([near, far]) if lockable.contains(&[near, far]) || lockable.contains(&[far, near]) => {
                    self.report_duplicate(node.span, &self.graph.passage_name([near, far]), "lockable");
                }
                ends => lockable.extend(ends),
            }
        }
        let (mut locks, mut room) = (Vec::new(), marked.len() as i32);
        for entry in self.section(fill, "locks") {
            let fields = entry.value.map("a lock to place", self.reading);
            fields.check_keys(keys::LOOSE_LOCK, "a lock to place", self.reading);
            if fields.get("key").or(fields.get("req")).is_none() {
                self.reading.report(Problem::error("missing-key", entry.key.span, "a lock needs `key`, `req` or both"));
            }
            let key = fields.get("key").and_then(|key| self.pickup(key));
            let req = fields.get("req").map_or(RuleId::TRUE, |req| self.condition(req));
            let copies = fields.get("count").and_then(|count| self.number(count, "`count`", 1, MAX_COUNT)).unwrap_or(1);
            if (0..copies).contains(&room) {
                let problem =
                    Problem::error("out-of-range", entry.key.span, "there are more locks than lockable exits");
                self.reading.report(problem.help("list more under `lockable`, as in `lockable: [Hall ==> Vault]`"));
            }
            room = room.saturating_sub(copies);
            locks.push(LooseLock { name: entry.name().trim().to_owned(), key, req, copies: copies as u32 });
        }
        (locks, lockable)
    }

    /// The two ends of `From ==> To`.
    fn passage(&mut self, node: &Node) -> Option<[SpotId; 2]> {
        let Some((near, far)) = node.as_str().and_then(|text| text.split_once("==>")) else {
            self.reading.report(node.wrong_type("a lockable exit", "written `From ==> To`"));
            return None;
        };
        let [near, far] = [near.trim(), far.trim()].map(|name| {
            let spots = self.graph.spots.iter().map(|spot| spot.name.as_str());
            let unknown =
                || Problem::error("unknown-spot", node.span, format!("no spot `{name}`")).suggesting(name, spots);
            self.scope.spot(name).ok_or_else(|| self.reading.report(unknown())).ok()
        });
        let ends = [near?, far?];
        let problem = match &self.graph.passage(ends)[..] {
            [] => Problem::error("unknown-place", node.span, "no exit joins these two spots"),
            exits if exits.iter().all(|&exit| self.graph.steps[exit].lock.is_none()) => return Some(ends),
            _ => Problem::error("conflicting-keys", node.span, "this exit has a lock of its own already"),
        };
        self.reading.report(problem);
        None
    }

    fn shuffled(&mut self, node: &Node) -> Vec<LocationId> {
        if let Some(all) = node.as_str().and_then(Node::parse_boolean) {
            return self.checks(|location| all && location.item.is_some());
        }
        let items: Vec<ItemId> = node.one_or_many().iter().filter_map(|item| self.pickup(item)).collect();
        self.checks(|location| location.item.is_some_and(|held| items.iter().any(|&item| self.includes(held, item))))
    }

    fn pickup(&mut self, node: &Node) -> Option<ItemId> {
        let name = self.name(node, "an item")?;
        let pickups = self.graph.items.iter().filter(|item| item.kind == ItemKind::Pickup);
        let problem = match self.scope.item(name).map(|item| (item, self.graph.items[item].kind)) {
            Some((item, ItemKind::Pickup | ItemKind::Bundle)) => return Some(item),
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
