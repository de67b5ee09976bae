//! Items and their locations, and the survey of all rules that decides how many copies of each logic-graph stores.

use hashbrown::{HashMap, HashSet};

use super::places::identifier;
use super::steps::{Written, WrittenKind};
use super::{Game, containment};
use crate::model::{Compare, EffectId, ItemId, ItemKind, LocationRole, Span, StepKind};
use crate::read::Problem;
use crate::read::rule::{Expr, Form, Symbol, parse};
use crate::read::yaml::{Map, Node};

/// The keys of a place, a step, a penalty or a movement that may hold a rule.
const RULE_KEYS: [&str; 8] = ["req", "do", "before", "after", "on_entry", "price", "when", "calc"];

impl<'a> Game<'a> {
    /// Makes one location of each canon group. The result has an entry for each of `steps`, set for sound locations.
    pub(super) fn declare_locations(&mut self, steps: &[Written<'a>]) -> Vec<Option<StepKind>> {
        let mut groups: Vec<Vec<(usize, ItemId)>> = Vec::new();
        let mut canons: HashMap<String, usize> = HashMap::new();
        for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.kind == WrittenKind::Location) {
            let item = step.map.require("item", "a location", step.node.head(), self.reading);
            let item = item.and_then(|node| Some((node.text("`item`", self.reading)?, node.span)));
            let Some(item) = item.and_then(|(name, span)| self.item_named(name, span)) else { continue };
            let canon = step.map.get("canon").and_then(|canon| canon.text("`canon`", self.reading));
            let group = canon.map_or(groups.len(), |canon| *canons.entry(identifier(canon)).or_insert(groups.len()));
            if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].push((index, item));
        }
        let mut kinds = vec![None; steps.len()];
        for members in groups {
            let Some(&(first, item)) = members.iter().min_by_key(|&&(index, _)| &steps[index].name) else { continue };
            let location = self.graph.add_location(steps[first].name.clone(), LocationRole::Check, Some(item));
            for (index, own) in members {
                let step = &steps[index];
                kinds[index] = Some(StepKind::Location { location, instead: (own != item).then_some(own) });
                let key = step.name.split('>').map(identifier).collect::<Vec<_>>().join(">");
                self.register_place(
                    key,
                    Symbol::Location(location),
                    step.map.get("name").unwrap_or(step.node),
                    &step.name,
                );
            }
        }
        kinds
    }

    /// An item is declared by being mentioned.
    fn item_named(&mut self, name: &str, span: Span) -> Option<ItemId> {
        match self.table.bare.get(name) {
            Some(&Symbol::Item(item)) => Some(item),
            Some(_) => {
                self.report(Problem::error(
                    "duplicate-name",
                    span,
                    format!("`{name}` is a setting, so it cannot be an item"),
                ));
                None
            }
            None => {
                let item = self.graph.add_item(name.into(), ItemKind::Pickup, Some(span));
                self.table.bare.insert(name.into(), Symbol::Item(item));
                self.table.limits.push(0);
                Some(item)
            }
        }
    }

    /// Declares the items that only rules mention and finds every item's limit. Returns the `^names` that are used.
    pub(super) fn survey_rules(&mut self, steps: &[Written<'a>]) -> HashSet<String> {
        let values = |game: &Self, key: &str| {
            let section = game.top().get(key).and_then(Node::as_map).unwrap_or_default();
            section.iter().map(|entry| &entry.value)
        };
        let penalties = steps.iter().filter_map(|step| step.map.get("penalties")?.as_list()).flatten();
        let owners = (steps.iter().map(|step| step.map))
            .chain(penalties.chain(values(self, "movements")).filter_map(Node::as_map))
            .chain(self.areas.iter().map(|area| area.map))
            .chain(self.spots.iter().map(|spot| spot.map));
        let in_owners = owners.flat_map(Map::iter).filter(|entry| RULE_KEYS.contains(&entry.name()));
        let ordinary =
            values(self, "helpers").chain(values(self, "collect")).chain(in_owners.map(|entry| &entry.value));
        let variants = values(self, "rules").filter_map(Node::as_map).flatten().map(|variant| (&variant.value, true));
        let rules: Vec<(&Node, bool)> = variants.chain(ordinary.map(|node| (node, false))).collect();

        let helpers = self.top().get("helpers").and_then(Node::as_map).unwrap_or_default();
        let numeric = helpers.iter().filter_map(|entry| entry.name().trim_start_matches('$').split_once(":num"));
        let mut survey = Survey {
            numeric: numeric.map(|(name, _)| name).chain(["count", "min", "max"]).collect(),
            placed: self.graph.items.len(),
            game: self,
            references: HashSet::new(),
            passed: Vec::new(),
        };
        let mut seen: HashSet<&str> = HashSet::new();
        for (rule, in_rules) in rules {
            for node in rule.one_or_many() {
                // Mistakes are reported when the rule is lowered.
                if let Some(Ok(expr)) =
                    node.as_str().filter(|&text| seen.insert(text) || text.contains("WITHIN")).map(parse)
                {
                    survey.visit(&expr, node, in_rules, 1);
                    survey.warn_of_mixed_lists(&expr, node);
                }
            }
        }
        survey.warn_of_untracked();
        survey.references
    }

    /// A variable or datum that holds an item can hold any.
    pub(super) fn list_item_words(&mut self) {
        let Some(words) = self.rules.item_words else { return };
        let options = &mut self.rules.words[words].options;
        let listed: HashSet<String> = options.iter().cloned().collect();
        options.extend(self.graph.items.iter().map(|item| item.name.clone()).filter(|name| !listed.contains(name)));
    }

    pub(super) fn lower_collect_effects(&mut self) {
        for entry in self.section("collect") {
            let (name, effect) = (entry.name(), self.effect(None, Some(&entry.value)));
            if let Some(&Symbol::Item(item)) = self.table.bare.get(name) {
                self.graph.items[item].collect = effect;
                if effect != EffectId::NOTHING {
                    self.graph.items[item].span = Some(entry.key.span);
                }
            } else if self.table.complete {
                let message = format!("this effect never runs, as nothing else mentions `{name}`");
                let known = self.graph.items.iter().map(|item| item.name.as_str());
                self.report(Problem::warning("unknown-item", entry.key.span, message).suggesting(name, known));
            }
        }
    }
}

