//! Exits, locations, actions and warps.

use hashbrown::HashMap;
use serde_json::{Value as Json, json};

use super::rules::INTEGER;
use super::{Fields, Writer, mapping};
use crate::model::{
    ItemId, LocationId, LocationRole, Price, RuleId, SavePoint, SpotId, Step, StepId, StepKind, ValueId, VarKind,
};
use crate::read::{ROLES, word_for};

impl Writer<'_> {
    /// `numbers` counts the exits from this spot so far, by the name of where they lead.
    pub(super) fn exit(&mut self, step: &Step, from: &str, numbers: &mut HashMap<String, u32>) -> Json {
        let mut fields = Fields::default();
        self.destination(step.to.or(Some(ValueId::ZERO)), &mut fields);
        if step.kind == StepKind::Local {
            fields.put("local", true);
        } else if let Some(to) = self.fixed_spot(step.to).map(|to| &self.graph.spots[to].name) {
            let number = numbers.entry_ref(to.as_str()).and_modify(|number| *number += 1).or_insert(1);
            fields.name(&step.name, &format!("{from} ==> {to} ({number})"));
        } else {
            fields.put("name", &*step.name);
        }
        self.terms(step, &mut fields);
        fields.or_only("to")
    }

    /// Lists those of `steps` that are not exits.
    pub(super) fn named_steps(&mut self, steps: &[StepId], owner: &mut Fields) {
        let (graph, names) = (self.graph, self.names);
        for &id in steps {
            let (step, key, mut fields) = (&graph.steps[id], &names.steps[id], Fields::default());
            // A location's name is built on what the file calls its spot, and an action's on what answers do.
            let (section, spot) = match (step.kind, step.from) {
                (StepKind::Local | StepKind::Exit, _) => continue,
                (StepKind::Location { .. }, from) => ("locations", from.map(|from| &names.spots[from])),
                (_, Some(from)) => ("actions", Some(&graph.spots[from].name)),
                (StepKind::Action, None) => ("anywhere", None),
                (StepKind::Warp, None) => ("warps", None),
            };
            fields.name(&step.name, &spot.map_or_else(|| key.clone(), |spot| format!("{spot} > {key}")));
            if let StepKind::Location { location, instead } = step.kind {
                self.contents_of(location, id, instead, &mut fields);
            }
            self.destination(step.to, &mut fields);
            self.terms(step, &mut fields);
            fields.put("forced", graph.forced.contains(&id).then_some(true));
            fields.put("saves", graph.saves.contains(&SavePoint::Step(id)).then_some(true));
            owner.0.entry(section).or_insert_with(|| json!({}))[key] = fields.or_only("item");
        }
    }

    pub(super) fn prices(&mut self, prices: &[Price]) -> Json {
        let names = self.names;
        mapping(prices.iter().map(|price| {
            let amount = self.amount(price.amount);
            let written = match price.upfront {
                Some(upfront) => json!({"amount": amount, "upfront": self.amount(upfront)}),
                None => amount,
            };
            (&names.variables[price.currency], written)
        }))
    }

    /// A number for which less than 0 means the same as 0.
    pub(super) fn amount(&mut self, value: ValueId) -> Json {
        match self.graph.exprs.as_constant(value) {
            Some(constant) => constant.max(0).into(),
            None => self.rules.value(value, INTEGER).into(),
        }
    }

    fn contents_of(&self, id: LocationId, step: StepId, instead: Option<ItemId>, fields: &mut Fields) {
        let location = &self.graph.locations[id];
        let name = |item: Option<ItemId>| item.map(|item| &*self.graph.items[item].name);
        if self.names.main_steps[id] != Some(step) {
            fields.put("same_as", &*self.names.flags[location.flag]);
            fields.put("item", name(instead));
        } else if location.role == LocationRole::Event && location.item.is_some() {
            fields.put("event", name(location.item));
        } else {
            fields.put("item", name(location.item));
            fields.put("role", (location.role != LocationRole::Check).then(|| word_for(&ROLES, location.role)));
        }
    }

    fn fixed_spot(&self, to: Option<ValueId>) -> Option<SpotId> {
        SpotId::from_value(self.graph.exprs.as_constant(to?)?)
    }

    /// Where a step needs its destination to be a spot, its `req` already says so.
    fn destination(&mut self, to: Option<ValueId>, fields: &mut Fields) {
        if let Some(spot) = self.fixed_spot(to) {
            fields.put("to", &*self.names.spots[spot]);
        } else if let Some(to) = to {
            fields.put("to", self.rules.value(to, &VarKind::Spot));
            fields.put("or_stay", true);
        }
    }

    fn terms(&mut self, step: &Step, fields: &mut Fields) {
        fields.put("req", (step.req != RuleId::TRUE).then(|| self.rules.rule(step.req)));
        fields.put("price", self.prices(&step.prices));
        fields.put("lock", step.lock.map(|lock| &*self.names.locks[lock]));
        for (key, effect) in [("before", step.before), ("do", step.effect), ("after", step.after)] {
            fields.put(key, self.rules.effect(effect));
        }
        match self.graph.exprs.as_constant(step.timing.millis) {
            Some(millis) => fields.put("millis", (millis != 0).then_some(millis)),
            None => fields.put("millis", self.rules.value(step.timing.millis, INTEGER)),
        }
        fields.put("seconds", step.timing.extra.iter().map(|term| self.rules.seconds(term)).collect::<Json>());
    }
}
