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
}

/// A set of ids that gives up its lowest first.
#[derive(Clone)]
pub struct Ascending<I: Idx> {
    words: Vec<u64>,
    /// Every id lies in these words.
    span: Range<usize>,
    ids: PhantomData<I>,
}

impl<I: Idx> Ascending<I> {
    pub fn new(ids: usize) -> Self {
        Self { words: vec![0; ids.div_ceil(64)], span: 0..0, ids: PhantomData }
    }

    #[inline(always)]
    pub fn push(&mut self, id: I) {
        let word = id.index() / 64;
        self.words[word] |= 1 << (id.index() % 64);
        self.span =
            if self.span.is_empty() { word..word + 1 } else { self.span.start.min(word)..self.span.end.max(word + 1) };
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<I> {
        while !self.span.is_empty() {
            let word = &mut self.words[self.span.start];
            if *word != 0 {
                let bit = word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(I::from_usize(64 * self.span.start + bit));
            }
            self.span.start += 1;
        }
        None
    }
}
