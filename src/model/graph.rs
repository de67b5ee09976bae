//! The whole game: its places, its things, where play starts and how it is won.

use index_vec::IndexVec;

use super::{
    AreaId, DatumId, Effect, EffectId, Exprs, FlagId, ItemId, LocationId, Lock, LockId, Part, PlacementLimits, RuleId,
    SettingId, Sources, Span, SpotId, Step, StepId, StepKind, Value, ValueId, VarId, WrittenRules,
};

#[derive(Clone, Debug)]
pub struct Graph {
    pub name: String,
    pub sources: Sources,
    pub exprs: Exprs,
    pub written: WrittenRules,
    pub areas: IndexVec<AreaId, Area>,
    pub spots: IndexVec<SpotId, Spot>,
    pub steps: IndexVec<StepId, Step>,
    /// The steps that have no `from`.
    pub anywhere: Vec<StepId>,
    pub locations: IndexVec<LocationId, Location>,
    pub locks: IndexVec<LockId, Lock>,
    /// What each flag is called.
    pub flags: IndexVec<FlagId, String>,
    pub items: IndexVec<ItemId, Item>,
    pub variables: IndexVec<VarId, Variable>,
    pub settings: IndexVec<SettingId, Setting>,
    pub data: IndexVec<DatumId, Datum>,
    pub start: Start,
    /// Where play can begin or arrive when the game is set up otherwise. Only `check` looks at these.
    pub other_entries: Vec<SpotId>,
    /// A play wins in any state where this holds. It must cost nothing.
    pub goal: RuleId,
    /// Where the game is saved. Saving and reloading are no steps: this only tells one kind of trap from another.
    pub saves: Vec<SavePoint>,
    /// Pickups that cannot be walked past. The rules of the other steps see to that; to a logic test these count as moving.
    pub forced: Vec<StepId>,
    /// The variable that pays a rule's cost. Without one, harm is free.
    pub health: Option<VarId>,
    /// Holds while the player has not run out of something that they cannot do without. It is part of every goal.
    pub alive: RuleId,
    /// Whether a step needs only the upfront part of its price at hand.
    pub overdraft: bool,
    pub withholding: Withholding,
    /// Items that the user has ruled out.
    pub without: Vec<ItemId>,
    /// Items that are yet to be placed.
    pub pool: Vec<(ItemId, u32)>,
    pub placement: PlacementLimits,
    /// Whether this is a randomizer's logic alone, so that where its pickups lie means nothing.
    pub lacks_seed: bool,
    /// Whether the settings other than tricks come with a seed, so that no answer tries changing one.
    pub seed_fixes_settings: bool,
    /// What a reader had to assume, for every answer to repeat ("pickup nodes hold nothing").
    pub assumptions: Vec<String>,
    /// Ways to lose the real game that these files cannot show. No such game is called safe.
    pub not_modelled: Vec<String>,
    /// Tricks that the user has said the player cannot do. None of them is a way out of a trap.
    pub ruled_out_tricks: Vec<SettingId>,
    /// Whether a logic test that says "cannot" holds against actions, as well as against exits and warps.
    pub tests_include_actions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavePoint {
    Spot(SpotId),
    Step(StepId),
}

/// What it means to do without a copy of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withholding {
    /// The step that would give it cannot be taken.
    StepRefused,
    /// The step is taken and that copy is not gained.
    GivesNothing,
}

/// The spots of one innermost area, or one spot that lies in none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Room {
    Area(AreaId),
    Spot(SpotId),
}

/// A group of spots. Areas nest: a floor in a dungeon, a room in a region.
#[derive(Clone, Debug)]
pub struct Area {
    pub name: String,
    pub parent: Option<AreaId>,
    /// Runs on a move from outside the area to inside it, outer areas first.
    pub on_entry: EffectId,
}

#[derive(Clone, Debug)]
pub struct Spot {
    /// The full name.
    pub name: String,
    /// The innermost area.
    pub area: Option<AreaId>,
    /// Runs on a move from another spot, after the hooks of its areas.
    pub on_entry: EffectId,
    pub coord: Option<[f32; 2]>,
    /// The steps that start here. [`Graph::add_step`] keeps this up to date.
    pub steps: Vec<StepId>,
    pub span: Option<Span>,
}

