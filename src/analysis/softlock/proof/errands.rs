//! The least that a player is sure to be able to do: walk where rules hold for good, and take what is free and harmless.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::arena::Exhausted;
use super::chart::{Chart, EdgeId};
use super::need::NeedId;
use super::places::PlaceId;
use super::roles::Stock;

/// How many places an errand passes in the time that it takes to look at one exact state.
pub const PLACES_PER_STATE: usize = 8;

/// The outcome of running every errand. It pools what different walks collect, so one play can do it all only if each
/// walk can be walked back, which a [`Survey`](super::survey::Survey) shows.
pub struct Errands {
    pub reached: FixedBitSet,
    /// The edges from reached places that are no errand, and are not used up.
    pub choices: Vec<EdgeId>,
    /// How many errands added something.
    pub gains: u64,
    pub wins: bool,
}

impl Errands {
    /// Adds to `stock` all that errands from `start` give.
    pub fn run(chart: &Chart<'_>, start: PlaceId, stock: &mut Stock, known: &[NeedId]) -> Result<Self, Exhausted> {
        Self::until(chart, start, stock, known, |_| false)
    }

    /// As [`Errands::run`], but counts arriving at a place that `is_enough` as a win, and stops there.
    pub fn until(
        chart: &Chart<'_>,
        start: PlaceId,
        stock: &mut Stock,
        known: &[NeedId],
        is_enough: impl Fn(PlaceId) -> bool,
    ) -> Result<Self, Exhausted> {
        let roles = &chart.arena.roles;
        let mut reached = FixedBitSet::with_capacity(chart.extent());
        reached.insert(start.index());
        let mut open: VecDeque<EdgeId> = chart.edges_from(start).collect();
        let mut choices: Vec<EdgeId> = Vec::new();
        let (mut gains, mut gains_at_retry) = (0, 0);
        let mut wins = is_enough(start);
        loop {
            while let Some(id) = open.pop_front().filter(|_| !wins) {
                let edge = &chart.edges[id];
                let Some(to) = edge.to.filter(|_| is_errand(chart, id, stock, known)) else {
                    choices.extend((!edge.is_used_up(stock)).then_some(id));
                    continue;
                };
                let mut has_gained = false;
                for &(slot, amount) in &edge.gains {
                    has_gained |= stock[slot] < roles.caps[slot];
                    stock[slot] = stock[slot].saturating_add(amount).min(roles.caps[slot]);
                }
                gains += u64::from(has_gained);
                if !reached.put(to.index()) {
                    open.extend(chart.edges_from(to));
                    wins = is_enough(to);
                }
            }
            if wins || std::mem::replace(&mut gains_at_retry, gains) == gains {
                break;
            }
            open.extend(choices.drain(..));
        }
        choices.sort_unstable();
        chart.arena.spend(1 + reached.count_ones(..) / PLACES_PER_STATE)?;
        wins =
            wins || reached.ones().any(|place| chart.needs.is_sure(chart.goal_at(PlaceId::new(place)), stock, known));
        Ok(Self { reached, choices, gains, wins })
    }

    pub fn reach(&self, place: PlaceId) -> bool {
        self.reached.contains(place.index())
    }
}

/// Whether an edge can be taken now, can be for ever until it is used up, and can only help.
pub fn is_errand(chart: &Chart<'_>, edge: EdgeId, stock: &Stock, known: &[NeedId]) -> bool {
    let edge = &chart.edges[edge];
    edge.costs.is_empty()
        && !edge.is_used_up(stock)
        && edge.is_kind(&chart.arena.roles, stock)
        && chart.needs.is_sure(edge.need, stock, known)
}
