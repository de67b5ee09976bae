//! Puts the searches in logic and with tricks together into a verdict.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::proof::{Arena, Exhausted, Explorer, Rules, Shortcuts, Stance, Trust, Way, with_tricks};
use crate::analysis::Answer;
use crate::model::Graph;

/// What can become of a player who may use every trick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every state that they can reach can be won in logic.
    Safe,
    /// Every state that they can reach can be won, but some only with tricks.
    NeedsTricks,
    /// They can reach a state that cannot be won, even with tricks.
    Softlock,
    /// The start cannot be won in logic.
    Unwinnable,
    /// The budget ran out, which shows nothing.
    Unknown,
}

/// A play that ends in a state from which `stance` cannot win.
#[derive(Clone, Debug)]
pub struct Loss {
    pub stance: Stance,
    pub ways: Vec<Way>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    pub winnable: Answer,
    /// At most one, except from a hunt for all.
    pub losses: Vec<Loss>,
    pub is_hunted: bool,
    /// Whether a loss can be reached in logic.
    pub without_tricks: Answer,
    pub states: u64,
    pub shortcuts: Shortcuts,
}

/// The verdict on a graph whose items are all placed, by proof alone: it does not hunt. Each of at most four searches
/// may look at `budget` states. A small graph is not even compiled. Also returns how many states they looked at.
pub fn verdict(graph: &Graph, budget: u64) -> (Verdict, u64) {
    let finding = prove(graph, with_tricks(graph).as_ref(), Trust::All, budget);
    (finding.verdict, finding.states)
}

pub fn prove(graph: &Graph, tricky: Option<&Graph>, trust: Trust, budget: u64) -> Finding {
    let arena = Arena::new(graph, tricky, trust, budget);
    let (verdict, winnable, without_tricks) = (Verdict::Unknown, Answer::Unknown, Answer::Unknown);
    let finding = Finding {
        verdict,
        winnable,
        losses: Vec::new(),
        is_hunted: false,
        without_tricks,
        states: 0,
        shortcuts: Shortcuts::default(),
    };
    let mut prover = Prover { arena: &arena, budget, finding };
    match prover.judge() {
        Ok(verdict) => Finding { verdict, shortcuts: arena.shortcuts.get(), ..prover.finding },
        Err(Unreachable) if trust == Trust::All => prove(graph, tricky, Trust::NotGoalItems, budget),
        Err(Unreachable) => prover.finding,
    }
}

/// A trap was found that a player could come to only by way of a win, since the items of the goal were collected early.
struct Unreachable;

enum Search {
    Lost(Loss),
    NeverLost,
    Exhausted,
}

struct Prover<'a> {
    arena: &'a Arena<'a>,
    budget: u64,
    finding: Finding,
}

impl Prover<'_> {
    fn judge(&mut self) -> Result<Verdict, Unreachable> {
        let mut logic = Explorer::new(self.arena, Stance::LOGIC);
        let start = &self.arena.start;
        let Some(is_winnable) = self.metered(|| logic.can_win_from(start)) else { return Ok(Verdict::Unknown) };
        self.finding.winnable = if is_winnable { Answer::Yes } else { Answer::No };
        if !is_winnable {
            return Ok(Verdict::Unwinnable);
        }
        let in_logic = self.search(logic)?;
        if self.arena.tricky.is_none() {
            return Ok(self.conclude(in_logic, Verdict::Softlock));
        }
        let for_good = Stance { errs_by: Rules::Logic, wins_by: Rules::Tricks };
        let mut tricks = Explorer::new(self.arena, Stance::TRICKS);
        if let Search::Lost(Loss { ways, .. }) = &in_logic
            && let Some(end) = self.arena.end_of(ways)
            && self.metered(|| tricks.can_win_from(&end)) == Some(false)
        {
            return Ok(self.conclude(Search::Lost(Loss { stance: for_good, ways: ways.clone() }), Verdict::Softlock));
        }
        Ok(match (self.search(tricks)?, in_logic) {
            (Search::Exhausted, _) => Verdict::Unknown,
            (Search::NeverLost, lost @ Search::Lost(_)) => self.conclude(lost, Verdict::NeedsTricks),
            (Search::NeverLost, in_logic) => {
                let stranded =
                    self.search(Explorer::new(self.arena, Stance { errs_by: Rules::Tricks, wins_by: Rules::Logic }))?;
                if matches!(in_logic, Search::NeverLost) {
                    self.finding.without_tricks = Answer::No;
                }
                self.conclude(stranded, Verdict::NeedsTricks)
            }
            (lost @ Search::Lost(_), in_logic) => {
                let plainly = match in_logic {
                    Search::NeverLost => Search::NeverLost,
                    _ => self.search(Explorer::new(self.arena, for_good))?,
                };
                if matches!(plainly, Search::NeverLost) {
                    self.finding.without_tricks = Answer::No;
                }
                self.conclude(if matches!(plainly, Search::Lost(_)) { plainly } else { lost }, Verdict::Softlock)
            }
        })
    }

    fn conclude(&mut self, search: Search, if_lost: Verdict) -> Verdict {
        match search {
            Search::NeverLost => Verdict::Safe,
            Search::Exhausted => Verdict::Unknown,
            Search::Lost(loss) => {
                if loss.ways.iter().all(|way| way.rules == Rules::Logic) {
                    self.finding.without_tricks = Answer::Yes;
                }
                self.finding.losses.push(loss);
                if_lost
            }
        }
    }

    fn search(&mut self, mut explorer: Explorer<'_>) -> Result<Search, Unreachable> {
        let stance = explorer.stance;
        match self.metered(|| explorer.each_loss(|explorer, path| explorer.retrace(path).map(ControlFlow::Break))) {
            None => Ok(Search::Exhausted),
            Some(None) => Ok(Search::NeverLost),
            Some(Some(ways)) => ways.map(|ways| Search::Lost(Loss { stance, ways })).ok_or(Unreachable),
        }
    }

    /// Gives `work` a budget of its own.
    fn metered<T>(&mut self, work: impl FnOnce() -> Result<T, Exhausted>) -> Option<T> {
        self.arena.set_budget(self.budget);
        let outcome = work().ok();
        self.finding.states += self.budget - self.arena.left();
        outcome
    }
}
