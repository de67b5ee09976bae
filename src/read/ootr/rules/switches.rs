//! Keeps each test of a setting in the rules, as a switch with the value that it would have been folded to. A diff can
//! then see an edit that the settings hide, and which other settings would show it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::super::syntax::{Expr, Form, Operator, Word, WordKind};
use super::{Rules, Scope};
use crate::model::{Assignments, Compare, RuleId, Setting, SettingId, Switch, Value, VarKind};

type Recipe = &'static [(&'static str, &'static str)];

const NO_SHUFFLE: Recipe = &[("shuffle_interior_entrances", "off"), ("shuffle_overworld_entrances", "false")];

/// For what follows from other settings: how to make it true, and how to make it false.
const RECIPES: [(&str, Recipe, Recipe); 17] = [
    ("keysanity", &[("shuffle_smallkeys", "keysanity")], &[("shuffle_smallkeys", "dungeon")]),
    ("shuffle_silver_rupees", &[("shuffle_silver_rupees", "anywhere")], &[("shuffle_silver_rupees", "vanilla")]),
    (
        "shuffle_interior_entrances",
        &[("shuffle_interior_entrances", "simple")],
        &[("shuffle_interior_entrances", "off")],
    ),
    ("shuffle_special_interior_entrances", &[("shuffle_interior_entrances", "all")], NO_SHUFFLE),
    ("shuffle_dungeon_entrances", &[("shuffle_dungeon_entrances", "simple")], &[("shuffle_dungeon_entrances", "off")]),
    (
        "shuffle_special_dungeon_entrances",
        &[("shuffle_dungeon_entrances", "all")],
        &[("shuffle_dungeon_entrances", "off")],
    ),
    ("entrance_shuffle", &[("shuffle_grotto_entrances", "true")], &[]),
    ("ensure_tod_access", &[("shuffle_overworld_entrances", "true")], &[]),
    ("disable_trade_revert", &[("shuffle_interior_entrances", "simple")], NO_SHUFFLE),
    ("at_day", &[], &[("shuffle_overworld_entrances", "true")]),
    ("at_night", &[], &[("shuffle_overworld_entrances", "true")]),
    ("at_dampe_time", &[], &[("shuffle_overworld_entrances", "true")]),
    ("had_night_start", &[("starting_tod", "midnight")], &[("starting_tod", "default")]),
    ("can_live_dmg", &[("damage_multiplier", "normal")], &[("damage_multiplier", "ohko")]),
    (
        "region_has_shortcuts",
        &[("dungeon_shortcuts_choice", "all")],
        &[("dungeon_shortcuts_choice", "off"), ("dungeon_shortcuts", "")],
    ),
    ("skipped_trials", &[("trials", "0")], &[("trials", "6")]),
    ("dungeon_mq", &[("mq_dungeons_mode", "mq")], &[("mq_dungeons_mode", "vanilla")]),
];

#[derive(Default)]
pub struct Switches {
    known: BTreeMap<String, (SettingId, Flip)>,
    /// The words that each setting is compared with.
    words: BTreeMap<String, BTreeSet<String>>,
}

/// How to make a switch come out the other way.
enum Flip {
    Set(Assignments),
    /// Give this setting any word but these.
    Avoid(String, Vec<String>),
    Unknown,
}

impl Switches {
    pub fn finish(self) -> Vec<Switch> {
        let each = self.known.into_values().map(|(setting, flip)| {
            let flip = match flip {
                Flip::Set(set) => Some(set),
                Flip::Avoid(name, words) => {
                    let other = self.words[&name].iter().find(|word| !words.contains(word));
                    other.map(|other| vec![(name.clone(), other.clone())])
                }
                Flip::Unknown => None,
            };
            Switch { setting, flip }
        });
        each.collect()
    }
}

fn set(name: &str, value: impl ToString) -> Flip {
    Flip::Set(vec![(name.to_owned(), value.to_string())])
}

fn recipe(name: &str, holds: bool) -> Option<Flip> {
    let (_, on, off) = RECIPES.iter().find(|(known, ..)| *known == name)?;
    let set: Assignments = if holds { off } else { on }.iter().map(|&(name, to)| (name.into(), to.into())).collect();
    Some(if set.is_empty() { Flip::Unknown } else { Flip::Set(set) })
}

