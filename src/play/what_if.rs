//! The changes to a game that a question supposes.

use crate::model::{ItemId, LocationId};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WhatIf {
    /// The most copies of an item that may be had, starting ones counted.
    pub at_most: Vec<(ItemId, u32)>,
    /// Locations that give nothing. Their price, effect and move still apply.
    pub empty: Vec<LocationId>,
}

impl WhatIf {
    pub fn at_most(item: ItemId, copies: u32) -> Self {
        Self { at_most: vec![(item, copies)], empty: Vec::new() }
    }

    pub fn empty(location: LocationId) -> Self {
        Self { at_most: Vec::new(), empty: vec![location] }
    }
}
