//! What would free a player who cannot win.

use serde::Serialize;

use super::Inquiry;
use crate::analysis::Answer;
use crate::flood::{Flood, LANES, LaneSet, Scenario};
use crate::model::{EffectId, Graph, ItemId, ItemKind};
use crate::play::WhatIf;
use crate::solve::space::Rules;
use crate::solve::{Query, Share, Solver};

/// The most copies of one item that are tried.
const MOST_COPIES: u32 = 3;
/// The most items, and the most tricks, that get a search of their own.
const MOST_SEARCHES: usize = 24;

/// One thing with which the game could be won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rescue {
    /// This many more of an item.
    #[non_exhaustive]
    Item {
        /// Its name.
        item: String,
        /// How many more.
        copies: u32,
    },
    /// A trick, used beyond logic.
    #[non_exhaustive]
    Trick {
        /// Its name.
        trick: String,
    },
}

impl Inquiry<'_> {
    /// Whether `graph` can be won with its settings as they are.
    pub(super) fn is_winnable(&self, graph: Graph) -> Answer {
        let changed = self.analyzer.with_graph(graph);
        let solver = Solver { budget: self.budget, ..changed.solver() };
        solver.solve_alone(&Query::supposing(WhatIf::default()), Share::QUERY).wins().into()
    }

    pub(super) fn rescues(&self, stuck: Answer) -> Vec<Rescue> {
        let graph = &self.analyzer.graph;
        let wins_with = |change: &dyn Fn(&mut Graph)| {
            let mut changed = graph.clone();
            change(&mut changed);
            self.is_winnable(changed) == Answer::Yes
        };
        let items = self.promising_items().into_iter().take(MOST_SEARCHES).filter_map(|(item, least)| {
            let copies =
                (least..=MOST_COPIES).find(|&copies| wins_with(&|graph| graph.start.have.push((item, copies))))?;
            Some(Rescue::Item { item: graph.items[item].name.clone(), copies })
        });
        let helpful = (stuck != Answer::Yes).then(|| self.system.play(Rules::Allowed).graph);
        let raised = helpful.into_iter().flat_map(|tricky| tricky.settings.iter_enumerated());
        let raised = raised.filter(|&(trick, raised)| raised.value > graph.settings[trick].value).take(MOST_SEARCHES);
        let tricks = raised.filter(|&(trick, raised)| wins_with(&|graph| graph.settings[trick].value = raised.value));
        items.chain(tricks.map(|(_, trick)| Rescue::Trick { trick: trick.name.clone() })).collect()
    }

    /// Items that the goal may depend on, each with the fewest further copies with which the flood wins.
    fn promising_items(&self) -> Vec<(ItemId, u32)> {
        let (analyzer, system) = (self.analyzer, self.system);
        let is_wanted = |&item: &ItemId| {
            let slot = system.slice.slots.item(item);
            let has_effect = analyzer.graph.items[item].collect != EffectId::NOTHING;
            (system.start.counts[item] < system.slice.caps[slot] || has_effect)
                && !analyzer.graph.without.contains(&item)
        };
        let gifts = analyzer.graph.items.indices().filter(|&item| analyzer.graph.items[item].kind != ItemKind::Hidden);
        let gifts: Vec<(ItemId, u32)> =
            gifts.filter(is_wanted).flat_map(|item| (1..=MOST_COPIES).map(move |copies| (item, copies))).collect();
        let mut promising: Vec<(ItemId, u32)> = Vec::new();
        for batch in gifts.chunks(LANES) {
            let have = batch.iter().enumerate().map(|(lane, &(item, copies))| (item, copies, LaneSet::only(lane)));
            let scenario = Scenario { have: have.collect(), ..Scenario::fresh(LaneSet::first(batch.len())) };
            let won = *Flood::run(analyzer.compiled(), &analyzer.lanes, &scenario).won();
            promising.extend(batch.iter().enumerate().filter(|&(lane, _)| won.contains(lane)).map(|(_, &gift)| gift));
        }
        promising.dedup_by_key(|&mut (item, _)| item);
        promising
    }
}
