//! Whether the game can be won under a what-if, on a game that is compiled once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inventory::check_copies;
use super::{Analyzer, Answer, Error};
use crate::play::{Route, WhatIf};
use crate::solve::{Blame, Budget, Query, Share, Verdict};

/// What [`Analyzer::can_win`] supposes, on top of the analyzer's options. Names are exact.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WinQuery {
    /// Further starting items.
    pub have: BTreeMap<String, u32>,
    /// The most copies of an item that may be had, starting ones counted. With 0 the player does without it.
    pub at_most: BTreeMap<String, u32>,
    /// Locations that give nothing.
    pub empty: Vec<String>,
    /// Whether a win must come with its route, which takes longer.
    pub route: bool,
}

/// Whether the game can be won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Win {
    /// Unknown if the budget ran out.
    pub winnable: Answer,
    /// A route that wins, if one was asked for. It does not say which items the query added at the start.
    pub route: Option<Route>,
    /// Why the answer is unknown.
    pub blame: Option<Blame>,
}

impl Analyzer {
    /// Whether some play wins, supposing `query`.
    pub fn can_win(&self, query: &WinQuery) -> Result<Win, Error> {
        Ok(self.can_win_each(std::slice::from_ref(query))?.remove(0))
    }

    /// As [`Analyzer::can_win`] for each query, side by side and each with a budget of its own.
    pub fn can_win_each(&self, queries: &[WinQuery]) -> Result<Vec<Win>, Error> {
        self.check_placed()?;
        let queries: Vec<Query> = queries.iter().map(|query| self.query(query)).collect::<Result<_, _>>()?;
        let solutions =
            self.on_threads(|| self.solver().solve_all(&queries, Share::FIRST_QUERY, &Budget::new(u64::MAX)));
        let win = |query: &Query, verdict: Verdict| Win {
            winnable: verdict.wins().into(),
            blame: verdict.blame(),
            route: (verdict.into_witness().filter(|_| query.needs_route))
                .map(|witness| Route::new(&self.graph, &query.what_if, witness.steps())),
        };
        Ok(queries.iter().zip(solutions).map(|(query, solution)| win(query, solution.verdict)).collect())
    }

    fn query(&self, query: &WinQuery) -> Result<Query<'static>, Error> {
        let (catalog, mut what_if) = (self.catalog(), WhatIf::default());
        for (item, &copies) in &query.have {
            check_copies(item, copies)?;
            what_if.have.push((catalog.item(item)?, copies));
        }
        for (item, &copies) in &query.at_most {
            what_if.at_most.push((catalog.item(item)?, copies));
        }
        for location in &query.empty {
            what_if.empty.push(catalog.location(location)?);
        }
        Ok(Query { needs_route: query.route, ..Query::supposing(what_if) })
    }
}
