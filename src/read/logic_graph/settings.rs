//! Settings and rule variants: their defaults, then a settings file, then the user's own choices.

use super::Game;
use crate::model::{Alternative, Setting, Span};
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{self, Entry, Map, Node};
use crate::read::{LoadOptions, Problem};

const TRICK_WORDS: [&str; 4] = ["glitch", "trick", "clip", "exploit"];

/// An entry of `rules`.
pub struct RuleVariants<'a> {
    /// Without the `$`.
    pub name: &'a str,
    pub key: &'a Node,
    pub variants: Map<'a>,
    pub chosen: &'a Node,
}

/// A name or a value that the user chose, and where, unless it was on the command line.
type Choice<'a> = (&'a str, Option<Span>);

impl<'a> Game<'a> {
    pub(super) fn choose_settings(&mut self, options: &LoadOptions) -> Vec<RuleVariants<'a>> {
        for entry in self.section("settings") {
            let symbol = self.declaration(entry, entry.name(), None).map_or(Symbol::Broken, |declared| {
                let setting = Setting {
                    name: entry.name().into(),
                    kind: declared.kind.stored(),
                    value: declared.default,
                    trick: self.is_trick(entry, declared.kind, declared.default).then_some(1),
                };
                self.table.maxima.push(declared.max);
                Symbol::Setting(self.graph.settings.push(setting), declared.kind)
            });
            self.table.bare.insert(entry.name().into(), symbol);
        }
        if let Some(level) = options.tricks {
            self.graph.choose_every_trick(level.min(1) as i32);
        }
        let mut rules = self.rule_variants();
        let file = options.settings.as_ref().and_then(|path| self.reading.open(path));
        if let Some(root) = file.and_then(|file| yaml::document(file, self.reading)) {
            for entry in root.map("a settings file", self.reading) {
                match entry.name() {
                    // These only seed logic-graph's own search.
                    "routes" => {}
                    "rules" => {
                        let chosen = entry.value.map("`rules`", self.reading);
                        chosen.iter().for_each(|entry| self.choose_entry(entry, &mut rules));
                    }
                    _ => self.choose_entry(entry, &mut rules),
                }
            }
        }
        for (name, value) in &options.set {
            self.choose((name, None), (value, None), &mut rules);
        }
        for rule in &rules {
            for other in rule.variants.iter().filter(|variant| !std::ptr::eq(&variant.value, rule.chosen)) {
                let set = vec![(rule.name.to_owned(), other.name().to_owned())];
                self.reading.sources.alternatives.push(Alternative { set, files: vec![super::GAME_FILE.to_owned()] });
            }
        }
        rules
    }

    /// An on/off setting is a trick if it says so with `trick`, or else if it is off and its name says so.
    fn is_trick(&mut self, entry: &Entry, kind: Type, default: i32) -> bool {
        let declared = entry.value.as_map().and_then(|fields| fields.get("trick"));
        let declared = declared.and_then(|node| node.boolean("`trick`", self.reading));
        let is_named = || TRICK_WORDS.iter().any(|word| entry.name().to_lowercase().contains(word));
        kind == Type::Flag && declared.unwrap_or_else(|| default == 0 && is_named())
    }

    fn rule_variants(&mut self) -> Vec<RuleVariants<'a>> {
        let section = self.section("rules");
        let name_of =
            |entry: &'a Entry| entry.name().trim_start_matches('$').split([':', '(']).next().unwrap_or_default();
        if !section.iter().any(|entry| name_of(entry) == "victory") {
            let owner = self.top().entry("rules").map_or(self.root.head(), |entry| entry.key.span);
            let problem = Problem::error("missing-key", owner, "`rules` needs `$victory`");
            self.report(problem.help("write `$victory: {default: \"[Some_Item]\"}` under `rules`"));
        }
        let variants_of = |entry: &'a Entry| {
            let variants = entry.value.as_map().unwrap_or_default();
            if variants.iter().len() == 0 {
                self.report(entry.value.wrong_type("a rule", "a mapping of variants to their text"));
            }
            let chosen = &variants.iter().next()?.value;
            Some(RuleVariants { name: name_of(entry), key: &entry.key, variants, chosen })
        };
        section.iter().filter_map(variants_of).collect()
    }

    fn choose_entry(&mut self, entry: &Entry, rules: &mut [RuleVariants<'a>]) {
        if let Some(value) = entry.value.text(&format!("`{}`", entry.name()), self.reading) {
            self.choose((entry.name(), Some(entry.key.span)), (value, Some(entry.value.span)), rules);
        }
    }

    fn choose(&mut self, (name, name_span): Choice, value: Choice, rules: &mut [RuleVariants<'a>]) {
        let rule = rules.iter().position(|rule| rule.name == name.trim_start_matches('$'));
        let outcome = match (self.table.bare.get(name), rule) {
            (Some(&Symbol::Setting(setting, kind)), _) => {
                self.setting_value(name, kind, value).map(|value| self.graph.choose_setting(setting, value))
            }
            (Some(_), _) => Ok(()),
            (None, Some(rule)) => variant(&rules[rule], value).map(|chosen| rules[rule].chosen = chosen),
            (None, None) => {
                let settings = self.graph.settings.iter().map(|setting| setting.name.as_str());
                let known: Vec<&str> = settings.chain(rules.iter().map(|rule| rule.name)).collect();
                Err(unknown("unknown-setting", format!("no setting or rule `{name}`"), (name, name_span), &known))
            }
        };
        if let Err(problem) = outcome {
            self.report(problem);
        }
    }

    fn setting_value(&mut self, name: &str, kind: Type, (text, span): Choice) -> Result<i32, Problem> {
        let (value, wanted) = match kind {
            Type::Flag => {
                let digit = ["0", "1"].iter().position(|&digit| digit == text).map(|digit| digit == 1);
                (Node::parse_boolean(text).or(digit).map(i32::from), "`true` or `false`")
            }
            Type::Integer => (text.parse().ok(), "a whole number"),
            Type::Word(words) => {
                let words = &mut self.rules.words[words];
                if !words.admits(text) {
                    let known: Vec<&str> = words.options.iter().map(String::as_str).collect();
                    return Err(unknown(
                        "bad-setting",
                        format!("`{name}` has no option `{text}`"),
                        (text, span),
                        &known,
                    ));
                }
                return Ok(words.find_or_add(text));
            }
            Type::Spot | Type::Area | Type::Region => match self.table.place(text) {
                Some(Symbol::Spot(spot)) if kind == Type::Spot => return Ok(spot.to_value()),
                Some(Symbol::Area(area)) if kind != Type::Spot => return Ok(area.to_value()),
                _ => (None, "the full name of a place"),
            },
        };
        value.ok_or_else(|| Problem::error("bad-setting", span, format!("`{name}` must be {wanted}, not `{text}`")))
    }
}

fn variant<'a>(rule: &RuleVariants<'a>, (name, span): Choice) -> Result<&'a Node, Problem> {
    rule.variants.entry(name).map(|entry| &entry.value).ok_or_else(|| {
        let known: Vec<&str> = rule.variants.iter().map(Entry::name).collect();
        unknown("bad-setting", format!("`{}` has no variant `{name}`", rule.name), (name, span), &known)
    })
}

fn unknown(id: &'static str, message: String, (name, span): Choice, known: &[&str]) -> Problem {
    let problem = Problem::error(id, span, message).suggesting(name, known.iter().copied());
    problem.help(format!("the choices are `{}`", known.join("`, `")))
}
