//! A number for each case, stored a bit position at a time, so that one addition serves every case at once.

use smallvec::SmallVec;

use super::Condition;
use crate::compile::{Counter, Signal};

const FEW_THRESHOLDS: usize = 64;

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

/// The thresholds of a counter that has many, in order. Reading all of them after each addition would make the flood of a
/// game with a shop in every room quadratic.
#[derive(Clone)]
pub struct SortedThresholds<W> {
    thresholds: Vec<(u32, Signal)>,
    /// The tally as it was last read, and the cases that have been added to since.
    last: Tally<W>,
    grown: W,
}

impl<W: Clone> SortedThresholds<W> {
    /// `None` if the thresholds are few enough to read all.
    pub fn new(cond: &impl Condition<When = W>, counter: &Counter, least: impl Fn(Signal) -> u32) -> Option<Box<Self>> {
        (counter.thresholds.len() > FEW_THRESHOLDS).then(|| {
            let mut thresholds: Vec<(u32, Signal)> = counter.thresholds.iter().map(|&one| (least(one), one)).collect();
            thresholds.sort_unstable();
            Box::new(Self { thresholds, last: Tally::new(cond, counter.most), grown: cond.never() })
        })
    }

    pub fn add(&mut self, cond: &impl Condition<When = W>, when: &W) {
        self.grown = cond.or(&self.grown, when);
    }

    /// The thresholds that some case may have crossed since the last call.
    pub fn crossed(&mut self, cond: &impl Condition<When = W>, tally: &Tally<W>) -> Vec<Signal> {
        let (last, grown) =
            (std::mem::replace(&mut self.last, tally.clone()), std::mem::replace(&mut self.grown, cond.never()));
        let all_had = |&(least, _): &(u32, Signal)| cond.is_never(&cond.and_not(&grown, &last.at_least(cond, least)));
        let some_have = |&(least, _): &(u32, Signal)| !cond.is_never(&cond.and(&grown, &tally.at_least(cond, least)));
        let higher = &self.thresholds[self.thresholds.partition_point(all_had)..];
        higher[..higher.partition_point(some_have)].iter().map(|&(_, signal)| signal).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flood::{LaneSet, Lanes, Simd};

    #[test]
    fn each_threshold_is_offered_when_some_lane_crosses_it() {
        let lanes = Lanes::new(Simd::Portable).unwrap();
        let counter = Counter { most: 200, is_funds: true, thresholds: (1..=100).rev().map(Signal::new).collect() };
        let mut sorted = SortedThresholds::new(&lanes, &counter, |signal| 2 * signal.raw()).unwrap();
        let mut tally = Tally::new(&lanes, counter.most);
        let mut add = |amount: u32, cases: &[usize]| -> Vec<u32> {
            let when = cases.iter().copied().collect();
            tally.add(&lanes, amount, &when);
            sorted.add(&lanes, &when);
            sorted.crossed(&lanes, &tally).into_iter().map(Signal::raw).collect()
        };
        assert_eq!(add(5, &[0, 1]), [1, 2]);
        assert_eq!(add(5, &[0]), [3, 4, 5]);
        assert_eq!(add(1, &[0]), [0; 0]);
        assert_eq!(add(1, &[1]), [3]);
        assert_eq!(add(2, &[0, 2]), [1, 2, 3, 4, 5, 6]);
        assert_eq!(add(u32::MAX, &[0]), Vec::from_iter(7..=100));
    }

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
