//! Resources as expressions over the pickups that give them.
//!
//! Most resources come to the same whatever order pickups are found in, so they are sums of item counts and need no
//! state. The rest are variables, which `collect.rs` keeps up to date.

use hashbrown::{HashMap, HashSet};
use index_vec::IndexVec;

use super::order;
use super::pickups::{Launcher, Pickup, PickupId, Pickups};
use super::resources::{Catalogue, ResourceId};
use crate::model::{
    Arith, Compare, Exprs, Graph, ItemId, ItemKind, Rule, RuleId, Value, ValueId, VarId, VarKind, Variable,
};
use crate::read::{Reading, json};

pub struct Inventory {
    /// Every item that gives a resource, and what it gives.
    pub givers: Vec<(ItemId, Pickup)>,
    pub pickups: IndexVec<PickupId, ItemId>,
    /// The item that is one of each resource.
    pub singles: IndexVec<ResourceId, ItemId>,
    /// By place in the header.
    pub events: Vec<ItemId>,
    /// For each resource that depends on the order of collection.
    pub variables: IndexVec<ResourceId, Option<VarId>>,
    thresholds: HashMap<(ResourceId, i32), RuleId>,
}

/// `weight` for each copy of `item`, so long as `gate` holds.
#[derive(Clone, Copy)]
struct Term {
    item: ItemId,
    weight: i32,
    gate: RuleId,
}

impl Inventory {
    /// Adds every item to `graph`. `topped_up` says that single resources follow the starting pickups.
    pub fn new(
        catalogue: &Catalogue,
        pickups: Option<&Pickups>,
        topped_up: bool,
        graph: &mut Graph,
        reading: &Reading,
    ) -> Self {
        let (kind, none) = (if pickups.is_some() { ItemKind::Resource } else { ItemKind::Pickup }, Pickups::default());
        let pickups = pickups.unwrap_or(&none);
        let mut names: HashSet<String> = HashSet::new();
        let mut add = |name: &str, suffix: &str, kind: ItemKind, span| {
            let mut name = name.to_owned();
            while !names.insert(name.clone()) {
                name = format!("{name} ({suffix})");
            }
            graph.add_item(name, kind, span)
        };
        let ids: IndexVec<PickupId, ItemId> =
            pickups.kinds.iter().map(|pickup| add(&pickup.name, "pickup", ItemKind::Pickup, pickup.span)).collect();
        let mut givers: Vec<(ItemId, Pickup)> = ids.iter().copied().zip(pickups.kinds.iter().cloned()).collect();
        let mut singles = IndexVec::new();
        for name in catalogue.resources.items.keys() {
            let (gives, span) = (vec![(singles.next_idx(), 1)], json::span(name, reading));
            let same = pickups.kinds.position(|pickup| {
                pickup.name == name && pickup.gives == gives && pickup.stages.is_empty() && pickup.launcher.is_none()
            });
            singles.push(same.map(|pickup| ids[pickup]).unwrap_or_else(|| {
                let (item, name) = (add(name, "resource", kind, span), name.to_owned());
                let stages = Vec::new();
                givers.push((item, Pickup { name, span, major: false, stages, gives, launcher: None, unlocks: false }));
                item
            }));
        }
        let events = catalogue.resources.events.keys();
        let events = events.map(|name| add(name, "event", ItemKind::Event, json::span(name, reading))).collect();
        let variables =
            (order::needs_variable(pickups, catalogue, topped_up).iter().zip(catalogue.resources.items.keys()))
                .map(|(&needed, name)| {
                    let (kind, span) = (VarKind::Integer { max: None }, json::span(name, reading));
                    needed.then(|| graph.variables.push(Variable { name: name.to_owned(), kind, start: 0, span }))
                })
                .collect();
        Self { givers, pickups: ids, singles, events, variables, thresholds: HashMap::new() }
    }

    /// The rule that at least `amount` of `resource` is held.
    pub fn at_least(&mut self, resource: ResourceId, amount: i32, exprs: &mut Exprs) -> RuleId {
        if amount <= 0 {
            return RuleId::TRUE;
        }
        if let Some(&rule) = self.thresholds.get(&(resource, amount)) {
            return rule;
        }
        let staged = self.stages_giving(resource);
        let rule = if self.variables[resource].is_some() || amount > 1 && staged.iter().any(|stage| stage.last) {
            let value = self.value(resource, exprs);
            exprs.compare(value, Compare::Ge, amount)
        } else {
            let terms = self.terms(resource, exprs);
            let mut ways = vec![terms_reach(&terms, amount, exprs)];
            ways.extend(staged.iter().filter(|_| amount == 1).map(|stage| self.reached(stage, exprs)));
            exprs.any(ways)
        };
        self.thresholds.insert((resource, amount), rule);
        rule
    }

    /// How much of `resource` is held.
    pub fn value(&self, resource: ResourceId, exprs: &mut Exprs) -> ValueId {
        if let Some(variable) = self.variables[resource] {
            return exprs.value(Value::Var(variable));
        }
        let terms = self.terms(resource, exprs);
        let (mut total, one) = (sum(&terms, exprs), exprs.constant(1));
        for stage in self.stages_giving(resource) {
            if stage.last {
                let mut used = ValueId::ZERO;
                for &earlier in &stage.earlier {
                    let held = self.held_plainly(earlier, exprs);
                    let copy = exprs.value(Value::If(held, ValueId::ZERO, one));
                    used = add(used, copy, exprs);
                }
                let copies = exprs.value(Value::Count(stage.item));
                let spare = exprs.value(Value::Arith(Arith::Sub, copies, used));
                let spare = exprs.value(Value::Arith(Arith::Max, spare, ValueId::ZERO));
                total = add(total, spare, exprs);
            } else {
                let reached = self.reached(&stage, exprs);
                let given = exprs.value(Value::If(reached, one, ValueId::ZERO));
                total = exprs.value(Value::Arith(Arith::Max, total, given));
            }
        }
        total
    }

