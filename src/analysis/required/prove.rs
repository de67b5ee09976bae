//! Settles what the flood left open: a winning route proves a thing optional, and an exhausted search proves it required.
//!
//! The first route keeps clear of every item that it can, and is then replayed under each open what-if. Those that it
//! fails get a search of their own, which mends that route rather than starting afresh.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use tracing::{debug, info_span};

use super::question::{Question, Supply};
use super::work::Search;
use crate::analysis::{Analyzer, Answer};
use crate::model::{Graph, StepId};
use crate::play::{Play, State, WhatIf};
use crate::solve::find::{Atlas, Outcome, Quest};

/// Searches that run side by side. It is fixed, so that the routes found do not depend on the number of threads.
const BATCH: usize = 16;
/// With this many questions open, a fresh route is likely to be cheaper than mending the first for each.
const MANY: usize = 128;

/// A question, and how far it has been settled. For an item, it is the lowest cap that has not been refuted.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub question: Question,
    /// `No` only for a location, since an item goes on to the next cap.
    pub wins: Answer,
    /// For an item, the fewest copies that any route has won with.
    pub enough: u32,
    searched: bool,
}

impl Case {
    pub fn new(question: Question) -> Self {
        Self { question, wins: Answer::Unknown, enough: u32::MAX, searched: false }
    }

    /// Takes in a proof that the question cannot be won.
    pub fn refute(&mut self) {
        match &mut self.question {
            Question::AtMost(_, copies) => {
                *copies += 1;
                (self.wins, self.searched) =
                    (if self.enough <= *copies { Answer::Yes } else { Answer::Unknown }, false);
            }
            Question::Empty(_) => self.wins = Answer::No,
        }
    }
}

/// A winning route, and the questions that it answers.
pub struct Proof {
    pub what_if: WhatIf,
    pub steps: Vec<StepId>,
    pub answers: Vec<Question>,
}

pub struct Prover<'a> {
    pub analyzer: &'a Analyzer,
    pub supply: &'a Supply,
    pub spent_first: &'a [u32],
    pub cases: Vec<Case>,
    pub proofs: Vec<Proof>,
    pub searches: Vec<Search>,
}

