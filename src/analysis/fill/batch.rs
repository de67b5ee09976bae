//! Runs the attempts of many seeds side by side, a lane each.
//!
//! A seed's result is that of its first attempt, by number, that passes. Later attempts may run ahead in spare lanes,
//! but they are judged in order, so the result is the same however the lanes were shared out.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::attempt::{Attempt, Draft, Flaw, Method};
use super::pool::{Cells, Pool};
use super::template::{Case, Reached, Template};
use super::{Failures, Obstacle};
use crate::analysis::dice::Dice;
use crate::flood::LaneSet;
use crate::model::ItemId;
use crate::solve::Share;

/// A seed gets one more lane for each so many failures, so that one which is hopeless finds that out soon.
const FAILURES_PER_LANE: u64 = 4;
/// With fewer attempts under way than this, the lanes to spare flood the cases that they are likely to come to.
const FORECAST_LANES: usize = 32;

/// What came of one seed. `P` is what the judge had to say of a placement that passed.
pub struct SeedResult<P> {
    pub seed: u64,
    /// `None` if it gave up.
    pub placed: Option<(Cells, P)>,
    pub failures: Failures,
    /// Whether `placed` is not what assumed fill would have drawn.
    pub is_mended: bool,
    /// Why it gave up, if it had attempts left.
    pub spent: Option<Obstacle>,
    /// For each item that had nowhere to go: how often, and what was in its way the first time.
    pub stuck: BTreeMap<ItemId, (u64, Vec<(usize, ItemId)>)>,
}

struct Job<P> {
    outcome: SeedResult<P>,
    started: u64,
    judged: u64,
    /// The states that went on placements that were not proved safe, and on those with no route.
    on_softlocks: u64,
    on_routes: u64,
    /// Attempts that have ended, and wait for earlier ones.
    ended: BTreeMap<u64, Result<Draft, Flaw>>,
    is_over: bool,
}

struct Lane {
    job: usize,
    number: u64,
    attempt: Attempt,
    /// The lanes of the last flood whose results predict those of its next cases, for speculative execution.
    predictors: Option<RangeInclusive<usize>>,
}

pub struct Batch<'a> {
    pub template: &'a Template,
    pub method: Method,
    /// After how many attempts a seed gives up, and after how many that came as far as the judge.
    pub attempts: u64,
    pub proofs: u64,
    /// Called once for each seed that is placed.
    pub progress: &'a (dyn Fn() + Sync),
}

