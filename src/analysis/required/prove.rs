//! Settles what the bounds left open, by putting each question to the solver.
//!
//! The first route keeps clear of every item that it can, and so answers most. Each of the rest starts from that route.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};

use super::refute::Refuter;
use super::status::QuestionStatus;
use super::work::Work;
use crate::analysis::Answer;
use crate::analysis::withholding::{Question, Supply};
use crate::model::{ItemId, StepId};
use crate::play::WhatIf;
use crate::solve::{Blame, Budget, Checkpoints, Hints, Query, Share, Solution, Solver, Strategy, Verdict, Witness};

/// Searches that run side by side. It is fixed, so that the routes found do not depend on the number of threads.
const BATCH: usize = 16;
/// With this many questions open, a fresh route is likely to be cheaper than repairing the first for each.
const MANY: usize = 128;
/// With no more than this many left open, each gets a second and longer search. Two can run side by side.
const FEW: usize = 2;

/// A winning route, and the questions that it answers.
pub struct Certificate {
    pub what_if: WhatIf,
    pub steps: Vec<StepId>,
    pub answers: Vec<Question>,
}

/// For each item that a search has withheld, the first route that was found round that, if any.
type Detours = HashMap<ItemId, Option<Checkpoints>>;

pub struct Prover<'a> {
    pub solver: Solver<'a>,
    pub supply: &'a Supply,
    pub budget: Budget,
    pub statuses: Vec<QuestionStatus>,
    /// Whether the route of every query is kept. In a large game those would fill the memory.
    pub keeps_routes: bool,
    pub certificates: Vec<Certificate>,
    /// What kept each search that settled nothing from ending.
    pub blames: Vec<Blame>,
}

