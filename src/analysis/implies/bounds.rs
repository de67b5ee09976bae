//! What floods show about the pickups that a play holds.

use index_vec::{IndexVec, index_vec};

use crate::analysis::Analyzer;
use crate::flood::{self, Condition, Diagram, Diagrams, Flood, Inventory, LANES, LaneSet, Scenario, Variable};
use crate::model::{Effect, EffectId, Graph, ItemId, ItemKind, Part};
use crate::play::{Play, WhatIf};

/// The most steps that one flood, or the work on one item, may take.
pub const MAX_STEPS: u64 = 8_000_000;

pub struct Holdings<'a> {
    pub(super) analyzer: &'a Analyzer,
    pub(super) diagrams: &'a Diagrams,
    pub(super) spent_first: &'a [u32],
    pub(super) inventory: Inventory<'a>,
    /// In the order of their variables.
    pub(super) pickups: Vec<ItemId>,
    /// The copies held before the first step.
    pub start: IndexVec<ItemId, u32>,
}

impl<'a> Holdings<'a> {
    pub fn new(analyzer: &'a Analyzer, diagrams: &'a Diagrams) -> Self {
        let (graph, compiled) = (&analyzer.graph, analyzer.compiled());
        let spent_first = analyzer.spent_first();
        let inventory = Inventory::new(compiled, spent_first);
        let mut pickups = inventory.order();
        pickups.retain(|&item| graph.items[item].kind == ItemKind::Pickup);
        pickups.iter().for_each(|&item| _ = diagrams.variable(&graph.items[item].name));
        let start = Play::new(graph, &WhatIf::default()).start().counts;
        Self { analyzer, diagrams, spent_first, inventory, pickups, start }
    }

    pub(super) fn variable(&self, item: ItemId) -> Variable {
        self.diagrams.variable(&self.analyzer.graph.items[item].name)
    }

    /// The most copies that can ever be held.
    pub(super) fn copies(&self, item: ItemId) -> u32 {
        let sources = &self.inventory.sources[item];
        if sources.iter().any(|source| source.1) {
            u32::MAX
        } else {
            self.start[item].saturating_add(sources.len() as u32)
        }
    }

