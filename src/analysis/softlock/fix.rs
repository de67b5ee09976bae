//! Searches for the smallest repairs, and judges the game that each leaves before it is offered.
//!
//! A repair must at least spoil the trap in hand, which is cheap to check. If the game then has another, that one is
//! repaired in turn, breadth first, so the repairs that are offered have as few edits as any that were tried.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Inquiry;
use super::repair::{self, Repair};
use super::verdict::{Depth, Loss, Verdict};
use crate::analysis::{Analyzer, Answer};
use crate::flood::{Bit, Flood, Scenario};
use crate::model::Graph;
use crate::solve::space::{Rules, WinSearch};
use crate::solve::{Budget, Share};

const MOST_EDITS: usize = 4;
/// How many repairs of each kind are offered.
const OFFERED: usize = 3;
/// Once one repair is proved, there is budget for about this many further proofs.
const MORE_PROOFS: u64 = 6;
/// How many unfinished repairs of each kind are carried on with another edit.
const CARRIED: usize = 3;

/// A repair for a softlock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The changes to make, all together.
    pub edits: Vec<Edit>,
    /// With all the edits made: `safe` or `needs_tricks`. Only where no such repair was found, it is `unknown` or the
    /// verdict from before; the game can then still be won, and the route into the first trap no longer loses it.
    pub verdict: Verdict,
}

/// One change to a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edit {
    /// The two locations exchange what they hold. `to` may have been empty.
    #[non_exhaustive]
    Move {
        /// What `from` holds.
        item: String,
        /// The location that it leaves.
        from: String,
        /// The location that it goes to.
        to: String,
        /// What `to` held.
        in_exchange: Option<String>,
    },
    /// A new location, with no rule, that holds one more key.
    #[non_exhaustive]
    AddKey {
        /// The key.
        item: String,
        /// Where the location goes.
        spot: String,
    },
    /// The step also needs this many of an item. So does the way back, if one rule is written for both.
    #[non_exhaustive]
    Guard {
        /// The step's full name.
        step: String,
        /// The item to ask for.
        item: String,
        /// How many of it.
        copies: u32,
        /// Where the step is written.
        file: Option<String>,
        /// The line in `file`, from 1.
        line: Option<usize>,
    },
    /// A new exit, free and one-way.
    #[non_exhaustive]
    WayBack {
        /// The spot where it starts.
        from: String,
        /// The spot where it leads.
        to: String,
    },
    /// A new action, free and at hand everywhere, that leads to the start.
    #[non_exhaustive]
    Warp {
        /// The spot where the game starts.
        to: String,
    },
}

impl Edit {
    /// Those that leave the map alone come first.
    fn rank(&self) -> u8 {
        match self {
            Self::Guard { .. } => 0,
            Self::Move { .. } => 1,
            Self::AddKey { .. } => 2,
            Self::WayBack { .. } => 3,
            Self::Warp { .. } => 4,
        }
    }
}

/// A game with some edits made, and what is still wrong with it.
struct PartialRepair {
    graph: Graph,
    repairs: Vec<Repair>,
    edits: Vec<Edit>,
    loss: Loss,
}

/// What is known of a game with some edits made.
struct Judgement {
    verdict: Verdict,
    /// Shortened.
    loss: Option<Loss>,
    /// Whether it is proved that the game can be won, and that the play which lost it before does so no longer.
    is_better: bool,
}

struct RepairSearch<'a> {
    analyzer: &'a Analyzer,
    /// The verdicts that count as repaired.
    accepted: &'a [Verdict],
    /// What the flood reaches in the game as it is.
    reach: Vec<bool>,
    budget: Budget,
    tried: BTreeSet<Vec<Repair>>,
    fixes: Vec<Fix>,
    /// Single edits that remove the first trap, and are not proved to remove every other.
    partial_fixes: Vec<Fix>,
}

impl Inquiry<'_> {
    pub(super) fn fixes(&self, verdict: Verdict, first: Option<&Loss>) -> Vec<Fix> {
        let at_start = (verdict == Verdict::Unwinnable).then(|| Loss { ways: Vec::new(), wins_by: Rules::Logic });
        let Some(loss) = first.cloned().or(at_start) else { return Vec::new() };
        let accepted = [Verdict::Safe, Verdict::NeedsTricks];
        let accepted = &accepted[..if verdict == Verdict::NeedsTricks { 1 } else { 2 }];
        let (analyzer, budget) = (self.analyzer, Budget::new(Share::ALL_REPAIRS.of(self.budget)));
        let (tried, fixes, partial_fixes) = Default::default();
        let mut search =
            RepairSearch { analyzer, accepted, reach: reach(analyzer), budget, tried, fixes, partial_fixes };
        let mut unfinished =
            vec![PartialRepair { graph: analyzer.graph.clone(), repairs: Vec::new(), edits: Vec::new(), loss }];
        for _ in 0..MOST_EDITS {
            let mut next = Vec::new();
            unfinished.iter().for_each(|partial| search.extend(partial, &mut next));
            unfinished = if search.fixes.is_empty() { next } else { Vec::new() };
        }
        let mut fixes = if search.fixes.is_empty() { search.partial_fixes } else { search.fixes };
        let order = [Verdict::Safe, Verdict::NeedsTricks, Verdict::Unknown];
        let place = |verdict: Verdict| order.iter().position(|&own| own == verdict).unwrap_or(order.len());
        fixes.sort_by_key(|fix| (place(fix.verdict), fix.edits.last().map(Edit::rank)));
        fixes
    }
}