struct Survey<'s, 'a> {
    game: &'s mut Game<'a>,
    /// The functions that give a number. Passing an item to one of them counts as testing it.
    numeric: HashSet<&'a str>,
    /// Items below this index are at some location.
    placed: usize,
    references: HashSet<String>,
    /// Placed items that are passed to a helper.
    passed: Vec<(ItemId, Span)>,
}

impl Survey<'_, '_> {
    /// `copies` is the count that the surroundings test, should `expr` be an item: 0 if they test nothing.
    fn visit(&mut self, expr: &Expr, node: &Node, in_rules: bool, copies: u32) {
        let mut visit = |part: &Expr, copies: u32| self.visit(part, node, in_rules, copies);
        let mention = u32::from(in_rules);
        match &expr.form {
            Form::Reference(name) => _ = self.references.insert(name.clone()),
            Form::Name(_) | Form::Word(_) => _ = self.note(expr, node, copies),
            Form::AtLeast(pair) => self.counted(&pair[0], &pair[1..], 0, node, in_rules),
            Form::Tuple(parts) => self.counted(&parts[0], &parts[1..], 0, node, in_rules),
            Form::Compare(compare, pair) if !matches!(pair[0].form, Form::Reference(_)) => {
                let beyond = u32::from(!matches!(compare, Compare::Ge | Compare::Lt));
                self.counted(&pair[0], &pair[1..], beyond, node, in_rules);
            }
            Form::Arith(_, pair) => {
                let is_item = |side: &Expr| matches!(side.form, Form::Name(_) | Form::Word(_));
                pair.iter().for_each(|side| visit(side, if is_item(side) { u32::MAX } else { 1 }));
            }
            Form::Switch(subject, cases, last) => {
                let highest = cases.iter().filter_map(|[case, _]| self.bound(case)).max().unwrap_or(1);
                self.visit(subject, node, in_rules, highest.max(1));
                cases.as_flattened().iter().chain(last.as_deref()).for_each(|part| self.visit(part, node, in_rules, 1));
            }
            Form::In(subject, options) => {
                visit(subject, 1);
                options.iter().for_each(|option| visit(option, mention));
            }
            Form::Call(name, arguments) => {
                let tested = if self.numeric.contains(name.as_str()) { copies.max(1) } else { mention };
                for argument in arguments {
                    self.visit(argument, node, in_rules, tested);
                    if let Some(item) = self.note(argument, node, 0).filter(|item| item.index() < self.placed)
                        && !matches!(name.as_str(), "add_item" | "collect")
                    {
                        self.passed.push((item, node.locate(argument.at.clone(), &self.game.reading.sources)));
                    }
                }
            }
            _ => expr.parts(|part| visit(part, 1)),
        }
    }

