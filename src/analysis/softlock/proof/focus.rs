//! Narrows the choices of a player who is at home with every errand run.
//!
//! Each narrowing keeps a set of *purchases*: steps that can be taken now, pay in one currency, and otherwise only
//! help. It rests on one argument. A lost state cannot win by errands, so it can walk home; anything it does there leaves
//! it lost; and if that and the play that led to it can be rearranged to start with one of the purchases, then some lost
//! state lies beyond that purchase. A winning play is rearranged in the same way.

use super::arena::Exhausted;
use super::chart::{Chart, Edge, EdgeId};
use super::errands::Errands;
use super::outlook::Cases;
use super::roles::Stock;
use super::survey::{Door, Survey};
use crate::compile::Slot;

pub struct Focus<'a> {
    pub chart: &'a Chart<'a>,
    pub survey: &'a Survey,
    pub stock: &'a Stock,
    pub errands: &'a Errands,
}

impl Focus<'_> {
    /// The choices that are enough to try. Some may turn out to be illegal.
    pub fn choices(&self) -> Result<Vec<EdgeId>, Exhausted> {
        let (chart, stock, arena) = (self.chart, self.stock, self.chart.arena);
        let is_open = |edge: &Edge| {
            edge.costs.iter().all(|&(currency, amount)| arena.roles.in_hand(stock, currency) >= amount)
                && (chart.needs.is_sure(edge.need, stock, &[]) || !chart.needs.lasts(edge.need))
        };
        let all: Vec<EdgeId> =
            self.errands.choices.iter().copied().filter(|&edge| is_open(&chart.edges[edge])).collect();
        if all.len() < 2 {
            return Ok(all);
        }
        let purchases = |&currency: &Slot| {
            let edges: Vec<EdgeId> =
                all.iter().copied().filter(|&edge| self.buys_with(&chart.edges[edge], currency)).collect();
            (!edges.is_empty()).then_some((currency, edges))
        };
        let mut groups: Vec<(Slot, Vec<EdgeId>)> = self.survey.currencies.iter().filter_map(purchases).collect();
        if let Some((_, doors)) = groups.iter().find(|&&(currency, _)| self.is_never_short(currency)) {
            arena.tally(|shortcuts| shortcuts.never_short += 1);
            return Ok(vec![doors[0]]);
        }
        groups.retain(|(_, edges)| edges.len() < all.len());
        groups.truncate(Cases::BITS as usize);
        let Some(group) = self.independent(&groups)? else { return Ok(all) };
        arena.tally(|shortcuts| shortcuts.one_at_a_time += 1);
        Ok(groups.swap_remove(group).1)
    }

    /// The receipt of an edge that can be taken, if it is a purchase.
    pub fn purchase(&self, edge: &Edge) -> Option<Slot> {
        edge.receipt().filter(|_| edge.costs.first().is_some_and(|&(currency, _)| self.buys_with(edge, currency)))
    }

    fn buys_with(&self, edge: &Edge, currency: Slot) -> bool {
        let arena = self.chart.arena;
        matches!(edge.costs[..], [(only, _)] if only == currency)
            && arena.roles.good[currency]
            && (edge.opens.is_none() || arena.graph.steps[edge.way.step].prices.is_empty())
            && edge.is_kind(&arena.roles, self.stock)
            && self.chart.needs.is_sure(edge.need, self.stock, &[])
    }

    /// Whether a key is in hand after errands, whichever doors are opened, until errands win or no door is left.
    ///
    /// Then any door may as well be opened now: a lost state could still open it, and a play that opens it first can pay
    /// for the others by fetching their refunds. A door that is matched with a refund of its own costs nothing in the
    /// end, so no set of doors costs more than the number that a largest matching leaves over.
    fn is_never_short(&self, key: Slot) -> bool {
        let closed = self.survey.doors.iter().filter(|&(&lock, door)| door.key == key && self.stock[lock] == 0);
        let closed: Vec<&Door> = closed.map(|(_, door)| door).collect();
        let in_hand = self.chart.arena.roles.in_hand(self.stock, key) as usize;
        let refunds: Vec<&[Slot]> = closed.iter().filter_map(|door| door.refunds.as_deref()).collect();
        let mut owners: Vec<(Slot, usize)> = Vec::new();
        let unmatched =
            (0..refunds.len()).filter(|&door| !self.find_refund(&refunds, door, &mut owners, &mut Vec::new()));
        let mut spare: Vec<usize> = unmatched.take(in_hand + 1).collect();
        if closed.is_empty() || spare.len() != in_hand {
            return !closed.is_empty() && spare.len() < in_hand;
        }
        // The keys may run out just as the last door opens. That is so if each door is one that some largest matching
        // leaves over, for then any set that lacks a door costs one key less.
        let mut next = 0;
        while let Some(&door) = spare.get(next) {
            next += 1;
            spare.extend(owners.extract_if(.., |(refund, _)| refunds[door].contains(refund)).map(|(_, owner)| owner));
        }
        spare.len() == closed.len()
    }

    /// Extends a matching to `door`, moving other doors to other refunds if need be.
    fn find_refund(
        &self,
        refunds: &[&[Slot]],
        door: usize,
        owners: &mut Vec<(Slot, usize)>,
        tried: &mut Vec<Slot>,
    ) -> bool {
        let lying = || refunds[door].iter().copied().filter(|&refund| self.stock[refund] == 0);
        if let Some(free) = lying().find(|&refund| owners.iter().all(|&(owned, _)| owned != refund)) {
            owners.push((free, door));
            return true;
        }
        for index in 0..owners.len() {
            let (refund, owner) = owners[index];
            if refunds[door].contains(&refund) && !tried.contains(&refund) {
                tried.push(refund);
                if self.find_refund(refunds, owner, owners, tried) {
                    owners[index].1 = door;
                    return true;
                }
            }
        }
        false
    }

    /// A group whose currency cannot be spent on anything else before one of its purchases is made.
    ///
    /// Nothing that a play does before its first such purchase then needs that currency, so the purchase can come first.
    /// A play that makes none can still make one at its end.
    fn independent(&self, groups: &[(Slot, Vec<EdgeId>)]) -> Result<Option<usize>, Exhausted> {
        if groups.is_empty() {
            return Ok(None);
        }
        let (chart, outlook) = (self.chart, &self.survey.outlook);
        let mut made: Vec<Cases> = vec![0; self.stock.len()];
        for (case, (_, edges)) in groups.iter().enumerate() {
            edges
                .iter()
                .filter_map(|&edge| chart.edges[edge].receipt())
                .for_each(|receipt| made[receipt.index()] |= 1 << case);
        }
        let barred = |edge: &Edge| edge.receipt().map_or(0, |receipt| made[receipt.index()]);
        let taken = outlook.flood(chart, self.survey.home, self.stock, barred)?;
        let mut rivalled: Vec<Cases> = vec![0; self.stock.len()];
        for (&edge, taken) in outlook.edges.iter().zip(taken) {
            chart.edges[edge].costs.iter().for_each(|&(currency, _)| rivalled[currency.index()] |= taken);
        }
        let alone = (0..groups.len()).filter(|&case| rivalled[groups[case].0.index()] & 1 << case == 0);
        // A dungeon that has been started is finished first, so that the ways through it can merge again.
        let is_untouched = |key: Slot| chart.arena.roles.in_hand(self.stock, key) == self.stock[key];
        Ok(alone.min_by_key(|&case| (is_untouched(groups[case].0), case)))
    }

    /// All that can still happen, and all that it depends on. Two states with the same prospects play alike, however they
    /// came about: the places that errands reach are as good as one place, and nothing else will ever be looked at.
    /// `None` where that is not so, or is unlikely to merge anything.
    pub fn prospects(&self) -> Result<Option<Vec<u32>>, Exhausted> {
        let (chart, survey, stock, roles) = (self.chart, self.survey, self.stock, &self.chart.arena.roles);
        if !survey.is_round || survey.currencies.len() < 2 {
            return Ok(None);
        }
        let taken = survey.outlook.flood(chart, survey.home, stock, |_| 0)?;
        let mut goals: Vec<u32> = self.errands.reached.ones().map(|place| chart.goal_at(place.into()).raw()).collect();
        goals.sort_unstable();
        goals.dedup();
        let mut prospects: Vec<u32> = [goals.len() as u32].into_iter().chain(goals).collect();
        prospects.extend(roles.goal.reads().map(|slot| stock[slot]));
        for (&id, _) in survey.outlook.edges.iter().zip(taken).filter(|&(_, taken)| taken != 0) {
            let edge = &chart.edges[id];
            let starts_here = self.errands.reach(edge.from);
            if starts_here && self.errands.choices.binary_search(&id).is_err() {
                continue;
            }
            let ends_here = edge.to.is_some_and(|to| self.errands.reach(to));
            let lock = chart.arena.graph.steps[edge.way.step]
                .lock
                .map(|lock| roles.slots.flag(chart.arena.graph.locks[lock].flag));
            prospects.push(id.raw() << 2 | u32::from(starts_here) << 1 | u32::from(ends_here));
            prospects.extend(roles.prints[edge.way.step].reads().chain(lock).map(|slot| stock[slot]));
            prospects.extend(edge.costs.iter().map(|&(currency, _)| roles.in_hand(stock, currency)));
        }
        chart.arena.spend(prospects.len() / 16)?;
        Ok(Some(prospects))
    }
}