/// For each kind of last edit, the repairs whose next trap lies deepest.
fn most_promising(mut unfinished: Vec<PartialRepair>) -> Vec<PartialRepair> {
    unfinished.sort_by_key(|partial| std::cmp::Reverse(partial.loss.ways.len()));
    let mut kinds = Vec::new();
    unfinished.retain(|partial| {
        let kind = partial.repairs.last().map(std::mem::discriminant);
        kinds.push(kind);
        kinds.iter().filter(|&&other| other == kind).count() <= CARRIED
    });
    unfinished
}

impl RepairSearch<'_> {
    /// Tries each further edit of `partial`.
    fn extend(&mut self, partial: &PartialRepair, next: &mut Vec<PartialRepair>) {
        if self.budget.left() == 0 {
            return;
        }
        let share = self.analyzer.share_for_proof(Share::ONE_REPAIR);
        let repaired = self.analyzer.with_graph(partial.graph.clone());
        let candidates = repaired.inquire(share, |inquiry| repair::candidates(inquiry.system, &partial.loss, share));
        let mut done: Vec<Repair> = Vec::new();
        for repair in candidates.into_iter().filter(|repair| repair.fits(&self.analyzer.graph)) {
            let edit = repair.describe(&partial.graph);
            let has_room = |fixes: &[Fix]| {
                fixes.iter().filter(|fix| fix.edits.last().map(Edit::rank) == Some(edit.rank())).count() < OFFERED
            };
            let repairs = [&partial.repairs[..], &[repair]].concat();
            let mut sorted = repairs.clone();
            sorted.sort_unstable();
            let is_wanted = has_room(&self.fixes) && !done.iter().any(|done| done.is_milder(&repair));
            if !is_wanted || self.budget.left() == 0 || !self.tried.insert(sorted) {
                continue;
            }
            let mut graph = partial.graph.clone();
            repair.apply(&mut graph);
            let edited = self.analyzer.with_graph(graph);
            let before = self.budget.left();
            let Some(Judgement { verdict, loss, is_better }) = self.judge(&edited, &partial.loss, share) else {
                continue;
            };
            // Sealing part of the game off is no repair.
            let keeps_reach = || self.reach.iter().zip(reach(&edited)).all(|(&before, after)| before <= after);
            let fix = Fix { edits: [&partial.edits[..], std::slice::from_ref(&edit)].concat(), verdict };
            if self.accepted.contains(&verdict) {
                if keeps_reach() {
                    self.fixes.push(fix);
                    done.push(repair);
                    // The others will cost about as much to prove as the first.
                    if self.fixes.len() == 1 {
                        let more = Share::MORE_REPAIRS
                            .of(self.analyzer.budget)
                            .max(MORE_PROOFS * (before - self.budget.left()));
                        self.budget = Budget::new(self.budget.left().min(more));
                    }
                }
            } else if self.fixes.is_empty() {
                let last_step = |loss: &Loss| loss.ways.last().map(|way| way.step);
                let is_gone = is_better && loss.as_ref().is_none_or(|loss| last_step(loss) != last_step(&partial.loss));
                if is_gone && partial.edits.is_empty() && has_room(&self.partial_fixes) && keeps_reach() {
                    self.partial_fixes.push(fix.clone());
                }
                next.extend(loss.map(|loss| PartialRepair { graph: edited.graph, repairs, edits: fix.edits, loss }));
                *next = most_promising(std::mem::take(next));
            }
        }
    }

    /// `None` if `old` still loses the game.
    fn judge(&self, edited: &Analyzer, old: &Loss, share: u64) -> Option<Judgement> {
        edited.inquire(share, |inquiry| {
            let system = inquiry.system;
            _ = self.budget.spend(2 * system.graph.steps.len());
            let check = |end| {
                let wins = |budget: &Budget| WinSearch::new(system, old.wins_by).can_win(&end, budget);
                self.budget.within(Share::ONE_STATE.of(share), wins)
            };
            let is_spoilt = system.end_of(&old.ways).map_or(Ok(true), check);
            if is_spoilt == Ok(false) {
                return None;
            }
            let conclusion = inquiry.with_long_proof().find(Depth::Verdict);
            _ = self.budget.spend(conclusion.states as usize);
            let loss = conclusion.losses.first().filter(|_| self.fixes.is_empty()).map(|loss| {
                let mut wins = WinSearch::new(system, loss.wins_by);
                Loss { ways: inquiry.shortened(loss, &mut wins, &self.budget), ..*loss }
            });
            Some(Judgement {
                verdict: conclusion.verdict,
                loss,
                is_better: is_spoilt.is_ok() && conclusion.winnable == Answer::Yes,
            })
        })
    }
}

/// For each spot and then each location of the game as it was written, whether the flood reaches it in logic.
fn reach(analyzer: &Analyzer) -> Vec<bool> {
    let (graph, flood) = (&analyzer.graph, Flood::run(analyzer.compiled(), &Bit, &Scenario::fresh(true)));
    let visited = graph.locations.indices().map(|location| flood.visited(location));
    graph.spots.indices().map(|spot| flood.reached(spot)).chain(visited).collect()
}
