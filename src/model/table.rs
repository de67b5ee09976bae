//! A value for each part of an arena, for passes that visit most of them.

use std::ops::{Index, IndexMut};

use super::{Exprs, Part};

pub struct PartTable<T>([Vec<T>; 3]);

impl<T: Clone> PartTable<T> {
    /// It has room for the parts that `exprs` has now.
    pub fn new(exprs: &Exprs, value: T) -> Self {
        Self(exprs.sizes().map(|size| vec![value.clone(); size]))
    }
}

#[inline]
fn cell(part: Part) -> (usize, usize) {
    match part {
        Part::Rule(rule) => (0, rule.index()),
        Part::Value(value) => (1, value.index()),
        Part::Effect(effect) => (2, effect.index()),
    }
}

impl<T> Index<Part> for PartTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, part: Part) -> &T {
        let (kind, index) = cell(part);
        &self.0[kind][index]
    }
}

impl<T> IndexMut<Part> for PartTable<T> {
    #[inline]
    fn index_mut(&mut self, part: Part) -> &mut T {
        let (kind, index) = cell(part);
        &mut self.0[kind][index]
    }
}
