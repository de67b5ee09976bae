//! What a player can still do from a state that is lost, and what stops them doing more.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};

use crate::compile::Slot;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{Graph, ItemId, SavePoint, Step, StepId};
use crate::play::{Illegal, State};
use crate::solve::Budget;
use crate::solve::space::{Rules, System, WinSearch, can_flood};

pub struct Remains {
    pub spots: FixedBitSet,
    /// By their flags.
    pub visits: FixedBitSet,
    /// Whether a play was found that saves the game.
    pub can_save: bool,
    /// Whether all of this can be done. Otherwise it is as much as the flood allows.
    pub is_exact: bool,
    legal: FixedBitSet,
    /// For a step that is tried in vain, how near it comes to being legal.
    pub refusals: IndexVec<StepId, Option<Illegal>>,
}

impl Remains {
    pub fn after(system: &System<'_>, rules: Rules, lost: &State, budget: u64) -> Self {
        let mut remains = Self::nothing(system.graph);
        let see = &mut |state: &State| {
            remains.spots.insert(state.position.index());
            remains.visits.union_with(&state.flags);
            remains.try_steps(system, rules, state);
        };
        remains.is_exact = WinSearch::each_state_after(system, rules, lost, &Budget::new(budget), see).is_ok();
        remains.can_save = system.graph.saves.iter().any(|&save| match save {
            SavePoint::Spot(spot) => remains.spots.contains(spot.index()),
            SavePoint::Step(step) => remains.legal.contains(step.index()),
        });
        if !remains.is_exact {
            remains = Self { can_save: remains.can_save, ..Self::flooded(system, rules, lost) };
        }
        let legal = remains.legal.ones().filter_map(|step| system.graph.steps[step].location());
        remains.visits.extend(legal.map(|location| system.graph.locations[location].flag.index()));
        remains.visits.union_with(&lost.flags);
        remains
    }

    fn nothing(graph: &Graph) -> Self {
        Self {
            spots: FixedBitSet::with_capacity(graph.spots.len()),
            visits: FixedBitSet::with_capacity(graph.flags.len()),
            can_save: false,
            is_exact: false,
            legal: FixedBitSet::with_capacity(graph.steps.len()),
            refusals: index_vec![None; graph.steps.len()],
        }
    }

    fn flooded(system: &System<'_>, rules: Rules, lost: &State) -> Self {
        let (graph, mut remains) = (system.graph, Self::nothing(system.graph));
        let Some(compiled) = system.compiled(rules).filter(|compiled| can_flood(compiled, lost)) else {
            remains.spots.insert_range(..);
            remains.visits.insert_range(..);
            return remains;
        };
        let flood = Flood::run(compiled, &Bit, &Scenario::from_state(lost, true));
        let visited = graph.locations.indices().filter(|&location| flood.visited(location));
        remains.visits.extend(visited.map(|location| graph.locations[location].flag.index()));
        let mut there = lost.clone();
        for spot in graph.spots.indices().filter(|&spot| flood.reached(spot)) {
            remains.spots.insert(spot.index());
            there.position = spot;
            remains.try_steps(system, rules, &there);
        }
        remains
    }

    fn try_steps(&mut self, system: &System<'_>, rules: Rules, state: &State) {
        let nearness = |refusal: Option<Illegal>| match refusal {
            None => (0, 0),
            Some(Illegal::Short { has, .. }) => (3, has),
            Some(Illegal::NoKey(_)) => (2, 0),
            Some(_) => (1, 0),
        };
        for way in system.ways(state.position, rules) {
            let play = system.play(way.rules);
            let refusal = match play.check(state, way.step) {
                Ok(_) if system.capped.is_empty() => None,
                Ok(_) => play.take(&mut state.clone(), way.step).err(),
                Err(refusal) => Some(refusal),
            };
            if refusal.is_none() {
                self.legal.insert(way.step.index());
            }
            if system.graph.steps[way.step].from.is_some() && nearness(refusal) > nearness(self.refusals[way.step]) {
                self.refusals[way.step] = refusal;
            }
        }
    }

    /// Whether the game may be saved, for all that is known.
    pub fn may_save(&self, graph: &Graph) -> bool {
        let is_near = |&save: &SavePoint| match save {
            SavePoint::Spot(spot) => self.spots.contains(spot.index()),
            SavePoint::Step(step) => graph.steps[step].from.is_none_or(|spot| self.spots.contains(spot.index())),
        };
        self.can_save || (!self.is_exact && graph.saves.iter().any(is_near))
    }

    /// The items that the barriers ask for or use up, and those that add to a variable which they do.
    pub fn lacking(&self, system: &System<'_>) -> BTreeSet<ItemId> {
        let (graph, slice) = (system.graph, &system.slice);
        let barriers = self.barriers(system).into_iter().map(|step| &slice.prints[step]);
        let asked: HashSet<Slot> =
            barriers.flat_map(|print| print.reads().chain(print.spends.iter().copied())).collect();
        let mut items: BTreeSet<ItemId> = asked.iter().filter_map(|&slot| slice.slots.as_item(slot)).collect();
        for (step, print) in slice.relevant() {
            if print.deposits.iter().any(|&(var, _)| asked.contains(&slice.slots.var(var))) {
                items.extend(graph.item_of(&graph.steps[step]));
            }
        }
        items
    }

    /// The steps that lead out of what remains, and the actions that would clear their way.
    pub fn barriers(&self, system: &System<'_>) -> Vec<StepId> {
        let (graph, prints) = (system.graph, &system.slice.prints);
        let leads_to_loss = |step: &Step| match (step.location(), graph.destination_of(step)) {
            (Some(location), _) => !self.visits.contains(graph.locations[location].flag.index()),
            (None, to) => to.is_some_and(|to| !self.spots.contains(to.index())),
        };
        let refused = || graph.steps.indices().filter(|&id| self.refusals[id].is_some());
        let mut steps: Vec<StepId> = refused().filter(|&id| leads_to_loss(&graph.steps[id])).collect();
        let lacking: HashSet<_> = steps.iter().flat_map(|&id| prints[id].reads()).collect();
        steps.extend(refused().filter(|&id| {
            let is_action = graph.steps[id].location().is_none() && graph.steps[id].to.is_none();
            is_action && !self.legal.contains(id.index()) && prints[id].writes.iter().any(|slot| lacking.contains(slot))
        }));
        steps
    }
}
