//! Records how a flood first came by everything, and reads off what it used for one fact.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use super::{Bit, Contributor, Flood, Observer, Scenario};
use crate::compile::{
    Change, Class, Compiled, CounterId, EdgeId, Filter, Gate, Leaf, Levels, PurchaseId, Signal, covers,
};
use crate::model::{StepId, VarId};

/// The steps that a flood of `scenario` uses in order to win, unless it loses.
pub fn steps_used(compiled: &Compiled, scenario: &Scenario<'_, bool>) -> Option<Vec<StepId>> {
    let flood = Flood::observed(compiled, &Bit, scenario, Record::new(compiled, FixedBitSet::new()));
    flood.won().then(|| Derivation::of_win(&flood).steps)
}

/// The purchases that a flood of `scenario` uses on the way to another in the same currency.
pub(super) fn purchases_used(compiled: &Compiled, scenario: &Scenario<'_, bool>) -> Vec<PurchaseId> {
    let network = &compiled.network;
    let flood = Flood::observed(compiled, &Bit, scenario, Record::new(compiled, FixedBitSet::new()));
    let mut made: Vec<Vec<(Crossing, PurchaseId)>> = vec![Vec::new(); network.funds.len()];
    for (id, purchase) in network.purchases.iter_enumerated() {
        if let Some((_, Some(by))) = flood.observer.raised[network.signal(Leaf::Bought(id))] {
            made[purchase.currency].push((by, id));
        }
    }
    let (mut derivation, mut used) = (Derivation::new(&flood), Vec::new());
    for mut purchases in made.into_iter().filter(|purchases| purchases.len() > 1) {
        purchases.sort_unstable();
        // Nothing bears on a currency that came before the first place where it is spent.
        let places = purchases.iter().map(|&(by, _)| flood.observer.crossings[by as usize].1);
        derivation.start_over(places.min().flatten());
        for &(by, id) in purchases.iter().rev() {
            if derivation.purchases.contains(&id) {
                used.push(id);
            }
            derivation.follow(Some(by));
            derivation.explain_pending();
        }
    }
    used.sort_unstable();
    used
}

type Crossing = u32;

/// How the flood first came by everything.
#[derive(Default)]
pub struct Record {
    /// Edges that the flood is to do without.
    spurious: FixedBitSet,
    wants_every_crossing: bool,
    crossings: Vec<(EdgeId, Option<Crossing>)>,
    /// In what turn each signal was raised, and by which crossing. `None` if it was true from the start, or never.
    raised: IndexVec<Signal, Option<(u32, Option<Crossing>)>>,
    turn: u32,
    additions: IndexVec<CounterId, Vec<(u32, Signal)>>,
}

impl Record {
    pub fn new(compiled: &Compiled, spurious: FixedBitSet) -> Self {
        let (raised, additions) =
            (index_vec![None; compiled.network.gates.len()], index_vec![Vec::new(); compiled.network.counters.len()]);
        Self { raised, additions, spurious, ..Self::default() }
    }

    /// One that also notes the crossings which bring nothing new.
    pub fn of_every_crossing(compiled: &Compiled, spurious: FixedBitSet) -> Self {
        Self { wants_every_crossing: true, ..Self::new(compiled, spurious) }
    }

    pub fn crossed(&self) -> impl Iterator<Item = EdgeId> {
        assert!(self.wants_every_crossing);
        self.crossings.iter().map(|&(edge, _)| edge)
    }
}

impl Observer for Record {
    type Mark = Option<Crossing>;

    fn wants_every_crossing(&self) -> bool {
        self.wants_every_crossing
    }

    fn admits(&mut self, edge: EdgeId) -> bool {
        !self.spurious.contains(edge.index())
    }

    fn crossed(&mut self, edge: EdgeId, from: Option<Crossing>) -> Option<Crossing> {
        self.crossings.push((edge, from));
        Some(self.crossings.len() as Crossing - 1)
    }

    fn raised(&mut self, signal: Signal, by: Option<Option<Crossing>>) {
        self.turn += 1;
        self.raised[signal] = Some((self.turn, by.flatten()));
    }

    fn added(&mut self, counter: CounterId, amount: u32, source: Contributor) {
        self.additions[counter].push((amount, source.signal));
    }
}

