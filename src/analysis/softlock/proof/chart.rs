//! The map of places, with what each step between them needs, costs and gives, whatever the inventory.

use std::ops::Range;

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::arena::{Arena, Exhausted, Rules, Way};
use super::explorer::Stance;
use super::need::{Need, NeedId, Needs};
use super::places::{PlaceId, Places};
use super::roles::{Keeping, Roles, Stock};
use crate::compile::Slot;
use crate::model::{Graph, Price, RuleId};
use crate::play::{Play, State, WhatIf};

index_vec::define_index_type! {
    pub struct EdgeId = u32;
}

/// Past this many places, no survey is worth its cost.
const MAX_PLACES: usize = 20_000;

/// A way from one place. A step with a lock has two edges: one that opens it, and one for when it is open.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: PlaceId,
    /// `None` if its outcome depends on the inventory, in which case `costs` and `gains` say nothing.
    pub to: Option<PlaceId>,
    pub way: Way,
    pub need: NeedId,
    pub guard: Option<Slot>,
    /// The flag of the lock that it opens.
    pub opens: Option<Slot>,
    /// What it takes of each key and purse.
    pub costs: SmallVec<[(Slot, u32); 1]>,
    pub gains: SmallVec<[(Slot, u32); 2]>,
    /// Whether it is allowed both on the way to a trap and on the way out, and its being taken early changes nothing
    /// but `costs` and `gains`.
    pub is_tame: bool,
}

impl Edge {
    pub fn is_used_up(&self, stock: &Stock) -> bool {
        self.guard.is_some_and(|guard| stock[guard] > 0) || self.opens.is_some_and(|lock| stock[lock] > 0)
    }

    /// Whether, its price apart, it can only help.
    pub fn is_kind(&self, roles: &Roles, stock: &Stock) -> bool {
        self.is_tame && self.gains.iter().all(|&(slot, _)| roles.good[slot] || stock[slot] >= roles.caps[slot])
    }

    /// The mark that records that its costs were paid.
    pub fn receipt(&self) -> Option<Slot> {
        self.opens.or(self.guard)
    }
}

#[derive(Clone)]
struct Site {
    edges: Range<usize>,
    goal: NeedId,
}

pub struct Chart<'a> {
    pub arena: &'a Arena<'a>,
    stance: Stance,
    pub needs: Needs,
    pub edges: IndexVec<EdgeId, Edge>,
    sites: IndexVec<PlaceId, Option<Site>>,
    is_too_large: bool,
}

impl<'a> Chart<'a> {
    pub fn new(arena: &'a Arena<'a>, stance: Stance) -> Self {
        let (edges, sites) = Default::default();
        Self { arena, stance, needs: Needs::new(), edges, sites, is_too_large: false }
    }

    /// One more than the highest place that an edge touches.
    pub fn extent(&self) -> usize {
        self.sites.len()
    }

    pub fn edges_from(&self, place: PlaceId) -> impl Iterator<Item = EdgeId> + use<> {
        self.sites[place].as_ref().map_or(0..0, |site| site.edges.clone()).map(EdgeId::new)
    }

    pub fn goal_at(&self, place: PlaceId) -> NeedId {
        self.sites[place].as_ref().map_or(NeedId::MAYBE, |site| site.goal)
    }

    /// Every edge that some inventory might reach from `home`, nearest first. `None` if there are too many.
    pub fn around(&mut self, places: &mut Places<'_>, home: PlaceId) -> Result<Option<Vec<EdgeId>>, Exhausted> {
        let mut queue: super::Set<PlaceId> = [home].into_iter().collect();
        let mut edges = Vec::new();
        let mut next = 0;
        while let Some(&place) = queue.get_index(next).filter(|_| !self.is_too_large) {
            next += 1;
            if self.sites.get(place).is_none_or(Option::is_none) {
                self.draw(places, place)?;
            }
            edges.extend(self.edges_from(place));
            queue.extend(self.edges_from(place).filter_map(|edge| self.edges[edge].to));
            self.is_too_large = queue.len() > MAX_PLACES;
        }
        self.arena.spend(next)?;
        Ok((!self.is_too_large).then_some(edges))
    }

