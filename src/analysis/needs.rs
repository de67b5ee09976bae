//! The inventories that reach a location or spot, wherever items lie.

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

use super::approximation::{Approximation, approximations};
use super::flatten::MAX_FLOOD_STEPS;
use super::reach::{tracker_scenario, tracker_spent_first};
use super::requirement::{Describer, Requirement};
use super::trick_uses::TrickUse;
use super::tricks::{Obstacles, Tricks, open_settings};
use super::{Analyzer, Counts, Error, Mark, names};
use crate::compile::Leaf;
use crate::flood::{Bit, Condition, Diagram, Diagrams, Flood, LaneSet, Lanes, Scenario};
use crate::model::{Graph, ItemId, ItemKind, SettingId};
use crate::play::MAX_COPIES;
use crate::read::Problem;

/// With more tricks than this as variables, a formula that is not quickly done is as a rule hopeless.
const MANY_TRICKS: usize = 8;

/// How formulas are worked out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NeedsOptions {
    /// Tricks and events to make variables of, like pickups. `tricks` and `events` stand for all of them.
    pub over: Vec<String>,
    /// The most minimal sets to list.
    pub limit: usize,
}

impl NeedsOptions {
    pub(crate) const LIMIT: usize = 20;
}

impl Default for NeedsOptions {
    fn default() -> Self {
        Self { over: Vec::new(), limit: Self::LIMIT }
    }
}

/// The inventories with which [`Analyzer::reach`] includes one location or spot. Counts leave out the starting items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Needs {
    /// The full name of the location or spot.
    pub target: String,
    /// The inventories.
    #[serde(flatten)]
    pub requirement: Requirement,
    /// For each item that is always needed, whether tricks would reach the target with a copy fewer.
    pub marks: BTreeMap<String, Mark>,
    /// For each trick or setting that is a variable, whether it ever helps.
    pub tricks: BTreeMap<String, TrickUse>,
    /// The rules that were let through unseen. If there are any, an inventory may be shown to reach more than it does.
    pub approximated: Vec<Approximation>,

    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// The whole graph, as one rule for each location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AllNeeds {
    /// The inventories that reach each.
    pub locations: BTreeMap<String, Requirement>,
    /// The rules that were let through unseen. If there are any, an inventory may be shown to reach more than it does.
    pub approximated: Vec<Approximation>,

    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

impl Analyzer {
    /// What a location or spot needs.
    pub fn needs(&self, target: &str, options: &NeedsOptions) -> Result<Needs, Error> {
        let graph = &self.graph;
        let known = (names::locations(graph).map(|(_, name)| ((true, name), name)))
            .chain(names::spots(graph).map(|(_, name)| ((false, name), name)));
        let (is_location, target) = names::find(target, "location or spot", known).map_err(|problem| {
            let is_item = problem.help.is_none() && names::item(graph, target).is_ok();
            if is_item {
                problem.help("that is an item: `spotflood implies` says what is held before it")
            } else {
                problem
            }
        })?;
        let (opened, also) = self.over(&options.over)?;
        let (analyzer, diagrams) = (opened.as_ref().unwrap_or(self), Diagrams::default());
        let tricks: Vec<ItemId> = also.iter().copied().filter(|&item| item >= graph.items.len()).collect();
        let steps = if tricks.len() > MANY_TRICKS { MAX_FLOOD_STEPS / 8 } else { MAX_FLOOD_STEPS };
        let (flat, _) = analyzer.flatten_with(&diagrams, &also, steps, |_| ());
        let diagram = if is_location { &flat.locations } else { &flat.spots }[target];
        let tricks = if flat.over_budget && !tricks.is_empty() && diagram != Diagram::NEVER {
            let reached = |flood: &Flood<'_, Lanes>| lanes_reaching(flood, &self.lanes, is_location, target);
            self.on_threads(|| analyzer.sampled_trick_uses(&tricks, &also, reached))
        } else {
            analyzer.trick_uses(&tricks, &diagrams, diagram)
        };
        let mut describer = Describer::new(analyzer.compiled(), &diagrams, options.limit);
        let requirement = describer.describe(diagram, analyzer.compiled().exact, flat.over_budget);
        let marks = self.on_threads(|| self.needs_marks(is_location, target, &requirement.always, &also));
        Ok(Needs {
            target: target.to_owned(),
            requirement,
            marks,
            tricks,
            approximated: analyzer.approximated_for_any_inventory(),
            assumptions: graph.assumptions.clone(),
        })
    }

    fn approximated_for_any_inventory(&self) -> Vec<Approximation> {
        let compiled = self.compiled();
        if compiled.network.guesses.is_empty() {
            return Vec::new();
        }
        let have = self.graph.items.indices().map(|item| (item, MAX_COPIES, true)).collect();
        approximations(&Flood::run(compiled, &Bit, &Scenario { have, may_lack_all: true, ..Scenario::fresh(true) }))
    }

