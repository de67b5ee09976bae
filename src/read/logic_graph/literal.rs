//! Values written as plain YAML, and the declarations that give them types.

use super::{Game, keys};
use crate::model::{AreaId, NONE, SpotId};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type, Unlisted, Words};
use crate::read::yaml::{Entry, Node, Style};

const NO_SPOT: &str = "SpotId::None";
const TYPES: [&str; 7] = ["bool", "int", "str", "Item", "SpotId", "AreaId", "RegionId"];

/// An entry of `context` or `settings`.
pub struct Declaration {
    pub kind: Type,
    pub default: i32,
    pub max: Option<i32>,
}

impl<'a> Game<'a> {
    /// `owner` is how messages name what is declared. `first_value` types it if nothing else does.
    pub(super) fn declaration(
        &mut self,
        entry: &Entry,
        owner: &str,
        first_value: Option<&Node>,
    ) -> Option<Declaration> {
        let Some(map) = entry.value.as_map() else {
            let problem = entry.value.wrong_type(&format!("the declaration of `{owner}`"), "a mapping");
            self.report(problem.help("write `type: bool`, `max: 100` or `opts: [a, b]` under it"));
            return None;
        };
        let reported = self.reading.problems.len();
        map.check_keys(&keys::DECLARATION, "a declaration", self.reading);
        let max = map.get("max").and_then(|max| max.integer("`max`", self.reading));
        let options = map.get("opts").map(|options| options.list("`opts`", self.reading)).unwrap_or_default();
        let value = first_value.or(map.get("default"));
        let kind = match (map.get("type"), options.first().or(value)) {
            (Some(name), _) => self.named_type(name, owner)?,
            (None, _) if map.get("max").is_some() => Type::Integer,
            (None, Some(example)) => self.type_of(example, owner)?,
            (None, None) if self.reading.problems.len() > reported => return None,
            (None, None) => {
                let message = format!("`{owner}` needs one of `type`, `max`, `opts` and `default`");
                self.report(Problem::error("missing-key", entry.key.span, message));
                return None;
            }
        };
        if let Type::Word(words) = kind
            && !self.holds_items(kind)
        {
            options.iter().for_each(|option| _ = self.literal(option, kind, None));
            if !options.is_empty() {
                self.rules.words[words].unlisted = Unlisted::AddAndWarn;
            } else if value.is_none() {
                self.rules.words[words].find_or_add("");
            }
        }
        Some(Declaration { kind, default: value.and_then(|value| self.initial(value, kind)).unwrap_or(0), max })
    }

    fn named_type(&mut self, node: &Node, owner: &str) -> Option<Type> {
        match node.text("`type`", self.reading)? {
            "bool" | "boolean" => Some(Type::Flag),
            "int" | "integer" | "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => Some(Type::Integer),
            "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Some(Type::Integer),
            "str" | "string" | "enum" => Some(self.new_words(owner)),
            "SpotId" => Some(Type::Spot),
            "AreaId" => Some(Type::Area),
            "RegionId" => Some(Type::Region),
            "Item" => Some(self.item_words()),
            other => {
                let problem = Problem::error("unknown-type", node.span, format!("no type `{other}`"));
                self.report(problem.suggesting(other, TYPES).help(format!("the types are `{}`", TYPES.join("`, `"))));
                None
            }
        }
    }

    /// The type of a variable or datum whose first value is `node`.
    pub(super) fn type_of(&mut self, node: &Node, owner: &str) -> Option<Type> {
        let text = node.text(&format!("the value of `{owner}`"), self.reading)?;
        // A value may be written as in Rust, with its type.
        match text.split_once("::") {
            Some(("Item", _)) => return Some(self.item_words()),
            Some(("SpotId", _)) => return Some(Type::Spot),
            Some(("AreaId", _)) => return Some(Type::Area),
            Some(("RegionId", _)) => return Some(Type::Region),
            _ => {}
        }
        Some(match text.matches('>').count() {
            // These are YAML 1.1 files, in which `yes` and `off` are booleans too.
            0 if node.style == Style::Plain && Node::parse_boolean(text).is_some() => Type::Flag,
            0 if node.as_number().is_some() => Type::Integer,
            0 => self.new_words(owner),
            1 => Type::Area,
            _ => Type::Spot,
        })
    }

