//! Proves that a whole placement can be won, and that it is safe.

use std::cell::LazyCell;

use hashbrown::HashMap;
use serde::Serialize;

use super::attempt::{Flaw, Method};
use super::mend::Mender;
use super::pool::Cells;
use super::steer::steer;
use super::template::{Case, Placer, Template};
use super::{FillOptions, Mend};
use crate::analysis::dice::Dice;
use crate::analysis::softlock::{Depth, Surroundings};
use crate::analysis::{Analyzer, Answer, Verdict};
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{ItemId, LocationId, Rule, RuleId, StepId};
use crate::play::WhatIf;
use crate::solve::{self, Query, Share, Solver, Witness};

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
    /// For a game whose items are all placed. It also returns the states that it took.
    pub(crate) fn prove(placed: &Analyzer) -> (Result<Self, Flaw>, u64) {
        placed.inquire(placed.share_for_proof(Share::ONE_PLACEMENT), |inquiry| {
            let conclusion = inquiry.with_long_proof().find(Depth::UntilFault);
            let states = conclusion.states;
            let outcome = match (conclusion.verdict, conclusion.errs_in_logic, conclusion.can_softlock) {
                (Verdict::Safe, ..) => Ok(Self::Safe),
                (Verdict::Unwinnable, ..) => Err(Flaw::Unwinnable(inquiry.surroundings(&conclusion))),
                (_, Answer::Yes, _) | (_, _, Answer::Yes) => {
                    Err(Flaw::Softlock { states, surroundings: inquiry.surroundings(&conclusion) })
                }
                (_, Answer::No, Answer::No) if placed.graph.not_modelled.is_empty() => Ok(Self::NeedsTricks),
                _ => Err(Flaw::Unproved { states }),
            };
            (outcome, states)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Proof {
    /// `None` where the flood is exact.
    pub route: Option<Vec<StepId>>,
    pub safety: Safety,
}

pub struct Judge<'a> {
    pub template: &'a Template,
    pub is_exact: bool,
    pub checks_safety: bool,
    pub reaches_all: bool,
    /// Whether a trap is used to change the placement, rather than to drop it.
    steers: bool,
    /// Whether every placement that can be won is safe. An exact flood shows that of play in logic.
    is_always_safe: bool,
}

impl<'a> Judge<'a> {
    pub fn new(template: &'a Template, options: &FillOptions) -> Self {
        let (graph, is_exact) = (template.blank(), template.is_exact());
        let has_tricks = graph.settings.iter().any(|setting| setting.trick.is_some_and(|top| top > setting.value));
        Self {
            template,
            is_exact,
            checks_safety: !options.allow_softlocks && !graph.placement.allows_softlocks,
            reaches_all: options.reach_all,
            steers: options.mend != Mend::Never && !options.uniform,
            is_always_safe: is_exact && !has_tricks && graph.not_modelled.is_empty(),
        }
    }

    /// For a placement that the flood wins.
    pub fn prove(&self, placer: &mut Placer<'_>, cells: &[Option<ItemId>]) -> Result<Proof, Flaw> {
        self.prove_with(placer, cells, None)
    }

    /// `known` is a route that wins the placement.
    fn prove_with(
        &self,
        placer: &mut Placer<'_>,
        cells: &[Option<ItemId>],
        known: Option<Vec<StepId>>,
    ) -> Result<Proof, Flaw> {
        let placed = LazyCell::new(|| Placer::place(placer, cells));
        let safety = match (self.checks_safety, self.is_always_safe) {
            (false, _) => Safety::Unchecked,
            (true, true) => Safety::Safe,
            (true, false) => Safety::prove(&placed).0?,
        };
        let route = if known.is_some() || self.is_exact { known } else { Some(route(&placed)?) };
        if self.reaches_all {
            reaches_all(&placed)?;
        }
        Ok(Proof { route, safety })
    }

    /// Judges one placement after another, and may change it first. Small games draw the same ones again and again, so
    /// each is proved only once.
    pub fn in_turn(&self) -> impl FnMut(&mut Cells, Method, Dice) -> Result<Proof, Flaw> + '_ {
        let mut known: HashMap<Cells, Result<Proof, Flaw>> = HashMap::new();
        let (mut placer, mut mender) = (self.template.placer(), None);
        move |cells, method, mut dice| {
            let template = self.template;
            let mut prove = |placer: &mut Placer<'_>, cells: &Cells| {
                known
                    .entry(template.pool.opening_part(cells))
                    .or_insert_with_key(|part| self.prove(placer, part))
                    .clone()
            };
            let mut judged = if method == Method::Mended {
                let steps = mender.get_or_insert_with(|| Mender::new(template)).mend(cells, &mut dice)?;
                let witness = Witness::replay(&placer.place(cells).graph, &WhatIf::default(), None, &steps);
                self.prove_with(
                    &mut placer,
                    cells,
                    Some(witness.ok_or(Flaw::Undecided { states: 0 })?.steps().to_vec()),
                )
            } else {
                prove(&mut placer, cells)
            };
            // Each swap pins a slot, so this ends.
            let (mut is_pinned, mut spent) = (vec![false; cells.len()], 0);
            while let Err(Flaw::Unwinnable(surroundings) | Flaw::Softlock { surroundings, .. }) = &judged
                && self.steers
                && spent < template.budget()
                && steer(&template.pool, cells, &mut is_pinned, surroundings, &mut dice).is_some()
            {
                spent += if let Err(Flaw::Softlock { states, .. }) = judged {
                    states
                } else {
                    template.blank().steps.len() as u64
                };
                // The proofs take it for granted that the flood wins.
                let is_hopeless = self.is_exact && !template.flood(&[Case { cells, assumed: &[] }]).won.contains(0);
                judged = if is_hopeless {
                    Err(Flaw::Unwinnable(Surroundings::default()))
                } else {
                    prove(&mut placer, cells)
                };
            }
            if let Err(Flaw::Softlock { states, .. } | Flaw::Unproved { states }) = &mut judged {
                *states += spent;
            }
            judged
        }
    }
}

