//! Proves that a whole placement can be won, and that it is safe.

use hashbrown::HashMap;
use serde::Serialize;

use super::attempt::Flaw;
use super::board::Board;
use super::mend::Mender;
use super::pool::Cells;
use crate::analysis::Analyzer;
use crate::analysis::dice::Dice;
use crate::analysis::{Verdict, softlock_verdict};
use crate::model::{Graph, ItemId, RuleId, StepId};
use crate::play::{Play, WhatIf};
use crate::solve::find::{Outcome, route_budget};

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
    /// No softlock was looked for: the user opted out, or the game has no keys and no prices.
    Unchecked,
}

impl Safety {
    /// For a graph whose items are all placed.
    pub(crate) fn prove(graph: &Graph, budget: u64) -> Result<Self, Flaw> {
        let (verdict, states) = softlock_verdict(graph, budget / SHARE);
        match verdict {
            Verdict::Safe => Ok(Self::Safe),
            Verdict::NeedsTricks => Ok(Self::NeedsTricks),
            Verdict::Unknown => Ok(Self::Unknown),
            Verdict::Softlock => Err(Flaw::Softlock { states }),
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
        let safety = self.safety(&placed.graph)?;
        Ok(Proof { route: Some(route(&placed)?), safety })
    }

    fn safety(&self, placed: &Graph) -> Result<Safety, Flaw> {
        if self.checks_safety { Safety::prove(placed, self.board.budget()) } else { Ok(Safety::Unchecked) }
    }

    /// Judges one placement after another. With dice it mends the placement until a route wins it. Without, it proves it
    /// as it is, but only once: small games draw the same ones again and again.
    pub fn in_turn(&self) -> impl FnMut(&mut Cells, Option<Dice>) -> Result<Proof, Flaw> + '_ {
        let mut known: HashMap<Cells, Result<Proof, Flaw>> = HashMap::new();
        // Copying a large game takes as long as playing it.
        let mut workshop: Option<(Mender<'_>, Graph)> = None;
        move |cells, dice| {
            let board = self.board;
            let Some(dice) = dice else {
                return known.entry(board.pool.opening_part(cells)).or_insert_with_key(|part| self.prove(part)).clone();
            };
            let (mender, written) = workshop.get_or_insert_with(|| (Mender::new(board), board.blank.clone()));
            let steps = mender.mend(cells, dice)?;
            board.lay_out(cells, written);
            Ok(Proof { route: Some(replayed(written, steps)?), safety: self.safety(written)? })
        }
    }
}

/// A winning route, played out in the game as written.
pub fn route(placed: &Analyzer) -> Result<Vec<StepId>, Flaw> {
    let budget = placed.budget / SHARE;
    match placed.find_win(&WhatIf::default(), budget) {
        Outcome::Wins(steps) => replayed(&placed.graph, steps),
        Outcome::Impossible => Err(Flaw::Unwinnable),
        Outcome::Unknown => Err(Flaw::Undecided { states: route_budget(&placed.graph, budget) }),
    }
}

fn replayed(graph: &Graph, steps: Vec<StepId>) -> Result<Vec<StepId>, Flaw> {
    let play = Play::new(graph, &WhatIf::default());
    let (state, legal) = play.follow(&steps);
    if legal == steps.len() && play.wins(&state) { Ok(steps) } else { Err(Flaw::Undecided { states: 0 }) }
}
