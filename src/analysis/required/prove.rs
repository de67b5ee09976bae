//! Settles what the flood left open: a winning route proves a thing optional, and an exhausted search proves it required.
//!
//! A search costs far more than a replay, so each route found is replayed under every open what-if before the next search.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use tracing::{debug, info_span};

use super::question::{Question, Supply};
use crate::analysis::{Analyzer, Answer};
use crate::model::{Graph, StepId};
use crate::play::{Play, State, WhatIf};
use crate::search::{Atlas, Outcome, Quest};

/// Searches that run side by side. It is fixed, so that the routes found do not depend on the number of threads.
const BATCH: usize = 2;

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
}

impl Prover<'_> {
    /// Returns whether the game can be won as it is.
    pub fn prove(&mut self) -> Answer {
        match self.search(&WhatIf::default(), &self.shunned()) {
            Outcome::Wins(steps) => self.learn(&steps),
            Outcome::Impossible => return Answer::No,
            Outcome::Unknown => return Answer::Unknown,
        }
        loop {
            let next = |&index: &usize| self.cases[index].wins == Answer::Unknown && !self.cases[index].searched;
            let batch: Vec<usize> = (0..self.cases.len()).filter(next).take(BATCH).collect();
            if batch.is_empty() {
                return Answer::Yes;
            }
            let shunned = self.shunned();
            let search = |&index: &usize| self.search(&self.cases[index].question.what_if(), &shunned);
            let outcomes: Vec<Outcome> = batch.par_iter().map(search).collect();
            for (index, outcome) in batch.into_iter().zip(outcomes) {
                let case = &mut self.cases[index];
                case.searched = true;
                match (outcome, case.question) {
                    (Outcome::Wins(steps), _) => self.learn(&steps),
                    (Outcome::Impossible, Question::AtMost(item, copies)) => {
                        *case = Case { enough: case.enough, ..Case::new(Question::AtMost(item, copies + 1)) };
                        case.wins = if case.enough <= copies + 1 { Answer::Yes } else { Answer::Unknown };
                    }
                    (Outcome::Impossible, Question::Empty(_)) => case.wins = Answer::No,
                    (Outcome::Unknown, _) => {}
                }
            }
        }
    }

    fn search(&self, what_if: &WhatIf, shunned: &FixedBitSet) -> Outcome {
        let (analyzer, graph) = (self.analyzer, &self.analyzer.graph);
        let item = what_if.at_most.first().map(|&(item, copies)| (&graph.items[item].name, copies));
        let location = what_if.empty.first().map(|&location| &graph.locations[location].name);
        let _span = tracing::debug_span!("search", ?item, ?location).entered();
        let mut quest = Quest::new(analyzer.compiled(), analyzer.atlas(), what_if);
        (quest.spent_first, quest.shunned) = (self.spent_first, Some(shunned));
        match quest.settle(&analyzer.lanes, analyzer.budget) {
            // The search runs on the folded graph. A proof has to hold in the one that was written.
            Outcome::Wins(steps) => {
                replay(graph, what_if, &steps).map_or(Outcome::Unknown, |(steps, _)| Outcome::Wins(steps))
            }
            other => other,
        }
    }

    /// The steps that would leave an open question open, so that one route can answer many.
    fn shunned(&self) -> FixedBitSet {
        let graph = &self.analyzer.compiled().graph;
        let mut items = FixedBitSet::with_capacity(graph.items.len());
        let mut steps = FixedBitSet::with_capacity(graph.steps.len());
        for case in self.cases.iter().filter(|case| case.wins == Answer::Unknown && !case.searched) {
            match case.question {
                Question::AtMost(item, 0) => items.insert(item.index()),
                Question::AtMost(..) => {}
                Question::Empty(location) => {
                    steps.extend(graph.locations[location].steps.iter().map(|step| step.index()))
                }
            }
        }
        let gives_one = |&&step: &&StepId| Atlas::items_given(graph, step).any(|item| items.contains(item.index()));
        steps.extend(self.analyzer.atlas().collecting.iter().filter(gives_one).map(|step| step.index()));
        steps
    }

    /// Answers every open question that `steps` can.
    fn learn(&mut self, steps: &[StepId]) {
        let _span = info_span!("replay").entered();
        let (compiled, supply) = (self.analyzer.compiled(), self.supply);
        let graph = &compiled.graph;
        if let Some((steps, end)) = replay(graph, &WhatIf::default(), steps) {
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
        let proofs: Vec<Proof> = (self.cases.par_iter_mut().filter(|case| case.wins == Answer::Unknown))
            .filter_map(|case| {
                let what_if = case.question.what_if();
                let (steps, _) = replay(graph, &what_if, steps)?;
                case.wins = Answer::Yes;
                Some(Proof { what_if, steps, answers: vec![case.question] })
            })
            .collect();
        self.proofs.extend(proofs);
        debug!(steps = steps.len(), open = self.cases.iter().filter(|case| case.wins == Answer::Unknown).count());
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
        let step = &graph.steps[id];
        let is_pickup = step.location().is_some() && step.to.is_none();
        if is_pickup
            && (graph.item_of(step).is_some_and(|item| play.refuses(&state, item)) || play.check(&state, id).is_err())
        {
            continue;
        }
        play.take(&mut state, id).ok()?;
        taken.push(id);
    }
    play.wins(&state).then_some((taken, state))
}
