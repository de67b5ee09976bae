//! A trap as it is told: the way in, and what is out of reach after it.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};
use serde::Serialize;

use super::proof::{Arena, Exhausted, Explorer, Rules, Stance, Way, can_flood};
use crate::analysis::Answer;
use crate::analysis::rule_text::RuleText;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{Graph, ItemId, ItemKind, LocationRole, SettingId, Step, StepId};
use crate::play::{Illegal, Play, Route, State, WhatIf};

/// A way to lose the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// Its last step loses the game. It is empty if the game is lost from the start.
    pub route: Route,
    /// Whether the route is proved to be a shortest: of all for the first trap, and else of those with its last step.
    /// Routes without tricks are preferred, and are then compared only with each other.
    pub shortest: bool,
    /// Whether the game can be won just before the last step. A hunt may leave that unknown.
    pub winnable_before: Answer,
    /// The tricks that the route takes, each with the level to set it to.
    pub tricks: Vec<(String, i32)>,
    /// The spot where the route ends.
    pub ends_at: String,
    /// Spots that no play reaches from there.
    pub lost_spots: Vec<String>,
    /// Locations that the goal may depend on, and that no play visits from there.
    pub lost_locations: Vec<LostLocation>,
    /// The steps that lead to those from where the player can still go, and the actions that would clear their way.
    pub barriers: Vec<Barrier>,
}

/// A location that a [`Trap`] puts out of reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LostLocation {
    /// Its full name.
    pub location: String,
    /// What it holds.
    pub item: Option<String>,
}

/// A step that cannot be taken from inside a [`Trap`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Barrier {
    /// Its full name.
    pub step: String,
    /// What it needs that the player lacks.
    pub reason: String,
}

/// What a player can still do.
pub struct Remains {
    pub spots: FixedBitSet,
    /// By their flags.
    pub visits: FixedBitSet,
    legal: FixedBitSet,
    /// For a step that is tried in vain, how near it comes to being legal.
    refusals: IndexVec<StepId, Option<Illegal>>,
}

impl Trap {
    pub(super) fn at_start(arena: &Arena<'_>, budget: u64) -> Self {
        Self { shortest: true, winnable_before: Answer::No, ..Self::new(arena, Rules::Logic, &[], budget) }
    }

    pub(super) fn new(arena: &Arena<'_>, wins_by: Rules, ways: &[Way], budget: u64) -> Self {
        let graph = arena.graph;
        let end = arena.end_of(ways).unwrap_or_else(|| arena.start.clone());
        let remains = Remains::after(arena, wins_by, &end, budget);
        let lost_spots = graph.spots.iter().enumerate().filter(|&(spot, _)| !remains.spots.contains(spot));
        let lost_locations = graph.locations.iter().filter(|location| {
            location.role != LocationRole::Automatic
                && !remains.visits.contains(location.flag.index())
                && location.steps.iter().any(|&step| arena.roles.matters[step])
        });
        let lost_locations = lost_locations.map(|location| {
            let item = location.item.map(|item| &graph.items[item]).filter(|item| item.kind != ItemKind::Hidden);
            LostLocation { location: location.name.clone(), item: item.map(|item| item.name.clone()) }
        });
        let steps = ways.iter().map(|way| (arena.play(way.rules), way.step));
        Self {
            route: Route::mixing(arena.play(Rules::Logic).start(), steps),
            shortest: false,
            winnable_before: Answer::Unknown,
            tricks: tricks_taken(arena, ways),
            ends_at: graph.spots[end.position].name.clone(),
            lost_spots: lost_spots.map(|(_, spot)| spot.name.clone()).collect(),
            lost_locations: lost_locations.collect(),
            barriers: remains.barriers(arena),
        }
    }
}

impl Remains {
    /// Exactly if the budget allows, and otherwise as much as the flood allows.
    pub fn after(arena: &Arena<'_>, rules: Rules, lost: &State, budget: u64) -> Self {
        arena.set_budget(budget);
        let mut remains =
            Self::searched(arena, rules, lost).unwrap_or_else(|Exhausted| Self::flooded(arena, rules, lost));
        remains.visits.union_with(&lost.flags);
        remains
    }

    fn nothing(graph: &Graph) -> Self {
        let (spots, visits) =
            (FixedBitSet::with_capacity(graph.spots.len()), FixedBitSet::with_capacity(graph.flags.len()));
        Self {
            spots,
            visits,
            legal: FixedBitSet::with_capacity(graph.steps.len()),
            refusals: index_vec![None; graph.steps.len()],
        }
    }

