//! The circuit: AND and OR gates over facts that, within one flood, only ever become true.
//!
//! There is no NOT. A rule that can fail reads a second leaf that says "may be false", which is an input.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use index_vec::IndexVec;
use smallvec::SmallVec;

use super::Mode;
use crate::model::{FlagId, ItemId, LocationId, StepId, VarId};

index_vec::define_index_type! {
    /// A gate or a leaf. A gate's id is above those of its operands.
    pub struct Signal = u32;
}
index_vec::define_index_type! { pub struct CounterId = u32; }
index_vec::define_index_type! { pub struct PurchaseId = u32; }

impl Signal {
    pub const FALSE: Self = Self::from_raw_unchecked(0);
    pub const TRUE: Self = Self::from_raw_unchecked(1);

    #[inline]
    pub fn from_bool(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    // Inputs, fixed when a flood starts.
    /// Play starts with fewer copies than this.
    Fewer(ItemId, u32),
    /// Play starts with at least this many copies whose `collect` effects are yet to run.
    StartsWith(ItemId, u32),
    StartsWithout(ItemId),
    Unset(FlagId),
    /// The step collects something, and has been neither used up nor ruled out.
    Open(StepId),
    Gives(LocationId),
    Empty(LocationId),
    /// A further copy may be gained.
    Allowed(ItemId),
    /// A copy might be withheld.
    Capped(ItemId),
    /// An open location holds this item, which has an effect.
    Lies(LocationId, ItemId),
    /// An open location holds no item with an effect.
    Inert(LocationId),
    /// An open location holds no item, or one of which a further copy may be gained.
    Takeable(LocationId),

    // Facts, granted by edges.
    Set(FlagId),
    Holds(VarId, i32),
    /// The variable has held some place.
    HoldsSome(VarId),
    /// The variable was given a place that the flood could not name.
    HoldsAny(VarId),
    /// The variable has held no place while the player was in this mode.
    NoneIn(VarId, Mode),
    Taken(StepId),
    Bought(PurchaseId),
    /// An effect has given a copy, which is then counted once, or without limit if it can be had again.
    Gained {
        item: ItemId,
        /// The occasion, and which of its copies of the item this is.
        once: Option<(Occasion, u32)>,
    },
    /// The way back from this round trip has been reached.
    Returned(u32),
    Won,

    // Read off counters.
    AtLeast(CounterId, u32),
    /// Enough has been earned for this price, and for whatever had to be bought first.
    Affords(PurchaseId, u32),
}

/// Something that happens at most once in a play, by whichever step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Occasion {
    /// A step that asks for the flag to be unset sets it, as the steps of a location do.
    Sets(FlagId),
    /// A step that asks for the item to be lacking gives it.
    FirstCopy(ItemId),
    /// The effect of a starting item runs.
    Start(ItemId),
}

impl Leaf {
    /// Whether the scenario decides it at the start. A flag may also be set later.
    pub fn is_input(self) -> bool {
        matches!(self, Self::Set(_)) || !(self.is_fact() || matches!(self, Self::AtLeast(..) | Self::Affords(..)))
    }

    /// The item whose starting count or cap decides it.
    pub fn item(self) -> Option<ItemId> {
        use Leaf::*;
        match self {
            Fewer(item, _) | StartsWith(item, _) | StartsWithout(item) | Allowed(item) | Capped(item) => Some(item),
            _ => None,
        }
    }

    pub fn is_fact(self) -> bool {
        use Leaf::*;
        matches!(
            self,
            Set(_)
                | Holds(..)
                | HoldsSome(_)
                | HoldsAny(_)
                | NoneIn(..)
                | Taken(_)
                | Bought(_)
                | Gained { .. }
                | Returned(_)
                | Won
        )
    }
}

#[derive(Clone, Debug)]
pub enum Gate {
    Const(bool),
    Leaf(Leaf),
    /// Operands are sorted and distinct, here and in `Any`.
    All(Operands),
    Any(Operands),
}

impl Gate {
    #[inline(always)]
    pub fn operands(&self) -> &[Signal] {
        match self {
            Self::All(operands) | Self::Any(operands) => operands,
            Self::Const(_) | Self::Leaf(_) => &[],
        }
    }
}

pub type Operands = SmallVec<[Signal; 4]>;

/// Wider gates are shared rather than copied into the gates that use them.
const FLATTEN_WIDTH: usize = 8;
/// Absorption compares every pair of operands.
const ABSORB_WIDTH: usize = 32;

