//! Why an item is required: what stops a play that has one copy too few.

use serde::Serialize;
use tracing::info_span;

use super::{Why, WhyOptions};
use crate::analysis::{Analyzer, Answer, Error, RequiredOptions, names};
use crate::play::WhatIf;
use crate::solve::{Query, Share, Verdict};

/// The grounds for what [`Analyzer::required`] says of one item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WhyRequired {
    /// Its full name.
    pub item: String,
    /// Whether any play wins. If none does, nothing is required.
    pub winnable: Answer,
    /// Whether every winning play needs it.
    pub required: Answer,
    /// No play wins with fewer copies than this.
    pub copies: u32,
    /// The goal, for a play with one copy fewer: what is in its way, or its route. For a game that cannot be won,
    /// the goal as it is.
    pub with_fewer: Why,
}

impl Analyzer {
    /// Shows what cuts the goal off without `item`, or else a route that does without it.
    pub fn why_required(&self, item: &str, options: &WhyOptions) -> Result<WhyRequired, Error> {
        let id = names::item(&self.graph, item)?;
        let (item, all) = (self.graph.items[id].name.clone(), self.required(&RequiredOptions::default())?);
        if all.winnable == Answer::No {
            let with_fewer = self.why(None, options)?;
            return Ok(WhyRequired { item, winnable: Answer::No, required: Answer::No, copies: 0, with_fewer });
        }
        let _span = info_span!("why").entered();
        let known = all.required.get(&item).copied();
        let what_if = WhatIf::at_most(id, known.map_or(0, |copies| copies - 1));
        let mut with_fewer = self.on_threads(|| {
            let verdict = match known {
                Some(_) => Verdict::Loses,
                None => self.solver().solve_alone(&Query::route(what_if.clone()), Share::FIRST_QUERY),
            };
            self.explain(&what_if, verdict, options.limit)
        });
        // What uses the copies up is the whole of the reason.
        if with_fewer.conflict.is_some() {
            with_fewer.blocked_steps.clear();
        }
        let (winnable, required, copies) = match with_fewer.reachable {
            Answer::Yes => (Answer::Yes, Answer::No, 0),
            Answer::No => (all.winnable, Answer::Yes, known.unwrap_or(1)),
            Answer::Unknown if all.optional.contains(&item) => (all.winnable, Answer::No, 0),
            Answer::Unknown => (all.winnable, Answer::Unknown, 0),
        };
        Ok(WhyRequired { item, winnable, required, copies, with_fewer })
    }
}