impl Prover<'_> {
    /// Returns whether the game can be won as it is, and takes in all that the first route shows.
    pub fn win(&mut self) -> Answer {
        let mut budget = self.analyzer.first_budget();
        let mut open = self.open();
        loop {
            let (needed, shunned) = (self.steps_for(Answer::No), self.steps_for(Answer::Unknown));
            let (outcome, search) = self.search(None, &needed, &shunned, &[], budget);
            let (wins, is_first) = (search.wins, self.proofs.is_empty());
            budget = search.states.saturating_mul(2).min(budget);
            self.searches.push(search);
            let Outcome::Wins(steps) = outcome else { return if is_first { wins } else { Answer::Yes } };
            self.learn(self.played(&steps));
            // Another route that keeps clear of what this one took may answer many at once.
            let before = std::mem::replace(&mut open, self.open());
            if open < MANY || before - open < MANY / 4 {
                self.replay_under_each(&steps);
                return Answer::Yes;
            }
        }
    }

    fn open(&self) -> usize {
        self.cases.iter().filter(|case| case.wins == Answer::Unknown).count()
    }

    /// Searches for each open question in turn, with the first route as a guide.
    pub fn settle_the_rest(&mut self) {
        // A detour is simplest if it keeps to what the guide collects.
        let mut unguided = FixedBitSet::with_capacity(self.analyzer.graph.steps.len());
        unguided.insert_range(..);
        self.proofs[0].steps.iter().for_each(|step| unguided.remove(step.index()));
        loop {
            let next = |&index: &usize| self.cases[index].wins == Answer::Unknown && !self.cases[index].searched;
            let batch: Vec<usize> = (0..self.cases.len()).filter(next).take(BATCH).collect();
            if batch.is_empty() {
                return;
            }
            let needed = self.steps_for(Answer::No);
            let search = |&index: &usize| {
                let (question, guide) = (Some(self.cases[index].question), &self.proofs[0].steps);
                let (outcome, search) = self.search(question, &needed, &unguided, guide, self.analyzer.budget);
                let played = if let Outcome::Wins(steps) = &outcome { self.played(steps) } else { None };
                (outcome, search, played)
            };
            // Searches differ a hundredfold in length, so each is a job of its own.
            let outcomes: Vec<_> = batch.par_iter().with_max_len(1).map(search).collect();
            for (index, (outcome, search, played)) in batch.into_iter().zip(outcomes) {
                self.searches.push(search);
                let case = &mut self.cases[index];
                case.searched = true;
                match outcome {
                    Outcome::Wins(steps) => {
                        self.learn(played);
                        let case = &mut self.cases[index];
                        if std::mem::replace(&mut case.wins, Answer::Yes) == Answer::Unknown {
                            self.proofs.push(Proof {
                                what_if: case.question.what_if(),
                                steps,
                                answers: vec![case.question],
                            });
                        }
                    }
                    Outcome::Impossible => case.refute(),
                    Outcome::Unknown => {}
                }
            }
        }
    }

    fn search(
        &self,
        question: Option<Question>,
        needed: &FixedBitSet,
        shunned: &FixedBitSet,
        guide: &[StepId],
        budget: u64,
    ) -> (Outcome, Search) {
        let what_if = &question.map(Question::what_if).unwrap_or_default();
        let (analyzer, graph) = (self.analyzer, &self.analyzer.graph);
        let item = what_if.at_most.first().map(|&(item, copies)| (&graph.items[item].name, copies));
        let location = what_if.empty.first().map(|&location| &graph.locations[location].name);
        let _span = tracing::debug_span!("search", ?item, ?location).entered();
        let mut quest = Quest::new(analyzer.compiled(), analyzer.atlas(), what_if);
        (quest.spent_first, quest.needed, quest.shunned) = (self.spent_first, Some(needed), Some(shunned));
        quest.guide = guide;
        let (outcome, states) = quest.settle_and_count(&analyzer.lanes, budget);
        let outcome = match outcome {
            // The search runs on the folded graph. A proof has to hold in the one that was written.
            Outcome::Wins(steps) => {
                replay(graph, what_if, &steps).map_or(Outcome::Unknown, |(steps, _)| Outcome::Wins(steps))
            }
            other => other,
        };
        let wins = match outcome {
            Outcome::Wins(_) => Answer::Yes,
            Outcome::Impossible => Answer::No,
            Outcome::Unknown => Answer::Unknown,
        };
        (outcome, Search { question, wins, states })
    }

    /// The steps that give the items without which the answer is `wins`.
    fn steps_for(&self, wins: Answer) -> FixedBitSet {
        let graph = &self.analyzer.compiled().graph;
        let mut items = FixedBitSet::with_capacity(graph.items.len());
        items.extend(self.cases.iter().filter_map(|case| match case.question {
            Question::AtMost(item, copies) => {
                (wins == if copies > 0 { Answer::No } else { case.wins }).then(|| item.index())
            }
            Question::Empty(_) => None,
        }));
        let gives_one = |&&step: &&StepId| Atlas::items_given(graph, step).any(|item| items.contains(item.index()));
        let mut steps = FixedBitSet::with_capacity(graph.steps.len());
        steps.extend(self.analyzer.atlas().collecting.iter().filter(gives_one).map(|step| step.index()));
        steps
    }

    fn played(&self, steps: &[StepId]) -> Option<(Vec<StepId>, State)> {
        replay(&self.analyzer.compiled().graph, &WhatIf::default(), steps)
    }

    /// Answers the open questions about things that a route leaves alone, or that make no difference.
    fn learn(&mut self, played: Option<(Vec<StepId>, State)>) {
        let (compiled, supply) = (self.analyzer.compiled(), self.supply);
        let graph = &compiled.graph;
        if let Some((steps, end)) = played {
            let held = |item| graph.start.held.iter().filter(|held| held.0 == item).map(|held| held.1).sum::<u32>();
            for case in &mut self.cases {
                if let Question::AtMost(item, _) = case.question {
                    case.enough = case.enough.min(end.counts[item] - held(item));
                }
            }
            let untouched = self.close(|case| match case.question {
                Question::AtMost(_, copies) => case.enough <= copies,
                Question::Empty(location) => !end.flag(graph.locations[location].flag),
            });
            self.keep(Proof { what_if: WhatIf::default(), steps: steps.clone(), answers: untouched });
            let harmless = self.close(|case| supply.is_harmless(compiled, case.question));
            let mut what_if = WhatIf::default();
            for one in harmless.iter().map(|question| question.what_if()) {
                what_if.at_most.extend(one.at_most);
                what_if.empty.extend(one.empty);
            }
            self.keep(Proof { what_if, steps, answers: harmless });
        }
    }

    fn replay_under_each(&mut self, steps: &[StepId]) {
        let _span = info_span!("replay").entered();
        let graph = &self.analyzer.compiled().graph;
        let proofs: Vec<Proof> = (self.cases.par_iter_mut().filter(|case| case.wins == Answer::Unknown))
            .filter_map(|case| {
                let what_if = case.question.what_if();
                let (steps, _) = replay(graph, &what_if, steps)?;
                case.wins = Answer::Yes;
                Some(Proof { what_if, steps, answers: vec![case.question] })
            })
            .collect();
        self.proofs.extend(proofs);
        debug!(steps = steps.len(), open = self.open());
    }

    /// Marks as won the open cases that `wins` accepts, and returns their questions.
    fn close(&mut self, wins: impl Fn(&Case) -> bool) -> Vec<Question> {
        let won = self.cases.iter_mut().filter(|case| case.wins == Answer::Unknown && wins(case));
        won.map(|case| {
            case.wins = Answer::Yes;
            case.question
        })
        .collect()
    }

    /// The first proof is kept even if it answers nothing, since it shows that the game can be won.
    fn keep(&mut self, proof: Proof) {
        if self.proofs.is_empty() || !proof.answers.is_empty() {
            self.proofs.push(proof);
        }
    }
}

/// Follows `steps` to the first win, passing over any pickup that cannot be taken. Returns the steps that were taken.
fn replay(graph: &Graph, what_if: &WhatIf, steps: &[StepId]) -> Option<(Vec<StepId>, State)> {
    let play = Play::new(graph, what_if);
    let (mut state, mut taken) = (play.start(), Vec::with_capacity(steps.len()));
    for &id in steps {
        if play.wins(&state) {
            break;
        }
        if play.passes_over(&state, id) {
            continue;
        }
        play.take(&mut state, id).ok()?;
        taken.push(id);
    }
    play.wins(&state).then_some((taken, state))
}
