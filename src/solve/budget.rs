//! The effort that a question may take. It counts states and never seconds, so an answer is the same on every machine.

use std::cell::Cell;

/// The budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// The states that may still be looked at. Other work, such as a flood, counts as the states that take as long.
#[derive(Debug)]
pub struct Budget {
    total: u64,
    left: Cell<u64>,
}

/// A fraction of a budget. Every one that is in use is listed here.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    times: u64,
    over: u64,
}

impl Share {
    /// For a proof by cases, of what a search for a route gets.
    pub const CASES: Self = Self { times: 1, over: 2 };
    /// For the exhaustive search, likewise. Its states are kept for good, and so cost more.
    pub const EXHAUSTIVE: Self = Self { times: 1, over: 4 };

    pub fn of(self, states: u64) -> u64 {
        states.saturating_mul(self.times).div_ceil(self.over)
    }
}

impl Budget {
    pub fn new(states: u64) -> Self {
        Self { total: states, left: Cell::new(states) }
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }

    pub fn spent(&self) -> u64 {
        self.total - self.left()
    }

    /// Takes `states` from what is left, or all of it if that is not enough.
    pub fn spend(&self, states: usize) -> Result<(), Exhausted> {
        let left = self.left().checked_sub(states as u64);
        self.left.set(left.unwrap_or(0));
        left.map(drop).ok_or(Exhausted)
    }

    /// Runs `work` on a child budget of at most `states`, and pays for what that spends.
    pub fn within<T>(&self, states: u64, work: impl FnOnce(&Self) -> T) -> T {
        let child = Self::new(states.min(self.left()));
        let result = work(&child);
        self.left.set(self.left().saturating_sub(child.spent()));
        result
    }
}
