//! How many keys logic must demand for each door.
//!
//! A player who has opened every other door that they could may have no key left. So a door is sure to open only with
//! one key more than the most that any play, tricks and all, can spend while it stays shut.

use serde::Serialize;

use super::proof::{Arena, Explorer, Stance, Trust, with_tricks};
use crate::model::{Compare, Graph, ItemId, ItemKind, LockId, Rule, RuleId, SpotId, Value};

/// A count is of keys gained, as in the rule `Key{3}`. It is absent if the budget ran out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DoorKeys {
    /// The full name of the step that opens the door.
    pub door: String,
    /// The item that it uses up.
    pub key: String,
    /// With the items where they lie.
    pub keys: Option<u32>,
    /// For a player who has every item that no rule holds against them, and keys to spare: what logic must demand if it is
    /// to hold wherever those items are placed.
    pub keys_anywhere: Option<u32>,
}

pub fn demands(graph: &Graph, trust: Trust, budget: u64) -> Vec<DoorKeys> {
    let doors: Vec<(LockId, ItemId)> =
        graph.locks.iter_enumerated().filter_map(|(id, lock)| Some((id, lock.key?))).collect();
    let placed = endless(graph);
    let equipped = equipped(&placed, &doors);
    let demand = |graph: &Graph, door: LockId, key: ItemId| {
        let others = doors.iter().filter(|&&(other, kind)| kind == key && other != door);
        let is_open = |&&(other, _): &&(LockId, ItemId)| graph.start.flags.contains(&graph.locks[other].flag);
        let (open, all) = (others.clone().filter(is_open).count() as u32, others.count() as u32);
        let mut shut = graph.clone();
        shut.steps.iter_mut().filter(|step| step.lock == Some(door)).for_each(|step| step.req = RuleId::FALSE);
        let tricky = with_tricks(&shut);
        let arena = Arena::new(&shut, tricky.as_ref(), trust, budget);
        let spent = Explorer::new(&arena, Stance::TRICKS).most_spent(key, all - open).ok()?;
        Some(open + spent + 1)
    };
    let closed = doors.iter().filter(|&&(door, _)| !graph.start.flags.contains(&graph.locks[door].flag));
    let tell = |&(door, key): &(LockId, ItemId)| DoorKeys {
        door: graph.locks[door].name.clone(),
        key: graph.items[key].name.clone(),
        keys: demand(&placed, door, key),
        keys_anywhere: demand(&equipped, door, key),
    };
    closed.map(tell).collect()
}

/// `graph` with no way to win. If it was won just by reaching a spot, no step leads there, since a key spent on that
/// is never missed. Any other goal is played past, which can only make a demand higher.
fn endless(graph: &Graph) -> Graph {
    let mut endless = graph.clone();
    endless.goal = RuleId::FALSE;
    if let Rule::Compare(Compare::Eq, left, right) = graph.exprs[graph.goal]
        && graph.exprs[left] == Value::Position
        && let Some(goal) = graph.exprs.as_constant(right).and_then(SpotId::from_value)
    {
        endless
            .steps
            .iter_mut()
            .filter(|step| graph.destination_of(step) == Some(goal))
            .for_each(|step| step.req = RuleId::FALSE);
    }
    endless
}

fn equipped(graph: &Graph, doors: &[(LockId, ItemId)]) -> Graph {
    let roles = Arena::new(graph, None, Trust::Nothing, 0).roles;
    let placed = graph.locations.iter().filter_map(|location| location.item);
    let pickups =
        placed.filter(|&item| graph.items[item].kind == ItemKind::Pickup && !roles.dreaded[roles.slots.item(item)]);
    let mut equipped = graph.clone();
    equipped.start.have.extend(pickups.chain(doors.iter().map(|&(_, key)| key)).map(|item| (item, 1)));
    equipped
}
