//! Local search among layouts, for when there are too many to try.
//!
//! Each chain starts from an assumed fill and climbs with late acceptance: it takes a change that is no worse than
//! where it is, or than where it was some steps ago. That needs only an order on grades, and no temperature.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::Findings;
use super::evaluator::{Evaluator, Grade, LockedGames};
use super::layout::Layout;
use crate::analysis::dice::Dice;
use crate::analysis::fill::attempt::Method;
use crate::analysis::fill::batch::Batch;
use crate::analysis::fill::template::Template;
use crate::solve::{Budget, Share};

/// It is fixed, so that the answer does not depend on the number of threads.
const CHAINS: usize = 4;
/// A chain looks back over this share of its length.
const LOOK_BACK: usize = 50;
/// How many attempts at an assumed fill a chain makes before it starts from a blind one.
const ATTEMPTS: u64 = 50;

pub fn search(evaluator: &Evaluator<'_>, tries: usize) -> Findings {
    let chains: Vec<Findings> =
        (0..CHAINS).into_par_iter().map(|chain| climb(evaluator, chain, tries.div_ceil(CHAINS))).collect();
    Findings {
        tried: chains.iter().map(|chain| chain.tried).sum(),
        deepest: chains.iter().filter_map(|chain| chain.deepest).max(),
        good: chains.into_iter().flat_map(|chain| chain.good).collect(),
        is_complete: false,
    }
}

fn climb(evaluator: &Evaluator<'_>, number: usize, length: usize) -> Findings {
    let mut dice = Dice::new(evaluator.seed, 1 + number as u64);
    let states = match evaluator.options.tries {
        Some(_) => u64::MAX,
        None => Share::ALL_LAYOUTS.of(evaluator.analyzer.budget) / CHAINS as u64,
    };
    let mut chain = Chain {
        evaluator,
        budget: Budget::new(states),
        findings: Findings::default(),
        known: HashMap::new(),
        games: LockedGames::default(),
    };
    let mut layout = start(evaluator, &mut dice);
    let mut grade = chain.grade(&layout, Grade::NoRoomForFiller);
    let mut history = vec![grade; length / LOOK_BACK + 1];
    for step in (0..history.len()).cycle().take(length.saturating_sub(1)) {
        if chain.budget.left() == 0 {
            break;
        }
        let mut next = layout.clone();
        next.nudge(evaluator, &mut dice);
        // Moving a door often works only if its key moves too.
        while dice.below(3) == 0 {
            next.nudge(evaluator, &mut dice);
        }
        let bar = grade.min(history[step]);
        let next_grade = chain.grade(&next, bar);
        if next_grade >= bar {
            (layout, grade) = (next, next_grade);
        }
        history[step] = grade;
    }
    Findings { tried: chain.known.len(), ..chain.findings }
}

fn start(evaluator: &Evaluator<'_>, dice: &mut Dice) -> Layout {
    let (pool, mut graph) = (&evaluator.template.pool, evaluator.template.blank().clone());
    let mut locks: Vec<Option<usize>> = evaluator.locks.iter().copied().map(Some).collect();
    locks.resize(graph.placement.lockable.len(), None);
    dice.shuffle(&mut locks);
    graph.place_locks(&locks);
    let template = Template::new(evaluator.analyzer, graph, false);
    let batch = Batch { template: &template, method: Method::Assumed, attempts: ATTEMPTS, proofs: 1, progress: &|| () };
    let filled = batch.run(&[dice.below(1 << 30) as u64], |_, _, _| Ok(())).swap_remove(0).placed;
    let blind = || {
        let mut cells = vec![None; pool.slots.len()];
        let fits = pool.scatter(&mut cells, |_| true, dice).is_ok();
        debug_assert!(fits, "a crowded pool is refused before any search");
        cells
    };
    Layout { cells: pool.opening_part(&filled.map_or_else(blind, |(cells, ())| cells)), locks }
}

struct Chain<'a> {
    evaluator: &'a Evaluator<'a>,
    games: LockedGames,
    budget: Budget,
    findings: Findings,
    /// Each layout's grade, and whether it has been put to the proof.
    known: HashMap<Layout, (Grade, bool)>,
}

impl Chain<'_> {
    /// A layout that would fall below `bar` anyway is spared its proof.
    fn grade(&mut self, layout: &Layout, bar: Grade) -> Grade {
        let (grade, is_judged) = self.known.entry(layout.clone()).or_insert_with(|| {
            let assessment = self.evaluator.assess(&mut self.games, layout);
            _ = self.budget.spend(assessment.states as usize);
            self.findings.deepest = self.findings.deepest.max(assessment.depth);
            (assessment.grade, false)
        });
        if matches!(grade, Grade::Scored(_)) && *grade >= bar && !std::mem::replace(is_judged, true) {
            let (proof, states) = self.evaluator.prove(&mut self.games, layout);
            _ = self.budget.spend(states as usize);
            match proof {
                Ok(safety) => self.findings.good.push((*grade, layout.clone(), safety)),
                Err(_) => *grade = Grade::Flawed,
            }
        }
        *grade
    }
}
