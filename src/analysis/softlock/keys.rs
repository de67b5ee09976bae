//! How many keys logic must demand for each door.
//!
//! A player who has opened every other door that they could may have no key left. So a door is sure to open only with
//! its own keys on top of the most that any play, tricks and all, can spend while it stays shut.

use serde::Serialize;

use super::Inquiry;
use crate::analysis::Answer;
use crate::compile::Usage;
use crate::model::{
    Arith, Compare, Graph, ItemId, ItemKind, LocationRole, Lock, LockId, Rule, RuleId, Step, StepKind, Value, ValueId,
};
use crate::solve::space::Rules;
use crate::solve::{Budget, Share};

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
    /// For a player who has keys to spare and can take any other pickup at any time, or never: what logic must demand if
    /// it is to hold wherever the items are placed.
    pub keys_anywhere: Option<u32>,
}

impl Inquiry<'_> {
    pub(super) fn demands(&self) -> Vec<DoorKeys> {
        let graph = self.system.graph;
        let placed = self.endless();
        let anywhere = with_pickups_anywhere(&placed);
        let (mut doors, budget) = (Vec::new(), self.budget_for(Share::QUESTION));
        for (door, lock) in graph.locks.iter_enumerated().filter(|(_, lock)| !graph.start.flags.contains(&lock.flag)) {
            if let Some(key) = lock.key {
                let keys_anywhere = self.most_spent(&anywhere, door, key, &budget);
                let keys = self.most_spent(&placed, door, key, &budget);
                let (door, key, own) = (lock.name.clone(), graph.items[key].name.clone(), lock.keys);
                doors.push(DoorKeys {
                    door,
                    key,
                    keys: keys.map(|keys| keys + own),
                    keys_anywhere: keys_anywhere.map(|keys| keys + own),
                });
            }
        }
        doors
    }

    /// The most copies of `key` that one play can spend while `door` stays shut.
    fn most_spent(&self, graph: &Graph, door: LockId, key: ItemId, budget: &Budget) -> Option<u32> {
        let mut shut = graph.clone();
        shut.steps.iter_mut().filter(|step| step.lock == Some(door)).for_each(|step| step.req = RuleId::FALSE);
        let others = || graph.locks.iter_enumerated().filter(|&(other, lock)| lock.key == Some(key) && other != door);
        let mut spent = ValueId::ZERO;
        for (_, &Lock { flag, keys, .. }) in others() {
            let (is_open, keys) = (shut.exprs.rule(Rule::Flag(flag)), shut.exprs.constant(keys as i32));
            let paid = shut.exprs.value(Value::If(is_open, keys, ValueId::ZERO));
            spent = shut.exprs.value(Value::Arith(Arith::Add, spent, paid));
        }
        let (mut least, mut most) = (0, others().map(|(_, lock)| lock.keys).sum::<u32>());
        // All of them is the likeliest, so it is tried before any halving.
        let mut guess = most;
        while least < most {
            shut.goal = shut.exprs.compare(spent, Compare::Ge, guess as i32);
            match self.is_winnable(shut.clone(), Share::QUERY, budget) {
                Answer::Yes => least = guess,
                Answer::No => most = guess - 1,
                Answer::Unknown => return None,
            }
            guess = (least + most).div_ceil(2);
        }
        Some(least)
    }

    /// The game with every trick, played past its goal, which can only make a demand higher. If it was won just by
    /// reaching a spot, no step leads there, since a key spent on that is never missed.
    fn endless(&self) -> Graph {
        let graph = self.system.graph;
        let mut endless = self.system.mixed(Rules::AnyTrick);
        if let Some(goal) = graph.standing_at(graph.goal) {
            let leading_there = endless.steps.iter_mut().filter(|step| graph.destination_of(step) == Some(goal));
            leading_there.for_each(|step| step.req = RuleId::FALSE);
        }
        endless
    }
}

/// A game that allows every play of every placement. Its locations are empty. An item that only helps is held from the
/// start, and each copy of any other can be taken anywhere.
fn with_pickups_anywhere(graph: &Graph) -> Graph {
    let (usage, mut anywhere) = (Usage::new(graph), graph.clone());
    let mut copies: Vec<ItemId> = Vec::new();
    for lock in &graph.locks {
        copies.extend(lock.key.into_iter().flat_map(|key| std::iter::repeat_n(key, lock.keys as usize)));
    }
    for location in anywhere.locations.iter_mut().filter(|location| location.role == LocationRole::Check) {
        copies.extend(location.item.take_if(|&mut item| graph.items[item].kind != ItemKind::Hidden));
    }
    for item in copies {
        if usage.may_harm(graph, item) {
            let name = graph.items[item].name.clone();
            let location = anywhere.add_location(name.clone(), LocationRole::Check, Some(item));
            anywhere.add_step(Step::new(StepKind::Location { location, instead: None }, name, None));
        } else {
            anywhere.start.have.push((item, 1));
        }
    }
    anywhere
}
