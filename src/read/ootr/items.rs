//! Items and events, which share one namespace, and the counts that rules ask about.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::files::Region;
use super::settings::Settings;
use super::tables::{ItemRow, Tables};
use super::version::Difference;
use crate::model::{Arith, Compare, Exprs, Graph, ItemId, ItemKind, Rule, RuleId, Value, ValueId};

pub struct Items<'a> {
    /// The table's items come first, in its order, and then the events that are not in it.
    rows: &'a [(String, ItemRow)],
    first: ItemId,
    by_key: HashMap<Cow<'a, str>, ItemId>,
    /// For each item, the pickups that add to its count, and by how much.
    sources: HashMap<ItemId, Vec<(ItemId, u32)>>,
    counts_duplicates: bool,
}

impl<'a> Items<'a> {
    pub fn declare(graph: &mut Graph, tables: &'a Tables, regions: &[&'a Region], settings: &Settings) -> Self {
        let counts_duplicates = settings.version.has(Difference::CountsDuplicates);
        let mut items = Self {
            rows: &tables.items,
            by_key: HashMap::new(),
            first: graph.items.next_idx(),
            sources: HashMap::new(),
            counts_duplicates,
        };
        for (name, row) in &tables.items {
            let item = graph.add_item(name.clone(), ItemKind::Resource, None);
            items.by_key.insert(key(name), item);
            if row.advancement {
                items.sources.insert(item, vec![(item, 1)]);
            }
        }
        for event in regions.iter().flat_map(|region| &region.events) {
            let item = *items
                .by_key
                .entry(key(&event.name.text))
                .or_insert_with(|| graph.add_item(event.name.text.to_string(), ItemKind::Event, Some(event.name.span)));
            items.sources.insert(item, vec![(item, 1)]);
        }
        for (index, (name, row)) in tables.items.iter().enumerate().filter(|(_, (_, row))| row.advancement) {
            let ring_of = name.strip_prefix("Small Key Ring (").and_then(|rest| rest.strip_suffix(')'));
            let boss_key = ring_of.filter(|dungeon| settings.ring_gives_boss_key(dungeon));
            let boss_key = boss_key.map(|dungeon| (format!("Boss Key ({dungeon})"), 1));
            for (given, copies) in row.also_gives.0.iter().chain(&boss_key).filter(|(_, copies)| *copies > 0) {
                if let Some(given) = items.find(given) {
                    let pickup = items.of_row(index);
                    items.sources.entry(given).or_default().push((pickup, u32::from(*copies)));
                }
            }
        }
        items
    }

    pub fn find(&self, name: &str) -> Option<ItemId> {
        self.by_key.get(&*key(name)).copied()
    }

    /// Its row of the table, unless it is only an event.
    pub fn row(&self, item: ItemId) -> Option<&'a ItemRow> {
        self.rows.get(self.place(item)).map(|(_, row)| row)
    }

    /// Its place among this world's items, which for one of the table is the same in every world.
    pub fn place(&self, item: ItemId) -> usize {
        item.index() - self.first.index()
    }

    pub fn of_row(&self, place: usize) -> ItemId {
        self.first + place
    }

    /// Every name, as a rule would write it bare.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.by_key.keys().map(|key| &**key)
    }

    /// The rule that `item` has been gained `copies` times, by itself or inside other pickups.
    pub fn at_least(&self, exprs: &mut Exprs, item: ItemId, copies: u32) -> RuleId {
        if copies == 0 {
            return RuleId::TRUE;
        }
        let sources = self.sources.get(&item).map_or(&[][..], Vec::as_slice);
        let is_partial = |&&(_, weight): &&(ItemId, u32)| weight < copies;
        let needs_sum = sources.iter().filter(is_partial).count() > 1;
        let mut alternatives = Vec::new();
        let mut terms = Vec::new();
        for &(pickup, weight) in sources {
            if needs_sum && weight < copies {
                let (count, factor) = (exprs.value(Value::Count(pickup)), exprs.constant(weight as i32));
                terms.push(if weight == 1 { count } else { exprs.value(Value::Arith(Arith::Mul, count, factor)) });
            } else {
                alternatives.push(exprs.rule(Rule::Has(pickup, copies.div_ceil(weight))));
            }
        }
        alternatives.push(sum_reaches(exprs, terms, copies));
        exprs.any(alternatives)
    }

    /// The rule that `count` items of `groups` are held: different ones, in most versions.
    pub fn of_groups(&self, exprs: &mut Exprs, groups: &[&str], count: u32) -> RuleId {
        let in_groups =
            |row: &ItemRow| row.advancement && row.group.as_deref().is_some_and(|group| groups.contains(&group));
        let members = self.rows.iter().enumerate().filter(|(_, (_, row))| in_groups(row));
        let members: Vec<ItemId> = members.map(|(index, _)| self.of_row(index)).collect();
        if count == 0 {
            return RuleId::TRUE;
        }
        if count == 1 || (count as usize == members.len() && !self.counts_duplicates) {
            let each: Vec<RuleId> = members.iter().map(|&member| exprs.rule(Rule::Has(member, 1))).collect();
            return if count == 1 { exprs.any(each) } else { exprs.all(each) };
        }
        let one = exprs.constant(1);
        let terms = members.iter().map(|&member| {
            let held = exprs.value(Value::Count(member));
            if self.counts_duplicates { held } else { exprs.value(Value::Arith(Arith::Min, held, one)) }
        });
        let terms = terms.collect();
        sum_reaches(exprs, terms, count)
    }
}

fn sum_reaches(exprs: &mut Exprs, terms: Vec<ValueId>, least: u32) -> RuleId {
    let sum = terms.into_iter().reduce(|sum, term| exprs.value(Value::Arith(Arith::Add, sum, term)));
    sum.map_or(RuleId::FALSE, |sum| exprs.compare(sum, Compare::Ge, i32::try_from(least).unwrap_or(i32::MAX)))
}

/// A name as an identifier, which is what makes two names the same: `Small Key (Fire Temple)` is `Small_Key_Fire_Temple`.
pub fn key(name: &str) -> Cow<'_, str> {
    let is_dropped = |character| matches!(character, '\'' | '(' | ')' | '[' | ']' | '-');
    if !name.contains(|character| character == ' ' || is_dropped(character)) {
        return name.into();
    }
    name.chars().filter(|&character| !is_dropped(character)).map(|kept| if kept == ' ' { '_' } else { kept }).collect()
}
