//! Tells pickups from events, which logic-graph does not mark. Only how answers are grouped depends on it.

use fixedbitset::FixedBitSet;

use super::Game;
use super::places::identifier;
use super::steps::{Written, WrittenKind};
use crate::model::{Effect, EffectId, Graph, ItemId, ItemKind, LocationRole, Part};
use crate::read::rule::Symbol;
use crate::read::yaml::Node;
use crate::read::{Problem, suggest};

const PICKUP_TAG: &str = "pickup";
const EVENT_TAGS: [&str; 5] = ["event", "button", "switch", "boss", "hint"];
/// First words of the name of something that is done, not picked up.
const DEEDS: [&str; 12] =
    ["Activate", "Beat", "Break", "Defeat", "Escape", "Fight", "Flip", "Hit", "Kill", "Open", "Unlock", "Victory"];
/// Last words of the name of something that is in the way.
const OBSTACLES: [&str; 7] = ["Block", "Boulder", "Door", "Gate", "Rock", "Switch", "Wall"];

impl Game<'_> {
    pub(super) fn split_events(&mut self, steps: &[Written]) {
        let mut sources: Vec<Vec<&Written>> = vec![Vec::new(); self.graph.items.len()];
        for step in steps.iter().filter(|step| step.kind == WrittenKind::Location) {
            let name = step.map.get("item").and_then(Node::as_str);
            if let Some(&Symbol::Item(item)) = name.and_then(|name| self.table.bare.get(name)) {
                sources[item.index()].push(step);
            }
        }
        let mut from_effects = FixedBitSet::with_capacity(self.graph.items.len());
        from_effects.extend(given_by(&self.graph, self.graph.effects()).iter().map(|item| item.index()));
        for (item, sources) in self.graph.items.indices().zip(&sources) {
            let is_given = !sources.is_empty() || from_effects.contains(item.index());
            self.graph.items[item].kind = if is_given { self.kind_of(item, sources) } else { ItemKind::Resource };
        }
        // What hands out a pickup is a bundle, whatever it is called.
        for (item, sources) in self.graph.items.indices().zip(&sources) {
            let gifts = given_by(&self.graph, [self.graph.items[item].collect]);
            if !sources.is_empty()
                && !tagged(sources, &["event"])
                && gifts.iter().any(|&gift| self.graph.items[gift].kind == ItemKind::Pickup)
            {
                self.graph.items[item].kind = ItemKind::Pickup;
            }
        }
        for location in self.graph.locations.indices() {
            let graph = &self.graph;
            let mut items =
                graph.locations[location].steps.iter().filter_map(|&step| graph.item_of(&graph.steps[step]));
            if items.all(|item| graph.items[item].kind == ItemKind::Event) {
                self.graph.locations[location].role = LocationRole::Event;
            }
        }
        self.warn_of_misspelt_items();
    }

    fn kind_of(&self, item: ItemId, sources: &[&Written]) -> ItemKind {
        let name = &self.graph.items[item].name;
        let is_deed = |name: &str| DEEDS.contains(&name.split([' ', '_']).next().unwrap_or_default());
        let own_name = |step: &Written| step.name.rsplit(" > ").next().is_some_and(is_deed);
        // An event needs a name of its own, and authors make it from its region and what is in the way. An area will
        // not do, as areas are often named after their pickup.
        let named_after_region = |step: &Written| {
            let region = identifier(step.name.split('>').next().unwrap_or_default());
            name.strip_prefix(&region).is_some_and(|rest| rest.starts_with('_'))
        };
        let last_word = name.rsplit([' ', '_']).find(|word| word.parse::<u32>().is_err()).unwrap_or_default();
        let is_event = tagged(sources, &EVENT_TAGS)
            || is_deed(name)
            || OBSTACLES.contains(&last_word)
            || !sources.is_empty() && sources.iter().all(|step| own_name(step))
            || sources.iter().any(|step| named_after_region(step));
        if is_event && !tagged(sources, &[PICKUP_TAG]) { ItemKind::Event } else { ItemKind::Pickup }
    }

    /// Any capitalised word in a rule is an item, so a slip of the pen shows only as an item that nothing gives.
    fn warn_of_misspelt_items(&mut self) {
        let items = &self.graph.items;
        let without_digits = |name: &str| name.replace(|next: char| next.is_ascii_digit(), "");
        for item in items.iter().filter(|item| item.kind == ItemKind::Resource && self.table.complete) {
            let given = self
                .reading
                .worth_suggesting(|| items)
                .filter(|other| other.kind != ItemKind::Resource)
                .map(|other| other.name.as_str());
            let is_slip = |meant: &&str| {
                strsim::osa_distance(&meant.to_lowercase(), &item.name.to_lowercase()) <= 2
                    && without_digits(meant) != without_digits(&item.name)
            };
            if let Some(meant) = suggest(&item.name, given).filter(is_slip) {
                let message = format!("nothing gives `{}`; did you mean `{meant}`?", item.name);
                self.reading.report(Problem::warning("unknown-item", item.span, message));
            }
        }
    }
}

fn tagged(sources: &[&Written], tags: &[&str]) -> bool {
    let mut written = sources.iter().filter_map(|step| step.map.get("tags")).flat_map(Node::one_or_many);
    written.any(|tag| tag.as_str().is_some_and(|tag| tags.contains(&tag)))
}

fn given_by(graph: &Graph, effects: impl IntoIterator<Item = EffectId>) -> Vec<ItemId> {
    (graph.exprs.parts(effects.into_iter().map(Part::Effect)).into_iter())
        .filter_map(|part| match part {
            Part::Effect(effect) => match graph.exprs[effect] {
                Effect::Add(item) | Effect::Collect(item) => Some(item),
                _ => None,
            },
            _ => None,
        })
        .collect()
}