    fn new_words(&mut self, owner: &str) -> Type {
        let words = Words { owner: owner.into(), options: Vec::new(), default: 0, unlisted: Unlisted::Add };
        Type::Word(self.rules.words.push(words))
    }

    /// An item is held as a word, its name. All that hold one share their words, and the first of those is no item.
    fn item_words(&mut self) -> Type {
        let words =
            || Words { owner: "Item".into(), options: vec!["None".into()], default: 0, unlisted: Unlisted::Add };
        Type::Word(*self.rules.item_words.get_or_insert_with(|| self.rules.words.push(words())))
    }

    fn holds_items(&self, kind: Type) -> bool {
        self.rules.item_words.is_some_and(|words| kind == Type::Word(words))
    }

    /// The place whose name in logic-graph's generated code is `name`, as in `SpotId::Region__Area__Spot`.
    fn place_in_rust(&mut self, name: &str, kind: Type, node: &Node) -> Option<i32> {
        let mut named = self.table.places.iter().filter(|(key, _)| key.replace('>', "__") == name);
        let value = named.find_map(|(_, &symbol)| match (symbol, kind) {
            (Symbol::Spot(spot), Type::Spot) => Some(spot.to_value()),
            (Symbol::Area(area), Type::Area | Type::Region) if self.is_region(area) == (kind == Type::Region) => {
                Some(area.to_value())
            }
            _ => None,
        });
        if value.is_none() && self.table.complete {
            self.report(Problem::error(
                "unknown-place",
                node.span,
                format!("no place `{name}` of the kind that is wanted"),
            ));
        }
        value
    }

    /// A first value, which for a word is also what `$default` means.
    pub(super) fn initial(&mut self, node: &Node, kind: Type) -> Option<i32> {
        let value = self.literal(node, kind, None)?;
        if let Type::Word(words) = kind
            && !self.holds_items(kind)
        {
            self.rules.words[words].default = value;
        }
        Some(value)
    }

    /// The value of `node`. The name of a place may be relative to `from`.
    pub(super) fn literal(&mut self, node: &Node, kind: Type, from: Option<AreaId>) -> Option<i32> {
        let in_rust = node.as_str().and_then(|text| text.split_once("::"));
        match kind {
            Type::Flag => node.boolean("this value", self.reading).map(i32::from),
            Type::Integer => node.integer("this value", self.reading),
            Type::Spot if node.as_str() == Some(NO_SPOT) || node.is_null() => Some(NONE),
            Type::Spot | Type::Area | Type::Region if let Some(("SpotId" | "AreaId" | "RegionId", name)) = in_rust => {
                self.place_in_rust(name, kind, node)
            }
            Type::Word(id) if let Some(("Item", name)) = in_rust => Some(self.rules.words[id].find_or_add(name)),
            Type::Region => self.area_named(node, None).map(AreaId::to_value),
            Type::Spot => self.spot_named(node, from).map(SpotId::to_value),
            Type::Area => {
                let region = from.map(|area| self.graph.areas[area].parent.unwrap_or(area));
                self.area_named(node, region).map(AreaId::to_value)
            }
            Type::Word(id) => {
                let (word, words) = (node.text("this value", self.reading)?, &self.rules.words[id]);
                if words.unlisted != Unlisted::Add && words.find(word).is_none() {
                    let message = format!("`{}` has no option `{word}`", words.owner);
                    let known = words.options.iter().map(String::as_str);
                    self.report(Problem::warning("unknown-word", node.span, message).suggesting(word, known));
                }
                Some(self.rules.words[id].find_or_add(word))
            }
        }
    }
}
