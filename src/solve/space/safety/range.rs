//! Intervals of integers, and three-valued truth.

use crate::model::{Arith, Compare};

/// Both ends are included. A count that has no bound ends at `i32::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: i32,
    pub high: i32,
}

/// In order, so that the least of several is their conjunction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    Never,
    Maybe,
    Always,
}

impl Truth {
    pub fn new(always: bool, maybe: bool) -> Self {
        match (always, maybe) {
            (true, _) => Self::Always,
            (false, true) => Self::Maybe,
            (false, false) => Self::Never,
        }
    }

    pub fn negated(self) -> Self {
        Self::new(self == Self::Never, self == Self::Maybe)
    }

    pub fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Maybe }
    }
}

impl Range {
    pub const ZERO: Self = Self::exactly(0);
    pub const ONE: Self = Self::exactly(1);
    pub const ANY: Self = Self { low: i32::MIN, high: i32::MAX };

    pub const fn exactly(value: i32) -> Self {
        Self { low: value, high: value }
    }

    pub fn single(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i32) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn len(self) -> usize {
        self.high.abs_diff(self.low) as usize + 1
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn apply(self, arith: Arith, other: Self) -> Self {
        let is_monotone = match arith {
            Arith::Add | Arith::Sub | Arith::Mul | Arith::Min | Arith::Max => true,
            Arith::Div => other.single().is_some() || !other.contains(0),
            Arith::BitAnd => self.single().is_some() && other.single().is_some(),
        };
        if !is_monotone {
            return Self::ANY;
        }
        // With either operand fixed it is monotone in the other, so its extremes lie at the corners.
        let corner = |left: i32, right: i32| Self::exactly(arith.apply(left, right));
        let edge = |left: i32| corner(left, other.low).join(corner(left, other.high));
        edge(self.low).join(edge(self.high))
    }

    pub fn compare(self, compare: Compare, other: Self) -> Truth {
        match compare {
            Compare::Ge => Truth::new(self.low >= other.high, self.high >= other.low),
            Compare::Le => other.compare(Compare::Ge, self),
            Compare::Eq => self.compare(Compare::Ge, other).min(self.compare(Compare::Le, other)),
            Compare::Lt | Compare::Gt | Compare::Ne => self.compare(compare.negated(), other).negated(),
        }
    }
}
