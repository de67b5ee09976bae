//! The kinds of "when" that a flood can run on.

/// A Boolean algebra. Each element stands for a set of cases, and a flood treats every case apart from the others.
pub trait Condition {
    type When: Clone;

    /// Whether there is only one case, which then cannot fall behind another.
    const IS_SINGLE: bool = false;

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
#[derive(Clone, Copy)]
pub struct Bit;

impl Condition for Bit {
    type When = bool;

    const IS_SINGLE: bool = true;

    #[inline(always)]
    fn never(&self) -> bool {
        false
    }

    #[inline(always)]
    fn always(&self) -> bool {
        true
    }

    #[inline(always)]
    fn is_never(&self, when: &bool) -> bool {
        !when
    }

    #[inline(always)]
    fn and(&self, left: &bool, right: &bool) -> bool {
        left & right
    }

    #[inline(always)]
    fn or(&self, left: &bool, right: &bool) -> bool {
        left | right
    }

    #[inline(always)]
    fn and_not(&self, left: &bool, right: &bool) -> bool {
        left & !right
    }
}
