//! A number for each case, stored a bit position at a time, so that one addition serves every case at once.

use smallvec::SmallVec;

use super::Condition;

#[derive(Clone)]
pub struct Tally<W> {
    /// Least significant first.
    bits: SmallVec<[W; 1]>,
    /// The cases that have counted past the last bit, whose bits mean nothing.
    overflow: W,
}

impl<W: Clone> Tally<W> {
    /// Zero, with room to tell apart the numbers below `most`.
    #[inline(always)]
    pub fn new(cond: &impl Condition<When = W>, most: u32) -> Self {
        let width = u32::BITS - most.saturating_sub(1).leading_zeros();
        Self { bits: (0..width).map(|_| cond.never()).collect(), overflow: cond.never() }
    }

    #[inline(always)]
    pub fn add(&mut self, cond: &impl Condition<When = W>, amount: u32, when: &W) {
        if u64::from(amount) >> self.bits.len() != 0 {
            self.overflow = cond.or(&self.overflow, when);
            return;
        }
        let mut carry = cond.never();
        for (place, bit) in self.bits.iter_mut().enumerate() {
            // A carry arises only within `when`, so with a 1 to add, the bit flips exactly where there is none.
            let (flips, carries) = if amount >> place & 1 == 1 {
                (cond.and_not(when, &carry), cond.or(&carry, &cond.and(bit, when)))
            } else {
                (carry.clone(), cond.and(bit, &carry))
            };
            *bit = cond.or(&cond.and_not(bit, &flips), &cond.and_not(&flips, bit));
            carry = carries;
        }
        self.overflow = cond.or(&self.overflow, &carry);
    }

    /// `least` must be at least 1, and no more than the tally was made for.
    #[inline(always)]
    pub fn at_least(&self, cond: &impl Condition<When = W>, least: u32) -> W {
        let mut above = cond.never();
        for (place, bit) in self.bits.iter().enumerate() {
            above = if (least - 1) >> place & 1 == 1 { cond.and(bit, &above) } else { cond.or(bit, &above) };
        }
        cond.or(&above, &self.overflow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flood::{LaneSet, Lanes, Simd};

    #[test]
    fn every_lane_counts_as_an_integer_would() {
        let lanes = Lanes::new(Simd::Portable).unwrap();
        let amounts = [1, 2, 3, 5, 5, 8, 13, 40, u32::MAX];
        for most in [1, 2, 7, 8, 9, 33] {
            let mut tally = Tally::new(&lanes, most);
            for (index, &amount) in amounts.iter().enumerate() {
                tally.add(&lanes, amount, &(0..512).filter(|lane| lane >> index & 1 == 1).collect());
            }
            let sum = |lane: usize| {
                (0..9).filter(|index| lane >> index & 1 == 1).map(|index| u64::from(amounts[index])).sum()
            };
            for least in 1..=most {
                let expected: LaneSet = (0..512).filter(|&lane| u64::from(least) <= sum(lane)).collect();
                assert_eq!(tally.at_least(&lanes, least), expected, "at least {least} of {most}");
            }
        }
    }
}
