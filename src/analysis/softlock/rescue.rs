//! What would free a player who cannot win.

use serde::Serialize;

use super::Inquiry;
use crate::analysis::tricks::{Trick, open_settings};
use crate::analysis::{Analyzer, Answer};
use crate::flood::{self, Flood, LaneSet, Scenario};
use crate::model::{Graph, ItemId, ItemKind, SettingId};
use crate::play::WhatIf;
use crate::solve::space::Rules;
use crate::solve::{self, Budget, Query, Share, Solver, states_in};

/// The most copies of one item that are tried.
const MOST_COPIES: u32 = 3;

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
    pub(super) fn is_winnable(&self, graph: Graph, share: Share, budget: &Budget) -> Answer {
        if budget.spend(graph.steps.len()).is_err() {
            return Answer::Unknown;
        }
        self.solve(&self.analyzer.with_graph(graph), &Query::default(), share, budget).wins().into()
    }

    pub(super) fn solve(&self, game: &Analyzer, query: &Query<'_>, share: Share, budget: &Budget) -> solve::Verdict {
        Solver { budget: self.budget, ..game.solver() }.solve(query, share, budget).verdict
    }

    /// For all the queries of one part of the answer.
    pub(super) fn budget_for(&self, share: Share) -> Budget {
        Budget::new(share.of(states_in(self.system.graph, self.budget)))
    }

    pub(super) fn rescues(&self, stuck: Answer) -> Vec<Rescue> {
        let (graph, budget) = (&self.analyzer.graph, self.budget_for(Share::ALL_TRIALS));
        let mut rescues = Vec::new();
        for (item, least) in self.promising_items() {
            let wins_with = |&copies: &u32| {
                let query = Query::supposing(WhatIf { have: vec![(item, copies)], ..WhatIf::default() });
                self.solve(self.analyzer, &query, Share::QUERY, &budget).wins() == Some(true)
            };
            let copies = (least..=MOST_COPIES).find(wins_with);
            rescues.extend(copies.map(|copies| Rescue::Item { item: graph.items[item].name.clone(), copies }));
        }
        if stuck != Answer::Yes {
            rescues.extend(self.rescuing_tricks());
        }
        rescues
    }

    /// The tricks each of which wins the game, when it alone is raised to its top.
    fn rescuing_tricks(&self) -> Vec<Rescue> {
        let (settings, allowed) = (&self.analyzer.graph.settings, &self.system.play(Rules::Allowed).graph.settings);
        let raisable: Vec<SettingId> =
            settings.indices().filter(|&id| allowed[id].value > settings[id].value).collect();
        if raisable.is_empty() {
            return Vec::new();
        }
        let (mut graph, tricks) = open_settings(&self.analyzer.graph, &raisable);
        graph.start.have.extend(tricks.iter().map(|trick| (trick.item, trick.top)));
        let (game, budget) = (self.analyzer.with_graph(graph), self.budget_for(Share::ALL_TRIALS));
        let wins = |(_, raised): &(&SettingId, &Trick)| {
            let others = tricks.iter().filter(|other| other.item != raised.item);
            let at_most = others.map(|other| (other.item, other.level)).collect();
            let query = Query::supposing(WhatIf { at_most, ..WhatIf::default() });
            self.solve(&game, &query, Share::QUERY, &budget).wins() == Some(true)
        };
        raisable
            .iter()
            .zip(&tricks)
            .filter(wins)
            .map(|(&id, _)| Rescue::Trick { trick: settings[id].name.clone() })
            .collect()
    }

    /// Items that the goal may depend on, each with the fewest further copies with which the flood wins.
    fn promising_items(&self) -> Vec<(ItemId, u32)> {
        let (analyzer, system) = (self.analyzer, self.system);
        let is_wanted = |&item: &ItemId| {
            let slot = system.slice.slots.item(item);
            let has_effect = analyzer.graph.items[item].has_effect();
            (system.start.counts[item] < system.slice.caps[slot] || has_effect)
                && !analyzer.graph.without.contains(&item)
        };
        let gifts = analyzer.graph.items.indices().filter(|&item| analyzer.graph.items[item].kind != ItemKind::Hidden);
        let gifts: Vec<(ItemId, u32)> =
            gifts.filter(is_wanted).flat_map(|item| (1..=MOST_COPIES).map(move |copies| (item, copies))).collect();
        let give = |&(item, copies): &(ItemId, u32), lane, scenario: &mut Scenario<'_, LaneSet>| {
            scenario.have.push((item, copies, lane))
        };
        let won = |scenario: &Scenario<'_, LaneSet>| *Flood::run(analyzer.compiled(), &analyzer.lanes, scenario).won();
        let wins = flood::each(&gifts, &Scenario::fresh(LaneSet::ALL), give, won);
        let mut promising: Vec<(ItemId, u32)> =
            gifts.into_iter().zip(wins).filter_map(|(gift, wins)| wins.then_some(gift)).collect();
        promising.dedup_by_key(|&mut (item, _)| item);
        promising
    }
}
