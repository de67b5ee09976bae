//! Lowers parsed rules to the model: expands helpers, folds settings, and turns `here` and `at` into hidden events.
//!
//! Every operand is lowered even when the settings have already decided the whole, so that a mistake shows under any
//! settings. A part with a mistake in it is reported and becomes false.

mod builtins;
mod compare;
mod helpers;
mod mistakes;
mod switches;
mod words;

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};
use index_vec::IndexVec;
use serde_json::Value as Json;

use self::switches::Switches;
use super::files::{Entry, Helpers};
use super::items::Items;
use super::map::Map;
use super::modes::Modes;
use super::seed::Seed;
use super::settings::is_truthy;
use super::syntax::{Expr, Form, Word, WordKind};
use crate::model::{
    Compare, Graph, ItemId, ItemKind, LocationRole, Part, Rule, RuleId, Setting, SettingId, Span, SpotId, Step,
    StepKind, Value, VarKind,
};
use crate::read::{Problem, Reading};

/// Limits on one rule with its helpers written out. OoT Randomizer's own stay under a twentieth of the size.
const MAX_DEPTH: u32 = 128;
const MAX_SIZE: u32 = 50_000;
/// The limit on the parts lowered for a whole world, which only helpers that cannot be memoised can run up.
const MAX_WORK: u32 = 2_000_000;

/// What `at_day` and `at_night` mean in the rule at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    /// It is that time now, or Sun's Song can make it so.
    Ordinary,
    /// As `Ordinary`, but night needs Sun's Song, as a setting asks of Gold Skulltulas.
    NightBySong,
    /// It is that time now, and still will be beyond the exit.
    Carried,
}

bitflags::bitflags! {
    /// What a rule took from its place. A helper that takes nothing means the same everywhere.
    #[derive(Clone, Copy)]
    struct Reads: u8 {
        const REGION = 1;
        const DAY = 2;
        const NIGHT = 4;
    }
}

#[derive(Clone, Copy)]
struct Scope<'s, 'a> {
    region: SpotId,
    clock: Clock,
    /// Whether a time counts if the region can have it, and not only if it is that time now.
    any_visit: bool,
    parameters: &'s [String],
    arguments: &'s [Word<'a>],
}

/// A helper's name and arguments.
type Use<'a> = (&'a str, Vec<(WordKind, Cow<'a, str>)>);

pub struct Rules<'a> {
    pub graph: &'a mut Graph,
    pub reading: &'a mut Reading,
    pub seed: &'a Seed,
    pub map: &'a Map<'a>,
    pub items: &'a Items<'a>,
    pub modes: Modes,
    helpers: &'a Helpers<'a>,
    tricks: HashMap<&'a str, SettingId>,
    /// The settings that rules have read, each with the words it was compared with.
    settings_read: HashMap<String, Vec<String>>,
    /// Only if they are to be kept.
    switches: Option<Switches>,
    expanded: HashMap<Use<'a>, RuleId>,
    expanding: Vec<&'a str>,
    hidden: HashMap<(SpotId, RuleId), ItemId>,
    hidden_in: HashMap<SpotId, u32>,
    reads: Reads,
    /// The size and the depth of each rule as a tree.
    measures: IndexVec<RuleId, (u32, u32)>,
    depth: u32,
    work: u32,
    mistakes: u32,
    reported: HashSet<Span>,
    /// Where each name that is no helper, setting, trick or built-in was first met.
    unknown: HashMap<String, Span>,
}

impl<'a> Rules<'a> {
    pub fn new(
        graph: &'a mut Graph,
        reading: &'a mut Reading,
        seed: &'a Seed,
        map: &'a Map<'a>,
        items: &'a Items<'a>,
        helpers: &'a Helpers<'a>,
        modes: Modes,
    ) -> Self {
        // Tricks are the first settings of the graph, and the worlds of a multiworld share them.
        if graph.settings.is_empty() {
            graph.settings.extend(seed.settings.tricks.iter().map(|(name, on)| Setting {
                name: name.clone(),
                kind: VarKind::Flag,
                value: i32::from(*on),
                trick: Some(1),
            }));
        }
        let tricks = seed.settings.tricks.iter().map(|(name, _)| name.as_str()).zip(graph.settings.indices());
        Self {
            tricks: tricks.collect(),
            graph,
            reading,
            seed,
            map,
            items,
            modes,
            helpers,
            settings_read: HashMap::new(),
            switches: seed.keep_switches.then(Switches::default),
            expanded: HashMap::new(),
            expanding: Vec::new(),
            hidden: HashMap::new(),
            hidden_in: HashMap::new(),
            reads: Reads::empty(),
            measures: IndexVec::new(),
            depth: 0,
            work: 0,
            mistakes: 0,
            reported: HashSet::new(),
            unknown: HashMap::new(),
        }
    }