    fn draw(&mut self, places: &mut Places<'_>, place: PlaceId) -> Result<(), Exhausted> {
        let (arena, roles) = (self.arena, &self.arena.roles);
        let mut blank = arena.start.clone();
        let mut empty = roles.stock(&blank);
        empty.raw[blank.counts.len()..].fill(0);
        roles.restock(&mut blank, &empty);
        places.put(&mut blank, place);
        let goal = self.needs.of(arena.play(Rules::Logic), roles, &blank, arena.graph.goal, None);
        let first = self.edges.len();
        for way in arena.ways(blank.position, self.stance.widest()).filter(|_| goal != NeedId::ALWAYS) {
            self.draw_way(places, &mut blank, place, way)?;
        }
        self.sites.resize(places.count(), None);
        self.sites[place] = Some(Site { edges: first..self.edges.len(), goal });
        arena.spend(self.edges.len() - first)
    }

    fn draw_way(
        &mut self,
        places: &mut Places<'_>,
        blank: &mut State,
        from: PlaceId,
        way: Way,
    ) -> Result<(), Exhausted> {
        let (arena, roles, graph) = (self.arena, &self.arena.roles, self.arena.graph);
        let (step, print) = (&graph.steps[way.step], &roles.prints[way.step]);
        let need = self.needs.of(arena.play(way.rules), roles, blank, step.req, print.guard);
        if need == NeedId::NEVER {
            return Ok(());
        }
        let (costs, gains) = Default::default();
        let wild = Edge { from, to: None, way, need, guard: print.guard, opens: None, costs, gains, is_tame: false };
        let gives_again =
            print.guard.is_none() && print.writes.iter().any(|&slot| roles.slots.is_item(slot) && roles.caps[slot] > 0);
        if print.harms
            || gives_again
            || !print.data.iter().all(|&slot| roles.is_context(slot))
            || print.visits.iter().any(|&slot| roles.is_lock(graph, slot))
        {
            self.edges.push(wild);
            return Ok(());
        }
        let is_tame = way.rules <= self.stance.narrowest() && (print.guard.is_none() || roles.gentle[way.step]);
        let mut edge = Edge { costs: purse_costs(graph, roles, &step.prices).collect(), is_tame, ..wild };
        let Some(lock) = step.lock.map(|lock| &graph.locks[lock]) else { return self.add(places, blank, edge) };
        let flag = roles.slots.flag(lock.flag);
        let mut opening = Edge { opens: Some(flag), ..edge.clone() };
        opening.costs.extend(lock.key.map(|key| (roles.slots.item(key), 1)));
        opening.costs.extend(purse_costs(graph, roles, &lock.prices));
        opening.is_tame &= lock.prices.iter().all(|price| roles.keeping[price.currency] == Keeping::Purse);
        self.add(places, blank, opening)?;
        let open = self.needs.intern(Need::Has(flag, 1));
        edge.need = self.needs.all(vec![open, need]);
        blank.flags.insert(lock.flag.index());
        let added = self.add(places, blank, edge);
        blank.flags.remove(lock.flag.index());
        added
    }

    /// Finds where `edge` leads and what it gives, by taking it with its rule and its costs waived.
    fn add(&mut self, places: &mut Places<'_>, blank: &State, mut edge: Edge) -> Result<(), Exhausted> {
        let (arena, roles) = (self.arena, &self.arena.roles);
        let mut next = blank.clone();
        if Play::new(arena.waived(edge.way.rules), &WhatIf::default()).take(&mut next, edge.way.step).is_err() {
            return Ok(());
        }
        let writes = &roles.prints[edge.way.step].writes;
        if !writes.is_empty() {
            let (before, after) = (roles.stock(blank), roles.stock(&next));
            let gained = writes.iter().filter(|&&slot| after[slot] > before[slot] && roles.caps[slot] > 0);
            edge.gains = gained.map(|&slot| (slot, after[slot] - before[slot])).collect();
        }
        edge.to = Some(places.place(&next)?);
        self.edges.push(edge);
        Ok(())
    }
}

fn purse_costs<'p>(graph: &'p Graph, roles: &'p Roles, prices: &'p [Price]) -> impl Iterator<Item = (Slot, u32)> + 'p {
    prices.iter().filter(|price| roles.keeping[price.currency] == Keeping::Purse).filter_map(|price| {
        let amount = graph.exprs.as_constant(price.amount).filter(|&amount| amount > 0)?;
        Some((roles.slots.var(price.currency), amount as u32))
    })
}

/// `graph` with no rules on its steps, no keys and nothing to pay from a purse.
pub fn waive(graph: &Graph, roles: &Roles) -> Graph {
    let mut waived = graph.clone();
    let is_kept = |price: &Price| roles.keeping[price.currency] != Keeping::Purse;
    for step in &mut waived.steps {
        step.req = RuleId::TRUE;
        step.prices.retain(is_kept);
    }
    for lock in &mut waived.locks {
        lock.key = None;
        lock.prices.retain(is_kept);
    }
    waived
}
