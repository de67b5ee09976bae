//! A trap as it is told: the way in, and what is out of reach after it.

use serde::Serialize;

use super::remains::Remains;
use super::traps::LosingPlay;
use crate::analysis::Answer;
use crate::analysis::rule_text::RuleText;
use crate::model::{Graph, ItemId, ItemKind, LocationRole, SettingId, StepId};
use crate::play::{self, Illegal, Route, WhatIf};
use crate::solve::space::{Rules, System, Way};

/// A way to lose the game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// Its last step loses the game. It is empty if the game is lost from the start.
    pub route: Route,
    /// Whether the route is proved to be a shortest: of all for the first trap, and else of those with its last step.
    /// Routes without tricks are preferred, and are then compared only with each other.
    pub shortest: bool,
    /// Whether the game can be won just before the last step. In a large game that may be unknown.
    pub winnable_before: Answer,
    /// The tricks that the route takes, each with the level to set it to.
    pub tricks: Vec<(String, i32)>,
    /// What becomes of the player's save. Absent unless the game says where it is saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving: Option<Saving>,
    /// The spot where the route ends.
    pub ends_at: String,
    /// Spots that no play reaches from there.
    pub lost_spots: Vec<String>,
    /// Locations that the goal may depend on, and that no play visits from there.
    pub lost_locations: Vec<LostLocation>,
    /// The steps that lead to those from where the player can still go, and the actions that would clear their way.
    pub barriers: Vec<Barrier>,
}

/// Whether reloading gets a player out of a [`Trap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Saving {
    /// The game cannot be saved inside it, and any earlier save can be won.
    Reloadable,
    /// The game can be saved inside it.
    Ruined,
    /// Neither was proved.
    Unknown,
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

impl Trap {
    pub(super) fn new(system: &System<'_>, wins_by: Rules, play: &LosingPlay, budget: u64) -> Self {
        let (graph, ways) = (system.graph, &play.ways);
        let end = system.end_of(ways).unwrap_or_else(|| system.start.clone());
        let remains = Remains::after(system, wins_by, &end, budget);
        let lost_spots = graph.spots.iter().enumerate().filter(|&(spot, _)| !remains.spots.contains(spot));
        let lost_locations = graph.locations.iter().filter(|location| {
            location.role != LocationRole::Automatic
                && !remains.visits.contains(location.flag.index())
                && location.steps.iter().any(|&step| system.slice.is_relevant[step])
        });
        let lost_locations = lost_locations.map(|location| {
            let item = location.item.map(|item| &graph.items[item]).filter(|item| item.kind != ItemKind::Hidden);
            LostLocation { location: location.name.clone(), item: item.map(|item| item.name.clone()) }
        });
        let saving = match (remains.can_save, remains.may_save(graph), play.winnable_before) {
            (true, ..) => Saving::Ruined,
            (false, false, Answer::Yes) => Saving::Reloadable,
            _ => Saving::Unknown,
        };
        let steps = ways.iter().map(|way| (system.play(way.rules), way.step));
        Self {
            route: Route::mixing(system.play(Rules::Logic).start(), steps),
            shortest: play.is_shortest,
            winnable_before: play.winnable_before,
            tricks: tricks_taken(system, ways),
            saving: (!graph.saves.is_empty() && !ways.is_empty()).then_some(saving),
            ends_at: graph.spots[end.position].name.clone(),
            lost_spots: lost_spots.map(|(_, spot)| spot.name.clone()).collect(),
            lost_locations: lost_locations.collect(),
            barriers: remains
                .barriers(system)
                .into_iter()
                .filter_map(|step| Barrier::new(graph, step, remains.refusals[step]?))
                .collect(),
        }
    }
}

impl Barrier {
    fn new(graph: &Graph, step: StepId, refusal: Illegal) -> Option<Self> {
        let item = |item: ItemId| &graph.items[item].name;
        let reason = match refusal {
            Illegal::RuleFails => format!("needs {}", RuleText::new(graph).of(graph.steps[step].req)),
            Illegal::NoKey(key) => match graph.steps[step].lock.map_or(1, |lock| graph.locks[lock].keys) {
                1 => format!("takes one {}, and none is left", item(key)),
                keys => format!("takes {keys} of {}, and fewer are left", item(key)),
            },
            Illegal::Short { currency, needs, has } => {
                format!("costs {needs} {}, and at most {has} can be brought", graph.variables[currency].name)
            }
            Illegal::Withheld(withheld) => format!("gives {}, which is ruled out", item(withheld)),
            Illegal::Elsewhere | Illegal::Visited => return None,
        };
        Some(Self { step: graph.step_name(step), reason })
    }
}

/// Tricks with which `ways` can be taken to the same end, none of which can be left out. If there are none such, because
/// the play has a trick on for one step and off for another, all those that are off in logic.
fn tricks_taken(system: &System<'_>, ways: &[Way]) -> Vec<(String, i32)> {
    let Some(widest) = ways.iter().map(|way| way.rules).filter(|&rules| rules > Rules::Logic).max() else {
        return Vec::new();
    };
    let tricky = system.play(widest).graph;
    let end = system.end_of(ways);
    let replays = |graph: &Graph| {
        let play = play::Play::new(graph, &WhatIf::default());
        let mut state = system.start.clone();
        let is_legal = ways.iter().all(|way| play.take(&mut state, way.step).is_ok());
        system.slice.forget(&mut state);
        is_legal && Some(state) == end
    };
    let mut graph = tricky.clone();
    for trick in tricky.settings.indices() {
        let mut levels = system.graph.settings[trick].value..tricky.settings[trick].value;
        let enough = levels.find(|&level| {
            graph.settings[trick].value = level;
            replays(&graph)
        });
        graph.settings[trick].value = enough.unwrap_or(tricky.settings[trick].value);
    }
    let is_raised = |&trick: &SettingId| graph.settings[trick].value > system.graph.settings[trick].value;
    graph
        .settings
        .indices()
        .filter(is_raised)
        .map(|trick| (graph.settings[trick].name.clone(), graph.settings[trick].value))
        .collect()
}
