//! Settings and tricks: their defaults, and the values that the user gives them.

use super::context::unknown_word;
use super::{MAX_COUNT, MAX_NUMBER, Reader, keys};
use crate::model::{Setting, SettingId};
use crate::read::rule::{Symbol, Type, Unlisted, Words, is_bare_name};
use crate::read::yaml::{self, Map, Node, Style};
use crate::read::{Level, LoadOptions, Problem, has_part};

impl Reader<'_> {
    pub(super) fn declare_settings(&mut self, top: Map) {
        for entry in self.section(top, "settings") {
            let default = self.default(entry.name().trim(), &entry.value);
            self.declare_setting(&entry.key, default, None);
        }
        for part in top.get("tricks").map(Node::one_or_many).unwrap_or_default() {
            match part.as_map() {
                Some(tricks) => tricks.iter().for_each(|trick| self.declare_trick(&trick.key, &trick.value)),
                None => self.declare_setting(part, Some((0, Type::Flag)), Some(1)),
            }
        }
    }

    fn declare_trick(&mut self, key: &Node, value: &Node) {
        let Some(fields) = value.as_map() else {
            let on = !value.is_null() && value.boolean("a trick", self.reading) == Some(true);
            return self.declare_setting(key, Some((on.into(), Type::Flag)), Some(1));
        };
        fields.check_keys(keys::TRICK, "a trick", self.reading);
        let max = fields.require("max", "a trick with levels", value.head(), self.reading);
        let max = max.and_then(|max| self.number(max, "`max`", 1, MAX_COUNT)).unwrap_or(MAX_COUNT);
        let level = fields.get("level").and_then(|level| self.number(level, "`level`", 0, max)).unwrap_or(0);
        self.declare_setting(key, Some((level, Type::Integer)), Some(max));
    }

    fn declare_setting(&mut self, key: &Node, default: Option<(i32, Type)>, trick: Option<i32>) {
        let Some(name) = self.name(key, if trick.is_some() { "a trick" } else { "a setting" }) else { return };
        if !is_bare_name(name) {
            let problem = Problem::error("invalid-name", key.span, format!("a rule cannot spell `{name}`"));
            self.reading.report(problem.help("use letters, digits and `_`"));
        }
        let symbol = default.map_or(Symbol::Broken, |(value, kind)| {
            Symbol::Setting(
                self.graph.settings.push(Setting { name: name.to_owned(), kind: kind.stored(), value, trick }),
                kind,
            )
        });
        if self.scope.bare.insert(name.to_owned(), symbol).is_some() {
            self.report_duplicate(key.span, name, "a setting or a trick");
        }
    }

    /// A setting has the type of its default.
    pub(super) fn default(&mut self, name: &str, node: &Node) -> Option<(i32, Type)> {
        if let Some(fields) = node.as_map() {
            fields.check_keys(keys::WORD_SETTING, "a setting", self.reading);
            let options = fields.require("options", "a setting written as a mapping", node.head(), self.reading)?;
            let (words, value) = self.words(name.to_owned(), options, fields.get("default"))?;
            return Some((value, Type::Word(words)));
        }
        let Some(text) = node.as_str().filter(|_| !node.is_null()) else {
            self.reading.report(node.wrong_type("a setting's default", "a boolean, an integer or a word"));
            return None;
        };
        if let Some(on) = Node::parse_boolean(text).filter(|_| node.style == Style::Plain) {
            Some((on.into(), Type::Flag))
        } else if let Ok(number) = text.trim().parse() {
            Some((self.in_range(number, node.span, "a setting", -MAX_NUMBER, MAX_NUMBER)?, Type::Integer))
        } else if node.as_number().is_some() {
            Some((self.number(node, "a setting", -MAX_NUMBER, MAX_NUMBER)?, Type::Integer))
        } else {
            let words = Words { owner: name.into(), options: vec![text.into()], default: 0, unlisted: Unlisted::Add };
            Some((0, Type::Word(self.rules.words.push(words))))
        }
    }

    /// Applies `--tricks`, then `--settings`, then `--set`. It comes last, when the words that rules use are known.
    pub(super) fn override_settings(&mut self, options: &LoadOptions) {
        if let Some(level) = options.tricks {
            self.graph.choose_every_trick(level.try_into().unwrap_or(i32::MAX));
        }
        let file = options.settings.as_ref().and_then(|path| self.reading.open(path));
        if let Some(root) = file.and_then(|file| yaml::document(file, self.reading)) {
            for entry in root.map("a settings file", self.reading) {
                let setting = self.setting(entry.name().trim(), Some(&entry.key));
                if let Some((setting, text)) = setting.zip(entry.value.text("a setting's value", self.reading)) {
                    self.set(setting, text.trim(), Some(&entry.value));
                }
            }
        }
        for (typed, text) in &options.set {
            let name = self.full_name(typed.trim());
            if let Some(setting) = self.setting(&name, None) {
                self.set(setting, text.trim(), None);
            }
        }
    }

    /// On the command line a name may differ in case, or be a part that only one setting has.
    fn full_name(&self, typed: &str) -> String {
        let lower = typed.to_lowercase();
        let only = |matches: &dyn Fn(&str) -> bool| {
            let mut names = self.graph.settings.iter().map(|setting| &setting.name).filter(|name| matches(name));
            names.next().filter(|_| names.next().is_none()).cloned()
        };
        only(&|name| name == typed)
            .or_else(|| only(&|name| name.to_lowercase() == lower))
            .or_else(|| only(&|name| has_part(name, &lower)))
            .unwrap_or_else(|| typed.to_owned())
    }

    fn setting(&mut self, name: &str, at: Option<&Node>) -> Option<(SettingId, Type)> {
        match self.scope.bare.get(name) {
            Some(&Symbol::Setting(id, kind)) => return Some((id, kind)),
            Some(Symbol::Broken) => return None,
            _ => {}
        }
        let known: Vec<&str> = self.graph.settings.iter().map(|setting| setting.name.as_str()).collect();
        let help = match known[..] {
            [] => "this graph declares none".to_owned(),
            _ => format!("this graph has `{}`", known.join("`, `")),
        };
        let problem =
            Problem::error("unknown-setting", at.map(|key| key.span), format!("no setting or trick `{name}`"));
        self.reading.report(problem.suggesting(name, known).help(help));
        None
    }

    fn set(&mut self, (id, kind): (SettingId, Type), text: &str, at: Option<&Node>) {
        let number = text.parse::<i32>().ok();
        let (value, wanted) = match kind {
            Type::Word(words) => {
                let words = &mut self.rules.words[words];
                if words.find(text).is_none() {
                    // Without `options`, a word that no rule mentions is legal, but more likely a slip.
                    let level = if words.unlisted == Unlisted::Refuse { Level::Error } else { Level::Warning };
                    self.reading.report(Problem { level, ..unknown_word(words, text, at) });
                }
                self.graph.settings[id].value = words.find_or_add(text);
                return;
            }
            Type::Flag => {
                let bit = number.filter(|number| (0..=1).contains(number));
                (Node::parse_boolean(text).map(i32::from).or(bit), "`true` or `false`".to_owned())
            }
            _ => {
                let (least, most) = self.graph.settings[id].trick.map_or((-MAX_NUMBER, MAX_NUMBER), |max| (0, max));
                (
                    number.filter(|number| (least..=most).contains(number)),
                    format!("a whole number from {least} to {most}"),
                )
            }
        };
        match value {
            Some(value) => self.graph.choose_setting(id, value),
            None => {
                let message = format!("`{}` must be {wanted}, not `{text}`", self.graph.settings[id].name);
                self.reading.report(Problem::error("wrong-type", at.map(|node| node.span), message));
            }
        }
    }
}