    /// The rule of an exit, location or event of `region`.
    pub fn entry(&mut self, entry: &Entry<'a>, region: SpotId, clock: Clock) -> RuleId {
        self.graph.written.fitted.push(entry.span);
        match &entry.rule {
            _ if self.seed.settings.word("logic_rules") == "none" => RuleId::TRUE,
            Some(rule) => self.whole(rule, Scope { region, clock, any_visit: false, parameters: &[], arguments: &[] }),
            None => RuleId::FALSE,
        }
    }

    /// What the bare `name` would mean in a rule of `region` written at `span`.
    pub fn named(&mut self, name: &'a str, region: SpotId, span: Span) -> RuleId {
        let rule = Expr { form: Form::Word(Word { kind: WordKind::Name, text: name.into(), span }), span };
        self.whole(&rule, Scope { region, clock: Clock::Ordinary, any_visit: false, parameters: &[], arguments: &[] })
    }

    /// The rule that `copies` of an item are held, which is false if the tables have no such item.
    pub fn holds(&mut self, item: &str, copies: u32) -> RuleId {
        match self.items.find(item) {
            Some(item) => self.items.at_least(&mut self.graph.exprs, item, copies),
            None => RuleId::from_bool(copies == 0),
        }
    }

    /// The dungeon or hint area that `region` lies in, or nothing.
    pub fn area_name(&self, region: SpotId) -> &str {
        self.graph.spots[region].area.map_or("", |area| &self.graph.areas[area].name)
    }

    /// Lists the folded flags and numbers among the graph's settings, and doubts chosen words that look misspelt.
    pub fn finish(self) {
        self.reading.sources.switches.extend(self.switches.map(Switches::finish).unwrap_or_default());
        let mut read: Vec<(String, Vec<String>)> = self.settings_read.into_iter().collect();
        read.sort();
        for (name, words) in read {
            match self.seed.settings.get(&name) {
                Some(Json::String(word)) if self.seed.settings.unchecked.contains(&name) && !words.contains(word) => {
                    if let Some(nearest) = crate::read::suggest(word, words.iter().map(String::as_str)) {
                        let message = format!("no rule compares `{name}` with `{word}`; did you mean `{nearest}`?");
                        self.reading.report(Problem::warning("bad-setting", None, message));
                    }
                }
                Some(value) => {
                    let number = value.as_bool().map(i32::from).or_else(|| value.as_i64()?.try_into().ok());
                    let kind = if value.is_boolean() { VarKind::Flag } else { VarKind::Integer { max: None } };
                    self.graph.settings.extend(number.map(|value| Setting { name, kind, value, trick: None }));
                }
                None => {}
            }
        }
    }

    fn whole(&mut self, rule: &Expr<'a>, scope: Scope<'_, 'a>) -> RuleId {
        let outer = std::mem::replace(&mut self.reads, Reads::empty());
        let mut lowered = self.lower(rule, scope);
        // The randomizer asks separately whether a region can have day and whether it can have night, so a rule that
        // names both may be met on two visits.
        if self.reads.contains(Reads::DAY | Reads::NIGHT) && scope.clock != Clock::Carried {
            lowered = self.lower(rule, Scope { any_visit: true, ..scope });
        }
        self.reads = outer;
        let (size, depth) = self.measure(lowered);
        if size > MAX_SIZE || depth > MAX_DEPTH { self.too_large(rule.span) } else { lowered }
    }

    fn lower(&mut self, expr: &Expr<'a>, scope: Scope<'_, 'a>) -> RuleId {
        self.work = self.work.saturating_add(1);
        if self.work > MAX_WORK {
            return RuleId::FALSE;
        }
        if self.work == MAX_WORK || self.depth == MAX_DEPTH {
            return self.too_large(expr.span);
        }
        self.depth += 1;
        let rule = match &expr.form {
            Form::Word(word) => self.word(&scope.substitute(word), scope),
            Form::All(operands) | Form::Any(operands) => {
                let operands: Vec<RuleId> = operands.iter().map(|operand| self.lower(operand, scope)).collect();
                if matches!(expr.form, Form::All(_)) {
                    self.graph.exprs.all(operands)
                } else {
                    self.graph.exprs.any(operands)
                }
            }
            Form::Not(operand) => self.negation(operand, expr.span, scope),
            Form::Compare(operator, sides) => self.compare(*operator, sides, expr.span, scope),
            Form::Tuple(members) => self.count(members, expr.span, scope),
            Form::Call(name, arguments) => self.call(&scope.substitute(name), arguments, scope),
            Form::Subscript(table, key) => self.subscript(table, key, scope),
        };
        self.depth -= 1;
        if self.switches.is_some() { self.keep_switch(expr, scope, rule) } else { rule }
    }