/// Builds gates, sharing equal ones.
#[derive(Debug)]
pub struct Circuit {
    pub gates: IndexVec<Signal, Gate>,
    pub leaves: HashMap<Leaf, Signal>,
    /// The other gates, each with its hash.
    junctions: HashTable<(u64, Signal)>,
    hasher: DefaultHashBuilder,
    simplify: bool,
}

impl Circuit {
    /// With room for about `size` leaves, and as many other gates.
    pub fn new(simplify: bool, size: usize) -> Self {
        let (leaves, junctions, hasher) =
            (HashMap::with_capacity(size), HashTable::with_capacity(size), Default::default());
        Self { gates: [false, true].into_iter().map(Gate::Const).collect(), leaves, junctions, hasher, simplify }
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Signal {
        *self.leaves.entry(leaf).or_insert_with(|| self.gates.push(Gate::Leaf(leaf)))
    }

    pub fn find(&self, leaf: Leaf) -> Option<Signal> {
        self.leaves.get(&leaf).copied()
    }

    pub fn and(&mut self, left: Signal, right: Signal) -> Signal {
        match (left, right) {
            (Signal::TRUE, only) | (only, Signal::TRUE) => only,
            _ => self.all([left, right]),
        }
    }

    pub fn or(&mut self, left: Signal, right: Signal) -> Signal {
        match (left, right) {
            (Signal::FALSE, only) | (only, Signal::FALSE) => only,
            _ => self.any([left, right]),
        }
    }

    pub fn all(&mut self, operands: impl IntoIterator<Item = Signal>) -> Signal {
        self.junction(operands, true)
    }

    pub fn any(&mut self, operands: impl IntoIterator<Item = Signal>) -> Signal {
        self.junction(operands, false)
    }

    /// Whether `stronger` plainly implies `weaker`. False means only that it is not plain.
    pub fn implies(&self, stronger: Signal, weaker: Signal) -> bool {
        weaker == Signal::TRUE || self.includes(stronger, weaker, true) || self.includes(weaker, stronger, false)
    }

    /// Whether every operand of `part` is one of `whole`, both read as an AND (`all`) or both as an OR.
    fn includes(&self, whole: Signal, part: Signal, all: bool) -> bool {
        let outer = self.operands(&whole, all);
        outer.contains(&part) || self.operands(&part, all).iter().all(|operand| outer.binary_search(operand).is_ok())
    }

    #[inline]
    fn operands<'a>(&'a self, signal: &'a Signal, all: bool) -> &'a [Signal] {
        match (&self.gates[*signal], all) {
            (Gate::All(operands), true) | (Gate::Any(operands), false) => operands,
            _ => std::slice::from_ref(signal),
        }
    }

    fn junction(&mut self, operands: impl IntoIterator<Item = Signal>, all: bool) -> Signal {
        let (neutral, decisive) = (Signal::from_bool(all), Signal::from_bool(!all));
        let mut flat: SmallVec<[Signal; 16]> = SmallVec::new();
        for operand in operands.into_iter().filter(|&operand| operand != neutral) {
            if operand == decisive {
                return decisive;
            }
            match self.operands(&operand, all) {
                inner @ [_, _, ..] if inner.len() <= FLATTEN_WIDTH => flat.extend_from_slice(inner),
                _ => flat.push(operand),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        if self.simplify && flat.len() <= ABSORB_WIDTH {
            // `A or (A and B)` is `A`, and so is `A and (A or B)`.
            let mut index = 0;
            while let Some(&operand) = flat.get(index) {
                let compound = self.operands(&operand, !all).len() > 1;
                if compound && flat.iter().any(|&other| other != operand && self.includes(operand, other, !all)) {
                    flat.remove(index);
                } else {
                    index += 1;
                }
            }
        }
        match flat[..] {
            [] => neutral,
            [only] => only,
            _ => self.intern(&flat, all),
        }
    }

    fn intern(&mut self, operands: &[Signal], all: bool) -> Signal {
        let (hash, gates) = (self.hasher.hash_one((all, operands)), &mut self.gates);
        let is_same = |&(_, known): &(u64, Signal)| {
            gates[known].operands() == operands && matches!(gates[known], Gate::All(_)) == all
        };
        let entry = self.junctions.entry(hash, is_same, |&(hash, _)| hash);
        let kind = if all { Gate::All } else { Gate::Any };
        entry.or_insert_with(|| (hash, gates.push(kind(Operands::from_slice(operands))))).get().1
    }
}