/// Something that can be visited once, by any one of its steps.
#[derive(Clone, Debug)]
pub struct Location {
    /// The full name; with several steps, the name of one of them.
    pub name: String,
    pub role: LocationRole,
    pub item: Option<ItemId>,
    /// Set once it is visited.
    pub flag: FlagId,
    /// [`Graph::add_step`] keeps this up to date.
    pub steps: Vec<StepId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocationRole {
    /// Holds a pickup, or could. Gives nothing when the question is what an inventory reaches.
    Check,
    /// Always gives the same thing, and is listed among the locations.
    Event,
    /// As an event, but the format does not count it as a location, so no answer lists it.
    Automatic,
}

/// Something counted, and never lost.
///
/// A pickup that gives other things (a bundle, a progressive item, ammunition behind a launcher) is one item, and
/// readers write each resource that rules test as a sum over the pickups that give it. What-ifs and formulas are then
/// about pickups, and the engine needs no second kind of counter.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub kind: ItemKind,
    /// A pickup that rules name and the author has yet to place. Formulas range over it, but answers do not list it.
    pub is_only_named: bool,
    /// Runs each time a copy is gained.
    pub collect: EffectId,
    pub span: Option<Span>,
}

impl Item {
    pub fn has_effect(&self) -> bool {
        self.collect != EffectId::NOTHING
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Pickup,
    /// A switch, a wall, a boss: fixed in place.
    Event,
    /// Several copies or items that lie in one location. Its `collect` effect gives them, and answers list only those.
    Bundle,
    /// An event that a reader made up. No answer names it.
    Hidden,
    /// A thing that rules count but that this game hands out only inside other pickups, or not at all. A user can
    /// still start with it; answers list it only then.
    Resource,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Without the `^`.
    pub name: String,
    pub kind: VarKind,
    pub start: i32,
    pub span: Option<Span>,
}

/// What the integer in a variable, a setting or a datum stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VarKind {
    Flag,
    /// With a `max`, each assignment is clamped to between 0 and it. Paying a price is no assignment.
    Integer {
        max: Option<ValueId>,
    },
    Word(Vec<String>),
    Spot,
    Area,
}

impl VarKind {
    pub fn max(&self) -> Option<ValueId> {
        match *self {
            Self::Integer { max } => max,
            _ => None,
        }
    }
}

/// A number that is fixed for a run.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub kind: VarKind,
    pub value: i32,
    /// For a trick, its highest level: 1 if it is only on or off.
    pub trick: Option<i32>,
}

/// A constant for each spot.
#[derive(Clone, Debug)]
pub struct Datum {
    pub name: String,
    pub kind: VarKind,
    pub values: IndexVec<SpotId, i32>,
    /// Its value at no spot.
    pub default: i32,
}

impl Datum {
    pub fn at(&self, spot: i32) -> i32 {
        SpotId::from_value(spot).and_then(|spot| self.values.get(spot).copied()).unwrap_or(self.default)
    }
}

/// Where play begins. Variables carry their own starting values, and no entry hook runs.
#[derive(Clone, Debug)]
pub struct Start {
    pub spot: SpotId,
    /// Starting items. All are added, and then their `collect` effects run, once a copy, in the order of their ids.
    pub have: Vec<(ItemId, u32)>,
    /// Items gained before the question was asked. Their effects are over, and no what-if takes them away.
    pub held: Vec<(ItemId, u32)>,
    pub flags: Vec<FlagId>,
}

impl Graph {
    pub fn room_of(&self, spot: SpotId) -> Room {
        self.spots[spot].area.map_or(Room::Spot(spot), Room::Area)
    }

