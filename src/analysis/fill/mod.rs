//! Places a pool of items so that the game can be won.
//!
//! `attempt` draws a placement with the help of floods on the `template`, `batch` runs many attempts in the lanes of each
//! flood, and `judge` proves what comes out, since a flood alone is generous. `steer` moves items until the proof finds
//! no trap. Where only a win is proved, `mend` moves them until a play gets through.

pub(super) mod attempt;
pub(super) mod batch;
pub(super) mod judge;
mod last_resort;
mod mend;
pub(super) mod obstacle;
mod outcome;
mod placement;
pub(super) mod pool;
mod steer;
pub(super) mod template;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use tracing::info_span;

use self::attempt::Method;
use self::batch::{Batch, SeedResult};
use self::judge::{Judge, Proof};
pub use self::judge::{Safety, WinProof};
use self::last_resort::LastResort;
pub use self::obstacle::Obstacle;
pub use self::outcome::{Attempts, Failures, Fill, FillTally, Filled, Unfilled};
pub use self::placement::Placement;
use self::template::Template;
use super::{Analyzer, Error};
use crate::flood::LANES;
use crate::model::ItemId;
use crate::play::{Route, WhatIf};
use crate::read::Problem;

/// The most seeds in one batch. With more seeds than lanes, few lanes stand idle while the last ones finish.
const BATCH: u64 = 8 * LANES as u64;
/// How many uniform draws may be made for each attempt that is allowed. Most cost only a lane in one flood.
const DRAWS_PER_ATTEMPT: u64 = 100;

/// How [`Analyzer::fill`] places items.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FillOptions {
    /// Makes every placement that works as likely as the next, where assumed fill favours some.
    pub uniform: bool,
    /// Adds every pickup that the game has placed to the pool.
    pub shuffle: bool,
    /// Accepts placements that can be won but also lost.
    pub allow_softlocks: bool,
    /// Demands that every location can be reached, as well as the goal.
    pub reach_all: bool,
    /// After how many failures a seed is given up.
    pub attempts: u32,
    /// When a placement that has a trap, or that a play gets stuck in, is mended, rather than drawn again. A uniform one never is.
    pub mend: Mend,
}

/// Whether items may be moved after assumed fill has placed them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mend {
    /// To spoil a trap. Where only a win is proved, to get a play through a game whose flood is not exact.
    #[default]
    Auto,
    /// For both reasons, in every game.
    Always,
    /// In none, so that the rates are those of assumed fill.
    Never,
}

impl FillOptions {
    pub(crate) const ATTEMPTS: u32 = 1_000;
}

impl Default for FillOptions {
    fn default() -> Self {
        Self {
            uniform: false,
            shuffle: false,
            allow_softlocks: false,
            reach_all: false,
            attempts: Self::ATTEMPTS,
            mend: Mend::Auto,
        }
    }
}

/// Follows a run of many seeds.
pub trait FillObserver: Sync {
    /// Called from any thread as soon as a seed is filled.
    fn progress(&self) {}

    /// Called for each seed in order, a batch at a time. It may end the run.
    fn filled(&self, _filled: &Filled) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl FillObserver for () {}

impl Analyzer {
    /// The placement of one seed, which is the same on every machine.
    pub fn fill(&self, seed: u64, options: &FillOptions) -> Result<Fill, Error> {
        self.on_threads(|| {
            let template = self.template_to_fill(options)?;
            let filler = Filler { judge: Judge::new(&template, options), options, last_resort: OnceLock::new() };
            if let Some(unfilled) = filler.hopeless(seed) {
                return Ok(Fill::Failed(unfilled));
            }
            let outcome = filler.run(&[seed], &()).swap_remove(0);
            let Some((cells, proof)) = &outcome.placed else { return Ok(Fill::Failed(filler.unfilled(&outcome))) };
            // One seed can afford a route even where the flood is proof enough.
            let mut placer = template.placer();
            let placed = placer.place(cells);
            let route = proof.route.clone().or_else(|| judge::route(placed).ok());
            let filled = filler.filled(&outcome, cells, &Proof { route: route.clone(), ..*proof });
            Ok(Fill::Placed(Filled {
                route: route.map(|steps| Route::new(&placed.graph, &WhatIf::default(), &steps)),
                ..filled
            }))
        })
    }

