//! Searches for the smallest repairs, and proves each before it is offered.
//!
//! A repair must at least spoil the trap in hand, which is cheap to check. If the game then has another, that one is
//! repaired in turn, breadth first, so the repairs that are offered have as few edits as any that were tried.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Inquiry;
use super::proof::{Arena, Explorer, Stance, Trust, with_tricks};
use super::repair::{self, Repair};
use super::shorten;
use super::verdict::{Finding, Loss, Verdict, prove};
use crate::analysis::Analyzer;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::Graph;

const MOST_EDITS: usize = 4;
/// How many repairs of each kind are offered.
const OFFERED: usize = 3;
/// How many unfinished repairs of each kind are carried on with another edit.
const CARRIED: usize = 3;
/// One proof gets this fraction of the budget, and all together this many budgets.
const SHARE: u64 = 4;

/// A repair for a softlock.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The changes to make, all together.
    pub edits: Vec<Edit>,
    /// With all the edits made: `safe` or `needs_tricks`.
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
}

impl Edit {
    /// Those that leave the map alone come first.
    fn rank(&self) -> u8 {
        match self {
            Self::Guard { .. } => 0,
            Self::Move { .. } => 1,
            Self::AddKey { .. } => 2,
            Self::WayBack { .. } => 3,
        }
    }
}

/// A game with some edits made, and what is still wrong with it.
struct Draft {
    graph: Graph,
    repairs: Vec<Repair>,
    edits: Vec<Edit>,
    loss: Loss,
}

struct Mender<'a> {
    analyzer: &'a Analyzer,
    /// The verdicts that count as repaired.
    accepted: &'a [Verdict],
    /// What the flood reaches in the game as it is.
    reach: Vec<bool>,
    left: u64,
    tried: BTreeSet<Vec<Repair>>,
}

impl Inquiry<'_> {
    pub(super) fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        let analyzer = self.analyzer;
        let Some(loss) = loss_of(finding).filter(|_| !finding.is_hunted) else { return Vec::new() };
        let accepted = [Verdict::Safe, Verdict::NeedsTricks];
        let accepted = &accepted[..if finding.verdict == Verdict::NeedsTricks { 1 } else { 2 }];
        let left = analyzer.budget.saturating_mul(SHARE);
        let mut mender = Mender { analyzer, accepted, reach: reach(analyzer), left, tried: BTreeSet::new() };
        let mut drafts = vec![Draft { graph: analyzer.graph.clone(), repairs: Vec::new(), edits: Vec::new(), loss }];
        for _ in 0..MOST_EDITS {
            let (mut fixes, mut next): (Vec<Fix>, Vec<Draft>) = Default::default();
            drafts.iter().for_each(|draft| mender.extend(draft, &mut fixes, &mut next));
            if !fixes.is_empty() {
                fixes.sort_by_key(|fix| (fix.verdict != Verdict::Safe, fix.edits.last().map(Edit::rank)));
                return fixes;
            }
            drafts = most_promising(next);
        }
        Vec::new()
    }
}

fn loss_of(finding: &Finding) -> Option<Loss> {
    let at_start = (finding.verdict == Verdict::Unwinnable).then(|| Loss { stance: Stance::LOGIC, ways: Vec::new() });
    finding.losses.first().cloned().or(at_start)
}

/// For each kind of last edit, the drafts whose next trap lies deepest.
fn most_promising(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.loss.ways.len()));
    let mut kinds = Vec::new();
    drafts.retain(|draft| {
        let kind = draft.repairs.last().map(std::mem::discriminant);
        kinds.push(kind);
        kinds.iter().filter(|&&other| other == kind).count() <= CARRIED
    });
    drafts
}

impl Mender<'_> {
    /// Tries each further edit of `draft`.
    fn extend(&mut self, draft: &Draft, fixes: &mut Vec<Fix>, next: &mut Vec<Draft>) {
        let share = self.analyzer.budget / SHARE;
        let tricky = with_tricks(&draft.graph);
        let arena = Arena::new(&draft.graph, tricky.as_ref(), Trust::All, share);
        let mut done: Vec<Repair> = Vec::new();
        let (written, candidates) = (&self.analyzer.graph, repair::candidates(&arena, &draft.loss, share));
        for repair in candidates.into_iter().filter(|repair| repair.fits(written)) {
            let edit = repair.describe(&draft.graph);
            let is_like =
                |fix: &&Fix| fix.edits.last().map(std::mem::discriminant) == Some(std::mem::discriminant(&edit));
            let repairs = [&draft.repairs[..], &[repair]].concat();
            let mut sorted = repairs.clone();
            sorted.sort_unstable();
            let is_wanted =
                fixes.iter().filter(is_like).count() < OFFERED && !done.iter().any(|done| done.is_milder(&repair));
            if !is_wanted || self.left == 0 || !self.tried.insert(sorted) {
                continue;
            }
            let mut graph = draft.graph.clone();
            repair.apply(&mut graph);
            let Some(finding) = self.judge(&graph, &draft.loss, share) else { continue };
            let edits = [&draft.edits[..], &[edit]].concat();
            if self.accepted.contains(&finding.verdict) {
                // Sealing part of the game off is no repair.
                let reach = reach(&self.analyzer.with_graph(graph));
                if self.reach.iter().zip(reach).all(|(&before, after)| before <= after) {
                    fixes.push(Fix { edits, verdict: finding.verdict });
                    done.push(repair);
                }
            } else if let Some(loss) = finding.losses.into_iter().next().filter(|_| fixes.is_empty()) {
                next.push(Draft { graph, repairs, edits, loss });
                *next = most_promising(std::mem::take(next));
            }
        }
    }

    /// The finding for an edited graph, with its loss shortened, unless `old` still loses it.
    fn judge(&mut self, graph: &Graph, old: &Loss, budget: u64) -> Option<Finding> {
        let tricky = with_tricks(graph);
        let arena = Arena::new(graph, tricky.as_ref(), Trust::All, budget);
        let is_spoilt =
            arena.end_of(&old.ways).is_none_or(|end| Explorer::new(&arena, old.stance).can_win_from(&end) == Ok(true));
        let mut finding = is_spoilt.then(|| prove(graph, tricky.as_ref(), Trust::All, budget));
        for loss in finding.iter_mut().flat_map(|finding| &mut finding.losses) {
            let mut explorer = Explorer::new(&arena, loss.stance);
            _ = shorten::drop_detours(&arena, &mut loss.ways, &mut |state| Ok(!explorer.can_win_from(state)?));
        }
        let spent =
            graph.steps.len() as u64 + budget - arena.left() + finding.as_ref().map_or(0, |finding| finding.states);
        self.left = self.left.saturating_sub(spent);
        finding
    }
}

/// For each spot and then each location of the game as it was written, whether the flood reaches it in logic.
fn reach(analyzer: &Analyzer) -> Vec<bool> {
    let (graph, flood) = (&analyzer.graph, Flood::run(analyzer.compiled(), &Bit, &Scenario::fresh(true)));
    let visited = graph.locations.indices().map(|location| flood.visited(location));
    graph.spots.indices().map(|spot| flood.reached(spot)).chain(visited).collect()
}
