//! Whether the goal stays within reach of every state that a player can get into, and if not, how and what to do.

mod fix;
mod hunt;
mod keys;
mod proof;
mod repair;
mod rescue;
mod shorten;
mod trap;
mod traps;
mod verdict;

use serde::Serialize;
use tracing::info_span;

pub use self::fix::{Edit, Fix};
pub use self::keys::DoorKeys;
pub use self::proof::Shortcuts;
use self::proof::{Arena, Rules, Trust, with_tricks};
pub use self::rescue::Rescue;
pub use self::trap::{Barrier, LostLocation, Trap};
pub use self::verdict::Verdict;
pub(crate) use self::verdict::verdict as softlock_verdict;
use self::verdict::{Finding, prove};
use super::{Analyzer, Answer, Error};
use crate::model::Graph;
use crate::play::Route;

/// The first try at a proof gets this fraction of the budget, so that a game far too large for one soon goes to the hunt.
const FIRST_TRY: u64 = 16;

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
    /// List every state, with no shortcut and no hunt. The verdict is the same, if the budget lasts.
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
    /// Whether the start cannot be won even with tricks.
    pub stuck: Answer,
    /// Whether a trap can be reached without any trick. Absent if there is no trap to reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_tricks: Option<Answer>,
    /// Under `needs_tricks`, these lose only the way to win in logic. Under `unwinnable` the start is the one trap.
    pub traps: Vec<Trap>,
    /// Whether `traps` has one for every step that can lose the game. Absent unless all were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// Whether the game was too large to prove, and so was hunted through.
    pub hunted: bool,
    /// Under `unwinnable`, each single thing that would make the game winnable.
    pub freed_by: Vec<Rescue>,
    /// The keys that logic must demand for each door. Absent unless asked for, as are `fixes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<DoorKeys>>,
    /// Each is enough by itself, and has been proved so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Vec<Fix>>,
    /// How much of the budget the verdict took.
    pub states: u64,
    /// For the tests of the search, and no part of the API.
    #[doc(hidden)]
    pub shortcuts: Shortcuts,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// One run of the question.
struct Inquiry<'a> {
    analyzer: &'a Analyzer,
    tricky: Option<&'a Graph>,
    trust: Trust,
}

impl Analyzer {
    /// Proves that the goal stays within reach whatever a player does, or finds the moves that lose.
    pub fn softlock(&self, options: &SoftlockOptions) -> Result<Softlock, Error> {
        self.check_placed()?;
        let tricky = with_tricks(&self.graph);
        let trust = if options.exhaustive { Trust::Nothing } else { Trust::All };
        Ok(Inquiry { analyzer: self, tricky: tricky.as_ref(), trust }.answer(options))
    }
}

impl Inquiry<'_> {
    fn answer(&self, options: &SoftlockOptions) -> Softlock {
        let (graph, finding) = (&self.analyzer.graph, self.find(options.all));
        let is_unwinnable = finding.verdict == Verdict::Unwinnable;
        let stuck = match (finding.winnable, self.tricky) {
            (Answer::No, Some(tricky)) => opposite(self.is_winnable(tricky.clone())),
            (winnable, _) => opposite(winnable),
        };
        let (traps, complete) = info_span!("traps").in_scope(|| match is_unwinnable {
            true => (vec![Trap::at_start(&self.arena(), self.analyzer.budget)], true),
            false => self.traps(&finding, options.all),
        });
        Softlock {
            verdict: finding.verdict,
            route: traps.first().map(|trap| trap.route.clone()).unwrap_or_default(),
            winnable: finding.winnable,
            stuck,
            without_tricks: (!finding.losses.is_empty()).then_some(finding.without_tricks),
            traps,
            complete: options.all.then_some(complete),
            hunted: finding.is_hunted,
            freed_by: if is_unwinnable { info_span!("rescue").in_scope(|| self.rescues()) } else { Vec::new() },
            keys: options
                .keys
                .then(|| info_span!("keys").in_scope(|| keys::demands(graph, self.trust, self.analyzer.budget))),
            fixes: options.fix.then(|| info_span!("fix").in_scope(|| self.fixes(&finding))),
            states: finding.states,
            shortcuts: finding.shortcuts,
            assumptions: graph.assumptions.clone(),
        }
    }

    fn find(&self, all: bool) -> Finding {
        let (graph, budget) = (&self.analyzer.graph, self.analyzer.budget);
        let attempt = |budget: u64| info_span!("prove").in_scope(|| prove(graph, self.tricky, self.trust, budget));
        if self.trust == Trust::Nothing {
            return attempt(budget);
        }
        let first = attempt(budget / FIRST_TRY);
        if first.verdict != Verdict::Unknown {
            return first;
        }
        let hunted = info_span!("hunt").in_scope(|| self.hunt(first, all));
        if hunted.verdict != Verdict::Unknown {
            return hunted;
        }
        let second = attempt(budget);
        let states = hunted.states + second.states;
        Finding { states, ..if second.verdict == Verdict::Unknown { hunted } else { second } }
    }

    fn arena(&self) -> Arena<'_> {
        Arena::new(&self.analyzer.graph, self.tricky, self.trust, self.analyzer.budget)
    }

    /// The graph that `rules` play.
    fn graph(&self, rules: Rules) -> &Graph {
        self.tricky.filter(|_| rules == Rules::Tricks).unwrap_or(&self.analyzer.graph)
    }
}

fn opposite(answer: Answer) -> Answer {
    match answer {
        Answer::Yes => Answer::No,
        Answer::No => Answer::Yes,
        Answer::Unknown => Answer::Unknown,
    }
}