    /// Fills `count` seeds from `first_seed` on, each as [`Analyzer::fill`] would. It stops at one that cannot be filled.
    pub fn fill_many(
        &self,
        first_seed: u64,
        count: u64,
        options: &FillOptions,
        observer: &impl FillObserver,
    ) -> Result<FillTally, Error> {
        if first_seed.checked_add(count.saturating_sub(1)).is_none() {
            return Err(Problem::error("limit", None, format!("the last seed is {}", u64::MAX)).into());
        }
        self.on_threads(|| {
            let template = self.template_to_fill(options)?;
            let filler = Filler { judge: Judge::new(&template, options), options, last_resort: OnceLock::new() };
            Ok(filler.tally(first_seed, count, observer))
        })
    }

    fn template_to_fill(&self, options: &FillOptions) -> Result<Template, Error> {
        self.check_locks_placed()?;
        let template = Template::new(self, self.graph.clone(), options.shuffle);
        if template.pool.copies.is_empty() {
            return Err(nothing_to_place());
        }
        Ok(template)
    }
}

pub(super) fn nothing_to_place() -> Error {
    let help = "give a graph file a `pool`, give a randomizer's logic a seed with `--spoiler`,\n\
                or move the items that are already placed with `--shuffle`";
    Problem::error("empty-pool", None, "this game has nothing to place")
        .help("give it a pool or a seed, or shuffle its items")
        .usage(help)
        .into()
}

struct Filler<'a> {
    judge: Judge<'a>,
    options: &'a FillOptions,
    last_resort: OnceLock<Option<LastResort>>,
}

