//! Items, which a file declares simply by using them.
//!
//! One that is only named, by a rule or a lock, is a [`ItemKind::Resource`] while the file is read.

use hashbrown::HashSet;

use super::places::Outline;
use super::{MAX_COUNT, Reader, keys};
use crate::model::{Effect, ItemId, ItemKind, Part, Span};
use crate::read::collect_loops::check_collect_loops;
use crate::read::rule::Symbol;
use crate::read::yaml::{Map, Node};
use crate::read::{Problem, Reading};

impl Reader<'_> {
    pub(super) fn list_items(&mut self, top: Map) {
        for entry in self.section(top, "items") {
            let kind = self.one_of(&entry.value, "an item's kind", &keys::ITEM_KINDS);
            self.declare_item(&entry.key, kind.unwrap_or(ItemKind::Pickup));
        }
        self.listed_items = self.graph.items.len();
    }

    pub(super) fn declare_item(&mut self, node: &Node, kind: ItemKind) -> Option<ItemId> {
        let name = self.name(node, if kind == ItemKind::Event { "an event" } else { "an item" })?;
        self.declare_item_named(name, node.span, kind)
    }

    pub(super) fn declare_item_named(&mut self, name: &str, span: Span, kind: ItemKind) -> Option<ItemId> {
        let id = match self.scope.bare.get(name) {
            Some(&Symbol::Item(id)) => id,
            Some(_) => {
                self.report_duplicate(span, name, "a setting or a trick");
                return None;
            }
            None => {
                let id = self.graph.add_item(name.to_owned(), kind, Some(span));
                self.scope.bare.insert(name.to_owned(), Symbol::Item(id));
                id
            }
        };
        let item = &mut self.graph.items[id];
        if id.index() >= self.listed_items && (kind == ItemKind::Event || item.kind == ItemKind::Resource) {
            item.kind = kind;
        }
        Some(id)
    }

    /// The items under `key`: a mapping to counts, or a list of one each.
    pub(super) fn inventory(&mut self, top: Map, key: &str) -> Vec<(ItemId, u32)> {
        let mut copies: Vec<(ItemId, i32, Span)> = Vec::new();
        for part in top.get(key).map(Node::one_or_many).unwrap_or_default() {
            let Some(counts) = part.as_map() else {
                copies
                    .extend(self.declare_copies(part, ItemKind::Pickup).map(|(item, count)| (item, count, part.span)));
                continue;
            };
            for entry in counts {
                let item = self.declare_item(&entry.key, ItemKind::Pickup);
                let count =
                    if entry.value.is_null() { Some(1) } else { self.number(&entry.value, "a count", 0, MAX_COUNT) };
                copies.extend(item.zip(count).map(|(item, count)| (item, count, entry.key.span)));
            }
        }
        copies.sort_by_key(|&(item, ..)| item);
        let total = |same: &[(ItemId, i32, Span)]| {
            let sum = same.iter().fold(0, |sum: i32, &(_, count, _)| sum.saturating_add(count));
            let sum = self.in_range(sum, same[0].2, "an item's total", 0, MAX_COUNT).filter(|&sum| sum > 0)?;
            Some((same[0].0, sum as u32))
        };
        copies.chunk_by(|left, right| left.0 == right.0).filter_map(total).collect()
    }

    /// Declares the items that nothing has given so far, so that every rule can name them.
    pub(super) fn declare_other_items(
        &mut self,
        outline: &Outline,
        collect: Map,
        elsewhere: [Map; 3],
        met_in_rules: &[(String, Span)],
    ) {
        let at_spots = outline.spots.iter().flat_map(|spot| {
            let named = spot.visits.iter().map(|visit| visit.entry).chain(spot.actions);
            spot.exits.iter().chain(named.map(|entry| &entry.value))
        });
        let steps = at_spots.chain(elsewhere.into_iter().flatten().map(|entry| &entry.value));
        let keys = steps.filter_map(|step| step.as_map()?.get("key"));
        keys.for_each(|key| _ = self.declare_copies(key, ItemKind::Resource));
        collect.iter().for_each(|entry| _ = self.declare_item(&entry.key, ItemKind::Resource));
        for (name, span) in met_in_rules {
            self.declare_item_named(name, *span, ItemKind::Resource);
        }
    }

    /// Within an entry effect the player has not moved yet, as far as the model is concerned.
    pub(super) fn add_collect_effects(&mut self, collect: Map, may_run_on_entry: bool) {
        for entry in collect {
            let effect = match may_run_on_entry {
                true => self.entry_effect(Some(&entry.value)),
                false => self.effect(Some(&entry.value)),
            };
            if let Some(item) = self.scope.item(entry.name()) {
                self.graph.items[item].collect = effect;
            }
        }
        check_collect_loops(&self.graph, self.reading);
    }

    pub(super) fn is_given(&self, name: &str) -> bool {
        self.scope.item(name).is_some_and(|item| self.graph.items[item].kind != ItemKind::Resource)
    }

    /// Finds out which items effects give, and warns of those that nothing does.
    pub(super) fn check_items(&mut self) {
        for part in self.graph.exprs.parts(self.graph.effects().map(Part::Effect)) {
            if let Part::Effect(effect) = part
                && let Effect::Add(item) | Effect::Collect(item) = self.graph.exprs[effect]
                && item.index() >= self.listed_items
                && self.graph.items[item].kind == ItemKind::Resource
            {
                self.graph.items[item].kind = ItemKind::Pickup;
            }
        }
        let given = self.graph.items.iter().filter(|item| item.kind != ItemKind::Resource).map(|item| &item.name);
        let known = given.chain(self.graph.settings.iter().map(|setting| &setting.name)).map(String::as_str);
        for item in self.graph.items.iter().skip(self.listed_items).filter(|item| item.kind == ItemKind::Resource) {
            let problem = Problem::warning("item-never-given", item.span, format!("nothing gives `{}`", item.name));
            self.reading.report(problem.suggesting(&item.name, self.reading.worth_suggesting(|| known.clone())));
        }
        for item in self.graph.items.iter_mut().skip(self.listed_items).filter(|item| item.kind == ItemKind::Resource) {
            (item.kind, item.is_only_named) = (ItemKind::Pickup, true);
        }
    }
}

/// Adds to `met` the names in `problems` that are to be taken for items, and says whether there were any.
///
/// A bare name in lower case looks like a setting, or like a variable or helper without its sign, so it stays an error
/// unless an effect gives it.
pub fn add_unknown(met: &mut Vec<(String, Span)>, problems: &[Problem], reading: &Reading) -> bool {
    let mut seen: HashSet<String> = met.iter().map(|(name, _)| name.clone()).collect();
    let before = met.len();
    let mut spans: Vec<Span> =
        problems.iter().filter(|problem| problem.id == "unknown-item").filter_map(|problem| problem.span).collect();
    spans.sort();
    for span in spans {
        let source = &reading.sources.files[span.file].text;
        let Some((ahead, rest)) = source.split_at_checked(span.start as usize) else { continue };
        let written = rest.get(..(span.end - span.start) as usize).unwrap_or_default();
        let is_given = ["$collect(", "$add_item("].iter().any(|call| ahead.trim_end().ends_with(call));
        let name = written.trim_matches(['\'', '"', '\\']);
        if (is_given || !written.starts_with(char::is_lowercase)) && seen.insert(name.to_owned()) {
            met.push((name.to_owned(), span));
        }
    }
    met.len() > before
}
