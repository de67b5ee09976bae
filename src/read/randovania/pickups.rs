//! What each of a seed's pickups gives, from the pickup database and the preset.

use std::path::{Path, PathBuf};

use index_vec::IndexVec;
use serde::Deserialize;

use super::database::Category;
use super::resources::{Catalogue, ResourceId};
use super::seed::{Preset, Seed};
use crate::model::Span;
use crate::read::files::parent;
use crate::read::json::{self, Entries, Text};
use crate::read::{Problem, Reading};

index_vec::define_index_type! { pub struct PickupId = u32; }

#[derive(Clone)]
pub struct Pickup {
    pub name: String,
    pub span: Option<Span>,
    pub major: bool,
    /// Two or more resources, of which each copy gives the first that is not held, or else the last. Otherwise empty.
    pub stages: Vec<ResourceId>,
    /// What every copy gives besides. No amount is zero, and no resource appears twice.
    pub gives: Vec<(ResourceId, i32)>,
    pub launcher: Option<Launcher>,
    /// Whether it releases what its launcher holds back, rather than being held back itself.
    pub unlocks: bool,
}

/// Until `by` is held, `ammunition` that is found goes into `reserve`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Launcher {
    pub by: ResourceId,
    pub ammunition: ResourceId,
    pub reserve: ResourceId,
}

/// The pickups that are in play, starting ones first.
#[derive(Default)]
pub struct Pickups {
    pub kinds: IndexVec<PickupId, Pickup>,
    pub starting: Vec<PickupId>,
    /// What lies at each of the seed's `locations`.
    pub placed: Vec<Option<PickupId>>,
    /// The `pickup_index` of each location that the preset leaves as the original game has it.
    pub original: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(bound = "'de: 'a")]
struct Database<'a> {
    standard_pickups: Entries<'a, Definition<'a>>,
    ammo_pickups: Entries<'a, Definition<'a>>,
    generated_pickups: Entries<'a, Definition<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(bound = "'de: 'a", default)]
struct Definition<'a> {
    name_template: Option<Text<'a>>,
    preferred_location_category: Option<Category>,
    progression: Vec<Text<'a>>,
    #[serde(alias = "items")]
    ammo: Vec<Text<'a>>,
    additional_resources: Entries<'a, i32>,
    original_locations: Vec<u32>,
    unlocks_ammo: bool,
    unlocked_by: Option<Text<'a>>,
    temporary: Option<Text<'a>>,
}

/// Where the pickup database of the logic database in `folder` is.
pub fn path_beside(folder: &Path) -> PathBuf {
    parent(folder).join("pickup_database").join("pickup-database.json")
}

impl Launcher {
    pub fn resources(self) -> [ResourceId; 3] {
        [self.by, self.ammunition, self.reserve]
    }

    pub fn involves(self, resource: ResourceId) -> bool {
        self.resources().contains(&resource)
    }
}

impl Pickup {
    pub fn amount(&self, resource: ResourceId) -> i32 {
        self.gives.iter().find(|&&(given, _)| given == resource).map_or(0, |&(_, amount)| amount)
    }

    pub fn can_give(&self, resource: ResourceId) -> bool {
        self.amount(resource) != 0 || self.stages.contains(&resource)
    }

    /// The launcher that holds back this pickup's `resource`, if any does.
    pub fn held_back(&self, resource: ResourceId) -> Option<Launcher> {
        self.launcher.filter(|launcher| !self.unlocks && launcher.ammunition == resource)
    }

    /// Collects one copy.
    pub fn add_to(&self, held: &mut IndexVec<ResourceId, i32>) {
        let stage = self.stages.iter().find(|&&stage| held[stage] == 0).or(self.stages.last());
        let locked = self.launcher.is_some_and(|launcher| held[launcher.by] == 0);
        for (resource, amount) in stage.map(|&stage| (stage, 1)).into_iter().chain(self.gives.iter().copied()) {
            let into = self.held_back(resource).filter(|_| locked).map_or(resource, |launcher| launcher.reserve);
            held[into] = held[into].saturating_add(amount).max(0);
        }
        if let Some(launcher) = self.launcher.filter(|_| self.unlocks) {
            let released = std::mem::take(&mut held[launcher.reserve]);
            held[launcher.ammunition] = held[launcher.ammunition].saturating_add(released);
        }
    }
}

impl Pickups {
    /// Looks up the pickups of `seed` in the pickup database `text`.
    pub fn read(text: &str, seed: &Seed, catalogue: &Catalogue, reading: &Reading) -> Result<Self, Problem> {
        let database: Database = json::parse(text, reading)?;
        let lookup = Lookup { database: &database, preset: &seed.preset, catalogue, reading };
        let mut pickups = Self::default();
        for name in seed.world.starting_equipment.pickups.iter().filter(|name| ***name != *"Nothing") {
            let (mut pickup, needs_launcher) = lookup.pickup(name)?;
            // The preset can free starting ammunition from its launcher, but not that which is found.
            if !needs_launcher && !pickup.unlocks && pickup.launcher.take().is_some() {
                pickup.name.push_str(" (starting)");
            }
            let id = pickups.intern(pickup);
            pickups.starting.push(id);
        }
        for placed in &seed.world.locations {
            if placed.owner != 0 {
                let message = format!("this pickup is for world {}, but the seed has one world", placed.owner);
                return Err(Problem::error("multiworld", json::span(&placed.pickup, reading), message)
                    .help("in a game of one world, every `owner` is 0"));
            }
            let is_empty = *placed.pickup == *"Nothing";
            let id = if is_empty { None } else { Some(pickups.intern(lookup.pickup(&placed.pickup)?.0)) };
            pickups.placed.push(id);
        }
        for (name, state) in seed.preset.standard_pickup_configuration.pickups_state.iter() {
            if state.include_copy_in_original_location
                && let Some(definition) = database.standard_pickups.get(name)
            {
                pickups.original.extend(&definition.original_locations);
            }
        }
        Ok(pickups)
    }

