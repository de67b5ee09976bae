//! Rules as they read at one place, where only the inventory is left to ask about.

use super::Set;
use super::roles::{Roles, Stock};
use crate::compile::Slot;
use crate::model::{Part, Rule, RuleId, Value};
use crate::play::{Play, State};

index_vec::define_index_type! {
    pub struct NeedId = u32;
}

impl NeedId {
    pub const NEVER: Self = Self::from_raw_unchecked(0);
    pub const ALWAYS: Self = Self::from_raw_unchecked(1);
    pub const MAYBE: Self = Self::from_raw_unchecked(2);
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    Const(bool),
    /// Too involved to say. It may always hold, and is never sure to.
    Maybe,
    Has(Slot, u32),
    Not(NeedId),
    All(Box<[NeedId]>),
    Any(Box<[NeedId]>),
}

pub struct Needs {
    needs: Set<Need>,
}

impl Needs {
    pub fn new() -> Self {
        Self { needs: [Need::Const(false), Need::Const(true), Need::Maybe].into_iter().collect() }
    }

    pub fn get(&self, need: NeedId) -> &Need {
        &self.needs[need.index()]
    }

    pub fn intern(&mut self, need: Need) -> NeedId {
        NeedId::new(self.needs.insert_full(need).0)
    }

    /// `rule` at the place of `state`, given that `unset` is not set.
    pub fn of(&mut self, play: &Play<'_>, roles: &Roles, state: &State, rule: RuleId, unset: Option<Slot>) -> NeedId {
        if let Some(threshold) = roles.slots.threshold(play.graph, rule) {
            let has = match threshold.least {
                0 => NeedId::ALWAYS,
                _ if unset == Some(threshold.slot) => NeedId::NEVER,
                least => self.intern(Need::Has(threshold.slot, least)),
            };
            return if threshold.reached { has } else { self.not(has) };
        }
        let mut of = |rule: RuleId| self.of(play, roles, state, rule, unset);
        match play.graph.exprs[rule] {
            Rule::All(ref operands) => {
                let operands = operands.iter().map(|&operand| of(operand)).collect();
                self.all(operands)
            }
            Rule::Any(ref operands) => {
                let operands = operands.iter().map(|&operand| of(operand)).collect();
                self.junction(operands, NeedId::NEVER, NeedId::ALWAYS, Need::Any)
            }
            Rule::Not(operand) => {
                let operand = of(operand);
                self.not(operand)
            }
            _ if reads_inventory(play, roles, Part::Rule(rule)) => NeedId::MAYBE,
            _ if play.holds(state, rule) => NeedId::ALWAYS,
            _ => NeedId::NEVER,
        }
    }

    pub fn all(&mut self, operands: Vec<NeedId>) -> NeedId {
        self.junction(operands, NeedId::ALWAYS, NeedId::NEVER, Need::All)
    }

    fn junction(
        &mut self,
        mut operands: Vec<NeedId>,
        neutral: NeedId,
        decisive: NeedId,
        build: fn(Box<[NeedId]>) -> Need,
    ) -> NeedId {
        operands.retain(|&operand| operand != neutral);
        match operands[..] {
            _ if operands.contains(&decisive) => decisive,
            [] => neutral,
            [only] => only,
            _ => self.intern(build(operands.into())),
        }
    }

    fn not(&mut self, need: NeedId) -> NeedId {
        match need {
            NeedId::NEVER => NeedId::ALWAYS,
            NeedId::ALWAYS => NeedId::NEVER,
            _ => self.intern(Need::Not(need)),
        }
    }

    /// Whether `need` holds now and for ever, for anyone with at least `stock` of whom the lasting needs in `known` hold.
    pub fn is_sure(&self, need: NeedId, stock: &Stock, known: &[NeedId]) -> bool {
        need == NeedId::ALWAYS
            || known.contains(&need)
            || match self.get(need) {
                &Need::Has(slot, least) => stock[slot] >= least,
                Need::All(operands) => operands.iter().all(|&operand| self.is_sure(operand, stock, known)),
                Need::Any(operands) => operands.iter().any(|&operand| self.is_sure(operand, stock, known)),
                Need::Const(_) | Need::Maybe | Need::Not(_) => false,
            }
    }

    /// Whether `need` is sure as soon as it holds.
    pub fn lasts(&self, need: NeedId) -> bool {
        match self.get(need) {
            Need::Const(_) | Need::Has(..) => true,
            Need::All(operands) | Need::Any(operands) => operands.iter().all(|&operand| self.lasts(operand)),
            Need::Maybe | Need::Not(_) => false,
        }
    }

    /// Adds to `known` the lasting needs that hold if `need` does.
    pub fn learn(&self, need: NeedId, known: &mut Vec<NeedId>) {
        match self.get(need) {
            Need::All(operands) => operands.iter().for_each(|&operand| self.learn(operand, known)),
            _ => known.extend(self.lasts(need).then_some(need)),
        }
    }
}

fn reads_inventory(play: &Play<'_>, roles: &Roles, part: Part) -> bool {
    let exprs = &play.graph.exprs;
    let mut reads = match part {
        Part::Rule(rule) => matches!(exprs[rule], Rule::Has(..) | Rule::Flag(_)),
        Part::Value(value) => match exprs[value] {
            Value::Var(var) => !roles.is_context(roles.slots.var(var)),
            other => matches!(other, Value::Count(_)),
        },
        Part::Effect(_) => false,
    };
    exprs.operands(part, |operand| reads = reads || reads_inventory(play, roles, operand));
    reads
}
