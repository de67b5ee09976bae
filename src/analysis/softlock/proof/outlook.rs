//! The most that a player might be able to do: a flood over the chart, for many what-ifs at once.

use index_vec::{IndexVec, index_vec};
use smallvec::{SmallVec, smallvec};

use super::arena::Exhausted;
use super::chart::{Chart, Edge, EdgeId};
use super::errands::PLACES_PER_STATE;
use super::need::{Need, NeedId};
use super::places::PlaceId;
use super::roles::Stock;
use crate::compile::Slot;

/// A bit for each what-if.
pub type Cases = u128;

/// The edges to flood over, and where the items and money among them come from.
pub struct Outlook {
    pub edges: Vec<EdgeId>,
    /// For each item and purse, the guard of each step that adds to it, with the most that it adds.
    givers: IndexVec<Slot, Vec<(Slot, u32)>>,
}

struct Tide<'a> {
    chart: &'a Chart<'a>,
    givers: &'a IndexVec<Slot, Vec<(Slot, u32)>>,
    stock: &'a Stock,
    /// When each mark that is not set yet may come to be.
    set: IndexVec<Slot, Cases>,
}

impl Outlook {
    pub fn new(chart: &Chart<'_>, edges: Vec<EdgeId>) -> Self {
        let slots = &chart.arena.roles.slots;
        let mut givers: IndexVec<Slot, Vec<(Slot, u32)>> = index_vec![Vec::new(); slots.count()];
        for edge in edges.iter().map(|&edge| &chart.edges[edge]) {
            let Some(guard) = edge.guard else { continue };
            for &(slot, amount) in edge.gains.iter().filter(|&&(slot, _)| !slots.is_mark(slot)) {
                match givers[slot].iter_mut().find(|(known, _)| *known == guard) {
                    Some((_, most)) => *most = amount.max(*most),
                    None => givers[slot].push((guard, amount)),
                }
            }
        }
        Self { edges, givers }
    }

    /// For each edge, the cases in which some play from `start` might take it, if no play takes an edge in the cases
    /// that `barred` gives for it. The answer holds only if it lets no edge of unknown outcome be taken.
    pub fn flood(
        &self,
        chart: &Chart<'_>,
        start: PlaceId,
        stock: &Stock,
        barred: impl Fn(&Edge) -> Cases,
    ) -> Result<Vec<Cases>, Exhausted> {
        let mut tide = Tide { chart, givers: &self.givers, stock, set: index_vec![0; stock.len()] };
        let mut reached: IndexVec<PlaceId, Cases> = index_vec![0; chart.extent()];
        reached[start] = Cases::MAX;
        let edges = || self.edges.iter().map(|&edge| &chart.edges[edge]);
        let allowed: Vec<Cases> = edges().map(|edge| if edge.is_used_up(stock) { 0 } else { !barred(edge) }).collect();
        let mut taken: Vec<Cases> = vec![0; self.edges.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            chart.arena.spend(1 + self.edges.len() / (4 * PLACES_PER_STATE))?;
            for ((edge, allowed), taken) in edges().zip(&allowed).zip(&mut taken) {
                let mut new = reached[edge.from] & allowed & !*taken;
                if new != 0 {
                    new &= edge.costs.iter().fold(tide.may(edge.need), |cases, &cost| cases & tide.may_pay(cost));
                    has_grown |= new != 0;
                    *taken |= new;
                    edge.to.into_iter().for_each(|to| reached[to] |= new);
                    edge.gains.iter().for_each(|&(slot, _)| tide.set[slot] |= new);
                }
            }
        }
        Ok(taken)
    }
}

impl Tide<'_> {
    fn may(&self, need: NeedId) -> Cases {
        let when = |holds: bool| if holds { Cases::MAX } else { 0 };
        match self.chart.needs.get(need) {
            &Need::Const(holds) => when(holds),
            Need::Maybe => Cases::MAX,
            &Need::Has(slot, least) if self.stock[slot] >= least => Cases::MAX,
            &Need::Has(slot, least) => self.may_gain(slot, least - self.stock[slot]),
            &Need::Not(inner) => when(!self.chart.needs.is_sure(inner, self.stock, &[])),
            Need::All(operands) => operands.iter().fold(Cases::MAX, |cases, &operand| cases & self.may(operand)),
            Need::Any(operands) => operands.iter().fold(0, |cases, &operand| cases | self.may(operand)),
        }
    }

    fn may_pay(&self, (currency, amount): (Slot, u32)) -> Cases {
        if self.chart.arena.roles.in_hand(self.stock, currency) >= amount { Cases::MAX } else { self.set[currency] }
    }

    fn may_gain(&self, slot: Slot, more: u32) -> Cases {
        /// Larger shortfalls are not counted out: any gain at all may then be enough.
        const COUNTED: u32 = 256;
        if !(2..=COUNTED).contains(&more) {
            return self.set[slot];
        }
        let mut at_least: SmallVec<[Cases; 16]> = smallvec![0; more as usize + 1];
        at_least[0] = Cases::MAX;
        for &(guard, amount) in self.givers[slot].iter().filter(|&&(guard, _)| self.set[guard] != 0) {
            for total in (1..at_least.len()).rev() {
                let before = at_least[total.saturating_sub(amount as usize)];
                at_least[total] |= before & self.set[guard];
            }
        }
        at_least[more as usize]
    }
}
