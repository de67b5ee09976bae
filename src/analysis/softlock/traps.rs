//! Turns the plays that lose into the traps of an answer.

use std::ops::ControlFlow;

use super::proof::{Arena, Exhausted, Explorer, Rules, Stance, Way};
use super::shorten::{self, Judge};
use super::verdict::{Finding, Loss, Verdict};
use super::{Inquiry, Trap};
use crate::analysis::Answer;
use crate::model::StepId;
use crate::play::State;

/// Shortening a trap and explaining it each get this fraction of the budget.
const POLISH: u64 = 8;
/// The search for the shortest way in gets this fraction.
const SHORTEST: u64 = 4;
/// How many steps back a hunted trap is followed, while a search shows that the game was lost already.
const STEPS_BACK: usize = 4;

impl Inquiry<'_> {
    /// Also says whether there is one for every step that can lose the game.
    pub(super) fn traps(&self, finding: &Finding, all: bool) -> (Vec<Trap>, bool) {
        let Some(first) = finding.losses.first() else { return (Vec::new(), finding.verdict == Verdict::Safe) };
        let arena = self.arena();
        if finding.is_hunted {
            let mut traps: Vec<Trap> =
                finding.losses.iter().map(|loss| self.hunted_trap(&arena, loss.ways.clone())).collect();
            let mut last_steps = hashbrown::HashSet::new();
            traps.retain(|trap| last_steps.insert(trap.route.steps().last().cloned()));
            return (traps, false);
        }
        let wins_by = if finding.verdict == Verdict::Softlock { Rules::Tricks } else { Rules::Logic };
        let mut plays: Vec<(Vec<Way>, bool)> = vec![self.shortest_play(&arena, first)];
        let mut complete = true;
        // Traps that need no trick come first.
        for errs_by in
            [Rules::Logic, Rules::Tricks].into_iter().take(1 + usize::from(arena.tricky.is_some())).filter(|_| all)
        {
            complete = self.add_others(&arena, Stance { errs_by, wins_by }, &mut plays);
        }
        let tell = |(ways, shortest): (Vec<Way>, bool)| Trap {
            shortest,
            winnable_before: Answer::Yes,
            ..Trap::new(&arena, wins_by, &ways, self.analyzer.budget / POLISH)
        };
        (plays.into_iter().map(tell).collect(), complete)
    }

    /// Also says whether it is proved shortest.
    fn shortest_play(&self, arena: &Arena<'_>, loss: &Loss) -> (Vec<Way>, bool) {
        let mut explorer = Explorer::new(arena, loss.stance);
        let is_lost = &mut |state: &State| Ok(!explorer.can_win_from(state)?);
        let mut ways = loss.ways.clone();
        self.tighten(arena, &mut ways, is_lost);
        arena.set_budget(self.analyzer.budget / SHORTEST);
        let mut found = Vec::new();
        let searched = shorten::shortest(arena, loss.stance.errs_by, (1, ways.len() - 1), is_lost, &mut found);
        (found.pop().unwrap_or(ways), searched.is_ok())
    }

    /// Drops detours for as long as the budget lasts. The play loses at its last step before and after.
    fn tighten(&self, arena: &Arena<'_>, ways: &mut Vec<Way>, is_lost: &mut Judge<'_>) {
        let mut shorter = ways.clone();
        arena.set_budget(self.analyzer.budget / POLISH);
        _ = shorten::drop_detours(arena, &mut shorter, is_lost);
        arena.set_budget(self.analyzer.budget);
        if shorten::cut(arena, &mut shorter, is_lost).is_ok() {
            *ways = shorter;
        }
    }

    /// Adds a play for each losing step that has none yet, and says whether none can have been missed.
    fn add_others(&self, arena: &Arena<'_>, stance: Stance, plays: &mut Vec<(Vec<Way>, bool)>) -> bool {
        let mut add = |ways: Vec<Way>, is_shortest: bool| {
            if plays.iter().all(|(known, _)| last_step(known) != last_step(&ways)) {
                plays.push((ways, is_shortest));
            }
        };
        let mut explorer = Explorer::new(arena, stance);
        let mut found = Vec::new();
        // This is two searches in one: for the plays, and for a win from each state of them.
        arena.set_budget(self.analyzer.budget.saturating_mul(2));
        let is_lost = &mut |state: &State| Ok(!explorer.can_win_from(state)?);
        let is_complete =
            shorten::shortest(arena, stance.errs_by, (usize::MAX, usize::MAX), is_lost, &mut found).is_ok();
        let mut steps: Vec<Option<StepId>> = found.iter().map(|ways| last_step(ways)).collect();
        found.drain(..).for_each(|ways| add(ways, true));
        if is_complete {
            return true;
        }
        // The shortcuts get much further, but may pass over a losing step for another that leads to the same trap.
        arena.set_budget(self.analyzer.budget);
        let _: Result<Option<()>, Exhausted> = explorer.each_loss(|explorer, path| {
            let step = path.last().map(|&(node, link)| explorer.nodes[node].links[link].way.step);
            if !steps.contains(&step) {
                steps.push(step);
                found.extend(explorer.retrace(path)?);
            }
            Ok(ControlFlow::Continue(()))
        });
        for mut ways in found {
            self.tighten(arena, &mut ways, &mut |state| Ok(!explorer.can_win_from(state)?));
            add(ways, false);
        }
        false
    }

    fn hunted_trap(&self, arena: &Arena<'_>, mut ways: Vec<Way>) -> Trap {
        let is_lost = &mut |state: &State| arena.is_doomed(state);
        self.tighten(arena, &mut ways, is_lost);
        let mut winnable_before = Answer::Unknown;
        for _ in 0..STEPS_BACK {
            let Some(before) = ways.split_last().and_then(|(_, earlier)| arena.end_of(earlier)) else { break };
            let mut graph = self.graph(Rules::Tricks).clone();
            before.become_start(&mut graph);
            match self.is_winnable(graph) {
                Answer::No => _ = ways.pop(),
                answer => {
                    winnable_before = answer;
                    break;
                }
            }
        }
        Trap { winnable_before, ..Trap::new(arena, Rules::Tricks, &ways, self.analyzer.budget / POLISH) }
    }
}

fn last_step(ways: &[Way]) -> Option<StepId> {
    ways.last().map(|way| way.step)
}
