//! Reads locations off a flood.

use super::worklist::Observer;
use super::{Condition, Flood};
use crate::model::LocationId;

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    /// When `location` can be visited, in any of its ways.
    pub fn visited(&self, location: LocationId) -> C::When {
        let ways = &self.compiled.graph.locations[location].steps;
        ways.iter().fold(self.cond.never(), |any, &way| self.cond.or(&any, self.taken(way)))
    }
}
