//! What a game's author allows fill to do.

use super::{Graph, ItemId, LocationId, Lock, RuleId, SpotId, StepId, StepKind};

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
    /// Locks that are yet to be placed. There are no more copies than passages.
    pub locks: Vec<LooseLock>,
    /// The passages that may take one, by their two ends. None of their exits has a lock of its own.
    pub lockable: Vec<[SpotId; 2]>,
    /// Whether the game's own generator promises only that a seed can be won, so that fill proves no more.
    pub allows_softlocks: bool,
}

/// A kind of lock that design places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LooseLock {
    pub name: String,
    pub key: Option<ItemId>,
    pub req: RuleId,
    pub copies: u32,
}

impl Graph {
    /// Puts `items` in `locations`, and takes the pool to be used up.
    pub fn lay_out(&mut self, locations: &[LocationId], items: &[Option<ItemId>]) {
        self.pool.clear();
        locations.iter().zip(items).for_each(|(&location, &item)| self.locations[location].item = item);
    }

    /// Every exit between two spots, in either direction.
    pub fn passage(&self, [near, far]: [SpotId; 2]) -> Vec<StepId> {
        let exits = |from: SpotId, to: SpotId| {
            self.spots[from].steps.iter().copied().filter(move |&step| {
                let (step, to) = (&self.steps[step], Some(to.to_value()));
                matches!(step.kind, StepKind::Exit | StepKind::Local)
                    && step.to.and_then(|own| self.exprs.as_constant(own)) == to
            })
        };
        exits(near, far).chain(exits(far, near)).collect()
    }

    pub fn passage_name(&self, [near, far]: [SpotId; 2]) -> String {
        format!("{} ==> {}", self.spots[near].name, self.spots[far].name)
    }

    /// Puts on each lockable passage the kind of lock that is `chosen` for it, if any.
    pub fn place_locks(&mut self, chosen: &[Option<usize>]) {
        for (passage, kind) in chosen.iter().enumerate().filter_map(|(passage, &kind)| Some((passage, kind?))) {
            let (ends, &LooseLock { key, req, .. }) = (self.placement.lockable[passage], &self.placement.locks[kind]);
            let lock = key.map(|_| {
                let name = self.passage_name(ends);
                self.locks.push(Lock { flag: self.flags.push(name.clone()), name, key, keys: 1, prices: Vec::new() })
            });
            for step in self.passage(ends) {
                self.steps[step].req = self.exprs.all([self.steps[step].req, req]);
                self.steps[step].lock = lock;
            }
        }
    }
}
