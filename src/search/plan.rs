//! Asks the flood what it used in order to win, as a guide to what a route should collect.
//!
//! This is the relaxed plan of Hoffmann and Nebel's FF planner. It knows nothing of the way back from a place, nor of
//! what an item spoils, so the search asks again whenever the plan runs dry.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::Quest;
use crate::compile::{Change, Class, CounterId, EdgeId, Filter, Gate, Leaf, Levels, Network, Signal};
use crate::flood::{Bit, Flood, Observer};
use crate::model::{StepId, VarId};
use crate::play::State;

pub struct Plan {
    pub steps: FixedBitSet,
    /// Map flags that are yet to be set.
    pub flags: Vec<VarId>,
}

/// `None` if the flood proves the game lost. Shunned steps are used only if the flood stalls without them, and
/// harmful ones only after that.
pub fn plan(quest: &Quest<'_>, state: &State) -> Option<Plan> {
    let (compiled, graph) = (quest.compiled, &quest.compiled.graph);
    let rank = |step: StepId| {
        let shunned = quest.shunned.is_some_and(|shunned| shunned.contains(step.index()));
        usize::from(shunned) + usize::from(shunned && quest.atlas.harmful.contains(step.index()))
    };
    let is_spent =
        |step: StepId| graph.steps[step].location().is_some_and(|location| state.flag(graph.locations[location].flag));
    let held_back: Vec<StepId> = (quest.atlas.collecting.iter().copied())
        .filter(|&step| rank(step) > 0 && !is_spent(step) && !quest.fatal.contains(&step))
        .collect();
    let mut scenario = quest.scenario(Some(state), true);
    scenario.closed.extend(held_back.iter().map(|&step| (step, true)));
    let record = Record { raised: index_vec![None; compiled.network.gates.len()], ..Record::default() };
    let mut flood = Flood::observed(compiled, &Bit, &scenario, record);
    for turn in 1..=2 {
        if !*flood.won() {
            flood.open(held_back.iter().filter(|&&step| rank(step) == turn).map(|&step| (step, true)));
        }
    }
    if !*flood.won() {
        return None;
    }
    let mut reasons = Reasons {
        network: &compiled.network,
        flood: &flood,
        explained: FixedBitSet::with_capacity(compiled.network.gates.len()),
        followed: vec![None; flood.observer.crossings.len()],
        pending: vec![compiled.network.won],
        plan: Plan { steps: FixedBitSet::with_capacity(graph.steps.len()), flags: Vec::new() },
    };
    while let Some(signal) = reasons.pending.pop() {
        reasons.explain(signal);
    }
    let mut plan = reasons.plan;
    plan.flags.retain(|&var| compiled.context.classes[var] == Class::Map);
    // Any way to a location, or through a door, will do.
    for step in plan.steps.ones().map(StepId::new).collect::<Vec<StepId>>() {
        let others = graph.steps[step].location().map_or(&[][..], |location| &graph.locations[location].steps);
        let same_item =
            others.iter().filter(|&&other| graph.item_of(&graph.steps[other]) == graph.item_of(&graph.steps[step]));
        plan.steps.extend(same_item.map(|other| other.index()));
    }
    Some(plan)
}

type Crossing = u32;

/// How the flood first came by everything.
#[derive(Default)]
struct Record {
    crossings: Vec<(EdgeId, Option<Crossing>)>,
    /// In what turn each signal was raised, and by which crossing. `None` if it was true from the start, or never.
    raised: IndexVec<Signal, Option<(u32, Option<Crossing>)>>,
    turn: u32,
    additions: Vec<(CounterId, u32, Signal)>,
}

impl Observer for Record {
    type Mark = Option<Crossing>;

    fn crossed(&mut self, edge: EdgeId, from: Option<Crossing>) -> Option<Crossing> {
        self.crossings.push((edge, from));
        Some(self.crossings.len() as Crossing - 1)
    }

    fn raised(&mut self, signal: Signal, by: Option<Option<Crossing>>) {
        self.turn += 1;
        self.raised[signal] = Some((self.turn, by.flatten()));
    }

    fn added(&mut self, counter: CounterId, amount: u32, source: Signal) {
        self.additions.push((counter, amount, source));
    }
}

struct Reasons<'a> {
    network: &'a Network,
    flood: &'a Flood<'a, Bit, Record>,
    explained: FixedBitSet,
    /// The levels that each crossing has been shown to deliver.
    followed: Vec<Option<Levels>>,
    pending: Vec<Signal>,
    plan: Plan,
}

impl Reasons<'_> {
    fn explain(&mut self, signal: Signal) {
        let record = &self.flood.observer;
        let Some((_, by)) = record.raised[signal].filter(|_| !self.explained.put(signal.index())) else { return };
        match self.network.gates[signal] {
            Gate::All(ref operands) => self.pending.extend(operands),
            Gate::Any(ref operands) => {
                let holding = operands.iter().filter(|&&operand| *self.flood.signal(operand));
                self.pending.extend(holding.min_by_key(|&&operand| record.raised[operand]));
            }
            Gate::Leaf(Leaf::AtLeast(counter, least)) => self.count_up(counter, least),
            Gate::Leaf(Leaf::Affords(purchase, price)) => {
                self.count_up(self.network.funds[self.network.purchases[purchase].currency], price);
            }
            Gate::Leaf(Leaf::Holds(var, _)) => self.plan.flags.push(var),
            _ => {}
        }
        self.follow(by);
    }

    fn count_up(&mut self, counter: CounterId, least: u32) {
        let mut sum: u32 = 0;
        for &(_, amount, source) in self.flood.observer.additions.iter().filter(|(added_to, ..)| *added_to == counter) {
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
        while let Some(index) = crossing.map(|crossing| crossing as usize) {
            if self.followed[index].is_some_and(|known| known.iter().zip(needs).all(|(&known, needed)| known >= needed))
            {
                return;
            }
            self.followed[index] = Some(needs);
            let (edge, from) = self.flood.observer.crossings[index];
            let edge = self.network.edges[edge];
            self.pending.push(edge.gate);
            self.plan.steps.extend(edge.step.map(StepId::index));
            let filter = &self.network.filters[edge.filter];
            for (slot, needed) in needs.iter_mut().enumerate() {
                let before = match filter.changes[slot] {
                    Change::Shift(shift) => shift.needed_for(*needed),
                    Change::Refill(ladder) => {
                        let mut rungs = self.network.ladders[ladder].rungs.iter().rev();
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
