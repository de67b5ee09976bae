//! Landmarks: the facts that hold in every play that has come to a place, or has gained a slot.
//!
//! They are the greatest fixpoint over the AND/OR graph of the game, as in Keyder, Richter and Helmert, "Sound and Complete
//! Landmarks for And/Or Graphs". They do not see which several copies a count needs.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::interpret::{Inventory, Run};
use super::map::{EDGES_PER_STATE, Edge, Map, PlaceId};
use super::range::Truth;
use super::reach::Reach;
use crate::compile::Slot;
use crate::model::{Rule, RuleId};
use crate::solve::space::system::Rules;
use crate::solve::{Budget, Exhausted};

/// Most places have the facts of the place before them, and share its set.
pub type Known = Rc<FixedBitSet>;

/// How many bits are copied in the time that it takes to look at one exact state.
const BITS_PER_STATE: usize = 2048;

/// `None` stands for what no play does.
pub struct Landmarks {
    pub places: IndexVec<PlaceId, Option<Known>>,
    pub slots: IndexVec<Slot, Option<Known>>,
}

impl Landmarks {
    pub fn new(map: &Map<'_>, reach: &Reach, budget: &Budget) -> Result<Self, Exhausted> {
        let mut landmarks =
            Self { places: index_vec![None; map.places.len()], slots: index_vec![None; map.widest.len()] };
        landmarks.places[Map::START] = Some(Rc::new(FixedBitSet::with_capacity(map.facts.count())));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.spend(reach.edges.len() / EDGES_PER_STATE)?;
            for edge in reach.edges.iter().map(|&edge| &map.edges[edge]) {
                let Some((known, gained)) = landmarks.after(map, reach, edge) else { continue };
                if !edge.is_plain {
                    budget.spend(map.facts.count() / BITS_PER_STATE)?;
                }
                edge.targets.iter().for_each(|&place| has_changed |= meet(&mut landmarks.places[place], &known));
                for slot in gained {
                    let mut known = known.clone();
                    if !known.contains(slot.index()) {
                        Rc::make_mut(&mut known).insert(slot.index());
                    }
                    has_changed |= meet(&mut landmarks.slots[slot], &known);
                }
            }
        }
        Ok(landmarks)
    }

    /// What holds of a player who can take `edge`.
    pub fn before(&self, map: &Map<'_>, reach: &Reach, edge: &Edge) -> Option<Known> {
        let (graph, slice) = (map.system.graph, &map.system.slice);
        let (mut known, levels) = (self.places[edge.from].clone()?, reach.levels[edge.from].as_ref()?);
        let inventory = Inventory { bounds: &reach.bounds, known: &known };
        if map.run(Rules::Logic, inventory, edge.from, levels).truth(graph.goal) == Truth::Always {
            return None;
        }
        if edge.is_plain {
            return Some(known);
        }
        let step = &graph.steps[edge.way.step];
        let run = map.run(edge.way.rules, Inventory { bounds: &reach.bounds, known: &map.no_facts }, edge.from, levels);
        self.add_needs(map, &run, step.req, &mut known)?;
        // A lock that was paid for took a key, so one has been found unless the player began with it.
        if let Some((lock, key)) = map.lock(edge).zip(step.lock.and_then(|lock| graph.locks[lock].key)) {
            let key = slice.slots.item(key);
            let is_paid_for = map.ledger.purchases[key].iter().any(|&(mark, price)| mark == lock && price.low > 0);
            if is_paid_for && map.facts.start(key) == 0 {
                add(&mut known, self.slots[key].as_ref()?);
            }
        }
        Some(known)
    }

    /// What holds of a player who has taken `edge`, and the items and marks that it may have given them.
    pub fn after(&self, map: &Map<'_>, reach: &Reach, edge: &Edge) -> Option<(Known, Vec<Slot>)> {
        let (mut known, mut gained) = (self.before(map, reach, edge)?, Vec::new());
        if !map.system.slice.prints[edge.way.step].writes.is_empty() {
            let inventory = Inventory { bounds: &reach.bounds, known: &map.no_facts };
            let run = map.take(edge, inventory, reach.levels[edge.from].as_ref()?);
            for &(slot, gain) in run.gains.iter().filter(|&&(slot, _)| !map.system.slice.is_purse(slot)) {
                gained.push(slot);
                if gain.low > 0 && !known.contains(slot.index()) {
                    Rc::make_mut(&mut known).insert(slot.index());
                }
            }
        }
        Some((known, gained))
    }

    /// Adds what must hold if `rule` does. `None` if it cannot, so far as is known yet.
    fn add_needs(&self, map: &Map<'_>, run: &Run<'_>, rule: RuleId, known: &mut Known) -> Option<()> {
        let graph = map.system.graph;
        match run.truth(rule) {
            Truth::Never => return None,
            Truth::Always => return Some(()),
            Truth::Maybe => {}
        }
        if let Some(fact) = map.facts.of_rule(rule).filter(|&fact| !known.contains(fact)) {
            Rc::make_mut(known).insert(fact);
        }
        match (map.system.slice.slots.threshold(graph, rule), &graph.exprs[rule]) {
            (Some(threshold), _) if threshold.reached => add(known, self.slots[threshold.slot].as_ref()?),
            _ if graph.exprs.is_huge(rule) => {}
            (_, Rule::All(operands)) => {
                operands.iter().try_for_each(|&operand| self.add_needs(map, run, operand, known))?
            }
            (_, Rule::Any(operands)) => {
                let mut common = None;
                for &operand in operands {
                    let mut with_operand = known.clone();
                    if self.add_needs(map, run, operand, &mut with_operand).is_some() {
                        meet(&mut common, &with_operand);
                    }
                }
                *known = common?;
            }
            _ => {}
        }
        Some(())
    }
}

fn add(known: &mut Known, more: &FixedBitSet) {
    if !more.is_subset(known) {
        Rc::make_mut(known).union_with(more);
    }
}

/// Keeps only the facts that `other` has too, and says whether that changed anything.
fn meet(known: &mut Option<Known>, other: &Known) -> bool {
    match known {
        Some(known) if Rc::ptr_eq(known, other) || known.is_subset(other) => return false,
        Some(known) if !other.is_subset(known) => Rc::make_mut(known).intersect_with(other),
        _ => *known = Some(other.clone()),
    }
    true
}
