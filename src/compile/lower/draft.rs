//! The network as lowering leaves it: a node for every (spot, mode), and an edge for every way a step can turn out.

use std::hash::Hash;

use hashbrown::HashMap;
use index_vec::{Idx, IndexVec, index_vec};
use smallvec::SmallVec;

use crate::compile::circuit::{Circuit, CounterId, Leaf, PurchaseId, Signal};
use crate::compile::network::{Filter, FilterId, Guess, LadderId, NodeId, Purchase};
use crate::compile::{Context, Mode};
use crate::model::{Graph, ItemId, LocationId, LockId, SpotId, StepId, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Spot(SpotId, Mode),
    Hub { step: StepId, var: Option<VarId>, mode: Mode },
    Prelude,
}

#[derive(Clone, Debug)]
pub struct DraftEdge {
    pub from: NodeId,
    pub to: Option<NodeId>,
    pub gate: Signal,
    pub filter: FilterId,
    pub grants: SmallVec<[Signal; 4]>,
    pub step: Option<StepId>,
    /// Out of a hub: the spot that it leads to, and the further condition that the hub's variable holds that spot.
    pub target: Option<(SpotId, Signal)>,
    /// A variable that this edge leaves holding the spot it started from.
    pub bookmark: Option<VarId>,
    /// The positional variables that it may point at some place.
    pub assigns: SmallVec<[VarId; 4]>,
    pub is_sure: bool,
}

impl DraftEdge {
    /// One that grants and assigns nothing.
    pub fn new(from: NodeId, to: Option<NodeId>, gate: Signal, filter: FilterId, step: Option<StepId>) -> Self {
        let (grants, target, bookmark, assigns) = Default::default();
        Self { from, to, gate, filter, grants, step, target, bookmark, assigns, is_sure: false }
    }
}

/// One summand of a counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Count(ItemId),
    /// 1 if at least this many copies are held.
    Has(ItemId, u32),
    /// 1 if the signal holds.
    When(Signal),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buyer {
    Step(StepId),
    Lock(LockId),
}

/// Numbers distinct values in the order they are first seen.
#[derive(Debug)]
pub struct Table<I: Idx, T> {
    pub entries: IndexVec<I, T>,
    ids: HashMap<T, I>,
}

impl<I: Idx, T: Clone + Eq + Hash> Table<I, T> {
    fn new() -> Self {
        Self { entries: IndexVec::new(), ids: HashMap::new() }
    }

    pub fn id(&mut self, entry: T) -> I {
        *self.ids.entry(entry).or_insert_with_key(|entry| self.entries.push(entry.clone()))
    }
}

#[derive(Debug)]
pub struct Draft {
    pub circuit: Circuit,
    /// Node 0 is where a fresh game begins.
    pub places: IndexVec<NodeId, Place>,
    pub nodes: IndexVec<SpotId, SmallVec<[(Mode, NodeId); 2]>>,
    hubs: HashMap<Place, NodeId>,
    pub edges: Vec<DraftEdge>,
    pub filters: Table<FilterId, Filter>,
    pub ladders: Table<LadderId, Vec<(i32, Signal)>>,
    /// The first counters are the currencies', in order.
    pub counters: IndexVec<CounterId, Vec<(Term, u32)>>,
    sums: HashMap<Vec<(Term, u32)>, CounterId>,
    pub purchases: IndexVec<PurchaseId, Purchase>,
    purchase_ids: HashMap<(Buyer, usize), PurchaseId>,
    /// When a location gives the item that it holds, which is `None` if the location is open.
    pub placed: Vec<(LocationId, Option<ItemId>, Signal)>,
    pub won: Signal,
    pub away: Vec<(NodeId, VarId)>,
    /// Whether some test was let through because its operands were too vague to compare.
    pub vague: bool,
    pub guesses: Vec<Guess>,
}

impl Draft {
    pub fn new(graph: &Graph, context: &Context, circuit: Circuit) -> Self {
        let mut filters = Table::new();
        filters.id(Filter::FREE);
        let funds = context
            .currencies
            .iter()
            .map(|currency| currency.worth.iter().map(|&(item, worth)| (Term::Count(item), worth)).collect());
        Self {
            circuit,
            places: index_vec![Place::Prelude],
            nodes: index_vec![Default::default(); graph.spots.len()],
            hubs: HashMap::new(),
            edges: Vec::with_capacity(2 * graph.steps.len()),
            filters,
            ladders: Table::new(),
            counters: funds.collect(),
            sums: HashMap::new(),
            purchases: IndexVec::new(),
            purchase_ids: HashMap::new(),
            placed: Vec::new(),
            won: Signal::FALSE,
            away: Vec::new(),
            vague: false,
            guesses: Vec::new(),
        }
    }

    pub fn find(&self, spot: SpotId, mode: Mode) -> Option<NodeId> {
        self.nodes[spot].iter().find(|&&(known, _)| known == mode).map(|&(_, node)| node)
    }

    /// The node for `place`, made if it is new. Every `Prelude` is new.
    pub fn node(&mut self, place: Place) -> NodeId {
        match place {
            Place::Spot(spot, mode) => self.find(spot, mode).unwrap_or_else(|| {
                let node = self.places.push(place);
                self.nodes[spot].push((mode, node));
                node
            }),
            Place::Hub { .. } => *self.hubs.entry(place).or_insert_with(|| self.places.push(place)),
            Place::Prelude => self.places.push(place),
        }
    }

    /// Whether the weighted sum reaches `least`.
    pub fn at_least(&mut self, terms: Vec<(Term, u32)>, least: u32) -> Signal {
        if least == 0 {
            return Signal::TRUE;
        }
        match terms[..] {
            [] => Signal::FALSE,
            [(Term::Count(item), weight)] if weight > 1 => self.has(item, least.div_ceil(weight)),
            _ => {
                let counter = *self.sums.entry(terms).or_insert_with_key(|terms| self.counters.push(terms.clone()));
                self.circuit.leaf(Leaf::AtLeast(counter, least))
            }
        }
    }

    pub fn has(&mut self, item: ItemId, copies: u32) -> Signal {
        self.at_least(vec![(Term::Count(item), 1)], copies)
    }

    pub fn purchase(&mut self, buyer: Buyer, currency: usize, price: u32) -> PurchaseId {
        let entry = self.purchase_ids.entry((buyer, currency));
        let id = *entry.or_insert_with(|| self.purchases.push(Purchase { currency, least: price }));
        self.purchases[id].least = price.min(self.purchases[id].least);
        id
    }
}
