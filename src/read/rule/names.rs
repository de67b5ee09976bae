//! What a reader tells the rule language about its game.

use crate::model::{AreaId, DatumId, EffectId, FlagId, Graph, ItemId, LocationId, SettingId, SpotId, VarId, VarKind};

/// The names in scope where a rule is written. `^position`, `^newpos` and the built-in functions are always known.
pub trait Names {
    /// `in_helper` is set while a helper's body is read: it is read once for all its callers, so it sees no local names.
    fn find(&self, namespace: Namespace, name: &str, in_helper: bool) -> Option<Symbol>;

    /// Every name of `namespace`, in any order, to choose a suggestion from.
    fn all(&self, namespace: Namespace, graph: &Graph) -> Vec<String>;

    /// The most copies of `item` that rules can see, if the format forgets the rest.
    fn visible_copies(&self, _item: ItemId) -> Option<u32> {
        None
    }

    /// What `$reset_area` and `$reset_region` do to `area`.
    fn reset(&self, _area: AreaId) -> EffectId {
        EffectId::NOTHING
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// Items and settings, bare or in single quotes.
    Bare,
    /// Variables and data, without the `^`.
    Reference,
    /// Spots, areas, locations and marks, without the backquotes.
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Item(ItemId),
    Setting(SettingId, Type),
    Variable(VarId, Type),
    Datum(DatumId, Type),
    Spot(SpotId),
    Area(AreaId),
    Location(LocationId),
    /// A flag that is no location's.
    Mark(FlagId),
    /// Declared with a mistake that is already reported, so its uses report nothing more.
    Broken,
}

/// What an integer of the model stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Flag,
    Integer,
    Word(WordsId),
    Spot,
    /// The innermost area of some spot.
    Area,
    /// The outermost area of some spot.
    Region,
}

impl Type {
    /// The model's name for it. [`Rules::list_words`](super::Rules::list_words) fills in a word's options.
    pub fn stored(self) -> VarKind {
        match self {
            Self::Flag => VarKind::Flag,
            Self::Integer => VarKind::Integer { max: None },
            Self::Word(_) => VarKind::Word(Vec::new()),
            Self::Spot => VarKind::Spot,
            Self::Area | Self::Region => VarKind::Area,
        }
    }
}

index_vec::define_index_type! { pub struct WordsId = u32; }

/// The words that a variable, setting or datum can hold. A word's value is its index.
#[derive(Clone, Debug)]
pub struct Words {
    /// How messages name what holds them, as in `^size`.
    pub owner: String,
    pub options: Vec<String>,
    /// The value of `$default`.
    pub default: i32,
    pub unlisted: Unlisted,
}

/// What happens when a rule uses a word that is not among the options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlisted {
    Refuse,
    AddAndWarn,
    Add,
}

impl Words {
    /// The value of `word`, or else of an option that is the same in CamelCase.
    pub fn find(&self, word: &str) -> Option<i32> {
        let loosely = || {
            let camel = camel_case(word);
            self.options.iter().position(|option| camel_case(option) == camel)
        };
        self.options.iter().position(|option| option == word).or_else(loosely).map(|index| index as i32)
    }

    pub fn admits(&self, word: &str) -> bool {
        self.unlisted == Unlisted::Add || self.find(word).is_some()
    }

    pub fn find_or_add(&mut self, word: &str) -> i32 {
        self.find(word).unwrap_or_else(|| {
            self.options.push(word.into());
            self.options.len() as i32 - 1
        })
    }
}

/// `main_save` and `main save` become `MainSave`.
pub fn camel_case(text: &str) -> String {
    let mut camel = String::with_capacity(text.len());
    for mut part in text.split(['_', ' ', '-']).map(str::chars) {
        camel.extend(part.next().into_iter().flat_map(char::to_uppercase).chain(part));
    }
    camel
}