    /// Holds back each of `always` from an inventory of everything else.
    fn needs_marks(&self, is_location: bool, target: &str, always: &Counts, also: &[ItemId]) -> BTreeMap<String, Mark> {
        let items = &self.graph.items;
        let varied: Vec<ItemId> =
            items.indices().filter(|item| items[*item].kind == ItemKind::Pickup || also.contains(item)).collect();
        let short: Vec<(ItemId, u32)> =
            varied.iter().filter_map(|&item| Some((item, always.get(&items[item].name)? - 1))).collect();
        let marks = (!short.is_empty()).then(|| Tricks::new(self)).flatten().map(|tricks| {
            let (compiled, lanes) = (tricks.analyzer.compiled(), &self.lanes);
            let spent_first = tracker_spent_first(compiled, lanes);
            let mut base = tracker_scenario(&self.graph, LaneSet::ALL, &spent_first);
            base.uncounted = also.iter().copied().filter(|item| item.index() < items.len()).collect();
            // With everything in hand, a rule that asks for the lack of something would hide a way.
            let may_lack = compiled
                .network
                .leaves
                .keys()
                .any(|leaf| matches!(leaf, Leaf::Fewer(item, _) if varied.contains(item)));
            tricks.flood_marks(
                may_lack,
                &Obstacles {
                    count: short.len(),
                    base,
                    suppose: &|index, lanes, scenario| {
                        let copies = |item: ItemId| if item == short[index].0 { short[index].1 } else { MAX_COPIES };
                        scenario.have.extend(varied.iter().map(|&item| (item, copies(item), lanes)));
                    },
                    passed: &|flood| lanes_reaching(flood, lanes, is_location, target),
                },
            )
        });
        let marks = marks.unwrap_or_else(|| vec![Mark::HARD; short.len()]);
        short.iter().map(|&(item, _)| items[item].name.clone()).zip(marks).collect()
    }

    /// What every location needs.
    pub fn all_needs(&self, options: &NeedsOptions) -> Result<AllNeeds, Error> {
        let (opened, also) = self.over(&options.over)?;
        let (analyzer, diagrams) = (opened.as_ref().unwrap_or(self), Diagrams::default());
        let (flat, compiled) = (analyzer.flatten(&diagrams, &also), analyzer.compiled());
        let _span = info_span!("factor").entered();
        let mut describer = Describer::new(compiled, &diagrams, options.limit);
        let describe = |(name, diagram)| (name, describer.describe(diagram, compiled.exact, flat.over_budget));
        let locations = flat.locations.into_iter().map(describe).collect();
        Ok(AllNeeds {
            locations,
            approximated: analyzer.approximated_for_any_inventory(),
            assumptions: self.graph.assumptions.clone(),
        })
    }

    /// The items that `names` come to, and the analyzer that has them if any stands for a trick.
    fn over(&self, names: &[String]) -> Result<(Option<Self>, Vec<ItemId>), Problem> {
        let (mut settings, mut items): (Vec<SettingId>, Vec<ItemId>) = Default::default();
        for name in names {
            for choice in choices(&self.graph, name)? {
                match choice {
                    Choice::Setting(setting) if !settings.contains(&setting) => settings.push(setting),
                    Choice::Event(item) if !items.contains(&item) => items.push(item),
                    _ => {}
                }
            }
        }
        let opened = (!settings.is_empty()).then(|| {
            let (graph, tricks) = open_settings(&self.graph, &settings);
            items.extend(tricks.iter().map(|trick| trick.item));
            self.with_graph(graph)
        });
        Ok((opened, items))
    }
}

/// The lanes in which the location or spot of this name is reached.
fn lanes_reaching(flood: &Flood<'_, Lanes>, lanes: &Lanes, is_location: bool, name: &str) -> LaneSet {
    let graph = &flood.compiled().graph;
    let spots = graph.spots.iter_enumerated().filter(|(_, spot)| !is_location && spot.name == name);
    let ways =
        graph.steps.iter_enumerated().filter(|(_, step)| is_location && step.name == name).filter_map(|(id, step)| {
            let is_visited = graph.start.flags.contains(&graph.locations[step.location()?].flag);
            Some(if is_visited { LaneSet::ALL } else { *flood.taken(id) })
        });
    spots.map(|(spot, _)| flood.reached(spot)).chain(ways).fold(LaneSet::NONE, |any, one| lanes.or(&any, &one))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Setting(SettingId),
    Event(ItemId),
}

fn choices(graph: &Graph, typed: &str) -> Result<Vec<Choice>, Problem> {
    let settings = |tricks: bool| {
        let own = graph.settings.iter_enumerated().filter(move |(_, setting)| setting.trick.is_some() == tricks);
        own.filter(|(id, _)| graph.exprs.is_switch(*id) || graph.settings[*id].trick.is_some())
            .map(|(id, setting)| (Choice::Setting(id), setting.name.as_str()))
    };
    let events = (graph.items.iter_enumerated().filter(|(_, item)| item.kind == ItemKind::Event))
        .map(|(id, item)| (Choice::Event(id), item.name.as_str()));
    Ok(match typed.trim() {
        "tricks" => settings(true).map(|(choice, _)| choice).collect(),
        "events" => events.map(|(choice, _)| choice).collect(),
        _ => vec![names::find(typed, "trick or event", settings(true).chain(events).chain(settings(false)))?],
    })
}
