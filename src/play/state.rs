//! One exact moment of a play.

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

use crate::model::{FlagId, Graph, ItemId, SpotId, Start, VarId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub position: SpotId,
    pub values: IndexVec<VarId, i32>,
    pub counts: IndexVec<ItemId, u32>,
    pub flags: FixedBitSet,
}

impl State {
    pub fn flag(&self, flag: FlagId) -> bool {
        self.flags.contains(flag.index())
    }

    /// Makes this the state in which `graph` starts.
    pub fn become_start(&self, graph: &mut Graph) {
        graph.variables.iter_mut().zip(&self.values).for_each(|(variable, &value)| variable.start = value);
        graph.start = Start {
            spot: self.position,
            have: Vec::new(),
            held: self
                .counts
                .iter_enumerated()
                .filter(|&(_, &count)| count > 0)
                .map(|(item, &count)| (item, count))
                .collect(),
            flags: self.flags.ones().map(FlagId::new).collect(),
        };
    }

    /// Becomes `other` without allocating.
    pub fn restore(&mut self, other: &Self) {
        self.position = other.position;
        self.values.raw.copy_from_slice(&other.values.raw);
        self.counts.raw.copy_from_slice(&other.counts.raw);
        self.flags.as_mut_slice().copy_from_slice(other.flags.as_slice());
    }
}
