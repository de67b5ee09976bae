//! The changes to a game that a question supposes.

use crate::model::{ItemId, LocationId};

/// The most copies of an item that can be started with. Each copy runs the item's `collect` effect.
pub const MAX_COPIES: u32 = 100_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WhatIf {
    /// The most copies of an item that may be had, starting ones counted.
    pub at_most: Vec<(ItemId, u32)>,
    /// Locations that give nothing. Their price, effect and move still apply.
    pub empty: Vec<LocationId>,
    /// Further starting items.
    pub have: Vec<(ItemId, u32)>,
}

impl WhatIf {
    pub fn at_most(item: ItemId, copies: u32) -> Self {
        Self { at_most: vec![(item, copies)], ..Self::default() }
    }
}
