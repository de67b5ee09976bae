//! What a location holds, which may be several copies (`Bomb{3}`) or several items (`[Bow, Key]`).
//!
//! Those become one item of [`ItemKind::Bundle`], so that they are moved, and left out, together.

use super::{MAX_COUNT, Reader};
use crate::model::{Effect, ItemId, ItemKind};
use crate::read::yaml::Node;

impl Reader<'_> {
    /// The item that `node` names, and how many of it: `Bomb{3}` is three, unless an item has that very name.
    pub(super) fn declare_copies(&mut self, node: &Node, kind: ItemKind) -> Option<(ItemId, i32)> {
        let name = self.name(node, if kind == ItemKind::Event { "an event" } else { "an item" })?;
        let is_listed = self.scope.item(name).is_some_and(|item| item.index() < self.listed_items);
        let counted = name.strip_suffix('}').and_then(|name| name.rsplit_once('{')).filter(|_| !is_listed);
        let (name, copies) = match counted.map(|(name, count)| (name.trim(), count.trim().parse::<i64>())) {
            Some((name, Ok(count))) if !name.is_empty() => {
                let count = count.try_into().unwrap_or(i32::MAX);
                (name, self.in_range(count, node.span, "a count", 1, MAX_COUNT)?)
            }
            _ => (name, 1),
        };
        Some((self.declare_item_named(name, node.span, kind)?, copies))
    }

    /// The one item that stands for all that `node` lists. `None` if that is nothing.
    pub(super) fn declare_contents_of(&mut self, node: &Node, kind: ItemKind) -> Option<ItemId> {
        let parts: Vec<(ItemId, i32)> =
            node.one_or_many().iter().filter_map(|part| self.declare_copies(part, kind)).collect();
        if let [] | [(_, 1)] = parts[..] {
            return parts.first().map(|&(item, _)| item);
        }
        let total = parts.iter().fold(0, |total: i32, &(_, copies)| total.saturating_add(copies));
        self.in_range(total, node.head(), "the number of items in a location", 1, MAX_COUNT)?;
        let spelled = |&(item, copies): &(ItemId, i32)| match (&self.graph.items[item].name, copies) {
            (name, 1) => name.clone(),
            (name, _) => format!("{name}{{{copies}}}"),
        };
        let name = parts.iter().map(spelled).collect::<Vec<String>>().join(" + ");
        let bundle = self.declare_item_named(&name, node.head(), ItemKind::Bundle)?;
        let exprs = &mut self.graph.exprs;
        let gifts = parts
            .iter()
            .flat_map(|&(item, copies)| std::iter::repeat_n(exprs.effect(Effect::Collect(item)), copies as usize));
        let gifts: Vec<_> = gifts.collect();
        self.graph.items[bundle].collect = self.graph.exprs.sequence(gifts);
        self.bundles.insert(bundle, parts.into_iter().map(|(item, _)| item).collect());
        Some(bundle)
    }

    /// Whether `held` is `item`, or a bundle with `item` in it.
    pub(super) fn includes(&self, held: ItemId, item: ItemId) -> bool {
        held == item || self.bundles.get(&held).is_some_and(|parts| parts.contains(&item))
    }
}