    fn searched(arena: &Arena<'_>, rules: Rules, lost: &State) -> Result<Self, Exhausted> {
        let mut remains = Self::nothing(arena.graph);
        let mut explorer = Explorer::new(arena, Stance { errs_by: rules, wins_by: rules });
        explorer.merges = false;
        explorer.each_state_after(lost, |state| {
            remains.spots.insert(state.position.index());
            remains.visits.union_with(&state.flags);
            remains.try_steps(arena, rules, state);
        })?;
        Ok(remains)
    }

    fn flooded(arena: &Arena<'_>, rules: Rules, lost: &State) -> Self {
        let (graph, mut remains) = (arena.graph, Self::nothing(arena.graph));
        let Some(compiled) = arena.compiled().filter(|compiled| can_flood(compiled, lost)) else {
            remains.spots.insert_range(..);
            remains.visits.insert_range(..);
            return remains;
        };
        let flood = Flood::run(compiled, &Bit, &Scenario::from_state(lost, true));
        let visited = graph.locations.indices().filter(|&location| flood.visited(location));
        remains.visits.extend(visited.map(|location| graph.locations[location].flag.index()));
        for spot in graph.spots.indices().filter(|&spot| flood.reached(spot)) {
            remains.spots.insert(spot.index());
            remains.try_steps(arena, rules, &State { position: spot, ..lost.clone() });
        }
        remains
    }

    fn try_steps(&mut self, arena: &Arena<'_>, rules: Rules, state: &State) {
        let nearness = |refusal: Option<Illegal>| match refusal {
            None => (0, 0),
            Some(Illegal::Short { has, .. }) => (3, has),
            Some(Illegal::NoKey(_)) => (2, 0),
            Some(_) => (1, 0),
        };
        for way in arena.ways(state.position, rules).filter(|way| arena.graph.steps[way.step].from.is_some()) {
            let refusal = match arena.play(way.rules).check(state, way.step) {
                Ok(_) => arena.play(way.rules).take(&mut state.clone(), way.step).err(),
                Err(refusal) => Some(refusal),
            };
            self.legal.extend(refusal.is_none().then_some(way.step.index()));
            if nearness(refusal) > nearness(self.refusals[way.step]) {
                self.refusals[way.step] = refusal;
            }
        }
    }

    fn barriers(&self, arena: &Arena<'_>) -> Vec<Barrier> {
        let (graph, prints) = (arena.graph, &arena.roles.prints);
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
        let barrier = |id: StepId| {
            let item = |item: ItemId| &graph.items[item].name;
            let reason = match self.refusals[id]? {
                Illegal::RuleFails => format!("needs {}", RuleText::new(graph).of(graph.steps[id].req)),
                Illegal::NoKey(key) => format!("takes one {}, and none is left", item(key)),
                Illegal::Short { currency, needs, has } => {
                    format!("costs {needs} {}, and at most {has} can be brought", graph.variables[currency].name)
                }
                Illegal::Withheld(withheld) => format!("gives {}, which is ruled out", item(withheld)),
                Illegal::Elsewhere | Illegal::Visited => return None,
            };
            Some(Barrier { step: graph.step_name(id), reason })
        };
        steps.into_iter().filter_map(barrier).collect()
    }
}

/// Tricks with which `ways` can be taken to the same end, none of which can be left out. If there are none such, because
/// the play has a trick on for one step and off for another, all those that are off in logic.
fn tricks_taken(arena: &Arena<'_>, ways: &[Way]) -> Vec<(String, i32)> {
    let Some(tricky) = arena.tricky.filter(|_| ways.iter().any(|way| way.rules == Rules::Tricks)) else {
        return Vec::new();
    };
    let end = arena.end_of(ways);
    let replays = |graph: &Graph| {
        let play = Play::new(graph, &WhatIf::default());
        let mut state = arena.start.clone();
        let is_legal = ways.iter().all(|way| play.take(&mut state, way.step).is_ok());
        arena.roles.forget(&mut state);
        is_legal && Some(state) == end
    };
    let mut graph = tricky.clone();
    for trick in tricky.settings.indices() {
        let mut levels = arena.graph.settings[trick].value..tricky.settings[trick].value;
        let enough = levels.find(|&level| {
            graph.settings[trick].value = level;
            replays(&graph)
        });
        graph.settings[trick].value = enough.unwrap_or(tricky.settings[trick].value);
    }
    let is_raised = |&trick: &SettingId| graph.settings[trick].value > arena.graph.settings[trick].value;
    graph
        .settings
        .indices()
        .filter(is_raised)
        .map(|trick| (graph.settings[trick].name.clone(), graph.settings[trick].value))
        .collect()
}