/// Proves that some play visits each location. It may go on past a win.
fn reaches_all(placed: &Analyzer) -> Result<(), Flaw> {
    let graph = &placed.graph;
    let mut unvisited: Vec<LocationId> = graph.locations_to_visit().collect();
    let flood = Flood::run(placed.compiled(), &Bit, &Scenario::fresh(true));
    if !unvisited.iter().all(|&location| flood.visited(location)) {
        return Err(Flaw::OutOfReach);
    }
    // One play that visits them all is tried first, and then one for each that is left.
    let mut wanted = unvisited.clone();
    while !unvisited.is_empty() && !placed.compiled().exact {
        let mut game = graph.clone();
        let flags: Vec<RuleId> =
            wanted.iter().map(|&id| game.exprs.rule(Rule::Flag(graph.locations[id].flag))).collect();
        game.goal = game.exprs.all(flags);
        match route(&placed.with_graph(game)) {
            Ok(steps) => {
                // An effect may set a location's flag, and that gives nothing of what lies there.
                unvisited.retain(|&id| !steps.iter().any(|&step| graph.steps[step].location() == Some(id)));
                if let [only] = wanted[..]
                    && unvisited.contains(&only)
                {
                    return Err(Flaw::Undecided { states: 0 });
                }
            }
            Err(_) if wanted.len() > 1 => {}
            Err(Flaw::Unwinnable(_)) => return Err(Flaw::OutOfReach),
            Err(flaw) => return Err(flaw),
        }
        wanted = unvisited.last().copied().into_iter().collect();
    }
    Ok(())
}

/// A winning route, played out in the game as written.
pub fn route(placed: &Analyzer) -> Result<Vec<StepId>, Flaw> {
    let solver = Solver { budget: Share::ONE_PLACEMENT.of(placed.budget), ..placed.solver() };
    match solver.solve_alone(&Query::route(WhatIf::default()), Share::QUERY) {
        solve::Verdict::Wins(Some(witness)) => Ok(witness.steps().to_vec()),
        solve::Verdict::Loses => Err(Flaw::Unwinnable(Surroundings::default())),
        _ => Err(Flaw::Undecided { states: solver.states(Share::WHOLE) }),
    }
}
