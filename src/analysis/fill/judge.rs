//! Proves that a whole placement can be won, and that it is safe.

use hashbrown::HashMap;
use serde::Serialize;

use super::attempt::Flaw;
use super::board::Board;
use super::mend::Mender;
use super::pool::Cells;
use crate::analysis::dice::Dice;
use crate::analysis::softlock::Depth;
use crate::analysis::{Analyzer, Answer, Verdict};
use crate::model::{Graph, ItemId, StepId};
use crate::play::{Play, WhatIf};
use crate::solve::{self, Query, Share, Solver};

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
    /// No play that keeps to logic loses, and every state can be won. After a trick, that may take another.
    NeedsTricks,
    /// No softlock was looked for: the user opted out, or the game is a randomizer, which promises only a win.
    Unchecked,
}

impl Safety {
    /// For a game whose items are all placed.
    pub(crate) fn prove(placed: &Analyzer) -> Result<Self, Flaw> {
        let finding =
            placed.inquire(placed.share_for_proof(Share::ONE_PLACEMENT), |inquiry| inquiry.find(Depth::UntilFault));
        let states = finding.states;
        match (finding.verdict, finding.errs_in_logic, finding.can_softlock) {
            (Verdict::Safe, ..) => Ok(Self::Safe),
            (Verdict::Unwinnable, ..) => Err(Flaw::Unwinnable),
            (_, Answer::Yes, _) | (_, _, Answer::Yes) => Err(Flaw::Softlock { states }),
            (_, Answer::No, Answer::No) if placed.graph.not_modelled.is_empty() => Ok(Self::NeedsTricks),
            _ => Err(Flaw::Unproved { states }),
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
    pub checks_safety: bool,
    /// Whether every placement that can be won is safe. An exact flood shows that of play in logic.
    is_always_safe: bool,
}

impl<'a> Judge<'a> {
    pub fn new(board: &'a Board, allow_softlocks: bool) -> Self {
        let (graph, is_exact) = (&board.blank, board.is_exact());
        let has_tricks = graph.settings.iter().any(|setting| setting.trick.is_some_and(|top| top > setting.value));
        let checks_safety = !allow_softlocks && !graph.placement.allows_softlocks;
        Self {
            board,
            is_exact,
            checks_safety,
            is_always_safe: is_exact && !has_tricks && graph.not_modelled.is_empty(),
        }
    }

    /// For a placement that the flood wins.
    pub fn prove(&self, cells: &[Option<ItemId>]) -> Result<Proof, Flaw> {
        if self.is_exact {
            return Ok(Proof { route: None, safety: self.safety(cells)? });
        }
        let safety = self.safety(cells)?;
        Ok(Proof { route: Some(route(&self.board.placed(cells))?), safety })
    }

    fn safety(&self, cells: &[Option<ItemId>]) -> Result<Safety, Flaw> {
        match (self.checks_safety, self.is_always_safe) {
            (false, _) => Ok(Safety::Unchecked),
            (true, true) => Ok(Safety::Safe),
            (true, false) => Safety::prove(&self.board.placed(cells)),
        }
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
            Ok(Proof { route: Some(replayed(written, steps)?), safety: self.safety(cells)? })
        }
    }
}

/// A winning route, played out in the game as written.
pub fn route(placed: &Analyzer) -> Result<Vec<StepId>, Flaw> {
    let solver = Solver { budget: Share::ONE_PLACEMENT.of(placed.budget), ..placed.solver() };
    match solver.solve_alone(&Query::route(WhatIf::default()), Share::QUERY) {
        solve::Verdict::Wins(Some(witness)) => Ok(witness.steps().to_vec()),
        solve::Verdict::Loses => Err(Flaw::Unwinnable),
        _ => Err(Flaw::Undecided { states: solver.states(Share::WHOLE) }),
    }
}

fn replayed(graph: &Graph, steps: Vec<StepId>) -> Result<Vec<StepId>, Flaw> {
    let play = Play::new(graph, &WhatIf::default());
    let (state, legal) = play.follow(&steps);
    if legal == steps.len() && play.wins(&state) { Ok(steps) } else { Err(Flaw::Undecided { states: 0 }) }
}
