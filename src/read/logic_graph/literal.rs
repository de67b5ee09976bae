//! Values written as plain YAML, and the declarations that give them types.

use super::{Game, keys};
use crate::model::{AreaId, NONE, SpotId};
use crate::read::Problem;
use crate::read::rule::{Type, Unlisted, Words};
use crate::read::yaml::{Entry, Node, Style};

const NO_SPOT: &str = "SpotId::None";
const TYPES: [&str; 5] = ["bool", "int", "str", "SpotId", "AreaId"];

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
        if let Type::Word(words) = kind {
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
            "int" | "integer" | "i8" | "i16" | "i32" | "u8" | "u16" | "u32" => Some(Type::Integer),
            "str" | "string" | "enum" => Some(self.new_words(owner)),
            "SpotId" => Some(Type::Spot),
            "AreaId" => Some(Type::Area),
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
        Some(match text.matches('>').count() {
            // These are YAML 1.1 files, in which `yes` and `off` are booleans too.
            0 if node.style == Style::Plain && Node::parse_boolean(text).is_some() => Type::Flag,
            0 if node.as_number().is_some() => Type::Integer,
            0 if text != NO_SPOT => self.new_words(owner),
            1 => Type::Area,
            _ => Type::Spot,
        })
    }

    fn new_words(&mut self, owner: &str) -> Type {
        let words = Words { owner: owner.into(), options: Vec::new(), default: 0, unlisted: Unlisted::Add };
        Type::Word(self.rules.words.push(words))
    }

    /// A first value, which for a word is also what `$default` means.
    pub(super) fn initial(&mut self, node: &Node, kind: Type) -> Option<i32> {
        let value = self.literal(node, kind, None)?;
        if let Type::Word(words) = kind {
            self.rules.words[words].default = value;
        }
        Some(value)
    }

    /// The value of `node`. The name of a place may be relative to `from`.
    pub(super) fn literal(&mut self, node: &Node, kind: Type, from: Option<AreaId>) -> Option<i32> {
        match kind {
            Type::Flag => node.boolean("this value", self.reading).map(i32::from),
            Type::Integer => node.integer("this value", self.reading),
            Type::Spot if node.as_str() == Some(NO_SPOT) || node.is_null() => Some(NONE),
            Type::Spot => self.spot_named(node, from).map(SpotId::to_value),
            Type::Area | Type::Region => {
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
