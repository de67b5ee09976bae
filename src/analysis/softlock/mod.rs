//! Whether the goal stays within reach of every state that a player can get into, and if not, how and what to do.

mod fix;
mod hook;
mod keys;
mod open;
mod remains;
mod repair;
mod rescue;
mod surroundings;
mod trap;
mod traps;
mod verdict;

use serde::Serialize;
use tracing::info_span;

pub use self::fix::{Edit, Fix};
pub use self::keys::DoorKeys;
pub use self::open::{Cause, Unsettled};
pub use self::rescue::Rescue;
pub(crate) use self::surroundings::Surroundings;
pub use self::trap::{Barrier, LostLocation, Saving, Trap};
use self::traps::LosingPlay;
pub(crate) use self::verdict::Depth;
use self::verdict::STATES_PER_STEP;
pub use self::verdict::Verdict;
use super::{Analyzer, Answer, Error};
use crate::compile::Compiled;
use crate::play::{Route, WhatIf};
use crate::solve::Share;
pub use crate::solve::space::Reductions;
use crate::solve::space::{Compiles, Rules, Setup, System, TrickGraphs};

/// How many traps are looked for when more than one is wanted, besides those that a listing finds.
const MOST_TRAPS: usize = 10;

/// What to work out besides the verdict.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SoftlockOptions {
    /// A trap for each step that can lose the game.
    pub all: bool,
    /// How many keys logic must demand for each door.
    pub keys: bool,
    /// The smallest repairs.
    pub fix: bool,
    /// List every state, with no reduction, no proof by cases and no hunt. The verdict is the same, if the budget lasts.
    pub exhaustive: bool,
}

/// Whether a player can lose a game for good, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Softlock {
    /// The answer in a word.
    pub verdict: Verdict,
    /// Into the first trap, if there is one. Its last step loses the game.
    pub route: Route,
    /// Whether the start can be won in logic.
    pub winnable: Answer,
    /// Whether the start cannot be won even with the tricks that are not ruled out.
    pub stuck: Answer,
    /// Whether a trap can be reached without any trick. Absent if there is no trap to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_tricks: Option<Answer>,
    /// Under `needs_tricks`, these lose only the way to win in logic. Under `unwinnable` the start is the one trap.
    pub traps: Vec<Trap>,
    /// Whether `traps` has one for every step that can lose the game. Absent unless all were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// Under `unknown`, why, and what was proved all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled: Option<Unsettled>,
    /// Whether the game was too large to prove, and so was hunted through.
    pub hunted: bool,
    /// Under `unwinnable`, each single thing that would make the game winnable.
    pub freed_by: Vec<Rescue>,
    /// The keys that logic must demand for each door. Absent unless asked for, as are `fixes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<DoorKeys>>,
    /// Each says what was proved of the game that it leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Vec<Fix>>,
    /// How much of the budget the verdict took.
    pub states: u64,
    /// For the tests of the search, and no part of the API.
    #[doc(hidden)]
    #[serde(skip)]
    pub reductions: Reductions,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// One run of the question.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    analyzer: &'a Analyzer,
    system: &'a System<'a>,
    /// For each search.
    budget: u64,
    /// For the last try at a proof of safety.
    proof_budget: u64,
}

impl Analyzer {
    /// Proves that the goal stays within reach whatever a player does, or finds the moves that lose.
    pub fn softlock(&self, options: &SoftlockOptions) -> Result<Softlock, Error> {
        self.check_placed()?;
        Ok(self.inquire_with(!options.exhaustive, self.budget, |inquiry| inquiry.answer(options)))
    }

    /// The verdict alone, with no hunt. Each search may look at `budget` states.
    pub(crate) fn softlock_verdict(&self, budget: u64) -> Verdict {
        self.inquire(budget, |inquiry| inquiry.find(Depth::Verdict).verdict)
    }

    /// A share of the budget, but no less than a proof takes to look at the whole game, if the budget has that.
    pub(crate) fn share_for_proof(&self, share: Share) -> u64 {
        share.of(self.budget).max(2 * STATES_PER_STEP * self.graph.steps.len() as u64).min(self.budget)
    }

    /// For a game whose items are all placed. Each search may look at `budget` states.
    pub(crate) fn inquire<T>(&self, budget: u64, ask: impl FnOnce(&Inquiry<'_>) -> T) -> T {
        self.inquire_with(true, budget, ask)
    }

    fn inquire_with<T>(&self, reduces: bool, budget: u64, ask: impl FnOnce(&Inquiry<'_>) -> T) -> T {
        let (graph, tricks, what_if) = (&self.graph, TrickGraphs::new(&self.graph), &WhatIf::default());
        let compiled = self;
        let system =
            System::new(Setup { graph, tricks: Some(&tricks), compiled, what_if, closed: &[], from: None, reduces });
        ask(&Inquiry { analyzer: self, system: &system, budget, proof_budget: budget })
    }
}

impl Compiles for Analyzer {
    fn compiled(&self) -> &Compiled {
        self.compiled()
    }
}

impl Inquiry<'_> {
    /// For a placement or a repair, which is of use only once it is proved safe.
    pub(crate) fn with_long_proof(&self) -> Self {
        Self { proof_budget: self.budget.max(Share::LONG_PROOF.of(self.analyzer.budget)), ..*self }
    }

    fn answer(&self, options: &SoftlockOptions) -> Softlock {
        let (system, graph) = (self.system, self.system.graph);
        let wants_many = options.all || !graph.saves.is_empty();
        let conclusion = self.find(Depth::Traps(if wants_many { MOST_TRAPS } else { 1 }));
        let is_unwinnable = conclusion.verdict == Verdict::Unwinnable;
        let stuck = opposite(match conclusion.winnable {
            Answer::No if system.narrowed(Rules::Allowed) > Rules::Logic => {
                self.is_winnable(system.mixed(Rules::Allowed), Share::QUERY, &self.budget_for(Share::QUERY))
            }
            winnable => winnable,
        });
        let (found, complete) = info_span!("traps").in_scope(|| self.traps(&conclusion, options.all));
        let (losses, mut traps): (Vec<_>, Vec<Trap>) = found.into_iter().unzip();
        if is_unwinnable {
            let at_start = LosingPlay { ways: Vec::new(), is_shortest: true, winnable_before: Answer::No };
            traps.push(Trap::new(system, Rules::Logic, &at_start, Share::POLISH.of(self.budget)));
        }
        Softlock {
            verdict: conclusion.verdict,
            route: traps.first().map(|trap| trap.route.clone()).unwrap_or_default(),
            winnable: conclusion.winnable,
            stuck,
            without_tricks: (!losses.is_empty()).then_some(conclusion.without_tricks),
            traps,
            complete: options.all.then_some(complete || is_unwinnable),
            unsettled: (conclusion.verdict == Verdict::Unknown).then(|| Unsettled::new(system, &conclusion)),
            hunted: conclusion.is_hunted,
            freed_by: if is_unwinnable { info_span!("rescue").in_scope(|| self.rescues(stuck)) } else { Vec::new() },
            keys: options.keys.then(|| info_span!("keys").in_scope(|| self.demands())),
            fixes: options.fix.then(|| info_span!("fix").in_scope(|| self.fixes(conclusion.verdict, losses.first()))),
            states: conclusion.states,
            reductions: system.reductions.get(),
            assumptions: graph.assumptions.clone(),
        }
    }
}

fn opposite(answer: Answer) -> Answer {
    match answer {
        Answer::Yes => Answer::No,
        Answer::No => Answer::Yes,
        Answer::Unknown => Answer::Unknown,
    }
}
