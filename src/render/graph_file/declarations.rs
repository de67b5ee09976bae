//! Everything that is declared at the top of the file.

use hashbrown::HashSet;
use serde_json::{Value as Json, json};

use super::{Fields, Writer, mapping};
use crate::model::{AreaId, ItemId, ItemKind, LocationId, Part, SettingId, SpotId, Value, VarKind, Variable};
use crate::read::{ITEM_KINDS, word_for};

impl Writer<'_> {
    pub(super) fn declarations(&mut self, top: &mut Fields) {
        let (graph, names) = (self.graph, self.names);
        let items = graph.items.iter().filter(|item| !item.is_only_named);
        top.put("items", mapping(items.map(|item| (&item.name, word_for(&ITEM_KINDS, item.kind)))));
        top.put("have", self.inventory(&graph.start.have));
        self.settings(top);
        top.put("context", mapping(names.variables.iter().zip(graph.variables.iter().map(|each| self.variable(each)))));
        let defaults = graph.data.iter().map(|datum| self.declared(datum.default, &datum.kind));
        top.put("data", mapping(names.data.iter().zip(defaults)));
        top.put("marks", names.marks.iter().map(|&mark| &*names.flags[mark]).collect::<Json>());
        let locks = graph.locks.iter().map(|lock| {
            let mut fields = Fields::default();
            fields.put("key", graph.keys_of(lock));
            fields.put("first_price", self.prices(&lock.prices));
            fields
        });
        top.put("locks", mapping(names.locks.iter().zip(locks)));
        let mut collect = Fields::default();
        graph.items.iter().for_each(|item| collect.put(&item.name, self.rules.effect(item.collect)));
        top.put("collect", collect);
    }

    pub(super) fn fill(&mut self, top: &mut Fields) {
        let (graph, limits) = (self.graph, &self.graph.placement);
        let listed = |locations: &[LocationId]| -> Json {
            locations.iter().map(|&location| &*self.names.flags[graph.locations[location].flag]).collect()
        };
        let mut fill = Fields::default();
        fill.put("shuffle_in", listed(&limits.shuffled));
        let confined = limits.confined.iter().map(|(item, locations)| (&graph.items[*item].name, listed(locations)));
        fill.put("only_in", mapping(confined));
        fill.put("filler_only", listed(&limits.filler_only));
        fill.put("fixed", listed(&limits.fixed));
        let key_items = limits.key_items.iter().map(|&item| &graph.items[item]);
        fill.put(
            "key_items",
            key_items.filter(|item| item.kind == ItemKind::Pickup).map(|item| &*item.name).collect::<Json>(),
        );
        let passage = |ends: &[SpotId; 2]| ends.map(|spot| &*self.names.spots[spot]).join(" ==> ");
        fill.put("lockable", limits.lockable.iter().map(passage).collect::<Json>());
        let locks = limits.locks.iter().map(|lock| {
            let key = lock.key.map(|key| &graph.items[key].name);
            (&lock.name, json!({"key": key, "req": self.rules.rule(lock.req), "count": lock.copies}))
        });
        fill.put("locks", mapping(locks));
        top.put("pool", self.inventory(&graph.pool));
        top.put("fill", fill);
    }

    /// A value as it is written outside rules.
    pub(super) fn literal(&self, value: i32, kind: &VarKind) -> Json {
        match kind {
            VarKind::Flag => (value != 0).into(),
            VarKind::Integer { .. } => value.into(),
            VarKind::Word(words) => words.get(value as usize).map(String::as_str).into(),
            VarKind::Spot => SpotId::from_value(value).map(|spot| &*self.names.spots[spot]).into(),
            VarKind::Area => AreaId::from_value(value).map(|area| &*self.names.areas[area]).into(),
        }
    }

    fn inventory(&self, items: &[(ItemId, u32)]) -> Json {
        let mut counts = Fields::default();
        for &(item, copies) in items {
            let name = &self.graph.items[item].name;
            counts.put(name, counts.0.get(name).and_then(Json::as_u64).unwrap_or(0) + u64::from(copies));
        }
        counts.into()
    }

    /// A setting that the reader folded into the rules is left out, since changing it would no longer do anything.
    fn settings(&self, top: &mut Fields) {
        let graph = self.graph;
        let read: HashSet<SettingId> = (self.rules.parts())
            .filter_map(|part| if let Part::Value(value) = part { Some(graph.exprs[value]) } else { None })
            .filter_map(|value| if let Value::Setting(setting) = value { Some(setting) } else { None })
            .collect();
        let (mut settings, mut tricks) = (Fields::default(), Fields::default());
        for ((id, setting), name) in graph.settings.iter_enumerated().zip(&self.names.settings) {
            match (setting.trick, &setting.kind) {
                (Some(_), VarKind::Flag) => tricks.put(name, setting.value != 0),
                (Some(max), _) => tricks.put(name, json!({"level": setting.value, "max": max})),
                (None, VarKind::Spot | VarKind::Area) => {}
                (None, kind) => settings.put(name, read.contains(&id).then(|| self.declared(setting.value, kind))),
            }
        }
        top.put("settings", settings);
        top.put("tricks", tricks);
    }

    /// A setting or a datum, whose default says what type it has.
    fn declared(&self, default: i32, kind: &VarKind) -> Json {
        let default = self.literal(default, kind);
        match kind {
            VarKind::Word(options) => json!({"options": options, "default": default}),
            VarKind::Spot => json!({"spot": default}),
            VarKind::Area => json!({"area": default}),
            VarKind::Flag | VarKind::Integer { .. } => default,
        }
    }

    fn variable(&mut self, variable: &Variable) -> Json {
        let start = self.literal(variable.start, &variable.kind);
        match &variable.kind {
            VarKind::Flag => json!({"start": start}),
            VarKind::Integer { max: None } => json!({"start": start, "clamp": false}),
            &VarKind::Integer { max: Some(max) } => json!({"start": start, "max": self.amount(max)}),
            VarKind::Word(options) => json!({"options": options, "start": start}),
            VarKind::Spot | VarKind::Area => self.declared(variable.start, &variable.kind),
        }
    }
}
