//! What a game's author allows fill to do.

use super::{ItemId, LocationId};

/// Every list of locations is sorted, and holds no event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlacementLimits {
    /// Locations whose item is taken out and joins the pool.
    pub shuffled: Vec<LocationId>,
    /// Locations that stay as they are, even if they are empty.
    pub fixed: Vec<LocationId>,
    /// Items that may go only to the given locations. Each item appears once.
    pub confined: Vec<(ItemId, Vec<LocationId>)>,
    /// Locations that may hold only items that open nothing.
    pub filler_only: Vec<LocationId>,
    /// Items that the format counts as progression, whether or not a rule reads them.
    pub key_items: Vec<ItemId>,
}
