//! The kinds of "when" that a flood can run on.

/// A Boolean algebra. Each element stands for a set of cases, and a flood treats every case apart from the others.
pub trait Condition {
    type When: Clone;

    fn never(&self) -> Self::When;
    fn always(&self) -> Self::When;
    fn is_never(&self, when: &Self::When) -> bool;
    fn and(&self, left: &Self::When, right: &Self::When) -> Self::When;
    fn or(&self, left: &Self::When, right: &Self::When) -> Self::When;
    fn and_not(&self, left: &Self::When, right: &Self::When) -> Self::When;

    /// Runs `work`, inlined into code compiled for the best instructions that this condition can use.
    #[inline(always)]
    fn accelerate(&self, work: impl FnOnce()) {
        work();
    }
}

/// A single case.
pub struct Bit;

impl Condition for Bit {
    type When = bool;

    fn never(&self) -> bool {
        false
    }

    fn always(&self) -> bool {
        true
    }

    fn is_never(&self, when: &bool) -> bool {
        !when
    }

    fn and(&self, left: &bool, right: &bool) -> bool {
        left & right
    }

    fn or(&self, left: &bool, right: &bool) -> bool {
        left | right
    }

    fn and_not(&self, left: &bool, right: &bool) -> bool {
        left & !right
    }
}
