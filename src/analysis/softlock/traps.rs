//! Turns the plays that lose into the traps of an answer.

use super::remains::Remains;
use super::trap::Saving;
use super::verdict::{Conclusion, Loss, Verdict};
use super::{Inquiry, Trap};
use crate::analysis::Answer;
use crate::model::StepId;
use crate::play::State;
use crate::solve::space::{Rules, TrapSearch, Way, WinSearch, cut, drop_detours};
use crate::solve::{Budget, Share};

/// A play that loses, and what is known of it.
pub struct LosingPlay {
    pub ways: Vec<Way>,
    pub is_shortest: bool,
    pub winnable_before: Answer,
}

impl Inquiry<'_> {
    /// Ruined saves come first, and then traps that take no trick. Also says whether there is one for every step that can
    /// lose the game.
    pub(super) fn traps(&self, conclusion: &Conclusion, all: bool) -> (Vec<(Loss, Trap)>, bool) {
        let (Some(first), Verdict::Softlock | Verdict::NeedsTricks) = (conclusion.losses.first(), conclusion.verdict)
        else {
            return (Vec::new(), conclusion.verdict == Verdict::Safe);
        };
        let (system, wins_by) = (self.system, first.wins_by);
        let wants_more = all || !system.graph.saves.is_empty();
        let mut wins = WinSearch::new(system, wins_by);
        let errs_by = if first.errs_by() == Rules::Logic { Rules::Logic } else { Rules::AnyTrick };
        let budget = Budget::new(self.budget.saturating_mul(conclusion.losses.len() as u64));
        let can_save = |loss: &&Loss| {
            let remains = |end| Remains::after(system, wins_by, &end, Share::POLISH.of(self.budget));
            !system.graph.saves.is_empty() && system.end_of(&loss.ways).is_some_and(|end| remains(end).can_save)
        };
        let mut rivals: Vec<&Loss> = conclusion.losses.iter().collect();
        if !all {
            rivals = vec![conclusion.losses.iter().find(can_save).unwrap_or(first)];
            if rivals[0].errs_by() > errs_by {
                rivals.insert(0, first);
            }
        }
        let mut others: Vec<Vec<Way>> =
            rivals.into_iter().map(|loss| self.shortened(loss, &mut wins, &budget)).collect();
        others.sort_by_key(|ways| (ways.iter().any(|way| way.rules > errs_by), ways.len()));
        // A game that had to be hunted through has far too many states to list.
        let can_list = conclusion.winnable == Answer::Yes && !(conclusion.is_hunted && self.is_large());
        // The shortest may be a mere dead end where this was a ruined save, so it stays in the running.
        let nearest = if wants_more { others[0].clone() } else { others.remove(0) };
        let mut plays = vec![self.shortest(nearest, errs_by, can_list, &mut wins)];
        let mut complete = false;
        if wants_more {
            for errs_by in [Rules::Logic, Rules::AnyTrick].into_iter().filter(|_| can_list) {
                if errs_by == Rules::Logic || system.narrowed(errs_by) > Rules::Logic {
                    let budget = if all { Share::ALL_TRAPS } else { Share::SHORTEST }.of(self.budget);
                    let mut found = Vec::new();
                    let search = TrapSearch { errs_by, most: usize::MAX, longest: usize::MAX };
                    complete = search.run(&mut wins, &mut found, &Budget::new(budget)).is_ok();
                    plays.extend(found.into_iter().map(|ways| LosingPlay {
                        ways,
                        is_shortest: true,
                        winnable_before: Answer::Yes,
                    }));
                }
            }
            others.retain(|ways| !complete && plays.iter().all(|play| play.ways.last() != ways.last()));
            plays.extend(others.into_iter().map(|ways| self.ended_at_loss(ways, wins_by)));
        }
        let mut last_steps: hashbrown::HashSet<Option<StepId>> = hashbrown::HashSet::new();
        plays.retain(|play| last_steps.insert(play.ways.last().map(|way| way.step)));
        let tell = |play: LosingPlay| {
            let trap = Trap::new(system, wins_by, &play, Share::POLISH.of(self.budget));
            (Loss { ways: play.ways, wins_by }, trap)
        };
        let mut traps: Vec<(Loss, Trap)> = plays.into_iter().map(tell).collect();
        traps.sort_by_key(|(_, trap)| trap.saving != Some(Saving::Ruined));
        traps.truncate(if all { usize::MAX } else { 1 });
        (traps, complete)
    }

    /// Whether the budget is too small to walk through the game more than a few hundred times.
    pub(super) fn is_large(&self) -> bool {
        self.system.graph.steps.len() as u64 * 512 > self.budget
    }

    /// Drops detours for as long as the budget lasts.
    pub(super) fn shortened(&self, loss: &Loss, wins: &mut WinSearch<'_>, budget: &Budget) -> Vec<Way> {
        let (system, mut ways) = (self.system, loss.ways.clone());
        let flood_loses = |state: &State, budget: &Budget| system.flood_loses(state, loss.wins_by, budget);
        // In a large game it is hard to show that a state wins, and that is not needed where the flood sees the trap.
        let by_flood = self.is_large()
            && system.end_of(&ways).is_some_and(|end| flood_loses(&end, &Budget::new(self.budget)) == Ok(true));
        let is_lost = &mut |state: &State, budget: &Budget| match by_flood {
            true => flood_loses(state, budget),
            false => wins.can_win(state, budget).map(|wins| !wins),
        };
        for pass in [cut, drop_detours, cut] {
            _ = budget.within(Share::POLISH.of(self.budget), |budget| pass(system, &mut ways, is_lost, budget));
        }
        ways
    }

    /// The shortest play that loses, if the budget allows, and otherwise `ways`.
    fn shortest(&self, ways: Vec<Way>, errs_by: Rules, can_list: bool, wins: &mut WinSearch<'_>) -> LosingPlay {
        let (mut found, budget) = (Vec::new(), Budget::new(Share::SHORTEST.of(self.budget)));
        let search = TrapSearch { errs_by, most: 1, longest: ways.len().saturating_sub(1) };
        if can_list && search.run(wins, &mut found, &budget).is_ok() {
            return LosingPlay { ways: found.pop().unwrap_or(ways), is_shortest: true, winnable_before: Answer::Yes };
        }
        self.ended_at_loss(ways, wins.rules)
    }

    /// Ends `ways` at the first step after which the solver proves them lost.
    fn ended_at_loss(&self, mut ways: Vec<Way>, wins_by: Rules) -> LosingPlay {
        let (mut winnable_before, budget) = (Answer::Unknown, self.budget_for(Share::ALL_TRIALS));
        let is_lost = &mut |state: &State, _: &Budget| {
            let mut graph = self.system.mixed(wins_by);
            state.become_start(&mut graph);
            let winnable = self.is_winnable(graph, Share::TRIAL, &budget);
            // The last state that is not lost is the one before the end.
            if winnable != Answer::No {
                winnable_before = winnable;
            }
            Ok(winnable == Answer::No)
        };
        let is_cut = cut(self.system, &mut ways, is_lost, &Budget::new(self.budget)).is_ok();
        if !is_cut || ways.len() == 1 {
            let from_start = || self.is_winnable(self.system.mixed(wins_by), Share::TRIAL, &budget);
            winnable_before = if is_cut { from_start() } else { Answer::Unknown };
        }
        LosingPlay { ways, is_shortest: false, winnable_before }
    }
}