    /// Visits `subject`, which is tested against the first of `rest` plus `beyond`.
    fn counted(&mut self, subject: &Expr, rest: &[Expr], beyond: u32, node: &Node, in_rules: bool) {
        let bound = rest.first().and_then(|count| self.bound(count));
        self.visit(subject, node, in_rules, bound.map_or(u32::MAX, |bound| bound.saturating_add(beyond).max(1)));
        rest.iter().for_each(|part| self.visit(part, node, in_rules, 1));
    }

    /// The most that `count` can be, if that is known.
    fn bound(&self, count: &Expr) -> Option<u32> {
        let bound = match &count.form {
            &Form::Integer(copies) => copies,
            Form::Name(name) => match *self.game.table.bare.get(name)? {
                Symbol::Setting(setting, _) => self.game.table.maxima[setting]?,
                _ => return None,
            },
            _ => return None,
        };
        Some(bound.max(0).unsigned_abs())
    }

    fn note(&mut self, expr: &Expr, node: &Node, copies: u32) -> Option<ItemId> {
        let (Form::Name(name) | Form::Word(name)) = &expr.form else { return None };
        let item = match self.game.table.bare.get(name) {
            Some(&Symbol::Item(item)) => item,
            None if matches!(expr.form, Form::Name(_))
                && !name.starts_with(|first: char| first.is_lowercase() || first == '_') =>
            {
                self.game.item_named(name, node.locate(expr.at.clone(), &self.game.reading.sources))?
            }
            _ => return None,
        };
        let limit = &mut self.game.table.limits[item];
        *limit = copies.max(*limit);
        Some(item)
    }

    fn warn_of_mixed_lists(&mut self, rule: &Expr, node: &Node) {
        let mut lists = Vec::new();
        containment::miscompiled(rule, false, &mut lists);
        for (list, fault) in lists {
            let span = node.locate(list.at.clone(), &self.game.reading.sources);
            let message = format!("this list mixes kinds of place, and logic-graph's compiler {fault}");
            let help = "it is read here as logic-graph's README says; write one `WITHIN` for each kind, and both agree";
            self.game.report(Problem::warning("miscompiled", span, message).help(help));
        }
    }

    fn warn_of_untracked(&mut self) {
        self.passed.sort();
        self.passed.dedup_by_key(|&mut (item, _)| item);
        for &(item, span) in &self.passed {
            if self.game.table.limits[item] == 0 {
                let name = &self.game.graph.items[item].name;
                let message = format!(
                    "`{name}` never counts as held, since logic-graph stores only items that a rule tests directly"
                );
                self.game
                    .report(Problem::warning("untracked-item", span, message).help("name it in some helper's body"));
            }
        }
    }
}