    /// What gives `resource`, progressive stages aside.
    fn terms(&self, resource: ResourceId, exprs: &mut Exprs) -> Vec<Term> {
        let launcher = self.givers.iter().find_map(|(_, pickup)| pickup.launcher.filter(|it| it.involves(resource)));
        let mut terms = Vec::new();
        for &(item, ref pickup) in &self.givers {
            for &(given, weight) in &pickup.gives {
                // Ammunition sits in the reserve until this holds.
                let released = match launcher {
                    Some(it) if pickup.held_back(given) == launcher => Some(self.held_plainly(it.by, exprs)),
                    Some(it) if given == it.reserve => Some(self.emptied(it, exprs)),
                    _ => None,
                };
                let gate = match launcher.zip(released) {
                    Some((it, released)) if resource == it.ammunition => released,
                    Some((it, released)) if resource == it.reserve => exprs.rule(Rule::Not(released)),
                    _ => RuleId::from_bool(given == resource),
                };
                if gate != RuleId::FALSE {
                    terms.push(Term { item, weight, gate });
                }
            }
        }
        terms
    }

    fn emptied(&self, launcher: Launcher, exprs: &mut Exprs) -> RuleId {
        self.has_any(|pickup| pickup.unlocks && pickup.launcher == Some(launcher), exprs)
    }

    /// The rule that something gives `resource` outright.
    fn held_plainly(&self, resource: ResourceId, exprs: &mut Exprs) -> RuleId {
        self.has_any(|pickup| pickup.amount(resource) > 0 && pickup.held_back(resource).is_none(), exprs)
    }

    fn has_any(&self, wanted: impl Fn(&Pickup) -> bool, exprs: &mut Exprs) -> RuleId {
        let givers = self.givers.iter().filter(|(_, pickup)| wanted(pickup));
        let held: Vec<RuleId> = givers.map(|&(item, _)| exprs.rule(Rule::Has(item, 1))).collect();
        exprs.any(held)
    }

    fn stages_giving(&self, resource: ResourceId) -> Vec<Stage> {
        let stage = |&(item, ref pickup): &(ItemId, Pickup)| {
            let place = pickup.stages.iter().position(|&stage| stage == resource)?;
            Some(Stage { item, earlier: pickup.stages[..place].to_vec(), last: place + 1 == pickup.stages.len() })
        };
        self.givers.iter().filter_map(stage).collect()
    }

    /// The rule that there is a copy for `stage`, and one for each earlier stage that was not held from the start.
    fn reached(&self, stage: &Stage, exprs: &mut Exprs) -> RuleId {
        // Entry n is the rule for the stages gone through so far, given that n copies are taken by the others.
        let copies = 1..=stage.earlier.len() as u32 + 1;
        let mut rules: Vec<RuleId> = copies.map(|copies| exprs.rule(Rule::Has(stage.item, copies))).collect();
        for &earlier in &stage.earlier {
            let held = self.held_plainly(earlier, exprs);
            let either = |pair: &[RuleId]| {
                let skipped = exprs.all([held, pair[0]]);
                exprs.any([pair[1], skipped])
            };
            rules = rules.windows(2).map(either).collect();
        }
        rules[0]
    }
}

/// One resource's place in a progressive pickup.
struct Stage {
    item: ItemId,
    earlier: Vec<ResourceId>,
    last: bool,
}

/// The rule that `terms` add up to `amount`, without arithmetic where it can be had.
fn terms_reach(terms: &[Term], amount: i32, exprs: &mut Exprs) -> RuleId {
    let (mut alone, mut together): (Vec<Term>, Vec<Term>) = terms.iter().partition(|term| term.weight >= amount);
    if together.len() == 1 {
        alone.append(&mut together);
    }
    let mut ways = Vec::new();
    for term in alone {
        let enough = exprs.rule(Rule::Has(term.item, amount.unsigned_abs().div_ceil(term.weight.unsigned_abs())));
        ways.push(exprs.all([term.gate, enough]));
    }
    let total = sum(&together, exprs);
    ways.push(exprs.compare(total, Compare::Ge, amount));
    exprs.any(ways)
}

fn sum(terms: &[Term], exprs: &mut Exprs) -> ValueId {
    terms.iter().fold(ValueId::ZERO, |total, term| {
        let copies = exprs.value(Value::Count(term.item));
        let given = times(copies, term.weight, exprs);
        let given = exprs.value(Value::If(term.gate, given, ValueId::ZERO));
        add(total, given, exprs)
    })
}

pub fn add(left: ValueId, right: ValueId, exprs: &mut Exprs) -> ValueId {
    if left == ValueId::ZERO { right } else { exprs.value(Value::Arith(Arith::Add, left, right)) }
}

pub fn times(value: ValueId, factor: i32, exprs: &mut Exprs) -> ValueId {
    if factor == 1 { value } else { by_constant(value, Arith::Mul, factor, exprs) }
}

pub fn by_constant(value: ValueId, arith: Arith, constant: i32, exprs: &mut Exprs) -> ValueId {
    let constant = exprs.constant(constant);
    exprs.value(Value::Arith(arith, value, constant))
}
