//! Steps: everything a player can do, and what it costs.

use super::{Arith, EffectId, FlagId, ItemId, LocationId, LockId, RuleId, Span, SpotId, ValueId, VarId};

/// One move of a play.
///
/// It is legal when the player is at `from`, `req` holds, and its prices, its lock and the cost of `req` can be paid.
/// All of those, and the duration, are worked out first. Then, in order: `before` runs; the player pays; a location is
/// marked and its item gained; `effect` runs; `to` is worked out and the player moves, running entry hooks; `after`
/// runs.
#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// The full name, as route text spells it. A local edge goes by its destination and has none.
    pub name: String,
    /// `None` for a step that can be taken anywhere.
    pub from: Option<SpotId>,
    pub req: RuleId,
    pub prices: Vec<Price>,
    pub lock: Option<LockId>,
    pub before: EffectId,
    pub effect: EffectId,
    /// A spot. If it turns out to be none, the player stays and the rest still happens.
    pub to: Option<ValueId>,
    pub after: EffectId,
    pub timing: Timing,
    /// The text of `req`, or of the whole step if it has none.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A walk between two spots of an area, written `Move to SPOT` in a route.
    Local,
    Exit,
    /// One way to visit a location. `instead` replaces the location's item when it is visited this way.
    Location {
        location: LocationId,
        instead: Option<ItemId>,
    },
    Action,
    Warp,
}

impl Step {
    /// A step that is always legal and does nothing.
    pub fn new(kind: StepKind, name: String, from: Option<SpotId>) -> Self {
        Self {
            kind,
            name,
            from,
            req: RuleId::TRUE,
            prices: Vec::new(),
            lock: None,
            before: EffectId::NOTHING,
            effect: EffectId::NOTHING,
            to: None,
            after: EffectId::NOTHING,
            timing: Timing { millis: ValueId::ZERO, extra: Vec::new() },
            span: None,
        }
    }

    /// Whether it asks for anything, besides standing where it starts.
    pub fn is_conditional(&self) -> bool {
        self.req != RuleId::TRUE || !self.prices.is_empty() || self.lock.is_some()
    }

    pub fn location(&self) -> Option<LocationId> {
        match self.kind {
            StepKind::Location { location, .. } => Some(location),
            _ => None,
        }
    }
}

/// An amount taken from an integer variable. An amount of zero or less is always affordable and takes nothing.
/// A step and its lock each name a currency at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub currency: VarId,
    pub amount: ValueId,
    /// The part that must be at hand when [`Graph::overdraft`](super::Graph::overdraft) is on, if not all of it.
    pub upfront: Option<ValueId>,
}

/// What is paid the first time only: a door, a locked chest, a bombed wall. Several steps may share one.
#[derive(Clone, Debug)]
pub struct Lock {
    pub name: String,
    /// Set once the lock is open.
    pub flag: FlagId,
    /// Keys in hand are copies gained less those that open locks took.
    pub key: Option<ItemId>,
    /// How many copies of `key` it takes, which is at least one.
    pub keys: u32,
    pub prices: Vec<Price>,
}

/// How long a step takes. It never affects what can be reached: readers turn per-second prices into amounts.
#[derive(Clone, Debug)]
pub struct Timing {
    pub millis: ValueId,
    /// Further terms, each rounded up to a millisecond.
    pub extra: Vec<Seconds>,
}

/// A time worked out in 32-bit floats from the state.
#[derive(Clone, Debug)]
pub enum Seconds {
    Const(f32),
    Integer(ValueId),
    Arith(Arith, Box<Seconds>, Box<Seconds>),
    If(RuleId, Box<Seconds>, Box<Seconds>),
    /// Travel in a straight line between two spots, at the given speeds along x and y. Zero without coordinates.
    Travel {
        from: ValueId,
        to: ValueId,
        speed: [f32; 2],
    },
}
