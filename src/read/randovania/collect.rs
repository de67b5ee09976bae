//! What happens when a pickup is collected, beyond its count going up: healing, and resources that depend on order.

use super::energy::Energy;
use super::inventory::{Inventory, add, by_constant};
use super::pickups::Pickup;
use super::resources::ResourceId;
use crate::model::{Arith, Effect, EffectId, Exprs, Graph, Value, ValueId};

/// Gives every item of `inventory` its `collect` effect.
pub fn add_effects(inventory: &mut Inventory, energy: Option<&Energy>, graph: &mut Graph) {
    let givers = inventory.givers.clone();
    let mut collector = Collector { inventory, energy, exprs: &mut graph.exprs };
    for (item, pickup) in givers {
        graph.items[item].collect = collector.collect(&pickup);
    }
}

struct Collector<'a> {
    inventory: &'a mut Inventory,
    energy: Option<&'a Energy>,
    exprs: &'a mut Exprs,
}

impl Collector<'_> {
    fn collect(&mut self, pickup: &Pickup) -> EffectId {
        let mut effects = vec![self.next_stage(pickup)];
        // What opens the launcher comes last, since the launcher is tested as it was before this pickup.
        let mut gives = pickup.gives.clone();
        gives.sort_by_key(|&(resource, _)| pickup.launcher.is_some_and(|launcher| launcher.by == resource));
        effects.extend(gives.into_iter().map(|(resource, amount)| self.give(pickup, resource, amount)));
        if let Some(launcher) = pickup.launcher.filter(|_| pickup.unlocks) {
            let reserve = self.inventory.value(launcher.reserve, self.exprs);
            effects.push(self.update(launcher.ammunition, |held, exprs| add(held, reserve, exprs)));
            effects.push(self.update(launcher.reserve, |_, _| ValueId::ZERO));
        }
        self.exprs.sequence(effects)
    }

    fn next_stage(&mut self, pickup: &Pickup) -> EffectId {
        let Some((&last, earlier)) = pickup.stages.split_last() else { return EffectId::NOTHING };
        let mut effect = self.give(pickup, last, 1);
        for &stage in earlier.iter().rev() {
            let (held, give) = (self.inventory.at_least(stage, 1, self.exprs), self.give(pickup, stage, 1));
            effect = self.exprs.effect(Effect::If(held, effect, give));
        }
        effect
    }

    fn give(&mut self, pickup: &Pickup, resource: ResourceId, amount: i32) -> EffectId {
        let outright = self.gain(resource, amount);
        let Some(launcher) = pickup.held_back(resource) else { return outright };
        let unlocked = self.inventory.at_least(launcher.by, 1, self.exprs);
        let reserved = self.gain(launcher.reserve, amount);
        self.exprs.effect(Effect::If(unlocked, outright, reserved))
    }

    fn gain(&mut self, resource: ResourceId, amount: i32) -> EffectId {
        let count = self.update(resource, |held, exprs| {
            let total = by_constant(held, Arith::Add, amount, exprs);
            if amount < 0 { by_constant(total, Arith::Max, 0, exprs) } else { total }
        });
        let energy = self.energy.filter(|_| amount > 0);
        let heal = energy.map(|energy| energy.on_gaining(resource, amount, self.exprs));
        self.exprs.sequence([count].into_iter().chain(heal))
    }

    /// Changes `resource` if it is a variable. Any other follows from the counts unaided.
    fn update(&mut self, resource: ResourceId, change: impl FnOnce(ValueId, &mut Exprs) -> ValueId) -> EffectId {
        let Some(variable) = self.inventory.variables[resource] else { return EffectId::NOTHING };
        let held = self.exprs.value(Value::Var(variable));
        let changed = change(held, self.exprs);
        self.exprs.effect(Effect::Assign(variable, changed))
    }
}
