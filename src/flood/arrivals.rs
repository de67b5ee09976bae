//! Keeps, for each node, the levels with which each case can be there, and queues the nodes at which that grows.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Condition, Flood, Observer};
use crate::compile::{Levels, NodeId, covers};

/// With several refillables, a node that has this many combinations takes the best of each instead.
const MAX_COMBINATIONS: usize = 512;

/// Levels with which a node can be reached. A case is in no arrival that another of its arrivals beats.
#[derive(Clone)]
pub(super) struct Arrival<W, M> {
    pub when: W,
    pub levels: Levels,
    pub mark: M,
    /// Whether it has grown since the node's edges last saw it.
    pub fresh: bool,
}

pub(super) type Arrivals<C, O> = SmallVec<[Arrival<<C as Condition>::When, <O as Observer>::Mark>; 1]>;

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    #[inline(always)]
    pub(super) fn arrive(&mut self, node: NodeId, levels: Levels, mut when: C::When, mark: O::Mark) {
        let (cond, reached) = (self.cond, &mut self.signals[self.compiled.network.reached(node)]);
        if self.coarse {
            if !cond.is_never(&cond.and_not(&when, reached)) {
                (*reached, self.marks[node]) = (cond.or(reached, &when), mark);
                self.queue(node);
            }
            return;
        }
        *reached = cond.or(reached, &when);
        let arrivals = &mut self.arrivals[node];
        for known in arrivals.iter() {
            if covers(&known.levels, &levels) {
                when = cond.and_not(&when, &known.when);
            }
        }
        if cond.is_never(&when) {
            return;
        }
        // Most arrivals are a node's first, or have the levels of its only one.
        match &mut arrivals[..] {
            [] => {
                arrivals.push(Arrival { when, levels, mark, fresh: true });
                self.queue(node);
            }
            [only] if only.levels == levels => {
                (only.when, only.fresh) = (cond.or(&only.when, &when), true);
                self.queue(node);
            }
            _ => self.join(node, levels, when, mark),
        }
    }

    /// How a node is reached. A coarse flood has one arrival at most, whose levels mean nothing.
    pub(super) fn arrivals_at(&self, node: NodeId) -> impl Iterator<Item = (C::When, Levels, O::Mark)> {
        let only =
            (self.coarse && self.has_reached(node)).then(|| (self.arrived(node), Levels::default(), self.marks[node]));
        self.arrivals.get(node).into_iter().flatten().map(|one| (one.when.clone(), one.levels, one.mark)).chain(only)
    }

    /// Adds an arrival that none of the node's others beats.
    #[inline(always)]
    fn join(&mut self, node: NodeId, mut levels: Levels, when: C::When, mark: O::Mark) {
        let (cond, arrivals) = (self.cond, &mut self.arrivals[node]);
        if arrivals.len() >= MAX_COMBINATIONS && self.compiled.context.levels.len() > 1 {
            levels = std::array::from_fn(|slot| {
                arrivals.iter().map(|known| known.levels[slot]).fold(levels[slot], i32::max)
            });
        }
        let mut unseen = when.clone();
        let mut joined = None;
        let mut index = 0;
        while let Some(known) = arrivals.get_mut(index) {
            unseen = cond.and_not(&unseen, &known.when);
            if known.levels == levels {
                known.when = cond.or(&known.when, &when);
                joined = Some(std::mem::replace(&mut known.fresh, true));
            } else if covers(&levels, &known.levels) {
                known.when = cond.and_not(&known.when, &when);
                if cond.is_never(&known.when) {
                    arrivals.swap_remove(index);
                    continue;
                }
            }
            index += 1;
        }
        if joined.is_none() {
            arrivals.push(Arrival { when, levels, mark, fresh: true });
        }
        if !cond.is_never(&unseen) {
            self.queue(node);
        } else if joined != Some(true) {
            self.improved.push((levels[0], Reverse(node)));
        }
    }

    /// For a node that some case has reached for the first time.
    #[inline(always)]
    fn queue(&mut self, node: NodeId) {
        match self.agenda.wave_of_node(node) {
            Some(wave) => wave.nodes.push(node),
            None => self.nodes.push(node),
        }
    }
}
