//! What holds of every play, worked out once for all the cases of a proof.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::interpret::{Inventory, Run};
use super::landmarks::Landmarks;
use super::map::{EDGES_PER_STATE, Edge, EdgeId, Map, PlaceId};
use super::range::{Range, Truth};
use super::reach::Reach;
use crate::compile::Slot;
use crate::solve::space::system::Rules;
use crate::solve::{Budget, Exhausted};

/// For each purchase of one currency, its refunds. Both go by their index in the [`Ledger`](super::ledger::Ledger).
pub type Refunds = Rc<Vec<Vec<usize>>>;

pub struct Invariants<'a> {
    pub map: &'a Map<'a>,
    pub wins_by: Rules,
    pub reach: Reach,
    pub landmarks: Landmarks,
    /// For each currency, the refunds that are landmarks of their purchases.
    pub refunds: IndexVec<Slot, Refunds>,
    /// The places from which every player can get to the start's place, or win.
    pub leads_home: FixedBitSet,
}

impl<'a> Invariants<'a> {
    pub fn new(map: &'a Map<'a>, wins_by: Rules, budget: &Budget) -> Result<Self, Exhausted> {
        let reach = Reach::new(map, budget)?;
        let landmarks = Landmarks::new(map, &reach, budget)?;
        let refunds = |currency: Slot| {
            let (purchases, gains) = (&map.ledger.purchases[currency], &map.ledger.gains[currency]);
            let needed = |&(purchase, _): &(Slot, Range)| {
                let is_needed =
                    |mark: Slot| landmarks.slots[purchase].as_ref().is_some_and(|known| known.contains(mark.index()));
                (0..gains.len()).rev().filter(|&index| is_needed(gains[index].0)).collect()
            };
            Rc::new(purchases.iter().map(needed).collect())
        };
        let refunds = map.widest.indices().map(refunds).collect();
        let leads_home = FixedBitSet::with_capacity(map.places.len());
        let mut invariants = Self { map, wins_by, reach, landmarks, refunds, leads_home };
        budget.spend(map.edges.len() / EDGES_PER_STATE)?;
        invariants.find_ways_home();
        Ok(invariants)
    }

    fn find_ways_home(&mut self) {
        let map = self.map;
        let mut into: IndexVec<PlaceId, Vec<EdgeId>> = index_vec![Vec::new(); map.places.len()];
        self.reach.edges.iter().for_each(|&edge| map.edges[edge].targets.iter().for_each(|&to| into[to].push(edge)));
        let wins_there = |&place: &PlaceId| {
            let (Some(known), Some(levels)) = (&self.landmarks.places[place], &self.reach.levels[place]) else {
                return true;
            };
            self.goal(Inventory { bounds: &self.reach.bounds, known }, place, levels).0 == Truth::Always
        };
        let mut found: Vec<PlaceId> = into.indices().filter(wins_there).chain([Map::START]).collect();
        self.leads_home.extend(found.iter().map(|place| place.index()));
        while let Some(place) = found.pop() {
            for edge in into[place].iter().map(|&edge| &map.edges[edge]) {
                if !self.leads_home.contains(edge.from.index())
                    && edge.targets.iter().all(|to| self.leads_home.contains(to.index()))
                    && self.landmarks.places[edge.from].as_ref().is_some_and(|known| self.is_sure(edge, known))
                {
                    self.leads_home.insert(edge.from.index());
                    found.push(edge.from);
                }
            }
        }
    }

    /// Whether a player of whom `known` holds can take `edge` whenever they are at its place.
    pub fn is_sure(&self, edge: &Edge, known: &FixedBitSet) -> bool {
        let is_free = |run: Run<'_>| run.legal == Truth::Always && run.payments.is_empty();
        let inventory = Inventory { bounds: &self.reach.bounds, known };
        let levels = self.reach.levels[edge.from].as_ref();
        edge.way.rules <= self.wins_by
            && self.map.guard(edge).is_none()
            && (edge.is_plain || levels.is_some_and(|levels| is_free(self.map.take(edge, inventory, levels))))
    }

    /// Whether the goal is met, and a slot that leaves it in doubt.
    pub fn goal(&self, inventory: Inventory<'_>, place: PlaceId, levels: &[Range]) -> (Truth, Option<Slot>) {
        let system = self.map.system;
        let widest = if system.slice.goal.reads_tricks { self.wins_by } else { Rules::Logic };
        let judge = |rules: Rules| {
            let run = self.map.run(rules, inventory, place, levels);
            (run.truth(system.graph.goal), run.doubt.get())
        };
        system.within(widest).map(judge).max().unwrap_or((Truth::Never, None))
    }
}