    fn intern(&mut self, pickup: Pickup) -> PickupId {
        self.kinds.position(|known| known.name == pickup.name).unwrap_or_else(|| self.kinds.push(pickup))
    }
}

struct Lookup<'a> {
    database: &'a Database<'a>,
    preset: &'a Preset<'a>,
    catalogue: &'a Catalogue<'a>,
    reading: &'a Reading,
}

impl Lookup<'_> {
    /// The pickup called `name`, and whether the preset has its ammunition need a launcher.
    fn pickup(&self, name: &str) -> Result<(Pickup, bool), Problem> {
        let Database { standard_pickups, ammo_pickups, generated_pickups } = self.database;
        let ammo_states = &self.preset.ammo_pickup_configuration.pickups_state;
        if let Some(definition) = standard_pickups.get(name) {
            let state = self.preset.standard_pickup_configuration.pickups_state.get(name);
            let mut pickup = self.define(name, definition, state.map_or(&[], |state| &state.included_ammo), &[])?;
            let same_ammo =
                |other: &&Definition| other.ammo.iter().map(|a| &**a).eq(definition.ammo.iter().map(|a| &**a));
            let expansion =
                ammo_states.iter().find_map(|(name, state)| Some((ammo_pickups.get(name).filter(same_ammo)?, state)));
            let Some((expansion, state)) = expansion else { return Ok((pickup, true)) };
            pickup.launcher = self.launcher(expansion)?;
            return Ok((pickup, state.requires_main_item != Some(false)));
        }
        if let Some(definition) = ammo_pickups.get(name) {
            let state = ammo_states.get(name);
            let mut pickup = self.define(name, definition, state.map_or(&[], |state| &state.ammo_count), &[])?;
            pickup.launcher = self.launcher(definition)?;
            return Ok((pickup, state.is_none_or(|state| state.requires_main_item != Some(false))));
        }
        for (group, definition) in generated_pickups.iter() {
            if let Some(blanks) = filled_blanks(definition.name_template.as_deref().unwrap_or(group), name) {
                return Ok((self.define(name, definition, &[], &blanks)?, true));
            }
        }
        let known = standard_pickups.keys().chain(ammo_pickups.keys());
        Err(json::unknown("unknown-item", "pickup", name, known, self.reading).help(super::SAME_VERSION))
    }

    fn define(
        &self,
        name: &str,
        definition: &Definition,
        amounts: &[i32],
        blanks: &[(&str, &str)],
    ) -> Result<Pickup, Problem> {
        let span = json::span(name, self.reading);
        if amounts.len() != definition.ammo.len() {
            let message = format!("the preset must give `{name}` {} amount(s) of ammunition", definition.ammo.len());
            return Err(Problem::error("missing-key", span, message).help(super::SAME_VERSION));
        }
        let item = |written: &str| {
            let filled = blanks.iter().fold(written.to_owned(), |text, (blank, word)| text.replace(blank, word));
            // Only the text as written has a position.
            let found = self.catalogue.item(if blanks.is_empty() { written } else { &filled }, self.reading);
            found.map_err(|problem| Problem { span: problem.span.or(span), ..problem })
        };
        let mut stages = definition.progression.iter().map(|stage| item(stage)).collect::<Result<Vec<_>, _>>()?;
        let mut gives: Vec<(ResourceId, i32)> = Vec::new();
        if let [only] = stages[..] {
            gives.push((only, 1));
            stages.clear();
        }
        let additional = definition.additional_resources.iter().map(|(resource, amount)| (resource, amount));
        for (resource, &amount) in definition.ammo.iter().zip(amounts).chain(additional) {
            let resource = item(resource)?;
            match gives.iter_mut().find(|(given, _)| *given == resource) {
                Some((_, total)) => *total = total.saturating_add(amount),
                None => gives.push((resource, amount)),
            }
        }
        gives.retain(|&(_, amount)| amount != 0);
        let major = definition.preferred_location_category == Some(Category::Major);
        let unlocks = definition.unlocks_ammo;
        Ok(Pickup { name: name.to_owned(), span, major, stages, gives, launcher: None, unlocks })
    }

    fn launcher(&self, expansion: &Definition) -> Result<Option<Launcher>, Problem> {
        let (Some(by), Some(ammunition), Some(reserve)) =
            (&expansion.unlocked_by, expansion.ammo.first(), &expansion.temporary)
        else {
            return Ok(None);
        };
        let [by, ammunition, reserve] = [by, ammunition, reserve].map(|name| self.catalogue.item(name, self.reading));
        let launcher = Launcher { by: by?, ammunition: ammunition?, reserve: reserve? };
        Ok((launcher.reserve != launcher.ammunition).then_some(launcher))
    }
}

/// Each blank of `template`, such as `{i}`, and what stands for it in `name`. `None` if `name` does not fit. A blank
/// other than the last takes as little as it can.
fn filled_blanks<'t>(template: &'t str, name: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let fixed_start = |text: &'t str| text.split_at(text.find('{').unwrap_or(text.len()));
    let (prefix, mut template) = fixed_start(template);
    let mut name = name.strip_prefix(prefix)?;
    let mut blanks = Vec::new();
    while !template.is_empty() {
        let (blank, after) = template.split_at(template.find('}')? + 1);
        let (fixed, rest) = fixed_start(after);
        let word;
        (word, name) = if rest.is_empty() { (name.strip_suffix(fixed)?, "") } else { name.split_once(fixed)? };
        blanks.push((blank, word));
        template = rest;
    }
    name.is_empty().then_some(blanks)
}
