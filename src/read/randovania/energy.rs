//! Energy: its maximum, and what restores it.

use super::games::{self, ENERGY_PER_TANK};
use super::inventory::{Inventory, add, by_constant, times};
use super::options::Options;
use super::resources::{Catalogue, ResourceId};
use crate::model::{
    Arith, Compare, Effect, EffectId, Exprs, Graph, ItemKind, Value, ValueId, VarId, VarKind, Variable,
};
use crate::read::{Problem, Reading};

const PARTS_PER_TANK: i32 = 4;

pub struct Energy {
    variable: VarId,
    maximum: ValueId,
    /// Restores the maximum.
    pub heal: EffectId,
    tank: ResourceId,
    parts: Option<Parts>,
}

/// What sets the most energy.
#[derive(Clone, Copy)]
pub enum Limit<'a> {
    Fixed(i32),
    Seed(&'a Options<'a>),
    /// The game's starter preset, for want of a seed.
    Starter(&'a Options<'a>),
}

/// Fractions of a tank.
struct Parts {
    resource: ResourceId,
    held: ValueId,
    per_tank: i32,
    /// Whether each adds its share at once, rather than the last of a set adding a tank.
    immediate: bool,
}

impl Energy {
    /// Gives `graph` its health, unless the database has no kind of damage.
    pub fn new(
        limit: Limit,
        catalogue: &Catalogue,
        inventory: &Inventory,
        graph: &mut Graph,
        reading: &Reading,
    ) -> Result<Option<Self>, Problem> {
        let tank_name = &catalogue.resources.energy_tank_item_index;
        let tank = catalogue.item(tank_name, reading)?;
        if catalogue.resources.damage.is_empty() {
            return Ok(None);
        }
        let exprs = &mut graph.exprs;
        let (base, maximum, parts) = match limit {
            Limit::Fixed(fixed) => (fixed, exprs.constant(fixed), None),
            Limit::Seed(options) | Limit::Starter(options) => {
                let number = |key: &str| options.get::<u16>(key, reading).map(i32::from);
                let (base, per_tank) = match options.game.energy {
                    games::Energy::Steps(step) => (step, step),
                    games::Energy::From { start, each } => (number(start)?, each),
                    games::Energy::Tanks | games::Energy::TanksAndParts { .. } => {
                        number(ENERGY_PER_TANK).map(|per_tank| (per_tank - 1, per_tank))?
                    }
                };
                if matches!(limit, Limit::Starter(_)) {
                    graph.assumptions.push(format!(
                        "energy is {base}, and {per_tank} more for each `{tank_name}`; the setting `max_energy` overrides it"
                    ));
                }
                let tanks = inventory.value(tank, exprs);
                let mut extra = times(tanks, per_tank, exprs);
                let mut parts = None;
                if let games::Energy::TanksAndParts { item, immediate } = options.game.energy {
                    let (resource, immediate) = (catalogue.item(item, reading)?, options.get(immediate, reading)?);
                    let held = inventory.value(resource, exprs);
                    let worth = parts.insert(Parts { resource, held, per_tank, immediate }).worth(held, exprs);
                    extra = add(extra, worth, exprs);
                }
                (base, by_constant(extra, Arith::Add, base, exprs), parts)
            }
        };
        let kind = VarKind::Integer { max: None };
        let variable = graph.variables.push(Variable { name: "energy".to_owned(), kind, start: base, span: None });
        graph.health = Some(variable);
        let heal = graph.exprs.effect(Effect::Assign(variable, maximum));
        // Starting items are all counted before their effects run, and then uneven gains do not add up to the maximum.
        if parts.as_ref().is_some_and(|parts| parts.even_share().is_none()) {
            let item = graph.add_item("(full energy at the start)".to_owned(), ItemKind::Hidden, None);
            graph.items[item].collect = heal;
            graph.start.have.push((item, 1));
        }
        Ok(Some(Self { variable, maximum, heal, tank, parts }))
    }

    /// What follows once `amount` more of `resource` is held.
    pub fn on_gaining(&self, resource: ResourceId, amount: i32, exprs: &mut Exprs) -> EffectId {
        let Some(parts) = self.parts.as_ref().filter(|parts| parts.resource == resource) else {
            return if resource == self.tank { self.heal } else { EffectId::NOTHING };
        };
        if !parts.immediate {
            let loose = by_constant(parts.held, Arith::BitAnd, PARTS_PER_TANK - 1, exprs);
            let completes_set = exprs.compare(loose, Compare::Lt, amount);
            return exprs.effect(Effect::If(completes_set, self.heal, EffectId::NOTHING));
        }
        let gain = match parts.even_share() {
            Some(share) => exprs.constant(share.saturating_mul(amount)),
            None => {
                let before = by_constant(parts.held, Arith::Sub, amount, exprs);
                let (now, before) = (parts.worth(parts.held, exprs), parts.worth(before, exprs));
                exprs.value(Value::Arith(Arith::Sub, now, before))
            }
        };
        let energy = exprs.value(Value::Var(self.variable));
        let raised = add(energy, gain, exprs);
        let capped = exprs.value(Value::Arith(Arith::Min, raised, self.maximum));
        exprs.effect(Effect::Assign(self.variable, capped))
    }
}

impl Parts {
    /// What each part adds, if that is always the same.
    fn even_share(&self) -> Option<i32> {
        (self.immediate && self.per_tank % PARTS_PER_TANK == 0).then_some(self.per_tank / PARTS_PER_TANK)
    }

    /// What `count` parts add to the maximum.
    fn worth(&self, count: ValueId, exprs: &mut Exprs) -> ValueId {
        if let Some(share) = self.even_share() {
            times(count, share, exprs)
        } else if self.immediate {
            let scaled = times(count, self.per_tank, exprs);
            by_constant(scaled, Arith::Div, PARTS_PER_TANK, exprs)
        } else {
            let tanks = by_constant(count, Arith::Div, PARTS_PER_TANK, exprs);
            times(tanks, self.per_tank, exprs)
        }
    }
}