impl Batch<'_> {
    /// The outcomes of `seeds` in order, up to and including the first that gives up. `judge` may change
    /// the placement.
    pub fn run<P>(
        &self,
        seeds: &[u64],
        mut judge: impl FnMut(&mut Cells, Method, Dice) -> Result<P, Flaw>,
    ) -> Vec<SeedResult<P>> {
        let mut jobs: Vec<Job<P>> = seeds.iter().map(|&seed| Job::new(seed)).collect();
        let (pool, mut lanes) = (&self.template.pool, Vec::<Lane>::new());
        let mut reached = Reached { slots: Vec::new(), won: LaneSet::NONE };
        while jobs.iter().any(|job| !job.is_over) {
            self.hand_out(&mut jobs, &mut lanes);
            let depth = (self.template.lanes().min(FORECAST_LANES) / lanes.len().max(1)).max(1);
            let forecasts: Vec<Vec<Attempt>> =
                lanes.iter().map(|lane| lane.forecast(pool, &reached, depth - 1)).collect();
            let each =
                lanes.iter().zip(&forecasts).flat_map(|(lane, forecast)| [&lane.attempt].into_iter().chain(forecast));
            reached = self.template.flood(&each.map(Attempt::case).collect::<Vec<Case<'_>>>());
            let (mut first, mut forecasts) = (0, forecasts.iter());
            lanes.retain_mut(|lane| {
                let forecast = forecasts.next().map_or(&[][..], Vec::as_slice);
                let end = lane.advance(pool, &reached, first, forecast);
                first += 1 + forecast.len();
                end.map(|end| jobs[lane.job].ended.insert(lane.number, end)).is_none()
            });
            jobs.iter_mut().for_each(|job| self.review(job, &mut judge));
            if let Some(given_up) = jobs.iter().position(|job| job.is_over && job.outcome.placed.is_none()) {
                jobs.truncate(given_up + 1);
            }
            lanes.retain(|lane| jobs.get(lane.job).is_some_and(|job| !job.is_over));
        }
        jobs.into_iter().map(|job| job.outcome).collect()
    }

    /// Starts attempts in the free lanes, earliest seed first.
    fn hand_out<P>(&self, jobs: &mut [Job<P>], lanes: &mut Vec<Lane>) {
        for (index, job) in jobs.iter_mut().enumerate().filter(|(_, job)| !job.is_over) {
            let failed = job.outcome.failures.total();
            let until = (failed + 1 + failed / FAILURES_PER_LANE).min(self.attempts);
            while job.started < until && lanes.len() < self.template.lanes() {
                match Attempt::new(&self.template.pool, self.method.of(job.started), job.outcome.seed, job.started) {
                    Ok(attempt) => lanes.push(Lane { job: index, number: job.started, attempt, predictors: None }),
                    Err(flaw) => _ = job.ended.insert(job.started, Err(flaw)),
                }
                job.started += 1;
            }
        }
    }

    /// Judges the attempts whose turn has come.
    fn review<P>(&self, job: &mut Job<P>, judge: &mut impl FnMut(&mut Cells, Method, Dice) -> Result<P, Flaw>) {
        let outcome = &mut job.outcome;
        while !job.is_over
            && let Some(end) = job.ended.remove(&outcome.failures.total())
        {
            job.judged += u64::from(end.is_ok());
            let number = outcome.failures.total();
            let (method, dice) = (self.method.of(number), Dice::new(outcome.seed, !number));
            let judged = end.and_then(|draft| {
                let mut cells = draft.cells.clone();
                judge(&mut cells, method, dice).map(|proof| (draft, cells, proof))
            });
            match judged {
                Ok((draft, cells, proof)) => {
                    outcome.is_mended = draft.is_forced || cells != draft.cells;
                    outcome.placed = Some((cells, proof));
                    (self.progress)();
                }
                Err(Flaw::NoRoom { item, taken }) => {
                    outcome.failures.no_room += 1;
                    outcome.stuck.entry(item).or_insert((0, taken)).0 += 1;
                }
                Err(Flaw::Unwinnable(_)) => outcome.failures.unwinnable += 1,
                Err(Flaw::OutOfReach) => outcome.failures.out_of_reach += 1,
                Err(Flaw::Softlock { states, .. }) => {
                    outcome.failures.softlock += 1;
                    job.on_softlocks += states;
                }
                Err(Flaw::Unproved { states }) => {
                    outcome.failures.unproved += 1;
                    job.on_softlocks += states;
                }
                Err(Flaw::Undecided { states }) => {
                    outcome.failures.undecided += 1;
                    job.on_routes = job.on_routes.saturating_add(states);
                }
            }
            if job.on_softlocks > Share::UNSAFE_PLACEMENTS.of(self.template.budget()) {
                outcome.spent = Some(Obstacle::SafetyOutOfBudget);
            } else if job.on_routes > Share::UNROUTED_PLACEMENTS.of(self.template.route_budget()) {
                outcome.spent = Some(Obstacle::RoutesOutOfBudget);
            }
            let is_spent =
                outcome.failures.total() >= self.attempts || job.judged >= self.proofs || outcome.spent.is_some();
            job.is_over = outcome.placed.is_some() || is_spent;
        }
    }
}

impl Lane {
    /// Up to `count` states that the attempt would pass through, if the next floods came out as the last one did.
    fn forecast(&self, pool: &Pool, last: &Reached, count: usize) -> Vec<Attempt> {
        let (mut forecast, Some(predictors)) = (Vec::new(), &self.predictors) else { return Vec::new() };
        for predictor in predictors.clone().chain(std::iter::repeat(*predictors.end())).take(count) {
            let mut next = forecast.last().unwrap_or(&self.attempt).clone();
            if last.advance(&mut next, pool, predictor).is_some() {
                break;
            }
            forecast.push(next);
        }
        forecast
    }

    /// Takes in the flood of its own case, which is lane `first`, and of each further one that was forecast rightly. So a
    /// forecast saves floods, and changes no draw.
    fn advance(
        &mut self,
        pool: &Pool,
        reached: &Reached,
        first: usize,
        forecast: &[Attempt],
    ) -> Option<Result<Draft, Flaw>> {
        let (mut lane, last) = (first, first + forecast.len());
        loop {
            if let Some(end) = reached.advance(&mut self.attempt, pool, lane) {
                return Some(end);
            }
            if forecast.get(lane - first).is_none_or(|next| next.case() != self.attempt.case()) {
                self.predictors = Some((lane + 1).min(last)..=last);
                return None;
            }
            lane += 1;
        }
    }
}

impl Reached {
    /// Has `attempt` take in one lane, and returns how it ends, if it does.
    fn advance(&self, attempt: &mut Attempt, pool: &Pool, lane: usize) -> Option<Result<Draft, Flaw>> {
        attempt.advance(pool, |slot| self.slots[slot].contains(lane), self.won.contains(lane)).transpose()
    }
}

impl<P> Job<P> {
    fn new(seed: u64) -> Self {
        let outcome = SeedResult {
            seed,
            placed: None,
            failures: Failures::default(),
            is_mended: false,
            spent: None,
            stuck: BTreeMap::new(),
        };
        Self { outcome, started: 0, judged: 0, on_softlocks: 0, on_routes: 0, ended: BTreeMap::new(), is_over: false }
    }
}
