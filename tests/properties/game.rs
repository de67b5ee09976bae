//! A game as plain data. Everything is an index into one of [`Game`]'s lists, and play starts at spot 0.

#[derive(Clone, Debug, Default)]
pub struct Game {
    pub areas: Vec<Area>,
    pub spots: Vec<Spot>,
    pub steps: Vec<Step>,
    /// What each location holds. The first step that visits a location gives it its name.
    pub locations: Vec<Option<usize>>,
    pub items: Vec<Item>,
    pub variables: Vec<Variable>,
    /// The value of each boolean setting.
    pub settings: Vec<bool>,
    pub tricks: usize,
    pub helpers: Vec<Rule>,
    pub goal_at: Option<usize>,
    pub goal: Rule,
}

#[derive(Clone, Debug, Default)]
pub struct Area {
    pub parent: Option<usize>,
    pub enter: Vec<Effect>,
}

#[derive(Clone, Debug, Default)]
pub struct Spot {
    pub area: Option<usize>,
    pub enter: Vec<Effect>,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub is_event: bool,
    pub have: u8,
    pub collect: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub kind: Kind,
    /// A flag is 0 or 1, a word is its index, and a spot is its index or [`NOWHERE`].
    pub start: i16,
}

pub const NOWHERE: i16 = -1;

#[derive(Clone, Debug)]
pub enum Kind {
    Flag,
    Word { options: i16 },
    Integer { max: Number },
    Spot,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub role: Role,
    /// `None` for anywhere.
    pub at: Option<usize>,
    pub terms: Terms,
    pub key: Option<usize>,
    /// How many copies of the key it takes past the first.
    pub more_keys: usize,
    pub first_price: Vec<(usize, i16)>,
    pub to: Option<Place>,
}

#[derive(Clone, Debug, Default)]
pub enum Role {
    Exit(Back),
    Visit(usize),
    #[default]
    Action,
    /// The only thing a player can do while this variable is 0.
    OnEmpty(usize),
}

/// An exit's other direction.
#[derive(Clone, Debug)]
pub enum Back {
    None,
    Same,
    Own(Terms),
}

/// What applies every time a step is taken.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub req: Rule,
    pub price: Vec<(usize, i16)>,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Spot(usize),
    Variable(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rule {
    #[default]
    Free,
    Has(usize, u8),
    Setting(usize),
    Trick(usize),
    Helper(usize),
    /// A flag, word or spot variable has this value.
    Is(usize, i16),
    Compare(Number, &'static str, Number),
    Within(usize),
    Visited(usize),
    Not(Box<Rule>),
    And(Box<Rule>, Box<Rule>),
    Or(Box<Rule>, Box<Rule>),
    If(Box<Rule>, Box<Rule>, Box<Rule>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Const(i16),
    Variable(usize),
    Count(usize),
    /// A base, and so much more for each copy of an item.
    PerCopy(i16, i16, usize),
    /// With `+`, `-` or `*`.
    Arith(Box<Number>, char, Box<Number>),
    Min(Box<Number>, Box<Number>),
    Max(Box<Number>, Box<Number>),
    If(Box<Rule>, Box<Number>, Box<Number>),
}

#[derive(Clone, Debug)]
pub enum Effect {
    /// Gives a flag, word or spot variable this value.
    Put(usize, i16),
    /// Stores where the player stands.
    Mark(usize),
    Set(usize, Number),
    Raise(usize, Number),
    Lower(usize, Number),
    Swap(usize, usize),
    If(Rule, Vec<Effect>, Vec<Effect>),
    AddItem(usize),
    Collect(usize),
    /// Uses a location up.
    Visit(usize),
}

impl Rule {
    pub fn and(self, other: Self) -> Self {
        if self == Self::Free { other } else { Self::And(self.into(), other.into()) }
    }

    pub fn or(self, other: Self) -> Self {
        Self::Or(self.into(), other.into())
    }

    pub fn negated(self) -> Self {
        Self::Not(self.into())
    }
}

impl Terms {
    pub fn needing(req: Rule) -> Self {
        Self { req, ..Self::default() }
    }

    pub fn costing(variable: usize, amount: i16) -> Self {
        Self { price: vec![(variable, amount)], ..Self::default() }
    }

    pub fn doing(effect: Effect) -> Self {
        Self { effects: vec![effect], ..Self::default() }
    }
}

impl Game {
    pub fn item_name(&self, item: usize) -> String {
        format!("{}{item}", if self.items[item].is_event { "Event" } else { "Item" })
    }

    /// The step that names `location`. Without one the location is not in the game.
    pub fn first_visit(&self, location: usize) -> Option<usize> {
        self.steps.iter().position(|step| matches!(step.role, Role::Visit(visited) if visited == location))
    }

    /// The full name of a step that visits a location.
    pub fn visit_name(&self, step: usize) -> String {
        format!("S{} > L{step}", self.steps[step].at.expect("a location lies at a spot"))
    }

    /// Each location that is in the game, with its name.
    pub fn named_locations(&self) -> Vec<(usize, String)> {
        let named = |location: usize| Some((location, self.visit_name(self.first_visit(location)?)));
        (0..self.locations.len()).filter_map(named).collect()
    }

    /// The areas around `spot`, outermost first.
    pub fn areas_around(&self, spot: usize) -> Vec<usize> {
        let mut areas: Vec<usize> =
            std::iter::successors(self.spots[spot].area, |&area| self.areas[area].parent).collect();
        areas.reverse();
        areas
    }
}
