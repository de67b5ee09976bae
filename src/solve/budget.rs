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
    pub const WHOLE: Self = Self { times: 1, over: 1 };
    /// For all the queries of one question.
    pub const QUESTION: Self = Self { times: 64, over: 1 };
    /// For the one query that a whole answer rests on.
    pub const FIRST_QUERY: Self = Self { times: 8, over: 1 };
    /// For a second try at a query, when hardly any other is left open.
    pub const LAST_QUERY: Self = Self { times: 12, over: 1 };
    /// For a query whose verdict is part of the answer.
    pub const QUERY: Self = Self { times: 2, over: 1 };
    /// For one of the many queries by which an answer is explained or sharpened.
    pub const TRIAL: Self = Self { times: 1, over: 5 };
    /// For whether one set of further items is enough.
    pub const ONE_MISSING_SET: Self = Self { times: 1, over: 2 };
    /// For all of those that one part of an answer takes.
    pub const ALL_TRIALS: Self = Self { times: 8, over: 1 };
    /// For whether tricks get round one required item, and all of them. Every `required` asks that, so it has to be quick.
    pub const MARK: Self = Self { times: 1, over: 10 };
    pub const ALL_MARKS: Self = Self { times: 4, over: 1 };
    /// For the SAT solver of `--importance`, out of its `ALL_TRIALS`.
    pub const ALL_SAT_CALLS: Self = Self { times: 5, over: 1 };
    /// For listing states that are all kept.
    pub const LISTING: Self = Self { times: 1, over: 10 };

    /// For the softlock verdict of a diff or a snapshot. No budget that a review could wait for settles a large game.
    pub const SMALL_SUMMARY: Self = Self { times: 1, over: 10 };
    pub const LARGE_SUMMARY: Self = Self { times: 1, over: 200 };

    // These are shares of one query's budget.
    /// For the search for a route. The strategies that refute share the rest.
    pub const FIND: Self = Self { times: 1, over: 2 };
    pub const CASES: Self = Self { times: 1, over: 4 };
    pub const REFINE: Self = Self { times: 1, over: 4 };
    /// For a first search of exact states, which settles a small game before the longest search for a route begins.
    pub const FIRST_REFUTATION: Self = Self { times: 1, over: 64 };
    pub const LAST_REFUTATION: Self = Self { times: 1, over: 4 };
    /// For playing without a plan.
    pub const TOUR: Self = Self { times: 1, over: 4 };

    /// For the first try at one location, of what all those of `--importance` have.
    pub const FIRST_SAT_CALL: Self = Self { times: 1, over: 500 };

    /// For the first try at a proof of safety, so that a game with far too many places soon goes to the hunt.
    pub const FIRST_PROOF: Self = Self { times: 1, over: 16 };
    /// The same in a game that is small beside the budget, where a hunt is seldom needed.
    pub const FIRST_SMALL_PROOF: Self = Self { times: 1, over: 2 };
    /// For the pass of that proof which knows of health only whether it has run out.
    pub const COARSE_PROOF: Self = Self { times: 1, over: 3 };
    /// For one way into a dead end, of what that proof has left.
    pub const ONE_DEAD_END: Self = Self { times: 1, over: 2 };
    /// For showing that one state is lost, of what that way has left.
    pub const ONE_STATE: Self = Self { times: 1, over: 4 };
    /// For each pass that shortens the route into a trap, and for explaining it.
    pub const POLISH: Self = Self { times: 1, over: 8 };
    /// For the search for the shortest route into a trap.
    pub const SHORTEST: Self = Self { times: 1, over: 4 };
    /// For listing every step that can lose the game.
    pub const ALL_TRAPS: Self = Self { times: 2, over: 1 };
    /// For the last try at proving a repair or a placement safe. A trap turns up early if at all, and a proof runs to the end.
    pub const LONG_PROOF: Self = Self { times: 1, over: 2 };
    /// For judging one repair of a softlock.
    pub const ONE_REPAIR: Self = Self { times: 1, over: 4 };
    /// For judging all of them.
    pub const ALL_REPAIRS: Self = Self { times: 4, over: 1 };
    /// For those that are tried once one is known to be enough.
    pub const MORE_REPAIRS: Self = Self { times: 1, over: 2 };
    /// For proving or measuring one placement, since drawing again is cheaper than settling a hard one.
    pub const ONE_PLACEMENT: Self = Self { times: 1, over: 10 };
    /// For all of a seed's placements that are not proved safe. In some games every placement has a softlock.
    pub const UNSAFE_PLACEMENTS: Self = Self { times: 20, over: 1 };
    /// For the whole search of `design`, unless the user says how many layouts to try.
    pub const ALL_LAYOUTS: Self = Self { times: 12, over: 1 };
    /// For all of a seed's searches that find no route.
    pub const UNROUTED_PLACEMENTS: Self = Self { times: 20, over: 1 };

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
        crate::cancel::checkpoint(states as u64);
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