    fn word(&mut self, word: &Word<'a>, scope: Scope<'_, 'a>) -> RuleId {
        let name: &str = &word.text;
        match word.kind {
            WordKind::Number => return RuleId::from_bool(name.parse() != Ok(0.0)),
            WordKind::Quoted => return self.item(word, 1),
            WordKind::Name if matches!(name, "True" | "False") => return RuleId::from_bool(name == "True"),
            WordKind::Name if self.helpers.contains_key(name) => return self.call(word, &[], scope),
            WordKind::Name => {}
        }
        if let Some(item) = self.items.find(name) {
            self.items.at_least(&mut self.graph.exprs, item, 1)
        } else if let Some(trick) = self.trick(name) {
            trick
        } else if let Some(value) = self.setting(name) {
            RuleId::from_bool(is_truthy(value))
        } else {
            self.call(word, &[], scope)
        }
    }

    fn item(&mut self, word: &Word<'a>, copies: u32) -> RuleId {
        match self.items.find(&word.text) {
            Some(item) => self.items.at_least(&mut self.graph.exprs, item, copies),
            None => self.mistake(word.span, |rules| {
                let problem =
                    Problem::error("unknown-item", word.span, format!("there is no item or event `{}`", word.text));
                match word.kind {
                    WordKind::Quoted => {
                        problem.suggesting(&word.text, rules.graph.items.iter().map(|item| item.name.as_str()))
                    }
                    _ => problem.suggesting(&word.text, rules.items.keys()),
                }
            }),
        }
    }

    fn trick(&mut self, name: &str) -> Option<RuleId> {
        let level = self.graph.exprs.value(Value::Setting(*self.tricks.get(name)?));
        Some(self.graph.exprs.compare(level, Compare::Ge, 1))
    }

    fn setting(&mut self, name: &str) -> Option<&'a Json> {
        let value = self.seed.value(name)?;
        self.settings_read.entry_ref(name).or_default();
        Some(value)
    }

    fn count(&mut self, members: &[Expr<'a>], span: Span, scope: Scope<'_, 'a>) -> RuleId {
        let [Expr { form: Form::Word(item), .. }, copies] = members else {
            return self.error("syntax", span, "a count is written `(Item, 2)`".to_owned());
        };
        let copies = self.amount(copies, scope);
        self.item(&scope.substitute(item), copies)
    }

    fn negation(&mut self, operand: &Expr<'a>, span: Span, scope: Scope<'_, 'a>) -> RuleId {
        let outer = std::mem::replace(&mut self.reads, Reads::empty());
        let operand = self.lower(operand, scope);
        let reads_time = self.reads.intersects(Reads::DAY | Reads::NIGHT) && self.modes.tracks_time();
        self.reads |= outer;
        let exprs = &mut self.graph.exprs;
        let counts = |part: &Part| match *part {
            Part::Rule(rule) => matches!(exprs[rule], Rule::Has(..)),
            Part::Value(value) => matches!(exprs[value], Value::Count(_)),
            Part::Effect(_) => false,
        };
        if reads_time || exprs.parts([Part::Rule(operand)]).iter().any(counts) {
            let message =
                "`not` applies only to settings, tricks and age: the randomizer assumes that progress never hurts";
            return self.error("negated-item", span, message.to_owned());
        }
        exprs.rule(Rule::Not(operand))
    }

    /// Whether `rule` has ever been met in `region`, at either age.
    fn once_met(&mut self, region: SpotId, rule: RuleId, span: Span) -> RuleId {
        if rule == RuleId::FALSE {
            return rule;
        }
        let graph = &mut *self.graph;
        let event = *self.hidden.entry((region, rule)).or_insert_with(|| {
            let number = self.hidden_in.entry(region).and_modify(|number| *number += 1).or_insert(1);
            let name = format!("{} > Subrule {number}", graph.spots[region].name);
            let event = graph.add_item(name.clone(), ItemKind::Hidden, Some(span));
            let location = graph.add_location(name.clone(), LocationRole::Automatic, Some(event));
            let step = Step::new(StepKind::Location { location, instead: None }, name, Some(region));
            graph.add_step(Step { req: rule, span: Some(span), ..step });
            event
        });
        graph.exprs.rule(Rule::Has(event, 1))
    }
}