pub struct Derivation<'a> {
    pub steps: Vec<StepId>,
    /// The places that positional variables hold, the last that is needed first.
    pub places: Vec<(VarId, i32)>,
    /// The map variables that are set.
    pub maps: Vec<VarId>,
    purchases: HashSet<PurchaseId>,
    compiled: &'a Compiled,
    flood: &'a Flood<'a, Bit, Record>,
    pending: Vec<Signal>,
    /// Only later crossings are followed.
    since: Option<Crossing>,
    /// Counts the fresh starts, so that one need not clear the tables below.
    round: u32,
    /// The round in which each signal was last explained.
    explained: IndexVec<Signal, u32>,
    /// The same for each crossing, with the levels that it was shown to deliver.
    followed: Vec<(u32, Levels)>,
}

impl<'a> Derivation<'a> {
    /// What `flood`, which has won, used in order to.
    pub fn of_win(flood: &'a Flood<'a, Bit, Record>) -> Self {
        let mut derivation = Self::new(flood);
        derivation.pending.push(flood.compiled.network.won);
        derivation.explain_pending();
        derivation
    }

    fn new(flood: &'a Flood<'a, Bit, Record>) -> Self {
        let (compiled, (steps, places, maps, purchases, pending)) = (flood.compiled, Default::default());
        let explained = index_vec![0; compiled.network.gates.len()];
        let followed = vec![Default::default(); flood.observer.crossings.len()];
        Self { steps, places, maps, purchases, compiled, flood, pending, since: None, round: 1, explained, followed }
    }

    fn start_over(&mut self, since: Option<Crossing>) {
        (self.since, self.round, self.purchases) = (since, self.round + 1, HashSet::new());
    }

    fn explain_pending(&mut self) {
        while let Some(signal) = self.pending.pop() {
            self.explain(signal);
        }
    }

    fn explain(&mut self, signal: Signal) {
        let record = &self.flood.observer;
        let is_new = std::mem::replace(&mut self.explained[signal], self.round) != self.round;
        let Some((_, by)) = record.raised[signal].filter(|_| is_new) else { return };
        match self.compiled.network.gates[signal] {
            Gate::All(ref operands) => self.pending.extend(operands),
            Gate::Any(ref operands) => {
                let holding = operands.iter().filter(|&&operand| *self.flood.signal(operand));
                self.pending.extend(holding.min_by_key(|&&operand| record.raised[operand]));
            }
            Gate::Leaf(Leaf::AtLeast(counter, least)) => self.count_up(counter, least),
            Gate::Leaf(Leaf::Affords(purchase, price)) => {
                self.purchases.insert(purchase);
                self.count_up(self.compiled.network.funds[self.compiled.network.purchases[purchase].currency], price);
            }
            Gate::Leaf(Leaf::Holds(var, _)) if self.compiled.context.classes[var] == Class::Map => {
                self.maps.push(var);
            }
            Gate::Leaf(Leaf::Holds(var, place)) if self.compiled.context.classes[var] == Class::Positional => {
                self.places.push((var, place))
            }
            _ => {}
        }
        self.follow(by);
    }

    fn count_up(&mut self, counter: CounterId, least: u32) {
        let mut sum: u32 = 0;
        for &(amount, source) in &self.flood.observer.additions[counter] {
            if sum >= least {
                break;
            }
            sum = sum.saturating_add(amount);
            self.pending.push(source);
        }
    }

    /// Follows a chain of crossings back to the start, keeping track of the levels that the rest of it needs.
    fn follow(&mut self, mut crossing: Option<Crossing>) {
        let mut needs = Filter::FREE.needs;
        while let Some(index) = crossing.filter(|_| crossing > self.since).map(|crossing| crossing as usize) {
            if self.followed[index].0 == self.round && covers(&self.followed[index].1, &needs) {
                return;
            }
            self.followed[index] = (self.round, needs);
            let (edge, from) = self.flood.observer.crossings[index];
            let edge = self.compiled.network.edges[edge];
            self.pending.push(edge.gate);
            self.steps.extend(edge.step);
            let filter = &self.compiled.network.filters[edge.filter];
            for (slot, needed) in needs.iter_mut().enumerate() {
                let before = match filter.changes[slot] {
                    Change::Shift(shift) => shift.needed_for(*needed),
                    Change::Refill(ladder) => {
                        let mut rungs = self.compiled.network.ladders[ladder].rungs.iter().rev();
                        let lowest = rungs.find(|&&(level, when)| level >= *needed && *self.flood.signal(when));
                        self.pending.extend(lowest.map(|&(_, when)| when));
                        None
                    }
                };
                *needed = before.unwrap_or(i32::MIN).max(filter.needs[slot]);
            }
            crossing = from;
        }
    }
}
