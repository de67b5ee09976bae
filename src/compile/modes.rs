//! Modes: the combinations of values of the variables that the flood tracks exactly.

use bitflags::bitflags;

use crate::model::VarId;

/// One combination, as a number whose mixed-radix digits are the variables' values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Mode(u8);

bitflags! {
    /// A bit for each mode. Each game names its own, so no bit has a name here.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ModeSet: u64 {
        const _ = !0;
    }
}

impl ModeSet {
    pub const WIDTH: usize = u64::BITS as usize;

    pub fn only(mode: Mode) -> Self {
        Self::from_bits_retain(1 << mode.0)
    }

    pub fn modes(self) -> impl Iterator<Item = Mode> {
        (0..Self::WIDTH as u8).map(Mode).filter(move |&mode| self.contains(Self::only(mode)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Modes {
    digits: Vec<Digit>,
}

#[derive(Clone, Debug)]
struct Digit {
    var: VarId,
    values: Vec<i32>,
    stride: usize,
}

impl Modes {
    /// Tracks one more variable, and returns its digit. The caller keeps [`Modes::count`] within a [`ModeSet`].
    pub fn track(&mut self, var: VarId, values: Vec<i32>) -> usize {
        self.digits.push(Digit { var, values, stride: self.count() });
        self.digits.len() - 1
    }

    pub fn count(&self) -> usize {
        self.digits.last().map_or(1, |digit| digit.stride * digit.values.len())
    }

    pub fn values(&self, digit: usize) -> &[i32] {
        &self.digits[digit].values
    }

    pub fn get(&self, mode: Mode, digit: usize) -> i32 {
        let Digit { values, stride, .. } = &self.digits[digit];
        values[usize::from(mode.0) / stride % values.len()]
    }

    /// `None` if the variable can never hold `value`.
    pub fn set(&self, mode: Mode, digit: usize, value: i32) -> Option<Mode> {
        let Digit { values, stride, .. } = &self.digits[digit];
        let (old, new) =
            (usize::from(mode.0) / stride % values.len(), values.iter().position(|&known| known == value)?);
        Some(Mode((usize::from(mode.0) - old * stride + new * stride) as u8))
    }

    pub fn of(&self, value_of: impl Fn(VarId) -> i32) -> Option<Mode> {
        let mut digits = self.digits.iter().enumerate();
        digits.try_fold(Mode::default(), |mode, (index, digit)| self.set(mode, index, value_of(digit.var)))
    }

    /// Each tracked variable, with its value in `mode`.
    pub fn unpack(&self, mode: Mode) -> impl Iterator<Item = (VarId, i32)> + '_ {
        self.digits.iter().enumerate().map(move |(index, digit)| (digit.var, self.get(mode, index)))
    }
}
