//! Searches for the placement of items and locks that makes a game least linear, among those that are proved safe.

mod climb;
mod evaluator;
mod layout;

use rayon::prelude::*;
use serde::Serialize;
use tracing::info_span;

use self::evaluator::{Evaluator, Grade, LockedGames};
use self::layout::Layout;
use super::fill::obstacle;
use super::{Analyzer, Error, Measures, Obstacle, Placement, Safety};

/// Every layout is tried if there are no more than this many for each try. Most then fail at the first flood.
const LAYOUTS_PER_TRY: usize = 10;
/// By default, tries times the game's steps is about this, within these bounds.
const WORK: usize = 200_000;
const TRIES: (usize, usize) = (64, 5_000);

/// What a design is to be best at. Ties go to the one with more orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// The most orders.
    #[default]
    Orders,
    /// The most spheres.
    Depth,
    /// The largest sphere.
    Width,
    /// The most choices per step, on average.
    MeanChoices,
    /// The most choices at the narrowest step.
    LeastChoices,
    /// The fewest forced steps.
    Bottlenecks,
    /// The most independent branches.
    Branches,
}

/// What [`Analyzer::design`] looks for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DesignOptions {
    /// The measure to make best.
    pub aim: Aim,
    /// The fewest spheres that a design may have.
    pub min_depth: usize,
    /// How many designs to return.
    pub top: usize,
    /// How many layouts the search may try. By default the larger the game, the fewer, and the budget may end it sooner.
    pub tries: Option<usize>,
    /// Adds every pickup that the game has placed to the pool.
    pub shuffle: bool,
    /// Accepts layouts that can be won but also lost.
    pub allow_softlocks: bool,
}

impl DesignOptions {
    pub(crate) const TOP: usize = 3;
}

impl Default for DesignOptions {
    fn default() -> Self {
        Self { aim: Aim::Orders, min_depth: 0, top: Self::TOP, tries: None, shuffle: false, allow_softlocks: false }
    }
}

/// The best layouts that a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Designs {
    /// Best first. No two differ in filler alone.
    pub designs: Vec<Design>,
    /// As in the options.
    pub aim: Aim,
    /// As in the options.
    pub min_depth: usize,
    /// How many layouts were tried.
    pub tried: usize,
    /// Whether that was all of them, each measured and judged exactly. Then none is better than the first design, and
    /// if there is no design then none exists.
    pub optimal: bool,
    /// The most spheres of any layout tried that had everything in reach.
    pub deepest: Option<usize>,
    /// Why no layout can work, if that was plain without trying any.
    pub obstacle: Option<Obstacle>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// One layout of items and locks that can be won.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Design {
    /// Where the items and locks go.
    #[serde(flatten)]
    pub placement: Placement,
    /// As in [`Shape::spheres`](crate::Shape::spheres).
    pub spheres: Vec<Vec<String>>,
    /// How nonlinear it is.
    #[serde(flatten)]
    pub measures: Measures,
    /// Whether a player can lose it for good.
    pub safety: Safety,
}

/// What a search came to.
#[derive(Default)]
struct Findings {
    /// Layouts that were proved to work.
    good: Vec<(Grade, Layout, Safety)>,
    tried: usize,
    deepest: Option<usize>,
    is_complete: bool,
}

impl Analyzer {
    /// The same seed gives the same designs on every machine.
    pub fn design(&self, seed: u64, options: &DesignOptions) -> Result<Designs, Error> {
        let _span = info_span!("design").entered();
        self.on_threads(|| {
            let evaluator = Evaluator::new(self, options, seed)?;
            let by_size = || (WORK / self.graph.steps.len().max(1)).clamp(TRIES.0, TRIES.1);
            let tries = options.tries.unwrap_or_else(by_size);
            // Locks only ever close a way, so what cannot be won without them cannot be won with them.
            let obstacle = obstacle::at_first_sight(&evaluator.template, evaluator.checks_safety);
            let mut findings = match Layout::all(&evaluator, tries.saturating_mul(LAYOUTS_PER_TRY)) {
                _ if obstacle.is_some() => {
                    Findings { is_complete: obstacle.iter().all(Obstacle::rules_out_all), ..Findings::default() }
                }
                Some(layouts) => try_all(&evaluator, layouts),
                None => climb::search(&evaluator, tries),
            };
            findings.good.sort_by(|left, right| (right.0, &left.1).cmp(&(left.0, &right.1)));
            findings.good.dedup_by(|left, right| left.1 == right.1);
            let best = findings.good.par_iter().take(options.top);
            let mut designs: Vec<Design> =
                best.filter_map(|(_, layout, safety)| evaluator.present(layout, *safety)).collect();
            designs.sort_by_key(|design| std::cmp::Reverse(evaluator.score(&design.measures)));
            Ok(Designs {
                designs,
                aim: options.aim,
                min_depth: options.min_depth,
                tried: findings.tried,
                optimal: findings.is_complete,
                deepest: findings.deepest,
                obstacle,
                assumptions: self.graph.assumptions.clone(),
            })
        })
    }
}

/// Measures every layout, and then proves the best ones until enough have passed.
fn try_all(evaluator: &Evaluator<'_>, layouts: Vec<Layout>) -> Findings {
    /// Proofs that run side by side. It is fixed, so that the answer does not depend on the number of threads.
    const BATCH: usize = 16;
    let assess = |games: &mut LockedGames, layout: Layout| (evaluator.assess(games, &layout), layout);
    let mut graded: Vec<_> = layouts.into_par_iter().map_init(LockedGames::default, assess).collect();
    let mut findings = Findings {
        good: Vec::new(),
        tried: graded.len(),
        deepest: graded.iter().filter_map(|(assessment, _)| assessment.depth).max(),
        is_complete: graded.iter().all(|(assessment, _)| assessment.is_exact),
    };
    graded.retain(|(assessment, _)| matches!(assessment.grade, Grade::Scored(_)));
    graded.sort_by_key(|(assessment, _)| std::cmp::Reverse(assessment.grade));
    for batch in graded.chunks(BATCH) {
        let proofs: Vec<_> = batch
            .par_iter()
            .map_init(LockedGames::default, |games, (_, layout)| evaluator.prove(games, layout).0)
            .collect();
        for ((assessment, layout), proof) in batch.iter().zip(proofs) {
            match proof {
                Ok(safety) => findings.good.push((assessment.grade, layout.clone(), safety)),
                Err(flaw) => findings.is_complete &= flaw.is_proved() || !findings.good.is_empty(),
            }
        }
        if findings.good.len() >= evaluator.options.top {
            break;
        }
    }
    findings
}
