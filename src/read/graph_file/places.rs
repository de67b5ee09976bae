//! Declares areas, spots and locations, and keeps what is written at each for when rules can be lowered.

use super::{Reader, keys};
use crate::model::{Area, AreaId, EffectId, ItemId, ItemKind, LocationId, LocationRole, SavePoint, Span, SpotId};
use crate::read::Problem;
use crate::read::rule::Symbol;
use crate::read::yaml::{Entry, Map, Node};

/// The map of the game as it was written, in the order of the ids.
#[derive(Default)]
pub struct Outline<'n> {
    pub areas: Vec<(AreaId, Map<'n>)>,
    pub spots: Vec<SpotOutline<'n>>,
}

pub struct SpotOutline<'n> {
    pub id: SpotId,
    /// What the file calls it.
    pub name: &'n str,
    pub fields: Map<'n>,
    pub exits: &'n [Node],
    pub visits: Vec<Visit<'n>>,
    pub actions: Map<'n>,
}

/// One entry under `locations`.
pub struct Visit<'n> {
    pub name: String,
    pub entry: &'n Entry,
    /// `None` for a further way to another location.
    pub own: Option<LocationId>,
    pub item: Option<ItemId>,
}

impl Reader<'_> {
    pub(super) fn declare_places<'n>(&mut self, top: Map<'n>) -> Outline<'n> {
        let mut outline = Outline::default();
        self.declare_contents(top, None, &mut outline);
        outline
    }

    fn declare_contents<'n>(&mut self, owner: Map<'n>, area: Option<AreaId>, outline: &mut Outline<'n>) {
        for part in owner {
            match part.name() {
                "spots" => {
                    let spots = self.section(owner, "spots").iter();
                    outline.spots.extend(spots.filter_map(|spot| self.declare_spot(spot, area)));
                }
                "areas" => {
                    self.section(owner, "areas").iter().for_each(|inner| self.declare_area(inner, area, outline))
                }
                _ => {}
            }
        }
    }

    fn declare_area<'n>(&mut self, entry: &'n Entry, parent: Option<AreaId>, outline: &mut Outline<'n>) {
        let name = self.name(&entry.key, "an area").unwrap_or_default();
        let fields = entry.value.map("an area", self.reading);
        fields.check_keys(keys::AREA, "an area", self.reading);
        let shown = self.shown_name(fields, name.to_owned());
        let id = self.graph.areas.push(Area { name: shown, parent, on_entry: EffectId::NOTHING });
        self.declare_place(name, entry.key.span, Symbol::Area(id));
        outline.areas.push((id, fields));
        self.declare_contents(fields, Some(id), outline);
    }

    fn declare_spot<'n>(&mut self, entry: &'n Entry, area: Option<AreaId>) -> Option<SpotOutline<'n>> {
        if self.is_outdented(entry) {
            return None;
        }
        let name = self.name(&entry.key, "a spot")?;
        let fields = entry.value.map("a spot", self.reading);
        fields.check_keys(keys::SPOT, "a spot", self.reading);
        let shown = self.shown_name(fields, name.to_owned());
        let id = self.graph.add_spot(shown, area, Some(entry.key.span));
        self.graph.spots[id].coord = fields.get("coord").and_then(|coord| self.coord(coord));
        self.note_save(fields, SavePoint::Spot(id));
        self.declare_place(name, entry.key.span, Symbol::Spot(id));
        let locations = self.section(fields, "locations").iter();
        let visits = locations.filter_map(|location| self.declare_location(location, name)).collect();
        let exits = fields.get("exits").map(Node::one_or_many).unwrap_or_default();
        Some(SpotOutline { id, name, fields, exits, visits, actions: self.section(fields, "actions") })
    }

    fn coord(&mut self, node: &Node) -> Option<[f32; 2]> {
        let Some([x, y]) = node.as_list() else {
            self.reading.report(node.wrong_type("`coord`", "`[x, y]`"));
            return None;
        };
        let [x, y] = [x, y].map(|axis| axis.number("a coordinate", self.reading));
        Some([x? as f32, y? as f32])
    }

    fn declare_location<'n>(&mut self, entry: &'n Entry, spot: &str) -> Option<Visit<'n>> {
        let name = format!("{spot} > {}", self.name(&entry.key, "a location")?);
        self.check_colon(entry);
        let fields = entry.value.as_map().unwrap_or_default();
        let mut contents = ["item", "event"].into_iter().filter_map(|key| Some((key, fields.get(key)?)));
        let bare = Some(("item", &entry.value)).filter(|(_, item)| item.as_map().is_none() && !item.is_null());
        let held = contents.next().or(bare);
        if let Some(((first, _), (second, node))) = held.zip(contents.next()) {
            let message = format!("a location cannot have both `{first}` and `{second}`");
            let help = "to give something more, write `do: $collect(Item)`";
            self.reading.report(Problem::error("conflicting-keys", node.head(), message).help(help));
        }

        let (role, item) = match held {
            Some(("event", event)) => (LocationRole::Event, self.declare_contents_of(event, ItemKind::Event)),

            Some((_, item)) => (LocationRole::Check, self.declare_contents_of(item, ItemKind::Pickup)),
            None => (LocationRole::Check, None),
        };
        let shown = self.shown_name(fields, name.clone());
        if fields.get("same_as").is_some() {
            return Some(Visit { name: shown, entry, own: None, item });
        }
        let role = fields.get("role").and_then(|role| self.one_of(role, "`role`", &keys::ROLES)).unwrap_or(role);
        let id = self.graph.add_location(shown.clone(), role, item);
        self.declare_place(&name, entry.key.span, Symbol::Location(id));
        Some(Visit { name: shown, entry, own: Some(id), item })
    }

    pub(super) fn declare_place(&mut self, name: &str, span: Span, symbol: Symbol) {
        let Some(&earlier) = self.scope.places.get(name) else {
            self.scope.places.insert(name.to_owned(), symbol);
            return;
        };
        self.report_duplicate(span, name, &format!("the name of {}", describe(earlier)));
        // Exits name spots, so this is the choice that adds no further errors.
        if matches!(symbol, Symbol::Spot(_)) {
            self.scope.places.insert(name.to_owned(), symbol);
        }
    }

    /// The names of some places to suggest, in no order.
    pub(super) fn places_like(&self, wanted: fn(&Symbol) -> bool) -> impl Iterator<Item = &str> {
        let places = self.reading.worth_suggesting(|| &self.scope.places);
        places.filter(move |(_, symbol)| wanted(symbol)).map(|(name, _)| name.as_str())
    }

    /// The spot that `node` names.
    pub(super) fn spot(&mut self, node: &Node, what: &str) -> Option<SpotId> {
        let name = self.name(node, what)?;
        let problem = match self.scope.place(name).or_else(|| self.scope.place(name.trim_matches('`'))) {
            Some(Symbol::Spot(spot)) => return Some(spot),
            Some(other) => {
                Problem::error("unknown-spot", node.span, format!("`{name}` is {}, not a spot", describe(other)))
            }
            None => Problem::error("unknown-spot", node.span, format!("no spot `{name}`"))
                .suggesting(name, self.places_like(|place| matches!(place, Symbol::Spot(_)))),
        };
        self.reading.report(match self.scope.variables.contains_key(name) {
            true => problem.help(format!("for the variable, write `^{name}`")),
            false => problem,
        });
        None
    }

    /// The location that `same_as` names, in full or from within `spot`.
    pub(super) fn location(&mut self, node: &Node, spot: &str) -> Option<LocationId> {
        let name = self.name(node, "`same_as`")?;
        let local = format!("{spot} > {name}");
        for candidate in [&local, name] {
            if let Some(Symbol::Location(location)) = self.scope.place(candidate) {
                return Some(location);
            }
        }
        let problem = Problem::error("unknown-location", node.span, format!("no location `{name}`"))
            .suggesting(
                if name.contains('>') { name } else { &local },
                self.places_like(|place| matches!(place, Symbol::Location(_))),
            )
            .help("write `Spot > Name` of the entry that says what the location holds");
        self.reading.report(problem);
        None
    }
}

fn describe(place: Symbol) -> &'static str {
    match place {
        Symbol::Area(_) => "an area",
        Symbol::Location(_) => "a location",
        Symbol::Mark(_) => "a mark",
        _ => "a spot",
    }
}
