//! Queues that hold each id at most once.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::ops::Range;

use index_vec::{Idx, IndexVec};

/// First in, first out.
#[derive(Clone)]
pub struct Queue<I: Idx> {
    order: VecDeque<I>,
    queued: IndexVec<I, bool>,
}

impl<I: Idx> Queue<I> {
    pub fn new(ids: usize) -> Self {
        Self { order: VecDeque::new(), queued: vec![false; ids].into() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    #[inline(always)]
    pub fn push(&mut self, id: I) {
        if !std::mem::replace(&mut self.queued[id], true) {
            self.order.push_back(id);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<I> {
        let id = self.order.pop_front()?;
        self.queued[id] = false;
        Some(id)
    }

    pub fn take_all(&mut self) -> Vec<I> {
        std::iter::from_fn(|| self.pop()).collect()
    }
}

/// A set of ids that gives up its lowest first.
#[derive(Clone)]
pub struct Ascending<I: Idx> {
    words: Vec<u64>,
    /// A bit for each word that is not zero, so that few ids far apart are quick to find.
    summary: Vec<u64>,
    /// Every set bit of the summary lies in these of its words.
    span: Range<usize>,
    ids: PhantomData<I>,
}

impl<I: Idx> Ascending<I> {
    pub fn new(ids: usize) -> Self {
        Self { words: vec![0; ids.div_ceil(64)], summary: vec![0; ids.div_ceil(64 * 64)], span: 0..0, ids: PhantomData }
    }

    /// Takes the condition, since a branch on it would be mispredicted half the time.
    #[inline(always)]
    pub fn push_if(&mut self, id: I, is_due: bool) {
        let (word, group) = (id.index() / 64, id.index() / (64 * 64));
        self.words[word] |= u64::from(is_due) << (id.index() % 64);
        self.summary[group] |= u64::from(is_due) << (word % 64);
        self.span = if self.span.is_empty() {
            group..group + 1
        } else {
            self.span.start.min(group)..self.span.end.max(group + 1)
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<I> {
        while !self.span.is_empty() {
            let group = &mut self.summary[self.span.start];
            if *group != 0 {
                let index = 64 * self.span.start + group.trailing_zeros() as usize;
                let word = &mut self.words[index];
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                *group &= *group - u64::from(*word == 0);
                return Some(I::from_usize(64 * index + bit));
            }
            self.span.start += 1;
        }
        None
    }
}
