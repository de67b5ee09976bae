//! The nodes of rules, values and effects. Helpers are already expanded here.

use ordered_float::OrderedFloat;

use super::{AreaId, DatumId, EffectId, FlagId, ItemId, RuleId, SettingId, ValueId, VarId};

/// A condition with a cost. Most rules cost nothing when they hold; one that contains [`Rule::Harm`] costs health.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Const(bool),
    /// At least this many copies are held.
    Has(ItemId, u32),
    Flag(FlagId),
    Compare(Compare, ValueId, ValueId),
    /// The spot lies in the area, or in one nested in it. False of no spot.
    Within(ValueId, AreaId),
    /// The operand must cost nothing.
    Not(RuleId),
    /// Costs add up, left to right in 32-bit floats, so `A and A` is `A` only when `A` costs nothing.
    All(Box<[RuleId]>),
    /// Costs the least of the alternatives that hold.
    Any(Box<[RuleId]>),
    /// Always holds, at this cost to [`Graph::health`](super::Graph::health).
    Harm(OrderedFloat<f32>),
    /// Holds, at no cost, if the operand holds and either costs nothing or costs less than the health at hand.
    Survives(RuleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Compare {
    #[inline]
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Lt => left < right,
            Self::Le => left <= right,
            Self::Gt => left > right,
            Self::Ge => left >= right,
        }
    }

    /// The comparison that holds exactly when this one fails.
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    /// The same comparison with its operands exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
        }
    }
}

/// An integer. Booleans are 0 and 1, a word is its index among the variable's options, and a place is
/// [`SpotId::to_value`](super::SpotId::to_value) or [`NONE`](super::NONE).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Const(i32),
    Var(VarId),
    Setting(SettingId),
    Count(ItemId),
    /// Where the player stands. In an entry hook, the spot being left.
    Position,
    /// In an entry hook, the spot being entered. Elsewhere the same as `Position`.
    Destination,
    /// A per-spot constant, looked up at the given spot.
    Datum(DatumId, ValueId),
    Arith(Arith, ValueId, ValueId),
    /// The rule must cost nothing.
    If(RuleId, ValueId, ValueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    BitAnd,
}

impl Arith {
    /// Total, so that play never faults: results saturate, division truncates, and dividing by zero gives zero.
    pub fn apply(self, left: i32, right: i32) -> i32 {
        match self {
            Self::Add => left.saturating_add(right),
            Self::Sub => left.saturating_sub(right),
            Self::Mul => left.saturating_mul(right),
            Self::Div if right == 0 => 0,
            Self::Div => left.saturating_div(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::BitAnd => left & right,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// In order, each seeing the results of those before. Empty does nothing.
    Sequence(Box<[EffectId]>),
    /// Clamped, if the variable has a maximum.
    Assign(VarId, ValueId),
    Swap(VarId, VarId),
    /// The rule must cost nothing.
    If(RuleId, EffectId, EffectId),
    /// Gains one copy without running its `collect` effect.
    Add(ItemId),
    /// Gains one copy and runs its `collect` effect. Readers refuse effects that would collect in a loop.
    Collect(ItemId),
    Visit(FlagId),
}

/// Any node of an expression, for walks that cross between the three kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Rule(RuleId),
    Value(ValueId),
    Effect(EffectId),
}
