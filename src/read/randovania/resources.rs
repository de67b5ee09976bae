//! The header's resources, found by kind and short name.

use hashbrown::HashMap;

use super::database::{Resource, ResourceKind, Resources, Written};
use crate::read::json::{self, Entries};
use crate::read::{Problem, Reading};

index_vec::define_index_type! {
    /// A place in the header's `items`: something that pickups give and rules count.
    pub struct ResourceId = u32;
}

pub struct Catalogue<'a> {
    pub resources: &'a Resources<'a>,
    places: HashMap<(ResourceKind, &'a str), usize>,
    pub templates: HashMap<&'a str, &'a Written<'a>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(resources: &'a Resources<'a>) -> Self {
        use ResourceKind::{Damage, Events, Items, Misc, Tricks, Versions};
        let templates = resources.requirement_template.iter().map(|(name, template)| (&**name, &template.requirement));
        let mut catalogue = Self { resources, places: HashMap::new(), templates: templates.collect() };
        for kind in [Items, Events, Tricks, Damage, Versions, Misc] {
            let names = catalogue.table(kind).keys().enumerate();
            catalogue.places.extend(names.map(|(place, name)| ((kind, name), place)));
        }
        catalogue
    }

    pub fn table(&self, kind: ResourceKind) -> &'a Entries<'a, Resource<'a>> {
        match kind {
            ResourceKind::Items => &self.resources.items,
            ResourceKind::Events => &self.resources.events,
            ResourceKind::Tricks => &self.resources.tricks,
            ResourceKind::Damage => &self.resources.damage,
            ResourceKind::Versions => &self.resources.versions,
            ResourceKind::Misc => &self.resources.misc,
        }
    }

    /// The place of `name` in the table of its kind.
    pub fn find(&self, kind: ResourceKind, name: &str, reading: &Reading) -> Result<usize, Problem> {
        self.places.get(&(kind, name)).copied().ok_or_else(|| {
            let (id, noun) = match kind {
                ResourceKind::Items => ("unknown-item", "item"),
                ResourceKind::Events => ("unknown-item", "event"),
                ResourceKind::Tricks => ("unknown-setting", "trick"),
                ResourceKind::Damage => ("unknown-damage", "kind of damage"),
                ResourceKind::Versions => ("unknown-setting", "version"),
                ResourceKind::Misc => ("unknown-setting", "misc resource"),
            };
            json::unknown(id, noun, name, self.table(kind).keys(), reading)
                .help("the logic database's header.json lists them under `resource_database`")
        })
    }

    pub fn has(&self, kind: ResourceKind, name: &str) -> bool {
        self.places.contains_key(&(kind, name))
    }

    pub fn item(&self, name: &str, reading: &Reading) -> Result<ResourceId, Problem> {
        self.find(ResourceKind::Items, name, reading).map(ResourceId::new)
    }
}
