//! Tells states apart by where their variables point, for a walk that has to bring something into one room.

use crate::model::{Graph, NONE, Room, SpotId, VarId, VarKind};
use crate::play::State;

/// A room that a variable may have to hold a spot of, and the variables that decide whether it can.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Focus {
    pub room: Room,
    pub variables: Vec<VarId>,
}

impl Focus {
    /// For each variable, 0 if it holds no place, 1 if it points into the room, and 2 if elsewhere.
    pub fn classes<'a>(&'a self, graph: &'a Graph, state: &'a State) -> impl Iterator<Item = u64> + 'a {
        self.variables.iter().map(|&var| {
            let place = state.values[var];
            let is_inside = match (&graph.variables[var].kind, self.room) {
                _ if place == NONE => return 0,
                (VarKind::Area, Room::Area(area)) => place == area.to_value(),
                (VarKind::Spot, room) => SpotId::from_value(place).is_some_and(|spot| graph.room_of(spot) == room),
                _ => false,
            };
            if is_inside { 1 } else { 2 }
        })
    }
}
