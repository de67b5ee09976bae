//! Proves that a whole placement can be won, and that it is safe.

use hashbrown::HashMap;
use serde::Serialize;

use super::attempt::Flaw;
use super::board::Board;
use super::pool::Cells;
use crate::analysis::Analyzer;
use crate::analysis::{Verdict, softlock_verdict};
use crate::model::{Graph, ItemId, RuleId, StepId};
use crate::play::{Play, WhatIf};
use crate::search::Outcome;

/// A search gets this share of the budget, since drawing again is cheaper than settling a hard placement.
const SHARE: u64 = 10;

/// What shows that a placement can be won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WinProof {
    /// A route, which was played to the win.
    Route,
    /// A flood, in a game where one play can do all that the flood does.
    ExactFlood,
}

/// Whether a player can make a placement unwinnable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Safety {
    /// Every state can be won in logic.
    Safe,
    /// Every state can be won, but some only with tricks.
    NeedsTricks,
    /// The budget ran out, which shows nothing.
    Unknown,
    /// The user opted out, or the game has no keys and no prices.
    Unchecked,
}

impl Safety {
    /// For a graph whose items are all placed.
    pub(crate) fn prove(graph: &Graph, budget: u64) -> Result<Self, Flaw> {
        match softlock_verdict(graph, budget / SHARE) {
            Verdict::Safe => Ok(Self::Safe),
            Verdict::NeedsTricks => Ok(Self::NeedsTricks),
            Verdict::Unknown => Ok(Self::Unknown),
            Verdict::Softlock => Err(Flaw::Softlock),
            Verdict::Unwinnable => Err(Flaw::Unwinnable),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Proof {
    /// `None` where the flood is exact.
    pub route: Option<Vec<StepId>>,
    pub safety: Safety,
}

pub struct Judge<'a> {
    pub board: &'a Board,
    is_exact: bool,
    checks_safety: bool,
}

impl<'a> Judge<'a> {
    pub fn new(board: &'a Board, allow_softlocks: bool) -> Self {
        let mut steps = board.blank.steps.iter().filter(|step| step.req != RuleId::FALSE);
        let uses_things_up = steps.any(|step| step.lock.is_some() || !step.prices.is_empty());
        Self { board, is_exact: board.is_exact(), checks_safety: uses_things_up && !allow_softlocks }
    }

    /// For a placement that the flood wins.
    pub fn prove(&self, cells: &[Option<ItemId>]) -> Result<Proof, Flaw> {
        if self.is_exact && !self.checks_safety {
            return Ok(Proof { route: None, safety: Safety::Unchecked });
        }
        let placed = self.board.placed(cells);
        let safety = if self.checks_safety { Safety::prove(&placed.graph, placed.budget)? } else { Safety::Unchecked };
        Ok(Proof { route: Some(route(&placed)?), safety })
    }

    /// As [`Judge::prove`], but it proves a placement once, which small games draw again and again.
    pub fn remembering(&self) -> impl FnMut(&Cells) -> Result<Proof, Flaw> + '_ {
        let mut known: HashMap<Cells, Result<Proof, Flaw>> = HashMap::new();
        move |cells| {
            known.entry(self.board.pool.opening_part(cells)).or_insert_with_key(|part| self.prove(part)).clone()
        }
    }
}

/// A winning route, played out in the game as written.
pub fn route(placed: &Analyzer) -> Result<Vec<StepId>, Flaw> {
    let what_if = WhatIf::default();
    let steps = match placed.find_win(&what_if, placed.budget / SHARE) {
        Outcome::Wins(steps) => steps,
        Outcome::Impossible => return Err(Flaw::Unwinnable),
        Outcome::Unknown => return Err(Flaw::Undecided),
    };
    let play = Play::new(&placed.graph, &what_if);
    let mut state = play.start();
    let is_legal = steps.iter().all(|&step| play.take(&mut state, step).is_ok());
    if is_legal && play.wins(&state) { Ok(steps) } else { Err(Flaw::Undecided) }
}