    /// A game with nothing in it. It needs at least its starting spot before it can be played.
    pub fn new(name: String, withholding: Withholding) -> Self {
        Self {
            name,
            sources: Sources::default(),
            exprs: Exprs::default(),
            written: WrittenRules::default(),
            areas: IndexVec::new(),
            spots: IndexVec::new(),
            steps: IndexVec::new(),
            anywhere: Vec::new(),
            locations: IndexVec::new(),
            locks: IndexVec::new(),
            flags: IndexVec::new(),
            items: IndexVec::new(),
            variables: IndexVec::new(),
            settings: IndexVec::new(),
            data: IndexVec::new(),
            start: Start { spot: SpotId::new(0), have: Vec::new(), held: Vec::new(), flags: Vec::new() },
            other_entries: Vec::new(),
            goal: RuleId::FALSE,
            saves: Vec::new(),
            forced: Vec::new(),
            health: None,
            alive: RuleId::TRUE,
            overdraft: false,
            withholding,
            without: Vec::new(),
            pool: Vec::new(),
            placement: PlacementLimits::default(),
            lacks_seed: false,
            seed_fixes_settings: false,
            assumptions: Vec::new(),
            not_modelled: Vec::new(),
            ruled_out_tricks: Vec::new(),
            tests_include_actions: false,
        }
    }

    pub fn add_spot(&mut self, name: String, area: Option<AreaId>, span: Option<Span>) -> SpotId {
        self.spots.push(Spot { name, area, on_entry: EffectId::NOTHING, coord: None, steps: Vec::new(), span })
    }

    pub fn add_item(&mut self, name: String, kind: ItemKind, span: Option<Span>) -> ItemId {
        self.items.push(Item { name, kind, is_only_named: false, collect: EffectId::NOTHING, span })
    }

    /// A location with a flag of its own and, as yet, no step that visits it.
    pub fn add_location(&mut self, name: String, role: LocationRole, item: Option<ItemId>) -> LocationId {
        let flag = self.flags.push(name.clone());
        self.locations.push(Location { name, role, item, flag, steps: Vec::new() })
    }

    pub fn add_step(&mut self, step: Step) -> StepId {
        let id = self.steps.next_idx();
        match step.from {
            Some(spot) => self.spots[spot].steps.push(id),
            None => self.anywhere.push(id),
        }
        if let Some(location) = step.location() {
            self.locations[location].steps.push(id);
        }
        self.steps.push(step)
    }

    /// Gives a setting the value that the user chose. To choose 0 for a trick is to rule it out.
    pub fn choose_setting(&mut self, setting: SettingId, value: i32) {
        self.settings[setting].value = value;
        self.ruled_out_tricks.retain(|&other| other != setting);
        if value == 0 && self.settings[setting].trick.is_some() {
            self.ruled_out_tricks.push(setting);
        }
    }

    /// Chooses `level` for every trick, or its highest if that is lower.
    pub fn choose_every_trick(&mut self, level: i32) {
        for setting in self.settings.indices() {
            if let Some(highest) = self.settings[setting].trick {
                self.choose_setting(setting, level.min(highest));
            }
        }
    }

    /// The item that `step` gives, if it visits a location.
    pub fn item_of(&self, step: &Step) -> Option<ItemId> {
        match step.kind {
            StepKind::Location { location, instead } => instead.or(self.locations[location].item),
            _ => None,
        }
    }

    /// The items in a bundle, or else `item` itself.
    pub fn unpacked(&self, item: ItemId) -> Vec<ItemId> {
        if self.items[item].kind != ItemKind::Bundle {
            return vec![item];
        }
        let given = |part: Part| match part {
            Part::Effect(effect) if let Effect::Collect(item) = self.exprs[effect] => Some(item),
            _ => None,
        };
        self.exprs.parts([Part::Effect(self.items[item].collect)]).into_iter().filter_map(given).collect()
    }