impl Filler<'_> {
    fn run(&self, seeds: &[u64], observer: &impl FillObserver) -> Vec<SeedResult<Proof>> {
        let _span = info_span!("fill", seeds = seeds.len()).entered();
        let proofs = u64::from(self.options.attempts.max(1));
        let mends = match self.options.mend {
            Mend::Auto => !self.judge.checks_safety && !self.judge.is_exact,
            Mend::Always => true,
            Mend::Never => false,
        };
        let (method, attempts) = if self.options.uniform {
            (Method::Uniform, proofs * DRAWS_PER_ATTEMPT)
        } else if mends {
            (Method::Mended, proofs)
        } else {
            (Method::Assumed, proofs)
        };
        let batch =
            Batch { template: self.judge.template, method, attempts, proofs, progress: &|| observer.progress() };
        let (mut outcomes, mut judge) = (Vec::new(), self.judge.in_turn());
        // A batch ends at the first seed that gives up.
        while outcomes.len() < seeds.len() {
            outcomes.extend(batch.run(&seeds[outcomes.len()..], &mut judge));
            let Some(last) = outcomes.last_mut().filter(|last| last.placed.is_none()) else { break };
            let resort = self.last_resort(last).filter(|_| !self.options.uniform);
            last.placed = resort.and_then(|resort| resort.pick(&self.judge.template.pool, last.seed));
            if last.placed.is_none() {
                break;
            }
            last.is_mended = true;
            observer.progress();
        }
        outcomes
    }

    /// Trying every placement would spend the budget many times over again, so it waits for a seed that has some left.
    fn last_resort(&self, outcome: &SeedResult<Proof>) -> Option<&LastResort> {
        if outcome.spent.is_some() {
            return None;
        }
        self.last_resort.get_or_init(|| LastResort::new(&self.judge)).as_ref()
    }

    fn tally(&self, first_seed: u64, count: u64, observer: &impl FillObserver) -> FillTally {
        let (graph, slots) = (self.judge.template.blank(), &self.judge.template.pool.slots);
        let (uniform, assumptions, stopped) =
            (self.options.uniform, graph.assumptions.clone(), self.hopeless(first_seed));
        let mut tally = FillTally { first_seed, uniform, assumptions, stopped, ..FillTally::default() };
        let mut landings: IndexVec<ItemId, Vec<u64>> = index_vec![Vec::new(); graph.items.len()];
        let threads = rayon::current_num_threads() as u64;
        'run: while tally.count < count && tally.stopped.is_none() {
            let wave = (count - tally.count).min(BATCH * threads);
            let seeds: Vec<u64> = (0..wave).map(|offset| first_seed + tally.count + offset).collect();
            let batches = seeds.par_chunks(wave.div_ceil(threads) as usize).map(|seeds| self.run(seeds, observer));
            for outcome in batches.collect::<Vec<_>>().iter().flatten() {
                tally.attempts.add(outcome.failures, outcome.placed.is_some());
                let Some((cells, proof)) = &outcome.placed else {
                    tally.stopped = Some(self.unfilled(outcome));
                    break 'run;
                };
                tally.count += 1;
                tally.mended += u64::from(outcome.is_mended);
                *tally.safety.entry(proof.safety).or_default() += 1;
                for (slot, item) in cells.iter().enumerate().filter_map(|(slot, &item)| Some((slot, item?))) {
                    landings[item].resize(slots.len(), 0);
                    landings[item][slot] += 1;
                }
                if observer.filled(&self.filled(outcome, cells, proof)).is_break() {
                    break 'run;
                }
            }
        }
        tally.failure_rate = tally.attempts.failed as f64 / tally.attempts.made.max(1) as f64;
        for (item, times) in graph.items.iter().zip(landings).filter(|(_, times)| !times.is_empty()) {
            let landed = slots.iter().zip(times).filter(|&(_, times)| times > 0);
            let landed = landed.map(|(&location, times)| (graph.locations[location].name.clone(), times));
            tally.frequency.insert(item.name.clone(), landed.collect());
        }
        tally
    }

    fn filled(&self, outcome: &SeedResult<Proof>, cells: &[Option<ItemId>], proof: &Proof) -> Filled {
        let template = self.judge.template;
        Filled {
            seed: outcome.seed,
            placement: Placement::new(template.blank(), &template.pool.slots, cells, &[]),
            attempts: Attempts::new(outcome.failures, true),
            mended: outcome.is_mended,
            proof: if proof.route.is_some() { WinProof::Route } else { WinProof::ExactFlood },
            safety: proof.safety,
            assumptions: template.blank().assumptions.clone(),
            route: None,
        }
    }

    fn hopeless(&self, seed: u64) -> Option<Unfilled> {
        let Judge { template, checks_safety, reaches_all, .. } = self.judge;
        let never_in_reach = || reaches_all.then(|| obstacle::never_in_reach(template)).flatten();
        let obstacle = obstacle::at_first_sight(template, checks_safety).or_else(never_in_reach)?;
        Some(self.blocked(seed, Failures::default(), vec![obstacle]))
    }

    fn unfilled(&self, outcome: &SeedResult<Proof>) -> Unfilled {
        let first = outcome.spent.clone().or_else(|| self.last_resort(outcome)?.obstacle.clone());
        let no_room = obstacle::in_hindsight(self.judge.template, outcome, self.options.uniform);
        self.blocked(outcome.seed, outcome.failures, first.into_iter().chain(no_room).collect())
    }

    fn blocked(&self, seed: u64, failures: Failures, obstacles: Vec<Obstacle>) -> Unfilled {
        let (impossible, uniform) = (obstacles.iter().any(Obstacle::rules_out_all), self.options.uniform);
        Unfilled { seed, impossible, uniform, attempts: Attempts::new(failures, false), obstacles }
    }
}