impl<'a> Rules<'a> {
    /// `rule`, which `expr` was lowered to, with a switch in place of whatever the settings decided.
    pub(super) fn keep_switch(&mut self, expr: &Expr<'a>, scope: Scope<'_, 'a>, rule: RuleId) -> RuleId {
        let words = |exprs: &[Expr<'a>]| -> Vec<Word<'a>> {
            let members = exprs.iter().flat_map(|expr| match &expr.form {
                Form::Tuple(members) => &members[..],
                _ => std::slice::from_ref(expr),
            });
            let word =
                |one: &Expr<'a>| if let Form::Word(word) = &one.form { Some(scope.substitute(word)) } else { None };
            members.filter_map(word).collect()
        };
        let (holds, is_constant) = (rule == RuleId::TRUE, matches!(rule, RuleId::TRUE | RuleId::FALSE));
        let (head, arguments) = match &expr.form {
            Form::Compare(operator, sides) if is_constant => {
                return self.comparison(*operator, &words(&sides[..]), holds);
            }
            Form::Word(word) => (scope.substitute(word), Vec::new()),
            Form::Call(name, arguments) => (scope.substitute(name), words(arguments)),
            Form::Subscript(table, key) => (table.clone(), words(std::slice::from_ref(key))),
            Form::Tuple(members) => return self.with_amounts(&words(members), rule),
            _ => return rule,
        };
        let name: &str = &head.text;
        if head.kind != WordKind::Name || self.helpers.contains_key(name) && !super::builtins::outranks_helpers(name) {
            return rule;
        }
        let flip = match (recipe(name, holds), self.seed.settings.get(name)) {
            (Some(flip), _) => flip,
            _ if !self.is_setting(&head) => {
                return if matches!(name, "here" | "at") { rule } else { self.with_amounts(&arguments, rule) };
            }
            (_, Some(Json::Bool(_))) => set(name, !holds),
            (_, Some(Json::Number(_))) => set(name, u8::from(!holds)),
            (_, Some(Json::Array(_))) if holds => set(name, ""),
            _ => Flip::Unknown,
        };
        let text: Vec<&str> = [&head].into_iter().chain(&arguments).map(|word| &*word.text).collect();
        if is_constant { self.switch(text.join(" "), holds, flip) } else { rule }
    }

    fn is_setting(&self, word: &Word<'_>) -> bool {
        word.kind == WordKind::Name && self.seed.value(&word.text).is_some()
    }

    /// Marks `rule` with each setting among `words` that gives it a number.
    fn with_amounts(&mut self, words: &[Word<'a>], rule: RuleId) -> RuleId {
        let mut operands = vec![rule];
        for word in words {
            if let Some(amount) = self.is_setting(word).then(|| self.seed.settings.number(&word.text)) {
                let other = if amount > 1 { amount - 1 } else { amount + 1 };
                operands.push(self.switch(format!("{} = {amount}", word.text), true, set(&word.text, other)));
            }
        }
        self.graph.exprs.all(operands)
    }

    fn comparison(&mut self, operator: Operator, words: &[Word<'a>], holds: bool) -> RuleId {
        let Some(place) = words.iter().position(|word| self.is_setting(word)) else { return RuleId::from_bool(holds) };
        let name: &str = &words[place].text;
        let others = words.iter().enumerate().filter(|&(index, _)| index != place);
        let others: Vec<String> = others.map(|(_, word)| word.text.to_string()).collect();
        let (verb, is_negated) = match operator {
            Operator::Order(Compare::Eq) | Operator::In => ("is".to_owned(), false),
            Operator::Order(Compare::Ne) | Operator::NotIn => ("is".to_owned(), true),
            Operator::Order(order) => (format!("{order:?} {place}"), false),
        };
        let is_met = holds != is_negated;
        let is_derived = self.seed.derived.iter().any(|(derived, _)| *derived == name);
        let flip = match (self.seed.settings.get(name).filter(|_| !is_derived && verb == "is"), &others[..]) {
            (Some(Json::Array(_)), [member]) => {
                let rest = self.seed.settings.list(name).filter(|listed| listed != member);
                let members: Vec<&str> = rest.chain((!is_met).then_some(member.as_str())).collect();
                let mut set = vec![(name.to_owned(), members.join(","))];
                let choice = format!("{name}_choice");
                if self.seed.settings.word(&choice) == "all" {
                    set.push((choice, "choice".to_owned()));
                }
                Flip::Set(set)
            }
            (Some(Json::Bool(is_on)), _) => set(name, !is_on),
            (Some(Json::String(_) | Json::Number(_)), [first, ..]) => {
                self.switches.get_or_insert_default().words.entry(name.to_owned()).or_default().extend(others.clone());
                if is_met { Flip::Avoid(name.to_owned(), others.clone()) } else { set(name, first) }
            }
            _ => Flip::Unknown,
        };
        let switch = self.switch(format!("{name} {verb} {}", others.join(", ")), is_met, flip);
        if is_negated { self.graph.exprs.rule(crate::model::Rule::Not(switch)) } else { switch }
    }

    fn switch(&mut self, name: String, holds: bool, flip: Flip) -> RuleId {
        let (graph, known) = (&mut *self.graph, &mut self.switches.get_or_insert_default().known);
        // The value is part of the name, since a test may come out otherwise in the other version of a diff.
        let &mut (setting, _) = known.entry(format!("{name}: {holds}")).or_insert_with_key(|name| {
            let setting = Setting { name: name.clone(), kind: VarKind::Flag, value: holds.into(), trick: None };
            (graph.settings.push(setting), flip)
        });
        let value = graph.exprs.value(Value::Setting(setting));
        graph.exprs.compare(value, Compare::Ne, 0)
    }
}