    /// Reads a flood in which `free` copies need no allowance, and says whether it was as sharp as a flood can be.
    /// If following the refillables takes more than `steps`, it tries again without them.
    pub fn flood<T>(
        &self,
        free: &IndexVec<ItemId, u32>,
        steps: u64,
        read: impl Fn(&Flood<'_, Diagrams>) -> T,
    ) -> Option<(T, bool)> {
        let attempt = |coarse: bool| {
            self.diagrams.within(steps, || {
                let scenario = Scenario { spent_first: self.spent_first, coarse, ..Scenario::fresh(Diagram::ALWAYS) };
                let (flood, precise) =
                    self.inventory.gather(self.diagrams, &self.pickups, [&self.start, free], scenario);
                (read(&flood), precise && !coarse)
            })
        };
        attempt(false).or_else(|| (!self.analyzer.compiled().context.levels.is_empty()).then(|| attempt(true))?)
    }

    /// For each of `items`, the copies without which it cannot be gained, found by capping one pickup in each lane.
    pub(super) fn always_held(&self, items: &[ItemId]) -> Vec<Diagram> {
        let (analyzer, diagrams) = (self.analyzer, self.diagrams);
        let most = |item: ItemId| self.copies(item).min(self.inventory.thresholds[item].last().map_or(1, |&top| top));
        let caps = |&item: &ItemId| (self.start[item]..most(item)).take(LANES).map(move |cap| (item, cap));
        let caps: Vec<(ItemId, u32)> = self.pickups.iter().flat_map(caps).collect();
        let mut always = vec![Diagram::ALWAYS; items.len()];
        for batch in caps.chunks(LANES - 1) {
            let mut scenario =
                Scenario { spent_first: self.spent_first, ..Scenario::fresh(LaneSet::first(batch.len() + 1)) };
            for (lane, &(item, cap)) in batch.iter().enumerate() {
                scenario.at_most.push((item, self.allowance(item, cap), LaneSet::only(lane)));
            }
            let flood = Flood::run(analyzer.compiled(), &analyzer.lanes, &scenario);
            for (&item, always) in items.iter().zip(&mut always) {
                let gained = flood.gained(item);
                let needed = batch.iter().enumerate().filter(|&(lane, _)| !gained.contains(lane));
                let needed = needed.map(|(_, &(other, cap))| diagrams.at_least(self.variable(other), cap + 1));
                let all = || {
                    if gained.contains(batch.len()) { diagrams.all(needed.chain([*always])) } else { Diagram::NEVER }
                };
                *always = diagrams.within(MAX_STEPS, all).unwrap_or(*always);
            }
        }
        always
    }

    /// The cap that lets `count` copies be held. A cap leaves out those held before the question was asked.
    pub(super) fn allowance(&self, item: ItemId, count: u32) -> u32 {
        let held = self.analyzer.graph.start.held.iter().filter(|held| held.0 == item).map(|held| held.1);
        count.max(self.start[item]).saturating_sub(held.sum())
    }

    /// The inventories of `diagram` that a play could have: they hold the starting items, and no copy that does not
    /// exist. Any that holds more than one of those is let in again.
    pub fn real(&self, diagram: Diagram) -> Diagram {
        let diagrams = self.diagrams;
        let real = diagrams.within(MAX_STEPS, || {
            let asked = diagrams.list(diagram).thresholds();
            let limits = self.pickups.iter().map(|&item| {
                let variable = self.variable(item);
                let most = if asked.contains_key(&variable) { self.copies(item) } else { u32::MAX };
                diagrams.in_range(flood::Range { variable, least: self.start[item], most })
            });
            diagrams.list(diagrams.and(&diagram, &diagrams.all(limits))).upward()
        });
        real.unwrap_or(diagram)
    }

    /// For each item, itself and whatever else a step that gives it may give.
    pub(super) fn companions(&self) -> IndexVec<ItemId, Vec<ItemId>> {
        let graph = &self.analyzer.compiled().graph;
        let hooks = graph.areas.iter().map(|area| area.on_entry).chain(graph.spots.iter().map(|spot| spot.on_entry));
        let on_the_way = given_by(graph, Vec::new(), hooks.collect());
        let mut companions: IndexVec<ItemId, Vec<ItemId>> = index_vec![Vec::new(); graph.items.len()];
        graph.items.indices().for_each(|item| companions[item].push(item));
        for step in &graph.steps {
            let own: Vec<ItemId> = graph.item_of(step).into_iter().collect();
            let effects =
                own.iter().map(|&item| graph.items[item].collect).chain([step.before, step.effect, step.after]);
            let mut given = given_by(graph, own.clone(), effects.collect());
            given.extend(on_the_way.iter().filter(|_| step.to.is_some()));
            for &item in &given {
                let new: Vec<ItemId> =
                    given.iter().copied().filter(|other| !companions[item].contains(other)).collect();
                companions[item].extend(new);
            }
        }
        companions
    }
}

/// `given`, and the items that `effects` may give, with those that these give in turn.
fn given_by(graph: &Graph, mut given: Vec<ItemId>, mut effects: Vec<EffectId>) -> Vec<ItemId> {
    effects.retain(|&effect| effect != EffectId::NOTHING);
    while !effects.is_empty() {
        for part in graph.exprs.parts(std::mem::take(&mut effects).into_iter().map(Part::Effect)) {
            if let Part::Effect(effect) = part
                && let Effect::Add(item) | Effect::Collect(item) = graph.exprs[effect]
                && !given.contains(&item)
            {
                given.push(item);
                effects.push(graph.items[item].collect);
            }
        }
    }
    given
}