impl Prover<'_> {
    /// Returns whether the game can be won as it is, and takes in all that the first route shows.
    pub fn win(&mut self, work: &mut Work) -> Answer {
        let (mut states, mut open) = (self.solver.states(Share::FIRST_QUERY), self.open());
        loop {
            let (mut needed, mut avoid) = (self.steps_for(Answer::No), self.steps_for(Answer::Unknown));
            // After the first route, the unsettled locations are those that it visited. Another copy of the item may do as well.
            if !self.certificates.is_empty() {
                let visits = self.steps_to_unsettled_locations();
                needed.difference_with(&visits);
                avoid.union_with(&visits);
            }
            let hints = Hints { similar: &[], avoid: Some(&avoid), needed: Some(&needed) };
            let query = Query { hints, ..Query::route(WhatIf::default()) };
            let solution = self.budget.within(states, |budget| self.solver.solve(&query, Share::FIRST_QUERY, budget));
            states = solution.states.saturating_mul(4).min(states);

            match solution.verdict {
                Verdict::Wins(Some(witness)) => self.learn(&witness, work),
                _ if !self.certificates.is_empty() => return Answer::Yes,
                verdict => {
                    self.blames.extend(verdict.blame());
                    return verdict.wins().into();
                }
            }
            // Another route that keeps clear of what this one took may answer many at once.
            let before = std::mem::replace(&mut open, self.open());
            if open < MANY || before - open < MANY / 4 {
                return Answer::Yes;
            }
        }
    }

    fn open(&self) -> usize {
        self.statuses.iter().filter(|status| status.wins == Answer::Unknown).count()
    }

    fn unsettled_locations_of(&self, item: ItemId) -> usize {
        let holds_it =
            |question| matches!(question, Question::Empty(_)) && question.item(self.solver.graph) == Some(item);
        self.statuses.iter().filter(|status| status.wins == Answer::Unknown && holds_it(status.question)).count()
    }

    pub fn settle_the_rest(&mut self, work: &mut Work) {
        self.ask_each(Share::QUERY, work);
        // With many open, the game is beyond the search, and a longer one would only keep the user waiting.
        if (1..=FEW).contains(&self.open()) && self.blames.iter().any(|blame| blame.budget_may_help) {
            self.blames.clear();
            self.statuses.iter_mut().for_each(QuestionStatus::reopen);
            self.ask_each(Share::LAST_QUERY, work);
        }
    }

    fn ask_each(&mut self, share: Share, work: &mut Work) {
        if self.open() == 0 {
            return;
        }
        let solver = self.solver;
        // Each question is replayed up to three times: as it was, repaired, and in the game as it is.
        let first = Checkpoints::new(solver.graph, &self.certificates[0].steps, 3 * self.open());
        // A detour is simplest if it keeps to what the first route collects.
        let mut off_route = FixedBitSet::with_capacity(solver.graph.steps.len());
        off_route.insert_range(..);
        first.steps().iter().for_each(|step| off_route.remove(step.index()));
        let (mut detours, mut needed) = (Detours::new(), self.steps_for(Answer::No));
        loop {
            let batch = self.next_batch(&detours);
            if batch.is_empty() {
                return;
            }
            let query = |&(_, question): &(usize, Question)| {
                let detour = question.item(solver.graph).and_then(|item| detours.get(&item)?.as_ref());
                let similar = detour.filter(|_| matches!(question, Question::Empty(_))).unwrap_or(&first);
                let hints = Hints { similar: similar.steps(), avoid: Some(&off_route), needed: Some(&needed) };
                Query { hints, checkpoints: Some(similar), ..Query::route(question.what_if()) }
            };
            let solutions = solver.solve_all(&batch.iter().map(query).collect::<Vec<Query<'_>>>(), share, &self.budget);
            let has_loss = solutions.iter().any(|solution| solution.verdict.wins() == Some(false));
            for ((index, question), solution) in batch.into_iter().zip(solutions) {
                let was_searched = question.cap() == 0 && solution.strategy > Strategy::Reuse;
                if let Some(item) = question.item(solver.graph).filter(|_| was_searched) {
                    let detour = detours.entry(item).or_default();
                    if let (None, Verdict::Wins(Some(witness))) = (&detour, &solution.verdict) {
                        *detour =
                            Some(Checkpoints::new(solver.graph, witness.steps(), self.unsettled_locations_of(item)));
                    }
                }
                let is_short_of_level = solution.strategy == Strategy::Bounds && solution.verdict.wins() == Some(false);
                self.take_in(index, question, solution, &first, work);
                // What refillables decide of one cap, they most often decide of the next few.
                if is_short_of_level && self.statuses[index].wins == Answer::Unknown {
                    Refuter { solver, supply: self.supply, watched: &[], coarse: false }
                        .refute(&mut self.statuses[index..=index]);
                    self.statuses[index].trust_bound();
                }
            }
            if has_loss {
                needed = self.steps_for(Answer::No);
            }
        }
    }

    /// What makes up for one copy of an item most often makes up for any other, so questions about one item are
    /// asked one at a time until a search has run.
    fn next_batch(&self, detours: &Detours) -> Vec<(usize, Question)> {
        let is_monotone = |question: Question| self.supply.is_monotone(self.solver.compiled, question);
        let next =
            self.statuses.iter().enumerate().filter_map(|(index, status)| Some((index, status.next(is_monotone)?)));
        let mut asked: HashSet<ItemId> = HashSet::new();
        let is_due = |&(_, question): &(usize, Question)| {
            question.item(self.solver.graph).is_none_or(|item| detours.contains_key(&item) || asked.insert(item))
        };
        next.filter(is_due).take(BATCH).collect()
    }

    fn take_in(
        &mut self,
        index: usize,
        question: Question,
        solution: Solution,
        checkpoints: &Checkpoints,
        work: &mut Work,
    ) {
        let (wins, was_open) = (solution.verdict.wins(), self.statuses[index].wins == Answer::Unknown);

        self.statuses[index].record(question, wins);
        work.count(solution.strategy, usize::from(was_open && self.statuses[index].wins != Answer::Unknown));
        self.blames.extend(solution.verdict.blame().filter(|_| was_open));
        let Some(witness) = solution.verdict.into_witness() else { return };
        if was_open && self.keeps_routes {
            self.certificates.push(Certificate {
                what_if: question.what_if(),
                steps: witness.steps().to_vec(),
                answers: vec![question],
            });
        }
        // A new route may answer other questions too, if it also wins the game as it is.
        if solution.strategy != Strategy::Reuse
            && self.could_learn_from(&witness)
            && let Some(witness) = checkpoints.replay(self.solver.graph, &WhatIf::default(), witness.steps())
        {
            self.learn(&witness, work);
        }
    }

    /// Whether a route seems to answer an open question. That is cheaper to see than to prove.
    fn could_learn_from(&self, witness: &Witness) -> bool {
        let mut open = self.statuses.iter().filter(|status| status.wins == Answer::Unknown);
        open.any(|status| {
            status.shown_by(self.solver.graph, witness.end()).is_some()
                || self.supply.is_harmless(self.solver.compiled, status.question)
        })
    }

    /// The steps that give the items without which the answer is `wins`.
    fn steps_for(&self, wins: Answer) -> FixedBitSet {
        let (graph, prints) = (self.solver.graph, self.solver.compiled.footprints());
        let mut items = FixedBitSet::with_capacity(graph.items.len());
        items.extend(self.statuses.iter().filter_map(|status| match status.question {
            Question::AtMost(item, copies) => {
                (wins == if copies > 0 { Answer::No } else { status.wins }).then(|| item.index())
            }
            Question::Empty(_) => None,
        }));
        let gives_one = |&&step: &&StepId| prints.items_given(step).any(|item| items.contains(item.index()));
        let mut steps = FixedBitSet::with_capacity(graph.steps.len());
        steps.extend(self.solver.step_facts().collecting.iter().filter(gives_one).map(|step| step.index()));
        steps
    }

    fn steps_to_unsettled_locations(&self) -> FixedBitSet {
        let (graph, mut steps) = (self.solver.graph, FixedBitSet::with_capacity(self.solver.graph.steps.len()));
        for status in self.statuses.iter().filter(|status| status.wins == Answer::Unknown) {
            if let Question::Empty(location) = status.question {
                steps.extend(graph.locations[location].steps.iter().map(|step| step.index()));
            }
        }
        steps
    }

    /// Answers the open questions about things that a route through the game as it is leaves alone, or that make no
    /// difference.
    fn learn(&mut self, witness: &Witness, work: &mut Work) {
        let (graph, end, before) = (self.solver.graph, witness.end(), self.open());
        let (mut untouched, mut harmless, mut what_if) = (Vec::new(), Vec::new(), WhatIf::default());
        for status in self.statuses.iter_mut().filter(|status| status.wins == Answer::Unknown) {
            if let Some(shown) = status.shown_by(graph, end) {
                status.confirm(shown);
                untouched.push(shown);
            }
            if status.wins == Answer::Unknown && self.supply.is_harmless(self.solver.compiled, status.question) {
                status.confirm(status.question);
                harmless.push(status.question);
                status.question.add_to(&mut what_if);
            }
        }
        work.count(Strategy::Reuse, before - self.open());
        // The first certificate is kept even if it answers nothing, since it shows that the game can be won.
        for (what_if, answers) in [(WhatIf::default(), untouched), (what_if, harmless)] {
            if self.certificates.is_empty() || !answers.is_empty() {
                self.certificates.push(Certificate { what_if, steps: witness.steps().to_vec(), answers });
            }
        }
    }
}