    /// The locations that answers list, less those that are visited already at the start.
    pub fn locations_to_visit(&self) -> impl Iterator<Item = LocationId> + '_ {
        self.locations.indices().filter(|&id| {
            let location = &self.locations[id];
            location.role != LocationRole::Automatic && !self.start.flags.contains(&location.flag)
        })
    }

    /// How many copies of each item the locks have taken whose flags are set.
    pub fn keys_spent(&self, is_set: impl Fn(FlagId) -> bool) -> IndexVec<ItemId, u32> {
        let mut spent: IndexVec<ItemId, u32> = self.items.iter().map(|_| 0).collect();
        for lock in self.locks.iter().filter(|lock| is_set(lock.flag)) {
            lock.key.into_iter().for_each(|key| spent[key] = spent[key].saturating_add(lock.keys));
        }
        spent
    }

    /// What a lock takes, as a graph file spells it: `Key`, or `Key{3}`.
    pub fn keys_of(&self, lock: &Lock) -> Option<String> {
        let name = &self.items[lock.key?].name;
        Some(if lock.keys == 1 { name.clone() } else { format!("{name}{{{}}}", lock.keys) })
    }

    /// The areas that contain `spot`, innermost first.
    pub fn areas_of(&self, spot: SpotId) -> impl Iterator<Item = AreaId> + '_ {
        std::iter::successors(self.spots[spot].area, |&area| self.areas[area].parent)
    }

    pub fn is_within(&self, spot: SpotId, area: AreaId) -> bool {
        self.areas_of(spot).any(|outer| outer == area)
    }

    /// The expressions that decide whether `step` is legal and where it leads.
    pub fn conditions_of<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = Part> + 'a {
        let lock_prices = step.lock.into_iter().flat_map(|lock| &self.locks[lock].prices);
        let amounts = step.prices.iter().chain(lock_prices).flat_map(|price| [Some(price.amount), price.upfront]);
        amounts.chain([step.to]).flatten().map(Part::Value).chain([Part::Rule(step.req)])
    }

    /// A step's own effects, and the entry hooks on the way between two spots. Without `from`, every area is entered.
    pub fn effects_of(
        &self,
        step: &Step,
        from: Option<SpotId>,
        to: Option<SpotId>,
    ) -> impl Iterator<Item = EffectId> + use<'_> {
        let hooks = to.into_iter().flat_map(move |to| {
            let entered =
                self.areas_of(to).take_while(move |&area| from.is_none_or(|from| !self.is_within(from, area)));
            entered.map(|area| self.areas[area].on_entry).chain([self.spots[to].on_entry])
        });
        hooks.chain([step.before, step.effect, step.after]).filter(|&effect| effect != EffectId::NOTHING)
    }

    /// `None` for constants, and choices between them, which are whatever their use needs.
    pub fn kind_of(&self, value: ValueId) -> Option<&VarKind> {
        match self.exprs[value] {
            Value::Const(_) => None,
            Value::Var(var) => Some(&self.variables[var].kind),
            Value::Setting(setting) => Some(&self.settings[setting].kind),
            Value::Datum(datum, _) => Some(&self.data[datum].kind),
            Value::Position | Value::Destination => Some(&VarKind::Spot),
            Value::Count(_) | Value::Arith(..) => Some(&VarKind::Integer { max: None }),
            Value::If(_, then, otherwise) => self.kind_of(then).or_else(|| self.kind_of(otherwise)),
        }
    }

    /// Every expression that can decide what play may do or whether it wins.
    pub fn roots(&self) -> impl Iterator<Item = Part> + '_ {
        let usable = self.steps.iter().filter(|step| step.req != RuleId::FALSE);
        (usable.flat_map(|step| self.conditions_of(step)))
            .chain(self.effects().map(Part::Effect))
            .chain(self.variables.iter().filter_map(|variable| variable.kind.max()).map(Part::Value))
            .chain([Part::Rule(self.goal)])
    }

    /// Every effect that anything in the game can run: steps, entry hooks and items.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> + '_ {
        (self.steps.iter().flat_map(|step| [step.before, step.effect, step.after]))
            .chain(self.areas.iter().map(|area| area.on_entry))
            .chain(self.spots.iter().map(|spot| spot.on_entry))
            .chain(self.items.iter().map(|item| item.collect))
            .filter(|&effect| effect != EffectId::NOTHING)
    }
}
