//! Counts the orders in which locations can be collected.
//!
//! With OR rules these are not the linear extensions of any partial order, so they are counted as paths: layer k holds
//! every way that things can stand after k locations, with the number of orders that lead there. When a layer grows
//! too large, a sample of it goes on instead, drawn in proportion to those numbers. That leaves the count unbiased, and
//! far steadier than following single orders would (it is sequential Monte Carlo, with equal particles merged).

use std::hash::Hash;

use indexmap::IndexMap;
use serde::Serialize;

use crate::analysis::dice::Dice;
use crate::flood::LANES;

/// How many of the steps that the budget pays for may lie in one layer. At the default, sixteen free locations fit.
const LAYERS_A_BUDGET: u64 = 9;
/// How many steps out of each layer a sample follows.
const SAMPLE: usize = LANES;

/// A number of orders. In JSON it is a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Orders {
    /// Every order was counted.
    Exactly(u64),
    /// An estimate, or a count that does not fit 64 bits, to four digits. It stops at 1e308, though its logarithm does not.
    About(f64),
}

/// Says what a player can collect next.
pub trait Frontier {
    /// All that matters about what has been collected so far.
    type Progress: Eq + Hash;

    fn start(&mut self) -> Self::Progress;
    fn choices(&mut self, layer: &[&Self::Progress]) -> Vec<Vec<usize>>;
    /// `None` gives up the count.
    fn after(&mut self, progress: &Self::Progress, choice: usize) -> Option<Self::Progress>;
}

pub struct Count {
    pub orders: Orders,
    pub log10: f64,
    pub estimated: bool,
    pub mean_choices: f64,
    pub least_choices: usize,
    /// How many steps from one layer to the next it looked at.
    pub steps: u64,
}

/// The orders that lead to one point.
#[derive(Clone, Copy)]
struct Paths {
    /// How many, while that is known and fits.
    exact: Option<u64>,
    /// How many, in the layer's unit.
    weight: f64,
    /// The choices that were on offer along them, summed over the steps and averaged over the orders.
    choices: f64,
    least: usize,
    least_before_last: usize,
}

impl Paths {
    fn stepped(self, choices: usize) -> Self {
        let (least, least_before_last) = (self.least.min(choices), self.least);
        Self { choices: self.choices + choices as f64, least, least_before_last, ..self }
    }

    fn joined(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let share = if weight > 0.0 { other.weight / weight } else { 0.0 };
        Self {
            exact: self.exact.zip(other.exact).and_then(|(own, other)| own.checked_add(other)),
            weight,
            choices: self.choices + (other.choices - self.choices) * share,
            least: self.least.min(other.least),
            least_before_last: self.least_before_last.min(other.least_before_last),
        }
    }
}

type Layer<P> = IndexMap<P, Paths, hashbrown::DefaultHashBuilder>;

/// Counts the longest orders, exactly as far as `budget` steps go. `None` if the frontier gave up.
pub fn count<F: Frontier>(mut frontier: F, seed: u64, budget: u64) -> Option<Count> {
    let start = Paths { exact: Some(1), weight: 1.0, choices: 0.0, least: usize::MAX, least_before_last: usize::MAX };
    let mut layer: Layer<F::Progress> = [(frontier.start(), start)].into_iter().collect();
    let mut dice = Dice::new(seed, 0);
    // Weights are in units of 10 to the `exponent`, since the orders of a large game overflow a float.
    let (mut length, mut exponent, mut followed, mut estimated) = (0_usize, 0_i32, 0, false);
    loop {
        let choices = frontier.choices(&layer.keys().collect::<Vec<_>>());
        let steps: usize = choices.iter().map(Vec::len).sum();
        if steps == 0 {
            break;
        }
        followed += steps as u64;
        let samples = steps > SAMPLE && (estimated || steps as u64 > budget / LAYERS_A_BUDGET || followed > budget);
        estimated |= samples;
        let total: f64 = layer.values().zip(&choices).map(|(paths, own)| paths.weight * own.len() as f64).sum();
        // Systematic sampling: lay the weights end to end, and take what lies under each tooth of a comb.
        let (gap, mut tooth) = (total / SAMPLE as f64, dice.fraction());
        let mut next = Layer::default();
        for ((progress, paths), own) in layer.iter().zip(&choices) {
            for &choice in own {
                let mut paths = paths.stepped(own.len());
                if samples {
                    tooth += paths.weight / gap;
                    (paths.exact, paths.weight, tooth) = (None, tooth.floor() * gap, tooth.fract());
                }
                if !samples || paths.weight > 0.0 {
                    let known = next.entry(frontier.after(progress, choice)?);
                    known.and_modify(|known: &mut Paths| *known = known.joined(paths)).or_insert(paths);
                }
            }
        }
        let mut unit = 1.0;
        while total / unit >= 10.0 {
            (unit, exponent) = (unit * 10.0, exponent + 1);
        }
        next.values_mut().for_each(|paths| paths.weight /= unit);
        (layer, length) = (next, length + 1);
    }
    let all = layer.into_values().reduce(Paths::joined)?;
    let about = || format!("{:.3}e{exponent}", all.weight).parse().map_or(f64::MAX, |about: f64| about.min(1e308));
    Some(Count {
        orders: all.exact.map_or_else(|| Orders::About(about()), Orders::Exactly),
        log10: all.weight.log10() + f64::from(exponent),
        estimated,
        steps: followed,
        mean_choices: all.choices / length.max(1) as f64,
        least_choices: if length < 2 { all.choices as usize } else { all.least_before_last },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Chains of the given lengths that have nothing to do with each other.
    struct Chains(Vec<usize>);

    impl Frontier for Chains {
        type Progress = Vec<usize>;

        fn start(&mut self) -> Vec<usize> {
            self.0.clone()
        }

        fn choices(&mut self, layer: &[&Vec<usize>]) -> Vec<Vec<usize>> {
            layer.iter().map(|left| (0..left.len()).filter(|&chain| left[chain] > 0).collect()).collect()
        }

        fn after(&mut self, left: &Vec<usize>, chain: usize) -> Option<Vec<usize>> {
            let mut left = left.clone();
            left[chain] -= 1;
            Some(left)
        }
    }

    fn log10_multinomial(chains: &[usize]) -> f64 {
        let log_factorial = |n: usize| (1..=n).map(|k| (k as f64).log10()).sum::<f64>();
        log_factorial(chains.iter().sum()) - chains.iter().map(|&length| log_factorial(length)).sum::<f64>()
    }

    #[test]
    fn a_count_past_64_bits_is_rounded_but_not_estimated() {
        let count = count(Chains(vec![50, 50]), 0, 1_000_000).unwrap();
        assert_eq!((count.orders, count.estimated), (Orders::About(1.009e29), false));
    }

    #[test]
    fn estimates_are_within_a_factor_of_two_even_past_the_range_of_a_float() {
        for chains in [vec![3; 12], vec![1, 2, 3, 4, 5, 6, 7, 8, 9], vec![2; 100]] {
            let count = count(Chains(chains.clone()), 1, 1_000_000).unwrap();
            assert!(count.estimated && matches!(count.orders, Orders::About(..=1e308)));
            assert!((count.log10 - log10_multinomial(&chains)).abs() < 0.3, "{chains:?}: {}", count.log10);
        }
    }
}
