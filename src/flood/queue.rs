//! A first-in first-out queue that holds each id at most once.

use std::collections::VecDeque;

use index_vec::{Idx, IndexVec};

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
