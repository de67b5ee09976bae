//! Reads locations off a flood, and hands it the items of those that were compiled empty.

use super::{Condition, Contributor, Flood, Observer};
use crate::model::{ItemId, LocationId};

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    /// When `location` can be visited, in any of its ways.
    pub fn visited(&self, location: LocationId) -> C::When {
        let ways = &self.compiled.graph.locations[location].steps;
        ways.iter().fold(self.cond.never(), |any, &way| self.cond.or(&any, self.taken(way)))
    }

    /// Gains copies of items, and floods on. No `collect` effect runs, and no cap applies.
    pub fn give(&mut self, gifts: impl IntoIterator<Item = (ItemId, u32, C::When)>) {
        gifts.into_iter().for_each(|(item, copies, when)| self.hold(item, copies, &when, Contributor::GIVEN));
        self.settle();
    }
}
